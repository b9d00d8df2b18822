//! History and threads as Slack would give them, worked out from slacrawl's rows.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, Result};
use serde_json::Value;

use super::rows::{self, IS_DELETED, IS_SENT, Stored, sortable};
use crate::key::{ChannelId, ItemKey};
use crate::message::{Kind, Message};
use crate::slack::{HistoryPage, HistoryQuery, Next};
use crate::time::SlackTs;

const PAGE_SIZE: usize = 500;
/// A row is stamped with the start of the sync that wrote it, which may take this long.
const SYNC_TAKES_SECS: i64 = 3600;
/// A full sync touches every row. The threads that are left out have been silent longest.
const MOST_LATE_THREADS: u32 = 20_000;

const IS_TOP: &str = "coalesce(m.thread_ts, '') IN ('', m.ts)";

/// A thread's replies in the copy.
#[derive(Default, Clone, Copy)]
struct Replies {
    present: u32,
    deleted: u32,
    latest: Option<SlackTs>,
}

impl Replies {
    fn lack_some(self, parent: &Message) -> bool {
        parent.reply_count > self.present + self.deleted
    }
}

/// Oldest first. Rows arrive late, so the last page adds the threads that changed since `oldest`.
pub fn history(db: &Connection, query: &HistoryQuery) -> Result<HistoryPage> {
    let after = query.cursor.clone().unwrap_or_else(|| sortable(query.oldest));
    let range = format!(
        "WHERE m.channel_id = ? AND m.ts > ? AND m.ts < ? AND {IS_TOP} AND {IS_SENT}
         ORDER BY m.ts LIMIT {PAGE_SIZE}"
    );
    let bounds = (&query.channel, &after, sortable(query.latest));
    let mut tops = rows::messages(db, &range, bounds.clone())?;
    let last = format!("SELECT count(*), max(ts) FROM (SELECT m.ts FROM messages m {range})");
    let (count, last): (u32, Option<String>) = db.query_row(&last, bounds, |row| row.try_into())?;
    if let Some(last) = last.filter(|_| count as usize == PAGE_SIZE) {
        let messages = as_parents(db, &query.channel, tops)?;
        return Ok(HistoryPage { messages, next: Next::Page(last) });
    }

    let changed = format!(
        "SELECT iif({IS_TOP}, m.ts, m.thread_ts) AS top, max(m.ts) AS newest FROM messages m
         WHERE m.channel_id = ? AND {IS_SENT} AND coalesce(unixepoch(m.updated_at) >= ?, 1)
         GROUP BY top ORDER BY newest DESC LIMIT {MOST_LATE_THREADS}"
    );
    let since = query.oldest.micros() / 1_000_000 - SYNC_TAKES_SECS;
    let changed = rows::all(db, &changed, (&query.channel, since), |row| {
        Ok((rows::text(row, "top")?, rows::text(row, "newest")?))
    })?;
    let stamps = |tops: &[Stored]| -> HashSet<String> {
        tops.iter().map(|top| top.message.ts.to_string()).collect()
    };
    let given = stamps(&tops);
    let late = changed.iter().map(|(top, _)| top).filter(|top| !given.contains(*top));
    tops.extend(with_ts(db, &query.channel, late)?);
    // Where the copy lacks the parent, a reply stands for the thread, as a broadcast does.
    let given = stamps(&tops);
    let orphans = changed.iter().filter(|(top, _)| !given.contains(top)).map(|(_, reply)| reply);
    let orphans = with_ts(db, &query.channel, orphans)?.into_iter().filter(|it| !it.is_deleted);
    // The pages before this one gave their own.
    tops.retain(|top| top.message.ts <= query.oldest || sortable(top.message.ts) > after);
    let mut messages = as_parents(db, &query.channel, tops)?;
    messages.extend(orphans.map(|reply| reply.message));
    Ok(HistoryPage { messages, next: Next::End })
}

