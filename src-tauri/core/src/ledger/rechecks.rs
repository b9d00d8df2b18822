//! Which threads to read again, and in what order.

use std::collections::HashSet;

use chrono::TimeDelta;
use rusqlite::Connection;

use super::coverage::Span;
use super::ingest::ThreadRead;
use super::sql::{Json, Queries};
use super::thread::find;
use super::{Ledger, facts};
use crate::error::Result;
use crate::key::{ChannelId, ItemKey};
use crate::message::Message;
use crate::needs::SILENCE;
use crate::time::{SlackTs, Time};

/// A closed thread leaves the rotation after this much silence. An open one never does.
const CLOSED_REST: TimeDelta = TimeDelta::days(30);
/// A thread's turn is put off by this part of its silence, so lively ones come round sooner.
const SILENCE_SHARE: i64 = 24;

const VOUCHES_FOR: TimeDelta = TimeDelta::minutes(30);

/// SQL for when the thread `t` of the item `i` in the channel `c` was last known to be Slack's.
/// A trailing read that found it unmoved is as good as reading it.
pub(super) const CHECKED_AT: &str = "max(t.checked_at, iif(i.ts > c.swept_from AND NOT t.behind
    AND (c.sweep_tells OR i.reply_count = 0), c.swept_at, 0))";

/// Threads to read in one cycle, in this order.
#[derive(Debug, Default)]
pub struct Recheck {
    /// They hold a draft, findings, or a send that is not settled.
    pub pinned: Vec<ItemKey>,
    /// Slack says that they moved. Newest first.
    pub behind: Vec<ItemKey>,
    pub rotation: Vec<ItemKey>,
    /// The pinned go last, since they went first in a cycle that a rate limit cut short.
    pub pinned_wait: bool,
}

