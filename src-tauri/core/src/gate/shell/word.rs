//! A word without its quotes, and the files that it may stand for.

use std::path::{Path, PathBuf};

use brush_parser::ParserOptions;
use brush_parser::word::{self, Parameter, ParameterExpr, SpecialParameter, WordPiece};
use glob::{MatchOptions, Pattern};

use super::screen::{expands, unreadable};
use crate::gate::findings::{Checked, Red, shown};
use crate::gate::worktree::Worktree;

const MAX_MATCHES: usize = 2000;

#[derive(Clone, Default)]
pub(in crate::gate) struct Word {
    pub text: String,
    /// It has an unquoted wildcard.
    pub is_glob: bool,
    /// It has `$?` in it.
    pub has_status: bool,
    /// At least the files that the shell would put in its place.
    pub matches: Vec<String>,
}

impl Word {
    pub fn plain(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(super) fn parse(source: &str) -> Checked<Self> {
        let options = ParserOptions { tilde_expansion_at_word_start: false, ..super::options() };
        let mut parsed = Self::default();
        for piece in word::parse(source, &options).map_err(|_| unreadable())? {
            parsed.push(piece.piece, false)?;
        }
        // A lone `[` is the program.
        parsed.is_glob &= parsed.text != "[";
        Ok(parsed)
    }

    fn push(&mut self, piece: WordPiece, is_quoted: bool) -> Checked {
        match piece {
            WordPiece::Text(text) => {
                self.is_glob |= !is_quoted && text.contains(['*', '?', '[']);
                self.text.push_str(&text);
            }
            WordPiece::SingleQuotedText(text) => self.text.push_str(&text),
            WordPiece::EscapeSequence(text) => self.text.extend(text.chars().skip(1)),
            WordPiece::DoubleQuotedSequence(pieces) => {
                pieces.into_iter().try_for_each(|it| self.push(it.piece, true))?;
            }
            WordPiece::ParameterExpansion(ParameterExpr::Parameter {
                parameter: Parameter::Special(SpecialParameter::LastExitStatus),
                indirect: false,
            }) => self.has_status = true,
            _ => return Err(expands()),
        }
        Ok(())
    }

    /// A wildcard that matches nothing stays as it is, so the text is among them.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.matches.iter().chain([&self.text]).map(String::as_str)
    }

    /// The text, where a file's name in its place could change what the command does.
    pub fn exact(&self) -> Checked<&str> {
        if self.is_glob {
            return Err(Red(format!("The wildcard in {} needs quotes.", shown(&self.text))));
        }
        Ok(&self.text)
    }

    /// Finds its matches, and refuses to list a folder outside for that.
    pub(super) fn expanded(mut self, tree: &Worktree, cwd: &Path) -> Checked<Self> {
        if !self.is_glob {
            return Ok(self);
        }
        let unclear = || Red(format!("The gate cannot tell what {} matches.", shown(&self.text)));
        let mut found = vec![PathBuf::from(if self.text.starts_with('/') { "/" } else { "" })];
        let mut is_past_wildcard = false;
        for part in self.text.split('/').filter(|part| !part.is_empty()) {
            if (part == ".." && is_past_wildcard) || part.contains("***") {
                return Err(unclear());
            }
            if !part.contains(['*', '?', '[']) {
                tree.spend(found.len())?;
                found.iter_mut().for_each(|path| path.push(part));
                continue;
            }
            is_past_wildcard = true;
            let mut next = Vec::new();
            for folder in &found {
                next.extend(matches_in(tree, cwd, folder, part)?.iter().map(|it| folder.join(it)));
            }
            found = next;
        }
        let end = ["/", "/."].into_iter().find(|end| self.text.ends_with(end)).unwrap_or_default();
        let found = found.iter().filter(|it| cwd.join(it).symlink_metadata().is_ok());
        let found = found.filter(|it| !it.as_os_str().is_empty());
        let matches: Option<Vec<_>> =
            found.map(|it| Some(format!("{}{end}", it.to_str()?))).collect();
        let matches = matches.filter(|it| it.len() <= MAX_MATCHES).ok_or_else(unclear)?;
        if let Some(name) = matches.iter().find(|name| name.starts_with('-')) {
            return Err(Red(format!(
                "A wildcard matches {}, which reads as an option.",
                shown(name)
            )));
        }
        self.matches = matches;
        Ok(self)
    }
}

/// Errs towards more: any letter case, anything for `[…]`, and any depth for `**`.
fn matches_in(tree: &Worktree, cwd: &Path, folder: &Path, part: &str) -> Checked<Vec<PathBuf>> {
    let real = tree.read(cwd, folder)?;
    let is_hidden = |name: &Path| name.iter().any(|it| it.as_encoded_bytes().starts_with(b"."));
    if part == "**" {
        let below = tree.below(&real)?.into_iter().filter(|path| !is_hidden(path));
        return Ok(below.chain([PathBuf::new()]).collect());
    }
    let wide = match part.split_once('[') {
        Some((start, rest)) => format!("{start}*{}", rest.rsplit_once(']').map_or("", |it| it.1)),
        None => part.into(),
    };
    // In some locales `?` is a byte, in others a character.
    let texts: Vec<_> = wide.split(['*', '?']).map(Pattern::escape).collect();
    let mut wide = texts.join("*");
    while wide.contains("**") {
        wide = wide.replace("**", "*");
    }
    let pattern = Pattern::new(&wide).map_err(|_| unreadable())?;
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    // Before bash 5.2, `.*` matches `..` too.
    let names = tree.names_in(&real)?.into_iter().chain(["..".into()]).map(PathBuf::from);
    let names = names.filter(|name| part.starts_with('.') || !is_hidden(name));
    Ok(names.filter(|name| pattern.matches_with(&name.to_string_lossy(), options)).collect())
}
