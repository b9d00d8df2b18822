//! Live events. They never move a cursor, so a poll still finds whatever they miss.

use rusqlite::Connection;

use super::sql::{Json, Queries};
use super::store::{Batch, Origin, was_purged};
use super::thread::{Presence, find, key_of};
use super::{Ledger, facts, rechecks};
use crate::error::Result;
use crate::key::{ChannelId, ItemKey};
use crate::message::{Happened, Kind, LiveEvent, Message, Reaction};
use crate::time::{SlackTs, Time};
use crate::view::LiveStatus;

impl Ledger {
    /// Takes those of the watched channels and of followed threads. Gives the threads that are
    /// known only from these events, and are still to be read.
    pub fn ingest_events(
        &self,
        watched: &[ChannelId],
        events: &[LiveEvent],
        now: Time,
    ) -> Result<Vec<ItemKey>> {
        self.write(|db| {
            let (mut batch, mut unread) = (Batch::new(db, Origin::Live, now), Vec::new());
            for LiveEvent { channel, what } in events {
                let key = |ts| ItemKey { channel: channel.clone(), ts };
                let thread = |message: &Message| key(message.reply_to.unwrap_or(message.ts));
                let item = match what {
                    Happened::Posted(message) | Happened::Edited(message) => {
                        find(db, &thread(message))?
                    }
                    Happened::Deleted(ts) | Happened::Reacted { to: ts, .. } => {
                        // The message may have come in this very batch.
                        std::mem::replace(&mut batch, Batch::new(db, Origin::Live, now))
                            .finish()?;
                        holder(db, &key(*ts))?
                    }
                };
                let is_watched = watched.contains(channel);
                match (item, what) {
                    (Some(item), _) if is_watched || is_followed(db, item)? => {
                        apply(db, &mut batch, item, what)?
                    }
                    (None, Happened::Posted(message) | Happened::Edited(message))
                        if is_watched && is_wanted(db, &thread(message), message)? =>
                    {
                        if let Some(item) = batch.store(channel, message)? {
                            rechecks::compare(db, item, message, now)?;
                            unread.extend(message.reply_to.map(key));
                        }
                    }
                    _ => {}
                }
            }
            batch.finish().map(|_| unread)
        })
    }

    pub fn live_status(&self, connection: &str) -> Result<LiveStatus> {
        self.read(|db| Ok(facts::get(db, &format!("live {connection}"))?.unwrap_or_default()))
    }

    pub fn set_live_status(&self, connection: &str, status: &LiveStatus) -> Result<()> {
        self.write(|db| facts::set(db, &format!("live {connection}"), status))
    }
}

/// It looks only among the threads that have moved since, however long the channel is.
fn holder(db: &Connection, key: &ItemKey) -> Result<Option<i64>> {
    let sql = "SELECT i.id FROM items i INDEXED BY items_live CROSS JOIN messages m ON m.item_id = i.id AND m.ts = ?2
               WHERE i.as_of IS NULL AND i.last_activity >= ?2 AND i.channel = ?1";
    match find(db, key)? {
        None => db.first(sql, (&key.channel, key.ts), |row| row.get(0)),
        item => Ok(item),
    }
}

fn is_followed(db: &Connection, item: i64) -> Result<bool> {
    db.value(
        "SELECT EXISTS (SELECT 1 FROM threads WHERE item_id = ? AND followed_by IS NOT NULL)",
        [item],
    )
}

fn is_wanted(db: &Connection, key: &ItemKey, message: &Message) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM channels WHERE id = ? AND watched_from <= ?)";
    Ok(message.kind == Kind::Post
        && db.value(sql, (&key.channel, message.ts))?
        && !was_purged(db, key, message)?)
}

fn apply(db: &Connection, batch: &mut Batch, item: i64, what: &Happened) -> Result<()> {
    let ts = match what {
        Happened::Posted(message) | Happened::Edited(message) => message.ts,
        Happened::Deleted(ts) | Happened::Reacted { to: ts, .. } => *ts,
    };
    let sql = "SELECT state, edited, reactions FROM messages WHERE item_id = ? AND ts = ? AND state <> 'missing'";
    let stored: Option<(Presence, Option<SlackTs>, Json<Vec<Reaction>>)> =
        db.first(sql, (item, ts), |row| row.try_into())?;
    let key = key_of(db, item)?;
    match (what, stored) {
        (Happened::Deleted(_), _) => batch.delete(&key, item, ts)?,
        (Happened::Posted(message) | Happened::Edited(message), None) => {
            batch.store(&key.channel, message)?;
        }
        (Happened::Edited(message), Some((Presence::Present, edited, Json(reactions))))
            if message.kind == Kind::Tombstone || message.edited >= edited =>
        {
            batch.store(&key.channel, &Message { reactions, ..message.clone() })?;
        }
        (Happened::Reacted { user, name, is_added, .. }, Some((_, _, Json(mut reactions)))) => {
            if react(&mut reactions, user, name, *is_added) {
                db.change(
                    "UPDATE messages SET reactions = ?3 WHERE item_id = ?1 AND ts = ?2",
                    (item, ts, Json(reactions)),
                )?;
                batch.change(&key, item);
            }
        }
        // What is stored is newer than this event.
        _ => return Ok(()),
    }
    if ts != key.ts {
        // No count of Slack's equals this one, so the next poll reads the thread.
        db.change("UPDATE threads SET reply_count = -1 WHERE item_id = ?", [item])?;
    }
    Ok(())
}

/// Whether that changed anything.
fn react(reactions: &mut Vec<Reaction>, user: &str, name: &str, is_added: bool) -> bool {
    match reactions.iter_mut().find(|it| it.name == name) {
        Some(reaction) if reaction.users.iter().any(|it| it == user) == is_added => return false,
        Some(reaction) => {
            reaction.users.retain(|it| it != user);
            reaction.users.extend(is_added.then(|| user.into()));
            reaction.count = reaction.count.saturating_add_signed(if is_added { 1 } else { -1 });
        }
        None if is_added => {
            reactions.push(Reaction { name: name.into(), count: 1, users: vec![user.into()] })
        }
        None => return false,
    }
    reactions.retain(|it| it.count > 0);
    true
}
