//! Clusters, earlier answers and snippets.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::key::ItemKey;
use crate::time::Time;

/// What a split or a merge did.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Regrouped {
    /// Those that were set apart, or merged.
    pub keys: Vec<ItemKey>,
    /// The one that a merge made.
    pub cluster: Option<i64>,
}

/// Somebody who waits on a cluster.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Waiter {
    pub user: String,
    pub user_name: String,
    /// The thread in which they first spoke of it.
    pub key: ItemKey,
    pub channel_label: String,
    pub since: Time,
}

/// An earlier thread that answered the same thing, from a channel that is no more private.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct EarlierAnswer {
    pub key: ItemKey,
    pub channel_label: String,
    /// Of what was asked there.
    pub summary: String,
    pub answered_by: String,
    pub answered_at: Time,
    /// The start of the reply that answered it, as plain text.
    pub gist: String,
    /// That thread is resolved, or looks so.
    pub is_settled: bool,
    pub permalink: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Snippet {
    pub name: String,
    /// `{name}` in it stands for the asker's name.
    pub text: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct SaveSnippetRequest {
    pub name: String,
    pub text: String,
    /// The name of the one that is being edited.
    #[ts(optional)]
    pub replaces: Option<String>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct SnippetRequest {
    pub name: String,
    /// The item whose asker's name is to be filled in.
    #[ts(optional)]
    pub key: Option<ItemKey>,
}
