//! The global shortcut: keeps the keys that the app holds in step with the setting.

#[cfg(not(target_os = "linux"))]
mod plugin;
#[cfg(target_os = "linux")]
mod x11;

use std::sync::{Mutex, PoisonError};

use radar_core::api::Target;
use radar_core::settings::Shortcut;
use radar_core::{Code, Error};
use tauri::{AppHandle, Manager};

#[cfg(not(target_os = "linux"))]
use self::plugin::Keyboard;
#[cfg(target_os = "linux")]
use self::x11::Keyboard;
use crate::{notices, window};

#[derive(Default)]
pub struct Hold(Mutex<Memory>);

#[derive(Default)]
struct Memory {
    keyboard: Keyboard,
    /// None until the settings have been read.
    tried: Option<Option<Shortcut>>,
    problem: Option<Error>,
}

/// Gives what keeps the shortcut from working, if anything does. It may wait for the main thread.
pub fn follow(app: &AppHandle, wanted: Option<&Shortcut>) -> Option<Error> {
    let mut memory = app.state::<Hold>().inner().0.lock().unwrap_or_else(PoisonError::into_inner);
    let before = memory.tried.replace(wanted.cloned());
    if before != memory.tried {
        memory.keyboard.release(app);
        memory.problem = wanted.and_then(|shortcut| memory.keyboard.hold(app, shortcut).err());
        if let Some(error) = &memory.problem {
            tracing::warn!(%error, "no global shortcut");
            // At a start the tray's row is enough, or each login would notify.
            if before.is_some() {
                let title = "The shortcut does not work";
                notices::show(app, title, &error.to_string(), &Target::Settings);
            }
        }
    }
    memory.problem.clone()
}

fn pressed(app: &AppHandle) {
    window::open(app, Some(Target::Board));
}

fn refused(shortcut: &Shortcut, cause: impl std::fmt::Display) -> Error {
    Error::new(
        Code::Unsupported,
        format!("The shortcut {shortcut} cannot be had: {cause}."),
        "Choose another in Settings, or switch it off.",
    )
}
