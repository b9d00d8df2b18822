//! Starts an ACP agent, and brings it to where it takes a prompt.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::offers::{Offer, Offers};
use super::rpc::{Incoming, NO_SUCH_METHOD, Reply, Rpc, text};
use super::{Agent, total_usd};
use crate::child::Command;
use crate::coder::claude::confinement::{Confinement, GUARDS};
use crate::coder::environment::in_a_session;
use crate::coder::wire::Wire;
use crate::coder::{BEGINS_ANEW, Setup};
use crate::error::{Code, Error, Result};
use crate::llm::claude::program;
use crate::settings::Sessions;

const VERSION: u32 = 1;
const NEVER_ASKS: &str =
    "The agent has no mode that is known to ask first, so it may act without asking.";
const GIVE_ITS_COMMAND: &str =
    "Give the agent's command, or its full path, as acp_command in Settings.";
const NEVER_PLANS: &str = "The agent has no plan mode.";

pub async fn open(sessions: &Sessions, setup: Setup) -> Result<Agent> {
    let mut agent = Agent {
        rpc: Rpc::new(spawn(sessions, &setup).await?),
        worktree: setup.worktree.clone(),
        is_claude: false,
        takes_images: false,
        conversation: String::new(),
        has_begun: false,
        offers: Offers::default(),
        is_planning: setup.only_plans,
        total_usd: None,
        notes: Vec::new(),
    };
    let abilities = agent.initialize().await?;

    let confinement = Confinement::new(&setup, &sessions.acp_env);
    let meta = json!({"claudeCode": {"options": claude_options(&setup, &confinement)}});
    let place =
        json!({"cwd": setup.worktree.display().to_string(), "mcpServers": [], "_meta": meta});
    if agent.is_claude {
        agent.notes.extend(confinement.notes);
    }
    let is_resumed = match &setup.resumes {
        Some(conversation) => agent.resume(conversation, &abilities, place.clone()).await?,
        None => false,
    };
    if !is_resumed {
        agent.notes.extend(setup.resumes.is_some().then(|| BEGINS_ANEW.into()));
        agent.begin(place).await?;
    }

    // In this order, since a model has efforts and modes of its own.
    if let Some(model) = &setup.model {
        agent.choose("model", model, |offers| &offers.model).await?;
    }
    if let Some(effort) = setup.effort {
        agent.choose("effort", effort.as_str(), |offers| &offers.effort).await?;
    }
    if agent.is_planning && agent.offers.planning_mode().is_none() {
        agent.notes.push(NEVER_PLANS.into());
    }
    if agent.offers.asking_mode().is_none() {
        agent.notes.push(NEVER_ASKS.into());
    }
    Ok(agent)
}

/// Where the agent's program is. It is not started.
pub async fn find(sessions: &Sessions) -> Result<PathBuf> {
    command(sessions)?.find().await.map_err(|error| did_not_run(sessions, &error))
}

async fn spawn(sessions: &Sessions, setup: &Setup) -> Result<Wire> {
    let command = in_a_session(command(sessions)?, &setup.worktree);
    let process = command.spawn().await.map_err(|error| did_not_run(sessions, &error))?;
    Ok(Wire::new(process, sessions.acp_env.values().cloned().collect()))
}

fn command(sessions: &Sessions) -> Result<Command> {
    let unset = || Error::new(Code::NotSetUp, "No ACP agent is set up.", GIVE_ITS_COMMAND);
    let command = Command::new(sessions.acp_command.as_deref().ok_or_else(unset)?);
    Ok(command.args(&sessions.acp_args).inherit(program::INHERITED).envs(&sessions.acp_env))
}

fn did_not_run(sessions: &Sessions, error: &std::io::Error) -> Error {
    let name = sessions.acp_command.as_deref().unwrap_or_default();
    let how = match error.kind() {
        ErrorKind::NotFound => "was not found".into(),
        _ => format!("cannot be run: {error}"),
    };
    Error::new(Code::ProgramMissing, format!("The agent (\"{name}\") {how}."), GIVE_ITS_COMMAND)
}

