//! Single questions to the crew's model, with no tools and outside its queue, but within its cap.

use std::sync::{Mutex, PoisonError};

use chrono::TimeDelta;
use serde_json::Value;

use super::Engine;
use super::crew::{is_over_cap, over_cap};
use crate::crew::{self, RUN_BUDGET, SMALLEST_BUDGET};
use crate::error::{Code, Error, Result};
use crate::llm::{self, Progress, Runtime, Task};
use crate::run::{Spender, Usage};
use crate::settings::Settings;
use crate::slack::Download;

const DEADLINE: TimeDelta = TimeDelta::minutes(10);
/// Leaves the runtime room to ask again for an answer that does not fit.
const TURNS: u32 = 4;

pub(super) struct Asker<'a> {
    engine: &'a Engine,
    pub runtime: Box<dyn Runtime>,
    spender: Spender,
    /// The model that last answered.
    model: Mutex<Option<String>>,
}

impl Engine {
    /// None while the crew is off.
    pub(super) async fn asker(
        &self,
        settings: &Settings,
        spender: Spender,
    ) -> Result<Option<Asker<'_>>> {
        if !settings.crew.is_on() {
            return Ok(None);
        }
        self.hand_rules_to_ledger(settings).await?;
        let runtime = llm::runtime(&settings.crew, self.home.path())?;
        Ok(Some(Asker { engine: self, runtime, spender, model: Mutex::default() }))
    }
}

impl Asker<'_> {
    pub fn is_small(&self) -> bool {
        crew::is_small(&*self.runtime)
    }

    pub fn model(&self) -> Option<String> {
        self.model.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub async fn ask(&self, system: &str, prompt: &str, schema: &Value) -> Result<Value> {
        self.ask_with(system, (prompt, &[]), schema).await
    }

    pub async fn ask_with(
        &self,
        system: &str,
        (prompt, images): (&str, &[Download]),
        schema: &Value,
    ) -> Result<Value> {
        let Engine { ledger, keeper, clock, .. } = self.engine;
        let (crew, now) = (keeper.settings().await?.crew, clock.now());
        let spent = ledger.run(move |it| it.spent_today(now)).await?;
        if !crew.is_on() {
            return Err(Error::new(
                Code::NotSetUp,
                "The crew was switched off.",
                "Switch it on again.",
            ));
        } else if is_over_cap(spent, &crew) {
            return Err(over_cap(&crew));
        }
        let usage = Mutex::new(Usage::default());
        let report = &|progress| match progress {
            Progress::Spent(more) => *usage.lock().unwrap_or_else(PoisonError::into_inner) += more,
            Progress::Model(name) => {
                *self.model.lock().unwrap_or_else(PoisonError::into_inner) = Some(name)
            }
            Progress::Text(_) | Progress::Warning(_) => {}
        };
        let budget_usd = (crew.daily_cap_usd - spent).clamp(SMALLEST_BUDGET, RUN_BUDGET);
        let task = Task { system, prompt, images, max_turns: TURNS, budget_usd, report };
        let answer = tokio::time::timeout(
            DEADLINE.to_std().unwrap_or_default(),
            self.runtime.answer(&task, schema),
        )
        .await;
        let (spender, usage) =
            (self.spender, *usage.lock().unwrap_or_else(PoisonError::into_inner));
        ledger.run(move |it| it.charge(spender, usage, now)).await?;
        answer.map_err(|_| crew::too_late(DEADLINE))?
    }
}
