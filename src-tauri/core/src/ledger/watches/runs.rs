//! The runs of watches: their reports, and the memory that each leaves.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use rusqlite::{Connection, Row, params};

use super::reader;
use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
use crate::ledger::sql::{Json, Queries, json};
use crate::ledger::{Ledger, activity, arrivals, withheld};
use crate::phrase::counted;
use crate::redact::{Redacted, redact};
use crate::time::{SlackTs, Time};
use crate::view::{ActivityKind, Report, ReportEntry, ReportKind};
use crate::watch::Watch;

const ENTRY: &str = "SELECT r.id, w.name, r.kind, r.at, r.period, r.hits, r.model, r.problem,
    typeof(r.report) = 'text' AS is_kept FROM watch_runs r JOIN watch_states w ON w.id = r.watch_id";

/// A run or a rollup, however it ended.
pub struct Finished {
    pub watch: i64,
    pub kind: ReportKind,
    pub period: String,
    pub span: Range<Time>,
    pub hit_count: u32,
    /// Each one's item and `ts`.
    pub hits: Vec<(i64, SlackTs)>,
    pub sources: BTreeSet<i64>,
    pub model: Option<String>,
    pub report: Result<Redacted>,
    pub for_models: Option<Redacted>,
    pub memory: Option<Redacted>,
    /// The next run goes on after this arrival.
    pub arrival: Option<i64>,
}

impl Finished {
    /// One that has found nothing yet.
    pub fn of(watch: i64, kind: ReportKind, period: String, span: Range<Time>) -> Self {
        let (hit_count, hits, sources, model, for_models, memory, arrival) = Default::default();
        Self {
            watch,
            kind,
            period,
            span,
            hit_count,
            hits,
            sources,
            model,
            report: Ok(redact("")),
            for_models,
            memory,
            arrival,
        }
    }
}

/// A report that a rollup can take.
pub struct Stored {
    pub period: String,
    pub hits: u32,
    pub report: String,
    /// None where it may hold what has been withheld since.
    pub for_models: Option<String>,
    pub sources: Vec<i64>,
    /// From its first hit to its last.
    pub covers: RangeInclusive<Time>,
    is_rerun: bool,
}

impl Ledger {
    /// Only a good run moves its watch on, and in the same transaction.
    pub fn finish_watch_run(&self, run: &Finished, keep: Option<u32>, now: Time) -> Result<Report> {
        let id = self.write(|db| {
            // A quiet or a failing watch would otherwise bury its reports.
            db.change("DELETE FROM watch_runs WHERE watch_id = ? AND kind = ? AND hits = 0", (run.watch, run.kind))?;
            let times = || run.hits.iter().map(|(_, ts)| *ts);
            let id: i64 = db.value(
                "INSERT INTO watch_runs (watch_id, kind, at, period, since, until, hits, first_hit, last_hit,
                     model, problem, report, for_models, memory)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                params![
                    run.watch, run.kind, now, run.period, run.span.start, run.span.end, run.hit_count,
                    times().min(), times().max(), run.model, run.report.as_ref().err().map(Json),
                    run.report.as_deref().ok(), run.for_models.as_deref(), run.memory.as_deref(),
                ],
            )?;
            let sql = "INSERT INTO watch_sources SELECT ?, id FROM items WHERE id IN (SELECT value FROM json_each(?))";
            if db.change(sql, (id, Json(&run.sources)))? < run.sources.len() {
                let message = "Some of the report's messages were purged while it was written.";
                return Err(Error::new(Code::Busy, message, "Run it again."));
            }
            if let Some(arrival) = run.arrival {
                for (item, ts) in &run.hits {
                    db.change("INSERT OR IGNORE INTO watch_hits VALUES (?, ?, ?, 0)", (item, ts, run.watch))?;
                }
                let sql = "UPDATE watch_states SET since = coalesce(since, ?2), until = ?3 WHERE id = ?1";
                db.change(sql, (run.watch, run.span.start, run.span.end))?;
                arrivals::pass(db, &reader(run.watch), arrival)?;
            }
            if run.kind == ReportKind::Run && run.report.is_ok() {
                db.change("UPDATE watch_states SET tries = 0 WHERE id = ?", [run.watch])?;
            }
            keep.map(|keep| compact(db, run.watch, keep)).transpose()?;
            log(db, run, now).map(|()| id)
        })?;
        self.report(id)
    }

    /// Newest first.
    pub fn report_entries(&self, watch: i64, most: u32) -> Result<Vec<ReportEntry>> {
        let sql = format!("{ENTRY} WHERE w.id = ? ORDER BY r.id DESC LIMIT ?");
        self.read(|db| db.rows(&sql, (watch, most), entry))
    }

    /// The last run, if it failed.
    pub fn failed_run(&self, watch: i64) -> Result<Option<ReportEntry>> {
        let sql = format!("{ENTRY} WHERE w.id = ? AND r.kind = 'run' ORDER BY r.id DESC");
        Ok(self.read(|db| db.first(&sql, [watch], entry))?.filter(|it| it.problem.is_some()))
    }

    pub fn report(&self, id: i64) -> Result<Report> {
        self.read(|db| {
            let gone = || {
                Error::new(Code::NotFound, "That report is no longer there.", "Open a later one.")
            };
            let entry =
                db.first(&format!("{ENTRY} WHERE r.id = ?"), [id], entry)?.ok_or_else(gone)?;
            let sql = "SELECT coalesce(report, ''), memory FROM watch_runs WHERE id = ?";
            let (markdown, memory) = db.query_row(sql, [id], |row| row.try_into())?;
            Ok(Report { entry, markdown, memory, warnings: Vec::new() })
        })
    }

    /// The channels that a report quotes.
    pub fn report_channels(&self, id: i64) -> Result<Vec<ChannelId>> {
        let sql = "SELECT DISTINCT channel FROM watch_sources JOIN items ON id = item_id WHERE run_id = ?";
        self.read(|db| db.column(sql, [id]))
    }

    /// That of the last run which had ended by then.
    pub fn watch_memory(&self, id: i64, watch: &Watch, by: Time) -> Result<Option<String>> {
        let sql = "SELECT memory FROM watch_runs WHERE watch_id = ? AND until <= ? AND at >= ?
                       AND memory IS NOT NULL ORDER BY min(until, at) DESC, id DESC";
        self.read(|db| db.first(sql, (id, by, trusted_since(db, watch)?), |row| row.get(0)))
    }

    /// Those with hits in that span, or made in it too, oldest first. A rerun stands in for the
    /// earlier reports whose hits it covers, and is left out where runs that reach further have its own.
    pub fn stored_reports(
        &self,
        id: i64,
        watch: &Watch,
        span: Range<Time>,
        or_made: bool,
    ) -> Result<Vec<Stored>> {
        let sql = "SELECT period, hits, report, iif(at >= ?5, for_models, NULL),
                       (SELECT json_group_array(item_id) FROM watch_sources WHERE run_id = r.id),
                       first_hit, last_hit, kind = 'rerun'
                   FROM watch_runs r WHERE watch_id = ?1 AND kind <> 'rollup' AND report IS NOT NULL AND hits > 0
                       AND (first_hit < ?3 AND last_hit >= ?2 OR ?4 AND at >= ?2 AND at < ?3)
                       AND NOT EXISTS (SELECT 1 FROM watch_runs WHERE watch_id = ?1 AND id > r.id
                           AND kind = 'rerun' AND report IS NOT NULL AND hits > 0
                           AND since <= r.first_hit AND until > r.last_hit
                           AND (first_hit < ?3 AND last_hit >= ?2 OR ?4 AND at >= ?2 AND at < ?3))
                   ORDER BY first_hit, id";
        let mut reports = self.read(|db| {
            db.rows(sql, (id, span.start, span.end, or_made, trusted_since(db, watch)?), |row| {
                let (period, hits, report, for_models, Json(sources), first, last, is_rerun) =
                    row.try_into()?;
                Ok(Stored {
                    period,
                    hits,
                    report,
                    for_models,
                    sources,
                    covers: first..=last,
                    is_rerun,
                })
            })
        })?;
        let runs =
            Vec::from_iter(reports.iter().filter(|it| !it.is_rerun).map(|it| it.covers.clone()));
        let is_in_a_run = |at: &Time| runs.iter().any(|run| run.contains(at));
        reports.retain(|it| {
            !(it.is_rerun && is_in_a_run(it.covers.start()) && is_in_a_run(it.covers.end()))
        });
        Ok(reports)
    }

    pub fn compact_watch(&self, id: i64, keep: u32) -> Result<u32> {
        self.write(|db| compact(db, id, keep))
    }
}

