//! Calls on watches and their reports, in the ledger on show.

use chrono::Local;

use super::*;
use crate::engine::next_run;
use crate::ledger::WatchState;
use crate::time::Time;
use crate::watch::{self, Draft, Watch};

const REPORTS_LISTED: u32 = 500;

impl Radar {
    /// By name.
    pub async fn watches(&self) -> Result<Vec<WatchEntry>> {
        let now = self.engine.clock.now();
        self.ledger()
            .run(move |it| {
                it.watch_states()?.into_iter().map(|state| entry(it, state, now)).collect()
            })
            .await
    }

    pub async fn watch(&self, request: WatchRequest) -> Result<WatchEntry> {
        let (state, now) = (self.state(request.source).await?, self.engine.clock.now());
        self.ledger().run(move |ledger| entry(ledger, state, now)).await
    }

    pub async fn watch_templates(&self) -> Result<Vec<WatchTemplate>> {
        Ok(watch::templates())
    }

    pub async fn save_watch(&self, request: SaveWatchRequest) -> Result<SavedWatch> {
        let (SaveWatchRequest { source, name, replaces, overwrite }, now) =
            (request, self.engine.clock.now());
        let mut draft = self.draft(source).await?;
        name.iter().for_each(|name| draft.rename(name));
        self.change(move |ledger| {
            let name = ledger.save_watch(&draft, replaces.as_deref(), overwrite, now)?;
            let warnings = ledger.bind(&mut Watch::of(&ledger.whole_watch(draft.json)?)?)?;
            let watch = entry(ledger, ledger.known_watch(&name)?, now)?;
            Ok(SavedWatch { watch, not_carried_over: draft.not_carried_over, warnings })
        })
        .await
    }

    /// With its reports and its memory.
    pub async fn remove_watch(&self, request: WatchRequest) -> Result<()> {
        let name = self.state(request.source).await?.name;
        self.change(move |ledger| ledger.remove_watch(&name)).await
    }

    pub async fn pause_watch(&self, request: PauseWatchRequest) -> Result<WatchEntry> {
        let (state, now) = (self.state(request.source).await?, self.engine.clock.now());
        self.change(move |ledger| {
            state.json()?;
            ledger.pause_watch(state.id, request.paused, now)?;
            entry(ledger, ledger.known_watch(&state.name)?, now)
        })
        .await
    }

    /// It stores nothing, and calls no model.
    pub async fn preview_watch(&self, request: PreviewRequest) -> Result<WatchPreview> {
        let draft = self.draft(request.source).await?;
        self.engine.preview_watch(&self.ledger(), draft, &request.dates, request.brief).await
    }

    /// It stores nothing, and calls no model.
    pub async fn model_input(&self, request: RunWatchRequest) -> Result<ModelInput> {
        let draft = self.draft(request.source).await?;
        let input =
            self.engine.model_input(&self.ledger(), draft.json.clone(), &request.dates).await?;
        Ok(ModelInput { warnings: with_losses(input.warnings, &draft), ..input })
    }

    pub async fn run_watch(&self, request: RunWatchRequest) -> Result<Report> {
        let RunWatchRequest { source, dates, deliver, .. } = request;
        let draft = self.draft(source).await?;
        let name = Watch::of(&draft.json)?.name;
        let added =
            self.ledger().run(move |it| it.watch_state(&name)).await?.and_then(|it| it.json().ok());
        if dates == Default::default() && added.is_some_and(|json| json != draft.json) {
            let message =
                "Another watch of this name is added, and this run would use its hits up.";
            let hint = "Rename this one, give dates, or replace that one with `watch add --force`.";
            return Err(crate::Error::new(crate::Code::BadRequest, message, hint));
        }
        let report = self.good(
            self.engine.run_watch(&self.ledger(), draft.json.clone(), &dates, deliver).await?,
        )?;
        Ok(Report { warnings: with_losses(report.warnings, &draft), ..report })
    }

    pub async fn roll_up(&self, request: RunWatchRequest) -> Result<Report> {
        let RunWatchRequest { source, dates, days, deliver } = request;
        let json = self.draft(source).await?.json;
        self.good(self.engine.roll_up(&self.ledger(), json, (&dates, days), deliver).await?)
    }

    /// Newest first.
    pub async fn reports(&self, request: WatchRequest) -> Result<Vec<ReportEntry>> {
        let id = self.state(request.source).await?.id;
        self.ledger().run(move |ledger| ledger.report_entries(id, REPORTS_LISTED)).await
    }

    pub async fn report(&self, request: ReportRequest) -> Result<Report> {
        self.ledger().run(move |ledger| ledger.report(request.id)).await
    }

    pub async fn compact_watch(&self, request: CompactRequest) -> Result<Compacted> {
        let id = self.state(request.source).await?.id;
        Ok(Compacted {
            reports_dropped: self.change(move |it| it.compact_watch(id, request.keep)).await?,
        })
    }

    fn good(&self, report: Report) -> Result<Report> {
        self.engine.note_change();
        report.entry.problem.clone().map_or(Ok(report), Err)
    }

    async fn draft(&self, source: WatchSource) -> Result<Draft> {
        let read = move |ledger: &Ledger| match source {
            WatchSource::Name(name) => Ok(Draft {
                json: ledger.known_watch(&name)?.json()?,
                paused: None,
                not_carried_over: Vec::new(),
            }),
            WatchSource::File(path) => Draft::of_file(&path),
            WatchSource::Text(text) => Draft::of_text(&text),
        };
        self.ledger().run(read).await
    }

    async fn state(&self, source: WatchSource) -> Result<WatchState> {
        let name = match source {
            WatchSource::Name(name) => name,
            other => Watch::of(&self.draft(other).await?.json)?.name,
        };
        self.ledger().run(move |ledger| ledger.known_watch(&name)).await
    }
}

fn entry(ledger: &Ledger, state: WatchState, now: Time) -> Result<WatchEntry> {
    let watch = ledger.whole_watch(state.json()?).and_then(|json| Watch::of(&json));
    let schedule =
        watch.as_ref().ok().filter(|it| it.can_match()).and_then(|it| it.schedule.as_ref());
    Ok(WatchEntry {
        line: watch.as_ref().map(Watch::line).unwrap_or_default(),
        schedule: schedule.map(ToString::to_string),
        next_run_at: schedule
            .filter(|_| !state.paused)
            .and_then(|it| next_run(it, &state, now, &Local)),
        last_run: ledger.failed_run(state.id)?.or(ledger.report_entries(state.id, 1)?.pop()),
        problem: watch.err(),
        paused: state.paused,
        text: state.definition.unwrap_or_default(),
        name: state.name,
    })
}

fn with_losses(mut warnings: Vec<String>, draft: &Draft) -> Vec<String> {
    warnings.extend(
        draft
            .not_carried_over
            .iter()
            .map(|it| format!("Not carried over: {}. {}", it.field, it.why)),
    );
    warnings
}
