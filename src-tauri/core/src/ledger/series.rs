//! A series: "Hi", the question and a log, posted in a row by one person. Its lead, the post that
//! carries the request, has the row and the turn for all of them.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use rusqlite::Connection;

use super::sql::Queries;
use super::thread::Thread;
use crate::error::Result;
use crate::item::Priority;
use crate::mrkdwn;
use crate::time::SlackTs;
use crate::triage;

const LONGEST_PAUSE: TimeDelta = TimeDelta::minutes(5);
const MOST_POSTS: usize = 10;
/// How soon a post in the channel must come to be taken for the answer.
const ANSWER_WITHIN: TimeDelta = TimeDelta::hours(1);

/// Slack cuts a bot's long post into pieces of about 4,000 characters, which come all at once.
const LEAST_OF_A_PIECE: usize = 3_500;
const BETWEEN_PIECES: TimeDelta = TimeDelta::seconds(1);

/// An item's top message, as far as its place in the channel goes.
struct Top {
    id: i64,
    ts: SlackTs,
    user: String,
    text: String,
    series: Option<i64>,
    /// A person other than the owner wrote it, outside a DM.
    can_join: bool,
    is_bot: bool,
    is_judged: bool,
    is_noise: bool,
    /// The owner or the Lead said so, which does not make it a part of its neighbour.
    is_dismissed: bool,
    priority: Priority,
}

macro_rules! tops {
    ($rest:literal) => {
        concat!(
            "SELECT i.id, i.ts, m.user, m.text, i.series,
                 m.state = 'present' AND m.user <> '' AND NOT m.is_bot AND c.kind <> 'dm'
                     AND NOT EXISTS (SELECT 1 FROM names WHERE id = m.user AND is_bot)
                     AND NOT EXISTS (SELECT 1 FROM owner_ids WHERE id = m.user),
                 i.revision > 0, i.category = 'noise', i.judged_by <> 'builtin', i.priority, m.is_bot
             FROM items i JOIN messages m ON m.item_id = i.id AND m.ts = i.ts
             JOIN channels c ON c.id = i.channel WHERE ",
            $rest
        )
    };
}
const BEFORE: &str = tops!(
    "i.channel = (SELECT channel FROM items WHERE id = ?1) AND i.ts < ?2 AND i.ts >= ?3
     ORDER BY i.ts DESC LIMIT 1"
);
const AFTER: &str = tops!(
    "i.channel = (SELECT channel FROM items WHERE id = ?1) AND i.ts > ?2 AND i.ts <= ?3
     ORDER BY i.ts LIMIT 1"
);

impl Top {
    fn read(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let (id, ts, user, text, series, can_join, is_judged, is_noise, is_set, priority, is_bot) =
            row.try_into()?;
        let is_dismissed = is_noise && is_set;
        Ok(Self {
            id,
            ts,
            user,
            text,
            series,
            can_join,
            is_bot,
            is_judged,
            is_noise,
            is_dismissed,
            priority,
        })
    }

    fn first(&self) -> i64 {
        self.series.unwrap_or(self.id)
    }

    fn is_aside(&self) -> bool {
        // A question that was taken for noise must not pass for a part of another.
        let is_chatter = self.is_noise
            && !self.is_dismissed
            && !self.text.contains("? ")
            && !self.text.ends_with('?');
        is_chatter || triage::is_aside(&self.text)
    }

    fn before(&self, db: &Connection) -> Result<Option<Self>> {
        db.first(BEFORE, (self.id, self.ts, self.ts.time() - ANSWER_WITHIN), Self::read)
    }

    fn after(&self, db: &Connection) -> Result<Option<Self>> {
        db.first(AFTER, (self.id, self.ts, self.ts.time() + ANSWER_WITHIN), Self::read)
    }

    fn names(&self, other: &Self) -> bool {
        self.user != other.user && mrkdwn::references(&self.text).contains(&other.user.as_str())
    }
}

