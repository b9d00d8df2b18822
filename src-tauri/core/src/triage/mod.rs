//! Built-in triage: pure rules and a small linear model, with no I/O.

mod evidence;
mod features;
mod language;
mod model;
mod prejudged;
mod priority;
mod prose;
mod summary;
mod thread;
mod train;
mod verdict;

pub(crate) use prejudged::Prejudged;
pub use thread::*;
pub use train::train;
pub use verdict::judge;

use crate::item::{Category, Priority};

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
