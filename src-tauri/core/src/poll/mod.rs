//! One poll of one source: new messages, then mentions, then threads, then names.

mod history;
mod mentions;
mod names;
mod threads;
mod watchlist;

use chrono::TimeDelta;

pub use history::is_throttled;
pub use threads::read_thread;
pub use watchlist::watched;

use crate::clock::Clock;
use crate::error::{Code, Error, Result};
use crate::ledger::{ChannelOutcome, ConnectionState, Ledger, Tally};
use crate::phrase::{counted, listed};
use crate::settings::{Connection, Settings};
use crate::slack::{Ability, Capabilities, SlackRead};
use crate::time::Time;
use crate::view::{Failure, PollReport};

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
    warnings: Vec<Failure>,
    /// Slack limits each method apart, so a limit ends one part of the cycle and not the rest.
    limit: Option<Error>,
    /// Calls in a row that found Slack out of reach.
    unanswered: u32,
    /// The clock's reading by which the walks were bounded. It may have been set back since the start.
    walked_at: Option<Time>,
}

/// What the source said of itself at the start of the cycle.
pub struct Identified {
    pub state: ConnectionState,
    pub can: Capabilities,
    as_of: Option<Time>,
}

/// One call may hang for reasons of its own. After this many in a row, Slack is out of reach.
const UNANSWERED_IS_OFFLINE: u32 = 3;

impl Progress {
    fn of(&mut self, channel: &crate::key::ChannelId) -> &mut ChannelOutcome {
        let at = self.channels.iter().position(|outcome| outcome.channel == *channel);
        let at = at.unwrap_or_else(|| {
            self.channels.push(ChannelOutcome::new(channel.clone()));
            self.channels.len() - 1
        });
        &mut self.channels[at]
    }

    /// As [`one_call`], but gives a lone timeout the benefit of the doubt.
    fn weigh<T>(&mut self, result: Result<T>) -> Result<Result<T>> {
        let is_unanswered = result.as_ref().is_err_and(|error| error.code == Code::Offline);
        self.unanswered = if is_unanswered { self.unanswered + 1 } else { 0 };
        if is_unanswered && self.unanswered < UNANSWERED_IS_OFFLINE {
            Ok(result)
        } else {
            one_call(result)
        }
    }

    /// Lets the cycle go on past a part that ran into a rate limit.
    fn past_limit(&mut self, part: Result<()>) -> Result<()> {
        match part {
            Err(error) if error.code == Code::RateLimited => {
                let wait = |error: &Error| error.retry_after_secs;
                self.limit = self.limit.take().into_iter().chain([error]).max_by_key(wait);
                Ok(())
            }
            other => other,
        }
    }
}

impl Cycle<'_> {
    /// Slack's failures go into the report; an error means that the ledger failed.
    pub async fn run(&self) -> Result<PollReport> {
        let (started_at, mut progress) = (self.clock.now(), Progress::default());
        (self.doing)("Checking the connection".into());
        let source = self.identify().await;
        let read = match &source {
            Ok(source) => self.read(source, &mut progress).await,
            Err(error) => Err(error.clone()),
        };
        let problem = match read {
            Err(error) if is_the_ledgers(&error) => return Err(error),
            read => read.err().or(progress.limit),
        };
        if problem.as_ref().is_some_and(|error| error.code == Code::SignedOut) {
            // A server may have read its credentials once, when it started.
            self.slack.close().await;
        }

        let Progress { tally, channels, mut failures, .. } = progress;
        let read = |outcome: &&ChannelOutcome| outcome.reached_newest && outcome.problem.is_none();
        let channels_read = channels.iter().filter(read).count() as u32;
        failures.splice(..0, problem.clone().map(|error| self.failure(None, error)));
        let tells = source.as_ref().is_ok_and(|source| source.can.has(Ability::LatestReply));
        let moments = [source.ok().and_then(|source| source.as_of), progress.walked_at];
        let as_of = moments.into_iter().flatten().fold(started_at, Time::min);
        let (name, now) = (self.name(), self.clock.now());
        self.ledger
            .run(move |ledger| {
                ledger.note_channels(&channels, as_of, tells, now)?;
                ledger.set_connection_problem(&name, problem.as_ref(), now)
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
            warnings: progress.warnings,
            failures,
        })
    }

    async fn read(&self, source: &Identified, progress: &mut Progress) -> Result<()> {
        let channels;
        (channels, progress.failures) = self.resolve_watchlist(source.state.workspace).await?;
        let ids: Vec<_> = channels.iter().map(|channel| channel.id.clone()).collect();
        let (watching, backfill, now) = (ids.clone(), self.backfill(), self.clock.now());
        self.ledger.run(move |ledger| ledger.start_watching(&watching, backfill, now)).await?;

        let history = self.read_history(&channels, source, progress).await;
        progress.past_limit(history)?;
        self.read_groups(source).await?;
        self.read_mentions(source, progress).await?;
        let threads = self.read_threads(&channels, progress).await;
        progress.past_limit(threads)?;
        self.read_names(ids).await
    }

    /// Asks the source who the owner is, and stores the answer.
    pub async fn identify(&self) -> Result<Identified> {
        let (mut identity, can) = self.slack.identify().await?;
        identity.url = self.connection.workspace_url.clone().or(identity.url);
        identity.user_id = self.connection.slack_user_id.clone().or(identity.user_id);
        let (name, now) = (self.name(), self.clock.now());
        self.ledger
            .run(move |ledger| {
                ledger.set_owner_ids(&name, identity.user_id.as_slice(), now)?;
                let state = ledger.set_identity(&name, &identity, &can)?;
                Ok(Identified { state, can, as_of: identity.as_of })
            })
            .await
    }

    fn name(&self) -> String {
        self.connection.name.clone()
    }

    fn backfill(&self) -> TimeDelta {
        TimeDelta::hours(self.settings.backfill_hours.into())
    }

    fn failure(&self, channel: Option<&str>, error: Error) -> Failure {
        Failure { workspace: self.name(), channel: channel.map(Into::into), error }
    }
}

/// Whether every further call in this cycle would fail as well.
fn stops_the_cycle(error: &Error) -> bool {
    use Code::{Offline, RateLimited, ServerMissing, SignedOut};
    matches!(error.code, SignedOut | Offline | RateLimited | ServerMissing) || is_the_ledgers(error)
}

fn is_the_ledgers(error: &Error) -> bool {
    matches!(error.code, Code::LedgerUnreadable | Code::LedgerDamaged | Code::Disk | Code::Busy)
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
