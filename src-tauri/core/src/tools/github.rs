//! The Investigator's tools, and the rule that it records only what they returned.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Role, Tools};
use crate::error::{Code, Error, Result};
use crate::findings::Link;
use crate::github::{Found, GitHub};
use crate::key::ItemKey;
use crate::ledger::agents::Entry;
use crate::phrase::clipped;
use crate::redact::redact;

const MOST_LINKS: usize = 10;
const LONGEST_ADDRESS: usize = 2_000;

#[derive(Deserialize)]
pub(super) struct Search {
    query: String,
    repository: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct View {
    reference: String,
}

impl Tools {
    pub(super) async fn github_search(
        &self,
        Search { query, repository }: Search,
    ) -> Result<Value> {
        let found = self.github()?.search(&query, repository.as_deref()).await;
        if let Err(error) = &found
            && !matches!(error.code, Code::BadRequest | Code::NotAllowed)
        {
            self.trail().missed_search.get_or_insert_with(|| error.clone());
        }
        let found = self.note(found)?;
        self.trail().has_searched = true;
        Ok(json!({"results": found}))
    }

    pub(super) async fn github_view(&self, View { reference }: View) -> Result<Value> {
        let found = self.github()?.view(&reference).await;
        // A number that does not exist says nothing of GitHub.
        if let Err(error @ Error { code: Code::NotFound, .. }) = found {
            return Err(error);
        }
        Ok(json!(self.note(found.map(|found| vec![found]))?.pop()))
    }

    /// Those that may be recorded. The others are told in `refused`.
    pub(super) fn links(&self, addresses: Vec<String>, refused: &mut Vec<String>) -> Vec<Link> {
        let mut links: Vec<Link> = Vec::new();
        for address in addresses.iter().map(|address| address.trim()) {
            let link = match self.scope.role {
                Role::Client => https(address).ok_or("it is not an https address"),
                _ => {
                    let link = self.trail().returned.get(&address.to_lowercase()).cloned();
                    link.ok_or("no tool returned it")
                }
            };
            match link {
                Ok(link) if links.contains(&link) => {}
                Ok(link) if links.len() < MOST_LINKS => links.push(link),
                Ok(_) => refused.push(format!("links: an item has {MOST_LINKS} at most")),
                Err(why) => refused.push(format!("links: {}: {why}", clipped(address, 200))),
            }
        }
        refused.truncate(2 * MOST_LINKS);
        links
    }

    /// Gives the run's other items of the same cluster, for which the entry holds too.
    pub(super) fn conclude_investigation(
        &self,
        key: &ItemKey,
        entry: &mut Entry,
    ) -> Result<Vec<ItemKey>> {
        let trail = self.trail();
        let cluster_of = |key| trail.shown.get(key).and_then(|shown| shown.cluster);
        let others = self.scope.keys.iter().filter(|other| *other != key);
        let (repeats, unrelated): (Vec<_>, Vec<_>) = others
            .partition(|other| cluster_of(key).is_some() && cluster_of(other) == cluster_of(key));
        // A failure must not read as "nothing found", and no search says which item it was for.
        let may_be_unsearched =
            !trail.has_searched || (trail.missed_search.is_some() && !unrelated.is_empty());
        if may_be_unsearched && entry.links.as_ref().is_none_or(Vec::is_empty) {
            let cause = "It is not known that a search of GitHub for this item has gone through.";
            return Err(Error::new(Code::NotAllowed, cause, "Search first. If one fails, stop."));
        }
        entry.investigated = self.scope.github.as_ref().map(|github| github.1.clone());
        Ok(repeats.into_iter().filter(|it| !trail.recorded.contains_key(it)).cloned().collect())
    }

    fn github(&self) -> Result<&GitHub> {
        let none = || Error::new(Code::NotAllowed, "This run has no repository.", "Stop here.");
        self.scope.github.as_ref().map(|github| &github.0).ok_or_else(none)
    }

    fn note(&self, outcome: Result<Vec<Found>>) -> Result<Vec<Found>> {
        let mut trail = self.trail();
        match &outcome {
            Ok(found) => trail.returned.extend(found.iter().map(|found| {
                let (title, state) = (Some(found.title.clone()), Some(found.state.clone()));
                (found.url.to_lowercase(), Link { url: found.url.clone(), title, state })
            })),
            // These are the model's own mistakes.
            Err(Error { code: Code::BadRequest | Code::NotAllowed | Code::RunLimit, .. })
                if trail.github_failure.is_some() => {}
            Err(error) => trail.github_failure = Some(error.clone()),
        }
        outcome
    }
}

fn https(address: &str) -> Option<Link> {
    let url = url::Url::parse(address).ok().filter(|url| url.scheme() == "https")?;
    let is_plain = url.username().is_empty() && *redact(url.as_str()) == *url.as_str();
    (is_plain && address.len() <= LONGEST_ADDRESS).then(|| Link {
        url: url.into(),
        title: None,
        state: None,
    })
}
