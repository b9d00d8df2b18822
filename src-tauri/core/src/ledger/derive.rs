//! Works out all that follows from an item's messages: verdict, turn, cluster and index.

use std::sync::Arc;

use rusqlite::{Connection, params};

use super::marks::Marks;
use super::sql::Queries;
use super::thread::{Presence, Stored, Thread};
use super::{clusters, findings, judging, rechecks, search};
use crate::error::Result;
use crate::item::{Call, Category, Handled, Judge, Priority, Status, Turn};
use crate::message::ChannelKind;
use crate::mrkdwn;
use crate::time::{SlackTs, Time};
use crate::triage::{self, Post, Prejudged, Standing};

/// What happened to an item since it was last derived.
#[derive(Debug, Default)]
pub(super) struct Change {
    /// Its top message, or a name in it, is new or different.
    pub rejudge: bool,
    /// That only completes what was known, and is no reason to bring the item back.
    pub is_old: bool,
    /// A poll brought its top message, or an edit of it.
    pub is_reworded: bool,
    pub new_replies: Vec<SlackTs>,
    pub prejudged: Option<Arc<Prejudged>>,
}

pub(super) struct Derived {
    pub reopened: bool,
    /// Somebody said something new in it.
    pub has_news: bool,
    /// Its top message has words that the Lead should see.
    pub is_to_judge: bool,
}

/// The derived columns that the next derivation depends on.
struct Before {
    kind: ChannelKind,
    is_live: bool,
    surely_noise: bool,
    waiting_since: Option<SlackTs>,
    call_ts: Option<SlackTs>,
    cleared_at: Option<SlackTs>,
}

pub(super) fn derive(db: &Connection, item: i64, change: &Change, now: Time) -> Result<Derived> {
    let thread = Thread::load(db, item)?;
    let mut marks = Marks::load(db, item)?;
    let mut before = db
        .prepare_cached(
            "SELECT c.kind, i.surely_noise, i.waiting_since, i.call_ts, i.as_of IS NULL, i.cleared_at
         FROM items i JOIN channels c ON c.id = i.channel WHERE i.id = ?",
        )?
        .query_row([item], |row| {
            Ok(Before {
                kind: row.get(0)?,
                surely_noise: row.get(1)?,
                waiting_since: row.get(2)?,
                call_ts: row.get(3)?,
                is_live: row.get(4)?,
                cleared_at: row.get(5)?,
            })
        })?;

    // Where the start of a thread is gone, its first reply is all there is to judge.
    let is_blank = thread.top.presence != Presence::Present && thread.top.text.is_empty();
    let judged = thread.replies.first().filter(|_| is_blank).unwrap_or(&thread.top);
    let was = marks.priority;
    if change.is_reworded && marks.judged_by == Judge::Lead {
        // The Lead judged other words, and may not be there to judge these.
        marks.judged_by = Judge::Builtin;
        if marks.status == Status::Noise && marks.handled.is_none() {
            marks.left_at = None;
        }
        db.change("UPDATE findings SET summary = NULL WHERE item_id = ?", [item])?;
    }
    if change.rejudge || is_blank {
        before.surely_noise = judging::judge(db, item, judged, &thread, change, &mut marks)?;
        clusters::place(db, item, thread.top.ts, &judged.text, marks.category)?;
    }

    let is_dm = before.kind == ChannelKind::Dm;
    let top = post(&thread.top, &thread, is_dm);
    let replies: Vec<Post> =
        thread.replies.iter().map(|reply| post(reply, &thread, is_dm)).collect();
    let mut standing = standing(&top, &replies, &marks, before.cleared_at);
    let is_chat = matches!(before.kind, ChannelKind::Dm | ChannelKind::GroupDm);
    if is_chat && answered_below(db, item, &thread)? {
        (standing.turn, standing.call, standing.waiting_since) = (Turn::Nobody, None, None);
    }

    let escalated = !change.is_old && marks.priority < was && marks.priority <= Priority::P1;
    let called_by = standing.call.and_then(|(_, ts)| thread.all().find(|post| post.ts == ts));
    let mentioned_by = called_by.filter(|message| {
        matches!(standing.call, Some((Call::Mentioned, _)))
            && before.call_ts != Some(message.ts)
            && ((change.rejudge && !change.is_old) || change.new_replies.contains(&message.ts))
    });
    let fresh = replies.iter().filter(|reply| change.new_replies.contains(&reply.ts));
    let news_from = fresh
        .clone()
        .rfind(|reply| !reply.by_owner && triage::says_something_new(reply))
        .map(|reply| reply.user)
        .or(escalated.then_some(top.user));
    let mentioned_again_by =
        fresh.clone().rfind(|reply| reply.mentions_owner && standing.call.is_some());
    let mentioned_by =
        mentioned_by.map(|message| &*message.user).or(mentioned_again_by.map(|reply| reply.user));

    // People also report trouble under a greeting or an announcement.
    let is_chatter = marks.category == Category::Noise
        && marks.judged_by == Judge::Builtin
        && marks.handled.is_none();
    let reports_trouble = |reply: &&Post| {
        let is_a_persons = !reply.is_bot && !reply.by_owner;
        is_a_persons && triage::judge(reply.text, false, &thread.names).priority <= Priority::P1
    };
    let reporter = (is_chatter && before.is_live).then(|| fresh.clone().rfind(reports_trouble));
    let reporter = reporter.flatten().map(|reply| reply.user);
    if reporter.is_some() {
        marks.kept_at.get_or_insert(top.ts);
    }

    let brought_back_by = who_brings_it_back(&marks, mentioned_by, news_from).or(reporter);
    if let Some(user) = brought_back_by {
        marks.bring_back(Some(user), now);
    } else if fresh.clone().any(|reply| reply.by_owner)
        || (marks.reopened_by.is_some()
            && before.waiting_since.is_some()
            && standing.waiting_since.is_none())
    {
        // Somebody has answered what brought it back.
        marks.settle();
    }

    if marks.judged_by == Judge::Builtin
        && matches!(marks.status, Status::New | Status::Triaged | Status::Noise)
    {
        let hidden = before.surely_noise && marks.kept_at.is_none() && standing.call.is_none();
        marks.status = if hidden { Status::Noise } else { Status::Triaged };
    }

    marks.save(db, item)?;
    let resolved = standing.possibly_resolved.as_ref();
    db.change(
        "UPDATE items SET revision = revision + 1, user = ?2, turn = ?3, waiting_since = ?4,
             call = ?5, call_ts = ?6, call_user = ?7, resolved_reason = ?8, resolved_by = ?9,
             reply_count = ?10, last_activity = ?11, urgent_at = coalesce(?12, urgent_at)
         WHERE id = ?1",
        params![
            item,
            top.user,
            standing.turn,
            standing.waiting_since,
            standing.call.map(|call| call.0),
            standing.call.map(|call| call.1),
            called_by.map(|message| &message.user),
            resolved.map(|resolved| &resolved.reason),
            resolved.map(|resolved| resolved.ts),
            replies.len() as u32,
            thread.newest(),
            (escalated && !top.by_owner).then_some(judged.edited.unwrap_or(judged.ts)),
        ],
    )?;
    if fresh.clone().any(|reply| reply.by_owner) {
        findings::drop_leads_draft(db, item)?;
    }
    if marks.left_at.is_some() {
        // A verdict of the Lead's took it off the Board, and it has a row again.
        db.change("UPDATE items SET left_at = NULL WHERE id = ? AND is_listed", [item])?;
    }
    for id in &thread.unnamed {
        db.change("INSERT OR IGNORE INTO unnamed (id, item_id) VALUES (?, ?)", (id, item))?;
    }
    rechecks::rejoin(db, item, now)?;
    search::index(db, item, &thread)?;
    if is_chat && top.by_owner && change.rejudge {
        let sql = "SELECT id FROM items WHERE channel = (SELECT channel FROM items WHERE id = ?1)
                       AND last_activity < ?2 AND coalesce(call_ts, waiting_since) IS NOT NULL";
        for answered in db.column(sql, (item, top.ts))? {
            findings::drop_leads_draft(db, answered)?;
            derive(db, answered, &Change::default(), now)?;
        }
    }
    // In a DM, the owner's own message is an answer and nothing to triage.
    let is_to_judge = change.is_reworded && !(is_chat && top.by_owner);
    Ok(Derived { reopened: brought_back_by.is_some(), has_news: news_from.is_some(), is_to_judge })
}

