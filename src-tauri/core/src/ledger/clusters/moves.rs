//! Moves items between clusters, at the owner's word or an agent's.

use std::collections::BTreeSet;

use rusqlite::Connection;

use super::{REPORTS, Seat, join, reports};
use crate::error::{Code, Error, Result};
use crate::key::ItemKey;
use crate::ledger::Ledger;
use crate::ledger::sql::{Json, Queries};
use crate::ledger::thread::id_of;
use crate::view::Regrouped;

impl Ledger {
    /// Sets each item apart. A report's notes go with it, unless they are all that it leaves.
    pub fn split(&self, keys: &[ItemKey]) -> Result<Regrouped> {
        self.write(|db| {
            let mut split = Vec::new();
            for item in ids(db, keys)? {
                let seat = Seat::of(db, item)?;
                let notes = db.column::<i64>("SELECT id FROM items WHERE follows = ?", [item])?;
                if seat.cluster.or(seat.follows).is_some() || !notes.is_empty() {
                    split.push((seat, notes));
                }
            }
            if split.is_empty() {
                let hint = "Only an item that has repeats or notes can be split from them.";
                return Err(Error::new(Code::BadRequest, "That is in no cluster.", hint));
            }
            let items: Vec<i64> = split.iter().map(|(seat, _)| seat.id).collect();
            for cluster in BTreeSet::from_iter(split.iter().filter_map(|(seat, _)| seat.cluster)) {
                // Or the rules could lead those who stay to the one who left.
                pin(db, &db.column(REPORTS, [cluster])?)?;
            }
            part(db, &items)?;
            for (seat, mut apart) in split {
                apart.retain(|_| seat.cluster.is_none());
                apart.push(seat.id);
                pin(db, &apart)?;
                let sql =
                    "UPDATE items SET follows = NULL WHERE id IN (SELECT value FROM json_each(?))";
                db.change(sql, [Json(apart)])?;
            }
            Ok(Regrouped { keys: keys_of(db, &items)?, cluster: None })
        })
    }

    /// Makes one cluster of these items and of all that is clustered with them.
    pub fn merge(&self, keys: &[ItemKey]) -> Result<Regrouped> {
        self.write(|db| {
            let named = ids(db, keys)?;
            if named.len() < 2 {
                let hint = "Name the item that it repeats too.";
                return Err(Error::new(Code::BadRequest, "A merge takes two items or more.", hint));
            }
            let (mut heads, mut workspaces) = (BTreeSet::new(), BTreeSet::new());
            for &item in &named {
                let seat = Seat::of(db, item)?;
                heads.insert(seat.head(db)?);
                workspaces.insert(seat.workspace);
            }
            if workspaces.len() > 1 {
                let hint =
                    "A cluster stays within one. Merge each workspace's items by themselves.";
                return Err(Error::new(
                    Code::BadRequest,
                    "These are in different workspaces.",
                    hint,
                ));
            }
            pin(db, &named)?;
            let mut seats = Vec::new();
            for head in heads {
                pin(db, &db.column(REPORTS, [head])?)?;
                seats.extend(members(db, head)?);
            }
            let cluster = seat_together(db, seats)?;
            Ok(Regrouped { keys: keys_of(db, &named)?, cluster })
        })
    }
}

/// An agent's word that an item repeats another, or none. Says whether that moved it, or why not.
pub fn set(db: &Connection, item: i64, same_as: Option<i64>) -> Result<Result<bool, &'static str>> {
    let seat = Seat::of(db, item)?;
    let other = same_as.map(|other| Seat::of(db, other)).transpose()?;
    let head = other.map(|other| other.head(db)).transpose()?;
    let own = seat.head(db)?;
    if head.map_or(seat.cluster.or(seat.follows).is_none(), |head| head == own) {
        return Ok(Ok(false));
    }
    if seat.is_owners {
        return Ok(Err("the owner has split or merged this item"));
    }
    if other.is_some_and(|other| other.workspace != seat.workspace) {
        return Ok(Err("that item is in another workspace"));
    }
    if head.map(|head| Seat::of(db, head)).transpose()?.is_some_and(|head| head.is_noise) {
        return Ok(Err("that item is noise"));
    }
    part(db, &[item])?;
    db.change("UPDATE items SET cluster_is_set = 1, follows = NULL WHERE id = ?", [item])?;
    if let Some(head) = head {
        join(db, item, head)?;
    }
    Ok(Ok(true))
}

/// For items that are about to be deleted.
pub fn leave(db: &Connection, items: &[i64]) -> Result<()> {
    part(db, items)?;
    items.iter().try_for_each(|&item| reports::index(db, item, Seat::of(db, item)?.ts, &[]))
}

