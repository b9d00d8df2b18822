//! The runtimes that agents run on. A runtime knows nothing of the ledger, only of a [`Toolbox`].

pub mod api;
pub mod check;
pub mod claude;
pub mod ollama;

use async_trait::async_trait;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use crate::error::{Code, Error, Result};
use crate::run::Usage;
use crate::settings::{Crew, RuntimeKind};
use crate::slack::Download;
use crate::view::Destination;

/// Dropping a call's future ends it, with every process that it started. That is how Stop and the
/// deadline work.
#[async_trait]
pub trait Runtime: Send + Sync {
    /// Lets the model work with the tools until it is done, and gives its last words.
    async fn work(&self, task: &Task<'_>, tools: &dyn Toolbox) -> Result<String>;

    /// One answer that fits a JSON Schema, with no tools.
    async fn answer(&self, task: &Task<'_>, schema: &Value) -> Result<Value>;

    /// False where the model is known not to call tools.
    fn calls_tools(&self) -> bool;

    /// How many items one prompt may hold. A local model's context is small.
    fn batch_size(&self) -> usize;
}

pub struct Task<'a> {
    pub system: &'a str,
    /// Holds Slack's text.
    pub prompt: &'a str,
    /// Only [`Runtime::answer`] shows them.
    pub images: &'a [Download],
    pub max_turns: u32,
    /// Checked after each of the model's responses.
    pub budget_usd: f64,
    pub report: &'a (dyn Fn(Progress) + Sync),
}

impl Task<'_> {
    /// Each one's type and base64.
    fn encoded_images(&self) -> impl Iterator<Item = (&str, String)> {
        self.images.iter().map(|it| (&*it.mimetype, STANDARD.encode(&it.bytes)))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Progress {
    /// This model is answering.
    Model(String),
    /// The next piece of its words.
    Text(String),
    /// To be added up. It is told as it happens, so that a run that is cut off is counted too.
    /// A later one may correct an estimate, and so hold a negative cost.
    Spent(Usage),
    Warning(String),
}

#[async_trait]
pub trait Toolbox: Send + Sync {
    fn tools(&self) -> Vec<Tool>;

    /// An error is the tool's answer to the model, and does not end the run.
    async fn call(&self, name: &str, arguments: Value) -> Result<Value>;
}

#[derive(Debug, Clone)]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// Of its arguments: an object, with no `$ref`.
    pub schema: Value,
    pub read_only: bool,
}

/// Starts nothing yet. `folder` is the app's home, under which a runtime may work.
pub fn runtime(crew: &Crew, folder: &std::path::Path) -> Result<Box<dyn Runtime>> {
    match crew.runtime {
        RuntimeKind::Claude => claude::runtime(crew, folder),
        RuntimeKind::Api => api::runtime(crew),
        RuntimeKind::None => Err(Error::new(
            Code::NotSetUp,
            "No runtime is set up for the crew.",
            "Choose one in Settings, or run `slack-radar config set crew_runtime claude`.",
        )),
    }
}

/// Every place that Slack's text may go to, in the order in which they are tried.
pub fn destinations(crew: &Crew) -> Vec<Destination> {
    match crew.runtime {
        RuntimeKind::Claude => vec![claude::destination(crew)],
        RuntimeKind::Api => api::destinations(crew),
        RuntimeKind::None => Vec::new(),
    }
}
