//! The tray app: a thin shell around `radar_core::Radar`.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod engine;
mod file_dialogs;
mod launch;
mod links;
mod notices;
mod relay;
mod start_at_login;
mod tray;
mod window;

use std::process::ExitCode;

use radar_core::vault::KeySource;
use tauri::{AppHandle, Manager, RunEvent};

use crate::engine::Engine;
use crate::launch::Launch;

const NAME: &str = "Slack Radar";

fn main() -> ExitCode {
    let key = KeySource::from_env();
    prepare_environment();
    let launch = match Launch::from_command_line() {
        Ok(launch) => launch,
        Err(status) => return status,
    };
    let built = tauri::Builder::default()
        // First, so that a second launch ends before it does anything else.
        .plugin(tauri_plugin_single_instance::init(|app, arguments, _| {
            match Launch::parse(arguments.get(1..).unwrap_or_default()) {
                Some(Launch::Quit) => app.exit(0),
                _ => window::open(app, None),
            }
        }))
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_dialog::init())
        .plugin(start_at_login::plugin())
        .manage(Engine::new(key))
        .manage(relay::Relay::default())
        .manage(window::Window::default())
        .manage(tray::Tray::default())
        .invoke_handler(commands::handler())
        .setup(move |app| start(app.handle(), launch))
        .build(tauri::generate_context!());
    match built {
        Ok(app) => {
            app.run(on_event);
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{NAME} cannot start: {error}.");
            ExitCode::FAILURE
        }
    }
}

#[expect(unsafe_code)]
fn prepare_environment() {
    const NO_DMABUF: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
    // SAFETY: no second thread exists yet.
    unsafe {
        // The browser and WebKit's helpers inherit whatever is left here.
        std::env::remove_var("SLACK_RADAR_VAULT_KEY");
        // That renderer leaves the window blank on NVIDIA's driver, and takes more memory.
        if cfg!(target_os = "linux") && std::env::var_os(NO_DMABUF).is_none() {
            std::env::set_var(NO_DMABUF, "1");
        }
    }
}

fn start(app: &AppHandle, launch: Launch) -> Result<(), Box<dyn std::error::Error>> {
    if launch == Launch::Quit {
        // This is the only instance, so there is nothing else to end.
        app.exit(0);
        return Ok(());
    }
    if let Some(home) = engine::home() {
        radar_core::api::start_logging(&home);
    }
    quit_on_signals(app)?;
    notices::hear_clicks(app)?;
    let has_icon = tray::create(app).inspect_err(|error| tracing::warn!(%error, "no tray")).is_ok();
    relay::start(app);
    let app = app.clone();
    tauri::async_runtime::spawn_blocking(move || {
        if !(launch == Launch::Tray && has_icon && tray::wait_for_panel()) {
            window::open(&app, None);
        }
    });
    Ok(())
}

fn on_event(app: &AppHandle, event: RunEvent) {
    match event {
        // With no code, the last window has closed.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        RunEvent::Exit => tauri::async_runtime::block_on(app.state::<Engine>().stop()),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::open(app, None),
        _ => {}
    }
}

fn quit_on_signals(app: &AppHandle) -> std::io::Result<()> {
    let runtime = tauri::async_runtime::handle();
    let _entered = runtime.inner().enter();
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()?];
    for mut signal in signals {
        let app = app.clone();
        tokio::spawn(async move {
            signal.recv().await;
            app.exit(0);
        });
    }
    Ok(())
}
