//! What the owner does, and what comes of it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Post;
use crate::item::{Action, Category, Priority};
use crate::key::{ChannelId, ItemKey};
use crate::message::ChannelKind;
use crate::time::SlackTs;

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ActRequest {
    pub keys: Vec<ItemKey>,
    pub action: Action,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct LabelRequest {
    pub keys: Vec<ItemKey>,
    pub category: Option<Category>,
    pub priority: Option<Priority>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Acted {
    pub keys: Vec<ItemKey>,
    /// Give this to `undo`.
    pub undo: i64,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct UndoRequest {
    /// None for the latest act that is not undone yet.
    pub undo: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Undone {
    pub keys: Vec<ItemKey>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct DraftRequest {
    pub key: ItemKey,
    /// Empty to drop the draft.
    pub text: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct SendRequest {
    pub key: ItemKey,
    /// Markdown, of at most 16,000 characters.
    pub text: String,
    /// The newest message that the owner had on screen. None: all that the ledger holds.
    pub seen_until: Option<SlackTs>,
}

/// Every other outcome is an error, and keeps the text as the draft.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Sent {
    Sent {
        ts: Option<SlackTs>,
        permalink: Option<String>,
    },
    /// Nothing went out: the thread has these new replies. Send again once they are read.
    UnseenReplies {
        replies: Vec<Post>,
    },
}

/// Values as a person types them, by key. All are taken, or none. `""` restores the default,
/// except where empty means none (`digest_schedule`, `notify`).
#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct ChangeSettingsRequest {
    /// The owner's name for a workspace, which is added if it is new. None for the default one.
    #[ts(optional)]
    pub workspace: Option<String>,
    pub values: std::collections::BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ChannelChoice {
    pub id: ChannelId,
    pub name: String,
    pub label: String,
    pub kind: ChannelKind,
    pub watched: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct SampleRequest {
    pub show: bool,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct WorkspaceRequest {
    /// The owner's name for it, Slack's, its address or its id.
    #[ts(optional)]
    pub workspace: Option<String>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ChannelRequest {
    /// Its id, name or link.
    pub channel: String,
}
