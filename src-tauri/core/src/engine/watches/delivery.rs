//! Stores a report, and brings it to its folder and to the owner.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use chrono::Local;

use super::Bound;
use crate::data::NewFile;
use crate::engine::Engine;
use crate::error::{Code, Error, Result};
use crate::home::{Home, disk_error};
use crate::ledger::{Finished, Ledger};
use crate::markdown::{Voice, pieces, to_slack};
use crate::phrase::counted;
use crate::settings::{DigestDestination, Settings};
use crate::slack::PostError;
use crate::view::{Report, ReportEntry, ReportKind};
use crate::watch::Delivery;

const MOST_MESSAGES: usize = 3;
/// Slack takes one message a second in a channel.
const PACE: Duration = Duration::from_secs(1);

impl Engine {
    /// It is stored before it goes anywhere: a crash in between loses a delivery, and never doubles one.
    pub(super) async fn conclude(
        &self,
        bound: &Bound,
        settings: &Settings,
        run: Finished,
        deliver: bool,
    ) -> Result<Report> {
        let (keep, now) = (bound.watch.keep_runs, self.clock.now());
        let mut report = bound.ledger.run(move |it| it.finish_watch_run(&run, keep, now)).await?;
        if report.entry.hits == 0 || !bound.ledger.is(&self.ledger) {
            return Ok(report);
        }
        let mut faults = Vec::new();
        if let Some(folder) = bound.watch.folder.clone() {
            let (home, report) = (self.home.clone(), report.clone());
            faults.extend(self.ledger.run(move |_| write(&home, &folder, &report)).await.err());
        }
        let destination = match bound.watch.delivery {
            Delivery::AsTheDigest => Some(settings.digest_destination),
            Delivery::To(destination) => Some(destination),
            Delivery::None => None,
        };
        let mut notifies = deliver && destination.is_some();
        if notifies && destination == Some(DigestDestination::SelfDm) {
            let failure = self.post_report(settings, &report).await.err();
            notifies = failure.is_some();
            faults.extend(failure);
        }
        if notifies {
            let ReportEntry { id, watch, period, hits, .. } = report.entry.clone();
            let body = format!("{}, {period}", counted(hits, "hit"));
            self.ledger
                .run(move |it| it.notice_report(id, &format!("{watch} has a report"), &body))
                .await?;
        }
        for fault in faults {
            self.log_fault(&report.entry.watch, &fault).await?;
            report.warnings.push(fault.to_string());
        }
        Ok(report)
    }

    async fn post_report(&self, settings: &Settings, report: &Report) -> Result<()> {
        let id = report.entry.id;
        let ways = move |it: &Ledger| {
            it.report_channels(id)?.iter().map(|channel| it.connections_to(channel)).collect()
        };
        let ways: Vec<Vec<String>> = self.ledger.run(ways).await?;
        // One workspace's words are never posted in another.
        let connection =
            settings.connected().find(|it| ways.iter().all(|names| names.contains(&it.name)));
        let connection = connection.ok_or_else(|| {
            let message =
                "The report was not sent to your DM: it is not of one connected workspace.";
            Error::new(Code::SendRefused, message, "List that workspace's channels in the watch.")
        })?;
        let source = self.source(connection).await?;
        let mut messages = pieces(&to_slack(&report.markdown, Voice::Report));
        if messages.len() > MOST_MESSAGES {
            messages.truncate(MOST_MESSAGES);
            messages[MOST_MESSAGES - 1] += "\n_The rest is in Slack Radar._";
        }
        for (at, message) in messages.iter().enumerate() {
            tokio::time::sleep(PACE * u32::from(at > 0)).await;
            source.post.self_dm(message).await.map_err(
                |(PostError::Refused(cause) | PostError::Unknown(cause))| {
                    Error::new(
                        cause.code,
                        format!("The report may not have reached your DM. {}", cause.message),
                        cause.hint,
                    )
                },
            )?;
        }
        Ok(())
    }
}

fn write(home: &Home, folder: &Path, report: &Report) -> Result<()> {
    let ReportEntry { id, watch, kind, at, .. } = &report.entry;
    let words = watch.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let (day, kind) = (
        at.utc().with_timezone(&Local).date_naive(),
        if *kind == ReportKind::Rollup { "rollup-" } else { "" },
    );
    let name = format!("{}-{kind}{day}-{id}.md", words.collect::<Vec<_>>().join("-"));
    std::fs::create_dir_all(folder).map_err(|error| disk_error(folder, &error))?;
    let file = NewFile::new(home, &folder.join(name), false)?;
    file.partial
        .as_file()
        .write_all(report.markdown.as_bytes())
        .map_err(|error| file.failed(&error))?;
    file.finish(report.entry.hits).map(drop)
}
