//! The build and test commands that the owner listed.

use brush_parser::ast::Command;

use super::{Word, parse, parts};
use crate::gate::programs::has;

/// The gate's own rules for these hold even where the owner wrote `git *`.
const NEVER_OPEN: &str = "git curl wget";

pub(in crate::gate) struct Listed {
    words: Vec<String>,
    takes_more: bool,
}

impl Listed {
    /// Each command of a line such as `cd ui && npm test` counts by itself. Those of a pipe do
    /// not, since what they do depends on their input.
    pub(super) fn all(lines: &[String]) -> Vec<Self> {
        let programs: Vec<_> = lines.iter().filter_map(|line| parse(line).ok()).collect();
        let lists = programs.iter().flat_map(|(program, _)| &program.complete_commands);
        let pipelines = lists.flat_map(|list| &list.0).flat_map(|item| item.0.iter());
        let commands = pipelines.filter_map(|(_, pipeline)| match &pipeline.seq[..] {
            [Command::Simple(command)] => parts(command).ok(),
            _ => None,
        });
        commands.filter_map(|parts| Self::of(parts.words)).collect()
    }

    fn of(mut words: Vec<Word>) -> Option<Self> {
        let takes_more = words.pop_if(|last| last.is_glob && last.text == "*").is_some();
        let words: Vec<_> = words.into_iter().map(|word| word.text).collect();
        let is_too_open = takes_more && has(NEVER_OPEN, words.first()?);
        (!words.is_empty() && !is_too_open).then_some(Self { words, takes_more })
    }

    /// The arguments beyond the listed ones, if this is the listed command.
    pub fn more_in<'a>(&self, words: &'a [Word]) -> Option<&'a [Word]> {
        let (start, more) = words.split_at_checked(self.words.len())?;
        let is_same = start.iter().map(|word| &word.text).eq(&self.words);
        (is_same && (self.takes_more || more.is_empty())).then_some(more)
    }
}
