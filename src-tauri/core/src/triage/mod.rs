//! Built-in triage: pure rules and a small linear model, with no I/O.

mod evidence;
mod features;
mod language;
mod model;
mod prejudged;
mod priority;
mod prose;
mod said;
mod summary;
mod thread;
mod train;
mod verdict;

pub(crate) use prejudged::Prejudged;
pub use thread::{says_something_new, standing};
pub use train::train;
pub use verdict::judge;

use crate::item::{Call, Category, Priority, Turn};
use crate::message::Reaction;
use crate::time::SlackTs;

#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    /// Never `AlreadyAnswered`.
    pub category: Category,
    pub priority: Priority,
    /// One line of plain text, with names in place of ids.
    pub summary: String,
    /// One short sentence that names the evidence.
    pub reason: String,
    /// Sure enough of noise to give the item that status.
    pub surely_noise: bool,
}

/// One message of a thread.
#[derive(Debug, Clone, Copy)]
pub struct Post<'a> {
    pub ts: SlackTs,
    pub user: &'a str,
    pub is_bot: bool,
    pub by_owner: bool,
    /// It names the owner or one of their groups, or is in a DM with them.
    pub mentions_owner: bool,
    /// Slack's markup.
    pub text: &'a str,
    pub reactions: &'a [Reaction],
    pub deleted: bool,
}

/// Where a thread stands.
#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    pub turn: Turn,
    /// Since when the asker has waited for the team, if they do, whoever is called besides.
    pub waiting_since: Option<SlackTs>,
    /// Why it is the owner's turn, and the message that made it so.
    pub call: Option<(Call, SlackTs)>,
    pub possibly_resolved: Option<PossiblyResolved>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PossiblyResolved {
    /// A short phrase such as "The asker says that it works now".
    pub reason: String,
    /// The message that shows it.
    pub ts: SlackTs,
}
