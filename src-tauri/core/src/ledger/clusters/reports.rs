//! The index of reports by their terms.

use std::ops::Range;

use rusqlite::Connection;
use rustc_hash::FxHashMap;

use crate::cluster::{LEAST_SHARED, is_ticket, terms, weight};
use crate::error::Result;
use crate::ledger::sql::{Json, Queries};
use crate::time::{SlackTs, Time};

pub const EVER: Range<Time> = Time::from_micros(0)..Time::from_micros(i64::MAX);

/// A ticket is looked for in all time, so its term has no period of its own.
const ALL_TIME: i64 = -1;

/// Some 25 days. The migration that made the table has the same figures.
fn period(at: Time) -> i64 {
    at.micros() >> 41
}

/// With no terms, this takes the item out.
pub fn index(db: &Connection, item: i64, ts: SlackTs, terms: &[String]) -> Result<()> {
    let old = terms_of(db, item)?;
    if old == terms {
        return Ok(());
    }
    let period = |term| if is_ticket(term) { ALL_TIME } else { period(ts.time()) };
    for term in &old {
        let sql =
            "DELETE FROM report_terms WHERE period = ? AND term = ? AND ts = ? AND item_id = ?";
        db.change(sql, (period(term), term, ts, item))?;
    }
    let sql = "INSERT OR IGNORE INTO report_terms (period, term, ts, item_id) VALUES (?, ?, ?, ?)";
    let mut insert = db.prepare_cached(sql)?;
    for term in terms {
        insert.execute((period(term), term, ts, item))?;
    }
    if terms.is_empty() {
        return db.change("DELETE FROM reports WHERE item_id = ?", [item]).map(drop);
    }
    let sql = "INSERT OR REPLACE INTO reports (item_id, terms) VALUES (?, ?)";
    db.change(sql, (item, Json(terms))).map(drop)
}

/// A ledger of an earlier format has no terms for a cluster's later members.
pub(super) fn index_if_missing(db: &Connection, item: i64, ts: SlackTs) -> Result<()> {
    if terms_of(db, item)?.is_empty() {
        index(db, item, ts, &terms(&text_of(db, item)?))?;
    }
    Ok(())
}

pub fn terms_of(db: &Connection, item: i64) -> Result<Vec<String>> {
    let sql = "SELECT terms FROM reports WHERE item_id = ?";
    Ok(db.first(sql, [item], |row| row.get(0).map(|Json(terms)| terms))?.unwrap_or_default())
}

/// The top message, or the first reply where that is gone.
pub(super) fn text_of(db: &Connection, item: i64) -> Result<String> {
    db.value("SELECT text FROM messages WHERE item_id = ? ORDER BY text = '', ts", [item])
}

/// Reports of any workspace that share enough of these terms to be alike, those with most first.
/// Only the newest `per_term` with each term are looked at.
pub fn sharing(
    db: &Connection,
    terms: &[String],
    span: Range<Time>,
    per_term: u32,
) -> Result<Vec<i64>> {
    let mut shared: FxHashMap<i64, f32> = FxHashMap::default();
    // A term that has more reports than are looked at may be shared by any of the others.
    let mut unknown = 0.0;
    let periods = if terms.iter().all(|it| is_ticket(it)) { vec![] } else { periods(db, &span)? };
    for term in terms.iter().filter(|term| weight(term) > 0.0) {
        let mut reports = Vec::<i64>::new();
        for period in if is_ticket(term) { &[ALL_TIME][..] } else { &periods } {
            let left = per_term - reports.len() as u32;
            if left == 0 {
                break;
            }
            reports.extend(db.column::<i64>(
                "SELECT item_id FROM report_terms WHERE period = ? AND term = ? AND ts >= ? AND ts < ?
                 ORDER BY ts DESC LIMIT +?",
                (period, term, span.start, span.end, left),
            )?);
        }
        let weight = weight(term);
        if reports.len() == per_term as usize {
            unknown += weight;
        }
        for report in reports {
            *shared.entry(report).or_default() += weight;
        }
    }
    let mut reports: Vec<_> =
        shared.into_iter().filter(|(_, shared)| shared + unknown >= LEAST_SHARED).collect();
    reports.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    Ok(reports.into_iter().map(|(report, _)| report).collect())
}

/// Those of the span that have reports, newest first.
fn periods(db: &Connection, span: &Range<Time>) -> Result<Vec<i64>> {
    let sql = "SELECT max(period) FROM report_terms WHERE period BETWEEN ? AND ?";
    let (oldest, mut newest, mut periods) = (period(span.start).max(0), period(span.end), vec![]);
    while let Some(period) = db.value::<Option<i64>>(sql, (oldest, newest))? {
        periods.push(period);
        newest = period - 1;
    }
    Ok(periods)
}
