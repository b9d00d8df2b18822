//! Works out all that follows from an item's messages: verdict, turn, cluster and index.

use std::collections::BTreeSet;

use chrono::Local;
use rusqlite::{Connection, params};

use super::clusters::Recent;
use super::marks::Marks;
use super::series::{self, Series};
use super::sql::Queries;
use super::thread::{Presence, Stored, Thread};
use super::{Prepared, clusters, findings, judging, rechecks, search, team};
use crate::error::Result;
use crate::item::{Call, Category, Handled, Judge, Priority, Status, Turn};
use crate::message::ChannelKind;
use crate::mrkdwn;
use crate::time::{SlackTs, Time};
use crate::triage::{self, Post, Standing, Team};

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
}

/// What an import knows beforehand. It saves work, and any of it may be missing.
pub(super) struct Ahead<'a> {
    pub prepared: &'a Prepared,
    pub recent: Option<&'a mut Recent>,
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

impl Before {
    fn load(db: &Connection, item: i64) -> Result<Self> {
        let mut query = db.prepare_cached(
            "SELECT c.kind, i.surely_noise, i.waiting_since, i.call_ts, i.as_of IS NULL, i.cleared_at
             FROM items i JOIN channels c ON c.id = i.channel WHERE i.id = ?",
        )?;
        Ok(query.query_row([item], |row| {
            Ok(Self {
                kind: row.get(0)?,
                surely_noise: row.get(1)?,
                waiting_since: row.get(2)?,
                call_ts: row.get(3)?,
                is_live: row.get(4)?,
                cleared_at: row.get(5)?,
            })
        })?)
    }

    fn is_chat(&self) -> bool {
        matches!(self.kind, ChannelKind::Dm | ChannelKind::GroupDm)
    }
}

/// An item with all that its turn is worked out from.
struct Reading<'a> {
    item: i64,
    thread: &'a Thread,
    series: &'a Series,
    before: &'a Before,
    prepared: &'a Prepared,
    /// The messages that have just come, in any thread of its series.
    fresh: &'a [SlackTs],
    /// Its top message is new, or newly worded.
    is_new: bool,
    /// That has made it a p0 or p1.
    escalated: bool,
}

pub(super) fn derive(db: &Connection, item: i64, change: &Change, now: Time) -> Result<Derived> {
    let mut ahead = Ahead { prepared: &Prepared::default(), recent: None };
    let (derived, document) = derive_with(db, item, change, &mut ahead, now)?;
    search::index(db, item, &document)?;
    Ok(derived)
}

/// Also gives the item's document, which the caller must index.
pub(super) fn derive_with(
    db: &Connection,
    item: i64,
    change: &Change,
    ahead: &mut Ahead,
    now: Time,
) -> Result<(Derived, String)> {
    let (thread, prepared) = (Thread::load(db, item)?, ahead.prepared);
    let mut marks = Marks::load(db, item)?;
    let mut before = Before::load(db, item)?;

    let judged = thread.judged();
    let was = marks.priority;
    if change.is_reworded && marks.judged_by == Judge::Lead {
        // The Lead judged other words, and may not be there to judge these.
        marks.judged_by = Judge::Builtin;
        if marks.status == Status::Noise && marks.handled.is_none() {
            marks.left_at = None;
        }
        db.change("UPDATE findings SET summary = NULL WHERE item_id = ?", [item])?;
    }
    let is_rejudged = change.rejudge || thread.is_blank();
    let builtin = is_rejudged.then(|| judging::builtin(db, item, judged, &thread, Some(prepared)));
    let builtin = builtin.transpose()?;
    if let Some(builtin) = &builtin {
        builtin.mark(&mut marks);
        before.surely_noise = builtin.verdict.surely_noise;
        clusters::place(db, item, thread.top.ts, &judged.text, marks.category, ahead)?;
    }
    if marks.status == Status::New {
        // As it most likely will be, which saves writing the marks twice.
        marks.hide(before.surely_noise);
    }

    let escalated = !change.is_old && marks.priority < was && marks.priority <= Priority::P1;
    // The verdict is stored this early because a series goes by those of its posts.
    db.change(
        "UPDATE items SET revision = revision + 1, user = ?2, reply_count = ?3, last_activity = ?4,
             urgent_at = coalesce(?5, urgent_at), category = ?6, priority = ?7, judged_by = ?8,
             status = ?9, reason = ?10, left_at = ?11, surely_noise = ?12,
             is_muted = coalesce(?13, is_muted), sounds_like_outage = coalesce(?14, sounds_like_outage),
             summary = iif(?15 IS NULL, summary, coalesce(
                 (SELECT summary FROM findings WHERE item_id = ?1),
                 (SELECT summary FROM inherited WHERE item_id = ?1), ?15))
         WHERE id = ?1",
        params![
            item,
            thread.top.user,
            thread.replies.len() as u32,
            thread.newest(),
            (escalated && !thread.top.by_owner).then_some(judged.edited.unwrap_or(judged.ts)),
            marks.category,
            marks.priority,
            marks.judged_by,
            marks.status,
            marks.reason,
            marks.left_at,
            before.surely_noise,
            builtin.as_ref().map(|it| it.is_muted),
            builtin.as_ref().map(|it| it.verdict.sounds_like_outage),
            builtin.as_ref().map(|it| &it.verdict.summary),
        ],
    )?;
    let mut stirred = if is_rejudged { series::place(db, item)? } else { BTreeSet::new() };
    let series = Series::load(db, item)?;
    let reading = Reading {
        item,
        thread: &thread,
        series: &series,
        before: &before,
        prepared,
        fresh: &change.new_replies,
        is_new: change.rejudge && !change.is_old,
        escalated,
    };
    let mut derived = stand(db, &reading, marks, now)?;

    // To the rest of its series, a post that has just come is as a reply.
    let mut fresh = change.new_replies.clone();
    fresh.extend(change.is_reworded.then_some(thread.top.ts));
    stirred.extend(series.others.iter().map(|(other, _)| *other));
    for other in stirred {
        derived.reopened |= restand(db, other, &fresh, now)?.reopened;
    }

    for id in &thread.unnamed {
        db.change("INSERT OR IGNORE INTO unnamed (id, item_id) VALUES (?, ?)", (id, item))?;
    }
    rechecks::rejoin(db, item, now)?;
    let is_owners_chat = before.is_chat() && thread.top.by_owner;
    if is_owners_chat && change.rejudge {
        let sql = "SELECT id FROM items WHERE channel = (SELECT channel FROM items WHERE id = ?1)
                       AND last_activity < ?2 AND coalesce(call_ts, waiting_since) IS NOT NULL
                   UNION SELECT id FROM items WHERE channel = (SELECT channel FROM items WHERE id = ?1)
                       AND last_activity < ?2 AND promise_due IS NOT NULL";
        for answered in db.column(sql, (item, thread.top.ts))? {
            findings::drop_leads_draft(db, answered)?;
            derive(db, answered, &Change::default(), now)?;
        }
    }
    // In a DM, the owner's own message is an answer and nothing to triage.
    derived.is_to_judge = change.is_reworded && !is_owners_chat;
    Ok((derived, search::document(&thread, prepared)))
}

