//! Supervises coding sessions. Their queue is in the ledger, and one process at a time works it off.

mod approval;
mod auto;
mod dispatch;
mod host;
mod publishing;
mod pulls;
mod scribe;
mod steps;
mod turn;
mod work;
mod worktrees;

use std::collections::HashMap;
use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use chrono::TimeDelta;
use tokio::task::{Id, JoinError, JoinSet};

pub(super) use self::dispatch::check_ready;
use super::Engine;
use crate::error::{Code, Error, Result};
use crate::ledger::Ledger;
use crate::session::SessionState;
use crate::settings::Settings;
use crate::time::Time;
use crate::view::SessionsStatus;

const SESSIONS_LOCK: &str = "sessions.lock";
const TAKE_OVER_TICK: Duration = Duration::from_secs(1);
const AFTER_A_FAULT: TimeDelta = TimeDelta::minutes(1);
/// Each may run a build.
const MOST_AT_ONCE: usize = 3;

/// This process's turn at the sessions. Dropping it ends their work.
#[derive(Default)]
pub(super) struct Workshop {
    tasks: JoinSet<()>,
    /// A session has one task at a time: its work, or the removal of its worktree.
    sessions: HashMap<Id, i64>,
    lock: Option<File>,
    pulls_read_at: Option<Time>,
}

impl Workshop {
    fn has(&self, session: i64) -> bool {
        self.sessions.values().any(|it| *it == session)
    }

    fn start(&mut self, session: i64, task: impl Future<Output = ()> + Send + 'static) {
        self.sessions.insert(self.tasks.spawn(task).id(), session);
    }
}

impl Engine {
    pub(super) async fn keep_sessions(self: &Arc<Self>, shop: &mut Workshop) {
        // Whoever gets the lock knows that no session is really at work.
        while shop.lock.is_none() {
            match self.home.try_lock(SESSIONS_LOCK) {
                Ok(Some(lock)) if self.interrupt_sessions().await.is_ok() => shop.lock = Some(lock),
                _ => tokio::time::sleep(TAKE_OVER_TICK).await,
            }
        }
        let mut changes = self.changed.subscribe();
        loop {
            changes.mark_unchanged();
            let next = self.wake_sessions(shop).await.unwrap_or_else(|error| {
                tracing::warn!(code = ?error.code, "the sessions could not be woken");
                Some(self.clock.now() + AFTER_A_FAULT)
            });
            tokio::select! {
                Some(ended) = shop.tasks.join_next_with_id() => {
                    if self.note_task_end(shop, ended).await.is_err() {
                        // Otherwise a full disk would start the same task over and over.
                        self.sleep_until(Some(self.clock.now() + AFTER_A_FAULT)).await;
                    }
                }
                // A burst of changes gets one look.
                _ = changes.changed() => tokio::time::sleep(Duration::from_millis(100)).await,
                () = self.sleep_until(next) => self.note_change(),
            }
        }
    }

    pub(super) async fn close_workshop(&self, mut shop: Workshop) {
        shop.tasks.shutdown().await;
        // If this fails, the next to take the lock does it.
        if shop.lock.is_some() {
            let _ = self.interrupt_sessions().await;
        }
    }

    pub(super) async fn sessions_status(&self, settings: &Settings) -> Result<SessionsStatus> {
        let now = self.clock.now();
        let read = move |it: &Ledger| Ok((it.sessions_status()?, it.granted_until(now)?));
        let (counts, granted_until) = self.ledger.run(read).await?;
        Ok(SessionsStatus {
            is_set_up: settings.coder().is_some(),
            unattended: settings.sessions.unattended,
            granted_until: granted_until.filter(|_| settings.is_unattended()),
            auto: settings.is_auto(),
            ..counts
        })
    }

    /// Gives the moment when the passing of time alone may bring more.
    async fn wake_sessions(self: &Arc<Self>, shop: &mut Workshop) -> Result<Option<Time>> {
        let (settings, now) = (self.keeper.settings().await?, self.clock.now());
        let mut next = self.start_auto(&settings).await?;
        let (active, finished) = self
            .ledger
            .run(move |ledger| {
                ledger.offer_drafts(now)?;
                Ok((ledger.active_sessions()?, ledger.sessions_to_tidy()?))
            })
            .await?;
        // One that waits for the owner uses no processor, and must not hold the others up.
        let is_busy = |state| state == SessionState::Working;
        let mut busy = active.iter().filter(|it| is_busy(it.session.state)).count();
        for session in active.iter().map(|record| &record.session) {
            let (id, is_due) = (session.id, session.state == SessionState::Queued);
            if is_due
                && busy < MOST_AT_ONCE
                && !shop.has(id)
                && self.ledger.run(move |it| it.start_session(id)).await?
            {
                shop.start(id, work::carry_out(self.clone(), id));
                busy += 1;
            }
        }
        for record in finished {
            if !shop.has(record.session.id) {
                shop.start(record.session.id, self.clone().tidy(record, settings.clone()));
            }
        }
        // With only an archive there is no poll to read pull requests in.
        if !settings.can_poll() && self.ledger.run(Ledger::has_open_pull_requests).await? {
            let interval = TimeDelta::seconds(settings.poll_interval_secs.into());
            if shop.pulls_read_at.is_none_or(|at| (now - at).abs() >= interval) {
                shop.pulls_read_at = Some(now);
                let engine = self.clone();
                shop.tasks.spawn(async move { engine.follow_pull_requests(&settings).await });
            }
            next = next.into_iter().chain(shop.pulls_read_at.map(|at| at + interval)).min();
        }
        Ok(next)
    }

    async fn interrupt_sessions(&self) -> Result<()> {
        let now = self.clock.now();
        self.ledger.run(move |ledger| ledger.interrupt_sessions(now)).await
    }

    /// A task that panicked, or could not record its end, must not look alive.
    async fn note_task_end(
        &self,
        shop: &mut Workshop,
        ended: Result<(Id, ()), JoinError>,
    ) -> Result<()> {
        let Some(id) = shop.sessions.remove(&ended.map_or_else(|it| it.id(), |it| it.0)) else {
            return Ok(());
        };
        let problem = Error::new(Code::ModelFailed, "The session broke off.", "Try again.");
        let now = self.clock.now();
        self.ledger.run(move |ledger| ledger.end_session(id, Some(&problem), now)).await
    }
}
