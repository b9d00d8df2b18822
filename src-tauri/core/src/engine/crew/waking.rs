//! Which run starts when. Nothing starts unless something has moved or somebody has asked.

use std::sync::Arc;

use chrono::TimeDelta;

use super::holds::{self, Hindrance};
use super::{CREW_LOCK, Shift, broken_off};
use crate::crew;
use crate::engine::{Engine, poll_lock};
use crate::error::Result;
use crate::ledger::{Ending, Ledger};
use crate::llm::{self, Runtime};
use crate::run::{Job, Run, RunState};
use crate::settings::Settings;
use crate::time::Time;

/// A digest waits no longer than this for its headline.
const DIGEST_WAITS: TimeDelta = TimeDelta::minutes(10);
/// However often an MCP client asks for a headline.
const ONE_HEADLINE_IN: TimeDelta = TimeDelta::minutes(10);
/// With live events, each message would otherwise get a run of its own.
const LIVE_PACE: TimeDelta = TimeDelta::minutes(1);
const STOPPED: Ending = Ending { state: RunState::Stopped, problem: None, is_charged: false };

impl Engine {
    /// Starts what may start, or `only` these runs. Gives the moment when more may.
    pub(super) async fn wake_crew(
        self: &Arc<Self>,
        shift: &mut Shift,
        only: Option<&[i64]>,
    ) -> Result<Option<Time>> {
        // Read first, so that a run asked for just after the switch went on is not stopped.
        let active = self.ledger.run(Ledger::active_runs).await?;
        let (settings, now) = (self.keeper.settings().await?, self.clock.now());
        let withheld = settings.crew.no_model_channels.clone();
        self.ledger.run(move |ledger| ledger.withhold(&withheld, now)).await?;
        if !settings.crew.is_on() {
            self.end_each(active.iter().collect(), STOPPED).await?;
            return Ok(None);
        }
        let is_lost = |run: &&Run| {
            run.state == RunState::Running && shift.runs.values().all(|(id, _)| *id != run.id)
        };
        self.end_each(active.iter().filter(is_lost).collect(), broken_off()).await?;
        let is_meant = |run: &&Run| {
            run.state == RunState::Queued && only.is_none_or(|ids| ids.contains(&run.id))
        };
        let (asked, unasked): (Vec<&Run>, _) =
            active.iter().filter(is_meant).partition(|run| run.by_owner);
        let hindrance = self.hindrance(&settings).await?.filter(|it| it.holds_at(now));
        if let Some(Hindrance { is_cap: true, problem, .. }) = &hindrance {
            let problem = Some(problem.clone());
            self.end_each(asked, Ending { state: RunState::Failed, problem, is_charged: false })
                .await?;
        } else {
            // The owner's ask is tried whatever failed before: they may have mended it.
            asked.into_iter().for_each(|run| self.start(shift, run, &settings));
        }
        if let Some(hindrance) = hindrance {
            return Ok(hindrance.until);
        } else if only.is_some() || self.is_polling(&settings) {
            // A poll's end is a change, and by then its batch is whole.
            return Ok(None);
        }

        if let Some(run) = self.queue_asked_digest(&active).await? {
            self.start(shift, &run, &settings);
        }
        let (first, later): (Vec<&Run>, _) =
            unasked.into_iter().partition(|run| run.job != Job::Investigate);
        first.into_iter().for_each(|run| self.start(shift, run, &settings));
        let triage_again = self.start_waiting(shift, Job::Triage, &settings).await?;
        // These wait for the Lead, which may settle their items or add to them.
        if shift.runs.values().any(|(_, job)| *job == Job::Triage) {
            return Ok(None);
        }
        later.into_iter().for_each(|run| self.start(shift, run, &settings));
        let watch_again = self.start_waiting(shift, Job::Watch, &settings).await?;
        Ok(triage_again.into_iter().chain(watch_again).min())
    }

    /// Whether the process that runs the crew has anything to do now.
    pub(super) async fn has_work(&self, active: &[Run]) -> Result<bool> {
        let (settings, now) = (self.keeper.settings().await?, self.clock.now());
        if active.iter().any(|run| run.by_owner || run.state == RunState::Running) {
            return Ok(true);
        } else if !self.may_work_unasked(&settings).await? {
            return Ok(false);
        }
        let waits = move |ledger: &Ledger, job| {
            Ok::<_, crate::Error>(!ledger.waiting(job, 1, now)?.items.is_empty())
        };
        let waits =
            self.ledger.run(move |it| Ok(waits(it, Job::Triage)? || waits(it, Job::Watch)?));
        Ok(!active.is_empty() || waits.await?)
    }

