//! An outage that several people report within minutes is a p0, however calmly each puts it.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use rusqlite::Connection;

use super::clusters;
use super::derive::{Change, derive};
use super::sql::Queries;
use crate::error::Result;
use crate::time::{SlackTs, Time};
use crate::triage;

const PEOPLE: usize = 3;
const MINUTES: i64 = 15;

/// Bounds the work where hundreds report it.
const REPORTS_COUNTED: u32 = 50;

pub(super) fn reason(people: u32) -> String {
    format!("{people} people reported an outage within minutes")
}

/// Looks around an item that has just changed.
pub(super) fn notice(db: &Connection, item: i64, now: Time) -> Result<()> {
    let sql = "SELECT i.ts, c.workspace_id FROM items i JOIN channels c ON c.id = i.channel
               WHERE i.id = ? AND i.sounds_like_outage AND i.outage_people IS NULL";
    let Some((ts, workspace)) = db.first(sql, [item], |row| <(SlackTs, i64)>::try_from(row))?
    else {
        return Ok(());
    };
    let window = TimeDelta::minutes(MINUTES);
    let (from, until) = (ts.time() - window, ts.time() + window);
    let reports: Vec<(i64, String, bool)> = db.rows(
        "SELECT i.id, i.user, i.outage_people IS NULL
         FROM items i INDEXED BY items_like_outages JOIN channels c ON c.id = i.channel
         WHERE i.sounds_like_outage AND i.ts BETWEEN ?1 AND ?2 AND c.workspace_id = ?3
             AND (i.category <> 'noise' OR i.judged_by = 'builtin')
         ORDER BY abs(i.ts - ?4) LIMIT ?5",
        (from, until, workspace, ts, REPORTS_COUNTED),
        |row| row.try_into(),
    )?;
    let mut people = BTreeSet::new();
    for (report, user, _) in &reports {
        people.insert(user.clone());
        let replies: Vec<(String, String)> = db.rows(
            "SELECT m.user, m.text FROM messages m JOIN items i ON i.id = m.item_id
             WHERE i.id = ? AND m.ts > i.ts AND m.ts <= ? AND m.state = 'present' AND NOT m.is_bot",
            (report, until),
            |row| row.try_into(),
        )?;
        people.extend(replies.into_iter().filter(|it| triage::has_it_too(&it.1)).map(|it| it.0));
    }
    if people.len() < PEOPLE {
        return Ok(());
    }
    let known = reports.iter().find(|(.., is_new)| !is_new);
    let first = known.or(reports.iter().min()).map_or(item, |(first, ..)| *first);
    let new = || reports.iter().filter(|(.., is_new)| *is_new).map(|(report, ..)| *report);
    for report in new() {
        db.change(
            "UPDATE items SET outage_people = ? WHERE id = ?",
            (people.len() as u32, report),
        )?;
        derive(db, report, &Change { rejudge: true, ..Change::default() }, now)?;
    }
    new().try_for_each(|report| clusters::unite(db, report, first).map(drop))
}
