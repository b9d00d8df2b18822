//! Names of people, groups and channels, and which ids are the owner's.

use std::collections::{BTreeSet, HashSet};

use chrono::TimeDelta;
use rusqlite::Connection;

use super::Ledger;
use super::derive::{Change, derive};
use super::sql::{Json, Queries};
use crate::error::Result;
use crate::key::ChannelId;
use crate::message::Person;
use crate::mrkdwn::Names;
use crate::redact::Redacted;
use crate::time::{SlackTs, Time};

/// How long an id that the source had no name for is left alone.
const ASK_AGAIN: TimeDelta = TimeDelta::days(1);

impl Ledger {
    pub fn learn_people(&self, people: &[Person], now: Time) -> Result<()> {
        self.write(|db| {
            super::withheld::pin(db, now)?;
            let mut waiting = BTreeSet::new();
            for person in people {
                waiting.extend(learn(db, &person.id, &person.name, person.is_bot)?);
            }
            rejudge(db, waiting, now)
        })
    }

    /// Takes an archive's people where we know none better.
    pub fn learn_archived_people(&self, people: &[Person], now: Time) -> Result<()> {
        let known = self.read(|db| look_up(db, people.iter().map(|person| person.id.as_str())))?;
        let new = people.iter().filter(|person| !known.contains_key(&person.id));
        self.learn_people(&new.cloned().collect::<Vec<_>>(), now)
    }

    /// Ids with no name in these channels and in followed threads, those of the newest items first.
    pub fn unnamed(
        &self,
        connection: &str,
        channels: &[ChannelId],
        limit: u32,
        now: Time,
    ) -> Result<Vec<String>> {
        self.read(|db| {
            db.column(
                "SELECT id FROM (
                     SELECT u.id, i.last_activity AS at
                     FROM unnamed u CROSS JOIN items i ON i.id = u.item_id
                     WHERE i.as_of IS NULL AND (i.channel IN (SELECT value FROM json_each(?1))
                         OR (SELECT followed_by FROM threads WHERE item_id = i.id) = ?5)
                     UNION ALL
                     SELECT partner, ?4 FROM channels
                     WHERE partner IS NOT NULL AND id IN (SELECT value FROM json_each(?1))
                 ) wanted
                 WHERE NOT EXISTS (SELECT 1 FROM names n
                     WHERE n.id = wanted.id AND (n.name IS NOT NULL OR n.asked_at > ?2))
                 GROUP BY id ORDER BY max(at) DESC LIMIT ?3",
                (Json(channels), now - ASK_AGAIN, limit, now, connection),
            )
        })
    }

    pub fn names(&self, ids: &[String]) -> Result<Names> {
        self.read(|db| look_up(db, ids.iter().map(String::as_str)))
    }

    pub fn note_nameless(&self, ids: &[String], now: Time) -> Result<()> {
        self.write(|db| {
            for id in ids {
                db.change(
                    "INSERT INTO names (id, asked_at) VALUES (?1, ?2)
                     ON CONFLICT DO UPDATE SET asked_at = ?2",
                    (id, now),
                )?;
            }
            Ok(())
        })
    }

    /// Sets the ids that `origin` says are the owner's, and reads again the threads that have them.
    pub fn set_owner_ids(&self, origin: &str, ids: &[String], now: Time) -> Result<()> {
        let of_origin = |db: &Connection| -> Result<BTreeSet<String>> {
            Ok(db
                .column("SELECT id FROM owner_ids WHERE origin = ?", [origin])?
                .into_iter()
                .collect())
        };
        if self.read(of_origin)? == ids.iter().cloned().collect() {
            return Ok(());
        }
        self.write(|db| {
            let before = owner_ids(db)?;
            db.change("DELETE FROM owner_ids WHERE origin = ?", [origin])?;
            for id in ids {
                db.change(
                    "INSERT OR IGNORE INTO owner_ids (origin, id) VALUES (?, ?)",
                    (origin, id),
                )?;
            }
            for id in before.symmetric_difference(&owner_ids(db)?) {
                let sql =
                    "SELECT DISTINCT item_id FROM messages WHERE user = ?1 OR instr(text, ?1)";
                for item in db.column(sql, [id])? {
                    derive(db, item, &Change::default(), now)?;
                }
            }
            Ok(())
        })
    }
}

pub(super) fn owner_ids(db: &Connection) -> Result<HashSet<String>> {
    Ok(db.column("SELECT id FROM owner_ids", [])?.into_iter().collect())
}

pub(super) fn look_up<'a>(db: &Connection, ids: impl Iterator<Item = &'a str>) -> Result<Names> {
    let mut names = Names::new();
    for id in ids {
        let sql = "SELECT name FROM names WHERE id = ? AND name IS NOT NULL";
        if let Some(name) = db.first(sql, [id], |row| row.get(0))? {
            names.insert(id.into(), name);
        }
    }
    Ok(names)
}

/// Items that waited for a name, by their ts and id.
type Waiting = Vec<(SlackTs, i64)>;

pub(super) fn learn(db: &Connection, id: &str, name: &Redacted, is_bot: bool) -> Result<Waiting> {
    if id.is_empty() || name.is_empty() {
        return Ok(Vec::new());
    }
    let changed = db.change(
        "INSERT INTO names (id, name, is_bot) VALUES (?1, ?2, ?3)
         ON CONFLICT DO UPDATE SET name = ?2, is_bot = ?3 WHERE name IS NOT ?2 OR is_bot <> ?3",
        (id, &**name, is_bot),
    )?;
    if changed == 0 {
        return Ok(Vec::new());
    }
    db.rows(
        "DELETE FROM unnamed WHERE id = ?
         RETURNING (SELECT ts FROM items WHERE items.id = item_id), item_id",
        [id],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )
}

/// Takes a name that a message carries, where we have none: it may be years old.
pub(super) fn learn_in_passing(db: &Connection, id: &str, name: &Redacted) -> Result<Waiting> {
    if look_up(db, [id].into_iter())?.is_empty() {
        learn(db, id, name, false)
    } else {
        Ok(Vec::new())
    }
}

pub(super) fn rejudge(
    db: &Connection,
    waiting: impl IntoIterator<Item = (SlackTs, i64)>,
    now: Time,
) -> Result<()> {
    for (_, item) in waiting {
        derive(db, item, &Change { rejudge: true, ..Change::default() }, now)?;
    }
    Ok(())
}

/// SQL for the name of the channel `c`. A DM goes by the other person's.
pub(super) const CHANNEL_NAME: &str =
    "coalesce((SELECT name FROM names WHERE id = coalesce(c.partner, c.id)), c.partner, c.id)";
