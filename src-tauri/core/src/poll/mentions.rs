//! Finds mentions of the owner and their groups outside the watched channels.

use super::{Cycle, Identified, Progress, is_the_ledgers};
use crate::error::{Code, Result};
use crate::ledger::Search;
use crate::message::Message;
use crate::mrkdwn;
use crate::slack::Ability;

/// Of a hundred mentions each. More than one is needed only after a long absence.
const MOST_PAGES: usize = 20;
/// Ids that were never searched for need not wait for their turn, within Slack's limit.
const MOST_FIRST_SEARCHES: usize = 10;

impl Cycle<'_> {
    /// A search that fails is a warning, and is made up for by the next that works.
    pub(super) async fn read_mentions(
        &self,
        source: &Identified,
        progress: &mut Progress,
    ) -> Result<()> {
        let can_search = self.settings.mentions_anywhere && source.can.has(Ability::Search);
        let owner = source.state.user_id.as_deref().filter(|_| can_search);
        let mut problem = None;
        if let Some(owner) = owner {
            let (name, backfill, now) = (self.name(), self.backfill(), self.clock.now());
            let searches = self.ledger.run(move |it| it.searches(&name, backfill, now)).await?;
            for search in whose_turn(searches, owner) {
                (self.doing)("Searching for mentions".into());
                match self.search(search.clone(), source, progress).await {
                    Ok(()) => {}
                    Err(error) if error.code == Code::SignedOut || is_the_ledgers(&error) => {
                        return Err(error);
                    }
                    Err(mut error) => {
                        let lead = "Mentions outside the watched channels could not be sought.";
                        error.message = format!("{lead} {}", error.message);
                        problem = Some(error);
                        let name = self.name();
                        self.ledger.run(move |it| it.keep_search_start(&name, &search)).await?;
                        break;
                    }
                }
            }
        }
        progress.warnings.extend(problem.clone().map(|error| self.failure(None, error)));
        let name = self.name();
        self.ledger.run(move |ledger| ledger.set_search_problem(&name, problem.as_ref())).await
    }

    async fn search(
        &self,
        search: Search,
        source: &Identified,
        progress: &mut Progress,
    ) -> Result<()> {
        let (mut found, mut cursor) = (Vec::new(), None);
        for _ in 0..MOST_PAGES {
            let page = self.slack.mentions(&search.of, search.since, cursor.as_deref()).await?;
            let is_far_enough = page.found.iter().any(|(_, message)| message.ts < search.since);
            found.extend(page.found);
            cursor = page.next.filter(|_| !is_far_enough);
            if cursor.is_none() {
                break;
            }
        }
        let newest = found.iter().map(|(_, message)| message.ts).max();
        // Slack's search is loose.
        let is_mention = |message: &Message| {
            message.ts >= search.since
                && Some(&message.user) != source.state.user_id.as_ref()
                && mrkdwn::references(&message.text).contains(&search.of.id.as_str())
        };
        found.retain(|(_, message)| is_mention(message));
        let (name, workspace, now) = (self.name(), source.state.workspace, self.clock.now());
        progress.tally += self
            .ledger
            .run(move |it| it.ingest_mentions((&name, workspace), &search, &found, newest, now))
            .await?;
        Ok(())
    }
}

/// Slack's search has no OR, so the owner's groups take turns, and the owner every other one.
fn whose_turn(mut searches: Vec<Search>, owner: &str) -> Vec<Search> {
    searches.sort_by_key(|search| (search.searched_at, search.of.id != owner));
    let new = searches.iter().filter(|search| search.searched_at.is_none()).count();
    if new == 0 && searches.last().is_some_and(|last| last.of.id != owner) {
        searches.retain(|search| search.of.id == owner);
    }
    searches.truncate(new.clamp(1, MOST_FIRST_SEARCHES));
    searches
}
