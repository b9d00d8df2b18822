//! Reads issues and pull requests through the owner's `gh`.

mod asked;
mod found;
mod gh;
mod pulls;
#[cfg(all(test, unix))]
mod tests;

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Deserialize;
use url::form_urlencoded::byte_serialize;

pub use found::Found;
pub use gh::inspect;
pub use pulls::{PullReading, Pulls};

use crate::error::{Code, Error, Result};
use crate::repository::Repository;
use crate::settings::Crew;
use found::Issue;
use gh::Gh;

/// GitHub takes 30 a minute, and the owner may want some.
const MOST_QUERIES: usize = 30;
/// A query may have five ORs.
const REPOSITORIES_A_QUERY: usize = 6;
/// GitHub may refuse a query that does not say which of the two it wants.
const KINDS: [&str; 2] = ["is:issue", "is:pull-request"];
const HITS_A_QUERY: usize = 8;
const BODY_OF_A_HIT: usize = 400;
const BODY_OF_A_VIEW: usize = 6_000;
/// As JSON.
const LONGEST_ANSWER: usize = 16_000;

/// Can read these repositories, and no other.
pub struct GitHub {
    gh: Gh,
    repositories: Vec<Repository>,
    queries: AtomicUsize,
}

#[derive(Deserialize)]
struct Hits {
    items: Vec<Issue>,
    /// GitHub ran out of time.
    #[serde(default)]
    incomplete_results: bool,
}

impl GitHub {
    pub fn new(crew: &Crew, repositories: &[Repository]) -> Self {
        Self { gh: Gh::new(crew), repositories: repositories.to_vec(), queries: 0.into() }
    }

    /// `words` and `repository` are a model's. With none named, all are searched.
    pub async fn search(&self, words: &str, repository: Option<&str>) -> Result<Vec<Found>> {
        let among = match repository.filter(|named| !named.trim().is_empty()) {
            Some(named) => std::slice::from_ref(self.allowed(asked::repository(named), named)?),
            None if self.repositories.is_empty() => return Err(self.not_allowed("GitHub")),
            None => &self.repositories,
        };
        let words = asked::keywords(words)?;
        let groups = among.chunks(REPOSITORIES_A_QUERY);
        self.claim(groups.len() * KINDS.len())?;
        let (mut ranked, mut is_incomplete) = (Vec::new(), false);
        // One at a time, as GitHub asks.
        for group in groups {
            for kind in KINDS {
                let hits = self.query(&words, kind, group).await?;
                is_incomplete |= hits.incomplete_results;
                let found = hits.items.into_iter().filter_map(|it| it.among(group, BODY_OF_A_HIT));
                ranked.extend(found.enumerate());
            }
        }
        if ranked.is_empty() {
            self.confirm_nothing(among, is_incomplete).await?;
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let mut length = 0;
        let fits = |found: &Found| {
            length += found.length();
            length < LONGEST_ANSWER
        };
        Ok(ranked.into_iter().map(|(_, found)| found).take_while(fits).collect())
    }

    /// `reference` is a model's: a link, `owner/name#12`, or a number where there is one repository.
    pub async fn view(&self, reference: &str) -> Result<Found> {
        let (named, number) = asked::reference(reference);
        let repository = match (named, &self.repositories[..]) {
            (asked::Named::Nothing, [only]) => only,
            (asked::Named::Nothing, [_, ..]) => {
                let hint = format!("Give owner/name#12 or a link. {}", self.those_allowed());
                return Err(Error::new(Code::BadRequest, "It is not said which repository.", hint));
            }
            (named, _) => self.allowed(named, reference)?,
        };
        let Some(number) = number else {
            let cause = "That is not the number of an issue or a pull request on GitHub.";
            return Err(Error::new(Code::BadRequest, cause, "Give owner/name#12 or a link."));
        };
        let name = format!("{repository}#{number}");
        let issue: Issue =
            self.gh.get(&format!("repos/{repository}/issues/{number}"), &name).await?;
        issue.among(&self.repositories, BODY_OF_A_VIEW).ok_or_else(|| moved(&name))
    }

    /// Whether each repository is there under its name, and may be read.
    pub async fn confirm_repositories(&self) -> Result<()> {
        self.confirm_nothing(&self.repositories, false).await
    }

    async fn query(&self, words: &str, kind: &str, group: &[Repository]) -> Result<Hits> {
        let names: Vec<&str> = group.iter().map(Repository::as_str).collect();
        let query = match &names[..] {
            [one] => format!("{words} {kind} repo:{one}"),
            several => format!("{words} {kind} (repo:{})", several.join(" OR repo:")),
        };
        let query: String = byte_serialize(query.as_bytes()).collect();
        let path = format!("search/issues?advanced_search=true&per_page={HITS_A_QUERY}&q={query}");
        self.gh.get(&path, &names.join(" or ")).await
    }

    /// A search that could not look must not pass for one that found nothing.
    async fn confirm_nothing(&self, among: &[Repository], is_incomplete: bool) -> Result<()> {
        #[derive(Deserialize)]
        struct Described {
            full_name: String,
        }
        if is_incomplete {
            let cause = "GitHub's search ran out of time.";
            return Err(Error::new(Code::SourceFailed, cause, "Try again, with fewer words."));
        }
        for name in among.iter().map(Repository::as_str) {
            let Described { full_name } = self.gh.get(&format!("repos/{name}"), name).await?;
            if !full_name.eq_ignore_ascii_case(name) {
                return Err(moved(name));
            }
        }
        Ok(())
    }

    fn claim(&self, queries: usize) -> Result<()> {
        let add = |used| Some(used + queries).filter(|used| *used <= MOST_QUERIES);
        let claimed = self.queries.try_update(Ordering::SeqCst, Ordering::SeqCst, add);
        claimed.map(drop).map_err(|used| {
            let (cause, hint) = if used + KINDS.len() <= MOST_QUERIES {
                ("Too few searches of GitHub are left for so many repositories.", "Name one.")
            } else {
                ("This run has used up its searches of GitHub.", "Go by what has been found.")
            };
            Error::new(Code::RunLimit, cause, hint)
        })
    }

    fn allowed(&self, named: asked::Named, typed: &str) -> Result<&Repository> {
        let mut fitting = self.repositories.iter().filter(|it| named.fits(it));
        match (fitting.next(), fitting.next()) {
            (Some(one), None) => Ok(one),
            _ => Err(self.not_allowed(&format!("\"{}\"", found::clip(typed, 200)))),
        }
    }

    fn not_allowed(&self, what: &str) -> Error {
        let cause = format!("{what} is outside the GitHub repositories that may be read.");
        Error::new(Code::NotAllowed, cause, self.those_allowed())
    }

    fn those_allowed(&self) -> String {
        let names: Vec<&str> = self.repositories.iter().map(Repository::as_str).collect();
        match names.is_empty() {
            true => "Name a repository in Settings.".into(),
            false => format!("Allowed: {}.", found::clip(&names.join(", "), BODY_OF_A_VIEW)),
        }
    }
}

fn moved(name: &str) -> Error {
    let hint = "Name the repository in Settings as it is called now.";
    Error::new(Code::NotFound, format!("{name} has been renamed or moved on GitHub."), hint)
}
