//! What agents add to an item, beside its verdict and its draft.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::time::Time;

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct Findings {
    /// Plain text, like all that agents write.
    pub note: Option<String>,
    pub links: Vec<Link>,
    pub investigated_at: Option<Time>,
    pub hand_off: Option<HandOff>,
}

/// An https address, most often of an issue or a pull request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "FoundLink")]
pub struct Link {
    pub url: String,
    /// As GitHub gave it, like `state`, and never a model's word.
    pub title: Option<String>,
    /// open, closed, merged or draft.
    pub state: Option<String>,
}

/// A coding task that needs nothing else to be understood.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct HandOff {
    pub title: String,
    /// `owner/name`.
    pub repo: String,
    /// The whole task, with the item's key and the links.
    pub prompt: String,
    pub at: Time,
}
