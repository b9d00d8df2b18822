//! Finds a report's cluster. A newcomer is compared with first members only, so nothing chains.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use chrono::TimeDelta;
use rusqlite::Connection;
use rustc_hash::FxHashMap;

use super::sql::{Json, Queries};
use crate::cluster::{likeness, terms};
use crate::error::Result;
use crate::item::Category;
use crate::time::SlackTs;

/// Reports further apart than this are not repeats.
const WINDOW: TimeDelta = TimeDelta::days(30);
/// These two bound the work for one item, however busy the workspace is.
const FOUNDERS_PER_TERM: u32 = 64;
const FOUNDERS_COMPARED: usize = 16;

pub(super) fn place(
    db: &Connection,
    item: i64,
    ts: SlackTs,
    text: &str,
    category: Category,
) -> Result<()> {
    let sql = "SELECT cluster, cluster_is_set FROM items WHERE id = ?";
    let (cluster, is_set): (Option<i64>, bool) =
        db.prepare_cached(sql)?.query_row([item], |row| row.try_into())?;
    if (cluster.is_some() || is_set) && category != Category::Noise {
        return Ok(());
    }
    withdraw(db, item, ts, cluster)?;
    let terms = if category == Category::Noise { Vec::new() } else { terms(text) };
    if terms.is_empty() {
        return Ok(());
    }
    if let Some(founder) = most_alike(db, ts, &terms)? {
        db.change("UPDATE items SET cluster = ?1 WHERE id IN (?1, ?2)", (founder, item))?;
        return Ok(());
    }
    found(db, item, ts, &terms)
}

/// An agent's word that an item repeats another, or none. Says whether that moved it.
pub(super) fn set(db: &Connection, item: i64, same_as: Option<i64>) -> Result<bool> {
    let cluster_of = |id| db.value::<Option<i64>>("SELECT cluster FROM items WHERE id = ?", [id]);
    let (own, theirs) = (cluster_of(item)?, same_as.map(cluster_of).transpose()?);
    if theirs.map_or(own.is_none(), |theirs| theirs.is_some() && theirs == own) {
        return Ok(false);
    }
    leave(db, &[item])?;
    db.change("UPDATE items SET cluster_is_set = 1 WHERE id = ?", [item])?;
    if let Some(other) = same_as {
        let cluster = cluster_of(other)?.unwrap_or(other);
        db.change("UPDATE items SET cluster = ?1 WHERE id IN (?1, ?2)", (cluster, item))?;
    }
    Ok(true)
}

/// Takes items out of their clusters. A cluster that loses its first item stays
/// together, under the earliest that is left.
pub(super) fn leave(db: &Connection, items: &[i64]) -> Result<()> {
    let mut clusters = BTreeSet::new();
    for &item in items {
        let sql = "SELECT ts, cluster FROM items WHERE id = ?";
        let (ts, cluster): (SlackTs, Option<i64>) =
            db.prepare_cached(sql)?.query_row([item], |row| row.try_into())?;
        clusters.extend(cluster);
        db.change("UPDATE items SET cluster = NULL WHERE id = ? AND cluster IS NOT NULL", [item])?;
        withdraw(db, item, ts, None)?;
    }
    for cluster in clusters {
        let first = db.first(
            "SELECT id, ts, count(*) OVER () FROM items WHERE cluster = ?1 ORDER BY id <> ?1, ts",
            [cluster],
            |row| <(i64, SlackTs, u32)>::try_from(row),
        )?;
        let Some((first, ts, members)) = first else { continue };
        db.change(
            "UPDATE items SET cluster = ?2 WHERE cluster = ?1 AND cluster IS NOT ?2",
            (cluster, (members > 1).then_some(first)),
        )?;
        if terms_of(db, first)?.is_none() {
            let sql = "SELECT text FROM messages WHERE item_id = ? ORDER BY text = '', ts";
            found(db, first, ts, &terms(&db.value::<String>(sql, [first])?))?;
        }
    }
    Ok(())
}

fn found(db: &Connection, item: i64, ts: SlackTs, terms: &[String]) -> Result<()> {
    db.change("INSERT INTO founders (item_id, terms) VALUES (?, ?)", (item, Json(terms)))?;
    for term in terms {
        let sql = "INSERT OR IGNORE INTO founder_terms (term, ts, item_id) VALUES (?, ?, ?)";
        db.change(sql, (term, ts, item))?;
    }
    Ok(())
}

fn withdraw(db: &Connection, item: i64, ts: SlackTs, cluster: Option<i64>) -> Result<()> {
    if let Some(cluster) = cluster {
        // One report alone is no cluster.
        db.change(
            "UPDATE items SET cluster = NULL WHERE cluster = ?2
                 AND (id = ?1 OR (SELECT count(*) FROM items WHERE cluster = ?2) <= 2)",
            (item, cluster),
        )?;
    }
    if let Some(terms) = terms_of(db, item)? {
        for term in terms {
            let sql = "DELETE FROM founder_terms WHERE term = ? AND ts = ? AND item_id = ?";
            db.change(sql, (term, ts, item))?;
        }
        db.change("DELETE FROM founders WHERE item_id = ?", [item])?;
    }
    Ok(())
}

fn most_alike(db: &Connection, ts: SlackTs, terms: &[String]) -> Result<Option<i64>> {
    let mut shared: FxHashMap<i64, u32> = FxHashMap::default();
    for term in terms {
        let founders = db.column::<i64>(
            "SELECT item_id FROM founder_terms WHERE term = ? AND ts BETWEEN ? AND ?
             ORDER BY ts DESC LIMIT +?",
            (term, ts.time() - WINDOW, ts.time() + WINDOW, FOUNDERS_PER_TERM),
        )?;
        for founder in founders {
            *shared.entry(founder).or_default() += 1;
        }
    }
    let mut founders: Vec<(i64, u32)> = shared.into_iter().collect();
    founders.sort_unstable_by_key(|&(founder, shared)| (Reverse(shared), founder));

    let mut best: Option<(f32, i64)> = None;
    for (founder, _) in founders.into_iter().take(FOUNDERS_COMPARED) {
        let score = terms_of(db, founder)?.and_then(|theirs| likeness(terms, &theirs));
        if let Some(score) = score.filter(|score| best.is_none_or(|best| *score > best.0)) {
            best = Some((score, founder));
        }
    }
    Ok(best.map(|best| best.1))
}

fn terms_of(db: &Connection, founder: i64) -> Result<Option<Vec<String>>> {
    let sql = "SELECT terms FROM founders WHERE item_id = ?";
    db.first(sql, [founder], |row| row.get(0).map(|Json(terms)| terms))
}
