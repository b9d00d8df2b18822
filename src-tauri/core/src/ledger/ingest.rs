//! The two ways that a poll brings messages in: a page of history, and a thread.

use std::collections::HashSet;

use super::coverage::{self, Span};
use super::sql::Queries;
use super::store::{Batch, Origin, Tally, was_purged};
use super::thread::{find, id_of};
use super::{Ledger, rechecks, sends};
use crate::error::Result;
use crate::key::{ChannelId, ItemKey};
use crate::message::{Kind, Message};
use crate::time::{SlackTs, Time};

pub struct Page {
    pub channel: ChannelId,
    pub messages: Vec<Message>,
    /// With this page stored, no top-level message in here is missing.
    pub covers: Option<Span>,
}

pub struct ThreadRead {
    pub key: ItemKey,
    /// Empty where Slack says that the thread is gone.
    pub messages: Vec<Message>,
    pub started_at: Time,
    /// [`Ledger::newest_send`] as the read began.
    pub after_send: i64,
}

impl Ledger {
    /// The only writer of coverage, so a cursor moves with its messages or not at all.
    pub fn ingest(&self, page: &Page, now: Time) -> Result<Tally> {
        self.write(|db| {
            let watched_from: SlackTs =
                db.value("SELECT watched_from FROM channels WHERE id = ?", [&page.channel])?;
            let mut batch = Batch::new(db, Origin::Live, now);
            for message in &page.messages {
                // A trailing read reaches past the backfill. There it takes threads that moved.
                let key = ItemKey {
                    channel: page.channel.clone(),
                    ts: message.reply_to.unwrap_or(message.ts),
                };
                let is_recent = message.latest_reply.max(Some(message.ts)) >= Some(watched_from);
                let wanted =
                    find(db, &key)?.is_some() || (is_recent && !was_purged(db, &key, message)?);
                if wanted && let Some(item) = batch.store(&page.channel, message)? {
                    rechecks::compare(db, item, message, now)?;
                }
            }
            let tally = batch.finish()?;
            if let Some(covers) = page.covers.filter(|covers| covers.latest >= watched_from) {
                let covers = Span { oldest: covers.oldest.max(watched_from), ..covers };
                coverage::extend(db, &page.channel, covers)?;
            }
            Ok(tally)
        })
    }

    /// Makes an item's thread what Slack says it is. The second value says whether the read has
    /// yet to be noted with [`Ledger::note_checked`], which a poll does for many at once.
    pub fn ingest_thread(&self, read: &ThreadRead, now: Time) -> Result<(Tally, bool)> {
        self.write(|db| {
            let (key, item) = (&read.key, id_of(db, &read.key)?);
            let changes = db.total_changes();
            let mut batch = Batch::new(db, Origin::Live, now);
            let mut present = HashSet::new();
            for message in &read.messages {
                if message.reply_to.unwrap_or(message.ts) == key.ts {
                    batch.store(&key.channel, message)?;
                    present.insert(message.ts);
                }
            }
            // A copy of Slack may lack a parent, or replies that it counts. That is no deletion.
            let lacks_some = read.messages.iter().any(|it| {
                let is_stand_in =
                    it.kind == Kind::Event && it.reply_count == 0 && present.len() > 1;
                it.ts == key.ts && (is_stand_in || it.reply_count as usize >= present.len())
            });
            // What was stored while the read was under way cannot be expected in it.
            let sql =
                "SELECT ts FROM messages WHERE item_id = ? AND stored_at NOT BETWEEN ? + 1 AND ?";
            for ts in db.column::<SlackTs>(sql, (item, read.started_at, now))? {
                // A thread may also vanish by Slack's retention, so then its replies stay.
                if !lacks_some
                    && !present.contains(&ts)
                    && (ts == key.ts) == read.messages.is_empty()
                {
                    batch.delete(key, item, ts)?;
                }
            }
            let tally = batch.finish()?;
            sends::settle_absent(db, item, read, now)?;
            rechecks::caught_up(db, item, read)?;
            let changed = db.total_changes() != changes;
            if changed {
                rechecks::checked(db, item, read.started_at)?;
            }
            Ok((tally, !changed))
        })
    }
}
