//! What the Lead remembers.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::item::words;
use crate::key::ItemKey;
use crate::time::Time;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Memory {
    pub id: i64,
    /// At most 300 characters.
    pub text: String,
    pub topic: MemoryTopic,
    pub state: MemoryState,
    /// The owner wrote, edited or approved it.
    pub by_owner: bool,
    /// The items that bear it out.
    pub evidence: Vec<ItemKey>,
    pub updated_at: Time,
    /// Of a proposal.
    pub lapses_at: Option<Time>,
}

words!(MemoryTopic { Product = "product", People = "people", Decision = "decision" });

words!(MemoryState {
    /// Not recalled until the owner approves it, or a second item bears it out.
    Proposed = "proposed",
    Kept = "kept",
    Retired = "retired",
    Lapsed = "lapsed",
});

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum MemoryRequest {
    Add {
        text: String,
        topic: MemoryTopic,
    },
    Edit {
        id: i64,
        text: String,
    },
    Approve {
        id: i64,
    },
    Retire {
        id: i64,
    },
    /// Of one that is retired or has lapsed.
    Restore {
        id: i64,
    },
}
