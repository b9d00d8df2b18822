//! The crew's single facts: its words on the day and the digest, and what holds it back.

use chrono::TimeDelta;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::sql::Queries;
use super::{Ledger, facts, spend};
use crate::error::{Error, Result};
use crate::key::ItemKey;
use crate::time::Time;
use crate::view::Said;

pub(super) const TODAY: &str = "lead_today";
pub(super) const DIGEST: &str = "lead_digest";
pub(super) const DIGEST_ASKED: &str = "lead_digest_asked";
const HOLD: &str = "crew_hold";

/// After this, a headline is about another state of things.
const HEADLINE_LASTS: TimeDelta = TimeDelta::hours(6);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LeadDigest {
    pub headline: Said,
    pub picks: Vec<ItemKey>,
}

/// The last failure of a run, with those that came straight before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    pub problem: Error,
    pub at: Time,
    pub in_a_row: u32,
}

impl Ledger {
    pub fn lead_today(&self, now: Time) -> Result<Option<Said>> {
        let said: Option<Said> = self.read(|db| facts::get(db, TODAY))?;
        Ok(said.filter(|said| spend::day(said.at) == spend::day(now)))
    }

    pub fn lead_digest(&self, now: Time) -> Result<Option<LeadDigest>> {
        let digest: Option<LeadDigest> = self.read(|db| facts::get(db, DIGEST))?;
        Ok(digest.filter(|digest| (now - digest.headline.at).abs() < HEADLINE_LASTS))
    }

    /// When an MCP client asked for a headline that nobody has written since.
    pub fn digest_asked_at(&self) -> Result<Option<Time>> {
        self.read(|db| Ok(facts::get(db, DIGEST_ASKED)?.flatten()))
    }

    pub fn hold(&self) -> Result<Option<Hold>> {
        self.read(|db| Ok(facts::get(db, HOLD)?.flatten()))
    }

    pub fn note_failure(&self, problem: &Error, now: Time) -> Result<()> {
        self.write(|db| {
            let before = facts::get::<Option<Hold>>(db, HOLD)?.flatten();
            let before = before.filter(|hold| hold.problem.code == problem.code);
            let in_a_row = before.map_or(0, |hold| hold.in_a_row) + 1;
            facts::set(db, HOLD, Hold { problem: problem.clone(), at: now, in_a_row })
        })
    }

    pub fn lift_hold(&self) -> Result<()> {
        self.write(|db| db.change("DELETE FROM facts WHERE name = ?", [HOLD]).map(drop))
    }
}

/// They may quote any item.
pub(super) fn forget_words(db: &Connection) -> Result<()> {
    db.change("DELETE FROM facts WHERE name IN (?, ?)", [TODAY, DIGEST]).map(drop)
}
