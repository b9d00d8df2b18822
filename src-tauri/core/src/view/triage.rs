//! How built-in triage stands: its encoder, and what it has learned.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use crate::error::Error;
use crate::item::words;
use crate::meaning::EncoderKind;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TriageStatus {
    pub agreement: Agreement,
    pub encoder: EncoderStatus,
    /// For the entries of `muted_authors` that are ids.
    pub muted_names: BTreeMap<String, String>,
    /// The names in `team` and `muted_authors` that no stored message's author has.
    pub strangers: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Agreement {
    /// The verdicts that the owner gave or acted on.
    pub lessons: u32,
    /// The latest of them, at most 100.
    pub lately: u32,
    /// Those of the latest whose category and priority built-in triage had right beforehand.
    pub agreed: u32,
}

words!(EncoderState {
    Off = "off",
    NotFetched = "not_fetched",
    Fetching = "fetching",
    Ready = "ready",
    Failed = "failed",
});

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct EncoderStatus {
    pub state: EncoderState,
    pub model: EncoderKind,
    /// Its name on the hub.
    pub repository: String,
    /// Where a fetch goes.
    pub hub: String,
    pub bytes: u64,
    /// While this process fetches it.
    pub fetched_bytes: Option<u64>,
    /// The items that it has yet to read.
    pub waiting: u32,
    pub problem: Option<Error>,
}
