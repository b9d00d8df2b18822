//! Needs you: fixed rules from items to the Board's rows.

use serde::Serialize;
use ts_rs::TS;

use crate::item::{Category, Priority, words};
use crate::key::{ChannelId, ItemKey};
use crate::time::Time;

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
    pub user_name: String,
    /// When the wait began, or the thread last moved.
    pub since: Time,
    /// Set on an archive's rows, whose age runs to this moment instead of now.
    pub as_of: Option<Time>,
    pub overdue: bool,
    pub reopened: bool,
    pub has_draft: bool,
    /// How many items its cluster has; 0 outside one.
    pub cluster_size: u32,
    /// On a cluster's row, the items that Done, Ignore and Snooze cover, `key` among them.
    pub members: Vec<ItemKey>,
    pub snoozed_until: Option<Time>,
    /// Under Replied, the link to the reply.
    pub permalink: Option<String>,
}

words!(
    /// A row's one button.
    Button { Done = "done", Open = "open", Reply = "reply", Reopen = "reopen" }
);
