//! How the channels are doing, and the handover.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Filter;
use crate::item::{Category, words};
use crate::key::{ChannelId, ItemKey};
use crate::period::Dates;
use crate::time::Time;

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct InsightsRequest {
    /// Ids, names or links. None means all.
    #[ts(as = "Option<Vec<String>>")]
    pub channel: Vec<String>,
    #[ts(as = "Option<Vec<Category>>")]
    pub category: Vec<Category>,
    pub workspace: Option<String>,
    #[ts(as = "Option<Dates>")]
    pub dates: Dates,
    /// In place of dates: so many days up to today, or up to an archive's end. With neither, all.
    pub days: Option<u32>,
}

/// Of the items that were posted in the period. Each `filter` finds in the Ledger what was counted.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Insights {
    /// As `2026-12-14`, both included.
    pub first_day: String,
    pub last_day: String,
    pub total: Figures,
    /// How long each of `over_time` is.
    pub step: TimeStep,
    /// Oldest first, with the empty ones. Each label is its first day.
    pub over_time: Vec<Figures>,
    /// The busiest first.
    pub channels: Vec<ChannelFigures>,
    /// All that is open and was posted by the period's end, youngest first.
    pub backlog: Vec<Backlog>,
    /// The ten largest.
    pub clusters: Vec<Repeat>,
    /// The ten questions that were asked most often.
    pub asked_again: Vec<Repeat>,
    /// Why the ledger may lack something.
    pub caveat: Option<String>,
}

words!(TimeStep { Day = "day", Week = "week", Month = "month" });

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Figures {
    pub label: String,
    pub items: u32,
    /// Every category, always in the same order.
    pub by_category: Vec<CategoryCount>,
    /// From a person's post to the first reply by another person.
    pub first_reply: Durations,
    /// From a post to the message that resolves it, or else to the owner's Resolve.
    pub resolution: Durations,
    pub filter: Filter,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ChannelFigures {
    pub channel: ChannelId,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct CategoryCount {
    pub category: Category,
    pub items: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Durations {
    /// How many items have one.
    pub count: u32,
    pub median_secs: Option<f64>,
    pub p90_secs: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Backlog {
    /// Such as "2 to 7 days".
    pub label: String,
    pub items: u32,
    /// Those of them that wait for an answer.
    pub waiting: u32,
    pub filter: Filter,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Repeat {
    /// Of its latest report, whose detail lists the others.
    pub key: ItemKey,
    pub summary: String,
    pub category: Category,
    pub items: u32,
    pub people: u32,
    pub last_at: Time,
    pub permalink: Option<String>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ExportInsightsRequest {
    pub insights: InsightsRequest,
    pub path: PathBuf,
    pub overwrite: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Handover {
    pub markdown: String,
}
