//! When things are due. All is by the wall clock, so waking from sleep gives one poll.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use chrono::TimeDelta;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::crew::Shift;
use super::sessions::Workshop;
use super::{ENGINE_LOCK, Engine};
use crate::error::{Code, Result};
use crate::ledger::Ledger;
use crate::notices;
use crate::settings::{Connection, Settings};
use crate::time::Time;
use crate::view::Event;

/// Timers stand still while the machine sleeps, so the wall clock is looked at this often.
const TICK: Duration = Duration::from_secs(30);
/// After an outage, and while threads are still to be read, the next poll comes this soon.
const SOON: TimeDelta = TimeDelta::seconds(60);
const CATCHING_UP: TimeDelta = TimeDelta::seconds(10);
/// A poll's notices are folded into one at its end, unless it takes longer than this.
const NOTICES_WAIT: TimeDelta = TimeDelta::seconds(10);

/// The scheduled polls that are under way. Each workspace goes at its own pace.
#[derive(Default)]
struct Polls {
    tasks: JoinSet<()>,
    names: HashMap<tokio::task::Id, String>,
    notices_wait_until: Option<Time>,
}

impl Engine {
    pub async fn run(self: &Arc<Self>, stop: CancellationToken) {
        let (mut polls, mut shift) = (Polls::default(), Shift::default());
        let mut workshop = Workshop::default();
        tokio::select! {
            () = stop.cancelled() => {}
            () = self.relay_changes() => {}
            () = self.keep_schedule(&mut polls) => {}
            () = self.keep_crew(&mut shift) => {}
            () = self.keep_sessions(&mut workshop) => {}
            () = self.keep_encoding() => {}
            () = self.keep_watches() => {}
            () = self.keep_live() => {}
            () = self.keep_grants() => {}
        }
        self.end_shift(shift).await;
        self.close_workshop(workshop).await;
        polls.tasks.shutdown().await;
    }

    async fn keep_schedule(self: &Arc<Self>, polls: &mut Polls) {
        let _lock = self.take_lock(ENGINE_LOCK).await;
        self.note_change();
        let mut changes = self.changed.subscribe();
        loop {
            changes.mark_unchanged();
            let next = self.start_what_is_due(polls).await.unwrap_or_else(|error| {
                tracing::warn!(code = ?error.code, "the schedule could not be kept");
                Some(self.clock.now() + SOON)
            });
            tokio::select! {
                Some(ended) = polls.tasks.join_next_with_id() => {
                    let name = polls.names.remove(&ended.as_ref().map_or_else(|it| it.id(), |it| it.0));
                    if let (Err(_), Some(name)) = (ended, name) {
                        let fault = (self.clock.now(), broke_off());
                        self.pollers().entry(name).or_default().fault = Some(fault);
                    }
                    polls.notices_wait_until = None;
                    self.note_change();
                }
                // A burst of changes gets one look.
                _ = changes.changed() => tokio::time::sleep(Duration::from_millis(100)).await,
                () = self.sleep_until(next) => {
                    // A row may have become overdue, or woken.
                    self.note_change();
                }
            }
        }
    }

    pub(super) async fn sleep_until(&self, moment: Option<Time>) {
        let Some(moment) = moment else { return std::future::pending().await };
        let began = self.clock.now();
        // A clock that was set back ends the wait too: what is due must be worked out anew.
        while (began..moment).contains(&self.clock.now()) {
            let left = (moment - self.clock.now()).to_std().unwrap_or_default();
            tokio::time::sleep(left.min(TICK)).await;
        }
    }

    /// One turn of the schedule, with its polls run to their end.
    #[cfg(test)]
    pub(crate) async fn do_what_is_due(self: &Arc<Self>) -> Result<()> {
        let mut polls = Polls::default();
        self.start_what_is_due(&mut polls).await?;
        polls.tasks.join_all().await;
        self.run_due_watches(&mut Default::default()).await?;
        self.give_notices(&self.keeper.settings().await?).await.map(drop)
    }

