//! One run of a watch, from its scope to its stored report.

use std::ops::Range;
use std::time::Duration;

use chrono::Local;
use serde_json::Value;

use super::{Bound, doubts, period_of, writing};
use crate::engine::Engine;
use crate::engine::asking::Asker;
use crate::error::{Code, Error, Result};
use crate::ledger::{Finished, Found, Hit, Ledger, Limits, Scope, WatchState};
use crate::markdown::literal;
use crate::period::Dates;
use crate::phrase::counted;
use crate::redact::redact;
use crate::run::Spender;
use crate::settings::Settings;
use crate::time::Time;
use crate::view::{ModelInput, Report, ReportKind};
use crate::watch::{Evidence, Watch, Writer, as_markdown, schema};

/// Held for a run that goes on from the last, so that two cannot report the same hits.
const WATCHES_LOCK: &str = "watches.lock";
const MOST_DOUBTS: usize = 400;

/// What a run is to cover.
struct Plan {
    scope: Option<Scope>,
    span: Range<Time>,
    memory: Option<String>,
    limits: Limits,
}

impl Engine {
    /// A failure is stored too, and is in the report's `problem`.
    pub async fn run_watch(
        &self,
        ledger: &Ledger,
        json: Value,
        dates: &Dates,
        deliver: bool,
    ) -> Result<Report> {
        let span = dates.days(self.today())?.map(|days| days.moments(&Local));
        let settings = self.keeper.settings().await?;
        let bound = self.bind(ledger, json, &settings).await?;
        refuse_if_idle(&bound.watch)?;
        let kind = if span.is_some() { ReportKind::Rerun } else { ReportKind::Run };
        let _turn = loop {
            match self.home.try_lock(WATCHES_LOCK)? {
                None if kind == ReportKind::Run => {
                    tokio::time::sleep(Duration::from_millis(200)).await
                }
                lock => break lock.filter(|_| kind == ReportKind::Run),
            }
        };
        let (name, now) = (bound.watch.name.clone(), self.clock.now());
        let state = ledger.run(move |it| it.begin_watch_run(&name, kind, now)).await?;
        let plan = plan(&bound, Some(state.clone()), span, now).await?;
        let mut run = Finished::of(state.id, kind, period_of(&plan.span), plan.span.clone());
        if let Err(error) = self.report_on(&bound, &settings, plan, &mut run).await {
            run.report = Err(error);
        }
        self.conclude(&bound, &settings, run, deliver).await
    }

    /// Fills the run in only once nothing can fail any more.
    async fn report_on(
        &self,
        bound: &Bound,
        settings: &Settings,
        plan: Plan,
        run: &mut Finished,
    ) -> Result<()> {
        if bound.watch.channels().is_some_and(|known| known.is_empty()) {
            return Err(Error::new(
                Code::UnknownChannel,
                bound.warnings.join(" "),
                "Or list others in the watch.",
            ));
        }
        let asker = self.asker_for(bound, settings).await?;
        let limits =
            Limits { doubts: if asker.is_some() { MOST_DOUBTS } else { 0 }, ..plan.limits };
        let mut found = search(bound, plan.scope.clone(), limits).await?;
        if let Some(asker) = &asker {
            doubts::settle(bound, asker, &mut found, limits).await?;
        }
        let hits = Vec::from_iter(found.hits.iter().map(|hit| (hit.said.item, hit.said.ts)));
        let (open, withheld) =
            gather(bound, std::mem::take(&mut found.hits), asker.is_some()).await?;

        let mut notes = [&bound.warnings[..], &found.warnings].concat();
        if found.hit_count as usize > hits.len() {
            notes.push(format!(
                "Only the newest {} are in this report; rerun a period for more.",
                hits.len()
            ));
        }
        if found.unsure_count > 0 {
            notes.push(format!(
                "No model judged {}.",
                counted(found.unsure_count, "unsure message")
            ));
        }
        let written = match asker.as_ref().filter(|_| !open.exhibits.is_empty()) {
            Some(asker) => writing::write(asker, &bound.watch, &open, plan.memory).await?,
            None => {
                writing::Written { body: as_markdown(&open.exhibits, &open), ..Default::default() }
            }
        };
        notes.extend(written.notes);
        if bound.ledger.is(&self.ledger) {
            notes.extend(self.caveat(&self.keeper.shown().await, None).await?);
        }
        let lead = match found.hit_count {
            0 => format!("Nothing matched among {}.", counted(found.scanned, "message")),
            count => {
                format!("{} among {}.", counted(count, "hit"), counted(found.scanned, "message"))
            }
        };
        // A reply that was read late is older than the last run, and an archive ends long before now.
        let times = || hits.iter().map(|(_, ts)| ts.time());
        if let (ReportKind::Run, Some(first), Some(last)) = (run.kind, times().min(), times().max())
        {
            run.period = period_of(&(first..Time::from_micros(last.micros() + 1)));
        }
        let rest = as_markdown(&withheld.exhibits, &withheld);
        let head = head(&bound.watch.name, &run.period, &lead, &notes);
        let blocks =
            Vec::from_iter([&*head, &written.body, &rest].into_iter().filter(|it| !it.is_empty()));
        run.report = Ok(redact(&(blocks.join("\n\n") + "\n")));
        run.sources =
            open.exhibits.iter().chain(&withheld.exhibits).map(|it| it.said.item).collect();
        run.model = asker.and_then(|it| it.model()).filter(|_| written.memory.is_some());
        (run.for_models, run.memory) =
            (Some(redact(&written.body)), written.memory.as_deref().map(redact));
        run.arrival =
            (run.kind == ReportKind::Run && plan.scope.is_some()).then_some(found.arrival);
        (run.hit_count, run.hits) = (found.hit_count, hits);
        Ok(())
    }

