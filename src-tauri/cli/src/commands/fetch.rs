//! `import`, `poll`, `channels` and `skip-gaps`: reading from Slack and its exports.

use std::path::PathBuf;
use std::time::Duration;

use radar_core::api::{ChannelRequest, Failure, ImportRequest};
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
        self.encode_unless_the_engine_does().await;
        Ok(if report.unreadable.is_empty() { Exit::Done } else { Exit::Failed })
    }

    async fn show_import_progress(&self) -> std::convert::Infallible {
        let bar = self.bar(0, "{bar:30} {pos}/{len} files, {msg}");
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
        let report = self.radar.poll(self.request()).await?;
        self.out.result(&report, view::poll)?;
        let several = self.radar.workspace_names().await?.len() > 1;
        let placed = |failure: &Failure| {
            let workspace = several.then_some(&failure.workspace);
            let place: String =
                workspace.into_iter().chain(&failure.channel).map(|it| format!("{it}: ")).collect();
            Error { message: place + &failure.error.message, ..failure.error.clone() }
        };
        report.warnings.iter().for_each(|warning| self.out.warning(&placed(warning)));
        report.failures.iter().for_each(|failure| self.out.error(&placed(failure)));
        self.encode_unless_the_engine_does().await;
        let exits = report.failures.iter().map(|failure| Exit::of_finding(failure.error.code));
        Ok(exits.max().unwrap_or(Exit::Done))
    }

    pub(super) async fn channels(&self) -> Result<()> {
        self.open_vault().await?;
        if let [first, _, ..] = &self.overview().await?.connections[..] {
            let name = &first.name;
            self.out.progress(&format!("The channels of {name}. --workspace lists another's."));
        }
        let channels = self.radar.list_channels(self.request()).await?;
        self.out.result(&channels, |channels| view::channels(channels))
    }

    pub(super) async fn skip_gaps(&self, channel: String) -> Result<()> {
        let gaps = self.radar.skip_gaps(ChannelRequest { channel }).await?;
        self.out.result(&gaps, |gaps| view::skipped(gaps))
    }
}
