//! Puts a task in the queue of sessions.

use rusqlite::{Connection, params};

use super::{SessionRecord, entries, fixes, load, reports, states};
use crate::error::{Code, Error, Result};
use crate::key::ItemKey;
use crate::ledger::sql::{Json, Queries};
use crate::ledger::thread::id_of;
use crate::ledger::{Ledger, activity, findings};
use crate::redact::redact;
use crate::repository::Repository;
use crate::session::prompts::{self, Report};
use crate::session::{CoderKind, Fix, Mode, Progress, Said, SessionState, Stage};
use crate::time::Time;
use crate::view::ActivityKind;

pub struct Dispatch {
    pub reports: Vec<Report>,
    pub task: String,
    pub repository: Repository,
    pub coder: CoderKind,
    pub mode: Mode,
    pub by_owner: bool,
}

impl Ledger {
    /// One thread is one chat: an item whose session is not over goes on in that one.
    pub fn dispatch(&self, dispatch: &Dispatch, now: Time) -> Result<SessionRecord> {
        self.write(|db| {
            let (mut items, mut going) = (Vec::new(), Vec::new());
            for report in &dispatch.reports {
                let item = id_of(db, &report.key)?;
                going.extend(going_fix(db, item)?);
                items.push(item);
            }
            let id = match &going[..] {
                [] => insert(db, dispatch, &items, now)?,
                [first, ..]
                    if going.len() == items.len()
                        && going.iter().all(|it| it.session == first.session) =>
                {
                    go_on(db, &load(db, first.session)?, first.number, dispatch, now)?
                }
                [first, ..] => {
                    let cause = format!("{} has a session already.", first.key);
                    return Err(Error::new(Code::Busy, cause, "Exclude it from the batch."));
                }
            };
            let record = load(db, id)?;
            if record.task == dispatch.task {
                reports::note_quotes(db, id, &dispatch.reports)?;
            }
            Ok(record)
        })
    }

    /// The session that a dispatch of this item would go on in.
    pub fn session_going(&self, key: &ItemKey) -> Result<Option<i64>> {
        self.read(|db| Ok(going_fix(db, id_of(db, key)?)?.map(|it| it.session)))
    }

    pub fn exclude_from_batch(&self, key: &ItemKey, excluded: bool) -> Result<()> {
        self.write(|db| findings::set(db, id_of(db, key)?, "is_excluded", excluded))
    }
}

fn going_fix(db: &Connection, item: i64) -> Result<Option<Fix>> {
    let fix = fixes::latest(db, item)?.map(|it| it.fix);
    Ok(fix.filter(|it| it.state.is_active() || !(it.is_dismissed || it.has_ended())))
}

fn insert(db: &Connection, dispatch: &Dispatch, items: &[i64], now: Time) -> Result<i64> {
    let Dispatch { reports, task, repository, coder, mode, by_owner } = dispatch;
    let title = match &reports[..] {
        [only] => only.title().into(),
        several => format!("{} fixes in {repository}", several.len()),
    };
    let images = Json(prompts::images(reports));
    db.change(
        "INSERT INTO sessions (title, repo, coder, state, by_owner, mode, task, images, started_at,
             moved_at, is_autos) VALUES (?1, ?2, ?3, 'queued', ?4, ?5, ?6, ?7, ?8, ?8, NOT ?4)",
        params![title, repository.as_str(), coder, by_owner, mode, task, images, now],
    )?;
    let id = db.last_insert_rowid();
    for ((report, &item), number) in reports.iter().zip(items).zip(1u32..) {
        let mut progress = Progress::new(report.newest);
        if let Some(earlier) = fixes::latest(db, item)? {
            progress.has_claimed_ticket = earlier.progress.has_claimed_ticket;
            progress.ticket = earlier.progress.ticket;
        }
        // A branch's name is public, so it takes no word from Slack.
        let branch = format!("radar/fix-{}-{id}-{number}", now.utc().format("%Y%m%d-%H%M"));
        db.change("UPDATE fixes SET is_latest = 0, drafts = '[]' WHERE item_id = ?", [item])?;
        db.change(
            "INSERT INTO fixes (session_id, number, item_id, title, branch, progress, dispatched_at,
                 stirred_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7)",
            (id, number, item, report.title(), branch, Json(progress), now),
        )?;
        let who = if *by_owner { "You" } else { "Auto" };
        let text = redact(&format!("{who} started session {id} in {repository}."));
        activity::log(db, ActivityKind::Session, &text, false, Some(item), now)?;
    }
    entries::add(db, id, None, &Said::Prompt { stage: Stage::Verdict, text: task.clone() }, now)?;
    Ok(id)
}

/// A second click changes nothing. A hand-off that is new begins the work again.
fn go_on(
    db: &Connection,
    record: &SessionRecord,
    number: u32,
    dispatch: &Dispatch,
    now: Time,
) -> Result<i64> {
    let session = &record.session;
    let renewed = match (&dispatch.reports[..], record.fix(number)) {
        ([report], Some(fix))
            if report.hand_off.as_ref().is_some_and(|it| it.at > fix.fix.started_at) =>
        {
            Some((report, fix))
        }
        _ => None,
    };
    let has_other_work = session.state.is_active() || record.fixes.len() > 1;
    if (renewed.is_some() && has_other_work) || record.repository != dispatch.repository {
        let cause = format!("This thread is in session {}, which has other work.", session.id);
        return Err(Error::new(Code::Busy, cause, "Let it finish or dismiss it, then try again."));
    }
    if let Some((report, fix)) = renewed {
        let mut progress = Progress { seen: report.newest, finding: None, ..fix.progress.clone() };
        progress.enter(Stage::Verdict);
        db.change(
            "UPDATE fixes SET title = ?2, progress = ?3, dispatched_at = ?4, stirred_at = ?4
             WHERE session_id = ?1",
            (session.id, report.title(), Json(progress), now),
        )?;
        db.change(
            "UPDATE sessions SET title = ?2, task = ?3, images = ?4, is_briefed = 0 WHERE id = ?1",
            (session.id, report.title(), &dispatch.task, Json(prompts::images(&dispatch.reports))),
        )?;
        let prompt = Said::Prompt { stage: Stage::Verdict, text: dispatch.task.clone() };
        entries::add(db, session.id, None, &prompt, now)?;
    }
    if dispatch.by_owner && (renewed.is_some() || session.state != SessionState::Idle) {
        states::resume(db, session.id, true, now)?;
    }
    Ok(session.id)
}
