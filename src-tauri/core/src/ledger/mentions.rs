//! Mentions that a search found, and how far each search has come.

use chrono::TimeDelta;

use super::sql::{Json, Queries};
use super::store::{Batch, Origin, Tally, was_purged};
use super::{Ledger, names, rechecks};
use crate::error::{Error, Result};
use crate::key::ItemKey;
use crate::message::{Channel, Message, Person};
use crate::redact::redact;
use crate::time::{SlackTs, Time};

/// Slack's index may show a message late, so each search overlaps the last by this much.
const INDEX_LAG: TimeDelta = TimeDelta::hours(1);

/// The search for mentions of the owner, or of one of their groups.
#[derive(Debug, Clone)]
pub struct Search {
    pub of: Person,
    pub began_at: Time,
    pub since: SlackTs,
    pub searched_at: Option<Time>,
}

impl Ledger {
    /// One for each id that is the owner's on this connection. A new one reaches back `backfill`.
    pub fn searches(
        &self,
        connection: &str,
        backfill: TimeDelta,
        now: Time,
    ) -> Result<Vec<Search>> {
        self.read(|db| {
            db.rows(
                "SELECT DISTINCT o.id, coalesce(n.name, ''), s.began_at, s.since, s.searched_at
                 FROM owner_ids o LEFT JOIN names n ON n.id = o.id
                 LEFT JOIN searches s ON s.connection = ?1 AND s.id = o.id
                 WHERE o.origin IN (?1, ?1 || ' groups') ORDER BY o.id",
                [connection],
                |row| {
                    let name = redact(row.get_ref(1)?.as_str()?);
                    let start = (now - backfill).ts();
                    Ok(Search {
                        of: Person { id: row.get(0)?, name, is_bot: false },
                        began_at: row.get::<_, Option<Time>>(2)?.unwrap_or(now).min(now),
                        since: row.get::<_, Option<SlackTs>>(3)?.unwrap_or(start).min(now.ts()),
                        searched_at: row.get(4)?,
                    })
                },
            )
        })
    }

    /// Stores a whole search, and has the threads of the mentions that are new read and followed.
    /// `newest` is of all its matches, those left out of `found` too.
    pub fn ingest_mentions(
        &self,
        (connection, workspace): (&str, i64),
        search: &Search,
        found: &[(Channel, Message)],
        newest: Option<SlackTs>,
        now: Time,
    ) -> Result<Tally> {
        self.write(|db| {
            let mut batch = Batch::new(db, Origin::Live, now);
            for (channel, message) in found {
                let ts = message.reply_to.unwrap_or(message.ts);
                let key = ItemKey { channel: channel.id.clone(), ts };
                let known = db.first(
                    "SELECT i.id FROM items i JOIN messages m ON m.item_id = i.id
                     WHERE i.channel = ? AND i.ts = ? AND m.ts = ?",
                    (&key.channel, key.ts, message.ts),
                    |row| row.get(0),
                )?;
                if let Some(item) = known {
                    // It may have come from an archive, or its channel may stop being watched.
                    rechecks::follow(db, item, connection, false)?;
                }
                if known.is_some() || was_purged(db, &key, message)? {
                    continue;
                }
                db.change(
                    "INSERT INTO channels (id, workspace_id, kind, partner, heard_at)
                     VALUES (?1, ?2, ?3, ?4, ?5)
                     ON CONFLICT DO UPDATE SET heard_at = coalesce(heard_at, ?5)",
                    (&channel.id, workspace, channel.kind, &channel.partner, search.began_at),
                )?;
                let waiting = names::learn_in_passing(db, channel.id.as_str(), &channel.name)?;
                names::rejudge(db, waiting, now)?;
                if let Some(item) = batch.store(&channel.id, message)? {
                    rechecks::follow(db, item, connection, true)?;
                }
            }
            let newest = newest.map(|ts| (ts.time() - INDEX_LAG).ts());
            db.change(
                "INSERT OR REPLACE INTO searches (connection, id, began_at, since, searched_at)
                 VALUES (?, ?, ?, ?, ?)",
                (connection, &search.of.id, search.began_at, newest.max(Some(search.since)), now),
            )?;
            batch.finish()
        })
    }

    /// Keeps the start of a search that has never worked, or it would move on with the clock.
    pub fn keep_search_start(&self, connection: &str, search: &Search) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO searches (connection, id, began_at, since, searched_at)
                   VALUES (?1, ?2, ?3, ?4, ?4)";
        let values = (connection, &search.of.id, search.began_at, search.since);
        self.write(|db| db.change(sql, values).map(drop))
    }

    pub fn set_search_problem(&self, connection: &str, problem: Option<&Error>) -> Result<()> {
        let sql = "UPDATE connections SET search_problem = ?2
                   WHERE name = ?1 AND search_problem IS NOT ?2";
        self.write(|db| db.change(sql, (connection, problem.map(Json))).map(drop))
    }
}
