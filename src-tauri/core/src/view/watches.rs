//! Watches, their previews and their reports.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::Error;
use crate::item::words;
use crate::key::{ChannelId, ItemKey};
use crate::period::Dates;
use crate::time::{SlackTs, Time};

/// Which watch is meant.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WatchSource {
    /// One that has been added.
    Name(String),
    File(PathBuf),
    /// JSON, as in the editor.
    Text(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct WatchEntry {
    pub name: String,
    /// Its JSON, without what it takes from its defaults.
    pub text: String,
    /// Such as "2 channels, 3 matchers".
    pub line: String,
    /// Cron.
    pub schedule: Option<String>,
    pub paused: bool,
    pub next_run_at: Option<Time>,
    pub last_run: Option<ReportEntry>,
    /// Why it cannot run.
    pub problem: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct WatchTemplate {
    pub name: String,
    pub title: String,
    /// One sentence.
    pub about: String,
    pub text: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct SaveWatchRequest {
    pub source: WatchSource,
    /// In place of the name in the file.
    #[ts(optional)]
    pub name: Option<String>,
    /// The watch that this one is an edit of. It keeps its reports, and its place.
    #[ts(optional)]
    pub replaces: Option<String>,
    /// A watch of the same name is replaced, and not refused.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub overwrite: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct SavedWatch {
    #[serde(flatten)]
    pub watch: WatchEntry,
    pub not_carried_over: Vec<NotCarriedOver>,
    /// Such as a channel that the ledger does not have.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct NotCarriedOver {
    /// Such as `model.temperature`.
    pub field: String,
    pub why: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct WatchRequest {
    pub source: WatchSource,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct PauseWatchRequest {
    pub source: WatchSource,
    pub paused: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct PreviewRequest {
    pub source: WatchSource,
    /// With none, the whole ledger.
    #[serde(default)]
    #[ts(as = "Option<Dates>", optional)]
    pub dates: Dates,
    /// Keeps it quick enough for typing: it reads only the newest 100,000 messages, and gives the
    /// newest 100 hits.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub brief: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct WatchPreview {
    pub name: String,
    /// Oldest first, like `ignored`.
    pub anchors: Vec<Judged>,
    /// The newest 100 for each kind of reason.
    pub ignored: Vec<Judged>,
    pub scanned: u32,
    pub hit_count: u32,
    pub ignored_count: u32,
    /// Messages that a run would ask the model about.
    pub unsure_count: u32,
    /// Older messages were not read.
    pub has_more: bool,
    pub not_carried_over: Vec<NotCarriedOver>,
    pub warnings: Vec<String>,
}

/// A message, and what a watch makes of it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Judged {
    pub channel: ChannelId,
    pub ts: SlackTs,
    /// The id of the matcher that decided, or `channel` where a channel matches everything.
    pub matcher: Option<String>,
    pub outcome: Judgement,
    /// Such as "Excluded by laughs".
    pub reason: String,
    /// Its thread's item.
    pub key: ItemKey,
    pub channel_label: String,
    pub user: String,
    pub user_name: String,
    pub posted_at: Time,
    /// Redacted, in Slack's markup: what the matchers see.
    pub text: String,
    pub plain_text: String,
    pub permalink: Option<String>,
}

words!(Judgement {
    Hit = "hit",
    Excluded = "excluded",
    /// Its author is not among the channel's `users`.
    OtherUser = "other_user",
    /// Its score is in the middle.
    Unsure = "unsure",
    NoMatch = "no_match",
});

#[derive(Debug, Clone, Deserialize, TS)]
pub struct RunWatchRequest {
    pub source: WatchSource,
    /// With none, a run goes on from the last good one, and a rollup takes `days`.
    #[serde(default)]
    #[ts(as = "Option<Dates>", optional)]
    pub dates: Dates,
    /// Of a rollup: today and the days before it.
    #[ts(optional)]
    pub days: Option<u32>,
    /// As a scheduled run does.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub deliver: bool,
}

/// What a run would send.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ModelInput {
    pub system: String,
    /// One for each call; none if nothing matched. Each after the first gets the memory that the
    /// one before it left.
    pub prompts: Vec<String>,
    /// What the answer must fit, as JSON.
    pub schema: String,
    pub warnings: Vec<String>,
}

words!(ReportKind { Run = "run", Rerun = "rerun", Rollup = "rollup" });

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ReportEntry {
    pub id: i64,
    pub watch: String,
    pub kind: ReportKind,
    pub at: Time,
    /// Such as "14 Dec 2026" or "7 to 11 Dec 2026".
    pub period: String,
    pub hits: u32,
    /// None where no model wrote it.
    pub model: Option<String>,
    /// Why the run failed.
    pub problem: Option<Error>,
    /// False once it is compacted or purged, and for a run that failed.
    pub is_kept: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Report {
    #[serde(flatten)]
    pub entry: ReportEntry,
    pub markdown: String,
    /// What it left for the next run: a text, or JSON.
    pub memory: Option<String>,
    /// What went amiss around it, such as a folder that could not be written.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ReportRequest {
    pub id: i64,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct CompactRequest {
    pub source: WatchSource,
    /// So many of the latest reports stay.
    pub keep: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Compacted {
    pub reports_dropped: u32,
}
