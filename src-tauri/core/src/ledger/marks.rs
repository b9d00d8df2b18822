//! What the owner does to items, and undoing it.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::Ledger;
use super::derive::{Change, derive};
use super::sql::{Json, Queries};
use super::thread::id_of;
use crate::error::{Code, Error, Result};
use crate::item::{Action, Category, Handled, Judge, Priority, Status};
use crate::key::ItemKey;
use crate::redact::Redacted;
use crate::time::{SlackTs, Time};

const UNDO_DEPTH: i64 = 100;

/// The part of an item that the owner's acts change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Marks {
    pub status: Status,
    pub category: Category,
    pub priority: Priority,
    pub reason: String,
    pub judged_by: Judge,
    pub handled: Option<Handled>,
    pub snoozed_until: Option<Time>,
    pub left_at: Option<Time>,
    pub reopened_at: Option<Time>,
    pub reopened_by: Option<String>,
    pub kept_at: Option<SlackTs>,
}

impl Marks {
    pub fn load(db: &Connection, item: i64) -> Result<Self> {
        let mut query = db.prepare_cached(
            "SELECT status, category, priority, reason, judged_by, handled, snoozed_until, left_at,
                    reopened_at, reopened_by, kept_at FROM items WHERE id = ?",
        )?;
        Ok(query.query_row([item], |row| {
            Ok(Self {
                status: row.get(0)?,
                category: row.get(1)?,
                priority: row.get(2)?,
                reason: row.get(3)?,
                judged_by: row.get(4)?,
                handled: row.get(5)?,
                snoozed_until: row.get(6)?,
                left_at: row.get(7)?,
                reopened_at: row.get(8)?,
                reopened_by: row.get(9)?,
                kept_at: row.get(10)?,
            })
        })?)
    }

    pub fn save(&self, db: &Connection, item: i64) -> Result<()> {
        db.change(
            "UPDATE items SET status = ?, category = ?, priority = ?, reason = ?, judged_by = ?,
                 handled = ?, snoozed_until = ?, left_at = ?, reopened_at = ?, reopened_by = ?,
                 kept_at = ? WHERE id = ?",
            params![
                self.status,
                self.category,
                self.priority,
                self.reason,
                self.judged_by,
                self.handled,
                self.snoozed_until,
                self.left_at,
                self.reopened_at,
                self.reopened_by,
                self.kept_at,
                item,
            ],
        )?;
        Ok(())
    }

    /// `by` is the author of the message that does it; none for the owner's Reopen.
    pub fn bring_back(&mut self, by: Option<&str>, now: Time) {
        if !self.status.is_open() {
            self.status = Status::Triaged;
        }
        (self.handled, self.snoozed_until, self.left_at) = (None, None, None);
        (self.reopened_at, self.reopened_by) = (Some(now), by.map(Into::into));
    }

    /// It is no longer marked as reopened.
    pub fn settle(&mut self) {
        (self.reopened_at, self.reopened_by) = (None, None);
    }

    pub fn handle(&mut self, how: Handled, now: Time) {
        self.settle();
        (self.handled, self.snoozed_until, self.left_at) = (Some(how), None, Some(now));
    }

    fn apply(&mut self, action: Action, newest: SlackTs, now: Time) {
        match action {
            Action::Done => self.handle(Handled::Done, now),
            Action::Ignore => self.handle(Handled::Ignored, now),
            Action::Snooze { until } => {
                // A closed item would never wake.
                self.bring_back(None, now);
                self.handle(Handled::Snoozed, now);
                (self.snoozed_until, self.left_at) = (Some(until), None);
                self.kept_at.get_or_insert(SlackTs::from_micros(0));
            }
            Action::Resolve => {
                self.settle();
                self.handled.take_if(|how| *how == Handled::Snoozed);
                (self.status, self.snoozed_until, self.left_at) =
                    (Status::Resolved, None, Some(now));
            }
            Action::Reopen => {
                self.bring_back(None, now);
                self.kept_at = Some(newest);
            }
        }
    }

    fn correct(&mut self, category: Option<Category>, priority: Option<Priority>) {
        self.category = category.unwrap_or(self.category);
        self.priority = priority.unwrap_or(self.priority);
        self.judged_by = Judge::Owner;
        self.reason = "You set this verdict.".into();
        let urgent = priority.is_some_and(|priority| priority <= Priority::P1);
        match category {
            Some(Category::Noise) => self.status = Status::Noise,
            _ if self.status == Status::Noise && (category.is_some() || urgent) => {
                self.status = Status::Triaged;
                self.left_at.take_if(|_| self.handled.is_none());
            }
            _ => {}
        }
    }
}

