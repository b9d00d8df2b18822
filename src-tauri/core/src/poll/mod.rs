//! One poll of one source: new messages, then threads, then names.

mod history;
mod names;
mod threads;
mod watchlist;

use chrono::TimeDelta;

pub use threads::read_thread;
pub use watchlist::watched;

use crate::clock::Clock;
use crate::error::{Code, Error, Result};
use crate::ledger::{ChannelOutcome, ConnectionState, Ledger, Tally};
use crate::phrase::{counted, listed};
use crate::settings::{Connection, Settings};
use crate::slack::{Capabilities, SlackRead};
use crate::view::{Failure, PollReport};

/// The name that the connection of the top-level settings has in the ledger.
pub const CONNECTION: &str = "default";

/// The caller holds the poll lock. Dropping a cycle at any point loses nothing.
pub struct Cycle<'a> {
    pub ledger: &'a Ledger,
    pub slack: &'a dyn SlackRead,
    pub settings: &'a Settings,
    pub connection: &'a Connection,
    pub clock: &'a Clock,
    /// Told what the poller is doing.
    pub doing: &'a (dyn Fn(String) + Sync),
}

/// What a cycle has done so far.
#[derive(Default)]
struct Progress {
    tally: Tally,
    channels: Vec<ChannelOutcome>,
    threads_read: u32,
    threads_behind: u32,
    failures: Vec<Failure>,
}

impl Cycle<'_> {
    /// Slack's failures go into the report; an error means that the ledger failed.
    pub async fn run(&self) -> Result<PollReport> {
        let started_at = self.clock.now();
        let mut progress = Progress::default();
        let problem = match self.read(&mut progress).await {
            Ok(()) => None,
            Err(error) if is_the_ledgers(&error) => return Err(error),
            Err(error) => Some(error),
        };
        if problem.as_ref().is_some_and(|error| error.code == Code::SignedOut) {
            // A server may have read its credentials once, when it started.
            self.slack.close().await;
        }

        let Progress { tally, channels, mut failures, .. } = progress;
        let read = |outcome: &&ChannelOutcome| outcome.reached_newest && outcome.problem.is_none();
        let channels_read = channels.iter().filter(read).count() as u32;
        failures.splice(..0, problem.clone().map(|error| Failure { channel: None, error }));
        let now = self.clock.now();
        self.ledger
            .run(move |ledger| {
                ledger.note_channels(&channels, started_at)?;
                ledger.set_connection_problem(CONNECTION, problem.as_ref(), now)
            })
            .await?;
        Ok(PollReport {
            channels_read,
            new_items: tally.new_items,
            new_replies: tally.new_replies,
            edited: tally.edited,
            deleted: tally.deleted,
            reopened: tally.reopened,
            threads_read: progress.threads_read,
            threads_behind: progress.threads_behind,
            failures,
        })
    }

    async fn read(&self, progress: &mut Progress) -> Result<()> {
        (self.doing)("Checking the connection".into());
        let (state, capabilities) = self.identify().await?;
        let channels;
        (channels, progress.failures) = self.resolve_watchlist(state.workspace).await?;
        let ids: Vec<_> = channels.iter().map(|channel| channel.id.clone()).collect();
        let (watching, now) = (ids.clone(), self.clock.now());
        let backfill = TimeDelta::hours(self.settings.backfill_hours.into());
        self.ledger.run(move |ledger| ledger.start_watching(&watching, backfill, now)).await?;

        self.read_history(&channels, capabilities, progress).await?;
        self.read_threads(&channels, progress).await?;
        self.read_groups(&state).await?;
        self.read_names(ids).await
    }

    /// Asks the source who the owner is, and stores the answer.
    pub async fn identify(&self) -> Result<(ConnectionState, Capabilities)> {
        let (mut identity, capabilities) = self.slack.identify().await?;
        identity.url = self.connection.workspace_url.clone().or(identity.url);
        identity.user_id = self.connection.slack_user_id.clone().or(identity.user_id);
        let now = self.clock.now();
        let state = self.ledger.run(move |ledger| {
            ledger.set_owner_ids(CONNECTION, identity.user_id.as_slice(), now)?;
            ledger.set_identity(CONNECTION, &identity, capabilities)
        });
        Ok((state.await?, capabilities))
    }
}

/// Whether every further call in this cycle would fail as well.
fn stops_the_cycle(error: &Error) -> bool {
    use Code::{Offline, RateLimited, ServerMissing, SignedOut};
    matches!(error.code, SignedOut | Offline | RateLimited | ServerMissing) || is_the_ledgers(error)
}

fn is_the_ledgers(error: &Error) -> bool {
    matches!(error.code, Code::LedgerUnreadable | Code::Disk | Code::Busy)
}

/// Parts the errors that stop the cycle from those that concern one call.
pub fn one_call<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if stops_the_cycle(&error) => Err(error),
        other => Ok(other),
    }
}

/// What a poll moved, such as "3 new items, 1 reply"; none if nothing.
pub fn moved(report: &PollReport) -> Option<String> {
    let parts = [
        (report.new_items, "new item"),
        (report.new_replies, "reply"),
        (report.edited, "edit"),
        (report.deleted, "deletion"),
        (report.reopened, "reopened item"),
    ];
    Some(listed(parts.map(|(count, noun)| (count, counted(count, noun)))))
        .filter(|list| !list.is_empty())
}
