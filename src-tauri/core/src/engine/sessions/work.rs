//! A session's task: the owner's messages first, then the next step of a fix, until none is left.

use std::convert::Infallible;
use std::sync::Arc;

use super::scribe::Scribe;
use crate::coder::{Coder, Setup};
use crate::engine::Engine;
use crate::engine::crew::holds;
use crate::error::{Code, Error, Result};
use crate::git::Worktree;
use crate::ledger::{FixRecord, Ledger, SessionRecord};
use crate::session::{Progress, Stage, lines, prompts};
use crate::settings::Settings;

pub(super) struct Work<'a> {
    pub engine: &'a Engine,
    pub scribe: &'a Scribe,
    pub id: i64,
    pub worktree: Worktree,
    /// Both are read again before each step.
    pub record: SessionRecord,
    pub settings: Settings,
    /// The agent's program while it runs, and how it was started.
    pub coder: Option<(Box<dyn Coder>, Setup)>,
}

pub(super) async fn carry_out(engine: Arc<Engine>, id: i64) {
    let scribe = Scribe::new(engine.ledger.clone(), engine.clock.clone(), id);
    // Dropping the work ends the agent and all that it started.
    let outcome = tokio::select! {
        outcome = Work::run(&engine, &scribe, id) => outcome,
        outcome = until_stopped(&engine, id) => outcome,
        outcome = scribe.keep_writing() => outcome.map(|never: Infallible| match never {}),
    };
    let (problem, now) = (outcome.and(scribe.write().await).err(), engine.clock.now());
    tracing::info!(session = id, failure = ?problem.as_ref().map(|it| it.code), "worked");
    if let Err(error) = engine.ledger.run(move |it| it.end_session(id, problem.as_ref(), now)).await
    {
        tracing::warn!(code = ?error.code, session = id, "a session's end could not be noted");
    }
}

async fn until_stopped(engine: &Engine, id: i64) -> Result<()> {
    let mut changes = engine.changed.subscribe();
    while engine.ledger.run(move |ledger| ledger.is_working(id)).await? {
        let _ = changes.changed().await;
    }
    Ok(())
}

impl<'a> Work<'a> {
    async fn run(engine: &'a Engine, scribe: &'a Scribe, id: i64) -> Result<()> {
        let settings = engine.keeper.settings().await?;
        let record = engine.ledger.run(move |ledger| ledger.session_to_work_on(id)).await?;
        let worktree = engine.worktree(&record, &settings).await?;
        let mut work = Self { engine, scribe, id, worktree, record, settings, coder: None };
        while work.go_on().await? {}
        Ok(())
    }

    async fn go_on(&mut self) -> Result<bool> {
        self.settings = self.engine.keeper.settings().await?;
        let now = self.engine.clock.now();
        let (is_working, messages, spent) = self
            .ledger(move |it, id| {
                Ok((it.is_working(id)?, it.unanswered_messages(id)?, it.spent_today(now)?))
            })
            .await?;
        let has_step =
            |it: &&FixRecord| it.is_live() && (it.progress.has_step() || it.needs_repair());
        // All verdicts come before any change.
        let next = self
            .record
            .fixes
            .iter()
            .filter(has_step)
            .min_by_key(|it| it.fix.stage != Stage::Verdict);
        let next = next.filter(|_| !self.record.is_held).map(|it| it.fix.number);
        if !is_working {
            return Ok(false);
        } else if let Some(&(last, _)) = messages.last() {
            let texts: Vec<String> = messages.into_iter().map(|(_, text)| text).collect();
            self.answer_owner(texts.join("\n\n"), last).await?;
        } else if let Some(number) = next {
            if !self.record.session.by_owner {
                self.check_autos_leave(spent)?;
            }
            self.turn_to(number).await?;
            self.step().await?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn check_autos_leave(&self, spent: f64) -> Result<()> {
        let (crew, hint) = (&self.settings.crew, "Try again to go on all the same.");
        if !crew.enabled {
            Err(Error::new(Code::NotAllowed, "Auto started this, and the crew is off.", hint))
        } else if holds::is_over_cap(spent, crew) {
            Err(Error { hint: hint.into(), ..holds::over_cap(crew) })
        } else {
            Ok(())
        }
    }

    async fn answer_owner(&mut self, mut text: String, last: i64) -> Result<()> {
        let named = lines::named_fix(&text).filter(|it| self.record.fix(*it).is_some());
        match self.turn_to(named.unwrap_or(self.fix()?.fix.number)).await {
            // The message may be the one that tells the agent to put this right.
            Err(error) if error.code == Code::Busy => {}
            turned => turned?,
        }
        if self.record.fixes.iter().any(|it| it.fix.stage == Stage::Verdict) {
            text = format!("{text}\n\n{}", prompts::VERDICT);
        } else if self.record.fixes.len() > 1 {
            text = format!("{text}\n\n{}", prompts::branches(&self.record.session.fixes));
        }
        self.turn(&text, &[]).await?;
        if self.record.is_held {
            self.scribe.note("The fix stays stopped. Resume goes on with it.");
        } else {
            self.note_new_commits().await?;
        }
        self.ledger(move |ledger, id| ledger.note_answered(id, last)).await
    }

    /// Makes a step of publishing them, so that it is tried again after a failure.
    async fn note_new_commits(&mut self) -> Result<()> {
        for record in self.record.fixes.clone() {
            let is_resting = record.is_live() && !record.progress.has_step();
            if is_resting && self.unpushed_of(&record).await?.is_some() {
                self.advance_fix(record.fix.number, |progress| match record.fix.pull_request {
                    Some(_) => progress.is_push_due = true,
                    None => progress.enter(Stage::PullRequest),
                })
                .await?;
            }
        }
        Ok(())
    }

    async fn turn_to(&mut self, number: u32) -> Result<()> {
        let branch = &self.record.fix(number).ok_or_else(purged)?.fix.branch;
        let all: Vec<&str> = self.record.fixes.iter().map(|it| it.fix.branch.as_str()).collect();
        self.worktree.switch(branch, &all).await?;
        self.ledger(move |ledger, id| ledger.set_current(id, number)).await
    }

    /// The one that it works at.
    pub fn fix(&self) -> Result<&FixRecord> {
        self.record.fix(self.record.current).ok_or_else(purged)
    }

    pub async fn enter(&mut self, stage: Stage) -> Result<()> {
        self.advance(|progress| progress.enter(stage)).await
    }

    pub async fn advance(&mut self, change: impl FnOnce(&mut Progress)) -> Result<()> {
        self.advance_fix(self.record.current, change).await
    }

    pub async fn advance_fix(
        &mut self,
        number: u32,
        change: impl FnOnce(&mut Progress),
    ) -> Result<()> {
        let mut progress = self.record.fix(number).ok_or_else(purged)?.progress.clone();
        change(&mut progress);
        let now = self.engine.clock.now();
        self.ledger(move |ledger, id| ledger.set_progress(id, number, &progress, now)).await
    }

    /// Does ledger work on this session, and reads its record again.
    pub async fn ledger<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Ledger, i64) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let id = self.id;
        let done = move |ledger: &Ledger| Ok((work(ledger, id)?, ledger.session_to_work_on(id)?));
        let (value, record) = self.engine.ledger.run(done).await?;
        self.record = record;
        Ok(value)
    }
}

fn purged() -> Error {
    Error::new(Code::NotFound, "This session's item was purged.", "Dismiss the session.")
}