fn entry(row: &Row) -> rusqlite::Result<ReportEntry> {
    Ok(ReportEntry {
        id: row.get("id")?,
        watch: row.get("name")?,
        kind: row.get("kind")?,
        at: row.get("at")?,
        period: row.get("period")?,
        hits: row.get("hits")?,
        model: row.get("model")?,
        problem: json(row, "problem")?,
        is_kept: row.get("is_kept")?,
    })
}

/// What a model wrote before one of this watch's channels was withheld may hold that channel's words.
fn trusted_since(db: &Connection, watch: &Watch) -> Result<Time> {
    let withheld = withheld::channels(db)?;
    let reads_one = watch.channels().is_none_or(|own| own.iter().any(|it| withheld.contains(it)));
    Ok(withheld::since(db)?.filter(|_| reads_one).unwrap_or(Time::from_micros(0)))
}

fn compact(db: &Connection, watch: i64, keep: u32) -> Result<u32> {
    let dropped = db.change(
        "UPDATE watch_runs SET report = NULL, for_models = NULL WHERE id IN (SELECT id FROM watch_runs
             WHERE watch_id = ? AND hits > 0 AND report IS NOT NULL ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (watch, keep),
    )?;
    let sql =
        "DELETE FROM watch_runs WHERE watch_id = ? AND coalesce(report, memory, problem) IS NULL";
    db.change(sql, [watch]).map(|_| dropped as u32)
}

fn log(db: &Connection, run: &Finished, now: Time) -> Result<()> {
    let name: String = db.value("SELECT name FROM watch_states WHERE id = ?", [run.watch])?;
    let text = match &run.report {
        Err(error) => format!("The watch {name} failed. {error}"),
        Ok(_) if run.hit_count == 0 => return Ok(()),
        Ok(_) => format!("The watch {name} wrote a report on {}.", counted(run.hit_count, "hit")),
    };
    activity::log(db, ActivityKind::Watch, &redact(&text), run.report.is_err(), None, now)
}

pub(in crate::ledger) fn purge(db: &Connection, items: &[i64]) -> Result<()> {
    let sql = "UPDATE watch_runs SET report = NULL, for_models = NULL, memory = NULL WHERE id IN
                   (SELECT run_id FROM watch_sources WHERE item_id IN (SELECT value FROM json_each(?)))";
    db.change(sql, [Json(items)]).map(drop)
}
