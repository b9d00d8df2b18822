//! Repeats that share few words, as the encoder finds them.
//!
//! Nearness is mostly topic: two faults of one feature are often nearer than two wordings of one
//! fault. So only a close paraphrase joins a cluster, and the rest is put to the owner.

use rusqlite::Connection;

use super::{Seat, WINDOW, join, reports};
use crate::error::Result;
use crate::ledger::meanings::near_item;
use crate::ledger::sql::Queries;

const PARAPHRASE: f32 = 0.75;
const NEAR: f32 = 0.5;

const COMPARED: usize = 16;
const SUGGESTED: usize = 3;

pub fn place_by_meaning(db: &Connection, item: i64) -> Result<()> {
    let terms = reports::terms_of(db, item)?;
    let near = near_item(db, item, |at| at - WINDOW..at + WINDOW, PARAPHRASE)?;
    for (other, _) in near.into_iter().take(COMPARED) {
        // A first report only, so that nothing chains. One bot's posts are near by their form.
        let sql = "SELECT a.category = b.category AND a.user <> b.user
                       AND coalesce(b.cluster, b.id) = b.id
                   FROM items a, items b WHERE a.id = ? AND b.id = ?";
        let theirs = reports::terms_of(db, other)?;
        if terms.len().min(theirs.len()) >= 2
            && db.value(sql, (item, other))?
            && !Seat::of(db, other)?.is_owners
            && unite(db, item, other)?
        {
            break;
        }
    }
    Ok(())
}

/// Puts a report that stands alone in another's cluster, unless somebody has placed it.
pub fn unite(db: &Connection, item: i64, other: i64) -> Result<bool> {
    let (seat, other) = (Seat::of(db, item)?, Seat::of(db, other)?);
    let is_free = seat.cluster.or(seat.follows).is_none() && !seat.is_owners && !seat.is_agents;
    let head = other.head(db)?;
    let may_join = is_free && are_reports_of_one_workspace(&seat, &other) && head != item;
    if may_join {
        join(db, item, head)?;
    }
    Ok(may_join)
}

/// Reports outside the item's cluster that may be the same, the nearest first.
pub fn perhaps_repeats(db: &Connection, item: i64) -> Result<Vec<i64>> {
    let seat = Seat::of(db, item)?;
    let (mut heads, mut found) = (vec![seat.head(db)?], Vec::new());
    for (other, _) in
        near_item(db, item, |at| at - WINDOW..at + WINDOW, NEAR)?.iter().take(COMPARED)
    {
        let other = Seat::of(db, *other)?;
        let (head, were_parted) = (other.head(db)?, seat.is_owners && other.is_owners);
        if are_reports_of_one_workspace(&seat, &other) && !were_parted && !heads.contains(&head) {
            heads.push(head);
            found.push(other.id);
        }
    }
    found.truncate(SUGGESTED);
    Ok(found)
}

fn are_reports_of_one_workspace(a: &Seat, b: &Seat) -> bool {
    a.workspace == b.workspace && !a.is_noise && !b.is_noise
}