/// What the rules or an agent had placed is noise now.
pub(super) fn release(db: &Connection, seat: &Seat) -> Result<()> {
    if seat.cluster.is_some() {
        part(db, &[seat.id])?;
    }
    if seat.is_agents {
        db.change("UPDATE items SET cluster_is_set = 0 WHERE id = ?", [seat.id])?;
    }
    db.change("UPDATE items SET follows = NULL WHERE follows = ?", [seat.id]).map(drop)
}

/// What the owner has placed stays whatever its verdict, but counts only while it is no noise.
pub(super) fn keep(db: &Connection, seat: &Seat) -> Result<()> {
    if seat.cluster.is_some() && !seat.is_noise {
        return Ok(());
    }
    let mut seats = members(db, seat.head(db)?)?;
    seats.retain(|other| other.id != seat.id);
    seats.push(*seat);
    seat_together(db, seats).map(drop)
}

/// The reports of a cluster, and their notes.
fn members(db: &Connection, head: i64) -> Result<Vec<Seat>> {
    let sql = format!("{REPORTS} UNION SELECT id FROM items WHERE follows IN ({REPORTS})");
    db.column(&sql, [head])?.into_iter().map(|id| Seat::of(db, id)).collect()
}

/// Gives the cluster's id, which is that of its earliest report.
fn seat_together(db: &Connection, mut seats: Vec<Seat>) -> Result<Option<i64>> {
    seats.sort_by_key(|seat| (seat.ts, seat.id));
    let is_report = |seat: &&Seat| !seat.is_noise && (seat.is_owners || seat.follows.is_none());
    let reports: BTreeSet<i64> = seats.iter().filter(is_report).map(|seat| seat.id).collect();
    let Some(head) = seats.iter().find(is_report).or(seats.first()) else { return Ok(None) };
    for seat in &seats {
        let (cluster, follows) = if reports.contains(&seat.id) || seat.id == head.id {
            ((reports.len() > 1).then_some(head.id), None)
        } else {
            (None, seat.follows.filter(|report| reports.contains(report)).or(Some(head.id)))
        };
        if (cluster, follows) != (seat.cluster, seat.follows) {
            let sql = "UPDATE items SET cluster = ?, follows = ? WHERE id = ?";
            db.change(sql, (cluster, follows, seat.id))?;
        }
    }
    if !head.is_noise {
        reports::index_if_missing(db, head.id, head.ts)?;
    }
    Ok(Some(head.id))
}

/// Takes reports out of their clusters. One that loses its first stays together, under the
/// earliest that is left.
fn part(db: &Connection, items: &[i64]) -> Result<()> {
    let mut left = Vec::new();
    for &item in items {
        if let Some(cluster) = Seat::of(db, item)?.cluster {
            db.change("UPDATE items SET cluster = NULL WHERE id = ?", [item])?;
            left.push((cluster, item));
        }
    }
    left.sort_unstable();
    for left in left.chunk_by(|a, b| a.0 == b.0) {
        let cluster = left[0].0;
        let first = db.first(
            "SELECT id, ts, count(*) OVER () FROM items WHERE cluster = ?1 ORDER BY id <> ?1, ts",
            [cluster],
            |row| <(i64, _, u32)>::try_from(row),
        )?;
        let Some((first, ts, members)) = first else { continue };
        db.change(
            "UPDATE items SET cluster = ?2 WHERE cluster = ?1 AND cluster IS NOT ?2",
            (cluster, (members > 1).then_some(first)),
        )?;
        for (_, item) in left {
            // The owner merged these notes with the cluster, not with that one report.
            let sql = "UPDATE items SET follows = ? WHERE follows = ? AND cluster_is_owners";
            db.change(sql, (first, item))?;
        }
        reports::index_if_missing(db, first, ts)?;
    }
    Ok(())
}

fn pin(db: &Connection, items: &[i64]) -> Result<()> {
    let sql = "UPDATE items SET cluster_is_owners = 1 WHERE id IN (SELECT value FROM json_each(?))";
    db.change(sql, [Json(items)]).map(drop)
}

fn ids(db: &Connection, keys: &[ItemKey]) -> Result<Vec<i64>> {
    let mut ids = keys.iter().map(|key| id_of(db, key)).collect::<Result<Vec<_>>>()?;
    let mut seen = BTreeSet::new();
    ids.retain(|id| seen.insert(*id));
    Ok(ids)
}

fn keys_of(db: &Connection, items: &[i64]) -> Result<Vec<ItemKey>> {
    db.rows(
        "SELECT i.channel, i.ts FROM json_each(?) k CROSS JOIN items i ON i.id = k.value
         ORDER BY k.key",
        [Json(items)],
        |row| Ok(ItemKey { channel: row.get(0)?, ts: row.get(1)? }),
    )
}
