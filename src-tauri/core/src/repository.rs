//! A repository on GitHub, as people name it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Code, Error, Result};

/// Pages of GitHub's own, whose links look like a repository's.
const NOT_OWNERS: [&str; 6] = ["enterprises", "marketplace", "orgs", "settings", "topics", "users"];

/// `owner/name` in lower case, as GitHub ignores case. It is safe as an argument and in a query.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Repository(String);

impl Repository {
    /// Names or links, parted by commas, semicolons, spaces or lines.
    pub fn list(typed: &str) -> Result<Vec<Self>> {
        // The label of a link in Slack's markup may have any of those in it.
        let unlabelled = typed.split_inclusive('>').map(|part| match part.rfind('<') {
            Some(at) => &part[..part[at..].find('|').map_or(part.len(), |bar| at + bar)],
            None => part,
        });
        let entries = unlabelled
            .flat_map(|part| part.split([',', ';', '，', '、', '；', '\u{feff}']))
            .flat_map(str::split_whitespace)
            .filter(|entry| !["-", "*", "•"].contains(entry));
        let mut list = entries.map(str::parse).collect::<Result<Vec<Self>>>()?;
        list.sort();
        list.dedup();
        Ok(list)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The repository that a name or a link begins with, and what follows it, in lower case.
    pub(crate) fn leading(typed: &str) -> Option<(Self, String)> {
        let lower = unwrapped(typed).to_ascii_lowercase();
        let (path, is_link) = without_host(&lower)?;
        let (owner, after) = path.split_once('/')?;
        let (name, rest) = after.split_at(after.find(['/', '#', '?']).unwrap_or(after.len()));
        let name = name.strip_suffix(".git").unwrap_or(name);
        let is_of = |part: &str, signs: &str| {
            part.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
        };
        // An owner has no dot, which tells it from a host.
        let is_owner = owner.len() <= 39
            && owner.starts_with(|c: char| c.is_ascii_alphanumeric())
            && is_of(owner, "-_")
            && !NOT_OWNERS.contains(&owner);
        let is_name = name.len() <= 100 && is_of(name, "-_.") && !name.trim_matches('.').is_empty();
        // Without a host, a third part may mean that the first is one.
        let rest_fits = !rest.contains(char::is_whitespace)
            && !rest.split('/').any(|part| part.replace("%2e", ".") == "..")
            && (is_link || rest == "/" || !rest.contains('/'));
        (is_owner && is_name && rest_fits).then(|| (Self(format!("{owner}/{name}")), rest.into()))
    }
}

/// Without quotes, a full stop, or the markup of a link in Slack or Markdown.
fn unwrapped(typed: &str) -> &str {
    let is_wrapping = |c: char| c.is_whitespace() || "\u{feff}\"'`“”‘’<>()".contains(c);
    let target = typed.split_once("](").map_or(typed, |(_, target)| target);
    let target = if target.contains('<') { target.split('|').next() } else { Some(target) };
    let target = target.unwrap_or_default().trim_matches(is_wrapping);
    match target.strip_suffix('.') {
        Some(before) if !before.ends_with('.') => before.trim_end_matches(is_wrapping),
        _ => target,
    }
}

/// The path, and whether GitHub's host stood before it. None where another host does.
fn without_host(text: &str) -> Option<(&str, bool)> {
    let schemes = ["https://", "http://", "ssh://", "git://", "git+https://", "git+ssh://"];
    let address = schemes.into_iter().find_map(|scheme| text.strip_prefix(scheme));
    let rest = address.unwrap_or(text);
    let login = rest[..rest.find(['/', '\\', '#', '?']).unwrap_or(rest.len())].rfind('@');
    let rest = login.map_or(rest, |at| &rest[at + 1..]);
    let path = rest.strip_prefix("www.").unwrap_or(rest).strip_prefix("github.com");
    match path.and_then(|path| path.strip_prefix(['/', ':'])) {
        Some(path) => Some((path, true)),
        None => (address.is_none() && login.is_none()).then_some((text, false)),
    }
}

impl FromStr for Repository {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        Self::leading(typed).map(|(repository, _)| repository).ok_or_else(|| {
            let start: String = crate::redact::redact(typed.trim()).chars().take(200).collect();
            Error::new(
                Code::BadRequest,
                format!("\"{start}\" is not a repository on GitHub."),
                "Give owner/name, or its link on github.com.",
            )
        })
    }
}

impl TryFrom<String> for Repository {
    type Error = Error;

    fn try_from(typed: String) -> Result<Self> {
        typed.parse()
    }
}

impl fmt::Display for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repository_is_read_as_people_paste_it() {
        for typed in [
            "\u{feff} Acme/App.js ",
            "acme/app.js/",
            "`acme/app.js`.",
            "acme/app.js#12",
            "github.com/acme/app.js",
            "HTTP://WWW.GitHub.com/acme/app.js?tab=readme#usage",
            "https://github.com/acme/app.js/compare/v1..v2",
            "https://github.com/acme/app.js/pull/12/files",
            "https://ana@github.com/acme/app.js.git",
            "git@github.com:acme/app.js.git",
            "ssh://git@github.com/acme/app.js.git",
            "<https://github.com/acme/app.js>",
            "<https://github.com/acme/app.js|our app>",
            "[app](https://github.com/acme/app.js)",
        ] {
            assert_eq!(typed.parse::<Repository>().unwrap().as_str(), "acme/app.js", "{typed}");
        }
        assert_eq!("acme/.github".parse::<Repository>().unwrap().as_str(), "acme/.github");
    }

    #[test]
    fn other_hosts_and_paths_that_climb_are_refused() {
        for typed in [
            "",
            "app",
            "acme/",
            "acme/..",
            "../app",
            "-acme/app",
            "acme/app is:public",
            "acme/app+repo:other",
            "intranet/acme/app",
            "gitlab.example/acme",
            "https://intranet/acme",
            "git@gitlab.example:acme/app.git",
            "https://github.com.evil.example/acme/app",
            "https://github.com@evil.example/acme/app",
            "https://evil.example#@github.com/acme/app",
            "<https://evil.example/a/b|github.com/acme/app>",
            "https://github.com/acme/app/../../other/secret",
            "https://github.com/acme/app/%2E%2E/secret",
            "https://github.com/orgs/acme/repositories",
        ] {
            let code = typed.parse::<Repository>().map_err(|error| error.code);
            assert_eq!(code, Err(Code::BadRequest), "{typed}");
        }
    }

    #[test]
    fn a_list_takes_any_separator_and_drops_repeats() {
        let typed = "- b/b;\r\n\r\n<https://github.com/a/a|the app, again> c/c，B/B,";
        let list = Repository::list(typed).unwrap();
        assert_eq!(list.iter().map(Repository::as_str).collect::<Vec<_>>(), ["a/a", "b/b", "c/c"]);
    }
}
