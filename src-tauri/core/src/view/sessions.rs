//! The requests and answers of coding sessions.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::Error;
use crate::key::ItemKey;
pub use crate::needs::{FixBatch, Skip};
use crate::session::{Answer, Effort, Entry, Mode, Session};
use crate::time::Time;

/// One key is Dispatch fix, or Start where the item has no hand-off. Several are a batch.
#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct DispatchRequest {
    pub keys: Vec<ItemKey>,
    /// For an item with no hand-off, where its channel has several.
    #[ts(optional)]
    pub repo: Option<String>,
    #[ts(optional)]
    pub mode: Option<Mode>,
}

/// What a dispatch would send.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct DispatchPreview {
    /// The first prompt, word for word.
    pub prompt: String,
    /// The same task for an agent outside the app, which gets no stages.
    pub to_copy: String,
    /// The names of the images that go with it.
    pub images: Vec<String>,
    pub repo: Option<String>,
    /// Those that have a clone, to choose from where `repo` is not settled.
    pub repos: Vec<String>,
    /// Why it cannot be dispatched, if it cannot.
    pub hindrance: Option<Error>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ExcludeRequest {
    pub key: ItemKey,
    pub excluded: bool,
}

#[derive(Debug, Clone, Copy, Deserialize, TS)]
pub struct SessionRequest {
    pub id: i64,
}

#[derive(Debug, Clone, Copy, Deserialize, TS)]
pub struct TranscriptRequest {
    pub id: i64,
    /// The `revision` of an earlier answer, or 0 for all.
    pub since: i64,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Transcript {
    pub session: Session,
    /// Those that are new or have changed, by rising id.
    pub entries: Vec<Entry>,
    pub revision: i64,
    /// The last entry that the owner has seen.
    pub read_until: i64,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct TellRequest {
    pub id: i64,
    pub text: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct AnswerRequest {
    /// The card's entry.
    pub card: i64,
    pub answer: Answer,
}

/// The model, the effort and plan mode hold from the next turn, the other modes at once.
#[derive(Debug, Clone, Deserialize, TS)]
pub struct TuneRequest {
    pub id: i64,
    pub mode: Mode,
    pub model: Option<String>,
    pub effort: Option<Effort>,
}

#[derive(Debug, Clone, Copy, Deserialize, TS)]
pub struct ReadRequest {
    pub id: i64,
    /// An entry's id.
    pub until: i64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct SessionsStatus {
    /// An agent is set up for sessions.
    pub is_set_up: bool,
    /// The Unattended switch.
    pub unattended: bool,
    /// While the grant holds.
    pub granted_until: Option<Time>,
    pub auto: bool,
    pub active: u32,
    pub waiting: u32,
    pub unread: u32,
    /// Why the state of PRs is not being read, while it is not.
    pub pulls_problem: Option<Error>,
}
