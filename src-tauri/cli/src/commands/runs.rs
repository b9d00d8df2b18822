//! `investigate`, `ask-lead` and `reanalyze`: runs that the owner asks for and waits for.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::time::Duration;

use radar_core::Result;
use radar_core::api::{Detail, InvestigateRequest, KeyRequest, KeysRequest, RunRequest};
use radar_core::run::{Run, RunState};
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::{Cli, RUN_IT_AGAIN, until};
use crate::args::Command;
use crate::{Exit, view};

const LOOK_EVERY: Duration = Duration::from_millis(500);
/// For runs that were told to stop to record their end.
const GRACE: Duration = Duration::from_secs(5);

#[derive(Serialize)]
struct Results {
    runs: Vec<Run>,
    items: Vec<Detail>,
}

impl Cli {
    pub(super) async fn ask_crew(self, command: Command, stop: &CancellationToken) -> Result<Exit> {
        let if_none = match command {
            Command::Reanalyze { .. } => {
                "No draft is stale. Name an item to have its draft rewritten."
            }
            _ => "No item waits for the Lead. Name one to ask about it.",
        };
        let queued = until(stop, RUN_IT_AGAIN, self.clone().queue(command)).await?;
        let ids: Vec<i64> = queued.iter().map(|run| run.id).collect();
        let runs = self.wait_for(&ids, self.narrate(&ids), stop).await?;
        let (mut items, mut seen) = (Vec::new(), BTreeSet::new());
        for key in runs.iter().flat_map(|run| &run.keys).filter(|key| seen.insert(*key)) {
            items.push(self.radar.show(KeyRequest { key: key.clone() }).await?);
        }
        let results = Results { runs, items };
        self.out.result(&results, |Results { runs, items }| match runs.is_empty() {
            true => if_none.into(),
            false => view::results(runs, items),
        })?;
        Ok(self.report_failures(&results.runs))
    }

    async fn queue(self, command: Command) -> Result<Vec<Run>> {
        self.open_vault().await?;
        match command {
            Command::Investigate { keys, repo } => {
                let keys = self.with_members(keys.keys).await?;
                self.radar
                    .investigate(InvestigateRequest { keys, repositories: repo.join(", ") })
                    .await
            }
            Command::AskLead { keys } => self.radar.ask_lead(KeysRequest { keys }).await,
            Command::Reanalyze { keys } => self.radar.reanalyze(KeysRequest { keys }).await,
            _ => unreachable!("`run` sends no other command here"),
        }
    }

    /// Gives these runs once they have ended. A signal stops them, in whichever process they are.
    pub(super) async fn wait_for(
        &self,
        ids: &[i64],
        meanwhile: impl Future<Output = Infallible>,
        stop: &CancellationToken,
    ) -> Result<Vec<Run>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let stopping = async {
            stop.cancelled().await;
            for &id in ids {
                self.radar.stop_run(RunRequest { id }).await?;
            }
            tokio::time::sleep(GRACE).await;
            Result::<()>::Ok(())
        };
        tokio::select! {
            finished = self.radar.finish_runs(ids) => finished?,
            stopped = stopping => stopped?,
            never = meanwhile => match never {},
        }
        let mut runs = Vec::new();
        for &id in ids {
            runs.push(self.radar.crew_run(RunRequest { id }).await?);
        }
        Ok(runs)
    }

    /// Says what these runs, or all with none named, turn to.
    pub(super) async fn narrate(&self, ids: &[i64]) -> Infallible {
        let mut said = BTreeMap::new();
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            // Whatever fails here fails the wait too, which reports it.
            let Ok(overview) = self.radar.overview().await else { continue };
            for run in
                overview.agents.active.iter().filter(|it| ids.is_empty() || ids.contains(&it.id))
            {
                let line = view::doing(run);
                if said.insert(run.id, line.clone()).as_ref() != Some(&line) {
                    self.out.progress(&line);
                }
            }
        }
    }

    pub(super) fn report_failures(&self, runs: &[Run]) -> Exit {
        let mut problems: Vec<_> = runs.iter().filter_map(|run| run.problem.as_ref()).collect();
        problems.dedup();
        problems.into_iter().for_each(|problem| self.out.error(problem));
        if runs.iter().all(|run| run.state == RunState::Done) { Exit::Done } else { Exit::Failed }
    }
}
