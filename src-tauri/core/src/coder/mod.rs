//! The programs that do a session's work. They know nothing of the ledger, only of a [`Host`].

use std::path::PathBuf;

use async_trait::async_trait;

use crate::error::Result;
use crate::session::{Answer, Attempt, CoderKind, Effort, Question, ToolCall};
use crate::settings::Settings;

/// Dropping it, also in the middle of a turn, ends its program and all that the program started.
#[async_trait]
pub trait Coder: Send {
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
}

#[derive(Debug, Clone, PartialEq)]
pub enum Happening {
    /// The conversation's id. It differs from `resumes` where that one could not be taken up.
    Began(String),
    /// The next piece of its words.
    Text(String),
    /// The whole call as it stands now; told again under the same id when it changes.
    Tool { id: String, call: ToolCall },
    /// Dollars, to be added up.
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
    let _ = (settings, setup);
    unimplemented!()
}

/// For a shell, where the agent has such a command.
pub fn terminal_command(
    settings: &Settings,
    kind: CoderKind,
    worktree: &std::path::Path,
    conversation: &str,
) -> Option<String> {
    let _ = (settings, kind, worktree, conversation);
    unimplemented!()
}
