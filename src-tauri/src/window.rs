//! The one window. Closing destroys it, so opening builds it anew.

use radar_core::api::Target;
use tauri::async_runtime::Mutex;
use tauri::webview::NewWindowResponse;
use tauri::window::Color;
use tauri::{
    AppHandle, Emitter, Manager, Theme, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder,
};

use crate::{NAME, engine};

const LABEL: &str = "main";

#[derive(Default)]
pub struct Window {
    /// Waits here for the page, which may not be loaded yet.
    target: std::sync::Mutex<Option<Target>>,
    /// Two clicks in a row must not both find no window.
    opening: Mutex<()>,
}

/// Brings the window to the front; with no target, it stays on what it shows.
pub fn open(app: &AppHandle, target: Option<Target>) {
    if target.is_some() {
        swap_target(app, target);
    }
    let app = app.clone();
    // On Windows, building a window inside an event handler deadlocks.
    tauri::async_runtime::spawn_blocking(move || {
        if let Err(error) = raise(&app) {
            tracing::error!(%error, "the window did not open");
            eprintln!("The window did not open: {error}.");
        }
    });
}

pub fn take_target(app: &AppHandle) -> Option<Target> {
    swap_target(app, None)
}

fn swap_target(app: &AppHandle, target: Option<Target>) -> Option<Target> {
    let state = app.state::<Window>();
    let mut waiting = state.target.lock().ok()?;
    std::mem::replace(&mut waiting, target)
}

fn raise(app: &AppHandle) -> tauri::Result<()> {
    let state = app.state::<Window>();
    let _opening = state.opening.blocking_lock();
    let window = app.get_webview_window(LABEL).map_or_else(|| build(app), Ok)?;
    window.emit("target", ())?;
    window.unminimize()?;
    window.show()?;
    window.set_focus()
}

fn build(app: &AppHandle) -> tauri::Result<WebviewWindow> {
    let mut builder = WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title(NAME)
        .inner_size(1100.0, 720.0)
        .min_inner_size(720.0, 480.0)
        .prevent_overflow()
        .center()
        .visible(false)
        .general_autofill_enabled(false)
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .on_download(|_, _| false);
    if let Some(home) = engine::home() {
        builder = builder.data_directory(home.join("webview"));
    }
    let window = builder.build()?;
    // The page's own background, so that nothing flashes before it paints.
    let background = match window.theme()? {
        Theme::Dark => Color(0x13, 0x14, 0x17, 0xff),
        _ => Color(0xff, 0xff, 0xff, 0xff),
    };
    window.set_background_color(Some(background))?;
    Ok(window)
}

fn is_own_page(url: &Url) -> bool {
    let own = if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };
    (url.scheme(), url.host_str().unwrap_or_default()) == own && url.port().is_none()
}
