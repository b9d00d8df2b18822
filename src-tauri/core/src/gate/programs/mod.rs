//! The programs that the gate knows, each with the options that it knows.

mod builtins;
mod find;
mod git;
mod options;
mod readers;
mod scripts;
mod transfers;
mod unlisted;
mod writers;

use std::path::{Path, PathBuf};

pub(super) use self::unlisted::is_plain;
use super::findings::{Checked, Findings, Red, shown};
use super::shell::{Listed, Word};
use super::worktree::Worktree;
use crate::settings::KnownHost;

pub(super) const RUNS_LISTED: &str = "It runs a listed build or test command.";
const WRITES: &str = "It writes inside the worktree.";
/// They change what a program prints, and not what it runs or opens.
const HARMLESS_VARIABLES: &str = "CI NO_COLOR FORCE_COLOR CARGO_TERM_COLOR RUST_BACKTRACE RUST_LOG \
    NODE_ENV LANG LC_ALL TZ PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE";

/// One program's run, in one folder.
pub(super) struct Call<'a> {
    pub tree: &'a mut Worktree,
    pub findings: &'a mut Findings,
    pub cwd: PathBuf,
    pub hosts: &'a [KnownHost],
    pub listed: &'a [Listed],
    pub is_piped: bool,
}

/// The first `assignments` of the words set variables.
pub(super) fn judge(call: &mut Call, mut words: &[Word], mut assignments: usize) -> Checked {
    loop {
        if let Some(more) = call.listed.iter().find_map(|listed| listed.more_in(words)) {
            call.findings.writes(RUNS_LISTED);
            return unlisted::check_arguments(call, more);
        }
        words = match words {
            [] => return Ok(()),
            [variable, rest @ ..] if assignments > 0 => {
                assignments -= 1;
                call.findings.note(check_variable(&variable.text));
                rest
            }
            [name, span, rest @ ..] if name.text == "timeout" && is_span(&span.text) => rest,
            [name, arguments @ ..] => return program(call, name.exact()?, arguments),
        };
    }
}

fn program(call: &mut Call, name: &str, arguments: &[Word]) -> Checked {
    match name {
        "git" => git::judge(call, arguments),
        "curl" => transfers::curl(call, arguments),
        "wget" => transfers::wget(call, arguments),
        "find" => find::judge(call, arguments),
        "sed" => scripts::sed(call, arguments),
        "awk" => scripts::awk(call, arguments),
        "jq" => scripts::jq(call, arguments),
        _ => builtins::judge(call, name, arguments)
            .or_else(|| readers::judge(call, name, arguments))
            .or_else(|| writers::judge(call, name, arguments))
            .unwrap_or_else(|| unlisted::judge(call, name, arguments)),
    }
}

fn check_variable(assignment: &str) -> Checked {
    let (name, value) = assignment.split_once('=').unwrap_or((assignment, ""));
    let is_simple = value.chars().all(|c| c.is_ascii_alphanumeric() || "._-,=:".contains(c));
    if (has(HARMLESS_VARIABLES, name) && is_simple) || has("PAGER=cat GIT_PAGER=cat", assignment) {
        return Ok(());
    }
    Err(Red(format!("It sets {}, which can change what a program does.", shown(name))))
}

fn is_span(text: &str) -> bool {
    let number = text.strip_suffix(['s', 'm', 'h']).unwrap_or(text);
    !number.is_empty() && number.chars().all(|c| c.is_ascii_digit() || c == '.')
}

/// Whether the word is among those of the list.
pub(super) fn has(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|it| it == word)
}

impl Call<'_> {
    pub fn read(&mut self, word: &Word) -> Checked {
        for path in word.paths().filter(|path| *path != "/dev/null") {
            self.tree.read(&self.cwd, operand(path)?)?;
        }
        Ok(())
    }

    pub fn write(&mut self, word: &Word) -> Checked {
        for path in word.paths().filter(|path| *path != "/dev/null") {
            self.findings.writes(WRITES);
            self.tree.write(&self.cwd, operand(path)?)?;
        }
        Ok(())
    }

    fn read_all(&mut self, words: &[Word]) -> Checked {
        words.iter().try_for_each(|word| self.read(word))
    }

    /// With no words, the current folder.
    fn read_through_links(&mut self, words: &[Word]) -> Checked {
        let here = words.is_empty().then_some(".");
        let mut paths =
            words.iter().flat_map(Word::paths).chain(here).filter(|it| *it != "/dev/null");
        paths.try_for_each(|path| self.tree.read_through_links(&self.cwd, operand(path)?))
    }
}

/// Programs differ in where their options end, so no path may look like one.
fn operand(path: &str) -> Checked<&Path> {
    if path.starts_with('-') && path != "-" {
        return Err(Red(format!("The name {} could be taken for an option.", shown(path))));
    }
    Ok(Path::new(path))
}
