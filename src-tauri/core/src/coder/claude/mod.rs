//! The owner's Claude Code, driven directly: one process for as many turns as it is given.

pub mod calls;
pub mod confinement;
mod request;
mod turn;

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use self::confinement::{Confinement, GUARDS};
use super::environment::in_a_session;
use super::wire::{RESUME, Wire};
use super::{BEGINS_ANEW, Setup};
use crate::error::{Code, Error, Result};
use crate::llm::claude::STREAMS;
use crate::llm::claude::event::Event;
use crate::llm::claude::failure::{self, Signs};
use crate::llm::claude::program::{self, Claude};
use crate::pattern::Pattern;
use crate::settings::{Crew, Provider, RuntimeKind};

/// The second is said of an id that is no UUID, such as another agent's.
static LOST: Pattern = Pattern::new("No conversation found|does not match any session");

pub struct ClaudeCode {
    wire: Wire,
    claude: Claude,
    worktree: PathBuf,
    is_planning: bool,
    /// As the host was last told.
    conversation: Option<String>,
    /// Claude Code's own total, which runs on over turns and resumes. None while it is unknown.
    total_usd: Option<f64>,
    /// For the next turn to tell.
    notes: Vec<String>,
}

pub async fn open(crew: &Crew, setup: Setup) -> Result<ClaudeCode> {
    let crew = &with_its_own_credential(crew);
    program::check_address(crew)?;
    let claude = Claude::with_guards(crew, GUARDS).in_folder(&setup.worktree);
    program::check_version(&claude.version().await?)?;
    let claude = claude.changed(|command| in_a_session(command, &setup.worktree));
    let confinement = Confinement::new(&setup, &crew.claude_env);

    match ClaudeCode::start(&claude, &setup, &confinement).await {
        Err(error) if setup.resumes.is_some() && LOST.is_in(&error.message) => {
            let setup = Setup { resumes: None, ..setup };
            let mut coder = ClaudeCode::start(&claude, &setup, &confinement).await?;
            coder.notes.push(BEGINS_ANEW.into());
            Ok(coder)
        }
        started => started,
    }
}

/// The key and the address of a crew that runs on another vendor's API are not for Claude Code.
fn with_its_own_credential(crew: &Crew) -> Crew {
    let is_anthropic = crew.model.endpoint().is_ok_and(|it| it.provider == Provider::Anthropic);
    match crew.runtime == RuntimeKind::Claude || is_anthropic {
        true => crew.clone(),
        false => Crew { model: Default::default(), ..crew.clone() },
    }
}

impl ClaudeCode {
    async fn start(claude: &Claude, setup: &Setup, confinement: &Confinement) -> Result<Self> {
        let process = claude.start(arguments(setup, confinement)).await?;
        let mut coder = Self {
            wire: Wire::new(process, claude.secrets().to_vec()),
            claude: claude.clone(),
            worktree: setup.worktree.clone(),
            is_planning: setup.only_plans,
            conversation: None,
            total_usd: Some(0.0),
            notes: confinement.notes.clone(),
        };
        let begun = coder.control(json!({"subtype": "initialize"})).await?;
        if let Some(said) = begun["error"].as_str() {
            let cause = format!("Claude Code refused to begin: {}.", claude.quote(said));
            return Err(Error::new(Code::ModelFailed, cause, RESUME));
        }
        if setup.resumes.is_some() {
            // Not what we were last told: a process that was killed has saved less.
            let usage = coder.control(json!({"subtype": "get_usage", "skip_behaviors": true}));
            coder.total_usd = usage.await?["response"]["session"]["total_cost_usd"].as_f64();
        }
        Ok(coder)
    }

    /// Before the first turn.
    async fn control(&mut self, request: Value) -> Result<Value> {
        let id = request["subtype"].clone();
        self.wire.send(json!({"type": "control_request", "request_id": id, "request": request}));
        loop {
            match Event::deserialize(self.wire.message().await?) {
                Ok(Event::ControlResponse { response }) if response["request_id"] == id => {
                    return Ok(response);
                }
                Ok(Event::ControlRequest { request_id, .. }) => self.refuse(request_id),
                Ok(Event::Result(outcome)) if outcome.is_error => {
                    return Err(failure::of_model(&outcome, &Signs::default(), &self.claude));
                }
                _ => {}
            }
        }
    }

    fn refuse(&self, id: Value) {
        let response = json!({"subtype": "error", "request_id": id, "error": "Not supported."});
        self.wire.send(json!({"type": "control_response", "response": response}));
    }
}

/// A resumed conversation remembers none of these.
fn arguments(setup: &Setup, confinement: &Confinement) -> Vec<String> {
    let fixed =
        ["--permission-prompt-tool=stdio", "--disable-slash-commands", program::NO_SETTINGS];
    let mut arguments: Vec<String> = STREAMS.iter().chain(&fixed).map(|&it| it.into()).collect();
    // With no settings it still leaves out the repository's servers, and has those of claude.ai.
    arguments.extend((!setup.has_connectors).then(|| "--strict-mcp-config".into()));
    let valued = [
        ("permission-mode", Some(if setup.only_plans { "plan" } else { "manual" }.into())),
        ("tools", Some(confinement.tools.join(","))),
        ("settings", Some(confinement.settings.to_string())),
        ("add-dir", confinement.instructions.clone()),
        ("mcp-config", confinement.connectors.clone()),
        ("model", setup.model.clone()),
        ("effort", setup.effort.map(|effort| effort.as_str().into())),
        ("resume", setup.resumes.clone()),
    ];
    arguments.extend(valued.into_iter().filter_map(|(name, it)| Some(format!("--{name}={}", it?))));
    arguments
}