    /// Gives the moment when something is next due.
    async fn start_what_is_due(self: &Arc<Self>, polls: &mut Polls) -> Result<Option<Time>> {
        let settings = match self.keeper.settings().await {
            // At login the keychain's service may start after us. Asking raises no prompt.
            Err(error) if error.code == Code::KeychainAbsent => {
                let _ = self.keeper.retry_quietly().await;
                self.keeper.settings().await?
            }
            settings => settings?,
        };
        self.close_sources(|name| settings.named(name).is_some_and(Connection::has_source)).await;

        let mut moments = Vec::new();
        let was_idle = polls.names.is_empty();
        for connection in settings.connections() {
            if polls.names.values().any(|name| *name == connection.name) {
                continue;
            }
            let due = self.next_poll(&settings, connection).await?;
            if due.is_some_and(|due| due <= self.clock.now()) {
                let (engine, name) = (self.clone(), connection.name.clone());
                // A failure is on record as the poller's fault or in its report.
                let task = polls.tasks.spawn(async move { drop(engine.poll_one(&name).await) });
                polls.names.insert(task.id(), connection.name.clone());
            } else {
                moments.push(due);
            }
        }

        let now = self.clock.now();
        if was_idle && !polls.names.is_empty() {
            polls.notices_wait_until = Some(now + NOTICES_WAIT);
        }
        if polls.notices_wait_until.is_none_or(|until| until <= now || until > now + SOON) {
            moments.push(self.give_notices(&settings).await?);
            polls.notices_wait_until = (!polls.names.is_empty()).then(|| now + SOON);
        }
        // A digest that is overdue waits for the poll that will deliver it.
        moments.extend([
            polls.notices_wait_until,
            self.next_digest(&settings).await?.filter(|due| *due > now),
        ]);
        Ok(moments.into_iter().flatten().min())
    }

    /// Gives the moment when the passing of time alone may bring more.
    async fn give_notices(&self, settings: &Settings) -> Result<Option<Time>> {
        let now = self.clock.now();
        self.ledger.run(move |ledger| ledger.call_in_promises(now)).await?;
        let (board, now) = (self.arrange(&self.ledger, settings, None).await?, self.clock.now());
        let next = [board.holds_until, notices::quiet_ends(settings, now)];
        let settings = settings.clone();
        let due = self.ledger.run(move |it| notices::due(it, &board, &settings, now)).await?;
        for notice in due {
            let _ = self.events.send(Event::Notice(notice));
        }
        Ok(next.into_iter().flatten().min())
    }

    pub(crate) async fn next_poll(
        &self,
        settings: &Settings,
        connection: &Connection,
    ) -> Result<Option<Time>> {
        if settings.paused || !connection.can_poll() {
            return Ok(None);
        }
        let (name, now) = (connection.name.clone(), self.clock.now());
        if let Some((failed_at, _)) = self.poller(&name).fault.filter(|(at, _)| *at <= now) {
            return Ok(Some(failed_at + SOON));
        }
        let (interval, digest) = (settings.poll_interval_secs, self.next_digest(settings).await?);
        let due = self.ledger.run(move |ledger| poll_due(ledger, &name, interval, digest, now));
        due.await.map(Some)
    }
}

fn poll_due(
    ledger: &Ledger,
    name: &str,
    interval_secs: u32,
    digest: Option<Time>,
    now: Time,
) -> Result<Time> {
    let last = ledger.last_poll(name)?.filter(|last| last.finished_at <= now);
    let Some(last) = last.filter(|_| ledger.poll_is_wanted(name) == Ok(false)) else {
        return Ok(now);
    };
    let failures = &last.report.failures;
    if let Some(asked) = failures.iter().filter_map(|it| it.error.retry_after_secs).max() {
        // The margin lets a send that waits for the same limit go first.
        let wait = TimeDelta::seconds(i64::from(asked) + 2);
        return Ok(last.finished_at + wait.clamp(CATCHING_UP, TimeDelta::hours(1)));
    }
    let wait =
        if failures.iter().any(|it| matches!(it.error.code, Code::Offline | Code::RateLimited)) {
            SOON
        } else if last.report.threads_behind > 0
            && failures.is_empty()
            && last.report.warnings.is_empty()
        {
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

fn broke_off() -> crate::Error {
    let hint = "Nothing stored is lost, and it is tried again in a minute.";
    crate::Error::new(
        Code::SourceFailed,
        "The poll broke off, which is a fault in Slack Radar.",
        hint,
    )
}
