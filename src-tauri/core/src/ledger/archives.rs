//! Stores an archive part by part. Coverage is left alone: an archive proves nothing about it.

use std::time::Duration;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::clusters::Recent;
use super::derive::Ahead;
use super::sql::{Json, Queries};
use super::store::{Batch, IMPORTING, Origin, Tally};
use super::{Ledger, Prepared, facts, lock};
use crate::error::Result;
use crate::key::ChannelId;
use crate::message::Message;
use crate::time::Time;

const STOPPED_AT: &str = "import_stopped_at";
/// In KiB: room for all pages that one part changes, and SQLite's default.
const CACHE: i64 = 32_000;
const USUAL_CACHE: i64 = 2_000;
/// Long enough for a writer that waits, in any process, to take its turn.
const BETWEEN_WRITES: Duration = Duration::from_millis(3);
const ITEMS_PER_WRITE: i64 = 20_000;

pub struct Importer<'a> {
    ledger: &'a Ledger,
    now: Time,
    /// The archive's last message, where that is known beforehand.
    pub last: Option<Time>,
    recent: Recent,
    /// How the last part left the ledger. If a poll or a purge has changed that, `recent` is void.
    left: Option<(i64, i64)>,
}

/// How far an import that has not ended has come. It is stored with the messages that it counts.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reached {
    /// Tells this archive from any other.
    pub archive: String,
    pub files: u32,
    pub messages: u32,
    pub events: u32,
    pub not_messages: u32,
    pub last: Option<Time>,
}

impl Ledger {
    pub fn importer(&self, now: Time) -> Importer<'_> {
        Importer { ledger: self, now, last: None, recent: Recent::default(), left: None }
    }

    /// For an archive that is small enough to be one part.
    pub fn import(&self, days: &[(ChannelId, Vec<Message>)], now: Time) -> Result<()> {
        let mut importer = self.importer(now);
        importer.store(days, &Prepared::default(), None)?;
        importer.finish(&Vec::from_iter(days.iter().map(|(channel, _)| channel.clone())), now)
    }

    pub fn import_stopped_at(&self, archive: &str) -> Result<Option<Reached>> {
        let reached: Option<Reached> = self.read(|db| facts::get(db, STOPPED_AT))?;
        Ok(reached.filter(|reached| reached.archive == archive))
    }
}

impl Importer<'_> {
    /// `reached` counts this part in, but for its events, which are only told here.
    pub fn store(
        &mut self,
        days: &[(ChannelId, Vec<Message>)],
        prepared: &Prepared,
        reached: Option<Reached>,
    ) -> Result<Tally> {
        self.write(|this, db| {
            db.pragma_update(None, "cache_size", -CACHE)?;
            if this.left != Some(state(db)?) {
                this.recent = Recent::default();
            }
            let mut batch = Batch::new(db, Origin::Archive, this.now);
            batch.archive_ends = this.last;
            for (channel, messages) in days {
                for message in messages {
                    batch.store(channel, message)?;
                }
            }
            let tally = batch.finish_with(Ahead { prepared, recent: Some(&mut this.recent) })?;
            if let Some(reached) = reached {
                let events = reached.events + tally.events;
                facts::set(db, STOPPED_AT, Reached { events, ..reached })?;
            }
            this.left = Some(state(db)?);
            Ok(tally)
        })
    }

    /// Counts the age of these channels' archived items from `last`, the archive's last message.
    pub fn finish(mut self, channels: &[ChannelId], last: Time) -> Result<()> {
        let newest = "SELECT coalesce(max(id), 0) FROM items";
        let newest: i64 = self.ledger.read(|db| db.value(newest, []))?;
        for after in (0..newest).step_by(ITEMS_PER_WRITE as usize) {
            let sql = "UPDATE items SET as_of = ?2 WHERE id > ?4 AND id <= ?5
                           AND (as_of < ?2 OR as_of = ?3)
                           AND +channel IN (SELECT value FROM json_each(?1))";
            let values = (Json(channels), last, IMPORTING, after, after + ITEMS_PER_WRITE);
            self.write(|_, db| db.change(sql, values))?;
        }
        self.ledger.write(forget_import)
    }

    fn write<T>(&mut self, work: impl FnOnce(&mut Self, &Connection) -> Result<T>) -> Result<T> {
        let ledger = self.ledger;
        let value = ledger.write(|db| work(self, db))?;
        std::thread::sleep(BETWEEN_WRITES);
        Ok(value)
    }
}

impl Drop for Importer<'_> {
    fn drop(&mut self) {
        // A cache that stays large costs only memory.
        let _ = lock(&self.ledger.0.writer).pragma_update(None, "cache_size", -USUAL_CACHE);
    }
}

/// The next import starts at the beginning, whichever archive it reads.
pub(super) fn forget_import(db: &Connection) -> Result<()> {
    db.change("DELETE FROM facts WHERE name = ?", [STOPPED_AT]).map(drop)
}

/// Differs once an item has come or gone.
fn state(db: &Connection) -> Result<(i64, i64)> {
    let sql = "SELECT (SELECT coalesce(max(id), 0) FROM items), coalesce(sum(item_count), 0)
               FROM channels";
    Ok(db.prepare_cached(sql)?.query_row([], |row| row.try_into())?)
}
