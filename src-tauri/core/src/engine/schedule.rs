//! When things are due. All is by the wall clock, so waking from sleep gives one poll.

use std::time::Duration;

use chrono::TimeDelta;
use tokio_util::sync::CancellationToken;

use super::{ENGINE_LOCK, Engine};
use crate::error::{Code, Result};
use crate::ledger::Ledger;
use crate::notices;
use crate::settings::Settings;
use crate::time::Time;
use crate::view::Event;

/// Timers stand still while the machine sleeps, so the wall clock is looked at this often.
const TICK: Duration = Duration::from_secs(30);
const TAKE_OVER_TICK: Duration = Duration::from_secs(2);
/// After an outage, and while threads are still to be read, the next poll comes this soon.
const SOON: TimeDelta = TimeDelta::seconds(60);
const CATCHING_UP: TimeDelta = TimeDelta::seconds(10);

impl Engine {
    pub async fn run(&self, stop: CancellationToken) {
        tokio::select! {
            () = stop.cancelled() => {}
            () = self.relay_changes() => {}
            () = self.keep_schedule() => {}
        }
    }

    async fn keep_schedule(&self) {
        let _lock = loop {
            match self.home.try_lock(ENGINE_LOCK) {
                Ok(Some(lock)) => break lock,
                _ => tokio::time::sleep(TAKE_OVER_TICK).await,
            }
        };
        self.note_change();
        let mut changes = self.changed.subscribe();
        loop {
            changes.mark_unchanged();
            let next = self.do_what_is_due().await.unwrap_or_else(|error| {
                tracing::warn!(code = ?error.code, "the schedule could not be kept");
                Some(self.clock.now() + SOON)
            });
            tokio::select! {
                // A burst of changes gets one look.
                _ = changes.changed() => tokio::time::sleep(Duration::from_millis(100)).await,
                () = self.sleep_until(next) => {
                    // A row may have become overdue, or woken.
                    self.note_change();
                }
            }
        }
    }

    async fn sleep_until(&self, moment: Option<Time>) {
        let Some(moment) = moment else { return std::future::pending().await };
        let began = self.clock.now();
        // A clock that was set back ends the wait too: what is due must be worked out anew.
        while (began..moment).contains(&self.clock.now()) {
            let left = (moment - self.clock.now()).to_std().unwrap_or_default();
            tokio::time::sleep(left.min(TICK)).await;
        }
    }

    /// Gives the moment when something is next due.
    pub(crate) async fn do_what_is_due(&self) -> Result<Option<Time>> {
        let settings = match self.keeper.settings().await {
            // At login the keychain's service may start after us. Asking raises no prompt.
            Err(error) if error.code == Code::KeychainAbsent => {
                let _ = self.keeper.retry_quietly().await;
                self.keeper.settings().await?
            }
            settings => settings?,
        };
        if !settings.connection.has_source() {
            self.close_source().await;
        }
        if self.next_poll(&settings).await?.is_some_and(|due| due <= self.clock.now()) {
            // A failure is on record as the poller's fault or in its report.
            let _ = self.poll().await;
        }
        let settings = self.keeper.settings().await?;
        let next_poll = self.next_poll(&settings).await?;
        let now = self.clock.now();
        let next_digest = self.next_digest(&settings).await?;

        let board = self.arrange(&self.ledger, &settings).await?;
        let holds_until = board.holds_until;
        let quiet_ends = notices::quiet_ends(&settings, now);
        let due =
            self.ledger.run(move |ledger| notices::due(ledger, &board, &settings, now)).await?;
        for notice in due {
            let _ = self.events.send(Event::Notice(notice));
        }
        // A digest that is overdue waits for the poll that will deliver it.
        let next_digest = next_digest.filter(|due| *due > now);
        Ok([next_poll, next_digest, holds_until, quiet_ends].into_iter().flatten().min())
    }

    pub(super) async fn next_poll(&self, settings: &Settings) -> Result<Option<Time>> {
        if settings.paused || !can_poll(settings) {
            return Ok(None);
        }
        let now = self.clock.now();
        if let Some((failed_at, _)) = self.poller().fault.as_ref().filter(|(at, _)| *at <= now) {
            return Ok(Some(*failed_at + SOON));
        }
        let (interval, digest) = (settings.poll_interval_secs, self.next_digest(settings).await?);
        let due = self.ledger.run(move |ledger| poll_due(ledger, interval, digest, now));
        due.await.map(Some)
    }
}

pub(super) fn can_poll(settings: &Settings) -> bool {
    settings.connection.has_source() && !settings.connection.channels.is_empty()
}

fn poll_due(ledger: &Ledger, interval_secs: u32, digest: Option<Time>, now: Time) -> Result<Time> {
    let last = ledger.last_poll()?.filter(|last| last.finished_at <= now);
    let Some(last) = last.filter(|_| ledger.poll_is_wanted() == Ok(false)) else { return Ok(now) };
    let failures = &last.report.failures;
    let wait =
        if failures.iter().any(|it| matches!(it.error.code, Code::Offline | Code::RateLimited)) {
            SOON
        } else if last.report.threads_behind > 0 && failures.is_empty() {
            CATCHING_UP
        } else {
            TimeDelta::seconds(interval_secs.into())
        };
    // A digest follows a poll of its own, so that it is fresh.
    let digest = digest.filter(|due| *due >= last.finished_at);
    Ok(digest.map_or(last.finished_at + wait, |due| {
        (due + TimeDelta::seconds(1)).min(last.finished_at + wait)
    }))
}
