//! The Unattended grant, and since when Auto has been on.

use chrono::TimeDelta;
use rusqlite::Connection;

use super::states;
use crate::error::Result;
use crate::ledger::sql::Queries;
use crate::ledger::{Ledger, activity, facts};
use crate::redact::Redacted;
use crate::time::Time;
use crate::view::ActivityKind;

pub const GRANT: &str = "granted_at";
const LASTS: TimeDelta = TimeDelta::minutes(15);
pub const AUTO: &str = "auto_since";

impl Ledger {
    /// Gives the grant from now on, or ends it.
    pub fn set_grant(&self, is_given: bool, now: Time) -> Result<()> {
        if !is_given && self.granted_until(now)?.is_none() {
            return Ok(());
        }
        self.write(|db| facts::set(db, GRANT, is_given.then_some(now)))
    }

    pub fn granted_until(&self, now: Time) -> Result<Option<Time>> {
        self.read(|db| until(db, now))
    }

    /// Checks the grant and logs the approval in one step, so that none goes unlogged.
    pub fn approve_unattended(&self, session: i64, what: &Redacted, now: Time) -> Result<bool> {
        self.write(|db| {
            let holds = until(db, now)?.is_some() && states::is_working(db, session)?;
            if holds {
                let sql = "SELECT min(item_id) FROM fixes f JOIN sessions s ON s.id = f.session_id
                           WHERE s.id = ? AND f.number = s.current";
                activity::log(
                    db,
                    ActivityKind::Session,
                    what,
                    false,
                    db.value(sql, [session])?,
                    now,
                )?;
            }
            Ok(holds)
        })
    }

    /// Mentions from before Auto was switched on start nothing.
    pub fn auto_since(&self) -> Result<Option<Time>> {
        self.read(|db| Ok(facts::get(db, AUTO)?.flatten()))
    }

    /// One that Auto started is under way.
    pub fn has_auto_session(&self) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM sessions WHERE state IN ('queued', 'working') AND is_autos)";
        self.read(|db| db.value(sql, []))
    }

    pub fn set_auto_since(&self, since: Option<Time>) -> Result<()> {
        self.write(|db| facts::set(db, AUTO, since))
    }
}

/// A clock that was set back ends it too.
fn until(db: &Connection, now: Time) -> Result<Option<Time>> {
    let given: Option<Time> = facts::get(db, GRANT)?.flatten();
    Ok(given.filter(|at| (*at..*at + LASTS).contains(&now)).map(|at| at + LASTS))
}
