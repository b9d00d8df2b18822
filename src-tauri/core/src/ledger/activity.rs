//! The work log.

use rusqlite::Connection;

use super::Ledger;
use super::sql::Queries;
use crate::error::Result;
use crate::key::ItemKey;
use crate::redact::Redacted;
use crate::time::Time;
use crate::view::{Activity, ActivityKind};

const ENTRIES_KEPT: i64 = 50_000;

impl Ledger {
    pub fn log(&self, kind: ActivityKind, text: &Redacted, failed: bool, now: Time) -> Result<()> {
        self.write(|db| log(db, kind, text, failed, None, now))
    }

    /// Newest first.
    pub fn activity(&self, before: Option<i64>, limit: u32) -> Result<Vec<Activity>> {
        self.read(|db| {
            db.rows(
                "SELECT a.id, a.at, a.kind, a.text, a.failed, i.channel, i.ts
                 FROM activity a LEFT JOIN items i ON i.id = a.item_id
                 WHERE a.id < ? ORDER BY a.id DESC LIMIT ?",
                (before.unwrap_or(i64::MAX), limit),
                |row| {
                    let key = Option::zip(row.get(5)?, row.get(6)?);
                    Ok(Activity {
                        id: row.get(0)?,
                        at: row.get(1)?,
                        kind: row.get(2)?,
                        text: row.get(3)?,
                        failed: row.get(4)?,
                        key: key.map(|(channel, ts)| ItemKey { channel, ts }),
                    })
                },
            )
        })
    }
}

pub(super) fn log(
    db: &Connection,
    kind: ActivityKind,
    text: &Redacted,
    failed: bool,
    item: Option<i64>,
    now: Time,
) -> Result<()> {
    add(db, kind, text, failed, item, now).map(drop)
}

/// The same, for a line that is written again later. Gives its id.
pub(super) fn add(
    db: &Connection,
    kind: ActivityKind,
    text: &Redacted,
    failed: bool,
    item: Option<i64>,
    now: Time,
) -> Result<i64> {
    db.change(
        "INSERT INTO activity (at, kind, text, failed, item_id) VALUES (?, ?, ?, ?, ?)",
        (now, kind, &**text, failed, item),
    )?;
    let id = db.last_insert_rowid();
    db.change("DELETE FROM activity WHERE id <= ?", [id - ENTRIES_KEPT]).map(|_| id)
}
