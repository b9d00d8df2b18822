//! A run from its start to its end. Every process reads and stops runs here.

use rusqlite::{Connection, params};

use super::sql::{Json, Queries, json};
use super::{Ledger, activity, chat, spend, waiting};
use crate::error::{Code, Error, Result};
use crate::key::ItemKey;
use crate::redact::{Redacted, redact};
use crate::repository::Repository;
use crate::run::{Agent, Job, Run, RunState, Usage};
use crate::time::Time;
use crate::view::ActivityKind;

const RUNS_KEPT: i64 = 5_000;
const ACTIVE: &str = "state IN ('queued', 'running')";

/// What there is to tell of a run so far.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Live {
    pub doing: Option<String>,
    pub result: Option<String>,
    pub warning: Option<Redacted>,
    pub model: Option<Redacted>,
    pub usage: Usage,
    /// Of a chat, with the ids of the items that it has read.
    pub answer: Option<(Redacted, Vec<i64>)>,
}

#[derive(Debug, Clone)]
pub struct Ending {
    pub state: RunState,
    pub problem: Option<Error>,
    /// The items that it leaves unjudged have had one of their tries.
    pub is_charged: bool,
}

impl Ledger {
    pub fn run_of(&self, id: i64) -> Result<Run> {
        self.read(|db| load(db, id))
    }

    /// Newest first.
    pub fn runs(&self, before: Option<i64>, limit: u32) -> Result<Vec<Run>> {
        let latest = "id < ? ORDER BY id DESC LIMIT ?";
        self.read(|db| select(db, latest, (before.unwrap_or(i64::MAX), limit)))
    }

    /// Oldest first.
    pub fn active_runs(&self) -> Result<Vec<Run>> {
        self.read(active)
    }

    /// The latest that a member began and has ended.
    pub fn last_run(&self, member: Agent) -> Result<Option<Run>> {
        self.read(|db| {
            let ended = format!("job = ? AND NOT {ACTIVE} ORDER BY id DESC LIMIT 1");
            let mut runs = Vec::new();
            for job in Job::ALL.iter().filter(|job| job.agent() == member) {
                runs.extend(select(db, &ended, [job])?);
            }
            Ok(runs.into_iter().max_by_key(|run| run.ended_at))
        })
    }

    pub fn latest_run(&self, job: Job) -> Result<Option<Run>> {
        self.read(|db| Ok(select(db, "job = ? ORDER BY id DESC LIMIT 1", [job])?.pop()))
    }

    /// Gives the run as it begins, with its repositories. None if it was stopped meanwhile.
    pub fn start_run(&self, id: i64, now: Time) -> Result<Option<(Run, Vec<Repository>)>> {
        self.write(|db| {
            let started = db.first(
                "UPDATE runs SET state = 'running', started_at = ?2
                 WHERE id = ?1 AND state = 'queued' RETURNING repositories",
                (id, now),
                |row| json(row, "repositories"),
            )?;
            let Some(repositories) = started else { return Ok(None) };
            let run = load(db, id)?;
            spend::add(db, run.member.into(), 1, Usage::default(), now)?;
            if run.job == Job::Investigate {
                move_status(db, id, "triaged", "investigating")?;
            }
            Ok(Some((run, repositories)))
        })
    }

    /// What it spent is counted even where the run has been stopped.
    pub fn note_run(&self, id: i64, live: &Live, now: Time) -> Result<()> {
        self.write(|db| {
            let Run { member, usage: before, .. } = load(db, id)?;
            let Live { doing, result, warning, model, usage, answer } = live;
            db.change(
                &format!(
                    "UPDATE runs SET doing = iif({ACTIVE}, ?2, NULL), result = ?3, warning = ?4,
                         model = ?5, input_tokens = ?6, output_tokens = ?7, cost_usd = ?8
                     WHERE id = ?1"
                ),
                params![
                    id,
                    doing,
                    result,
                    warning.as_deref(),
                    model.as_deref(),
                    usage.input_tokens,
                    usage.output_tokens,
                    usage.cost_usd,
                ],
            )?;
            let more = Usage {
                input_tokens: usage.input_tokens.saturating_sub(before.input_tokens),
                output_tokens: usage.output_tokens.saturating_sub(before.output_tokens),
                cost_usd: usage.cost_usd - before.cost_usd,
            };
            spend::add(db, member.into(), 0, more, now)?;
            answer.as_ref().map_or(Ok(()), |(text, sources)| chat::answer(db, id, text, sources))
        })
    }

