//! The grants under which a session is shown in a thread.

use std::collections::HashMap;

use rusqlite::Connection;

use super::{NewGrant, end, holding, insert, log, log_made, posts};
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::ledger::names::{look_up, owner_ids};
use crate::ledger::queue::audience_of;
use crate::ledger::sessions::{self, entries};
use crate::ledger::sql::{Json, Queries, json};
use crate::ledger::thread::{id_of, key_of};
use crate::ledger::{Ledger, activity};
use crate::mrkdwn;
use crate::redact::redact;
use crate::session::{Entry, Said, SessionState};
use crate::share::{self, Access, EMOJIS, Shown, Title};
use crate::time::{SlackTs, Time};
use crate::view::{ActivityKind, Colleague, Grant, GrantKind, Share};

/// Starts the slot of an entry that came from the thread. Its item, `ts` and author follow.
pub(super) const FROM_THREAD: &str = "thread";

/// A share that holds, and what its thread lacks.
pub struct Sharing {
    pub grant: Grant,
    pub thread: ItemKey,
    /// The most pressing, with whether it is new and not a change.
    pub next: Option<(Shown, bool)>,
    pub has_unheard: bool,
    pub is_working: bool,
}

impl Ledger {
    /// Nothing is heard or shown until it has a thread and a session.
    pub fn begin_share(
        &self,
        new: &NewGrant,
        session: Option<i64>,
        thread: Option<&ItemKey>,
        access: &Access,
        now: Time,
    ) -> Result<(i64, String)> {
        self.write(|db| {
            session.map(|session| check(db, session, &new.channel, now)).transpose()?;
            let emoji = free_emoji(db, session, thread.map(|key| id_of(db, key)).transpose()?)?;
            let id = insert(db, GrantKind::Share, new, now)?;
            let sql = "INSERT INTO shares (grant_id, emoji, access) VALUES (?, ?, ?)";
            db.change(sql, (id, emoji, Json(access)))?;
            log_made(db, id, &line(db, access)?, now).map(|()| (id, emoji.into()))
        })
    }

    /// What was said in either before is not carried over, but for a card that is open. A session
    /// that is new is shown from its start, under this title if there is one.
    pub fn open_share(
        &self,
        id: i64,
        session: i64,
        thread: &ItemKey,
        new_title: Option<&str>,
        now: Time,
    ) -> Result<()> {
        self.write(|db| {
            let Some(grant) = holding(db, id, now)? else { return Ok(()) };
            check(db, session, &thread.channel, now)?;
            let item = id_of(db, thread)?;
            db.change(
                "UPDATE shares SET session_id = ?2, item_id = ?3, since = newest.ts, heard_until = newest.ts,
                     shown_from = iif(?4, 0, (SELECT coalesce(min(id) FILTER (WHERE kind = 'card' AND is_open), max(id) + 1, 0)
                         FROM entries WHERE session_id = ?2))
                 FROM (SELECT max(ts) AS ts FROM messages WHERE item_id = ?3) newest WHERE grant_id = ?1",
                (id, session, item, new_title.is_some()),
            )?;
            db.change("UPDATE posts SET item_id = ?2 WHERE grant_id = ?1", (id, item))?;
            if let Some(title) = new_title.filter(|it| !it.is_empty()).map(redact) {
                db.change("UPDATE sessions SET title = ?2 WHERE id = ?1", (session, &*title))?;
                db.change("UPDATE fixes SET title = ?2 WHERE session_id = ?1", (session, &*title))?;
            }
            take_title_over(db, &grant, session, item, now)?;
            note(db, session, &format!("Shared in {}.", grant.channel_label), now)?;
            rein_in(db, session, &access_of(db, id)?, &Access::default(), now)
        })
    }

    /// The session that was last shared in that thread or channel, and its thread.
    pub fn last_shared(
        &self,
        channel: &ChannelId,
        thread: Option<SlackTs>,
    ) -> Result<Option<(i64, ItemKey)>> {
        let sql = "SELECT s.session_id, i.ts FROM shares s JOIN items i ON i.id = s.item_id
                   WHERE i.channel = ?1 AND i.ts = coalesce(?2, i.ts) ORDER BY s.grant_id DESC";
        let found = self.read(|db| db.first(sql, (channel, thread), |row| row.try_into()))?;
        Ok(found.map(|(session, ts)| (session, ItemKey { channel: channel.clone(), ts })))
    }

