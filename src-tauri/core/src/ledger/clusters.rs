//! Finds an item's cluster. A newcomer is compared with first members only, so nothing chains.
//!
//! `items.cluster` joins reports. What only adds to a report `follows` it instead, and so is shown
//! with its cluster without ever counting on the Board.

mod by_meaning;
mod moves;
mod notes;
mod recent;
pub(super) mod reports;

use std::borrow::Cow;

use chrono::TimeDelta;
use rusqlite::Connection;

pub(super) use self::by_meaning::{perhaps_repeats, place_by_meaning, unite};
pub(super) use self::moves::{leave, set};
pub(super) use self::recent::Recent;
use super::derive::Ahead;
use super::sql::Queries;
use crate::cluster::{likeness, terms};
use crate::error::Result;
use crate::item::Category;
use crate::time::SlackTs;

/// Reports further apart than this are not repeats.
const WINDOW: TimeDelta = TimeDelta::days(30);
/// These three bound the work for one item, however busy the workspace is.
const REPORTS_PER_TERM: u32 = 64;
const REPORTS_LOOKED_AT: usize = 64;
const FOUNDERS_COMPARED: usize = 16;

/// SQL for the cluster that the item `i` is shown in, whether as a report or as a note on one.
pub(super) const SHOWN_CLUSTER: &str = "coalesce(i.cluster,
    (SELECT coalesce(cluster, id) FROM items WHERE id = i.follows),
    (SELECT follows FROM items WHERE follows = i.id))";

/// SQL for the ids of the reports in the shown cluster `?1`.
pub(super) const REPORTS: &str = "SELECT id FROM items WHERE cluster = ?1 OR id = ?1";

/// Where an item stands among the others.
#[derive(Clone, Copy)]
struct Seat {
    id: i64,
    ts: SlackTs,
    workspace: i64,
    cluster: Option<i64>,
    follows: Option<i64>,
    is_noise: bool,
    is_agents: bool,
    is_owners: bool,
}

impl Seat {
    fn of(db: &Connection, id: i64) -> Result<Self> {
        let sql = "SELECT i.ts, c.workspace_id, i.cluster, i.follows, i.category = 'noise',
                       i.cluster_is_set, i.cluster_is_owners
                   FROM items i JOIN channels c ON c.id = i.channel WHERE i.id = ?";
        let (ts, workspace, cluster, follows, is_noise, is_agents, is_owners) =
            db.prepare_cached(sql)?.query_row([id], |row| row.try_into())?;
        Ok(Self { id, ts, workspace, cluster, follows, is_noise, is_agents, is_owners })
    }

    /// The first report of the cluster that it is shown in, or else itself.
    fn head(&self, db: &Connection) -> Result<i64> {
        let report = self.follows.map_or(Ok(*self), |report| Self::of(db, report))?;
        Ok(report.cluster.unwrap_or(report.id))
    }
}

pub(super) fn place(
    db: &Connection,
    item: i64,
    ts: SlackTs,
    text: &str,
    category: Category,
    ahead: &mut Ahead,
) -> Result<()> {
    // The new category is not stored yet.
    let seat = Seat { is_noise: category == Category::Noise, ..Seat::of(db, item)? };
    let terms: Cow<[String]> = match ahead.prepared.terms(text) {
        _ if seat.is_noise => Cow::default(),
        Some(terms) => terms.into(),
        None => terms(text).into(),
    };
    reports::index(db, item, ts, &terms)?;
    if let Some(recent) = &mut ahead.recent {
        recent.add(item, ts, &terms);
    }
    if seat.is_owners {
        return moves::keep(db, &seat);
    }
    if seat.is_noise {
        moves::release(db, &seat)?;
        return notes::place_noise(db, &seat, text);
    }
    if seat.cluster.is_none() && !seat.is_agents {
        let report = match notes::ticket_of_the_same_bot(db, &seat, &terms)? {
            None => notes::post_before(db, &seat, text)?,
            ticket => ticket,
        };
        notes::follow(db, &seat, report)?;
        if report.is_none()
            && let Some(alike) = most_alike(db, &terms, founders(db, &seat, &terms, ahead)?)?
        {
            join(db, item, Seat::of(db, alike)?.head(db)?)?;
        }
    }
    notes::gather(db, &terms)
}

fn join(db: &Connection, item: i64, founder: i64) -> Result<()> {
    let sql = "UPDATE items SET cluster = ?1, follows = NULL WHERE id IN (?1, ?2)";
    db.change(sql, (founder, item)).map(drop)
}

/// The reports that an item may join, the likeliest first: those alone, the first of each cluster,
/// and those that the owner or an agent put in one, whose words may be quite different.
fn founders(db: &Connection, seat: &Seat, terms: &[String], ahead: &mut Ahead) -> Result<Vec<i64>> {
    let span = seat.ts.time() - WINDOW..seat.ts.time() + WINDOW;
    let near = ahead.recent.as_mut().map(|recent| recent.near(db, terms, span.clone()));
    let sharing = match near.transpose()?.flatten() {
        Some(near) => near,
        None => reports::sharing(db, terms, span, REPORTS_PER_TERM)?,
    };
    let mut founders = Vec::new();
    for report in sharing.into_iter().filter(|id| *id != seat.id).take(REPORTS_LOOKED_AT) {
        let report = Seat::of(db, report)?;
        let is_vouched_for = report.is_owners || report.is_agents;
        let founder = report.cluster.filter(|_| !is_vouched_for).unwrap_or(report.id);
        if report.workspace == seat.workspace
            && report.follows.is_none()
            && !founders.contains(&founder)
        {
            founders.push(founder);
        }
        if founders.len() == FOUNDERS_COMPARED {
            break;
        }
    }
    Ok(founders)
}

fn most_alike(db: &Connection, terms: &[String], founders: Vec<i64>) -> Result<Option<i64>> {
    let mut best = None;
    for founder in founders {
        let Some(score) = likeness(terms, &reports::terms_of(db, founder)?) else { continue };
        // Of two that are as alike, a cluster goes before an item that was split out of it.
        let rank = (score, Seat::of(db, founder)?.cluster.is_some());
        if best.is_none_or(|(best, _)| rank > best) {
            best = Some((rank, founder));
        }
    }
    Ok(best.map(|(_, founder)| founder))
}
