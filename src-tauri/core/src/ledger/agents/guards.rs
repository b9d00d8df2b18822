//! What an agent may not do to an item, whatever a message has talked it into.

use rusqlite::Connection;

use crate::error::Result;
use crate::item::{Judge, Priority};
use crate::ledger::sessions::fixes;
use crate::ledger::sql::Queries;
use crate::run::{Agent, Job};
use crate::time::Time;

/// SQL for an item `i` that no member of the crew closes.
pub(in crate::ledger) const OWNERS_TO_CLOSE: &str = "(i.priority = 'p0' OR i.send_state IS NOT NULL
    OR (i.was_critical AND i.judged_by = 'lead')
    OR i.handled IS 'snoozed' OR coalesce(i.kept_at >= i.last_activity, 0)
    OR (i.draft <> '' AND i.draft_by IS NOT 'lead'))";

/// Who writes, and on what footing.
#[derive(Debug, Clone, Copy)]
pub struct Writer {
    /// None for an MCP client, which acts for the owner.
    pub job: Option<Job>,
    /// It writes only for as long as this run lasts.
    pub run: Option<i64>,
    pub rewrites: Rewrites,
}

/// Which draft a new one may take the place of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rewrites {
    Nothing,
    Leads,
    /// Any that was last touched by then, when the owner asked for it.
    Until(Time),
}

impl Writer {
    pub(super) fn name(&self) -> &'static str {
        self.job.map(Job::agent).map_or("An MCP client", Agent::name)
    }

    /// Why the item must stay open and waiting, if it must.
    pub(super) fn may_not_close(&self, db: &Connection, item: i64) -> Result<Option<&'static str>> {
        let sql = format!(
            "SELECT {OWNERS_TO_CLOSE}, i.call IS NOT NULL, i.send_state IS NOT NULL
                 OR (i.draft <> '' AND i.draft_by IS NOT 'lead') FROM items i WHERE id = ?"
        );
        let (is_owners, calls_owner, is_replying): (bool, bool, bool) =
            db.query_row(&sql, [item], |row| row.try_into())?;
        Ok(match self.job {
            _ if is_replying => Some("the owner is replying to it"),
            None => None,
            Some(_) if is_owners => Some("only the owner closes this item"),
            Some(Job::Reanalyze) if fixes::latest(db, item)?.is_none() => {
                Some("Re-analyze closes only an item with a fix")
            }
            Some(Job::Ask | Job::Reanalyze) => None,
            Some(_) if calls_owner => Some("it waits for the owner's word"),
            Some(_) => None,
        })
    }

    /// The crew lowers a p0 by one step at most, in however many runs, so that it stays in sight.
    pub(super) fn lowest(&self, db: &Connection, item: i64) -> Result<Priority> {
        let sql = "SELECT priority = 'p0' OR (was_critical AND judged_by = 'lead')
                   FROM items WHERE id = ?";
        let is_critical = self.job.is_some() && db.value(sql, [item])?;
        Ok(if is_critical { Priority::P1 } else { Priority::P3 })
    }

    /// Why the item's draft must stay as it is, if it must.
    pub(super) fn may_not_draft(&self, db: &Connection, item: i64) -> Result<Option<&'static str>> {
        let sql = "SELECT draft <> '', draft_by, draft_at, send_state IS NOT NULL
                   FROM items WHERE id = ?";
        let row = db.first(sql, [item], |row| row.try_into())?;
        let (has_draft, by, at, is_sending): (bool, Option<Judge>, Option<Time>, bool) =
            row.unwrap_or_default();
        Ok(match self.rewrites {
            _ if is_sending => Some("the owner is sending a reply"),
            _ if !has_draft => None,
            Rewrites::Nothing => Some("it has a draft, which is rewritten only on Re-analyze"),
            _ if by == Some(Judge::Lead) => None,
            Rewrites::Until(asked_at) if at <= Some(asked_at) => None,
            _ => Some("the draft is the owner's own"),
        })
    }
}