    pub fn set_access(&self, id: i64, access: &Access, now: Time) -> Result<()> {
        self.write(|db| {
            let share = holding(db, id, now)?.and_then(|it| it.share).ok_or_else(|| {
                Error::new(
                    Code::Stale,
                    format!("Grant {id} is no share that holds."),
                    "Share the session again.",
                )
            })?;
            // The window has no field for those whom `/lock` has shut out.
            let mut barred = access_of(db, id)?.barred;
            barred.retain(|_| access.open);
            set_access(db, id, share.session, &Access { barred, ..access.clone() }, now)
        })
    }

    /// None once it has ended, and while it is being opened.
    pub fn sharing(&self, id: i64, now: Time) -> Result<Option<Sharing>> {
        let Some((sharing, settled, is_closed)) = self.read(|db| sharing(db, id, now))? else {
            return Ok(None);
        };
        if is_closed {
            return self
                .write(|db| end(db, id, "You wrote quit in its thread.", now))
                .map(|()| None);
        } else if let Some(from) = settled {
            let sql = "UPDATE shares SET shown_from = ?2 WHERE grant_id = ?1";
            self.write_telling(|_| false, |db| db.change(sql, (id, from)))?;
        }
        Ok(Some(sharing))
    }
}

/// With the entry up to which all is shown for good, if that has moved, and whether `quit` is done.
fn sharing(db: &Connection, id: i64, now: Time) -> Result<Option<(Sharing, Option<i64>, bool)>> {
    let Some(grant) = holding(db, id, now)? else { return Ok(None) };
    let (Some(share), Some(thread)) = (&grant.share, grant.thread.clone()) else { return Ok(None) };
    let (from, help, is_closing, has_unheard): (i64, Option<Time>, bool, bool) = db.query_row(
        "SELECT shown_from, help_asked, is_closing, EXISTS (SELECT 1 FROM messages
             WHERE item_id = s.item_id AND ts > s.heard_until AND state = 'present' AND NOT is_bot)
         FROM shares s WHERE grant_id = ?",
        [id],
        |row| row.try_into(),
    )?;
    let session = sessions::load(db, share.session)?.session;
    // The cause of a failure may name local files.
    let doing = if session.problem.is_some() { "Failed" } else { &session.line };
    let state = format!("{doing} · {}", share.access_line);
    let until = (!is_closing).then_some(grant.expires_at);
    let mut wanted =
        vec![Title { emoji: &share.emoji, title: &session.title, state: &state, until }.shown()];
    let mut messages = Vec::new();
    if !is_closing {
        messages = share::shown(
            &share.emoji,
            &entries_from(db, session.id, from)?,
            session.state == SessionState::Working,
        );
        wanted.extend(messages.iter().filter(|it| !it.markup.is_empty()).cloned());
        wanted.extend(help.map(|at| share::help(&share.emoji, at)));
    }
    let sql = "SELECT slot, markup, ts IS NOT NULL AND NOT is_fixed FROM posts WHERE grant_id = ? AND (entry = 0 OR entry >= ?)";
    let posted = db.rows(sql, (id, from), |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?;
    let posted: HashMap<String, (String, bool)> = posted.into_iter().collect();
    let new = wanted.iter().find(|it| !posted.contains_key(&it.slot));
    let is_stale = |it: &&Shown| {
        posted.get(&it.slot).is_some_and(|(markup, can_change)| *can_change && *markup != it.markup)
    };
    // The words before a new message are whole by then, and should read so when it comes.
    let stale = wanted.iter().filter(is_stale).min_by_key(|it| (it.is_open, !it.is_card));
    let next = stale
        .filter(|it| !it.is_open || new.is_none())
        .map(|it| (it.clone(), false))
        .or(new.map(|it| (it.clone(), true)));

    let unsettled = messages.iter().find(|it| it.is_open).or(messages.last()).map(|it| it.entry);
    let settled = unsettled.filter(|entry| next.is_none() && *entry > from);
    let (is_closed, is_working) =
        (is_closing && next.is_none(), session.state == SessionState::Working);
    Ok(Some((Sharing { grant, thread, next, has_unheard, is_working }, settled, is_closed)))
}

