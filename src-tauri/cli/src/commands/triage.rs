//! `triage`: what built-in triage has learned, and its encoder.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use radar_core::Result;
use radar_core::api::{EncoderState, TriageStatus};

use super::Cli;
use crate::args::Triage;
use crate::view;

impl Cli {
    pub(super) async fn triage(&self, action: Option<Triage>) -> Result<()> {
        self.open_vault().await?;
        let action = action.unwrap_or(Triage::Status);
        if matches!(action, Triage::Status | Triage::FetchEncoder) {
            // The status tells of a failure, and a fetch mends it.
            self.radar.try_encoder().await.ok();
        }
        let status = match action {
            Triage::Status => self.radar.triage_status().await?,
            Triage::FetchEncoder => self.fetch_encoder().await?,
            Triage::RemoveEncoder => self.radar.remove_encoder().await?,
            Triage::Encode => {
                self.encode().await?;
                self.radar.triage_status().await?
            }
            Triage::Forget => self.radar.forget_lessons().await?,
        };
        self.out.result(&status, view::triage)
    }

    /// After a command that stored messages. A failure leaves the verdicts that words gave.
    pub(super) async fn encode_unless_the_engine_does(&self) {
        if self.radar.engine_is_running() == Ok(false)
            && let Err(error) = self.encode().await
        {
            self.out.warning(&error);
        }
    }

    async fn encode(&self) -> Result<()> {
        let mut bar = None;
        if let Some(waiting) = self.radar.waiting_for_encoder().await?.filter(|it| *it > 0) {
            let items = view::count(waiting, "item");
            self.out.progress(&format!("The encoder reads {items}. Ctrl-C loses nothing."));
            bar = Some(self.bar(waiting.into(), "{bar:30} {pos}/{len} items"));
        }
        self.radar.encode(&|count| bar.iter().for_each(|bar| bar.inc(count.into()))).await
    }

    async fn fetch_encoder(&self) -> Result<TriageStatus> {
        let encoder = self.radar.triage_status().await?.encoder;
        if encoder.state != EncoderState::Ready {
            self.out.progress(&format!("Fetching {} from {}.", encoder.repository, encoder.hub));
        }
        let bar = self.bar(encoder.bytes, "{bar:30} {decimal_bytes}/{decimal_total_bytes}");
        let mut fetch = std::pin::pin!(self.radar.fetch_encoder());
        loop {
            match tokio::time::timeout(Duration::from_millis(250), &mut fetch).await {
                Ok(fetched) => return fetched,
                Err(_) => bar.set_position(self.radar.fetched_bytes().unwrap_or_default()),
            }
        }
    }

    /// Draws only where standard error is a terminal, and clears itself when it is dropped.
    pub(super) fn bar(&self, length: u64, template: &str) -> ProgressBar {
        if self.out.json { ProgressBar::hidden() } else { ProgressBar::new(length) }
            .with_style(ProgressStyle::with_template(template).expect("a valid template"))
            .with_finish(ProgressFinish::AndClear)
    }
}
