//! The kinds of archive, and what the original's ledger holds beside messages.

use serde::Serialize;
use ts_rs::TS;

use crate::item::{Category, Handled, Priority, Status};
use crate::key::ItemKey;
use crate::message::Message;
use crate::redact::Redacted;
use crate::time::{SlackTs, Time};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ArchiveKind {
    #[default]
    Export,
    GridExport,
    SlackdumpExport,
    Slacrawl,
    OriginalLedger,
}

impl ArchiveKind {
    /// As part of a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Export => "a Slack export",
            Self::GridExport => "an Enterprise Grid export",
            Self::SlackdumpExport => "a slackdump export",
            Self::Slacrawl => "a slacrawl database",
            Self::OriginalLedger => "the original Slack Radar's ledger",
        }
    }
}

#[derive(Debug)]
pub struct Inherited {
    pub key: ItemKey,
    /// The top message and the replies that were kept. Any of them may be shortened.
    pub messages: Vec<Message>,
    /// The original had read the thread this far.
    pub known_until: SlackTs,
    pub updated_at: Time,
    pub status: Option<Status>,
    pub category: Option<Category>,
    pub priority: Option<Priority>,
    pub summary: Option<Redacted>,
    pub note: Option<Redacted>,
    /// With when it was written.
    pub draft: Option<(Redacted, Option<Time>)>,
    pub handled: Option<(Handled, Time)>,
    /// The reply that the owner sent from there.
    pub sent: Option<(SlackTs, Redacted)>,
    /// When the draft was sent, if the outcome was never learnt.
    pub unsettled_send: Option<Time>,
}
