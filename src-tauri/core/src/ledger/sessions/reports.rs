//! The Slack messages that go to a session.

use rusqlite::Connection;
use serde_json::{Value, json};

use super::fixes::DISPATCHED_AT;
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::ledger::agents::words;
use crate::ledger::queue::audience_of;
use crate::ledger::sql::{Json, Queries};
use crate::ledger::thread::{Stored, Thread, id_of};
use crate::ledger::{Ledger, findings, grants, items, withheld};
use crate::session::prompts::{self, Attached, Report};
use crate::standing_reply::is_aside;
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

pub(super) fn note_quotes(db: &Connection, session: i64, reports: &[Report]) -> Result<()> {
    reports.iter().flat_map(|report| &report.quotes).try_for_each(|(item, message)| {
        let sql = "INSERT INTO quotes (session_id, item_id, line) VALUES (?, ?, ?)";
        db.change(sql, (session, item, prompts::lines([message]))).map(drop)
    })
}

/// Takes these items' lines out of the tasks that only quote them.
pub(super) fn unquote(db: &Connection, items: &[i64]) -> Result<()> {
    let sql =
        "SELECT session_id, line FROM quotes WHERE item_id IN (SELECT value FROM json_each(?))";
    for (session, line) in db.rows::<(i64, String)>(sql, [Json(items)], |row| row.try_into())? {
        for sql in [
            "UPDATE sessions SET task = replace(task, ?2, ''), images = '[]' WHERE id = ?1",
            "UPDATE entries SET said = json_set(said, '$.text', replace(said ->> 'text', ?2, ''))
             WHERE session_id = ?1 AND kind = 'prompt'",
        ] {
            db.change(sql, (session, &line))?;
        }
    }
    Ok(())
}

/// Whether a session's task has words from a channel that no model may see.
pub(super) fn holds_withheld(db: &Connection, session: i64) -> Result<bool> {
    let sql = format!(
        "SELECT EXISTS (SELECT 1 FROM items
                   WHERE id IN (SELECT item_id FROM fixes WHERE session_id = ?1
                       UNION SELECT item_id FROM quotes WHERE session_id = ?1 UNION {})
                   AND +channel IN (SELECT value FROM json_each(?2)))",
        grants::HEARD_IN
    );
    db.value(&sql, (session, Json(withheld::channels(db)?)))
}

pub(super) fn never_sent(cause: &str) -> Error {
    Error::new(Code::NotAllowed, cause, "See no_model_channels in Settings.")
}

fn report(db: &Connection, id: i64, after: Option<SlackTs>) -> Result<Report> {
    let item = items::select(db, "i.id = ?", [id])?.pop();
    let item = item.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
    if withheld::channels(db)?.contains(&item.channel) {
        return Err(never_sent("This item's channel is never sent to a model."));
    }
    let sql = format!("SELECT {DISPATCHED_AT} FROM items i WHERE id = ?");
    let dispatched_at: Option<Time> = db.value(&sql, [id])?;
    let mut report = Report {
        newest: item.key.ts,
        key: item.key,
        channel_name: item.channel_name,
        summary: item.summary,
        hand_off: findings::load(db, id)?.hand_off.filter(|it| Some(it.at) > dispatched_at),
        messages: Vec::new(),
        quotes: Vec::new(),
        files: Vec::new(),
        audience: audience_of(db, id)?,
    };
    // The log is often a post of its own, below the question.
    for post in db.column("SELECT id FROM items WHERE id = ?1 OR led_by = ?1 ORDER BY ts", [id])? {
        let thread = Thread::load(db, post)?;
        // In a shared thread, its access decides who is heard.
        let shared = grants::shared_spans(db, post)?;
        let is_heard = |it: &&Stored| {
            !it.is_automatic
                && !is_aside(&it.text)
                && !shared.iter().any(|(since, until)| *since < it.ts && it.ts <= *until)
        };
        let replies = Vec::from_iter(thread.replies.iter().filter(is_heard));
        let messages = replies[replies.len().saturating_sub(MOST_REPLIES)..]
            .iter()
            .map(|reply| ("reply", *reply));
        for (kind, message) in [("post", &thread.top)].into_iter().chain(messages) {
            if Some(message.ts) > after {
                let line = add(&mut report, kind, message, &thread, &item.channel);
                report.quotes.extend((post != id).then_some((post, line)));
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
        let line = add(&mut report, "another report of it", &thread.top, &thread, &channel);
        report.quotes.push((repeat, line));
    }
    Ok(report)
}

fn add(
    report: &mut Report,
    kind: &str,
    message: &Stored,
    thread: &Thread,
    channel: &ChannelId,
) -> Value {
    let longest = if kind == "post" { LONGEST_POST } else { LONGEST_REPLY };
    let mut line = json!(words(message, thread, longest));
    line["is"] = json!(kind);
    if !message.files.is_empty() {
        line["files"] = message.files.iter().map(|file| file.name.as_str()).collect();
    }
    report.messages.push(line.clone());
    let attached = |file| Attached { channel: channel.clone(), file };
    report.files.extend(message.files.iter().cloned().map(attached));
    line
}
