//! What a session's own task records as it goes.

use std::path::Path;

use rusqlite::{Connection, ToSql};

use super::{IS_IN_FLIGHT, SessionRecord, fixes, load, load_all, reports};
use crate::error::Result;
use crate::git::Origin;
use crate::ledger::Ledger;
use crate::ledger::sql::{Json, Queries};
use crate::session::{Finding, Progress, Said, SessionState, Stage};
use crate::time::Time;

impl Ledger {
    /// Fails once one of its channels is withheld.
    pub fn session_to_work_on(&self, id: i64) -> Result<SessionRecord> {
        self.read(|db| match reports::holds_withheld(db, id)? {
            true => Err(reports::never_sent("It quotes a channel that is never sent to a model.")),
            false => load(db, id),
        })
    }

    pub fn set_conversation(&self, id: i64, conversation: Option<&str>) -> Result<()> {
        let sql = "UPDATE sessions SET conversation = ?2, is_briefed = 0
                   WHERE id = ?1 AND conversation IS NOT ?2 AND task <> ''";
        self.write(|db| db.change(sql, (id, conversation)).map(drop))
    }

    pub fn set_briefed(&self, id: i64) -> Result<()> {
        self.set_column(id, "is_briefed", true)
    }

    pub fn set_current(&self, id: i64, number: u32) -> Result<()> {
        self.set_column(id, "current", number)
    }

    pub fn plan_worktree(&self, id: i64, origin: &Origin, folder: &Path) -> Result<()> {
        let sql =
            "UPDATE sessions SET origin = ?2, worktree = ?3, is_checked_out = 0 WHERE id = ?1";
        self.write(|db| db.change(sql, (id, Json(origin), folder.to_string_lossy())).map(drop))
    }

    pub fn set_checked_out(&self, id: i64) -> Result<()> {
        self.set_column(id, "is_checked_out", true)
    }

    pub fn set_progress(&self, id: i64, number: u32, progress: &Progress, now: Time) -> Result<()> {
        let sql = "UPDATE fixes SET progress = ?3 WHERE session_id = ?1 AND number = ?2
                       AND progress <> ?3 RETURNING pull_number IS NULL";
        self.write(|db| {
            let lacks_pull_request =
                db.column::<bool>(sql, (id, number, Json(progress)))? == [true];
            // It ends with nothing to show but its words, which the owner has to read.
            if lacks_pull_request && !progress.has_step() {
                fixes::stir(db, id, number, now)?;
            }
            Ok(())
        })
    }

    pub fn set_pull_request(&self, id: i64, number: u32, pull: u32) -> Result<()> {
        let sql = "UPDATE fixes SET pull_number = ?3, pull_state = 'open'
                   WHERE session_id = ?1 AND number = ?2 AND pull_number IS NULL";
        self.write(|db| db.change(sql, (id, number, pull)).map(drop))
    }

    /// They were of an earlier commit.
    pub fn forget_checks(&self, id: i64, number: u32) -> Result<()> {
        let sql = "UPDATE fixes SET pull_checks = NULL, pull_failures = '[]'
                   WHERE session_id = ? AND number = ?";
        self.write(|db| db.change(sql, (id, number)).map(drop))
    }

    /// Failed checks that the agent could not mend are the owner's to look at.
    pub fn hand_back(&self, id: i64, number: u32, now: Time) -> Result<()> {
        self.write(|db| fixes::stir(db, id, number, now))
    }

    /// Where another report of the same cluster has claimed one: its link, if that is known.
    pub fn ticket_of_a_repeat(&self, item: i64) -> Result<Option<Option<String>>> {
        self.read(|db| ticket_of_a_repeat(db, item))
    }

    /// Whether it is the first of its cluster to claim one.
    pub fn claim_ticket(&self, id: i64, item: i64) -> Result<bool> {
        let sql =
            "UPDATE fixes SET progress = json_set(progress, '$.has_claimed_ticket', json('true'))
                   WHERE session_id = ? AND item_id = ?";
        self.write(|db| {
            let is_first = ticket_of_a_repeat(db, item)?.is_none();
            db.change(sql, (id, item)).map(|_| is_first)
        })
    }

    /// It takes no step until Resume.
    pub fn hold_session(&self, id: i64) -> Result<()> {
        self.set_column(id, "is_held", true)
    }

    pub fn set_origin(&self, id: i64, origin: &Origin) -> Result<()> {
        self.set_column(id, "origin", Json(origin))
    }

    /// Those of sessions that are unfinished or have an open PR. Purging one would end its session.
    pub fn items_in_flight(&self) -> Result<Vec<i64>> {
        let sql = format!(
            "SELECT item_id FROM fixes WHERE session_id IN (SELECT id FROM sessions s WHERE {IS_IN_FLIGHT})"
        );
        self.read(|db| db.column(&sql, []))
    }

    /// Those whose worktree has no further use.
    pub fn sessions_to_tidy(&self) -> Result<Vec<SessionRecord>> {
        let sql = "SELECT id FROM sessions WHERE worktree IS NOT NULL AND NOT is_kept
                       AND state NOT IN ('queued', 'working')";
        let is_over = |it: &fixes::FixRecord| match it.fix.pull_request {
            Some(_) => it.fix.has_ended(),
            None if it.fix.finding == Some(Finding::FalseAlarm) => it.fix.stage == Stage::Over,
            None => it.is_put_away && it.fix.state == SessionState::Idle,
        };
        let mut records = self.read(|db| load_all(db, sql, []))?;
        records.retain(|it| it.session.is_dismissed || it.fixes.iter().all(is_over));
        Ok(records)
    }

    /// With the reason, where its worktree has to stay.
    pub fn note_tidied(&self, id: i64, kept_because: Option<String>, now: Time) -> Result<()> {
        self.write(|db| match kept_because {
            Some(text) => {
                db.change("UPDATE sessions SET is_kept = 1 WHERE id = ?", [id])?;
                super::entries::add(db, id, None, &Said::Note { text }, now).map(drop)
            }
            None => {
                let sql = "UPDATE sessions SET worktree = NULL, is_checked_out = 0 WHERE id = ?";
                db.change(sql, [id]).map(drop)
            }
        })
    }

    fn set_column(&self, id: i64, column: &str, value: impl ToSql) -> Result<()> {
        let sql = format!("UPDATE sessions SET {column} = ?2 WHERE id = ?1 AND {column} IS NOT ?2");
        self.write(|db| db.change(&sql, (id, value)).map(drop))
    }
}

fn ticket_of_a_repeat(db: &Connection, item: i64) -> Result<Option<Option<String>>> {
    let sql =
        "SELECT f.progress ->> 'ticket' AS ticket FROM fixes f JOIN items i ON i.id = f.item_id
               WHERE i.cluster = (SELECT cluster FROM items WHERE id = ?)
                   AND (ticket IS NOT NULL OR f.progress ->> 'has_claimed_ticket')
               ORDER BY ticket IS NULL";
    db.first(sql, [item], |row| row.get(0))
}
