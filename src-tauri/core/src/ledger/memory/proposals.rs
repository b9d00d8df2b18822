//! What an agent wishes to remember, and when that is believed.

use chrono::TimeDelta;
use rusqlite::Connection;

use super::{BORNE_OUT, insert, load_at, set_state, twins};
use crate::error::{Code, Error, Result};
use crate::key::ItemKey;
use crate::ledger::Ledger;
use crate::ledger::sql::Queries;
use crate::ledger::thread::{Thread, id_of};
use crate::memory::{Terms, fact};
use crate::mrkdwn;
use crate::redact::Redacted;
use crate::time::Time;
use crate::view::{Memory, MemoryState, MemoryTopic};

const LAPSES_AFTER: TimeDelta = TimeDelta::days(30);
/// How long a proposal that has lapsed can be restored.
const DELETED_AFTER: TimeDelta = TimeDelta::days(90);
const MOST_OPEN: u32 = 100;
/// So that one message cannot fill the list.
const MOST_OPEN_FOR_AN_ITEM: u32 = 5;
/// Of a memory that is kept already.
const MOST_EVIDENCE: usize = 20;

impl Ledger {
    /// An agent's wish to remember what this item shows. The answer has the state of the memory
    /// that it became or joined, but only the text and the item that were given.
    pub fn propose_memory(
        &self,
        text: &Redacted,
        topic: MemoryTopic,
        evidence: &ItemKey,
        now: Time,
    ) -> Result<Memory> {
        let text = fact(text)?;
        self.write(|db| {
            let item = id_of(db, evidence)?;
            let sql = "DELETE FROM memories WHERE state = 'proposed' AND lapses_at <= ?";
            db.change(sql, [now - DELETED_AFTER])?;
            let id = match twins(db, &text)?.first() {
                Some(twin) => *twin,
                None => insert(db, &text, topic, now)?,
            };
            join(db, &load_at(db, id, now)?, item, now)?;
            let (text, evidence) = (text.to_string(), vec![evidence.clone()]);
            Ok(Memory { text, topic, evidence, ..load_at(db, id, now)? })
        })
    }
}

fn join(db: &Connection, memory: &Memory, item: i64, now: Time) -> Result<()> {
    let sql = "SELECT EXISTS (SELECT 1 FROM memory_evidence WHERE memory_id = ? AND item_id = ?)";
    let is_cited: bool = db.value(sql, (memory.id, item))?;
    let terms = Terms::of(&memory.text);
    match memory.state {
        MemoryState::Retired => return Ok(()),
        MemoryState::Kept if memory.evidence.len() >= MOST_EVIDENCE => return Ok(()),
        MemoryState::Lapsed if is_cited => return Ok(()),
        MemoryState::Lapsed => open(db, memory.id, item, now)?,
        MemoryState::Kept | MemoryState::Proposed => {}
    }
    db.change(
        "INSERT INTO memory_evidence (memory_id, item_id, channel, author, witness)
         SELECT ?1, id, channel, user, ?3 FROM items WHERE id = ?2
         ON CONFLICT DO UPDATE SET witness = coalesce(witness, excluded.witness)",
        (memory.id, item, witness(&Thread::load(db, item)?, &terms)),
    )?;
    let sql = format!("SELECT {BORNE_OUT} FROM memory_evidence WHERE memory_id = ?");
    if memory.state == MemoryState::Proposed
        && db.value(&sql, [memory.id])?
        && !resembles_retired(db, &terms)?
    {
        set_state(db, memory.id, MemoryState::Kept, now)?;
    }
    Ok(())
}

/// Starts a proposal's 30 days. Items from before it lapsed no longer count.
fn open(db: &Connection, id: i64, item: i64, now: Time) -> Result<()> {
    let (all, of_item): (u32, u32) = db.query_row(
        "SELECT count(*), count(e.item_id) FROM memories m
         LEFT JOIN memory_evidence e ON e.memory_id = m.id AND e.item_id = ?1
         WHERE m.state = 'proposed' AND m.lapses_at > ?2",
        (item, now),
        |row| row.try_into(),
    )?;
    let full = |cause: String| {
        Err(Error::new(Code::Busy, cause, "Propose no more until the owner has seen to them."))
    };
    if all >= MOST_OPEN {
        return full(format!("{all} proposed memories are waiting."));
    } else if of_item >= MOST_OPEN_FOR_AN_ITEM {
        return full(format!("{of_item} proposed memories rest on this item."));
    }
    db.change("DELETE FROM memory_evidence WHERE memory_id = ?", [id])?;
    let sql = "UPDATE memories SET lapses_at = ?2, updated_at = ?3 WHERE id = ?1";
    db.change(sql, (id, now + LAPSES_AFTER, now)).map(drop)
}

/// Who states the fact best. A model that obeys one message can cite any item, so its word is
/// not taken for it. A bot repeats whatever it is handed.
fn witness(thread: &Thread, fact: &Terms) -> Option<String> {
    let people = thread.all().filter(|message| !message.is_bot && !message.user.is_empty());
    let stating = people.filter_map(|message| {
        let said = Terms::of(&mrkdwn::plain(&message.text, &thread.names));
        Some((fact.stated_in(&said)?, std::cmp::Reverse(message.ts), &message.user))
    });
    stating.max().map(|(_, _, user)| user.clone())
}

/// Other words must not bring back what the owner retired, so such a proposal waits for them.
fn resembles_retired(db: &Connection, fact: &Terms) -> Result<bool> {
    let retired: Vec<String> =
        db.column("SELECT text FROM memories WHERE state = 'retired'", [])?;
    Ok(retired.iter().any(|text| Terms::of(text).resembles(fact)))
}
