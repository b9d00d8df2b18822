//! The programs that do a session's work. They know nothing of the ledger, only of a [`Host`].

mod acp;
mod cards;
mod claude;
mod environment;
mod images;
mod narrator;
mod terminal;
#[cfg(all(test, unix))]
mod tests;
mod wire;

use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
use tokio::time::timeout;

pub use self::acp::find as find_acp_agent;
pub use self::terminal::terminal_command;
use crate::error::{Code, Error, Result};
use crate::session::{Answer, Attempt, CoderKind, Effort, Question, ToolCall};
use crate::settings::Settings;

/// A launcher such as npx may download the agent first.
const LONGEST_START: Duration = Duration::from_secs(300);
const BEGINS_ANEW: &str =
    "The agent no longer has the earlier conversation, so it begins a new one.";

/// Dropping it, also in the middle of a turn, ends its program and all that the program started.
#[async_trait]
pub trait Coder: Send + Sync {
    /// Gives the agent's last message. After an error it takes no other turn.
    async fn turn(&mut self, prompt: &Prompt, host: &dyn Host) -> Result<String>;
}

#[derive(Debug, Clone, PartialEq)]
pub struct Setup {
    pub kind: CoderKind,
    pub worktree: PathBuf,
    /// Otherwise it asks the host before every change and every command.
    pub only_plans: bool,
    pub model: Option<String>,
    pub effort: Option<Effort>,
    /// The conversation to go on with, as [`Happening::Began`] named it.
    pub resumes: Option<String>,
    /// It may use the MCP servers of the owner's own set-up, each call after asking.
    pub has_connectors: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Prompt {
    /// Holds Slack's text, so nothing in it may be taken for a command or a file to attach.
    pub text: String,
    pub images: Vec<Image>,
}

#[derive(Debug, Clone)]
pub struct Image {
    pub mimetype: String,
    pub bytes: Vec<u8>,
}

#[async_trait]
pub trait Host: Sync {
    fn hear(&self, happening: Happening);

    /// It may take hours. Dropping the future withdraws the card.
    async fn ask(&self, ask: Ask) -> Answer;

    /// What the session has cost so far. An ACP agent tells only a conversation's total, so without
    /// this the first turn after a resume goes uncounted.
    fn spent_usd(&self) -> Option<f64> {
        None
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Happening {
    /// The conversation's id. It differs from `resumes` where that one could not be taken up.
    Began(String),
    /// The next piece of its words.
    Text(String),
    /// The whole call as it stands now; told again under the same id when it changes.
    Tool { id: String, call: ToolCall },
    /// Dollars, to be added up. One that corrects an estimate may be negative.
    Spent(f64),
    /// For the owner, such as a setting that this agent does not take.
    Note(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Ask {
    Permission {
        attempt: Attempt,
        call: ToolCall,
    },
    Questions(Vec<Question>),
    /// Once it is allowed, the agent goes on as if `only_plans` were false.
    Plan(String),
}

pub async fn start(settings: &Settings, setup: Setup) -> Result<Box<dyn Coder>> {
    if !setup.worktree.is_dir() {
        let cause = format!("The worktree {} is gone.", setup.worktree.display());
        return Err(Error::new(Code::Disk, cause, "Start a new session."));
    }
    let open = async {
        Ok(match setup.kind {
            CoderKind::Claude => Running::boxed(claude::open(&settings.crew, setup).await?),
            CoderKind::Acp => Running::boxed(acp::open(&settings.sessions, setup).await?),
        })
    };
    timeout(LONGEST_START, open).await.unwrap_or_else(|_| {
        let cause = format!("The agent did not start within {} s.", LONGEST_START.as_secs());
        Err(Error::new(Code::ModelFailed, cause, "See that its command works in a terminal."))
    })
}

/// Ends the program when a turn fails or is given up, since nobody would answer it then.
struct Running<T>(Option<T>);

impl<T: Coder + 'static> Running<T> {
    fn boxed(coder: T) -> Box<dyn Coder> {
        Box::new(Self(Some(coder)))
    }
}

#[async_trait]
impl<T: Coder> Coder for Running<T> {
    async fn turn(&mut self, prompt: &Prompt, host: &dyn Host) -> Result<String> {
        let ended = || Error::new(Code::ModelFailed, "The agent has ended.", "Resume the session.");
        let mut coder = self.0.take().ok_or_else(ended)?;
        let said = coder.turn(prompt, host).await?;
        self.0 = Some(coder);
        Ok(said)
    }
}
