//! What runs by itself: polls, digests, notices, the crew and sessions, each when it is due.

mod asking;
mod board;
mod changes;
mod crew;
mod digests;
mod encoding;
mod grants;
mod keeper;
mod live;
mod schedule;
mod sessions;
mod sources;
mod standing;
mod status;
mod watches;

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{broadcast, watch};

pub use keeper::Keeper;
pub use sources::not_connected;
pub use watches::next_run;

use crate::clock::Clock;
use crate::error::{Code, Error, Result};
use crate::home::Home;
use crate::ledger::{LastPoll, Ledger};
use crate::phrase::in_workspace;
use crate::poll::{self, Cycle};
use crate::redact::redact;
use crate::settings::{Connection, Settings};
use crate::slack::Source;
use crate::time::Time;
use crate::vault::{KeySource, Vault};
use crate::view::{ActivityKind, Event, PollReport};

/// Held by the one process that keeps the schedule and gives notices.
const ENGINE_LOCK: &str = "engine.lock";
const TAKE_OVER_TICK: Duration = Duration::from_secs(2);

pub struct Engine {
    pub home: Home,
    pub ledger: Ledger,
    pub keeper: Keeper,
    pub clock: Clock,
    pub events: broadcast::Sender<Event>,
    /// Marked on any change, in this process or another.
    changed: watch::Sender<()>,
    /// By connection, like `pollers`.
    sources: tokio::sync::Mutex<BTreeMap<String, (Connection, Source)>>,
    pollers: Mutex<BTreeMap<String, Poller>>,
    encoding: encoding::Encoding,
    board: board::LastBoard,
    /// Held while a worktree is made.
    cloning: tokio::sync::Mutex<()>,
    /// Held for a write under a grant, with the moment before which the next must not go.
    next_write: tokio::sync::Mutex<Option<tokio::time::Instant>>,
}

/// What the ledger cannot tell of this process's poller.
#[derive(Clone, Default)]
struct Poller {
    doing: Option<String>,
    /// The last cycle could not even record its failure.
    fault: Option<(Time, Error)>,
}

impl Engine {
    pub fn open(home: Home, key: KeySource, clock: Clock) -> Result<Self> {
        let changed = watch::Sender::new(());
        let uses_keychain = matches!(key, KeySource::Keychain);
        Ok(Self {
            ledger: Ledger::open(&home)?,
            keeper: Keeper::new(Vault::new(home.clone(), key), uses_keychain, changed.clone()),
            home,
            clock,
            events: broadcast::Sender::new(256),
            changed,
            sources: tokio::sync::Mutex::default(),
            pollers: Mutex::default(),
            encoding: Default::default(),
            board: Default::default(),
            cloning: Default::default(),
            next_write: Default::default(),
        })
    }

    /// Tells of a change that is in no file.
    pub fn note_change(&self) {
        self.changed.send_replace(());
    }

    pub fn is_running(&self) -> Result<bool> {
        Ok(self.home.try_lock(ENGINE_LOCK)?.is_none())
    }

    /// One cycle of this workspace, or of all side by side.
    pub async fn poll(&self, workspace: Option<&str>) -> Result<PollReport> {
        let settings = self.keeper.settings().await?;
        let mut connections = self.connections(&settings, workspace).await?;
        connections.retain(Connection::can_poll);
        if connections.is_empty() {
            let hint = "Pick some in Settings, or run `slack-radar config set channels '#name'`.";
            return Err(Error::new(Code::NotSetUp, "No channel is watched yet.", hint));
        }
        let polls = connections.iter().map(|connection| self.poll_one(&connection.name));
        let mut all = PollReport::default();
        for report in futures_util::future::join_all(polls).await {
            all += report?;
        }
        Ok(all)
    }

