//! The owner's surface: one method for each use case, shared by the window and the command line.
#![allow(unused_variables)]

#[cfg(test)]
mod bindings;
mod calls;
mod types;

pub use types::*;

use crate::error::Result;
use crate::home::Home;
use crate::settings::Setting;
use crate::vault::KeySource;

#[derive(Clone)]
pub struct Radar {}

impl Radar {
    /// Opens the ledger. The vault is opened when it is first needed.
    pub fn open(home: Home, key: KeySource) -> Result<Self> {
        todo!()
    }

    /// Events flow while [`Self::run`] does.
    pub fn events(&self) -> tokio::sync::broadcast::Receiver<Event> {
        todo!()
    }

    /// The engine: polls, digests and notices, until `stop`. While another process runs one on
    /// this home it only passes changes on, and takes over when that ends.
    pub async fn run(&self, stop: tokio_util::sync::CancellationToken) {
        todo!()
    }

    /// Whether some process runs the engine on this home.
    pub fn engine_is_running(&self) -> Result<bool> {
        todo!()
    }

    /// Ends the processes that sources started. Call it before exit.
    pub async fn close(&self) {
        todo!()
    }

    pub fn import_progress(&self) -> Option<ImportProgress> {
        todo!()
    }

    /// Checks the files, the vault, the source and each channel. Works where `open` fails.
    pub async fn doctor(home: Home, key: KeySource) -> Vec<Check> {
        todo!()
    }

    pub async fn about(&self) -> Result<About> {
        todo!()
    }

    pub async fn overview(&self) -> Result<Overview> {
        todo!()
    }

    pub async fn board(&self) -> Result<Board> {
        todo!()
    }

    /// The four groups, with no folds.
    pub async fn needs(&self) -> Result<crate::needs::Needs> {
        todo!()
    }

    pub async fn glance(&self) -> Result<Glance> {
        todo!()
    }

    pub async fn items(&self, request: ItemsRequest) -> Result<ItemsPage> {
        todo!()
    }

    pub async fn counts(&self, request: Filter) -> Result<Counts> {
        todo!()
    }

    pub async fn show(&self, request: KeyRequest) -> Result<Detail> {
        todo!()
    }

    /// Re-reads the thread from Slack, which also settles a send whose outcome is unknown.
    pub async fn refresh_thread(&self, request: KeyRequest) -> Result<Detail> {
        todo!()
    }

    /// Acts on exactly these keys: all of them, or none if one is unknown.
    pub async fn act(&self, request: ActRequest) -> Result<Acted> {
        todo!()
    }

    pub async fn label(&self, request: LabelRequest) -> Result<Acted> {
        todo!()
    }

    pub async fn undo(&self, request: UndoRequest) -> Result<Undone> {
        todo!()
    }

    pub async fn save_draft(&self, request: DraftRequest) -> Result<()> {
        todo!()
    }

    pub async fn send(&self, request: SendRequest) -> Result<Sent> {
        todo!()
    }

    /// One cycle, paused or not, after any cycle that is under way. Slack's failures are in the report.
    pub async fn poll(&self) -> Result<PollReport> {
        todo!()
    }

    /// Progress shows in `overview` and `import_progress`.
    pub async fn import(&self, request: ImportRequest) -> Result<ImportReport> {
        todo!()
    }

    pub async fn digest(&self) -> Result<Digest> {
        todo!()
    }

    /// Digest now.
    pub async fn deliver_digest(&self) -> Result<Delivered> {
        todo!()
    }

    /// Newest first.
    pub async fn activity(&self, request: ActivityRequest) -> Result<Vec<Activity>> {
        todo!()
    }

    pub async fn settings(&self) -> Result<Vec<Setting>> {
        todo!()
    }

    /// Gives the settings that were named.
    pub async fn change_settings(&self, request: ChangeSettingsRequest) -> Result<Vec<Setting>> {
        todo!()
    }

    /// Tries these source settings, and saves them only if Slack answers.
    pub async fn connect(&self, request: ChangeSettingsRequest) -> Result<ConnectionStatus> {
        todo!()
    }

    pub async fn check_connection(&self) -> Result<ConnectionStatus> {
        todo!()
    }

    /// Asks the source. To pick some, set `channels` to their ids.
    pub async fn list_channels(&self) -> Result<Vec<ChannelChoice>> {
        todo!()
    }

    pub async fn retry_keychain(&self) -> Result<()> {
        todo!()
    }

    pub async fn show_sample(&self, request: SampleRequest) -> Result<()> {
        todo!()
    }
}

/// Sends logs to a file in the home folder. They hold ids and counts, never message text.
pub fn start_logging(home: &Home) {}
