//! All that the window can ask of the shell.

use std::path::PathBuf;

use radar_core::Result;
use radar_core::api::Target;
use serde_json::Value;
use tauri::ipc::Invoke;
use tauri::{AppHandle, Manager, WebviewWindow};
use tauri_plugin_dialog::DialogExt;

use crate::engine::with_radar;
use crate::{links, window};

pub fn handler() -> impl Fn(Invoke) -> bool {
    tauri::generate_handler![
        call,
        take_target,
        open_link,
        pick_export,
        start_at_login,
        set_start_at_login,
        close_window,
    ]
}

#[tauri::command]
async fn call(app: AppHandle, name: String, request: Option<Value>) -> Result<Value> {
    with_radar(&app, async move |radar| radar.dispatch(&name, request.unwrap_or_default()).await)
        .await
}

#[tauri::command]
fn take_target(app: AppHandle) -> Option<Target> {
    window::take_target(&app)
}

#[tauri::command(async)]
fn open_link(url: String) -> Result<()> {
    links::open(&url)
}

#[tauri::command]
async fn pick_export(window: WebviewWindow, folder: bool) -> Option<PathBuf> {
    let (answer, picked) = tokio::sync::oneshot::channel();
    let answer = move |path| drop(answer.send(path));
    let mut dialog = window.dialog().file().set_parent(&window).set_title("Open a Slack export");
    // GTK would start on Recent, where it refuses a folder's typed path.
    if let Ok(start) = window.path().download_dir().or_else(|_| window.path().home_dir()) {
        dialog = dialog.set_directory(start);
    }
    if folder {
        dialog.pick_folder(answer);
    } else {
        dialog.add_filter("Slack export", &["zip", "ZIP"]).pick_file(answer);
    }
    picked.await.ok()??.into_path().ok()
}

#[tauri::command(async)]
fn start_at_login(app: AppHandle) -> Result<bool> {
    crate::start_at_login::is_enabled(&app)
}

#[tauri::command(async)]
fn set_start_at_login(app: AppHandle, enabled: bool) -> Result<bool> {
    crate::start_at_login::set(&app, enabled)
}

#[tauri::command(async)]
fn close_window(window: WebviewWindow) -> tauri::Result<()> {
    window.close()
}
