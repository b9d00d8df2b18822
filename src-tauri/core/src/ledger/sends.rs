//! The outbox. A send is on record before it is posted, so a crash cannot make it go out twice.

use chrono::TimeDelta;
use rusqlite::Connection;

use super::derive::{Change, derive};
use super::ingest::ThreadRead;
use super::marks::Marks;
use super::names::owner_ids;
use super::sql::{Json, Queries};
use super::thread::id_of;
use super::{Ledger, activity, lessons};
use crate::error::{Code, Error, Result};
use crate::item::{Category, Handled, SendState};
use crate::key::ItemKey;
use crate::markdown;
use crate::message::Message;
use crate::mrkdwn::{self, Names};
use crate::redact::{Redacted, redact};
use crate::slack::PostError;
use crate::time::{SlackTs, Time};
use crate::view::ActivityKind;

const ONE_SEND_IN: TimeDelta = TimeDelta::minutes(1);
/// A post that is not in the thread this long after it began never arrived. It is well above the
/// time that any source may take over a post.
const GIVE_UP_AFTER: TimeDelta = TimeDelta::minutes(3);

#[derive(Debug, Clone)]
pub enum Outcome {
    Sent(Option<SlackTs>),
    Refused(Error),
    Unknown(Error),
}

impl Outcome {
    pub fn of(posted: Result<Option<SlackTs>, PostError>) -> Self {
        match posted {
            Ok(ts) => Self::Sent(ts),
            Err(PostError::Refused(error)) => Self::Refused(error),
            Err(PostError::Unknown(error)) => Self::Unknown(error),
        }
    }
}

impl Ledger {
    /// Sends are numbered in order, which tells what came before a read whatever the clock does.
    pub fn newest_send(&self) -> Result<i64> {
        self.read(|db| db.value("SELECT coalesce(max(id), 0) FROM sends", []))
    }

    /// Claims the right to post the first of a reply's messages that has not gone out, which only
    /// one of several callers gets. Gives the send, and that message's place. `seen_until` is the
    /// newest message that the owner saw; with a newer one in the thread there is no claim.
    pub fn begin_send(
        &self,
        key: &ItemKey,
        messages: &[Redacted],
        seen_until: SlackTs,
        as_owner: bool,
        now: Time,
    ) -> Result<Option<(i64, usize)>> {
        self.write(|db| {
            let item = id_of(db, key)?;
            let last: Option<(SendState, Time, bool)> = db.first(
                "SELECT state, at, is_last FROM sends WHERE item_id = ? AND state <> 'failed' ORDER BY id DESC",
                [item],
                |row| row.try_into(),
            )?;
            match last {
                Some((SendState::Sending | SendState::Unknown, ..)) => return Err(unsettled()),
                Some((_, at, true)) if (now - at).abs() < ONE_SEND_IN => return Err(too_soon()),
                _ => {}
            }
            let (ending, leading) = messages.split_last().expect("a reply has a message");
            let at = gone_out(db, item, leading)?;
            let newest: SlackTs = db.value("SELECT last_activity FROM items WHERE id = ?", [item])?;
            let is_last_word = db.value(
                "SELECT EXISTS (SELECT 1 FROM sends WHERE item_id = ?1 AND state = 'sent'
                     AND markup = ?2 AND coalesce(ts, after_ts) >= ?3)",
                (item, &**ending, newest),
            )?;
            if at == 0 && (is_last_word || ends_the_thread(db, item, ending, as_owner)?) {
                return Err(said_already());
            }
            if newest > seen_until {
                return Ok(None);
            }
            db.change(
                "INSERT INTO sends (item_id, markup, state, at, after_ts, as_owner, is_last)
                 VALUES (?, ?, 'sending', ?, ?, ?, ?)",
                (item, &*messages[at], now, newest, as_owner, at == leading.len()),
            )?;
            let send = db.last_insert_rowid();
            db.change("UPDATE items SET send_state = 'sending' WHERE id = ?", [item])?;
            Ok(Some((send, at)))
        })
    }

    /// Records what the source said, unless a read of the thread has settled it already.
    pub fn finish_send(&self, send: i64, outcome: &Outcome, now: Time) -> Result<()> {
        self.write(|db| {
            let (item, state, markup): (i64, SendState, String) = db.query_row(
                "SELECT item_id, state, markup FROM sends WHERE id = ?",
                [send],
                |row| row.try_into(),
            )?;
            match outcome {
                _ if state == SendState::Sent => Ok(()),
                Outcome::Refused(error) => not_sent(db, send, item, SendState::Failed, error, now),
                Outcome::Unknown(error) => not_sent(db, send, item, SendState::Unknown, error, now),
                Outcome::Sent(ts) => {
                    sent(db, send, item, *ts, now)?;
                    // The reply shows at once; the next read brings Slack's own copy.
                    if let Some(ts) = ts {
                        db.change(
                            "INSERT OR IGNORE INTO messages (item_id, ts, state, text, stored_at)
                             VALUES (?, ?, 'present', ?, ?)",
                            (item, ts, markup, now),
                        )?;
                    }
                    derive(db, item, &Change::default(), now).map(drop)
                }
            }
        })
    }
}

