//! What runs by itself: polls, digests and notices, each when it is due.

mod changes;
mod digests;
mod keeper;
mod schedule;
mod status;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{broadcast, watch};

pub use keeper::Keeper;
pub use status::connection_status;

use crate::clock::Clock;
use crate::error::{Code, Error, Result};
use crate::home::Home;
use crate::ledger::{LastPoll, Ledger};
use crate::needs::{Arrangement, arrange};
use crate::poll::{self, CONNECTION, Cycle};
use crate::redact::redact;
use crate::settings::{Connection, Settings};
use crate::slack::{self, Source};
use crate::time::Time;
use crate::vault::{KeySource, Vault};
use crate::view::{ActivityKind, Event, PollReport};

/// Held for one cycle, so that there is one poller at a time.
const POLL_LOCK: &str = "poll.lock";
/// Held by the one process that keeps the schedule and gives notices.
const ENGINE_LOCK: &str = "engine.lock";

pub struct Engine {
    pub home: Home,
    pub ledger: Ledger,
    pub keeper: Keeper,
    pub clock: Clock,
    pub events: broadcast::Sender<Event>,
    /// Marked on any change, in this process or another.
    changed: watch::Sender<()>,
    source: tokio::sync::Mutex<Option<(Connection, Source)>>,
    poller: Mutex<Poller>,
}

/// What the ledger cannot tell of this process's poller.
#[derive(Default)]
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
            source: tokio::sync::Mutex::default(),
            poller: Mutex::default(),
        })
    }

    /// Tells of a change that is in no file.
    pub fn note_change(&self) {
        self.changed.send_replace(());
    }

    pub fn is_running(&self) -> Result<bool> {
        Ok(self.home.try_lock(ENGINE_LOCK)?.is_none())
    }

    /// The source that the settings name, kept from one use to the next.
    pub async fn source(&self, connection: &Connection) -> Result<Source> {
        let mut kept = self.source.lock().await;
        if let Some((_, source)) = kept.as_ref().filter(|(of, _)| of.same_source(connection)) {
            return Ok(source.clone());
        }
        if let Some((_, outdated)) = kept.take() {
            outdated.read.close().await;
        }
        let source = slack::connect(connection)?.ok_or_else(not_connected)?;
        *kept = Some((connection.clone(), source.clone()));
        Ok(source)
    }

    pub async fn close_source(&self) {
        if let Some((_, source)) = self.source.lock().await.take() {
            source.read.close().await;
        }
    }

    /// Passes on the result of a call outside a poll, recording a login that it found lost.
    pub async fn watch_login<T>(&self, result: Result<T>) -> Result<T> {
        if let Err(error) = &result
            && error.code == Code::SignedOut
        {
            let (error, now) = (error.clone(), self.clock.now());
            self.ledger
                .run(move |it| it.set_connection_problem(CONNECTION, Some(&error), now))
                .await?;
        }
        result
    }

    pub async fn arrange(&self, ledger: &Ledger, settings: &Settings) -> Result<Arrangement> {
        let (settings, now) = (settings.clone(), self.clock.now());
        ledger.run(move |ledger| Ok(arrange(ledger.candidates()?, &settings, now))).await
    }

    /// One cycle, after any that is under way, and then the digest if it is due.
    pub async fn poll(&self) -> Result<PollReport> {
        let mut settings = self.keeper.settings().await?;
        let turn = loop {
            if !settings.connection.has_source() {
                return Err(not_connected());
            }
            if settings.connection.channels.is_empty() {
                let hint =
                    "Pick some in Settings, or run `slack-radar config set channels '#name'`.";
                return Err(Error::new(Code::NotSetUp, "No channel is watched yet.", hint));
            }
            match self.home.try_lock(POLL_LOCK)? {
                Some(lock) => break PollTurn { engine: self, lock: Some(lock) },
                None => tokio::time::sleep(Duration::from_millis(100)).await,
            }
            settings = self.keeper.settings().await?;
        };
        let report = self.cycle().await;
        self.poller().fault = report.as_ref().err().map(|error| (self.clock.now(), error.clone()));
        drop(turn);
        if report.is_ok() {
            self.deliver_due_digest().await?;
        }
        report
    }

    async fn cycle(&self) -> Result<PollReport> {
        // In this order, a change of settings is either read now or asks for another poll.
        self.ledger.run(|ledger| ledger.set_poll_wanted(false)).await?;
        let settings = self.keeper.settings().await?;
        let source = self.source(&settings.connection).await?;
        let cycle = Cycle {
            ledger: &self.ledger,
            slack: &*source.read,
            settings: &settings,
            connection: &settings.connection,
            clock: &self.clock,
            doing: &|doing| {
                self.poller().doing = Some(doing);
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

        let last = LastPoll { finished_at: self.clock.now(), report: report.clone() };
        self.ledger
            .run(move |ledger| {
                if let Some(moved) = poll::moved(&last.report) {
                    let text = redact(&format!("Read {moved}."));
                    ledger.log(ActivityKind::Poll, &text, false, last.finished_at)?;
                }
                ledger.set_last_poll(&last)
            })
            .await?;
        Ok(report)
    }

    fn poller(&self) -> MutexGuard<'_, Poller> {
        self.poller.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The right to poll. It is given back however the cycle ends.
struct PollTurn<'a> {
    engine: &'a Engine,
    lock: Option<std::fs::File>,
}

impl Drop for PollTurn<'_> {
    fn drop(&mut self) {
        self.engine.poller().doing = None;
        // Whoever hears of the change must find the lock free.
        self.lock = None;
        self.engine.home.announce_change();
    }
}

pub fn not_connected() -> Error {
    Error::new(
        Code::NotSetUp,
        "Slack is not connected.",
        "Connect it in Settings, or set `slack_token` or `slack_mcp_command`.",
    )
}
