//! The promises, as comparisons of the ledger with the model.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use rusqlite::{Connection, Row};

use super::model::{Form, Model, Said, Thread};
use super::source::Paging;
use super::stage::Stage;
use crate::api::{Coverage, PollReport};
use crate::error::{Code, Error};
use crate::item::SendState;
use crate::key::{ChannelId, ItemKey};
use crate::ledger::Ledger;
use crate::time::{SlackTs, Time};

type Verdict = Result<(), String>;

/// As docs/coverage.md states it.
const CLOSED_REST: TimeDelta = TimeDelta::days(30);

macro_rules! ensure {
    ($holds:expr, $($breach:tt)+) => {
        if !$holds {
            return Err(format!($($breach)+));
        }
    };
}

pub fn rows<T>(db: &Connection, sql: &str) -> Vec<T>
where
    T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
{
    let mut query = db.prepare_cached(sql).unwrap();
    query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
}

/// Items ever made, items there now, and replies.
pub fn stored(db: &Connection) -> (u32, u32, u32) {
    let sql = "SELECT coalesce(max(id), 0), count(*), (SELECT count(*) FROM messages) - count(*)
               FROM items";
    rows(db, sql)[0]
}

/// Nothing is stored twice or dropped, so what is counted as new must add to the ledger.
pub fn report_is_true(
    report: &Result<PollReport, Error>,
    before: (u32, u32, u32),
    (made, items, replies): (u32, u32, u32),
) -> Verdict {
    ensure!(made == items && replies >= before.2, "something stored was dropped");
    match report {
        Ok(report) => ensure!(
            report.new_items == items - before.1 && report.new_replies <= replies - before.2,
            "a message was counted as new twice, or an item not at all: {report:?}"
        ),
        Err(error) => ensure!(error.code == Code::Disk, "a poll failed: {error}"),
    }
    Ok(())
}

/// Every message of Slack's history that is `claimed` is stored.
fn holds(db: &Connection, model: &Model, claimed: impl Fn(&ChannelId, SlackTs) -> bool) -> Verdict {
    // No two messages of the model share a timestamp, even across channels.
    let stored: Vec<(SlackTs,)> =
        rows(db, "SELECT ts FROM messages WHERE state <> 'missing' ORDER BY ts");
    for (channel, threads) in &model.channels {
        for (ts, said) in threads.iter().flat_map(|(ts, thread)| thread.in_history(*ts)) {
            ensure!(
                said.form == Form::Join
                    || stored.binary_search(&(ts,)).is_ok()
                    || !claimed(channel, ts),
                "coverage claims a message that is not stored: {channel}:{ts}"
            );
        }
    }
    Ok(())
}

/// The ranges that the poller goes by.
pub fn stored_coverage_is_true(db: &Connection, model: &Model) -> Verdict {
    let spans: Vec<(ChannelId, SlackTs, SlackTs)> =
        rows(db, "SELECT channel, oldest, latest FROM coverage");
    holds(db, model, |channel, ts| {
        spans.iter().any(|(of, oldest, latest)| of == channel && (*oldest..=*latest).contains(&ts))
    })
}

fn coverage(ledger: &Ledger, stage: &Stage) -> Vec<Coverage> {
    let channels: Vec<ChannelId> = stage.model.channels.keys().cloned().collect();
    ledger.coverage(&channels, stage.now + stage.lead).unwrap()
}

fn is_claimed(shown: &[Coverage], channel: &ChannelId, at: Time, lead: Option<TimeDelta>) -> bool {
    shown.iter().filter(|it| it.channel.as_ref() == Some(channel)).any(|it| {
        it.complete_from.is_some_and(|from| from < at)
            && lead.is_none_or(|lead| it.complete_until.is_some_and(|until| at < until - lead))
            && !(lead.is_none() && it.gaps.iter().any(|gap| gap.from < at && at < gap.until))
    })
}

/// "Complete up to", which is a reading of our clock and so may be as far ahead as that has been.
pub fn shown_coverage_is_true(ledger: &Ledger, stage: &Stage) -> Verdict {
    let (shown, lead) = (coverage(ledger, stage), Some(stage.greatest_lead));
    ledger.inspect(|db| {
        holds(db, &stage.model, |channel, ts| is_claimed(&shown, channel, ts.time(), lead))
    })
}

