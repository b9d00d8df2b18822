//! What an agent wants to do, and how much harm that could bring.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::item::words;

/// A tool call, whichever agent makes it. A relative path is taken from the worktree.
#[derive(Debug, Clone, PartialEq)]
pub enum Attempt {
    Shell(String),
    Read(Vec<PathBuf>),
    Write(Vec<PathBuf>),
    /// A GET of this address.
    Fetch(String),
    /// The name of a tool of any other kind.
    Other(String),
}

words!(Level {
    /// Reads inside the worktree.
    Green = "green",
    /// Writes inside it.
    Yellow = "yellow",
    Red = "red",
});

words!(
    /// What an attempt needs of the network, or what is allowed of it.
    Network { Never = "never", Known = "known", Any = "any" }
);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Risk {
    /// Apart from the network.
    pub level: Level,
    pub network: Network,
    /// The hosts that it reaches and that are not known, where they can be told.
    pub hosts: Vec<String>,
    /// One sentence.
    pub reason: String,
    /// It is red only because it was not understood.
    pub is_unknown: bool,
}

impl Risk {
    /// Red is never within any limit.
    pub fn is_within(&self, level: Level, network: Network) -> bool {
        self.level <= level.min(Level::Yellow) && self.network <= network
    }
}