/// One item's part of an act.
#[derive(Serialize, Deserialize)]
struct Step {
    item: i64,
    before: Marks,
    after: Marks,
}

impl Ledger {
    /// Gives the items' own keys and the id to undo it by.
    pub fn act(&self, keys: &[ItemKey], action: Action, now: Time) -> Result<(Vec<ItemKey>, i64)> {
        self.mark(keys, now, |marks, newest| marks.apply(action, newest, now))
    }

    pub fn label(
        &self,
        keys: &[ItemKey],
        category: Option<Category>,
        priority: Option<Priority>,
        now: Time,
    ) -> Result<(Vec<ItemKey>, i64)> {
        self.mark(keys, now, |marks, _| marks.correct(category, priority))
    }

    pub fn undo(&self, undo: Option<i64>, now: Time) -> Result<Vec<ItemKey>> {
        self.write(|db| {
            let steps = db.first(
                "DELETE FROM undos WHERE id = coalesce(?, (SELECT max(id) FROM undos))
                 RETURNING marks",
                [undo],
                |row| row.get::<_, Json<Vec<Step>>>(0),
            )?;
            let Some(Json(steps)) = steps else {
                let hint = "Reopen brings any item back.";
                return Err(Error::new(Code::NotFound, "There is nothing to undo.", hint));
            };
            let mut keys = Vec::new();
            for Step { item, before, after } in steps {
                let Some((key, _)) = key_and_newest(db, item)? else { continue };
                let current = Marks::load(db, item)?;
                // A reply that came since must not be hidden again by an older state.
                let replied_to =
                    current.reopened_by.is_some() && current.reopened_at != after.reopened_at;
                let mut restored = before.clone();
                if restored.status == Status::Investigating && current.status != before.status {
                    restored.status = Status::Triaged;
                }
                if replied_to {
                    restored.bring_back(current.reopened_by.as_deref(), now);
                }
                restored.save(db, item)?;
                let rejudge =
                    before.category != after.category || before.judged_by != after.judged_by;
                derive(db, item, &Change { rejudge, ..Change::default() }, now)?;
                keys.push(key);
            }
            Ok(keys)
        })
    }

    pub fn save_draft(&self, key: &ItemKey, text: &Redacted, now: Time) -> Result<()> {
        let text = if text.trim().is_empty() { "" } else { &**text };
        self.write(|db| {
            let item = id_of(db, key)?;
            // A save that was overtaken by its own send must not bring the text back.
            if super::sends::was_just_sent(db, item, text, now)? {
                return Ok(());
            }
            // Dropping the text of a failed send is how the owner gives up on it.
            db.change(
                "UPDATE items SET draft = ?2, draft_by = 'owner', draft_at = ?3,
                     draft_seen = last_activity,
                     draft_is_leads = draft_is_leads AND draft <> '' AND ?2 <> '',
                     send_state = iif(?2 = '', nullif(send_state, 'failed'), send_state)
                 WHERE id = ?1 AND draft <> ?2",
                (item, text, now),
            )?;
            Ok(())
        })
    }

    fn mark(
        &self,
        keys: &[ItemKey],
        now: Time,
        change: impl Fn(&mut Marks, SlackTs),
    ) -> Result<(Vec<ItemKey>, i64)> {
        self.write(|db| {
            let mut seen = std::collections::HashSet::new();
            let (mut marked, mut steps) = (Vec::new(), Vec::new());
            for key in keys {
                let item = id_of(db, key)?;
                let Some((key, newest)) = key_and_newest(db, item)?.filter(|_| seen.insert(item))
                else {
                    continue;
                };
                let before = Marks::load(db, item)?;
                let mut after = before.clone();
                change(&mut after, newest);
                after.save(db, item)?;
                let rejudge = after.category != before.category;
                derive(db, item, &Change { rejudge, ..Change::default() }, now)?;
                marked.push(key);
                steps.push(Step { item, before, after });
            }
            db.change("INSERT INTO undos (marks) VALUES (?)", [Json(steps)])?;
            let undo = db.last_insert_rowid();
            db.change("DELETE FROM undos WHERE id <= ?", [undo - UNDO_DEPTH])?;
            Ok((marked, undo))
        })
    }
}

fn key_and_newest(db: &Connection, item: i64) -> Result<Option<(ItemKey, SlackTs)>> {
    db.first("SELECT channel, ts, last_activity FROM items WHERE id = ?", [item], |row| {
        Ok((ItemKey { channel: row.get(0)?, ts: row.get(1)? }, row.get(2)?))
    })
}
