//! Sums up the stored reports of some days.

use std::collections::HashSet;

use chrono::Local;
use serde_json::Value;

use super::run::head;
use super::{Bound, period_of, writing};
use crate::engine::Engine;
use crate::error::{Code, Error, Result};
use crate::ledger::{Finished, Ledger, Stored};
use crate::markdown;
use crate::period::{Dates, DayRange};
use crate::phrase::counted;
use crate::redact::redact;
use crate::settings::Settings;
use crate::view::{Report, ReportKind};
use crate::watch::{Writer, schema};

impl Engine {
    /// With no dates it also takes the reports that were made in those days, of whichever days they tell.
    pub async fn roll_up(
        &self,
        ledger: &Ledger,
        json: Value,
        (dates, days): (&Dates, Option<u32>),
        deliver: bool,
    ) -> Result<Report> {
        let (today, now, or_made) = (self.today(), self.clock.now(), *dates == Dates::default());
        let asked = dates.or_last(days, today, today)?;
        let settings = self.keeper.settings().await?;
        let bound = self.bind(ledger, json, &settings).await?;
        let days = asked.unwrap_or(DayRange::ending(today, bound.watch.rollup.days));
        let span =
            DayRange { last: days.last.or(days.first.max(Some(today))), ..days }.moments(&Local);
        let (watch, within) = (bound.watch.clone(), span.clone());
        let read = move |ledger: &Ledger| {
            let id = ledger.begin_watch_run(&watch.name, ReportKind::Rollup, now)?.id;
            Ok((id, ledger.stored_reports(id, &watch, within, or_made)?))
        };
        let (id, reports) = ledger.run(read).await?;
        let mut run = Finished::of(id, ReportKind::Rollup, period_of(&span), span);
        if let Err(error) = self.sum_up(&bound, &settings, &reports, &mut run).await {
            run.report = Err(error);
        }
        self.conclude(&bound, &settings, run, deliver).await
    }

    async fn sum_up(
        &self,
        bound: &Bound,
        settings: &Settings,
        reports: &[Stored],
        run: &mut Finished,
    ) -> Result<()> {
        let readable =
            reports.iter().filter_map(|it| Some((it.period.clone(), it.for_models.clone()?)));
        let readable = Vec::from_iter(readable.filter(|(_, text)| !text.is_empty()));
        let asker = self.asker_for(bound, settings).await?.filter(|_| !readable.is_empty());
        let (mut texts, mut notes) = (Vec::new(), Vec::new());
        if let Some(asker) = &asker {
            let writer = Writer::of_rollup(&bound.watch, asker.is_small());
            let prompts = writer.rollup_prompts(&run.period, &readable);
            if prompts.len() > writing::MOST_CALLS {
                return Err(Error::new(
                    Code::BadRequest,
                    "The reports are too long to sum up.",
                    "Take fewer days.",
                ));
            }
            let links: HashSet<_> =
                readable.iter().flat_map(|(_, text)| markdown::links(text)).collect();
            for prompt in prompts {
                texts.push(
                    writing::answer(
                        asker,
                        &writer.system,
                        &prompt,
                        &schema::of_answer(None),
                        &links,
                    )
                    .await?
                    .0,
                );
            }
            if reports.iter().any(|it| {
                it.for_models.as_ref().is_none_or(|text| {
                    !it.report.trim_end().ends_with(text.trim_end()) || text.is_empty()
                })
            }) {
                notes
                    .push("What came from withheld channels is only in the single reports.".into());
            }
        } else {
            // Each heading goes one level down.
            let lowered = |line: &str| {
                if line.starts_with('#') { format!("#{line}\n") } else { format!("{line}\n") }
            };
            texts.extend(reports.iter().map(|it| {
                it.report.lines().map(lowered).collect::<String>().trim_end().to_owned()
            }));
        }
        if reports
            .iter()
            .any(|it| !run.span.contains(it.covers.start()) || !run.span.contains(it.covers.end()))
        {
            notes.push("Some of these reports reach beyond the period.".into());
        }
        let id = run.watch;
        if bound.ledger.run(move |it| it.failed_run(id)).await?.is_some() {
            notes.push("The watch's last run failed, so later hits may be missing.".into());
        }
        let hits = reports.iter().map(|it| it.hits).sum();
        let lead = match reports.len() as u32 {
            0 => "No stored report with a hit is of these days.".into(),
            count => format!("{} in {}.", counted(hits, "hit"), counted(count, "report")),
        };
        texts.insert(0, head(&format!("{} rollup", bound.watch.name), &run.period, &lead, &notes));
        run.report = Ok(redact(&(texts.join("\n\n") + "\n")));
        run.sources = reports.iter().flat_map(|it| it.sources.iter().copied()).collect();
        (run.hit_count, run.model) = (hits, asker.and_then(|it| it.model()));
        Ok(())
    }
}
