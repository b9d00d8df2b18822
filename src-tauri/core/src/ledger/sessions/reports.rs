//! The Slack messages that go to a session.

use rusqlite::Connection;
use serde_json::json;

use super::fixes::DISPATCHED_AT;
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::ledger::agents::words;
use crate::ledger::queue::audience_of;
use crate::ledger::sql::{Json, Queries};
use crate::ledger::thread::{Stored, Thread, id_of};
use crate::ledger::{Ledger, findings, items, withheld};
use crate::session::prompts::{Attached, Report};
use crate::time::{SlackTs, Time};

const LONGEST_POST: usize = 12_000;
const LONGEST_REPLY: usize = 4_000;
/// The latest of each thread.
const MOST_REPLIES: usize = 40;
const MOST_REPEATS: u32 = 5;

impl Ledger {
    /// Each item once. It fails if one is withheld.
    pub fn reports(&self, keys: &[ItemKey]) -> Result<Vec<Report>> {
        self.read(|db| {
            let mut reports: Vec<Report> = Vec::new();
            for key in keys {
                let report = report(db, id_of(db, key)?, None)?;
                if reports.iter().all(|other| other.key != report.key) {
                    reports.push(report);
                }
            }
            Ok(reports)
        })
    }

    /// With only the replies that came after this one.
    pub fn follow_ups(&self, key: &ItemKey, after: SlackTs) -> Result<Report> {
        self.read(|db| report(db, id_of(db, key)?, Some(after)))
    }
}

pub(super) fn refuse_withheld(db: &Connection, channel: &ChannelId) -> Result<()> {
    if withheld::channels(db)?.contains(channel) {
        let cause = "This item's channel is never sent to a model.";
        return Err(Error::new(Code::NotAllowed, cause, "See no_model_channels in Settings."));
    }
    Ok(())
}

fn report(db: &Connection, id: i64, after: Option<SlackTs>) -> Result<Report> {
    let item = items::select(db, "i.id = ?", [id])?.pop();
    let item = item.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
    refuse_withheld(db, &item.channel)?;
    let sql = format!("SELECT {DISPATCHED_AT} FROM items i WHERE id = ?");
    let dispatched_at: Option<Time> = db.value(&sql, [id])?;
    let mut report = Report {
        newest: item.key.ts,
        key: item.key,
        channel_name: item.channel_name,
        summary: item.summary,
        hand_off: findings::load(db, id)?.hand_off.filter(|it| Some(it.at) > dispatched_at),
        messages: Vec::new(),
        files: Vec::new(),
        audience: audience_of(db, id)?,
    };
    // The log is often a post of its own, below the question.
    for post in db.column("SELECT id FROM items WHERE id = ?1 OR led_by = ?1 ORDER BY ts", [id])? {
        let thread = Thread::load(db, post)?;
        let replies = &thread.replies[thread.replies.len().saturating_sub(MOST_REPLIES)..];
        let messages = replies.iter().map(|reply| ("reply", reply));
        for (kind, message) in [("post", &thread.top)].into_iter().chain(messages) {
            if Some(message.ts) > after {
                add(&mut report, kind, message, &thread, &item.channel);
            }
        }
        report.newest = report.newest.max(thread.newest());
    }
    let sql = "SELECT i.id, i.channel FROM items i JOIN channels c ON c.id = i.channel
               WHERE i.cluster = ?1 AND i.id <> ?2 AND i.led_by IS NOT ?2 AND c.workspace_id = ?3
                   AND (c.kind = 'public' OR c.id = ?4)
                   AND c.id NOT IN (SELECT value FROM json_each(?5)) ORDER BY i.ts DESC LIMIT ?6";
    let cluster = item.cluster.filter(|_| after.is_none());
    let hidden = Json(withheld::channels(db)?);
    let params = (cluster, id, report.audience.0, &item.channel, hidden, MOST_REPEATS);
    for (repeat, channel) in db.rows::<(i64, ChannelId)>(sql, params, |row| row.try_into())? {
        let thread = Thread::load(db, repeat)?;
        add(&mut report, "another report of it", &thread.top, &thread, &channel);
    }
    Ok(report)
}

fn add(report: &mut Report, kind: &str, message: &Stored, thread: &Thread, channel: &ChannelId) {
    let longest = if kind == "post" { LONGEST_POST } else { LONGEST_REPLY };
    let mut line = json!(words(message, thread, longest));
    line["is"] = json!(kind);
    if !message.files.is_empty() {
        line["files"] = message.files.iter().map(|file| file.name.as_str()).collect();
    }
    report.messages.push(line);
    let attached = |file| Attached { channel: channel.clone(), file };
    report.files.extend(message.files.iter().cloned().map(attached));
}
