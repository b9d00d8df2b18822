//! What waits for the crew unasked: news for the Lead, and flags for the Thread Watcher.

use chrono::TimeDelta;
use rusqlite::Connection;

use super::agents::guards::OWNERS_TO_CLOSE;
use super::sql::{Json, Queries};
use super::{Ledger, withheld};
use crate::error::Result;
use crate::run::{Job, Run};
use crate::time::Time;

/// Switching the crew on must not send it through months of messages.
pub(super) const RECENT: TimeDelta = TimeDelta::days(7);
const TRIES: u32 = 3;
const TRY_AGAIN_AFTER: TimeDelta = TimeDelta::minutes(30);

/// SQL for an item `i` whose news the Lead should see, where `?1` is the start of what is recent.
pub(super) const HAS_NEWS: &str = "i.moved_at > ?1 AND i.last_activity > ?1
    AND i.judged_by <> 'owner' AND i.status <> 'resolved' AND i.handled IS NULL
    AND NOT i.is_muted";

#[derive(Debug, Default)]
pub struct Waiting {
    /// The next batch. It is from one workspace, and all public or all not.
    pub items: Vec<i64>,
    /// When what is left over may be tried again.
    pub again_at: Option<Time>,
}

impl Ledger {
    /// The most urgent go first, and then the oldest.
    pub fn waiting(&self, job: Job, most: usize, now: Time) -> Result<Waiting> {
        let (index, condition) = match job {
            Job::Watch => (
                "items_listed",
                format!(
                    "i.is_listed AND i.stirred_at > ?1 AND i.last_activity > ?1 AND i.as_of IS NULL
                     AND i.resolved_by IS NOT NULL AND NOT ({OWNERS_TO_CLOSE} OR i.call IS NOT NULL)"
                ),
            ),
            _ => ("items_moved", HAS_NEWS.into()),
        };
        let sql = format!(
            "SELECT i.id, c.workspace_id, c.kind = 'public', a.at
             FROM items i INDEXED BY {index} JOIN channels c ON c.id = i.channel
             LEFT JOIN attempts a ON a.item_id = i.id AND a.job = ?2 AND a.mark = {}
             WHERE {condition} AND coalesce(a.count, 0) < {TRIES}
                 AND c.id NOT IN (SELECT value FROM json_each(?3))
             ORDER BY min(i.priority, 'p2'), i.ts",
            mark(job)
        );
        let rows: Vec<(i64, i64, bool, Option<Time>)> = self.read(|db| {
            db.rows(&sql, (now - RECENT, job, Json(withheld::channels(db)?)), |row| row.try_into())
        })?;
        let (mut waiting, mut audience) = (Waiting::default(), None);
        for (item, workspace, is_public, tried_at) in rows {
            let again_at = tried_at.filter(|at| *at <= now).map(|at| at + TRY_AGAIN_AFTER);
            if let Some(again_at) = again_at.filter(|at| *at > now) {
                waiting.again_at = Some(waiting.again_at.map_or(again_at, |at| at.min(again_at)));
            } else if *audience.get_or_insert((workspace, is_public)) == (workspace, is_public) {
                waiting.items.push(item);
            }
        }
        waiting.items.truncate(most);
        Ok(waiting)
    }

    /// Gives every item its tries back.
    pub fn forget_attempts(&self) -> Result<()> {
        self.write(|db| db.change("DELETE FROM attempts", []).map(drop))
    }
}

fn mark(job: Job) -> &'static str {
    if job == Job::Watch { "i.resolved_by" } else { "i.moved_at" }
}

pub(super) fn note_news(db: &Connection, item: i64, now: Time) -> Result<()> {
    db.change("UPDATE items SET moved_at = ?2 WHERE id = ?1", (item, now)).map(drop)
}

/// Counts a try against each item that a run was about and has left as it was.
pub(super) fn charge(db: &Connection, run: &Run, now: Time) -> Result<()> {
    if !matches!(run.job, Job::Triage | Job::Watch) {
        return Ok(());
    }
    let mark = mark(run.job);
    // News that came during the run has not been tried.
    let sql = format!(
        "INSERT INTO attempts (item_id, job, mark, count, at)
         SELECT i.id, ?2, {mark}, 1, ?3 FROM run_items r JOIN items i ON i.id = r.item_id
         WHERE r.run_id = ?1 AND {mark} IS NOT NULL AND (?2 = 'watch' OR i.moved_at <= ?4)
         ON CONFLICT DO UPDATE SET count = iif(mark = excluded.mark, count + 1, 1),
             mark = excluded.mark, at = ?3"
    );
    db.change(&sql, (run.id, run.job, now, run.started_at.unwrap_or(now))).map(drop)
}
