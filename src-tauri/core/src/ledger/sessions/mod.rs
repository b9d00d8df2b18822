//! Coding sessions: their queue, their fixes and their transcripts.

pub(super) mod cards;
mod dispatch;
mod drafts;
pub(super) mod entries;
pub(super) mod fixes;
pub(super) mod grant;
mod pulls;
mod reports;
pub(super) mod states;
mod work;

use std::path::PathBuf;

use rusqlite::Connection;

pub use self::dispatch::Dispatch;
pub use self::fixes::FixRecord;
use super::Ledger;
use super::sql::{Queries, json};
use crate::error::{Code, Error, Result};
use crate::git::Origin;
use crate::phrase::counted;
use crate::repository::Repository;
use crate::session::prompts::Attached;
use crate::session::{Session, SessionState};
use crate::view::SessionsStatus;

const LISTED: u32 = 200;

/// SQL for the oldest open card of the session `s`, and for how much of it is unread.
const CARD: &str = "(SELECT min(id) FROM entries INDEXED BY entries_open
    WHERE session_id = s.id AND kind = 'card' AND is_open)";
const UNREAD: &str = "(SELECT count(*) FROM entries INDEXED BY entries_to_read
    WHERE session_id = s.id AND id > s.read_until AND kind IN ('agent', 'card'))";

/// SQL for the session `s` being unfinished, or having an open PR.
const IS_IN_FLIGHT: &str =
    "NOT is_dismissed AND EXISTS (SELECT 1 FROM fixes WHERE session_id = s.id
    AND (pull_state IN ('open', 'draft') OR (pull_state IS NULL AND s.state <> 'idle')))";

/// A session with all that its work needs.
#[derive(Debug, Clone)]
pub struct SessionRecord {
    pub session: Session,
    pub repository: Repository,
    pub fixes: Vec<FixRecord>,
    pub task: String,
    pub images: Vec<Attached>,
    pub conversation: Option<String>,
    pub is_briefed: bool,
    pub current: u32,
    pub is_held: bool,
    pub origin: Option<Origin>,
    /// Also while it is not checked out yet.
    pub folder: Option<PathBuf>,
    pub hosts: Vec<String>,
}

impl SessionRecord {
    pub fn fix(&self, number: u32) -> Option<&FixRecord> {
        self.fixes.iter().find(|it| it.fix.number == number)
    }
}

impl Ledger {
    /// The latest to move first.
    pub fn sessions(&self) -> Result<Vec<SessionRecord>> {
        let sql = "SELECT id FROM sessions s
                   WHERE worktree IS NOT NULL OR EXISTS (SELECT 1 FROM fixes WHERE session_id = s.id)
                   ORDER BY state IN ('queued', 'working') DESC, moved_at DESC LIMIT ?";
        self.read(|db| load_all(db, sql, [LISTED]))
    }

    /// Newest first.
    pub fn fixes_in_flight(&self) -> Result<Vec<SessionRecord>> {
        let sql =
            format!("SELECT id FROM sessions s WHERE {IS_IN_FLIGHT} ORDER BY id DESC LIMIT ?");
        self.read(|db| load_all(db, &sql, [LISTED]))
    }

    /// Oldest first.
    pub fn active_sessions(&self) -> Result<Vec<SessionRecord>> {
        let sql = "SELECT id FROM sessions WHERE state IN ('queued', 'working') ORDER BY moved_at";
        self.read(|db| load_all(db, sql, []))
    }

    /// The counts, with nothing that the settings decide.
    pub fn sessions_status(&self) -> Result<SessionsStatus> {
        let sql = format!(
            "SELECT count(*) FILTER (WHERE state IN ('queued', 'working')), count({CARD}),
                 count(*) FILTER (WHERE {UNREAD} > 0) FROM sessions s WHERE NOT is_dismissed"
        );
        self.read(|db| {
            let (active, waiting, unread) = db.query_row(&sql, [], |row| row.try_into())?;
            let pulls_problem = pulls::trouble(db)?.map(|it| it.problem);
            Ok(SessionsStatus { active, waiting, unread, pulls_problem, ..Default::default() })
        })
    }
}

