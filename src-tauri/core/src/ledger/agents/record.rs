//! The one way in which an agent changes an item.

use rusqlite::Connection;

use super::{AgentLedger, Writer, quotes};
use crate::error::{Code, Error, Result};
use crate::findings::{HandOff, Link};
use crate::item::{Category, Judge, Priority, Status};
use crate::key::ItemKey;
use crate::ledger::derive::{Change, derive};
use crate::ledger::marks::Marks;
use crate::ledger::sessions::fixes;
use crate::ledger::sql::{Json, Queries};
use crate::ledger::{activity, clusters, findings, runs};
use crate::phrase::counted;
use crate::redact::{Redacted, redact};
use crate::repository::Repository;
use crate::run::{Job, RunState};
use crate::time::Time;
use crate::view::ActivityKind;

/// `Some(None)` takes away what there is.
#[derive(Debug, Clone, Default)]
pub struct Entry {
    /// The state of the item that this was written for.
    pub revision: Option<i64>,
    pub category: Option<Category>,
    pub priority: Option<Priority>,
    pub status: Option<Status>,
    pub summary: Option<Redacted>,
    pub reason: Option<Redacted>,
    pub note: Option<Redacted>,
    pub links: Option<Vec<Link>>,
    /// An investigation of these repositories is over.
    pub investigated: Option<Vec<Repository>>,
    pub clears_flag: bool,
    pub same_as: Option<Option<ItemKey>>,
    pub draft: Option<Option<Redacted>>,
    pub hand_off: Option<Option<HandOff>>,
    /// The hand-off without what the app adds to every one.
    pub hand_off_words: String,
}

/// In the order in which one is told as an item's outcome.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    Resolved,
    Noise,
    /// Its new verdict gives it no row.
    NeedsNoAnswer,
    HandOff,
    Draft,
    DraftDropped,
    Investigated,
    Cleared,
    Verdict,
    Clustered,
    Note,
}

#[derive(Debug, Default)]
pub struct Recorded {
    pub revision: i64,
    pub deeds: Vec<Deed>,
    /// The parts that were not applied, each with its reason.
    pub refused: Vec<String>,
}

struct Pen<'a> {
    db: &'a Connection,
    item: i64,
    writer: Writer,
    now: Time,
    done: Recorded,
}

impl AgentLedger {
    pub fn record(
        &self,
        key: &ItemKey,
        entry: &Entry,
        writer: Writer,
        now: Time,
    ) -> Result<Recorded> {
        self.ledger.write(|db| {
            let item = self.find(db, key)?;
            still_runs(db, writer.run)?;
            let revision = || db.value::<i64>("SELECT revision FROM items WHERE id = ?", [item]);
            if entry.revision.is_some() && entry.revision != Some(revision()?) {
                let hint = "Read it again with slack_radar_thread, and then record.";
                return Err(Error::new(
                    Code::Stale,
                    "The item has changed since it was read.",
                    hint,
                ));
            }
            let mut pen = Pen { db, item, writer, now, done: Recorded::default() };
            let (before, flagged) = (Marks::load(db, item)?, pen.is("resolved_by IS NOT NULL")?);
            let was_listed = pen.is("is_listed")?;
            let entry = &mut entry.clone();
            for field in quotes::take_out(db, entry, &key.channel, &self.hidden(db)?)? {
                pen.refuse(field, "it quotes or names a more private channel");
            }
            let marks = pen.judge(entry, &before)?;
            pen.add_findings(entry, &marks)?;
            if let Some(same_as) = &entry.same_as {
                match same_as.as_ref().map(|key| self.find(db, key)).transpose() {
                    Ok(other) => pen.cluster(other, &marks)?,
                    Err(error) => pen.refuse("same_as", &error.message),
                }
            }
            if let Some(text) = &entry.draft {
                pen.draft(text.as_deref(), &marks)?;
            }
            if entry.clears_flag && flagged && marks.status.is_open() {
                db.change("UPDATE items SET cleared_at = last_activity WHERE id = ?", [item])?;
                pen.done.deeds.push(Deed::Cleared);
            }
            if marks != before || pen.done.deeds.contains(&Deed::Cleared) {
                marks.save(db, item)?;
                let rejudge = marks.category != before.category;
                derive(db, item, &Change { rejudge, is_old: true, ..Change::default() }, now)?;
            }
            let is_rejudged = (marks.category, marks.priority)
                != (before.category, before.priority)
                || pen.done.deeds.contains(&Deed::Clustered);
            if is_rejudged && was_listed && pen.is("NOT is_listed AND left_at IS NULL")? {
                db.change("UPDATE items SET left_at = ?2 WHERE id = ?1", (item, now))?;
                pen.done.deeds.push(Deed::NeedsNoAnswer);
            }
            pen.conclude(entry)?;
            Ok(Recorded { revision: revision()?, ..pen.done })
        })
    }
}

