//! Takes items out of the ledger for good.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use chrono::TimeDelta;
use rusqlite::Connection;

use super::names::CHANNEL_NAME;
use super::rechecks::CHECKED_AT;
use super::sql::{Json, Queries};
use super::workspaces::{self, WORKSPACE_NAME};
use super::{Ledger, channels, clusters, facts, lock, notebook};
use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
use crate::message::ChannelKind;
use crate::time::Time;
use crate::view::{PurgeReport, PurgeRequest, PurgedChannel};

/// Items to a transaction, so that a poll or an act never waits long for its turn.
const BATCH: u32 = 500;

/// When retention last ran, and for how many days.
const RETAINED: &str = "retained";

/// An item that fits the request, and whether something keeps it.
struct Candidate {
    id: i64,
    channel: ChannelId,
    is_open: bool,
    has_draft: bool,
    is_sending: bool,
}

impl Ledger {
    /// Counts what the request takes, and deletes it if the request says so. The `spared` items stay.
    pub fn purge(&self, request: &PurgeRequest, spared: &HashSet<i64>) -> Result<PurgeReport> {
        let channels = self.read(|db| channels_meant(db, request))?;
        let keeps_open = request.before.is_some() && !request.include_open;
        let mut report = PurgeReport { deleted: request.confirm, ..PurgeReport::default() };
        let mut by_channel: BTreeMap<ChannelId, (u32, u32)> = BTreeMap::new();
        // Chosen and deleted in one transaction, so an item that has just come back is not taken.
        let mut batch = |db: &Connection, after: i64| {
            let found = candidates(db, &channels, request.before, after)?;
            let (last, mut taken) = (found.last().map(|item| item.id), Vec::new());
            for item in found {
                if spared.contains(&item.id) || (keeps_open && (item.is_open || item.has_draft)) {
                    report.kept_open += 1;
                } else if item.is_sending {
                    report.kept_sending += 1;
                } else {
                    let (items, open) = by_channel.entry(item.channel).or_default();
                    *items += 1;
                    *open += u32::from(item.is_open);
                    report.drafts += u32::from(item.has_draft);
                    taken.push(item.id);
                }
            }
            if request.confirm && !taken.is_empty() {
                delete(db, &taken)?;
                super::archives::forget_import(db)?;
            }
            Ok(last)
        };
        let mut next = Some(0);
        while let Some(after) = next {
            next = match request.confirm {
                true => self.write_zeroing(|db| batch(db, after))?,
                false => self.read(|db| batch(db, after))?,
            };
        }
        for (channel, (items, open)) in by_channel {
            report.items += items;
            report.open += open;
            report.channels.push(self.read(|db| describe(db, channel, items, open))?);
        }
        report.channels.sort_by_key(|channel| Reverse(channel.items));
        Ok(report)
    }

    /// Closed items that polls still look at, and have not yet seen silent for this long.
    pub fn not_known_silent(&self, watched: &[ChannelId], span: TimeDelta) -> Result<HashSet<i64>> {
        let sql = format!(
            "SELECT i.id FROM threads t JOIN items i ON i.id = t.item_id
             JOIN channels c ON c.id = i.channel
             WHERE i.status IN ('resolved', 'noise')
                 AND (t.followed_by IS NOT NULL OR c.id IN (SELECT value FROM json_each(?1)))
                 AND (t.behind OR t.due IS NOT NULL AND coalesce({CHECKED_AT}, 0) < i.last_activity + ?2)"
        );
        let ids = self.read(|db| db.column(&sql, (Json(watched), span.num_microseconds())))?;
        Ok(ids.into_iter().collect())
    }

    /// The index only notes a deletion, and keeps the words until it is merged.
    pub fn drop_deleted_words(&self) -> Result<()> {
        let merge = "INSERT INTO search (search) VALUES ('optimize')";
        self.write_zeroing(|db| db.change(merge, []).map(drop))
    }

    /// Writes the file anew, because earlier writes leave copies of a row in unused space.
    pub fn rewrite(&self) -> Result<()> {
        Ok(lock(&self.0.writer).execute_batch("VACUUM")?)
    }

    /// Empties the write-ahead log, which holds pages as they were.
    pub fn empty_log(&self) -> Result<()> {
        if lock(&self.0.writer).value("PRAGMA wal_checkpoint(TRUNCATE)", [])? {
            let hint = "Let it finish.";
            return Err(Error::new(Code::Busy, "Another program is reading the ledger.", hint));
        }
        Ok(())
    }

    /// True for one caller a day, and again when the period changes.
    pub fn claim_retention(&self, days: u32, now: Time) -> Result<bool> {
        let is_due = |db: &Connection| {
            let last = facts::get::<(Time, u32)>(db, RETAINED)?;
            Ok(last.is_none_or(|(at, was)| was != days || (now - at).abs() >= TimeDelta::days(1)))
        };
        if !self.read(is_due)? {
            return Ok(false);
        }
        self.write(|db| {
            let ours = is_due(db)?;
            if ours {
                facts::set(db, RETAINED, (now, days))?;
            }
            Ok(ours)
        })
    }

    /// A write that overwrites the space that it frees. Other writes are spared that cost.
    fn write_zeroing<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.write(|db| {
            db.pragma_update(None, "secure_delete", true)?;
            let done = work(db);
            db.pragma_update(None, "secure_delete", false)?;
            done
        })
    }
}