/// How many of a long reply's first messages have gone out since the last whole reply.
fn gone_out(db: &Connection, item: i64, leading: &[Redacted]) -> Result<usize> {
    let sent: Vec<String> = db.column(
        "SELECT markup FROM sends WHERE item_id = ?1 AND state = 'sent' AND id >
             (SELECT coalesce(max(id), 0) FROM sends WHERE item_id = ?1 AND state = 'sent' AND is_last)
         ORDER BY id",
        [item],
    )?;
    let mut sent = sent.iter();
    Ok(leading.iter().take_while(|message| sent.any(|it| **it == ***message)).count())
}

fn ending(typed: &str) -> String {
    markdown::outgoing(typed).pop().unwrap_or_default()
}

/// Whether a reply may be one that Send posted.
pub(super) fn may_have_made(db: &Connection, item: i64, ts: SlackTs, text: &str) -> Result<bool> {
    let sql = "SELECT ts IS NOT NULL, markup FROM sends WHERE item_id = ?1 AND (ts = ?2 OR ts IS NULL AND after_ts < ?2)";
    let sends: Vec<(bool, String)> = db.rows(sql, (item, ts), |row| row.try_into())?;
    Ok(sends.iter().any(|(is_it, markup)| *is_it || says_the_same(markup, text)))
}

/// Goes by the thread alone, since a ledger that is new or restored lacks the record of the send.
fn ends_the_thread(db: &Connection, item: i64, markup: &str, as_owner: bool) -> Result<bool> {
    let last: Option<(String, String)> = db.first(
        "SELECT m.user, m.text FROM messages m JOIN items i ON i.id = m.item_id
         WHERE i.id = ? AND m.ts > i.ts AND m.state = 'present' ORDER BY m.ts DESC",
        [item],
        |row| row.try_into(),
    )?;
    let Some((user, text)) = last else { return Ok(false) };
    let plain = |markup| mrkdwn::plain(markup, &Names::new());
    Ok(plain(&text) == plain(markup) && (!as_owner || owner_ids(db)?.contains(&user)))
}

pub(super) fn was_just_sent(db: &Connection, item: i64, typed: &str, now: Time) -> Result<bool> {
    db.value(
        "SELECT EXISTS (SELECT 1 FROM sends WHERE item_id = ? AND state = 'sent' AND at > ? AND markup = ?)",
        (item, now - ONE_SEND_IN, ending(typed)),
    )
}

/// Settles a send if this new reply is the one that it made.
pub(super) fn recognise(db: &Connection, item: i64, reply: &Message, now: Time) -> Result<()> {
    let waiting: Option<(i64, SendState, String, bool)> = db.first(
        "SELECT id, state, markup, as_owner FROM sends
         WHERE item_id = ? AND ts IS NULL AND after_ts < ? ORDER BY id DESC",
        (item, reply.ts),
        |row| row.try_into(),
    )?;
    let Some((send, state, markup, as_owner)) = waiting else { return Ok(()) };
    let owner = owner_ids(db)?;
    let is_anothers = as_owner && !owner.is_empty() && !owner.contains(&reply.user);
    if is_anothers || !says_the_same(&markup, &reply.text) {
        return Ok(());
    }
    if state == SendState::Sent {
        db.change("UPDATE sends SET ts = ?2 WHERE id = ?1", (send, reply.ts))?;
        return Ok(());
    }
    sent(db, send, item, Some(reply.ts), now)
}

