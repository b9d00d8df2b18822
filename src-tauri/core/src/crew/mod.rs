//! The agents' work: one run, from its briefing to the judgement of what it did.

mod briefing;
mod prompts;
mod without_tools;

use std::sync::{Mutex, PoisonError};

use chrono::TimeDelta;

pub use prompts::built_in as prompt;
pub use without_tools::object as closed_object;

use crate::clock::Clock;
use crate::error::{Code, Error, Result};
use crate::key::ItemKey;
use crate::ledger::Ledger;
use crate::llm::{Progress, Runtime, Task};
use crate::run::Job;
use crate::settings::Crew;
use crate::tools::{Role, Rules, Scope, Tools};

/// As many items as one triage run takes.
pub const BATCH: usize = 40;
/// What one run may spend, in dollars.
pub const RUN_BUDGET: f64 = 2.0;
/// Runtimes take no budget of nothing.
pub const SMALLEST_BUDGET: f64 = 0.01;

pub struct Limits {
    pub items: usize,
    pub turns: u32,
    pub deadline: TimeDelta,
}

pub fn limits(job: Job, runtime: &dyn Runtime) -> Limits {
    let (items, turns, minutes) = match job {
        Job::Triage => (BATCH, 12, 6),
        Job::Watch => (20, 8, 4),
        Job::Digest | Job::Chat => (1, 12, 4),
        Job::Ask => (5, 20, 6),
        Job::Reanalyze => (10, 20, 6),
        Job::Investigate => (5, 30, 10),
    };
    // A model that takes few items is a local one, and slow.
    let minutes = if is_small(runtime) { 3 * minutes } else { minutes };
    Limits {
        items: items.min(runtime.batch_size()).max(1),
        turns,
        deadline: TimeDelta::minutes(minutes),
    }
}

pub fn is_small(runtime: &dyn Runtime) -> bool {
    runtime.batch_size() < BATCH / 2
}

/// Gives the model's last words. What it achieved is on the tools' trail.
pub async fn work(
    tools: &Tools,
    crew: &Crew,
    runtime: &dyn Runtime,
    budget_usd: f64,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<String> {
    let (role, job) = (tools.scope.role, job_of(tools.scope.role));
    let Some(briefing) = briefing::prepare(tools, job, is_small(runtime)).await? else {
        return Ok(String::new());
    };
    let (system, prompt) =
        (prompts::system(job, crew), format!("{}\n{briefing}", prompts::task(role)));
    let max_turns = limits(job, runtime).turns;
    let left = Mutex::new(budget_usd);
    let left = || left.lock().unwrap_or_else(PoisonError::into_inner);
    let report = &|progress| {
        if let Progress::Spent(usage) = &progress {
            *left() -= usage.cost_usd;
        }
        report(progress);
    };
    let task =
        Task { system: &system, prompt: &prompt, images: &[], max_turns, budget_usd, report };
    let outcome = match runtime.calls_tools() {
        true => runtime.work(&task, tools).await,
        false => Err(without_tools::needed()),
    };
    let called_none = tools.trail().last_call.is_none();
    let task = Task { budget_usd: left().max(SMALLEST_BUDGET), ..task };
    match outcome {
        Err(error) if error.code == Code::NoTools => {
            without_tools::work(tools, job, runtime, task, briefing).await
        }
        // A small model talks instead of calling, and its server does not mind.
        Ok(_) if called_none && matches!(job, Job::Triage | Job::Watch | Job::Digest) => {
            without_tools::work(tools, job, runtime, task, briefing).await
        }
        // It was done, and only failed to say so.
        Err(error) if error.code == Code::RunLimit && is_complete(tools, job) => Ok(String::new()),
        outcome => outcome,
    }
}

/// Why a run that ended without an error has failed all the same, if it has.
pub fn shortfall(tools: &Tools, job: Job, words: &str) -> Option<Error> {
    let is_complete = is_complete(tools, job);
    let trail = tools.trail();
    let did_something = match job {
        Job::Chat => !words.trim().is_empty() || !trail.recorded.is_empty(),
        Job::Digest => trail.wrote_digest,
        _ => !trail.recorded.is_empty() || trail.sources.is_empty(),
    };
    let nothing = || {
        let hint = "Try again. If it goes on, choose a more capable model in Settings.";
        Error::new(Code::ModelFailed, "The model ended without a result.", hint)
    };
    let missing = (!did_something).then(|| trail.github_failure.clone().unwrap_or_else(nothing));
    let missed_search = trail.missed_search.clone().filter(|_| !is_complete);
    trail.ledger_failure.clone().or(missed_search).or(missing)
}

fn is_complete(tools: &Tools, job: Job) -> bool {
    let trail = tools.trail();
    match job {
        Job::Chat => false,
        Job::Digest => trail.wrote_digest,
        _ => tools.scope.keys.iter().all(|key| trail.recorded.contains_key(key)),
    }
}

fn job_of(role: Role) -> Job {
    if let Role::Crew(job) = role { job } else { Job::Triage }
}

/// One triage run of the Lead over at most [`BATCH`] items, outside the queue, and with no tool
/// but those that read and give verdicts. An item that it judged has `judged_by` lead afterwards.
pub async fn judge(
    ledger: &Ledger,
    crew: &Crew,
    runtime: &dyn Runtime,
    keys: &[ItemKey],
    report: &(dyn Fn(Progress) + Sync),
) -> Result<()> {
    let (clock, withheld) = (Clock::default(), crew.no_model_channels.clone());
    let asked_at = clock.now();
    ledger.run(move |ledger| ledger.withhold(&withheld, asked_at)).await?;
    let scope = Scope { role: Role::Judge, run: None, keys: keys.to_vec(), asked_at, github: None };
    let tools = Tools::new(ledger.clone(), scope, Rules::default(), clock);
    let deadline = limits(Job::Triage, runtime).deadline;
    let work = work(&tools, crew, runtime, RUN_BUDGET, report);
    let ran = tokio::time::timeout(deadline.to_std().unwrap_or_default(), work).await;
    let words = ran.map_err(|_| too_late(deadline))??;
    shortfall(&tools, Job::Triage, &words).map_or(Ok(()), Err)
}

pub fn too_late(deadline: TimeDelta) -> Error {
    Error::new(
        Code::RunLimit,
        format!("The run was ended after {} minutes.", deadline.num_minutes()),
        "What it recorded stands. If this goes on, choose a faster model in Settings.",
    )
}
