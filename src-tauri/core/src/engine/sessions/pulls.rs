//! Reads the state of the sessions' pull requests, a few with each poll.

use crate::engine::Engine;
use crate::error::{Code, Result};
use crate::github::Pulls;
use crate::settings::Settings;

const MOST_A_POLL: usize = 10;

impl Engine {
    /// Its trouble shows under Fixes in flight, and never fails the poll.
    pub(in crate::engine) async fn follow_pull_requests(&self, settings: &Settings) {
        if let Err(error) = self.read_pull_requests(settings).await {
            tracing::warn!(code = ?error.code, "the state of pull requests could not be stored");
        }
    }

    async fn read_pull_requests(&self, settings: &Settings) -> Result<()> {
        let mut trouble = None;
        for _ in 0..MOST_A_POLL {
            let now = self.clock.now();
            let Some((repository, number)) =
                self.ledger.run(move |it| it.claim_pull_request(now)).await?
            else {
                break;
            };
            let read = Pulls::new(&settings.crew, &repository).read(number).await;
            let now = self.clock.now();
            match read {
                Ok(read) => {
                    self.ledger
                        .run(move |it| it.note_pull_request(&repository, number, &read, now))
                        .await?;
                }
                // Only this says nothing of the next one.
                Err(error) if error.code == Code::NotFound => trouble = Some(error),
                Err(error) => {
                    trouble = Some(error);
                    break;
                }
            }
        }
        let Some(problem) = trouble else { return Ok(()) };
        let rests =
            matches!(problem.code, Code::ProgramMissing | Code::LoggedOut | Code::RateLimited);
        let now = self.clock.now();
        self.ledger.run(move |ledger| ledger.note_pulls_problem(problem, rests, now)).await
    }
}