/// What an item's turn depends on beside its own thread.
#[derive(Default)]
pub(super) struct Series {
    /// None on the lead itself.
    pub led_by: Option<i64>,
    /// The other posts with their threads, oldest first.
    pub others: Vec<(i64, Thread)>,
    /// The next post in the channel, if it answers the asker by name.
    pub answer: Option<Thread>,
}

impl Series {
    pub fn load(db: &Connection, item: i64) -> Result<Self> {
        let members = members(db, item)?;
        let lead = members.iter().min_by_key(|top| {
            let is_aside = members.len() > 1 && top.is_aside();
            // The pieces of a bot's post are led by the first.
            (!top.is_bot).then_some((top.priority.min(Priority::P2), top.is_noise, is_aside))
        });
        let Some((lead, last)) = lead.zip(members.last()) else { return Ok(Self::default()) };
        let others = members.iter().filter(|top| top.id != item);
        let others = others.map(|top| Ok((top.id, Thread::load(db, top.id)?)));
        let next = if lead.id == item && lead.can_join { last.after(db)? } else { None };
        let answer = next.filter(|next| next.names(last) && triage::reads_as_answer(&next.text));
        Ok(Self {
            led_by: (lead.id != item).then_some(lead.id),
            others: others.collect::<Result<_>>()?,
            answer: answer.map(|answer| Thread::load(db, answer.id)).transpose()?,
        })
    }
}

/// Finds the series of an item that was just judged, and of those after it, which may have come
/// first. Gives the other items whose turn this may have changed.
pub(super) fn place(db: &Connection, item: i64) -> Result<BTreeSet<i64>> {
    let mut stirred = BTreeSet::new();
    let Some(mut top) = db.first(tops!("i.id = ?"), [item], Top::read)? else { return Ok(stirred) };
    let mut before = top.before(db)?;
    stirred.extend(before.as_ref().filter(|it| it.is_judged && top.names(it)).map(|it| it.id));
    for _ in 0..2 * MOST_POSTS {
        let series = match &before {
            Some(before) if continues(db, before, &top)? => Some(before.first()),
            _ => None,
        };
        if series != top.series {
            db.change("UPDATE items SET series = ?2 WHERE id = ?1", (top.id, series))?;
            stirred.extend([top.first(), top.id]);
            top.series = series;
        } else if top.id != item && series.is_none() {
            break;
        }
        // One that is not judged yet will find its own place.
        let Some(next) = top.after(db)?.filter(|next| next.is_judged) else { break };
        before = Some(std::mem::replace(&mut top, next));
    }
    let mut all = BTreeSet::new();
    for id in stirred {
        all.extend(members(db, id)?.iter().map(|top| top.id));
    }
    all.remove(&item);
    Ok(all)
}

/// A second request starts a series of its own, so that answering one does not hide the other.
fn continues(db: &Connection, before: &Top, top: &Top) -> Result<bool> {
    let pause = top.ts.time() - before.ts.time();
    let is_piece = top.is_bot && pause < BETWEEN_PIECES && before.text.len() >= LEAST_OF_A_PIECE;
    let is_next = before.can_join && top.can_join && pause <= LONGEST_PAUSE;
    if before.user != top.user || !(is_piece || is_next) {
        return Ok(false);
    }
    let mut earlier = members(db, before.id)?;
    earlier.retain(|other| other.ts < top.ts);
    Ok(earlier.len() < MOST_POSTS
        && (is_piece || top.is_aside() || earlier.iter().all(Top::is_aside)))
}

/// The item's series, itself included, oldest first.
fn members(db: &Connection, item: i64) -> Result<Vec<Top>> {
    let first: i64 = db.value("SELECT coalesce(series, id) FROM items WHERE id = ?", [item])?;
    let mut members = db.rows(tops!("i.id = ?1 OR i.series = ?1"), [first], Top::read)?;
    members.sort_by_key(|top| top.ts);
    Ok(members)
}
