//! git in a linked worktree. Its index and its branch are its own; the configuration, the other
//! branches, the tags and the stash are shared with the owner's clone.

use std::path::Path;

use super::options::Options;
use super::readers::SEARCH;
use super::{Call, has, operand, writers};
use crate::gate::findings::{Checked, Red, shown};
use crate::gate::shell::Word;

const DIFF: &str = "-p -u -s -w -b -R -z -a -W -U? -M? -C? -S= -G= --patch --no-patch --stat? \
    --shortstat --numstat --summary --name-only --name-status --raw --check --cached --staged \
    --color? --no-color --word-diff? --color-words? --unified? --diff-filter? --find-renames? \
    --no-renames --ignore-all-space --ignore-space-change --ignore-blank-lines --exit-code --quiet \
    --function-context --no-ext-diff --no-textconv --minimal --patience --histogram --relative? \
    --merge-base --compact-summary --no-prefix \
    --output! --ext-diff! --textconv! --no-index! -O! --show-signature! --help!";
const LOG: &str = "-# -n= -i -E -F -L= --oneline --graph --all! --branches? --tags? --remotes? \
    --decorate? --no-decorate --format? --pretty? --abbrev-commit --abbrev? --date= --follow \
    --reverse --max-count= --skip= --since= --until= --after= --before= --author= --grep= \
    --merges --no-merges --first-parent --left-right --count --topo-order --regexp-ignore-case";
const REMOTE: &str = "push pull fetch clone ls-remote submodule send-email lfs archive";

fn reading(command: &str) -> Option<&'static [&'static str]> {
    Some(match command {
        "status" => {
            &["-s -b -v -z -u? --short --branch --porcelain? --untracked-files? --ignored?"]
        }
        "diff" => &[DIFF],
        "log" | "show" | "rev-list" => &[LOG, DIFF],
        "shortlog" => &["-s -n -e --all --no-merges --since= --output!"],
        "blame" => {
            &["-L= -w -s -e -l -M? -C? --porcelain --line-porcelain --date= --contents! -S!"]
        }
        "grep" => &[
            SEARCH,
            "-# -E -I -L -p -W --cached --untracked --name-only --heading --break --color? \
             -O! --open-files-in-pager! --no-index! --textconv!",
        ],
        "ls-files" => &["-c -d -m -o -s -u -i -z --cached --deleted --modified --others --stage \
             --ignored --exclude-standard --error-unmatch --full-name"],
        "ls-tree" => &["-r -d -t -l -z --name-only"],
        "cat-file" => &["-p -t -s -e --textconv! --filters!"],
        "rev-parse" => {
            &["-q --quiet --verify --short? --abbrev-ref? --show-toplevel --show-prefix \
             --git-dir --git-common-dir --is-inside-work-tree --symbolic-full-name"]
        }
        "merge-base" => &["--is-ancestor --fork-point"],
        "describe" => &["--tags --always --long --dirty? --abbrev?"],
        "check-ignore" => &["-v -q"],
        _ => return None,
    })
}

pub(super) fn judge(call: &mut Call, mut words: &[Word]) -> Checked {
    if words.iter().take(5).take_while(|it| !is_local(&it.text)).any(|it| has(REMOTE, &it.text)) {
        call.findings.reaches_anywhere();
    }
    let (command, words) = loop {
        words = match words {
            [option, rest @ ..] if has("--no-pager -P --no-optional-locks", &option.text) => rest,
            [option, folder, rest @ ..] if option.text == "-C" => {
                call.cwd = call.tree.read(&call.cwd, Path::new(folder.exact()?))?;
                rest
            }
            [command, rest @ ..] => break (command.exact()?, rest),
            [] => return Ok(()),
        };
    };
    check_repository(call)?;
    let program = format!("git {command}");
    if let Some(known) = reading(command) {
        let mut options = Options::parse(call, &program, &[known, &["--help!"]].concat(), words)?;
        if command == "grep" && !options.has("-e -f") {
            options.take_text()?;
        }
        let revisions = &options.operands
            [..options.before_dashes.unwrap_or(usize::MAX).min(options.operands.len())];
        if revisions.iter().any(|it| is_the_owners_own(&it.text)) {
            return Err(Red::new("It may read the stash, or another worktree's files."));
        }
        return call.read_all(&options.operands);
    }
    if lists_only(command, words) {
        return Ok(());
    }
    let known = match command {
        "add" => "-A -u -v -n -N --all --update --verbose --dry-run --intent-to-add",
        "commit" => {
            "-m= -F< -a -q -s --message= --file< --all --quiet --signoff --amend --no-edit \
             --allow-empty -n! --no-verify!"
        }
        "restore" => "-S -W -q --staged --worktree --quiet",
        "checkout" | "reset" => "-q --quiet",
        "rm" => "-r -f -q --cached --force --quiet",
        "mv" => "-f -v",
        _ => return Err(shared(&program)),
    };
    call.findings.writes("It changes files, the index or the commits of the worktree.");
    let options = Options::strict(call, &program, &[known], words)?;
    change(call, command, &options)
}