fn load_all(
    db: &Connection,
    sql: &str,
    params: impl rusqlite::Params,
) -> Result<Vec<SessionRecord>> {
    db.column(sql, params)?.into_iter().map(|id| load(db, id)).collect()
}

pub(super) fn load(db: &Connection, id: i64) -> Result<SessionRecord> {
    let fixes = fixes::select(db, "f.session_id = ? ORDER BY f.number", [id])?;
    let sql = format!("SELECT *, {CARD} AS card, {UNREAD} AS unread FROM sessions s WHERE id = ?");
    let record = db.first(&sql, [id], |row| {
        let (card, current): (Option<i64>, u32) = (row.get("card")?, row.get("current")?);
        let state = if card.is_some() { SessionState::Waiting } else { row.get("state")? };
        let problem: Option<Error> = json(row, "problem")?;
        let folder: Option<String> = row.get("worktree")?;
        let is_checked_out: bool = row.get("is_checked_out")?;
        let session = Session {
            id,
            title: row.get("title")?,
            repo: row.get("repo")?,
            fixes: fixes.iter().map(|it| it.fix.clone()).collect(),
            coder: row.get("coder")?,
            state,
            line: line(state, problem.as_ref(), &fixes, current),
            problem,
            mode: row.get("mode")?,
            model: row.get("model")?,
            effort: row.get("effort")?,
            by_owner: row.get("by_owner")?,
            cost_usd: row.get("cost_usd")?,
            unread: row.get("unread")?,
            card,
            worktree: folder.clone().filter(|_| is_checked_out),
            is_kept: row.get("is_kept")?,
            terminal_command: None,
            is_dismissed: row.get("is_dismissed")?,
            started_at: row.get("started_at")?,
            moved_at: row.get("moved_at")?,
        };
        Ok(SessionRecord {
            session,
            repository: row.get("repo")?,
            fixes,
            task: row.get("task")?,
            images: json(row, "images")?,
            conversation: row.get("conversation")?,
            is_briefed: row.get("is_briefed")?,
            current,
            is_held: row.get("is_held")?,
            origin: json(row, "origin")?,
            folder: folder.map(Into::into),
            hosts: json(row, "hosts")?,
        })
    })?;
    record.ok_or_else(|| {
        let hint = "`slack-radar session` lists them.";
        Error::new(Code::NotFound, format!("There is no session {id}."), hint)
    })
}

fn line(state: SessionState, problem: Option<&Error>, fixes: &[FixRecord], current: u32) -> String {
    let of_the_state = state.line(problem.map(|it| it.message.as_str()));
    match (fixes, of_the_state, fixes.iter().find(|it| it.fix.number == current)) {
        ([], ..) => "Its items were purged".into(),
        ([only], ..) => only.fix.line.clone(),
        (_, Some(line), _) => line.into(),
        (_, _, Some(FixRecord { fix, .. })) if state == SessionState::Working => {
            format!("Fix {} of {}: {}", fix.number, fix.batch, fix.line)
        }
        _ => {
            let opened = fixes.iter().filter(|it| it.fix.pull_request.is_some()).count() as u32;
            format!("{} for {} fixes", counted(opened, "PR"), fixes.len())
        }
    }
}

/// Takes the words of these items out of their sessions. A worktree goes later, if it may.
pub(super) fn purge(db: &Connection, items: &[i64]) -> Result<()> {
    const THEIRS: &str =
        "(SELECT session_id FROM fixes WHERE item_id IN (SELECT value FROM json_each(?1)))";
    for sql in [
        format!("DELETE FROM entries WHERE session_id IN {THEIRS}"),
        format!(
            "UPDATE sessions SET title = 'Purged', task = '', images = '[]', conversation = NULL,
                 problem = NULL, state = 'stopped', is_dismissed = 1 WHERE id IN {THEIRS}"
        ),
    ] {
        db.change(&sql, [super::sql::Json(items)])?;
    }
    reports::unquote(db, items)
}
