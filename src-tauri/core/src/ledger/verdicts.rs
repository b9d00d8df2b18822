//! Takes over the items of the original's ledger, with what was decided about them there.

use chrono::TimeDelta;
use rusqlite::Connection;

use super::Ledger;
use super::derive::{Change, derive};
use super::marks::Marks;
use super::sql::Queries;
use super::store::{Batch, Origin, Tally};
use super::thread::id_of;
use crate::archive::Inherited;
use crate::error::Result;
use crate::item::{Category, Judge, Status};
use crate::key::{ChannelId, ItemKey};
use crate::message::Identity;
use crate::mrkdwn;
use crate::time::{SlackTs, Time};
use crate::view::TakenOver;

/// How far the clock that stamped a send may have been from Slack's.
const CLOCKS_DIFFER: TimeDelta = TimeDelta::minutes(1);

impl Ledger {
    /// Adds the messages that the ledger lacks, and the decisions that the owner has not made here.
    pub fn inherit(&self, items: &[Inherited], now: Time) -> Result<(Tally, TakenOver)> {
        self.write(|db| {
            let (mut batch, mut known) = (Batch::new(db, Origin::Archive, now), 0);
            for Inherited { key, messages, .. } in items {
                for message in messages {
                    if is_stored(db, key, message.ts)? {
                        known += 1;
                    } else {
                        batch.store(&key.channel, message)?;
                    }
                }
            }
            let (tally, mut taken) = (batch.finish()?, TakenOver::default());
            for item in items {
                taken += take_over(db, item, now)?;
            }
            Ok((Tally { known: tally.known + known, ..tally }, taken))
        })
    }

    /// Gives this channel's workspace an archive's name and address for it, where it has none.
    pub fn inherit_identity(&self, channel: &ChannelId, identity: &Identity) -> Result<()> {
        let sql = "UPDATE workspaces SET name = coalesce(name, ?2), url = coalesce(url, ?3)
                   WHERE id = (SELECT workspace_id FROM channels WHERE id = ?1)
                       AND (name, url) IS NOT (coalesce(name, ?2), coalesce(url, ?3))";
        let values = (channel, identity.team_name.as_deref(), &identity.url);
        self.write(|db| db.change(sql, values).map(drop))
    }
}

/// Whether the original knew of the item's thread as it was at this moment.
pub(super) fn was_known(db: &Connection, item: i64, at: SlackTs) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM inherited WHERE item_id = ? AND known_until >= ?)";
    db.value(sql, (item, at))
}

fn is_stored(db: &Connection, key: &ItemKey, ts: SlackTs) -> Result<bool> {
    db.value(
        "SELECT EXISTS (SELECT 1 FROM items i JOIN messages m ON m.item_id = i.id
             WHERE i.channel = ? AND i.ts = ? AND m.ts = ? AND m.state <> 'missing')",
        (&key.channel, key.ts, ts),
    )
}

fn take_over(db: &Connection, from: &Inherited, now: Time) -> Result<TakenOver> {
    let (item, mut taken) = (id_of(db, &from.key)?, TakenOver::default());
    let sql = "SELECT updated_at FROM inherited WHERE item_id = ?";
    let last: Option<Time> = db.first(sql, [item], |row| row.get(0))?;
    // What was taken once is the owner's to undo, so only what is newer is taken again.
    let is_new = |at: Option<Time>| last.is_none() || at > last;
    if !is_new(Some(from.updated_at)) {
        return Ok(taken);
    }
    db.change(
        "INSERT OR REPLACE INTO inherited (item_id, known_until, updated_at, summary)
         VALUES (?, ?, ?, ?)",
        (item, from.known_until, from.updated_at, from.summary.as_deref()),
    )?;

    let mut marks = Marks::load(db, item)?;
    let is_unmarked = marks.judged_by != Judge::Owner
        && (marks.handled, marks.left_at, marks.reopened_at, marks.kept_at)
            == (None, None, None, None);
    // A message that came after all that the original knew may undo what it decided.
    let is_current = db.value(
        "SELECT last_activity <= ?2 FROM items WHERE id = ?1",
        (item, from.known_until.time().max(from.updated_at)),
    )?;
    let may_close = is_unmarked && is_current;
    let status = from.status.filter(|status| may_close || (is_unmarked && status.is_open()));
    if marks.judged_by != Judge::Owner
        && (from.category.is_some() || from.priority.is_some() || status == Some(Status::Noise))
    {
        marks.judged_by = Judge::Lead;
        marks.category = from.category.unwrap_or(marks.category);
        marks.priority = from.priority.unwrap_or(marks.priority);
        marks.reason = from.note.as_deref().unwrap_or("From the original's ledger.").into();
        if marks.status == Status::Noise && marks.category != Category::Noise {
            marks.status = Status::Triaged;
        }
        taken.verdicts = 1;
    }
    marks.status = status.unwrap_or(marks.status);
    if status == Some(Status::Resolved) {
        marks.left_at = Some(from.updated_at);
    }
    if let Some((how, at)) = from.handled.filter(|(_, at)| may_close && is_new(Some(*at))) {
        marks.handle(how, at);
        taken.handled = 1;
    }
    marks.save(db, item)?;

    if let Some((ts, text)) = &from.sent {
        db.change(
            "INSERT INTO sends (item_id, markup, state, at, after_ts, ts, as_owner)
             SELECT ?1, ?2, 'sent', ?3, ?4, ?3, 1
             WHERE NOT EXISTS (SELECT 1 FROM sends WHERE item_id = ?1 AND coalesce(ts >= ?3, 1))",
            (item, &**text, ts, from.key.ts),
        )?;
    }
    if let Some((text, _)) = from.draft.as_ref().filter(|(_, at)| is_new(*at)) {
        let sql =
            "UPDATE items SET draft = ?2, draft_by = NULL, draft_at = NULL, draft_seen = NULL,
                       draft_is_leads = 0
                   WHERE id = ?1 AND draft = '' AND ?3 AND send_state IS NULL";
        let is_wanted = is_unmarked || marks.left_at.is_none();
        taken.drafts = db.change(sql, (item, &**text, is_wanted))? as u32;
        if let Some(at) = from.unsettled_send.filter(|_| taken.drafts > 0) {
            hold_unsettled(db, item, text, at)?;
        }
    }
    derive(db, item, &Change { rejudge: true, is_old: true, ..Change::default() }, now)?;
    Ok(taken)
}

/// A draft that may have gone out cannot be sent again until a read of its thread has told.
/// Where the ledger has replies from after the send, the owner sees them above the draft.
fn hold_unsettled(db: &Connection, item: i64, draft: &str, at: Time) -> Result<()> {
    let held = db.change(
        "INSERT INTO sends (item_id, markup, state, at, after_ts, as_owner)
         SELECT id, ?2, 'unknown', ?3, last_activity, 1 FROM items
         WHERE id = ?1 AND (last_activity < ?4 OR last_activity = ts)",
        (item, mrkdwn::outgoing(draft), at, at - CLOCKS_DIFFER),
    )?;
    db.change("UPDATE items SET send_state = 'unknown' WHERE id = ? AND ?", (item, held > 0))?;
    Ok(())
}
