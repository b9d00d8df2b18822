//! A tray icon, and a window that a click builds and closing destroys.

use tauri::tray::{TrayIconBuilder, TrayIconEvent};
use tauri::{AppHandle, Manager, RunEvent, WebviewUrl, WebviewWindow, WebviewWindowBuilder};

fn main() -> tauri::Result<()> {
    let app = tauri::Builder::default()
        .invoke_handler(tauri::generate_handler![close_window])
        .build(tauri::generate_context!())?;
    let icon = app.default_window_icon().cloned().expect("the config names an icon");
    TrayIconBuilder::new()
        .icon(icon)
        .on_tray_icon_event(|tray, event| {
            if matches!(event, TrayIconEvent::Click { .. }) {
                open(tray.app_handle());
            }
        })
        .build(&app)?;
    if !std::env::args().any(|argument| argument == "--tray") {
        open(app.handle());
    }
    app.run(|_, event| {
        if let RunEvent::ExitRequested { api, code: None, .. } = event {
            api.prevent_exit();
        }
    });
    Ok(())
}

fn open(app: &AppHandle) {
    if app.get_webview_window("main").is_none() {
        let window = WebviewWindowBuilder::new(app, "main", WebviewUrl::default());
        window.inner_size(1100.0, 720.0).build().expect("a window");
    }
}

#[tauri::command]
fn close_window(window: WebviewWindow) -> tauri::Result<()> {
    window.destroy()
}
