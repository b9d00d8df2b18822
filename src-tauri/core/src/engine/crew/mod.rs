//! Supervises the crew. The queue is in the ledger, and one process at a time works it off.

pub(super) mod holds;
mod run;
mod status;
mod waking;

pub(super) use self::holds::{is_over_cap, over_cap};
use std::collections::HashMap;
use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use chrono::TimeDelta;
use tokio::task::{Id, JoinError, JoinSet};

use super::Engine;
use crate::error::{Code, Error, Result};
use crate::ledger::{Ending, Ledger};
use crate::run::{Agent, Job, RunState};

const CREW_LOCK: &str = "crew.lock";
const TAKE_OVER_TICK: Duration = Duration::from_secs(1);
/// How often a command that waits for runs looks at them.
const LOOK_EVERY: Duration = Duration::from_millis(100);
const AFTER_A_FAULT: TimeDelta = TimeDelta::minutes(1);

/// One run at a time in each. The chat has its own, so that a question never waits for triage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Lane {
    Member(Agent),
    Chat,
}

impl Lane {
    fn of(job: Job) -> Self {
        if job == Job::Chat { Self::Chat } else { Self::Member(job.agent()) }
    }
}

/// This process's turn at the queue. Dropping it ends its runs.
#[derive(Default)]
pub(super) struct Shift {
    tasks: JoinSet<()>,
    runs: HashMap<Id, (i64, Job)>,
    lock: Option<File>,
}

impl Shift {
    fn is_free(&self, job: Job) -> bool {
        self.runs.values().all(|(_, running)| Lane::of(*running) != Lane::of(job))
    }
}

impl Engine {
    pub(super) async fn keep_crew(self: &Arc<Self>, shift: &mut Shift) {
        while !self.take_over(shift).await.unwrap_or(false) {
            tokio::time::sleep(TAKE_OVER_TICK).await;
        }
        let mut changes = self.changed.subscribe();
        loop {
            changes.mark_unchanged();
            let next = self.wake_crew(shift, None).await.unwrap_or_else(|error| {
                tracing::warn!(code = ?error.code, "the crew could not be woken");
                Some(self.clock.now() + AFTER_A_FAULT)
            });
            tokio::select! {
                Some(ended) = shift.tasks.join_next_with_id() => {
                    if let Err(error) = self.note_end(shift, ended).await {
                        tracing::warn!(code = ?error.code, "a run's end could not be noted");
                        // Otherwise a full disk would start the same run over and over.
                        self.sleep_until(Some(self.clock.now() + AFTER_A_FAULT)).await;
                    }
                }
                // A burst of changes gets one look.
                _ = changes.changed() => tokio::time::sleep(Duration::from_millis(100)).await,
                () = self.sleep_until(next) => self.note_change(),
            }
        }
    }

    /// Returns once these runs have ended, or with none named, once there is nothing to do.
    pub async fn finish_runs(self: &Arc<Self>, ids: &[i64]) -> Result<()> {
        let mut shift = Shift::default();
        let finished = self.work_off(&mut shift, ids).await;
        self.end_shift(shift).await;
        finished
    }

    async fn work_off(self: &Arc<Self>, shift: &mut Shift, ids: &[i64]) -> Result<()> {
        loop {
            let is_ours = self.take_over(shift).await?;
            if is_ours {
                self.wake_crew(shift, (!ids.is_empty()).then_some(ids)).await?;
            }
            let active = self.ledger.run(Ledger::active_runs).await?;
            let goes_on = match ids {
                _ if !shift.runs.is_empty() => true,
                [] => !is_ours && self.has_work(&active).await?,
                _ => active.iter().any(|run| ids.contains(&run.id)),
            };
            if !goes_on {
                return Ok(());
            }
            tokio::select! {
                Some(ended) = shift.tasks.join_next_with_id() => self.note_end(shift, ended).await?,
                () = tokio::time::sleep(LOOK_EVERY) => {}
            }
        }
    }

    /// Whoever gets the lock knows that no run is really running.
    async fn take_over(&self, shift: &mut Shift) -> Result<bool> {
        if shift.lock.is_none()
            && let Some(lock) = self.home.try_lock(CREW_LOCK)?
        {
            self.mark_interrupted().await?;
            shift.lock = Some(lock);
        }
        Ok(shift.lock.is_some())
    }

    pub(super) async fn end_shift(&self, mut shift: Shift) {
        shift.tasks.shutdown().await;
        // If this fails, the next to take the lock does it.
        if shift.lock.is_some() {
            let _ = self.mark_interrupted().await;
        }
    }

    async fn mark_interrupted(&self) -> Result<()> {
        let now = self.clock.now();
        self.ledger
            .run(move |it| it.end_runs(&[RunState::Running], RunState::Interrupted, now))
            .await
    }

    /// A run that panicked, or could not record its end, must not look alive.
    async fn note_end(&self, shift: &mut Shift, ended: Result<(Id, ()), JoinError>) -> Result<()> {
        let Some((run, job)) = shift.runs.remove(&ended.map_or_else(|it| it.id(), |it| it.0))
        else {
            return Ok(());
        };
        let now = self.clock.now();
        self.ledger.run(move |ledger| ledger.end_run(run, &broken_off(), now)).await?;
        if job == Job::Digest
            && let Err(error) = self.deliver_due_digest().await
        {
            tracing::warn!(code = ?error.code, run, "the digest could not be delivered");
        }
        Ok(())
    }
}

fn broken_off() -> Ending {
    let problem = Error::new(Code::ModelFailed, "The run broke off.", "What it recorded stands.");
    Ending { state: RunState::Failed, problem: Some(problem), is_charged: true }
}
