//! The full-text index, and what the owner types as a query on it.

use rusqlite::Connection;

use super::sql::{Json, Queries};
use super::thread::Thread;
use crate::error::Result;
use crate::key::ChannelId;
use crate::mrkdwn;

/// Words past this many are not looked for; a pasted paragraph is found by its start.
const MOST_TERMS: usize = 64;

pub(super) fn index(db: &Connection, item: i64, thread: &Thread) -> Result<()> {
    let mut document = String::new();
    for message in thread.all() {
        if let Some(author) = thread.names.get(&message.user) {
            push_words(&mut document, author);
        }
        push_words(&mut document, &mrkdwn::plain(&message.text, &thread.names));
    }
    db.change("INSERT OR REPLACE INTO search (rowid, thread) VALUES (?, ?)", (item, document))?;
    Ok(())
}

/// The FTS5 query for what was typed, in which nothing is an operator. Where whole words find
/// nothing outside the hidden channels, the last one is taken as unfinished.
pub(super) fn query(db: &Connection, typed: &str, hidden: &[ChannelId]) -> Result<String> {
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
            format!("\"{words}\"")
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
    Ok(if found { whole } else { whole + "*" })
}

/// Chinese, Japanese and Thai have no spaces, so each character is made a word.
pub(super) fn push_words(words: &mut String, text: &str) {
    for c in text.chars() {
        match c {
            '\u{0e00}'..='\u{0e7f}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' => {
                words.extend([' ', c, ' ']);
            }
            '\0' => words.push(' '),
            _ => words.push(c),
        }
    }
    words.push('\n');
}
