//! How a session goes from one state to the next.

use rusqlite::Connection;

use super::{entries, fixes, load, reports};
use crate::error::{Code, Error, Result};
use crate::ledger::sql::{Json, Queries};
use crate::ledger::{Ledger, activity};
use crate::redact::redact;
use crate::session::{Said, SessionState};
use crate::time::Time;
use crate::view::{ActivityKind, TuneRequest};

impl Ledger {
    /// False where it is no longer queued.
    pub fn start_session(&self, id: i64) -> Result<bool> {
        let sql = "UPDATE sessions SET state = 'working' WHERE id = ? AND state = 'queued'";
        self.write(|db| Ok(db.change(sql, [id])? > 0))
    }

    pub fn is_working(&self, id: i64) -> Result<bool> {
        self.read(|db| is_working(db, id))
    }

    /// Its task is over. A Stop that came first stands.
    pub fn end_session(&self, id: i64, problem: Option<&Error>, now: Time) -> Result<()> {
        self.write(|db| {
            if !is_working(db, id)? {
                return Ok(());
            }
            let state = match problem {
                Some(_) => SessionState::Failed,
                None if !entries::unanswered(db, id)?.is_empty() => SessionState::Queued,
                None if load(db, id)?.is_held => SessionState::Stopped,
                None => SessionState::Idle,
            };
            end(db, id, state, problem, now)
        })
    }

    /// For whoever knows that no session is really at work.
    pub fn interrupt_sessions(&self, now: Time) -> Result<()> {
        let sql = "SELECT id FROM sessions WHERE state = 'working'";
        let ids: Vec<i64> = self.read(|db| db.column(sql, []))?;
        let interrupt = |id| self.write(|db| end(db, id, SessionState::Interrupted, None, now));
        ids.into_iter().try_for_each(interrupt)
    }

    pub fn stop_session(&self, id: i64, now: Time) -> Result<()> {
        self.write(|db| stop(db, id, now))
    }

    /// Stops those that hold a withheld channel's words, and if asked those that Auto started.
    pub fn stop_forbidden_sessions(&self, also_autos: bool, now: Time) -> Result<()> {
        let sql = "SELECT id, by_owner FROM sessions WHERE state IN ('queued', 'working')";
        self.write(|db| {
            for (id, by_owner) in db.rows::<(i64, bool)>(sql, [], |row| row.try_into())? {
                if (also_autos && !by_owner) || reports::holds_withheld(db, id)? {
                    stop(db, id, now)?;
                }
            }
            Ok(())
        })
    }

    pub fn resume_session(&self, id: i64, now: Time) -> Result<()> {
        self.write(|db| resume(db, id, true, now))
    }

    /// While it works, the message waits for the end of the turn.
    pub fn tell_session(&self, id: i64, text: &str, now: Time) -> Result<()> {
        self.write(|db| {
            queue(db, id, true, now)?;
            entries::add(db, id, None, &Said::Owner { text: text.into() }, now).map(drop)
        })
    }

    pub fn tune_session(
        &self,
        TuneRequest { id, mode, model, effort }: &TuneRequest,
        now: Time,
    ) -> Result<()> {
        self.write(|db| {
            if load(db, *id)?.session.mode != *mode {
                let text = redact(&format!("You put session {id} in {mode} mode."));
                activity::log(db, ActivityKind::Session, &text, false, None, now)?;
            }
            let sql = "UPDATE sessions SET mode = ?2, model = ?3, effort = ?4,
                           by_owner = by_owner OR mode <> ?2 WHERE id = ?1";
            db.change(sql, (id, mode, model, effort)).map(drop)
        })
    }

    /// Its PRs are no longer read, and its worktree goes if all in it is pushed.
    pub fn dismiss_session(&self, id: i64, now: Time) -> Result<()> {
        self.write(|db| {
            stop(db, id, now)?;
            db.change("UPDATE fixes SET drafts = '[]' WHERE session_id = ?", [id])?;
            db.change("UPDATE sessions SET is_dismissed = 1, is_kept = 0 WHERE id = ?", [id])
                .map(drop)
        })
    }
}

pub(super) fn is_working(db: &Connection, id: i64) -> Result<bool> {
    db.value("SELECT EXISTS (SELECT 1 FROM sessions WHERE id = ? AND state = 'working')", [id])
}

pub(in crate::ledger) fn resume(db: &Connection, id: i64, by_owner: bool, now: Time) -> Result<()> {
    queue(db, id, by_owner, now)?;
    db.change("UPDATE sessions SET is_held = 0 WHERE id = ?", [id]).map(drop)
}

/// A colleague who steers does not make Auto's session the owner's, which would publish unasked.
pub(in crate::ledger) fn queue(db: &Connection, id: i64, by_owner: bool, now: Time) -> Result<()> {
    let record = load(db, id)?;
    let sql = "SELECT EXISTS (SELECT 1 FROM fixes WHERE session_id = ? AND is_latest)";
    if record.task.is_empty() || !db.value::<bool>(sql, [id])? {
        let cause = "This session's items were purged, or are in a later session.";
        return Err(Error::new(Code::NotAllowed, cause, "Go on from the item, if it is there."));
    }
    db.change(
        "UPDATE sessions SET state = iif(state = 'working', state, 'queued'), problem = NULL,
             by_owner = by_owner OR ?3, is_dismissed = 0, is_kept = 0, moved_at = ?2 WHERE id = ?1",
        (id, now, by_owner),
    )?;
    Ok(())
}

pub(in crate::ledger) fn stop(db: &Connection, id: i64, now: Time) -> Result<()> {
    let record = load(db, id)?;
    if !record.session.state.is_active() {
        return Ok(());
    }
    // Resume must not say again what the owner has stopped.
    db.change("UPDATE entries SET is_pending = 0 WHERE session_id = ? AND is_pending", [id])?;
    let has_steps = record.fixes.iter().any(|it| it.progress.has_step());
    db.change("UPDATE sessions SET is_held = ?2 WHERE id = ?1", (id, has_steps))?;
    entries::add(db, id, None, &Said::Note { text: "Stopped.".into() }, now)?;
    end(db, id, if has_steps { SessionState::Stopped } else { SessionState::Idle }, None, now)
}

fn end(
    db: &Connection,
    id: i64,
    state: SessionState,
    problem: Option<&Error>,
    now: Time,
) -> Result<()> {
    entries::close_all(db, id)?;
    db.change(
        "UPDATE sessions SET state = ?2, problem = ?3, moved_at = ?4 WHERE id = ?1",
        (id, state, problem.map(Json), now),
    )?;
    if let SessionState::Failed | SessionState::Interrupted = state {
        let text = problem.map_or("The app ended during this turn.".into(), Error::to_string);
        let logged = redact(&format!("Session {id}: {text}"));
        activity::log(db, ActivityKind::Session, &logged, true, None, now)?;
        entries::add(db, id, None, &Said::Note { text }, now)?;
        fixes::stir(db, id, load(db, id)?.current, now)?;
    }
    Ok(())
}
