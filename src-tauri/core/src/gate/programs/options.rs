//! Splits arguments into options and operands, by a list of the options that are known.
//!
//! In a list, a mark after an option says what it takes:
//!
//! | Mark | The option |
//! |---|---|
//! | none | takes nothing |
//! | `=` | takes a text |
//! | `?` | may have a text attached |
//! | `<`, `>` | takes a file that it reads, or writes |
//! | `!` | is known to be dangerous |
//!
//! `-#` allows a bare number, as in `head -5`.

use super::{Call, has};
use crate::gate::findings::{Checked, Red, shown};
use crate::gate::shell::Word;

const MARKS: [char; 5] = ['=', '?', '<', '>', '!'];

#[derive(Default)]
pub(super) struct Options {
    given: Vec<(String, Option<Word>)>,
    pub operands: Vec<Word>,
    /// How many operands came before `--`.
    pub before_dashes: Option<usize>,
    /// Values after the first operand, which the programs of BSD take for files.
    pub late_values: Vec<Word>,
    pub has_unknown: bool,
}

impl Options {
    /// Checks the files that options name, and notes the options that are not known.
    pub fn parse(call: &mut Call, program: &str, known: &[&str], words: &[Word]) -> Checked<Self> {
        let mut options = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let text = &word.text;
            if options.before_dashes.is_some() || !text.starts_with('-') || text == "-" {
                options.operands.push(word.clone());
            } else if text == "--" {
                options.before_dashes = Some(options.operands.len());
            } else if text.starts_with("--") {
                let (name, value) =
                    text.split_once('=').map_or((&**text, None), |it| (it.0, Some(it.1)));
                let mark = options.mark_of(call, program, known, name)?;
                options.add(call, name, mark, value, &mut words)?;
            } else if !(text[1..].bytes().all(|it| it.is_ascii_digit())
                && known.iter().any(|it| has(it, "-#")))
            {
                for (at, letter) in text.char_indices().skip(1) {
                    let name = format!("-{letter}");
                    let mark = options.mark_of(call, program, known, &name)?;
                    let rest = &text[at + letter.len_utf8()..];
                    let value = Some(rest).filter(|rest| mark.is_some() && !rest.is_empty());
                    options.add(call, &name, mark, value, &mut words)?;
                    if mark.is_some() {
                        break;
                    }
                }
            }
        }
        Ok(options)
    }

    /// For a program whose every option matters: one that is not known is red, and no model's to judge.
    pub fn strict(call: &mut Call, program: &str, known: &[&str], words: &[Word]) -> Checked<Self> {
        let options = Self::parse(call, program, known, words)?;
        if options.has_unknown {
            call.findings.keep_from_model();
        }
        Ok(options)
    }

    pub fn has(&self, names: &str) -> bool {
        self.given.iter().any(|(name, _)| has(names, name))
    }

    pub fn values<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a Word> {
        self.given.iter().filter(|(name, _)| has(names, name)).filter_map(|it| it.1.as_ref())
    }

    /// Takes a pattern or a script off the front of the operands.
    pub fn take_text(&mut self) -> Checked<Option<Word>> {
        let text = (!self.operands.is_empty()).then(|| self.operands.remove(0));
        text.iter().try_for_each(stays_one_word)?;
        Ok(text)
    }

    fn mark_of(
        &mut self,
        call: &mut Call,
        program: &str,
        known: &[&str],
        name: &str,
    ) -> Checked<Option<char>> {
        call.tree.spend(1)?;
        let entries = || known.iter().flat_map(|list| list.split_ascii_whitespace());
        let found = entries()
            .find(|entry| entry.strip_suffix(MARKS).unwrap_or(entry) == name && *entry != "-#");
        // A long option may be cut short.
        let is_dangerous = |entry: &str| entry.ends_with('!') && entry.starts_with(name);
        match found {
            Some(entry) if !entry.ends_with('!') => {
                Ok(entry.chars().last().filter(|last| MARKS.contains(last)))
            }
            _ if entries().any(is_dangerous) => Err(Red(format!(
                "With {}, {program} can do more than the gate can check.",
                shown(name)
            ))),
            _ => {
                self.has_unknown = true;
                let name = shown(name);
                call.findings.does_not_know(format!("The gate does not know {name} of {program}."));
                Ok(None)
            }
        }
    }

    fn add<'a>(
        &mut self,
        call: &mut Call,
        name: &str,
        mark: Option<char>,
        attached: Option<&str>,
        words: &mut impl Iterator<Item = &'a Word>,
    ) -> Checked {
        let mut value = attached.map(Word::plain);
        if value.is_none() && matches!(mark, Some('=' | '<' | '>')) {
            let word =
                words.next().ok_or_else(|| Red(format!("{} lacks its value.", shown(name))))?;
            stays_one_word(word)?;
            // Should the program take no value here after all, this would be an option.
            let is_long =
                word.text.strip_prefix("--").is_some_and(|it| it.starts_with(char::is_alphabetic));
            if is_long && !has("-e --regexp --message", name) {
                return Err(Red(format!("{} could be a value or an option.", shown(&word.text))));
            }
            if !self.operands.is_empty() && !word.text.starts_with('-') {
                self.late_values.push(word.clone());
            }
            value = Some(word.clone());
        }
        match (mark, &value) {
            (Some('<'), Some(file)) => call.read(file)?,
            (Some('>'), Some(file)) => call.write(file)?,
            _ => {}
        }
        self.given.push((name.into(), value));
        Ok(())
    }
}

/// Several files in a text's place would shift the words after it.
pub(super) fn stays_one_word(word: &Word) -> Checked {
    if word.matches.is_empty() { Ok(()) } else { word.exact().map(drop) }
}