/// Works out the turn again where the item's own messages are as they were. Its revision stays, so
/// an agent's verdict on it still holds.
pub(super) fn restand(db: &Connection, item: i64, fresh: &[SlackTs], now: Time) -> Result<Derived> {
    let (thread, series) = (&Thread::load(db, item)?, &Series::load(db, item)?);
    let (before, prepared) = (&Before::load(db, item)?, &Prepared::default());
    let (is_new, escalated) = (false, false);
    let reading = Reading { item, thread, series, before, prepared, fresh, is_new, escalated };
    stand(db, &reading, Marks::load(db, item)?, now)
}

/// Stores whose turn it is, and brings the item back if what is fresh calls for that.
fn stand(db: &Connection, reading: &Reading, stored: Marks, now: Time) -> Result<Derived> {
    let mut marks = stored.clone();
    let &Reading { item, thread, series, before, .. } = reading;
    let top = post(&thread.top, thread, before.kind == ChannelKind::Dm);
    let replies = replies(reading);
    let mut names = thread.names.clone();
    for other in series.others.iter().map(|(_, other)| other).chain(&series.answer) {
        names.extend(other.names.clone());
    }
    let team = team::among(db, replies.iter().chain([&top]), &names)?;
    let mut standing = standing(&top, &replies, &team, &marks, before.cleared_at);
    // The window could not point at a post outside the row.
    let answer = series.answer.as_ref().map(|answer| answer.top.ts);
    standing.possibly_resolved.take_if(|sign| Some(sign.ts) == answer);

    let own_words = if before.is_chat() && replies.is_empty() { &[top][..] } else { &replies };
    let mut promise = triage::promise(own_words, &names, &Local).filter(|it| marks.is_owed(it));
    let is_led = series.led_by.is_some();
    if is_led || (before.is_chat() && answered_below(db, item, thread)?) {
        (standing.turn, standing.call, standing.waiting_since) = (Turn::Nobody, None, None);
        (standing.bumps, promise) = (0, None);
    }
    if promise.is_some() {
        standing.turn = Turn::Owner;
    }

    let called_by =
        standing.call.and_then(|(_, ts)| replies.iter().chain([&top]).find(|post| post.ts == ts));
    let mentioned_by = called_by.filter(|message| {
        matches!(standing.call, Some((Call::Mentioned, _)))
            && before.call_ts != Some(message.ts)
            && (reading.is_new || reading.fresh.contains(&message.ts))
    });
    let fresh = replies.iter().filter(|it| reading.fresh.contains(&it.ts) && Some(it.ts) != answer);
    let news_from = fresh
        .clone()
        .rfind(|reply| !reply.by_owner && triage::says_something_new(reply))
        .map(|reply| reply.user)
        .or(reading.escalated.then_some(top.user));
    let mentioned_again_by =
        fresh.clone().rfind(|reply| reply.mentions_owner && standing.call.is_some());
    let mentioned_by = mentioned_by.or(mentioned_again_by).map(|post| post.user);

    // People also report trouble under a greeting or an announcement.
    let is_chatter = marks.category == Category::Noise
        && marks.judged_by == Judge::Builtin
        && marks.handled.is_none()
        && !is_led;
    let reports_trouble = |reply: &&Post| {
        let is_a_persons = !reply.is_bot && !reply.by_owner;
        is_a_persons && triage::judge(reply.text, false, &names).priority <= Priority::P1
    };
    let reporter = (is_chatter && before.is_live).then(|| fresh.clone().rfind(reports_trouble));
    let reporter = reporter.flatten().map(|reply| reply.user);
    if reporter.is_some() {
        marks.kept_at.get_or_insert(top.ts);
    }

    // With no time to end it, a snooze must not sleep through a mere "thanks, all good".
    let waker = fresh.clone().rfind(|it| marks.sleeps_until_reply() && !it.by_owner && !it.is_bot);
    let mut brought_back_by = who_brings_it_back(&marks, mentioned_by, news_from)
        .or(reporter)
        .or(waker.map(|reply| reply.user));
    let owner_replied = fresh.clone().any(|reply| reply.by_owner);
    if is_led {
        // It is the lead that comes back. This post only stops sleeping.
        if brought_back_by.take().is_some() && marks.handled == Some(Handled::Snoozed) {
            marks.bring_back(None, now);
            marks.settle();
        }
    }
    if let Some(user) = brought_back_by {
        marks.bring_back(Some(user), now);
    } else if owner_replied
        || (marks.reopened_by.is_some()
            && before.waiting_since.is_some()
            && standing.waiting_since.is_none())
    {
        // Somebody has answered what brought it back.
        marks.settle();
    }

    let is_wanted = marks.kept_at.is_some() || standing.call.is_some() || promise.is_some();
    marks.hide(before.surely_noise && !is_wanted);
    if marks != stored {
        marks.save(db, item)?;
    }
    let resolved = standing.possibly_resolved.as_ref();
    db.change(
        "UPDATE items SET turn = ?2, waiting_since = ?3, call = ?4, call_ts = ?5, call_user = ?6,
             resolved_reason = ?7, resolved_by = ?8, bumps = ?9, promise = ?10, promise_due = ?11,
             led_by = ?12
         WHERE id = ?1",
        params![
            item,
            standing.turn,
            standing.waiting_since,
            standing.call.map(|call| call.0),
            standing.call.map(|call| call.1),
            called_by.map(|message| message.user),
            resolved.map(|resolved| &resolved.reason),
            resolved.map(|resolved| resolved.ts),
            standing.bumps,
            promise.as_ref().map(|promise| &promise.words),
            promise.as_ref().map(|promise| promise.due),
            series.led_by,
        ],
    )?;
    if owner_replied {
        findings::drop_leads_draft(db, item)?;
    }
    if marks.left_at.is_some() {
        // A verdict of the Lead's took it off the Board, and it has a row again.
        db.change("UPDATE items SET left_at = NULL WHERE id = ? AND is_listed", [item])?;
    }
    let (reopened, has_news) = (brought_back_by.is_some(), news_from.is_some());
    Ok(Derived { reopened, has_news, is_to_judge: false })
}

