//! The marks that the owner's acts leave on an item.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::sql::Queries;
use crate::error::Result;
use crate::item::{Action, Category, Handled, Judge, Priority, Status};
use crate::time::{SlackTs, Time};
use crate::triage::Promise;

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
    /// A promise that was due by then is over.
    pub promises_done_at: Option<Time>,
}

impl Marks {
    pub fn load(db: &Connection, item: i64) -> Result<Self> {
        let mut query = db.prepare_cached(
            "SELECT status, category, priority, reason, judged_by, handled, snoozed_until, left_at,
                    reopened_at, reopened_by, kept_at, promises_done_at FROM items WHERE id = ?",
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
                promises_done_at: row.get(11)?,
            })
        })?)
    }

    pub fn save(&self, db: &Connection, item: i64) -> Result<()> {
        db.change(
            "UPDATE items SET status = ?, category = ?, priority = ?, reason = ?, judged_by = ?,
                 handled = ?, snoozed_until = ?, left_at = ?, reopened_at = ?, reopened_by = ?,
                 kept_at = ?, promises_done_at = ? WHERE id = ?",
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
                self.promises_done_at,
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

    /// Built-in triage's say on the status, which it has only while nobody else has had one.
    pub fn hide(&mut self, is_hidden: bool) {
        if self.judged_by == Judge::Builtin
            && matches!(self.status, Status::New | Status::Triaged | Status::Noise)
        {
            self.status = if is_hidden { Status::Noise } else { Status::Triaged };
        }
    }

    /// It is no longer marked as reopened.
    pub fn settle(&mut self) {
        (self.reopened_at, self.reopened_by) = (None, None);
    }

    pub fn sleeps_until_reply(&self) -> bool {
        self.handled == Some(Handled::Snoozed) && self.snoozed_until.is_none()
    }

    /// Done before a promise is due leaves it standing. Ignore and a verdict of noise do not.
    pub fn is_owed(&self, promise: &Promise) -> bool {
        let is_ignored =
            self.handled == Some(Handled::Ignored) && self.left_at >= Some(promise.ts.time());
        let is_dismissed = self.status == Status::Noise && self.judged_by != Judge::Builtin;
        Some(promise.due) > self.promises_done_at && !is_ignored && !is_dismissed
    }

    pub fn handle(&mut self, how: Handled, now: Time) {
        self.settle();
        (self.handled, self.snoozed_until, self.left_at) = (Some(how), None, Some(now));
        if how != Handled::Snoozed {
            self.promises_done_at = Some(now);
        }
    }

    pub fn apply(&mut self, action: Action, newest: SlackTs, now: Time) {
        match action {
            Action::Done => self.handle(Handled::Done, now),
            Action::Ignore => self.handle(Handled::Ignored, now),
            Action::Snooze { until } => {
                // A closed item would never wake.
                self.bring_back(None, now);
                self.handle(Handled::Snoozed, now);
                (self.snoozed_until, self.left_at) = (until, None);
                if until.is_none() {
                    // Or a promise that is due already would wake it at once.
                    self.promises_done_at = Some(now);
                }
                self.kept_at.get_or_insert(SlackTs::from_micros(0));
            }
            Action::Resolve => {
                self.settle();
                self.handled.take_if(|how| *how == Handled::Snoozed);
                (self.status, self.snoozed_until, self.left_at) =
                    (Status::Resolved, None, Some(now));
                self.promises_done_at = Some(now);
            }
            Action::Reopen => {
                self.bring_back(None, now);
                self.kept_at = Some(newest);
            }
        }
    }

    pub fn correct(&mut self, category: Option<Category>, priority: Option<Priority>) {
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
