//! Passes the engine's events on to the window, the tray, the shortcut and notifications.

use std::sync::OnceLock;
use std::time::Duration;

use radar_core::Error;
use radar_core::api::{Event, give_back_memory};
use tauri::async_runtime::{spawn, spawn_blocking};
use tauri::{AppHandle, Emitter, Manager};
use tokio::sync::Notify;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;

use crate::engine::with_radar;
use crate::{notices, shortcut, tray};

/// The first change shows at once; all that follow within this time show as one.
const PACE: Duration = Duration::from_millis(200);
/// A live event is to be in the count within 200 ms, also just after another.
const TRAY_PACE: Duration = Duration::from_millis(80);
/// With no change for so long, the app is taken for idle. It is under 5 s, because with no file
/// watch the engine reports a change that often.
const QUIET: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Relay {
    window_is_stale: Notify,
    tray_is_stale: Notify,
    crash: OnceLock<Error>,
}

/// Drawing the tray for the first time also opens the ledger and starts the engine.
pub fn start(app: &AppHandle) {
    spawn(refresh_window(app.clone()));
    spawn(refresh_tray(app.clone()));
}

pub fn follow(app: &AppHandle, mut events: Receiver<Event>) {
    changed(app);
    let app = app.clone();
    spawn(async move {
        loop {
            match events.recv().await {
                Ok(Event::Changed) | Err(RecvError::Lagged(_)) => changed(&app),
                Ok(Event::Notice(notice)) => {
                    tray::put_first(&app, &notice.target);
                    notices::show(&app, &notice.title, &notice.body, &notice.target);
                    changed(&app);
                }
                Err(RecvError::Closed) => return,
            }
        }
    });
}

pub fn changed(app: &AppHandle) {
    let relay = app.state::<Relay>();
    relay.window_is_stale.notify_one();
    relay.tray_is_stale.notify_one();
}

/// The tray shows this problem from now on.
pub fn report_crash(app: &AppHandle, error: Error) {
    notices::show_failure(app, "Slack Radar has stopped reading Slack", &error);
    app.state::<Relay>().crash.get_or_init(|| error);
    changed(app);
}

async fn refresh_window(app: AppHandle) {
    loop {
        app.state::<Relay>().window_is_stale.notified().await;
        if let Err(error) = app.emit("changed", ()) {
            tracing::warn!(%error, "the window missed a change");
        }
        tokio::time::sleep(PACE).await;
    }
}

async fn refresh_tray(app: AppHandle) {
    let relay = app.state::<Relay>();
    loop {
        let glance = match relay.crash.get() {
            Some(error) => Err(error.clone()),
            None => with_radar(&app, async |radar| radar.glance().await).await,
        };
        // Each change to the tray waits for the main thread.
        let shell = app.clone();
        let shown = spawn_blocking(move || {
            let known = glance.as_ref().ok();
            let problem = known.and_then(|it| shortcut::follow(&shell, it.shortcut.as_ref()));
            tray::show(&shell, &glance, problem.as_ref())
        });
        if let Err(error) | Ok(Err(error)) = shown.await {
            tracing::warn!(%error, "the tray missed a change");
        }
        tokio::time::sleep(TRAY_PACE).await;
        if tokio::time::timeout(QUIET, relay.tray_is_stale.notified()).await.is_err() {
            give_back_memory();
            relay.tray_is_stale.notified().await;
        }
    }
}
