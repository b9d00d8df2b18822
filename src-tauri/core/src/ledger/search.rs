//! The full-text index, and what the owner types as a query on it.

mod by_meaning;
mod operators;
mod states;
mod typed;

use icu_normalizer::ComposingNormalizerBorrowed;
use rusqlite::Connection;

pub(super) use self::operators::{channels, people};
use self::typed::Typed;
use super::Prepared;
use super::items::Conditions;
use super::sql::{Json, Queries};
use super::thread::Thread;
use crate::error::Result;
use crate::key::ChannelId;
use crate::mrkdwn::{self, Names};
use crate::view::Filter;

/// Words past this many are not looked for; a pasted paragraph is found by its start.
const MOST_TERMS: usize = 64;

pub(super) fn index(db: &Connection, item: i64, document: &str) -> Result<()> {
    db.change("INSERT OR REPLACE INTO search (rowid, thread) VALUES (?, ?)", (item, document))?;
    Ok(())
}

pub(super) fn document(thread: &Thread, prepared: &Prepared) -> String {
    let mut document = String::new();
    for message in thread.all() {
        if let Some(author) = thread.names.get(&message.user) {
            push_usual_words(&mut document, author);
        }
        match prepared.words(&message.text) {
            Some(words) => document.push_str(words),
            None => document.push_str(&words(&message.text, &thread.names)),
        }
    }
    document
}

/// One message's part of a document.
pub(super) fn words(text: &str, names: &Names) -> String {
    let mut words = String::with_capacity(text.len() + 1);
    push_usual_words(&mut words, &mrkdwn::plain(text, names));
    words
}

/// Full-width letters and half-width kana are found by their usual forms.
fn push_usual_words(words: &mut String, text: &str) {
    push_words(words, &ComposingNormalizerBorrowed::new_nfkc().normalize(text));
}

impl Filter {
    /// What is left of its search without the operators. A phrase keeps its quotes.
    pub fn free_words(&self) -> String {
        Typed::read(&self.search).words
    }
}

/// Adds a search's operators to the conditions. Gives the FTS5 query for its words, unless it has
/// only operators.
pub(super) fn narrow(
    db: &Connection,
    search: &str,
    hidden: &[ChannelId],
    conditions: &mut Conditions,
) -> Result<Option<String>> {
    let Typed { clauses, words } = Typed::read(search);
    operators::apply(db, &clauses, hidden, conditions)?;
    (clauses.is_empty() || !words.is_empty()).then(|| query(db, &words, hidden)).transpose()
}

/// The FTS5 query for free words, in which nothing is an operator. Where whole words find
/// nothing outside the hidden channels, the last one is taken as unfinished.
fn query(db: &Connection, typed: &str, hidden: &[ChannelId]) -> Result<String> {
    let phrases: Vec<String> = typed
        .split(['"', '“', '”'])
        .enumerate()
        .flat_map(
            |(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
        )
        .filter(|phrase| phrase.chars().any(char::is_alphanumeric))
        .take(MOST_TERMS)
        .map(|phrase| {
            let mut words = String::new();
            push_words(&mut words, phrase);
            // A Korean word carries its particle, whichever that is.
            let is_korean = phrase.ends_with(|c| matches!(c, '\u{ac00}'..='\u{d7af}'));
            format!("\"{words}\"{}", if is_korean { "*" } else { "" })
        })
        .collect();
    if phrases.is_empty() {
        return Ok("\"\"".into());
    }
    let whole = phrases.join(" ");
    let found = db.value(
        "SELECT EXISTS (SELECT 1 FROM search s CROSS JOIN items i ON i.id = s.rowid
             WHERE search MATCH ? AND i.channel NOT IN (SELECT value FROM json_each(?)))",
        (&whole, Json(hidden)),
    )?;
    Ok(if found || whole.ends_with('*') { whole } else { whole + "*" })
}

/// Chinese, Japanese, Thai and its neighbours have no spaces, so each character is made a word.
pub(super) fn push_words(words: &mut String, text: &str) {
    for c in text.chars() {
        match c {
            '\u{0e00}'..='\u{0eff}'
            | '\u{1000}'..='\u{109f}'
            | '\u{1780}'..='\u{17ff}'
            | '々'
            | '\u{3040}'..='\u{30ff}'
            | '\u{3400}'..='\u{9fff}'
            | '\u{20000}'..='\u{3ffff}' => {
                words.extend([' ', c, ' ']);
            }
            '\0' => words.push(' '),
            _ => words.push(c),
        }
    }
    words.push('\n');
}
