//! A session's transcript.

use rusqlite::Connection;
use serde_json::Value;

use super::{SessionRecord, load, states};
use crate::error::Result;
use crate::ledger::sql::{Json, Queries, json};
use crate::ledger::{Ledger, spend};
use crate::redact::redact;
use crate::run::{Spender, Usage};
use crate::session::{CallState, CardState, Entry, Said, prompts};
use crate::time::Time;
use crate::view::Transcript;

/// Of those that go with one turn, the latest.
const MOST_OBSERVED: usize = 50;

impl Ledger {
    /// Those entries that have changed since this revision.
    pub fn transcript(&self, id: i64, since: i64) -> Result<(SessionRecord, Transcript)> {
        self.read(|db| {
            let record = load(db, id)?;
            let sql = "SELECT id, at, said FROM entries WHERE session_id = ? AND revision > ? ORDER BY id";
            let entries = db.rows(sql, (id, since), |row| {
                Ok(Entry { id: row.get("id")?, at: row.get("at")?, said: json(row, "said")? })
            })?;
            let sql = "SELECT revision, read_until FROM sessions WHERE id = ?";
            let (revision, read_until) = db.query_row(sql, [id], |row| row.try_into())?;
            let session = record.session.clone();
            Ok((record, Transcript { session, entries, revision, read_until }))
        })
    }

    pub fn read_session(&self, id: i64, until: i64) -> Result<()> {
        let sql =
            "UPDATE sessions SET read_until = min(?2, (SELECT coalesce(max(id), 0) FROM entries))
                   WHERE id = ?1 AND read_until < ?2";
        self.write(|db| db.change(sql, (id, until)).map(drop))
    }

    /// What a session's task has heard. An entry takes the place of an earlier one in its slot.
    /// A working session's chat reads on by itself, so that only a new message wakes all else.
    pub fn transcribe(
        &self,
        id: i64,
        heard: &[(String, Said)],
        cost_usd: f64,
        now: Time,
    ) -> Result<()> {
        let newest = "SELECT max(id) FROM entries INDEXED BY entries_to_read
                      WHERE session_id = ? AND kind IN ('agent', 'card')";
        let write = |db: &Connection| {
            let before: Option<i64> = db.value(newest, [id])?;
            let sql = "UPDATE sessions SET cost_usd = max(cost_usd + ?2, 0.0), moved_at = ?3
                       WHERE id = ?1 RETURNING by_owner, task <> ''";
            let (by_owner, is_there): (bool, bool) =
                db.query_row(sql, (id, cost_usd, now), |row| row.try_into())?;
            if !by_owner {
                spend::add(db, Spender::Sessions, 0, Usage { cost_usd, ..Usage::default() }, now)?;
            }
            for (slot, said) in heard.iter().filter(|_| is_there) {
                add(db, id, Some(slot), said, now)?;
            }
            match states::is_working(db, id)? {
                true => Ok(db.value::<Option<i64>>(newest, [id])? != before),
                false => close_all(db, id).map(|()| true),
            }
        };
        self.write_telling(|is_news| *is_news, write).map(drop)
    }

    /// Oldest first, with their entries' ids.
    pub fn unanswered_messages(&self, id: i64) -> Result<Vec<(i64, String)>> {
        self.read(|db| unanswered(db, id))
    }

    pub fn note_answered(&self, id: i64, until: i64) -> Result<()> {
        let sql = "UPDATE entries SET is_pending = 0
                   WHERE session_id = ? AND kind IN ('owner', 'colleague') AND is_pending AND id <= ?";
        self.write(|db| db.change(sql, (id, until)).map(drop))
    }
}

/// As the agent is to read them. What is only observed waits for a message that steers.
pub(super) fn unanswered(db: &Connection, id: i64) -> Result<Vec<(i64, String)>> {
    let sql = "SELECT id, said FROM entries
               WHERE session_id = ? AND kind IN ('owner', 'colleague') AND is_pending ORDER BY id DESC";
    let (mut messages, mut observed) = (Vec::new(), 0);
    for (entry, Json(said)) in db.rows::<(i64, Json<Said>)>(sql, [id], |row| row.try_into())? {
        match said {
            Said::Owner { text } => messages.push((entry, text)),
            Said::Colleague { name, text, steers } if steers || observed < MOST_OBSERVED => {
                observed += usize::from(!steers);
                messages.push((entry, prompts::of_colleague(&name, &text, steers)));
            }
            _ => {}
        }
    }
    messages.reverse();
    Ok(if messages.len() > observed { messages } else { Vec::new() })
}

pub(in crate::ledger) fn add(
    db: &Connection,
    session: i64,
    slot: Option<&str>,
    said: &Said,
    now: Time,
) -> Result<i64> {
    let is_pending =
        matches!(said, Said::Owner { .. } | Said::Colleague { .. } | Said::Card { .. });
    db.value(
        "INSERT INTO entries (session_id, slot, at, revision, is_pending, kind, is_open, said)
         VALUES (?1, ?2, ?3, ?4, ?5, ?7 ->> 'kind', ?6, ?7)
         ON CONFLICT DO UPDATE SET revision = ?4, is_open = ?6, said = ?7 RETURNING id",
        (session, slot, now, revise(db, session)?, is_pending, is_open(said), stored(said)),
    )
}

pub(super) fn rewrite(db: &Connection, session: i64, entry: i64, said: &Said) -> Result<()> {
    db.change(
        "UPDATE entries SET revision = ?2, is_open = ?3, is_pending = 0, said = ?4 WHERE id = ?1",
        (entry, revise(db, session)?, is_open(said), stored(said)),
    )?;
    Ok(())
}

/// Cancels its open cards, and ends its running calls.
pub(super) fn close_all(db: &Connection, session: i64) -> Result<()> {
    let sql = "SELECT id, said FROM entries WHERE session_id = ? AND is_open";
    for (entry, Json(mut said)) in
        db.rows::<(i64, Json<Said>)>(sql, [session], |row| row.try_into())?
    {
        match &mut said {
            Said::Card { card } => card.state = CardState::Cancelled,
            Said::Tool { call } => call.state = CallState::Failed,
            _ => {}
        }
        rewrite(db, session, entry, &said)?;
    }
    Ok(())
}

fn revise(db: &Connection, session: i64) -> Result<i64> {
    db.value(
        "UPDATE sessions SET revision = revision + 1 WHERE id = ? RETURNING revision",
        [session],
    )
}

fn is_open(said: &Said) -> bool {
    match said {
        Said::Card { card } => card.state == CardState::Open,
        Said::Tool { call } => call.state == CallState::Running,
        _ => false,
    }
}

/// With every text in it redacted.
pub(super) fn stored(value: &impl serde::Serialize) -> Json<Value> {
    fn clean(value: &mut Value) {
        match value {
            Value::String(text) => *text = redact(text).into(),
            Value::Array(values) => values.iter_mut().for_each(clean),
            Value::Object(fields) => fields.values_mut().for_each(clean),
            _ => {}
        }
    }
    let mut value = serde_json::json!(value);
    clean(&mut value);
    Json(value)
}
