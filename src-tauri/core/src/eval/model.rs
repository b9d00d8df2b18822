//! Has a runtime judge the labelled items, within a budget.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::scratch::Scratch;
use super::{Tell, stopped};
use crate::crew;
use crate::error::{Code, Error, Result};
use crate::item::Item;
use crate::key::ItemKey;
use crate::llm::{self, Progress, Runtime};
use crate::phrase::counted;
use crate::run::Usage;
use crate::settings::Crew;

/// A model that fails this often running will not do better on the next batch.
const FAILURES_IN_A_ROW: u32 = 3;

pub struct Model {
    pub crew: Crew,
    pub max_cost_usd: f64,
}

/// What the runs took, and what went amiss in them.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Effort {
    pub runs: u32,
    /// Those that answered: more than one where a fallback stepped in.
    pub models: BTreeSet<String>,
    pub usage: Usage,
    pub warnings: BTreeSet<String>,
    pub problems: Vec<Error>,
}

impl Model {
    pub(super) fn runtime(&self, scratch: &Scratch) -> Result<Box<dyn Runtime>> {
        llm::runtime(&self.crew, &scratch.folder.path().join("home"))
    }

    pub(super) fn may_see(&self, item: &Item) -> bool {
        !self.crew.no_model_channels.iter().any(|it| it.is(&item.channel, &item.channel_name))
    }

    pub(super) async fn judge(
        &self,
        scratch: &Scratch,
        runtime: &dyn Runtime,
        keys: &[ItemKey],
        tell: Tell<'_>,
        stop: &CancellationToken,
    ) -> Effort {
        let places: Vec<_> = llm::destinations(&self.crew).into_iter().map(|it| it.text).collect();
        tell(&format!(
            "Sending {}, and what the model looks up in the archive, to {}. It stops at ${:.2}.",
            counted(keys.len() as u32, "item"),
            places.join(", or else to "),
            self.max_cost_usd
        ));
        let shared = Mutex::new(Effort::default());
        let effort = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let halt = stop.child_token();
        let report = |progress| {
            let mut effort = effort();
            match progress {
                Progress::Model(name) => drop(effort.models.insert(name)),
                Progress::Warning(text) => drop(effort.warnings.insert(text)),
                Progress::Spent(usage) => effort.usage += usage,
                Progress::Text(_) => {}
            }
            if effort.usage.cost_usd > self.max_cost_usd {
                halt.cancel();
            }
        };
        let (mut done, mut failures) = (0, 0);
        for batch in keys.chunks(crew::BATCH.min(runtime.batch_size()).max(1)) {
            effort().runs += u32::from(!halt.is_cancelled());
            let run = crew::judge(&scratch.ledger, &self.crew, runtime, batch, &report);
            let problem = match halt.run_until_cancelled(run).await {
                Some(ran) => ran.err(),
                None if stop.is_cancelled() => Some(stopped()),
                None => Some(self.out_of_budget()),
            };
            failures = if problem.is_some() { failures + 1 } else { 0 };
            let mut effort = effort();
            if let Some(problem) = problem {
                let may_pass = matches!(problem.code, Code::ModelFailed | Code::RunLimit);
                if !effort.problems.contains(&problem) {
                    effort.problems.push(problem);
                }
                if !may_pass || failures == FAILURES_IN_A_ROW {
                    break;
                }
            }
            done += batch.len();
            tell(&format!("{done} of {} sent, about ${:.2}", keys.len(), effort.usage.cost_usd));
        }
        std::mem::take(&mut effort())
    }

    fn out_of_budget(&self) -> Error {
        Error::new(
            Code::OutOfBudget,
            format!("Stopped at the limit of ${:.2}.", self.max_cost_usd),
            "Raise --max-cost, or score a sample with --limit.",
        )
    }
}
