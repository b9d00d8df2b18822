//! `import`, `poll` and `channels`: reading from Slack and its exports.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use radar_core::api::ImportRequest;
use radar_core::{Error, Result};

use super::Cli;
use crate::{Exit, view};

impl Cli {
    pub(super) async fn import(&self, path: PathBuf) -> Result<Exit> {
        self.open_vault_or_warn().await?;
        let report = tokio::select! {
            report = self.radar.import(ImportRequest { path }) => report?,
            never = self.show_import_progress() => match never {},
        };
        self.out.result(&report, view::import)?;
        report.unreadable.iter().for_each(|error| self.out.error(error));
        Ok(if report.unreadable.is_empty() { Exit::Done } else { Exit::Failed })
    }

    /// Draws only where standard error is a terminal, and clears the bar when it is dropped.
    async fn show_import_progress(&self) -> std::convert::Infallible {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} files, {msg}");
        let bar = if self.out.json { ProgressBar::hidden() } else { ProgressBar::no_length() }
            .with_style(style.expect("a valid template"))
            .with_finish(ProgressFinish::AndClear);
        loop {
            tokio::time::sleep(Duration::from_millis(100)).await;
            if let Some(progress) = self.radar.import_progress() {
                bar.set_length(progress.files.into());
                bar.set_position(progress.files_done.into());
                bar.set_message(view::count(progress.messages, "message"));
            }
        }
    }

    pub(super) async fn poll(&self) -> Result<Exit> {
        self.open_vault().await?;
        let report = self.radar.poll(Default::default()).await?;
        self.out.result(&report, view::poll)?;
        let mut exit = Exit::Done;
        for failure in report.failures {
            exit = exit.max(Exit::of_finding(failure.error.code));
            let message = match failure.channel {
                Some(name) => format!("{name}: {}", failure.error.message),
                None => failure.error.message,
            };
            self.out.error(&Error { message, ..failure.error });
        }
        Ok(exit)
    }

    pub(super) async fn channels(&self) -> Result<()> {
        self.open_vault().await?;
        self.out.result(&self.radar.list_channels(Default::default()).await?, |list| {
            view::channels(list)
        })
    }
}
