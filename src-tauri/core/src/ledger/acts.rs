//! What the owner does to items, and undoing it.

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::derive::{Change, derive};
use super::lessons::{self, Lesson};
use super::marks::Marks;
use super::sql::{Json, Queries};
use super::thread::id_of;
use super::{Ledger, judging};
use crate::error::{Code, Error, Result};
use crate::item::{Action, Category, Priority, Status};
use crate::key::ItemKey;
use crate::redact::Redacted;
use crate::time::{SlackTs, Time};

const UNDO_DEPTH: i64 = 100;

/// Whoever acts on more items at once has not read their verdicts.
const CONFIRMED_AT_ONCE: usize = 10;

/// One item's part of an act.
#[derive(Serialize, Deserialize)]
struct Step {
    item: i64,
    before: Marks,
    after: Marks,
    /// The one that it had before.
    lesson: Option<Lesson>,
}

impl Step {
    /// Such a step teaches something new, which other items' verdicts should show at once.
    fn corrects(&self) -> bool {
        let verdict = |it: &Marks| (it.category, it.priority, it.status == Status::Noise);
        verdict(&self.before) != verdict(&self.after)
    }
}

impl Ledger {
    /// Gives the items' own keys and the id to undo it by.
    pub fn act(&self, keys: &[ItemKey], action: Action, now: Time) -> Result<(Vec<ItemKey>, i64)> {
        let learn = |db: &Connection, &Step { item, ref before, ref after, .. }: &Step| {
            let is_noise = before.category == Category::Noise;
            let confirms = match action {
                Action::Reopen if is_noise && before.status == Status::Noise => {
                    return Lesson::new(db, item, before, (None, after.priority), now);
                }
                Action::Reopen => false,
                Action::Done | Action::Resolve => true,
                Action::Snooze { .. } => !is_noise,
                // A request may be ignored for being no request, or for being another's.
                Action::Ignore => is_noise,
            };
            match confirms && keys.len() <= CONFIRMED_AT_ONCE {
                true => lessons::confirmation(db, item, before, now),
                false => Ok(None),
            }
        };
        self.mark(keys, now, |marks, newest| marks.apply(action, newest, now), learn)
    }

    pub fn label(
        &self,
        keys: &[ItemKey],
        category: Option<Category>,
        priority: Option<Priority>,
        now: Time,
    ) -> Result<(Vec<ItemKey>, i64)> {
        let learn = |db: &Connection, &Step { item, ref before, ref after, .. }: &Step| {
            // A priority alone does not say that the item is noise.
            let taught = category.or(Some(after.category).filter(|it| *it != Category::Noise));
            Lesson::new(db, item, before, (taught, after.priority), now)
        };
        self.mark(keys, now, |marks, _| marks.correct(category, priority), learn)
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
            let (mut keys, corrected) = (Vec::new(), steps.iter().any(Step::corrects));
            for Step { item, lesson, .. } in &steps {
                if key_and_newest(db, *item)?.is_some() && Lesson::of(db, *item)? != *lesson {
                    lessons::keep(db, *item, *lesson)?;
                }
            }
            for Step { item, before, after, .. } in steps {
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
            if corrected {
                judging::reconsider_recent(db, now)?;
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
        learn: impl Fn(&Connection, &Step) -> Result<Option<Lesson>>,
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
                steps.push(Step { item, before, after, lesson: Lesson::of(db, item)? });
            }
            // Each lesson that is kept would have the model worked out anew for the next item.
            let taught = steps.iter().map(|step| learn(db, step)).collect::<Result<Vec<_>>>()?;
            for (step, lesson) in steps.iter().zip(taught).filter(|(_, it)| it.is_some()) {
                lessons::keep(db, step.item, lesson)?;
            }
            if steps.iter().any(Step::corrects) {
                judging::reconsider_recent(db, now)?;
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