    /// Whether the digest that fell due at this moment should wait for the Lead, which is asked once.
    pub(in crate::engine) async fn digest_waits(
        &self,
        settings: &Settings,
        due: Time,
    ) -> Result<bool> {
        // With no process to run the crew, as under `slack-radar poll`, it would wait in vain.
        if !self.may_work_unasked(settings).await? || self.home.try_lock(CREW_LOCK)?.is_some() {
            return Ok(false);
        }
        let now = self.clock.now();
        let latest = self.ledger.run(|ledger| ledger.latest_run(Job::Digest)).await?;
        if let Some(run) = latest.filter(|run| run.queued_at >= due || run.state.is_active()) {
            let is_late = (now - run.queued_at).abs() >= DIGEST_WAITS;
            if is_late {
                self.end_each(vec![&run], STOPPED).await?;
            }
            return Ok(run.state.is_active() && !is_late);
        }
        let board = self.arrange(&self.ledger, settings, None).await?;
        let has_rows = board.rows().any(|(_, row)| !row.withheld);
        if has_rows {
            self.ledger.run(move |ledger| ledger.queue_unasked(Job::Digest, &[], now)).await?;
        }
        Ok(has_rows)
    }

    /// Fails where an ask of the owner's could not be run.
    pub async fn ready_runtime(&self) -> Result<(Settings, Box<dyn Runtime>)> {
        let (settings, now) = (self.keeper.settings().await?, self.clock.now());
        let runtime = llm::runtime(&settings.crew, self.home.path())?;
        if !settings.crew.is_on() {
            let hint = "Turn the Crew switch on, or run `slack-radar crew on`.";
            return Err(crate::Error::new(crate::Code::NotAllowed, "The crew is off.", hint));
        }
        let withheld = settings.crew.no_model_channels.clone();
        self.ledger.run(move |ledger| ledger.withhold(&withheld, now)).await?;
        match self.hindrance(&settings).await? {
            Some(Hindrance { is_cap: true, problem, .. }) => Err(problem),
            _ => Ok((settings, runtime)),
        }
    }

    pub(super) async fn hindrance(&self, settings: &Settings) -> Result<Option<Hindrance>> {
        let (crew, now) = (settings.crew.clone(), self.clock.now());
        self.ledger.run(move |ledger| holds::hindrance(ledger, &crew, now)).await
    }

    async fn may_work_unasked(&self, settings: &Settings) -> Result<bool> {
        let is_held = |it: Hindrance| it.holds_at(self.clock.now());
        Ok(settings.crew.is_on() && !self.hindrance(settings).await?.is_some_and(is_held))
    }

    fn is_polling(&self, settings: &Settings) -> bool {
        settings.connected().any(|it| matches!(self.home.try_lock(&poll_lock(&it.name)), Ok(None)))
    }

    fn start(self: &Arc<Self>, shift: &mut Shift, run: &Run, settings: &Settings) {
        if shift.is_free(run.job) {
            let task = shift.tasks.spawn(self.clone().perform(run.id, settings.clone()));
            shift.runs.insert(task.id(), (run.id, run.job));
        }
    }

    /// Starts a run on the next batch, if one waits. Gives when what is left over may be tried.
    async fn start_waiting(
        self: &Arc<Self>,
        shift: &mut Shift,
        job: Job,
        settings: &Settings,
    ) -> Result<Option<Time>> {
        if !shift.is_free(job) {
            return Ok(None);
        }
        let now = self.clock.now();
        let mut waiting = self.ledger.run(move |it| it.waiting(job, crew::BATCH, now)).await?;
        if waiting.items.is_empty() {
            return Ok(waiting.again_at);
        }
        if settings.connected().any(|it| it.app_token().is_some())
            && waiting.items.len() < crew::BATCH
        {
            let last = self.ledger.run(move |it| it.latest_run(job)).await?;
            let next = last.filter(|run| run.queued_at <= now).map(|run| run.queued_at + LIVE_PACE);
            if next > Some(now) {
                return Ok(next);
            }
        }
        // A runtime that cannot be built fails its run, which names the cause.
        let runtime = llm::runtime(&settings.crew, self.home.path());
        waiting.items.truncate(runtime.map_or(1, |runtime| crew::limits(job, &*runtime).items));
        let run = self.ledger.run(move |it| it.queue_unasked(job, &waiting.items, now)).await?;
        self.start(shift, &run, settings);
        Ok(None)
    }

    async fn queue_asked_digest(&self, active: &[Run]) -> Result<Option<Run>> {
        let (now, is_queued) = (self.clock.now(), active.iter().any(|run| run.job == Job::Digest));
        self.ledger
            .run(move |ledger| {
                let Some(asked_at) = ledger.digest_asked_at()?.filter(|_| !is_queued) else {
                    return Ok(None);
                };
                let last = ledger.latest_run(Job::Digest)?.map(|run| run.queued_at);
                let is_due =
                    last.is_none_or(|last| last < asked_at && last + ONE_HEADLINE_IN < now);
                is_due.then(|| ledger.queue_unasked(Job::Digest, &[], now)).transpose()
            })
            .await
    }

    async fn end_each(&self, runs: Vec<&Run>, ending: Ending) -> Result<()> {
        for id in runs.into_iter().map(|run| run.id) {
            let (ending, now) = (ending.clone(), self.clock.now());
            self.ledger.run(move |ledger| ledger.end_run(id, &ending, now)).await?;
        }
        Ok(())
    }
}
