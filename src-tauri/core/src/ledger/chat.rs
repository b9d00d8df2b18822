//! The chat with the Lead.

use std::sync::LazyLock;

use regex::Regex;
use rusqlite::Connection;

use super::runs::{self, Ending};
use super::sql::{Json, Queries};
use super::thread::id_of;
use super::{Ledger, queue, withheld};
use crate::error::Result;
use crate::key::ItemKey;
use crate::redact::Redacted;
use crate::run::{Job, RunState};
use crate::time::Time;
use crate::view::{ChatPart, Exchange};

const EXCHANGES_KEPT: u32 = 100;

/// With the brackets or backticks that models like to put around one.
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    let key = r"[A-Z][A-Z0-9]{2,24}:[0-9]{9,11}\.[0-9]{6}";
    Regex::new(&format!(r"\[\[{key}\]\]|\[{key}\]|`{key}`|{key}")).expect("a valid pattern")
});

impl Ledger {
    /// Queues a question. One that is `about` an item is not asked if the item is withheld.
    pub fn say(&self, question: &Redacted, about: Option<&ItemKey>, now: Time) -> Result<Exchange> {
        self.write(|db| {
            let withheld = withheld::channels(db)?;
            if about.is_some_and(|key| withheld.contains(&key.channel)) {
                return Err(queue::is_withheld());
            }
            let items: Vec<i64> =
                about.map(|key| id_of(db, key)).into_iter().collect::<Result<_>>()?;
            let run = queue::insert(db, Job::Chat, true, &[], now)?;
            queue::give(db, run, Job::Chat, &items)?;
            db.change(
                "INSERT INTO exchanges (run_id, question, sources) VALUES (?, ?, ?)",
                (run, &**question, Json(items)),
            )?;
            db.change(
                "DELETE FROM exchanges WHERE run_id <=
                     (SELECT run_id FROM exchanges ORDER BY run_id DESC LIMIT 1 OFFSET ?)",
                [EXCHANGES_KEPT],
            )?;
            exchange(db, (run, question.to_string(), String::new()))
        })
    }

    /// Oldest first.
    pub fn chat(&self) -> Result<Vec<Exchange>> {
        self.read(|db| {
            let sql = "SELECT run_id, question, answer FROM exchanges ORDER BY run_id";
            let rows = db.rows(sql, [], |row| row.try_into())?;
            rows.into_iter().map(|row| exchange(db, row)).collect()
        })
    }

    pub fn clear_chat(&self, now: Time) -> Result<()> {
        let stopped = Ending { state: RunState::Stopped, problem: None, is_charged: false };
        self.write(|db| {
            for run in runs::active(db)?.iter().filter(|run| run.job == Job::Chat) {
                runs::end(db, run, &stopped, now)?;
            }
            db.change("DELETE FROM exchanges", []).map(drop)
        })
    }
}

pub(super) fn answer(db: &Connection, run: i64, text: &Redacted, sources: &[i64]) -> Result<()> {
    let sql = "UPDATE exchanges SET answer = ?2, sources = ?3 WHERE run_id = ?1";
    db.change(sql, (run, &**text, Json(sources))).map(drop)
}

fn exchange(db: &Connection, (run, question, answer): (i64, String, String)) -> Result<Exchange> {
    let run = runs::load(db, run)?;
    Ok(Exchange { run, question: parts(db, &question)?, answer: parts(db, &answer)? })
}

/// A key that the ledger does not hold stays text.
fn parts(db: &Connection, text: &str) -> Result<Vec<ChatPart>> {
    let words = |text: &str| (!text.is_empty()).then(|| ChatPart::Text { text: text.into() });
    let (mut parts, mut copied) = (Vec::new(), 0);
    for found in KEY.find_iter(text) {
        let Ok(key) = found.as_str().trim_matches(['[', ']', '`']).parse::<ItemKey>() else {
            continue;
        };
        let sql = "SELECT summary FROM items WHERE channel = ? AND ts = ?";
        if let Some(summary) = db.first(sql, (&key.channel, key.ts), |row| row.get(0))? {
            parts.extend(words(&text[copied..found.start()]));
            parts.push(ChatPart::Item { key, summary });
            copied = found.end();
        }
    }
    parts.extend(words(&text[copied..]));
    Ok(parts)
}
