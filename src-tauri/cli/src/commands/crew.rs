//! `crew` and `memory`.

use radar_core::api::{
    ActivityRequest, ChangeSettingsRequest, CrewState, CrewStatus, Destination, Member,
    MemoryRequest, RunRequest,
};
use radar_core::run::Run;
use radar_core::{Code, Error, Result};
use serde::Serialize;

use super::Cli;
use crate::args::{Crew, Memory};
use crate::{Exit, view};

/// The most that one call gives.
const PAGE: u32 = 200;

#[derive(Serialize)]
struct Standing {
    #[serde(flatten)]
    status: CrewStatus,
    members: Vec<Member>,
    destinations: Vec<Destination>,
}

impl Cli {
    pub(super) async fn crew(&self, action: Option<Crew>) -> Result<Exit> {
        match action {
            None | Some(Crew::Status) => self.show_crew().await,
            Some(Crew::On) => self.switch_crew(true).await,
            Some(Crew::Off) => self.switch_crew(false).await,
            Some(Crew::Test) => self.test_crew().await,
            Some(Crew::Retry) => {
                self.radar.retry_crew().await?;
                self.show_crew().await
            }
            Some(Crew::Runs { limit }) => {
                self.notice_lost_runs().await?;
                self.out.result(&self.latest_runs(limit, 0).await?, |runs| view::runs(runs))
            }
            Some(Crew::Spend) => self.out.result(&self.radar.spend().await?, |it| view::spend(it)),
            Some(Crew::Stop { id }) => self.stop_run(id).await,
            Some(Crew::Work) => return self.work().await,
        }?;
        Ok(Exit::Done)
    }

    async fn show_crew(&self) -> Result<()> {
        self.open_vault().await?;
        let overview = self.overview().await?;
        let destinations = self.radar.destinations(Default::default()).await?;
        let standing = Standing { status: overview.agents, members: overview.crew, destinations };
        self.out.result(&standing, |it| view::crew(&it.status, &it.members, &it.destinations))
    }

    async fn switch_crew(&self, on: bool) -> Result<()> {
        self.open_vault().await?;
        if on {
            self.require_runtime().await?;
        }
        let values = [("crew_enabled".into(), on.to_string())].into();
        self.radar.change_settings(ChangeSettingsRequest { workspace: None, values }).await?;
        self.show_crew().await
    }

    async fn require_runtime(&self) -> Result<()> {
        if self.radar.destinations(Default::default()).await?.is_empty() {
            // With nowhere to go, the test calls no model and says what is missing.
            self.radar.test_runtime(Default::default()).await?;
        }
        Ok(())
    }

    /// A run whose process was killed passes for running until the overview looks at it.
    pub(super) async fn notice_lost_runs(&self) -> Result<()> {
        self.overview().await.map(drop)
    }

    async fn stop_run(&self, id: i64) -> Result<()> {
        self.notice_lost_runs().await?;
        if !self.radar.crew_run(RunRequest { id }).await?.state.is_active() {
            self.out.progress("That run had already ended.");
        }
        self.radar.stop_run(RunRequest { id }).await?;
        self.out.result(&self.radar.crew_run(RunRequest { id }).await?, view::run)
    }

    async fn test_crew(&self) -> Result<()> {
        self.open_vault().await?;
        self.out.result(&self.radar.test_runtime(Default::default()).await?, view::runtime_check)
    }

    async fn work(&self) -> Result<Exit> {
        self.open_vault().await?;
        self.require_runtime().await?;
        let before = self.overview().await?.agents;
        if before.state == CrewState::Off {
            let hint = "Run `slack-radar crew on`.";
            return Err(Error::new(Code::NotAllowed, "The crew is off.", hint));
        }
        let newest = self.latest_runs(1, 0).await?.first().map_or(0, |run| run.id);
        let first = before.active.iter().map(|run| run.id).min().unwrap_or(newest + 1);
        tokio::select! {
            finished = self.radar.finish_runs(&[]) => finished?,
            never = self.narrate(&[]) => match never {},
        }
        let mut runs = self.latest_runs(u32::MAX, first).await?;
        runs.retain(|run| run.id > newest || before.active.iter().any(|it| it.id == run.id));
        runs.reverse();
        let held_back = view::held_back(&self.overview().await?.agents);
        self.out.result(&runs, |runs| match (&runs[..], &held_back) {
            ([], None) => "Nothing is due.".into(),
            ([], Some(_)) => "The crew is held back, and made no run.".into(),
            _ => view::runs(runs),
        })?;
        let exit = self.report_failures(&runs);
        // Held back, the crew makes no run, which must not pass for having nothing to do.
        match held_back {
            Some(problem) if exit == Exit::Done => Err(problem),
            _ => Ok(exit),
        }
    }

    /// Newest first, back to the run numbered `first`.
    async fn latest_runs(&self, limit: u32, first: i64) -> Result<Vec<Run>> {
        let mut runs: Vec<Run> = Vec::new();
        loop {
            let (before, had) = (runs.last().map(|run| run.id), runs.len());
            let request = ActivityRequest { before, limit: PAGE.min(limit - had as u32) };
            runs.extend(self.radar.runs(request).await?.into_iter().filter(|run| run.id >= first));
            if runs.len() == had {
                return Ok(runs);
            }
        }
    }

    pub(super) async fn memory(&self, action: Option<Memory>) -> Result<()> {
        let request = match action {
            None | Some(Memory::List) => {
                return self.out.result(&self.radar.memories().await?, |all| view::memories(all));
            }
            Some(Memory::Add { text, topic }) => {
                MemoryRequest::Add { text: self.or_stdin(text.join(" "))?, topic }
            }
            Some(Memory::Edit { id, text }) => {
                MemoryRequest::Edit { id, text: self.or_stdin(text.join(" "))? }
            }
            Some(Memory::Approve(it)) => MemoryRequest::Approve { id: it.id },
            Some(Memory::Retire(it)) => MemoryRequest::Retire { id: it.id },
            Some(Memory::Restore(it)) => MemoryRequest::Restore { id: it.id },
        };
        self.out.result(&self.radar.change_memory(request).await?, view::memory)
    }
}
