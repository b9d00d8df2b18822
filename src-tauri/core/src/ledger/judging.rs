//! Gives an item its built-in verdict.

use rusqlite::Connection;

use super::derive::Change;
use super::marks::Marks;
use super::sql::Queries;
use super::thread::{Stored, Thread};
use crate::error::Result;
use crate::item::Judge;
use crate::triage;

/// Gives the built-in verdict, unless a higher judge has spoken. Says if it is surely noise.
pub(super) fn judge(
    db: &Connection,
    item: i64,
    message: &Stored,
    thread: &Thread,
    change: &Change,
    marks: &mut Marks,
) -> Result<bool> {
    let ready = change.prejudged.as_ref().and_then(|it| it.get(&message.text, message.is_bot));
    let verdict =
        ready.unwrap_or_else(|| triage::judge(&message.text, message.is_bot, &thread.names));
    db.change(
        "UPDATE items SET surely_noise = ?3,
             summary = coalesce((SELECT summary FROM findings WHERE item_id = ?1),
                 (SELECT summary FROM inherited WHERE item_id = ?1), ?2)
         WHERE id = ?1",
        (item, &verdict.summary, verdict.surely_noise),
    )?;
    if marks.judged_by == Judge::Builtin {
        marks.category = verdict.category;
        marks.priority = verdict.priority;
        marks.reason = verdict.reason;
    }
    Ok(verdict.surely_noise)
}
