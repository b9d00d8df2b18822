//! A shell command: its lists, pipes and redirections, and the folder that each part runs in.

mod listed;
mod screen;
mod word;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use brush_parser::ast::{
    self, AndOr, Command, CommandPrefixOrSuffixItem as Item, CompoundCommand, IoFileRedirectKind,
    IoFileRedirectTarget, IoRedirect, SeparatorOperator,
};
use brush_parser::{Parser, ParserOptions};

pub(super) use self::listed::Listed;
use self::screen::{expands, screen, unreadable};
pub(super) use self::word::Word;
use super::Rules;
use super::findings::{Checked, Findings, Red};
use super::programs::{self, Call, RUNS_LISTED};
use super::worktree::Worktree;

const MAX_FOLDERS: usize = 8;

/// The folders that the shell may be in, since a `cd` can fail.
type Folders = BTreeSet<PathBuf>;

/// Where the shell may be after a command that succeeded, and after one that failed.
struct After {
    success: Folders,
    failure: Folders,
}

impl After {
    fn unmoved(folders: &Folders) -> Self {
        Self { success: folders.clone(), failure: folders.clone() }
    }

    fn either(&self) -> Folders {
        &self.success | &self.failure
    }
}

struct Shell<'a> {
    rules: &'a Rules<'a>,
    listed: Vec<Listed>,
    tree: Worktree,
    findings: &'a mut Findings,
    is_piped: bool,
    /// Each command's folder and arguments.
    seen: Vec<(PathBuf, Vec<Word>)>,
}

pub(super) fn judge(command: &str, rules: &Rules, findings: &mut Findings) -> Checked {
    let tree = Worktree::open(rules.worktree)?;
    let is_as_listed = |line: &String| line.trim() == command.trim() && !line.trim().ends_with('*');
    if rules.commands.iter().any(is_as_listed) {
        findings.writes(RUNS_LISTED);
        return Ok(());
    }
    let listed = Listed::all(rules.commands);
    let mut shell = Shell { rules, listed, tree, findings, is_piped: false, seen: Vec::new() };
    // What was not read to its end may do anything.
    shell.program(command).inspect_err(|_| shell.findings.reaches_anywhere())
}

fn options() -> ParserOptions {
    ParserOptions { enable_extended_globbing: false, ..ParserOptions::default() }
}

/// Also whether it had a here-document.
fn parse(command: &str) -> Checked<(ast::Program, bool)> {
    let screened = screen(command)?;
    let program = Parser::new(screened.text.as_bytes(), &options()).parse_program();
    Ok((program.map_err(|_| unreadable())?, screened.had_documents))
}

struct Parts<'a> {
    /// The assignments, then the program and its arguments.
    words: Vec<Word>,
    assignments: usize,
    redirects: Vec<&'a IoRedirect>,
}

fn parts(command: &ast::SimpleCommand) -> Checked<Parts<'_>> {
    fn add<'a>(parts: &mut Parts<'a>, item: &'a Item) -> Checked {
        match item {
            Item::IoRedirect(redirect) => parts.redirects.push(redirect),
            Item::Word(word) | Item::AssignmentWord(_, word) => {
                parts.words.push(Word::parse(&word.value)?);
            }
            Item::ProcessSubstitution(..) => return Err(expands()),
        }
        Ok(())
    }
    let mut parts = Parts { words: Vec::new(), assignments: 0, redirects: Vec::new() };
    command.prefix.iter().flat_map(|it| &it.0).try_for_each(|item| add(&mut parts, item))?;
    parts.assignments = parts.words.len();
    if let Some(name) = &command.word_or_name {
        parts.words.push(Word::parse(&name.value)?);
    }
    command.suffix.iter().flat_map(|it| &it.0).try_for_each(|item| add(&mut parts, item))?;
    Ok(parts)
}

