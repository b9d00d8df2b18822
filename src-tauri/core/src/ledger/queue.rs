//! Puts work in the crew's queue. No item is in two runs that the owner waits for.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use rusqlite::Connection;

use super::findings::{self, STALE_REPLIES};
use super::sql::{Json, Queries};
use super::thread::id_of;
use super::{Ledger, runs, withheld};
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::repository::Repository;
use crate::run::{Job, Run};
use crate::time::Time;

const REANALYZE_AGAIN_AFTER: TimeDelta = TimeDelta::minutes(10);
/// Items in an investigation that the Lead asks for, and how many of those may wait.
const MOST_SENT: u32 = 5;
const MOST_SENT_RUNS: usize = 3;

/// One item of an ask.
#[derive(Debug, Clone)]
pub struct Order {
    pub key: ItemKey,
    /// For an investigation.
    pub repositories: Vec<Repository>,
}

/// Who may read an item: its workspace, and its channel unless that is public.
type Audience = (i64, Option<ChannelId>);

impl Ledger {
    /// The owner's ask. Items of different audiences get runs of their own, so that what is
    /// written on one cannot draw on a more private one.
    pub fn queue(&self, job: Job, orders: &[Order], most: usize, now: Time) -> Result<Vec<Run>> {
        self.write(|db| {
            let mut queued = Vec::new();
            for ((_, repositories), items) in grouped(db, orders)? {
                for items in items.chunks(most.max(1)) {
                    let run = insert(db, job, true, &repositories, now)?;
                    give(db, run, job, items)?;
                    queued.push(runs::load(db, run)?);
                }
            }
            Ok(queued)
        })
    }

    /// The Lead's ask, which fills up those that are waiting. Gives how many items were taken.
    pub fn send_investigator(&self, orders: &[Order], now: Time) -> Result<usize> {
        self.write(|db| {
            let mut taken = 0;
            for ((audience, repositories), items) in grouped(db, orders)? {
                for item in items {
                    if let Some(run) = sent_run_with_room(db, &audience, &repositories, now)? {
                        give(db, run, Job::Investigate, &[item])?;
                        taken += 1;
                    }
                }
            }
            Ok(taken)
        })
    }

    /// Work that nobody asked for.
    pub fn queue_unasked(&self, job: Job, items: &[i64], now: Time) -> Result<Run> {
        self.write(|db| {
            let run = insert(db, job, false, &[], now)?;
            give(db, run, job, items)?;
            runs::load(db, run)
        })
    }

    /// Fails while drafts of a recent Re-analyze have not moved.
    pub fn may_reanalyze(&self, now: Time) -> Result<()> {
        let sql = format!(
            "SELECT EXISTS (SELECT 1 FROM runs r JOIN findings f ON f.run_id = r.id
                 JOIN items i ON i.id = f.item_id
                 WHERE r.job = 'reanalyze' AND r.queued_at BETWEEN ?1 AND ?2
                     AND r.state IN ('queued', 'running', 'done')
                     AND i.draft_at <= r.queued_at AND {STALE_REPLIES} > 0)"
        );
        if self.read(|db| db.value(&sql, (now - REANALYZE_AGAIN_AFTER, now)))? {
            return Err(Error::new(
                Code::Busy,
                "The Lead has not rewritten all the drafts of the last Re-analyze.",
                "Press again once it has, or ten minutes after the last press.",
            ));
        }
        Ok(())
    }
}

fn sent_run_with_room(
    db: &Connection,
    audience: &Audience,
    repositories: &[Repository],
    now: Time,
) -> Result<Option<i64>> {
    let waiting: Vec<(i64, i64, bool)> = db.rows(
        "SELECT r.id, min(i.item_id), r.repositories = ? AND count(*) < ? FROM runs r
         JOIN run_items i ON i.run_id = r.id
         WHERE r.state = 'queued' AND r.job = 'investigate' AND NOT r.by_owner GROUP BY r.id",
        (Json(repositories), MOST_SENT),
        |row| row.try_into(),
    )?;
    for &(run, item, has_room) in &waiting {
        if has_room && audience_of(db, item)? == *audience {
            return Ok(Some(run));
        }
    }
    let start = || insert(db, Job::Investigate, false, repositories, now);
    (waiting.len() < MOST_SENT_RUNS).then(start).transpose()
}

type Groups = BTreeMap<(Audience, Vec<Repository>), Vec<i64>>;

/// Without what is withheld or in hand already, which is an error if nothing else is left.
fn grouped(db: &Connection, orders: &[Order]) -> Result<Groups> {
    let (withheld, mut groups, mut refusal) = (withheld::channels(db)?, Groups::new(), None);
    for Order { key, repositories } in orders {
        let item = id_of(db, key)?;
        if withheld.contains(&key.channel) {
            refusal = Some(is_withheld());
        } else if findings::work(db, item)?.is_some_and(|work| work.state.is_active()) {
            let hint = "Wait for its result, or stop that run.";
            refusal = Some(Error::new(Code::Busy, "The crew is working on this already.", hint));
        } else {
            let items = groups.entry((audience_of(db, item)?, repositories.clone())).or_default();
            if !items.contains(&item) {
                items.push(item);
            }
        }
    }
    refusal.filter(|_| groups.is_empty()).map_or(Ok(groups), Err)
}

pub(super) fn is_withheld() -> Error {
    Error::new(
        Code::NotAllowed,
        "This channel is never sent to a model.",
        "To change that, take it out of `no_model_channels` in Settings.",
    )
}

pub(super) fn audience_of(db: &Connection, item: i64) -> Result<Audience> {
    let sql = "SELECT c.workspace_id, iif(c.kind = 'public', NULL, c.id)
               FROM items i JOIN channels c ON c.id = i.channel WHERE i.id = ?";
    Ok(db.prepare_cached(sql)?.query_row([item], |row| row.try_into())?)
}

pub(super) fn insert(
    db: &Connection,
    job: Job,
    by_owner: bool,
    repositories: &[Repository],
    now: Time,
) -> Result<i64> {
    db.value(
        "INSERT INTO runs (job, state, by_owner, repositories, queued_at)
         VALUES (?, 'queued', ?, ?, ?) RETURNING id",
        (job, by_owner, Json(repositories), now),
    )
}

pub(super) fn give(db: &Connection, run: i64, job: Job, items: &[i64]) -> Result<()> {
    for &item in items {
        db.change("INSERT OR IGNORE INTO run_items (run_id, item_id) VALUES (?, ?)", (run, item))?;
        if job.is_shown_on_rows() {
            findings::set(db, item, "run_id", run)?;
            findings::set(db, item, "outcome", None::<String>)?;
        }
    }
    Ok(())
}
