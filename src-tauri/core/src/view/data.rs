//! Exports, backups and purges.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Filter;
use crate::error::Error;
use crate::item::{Item, words};
use crate::key::ChannelId;
use crate::message::{File, Reaction};
use crate::time::{SlackTs, Time};

words!(ExportFormat {
    /// One item a line, with its replies.
    Jsonl = "jsonl",
    /// One item a row, without its replies.
    Csv = "csv",
});

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ExportRequest {
    pub path: PathBuf,
    /// Left out, the path's extension decides, and JSON Lines is the default.
    #[ts(optional)]
    pub format: Option<ExportFormat>,
    /// Left out, every item.
    #[ts(optional)]
    pub filter: Option<Filter>,
    /// Only the newest so many.
    #[ts(optional)]
    pub limit: Option<u32>,
    /// Replaces a file that is there. Otherwise that is refused.
    #[serde(default)]
    pub overwrite: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct BackupRequest {
    /// A file, or a folder in which to make one that is named by the time.
    pub path: PathBuf,
    /// Replaces a file that is there. Otherwise that is refused.
    #[serde(default)]
    pub overwrite: bool,
}

/// An export or a backup, whole and on the disk.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Saved {
    pub path: String,
    pub items: u32,
    pub bytes: u64,
}

/// A backup that has become the ledger.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Restored {
    pub items: u32,
    /// The folder that now holds the ledger which was there.
    pub set_aside: Option<String>,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct BundleRequest {
    pub path: PathBuf,
    /// Replaces a file that is there. Otherwise that is refused.
    #[serde(default)]
    pub overwrite: bool,
}

/// It names channels, a workspace or an age, and takes what fits all that it names.
#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct PurgeRequest {
    /// Ids, names or links.
    pub channel: Vec<String>,
    #[ts(optional)]
    pub workspace: Option<String>,
    /// Threads whose last message is older than this.
    #[ts(optional)]
    pub before: Option<Time>,
    /// With `before`, also takes open items and those with a draft. Without it they always go.
    pub include_open: bool,
    /// Deletes. Otherwise the report is a preview.
    pub confirm: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct PurgeReport {
    /// False for a preview.
    pub deleted: bool,
    pub items: u32,
    /// How many of those are open, and how many hold a draft.
    pub open: u32,
    pub drafts: u32,
    /// Most items first.
    pub channels: Vec<PurgedChannel>,
    /// Old enough, but open or holding a draft.
    pub kept_open: u32,
    /// Kept because a send is under way or has no known outcome.
    pub kept_sending: u32,
    /// The app's own copies of earlier ledgers, which a purge leaves as they are.
    pub copies: Vec<String>,
    /// The items are deleted, but traces of their text may be left in the files.
    pub problem: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PurgedChannel {
    pub channel: ChannelId,
    pub label: String,
    pub workspace: Option<String>,
    pub items: u32,
    pub open: u32,
}

/// One line of an export.
#[derive(Debug, Serialize)]
pub(crate) struct Record {
    #[serde(flatten)]
    pub item: Item,
    pub edited: bool,
    pub reactions: Vec<Reaction>,
    pub files: Vec<File>,
    pub draft: String,
    pub findings: crate::findings::Findings,
    /// Oldest first.
    pub replies: Vec<RecordedReply>,
}

#[derive(Debug, Serialize)]
pub(crate) struct RecordedReply {
    pub ts: SlackTs,
    pub posted_at: Time,
    pub user: String,
    pub user_name: String,
    pub is_bot: bool,
    pub text: String,
    pub plain_text: String,
    pub edited: bool,
    pub reactions: Vec<Reaction>,
    pub files: Vec<File>,
}
