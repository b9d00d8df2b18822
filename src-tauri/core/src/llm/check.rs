//! Tries a runtime out, with no text from Slack.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Progress, Runtime, Task, Tool, Toolbox};
use crate::error::{Code, Error, Result};
use crate::run::Usage;
use crate::settings::{Crew, RuntimeKind};
use crate::view::RuntimeCheck;

/// A local server may have to load its model first.
const DEADLINE: Duration = Duration::from_secs(180);
const BUDGET_USD: f64 = 0.25;
const MAX_TURNS: u32 = 3;
const SYSTEM: &str = "This is a test of the connection. Do as you are asked, and be brief.";

pub async fn run(crew: &Crew, folder: &Path) -> Result<RuntimeCheck> {
    let runtime = super::runtime(crew, folder)?;
    let check = Mutex::new(RuntimeCheck {
        runtime: crew.runtime,
        model: None,
        calls_tools: false,
        warning: None,
        usage: Usage::default(),
    });
    let report = |progress| {
        let mut check = check.lock().unwrap_or_else(PoisonError::into_inner);
        match progress {
            Progress::Model(name) => check.model = Some(name),
            Progress::Spent(usage) => check.usage += usage,
            Progress::Warning(text) => check.warning = Some(text),
            Progress::Text(_) => {}
        }
    };
    let tried = tokio::time::timeout(DEADLINE, calls_tools(&*runtime, &report)).await;
    let calls_tools = tried.map_err(|_| {
        let message = format!("The model did not answer within {} s.", DEADLINE.as_secs());
        Error::new(Code::RunLimit, message, "Try again, or choose a smaller model.")
    })??;
    let mut check = check.into_inner().unwrap_or_else(PoisonError::into_inner);
    if !calls_tools && crew.runtime == RuntimeKind::Api && crew.model.tools != Some(false) {
        let advice = "The model called no tool. Set model_tools to no, so that it is offered none.";
        check.warning.get_or_insert(advice.into());
    }
    Ok(RuntimeCheck { calls_tools, ..check })
}

/// A model that calls no tool has to show that it can answer without one.
async fn calls_tools(runtime: &dyn Runtime, report: &(dyn Fn(Progress) + Sync)) -> Result<bool> {
    let task = |prompt| Task {
        system: SYSTEM,
        prompt,
        images: &[],
        max_turns: MAX_TURNS,
        budget_usd: BUDGET_USD,
        report,
    };
    if runtime.calls_tools() {
        let ping = Ping::default();
        let worked = runtime.work(&task("Call the tool ping once, then say OK."), &ping).await;
        match worked {
            Err(error) if !matches!(error.code, Code::NoTools | Code::RunLimit) => {
                return Err(error);
            }
            _ if ping.was_called.into_inner() => return Ok(true),
            _ => {}
        }
    }
    let schema = json!({
        "type": "object",
        "properties": {"ok": {"type": "boolean"}},
        "required": ["ok"],
        "additionalProperties": false,
    });
    runtime.answer(&task(r#"Answer {"ok": true}."#), &schema).await.map(|_| false)
}

#[derive(Default)]
struct Ping {
    was_called: AtomicBool,
}

#[async_trait]
impl Toolbox for Ping {
    fn tools(&self) -> Vec<Tool> {
        let schema = json!({"type": "object", "properties": {}});
        vec![Tool { name: "ping", description: "Answers pong.", schema, read_only: true }]
    }

    async fn call(&self, _name: &str, _arguments: Value) -> Result<Value> {
        self.was_called.store(true, Ordering::Relaxed);
        Ok(json!({"answer": "pong"}))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use radar_fakes::{ClaudeCode, Model, Reply};

    use super::*;
    use crate::settings::{DEFAULT_WORKSPACE, Settings};

    #[tokio::test]
    async fn claude_code_passes_the_same_check() {
        let model = Model::replying([Reply::call("ping", json!({})), Reply::text("OK")]);
        let claude = ClaudeCode::install(&model);
        let values = claude.settings().map(|(key, typed)| (key.into(), typed)).into();
        let mut settings = Settings::default();
        settings.change(DEFAULT_WORKSPACE, &values).unwrap();
        let found = run(&settings.crew, claude.home()).await.unwrap();
        assert_eq!((found.runtime, found.calls_tools), (RuntimeKind::Claude, true));
        assert!(found.model.is_some() && found.usage.cost_usd > 0.0, "{found:?}");
    }
}
