//! `run`: the engine, with its notices on standard output.

use radar_core::api::{Event, Notice, Target};
use radar_core::time::Time;
use radar_core::{Code, Error, Result};
use tokio::sync::broadcast::{Receiver, error::RecvError};
use tokio_util::sync::CancellationToken;

use super::Cli;
use crate::{Exit, view};

impl Cli {
    pub(super) async fn run_engine(self, stop: CancellationToken) -> Result<Exit> {
        if self.another_engine_runs().await? {
            return Err(Error::new(
                Code::Busy,
                "Slack Radar is already running on this ledger.",
                "Quit the app or the other `slack-radar run` first. Other commands work beside it.",
            ));
        }
        // With nobody to press Retry, an engine without its settings would idle for ever.
        let opened = stop.run_until_cancelled(self.open_vault()).await.transpose()?;
        if opened.is_some() {
            let (radar, events) = (self.radar.clone(), self.radar.events());
            // Apart from the engine, so that a reader who stalls does not hold up polling.
            let printer = tokio::spawn(async move {
                if let Err(error) = self.print_events(events).await {
                    self.out.error(&error);
                }
            });
            radar.run(stop).await;
            printer.abort();
        }
        Ok(Exit::Done)
    }

    /// Looks twice, because a `status` holds the engine's lock for an instant to see if it is free.
    async fn another_engine_runs(&self) -> Result<bool> {
        if !self.radar.engine_is_running()? {
            return Ok(false);
        }
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        self.radar.engine_is_running()
    }

    async fn print_events(&self, mut events: Receiver<Event>) -> Result<()> {
        let mut shown = (String::new(), None);
        let mut event = Ok(Event::Changed);
        loop {
            match event {
                Ok(Event::Notice(notice)) => self.out.result(&notice, describe)?,
                Ok(Event::Changed) | Err(RecvError::Lagged(_)) => {
                    self.print_state(&mut shown).await
                }
                Err(RecvError::Closed) => return Ok(()),
            }
            event = events.recv().await;
        }
    }

    /// Says so whenever the status line or the problem changes.
    async fn print_state(&self, shown: &mut (String, Option<Error>)) {
        let (line, problem) = match self.radar.overview().await {
            Ok(overview) => (overview.line, overview.problem),
            Err(error) => (shown.0.clone(), Some(error)),
        };
        if line != shown.0 {
            self.out.progress(&line);
        }
        if let Some(problem) = problem.as_ref().filter(|_| problem != shown.1) {
            self.out.warning(problem);
        }
        *shown = (line, problem);
    }
}

fn describe(notice: &Notice) -> String {
    let mut parts = vec![view::local(Time::now()), notice.title.clone(), notice.body.clone()];
    if let Target::Item { key } = &notice.target {
        parts.push(key.to_string());
    }
    view::one_line(&parts.join(" · "))
}