pub enum Thread {
    Read(Vec<Message>),
    Deleted,
    NotCopied,
}

pub fn thread(db: &Connection, key: &ItemKey) -> Result<Thread> {
    let ts = key.ts.to_string();
    let selection = format!(
        "WHERE m.channel_id = ?1 AND m.thread_ts = ?2 AND m.ts <> ?2 AND {IS_SENT} ORDER BY +m.ts"
    );
    let replies = rows::messages(db, &selection, (&key.channel, &ts))?;
    let top = with_ts(db, &key.channel, [&ts].into_iter())?.pop();
    let is_whole =
        top.as_ref().is_some_and(|top| top.message.reply_count as usize <= replies.len());
    let parent = match (top, replies.first()) {
        (Some(top), _) => as_parents(db, &key.channel, vec![top])?.pop(),
        // An event makes no message, so whatever the ledger has of the parent stays.
        (None, Some(Stored { message, .. })) => Some(Message {
            ts: key.ts,
            reply_to: None,
            kind: Kind::Event,
            reply_count: 0,
            ..message.clone()
        }),
        (None, None) => return Ok(Thread::NotCopied),
    };
    let Some(parent) = parent else { return Ok(Thread::Deleted) };
    // In a thread that is not whole, a reply's absence would say nothing.
    let replies = replies.into_iter().filter(|reply| !(is_whole && reply.is_deleted)).map(marked);
    Ok(Thread::Read(std::iter::once(parent).chain(replies).collect()))
}

fn with_ts<'a>(
    db: &Connection,
    channel: &ChannelId,
    stamps: impl Iterator<Item = &'a String>,
) -> Result<Vec<Stored>> {
    let selection = format!(
        "WHERE m.channel_id = ? AND m.ts IN (SELECT value FROM json_each(?)) AND {IS_SENT}"
    );
    rows::messages(db, &selection, (channel, Value::from_iter(stamps.cloned())))
}

/// Counts their replies: slacrawl does not bring a parent's own counts up to date. As in Slack, a
/// deleted message is gone unless it has replies.
fn as_parents(db: &Connection, channel: &ChannelId, tops: Vec<Stored>) -> Result<Vec<Message>> {
    let sql = format!(
        "SELECT m.thread_ts, sum(NOT {IS_DELETED}), sum({IS_DELETED}),
             max(iif({IS_DELETED}, '', m.ts)) AS latest
         FROM messages m WHERE m.channel_id = ? AND m.thread_ts IN (SELECT value FROM json_each(?))
             AND m.ts <> m.thread_ts AND {IS_SENT} GROUP BY m.thread_ts"
    );
    let stamps = Value::from_iter(tops.iter().map(|top| top.message.ts.to_string()));
    let counted = rows::all(db, &sql, (channel, stamps), |row| {
        let latest = rows::text(row, "latest")?.parse().ok();
        let replies = Replies { present: row.get(1)?, deleted: row.get(2)?, latest };
        Ok((rows::text(row, "thread_ts")?, replies))
    })?;
    let counted: HashMap<String, Replies> = counted.into_iter().collect();
    let parents = tops.into_iter().filter_map(|top| {
        let replies = counted.get(&top.message.ts.to_string()).copied().unwrap_or_default();
        // A count above the replies at hand tells the ledger that some are lacking, and this one
        // also moves with each that arrives.
        let lacking = if replies.lack_some(&top.message) { top.message.reply_count } else { 0 };
        let reply_count = replies.present.saturating_add(lacking);
        let is_gone = top.is_deleted && replies.present == 0;
        (!is_gone).then(|| Message { reply_count, latest_reply: replies.latest, ..marked(top) })
    });
    Ok(parents.collect())
}

fn marked(Stored { message, is_deleted, .. }: Stored) -> Message {
    if is_deleted { Message { kind: Kind::Tombstone, ..message } } else { message }
}