/// Its own replies, and what else was said in its series or in answer to it, oldest first.
fn replies<'a>(&Reading { thread, series, before, prepared, .. }: &Reading<'a>) -> Vec<Post<'a>> {
    let read = |message: &'a Stored| Post {
        said: prepared.said(&message.text),
        ..post(message, thread, before.kind == ChannelKind::Dm)
    };
    let mut replies: Vec<Post> = thread.replies.iter().map(read).collect();
    for (_, other) in &series.others {
        // What came before the request can only have called the owner.
        let top = Some(read(&other.top)).filter(|it| it.ts > thread.top.ts || it.mentions_owner);
        replies.extend(top.into_iter().chain(other.replies.iter().map(read)));
    }
    // A mention in that post has a row of its own.
    replies.extend(series.answer.iter().map(|it| Post { mentions_owner: false, ..read(&it.top) }));
    replies.sort_by_key(|reply| reply.ts);
    replies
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
        said: None,
    }
}

fn standing(
    top: &Post,
    replies: &[Post],
    team: &Team,
    marks: &Marks,
    cleared_at: Option<SlackTs>,
) -> Standing {
    // Whatever is urgent waits for an answer, as a report does.
    let urgent_wish = marks.priority <= Priority::P1 && marks.category == Category::FeatureRequest;
    let category = if urgent_wish { Category::BugReport } else { marks.category };
    let mut standing = triage::standing(top, replies, category, team);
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