impl Shell<'_> {
    fn program(&mut self, command: &str) -> Checked {
        let (program, had_documents) = parse(command)?;
        if program.complete_commands.is_empty() {
            return Err(unreadable());
        }
        let mut folders = Folders::from([self.tree.root().to_owned()]);
        for list in &program.complete_commands {
            folders = self.list(list, folders)?;
        }
        // One part may feed another, so a model is asked only if no part shows anything suspect.
        for (cwd, words) in std::mem::take(&mut self.seen) {
            if self.findings.is_unknown()
                && (had_documents || !programs::is_plain(&mut self.call(&cwd), &words))
            {
                self.findings.keep_from_model();
            }
        }
        Ok(())
    }

    fn list(&mut self, list: &ast::CompoundList, mut folders: Folders) -> Checked<Folders> {
        for ast::CompoundListItem(chain, separator) in &list.0 {
            if matches!(separator, SeparatorOperator::Async) {
                self.findings.note(Err(Red::new("It leaves a command running in the background.")));
            }
            let mut after = self.pipeline(&chain.first, &folders)?;
            for link in &chain.additional {
                // A branch that should never run is judged all the same.
                let or_all = |some: &Folders| {
                    if some.is_empty() { &after.either() | &folders } else { some.clone() }
                };
                after = match link {
                    AndOr::And(pipeline) => {
                        let next = self.pipeline(pipeline, &or_all(&after.success))?;
                        After { failure: &after.failure | &next.failure, ..next }
                    }
                    AndOr::Or(pipeline) => {
                        let next = self.pipeline(pipeline, &or_all(&after.failure))?;
                        After { success: &after.success | &next.success, ..next }
                    }
                };
            }
            folders = after.either();
        }
        Ok(folders)
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline, folders: &Folders) -> Checked<After> {
        if folders.len() > MAX_FOLDERS {
            return Err(Red::new("It changes folder more often than the gate follows."));
        }
        let after = match &pipeline.seq[..] {
            [only] => self.command(only, folders)?,
            commands => self.pipe(commands, folders)?,
        };
        Ok(if pipeline.bang { After::unmoved(&after.either()) } else { after })
    }

    fn pipe(&mut self, commands: &[Command], folders: &Folders) -> Checked<After> {
        let was_piped = std::mem::replace(&mut self.is_piped, true);
        let mut ends = folders.clone();
        for (index, command) in commands.iter().enumerate() {
            let changes = self.tree.link_changes();
            // zsh runs the last part in the shell itself, and bash does not.
            ends = folders | &self.command(command, folders)?.either();
            if index > 0 && self.tree.link_changes() > changes {
                self.findings.note(Err(Red::new("It moves or removes files amid a pipe.")));
            }
        }
        self.is_piped = was_piped;
        Ok(After::unmoved(&ends))
    }

    fn command(&mut self, command: &Command, folders: &Folders) -> Checked<After> {
        let (list, redirects, is_subshell) = match command {
            Command::Simple(simple) => return self.simple(&parts(simple)?, folders),
            Command::Compound(CompoundCommand::Subshell(it), redirects) => {
                (&it.list, redirects, true)
            }
            Command::Compound(CompoundCommand::BraceGroup(it), redirects) => {
                (&it.list, redirects, false)
            }
            _ => return Err(Red::new("The gate does not follow loops, conditions or functions.")),
        };
        for redirect in redirects.iter().flat_map(|it| &it.0) {
            self.redirect(redirect, folders);
        }
        let ends = self.list(list, folders.clone())?;
        Ok(After::unmoved(&if is_subshell { folders.clone() } else { folders | &ends }))
    }

    fn simple(&mut self, parts: &Parts, folders: &Folders) -> Checked<After> {
        for redirect in &parts.redirects {
            self.redirect(redirect, folders);
        }
        let mut after = After { success: Folders::new(), failure: Folders::new() };
        for cwd in folders {
            let moved = self.run(parts, cwd).unwrap_or_else(|red| {
                self.findings.note(Err(red));
                None
            });
            let is_sure = |folder| parts.redirects.is_empty() && self.tree.is_sure_folder(folder);
            if !moved.as_deref().is_some_and(is_sure) {
                after.failure.insert(cwd.clone());
            }
            after.success.insert(moved.unwrap_or_else(|| cwd.clone()));
        }
        Ok(after)
    }

    /// The new folder, if it is a `cd`.
    fn run(&mut self, parts: &Parts, cwd: &Path) -> Checked<Option<PathBuf>> {
        let words = parts.words.iter().map(|word| word.clone().expanded(&self.tree, cwd));
        let words = words.collect::<Checked<Vec<_>>>()?;
        if words.iter().any(|word| word.has_status) && words[0].text != "echo" {
            return Err(expands());
        }
        if words.first().is_some_and(|name| name.text == "cd") {
            return match &words[1..] {
                // `cd -` and zsh's `cd +1` go back to folders that the gate has not seen.
                [folder] if !folder.text.is_empty() && !folder.text.starts_with(['-', '+']) => {
                    self.tree.enter(cwd, Path::new(folder.exact()?)).map(Some)
                }
                _ => Err(Red::new("It changes to a folder that it does not name.")),
            };
        }
        self.seen.push((cwd.into(), words.iter().skip(1).cloned().collect()));
        programs::judge(&mut self.call(cwd), &words, parts.assignments).map(|()| None)
    }

    fn redirect(&mut self, redirect: &IoRedirect, folders: &Folders) {
        for cwd in folders {
            let checked = self.redirect_in(redirect, cwd);
            self.findings.note(checked);
        }
    }

    fn redirect_in(&mut self, redirect: &IoRedirect, cwd: &Path) -> Checked {
        use IoFileRedirectTarget::{Duplicate, Filename};
        let is_descriptor =
            |word: &ast::Word| matches!(word.value.as_bytes(), [b'0'..=b'2' | b'-']);
        let (target, only_reads) = match redirect {
            IoRedirect::HereString(_, word) => return Word::parse(&word.value).map(drop),
            IoRedirect::File(_, _, Duplicate(word)) if is_descriptor(word) => return Ok(()),
            IoRedirect::File(_, kind, Filename(word)) => {
                (word, matches!(kind, IoFileRedirectKind::Read))
            }
            IoRedirect::OutputAndError(word, _) => (word, false),
            _ => return Err(unreadable()),
        };
        let target = Word::parse(&target.value)?;
        // To zsh, `>! file` writes to the file.
        if target.has_status || target.exact()?.starts_with('!') {
            return Err(unreadable());
        }
        if target.text.starts_with("/dev/tcp/") || target.text.starts_with("/dev/udp/") {
            self.findings.reaches_anywhere();
        }
        let mut call = self.call(cwd);
        if only_reads { call.read(&target) } else { call.write(&target) }
    }

    fn call<'a>(&'a mut self, cwd: &Path) -> Call<'a> {
        Call {
            tree: &mut self.tree,
            findings: self.findings,
            cwd: cwd.into(),
            hosts: self.rules.hosts,
            listed: &self.listed,
            is_piped: self.is_piped,
        }
    }
}
