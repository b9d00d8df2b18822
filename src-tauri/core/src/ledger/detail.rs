//! One item with its whole thread.

pub(super) mod earlier;
pub(super) mod waiting;

use super::clusters::REPORTS;
use super::facts::WORKSPACE_URL;
use super::items::select;
use super::rechecks::CHECKED_AT;
use super::sessions::fixes;
use super::sql::{Queries, json};
use super::thread::{Presence, Stored, Thread, id_of};
use super::{Ledger, clusters, findings, withheld};
use crate::error::Result;
use crate::key::ItemKey;
use crate::mrkdwn::{self, Node};
use crate::session::Fix;
use crate::time::SlackTs;
use crate::view::{Detail, Post, ReactionCount, Sending};

const REPEATS_SHOWN: u32 = 50;

impl Ledger {
    /// All but the fields that depend on the settings and the source.
    pub fn detail(&self, key: &ItemKey) -> Result<Detail> {
        self.read(|db| {
            let id = id_of(db, key)?;
            let thread = Thread::load(db, id)?;
            let item = select(db, "i.id = ?", [id])?.pop();
            let item = item.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
            let others = |among: &str| {
                let condition = format!(
                    "i.id IN (SELECT id FROM items WHERE {among} IN ({REPORTS}) AND id <> ?2
                         ORDER BY ts DESC LIMIT ?3)"
                );
                select(db, &condition, (item.cluster, id, REPEATS_SHOWN))
            };
            let (repeats, notes) = (others("id")?, others("follows")?);
            let follows = db.first(
                "SELECT channel, ts FROM items WHERE id = (SELECT follows FROM items WHERE id = ?)",
                [id],
                |row| Ok(ItemKey { channel: row.get(0)?, ts: row.get(1)? }),
            )?;
            let last_send = db.first(
                &format!(
                    "SELECT s.state, s.at, s.ts, s.problem, {WORKSPACE_URL} AS url
                     FROM sends s JOIN items i ON i.id = s.item_id JOIN channels c ON c.id = i.channel
                     WHERE s.item_id = ? AND (s.state = 'sent' OR i.send_state IS NOT NULL)
                     ORDER BY s.id DESC"
                ),
                [id],
                |row| {
                    let (ts, url): (Option<SlackTs>, Option<String>) = (row.get("ts")?, row.get("url")?);
                    Ok(Sending {
                        state: row.get("state")?,
                        at: row.get("at")?, ts,
                        permalink: ts.and_then(|ts| item.key.reply_permalink(url.as_deref(), ts)),
                        problem: json(row, "problem")?,
                    })
                },
            )?;
            let (thread_checked_at, thread_behind, as_of, resolved_by, draft) = db.query_row(
                &format!(
                    "SELECT {CHECKED_AT}, coalesce(t.behind, 0), iif(i.as_of < ?2, i.as_of, NULL),
                         i.resolved_by, i.draft
                     FROM items i JOIN channels c ON c.id = i.channel
                     LEFT JOIN threads t ON t.item_id = i.id WHERE i.id = ?1"
                ),
                (id, super::store::IMPORTING),
                |row| row.try_into(),
            )?;
            let mut perhaps_repeats = Vec::new();
            for other in clusters::perhaps_repeats(db, id)? {
                perhaps_repeats.extend(select(db, "i.id = ?", [other])?);
            }
            let (found, fix) = (findings::load(db, id)?, fixes::latest(db, id)?.map(|it| it.fix));
            let dispatched_at = fix.as_ref().map(|fix| fix.started_at);
            let is_shared = item.cluster.is_some() || fix.as_ref().is_some_and(Fix::is_merged);
            let byline = findings::byline(db, id, &thread)?;
            Ok(Detail {
                message: post(&thread.top, &thread),
                replies: thread.replies.iter().map(|reply| post(reply, &thread)).collect(),
                thread_checked_at,
                thread_behind,
                as_of,
                resolved_by: Option::filter(resolved_by, |_| item.possibly_resolved),
                board_reason: None,
                repeats,
                perhaps_repeats,
                notes,
                follows,
                waiting: if is_shared { waiting::on_item(db, id)? } else { Vec::new() },
                earlier_answer: earlier::answer(db, id, &item)?,
                draft,
                draft_by: byline.by,
                draft_at: byline.at,
                stale_replies: byline.stale_replies,
                is_ready: found.hand_off.as_ref().is_some_and(|it| Some(it.at) > dispatched_at),
                is_excluded: findings::is_excluded(db, id)?,
                fix,
                findings: found,
                work: findings::work(db, id)?,
                withheld: withheld::channels(db)?.contains(&item.channel),
                repositories: Vec::new(),
                last_send,
                cannot_send: None,
                send_note: None,
                cannot_show_files: None,
                item,
            })
        })
    }
}

fn post(message: &Stored, thread: &Thread) -> Post {
    let markup = if message.presence == Presence::Missing {
        let text = "The start of this thread is not in the ledger.".into();
        vec![Node::Italic { children: vec![Node::Text { text }] }]
    } else {
        mrkdwn::parse(&message.text, &thread.names)
    };
    let reactions = message.reactions.iter().map(|reaction| ReactionCount {
        name: reaction.name.clone(),
        glyph: mrkdwn::glyph(&reaction.name),
        count: reaction.count,
    });
    Post {
        ts: message.ts,
        posted_at: message.ts.time(),
        user: message.user.clone(),
        user_name: thread.author(message).into(),
        is_bot: message.is_bot,
        by_owner: message.by_owner,
        text: message.text.clone(),
        plain_text: mrkdwn::plain(&message.text, &thread.names),
        markup,
        edited: message.edited.is_some(),
        deleted: message.presence == Presence::Deleted,
        reactions: reactions.collect(),
        files: message.files.clone(),
    }
}
