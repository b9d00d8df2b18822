//! The life of the one `Radar`: opened when it can be, run, and stopped in good order.

use std::sync::Arc;
use std::time::Duration;

use radar_core::home::Home;
use radar_core::vault::KeySource;
use radar_core::{Code, Error, Radar, Result};
use tauri::async_runtime::{spawn, spawn_blocking};
use tauri::{AppHandle, Manager};
use tokio::sync::{OnceCell, RwLock};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::relay;

/// How long quitting waits for work under way, such as a send, and then for sources to end.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Engine {
    key: KeySource,
    radar: OnceCell<Radar>,
    stop: CancellationToken,
    /// Each piece of work holds this for reading, so writing waits for them all.
    work: Arc<RwLock<()>>,
}

impl Engine {
    pub fn new(key: KeySource) -> Self {
        Self { key, radar: OnceCell::new(), stop: CancellationToken::new(), work: Arc::default() }
    }

    pub async fn stop(&self) {
        self.stop.cancel();
        let idle = timeout(PATIENCE, self.work.write()).await;
        if idle.is_err() {
            tracing::warn!("quitting with work under way");
        }
        if let Some(radar) = self.radar.get()
            && timeout(PATIENCE, radar.close()).await.is_err()
        {
            tracing::warn!("quitting before the sources ended");
        }
    }

    async fn start(&self, app: &AppHandle) -> Result<Radar> {
        let key = self.key.clone();
        let opened = spawn_blocking(move || Radar::open(Home::locate()?, key));
        let radar = opened.await.map_err(crashed)??;
        relay::follow(app, radar.events());
        let working = Arc::clone(&self.work).read_owned().await;
        let (running, stop, app) = (radar.clone(), self.stop.clone(), app.clone());
        let run = spawn(async move { running.run(stop).await });
        spawn(async move {
            let ended = run.await;
            drop(working);
            // A dead engine must not pass for a quiet Slack.
            if let Err(error) = ended {
                relay::report_crash(&app, crashed(error));
            }
        });
        Ok(radar)
    }
}

/// Does one piece of work, to its end whatever becomes of the window that asked for it.
/// A ledger that did not open before is tried again first.
pub async fn with_radar<Work, Outcome>(
    app: &AppHandle,
    work: impl FnOnce(Radar) -> Work + Send + 'static,
) -> Result<Outcome>
where
    Work: Future<Output = Result<Outcome>> + Send,
    Outcome: Send + 'static,
{
    let app = app.clone();
    let task = spawn(async move {
        let engine = app.state::<Engine>();
        let radar = engine.radar.get_or_try_init(|| engine.start(&app)).await?.clone();
        let _working = engine.work.read().await;
        work(radar).await
    });
    task.await.map_err(crashed)?
}

/// For what can do without the folder. Its failure is reported when the ledger is opened.
pub fn home() -> Option<Home> {
    Home::locate().ok()
}

fn crashed(error: tauri::Error) -> Error {
    Error::new(
        Code::SourceFailed,
        format!("Slack Radar met a fault of its own: {error}."),
        "Quit it and start it again; what is stored is safe.",
    )
}
