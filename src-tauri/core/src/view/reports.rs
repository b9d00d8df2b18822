//! What polls, imports and digests report, and the work log.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use crate::archive::ArchiveKind;
use crate::error::Error;
use crate::item::{Category, Priority, words};
use crate::key::ItemKey;
use crate::settings::DigestDestination;
use crate::time::Time;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct PollReport {
    pub channels_read: u32,
    pub new_items: u32,
    pub new_replies: u32,
    pub edited: u32,
    pub deleted: u32,
    pub reopened: u32,
    pub threads_read: u32,
    /// Threads with new replies that are left for the next cycle.
    pub threads_behind: u32,
    /// Empty after a good poll.
    pub failures: Vec<Failure>,
    /// What went wrong beside the channels, such as the search for mentions.
    pub warnings: Vec<Failure>,
}

impl std::ops::AddAssign for PollReport {
    fn add_assign(&mut self, more: Self) {
        self.channels_read += more.channels_read;
        self.new_items += more.new_items;
        self.new_replies += more.new_replies;
        self.edited += more.edited;
        self.deleted += more.deleted;
        self.reopened += more.reopened;
        self.threads_read += more.threads_read;
        self.threads_behind += more.threads_behind;
        self.failures.extend(more.failures);
        self.warnings.extend(more.warnings);
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Failure {
    /// The owner's name for it.
    pub workspace: String,
    /// Such as `#help`; none where the whole source failed.
    pub channel: Option<String>,
    pub error: Error,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ImportRequest {
    pub path: std::path::PathBuf,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, TS)]
pub struct ImportProgress {
    pub files_done: u32,
    pub files: u32,
    pub messages: u32,
}

/// `stored`, `known` and the `skipped` counts add up to `messages`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct ImportReport {
    pub kind: ArchiveKind,
    pub channels: u32,
    pub messages: u32,
    pub stored: u32,
    /// In the ledger already.
    pub known: u32,
    pub skipped: Vec<Skipped>,
    /// Entries with no timestamp, such as canvases. They are no part of `messages`.
    pub not_messages: u32,
    pub new_items: u32,
    pub new_replies: u32,
    /// Files that could not be read. The rest is imported.
    pub unreadable: Vec<Error>,
    pub taken_over: TakenOver,
    /// The figures are of the part that was read. Importing the archive again reads the rest.
    pub cancelled: bool,
}

/// What came along from the original's ledger. Other archives hold none of it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
pub struct TakenOver {
    pub verdicts: u32,
    pub drafts: u32,
    pub handled: u32,
}

impl std::ops::AddAssign for TakenOver {
    fn add_assign(&mut self, more: Self) {
        self.verdicts += more.verdicts;
        self.drafts += more.drafts;
        self.handled += more.handled;
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Skipped {
    pub why: String,
    pub count: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Digest {
    pub title: String,
    pub headline: String,
    /// Lines of figures, such as "Open: 12 (1 p0, 3 p1)".
    pub figures: Vec<String>,
    /// At most ten.
    pub entries: Vec<DigestEntry>,
    /// All of it in Slack's markup, as the DM has it.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct DigestEntry {
    pub key: ItemKey,
    pub priority: Priority,
    pub category: Category,
    pub summary: String,
    pub channel_name: String,
    pub channel_label: String,
    pub permalink: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Delivered {
    pub destination: DigestDestination,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ActivityRequest {
    /// The `id` of the last entry of the page before.
    pub before: Option<i64>,
    pub limit: u32,
}

/// One line of the work log.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Activity {
    pub id: i64,
    pub at: Time,
    pub kind: ActivityKind,
    pub text: String,
    pub failed: bool,
    pub key: Option<ItemKey>,
}

words!(ActivityKind {
    Poll = "poll",
    Login = "login",
    Import = "import",
    /// Exports, backups and purges.
    Data = "data",
    Send = "send",
    Digest = "digest",
    Settings = "settings",
    /// Agents' runs, and what they closed.
    Crew = "crew",
    /// Coding sessions, and each approval under the Unattended grant.
    Session = "session",
    Watch = "watch",
    /// The making, each use and the end of a grant to write in Slack.
    Grant = "grant",
});
