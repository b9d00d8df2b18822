//! A coding session, and the words that describe it.

pub(crate) mod lines;
mod progress;
pub(crate) mod prompts;
mod risk;
mod transcript;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use self::progress::*;
pub use self::risk::*;
pub use self::transcript::*;
use crate::error::Error;
use crate::item::words;
use crate::key::ItemKey;
use crate::time::Time;

/// Set for all that a session starts. The command line refuses the owner's acts where it is.
pub const IN_A_SESSION: &str = "SLACK_RADAR_SESSION";

pub const LARGEST_BATCH: usize = 10;

words!(
    /// The programs that can do a session's work.
    CoderKind { Claude = "claude", Acp = "acp" }
);

words!(Mode {
    /// It reads, and changes nothing until its plan is approved.
    Plan = "plan",
    Ask = "ask",
    /// It edits files in its worktree without asking.
    Edit = "edit",
    /// It asks for no permission.
    Full = "full",
});

words!(Effort { Low = "low", Medium = "medium", High = "high", Max = "max" });

words!(SessionState {
    Queued = "queued",
    Working = "working",
    /// A card is open.
    Waiting = "waiting",
    /// It has done all that it was asked.
    Idle = "idle",
    Failed = "failed",
    Stopped = "stopped",
    /// The app ended under it.
    Interrupted = "interrupted",
});

impl SessionState {
    pub fn is_active(self) -> bool {
        matches!(self, Self::Queued | Self::Working | Self::Waiting)
    }
}

words!(
    /// The steps of a fix, in their order.
    Stage {
        /// Whether the report is real.
        Verdict = "verdict",
        Ticket = "ticket",
        Change = "change",
        PullRequest = "pull_request",
        Review = "review",
        /// Follow-ups in the thread.
        Sweep = "sweep",
        Reply = "reply",
        /// Only when the PR's checks have failed.
        Checks = "checks",
        Over = "over",
    }
);

words!(
    /// What a session made of the report.
    Finding { Real = "real", FalseAlarm = "false_alarm", NeedsPlan = "needs_plan" }
);

words!(PullState { Open = "open", Draft = "draft", Merged = "merged", Closed = "closed" });

impl PullState {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Merged | Self::Closed)
    }
}

words!(Checks { Pending = "pending", Passing = "passing", Failing = "failing" });

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct PullRequest {
    pub url: String,
    pub number: u32,
    pub state: PullState,
    /// None where it has none, or they have not been read yet.
    pub checks: Option<Checks>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Session {
    pub id: i64,
    pub title: String,
    /// `owner/name`.
    pub repo: String,
    /// In the order of their numbers in a batch.
    pub fixes: Vec<Fix>,
    pub coder: CoderKind,
    pub state: SessionState,
    /// Such as "Making the change", "PR #12 is open", or why it failed.
    pub line: String,
    pub problem: Option<Error>,
    pub mode: Mode,
    pub model: Option<String>,
    pub effort: Option<Effort>,
    /// False while Auto started it and the owner has had no hand in it.
    pub by_owner: bool,
    /// An estimate, and not a bill.
    pub cost_usd: f64,
    /// How many of the agent's messages and cards the owner has not seen.
    pub unread: u32,
    /// The oldest open card's entry.
    pub card: Option<i64>,
    /// While it is on disk.
    pub worktree: Option<String>,
    /// The worktree stays because work in it could be lost.
    pub is_kept: bool,
    /// Goes on with it in a terminal.
    pub terminal_command: Option<String>,
    pub is_dismissed: bool,
    pub started_at: Time,
    pub moved_at: Time,
}

/// One item's part of a session.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Fix {
    pub session: i64,
    /// From 1.
    pub number: u32,
    /// How many items its session has.
    pub batch: u32,
    pub key: ItemKey,
    pub title: String,
    pub channel_label: String,
    /// The session's.
    pub state: SessionState,
    pub stage: Stage,
    pub finding: Option<Finding>,
    /// Such as "Making the change", "PR #12 is open", or why it failed.
    pub line: String,
    pub branch: String,
    /// A link, or an id in Linear.
    pub ticket: Option<String>,
    pub pull_request: Option<PullRequest>,
    /// The session's oldest open card, on the one fix that it is working at.
    pub card: Option<i64>,
    pub unread: u32,
    pub is_dismissed: bool,
    pub started_at: Time,
}
