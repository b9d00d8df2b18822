//! Which memories a model is told of.

use rusqlite::Connection;

use super::{BORNE_OUT, load};
use crate::error::Result;
use crate::key::ChannelId;
use crate::ledger::Ledger;
use crate::ledger::sql::{Json, Queries};
use crate::memory::Terms;
use crate::view::Memory;

impl Ledger {
    /// The kept memories that bear most on a text. None needs an item of a `hidden` channel, and
    /// none names one.
    pub fn recall(&self, text: &str, hidden: &[ChannelId], most: usize) -> Result<Vec<Memory>> {
        let terms = Terms::of(text);
        self.read(|db| {
            let mut recalled = Vec::new();
            for (id, fact) in ranked(db, &terms)? {
                if recalled.len() == most {
                    break;
                }
                if Terms::of(&fact).bears_on(&terms) && stands_without(db, id, hidden)? {
                    let mut memory = load(db, id)?;
                    memory.evidence.retain(|key| !hidden.contains(&key.channel));
                    recalled.push(memory);
                }
            }
            Ok(recalled)
        })
    }
}

fn ranked(db: &Connection, terms: &Terms) -> Result<Vec<(i64, String)>> {
    // A batch has thousands of terms, of which few are in any memory.
    let known: Vec<String> = db.column(
        "SELECT '\"' || term || '\"' FROM memory_terms WHERE term IN (SELECT value FROM json_each(?))",
        [Json(terms.list())],
    )?;
    if known.is_empty() {
        return Ok(Vec::new());
    }
    db.rows(
        "SELECT m.id, m.text FROM memory_search s JOIN memories m ON m.id = s.rowid
         WHERE memory_search MATCH ? AND m.state = 'kept' ORDER BY s.rank, m.updated_at DESC",
        [known.join(" OR ")],
        |row| row.try_into(),
    )
}

/// Whether it would be kept had these channels never been read.
fn stands_without(db: &Connection, id: i64, hidden: &[ChannelId]) -> Result<bool> {
    let sql = format!(
        "SELECT m.is_own OR (m.by_owner AND count(witness) > 0) OR ({BORNE_OUT})
             OR count(e.channel) = (SELECT count(*) FROM memory_evidence WHERE memory_id = ?1)
         FROM memories m LEFT JOIN memory_evidence e
             ON e.memory_id = m.id AND e.channel NOT IN (SELECT value FROM json_each(?2))
         WHERE m.id = ?1"
    );
    db.value(&sql, (id, Json(hidden)))
}
