//! The risk gate: how much harm a tool call could do. What it does not understand is red.

mod tools;

use std::path::Path;

pub use self::tools::attempt;
use crate::session::{Attempt, Risk};
use crate::settings::KnownHost;

pub struct Rules<'a> {
    pub worktree: &'a Path,
    /// The repository's build and test commands, as the owner listed them. They are yellow.
    pub commands: &'a [String],
    pub hosts: &'a [KnownHost],
}

pub fn assess(attempt: &Attempt, rules: &Rules) -> Risk {
    let _ = (attempt, rules);
    unimplemented!()
}
