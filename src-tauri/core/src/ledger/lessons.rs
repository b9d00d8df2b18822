//! The verdicts that the owner gave or acted on, from which built-in triage learns.

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::marks::Marks;
use super::sql::Queries;
use super::thread::Thread;
use super::tuning::{self, Tuning};
use super::{Ledger, judging, meanings};
use crate::error::Result;
use crate::item::{Category, Judge, Priority};
use crate::key::ChannelId;
use crate::time::Time;
use crate::triage::{self, Context, Learned};
use crate::view::Agreement;

/// These bound the time that learning takes. Corrections are the last to be let go.
const LESSONS_LEARNED: u32 = 600;
const MARKUP_CHARACTERS: u32 = 4_000;

/// How far back agreement is counted.
const LATELY: u32 = 100;

/// SQL for a lesson `l` in which the owner differs from what was guessed.
const IS_CORRECTION: &str = "(iif(l.category IS NULL, l.guessed_category = 'noise',
        replace(l.category, 'already-answered', 'question') <> l.guessed_category)
    OR (l.category <> 'noise' AND l.priority <> l.guessed_priority))";

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Lesson {
    /// None for "anything but noise".
    category: Option<Category>,
    priority: Priority,
    guessed: (Category, Priority),
    at: Time,
}

impl Lesson {
    pub fn of(db: &Connection, item: i64) -> Result<Option<Self>> {
        let sql = "SELECT category, priority, guessed_category, guessed_priority, at
                   FROM lessons WHERE item_id = ?";
        db.first(sql, [item], |row| {
            let (category, priority, guessed_category, guessed_priority, at) = row.try_into()?;
            Ok(Self { category, priority, guessed: (guessed_category, guessed_priority), at })
        })
    }

    /// That the item is of this category and priority, where it was marked as `before`.
    pub fn new(
        db: &Connection,
        item: i64,
        before: &Marks,
        (category, priority): (Option<Category>, Priority),
        now: Time,
    ) -> Result<Option<Self>> {
        // What is muted is noise for who wrote it, and not for what it says.
        if db.value("SELECT is_muted FROM items WHERE id = ?", [item])? {
            return Ok(None);
        }
        let guessed = match Self::of(db, item)? {
            Some(earlier) => earlier.guessed,
            None if before.judged_by == Judge::Builtin => (before.category, before.priority),
            None => {
                let thread = Thread::load(db, item)?;
                let guess = judging::builtin(db, item, thread.judged(), &thread, None)?.verdict;
                (guess.category, guess.priority)
            }
        };
        Ok(Some(Self { category, priority, guessed, at: now }))
    }
}

/// Gives the item this lesson, or none.
pub(super) fn keep(db: &Connection, item: i64, lesson: Option<Lesson>) -> Result<()> {
    let Some(Lesson { category, priority, guessed, at }) = lesson else {
        return db.change("DELETE FROM lessons WHERE item_id = ?", [item]).map(drop);
    };
    db.change(
        "INSERT OR REPLACE INTO lessons
             (item_id, category, priority, guessed_category, guessed_priority, at)
         VALUES (?, ?, ?, ?, ?, ?)",
        (item, category, priority, guessed.0, guessed.1, at),
    )?;
    tuning::restamp(db)
}

/// The owner has acted on the item, and so takes it for what its verdict says. None if that is no news.
pub(super) fn confirmation(
    db: &Connection,
    item: i64,
    marks: &Marks,
    now: Time,
) -> Result<Option<Lesson>> {
    if Lesson::of(db, item)?.is_some() {
        return Ok(None);
    }
    Lesson::new(db, item, marks, (Some(marks.category), marks.priority), now)
}

pub(super) fn learn(db: &Connection, tuning: &Tuning) -> Result<Learned> {
    type Taught =
        (i64, ChannelId, String, bool, String, Option<Category>, Priority, Priority, bool);
    let sql = format!(
        "SELECT i.id, i.channel, m.user, m.is_bot OR coalesce(n.is_bot, 0), substr(m.text, 1, ?2),
             l.category, l.priority, l.guessed_priority, coalesce({IS_CORRECTION}, 0) AS is_correction
         FROM (SELECT * FROM lessons l ORDER BY {IS_CORRECTION} DESC, at DESC, item_id LIMIT ?1) l
         JOIN items i ON i.id = l.item_id JOIN messages m ON m.item_id = i.id AND m.ts = i.ts
         LEFT JOIN names n ON n.id = m.user WHERE m.text <> '' ORDER BY i.id"
    );
    let rows: Vec<Taught> =
        db.rows(&sql, (LESSONS_LEARNED, MARKUP_CHARACTERS), |it| it.try_into())?;
    let beside = |(item, channel, ..): &Taught| {
        Ok((tuning.usual_kind(db, channel)?, meanings::of(db, *item, tuning.encoder)?))
    };
    let besides = rows.iter().map(beside).collect::<Result<Vec<_>>>()?;
    let lessons = rows.iter().zip(&besides).map(|(row, (usual, meaning))| {
        let &(
            _,
            ref channel,
            ref author,
            is_bot,
            ref text,
            category,
            priority,
            guessed,
            is_correction,
        ) = row;
        let meaning = tuning.encoder.zip(meaning.as_ref());
        let context = Context { channel: channel.as_str(), author, usual: *usual, meaning };
        let corrects_priority = priority != guessed;
        triage::Lesson {
            text,
            is_bot,
            context,
            category,
            priority,
            corrects_priority,
            is_correction,
        }
    });
    Ok(Learned::from(&lessons.collect::<Vec<_>>()))
}

impl Ledger {
    pub fn agreement(&self) -> Result<Agreement> {
        let sql = format!(
            "SELECT (SELECT count(*) FROM lessons), count(*), count(*) FILTER (WHERE {IS_CORRECTION})
             FROM (SELECT * FROM lessons ORDER BY at DESC LIMIT ?) l"
        );
        let (lessons, lately, corrected): (u32, u32, u32) =
            self.read(|db| Ok(db.query_row(&sql, [LATELY], |row| row.try_into())?))?;
        Ok(Agreement { lessons, lately, agreed: lately - corrected })
    }

    /// The owner's own verdicts stay on their items.
    pub fn forget_lessons(&self, now: Time) -> Result<()> {
        self.write(|db| {
            db.change("DELETE FROM lessons", [])?;
            judging::reconsider_recent(db, now)
        })
    }
}
