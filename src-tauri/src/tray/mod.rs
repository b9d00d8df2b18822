//! The tray icon: keeps it in step with the ledger, and acts on its menu.

mod icon;
mod menu;
mod panel;
mod view;

use std::sync::{Mutex, MutexGuard, PoisonError};

use radar_core::api::{ChangeSettingsRequest, Glance, RevokeRequest, Target};
use radar_core::key::ItemKey;
use radar_core::{Error, Result};
use tauri::tray::{MouseButton, MouseButtonState, TrayIconBuilder, TrayIconEvent};
use tauri::{AppHandle, Manager};

use self::icon::Style;
pub use self::panel::wait_for_panel;
use self::view::{Command, Face, View};
use crate::engine::with_radar;
use crate::{NAME, notices, relay, start_at_login, window};

const ID: &str = "slack-radar";
const STYLE: Style = if cfg!(target_os = "macos") { Style::Template } else { Style::Coloured };

#[derive(Default)]
pub struct Tray(Mutex<Memory>);

#[derive(Default)]
struct Memory {
    /// None where what the system shows is not known.
    shown: Option<View>,
    notified: Option<ItemKey>,
}

fn memory(app: &AppHandle) -> MutexGuard<'_, Memory> {
    app.state::<Tray>().inner().0.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn create(app: &AppHandle) -> tauri::Result<()> {
    TrayIconBuilder::with_id(ID)
        .icon_templated(icon::draw(Face::Clear, STYLE))
        .tooltip(NAME)
        .menu(&menu::build(app, &View::starting().menu)?)
        // A click on a menu bar icon is expected to open its menu, and on a tray icon its window.
        .show_menu_on_left_click(cfg!(target_os = "macos"))
        .on_tray_icon_event(|tray, event| {
            if let TrayIconEvent::Click { button, button_state, .. } = event
                && (button, button_state) == (MouseButton::Left, MouseButtonState::Up)
                && !cfg!(target_os = "macos")
            {
                window::open(tray.app_handle(), None);
            }
        })
        .on_menu_event(|app, event| {
            if let Some(command) = menu::command(event.id()) {
                tauri::async_runtime::spawn(obey(app.clone(), command));
            }
        })
        .build(app)?;
    Ok(())
}

/// Touches only what differs: panels flicker at a new icon, and close an open menu at a new one.
pub fn show(
    app: &AppHandle,
    glance: &Result<Glance>,
    shortcut_problem: Option<&Error>,
) -> tauri::Result<()> {
    let Some(tray) = app.tray_by_id(ID) else { return Ok(()) };
    let starts_at_login = start_at_login::is_enabled(app).unwrap_or(false);
    let (view, before) = {
        let mut memory = memory(app);
        let view = View::of(glance, memory.notified.as_ref(), starts_at_login, shortcut_problem);
        (view.clone(), memory.shown.replace(view))
    };
    let before = before.as_ref();
    let update = || {
        if before.is_none_or(|before| before.face != view.face) {
            tray.set_icon_templated(Some(icon::draw(view.face, STYLE)))?;
        }
        if STYLE == Style::Template && before.is_none_or(|before| before.count != view.count) {
            // With `None` the last title would stay.
            tray.set_title(Some(view.count.map(|count| count.to_string()).unwrap_or_default()))?;
        }
        if before.is_none_or(|before| before.menu != view.menu) {
            tray.set_menu(Some(menu::build(app, &view.menu)?))?;
        }
        if before.is_none_or(|before| before.caption != view.caption) {
            let caption = format!("{NAME}: {}", view.caption);
            // Linux shows the title as the tooltip; macOS would put it in the menu bar.
            if cfg!(target_os = "linux") {
                tray.set_title(Some(caption))?;
                tray.set_tooltip(None::<&str>)?;
            } else {
                tray.set_tooltip(Some(caption))?;
            }
        }
        Ok(())
    };
    update().inspect_err(|_| memory(app).shown = None)
}

/// Windows drops a click on a toast that has left the screen, so its item leads the menu.
pub fn put_first(app: &AppHandle, target: &Target) {
    if let Target::Item { key } = target {
        memory(app).notified = Some(key.clone());
    }
}

async fn obey(app: AppHandle, command: Command) {
    let (failed, outcome) = match command {
        Command::Open(target) => return window::open(&app, target),
        Command::Quit => return app.exit(0),
        Command::PollNow => (
            "Poll now failed",
            with_radar(&app, async |radar| radar.poll(Default::default()).await.map(drop)).await,
        ),
        Command::Revoke(id) => {
            let revoked = with_radar(&app, async move |radar| {
                radar.revoke_grant(RevokeRequest { id: Some(id) }).await
            });
            ("The grant was not revoked", revoked.await)
        }
        Command::Pause(paused) => {
            let values = [("paused".to_owned(), paused.to_string())].into();
            let change = ChangeSettingsRequest { workspace: None, values };
            let outcome = with_radar(&app, async |radar| radar.change_settings(change).await);
            ("Pause did not change", outcome.await.map(drop))
        }
        Command::StartAtLogin(enabled) => {
            ("Start at login did not change", start_at_login::set(&app, enabled).map(drop))
        }
    };
    if let Err(error) = outcome {
        notices::show_failure(&app, failed, &error);
        // A check mark flips itself when it is clicked, whatever comes of it.
        memory(&app).shown = None;
    }
    relay::changed(&app);
}