/// What came from the thread is there already, and what tools print is never shown.
fn entries_from(db: &Connection, session: i64, from: i64) -> Result<Vec<Entry>> {
    let sql = format!(
        "SELECT id, at, CASE WHEN slot LIKE '{FROM_THREAD} %' THEN json_object('kind', 'note', 'text', '')
             WHEN kind = 'tool' THEN json_set(said, '$.call.output', '', '$.call.diffs', json('[]'))
             ELSE said END AS said
         FROM entries WHERE +session_id = ? AND id >= max(?, (SELECT min(id) FROM entries WHERE session_id = ?1)) ORDER BY id"
    );
    db.rows(&sql, (session, from), |row| {
        Ok(Entry { id: row.get("id")?, at: row.get("at")?, said: json(row, "said")? })
    })
}

pub(super) fn view(db: &Connection, id: i64) -> Result<Option<Share>> {
    let sql = "SELECT session_id, emoji, access FROM shares WHERE grant_id = ? AND session_id IS NOT NULL";
    let Some((session, emoji, Json(access))) =
        db.first(sql, [id], |row| <(i64, String, Json<Access>)>::try_from(row))?
    else {
        return Ok(None);
    };
    let names = look_up(db, access.people.iter().map(String::as_str))?;
    let colleague =
        |id: &String| Colleague { id: id.clone(), name: names.get(id).unwrap_or(id).clone() };
    Ok(Some(Share {
        session,
        glyph: mrkdwn::glyph(&emoji).unwrap_or_default(),
        emoji,
        open: access.open,
        people: access.people.iter().map(colleague).collect(),
        observe: access.observe,
        access_line: line(db, &access)?,
    }))
}

fn line(db: &Connection, access: &Access) -> Result<String> {
    Ok(access.line(&look_up(db, access.people.iter().chain(&access.barred).map(String::as_str))?))
}

pub(super) fn access_of(db: &Connection, id: i64) -> Result<Access> {
    db.value("SELECT access FROM shares WHERE grant_id = ?", [id]).map(|Json(access)| access)
}

pub(super) fn set_access(
    db: &Connection,
    id: i64,
    session: i64,
    access: &Access,
    now: Time,
) -> Result<()> {
    let before = access_of(db, id)?;
    if *access == before {
        return Ok(());
    }
    drop_unanswered(db, session, access)?;
    db.change("UPDATE shares SET access = ?2 WHERE grant_id = ?1", (id, Json(access)))?;
    log(db, &format!("You changed the access of grant {id}: {}.", line(db, access)?), false, now)?;
    rein_in(db, session, access, &before, now)
}

/// Full access was given while the agent heard only the owner.
fn rein_in(
    db: &Connection,
    session: i64,
    access: &Access,
    before: &Access,
    now: Time,
) -> Result<()> {
    let sql = "UPDATE sessions SET mode = 'edit' WHERE id = ? AND mode = 'full'";
    if access.is_wider_than(before) && db.change(sql, [session])? > 0 {
        note(
            db,
            session,
            "It now hears other people, so it went from full access to edit mode.",
            now,
        )?;
    }
    Ok(())
}

pub(super) fn note(db: &Connection, session: i64, text: &str, now: Time) -> Result<()> {
    entries::add(db, session, None, &Said::Note { text: text.into() }, now).map(drop)
}

pub(super) fn close(db: &Connection, session: i64, text: &str, now: Time) -> Result<()> {
    drop_unanswered(db, session, &Access::default())?;
    note(db, session, text, now)
}

/// Those of people whom this access no longer lets it hear.
fn drop_unanswered(db: &Connection, session: i64, access: &Access) -> Result<()> {
    let sql = "SELECT id, slot, said ->> 'steers' FROM entries WHERE session_id = ? AND kind = 'colleague' AND is_pending";
    for (entry, slot, steers) in
        db.rows::<(i64, String, bool)>(sql, [session], |row| row.try_into())?
    {
        let is_heard = if steers {
            slot.rsplit(' ').next().is_some_and(|user| access.lets_steer(user))
        } else {
            access.observe
        };
        db.change("UPDATE entries SET is_pending = 0 WHERE id = ? AND NOT ?", (entry, is_heard))?;
    }
    Ok(())
}

/// SQL for the items in whose threads the session `?1` has heard colleagues.
pub(in crate::ledger) const HEARD_IN: &str = "SELECT item_id FROM shares s WHERE session_id = ?1 AND EXISTS
    (SELECT 1 FROM entries WHERE session_id = ?1 AND kind = 'colleague' AND slot GLOB 'thread ' || s.item_id || ' *')";

