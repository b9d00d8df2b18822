//! Finding and testing what the crew runs on.

use super::*;
use crate::github;
use crate::llm::{self, check, claude, ollama};
use crate::settings::{Crew, DEFAULT_WORKSPACE};

impl Radar {
    pub async fn installed(&self) -> Result<Installed> {
        let crew = self.engine.keeper.settings().await?.crew;
        let (claude, gh, ollama) =
            tokio::join!(claude::inspect(&crew), github::inspect(&crew), ollama::inspect());
        Ok(Installed { claude, gh, ollama })
    }

    /// Under the saved settings with these values laid over them. Nothing is saved or sent.
    pub async fn destinations(&self, request: ChangeSettingsRequest) -> Result<Vec<Destination>> {
        Ok(llm::destinations(&self.crew_with(&request).await?))
    }

    /// Has the model answer once, under the same. Nothing is saved.
    pub async fn test_runtime(&self, request: ChangeSettingsRequest) -> Result<RuntimeCheck> {
        check::run(&self.crew_with(&request).await?, self.engine.home.path()).await
    }

    async fn crew_with(&self, request: &ChangeSettingsRequest) -> Result<Crew> {
        let mut settings = self.engine.keeper.settings().await?;
        settings.change(DEFAULT_WORKSPACE, &request.values)?;
        Ok(settings.crew)
    }
}
