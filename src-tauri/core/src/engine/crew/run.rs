//! Carries out one run: tells of its progress, and ends it on Stop, at its deadline or at the cap.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::holds;
use crate::crew;
use crate::engine::Engine;
use crate::error::{Code, Error, Result};
use crate::github::GitHub;
use crate::ledger::{Ending, Live};
use crate::llm::{self, Progress};
use crate::phrase::clipped;
use crate::redact::redact;
use crate::run::{Job, Run, RunState};
use crate::settings::Settings;
use crate::tools::{Role, Rules, Scope, Tools};

const TICK: Duration = Duration::from_millis(200);
const LONGEST_ANSWER: usize = 20_000;

/// What the runtime has told so far.
#[derive(Default)]
struct Told {
    live: Live,
    words: String,
}

impl Told {
    fn add(&mut self, progress: Progress) {
        match progress {
            Progress::Model(name) => self.live.model = Some(redact(&clipped(&name, 200))),
            Progress::Warning(text) => self.live.warning = Some(redact(&text)),
            Progress::Spent(usage) => self.live.usage += usage,
            Progress::Text(text) if self.words.len() < 4 * LONGEST_ANSWER => self.words += &text,
            Progress::Text(_) => {}
        }
    }

    fn live(&self, job: Job, tools: &Tools) -> Live {
        let trail = tools.trail();
        let answer = (job == Job::Chat).then(|| {
            let words = clipped(redact(&self.words).trim(), LONGEST_ANSWER);
            (redact(&words), trail.sources.iter().copied().collect())
        });
        let doing = trail.last_call.map(|name| name.doing().into());
        Live { doing, result: trail.result(), answer, ..self.live.clone() }
    }
}

impl Engine {
    pub(super) async fn perform(self: Arc<Self>, id: i64, settings: Settings) {
        if let Err(error) = self.carry_out(id, &settings).await {
            tracing::warn!(code = ?error.code, run = id, "a run could not be recorded");
        }
    }

    async fn carry_out(&self, id: i64, settings: &Settings) -> Result<()> {
        let now = self.clock.now();
        let Some((run, repositories)) = self.ledger.run(move |it| it.start_run(id, now)).await?
        else {
            return Ok(());
        };
        let github = (run.job == Job::Investigate)
            .then(|| (GitHub::new(&settings.crew, &repositories), repositories));
        let (role, keys) = (Role::Crew(run.job), run.keys.clone());
        let scope = Scope { role, run: Some(id), keys, asked_at: run.queued_at, github };
        let tools = Tools::new(self.ledger.clone(), scope, Rules::of(settings), self.clock.clone());
        let told = Mutex::new(Told::default());
        let outcome = self.supervise(&run, settings, &tools, &told).await;

        let mut told = told.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(words) =
            outcome.as_ref().ok().and_then(Option::as_ref).filter(|it| !it.is_empty())
        {
            told.words.clone_from(words);
        }
        let (live, crew, now) =
            (told.live(run.job, &tools), settings.crew.clone(), self.clock.now());
        let shortfall = crew::shortfall(&tools, run.job, &told.words);
        let is_githubs = tools.trail().github_failure.is_some();
        tracing::info!(run = id, job = %run.job, failure = ?outcome.as_ref().err().map(|it| it.code), "ran");
        self.ledger
            .run(move |ledger| {
                ledger.note_run(id, &live, now)?;
                let is_capped = holds::is_over_cap(ledger.spent_today(now)?, &crew);
                let (problem, counts) = match outcome {
                    Ok(None) => return Ok(()),
                    Ok(Some(_)) => (shortfall, !is_githubs),
                    Err(error) if is_capped && error.code == Code::RunLimit => {
                        (Some(holds::over_cap(&crew)), false)
                    }
                    Err(error) => {
                        let counts = error.code != Code::NoTools;
                        (Some(error), counts)
                    }
                };
                match &problem {
                    Some(problem) if counts => ledger.note_failure(problem, now)?,
                    Some(_) => {}
                    None => ledger.lift_hold()?,
                }
                let is_charged = problem.as_ref().is_none_or(|it| !holds::is_the_runtimes(it.code));
                let state = if problem.is_some() { RunState::Failed } else { RunState::Done };
                ledger.end_run(id, &Ending { state, problem, is_charged }, now)
            })
            .await
    }

    /// Gives the model's last words, or none if the run was stopped. The work is dropped on return,
    /// which ends its processes.
    async fn supervise(
        &self,
        run: &Run,
        settings: &Settings,
        tools: &Tools,
        told: &Mutex<Told>,
    ) -> Result<Option<String>> {
        let (id, crew, began) = (run.id, &settings.crew, self.clock.now());
        let runtime = llm::runtime(crew, self.home.path())?;
        let deadline = crew::limits(run.job, &*runtime).deadline;
        let left = crew.daily_cap_usd - self.ledger.run(move |it| it.spent_today(began)).await?;
        let budget = left.clamp(crew::SMALLEST_BUDGET, crew::RUN_BUDGET);
        let told = || told.lock().unwrap_or_else(PoisonError::into_inner);
        let report = |progress| told().add(progress);
        let mut work = std::pin::pin!(crew::work(tools, crew, &*runtime, budget, &report));
        let mut noted = Live::default();
        loop {
            if let Ok(outcome) = tokio::time::timeout(TICK, &mut work).await {
                return outcome.map(Some);
            }
            let (live, now) = (told().live(run.job, tools), self.clock.now());
            let news = (live != noted).then(|| live.clone());
            noted = live;
            let (state, spent) = self
                .ledger
                .run(move |ledger| {
                    news.map_or(Ok(()), |live| ledger.note_run(id, &live, now))?;
                    Ok((ledger.run_of(id)?.state, ledger.spent_today(now)?))
                })
                .await?;
            // Its own budget is the runtime's to keep. Runs side by side can pass the cap together.
            let others_spent_it = holds::is_over_cap(spent, crew) && noted.usage.cost_usd < budget;
            if state != RunState::Running {
                return Ok(None);
            } else if (now - began).abs() > deadline {
                return Err(crew::too_late(deadline));
            } else if others_spent_it {
                return Err(Error { code: Code::RunLimit, ..holds::over_cap(crew) });
            }
        }
    }
}