    /// What that run would send, short of the unsure messages. It stores nothing.
    pub async fn model_input(
        &self,
        ledger: &Ledger,
        json: Value,
        dates: &Dates,
    ) -> Result<ModelInput> {
        let span = dates.days(self.today())?.map(|days| days.moments(&Local));
        let settings = self.keeper.shown().await.settings;
        let bound = self.bind(ledger, json, &settings).await?;
        let name = bound.watch.name.clone();
        let state = ledger.run(move |it| it.watch_state(&name)).await?;
        let Plan { scope, memory, limits, .. } =
            plan(&bound, state, span, self.clock.now()).await?;
        let found = search(&bound, scope, limits).await?;
        let mut warnings = [bound.warnings.clone(), found.warnings].concat();
        if found.unsure_count > 0 {
            warnings.push(format!(
                "A run first asks about {}, and adds the hits among them.",
                counted(found.unsure_count, "unsure message")
            ));
        }
        let (evidence, _) = gather(&bound, found.hits, true).await?;
        let runtime = crate::llm::runtime(&settings.crew, self.home.path());
        let writer =
            Writer::of_report(&bound.watch, runtime.is_ok_and(|it| crate::crew::is_small(&*it)));
        let parts = writer.parts(&evidence.exhibits).into_iter().take(writing::MOST_CALLS);
        Ok(ModelInput {
            prompts: parts.map(|part| writer.prompt(&part, &evidence, memory.as_deref())).collect(),
            schema: schema::of_answer(bound.watch.memory_schema.as_ref()).to_string(),
            system: writer.system,
            warnings,
        })
    }

    /// Nothing of the sample goes to a model.
    pub(super) async fn asker_for(
        &self,
        bound: &Bound,
        settings: &Settings,
    ) -> Result<Option<Asker<'_>>> {
        match bound.ledger.is(&self.ledger) {
            true => self.asker(settings, Spender::Watches).await,
            false => Ok(None),
        }
    }
}

fn refuse_if_idle(watch: &Watch) -> Result<()> {
    let (cause, hint) = match () {
        () if watch.name.is_empty() => ("has no name", "Give it one."),
        () if !watch.can_match() => {
            ("has no channel and no positive matcher", "Add `channels` or `globalMatchers`.")
        }
        () => return Ok(()),
    };
    Err(Error::new(Code::BadRequest, format!("The watch {cause}."), hint))
}

async fn plan(
    bound: &Bound,
    state: Option<WatchState>,
    asked: Option<Range<Time>>,
    now: Time,
) -> Result<Plan> {
    let watch = bound.watch.clone();
    let plan = move |ledger: &Ledger| {
        let is_first = asked.is_none() && state.as_ref().is_none_or(|it| it.since.is_none());
        let limits = if is_first { Limits::FIRST_RUN } else { Limits::RUN };
        let (scope, span, memory_by) = match asked {
            Some(span) => {
                let end =
                    if span.end.micros() == i64::MAX { now.max(span.start) } else { span.end };
                (Some(Scope::Between(span.clone())), span.start..end, span.start)
            }
            None => {
                let scope = ledger.next_scope(&watch, state.as_ref())?;
                let start = match &scope {
                    Some(Scope::Between(first)) => Some(first.start),
                    _ => state.as_ref().and_then(|state| state.until),
                };
                // A clock that was set back must not hide the last run's memory.
                let now = now.max(start.unwrap_or(now));
                (scope, start.unwrap_or(now)..now, now)
            }
        };
        let memory =
            state.map(|state| ledger.watch_memory(state.id, &watch, memory_by)).transpose()?;
        Ok(Plan { scope, span, memory: memory.flatten(), limits })
    };
    bound.ledger.run(plan).await
}

async fn search(bound: &Bound, scope: Option<Scope>, limits: Limits) -> Result<Found> {
    match scope {
        Some(scope) => bound.search(scope, limits).await,
        None => Ok(Found::default()),
    }
}

/// The evidence that a model may read, and that of the withheld channels.
async fn gather(bound: &Bound, hits: Vec<Hit>, for_a_model: bool) -> Result<(Evidence, Evidence)> {
    let watch = bound.watch.clone();
    let Evidence { exhibits, presence } =
        bound.ledger.run(move |it| it.evidence(&watch, &hits, for_a_model)).await?;
    let (withheld, exhibits) = exhibits.into_iter().partition(|it| it.is_withheld);
    Ok((Evidence { exhibits, presence }, Evidence { exhibits: withheld, ..Evidence::default() }))
}

pub(super) fn head(name: &str, period: &str, lead: &str, notes: &[String]) -> String {
    format!("# {}: {period}\n\n{lead} {}", literal(name), literal(&notes.join(" ")))
        .trim_end()
        .into()
}
