//! All that the window can ask of the shell.

use std::path::PathBuf;

use radar_core::Result;
use radar_core::api::Target;
use serde_json::Value;
use tauri::ipc::Invoke;
use tauri::{AppHandle, WebviewWindow};

use crate::engine::with_radar;
use crate::{file_dialogs, links, window};

pub fn handler() -> impl Fn(Invoke) -> bool {
    tauri::generate_handler![
        call,
        take_target,
        open_link,
        pick_archive,
        pick_watch,
        pick_destination,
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
async fn pick_archive(window: WebviewWindow, folder: bool) -> Option<PathBuf> {
    file_dialogs::archive(&window, folder).await
}

#[tauri::command]
async fn pick_watch(window: WebviewWindow) -> Option<PathBuf> {
    file_dialogs::watch(&window).await
}

#[tauri::command]
async fn pick_destination(window: WebviewWindow, name: String) -> Option<PathBuf> {
    file_dialogs::destination(&window, &name).await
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
