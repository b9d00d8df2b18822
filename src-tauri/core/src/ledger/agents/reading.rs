//! Items as a model is shown them.

use std::collections::HashMap;

use rusqlite::Connection;
use serde::Serialize;

use super::AgentLedger;
use crate::error::Result;
use crate::findings::Link;
use crate::item::{Category, Handled, Judge, Priority, Status, Turn};
use crate::key::{ChannelId, ItemKey};
use crate::ledger::items::{BY_KIND, Conditions, Value, count, select};
use crate::ledger::names::CHANNEL_NAME;
use crate::ledger::sessions::fixes;
use crate::ledger::sql::{Json, Queries};
use crate::ledger::thread::{Stored, Thread};
use crate::ledger::waiting::{HAS_NEWS, RECENT};
use crate::ledger::{findings, search};
use crate::message::ChannelKind;
use crate::mrkdwn;
use crate::needs::Candidate;
use crate::phrase::clipped;
use crate::repository::Repository;
use crate::session::{Finding, PullRequest};
use crate::time::Time;
use crate::view::Counts;

const REPEATS_SHOWN: u32 = 5;

/// How much of a thread is shown. Lengths are in characters.
#[derive(Debug, Clone, Copy)]
pub struct Depth {
    pub text: usize,
    pub reply: usize,
    pub replies: usize,
    /// How many replies to pass over. With none, the latest are shown.
    pub from: Option<usize>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Seen {
    #[serde(skip)]
    pub id: i64,
    pub key: ItemKey,
    pub revision: i64,
    #[serde(skip)]
    pub cluster: Option<i64>,
    pub channel: String,
    #[serde(skip)]
    pub channel_name: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_private: bool,
    #[serde(flatten)]
    pub message: Words,
    pub status: Status,
    pub category: Category,
    pub priority: Priority,
    pub summary: String,
    pub reason: String,
    pub judged_by: Judge,
    pub turn: Turn,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handled: Option<Handled>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub possibly_resolved: Option<String>,
    pub reply_count: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replies: Vec<Words>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repeats: Vec<Repeat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub investigated_at: Option<Time>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// Those that were searched for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repositories: Vec<Repository>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix_handoff: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_draft: Option<Draft>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<SeenFix>,
    #[serde(skip)]
    pub permalink: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Words {
    pub author: String,
    /// Stands apart from the name, which anybody can choose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author_is: Option<&'static str>,
    pub at: Time,
    pub text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reactions: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Repeat {
    #[serde(skip)]
    pub id: i64,
    pub key: ItemKey,
    pub status: Status,
    pub summary: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
}

#[derive(Debug, Clone, Serialize)]
pub struct SeenFix {
    pub dispatched_at: Time,
    pub finding: Option<Finding>,
    pub pull_request: Option<PullRequest>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Draft {
    pub text: String,
    pub by: Option<Judge>,
    pub replies_since: usize,
}

#[derive(Debug, Serialize)]
pub struct Channel {
    pub id: ChannelId,
    pub name: String,
    pub last_polled_at: Option<Time>,
    pub is_failing: bool,
}

impl AgentLedger {
    pub fn item(&self, key: &ItemKey, depth: Depth) -> Result<Seen> {
        self.ledger.read(|db| seen(db, self.find(db, key)?, depth, &self.hidden(db)?))
    }

    /// Without those that are gone or out of sight.
    pub fn items(&self, keys: &[ItemKey], depth: Depth) -> Result<Vec<Seen>> {
        let keys: Vec<_> = keys.iter().map(|key| (&key.channel, key.ts.micros())).collect();
        let from = "json_each(?1) k CROSS JOIN items i ON i.channel = k.value ->> 0 AND i.ts = k.value ->> 1";
        self.list(from, "1", "k.key", Json(keys), u32::MAX, depth)
    }

    /// The best matches first, or the newest where there are only operators.
    pub fn search(&self, typed: &str, most: u32, depth: Depth) -> Result<Vec<Seen>> {
        self.ledger.read(|db| {
            let (hidden, mut conditions) = (self.hidden(db)?, Conditions::none());
            let (from, order) = match search::narrow(db, typed, &hidden, &mut conditions)? {
                Some(query) => {
                    conditions.and("search MATCH ?", [Box::new(query) as Value]);
                    ("search s CROSS JOIN items i ON i.id = s.rowid", "s.rank")
                }
                None => ("items i", "i.ts DESC"),
            };
            let in_sight = "i.channel NOT IN (SELECT value FROM json_each(?))";
            conditions.and(in_sight, [Box::new(Json(hidden.clone())) as Value]);
            let Conditions { sql, values } = conditions;
            let sql = format!("SELECT i.id FROM {from} WHERE {sql} ORDER BY {order} LIMIT {most}");
            let ids = db.column(&sql, rusqlite::params_from_iter(values))?;
            ids.into_iter().map(|id| seen(db, id, depth, &hidden)).collect()
        })
    }

    /// Oldest first: what only the rules have judged, of the news and of the Board.
    pub fn unjudged(&self, most: u32, depth: Depth, now: Time) -> Result<Vec<Seen>> {
        let condition = format!(
            "i.judged_by = 'builtin' AND i.id IN (SELECT id FROM items i WHERE {HAS_NEWS}
                 UNION SELECT id FROM items WHERE is_listed AND stirred_at > ?1)"
        );
        self.list("items i", &condition, "i.ts", now - RECENT, most, depth)
    }

    /// Oldest first: what has moved since it was judged, or looks resolved.
    pub fn updated(&self, most: u32, depth: Depth, now: Time) -> Result<Vec<Seen>> {
        let condition = format!(
            "i.judged_by <> 'builtin' AND i.id IN (SELECT id FROM items i WHERE {HAS_NEWS}
                 UNION SELECT id FROM items
                 WHERE is_listed AND stirred_at > ?1 AND resolved_by IS NOT NULL)"
        );
        self.list("items i", &condition, "i.ts", now - RECENT, most, depth)
    }

    pub fn candidates(&self, now: Time) -> Result<Vec<Candidate>> {
        let mut candidates = self.ledger.candidates(None, now)?.items;
        let hidden = self.ledger.read(|db| self.hidden(db))?;
        candidates.retain(|item| !hidden.contains(&item.key.channel));
        if hidden.is_empty() {
            return Ok(candidates);
        }
        let sql = "SELECT cluster, count(*) FROM items INDEXED BY items_by_cluster
                   WHERE cluster IS NOT NULL AND channel IN (SELECT value FROM json_each(?))
                   GROUP BY cluster";
        let unseen = self.ledger.read(|db| db.rows(sql, [Json(&hidden)], |row| row.try_into()))?;
        let unseen: HashMap<i64, u32> = unseen.into_iter().collect();
        for item in &mut candidates {
            let unseen = item.cluster.and_then(|cluster| unseen.get(&cluster));
            item.cluster_size = item.cluster_size.saturating_sub(*unseen.unwrap_or(&0));
            item.cluster.take_if(|_| item.cluster_size < 2);
        }
        Ok(candidates)
    }

    pub fn counts(&self) -> Result<Counts> {
        self.ledger.read(|db| {
            let (mut visible, hidden) = (Conditions::none(), Box::new(Json(self.hidden(db)?)));
            visible.and("i.channel NOT IN (SELECT value FROM json_each(?))", [hidden as _]);
            count(db, &visible, BY_KIND)
        })
    }

    /// The busiest first.
    pub fn channels(&self, most: u32) -> Result<Vec<Channel>> {
        let sql = format!(
            "SELECT c.id, c.kind, {CHANNEL_NAME}, c.read_at, c.problem IS NOT NULL FROM channels c
             WHERE (c.item_count > 0 OR c.watched_at IS NOT NULL)
                 AND c.id NOT IN (SELECT value FROM json_each(?))
             ORDER BY c.item_count DESC LIMIT ?"
        );
        self.ledger.read(|db| {
            db.rows(&sql, (Json(self.hidden(db)?), most), |row| {
                Ok(Channel {
                    id: row.get(0)?,
                    name: row.get::<_, ChannelKind>(1)?.label(row.get_ref(2)?.as_str()?),
                    last_polled_at: row.get(3)?,
                    is_failing: row.get(4)?,
                })
            })
        })
    }

    /// `ok`, `not_connected` or a problem's code. Its words may name local files, and stay here.
    pub fn source_state(&self) -> Result<String> {
        let sql =
            "SELECT iif(count(*) = 0, 'not_connected', coalesce(max(problem ->> 'code'), 'ok'))
                   FROM connections";
        self.ledger.read(|db| db.value(sql, []))
    }

    fn list(
        &self,
        from: &str,
        condition: &str,
        order: &str,
        value: impl rusqlite::ToSql,
        most: u32,
        depth: Depth,
    ) -> Result<Vec<Seen>> {
        let sql = format!(
            "SELECT i.id FROM {from}
             WHERE {condition} AND i.channel NOT IN (SELECT value FROM json_each(?2))
             ORDER BY {order} LIMIT ?3"
        );
        self.ledger.read(|db| {
            let hidden = self.hidden(db)?;
            let ids = db.column(&sql, (value, Json(&hidden), most))?;
            ids.into_iter().map(|id| seen(db, id, depth, &hidden)).collect()
        })
    }
}

fn seen(db: &Connection, id: i64, depth: Depth, hidden: &[ChannelId]) -> Result<Seen> {
    let item = select(db, "i.id = ?", [id])?.pop().ok_or(rusqlite::Error::QueryReturnedNoRows)?;
    let (thread, found) = (Thread::load(db, id)?, findings::load(db, id)?);
    let sql = "SELECT revision, draft FROM items WHERE id = ?";
    let (revision, draft): (i64, String) = db.query_row(sql, [id], |row| row.try_into())?;
    let byline = findings::byline(db, id, &thread)?;
    let mut repeats = db.rows(
        "SELECT id, channel, ts, status, summary FROM items
         WHERE cluster = ?1 AND id <> ?2 AND channel NOT IN (SELECT value FROM json_each(?3))
         ORDER BY has_findings DESC, ts DESC LIMIT ?4",
        (item.cluster, id, Json(hidden), REPEATS_SHOWN),
        |row| {
            let (id, channel, ts, status, summary) = row.try_into()?;
            Ok(Repeat { id, key: ItemKey { channel, ts }, status, summary, links: Vec::new() })
        },
    )?;
    for repeat in &mut repeats {
        repeat.links = findings::load(db, repeat.id)?.links;
    }
    let from = depth.from.unwrap_or(thread.replies.len().saturating_sub(depth.replies));
    let replies = thread.replies.iter().skip(from).take(depth.replies);
    Ok(Seen {
        id,
        key: item.key,
        revision,
        cluster: item.cluster,
        channel: item.channel_label,
        channel_name: item.channel_name,
        is_private: db
            .value("SELECT kind <> 'public' FROM channels WHERE id = ?", [&item.channel])?,
        message: words(&thread.top, &thread, depth.text),
        status: item.status,
        category: item.category,
        priority: item.priority,
        summary: item.summary,
        reason: item.reason,
        judged_by: item.judged_by,
        turn: item.turn,
        handled: item.handled,
        possibly_resolved: item.resolved_reason,
        reply_count: item.reply_count,
        replies: replies.map(|reply| words(reply, &thread, depth.reply)).collect(),
        repeats,
        note: found.note,
        investigated_at: found.investigated_at,
        links: found.links,
        repositories: findings::searched(db, id)?,
        fix_handoff: found.hand_off.map(|hand_off| hand_off.title),
        reply_draft: (!draft.is_empty()).then(|| Draft {
            text: clipped(&draft, depth.text),
            by: byline.by,
            replies_since: byline.stale_replies.len(),
        }),
        fix: fixes::latest(db, id)?.map(|it| SeenFix {
            dispatched_at: it.fix.started_at,
            finding: it.fix.finding,
            pull_request: it.fix.pull_request,
        }),
        permalink: item.permalink,
    })
}

pub(in crate::ledger) fn words(message: &Stored, thread: &Thread, longest: usize) -> Words {
    let is_asker = message.ts != thread.top.ts && message.user == thread.top.user;
    let roles = [(message.by_owner, "owner"), (message.is_bot, "bot"), (is_asker, "asker")];
    Words {
        author: thread.author(message).into(),
        author_is: roles.into_iter().find(|role| role.0).map(|role| role.1),
        at: message.ts.time(),
        text: clipped(&mrkdwn::plain(&message.text, &thread.names), longest),
        reactions: message.reactions.iter().take(10).map(|it| it.name.clone()).collect(),
    }
}