fn channels_meant(db: &Connection, request: &PurgeRequest) -> Result<Vec<ChannelId>> {
    let ids = request.workspace.as_ref().map(|name| workspaces::called(db, name)).transpose()?;
    let within: Vec<ChannelId> = db.column(
        "SELECT id FROM channels
         WHERE ?1 IS NULL OR workspace_id IN (SELECT value FROM json_each(?1))",
        [ids.map(Json)],
    )?;
    if request.channel.is_empty() {
        return Ok(within);
    }
    let one = |name: &String| {
        let mut called = channels::called(db, name)?;
        called.retain(|id| within.contains(id));
        match &called[..] {
            [one] => Ok(one.clone()),
            [] => Err(Error::new(
                Code::UnknownChannel,
                match &request.workspace {
                    Some(workspace) => format!("{workspace} has no channel \"{name}\"."),
                    None => format!("The ledger has no channel \"{name}\"."),
                },
                "`slack-radar status` lists the channels that it has.",
            )),
            // Every workspace has a #general, and a purge cannot be undone.
            several => {
                let ids: Vec<&str> = several.iter().map(ChannelId::as_str).collect();
                Err(Error::new(
                    Code::BadRequest,
                    format!("Several channels are called \"{name}\": {}.", ids.join(", ")),
                    "Name the workspace too, or give the channel's id.",
                ))
            }
        }
    };
    request.channel.iter().map(one).collect()
}

fn candidates(
    db: &Connection,
    channels: &[ChannelId],
    before: Option<Time>,
    after: i64,
) -> Result<Vec<Candidate>> {
    // A reply that Slack has told of counts, although it is not read yet.
    db.rows(
        "SELECT i.id, i.channel, i.status NOT IN ('resolved', 'noise'),
             i.draft <> '' AND i.draft_by IS NOT 'lead',
             EXISTS (SELECT 1 FROM sends WHERE item_id = i.id AND state IN ('sending', 'unknown'))
         FROM items i NOT INDEXED LEFT JOIN threads t ON t.item_id = i.id
         WHERE i.id > ?1 AND i.channel IN (SELECT value FROM json_each(?2))
             AND (?3 IS NULL OR max(i.last_activity, coalesce(t.latest_reply, 0)) < ?3)
         ORDER BY i.id LIMIT ?4",
        (after, Json(channels), before, BATCH),
        |row| {
            let (id, channel, is_open, has_draft, is_sending) = row.try_into()?;
            Ok(Candidate { id, channel, is_open, has_draft, is_sending })
        },
    )
}

/// Messages, sends and the like go with their item. Coverage stays: the range was read.
fn delete(db: &Connection, items: &[i64]) -> Result<()> {
    const TAKEN: &str = "(SELECT value FROM json_each(?1))";
    clusters::leave(db, items)?;
    super::grants::purge(db, items)?;
    super::sessions::purge(db, items)?;
    super::watches::purge(db, items)?;
    for item in items {
        db.change("DELETE FROM search WHERE rowid = ?", [item])?;
    }
    for sql in [
        format!(
            "INSERT OR REPLACE INTO purged (channel, ts, last_activity)
             SELECT i.channel, i.ts, max(coalesce(t.latest_reply, 0),
                 (SELECT max(ts) FROM messages WHERE item_id = i.id),
                 (SELECT coalesce(max(ts), 0) FROM sends WHERE item_id = i.id))
             FROM items i LEFT JOIN threads t ON t.item_id = i.id WHERE i.id IN {TAKEN}"
        ),
        format!(
            "UPDATE channels SET item_count = item_count - taken.count
             FROM (SELECT channel, count(*) AS count FROM items WHERE id IN {TAKEN} GROUP BY 1) taken
             WHERE id = taken.channel"
        ),
        // A verdict's reason may quote the message.
        format!(
            "UPDATE undos SET marks = (SELECT json_group_array(json(step.value))
                 FROM json_each(marks) step WHERE step.value ->> 'item' NOT IN {TAKEN})
             WHERE EXISTS (SELECT 1 FROM json_each(marks) step WHERE step.value ->> 'item' IN {TAKEN})"
        ),
        format!("DELETE FROM activity WHERE item_id IN {TAKEN}"),
        format!(
            "DELETE FROM exchanges
             WHERE EXISTS (SELECT 1 FROM json_each(sources) item WHERE item.value IN {TAKEN})"
        ),
        format!("DELETE FROM items WHERE id IN {TAKEN}"),
    ] {
        db.change(&sql, [Json(items)])?;
    }
    db.change("DELETE FROM undos WHERE marks = '[]'", [])?;
    notebook::forget_words(db)
}

fn describe(db: &Connection, channel: ChannelId, items: u32, open: u32) -> Result<PurgedChannel> {
    let sql =
        format!("SELECT c.kind, {CHANNEL_NAME}, {WORKSPACE_NAME} FROM channels c WHERE id = ?");
    let (kind, name, workspace): (ChannelKind, String, _) =
        db.query_row(&sql, [&channel], |row| row.try_into())?;
    Ok(PurgedChannel { channel, label: kind.label(&name), workspace, items, open })
}
