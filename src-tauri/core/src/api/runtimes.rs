//! Finding and testing what the crew runs on.

use super::*;

impl Radar {
    pub async fn installed(&self) -> Result<Installed> {
        todo!()
    }

    /// Under the saved settings with these values laid over them. Nothing is saved or sent.
    pub async fn destinations(&self, _request: ChangeSettingsRequest) -> Result<Vec<Destination>> {
        todo!()
    }

    /// Has the model answer once, under the same. Nothing is saved.
    pub async fn test_runtime(&self, _request: ChangeSettingsRequest) -> Result<RuntimeCheck> {
        todo!()
    }
}
