//! A session's worktree. Nothing here forces a push or deletes work that is not pushed.

use std::path::PathBuf;

use super::{Git, Origin};
use crate::error::{Code, Error, Result};

#[derive(Clone)]
pub struct Worktree {
    pub git: Git,
    pub origin: Origin,
    pub path: PathBuf,
}

pub struct Commit {
    pub id: String,
    pub subject: String,
    pub body: String,
}

impl Worktree {
    pub async fn add(&self) -> Result<()> {
        // Forced only in that it takes a path whose folder was deleted by hand.
        let path = self.path.to_string_lossy();
        self.in_clone(&["worktree", "add", "--force", "--detach", &path, &self.origin.commit]).await
    }

    /// For one whose checkout was cut short, and in which no agent has run.
    pub async fn discard(&self) -> Result<()> {
        let args = ["worktree", "remove", "--force", "--force", &self.path.to_string_lossy()];
        self.git.find(&self.origin.clone, &args).await?;
        match std::fs::remove_dir_all(&self.path) {
            Err(error) if self.path.exists() => Err(crate::home::disk_error(&self.path, &error)),
            _ => Ok(()),
        }
    }

    /// `all` are the session's branches.
    pub async fn switch(&self, branch: &str, all: &[&str]) -> Result<()> {
        let on = self.git.find(&self.path, &["symbolic-ref", "--short", "HEAD"]).await?;
        if on.as_deref() == Some(branch) {
            return Ok(());
        } else if self.has_edits().await? {
            return Err(Error::new(
                Code::Busy,
                "The worktree has changes that are not committed, so it cannot go to the next fix.",
                "Tell the agent to commit them or take them back.",
            ));
        }
        let (tip, strays) = (self.tip(branch).await?, self.has_strays(all).await?);
        let args: &[&str] = match tip {
            Some(tip) if strays && self.descends_from("HEAD", &tip).await? => {
                &["switch", "--no-track", "--force-create", branch]
            }
            _ if strays => {
                let cause = "The worktree has commits that are on none of the session's branches.";
                let hint = format!("Tell the agent to bring them onto {branch}.");
                return Err(Error::new(Code::Busy, cause, hint));
            }
            Some(_) => &["switch", branch],
            None => &["switch", "--no-track", "--create", branch, &self.origin.commit],
        };
        self.git.run(&self.path, args).await.map(drop)
    }

    /// Whether leaving HEAD would leave commits behind.
    async fn has_strays(&self, branches: &[&str]) -> Result<bool> {
        let args = ["rev-list", "--ignore-missing", "-1", "HEAD", "--not", "--remotes"];
        let args = [&args[..], branches, &[&self.origin.commit, "--"]].concat();
        Ok(!self.git.run(&self.path, &args).await?.is_empty())
    }

    async fn descends_from(&self, commit: &str, ancestor: &str) -> Result<bool> {
        let args = ["merge-base", "--is-ancestor", ancestor, commit];
        Ok(self.git.find(&self.path, &args).await?.is_some())
    }

    /// The remote branch's last commit, if ours is without it. A failed fetch is left to the push.
    pub async fn lacks_from_remote(&self, branch: &str) -> Result<Option<String>> {
        let (remote, ours) = (&self.origin.remote, format!("refs/heads/{branch}"));
        let args = ["fetch", "--quiet", "--no-tags", "--", remote, &ours];
        if self.git.find(&self.path, &args).await?.is_none() {
            return Ok(None);
        }
        let theirs = self.git.run(&self.path, &["rev-parse", "FETCH_HEAD"]).await?;
        Ok((!self.descends_from(&ours, &theirs).await?).then_some(theirs))
    }

    /// Ties it to a clone that was moved.
    pub async fn repair(&self) -> Result<()> {
        self.in_clone(&["worktree", "repair", &self.path.to_string_lossy()]).await
    }

    /// To files that git knows.
    pub async fn has_edits(&self) -> Result<bool> {
        self.shows("--untracked-files=no").await
    }

    /// New files count too.
    pub async fn is_dirty(&self) -> Result<bool> {
        self.shows("--untracked-files=normal").await
    }

    /// Oldest first.
    pub async fn commits(&self, branch: &str) -> Result<Vec<Commit>> {
        if self.tip(branch).await?.is_none() {
            return Ok(Vec::new());
        }
        let range = format!("{}..refs/heads/{branch}", self.origin.commit);
        let args = ["log", "-z", "--reverse", "--no-show-signature", "--format=%H%n%s%n%b", &range];
        let commit = |text: &str| {
            let mut lines = text.splitn(3, '\n').map(|line| line.trim().to_owned());
            Some(Commit { id: lines.next()?, subject: lines.next()?, body: lines.next()? })
        };
        Ok(self.git.run(&self.path, &args).await?.split('\0').filter_map(commit).collect())
    }

    /// This one commit to this one branch, whatever the clone's settings would add.
    pub async fn push(&self, commit: &str, branch: &str) -> Result<()> {
        let (remote, spec) = (&self.origin.remote, format!("{commit}:refs/heads/{branch}"));
        self.in_clone(&["push", "--no-follow-tags", "--recurse-submodules=no", "--", remote, &spec])
            .await
    }

    /// Removes the folder and the `spent` branches. It does nothing and gives false if there is a
    /// change, or a commit on any of `branches`, that is neither on a remote nor in `pushed`.
    pub async fn remove(&self, branches: &[&str], spent: &[&str], pushed: &[&str]) -> Result<bool> {
        let mut tips = Vec::new();
        if self.path.exists() {
            if self.is_dirty().await? {
                return Ok(false);
            }
            tips.push(self.git.run(&self.path, &["rev-parse", "HEAD"]).await?);
        }
        for branch in branches {
            tips.extend(self.tip(branch).await?);
        }
        for tip in &tips {
            let args = ["rev-list", "--ignore-missing", "-1", tip, "--not", "--remotes"];
            let args = [&args[..], pushed, &[&self.origin.commit]].concat();
            if !self.git.run(&self.origin.clone, &args).await?.is_empty() {
                return Ok(false);
            }
        }
        match self.path.exists() {
            true => self.in_clone(&["worktree", "remove", &self.path.to_string_lossy()]).await?,
            false => self.discard().await?,
        }
        for branch in spent {
            // It may never have been made, or be checked out by the owner.
            self.git.find(&self.origin.clone, &["branch", "--delete", "--force", branch]).await?;
        }
        Ok(true)
    }

    async fn tip(&self, branch: &str) -> Result<Option<String>> {
        let name = format!("refs/heads/{branch}");
        self.git.find(&self.origin.clone, &["rev-parse", "--verify", "--quiet", &name]).await
    }

    async fn shows(&self, untracked: &str) -> Result<bool> {
        Ok(!self.git.run(&self.path, &["status", "--porcelain", untracked]).await?.is_empty())
    }

    async fn in_clone(&self, args: &[&str]) -> Result<()> {
        self.git.run(&self.origin.clone, args).await.map(drop)
    }
}