impl Ledger {
    /// Of these channels, and those that the connection follows elsewhere.
    pub fn rechecks(
        &self,
        connection: &str,
        channels: &[ChannelId],
        budget: u32,
        now: Time,
    ) -> Result<Recheck> {
        const WATCHED: &str =
            "(i.channel IN (SELECT value FROM json_each(?1)) OR t.followed_by = ?3)";
        self.read(|db| {
            let keys = |sql: String, limit: i64| {
                db.rows(&sql, (Json(channels), limit, connection), |row| {
                    Ok(ItemKey { channel: row.get(0)?, ts: row.get(1)? })
                })
            };
            let pinned = keys(
                format!(
                    "SELECT i.channel, i.ts FROM items i INDEXED BY items_pinned
                     LEFT JOIN threads t ON t.item_id = i.id
                     WHERE i.is_pinned AND {WATCHED} ORDER BY t.checked_at LIMIT ?2"
                ),
                // An unsettled send is looked into even where the rotation is switched off.
                i64::from(budget.max(1)),
            )?;
            let behind = keys(
                format!(
                    "SELECT i.channel, i.ts FROM threads t CROSS JOIN items i ON i.id = t.item_id
                     WHERE t.behind AND {WATCHED}
                     ORDER BY coalesce(t.latest_reply, i.last_activity) DESC LIMIT ?2"
                ),
                -1,
            )?;
            // However many drafts there are, the rotation keeps half of its reads.
            let spare = i64::from(budget - (pinned.len() as u32).min(budget / 2));
            // An archive's rows have never been checked, so they go first.
            let mut rotation = keys(
                format!(
                    "SELECT i.channel, i.ts FROM items i INDEXED BY items_listed
                     LEFT JOIN threads t ON t.item_id = i.id
                     WHERE i.is_listed AND i.stirred_at = 1 << 62 AND i.as_of IS NOT NULL
                         AND {WATCHED} AND t.item_id IS NULL
                     LIMIT ?2"
                ),
                spare,
            )?;
            // A recent trailing read vouches for a thread without replies, and where it tells
            // which threads moved, for all but edits of replies.
            let is_swept = format!(
                "coalesce(i.ts > c.swept_from AND abs(c.read_at - c.swept_at) < {}
                     AND c.id IN (SELECT value FROM json_each(?1)), 0)",
                VOUCHES_FOR.num_microseconds().unwrap_or_default()
            );
            let is_lively = format!(
                "i.as_of IS NULL AND NOT ({is_swept} AND (c.sweep_tells OR i.reply_count = 0))
                     AND i.status NOT IN ('resolved', 'noise') AND i.last_activity > {}",
                (now - SILENCE).micros()
            );
            let next = |from: &str, condition: &str, limit: i64| {
                let sql = format!(
                    "SELECT i.channel, i.ts FROM {from} ON i.id = t.item_id
                     JOIN channels c ON c.id = i.channel
                     WHERE t.due IS NOT NULL AND NOT t.behind AND {WATCHED} AND {condition}
                     ORDER BY t.due, t.item_id LIMIT ?2"
                );
                keys(sql, limit)
            };
            // Thousands of quiet threads must not keep the few lively ones waiting, nor the reverse.
            let left = spare - rotation.len() as i64;
            let by_activity = "items i INDEXED BY items_live CROSS JOIN threads t";
            let lively = next(by_activity, &is_lively, left * 3 / 4)?;
            let is_unvouched = format!("(i.reply_count > 0 OR NOT {is_swept})");
            let longest_due = next("threads t CROSS JOIN items i", &is_unvouched, left)?;
            // One of those is first, as a rate limit may end the cycle after a single read.
            let mut taken = HashSet::new();
            let turns = longest_due.iter().take(1).chain(&lively).chain(&longest_due);
            rotation.extend(turns.filter(|key| taken.insert(*key)).take(left as usize).cloned());
            let pinned_wait = facts::get(db, &format!("pinned_wait {connection}"))? == Some(true);
            Ok(Recheck { pinned, behind, rotation, pinned_wait })
        })
    }

    /// Brings forward the threads whose turn was set by a clock that ran ahead.
    pub fn rewind_rechecks(&self, now: Time) -> Result<()> {
        // No thread can be put off for longer than the oldest one.
        let sql = "UPDATE threads SET due = ?1, checked_at = iif(checked_at > ?1, NULL, checked_at)
                   WHERE item_id IN (SELECT item_id FROM threads WHERE checked_at > ?1
                       UNION ALL SELECT item_id FROM threads
                       WHERE due > ?1 + max(0, ?1 - (SELECT min(ts) FROM items)) / ?2)";
        self.write(|db| db.change(sql, (now, SILENCE_SHARE)).map(drop))
    }

    pub fn set_pinned_wait(&self, connection: &str, wait: bool) -> Result<()> {
        self.write(|db| facts::set(db, &format!("pinned_wait {connection}"), wait))
    }

    /// Has the items re-read that a complete read of `span` did not show. Only that read can
    /// tell a deletion from a limit on history.
    pub fn doubt_absent(
        &self,
        channel: &ChannelId,
        span: Span,
        seen: &HashSet<SlackTs>,
        started_at: Time,
        now: Time,
    ) -> Result<()> {
        self.write(|db| {
            let stored: Vec<(i64, SlackTs)> = db.rows(
                "SELECT i.id, i.ts FROM items i JOIN messages m ON m.item_id = i.id AND m.ts = i.ts
                 WHERE i.channel = ? AND i.ts > ? AND i.ts < ? AND m.state = 'present'
                     AND m.stored_at NOT BETWEEN ? AND ?",
                (channel, span.oldest, span.latest, started_at, now),
                |row| row.try_into(),
            )?;
            for (item, _) in stored.into_iter().filter(|(_, ts)| !seen.contains(ts)) {
                db.change(
                    "UPDATE threads SET behind = 1 WHERE item_id = ? AND NOT behind",
                    [item],
                )?;
            }
            Ok(())
        })
    }

    /// Keeps a thread among the connection's re-checks, whether or not its channel is watched.
    pub fn follow(&self, key: &ItemKey, connection: &str) -> Result<()> {
        self.write(|db| follow(db, super::thread::id_of(db, key)?, connection, false))
    }

    /// Sends threads to the back of the rotation. `read_at` is none for those that failed.
    pub fn note_checked(&self, threads: &[(ItemKey, Option<Time>)], now: Time) -> Result<()> {
        self.write(|db| {
            for (key, read_at) in threads {
                let Some(item) = find(db, key)? else { continue };
                match read_at {
                    Some(read_at) => checked(db, item, *read_at)?,
                    None => requeue(db, item, now)?,
                }
            }
            Ok(())
        })
    }
}

