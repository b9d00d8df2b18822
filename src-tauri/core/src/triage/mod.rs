//! Built-in triage: pure rules and small linear models, with no I/O.

mod evidence;
mod features;
mod head;
mod language;
mod leaning;
mod learned;
mod model;
mod priority;
mod prose;
mod reading;
mod regression;
mod summary;
mod thread;
mod train;
mod verdict;

pub(crate) use head::meaning;
pub(crate) use language::is_foreign;
pub(crate) use learned::{Learned, Lesson};
pub(crate) use reading::subject;
pub use thread::*;
pub use train::{examples, train, train_head};
pub use verdict::judge;
pub(crate) use verdict::judge_in;

use crate::item::{Category, Priority};
use crate::meaning::{EncoderKind, Meaning};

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
    /// A few of these from different people within minutes are a p0.
    pub sounds_like_outage: bool,
}

/// What is known of a message beside its words.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Context<'a> {
    pub channel: &'a str,
    pub author: &'a str,
    /// The channel's usual kind.
    pub usual: Option<Category>,
    pub meaning: Option<(EncoderKind, &'a Meaning)>,
}
