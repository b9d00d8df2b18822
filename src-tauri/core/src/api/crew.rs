//! What the owner asks of the crew.

use super::*;
use crate::run::Run;

impl Radar {
    /// Queues the Investigator.
    pub async fn investigate(&self, _request: InvestigateRequest) -> Result<Vec<Run>> {
        todo!()
    }

    pub async fn ask_lead(&self, _request: KeysRequest) -> Result<Vec<Run>> {
        todo!()
    }

    pub async fn reanalyze(&self, _request: KeysRequest) -> Result<Vec<Run>> {
        todo!()
    }

    /// Newest first.
    pub async fn runs(&self, _request: ActivityRequest) -> Result<Vec<Run>> {
        todo!()
    }

    pub async fn crew_run(&self, _request: RunRequest) -> Result<Run> {
        todo!()
    }

    pub async fn stop_run(&self, _request: RunRequest) -> Result<()> {
        todo!()
    }

    /// Forgets what held the crew back, so that it tries again now.
    pub async fn retry_crew(&self) -> Result<()> {
        todo!()
    }

    /// The last 100, oldest first.
    pub async fn chat(&self) -> Result<Vec<Exchange>> {
        todo!()
    }

    /// Queues the question. The answer grows in `chat`.
    pub async fn say(&self, _request: ChatRequest) -> Result<Exchange> {
        todo!()
    }

    pub async fn clear_chat(&self) -> Result<()> {
        todo!()
    }

    /// Of the last 30 days, the latest first.
    pub async fn spend(&self) -> Result<Vec<Spend>> {
        todo!()
    }

    pub async fn prompts(&self) -> Result<Vec<Prompt>> {
        todo!()
    }

    /// Returns once these runs have ended, or with none named, once the crew has nothing left to
    /// do. Where no other process runs the crew, this one does the work meanwhile.
    pub async fn finish_runs(&self, _runs: &[i64]) -> Result<()> {
        todo!()
    }
}
