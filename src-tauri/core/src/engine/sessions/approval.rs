//! Decides what a session may do without a card: by its mode, or by the gate under the grant.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::host::Desk;
use crate::engine::crew::holds;
use crate::error::{Code, Error, Result};
use crate::gate::{self, Rules};
use crate::ledger::SessionRecord;
use crate::llm::{self, Progress, Task};
use crate::phrase::clipped;
use crate::redact::redact;
use crate::run::Usage;
use crate::session::{Attempt, Level, Mode, Network, Risk, ToolCall, prompts};
use crate::settings::{KnownHost, Settings};

const MODELS_PATIENCE: Duration = Duration::from_secs(60);
const MODELS_BUDGET_USD: f64 = 0.1;

#[derive(Deserialize)]
struct Opinion {
    level: Level,
    network: bool,
    reason: String,
}

impl Desk<'_> {
    /// Gives the risk to show on a card, or none if the attempt is approved.
    pub(super) async fn weigh(&self, attempt: &Attempt, call: &ToolCall) -> Result<Option<Risk>> {
        let (id, settings) = (self.session, self.engine.keeper.settings().await?);
        let record = self.engine.ledger.run(move |ledger| ledger.session_to_work_on(id)).await?;
        let mode = record.session.mode;
        if mode == Mode::Full
            && !matches!(attempt, Attempt::Other(tool) if gate::is_connector(tool))
        {
            return Ok(None);
        }
        let by_the_owner = self.assess(attempt, &record, &[], &settings);
        let is_free = match (mode, attempt) {
            (Mode::Edit, Attempt::Write(_)) => {
                by_the_owner.is_within(Level::Yellow, Network::Never)
            }
            (Mode::Edit, _) | (_, Attempt::Read(_) | Attempt::Fetch(_)) => {
                by_the_owner.is_within(Level::Green, Network::Known)
            }
            _ => by_the_owner.level == Level::Green && by_the_owner.network == Network::Known,
        };
        if is_free {
            return Ok(None);
        }

        let mut risk = self.assess(attempt, &record, &settings.sessions.known_hosts, &settings);
        if by_the_owner.network == Network::Any && risk.hosts.is_empty() {
            risk.hosts = by_the_owner.hosts;
        }
        // The ledger keeps no secret, so the card could not show the whole of this.
        let mut shown = call.diffs.iter().map(|diff| &diff.new).chain([&call.subject]);
        if shown.any(|text| *redact(text) != *text) {
            risk.reason += " Part of it looks like a secret, and is hidden here.";
            return Ok(Some(Risk { level: Level::Red, ..risk }));
        } else if self.engine.sessions_status(&settings).await?.granted_until.is_none() {
            return Ok(Some(risk));
        }
        if risk.is_unknown && settings.sessions.gate_model {
            risk = self.consult(call, risk, &settings).await;
        }
        // Read again, since the model may have taken a while.
        let settings = self.engine.keeper.settings().await?;
        let level = if mode == Mode::Plan { Level::Green } else { settings.sessions.level };
        let is_remembered = by_the_owner.network == Network::Known;
        let network = settings.sessions.network.max(if is_remembered {
            Network::Known
        } else {
            Network::Never
        });
        let what = format!(
            "{} {} ({}: {})",
            call.name,
            clipped(&call.subject, 2_000),
            risk.level,
            risk.reason
        );
        let is_approved = risk.is_within(level, network) && self.approve_unattended(&what).await?;
        Ok((!is_approved).then_some(risk))
    }

    /// Whether the grant holds. If so, the approval is in the work log.
    pub(super) async fn approve_unattended(&self, what: &str) -> Result<bool> {
        let is_on = self.engine.keeper.settings().await?.is_unattended();
        let (id, now) = (self.session, self.engine.clock.now());
        let text = redact(&format!("Approved unattended in session {id}: {what}"));
        Ok(is_on && self.engine.ledger.run(move |it| it.approve_unattended(id, &text, now)).await?)
    }

    fn assess(
        &self,
        attempt: &Attempt,
        record: &SessionRecord,
        known: &[KnownHost],
        settings: &Settings,
    ) -> Risk {
        let remembered = record.hosts.iter().map(|host| KnownHost::remembered(host));
        let hosts: Vec<KnownHost> = known.iter().cloned().chain(remembered).collect();
        let commands = settings.sessions.commands_of(&record.session.repo);
        gate::assess(
            attempt,
            &Rules { worktree: self.worktree, commands: &commands, hosts: &hosts },
        )
    }

    /// It stays red if the model fails.
    async fn consult(&self, call: &ToolCall, risk: Risk, settings: &Settings) -> Risk {
        match self.opinion(call, settings).await {
            Ok(Opinion { level, network, reason }) => Risk {
                level,
                network: if network { Network::Any } else { risk.network },
                reason: format!("The gate's model says: {}", clipped(&reason, 300)),
                ..risk
            },
            Err(error) => Risk {
                reason: format!("{} The gate's model failed: {}", risk.reason, error.message),
                ..risk
            },
        }
    }

    async fn opinion(&self, call: &ToolCall, settings: &Settings) -> Result<Opinion> {
        let (ledger, now) = (&self.engine.ledger, self.engine.clock.now());
        if holds::is_over_cap(ledger.run(move |it| it.spent_today(now)).await?, &settings.crew) {
            return Err(holds::over_cap(&settings.crew));
        }
        let runtime = llm::runtime(&settings.crew, self.engine.home.path())?;
        let system = match settings.sessions.gate_rules.trim() {
            "" => prompts::GATE.into(),
            rules => format!("{}\nThe owner adds:\n{rules}\n", prompts::GATE),
        };
        let spent = Mutex::new(Usage::default());
        let report = |progress| {
            if let Progress::Spent(usage) = progress {
                *spent.lock().unwrap_or_else(PoisonError::into_inner) += usage;
            }
        };
        let prompt = json!({"tool": call.name, "call": call.subject}).to_string();
        let task = Task {
            system: &system,
            prompt: &prompt,
            images: &[],
            max_turns: 3,
            budget_usd: MODELS_BUDGET_USD,
            report: &report,
        };
        let schema = json!({
            "type": "object",
            "properties": {
                "level": {"type": "string", "enum": Level::ALL},
                "network": {"type": "boolean"},
                "reason": {"type": "string"},
            },
            "required": ["level", "network", "reason"],
            "additionalProperties": false,
        });
        let answer = tokio::time::timeout(MODELS_PATIENCE, runtime.answer(&task, &schema)).await;
        let usage = *spent.lock().unwrap_or_else(PoisonError::into_inner);
        ledger.run(move |ledger| ledger.charge(crate::run::Spender::Sessions, usage, now)).await?;
        let failed = |cause| Error::new(Code::ModelFailed, cause, "Decide on the card.");
        let answer = answer.map_err(|_| failed("It did not answer in time."))??;
        serde_json::from_value(answer).map_err(|_| failed("Its answer cannot be read."))
    }
}
