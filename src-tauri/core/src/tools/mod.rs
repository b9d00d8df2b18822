//! The one registry of tools, and which role gets which.

mod catalogue;
mod github;
mod hand_off;
mod lead;
mod reading;
mod record;
mod rules;
mod trail;

use std::sync::{Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use catalogue::Name;
pub use rules::Rules;
pub use trail::Trail;

use crate::clock::Clock;
use crate::error::{Code, Error, Result};
use crate::github::GitHub;
use crate::key::ItemKey;
use crate::ledger::Ledger;
use crate::ledger::agents::{AgentLedger, Sight};
use crate::llm::{Tool, Toolbox};
use crate::repository::Repository;
use crate::run::Job;
use crate::time::Time;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// An MCP client of the owner's.
    Client,
    Crew(Job),
    /// The Lead in an evaluation, which gives verdicts and nothing else.
    Judge,
}

/// What one run may touch.
pub struct Scope {
    pub role: Role,
    pub run: Option<i64>,
    pub keys: Vec<ItemKey>,
    pub asked_at: Time,
    /// An investigation's way to its repositories.
    pub github: Option<(GitHub, Vec<Repository>)>,
}

/// Holds no vault, no way to Slack, and no means to start a program but `gh`.
pub struct Tools {
    pub scope: Scope,
    pub ledger: AgentLedger,
    pub clock: Clock,
    rules: Rules,
    trail: Mutex<Trail>,
}

/// For an MCP client of the owner's.
pub fn for_client(ledger: Ledger, clock: Clock) -> Box<dyn Toolbox> {
    let scope = Scope {
        role: Role::Client,
        run: None,
        keys: Vec::new(),
        asked_at: clock.now(),
        github: None,
    };
    Box::new(Tools::new(ledger, scope, Rules::default(), clock))
}

impl Tools {
    pub fn new(ledger: Ledger, scope: Scope, rules: Rules, clock: Clock) -> Self {
        let sight = match scope.role {
            Role::Client | Role::Crew(Job::Chat | Job::Digest) => Sight::All,
            _ => Sight::Around(scope.keys.iter().map(|key| key.channel.clone()).collect()),
        };
        Self {
            ledger: AgentLedger::new(ledger, sight),
            scope,
            clock,
            rules,
            trail: Mutex::default(),
        }
    }

    pub fn trail(&self) -> MutexGuard<'_, Trail> {
        self.trail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn run(&self, name: Name, arguments: Value) -> Result<Value> {
        let outcome = match name {
            Name::Read => self.read(parse(arguments)?).await,
            Name::Search => self.search(parse(arguments)?).await,
            Name::Thread => self.thread(parse(arguments)?).await,
            Name::Record => self.record(parse(arguments)?).await,
            Name::Digest => self.digest(parse(arguments)?).await,
            Name::RequestDigest => self.request_digest().await,
            Name::Investigate => self.investigate(parse(arguments)?).await,
            Name::Remember => self.remember(parse(arguments)?).await,
            Name::GitHubSearch => self.github_search(parse(arguments)?).await,
            Name::GitHubView => self.github_view(parse(arguments)?).await,
        };
        outcome.map_err(|error| self.for_a_model(error))
    }

    /// A fault of the ledger names local files. The owner is told it, and the model is not.
    fn for_a_model(&self, error: Error) -> Error {
        if !matches!(error.code, Code::LedgerUnreadable | Code::LedgerDamaged | Code::Disk) {
            return error;
        }
        let told = Error::new(error.code, "The ledger has a fault.", "Stop here.");
        self.trail().ledger_failure.get_or_insert(error);
        told
    }

    /// A run acts on the items that it was given, and the chat on those that it has read.
    fn claim(&self, key: &ItemKey) -> Result<()> {
        let (is_allowed, hint) = match self.scope.role {
            Role::Client => (true, ""),
            Role::Crew(Job::Chat) => {
                (self.trail().shown.contains_key(key), "Read it first with slack_radar_thread.")
            }
            _ => (self.scope.keys.contains(key), "Keep to the items that you were given."),
        };
        let refusal =
            || Error::new(Code::NotAllowed, format!("{key} is not yours to change."), hint);
        is_allowed.then_some(()).ok_or_else(refusal)
    }
}

#[async_trait]
impl Toolbox for Tools {
    fn tools(&self) -> Vec<Tool> {
        self.offered().into_iter().map(|name| name.describe(self.scope.role)).collect()
    }

    async fn call(&self, name: &str, arguments: Value) -> Result<Value> {
        let Some(name) = self.offered().into_iter().find(|it| it.as_str() == name) else {
            let hint = "Use only those that you were offered.";
            return Err(Error::new(Code::NotAllowed, "There is no such tool.", hint));
        };
        self.trail().called(name);
        self.run(name, arguments).await
    }
}

fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    let arguments = if arguments.is_null() { serde_json::json!({}) } else { arguments };
    serde_json::from_value(arguments).map_err(|error| bad_arguments(error.to_string()))
}

fn bad_arguments(cause: impl AsRef<str>) -> Error {
    let cause = crate::phrase::clipped(cause.as_ref(), 300);
    Error::new(
        Code::BadRequest,
        format!("The arguments are wrong: {cause}."),
        "See the tool's schema.",
    )
}

/// Redacted before it is cut, since half a credential is not recognised.
fn line(text: &str, longest: usize) -> crate::redact::Redacted {
    let words = crate::redact::redact(text).split_whitespace().collect::<Vec<_>>().join(" ");
    crate::redact::redact(&crate::phrase::clipped(&words, longest))
}