    /// One cycle, after any that is under way, and then the digest if it is due.
    async fn poll_one(&self, name: &str) -> Result<PollReport> {
        let report = self.cycle(name).await;
        let fault = report.as_ref().err().map(|error| (self.clock.now(), error.clone()));
        self.pollers().entry(name.into()).or_default().fault = fault;
        let is_last = self.pollers().values().all(|poller| poller.doing.is_none());
        if report.is_ok() {
            self.raise_hits().await?;
        }
        if report.is_ok() && is_last {
            self.deliver_due_digest().await?;
            let settings = self.keeper.settings().await?;
            self.follow_pull_requests(&settings).await;
            crate::data::apply_retention(&self.ledger, settings, self.clock.now()).await;
        }
        report
    }

    async fn cycle(&self, name: &str) -> Result<PollReport> {
        let _turn = loop {
            match self.home.try_lock(&poll_lock(name))? {
                Some(lock) => break PollTurn { engine: self, name, lock: Some(lock) },
                None => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        };
        // In this order, a change of settings is either read now or asks for another poll.
        let own = name.to_owned();
        self.ledger.run(move |ledger| ledger.set_poll_wanted(&own, false)).await?;
        let settings = self.keeper.settings().await?;
        let connection = settings.named(name).ok_or_else(not_connected)?;
        self.hand_rules_to_ledger(&settings).await?;
        let (is_unattended, now) = (settings.is_unattended(), self.clock.now());
        self.ledger.run(move |ledger| ledger.set_grant(is_unattended, now)).await?;
        let source = self.source(connection).await?;
        let cycle = Cycle {
            ledger: &self.ledger,
            slack: &*source.read,
            settings: &settings,
            connection,
            clock: &self.clock,
            doing: &|doing| {
                self.pollers().entry(name.into()).or_default().doing = Some(doing);
                self.note_change();
            },
        };
        let report = cycle.run().await?;
        let failures: Vec<Code> =
            report.failures.iter().map(|failure| failure.error.code).collect();
        tracing::info!(
            report.new_items,
            report.new_replies,
            report.threads_read,
            ?failures,
            "polled"
        );

        let (name, last) =
            (name.to_owned(), LastPoll { finished_at: self.clock.now(), report: report.clone() });
        self.ledger
            .run(move |ledger| {
                if let Some(moved) = poll::moved(&last.report) {
                    let text = redact(&in_workspace(&name, &format!("Read {moved}.")));
                    ledger.log(ActivityKind::Poll, &text, false, last.finished_at)?;
                }
                ledger.set_last_poll(&name, &last)
            })
            .await?;
        Ok(report)
    }

    /// A ledger that is new, or restored from a backup, has others than the vault.
    pub async fn hand_rules_to_ledger(&self, settings: &Settings) -> Result<()> {
        let (team, triage, now) =
            (settings.team.clone(), settings.triage.clone(), self.clock.now());
        let withheld = settings.crew.no_model_channels.clone();
        let hand = move |it: &Ledger| {
            it.withhold(&withheld, now)?;
            it.set_team(&team, now).and(it.set_triage_rules(&triage, now))
        };
        self.ledger.run(hand).await
    }

    /// Waits until this process is the one that holds it.
    async fn take_lock(&self, name: &str) -> std::fs::File {
        loop {
            match self.home.try_lock(name) {
                Ok(Some(lock)) => return lock,
                _ => tokio::time::sleep(TAKE_OVER_TICK).await,
            }
        }
    }

    fn pollers(&self) -> MutexGuard<'_, BTreeMap<String, Poller>> {
        self.pollers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn poller(&self, name: &str) -> Poller {
        self.pollers().get(name).cloned().unwrap_or_default()
    }
}

/// Held for one cycle, so that a workspace has one poller at a time.
fn poll_lock(name: &str) -> String {
    format!("poll-{name}.lock")
}

/// The right to poll. It is given back however the cycle ends.
struct PollTurn<'a> {
    engine: &'a Engine,
    name: &'a str,
    lock: Option<std::fs::File>,
}

impl Drop for PollTurn<'_> {
    fn drop(&mut self) {
        self.engine.pollers().entry(self.name.into()).or_default().doing = None;
        // Whoever hears of the change must find the lock free.
        self.lock = None;
        self.engine.home.announce_change();
    }
}