/// `from` is the latest that coverage may begin, and `highest` the furthest that our clock went
/// while Slack still changed.
pub fn ledger_equals_model(ledger: &Ledger, stage: &Stage, from: Time, highest: Time) -> Verdict {
    let shown = coverage(ledger, stage);
    ensure!(shown.len() == stage.model.channels.len(), "a channel has no coverage");
    for it in &shown {
        let label = &it.label;
        ensure!(it.complete_from.is_some_and(|it| it <= from), "coverage begins late: {label}");
        ensure!(it.complete_until.is_some(), "a channel is not read: {label}");
        ensure!(it.gaps.is_empty() || stage.kind.paging == Paging::None, "a gap stays: {it:?}");
        ensure!(it.threads_behind == 0, "a thread stays behind: {label}");
    }
    ledger.inspect(|db| {
        holds(db, &stage.model, |channel, ts| is_claimed(&shown, channel, ts.time(), None))?;
        threads_are_equal(db, &stage.model, highest - CLOSED_REST)?;
        sends_are_settled(db, stage)
    })
}

/// A message's state, author and text.
type Copies = BTreeMap<SlackTs, (String, String, String)>;

fn threads_are_equal(db: &Connection, model: &Model, rests_before: Time) -> Verdict {
    let mut items = BTreeMap::<(ItemKey, Option<Time>), Copies>::new();
    let sql =
        "SELECT i.channel, i.ts, iif(i.status IN ('resolved', 'noise'), i.last_activity, NULL),
                   m.ts, m.state, m.user, m.text FROM items i JOIN messages m ON m.item_id = i.id";
    for (channel, top, closed_since, ts, state, user, text) in rows(db, sql) {
        let copies = items.entry((ItemKey { channel, ts: top }, closed_since)).or_default();
        copies.insert(ts, (state, user, text));
    }
    for ((key, closed_since), copies) in items {
        let Some(thread) = model.channels[&key.channel].get(&key.ts) else {
            return Err(format!("an item was never in Slack: {key}"));
        };
        for ts in copies.keys() {
            let is_slacks = *ts == key.ts || thread.replies.contains_key(ts);
            ensure!(is_slacks, "a reply was never in Slack: {ts} of {key}");
        }
        if closed_since.is_none_or(|since| since >= rests_before) {
            thread_is_equal(&key, thread, &copies)?;
        }
    }
    Ok(())
}

fn thread_is_equal(key: &ItemKey, thread: &Thread, copies: &Copies) -> Verdict {
    // A thread that vanished whole keeps the replies that were stored.
    let replies = thread.replies.iter().filter(|_| !thread.is_gone());
    for (ts, Said { user, text, deleted, .. }) in
        [(&key.ts, &thread.top)].into_iter().chain(replies)
    {
        match copies.get(ts) {
            None => ensure!(*deleted, "a reply is missing: {ts} of {key}"),
            Some((state, ..)) if *deleted => {
                ensure!(state == "deleted", "a deletion is missed: {ts} of {key}");
            }
            Some(copy) => ensure!(
                (&*copy.0, &*copy.1, &*copy.2) == ("present", *user, &**text),
                "a message differs: {ts} of {key} is {copy:?}, not {user}'s {text:?}"
            ),
        }
    }
    Ok(())
}

fn sends_are_settled(db: &Connection, stage: &Stage) -> Verdict {
    let sends: Vec<(String, SendState)> = rows(db, "SELECT markup, state FROM sends");
    for wish in &stage.wishes {
        let (text, key) = (&wish.text, &wish.key);
        let states = sends.iter().filter(|(markup, _)| markup == text).map(|(_, state)| *state);
        let states: Vec<SendState> = states.filter(|state| *state != SendState::Failed).collect();
        ensure!(states.iter().all(|it| *it == SendState::Sent), "a send stays unsettled: {text}");
        // A reply that vanished with its thread before any read saw it counts as not sent.
        let thread = &stage.model.channels[&key.channel][&key.ts];
        let vanished = wish.landed.is_some_and(|ts| thread.replies[&ts].deleted);
        ensure!(
            states.len() == usize::from(wish.landed.is_some()) || (vanished && states.is_empty()),
            "a send is settled wrongly: \"{text}\" is {states:?}, and landed at {:?}",
            wish.landed
        );
    }
    Ok(())
}
