//! `watch`, `stats` and `handover`.

use radar_core::api::*;
use radar_core::{Code, Error, Result};

use super::Cli;
use crate::args::{Stats, Watch, all};
use crate::output::to_stdout;
use crate::view;

impl Cli {
    pub(super) async fn watch(&self, action: Option<Watch>) -> Result<()> {
        let (radar, out) = (&self.radar, self.out);
        match action.unwrap_or(Watch::List) {
            Watch::List => out.result(&radar.watches().await?, |all| view::watches(all)),
            Watch::Add { file, template, name, force } => {
                let source = match file {
                    Some(file) if file.as_os_str() == "-" => {
                        WatchSource::Text(self.or_stdin("-".into())?)
                    }
                    Some(file) => WatchSource::File(file),
                    None => WatchSource::Text(self.template(&template.unwrap_or_default()).await?),
                };
                let saved = radar
                    .save_watch(SaveWatchRequest { source, name, replaces: None, overwrite: force })
                    .await?;
                out.result(&saved, view::saved_watch)
            }
            Watch::Show(watch) => {
                let watch = radar.watch(WatchRequest { source: watch.source() }).await?;
                out.result(&watch, |watch| watch.text.clone())
            }
            Watch::Remove(watch) => {
                radar.remove_watch(WatchRequest { source: watch.source() }).await?;
                out.result(&serde_json::json!({"removed": true}), |_| "Removed.".into())
            }
            Watch::Pause(watch) => self.pause_watch(watch.source(), true).await,
            Watch::Resume(watch) => self.pause_watch(watch.source(), false).await,
            Watch::Preview { watch, dates, input: false } => {
                let request =
                    PreviewRequest { source: watch.source(), dates: dates.into(), brief: false };
                out.result(&radar.preview_watch(request).await?, view::preview)
            }
            Watch::Preview { watch, dates, input: true } => {
                let request = RunWatchRequest {
                    source: watch.source(),
                    dates: dates.into(),
                    days: None,
                    deliver: false,
                };
                out.result(&radar.model_input(request).await?, view::model_input)
            }
            Watch::Run { watch, dates, deliver } => {
                self.open_vault().await?;
                let request = RunWatchRequest {
                    source: watch.source(),
                    dates: dates.into(),
                    days: None,
                    deliver,
                };
                self.print_report(&radar.run_watch(request).await?)
            }
            Watch::Rollup { watch, dates, days, deliver } => {
                self.open_vault().await?;
                let request =
                    RunWatchRequest { source: watch.source(), dates: dates.into(), days, deliver };
                self.print_report(&radar.roll_up(request).await?)
            }
            Watch::Reports(watch) => out
                .result(&radar.reports(WatchRequest { source: watch.source() }).await?, |all| {
                    view::reports(all)
                }),
            Watch::Report { id } => self.print_report(&radar.report(ReportRequest { id }).await?),
            Watch::Compact { watch, keep } => {
                let compacted =
                    radar.compact_watch(CompactRequest { source: watch.source(), keep }).await?;
                out.result(&compacted, |it| {
                    format!("Dropped {}.", view::count(it.reports_dropped as usize, "report"))
                })
            }
        }
    }

    pub(super) async fn stats(&self, stats: Stats) -> Result<()> {
        let Stats { channel, category, dates, days, csv } = stats;
        let (channel, category, workspace) = (all(channel), all(category), self.workspace.clone());
        let insights = self
            .radar
            .insights(InsightsRequest { channel, category, workspace, dates: dates.into(), days })
            .await?;
        if !csv {
            return self.out.result(&insights, view::insights);
        }
        insights.caveat.iter().for_each(|caveat| self.out.progress(caveat));
        let mut table = Vec::new();
        insights.write_csv(&mut table).expect("memory takes any write");
        to_stdout(&table).map(drop)
    }

    pub(super) async fn handover(&self) -> Result<()> {
        self.open_vault_or_warn().await?;
        self.out.result(&self.radar.handover(self.request()).await?, |it| it.markdown.clone())
    }

    async fn pause_watch(&self, source: WatchSource, paused: bool) -> Result<()> {
        let watch = self.radar.pause_watch(PauseWatchRequest { source, paused }).await?;
        self.out.result(&watch, |watch| view::watches(std::slice::from_ref(watch)))
    }

    async fn template(&self, name: &str) -> Result<String> {
        let loose = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        let templates = self.radar.watch_templates().await?;
        let found = templates.iter().find(|it| loose(&it.name) == loose(name));
        found.map(|it| it.text.clone()).ok_or_else(|| {
            let names = Vec::from_iter(templates.iter().map(|it| &*it.name)).join(", ");
            Error::new(
                Code::BadRequest,
                format!("There is no template \"{name}\"."),
                format!("Use one of: {names}."),
            )
        })
    }

    fn print_report(&self, report: &Report) -> Result<()> {
        report.warnings.iter().for_each(|warning| self.out.progress(warning));
        self.out.result(report, |report| match &report.entry.problem {
            Some(problem) => format!("This run failed. {problem}"),
            None if !report.entry.is_kept => "This report has been compacted or purged.".into(),
            None => report.markdown.clone(),
        })
    }
}