/// Slack rewrites links, emoji and mentions, and a server may add a footer, so a reply is ours
/// if it has nearly all of our words.
pub(super) fn says_the_same(ours: &str, theirs: &str) -> bool {
    let (ours, theirs) = (words(ours), words(theirs));
    let found = ours.iter().filter(|word| theirs.contains(word)).count();
    found * 5 >= ours.len() * 4 && theirs.len() <= ours.len() * 2 + 8
}

pub(super) fn words(markup: &str) -> Vec<String> {
    let plain = mrkdwn::plain(markup, &Names::new()).to_lowercase();
    let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<String> = words.map(Into::into).collect();
    if words.is_empty() { vec![plain.trim().into()] } else { words }
}

/// A full read did not show the reply. That says nothing of a send that began after the read.
pub(super) fn settle_absent(
    db: &Connection,
    item: i64,
    read: &ThreadRead,
    now: Time,
) -> Result<()> {
    const UNSETTLED: &str = "item_id = ?1 AND state IN ('sending', 'unknown')";
    // Where the clock was set back, nothing tells how long the post has had, so it waits anew.
    db.change(&format!("UPDATE sends SET at = ?2 WHERE {UNSETTLED} AND at > ?2"), (item, now))?;
    let overdue = db.column(
        &format!("SELECT id FROM sends WHERE {UNSETTLED} AND at < ?2 AND id <= ?3"),
        (item, read.started_at.min(now) - GIVE_UP_AFTER, read.after_send),
    )?;
    let error = Error::new(
        Code::SendRefused,
        "The reply never reached the thread.",
        "Its text is kept; send it again if you still want to.",
    );
    overdue
        .into_iter()
        .try_for_each(|send| not_sent(db, send, item, SendState::Failed, &error, now))
}

fn sent(db: &Connection, send: i64, item: i64, ts: Option<SlackTs>, now: Time) -> Result<()> {
    db.change(
        "UPDATE sends SET state = 'sent', ts = ?2, problem = NULL WHERE id = ?1",
        (send, ts),
    )?;
    let (draft, markup, is_last): (String, String, bool) = db.query_row(
        "SELECT i.draft, s.markup, s.is_last FROM sends s JOIN items i ON i.id = s.item_id WHERE s.id = ?",
        [send],
        |row| row.try_into(),
    )?;
    if !is_last {
        return db.change("UPDATE items SET send_state = NULL WHERE id = ?", [item]).map(drop);
    }
    // What the owner has typed since then is theirs to keep.
    let draft = if says_the_same(&ending(&draft), &markup) { "" } else { &draft };
    db.change("UPDATE items SET draft = ?2, send_state = NULL WHERE id = ?1", (item, draft))?;
    let mut marks = Marks::load(db, item)?;
    marks.handle(Handled::Replied, now);
    marks.save(db, item)?;
    if marks.category != Category::Noise
        && let Some(lesson) = lessons::confirmation(db, item, &marks, now)?
    {
        lessons::keep(db, item, Some(lesson))?;
    }
    activity::log(db, ActivityKind::Send, &redact("Sent a reply."), false, Some(item), now)
}

fn not_sent(
    db: &Connection,
    send: i64,
    item: i64,
    state: SendState,
    error: &Error,
    now: Time,
) -> Result<()> {
    db.change(
        "UPDATE sends SET state = ?2, problem = ?3 WHERE id = ?1",
        (send, state, Json(error)),
    )?;
    db.change("UPDATE items SET send_state = ?2 WHERE id = ?1", (item, state))?;
    // The owner must see this, even on an item that was off the Board.
    let mut marks = Marks::load(db, item)?;
    marks.bring_back(None, now);
    marks.settle();
    marks.save(db, item)?;
    let lead = match state {
        SendState::Unknown => "A reply may or may not have gone out.",
        _ => "A reply was not sent.",
    };
    let text = redact(&format!("{lead} {}", error.message));
    activity::log(db, ActivityKind::Send, &text, true, Some(item), now)
}

fn unsettled() -> Error {
    Error::new(
        Code::SendUnknown,
        "An earlier reply to this item may still arrive, so nothing was sent.",
        "If it is not in the thread three minutes after it began, you can send again.",
    )
}

fn too_soon() -> Error {
    Error::new(
        Code::SendRefused,
        "A reply to this item went out less than a minute ago.",
        "Wait a minute if you mean to send another.",
    )
}

fn said_already() -> Error {
    Error::new(
        Code::SendRefused,
        "This very reply is already the last one in the thread, so nothing was sent.",
        "Change the text if you have more to say.",
    )
}
