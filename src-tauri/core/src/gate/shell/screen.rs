//! One linear pass over a command before it is parsed.
//!
//! The parser takes exponential time on nested expansions, recurses without a limit, and reads
//! some quotes and here-documents otherwise than bash and zsh do. So it gets none of these:
//! expansions are refused here, and here-documents, which are only data, are taken out.

use std::sync::LazyLock;

use regex::Regex;

use crate::gate::findings::{Checked, Red};
use crate::gate::programs::has;

const MAX_BYTES: usize = 64 * 1024;
const MAX_WORDS: usize = 1000;
/// Brackets and keywords that open a group. Counted in all, which also bounds their depth.
const MAX_GROUPS: usize = 6;
const MAX_BRACKETS_IN_WORD: usize = 4;
const OPENERS: &str = "{ if for while until case select coproc function";

static HERE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^<<(-?)[ \t]*('[A-Za-z0-9_]+'|"[A-Za-z0-9_]+"|\\?[A-Za-z0-9_]+)[ \t\n;|&<>]"#)
});
static MESSAGE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^"\$\(cat <<[ ]?(?:'([A-Za-z0-9_]+)'|"([A-Za-z0-9_]+)")\n"#));
/// To zsh, `<1-9>` is a wildcard.
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| pattern("^<[0-9]*-[0-9]*>"));
static PLAIN_BRACKETS: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\\\(|\([^()'"`$\\\n]*\)"#));

pub(super) struct Screened {
    pub text: String,
    pub had_documents: bool,
}

struct Document<'a> {
    tag: &'a str,
    strips_tabs: bool,
    expands: bool,
}

#[derive(Default)]
struct Screen<'a> {
    rest: &'a str,
    text: String,
    /// The unquoted characters of the current word, with a `"` for each quoted part.
    word: String,
    words: usize,
    groups: usize,
    awaited: Vec<Document<'a>>,
    had_documents: bool,
}

pub(super) fn screen(command: &str) -> Checked<Screened> {
    if command.len() > MAX_BYTES {
        return Err(too_large());
    }
    if command.contains('\0') {
        return Err(unreadable());
    }
    let mut screen = Screen { rest: command, ..Screen::default() };
    while let Some(next) = screen.rest.chars().next() {
        screen.step(next)?;
    }
    screen.end_word()?;
    if !screen.awaited.is_empty() {
        return Err(unreadable());
    }
    Ok(Screened { text: screen.text, had_documents: screen.had_documents })
}

impl<'a> Screen<'a> {
    fn step(&mut self, next: char) -> Checked {
        let after = &self.rest[next.len_utf8()..];
        match next {
            '\\' => return self.escape(after),
            '\'' => self.keep_quoted(after.find('\'').ok_or_else(unreadable)? + 2),
            '"' if MESSAGE.is_match(self.rest) => return self.message(),
            '"' => self.keep_quoted(double_quoted_length(after)? + 2),
            '`' => return Err(expands()),
            '$' if !is_plain_dollar(after) => return Err(expands()),
            '#' if self.word.is_empty() => {
                self.rest = &after[after.find('\n').unwrap_or(after.len())..]
            }
            // `{name}>file` sets a variable.
            '<' | '>' if self.word.ends_with('}') || NUMBERS.is_match(self.rest) => {
                return Err(unreadable());
            }
            '<' if after.starts_with('<') => return self.document(after),
            '(' if after.starts_with('(') || !self.word.is_empty() => return Err(unreadable()),
            ' ' | '\t' | '\n' | ';' | '&' | '|' | '<' | '>' | '(' | ')' => {
                self.groups += usize::from(next == '(');
                self.end_word()?;
                self.keep(1);
                if next == '\n' {
                    self.skip_documents()?;
                }
            }
            _ if next.is_control() => return Err(unreadable()),
            _ => {
                self.word.push(next);
                self.keep(next.len_utf8());
            }
        }
        Ok(())
    }

    fn keep(&mut self, length: usize) {
        let (kept, rest) = self.rest.split_at(length);
        self.text.push_str(kept);
        self.rest = rest;
    }

    fn keep_quoted(&mut self, length: usize) {
        self.word.push('"');
        self.keep(length);
    }

    fn end_word(&mut self) -> Checked {
        let word = std::mem::take(&mut self.word);
        self.words += usize::from(!word.is_empty());
        self.groups += usize::from(has(OPENERS, &word));
        // The parser panics on a number too large for a descriptor, as in `99999999999>`.
        let is_descriptor =
            self.rest.starts_with(['<', '>']) && word.bytes().all(|it| it.is_ascii_digit());
        if word == "[[" || (is_descriptor && word.len() > 1) {
            return Err(unreadable());
        }
        if self.words > MAX_WORDS
            || self.groups > MAX_GROUPS
            || word.matches('[').count() > MAX_BRACKETS_IN_WORD
        {
            return Err(too_large());
        }
        if is_expanded_by_shell(&word) { Err(expands()) } else { Ok(()) }
    }

    fn escape(&mut self, after: &'a str) -> Checked {
        match after.chars().next() {
            Some('\n') if self.text.ends_with([' ', '\t']) && self.word.is_empty() => {
                self.rest = &after[1..];
            }
            // The parser takes `\$'` for the start of `$'…'`.
            Some('$') if after[1..].starts_with(['\'', '"']) => return Err(unreadable()),
            Some('\n') | None => return Err(unreadable()),
            Some(escaped) => self.keep_quoted(1 + escaped.len_utf8()),
        }
        Ok(())
    }

    fn document(&mut self, after: &str) -> Checked {
        self.end_word()?;
        self.had_documents = true;
        if after.starts_with("<<") {
            self.keep(3);
            return Ok(());
        }
        let found = HERE.captures(self.rest).ok_or_else(unreadable)?;
        let (start, [dash, quoted]) = found.extract();
        let tag = quoted.trim_matches(['\'', '"', '\\']);
        self.awaited.push(Document { tag, strips_tabs: !dash.is_empty(), expands: tag == quoted });
        self.text.push_str("<<<''");
        self.rest = &self.rest[start.len() - 1..];
        Ok(())
    }

    fn skip_documents(&mut self) -> Checked {
        for document in std::mem::take(&mut self.awaited) {
            loop {
                if self.rest.is_empty() {
                    return Err(unreadable());
                }
                let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
                self.rest = rest;
                let line = if document.strips_tabs { line.trim_start_matches('\t') } else { line };
                if line == document.tag {
                    break;
                }
                if document.expands && line.contains(['$', '`', '\\']) {
                    return Err(expands());
                }
            }
        }
        Ok(())
    }

    /// Turns `"$(cat <<'EOF' … EOF )"`, Claude Code's way to quote a message, into its text.
    fn message(&mut self) -> Checked {
        let (start, [tag]) = MESSAGE.captures(self.rest).ok_or_else(expands)?.extract();
        let from_newline = &self.rest[start.len() - 1..];
        // In a substitution, bash may end the document at a line that only starts with the tag.
        let (body, after) = from_newline.split_once(&format!("\n{tag}")).ok_or_else(expands)?;
        let after = after.strip_prefix('\n').ok_or_else(expands)?;
        let after =
            after.trim_start_matches([' ', '\t']).strip_prefix(")\"").ok_or_else(expands)?;
        if !self.awaited.is_empty() || misleads_old_bash(body, after) {
            return Err(expands());
        }
        let body = body.strip_prefix('\n').unwrap_or(body).trim_end_matches('\n');
        self.text.push_str(&format!("'{}'", body.replace('\'', r"'\''")));
        self.word.push('"');
        self.had_documents = true;
        self.rest = after;
        Ok(())
    }
}

/// The bash of macOS ends a substitution by counting brackets, even those of a here-document.
fn misleads_old_bash(body: &str, after: &str) -> bool {
    let unpaired = PLAIN_BRACKETS.replace_all(body, "");
    let spilled = unpaired.split_once(')').map_or("", |(_, spilled)| spilled);
    spilled.contains(['"', '`', '$']) || after.contains(')')
}

fn double_quoted_length(text: &str) -> Checked<usize> {
    let mut chars = text.char_indices();
    while let Some((at, next)) = chars.next() {
        match next {
            '"' => return Ok(at),
            '\\' => drop(chars.next()),
            '`' => return Err(expands()),
            '$' if !text[at + 1..].starts_with('"') && !is_plain_dollar(&text[at + 1..]) => {
                return Err(expands());
            }
            _ => {}
        }
    }
    Err(unreadable())
}

/// A `$` that stands for itself, or for the last exit status.
fn is_plain_dollar(after: &str) -> bool {
    match after.strip_prefix('?') {
        Some(rest) => !rest.starts_with(['[', ':', '\\']),
        None => {
            after.is_empty()
                || after.starts_with([' ', '\t', '\n', '|', ')', '/', '.', ',', ';'])
                || after.starts_with("\\|")
        }
    }
}

/// `~`, `{a,b}`, `{1..9}` and zsh's `=program`.
fn is_expanded_by_shell(word: &str) -> bool {
    let in_braces = word.split_once('{').and_then(|(_, rest)| rest.rsplit_once('}'));
    // zsh looks past an empty pair of quotes.
    let start = word.trim_start_matches('"');
    start.starts_with('~')
        || word.contains("=~")
        || word.contains(":~")
        || word.strip_prefix('=').is_some_and(|name| !name.is_empty() && !name.starts_with('='))
        || start.starts_with("=/")
        || in_braces.is_some_and(|(inner, _)| inner.contains(',') || inner.contains(".."))
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

pub(super) fn expands() -> Red {
    Red::new("It uses a variable, a substitution, braces or ~, so its words are not known yet.")
}

pub(super) fn unreadable() -> Red {
    Red::new("The gate cannot read it as a plain shell command.")
}

fn too_large() -> Red {
    Red::new("It is longer or more deeply nested than the gate reads.")
}