/// Notes what history says of an item's thread; if that is news, the thread is behind.
pub(super) fn compare(db: &Connection, item: i64, message: &Message, now: Time) -> Result<()> {
    if message.reply_to.is_some() {
        // A broadcast shows one reply. Others may have come with it, and its parent may be unknown.
        db.change(
            "INSERT INTO threads (item_id, latest_reply, behind, due) VALUES (?1, ?2, 1, ?3)
             ON CONFLICT DO UPDATE SET latest_reply = ?2, behind = 1
                 WHERE coalesce(latest_reply < ?2, 1)",
            (item, message.ts, now),
        )?;
    } else {
        db.change(
            "INSERT INTO threads (item_id, reply_count, latest_reply, behind, checked_at, due)
             VALUES (?1, ?2, ?3, ?2 > 0, iif(?2 > 0, NULL, ?4), ?4)
             ON CONFLICT DO UPDATE SET reply_count = ?2, latest_reply = ?3, behind = 1
                 WHERE reply_count <> ?2 OR coalesce(latest_reply IS NOT ?3 AND ?3 IS NOT NULL, 0)",
            (item, message.reply_count, message.latest_reply, now),
        )?;
    }
    Ok(())
}

/// Records what the parent said in a full read, for [`compare`] to go by.
pub(super) fn caught_up(db: &Connection, item: i64, read: &ThreadRead) -> Result<()> {
    let parent = read.messages.iter().find(|message| message.ts == read.key.ts);
    let newest = read.messages.iter().filter_map(|message| message.reply_to.and(Some(message.ts)));
    let latest_reply = parent.and_then(|parent| parent.latest_reply).or(newest.max());
    db.change(
        "INSERT INTO threads (item_id, reply_count, latest_reply) VALUES (?1, ?2, ?3)
         ON CONFLICT DO UPDATE SET reply_count = ?2, latest_reply = ?3, behind = 0
             WHERE behind OR reply_count <> ?2 OR latest_reply IS NOT ?3",
        (item, parent.map_or(0, |parent| parent.reply_count), latest_reply),
    )?;
    Ok(())
}

pub(super) fn checked(db: &Connection, item: i64, at: Time) -> Result<()> {
    db.change("UPDATE threads SET checked_at = ?2 WHERE item_id = ?1", (item, at))?;
    requeue(db, item, at)
}

fn requeue(db: &Connection, item: i64, at: Time) -> Result<()> {
    db.change(
        "INSERT INTO threads (item_id, due)
         SELECT i.id, CASE
             WHEN m.state = 'deleted' AND i.reply_count = 0 THEN NULL
             WHEN i.status IN ('resolved', 'noise') AND i.last_activity < ?3 THEN NULL
             ELSE ?2 + max(0, ?2 - i.last_activity) / ?4 END
         FROM items i JOIN messages m ON m.item_id = i.id AND m.ts = i.ts WHERE i.id = ?1
         ON CONFLICT DO UPDATE SET due = excluded.due",
        (item, at, at - CLOSED_REST, SILENCE_SHARE),
    )?;
    Ok(())
}

/// Something happened to the item, so it is in the rotation again, and not far back.
pub(super) fn rejoin(db: &Connection, item: i64, now: Time) -> Result<()> {
    let sql = "UPDATE threads SET due = ?2 WHERE item_id = ?1 AND coalesce(due > ?2, 1)";
    db.change(sql, (item, now))?;
    Ok(())
}

pub(super) fn follow(db: &Connection, item: i64, connection: &str, is_behind: bool) -> Result<()> {
    db.change(
        "INSERT INTO threads (item_id, behind, due, followed_by) VALUES (?1, ?3, 0, ?2)
         ON CONFLICT DO UPDATE SET followed_by = ?2, behind = behind OR ?3
             WHERE ?3 OR followed_by IS NOT ?2",
        (item, connection, is_behind),
    )?;
    Ok(())
}