/// In a DM, people answer with their next message and not in a thread.
fn answered_below(db: &Connection, item: i64, thread: &Thread) -> Result<bool> {
    db.value(
        "SELECT EXISTS (SELECT 1 FROM items WHERE channel = (SELECT channel FROM items WHERE id = ?1)
             AND ts > ?2 AND user IN (SELECT id FROM owner_ids))",
        (item, thread.newest()),
    )
}

fn post<'a>(message: &'a Stored, thread: &Thread, is_dm: bool) -> Post<'a> {
    let names_owner = || {
        !thread.owner.is_empty()
            && mrkdwn::references(&message.text).iter().any(|id| thread.owner.contains(*id))
    };
    Post {
        ts: message.ts,
        user: &message.user,
        is_bot: message.is_bot,
        by_owner: message.by_owner,
        mentions_owner: !message.by_owner && (is_dm || names_owner()),
        text: &message.text,
        reactions: &message.reactions,
        deleted: message.presence == Presence::Deleted,
    }
}

fn standing(top: &Post, replies: &[Post], marks: &Marks, cleared_at: Option<SlackTs>) -> Standing {
    // Whatever is urgent waits for an answer, as a report does.
    let urgent_wish = marks.priority <= Priority::P1 && marks.category == Category::FeatureRequest;
    let category = if urgent_wish { Category::BugReport } else { marks.category };
    let mut standing = triage::standing(top, replies, category);
    // The owner or an agent has seen that sign and said no.
    standing.possibly_resolved.take_if(|sign| Some(sign.ts) <= marks.kept_at.max(cleared_at));
    standing
}

fn who_brings_it_back<'a>(
    marks: &Marks,
    mentioned_by: Option<&'a str>,
    news_from: Option<&'a str>,
) -> Option<&'a str> {
    let dismissed = marks.handled == Some(Handled::Ignored)
        || (marks.status == Status::Noise && marks.judged_by != Judge::Builtin);
    if dismissed {
        mentioned_by
    } else if marks.handled.is_some() || marks.status == Status::Resolved {
        mentioned_by.or(news_from)
    } else {
        None
    }
}