    /// Does nothing to a run that has ended.
    pub fn end_run(&self, id: i64, ending: &Ending, now: Time) -> Result<()> {
        self.write(|db| end(db, &load(db, id)?, ending, now))
    }

    /// Ends all that are in one of these states, at no cost to their items.
    pub fn end_runs(&self, among: &[RunState], state: RunState, now: Time) -> Result<()> {
        let meant = |db: &Connection| -> Result<Vec<Run>> {
            Ok(active(db)?.into_iter().filter(|run| among.contains(&run.state)).collect())
        };
        if self.read(meant)?.is_empty() {
            return Ok(());
        }
        let ending = Ending { state, problem: None, is_charged: false };
        self.write(|db| meant(db)?.iter().try_for_each(|run| end(db, run, &ending, now)))
    }
}

pub(super) fn end(db: &Connection, run: &Run, ending: &Ending, now: Time) -> Result<()> {
    if !run.state.is_active() {
        return Ok(());
    }
    db.change(
        "UPDATE runs SET state = ?2, problem = ?3, ended_at = ?4, doing = NULL WHERE id = ?1",
        (run.id, ending.state, ending.problem.as_ref().map(Json), now),
    )?;
    if run.job == Job::Investigate {
        move_status(db, run.id, "investigating", "triaged")?;
    }
    if ending.is_charged {
        waiting::charge(db, run, now)?;
    }
    let how = match (ending.state, &ending.problem) {
        (_, Some(problem)) => problem.message.clone(),
        (RunState::Stopped, _) => "Stopped.".into(),
        (RunState::Interrupted, _) => "Cut off when the app ended.".into(),
        _ if run.job == Job::Chat && run.result.is_none() => "Answered.".into(),
        _ => format!("{}.", run.result.as_deref().unwrap_or("Nothing was recorded")),
    };
    let sql = "SELECT iif(count(*) = 1, max(item_id), NULL) FROM run_items WHERE run_id = ?";
    let text = redact(&format!("{}: {}. {how}", run.member.name(), run.title));
    let failed = ending.state == RunState::Failed;
    activity::log(db, ActivityKind::Crew, &text, failed, db.value(sql, [run.id])?, now)?;
    let sql = format!(
        "DELETE FROM runs WHERE id <= ? AND NOT {ACTIVE} AND id NOT IN (SELECT run_id FROM exchanges)"
    );
    db.change(&sql, [run.id - RUNS_KEPT]).map(drop)
}

fn move_status(db: &Connection, run: i64, from: &str, to: &str) -> Result<()> {
    let sql = "UPDATE items SET status = ?3
               WHERE status = ?2 AND id IN (SELECT item_id FROM run_items WHERE run_id = ?1)";
    db.change(sql, (run, from, to)).map(drop)
}

pub(super) fn active(db: &Connection) -> Result<Vec<Run>> {
    select(db, &format!("{ACTIVE} ORDER BY id"), [])
}

pub(super) fn load(db: &Connection, id: i64) -> Result<Run> {
    select(db, "id = ?", [id])?.pop().ok_or_else(|| {
        let hint = "`slack-radar crew runs` lists them.";
        Error::new(Code::NotFound, format!("There is no run {id}."), hint)
    })
}

fn select(db: &Connection, condition: &str, params: impl rusqlite::Params) -> Result<Vec<Run>> {
    let mut runs = db.rows(&format!("SELECT * FROM runs WHERE {condition}"), params, |row| {
        let job: Job = row.get("job")?;
        Ok(Run {
            id: row.get("id")?,
            member: job.agent(),
            job,
            state: row.get("state")?,
            title: String::new(),
            by_owner: row.get("by_owner")?,
            keys: Vec::new(),
            queued_at: row.get("queued_at")?,
            started_at: row.get("started_at")?,
            ended_at: row.get("ended_at")?,
            doing: row.get("doing")?,
            result: row.get("result")?,
            problem: json(row, "problem")?,
            warning: row.get("warning")?,
            model: row.get("model")?,
            usage: spend::usage(row)?,
        })
    })?;
    for run in &mut runs {
        run.keys = db.rows(
            "SELECT i.channel, i.ts FROM run_items r JOIN items i ON i.id = r.item_id
             WHERE r.run_id = ? ORDER BY r.rowid",
            [run.id],
            |row| Ok(ItemKey { channel: row.get(0)?, ts: row.get(1)? }),
        )?;
        run.title = run.job.title(run.keys.len());
    }
    Ok(runs)
}
