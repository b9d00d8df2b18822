//! The risk gate: how much harm a tool call could do. What it does not understand is red.

mod address;
mod findings;
mod programs;
mod protected;
mod shell;
#[cfg(all(test, unix))]
mod tests;
mod tools;
mod worktree;

use std::path::{Path, PathBuf};

use self::findings::{Checked, Findings, Red};
pub use self::tools::attempt;
pub(crate) use self::tools::is_connector;
use self::worktree::{Worktree, tidied};
use crate::session::{Attempt, Risk};
use crate::settings::KnownHost;

pub struct Rules<'a> {
    pub worktree: &'a Path,
    /// The repository's build and test commands, as the owner listed them. They are yellow.
    pub commands: &'a [String],
    pub hosts: &'a [KnownHost],
}

/// Looks at the disk and runs nothing. A shell command is taken to start at the worktree's top.
pub fn assess(attempt: &Attempt, rules: &Rules) -> Risk {
    let mut findings = Findings::default();
    let checked = match attempt {
        Attempt::Shell(command) => shell::judge(command, rules, &mut findings),
        Attempt::Read(paths) => {
            each_path(paths, rules, |tree, path| tree.read(tree.root(), path).map(drop))
        }
        Attempt::Write(paths) => {
            findings.writes("It writes inside the worktree.");
            each_path(paths, rules, |tree, path| tree.writable(tree.root(), path).map(drop))
        }
        Attempt::Fetch(url) => address::reach(url, Some("GET"), rules.hosts, &mut findings),
        Attempt::Other(tool) => tools::judge_other(tool, &mut findings),
    };
    findings.note(checked);
    findings.risk()
}

fn each_path(
    paths: &[PathBuf],
    rules: &Rules,
    check: impl Fn(&Worktree, &Path) -> Checked,
) -> Checked {
    if paths.is_empty() {
        return Err(Red::new("It does not say which files it touches."));
    }
    let tree = Worktree::open(rules.worktree)?;
    paths.iter().try_for_each(|path| {
        if path.to_string_lossy().starts_with('~') {
            return Err(Red::outside(path));
        }
        check(&tree, path)?;
        // A tool may drop `link/..` from a path before the system follows the link.
        check(&tree, &tidied(&tree.root().join(path)))
    })
}