/// Of the shares that hold in a thread, oldest first.
pub(super) fn in_thread(db: &Connection, item: i64) -> Result<Vec<i64>> {
    let sql = "SELECT id FROM shares JOIN grants ON id = grant_id WHERE item_id = ? AND ended IS NULL ORDER BY id";
    db.column(sql, [item])
}

/// The stretches in which a thread was shared: after the one message, and up to the other.
pub(in crate::ledger) fn shared_spans(
    db: &Connection,
    item: i64,
) -> Result<Vec<(SlackTs, SlackTs)>> {
    let sql = "SELECT since, iif(ended IS NULL, 1 << 62, heard_until) FROM shares JOIN grants ON id = grant_id WHERE item_id = ?";
    db.rows(sql, [item], |row| row.try_into())
}

fn check(db: &Connection, session: i64, channel: &ChannelId, now: Time) -> Result<()> {
    let record = sessions::load(db, session)?;
    let sql =
        "SELECT id FROM shares JOIN grants ON id = grant_id WHERE session_id = ? AND ended IS NULL";
    for id in db.column(sql, [session])? {
        if let Some(Grant { channel_label, .. }) = holding(db, id, now)? {
            let message = format!("Session {session} is shared in {channel_label} already.");
            return Err(Error::new(Code::Busy, message, format!("Revoke grant {id} first.")));
        }
    }
    if record.fixes.is_empty() || record.session.is_dismissed {
        return Err(Error::new(
            Code::NotAllowed,
            format!("Session {session} is dismissed or purged."),
            "Resume it first, or start another.",
        ));
    }
    let sql = "SELECT workspace_id, partner FROM channels WHERE id = ?";
    let (workspace, partner): (i64, Option<String>) =
        db.query_row(sql, [channel], |row| row.try_into())?;
    let is_own_dm = partner.is_some_and(|it| owner_ids(db).is_ok_and(|owner| owner.contains(&it)));
    let heard = db.column(HEARD_IN, [session])?;
    for item in record.fixes.iter().map(|it| it.item).chain(heard) {
        let ((home, private), own) = (audience_of(db, item)?, key_of(db, item)?.channel);
        if own != *channel && (home != workspace || (private.is_some() && !is_own_dm)) {
            let message = format!(
                "Session {session} has read a channel that people there may not be able to open."
            );
            return Err(Error::new(
                Code::NotAllowed,
                message,
                format!("Share it in that one, {own}."),
            ));
        }
    }
    Ok(())
}

/// Its earlier one in this thread, or one that no session has had here, a colleague's included.
fn free_emoji(db: &Connection, session: Option<i64>, item: Option<i64>) -> Result<&'static str> {
    let sql = "SELECT emoji, session_id IS ?2 FROM shares WHERE item_id = ?1";
    let earlier: Vec<(String, bool)> = db.rows(sql, (item, session), |row| row.try_into())?;
    let posts: Vec<String> = db.column(
        "SELECT substr(text, 1, 20) FROM messages WHERE item_id = ? AND is_automatic",
        [item],
    )?;
    let own = EMOJIS.into_iter().find(|emoji| earlier.contains(&((*emoji).into(), true)));
    let is_free = |emoji: &&str| {
        earlier.iter().all(|it| it.0 != *emoji)
            && posts.iter().all(|it| !it.contains(&format!(":{emoji}:")))
    };
    own.or(EMOJIS.into_iter().find(is_free)).ok_or_else(|| {
        Error::new(
            Code::NotAllowed,
            format!("This thread has had {} sessions.", EMOJIS.len()),
            "Begin a new thread.",
        )
    })
}

/// Or the thread would have two titles for one session, and one of them out of date.
fn take_title_over(
    db: &Connection,
    grant: &Grant,
    session: i64,
    item: i64,
    now: Time,
) -> Result<()> {
    let sql = "SELECT p.id FROM posts p JOIN shares s USING (grant_id)
               WHERE s.session_id = ? AND s.item_id = ? AND p.grant_id <> ? AND slot = ? AND ts IS NOT NULL AND NOT is_fixed";
    let Some(post) = db.first(sql, (session, item, grant.id, Title::SLOT), |row| row.get(0))?
    else {
        return Ok(());
    };
    let line = activity::add(db, ActivityKind::Grant, &redact(""), false, Some(item), now)?;
    db.change(
        "UPDATE posts SET grant_id = ?2, activity_id = ?3, edits = 0 WHERE id = ?1",
        (post, grant.id, line),
    )?;
    posts::describe(db, post, grant)
}
