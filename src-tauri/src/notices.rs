//! Native notifications, and where a click on one leads.

use std::io::Write;
use std::sync::LazyLock;

use radar_core::Error;
use radar_core::api::Target;
use serde::Deserialize;
use tauri::AppHandle;
use tauri_plugin_notification::NotificationExt;

use crate::{engine, window};

const TARGET: &str = "target";

/// A notification that is shown before this is called reports no click.
pub fn hear_clicks(app: &AppHandle) -> tauri_plugin_notification::Result<()> {
    let shell = app.clone();
    app.notification().on_action(move |click| {
        let target = click.notification().and_then(|shown| shown.extra().get(TARGET));
        window::open(&shell, target.and_then(|target| Target::deserialize(target).ok()));
    })
}

pub fn show(app: &AppHandle, title: &str, body: &str, target: &Target) {
    let mut notification = app
        .notification()
        .builder()
        .title(without_controls(title))
        .body(literal(body))
        .extra(TARGET, target);
    if let Some(icon) = &*ICON {
        notification = notification.icon(icon);
    }
    if let Err(error) = notification.show() {
        tracing::warn!(%error, "a notification was not shown");
    }
}

/// For a failure with no window to show it in.
pub fn show_failure(app: &AppHandle, title: &str, error: &Error) {
    show(app, title, &error.to_string(), &Target::Board);
}

/// Linux desktops read markup in a notification's body.
fn literal(text: &str) -> String {
    let text = without_controls(text);
    if cfg!(target_os = "linux") {
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
    } else {
        text
    }
}

/// D-Bus drops the connection of a program that sends a NUL, and a toast's XML takes no controls.
fn without_controls(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// Linux takes the icon from a file; other systems take it from the installed app.
static ICON: LazyLock<Option<String>> = LazyLock::new(|| {
    let home = engine::home().filter(|_| cfg!(target_os = "linux"))?;
    let mut file = home.open_private("icon.png").ok()?;
    file.write_all(include_bytes!("../../icons/icon.png")).ok()?;
    home.join("icon.png").into_os_string().into_string().ok()
});