/// A stash may hold the untracked files of the owner's clone. `:/text` searches it too.
fn is_the_owners_own(revision: &str) -> bool {
    let mut names = revision.split(':').take(1).flat_map(|it| it.split(['/', '^', '~', '@', '.']));
    revision.starts_with(":/")
        || names.any(|name| has("stash worktrees main-worktree", &name.to_lowercase()))
}

fn is_local(command: &str) -> bool {
    reading(command).is_some() || has("add commit restore rm mv stash", command)
}

fn change(call: &mut Call, command: &str, options: &Options) -> Checked {
    let operands = &options.operands[..];
    let is_from_head = operands.first().is_some_and(|it| it.text == "HEAD");
    let files = &operands[usize::from(is_from_head && has("checkout reset", command))..];
    // Before `--`, a word may name a branch.
    let names_only_files = options.before_dashes == Some(operands.len() - files.len());
    match command {
        "commit" if !options.has("-m --message -F --file --no-edit") => {
            Err(Red::new("It opens an editor for the commit's message."))
        }
        "add" | "commit" => call.read_all(files),
        "reset" if names_only_files || is_from_head || files.is_empty() => call.read_all(files),
        "restore" if options.has("-S --staged") && !options.has("-W --worktree") => {
            call.read_all(files)
        }
        "restore" => restore(call, files),
        "checkout" if names_only_files || matches!(files, [all] if all.text == ".") => {
            restore(call, files)
        }
        "rm" => check_literal(files).and_then(|()| writers::remove(call, files)),
        "mv" => check_literal(files).and_then(|()| writers::transfer(call, files, true)),
        _ => Err(Red::new("It may switch or move a branch.")),
    }
}

fn restore(call: &mut Call, files: &[Word]) -> Checked {
    check_literal(files)?;
    let entries = files.iter().flat_map(Word::paths).map(|path| {
        call.tree.writable(&call.cwd, operand(path)?)?;
        call.tree.entry(&call.cwd, Path::new(path))
    });
    // What comes back from git may be a link.
    entries.collect::<Checked<Vec<_>>>()?.into_iter().for_each(|entry| call.tree.relink(entry));
    Ok(())
}

/// git's own patterns also match hidden files, at any depth.
fn check_literal(files: &[Word]) -> Checked {
    let is_pattern =
        |it: &&Word| it.text.starts_with(':') || it.text.contains(['*', '?', '[', '\\']);
    match files.iter().find(is_pattern) {
        Some(it) => Err(Red(format!("The gate cannot tell what {} matches.", shown(&it.text)))),
        None => Ok(()),
    }
}

fn lists_only(command: &str, words: &[Word]) -> bool {
    let all = |known: &str| words.iter().all(|word| has(known, &word.text));
    match command {
        "--version" | "version" | "remote" => words.is_empty(),
        "branch" => all("-a -r -v -vv -av -avv --all --remotes --list --show-current --no-color"),
        "tag" => all("-l --list -n"),
        "stash" | "worktree" => matches!(words, [only] if only.text == "list"),
        _ => false,
    }
}

/// A folder with a `HEAD` may be a repository of its own, whose `config` can name commands.
fn check_repository(call: &Call) -> Checked {
    call.tree.read(&call.cwd, Path::new("."))?;
    let is_top = |folder: &Path| folder.join(".git").exists();
    let folders = call.cwd.ancestors().take_while(|it| it.starts_with(call.tree.root()));
    for folder in folders {
        let is_nested = is_top(folder) && folder != call.tree.root();
        if is_nested || (!is_top(folder) && folder.join("HEAD").is_file()) {
            return Err(Red::new("It runs git in another repository."));
        }
    }
    Ok(())
}

fn shared(program: &str) -> Red {
    Red(format!("{} can change or reach more than this worktree.", shown(program)))
}
