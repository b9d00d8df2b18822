//! From new messages to the responses that wait. No model is called here.

use std::collections::HashMap;

use chrono::TimeDelta;
use rusqlite::{Connection, params};

use super::standing::{self, Rule};
use crate::error::Result;
use crate::key::ChannelId;
use crate::ledger::names::owner_ids;
use crate::ledger::sql::{Json, Queries};
use crate::ledger::{Ledger, arrivals, withheld};
use crate::mrkdwn;
use crate::standing_reply::{Cue, is_aside};
use crate::time::{SlackTs, Time};
use crate::view::StandingMode;

pub(super) const READER: &str = "standing replies";
/// A response waits so long after a person's last message, and never longer than the other.
const PAUSE: TimeDelta = TimeDelta::seconds(8);
const LONGEST_WAIT: TimeDelta = TimeDelta::minutes(1);
/// Posts of one person that are so close get one answer.
pub(super) const QUICK: TimeDelta = TimeDelta::minutes(2);
/// After a night asleep, the talk has moved on.
pub(super) const STALE: TimeDelta = TimeDelta::hours(2);

/// SQL for the response `r` waiting in the thread `?1`, or on a post of the person `?3` in the
/// channel `?2` that is close to their post at `?4`.
pub(super) fn waits_beside() -> String {
    format!(
        "r.state = 'waiting' AND (r.item_id = ?1 OR r.channel = ?2 AND r.user = ?3 AND abs(r.cue_ts - ?4) <= {}
             AND r.cue_ts = (SELECT ts FROM items WHERE id = r.cue_item))",
        QUICK.num_microseconds().unwrap_or_default()
    )
}

struct Arrived {
    item: i64,
    channel: ChannelId,
    ts: SlackTs,
    user: String,
    text: String,
    is_bot: bool,
    is_top: bool,
    is_dm: bool,
    asks: bool,
}

impl Ledger {
    pub fn take_cues(&self, now: Time) -> Result<()> {
        let has_news = |db: &Connection| {
            Ok(arrivals::place_of(db, READER)?
                .zip(Some(arrivals::newest(db)?))
                .is_some_and(|(at, newest)| at < newest))
        };
        if self.read(has_news)? {
            self.write_telling(|has_cued| *has_cued, |db| take(db, now))?;
        }
        Ok(())
    }
}

/// Whether any called for a response.
pub(super) fn take(db: &Connection, now: Time) -> Result<bool> {
    // Drafts and trials end as a grant does, or they would seem on again once the channel is let in.
    let sql = "DELETE FROM standing_replies WHERE grant_id IS NULL AND channel IN (SELECT value FROM json_each(?))";
    db.change(sql, [Json(withheld::channels(db)?)])?;
    let mut rules = HashMap::new();
    for channel in db.column("SELECT channel FROM standing_replies", [])? {
        let rule = standing::rule(db, &channel, now)?.filter(|it| it.mode != StandingMode::Off);
        rules.extend(rule.map(|rule| (channel, rule)));
    }
    let Some(after) = arrivals::place_of(db, READER)?.filter(|_| !rules.is_empty()) else {
        return arrivals::leave(db, READER).map(|()| false);
    };
    let arrived = db.rows(
        "SELECT i.id, i.channel, m.ts, m.user, m.text,
             m.is_bot OR EXISTS (SELECT 1 FROM names WHERE id = m.user AND is_bot), m.ts = i.ts, c.kind = 'dm',
             m.ts = i.ts AND i.category IN ('question', 'bug-report', 'already-answered')
         FROM (SELECT DISTINCT item_id, ts FROM arrivals WHERE id > ? AND ts > ?) a
         CROSS JOIN items i ON i.id = a.item_id CROSS JOIN messages m USING (item_id) JOIN channels c ON c.id = i.channel
         WHERE m.ts = a.ts AND i.channel IN (SELECT value FROM json_each(?)) AND i.as_of IS NULL
             AND m.state = 'present' AND NOT m.is_event AND m.user <> '' AND NOT (i.is_muted AND m.ts = i.ts)
             AND NOT EXISTS (SELECT 1 FROM cues WHERE item_id = i.id AND ts = m.ts)
         ORDER BY m.ts",
        (after, now - STALE, Json(Vec::from_iter(rules.keys()))),
        |row| {
            let (item, channel, ts, user, text, is_bot, is_top, is_dm, asks) = row.try_into()?;
            Ok(Arrived { item, channel, ts, user, text, is_bot, is_top, is_dm, asks })
        },
    )?;
    let (owner, mut has_cued) = (owner_ids(db)?, false);
    for message in arrived.iter().filter(|it| !owner.contains(&it.user) && !is_aside(&it.text)) {
        let is_mention =
            message.is_dm || mrkdwn::references(&message.text).iter().any(|id| owner.contains(*id));
        has_cued |= queue(db, message, &rules[&message.channel], is_mention, now)?;
    }
    arrivals::pass(db, READER, arrivals::newest(db)?).map(|()| has_cued)
}

fn queue(
    db: &Connection,
    message: &Arrived,
    rule: &Rule,
    is_mention: bool,
    now: Time,
) -> Result<bool> {
    let &Arrived { item, ref channel, ts, ref user, ref text, is_bot, is_top, asks, .. } = message;
    let calls =
        ts >= rule.since && Cue { markup: text, is_bot, is_mention, asks }.calls_in(rule.mode);
    let sql = format!(
        "SELECT id, user = ?3 FROM responses r INDEXED BY responses_open WHERE state IN ('waiting', 'writing') AND {}",
        waits_beside()
    );
    let waiting: Option<(i64, bool)> =
        db.first(&sql, (item, channel, user, is_top.then_some(ts)), |row| row.try_into())?;
    if let Some((id, true)) = waiting {
        let sql = "UPDATE responses SET due_at = min(?2, at + ?3) WHERE id = ?1";
        db.change(sql, (id, now + PAUSE, LONGEST_WAIT.num_microseconds()))?;
    }
    if !calls {
        return Ok(false);
    }
    db.change("INSERT INTO cues VALUES (?, ?)", (item, ts))?;
    db.change(
        "INSERT INTO responses (id, item_id, channel, state, at, due_at, cue_item, cue_ts, user, is_to_bot, is_mention)
         VALUES (?1, ?2, ?3, 'waiting', ?4, ?5, ?2, ?6, ?7, ?8, ?9)
         ON CONFLICT DO UPDATE SET cue_item = ?2, cue_ts = ?6, user = ?7, is_to_bot = is_to_bot OR ?8, is_mention = is_mention OR ?9",
        params![waiting.map(|it| it.0), item, channel, now, now + PAUSE, ts, user, is_bot, is_mention],
    )?;
    Ok(true)
}
