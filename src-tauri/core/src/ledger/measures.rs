//! What insights are worked out from.

use std::ops::Range;

use rusqlite::params_from_iter;

use super::Ledger;
use super::items::{Conditions, Value, count};
use super::names::CHANNEL_NAME;
use super::sql::Queries;
use crate::error::Result;
use crate::item::Category;
use crate::key::{ChannelId, ItemKey};
use crate::message::ChannelKind;
use crate::time::Time;
use crate::view::Filter;

/// SQL for whether the message `m` is a person's own words.
const IS_A_PERSONS: &str =
    "m.state = 'present' AND NOT m.is_bot AND NOT m.is_event AND m.user <> 'USLACKBOT'
    AND NOT EXISTS (SELECT 1 FROM names WHERE id = m.user AND is_bot)";

#[derive(Clone)]
pub struct Measured {
    pub key: ItemKey,
    pub user: String,
    pub category: Category,
    pub cluster: Option<i64>,
    pub first_reply_secs: Option<f64>,
    pub resolution_secs: Option<f64>,
}

pub struct Extent {
    pub oldest: Option<Time>,
    pub newest: Option<Time>,
    /// Where even the newest item is known from an archive only.
    pub archive_ends: Option<Time>,
}

impl Ledger {
    pub fn extent(&self, filter: &Filter) -> Result<Extent> {
        self.read_at_length(|db| {
            let Conditions { sql, values } = Conditions::of(db, filter, None)?;
            let end = |order: &str| {
                let sql = format!("SELECT i.ts, i.as_of FROM items i INDEXED BY items_by_time WHERE {sql} ORDER BY i.ts {order}");
                db.first(&sql, params_from_iter(&values), |row| <(Time, Option<Time>)>::try_from(row))
            };
            let (oldest, newest) = (end("ASC")?, end("DESC")?);
            let archive_ends = newest.and_then(|(ts, as_of)| as_of.map(|it| if it == super::store::IMPORTING { ts } else { it }));
            Ok(Extent { oldest: oldest.map(|it| it.0), newest: newest.map(|it| it.0), archive_ends })
        })
    }

    /// Of the items that were posted in that span.
    pub fn measure(
        &self,
        filter: &Filter,
        span: Range<Time>,
        mut visit: impl FnMut(Measured),
    ) -> Result<()> {
        self.read_at_length(|db| {
            let mut conditions = Conditions::of(db, filter, None)?;
            conditions.and("i.ts >= ? AND i.ts < ?", [Box::new(span.start) as Value, Box::new(span.end)]);
            // The owner may resolve an archive's item years after its last word.
            let mut query = db.prepare(&format!(
                "SELECT i.channel, i.ts, i.user, i.category, i.cluster,
                     iif(i.reply_count > 0 AND (SELECT {IS_A_PERSONS} FROM messages m WHERE item_id = i.id AND ts = i.ts),
                         (SELECT ts FROM messages m WHERE item_id = i.id AND ts > i.ts AND user <> i.user
                             AND {IS_A_PERSONS} ORDER BY ts LIMIT 1), NULL),
                     CASE WHEN 'noise' IN (i.status, i.category) THEN NULL
                         WHEN i.resolved_by > i.ts THEN i.resolved_by
                         WHEN i.status = 'resolved' AND i.as_of IS NULL THEN coalesce(i.left_at, i.last_activity)
                         WHEN i.status = 'resolved' THEN i.last_activity END
                 FROM items i WHERE {}",
                conditions.sql
            ))?;
            let mut rows = query.query(params_from_iter(&conditions.values))?;
            while let Some(row) = rows.next()? {
                let (channel, ts, user, category, cluster, replied, resolved) = row.try_into()?;
                let key = ItemKey { channel, ts };
                let secs = |at: Option<Time>| at.map(|at| (at - key.ts.time()).as_seconds_f64().max(0.0));
                let (first_reply_secs, resolution_secs) = (secs(replied), secs(resolved));
                visit(Measured { key, user, category, cluster, first_reply_secs, resolution_secs });
            }
            Ok(())
        })
    }

    /// For a count that may read most of the ledger.
    pub fn count_at_length(&self, filter: &Filter) -> Result<u32> {
        self.read_at_length(|db| {
            Ok(count(db, &Conditions::of(db, filter, None)?, ("items", "1"))?.total)
        })
    }

    pub fn channel_label(&self, channel: &ChannelId) -> Result<String> {
        let sql = format!("SELECT c.kind, {CHANNEL_NAME} FROM channels c WHERE c.id = ?");
        let (kind, name): (ChannelKind, String) =
            self.read(|db| Ok(db.query_row(&sql, [channel], |row| row.try_into())?))?;
        Ok(kind.label(&name))
    }

    /// No person has written in its thread.
    pub fn is_only_a_bots(&self, key: &ItemKey) -> Result<bool> {
        let sql = format!(
            "SELECT NOT EXISTS (SELECT 1 FROM items i JOIN messages m ON m.item_id = i.id
                 WHERE i.channel = ? AND i.ts = ? AND {IS_A_PERSONS})"
        );
        self.read(|db| db.value(&sql, (&key.channel, key.ts)))
    }

    pub fn summary(&self, key: &ItemKey) -> Result<String> {
        let sql = "SELECT coalesce(max(summary), '') FROM items WHERE channel = ? AND ts = ?";
        self.read(|db| db.value(sql, (&key.channel, key.ts)))
    }
}
