//! The owner's surface: one method for each use case, shared by the window and the command line.

mod acts;
#[cfg(test)]
mod bindings;
mod bundle;
mod calls;
mod crew;
mod data;
mod doctor;
mod eval;
mod grants;
mod insights;
mod memory;
mod reading;
mod repeats;
mod runtimes;
mod sessions;
mod setup;
mod threads;
mod triage;
mod watches;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

pub use crate::data::{inert, json_line};
pub use crate::heap::{give_back_memory, share_one_heap};
pub use crate::logging::start_logging;
pub use crate::view::*;

use crate::clock::Clock;
use crate::engine::Engine;
use crate::error::Result;
use crate::home::Home;
use crate::ledger::Ledger;
use crate::sample::Sample;
use crate::vault::KeySource;

#[derive(Clone)]
pub struct Radar {
    engine: Arc<Engine>,
    passing: Arc<Mutex<Passing>>,
}

/// What lasts only as long as this process.
#[derive(Default)]
struct Passing {
    sample: Option<Sample>,
    importing: Option<ImportProgress>,
    cancel_import: CancellationToken,
}

impl Radar {
    /// Opens the ledger. The vault is opened when it is first needed.
    pub fn open(home: Home, key: KeySource) -> Result<Self> {
        Self::open_at(home, key, Clock::default())
    }

    pub(crate) fn open_at(home: Home, key: KeySource, clock: Clock) -> Result<Self> {
        Ok(Self { engine: Arc::new(Engine::open(home, key, clock)?), passing: Arc::default() })
    }

    /// Events flow while [`Self::run`] does.
    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.engine.events.subscribe()
    }

    /// The engine: polls, digests and notices, until `stop`. While another process runs one on
    /// this home it only passes changes on, and takes over when that ends.
    pub async fn run(&self, stop: CancellationToken) {
        self.engine.run(stop).await;
    }

    /// Whether some process runs the engine on this home.
    pub fn engine_is_running(&self) -> Result<bool> {
        self.engine.is_running()
    }

    /// Ends the processes that sources started, and removes the sample. Call it before exit.
    pub async fn close(&self) {
        self.passing().sample = None;
        self.engine.close_sources(|_| false).await;
    }

    /// The owner's names for the workspaces in the settings, with or without a source.
    pub async fn workspace_names(&self) -> Result<Vec<String>> {
        let settings = self.engine.keeper.settings().await?;
        Ok(settings.connections().map(|connection| connection.name.clone()).collect())
    }

    pub fn import_progress(&self) -> Option<ImportProgress> {
        self.passing().importing
    }

    #[cfg(test)]
    pub(crate) fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    /// The ledger on show: the sample's, or the owner's.
    fn ledger(&self) -> Ledger {
        self.passing().sample.as_ref().map_or(&self.engine.ledger, |sample| &sample.ledger).clone()
    }

    fn shows_sample(&self) -> bool {
        self.passing().sample.is_some()
    }

    fn passing(&self) -> MutexGuard<'_, Passing> {
        self.passing.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
