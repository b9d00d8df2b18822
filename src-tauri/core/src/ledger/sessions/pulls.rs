//! Which pull requests are to be read, and what came of it.

use chrono::TimeDelta;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{entries, fixes};
use crate::error::{Error, Result};
use crate::github::PullReading;
use crate::ledger::sql::{Json, Queries};
use crate::ledger::{Ledger, activity, facts};
use crate::redact::redact;
use crate::repository::Repository;
use crate::session::Said;
use crate::time::Time;
use crate::view::ActivityKind;

const READ_EVERY: TimeDelta = TimeDelta::minutes(30);
const REST: TimeDelta = TimeDelta::hours(1);
const TROUBLE: &str = "pulls_trouble";

#[derive(Serialize, Deserialize)]
pub(super) struct Trouble {
    pub problem: Error,
    /// When a rest began, if this calls for one.
    rests_from: Option<Time>,
}

impl Ledger {
    pub fn has_open_pull_requests(&self) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM fixes f JOIN sessions s ON s.id = f.session_id
                       WHERE f.pull_state IN ('open', 'draft') AND NOT s.is_dismissed)";
        self.read(|db| db.value(sql, []))
    }

    /// The one that has waited longest, unless none is due or `gh` rests. It counts as read from now.
    pub fn claim_pull_request(&self, now: Time) -> Result<Option<(Repository, u32)>> {
        let due = |db: &Connection| -> Result<Option<(Repository, u32)>> {
            let rests_from = trouble(db)?.and_then(|it| it.rests_from);
            if rests_from.is_some_and(|from| (from..from + REST).contains(&now)) {
                return Ok(None);
            }
            let sql =
                "SELECT s.repo, f.pull_number FROM fixes f JOIN sessions s ON s.id = f.session_id
                       WHERE f.pull_state IN ('open', 'draft') AND NOT s.is_dismissed
                           AND NOT coalesce(f.pull_checked_at > ?1 AND f.pull_checked_at <= ?2, 0)
                       ORDER BY f.pull_checked_at";
            db.first(sql, (now - READ_EVERY, now), |row| row.try_into())
        };
        if self.read(due)?.is_none() {
            return Ok(None);
        }
        self.write(|db| {
            let Some((repository, number)) = due(db)? else { return Ok(None) };
            let sql = "UPDATE fixes SET pull_checked_at = ?3 WHERE pull_number = ?2
                           AND session_id IN (SELECT id FROM sessions WHERE repo = ?1)";
            db.change(sql, (repository.as_str(), number, now))?;
            Ok(Some((repository, number)))
        })
    }

    pub fn note_pull_request(
        &self,
        repository: &Repository,
        number: u32,
        read: &PullReading,
        now: Time,
    ) -> Result<()> {
        let condition = "s.repo = ? AND f.pull_number = ? AND f.pull_state IN ('open', 'draft')";
        self.write(|db| {
            facts::set(db, TROUBLE, None::<Trouble>)?;
            for before in fixes::select(db, condition, (repository.as_str(), number))? {
                let (session, place) = (before.fix.session, before.fix.number);
                let ended_at = read.state.is_final().then_some(now);
                db.change(
                    "UPDATE fixes SET pull_state = ?3, pull_checks = ?4, pull_head = ?5,
                         pull_failures = ?6, pull_ended_at = ?7 WHERE session_id = ?1 AND number = ?2",
                    (session, place, read.state, read.checks, &read.head, Json(&read.failures), ended_at),
                )?;
                let after = fixes::select(db, "f.session_id = ? AND f.number = ?", (session, place))?;
                let is_new = before.head.as_ref() != Some(&read.head) || before.failures.is_empty();
                if ended_at.is_some() {
                    let text = format!("{repository}#{number} was {}.", read.state);
                    activity::log(db, ActivityKind::Session, &redact(&text), false, Some(before.item), now)?;
                    entries::add(db, session, None, &Said::Note { text }, now)?;
                    fixes::stir(db, session, place, now)?;
                } else if after.iter().any(fixes::FixRecord::needs_repair) {
                    let sql = "UPDATE sessions SET state = 'queued' WHERE id = ? AND state = 'idle'";
                    db.change(sql, [session])?;
                } else if is_new && !read.failures.is_empty() {
                    fixes::stir(db, session, place, now)?;
                }
            }
            Ok(())
        })
    }

    pub fn note_pulls_problem(&self, problem: Error, rests: bool, now: Time) -> Result<()> {
        self.write(|db| {
            facts::set(db, TROUBLE, Trouble { problem, rests_from: rests.then_some(now) })
        })
    }

    /// For when the owner has changed how `gh` is run.
    pub fn forget_pulls_problem(&self) -> Result<()> {
        self.write(|db| facts::set(db, TROUBLE, None::<Trouble>))
    }
}

pub(super) fn trouble(db: &Connection) -> Result<Option<Trouble>> {
    Ok(facts::get(db, TROUBLE)?.flatten())
}
