//! The crew: how it is doing, what the owner asks of it, and the chat with the Lead.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::Error;
use crate::item::words;
use crate::key::ItemKey;
use crate::run::{Agent, Run, Spender, Usage};
use crate::settings::RuntimeKind;
use crate::time::Time;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct CrewStatus {
    pub state: CrewState,
    /// Such as "Crew on", or "Claude Code is logged out".
    pub line: String,
    /// What is wrong, where `state` is neither of its first three. Built-in verdicts go on.
    pub problem: Option<Error>,
    /// When it tries again by itself; none where it waits for the owner.
    pub retry_at: Option<Time>,
    /// Running and queued, oldest first.
    pub active: Vec<Run>,
    pub spent_today_usd: f64,
    pub daily_cap_usd: f64,
}

words!(CrewState {
    /// No runtime is set, so nothing of the crew is on show.
    NotSetUp = "not_set_up",
    Off = "off",
    On = "on",
    LoggedOut = "logged_out",
    RateLimited = "rate_limited",
    /// The daily cap is reached, or the account has no credit.
    OutOfBudget = "out_of_budget",
    /// The program or the model is not there.
    Missing = "missing",
    Offline = "offline",
    Failing = "failing",
});

/// The Lead's sentence on the day.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Said {
    pub text: String,
    pub at: Time,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct KeysRequest {
    /// Empty for the Board's own batch: the five oldest that wait, or twenty stale drafts.
    pub keys: Vec<ItemKey>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct InvestigateRequest {
    /// At most 50. A cluster's row gives its `members`.
    pub keys: Vec<ItemKey>,
    /// As typed: `owner/name` or links. Empty for those set for the items' channels.
    #[serde(default)]
    pub repositories: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct RunRequest {
    pub id: i64,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ChatRequest {
    /// At most 4,000 characters. With `key`, empty asks "Why?".
    pub question: String,
    pub key: Option<ItemKey>,
}

/// One question to the Lead, and its answer so far.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Exchange {
    /// `stop_run` takes its id.
    pub run: Run,
    pub question: Vec<ChatPart>,
    pub answer: Vec<ChatPart>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ChatPart {
    /// Plain text with line breaks. No address in it is to be made a link.
    Text { text: String },
    /// An item that the ledger holds.
    Item { key: ItemKey, summary: String },
}

/// Of one member on one local day.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Spend {
    /// Such as 2026-03-14.
    pub day: String,
    pub member: Spender,
    pub runs: u32,
    pub usage: Usage,
}

/// A member's built-in prompt, and the setting that adds to it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Prompt {
    pub member: Agent,
    pub name: String,
    pub text: String,
    pub setting: String,
}

/// What this machine has.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Installed {
    pub claude: Program,
    pub gh: Program,
    pub ollama: Program,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct Program {
    /// None where it was not found.
    pub path: Option<String>,
    pub version: Option<String>,
    /// The credential in use, such as "your Claude subscription" or "the API key in Settings".
    pub credential: Option<String>,
    /// Why it cannot be used: not found, too old, logged out.
    pub problem: Option<Error>,
}

/// Where Slack's text goes under some settings.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Destination {
    /// Such as "Anthropic (api.anthropic.com), through Claude Code".
    pub text: String,
    /// It does not leave this machine.
    pub is_local: bool,
}

/// The outcome of a test, in which no text from Slack is sent.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct RuntimeCheck {
    pub runtime: RuntimeKind,
    /// The one that answered.
    pub model: Option<String>,
    /// Otherwise it can triage and watch threads, but not draft or investigate.
    pub calls_tools: bool,
    pub warning: Option<String>,
    pub usage: Usage,
}
