//! Messages in the order in which they were stored, for all who must miss none that is read late.

use rusqlite::Connection;

use super::sql::Queries;
use crate::error::Result;
use crate::time::SlackTs;

pub(super) fn are_read(db: &Connection) -> Result<bool> {
    db.value("SELECT EXISTS (SELECT 1 FROM readers)", [])
}

pub(super) fn note(db: &Connection, item: i64, ts: SlackTs) -> Result<()> {
    db.change("INSERT INTO arrivals (item_id, ts) VALUES (?, ?)", (item, ts)).map(drop)
}

pub(super) fn newest(db: &Connection) -> Result<i64> {
    db.value("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'arrivals'", [])
}

/// The last that this reader has dealt with, if it reads them.
pub(super) fn place_of(db: &Connection, reader: &str) -> Result<Option<i64>> {
    db.first("SELECT arrival FROM readers WHERE name = ?", [reader], |row| row.get(0))
}

/// A new reader starts with the next one.
pub(super) fn join(db: &Connection, reader: &str) -> Result<()> {
    db.change("INSERT OR IGNORE INTO readers VALUES (?, ?)", (reader, newest(db)?)).map(drop)
}

pub(super) fn pass(db: &Connection, reader: &str, arrival: i64) -> Result<()> {
    db.change(
        "UPDATE readers SET arrival = ?2 WHERE name = ?1 AND arrival < ?2",
        (reader, arrival),
    )?;
    drop_passed(db)
}

pub(super) fn leave(db: &Connection, reader: &str) -> Result<()> {
    db.change("DELETE FROM readers WHERE name = ?", [reader])?;
    drop_passed(db)
}

fn drop_passed(db: &Connection) -> Result<()> {
    let sql =
        "DELETE FROM arrivals WHERE id <= (SELECT coalesce(min(arrival), 1 << 62) FROM readers)";
    db.change(sql, []).map(drop)
}