/// The protocol has no way to say any of this. Other agents ignore it.
fn claude_options(setup: &Setup, confinement: &Confinement) -> Value {
    let mut flags = json!({"disable-slash-commands": null});
    if let Some(file) = &confinement.connectors {
        flags["mcp-config"] = file.as_str().into();
    }
    json!({
        "verbatimPrompts": true,
        "settingSources": [],
        "strictMcpConfig": !setup.has_connectors,
        "allowDangerouslySkipPermissions": false,
        "promptSuggestions": false,
        "tools": confinement.tools,
        "settings": confinement.settings,
        "additionalDirectories": confinement.instructions.as_slice(),
        "env": BTreeMap::from_iter(GUARDS.iter().copied()),
        "extraArgs": flags,
    })
}

impl Agent {
    /// Gives what it can do.
    async fn initialize(&mut self) -> Result<Value> {
        let hello = json!({
            "protocolVersion": VERSION,
            "clientInfo": {"name": "slack-radar", "version": env!("CARGO_PKG_VERSION")},
            "clientCapabilities": {
                "fs": {"readTextFile": false, "writeTextFile": false},
                "terminal": false,
                "elicitation": {"form": {}},
            },
        });
        let reply = self.call("initialize", hello).await?;
        let told = reply.map_err(|error| self.rpc.failure("did not start", &error))?;
        if told["protocolVersion"] != VERSION {
            let cause = format!("The agent does not speak version {VERSION} of ACP.");
            return Err(Error::new(Code::ProgramMissing, cause, "Use another version of it."));
        }
        self.is_claude = text(&told["agentInfo"]["name"]).ends_with("/claude-agent-acp");
        self.takes_images = told["agentCapabilities"]["promptCapabilities"]["image"] == true;
        Ok(told["agentCapabilities"].clone())
    }

    /// False where the conversation cannot be taken up.
    async fn resume(&mut self, id: &str, abilities: &Value, mut place: Value) -> Result<bool> {
        let method = match abilities["sessionCapabilities"]["resume"].is_object() {
            true => "session/resume",
            false if abilities["loadSession"] == true => "session/load",
            false => return Ok(false),
        };
        place["sessionId"] = id.into();
        self.conversation = id.into();
        // Agents have no common code for a conversation that is gone.
        match self.call(method, place).await?.map_err(|error| self.rpc.failure("failed", &error)) {
            Err(error) if error.code != Code::ModelFailed => Err(error),
            reply => Ok(reply.is_ok()),
        }
    }

    async fn begin(&mut self, place: Value) -> Result<()> {
        let reply = self.call("session/new", place).await?;
        let id = reply.and_then(|told| told["sessionId"].as_str().map(String::from).ok_or(told));
        self.conversation = id.map_err(|error| self.rpc.failure("did not begin", &error))?;
        self.total_usd = Some(0.0);
        Ok(())
    }

    /// The work goes on without a choice that is not taken.
    async fn choose(
        &mut self,
        what: &str,
        wanted: &str,
        offer: fn(&Offers) -> &Option<Offer>,
    ) -> Result<()> {
        let Some(offer) = offer(&self.offers) else {
            self.notes.push(format!("The agent offers no choice of {what}, so it uses its own."));
            return Ok(());
        };
        // It may know more names than it lists.
        let (method, params) =
            offer.choose(&self.conversation, offer.find(wanted).unwrap_or(wanted));
        if let Err(error) = self.call(method, params).await? {
            let said = self.rpc.words_of(&error);
            self.notes.push(format!("The agent did not take the {what} {wanted}: {said}."));
        }
        Ok(())
    }

    /// Before the first turn. Of the history that a load replays, only the cost is kept.
    async fn call(&mut self, method: &str, params: Value) -> Result<Reply> {
        let ours = self.rpc.request(method, params);
        loop {
            match self.rpc.wire.message().await?.into() {
                Incoming::Response { id, reply } if id == ours => {
                    return Ok(reply.inspect(|told| self.offers.take(told)));
                }
                Incoming::Response { .. } => {}
                Incoming::Request { id, .. } => self.rpc.refuse(id, NO_SUCH_METHOD),
                Incoming::Notification { params, .. } => {
                    self.offers.take(&params["update"]);
                    self.total_usd = total_usd(&params["update"]).or(self.total_usd);
                }
            }
        }
    }
}
