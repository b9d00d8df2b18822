//! The Lead's memory: its rows, and the owner's hand in them.

mod proposals;
mod recall;

use std::str::FromStr;

use rusqlite::types::FromSqlError;
use rusqlite::{Connection, Row};

use super::Ledger;
use super::sql::Queries;
use crate::error::{Code, Error, Result};
use crate::key::ItemKey;
use crate::memory::{Terms, Wording, fact};
use crate::redact::Redacted;
use crate::time::Time;
use crate::view::{Memory, MemoryRequest, MemoryState, MemoryTopic};

/// SQL over rows of evidence: two people state the fact, in items by two authors.
const BORNE_OUT: &str = "count(DISTINCT witness) > 1
    AND count(DISTINCT author) FILTER (WHERE witness IS NOT NULL) > 1";

impl Ledger {
    /// Proposals first, then what is kept, then the rest; in each, the latest first.
    pub fn memories(&self, now: Time) -> Result<Vec<Memory>> {
        self.read(|db| {
            let ids: Vec<i64> = db.column(
                "SELECT id FROM memories ORDER BY state = 'proposed' AND lapses_at > ? DESC,
                     state = 'kept' DESC, updated_at DESC, id DESC",
                [now],
            )?;
            ids.into_iter().map(|id| load_at(db, id, now)).collect()
        })
    }

    pub fn change_memory(&self, request: &MemoryRequest, now: Time) -> Result<Memory> {
        self.write(|db| {
            let id = match *request {
                MemoryRequest::Add { ref text, topic } => {
                    let text = fact(text)?;
                    let id = match twins(db, &text)?.first() {
                        Some(twin) => *twin,
                        None => insert(db, &text, topic, now)?,
                    };
                    let sql = "UPDATE memories SET is_own = 1, topic = ?2 WHERE id = ?1";
                    db.change(sql, (id, topic.as_str()))?;
                    approve(db, id, now)?;
                    id
                }
                MemoryRequest::Edit { id, ref text } => {
                    edit(db, id, &fact(text)?, now)?;
                    id
                }
                MemoryRequest::Approve { id } | MemoryRequest::Restore { id } => {
                    approve(db, id, now)?;
                    id
                }
                MemoryRequest::Retire { id } => {
                    set_state(db, id, MemoryState::Retired, now)?;
                    id
                }
            };
            load_at(db, id, now)
        })
    }
}

/// To edit a proposal is to approve it. What is retired stays so.
fn edit(db: &Connection, id: i64, text: &Redacted, now: Time) -> Result<()> {
    let state = load(db, id)?.state;
    if let Some(twin) = twins(db, text)?.into_iter().find(|twin| *twin != id) {
        let twin = load_at(db, twin, now)?;
        return Err(Error::new(
            Code::BadRequest,
            format!("A {} memory says this already: \"{}\"", twin.state.as_str(), twin.text),
            "Use that one, and retire this one.",
        ));
    }
    db.change(
        "UPDATE memories SET text = ?2, by_owner = 1, updated_at = ?3 WHERE id = ?1",
        (id, &**text, now),
    )?;
    index(db, id, text)?;
    if state == MemoryState::Retired { Ok(()) } else { approve(db, id, now) }
}

fn approve(db: &Connection, id: i64, now: Time) -> Result<()> {
    db.change("UPDATE memories SET by_owner = 1 WHERE id = ?", [id])?;
    set_state(db, id, MemoryState::Kept, now)
}

fn set_state(db: &Connection, id: i64, state: MemoryState, now: Time) -> Result<()> {
    let sql = "UPDATE memories SET state = ?2, lapses_at = NULL, updated_at = ?3 WHERE id = ?1";
    db.change(sql, (id, state.as_str(), now)).map(drop)
}

/// As a proposal that has lapsed, until the caller makes more of it.
fn insert(db: &Connection, text: &Redacted, topic: MemoryTopic, now: Time) -> Result<i64> {
    db.change(
        "INSERT INTO memories (text, topic, state, lapses_at, updated_at)
         VALUES (?1, ?2, 'proposed', ?3, ?3)",
        (&**text, topic.as_str(), now),
    )?;
    let id = db.last_insert_rowid();
    index(db, id, text)?;
    Ok(id)
}

fn index(db: &Connection, id: i64, text: &str) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO memory_search (rowid, terms) VALUES (?, ?)";
    db.change(sql, (id, Terms::of(text).list().join(" "))).map(drop)
}

/// The memories that state this fact, the retired first.
fn twins(db: &Connection, text: &str) -> Result<Vec<i64>> {
    let wording = Wording::of(text);
    let sql = "SELECT id, text FROM memories ORDER BY state = 'retired' DESC, id";
    let all: Vec<(i64, String)> = db.rows(sql, [], |row| row.try_into())?;
    Ok(all.into_iter().filter(|it| Wording::of(&it.1).is(&wording)).map(|it| it.0).collect())
}

fn load_at(db: &Connection, id: i64, now: Time) -> Result<Memory> {
    let memory = load(db, id)?;
    Ok(match memory.lapses_at {
        Some(at) if at <= now => Memory { state: MemoryState::Lapsed, lapses_at: None, ..memory },
        _ => memory,
    })
}

fn load(db: &Connection, id: i64) -> Result<Memory> {
    let evidence = db.rows(
        "SELECT i.channel, i.ts FROM memory_evidence e JOIN items i ON i.id = e.item_id
         WHERE e.memory_id = ? ORDER BY e.rowid",
        [id],
        |row| Ok(ItemKey { channel: row.get(0)?, ts: row.get(1)? }),
    )?;
    let memory = db.first("SELECT * FROM memories WHERE id = ?", [id], |row| {
        Ok(Memory {
            id,
            text: row.get("text")?,
            topic: word(row, "topic")?,
            state: word(row, "state")?,
            by_owner: row.get("by_owner")?,
            evidence,
            updated_at: row.get("updated_at")?,
            lapses_at: row.get("lapses_at")?,
        })
    })?;
    memory.ok_or_else(|| {
        let hint = "A proposal goes when its items are purged. Look at the list again.";
        Error::new(Code::NotFound, format!("There is no memory {id}."), hint)
    })
}

fn word<Word: FromStr<Err = Error>>(row: &Row, column: &str) -> rusqlite::Result<Word> {
    Ok(row.get::<_, String>(column)?.parse().map_err(FromSqlError::other)?)
}
