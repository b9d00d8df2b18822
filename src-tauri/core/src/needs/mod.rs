//! Needs you: fixed rules from items to the Board's rows.

mod alerts;
mod auto;
mod crew;
mod fixes;
mod owed;
mod rules;
mod series;
mod shared;

use serde::Serialize;
use ts_rs::TS;

pub use self::auto::Skip;
pub use self::fixes::FixBatch;
pub(crate) use alerts::Alert;
pub(crate) use auto::AutoState;
pub(crate) use rules::{Arrangement, SILENCE, arrange, left_row};

use crate::findings::{Findings, Link};
use crate::item::{Call, Category, Handled, Priority, SendState, Status, words};
use crate::key::{ChannelId, ItemKey};
use crate::message::ChannelKind;
use crate::run::Work;
use crate::session::{Fix, Followed};
use crate::time::{SlackTs, Time};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Needs {
    /// The tray's number: all rows but the unanswered ones that are not overdue yet.
    pub count: u32,
    /// Always these four, with every row: decide, yours, unanswered, repeats.
    pub groups: Vec<Group>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Group {
    pub id: GroupId,
    pub title: String,
    pub total: u32,
    /// A fold may have older rows than those that `total` counts.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub has_more: bool,
    pub rows: Vec<Row>,
}

words!(
    /// The four groups, then the folds below them.
    GroupId {
        Decide = "decide",
        Yours = "yours",
        Unanswered = "unanswered",
        Repeats = "repeats",
        LooksResolved = "looks_resolved",
        Snoozed = "snoozed",
        Older = "older",
        Replied = "replied",
        Handled = "handled",
    }
);

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Row {
    /// No key stands in two rows.
    pub key: ItemKey,
    /// Why the row is where it is.
    pub reason: String,
    pub action: Button,
    pub priority: Priority,
    pub category: Category,
    pub summary: String,
    pub channel: ChannelId,
    pub channel_name: String,
    /// As it is written: `#help`, or `@Ana` for a DM.
    pub channel_label: String,
    pub workspace: Option<String>,
    pub user_name: String,
    /// When the wait began, or the thread last moved.
    pub since: Time,
    /// Set on an archive's rows, whose age runs to this moment instead of now.
    pub as_of: Option<Time>,
    /// When its answer, or the owner's promise, is or was due.
    pub due_at: Option<Time>,
    pub overdue: bool,
    /// How often the asker has called for attention during this wait.
    pub bumps: u32,
    pub reopened: bool,
    pub has_draft: bool,
    /// How many replies came after its draft.
    pub stale_replies: u32,
    pub links: Vec<Link>,
    /// The title of its hand-off, until that is dispatched.
    pub hand_off: Option<String>,
    /// Of its latest session, unless that is dismissed.
    pub fix: Option<Fix>,
    pub work: Option<Work>,
    /// Its channel is never sent to a model.
    pub withheld: bool,
    /// How many items its cluster has; 0 outside one.
    pub cluster_size: u32,
    /// On a row of several items, those that Done, Ignore and Snooze cover, `key` among them.
    pub members: Vec<ItemKey>,
    /// How many of them its author posted in a row with it; 1 for a post alone.
    pub posts: u32,
    pub snoozed_until: Option<Time>,
    /// Under Replied, the link to the reply.
    pub permalink: Option<String>,
}

words!(
    /// A row's one button.
    Button {
        Done = "done",
        Open = "open",
        Investigate = "investigate",
        AskLead = "ask_lead",
        Reply = "reply",
        Reopen = "reopen",
        Dispatch = "dispatch",
        /// In place of Dispatch fix, where no agent is set up for sessions.
        CopyTask = "copy_task",
        /// Opens the card that its session waits on.
        Answer = "answer",
        /// Resumes its session.
        TryAgain = "try_again",
        OpenSession = "open_session",
    }
);

impl GroupId {
    pub fn title(self) -> &'static str {
        match self {
            Self::Decide => "Needs a decision",
            Self::Yours => "Your turn",
            Self::Unanswered => "Unanswered",
            Self::Repeats => "Reported more than once",
            Self::LooksResolved => "Looks resolved",
            Self::Snoozed => "Snoozed",
            Self::Older => "Older",
            Self::Replied => "Replied",
            Self::Handled => "Handled",
        }
    }
}

/// What the rules know of an item.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub id: i64,
    pub key: ItemKey,
    pub channel_name: String,
    pub channel_kind: ChannelKind,
    pub workspace: Option<String>,
    pub user_name: String,
    pub status: Status,
    pub category: Category,
    pub priority: Priority,
    pub summary: String,
    pub waiting_since: Option<Time>,
    pub bumps: u32,
    /// The owner's words, and when they come due.
    pub promise: Option<(String, Time)>,
    /// The first item of its series, or itself.
    pub series: i64,
    pub led_by: Option<i64>,
    /// The other posts of the series that it leads.
    pub leads: Vec<SlackTs>,
    pub call: Option<(Call, Time)>,
    pub caller: String,
    pub caller_id: String,
    pub resolved_reason: Option<String>,
    /// The owner was called after that sign.
    pub is_called_since: bool,
    pub reply_count: u32,
    pub last_activity: Time,
    pub handled: Option<Handled>,
    pub snoozed_until: Option<Time>,
    pub left_at: Option<Time>,
    pub reopened_at: Option<Time>,
    /// A name; none where the owner reopened it.
    pub reopened_by: Option<String>,
    /// The watch whose hit brought it here.
    pub raised_by: Option<String>,
    pub has_draft: bool,
    /// The Lead began its draft.
    pub draft_is_leads: bool,
    /// And the owner has not edited it.
    pub draft_is_untouched: bool,
    pub stale_replies: u32,
    pub findings: Option<Box<Findings>>,
    pub dispatched_at: Option<Time>,
    pub fix: Option<Box<Followed>>,
    /// From Dispatch all fixes.
    pub is_excluded: bool,
    pub work: Option<Work>,
    pub withheld: bool,
    /// The Lead's verdict took the place of a p0.
    pub was_critical: bool,
    pub send_state: Option<SendState>,
    pub as_of: Option<Time>,
    pub cluster: Option<i64>,
    pub cluster_size: u32,
    /// When somebody else's words made it a p0 or p1.
    pub urgent_at: Option<Time>,
    /// When its channel was first polled.
    pub watched_at: Option<Time>,
    pub thread_behind: bool,
    pub reply_link: Option<String>,
}
