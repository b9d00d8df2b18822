//! The one window. Closing destroys it, so opening builds it anew.

mod place;

use radar_core::api::Target;
use tauri::async_runtime::Mutex;
use tauri::webview::NewWindowResponse;
use tauri::window::Color;
use tauri::{
    AppHandle, Emitter, Manager, Theme, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder,
};

use self::place::{FIRST_SIZE, LEAST_SIZE, Place};
use crate::{NAME, engine, launch, notices};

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

pub fn follow_link(app: &AppHandle, link: &str) {
    let target = launch::target_of(link);
    if target.is_none() {
        // A stranger may have written the link, so it is not quoted.
        let form = "A link to an item looks like slack-radar://item/C0123ABCD:1734193354.561659.";
        notices::show(app, "That link leads to no item", form, &Target::Board);
    }
    open(app, target);
}

/// For when the window is about to go.
pub fn remember_place(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(LABEL) {
        place::remember(&window);
    }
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
    #[cfg(target_os = "macos")]
    crate::macos::show_in_dock(app, true);
    window.emit("target", ())?;
    window.unminimize()?;
    window.show()?;
    window.set_focus()
}

fn build(app: &AppHandle) -> tauri::Result<WebviewWindow> {
    let mut builder = WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title(NAME)
        .min_inner_size(LEAST_SIZE.0, LEAST_SIZE.1)
        .prevent_overflow()
        .visible(false)
        .general_autofill_enabled(false)
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .on_download(|_, _| false);
    builder = match place::recall(app) {
        Some(Place { area, maximized }) => builder
            .position(area.x, area.y)
            .inner_size(area.width, area.height)
            .maximized(maximized),
        None => builder.inner_size(FIRST_SIZE.0, FIRST_SIZE.1).center(),
    };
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
