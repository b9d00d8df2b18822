//! Where a session's branches start from, and where they go.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Git;
use crate::error::{Code, Error, Result};
use crate::github::Pulls;
use crate::repository::Repository;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Origin {
    pub clone: PathBuf,
    /// The remote that is pushed to: the repository's own, or the owner's fork.
    pub remote: String,
    /// That remote's account on GitHub.
    pub account: String,
    /// The repository's default branch, and where it stood.
    pub base: String,
    pub commit: String,
}

/// Its name, and where it leads.
type Remote = (String, Repository);

impl Git {
    /// Fetches the default branch. The clone's own branches and files stay as they are.
    pub async fn origin(
        &self,
        clone: &Path,
        repository: &Repository,
        github: &Pulls,
    ) -> Result<Origin> {
        let (source, remotes) = self.remotes(clone, repository).await?;
        let preferred = self.find(clone, &["config", "remote.pushDefault"]).await?;
        let preferred = preferred.as_deref().unwrap_or("origin");
        // A namesake may be public where the repository is not, so GitHub has to confirm a fork.
        let is_namesake = |it: &Repository| it != repository && parts(it).1 == parts(repository).1;
        let (remote, pushed_to) =
            match remotes.iter().find(|(name, it)| name == preferred && is_namesake(it)) {
                Some(other) if github.has_fork(&other.1).await? => other,
                _ => &source,
            };

        let head = self.run(clone, &["ls-remote", "--symref", "--", &source.0, "HEAD"]).await?;
        let base = head.lines().find_map(|line| line.strip_prefix("ref: refs/heads/"));
        let Some((base, _)) = base.and_then(|rest| rest.split_once('\t')) else {
            let cause = format!("{repository} has no default branch.");
            return Err(Error::new(Code::NotFound, cause, "Push a first commit to it."));
        };
        let tracking = format!("refs/remotes/{}/{base}", source.0);
        let spec = format!("+refs/heads/{base}:{tracking}");
        self.run(clone, &["fetch", "--quiet", "--no-tags", "--", &source.0, &spec]).await?;
        Ok(Origin {
            clone: clone.into(),
            remote: remote.clone(),
            account: parts(pushed_to).0.into(),
            base: base.into(),
            commit: self.run(clone, &["rev-parse", "--verify", &tracking]).await?,
        })
    }

    /// The clone's remote that is this repository, and all of its remotes.
    pub async fn remotes(
        &self,
        clone: &Path,
        repository: &Repository,
    ) -> Result<(Remote, Vec<Remote>)> {
        let listed = self.find(clone, &["config", "--get-regexp", r"^remote\..*\.url$"]).await?;
        let remotes: Vec<Remote> = listed.unwrap_or_default().lines().filter_map(remote).collect();
        let Some(source) = remotes.iter().find(|(_, it)| it == repository) else {
            return Err(Error::new(
                Code::BadSetting,
                format!("{} is not a clone of {repository}.", clone.display()),
                "Give the clone's folder in Settings, then try again.",
            ));
        };
        Ok((source.clone(), remotes))
    }
}

/// Goes by the address's last two parts, since an SSH alias may stand for the host.
fn remote(line: &str) -> Option<Remote> {
    let (name, address) = line.strip_prefix("remote.")?.split_once(".url ")?;
    let mut parts = address.trim_end_matches('/').rsplit(['/', ':']);
    let (repository, account) = (parts.next()?, parts.next()?);
    Some((name.into(), format!("{account}/{repository}").parse().ok()?))
}

fn parts(repository: &Repository) -> (&str, &str) {
    repository.as_str().split_once('/').unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_remote_is_known_by_any_of_its_addresses() {
        for address in [
            "https://github.com/Acme/App",
            "https://github.com/acme/app.git/",
            "git@github.com:acme/app.git",
            "work-alias:acme/app",
            "ssh://git@ssh.github.com:443/acme/app.git",
        ] {
            let line = format!("remote.up.stream.url {address}");
            assert_eq!(
                super::remote(&line),
                Some(("up.stream".into(), "acme/app".parse().unwrap()))
            );
        }
    }
}
