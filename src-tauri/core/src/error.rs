//! The one error that reaches the owner: what failed, and what to do about it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::redact::redact;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message} {hint}")]
#[ts(rename = "RadarError")]
pub struct Error {
    pub code: Code,
    /// The cause, as a sentence.
    pub message: String,
    /// The remedy, as a sentence.
    pub hint: String,
    /// With `rate_limited`, how many seconds we are asked to wait.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub retry_after_secs: Option<u32>,
}

impl Error {
    /// Errors quote servers and files, and are stored and logged, so they are redacted here.
    pub fn new(code: Code, message: impl AsRef<str>, hint: impl Into<String>) -> Self {
        let message = redact(message.as_ref()).into();
        Self { code, message, hint: hint.into(), retry_after_secs: None }
    }
}

/// Callers match on this, never on the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// The request itself is wrong.
    BadRequest,
    BadSetting,
    BadArchive,
    /// No such item, thread or person.
    NotFound,
    /// No source or no channel is set yet.
    NotSetUp,
    SignedOut,
    /// The token lacks a scope, or the workspace's policy forbids the call.
    NotAllowed,
    /// One channel does not exist, or the owner cannot read it.
    UnknownChannel,
    Offline,
    RateLimited,
    /// The MCP server's executable is not there.
    ServerMissing,
    /// The source answered with an error, or with something unreadable.
    SourceFailed,
    /// A channel has messages that the source cannot page back to.
    Gap,
    /// The source is a copy of Slack, and it is out of date.
    Stale,
    /// The source has no way to do this.
    Unsupported,
    /// Nothing was posted.
    SendRefused,
    /// The reply may have been posted.
    SendUnknown,
    /// Claude Code, `gh` or the named model is not there, or is too old.
    ProgramMissing,
    /// A model's service or GitHub refuses the credential, or there is none.
    LoggedOut,
    /// The daily cap is reached, or the account has no credit.
    OutOfBudget,
    /// A run met its deadline, its turn cap or its own budget.
    RunLimit,
    /// The model cannot call tools.
    NoTools,
    /// The runtime offered the model a tool that is not ours, or none of ours.
    UnsafeRuntime,
    /// A model answered with an error, or with something unusable.
    ModelFailed,
    KeychainLocked,
    KeychainAbsent,
    /// The settings file does not open with the key at hand.
    VaultUnreadable,
    LedgerUnreadable,
    /// Nothing more is written to it, and it is set aside once no process has it open.
    LedgerDamaged,
    /// A new ledger has taken a damaged one's place, and the owner has not yet answered.
    LedgerSetAside,
    /// Another process is doing this already.
    Busy,
    /// A file could not be read or written.
    Disk,
}