pub(super) fn still_runs(db: &Connection, run: Option<i64>) -> Result<()> {
    match run.map(|run| runs::load(db, run)).transpose()? {
        Some(run) if run.state != RunState::Running => {
            Err(Error::new(Code::NotAllowed, "This run was stopped.", "Do no more."))
        }
        _ => Ok(()),
    }
}

impl Pen<'_> {
    fn is(&self, condition: &str) -> Result<bool> {
        self.db.value(&format!("SELECT {condition} FROM items WHERE id = ?"), [self.item])
    }

    fn refuse(&mut self, field: &str, why: &str) {
        self.done.refused.push(format!("{field}: {why}"));
    }

    fn judge(&mut self, entry: &Entry, before: &Marks) -> Result<Marks> {
        let mut marks = before.clone();
        let says_noise = entry.status == Some(Status::Noise);
        let mut category = if says_noise { Some(Category::Noise) } else { entry.category };
        let (mut priority, mut resolves) = (entry.priority, entry.status == Some(Status::Resolved));
        let is_muted = self.is("is_muted")?;
        if marks.judged_by == Judge::Owner || is_muted {
            let differs = category.is_some_and(|it| it != marks.category)
                || priority.is_some_and(|it| it != marks.priority);
            if differs {
                let deed = if is_muted { "muted" } else { "judged" };
                self.refuse("verdict", &format!("the owner has {deed} this item"));
            }
            (category, priority) = (None, None);
        }
        if marks.status == Status::Resolved && entry.status.is_some_and(Status::is_open) {
            self.refuse("status", "only the owner reopens a resolved item");
        }
        let dismisses = matches!(category, Some(Category::Noise | Category::AlreadyAnswered));
        if (resolves || dismisses)
            && marks.status.is_open()
            && let Some(why) = self.writer.may_not_close(self.db, self.item)?
        {
            self.refuse("status", &format!("it stays open, because {why}"));
            (category, resolves) = (category.filter(|_| !dismisses), false);
        }
        let lowest = self.writer.lowest(self.db, self.item)?;
        if priority > Some(lowest) {
            self.refuse("priority", &format!("a p0 is lowered no further than {lowest}"));
        }

        if category.is_some() || priority.is_some() {
            let sql = "UPDATE items SET was_critical = ?2 WHERE id = ?1";
            self.db.change(sql, (self.item, lowest == Priority::P1))?;
            marks.judged_by = Judge::Lead;
            marks.category = category.unwrap_or(marks.category);
            marks.priority = priority.unwrap_or(marks.priority).min(lowest);
            let reason = entry.reason.as_deref().or(entry.note.as_deref());
            marks.reason = match reason {
                Some(reason) => reason.into(),
                None if (marks.category, marks.priority) == (before.category, before.priority) => {
                    marks.reason
                }
                None => "No reason was given.".into(),
            };
            self.done.deeds.push(Deed::Verdict);
        }
        if marks.priority < before.priority && marks.priority <= Priority::P1 {
            let sql = "UPDATE items SET urgent_at = last_activity
                       WHERE id = ? AND user NOT IN (SELECT id FROM owner_ids)";
            self.db.change(sql, [self.item])?;
        }
        if marks.status.is_open() && (resolves || category == Some(Category::Noise)) {
            marks.settle();
            marks.status = if resolves { Status::Resolved } else { Status::Noise };
            // A row that an agent takes off the Board stands under Handled, with its Reopen.
            if resolves || self.is("is_listed")? {
                marks.left_at.get_or_insert(self.now);
                self.done.deeds.push(if resolves { Deed::Resolved } else { Deed::Noise });
            }
            findings::drop_leads_draft(self.db, self.item)?;
        } else if marks.status == Status::Noise && category.is_some_and(|it| it != Category::Noise)
        {
            marks.status = Status::Triaged;
            marks.left_at.take_if(|_| marks.handled.is_none());
        }
        // The crew's own investigations move the status by themselves.
        if self.writer.job.is_none() && marks.status.is_open() {
            marks.status = entry.status.filter(|it| it.is_open()).unwrap_or(marks.status);
        }
        Ok(marks)
    }

    fn add_findings(&mut self, entry: &Entry, marks: &Marks) -> Result<()> {
        let (db, item) = (self.db, self.item);
        if let Some(summary) = entry.summary.as_deref() {
            findings::set(db, item, "summary", summary)?;
            db.change("UPDATE items SET summary = ?2 WHERE id = ?1", (item, summary))?;
        }
        if let Some(note) = entry.note.as_deref() {
            findings::set(db, item, "note", note)?;
            self.done.deeds.push(Deed::Note);
        }
        if let Some(links) = &entry.links {
            findings::set(db, item, "links", Json(links))?;
        }
        if let Some(repositories) = &entry.investigated {
            findings::set(db, item, "investigated_at", self.now)?;
            findings::set(db, item, "repositories", Json(repositories))?;
            self.done.deeds.push(Deed::Investigated);
        }
        let is_to_fix = matches!(marks.category, Category::BugReport | Category::FeatureRequest);
        match &entry.hand_off {
            Some(Some(_)) if !(is_to_fix && marks.status.is_open()) => {
                self.refuse("fix_handoff", "only an open bug report or feature request takes one");
            }
            Some(hand_off) => {
                findings::set(db, item, "hand_off", hand_off.as_ref().map(Json))?;
                self.done.deeds.extend(hand_off.as_ref().map(|_| Deed::HandOff));
            }
            None => {}
        }
        Ok(())
    }

    fn cluster(&mut self, same_as: Option<i64>, marks: &Marks) -> Result<()> {
        if same_as == Some(self.item) || (same_as.is_some() && marks.category == Category::Noise) {
            self.refuse("same_as", "an item repeats neither itself nor, as noise, any other");
            return Ok(());
        }
        match clusters::set(self.db, self.item, same_as)? {
            Ok(moved) => self.done.deeds.extend(moved.then_some(Deed::Clustered)),
            Err(why) => self.refuse("same_as", why),
        }
        Ok(())
    }

    fn draft(&mut self, text: Option<&str>, marks: &Marks) -> Result<()> {
        if text.is_none() && self.is("draft = ''")? {
            return Ok(());
        }
        if text.is_none() && self.is("draft_by IS NOT 'lead'")? {
            self.refuse("reply_draft", "only the owner drops their own draft");
            return Ok(());
        }
        let is_closed = text.is_some() && !marks.status.is_open();
        let closed = is_closed.then_some("the item is closed");
        if let Some(why) = closed.or(self.writer.may_not_draft(self.db, self.item)?) {
            self.refuse("reply_draft", why);
            return Ok(());
        }
        self.db.change(
            "UPDATE items SET draft = ?2, draft_by = 'lead', draft_at = ?3, draft_is_leads = 1,
                 draft_seen = last_activity WHERE id = ?1",
            (self.item, text.unwrap_or_default(), self.now),
        )?;
        self.done.deeds.push(if text.is_some() { Deed::Draft } else { Deed::DraftDropped });
        Ok(())
    }

    /// Notes that the item is seen, and tells the owner what became of it.
    fn conclude(&mut self, entry: &Entry) -> Result<()> {
        let (db, item) = (self.db, self.item);
        if matches!(self.writer.job, None | Some(Job::Triage | Job::Ask)) {
            db.change(
                "UPDATE items SET moved_at = NULL WHERE id = ? AND moved_at IS NOT NULL",
                [item],
            )?;
        }
        if self.writer.job == Some(Job::Reanalyze) {
            fixes::note_review(db, item, self.now)?;
        }
        let Some(&deed) = self.done.deeds.iter().min() else { return Ok(()) };
        let outcome = match deed {
            Deed::Resolved => "Resolved".into(),
            Deed::Noise => "Marked as noise".into(),
            Deed::NeedsNoAnswer => "Needs no answer".into(),
            Deed::HandOff => "Hand-off written".into(),
            Deed::Draft => "Draft written".into(),
            Deed::DraftDropped => "No reply is needed".into(),
            Deed::Investigated => match findings::load(db, item)?.links.len() as u32 {
                0 => "Nothing found on GitHub".into(),
                links => format!("{} found", counted(links, "link")),
            },
            _ => "Looked at, with no draft".to_owned(),
        };
        let sql = "UPDATE findings SET outcome = ?3 WHERE item_id = ?1 AND run_id = ?2
                       AND (outcome IS NULL OR ?4)";
        db.change(sql, (item, self.writer.run, outcome, deed <= Deed::Investigated))?;
        let did = match deed {
            Deed::Resolved => "resolved an item",
            Deed::Noise => "marked an item as noise",
            Deed::NeedsNoAnswer => "found that an item needs no answer",
            Deed::Cleared => "kept an item open",
            _ => return Ok(()),
        };
        let why = entry.note.as_deref().or(entry.reason.as_deref()).unwrap_or_default();
        let text = redact(format!("{} {did}. {why}", self.writer.name()).trim_end());
        activity::log(db, ActivityKind::Crew, &text, false, Some(item), self.now)
    }
}
