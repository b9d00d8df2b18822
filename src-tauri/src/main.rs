//! The tray app: a thin shell around `radar_core::Radar`.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod engine;
mod file_dialogs;
mod instance;
mod launch;
mod links;
#[cfg(target_os = "macos")]
mod macos;
mod notices;
mod relay;
mod shortcut;
mod start_at_login;
mod tray;
mod window;

use std::process::ExitCode;

use radar_core::vault::KeySource;
use tauri::{AppHandle, Manager, RunEvent, WindowEvent};

use crate::engine::Engine;
use crate::launch::Launch;

const NAME: &str = "Slack Radar";

fn main() -> ExitCode {
    radar_core::api::share_one_heap();
    let key = KeySource::from_env();
    prepare_environment();
    let launch = match Launch::from_command_line() {
        Ok(launch) => launch,
        Err(status) => return status,
    };
    // First, so that a second launch ends before it does anything else.
    let builder = match instance::claim(tauri::Builder::default()) {
        // No other instance runs. Elsewhere that is known only once the app is built.
        Ok(_) if cfg!(target_os = "linux") && launch == Launch::Quit => return ExitCode::SUCCESS,
        Ok(builder) => builder,
        Err(status) => return status,
    };
    #[cfg(target_os = "macos")]
    let builder = builder.menu(macos::menu).on_menu_event(macos::on_menu_event);
    let built = builder
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_dialog::init())
        .plugin(start_at_login::plugin())
        .manage(Engine::new(key))
        .manage(relay::Relay::default())
        .manage(shortcut::Hold::default())
        .manage(window::Window::default())
        .manage(tray::Tray::default())
        .invoke_handler(commands::handler())
        .setup(move |app| start(app.handle(), launch))
        .build(tauri::generate_context!());
    match built {
        Ok(app) => {
            #[cfg(target_os = "macos")]
            let app = macos::start_outside_dock(app);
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
    tauri::async_runtime::spawn_blocking(move || match launch {
        Launch::Tray if has_icon && tray::wait_for_panel() => {}
        Launch::Link(link) => window::follow_link(&app, &link),
        _ => window::open(&app, None),
    });
    Ok(())
}

fn on_event(app: &AppHandle, event: RunEvent) {
    match event {
        // With no code, the last window has closed.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        RunEvent::ExitRequested { .. }
        | RunEvent::WindowEvent { event: WindowEvent::CloseRequested { .. }, .. } => {
            window::remember_place(app);
        }
        RunEvent::Exit => tauri::async_runtime::block_on(app.state::<Engine>().stop()),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::open(app, None),
        #[cfg(target_os = "macos")]
        RunEvent::Opened { urls } => {
            urls.iter().for_each(|link| window::follow_link(app, link.as_str()));
        }
        RunEvent::WindowEvent { event: WindowEvent::Destroyed, .. } => {
            // So that its memory is given back once all is quiet.
            relay::changed(app);
            #[cfg(target_os = "macos")]
            macos::show_in_dock(app, false);
        }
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
