//! Gives an item its built-in verdict.

use chrono::TimeDelta;
use rusqlite::Connection;

use super::derive::{Change, derive};
use super::marks::Marks;
use super::sql::Queries;
use super::thread::{Stored, Thread};
use super::tuning::Tuning;
use super::{Ledger, Prepared, meanings, outages};
use crate::error::Result;
use crate::item::{Category, Judge, Priority, Status};
use crate::key::{ChannelId, ItemKey};
use crate::time::Time;
use crate::triage::{self, Context, Verdict};

/// So many of the newest items are judged anew when the owner teaches or sets something.
const RECENT: u32 = 200;

/// An older item that turns out to be urgent is no news.
const FRESH: TimeDelta = TimeDelta::hours(1);

pub(super) struct Judged {
    pub verdict: Verdict,
    pub is_muted: bool,
}

impl Judged {
    /// Gives the item this verdict, unless a higher judge has spoken.
    pub fn mark(&self, marks: &mut Marks) {
        // A mute is the owner's word, which outranks the Lead's.
        if self.is_muted && marks.judged_by == Judge::Lead && marks.status.is_open() {
            marks.judged_by = Judge::Builtin;
        }
        if marks.judged_by == Judge::Builtin {
            marks.category = self.verdict.category;
            marks.priority = self.verdict.priority;
            marks.reason.clone_from(&self.verdict.reason);
        }
    }
}

/// What built-in triage says of the item now, whoever has judged it.
pub(super) fn builtin(
    db: &Connection,
    item: i64,
    message: &Stored,
    thread: &Thread,
    prepared: Option<&Prepared>,
) -> Result<Judged> {
    let tuning = Tuning::of(db)?;
    let sql = "SELECT channel, outage_people FROM items WHERE id = ?";
    let (channel, outage_people): (ChannelId, Option<u32>) =
        db.prepare_cached(sql)?.query_row([item], |row| row.try_into())?;
    let meaning = meanings::of(db, item, tuning.encoder)?;
    let context = Context {
        channel: channel.as_str(),
        author: &message.user,
        usual: tuning.usual_kind(db, &channel)?,
        meaning: tuning.encoder.zip(meaning.as_ref()),
    };
    let is_plain = tuning.learned.is_empty() && context.usual.is_none() && meaning.is_none();
    let ready =
        prepared.filter(|_| is_plain).and_then(|it| it.verdict(&message.text, message.is_bot));
    let mut verdict = ready.unwrap_or_else(|| {
        triage::judge_in(&context, &tuning.learned, &message.text, message.is_bot, &thread.names)
    });
    let mute = match message.is_automatic && thread.owner.contains(&message.user) {
        true => Some("Slack Radar posted it under a grant.".into()),
        false => tuning.mute(message, &thread.names, verdict.priority),
    };
    let is_muted = mute.is_some();
    if let Some(reason) = mute {
        (verdict.category, verdict.priority) = (Category::Noise, Priority::P3);
        (verdict.reason, verdict.surely_noise, verdict.sounds_like_outage) = (reason, true, false);
    } else if let Some(people) = outage_people.filter(|_| verdict.sounds_like_outage) {
        (verdict.category, verdict.priority) = (Category::BugReport, Priority::P0);
        (verdict.reason, verdict.surely_noise) = (outages::reason(people), false);
    }
    Ok(Judged { verdict, is_muted })
}

impl Ledger {
    /// As after a correction, for these items however old they are.
    pub fn reconsider(&self, keys: &[ItemKey], now: Time) -> Result<()> {
        self.write(|db| {
            let items = keys.iter().map(|key| super::thread::id_of(db, key));
            reconsider(db, &items.collect::<Result<Vec<_>>>()?, now)
        })
    }
}

pub(super) fn reconsider_recent(db: &Connection, now: Time) -> Result<()> {
    reconsider(db, &db.column("SELECT id FROM items ORDER BY ts DESC LIMIT ?", [RECENT])?, now)
}

/// Judges anew, where something other than the message has changed. What the owner has touched
/// stays as it is, unless they muted it or took a mute back.
pub(super) fn reconsider(db: &Connection, items: &[i64], now: Time) -> Result<()> {
    for &item in items {
        let marks = Marks::load(db, item)?;
        if marks.judged_by == Judge::Owner || marks.status == Status::Resolved {
            continue;
        }
        let sql = "SELECT surely_noise, is_muted, revision, draft <> '' OR has_findings
                       OR EXISTS (SELECT 1 FROM lessons WHERE item_id = items.id)
                   FROM items WHERE id = ?";
        let (surely_noise, was_muted, revision, is_worked_on): (bool, bool, i64, bool) =
            db.prepare_cached(sql)?.query_row([item], |row| row.try_into())?;
        let thread = Thread::load(db, item)?;
        let Judged { verdict, is_muted } = builtin(db, item, thread.judged(), &thread, None)?;
        let is_free = marks.judged_by == Judge::Builtin && marks.handled.is_none() && !is_worked_on;
        let differs = (verdict.category, verdict.priority, verdict.surely_noise)
            != (marks.category, marks.priority, surely_noise);
        if is_muted != was_muted || (is_free && differs) {
            let is_old = !is_free || now - thread.top.ts.time() > FRESH;
            derive(db, item, &Change { rejudge: true, is_old, ..Change::default() }, now)?;
            if is_muted == was_muted {
                // The thread is as it was, so an agent's verdict on it still holds.
                db.change("UPDATE items SET revision = ?2 WHERE id = ?1", (item, revision))?;
            }
        }
    }
    Ok(())
}
