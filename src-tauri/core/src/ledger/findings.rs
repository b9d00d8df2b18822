//! What agents have written on an item, read back.

use rusqlite::Connection;

use super::sql::{Queries, json};
use super::thread::Thread;
use crate::error::{Error, Result};
use crate::findings::Findings;
use crate::item::Judge;
use crate::repository::Repository;
use crate::run::Work;
use crate::time::{SlackTs, Time};

/// SQL for how many replies have overtaken the draft of the item `i`.
pub(super) const STALE_REPLIES: &str = "iif(i.draft = '', 0, (SELECT count(*) FROM messages m
    WHERE m.item_id = i.id AND m.ts > i.draft_seen AND m.state = 'present'))";

#[derive(Default)]
pub(super) struct Byline {
    pub by: Option<Judge>,
    pub at: Option<Time>,
    pub stale_replies: Vec<SlackTs>,
}

pub(super) fn byline(db: &Connection, item: i64, thread: &Thread) -> Result<Byline> {
    let sql = "SELECT draft_by, draft_at, draft_seen FROM items WHERE id = ? AND draft <> ''";
    let byline = db.first(sql, [item], |row| {
        let seen: Option<SlackTs> = row.get(2)?;
        let replies = thread.replies.iter().map(|reply| reply.ts);
        let stale_replies = replies.filter(|ts| seen.is_some_and(|seen| *ts > seen)).collect();
        Ok(Byline { by: row.get(0)?, at: row.get(1)?, stale_replies })
    })?;
    Ok(byline.unwrap_or_default())
}

/// Unless the owner has edited it, or is sending it.
pub(super) fn drop_leads_draft(db: &Connection, item: i64) -> Result<()> {
    let sql = "UPDATE items SET draft = ''
               WHERE id = ? AND draft <> '' AND draft_by = 'lead' AND send_state IS NULL";
    db.change(sql, [item]).map(drop)
}

pub(super) fn load(db: &Connection, item: i64) -> Result<Findings> {
    let sql = "SELECT note, links, investigated_at, hand_off FROM findings WHERE item_id = ?";
    let findings = db.first(sql, [item], |row| {
        Ok(Findings {
            note: row.get("note")?,
            links: json(row, "links")?,
            investigated_at: row.get("investigated_at")?,
            hand_off: json(row, "hand_off")?,
        })
    })?;
    Ok(findings.unwrap_or_default())
}

pub(super) fn is_excluded(db: &Connection, item: i64) -> Result<bool> {
    db.value("SELECT EXISTS (SELECT 1 FROM findings WHERE item_id = ? AND is_excluded)", [item])
}

pub(super) fn searched(db: &Connection, item: i64) -> Result<Vec<Repository>> {
    let sql = "SELECT repositories FROM findings WHERE item_id = ?";
    Ok(db.first(sql, [item], |row| json(row, "repositories"))?.unwrap_or_default())
}

pub(super) fn work(db: &Connection, item: i64) -> Result<Option<Work>> {
    db.first(
        "SELECT r.id, r.job, r.state, r.problem, f.outcome
         FROM findings f JOIN runs r ON r.id = f.run_id WHERE f.item_id = ?",
        [item],
        |row| {
            let problem: Option<Error> = json(row, "problem")?;
            Ok(Work::new(row.get(0)?, row.get(1)?, row.get(2)?, row.get("outcome")?, problem))
        },
    )
}

/// Sets one column of an item's findings.
pub(super) fn set(
    db: &Connection,
    item: i64,
    column: &str,
    value: impl rusqlite::ToSql,
) -> Result<()> {
    let sql = format!(
        "INSERT INTO findings (item_id, {column}) VALUES (?1, ?2)
         ON CONFLICT DO UPDATE SET {column} = ?2"
    );
    db.change(&sql, (item, value))?;
    db.change(
        "UPDATE items SET has_findings = (SELECT links <> '[]' OR hand_off IS NOT NULL
             FROM findings WHERE item_id = ?1) WHERE id = ?1",
        [item],
    )?;
    Ok(())
}
