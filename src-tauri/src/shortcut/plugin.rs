//! Holds a shortcut on macOS and Windows.

use radar_core::Result;
use radar_core::settings::Shortcut;
use tauri::AppHandle;
use tauri_plugin_global_shortcut::{Builder, GlobalShortcutExt, ShortcutState};

use super::{pressed, refused};

#[derive(Default)]
pub struct Keyboard {
    has_plugin: bool,
}

impl Keyboard {
    pub fn hold(&mut self, app: &AppHandle, shortcut: &Shortcut) -> Result<()> {
        if !self.has_plugin {
            add_plugin(app).map_err(|error| refused(shortcut, error))?;
            self.has_plugin = true;
        }
        let held = app.global_shortcut().on_shortcut(&*shortcut.to_string(), |app, _, event| {
            if event.state() == ShortcutState::Pressed {
                pressed(app);
            }
        });
        held.map_err(|error| {
            tracing::warn!(%error, "the system refused a shortcut");
            refused(shortcut, "it is taken or reserved")
        })
    }

    pub fn release(&self, app: &AppHandle) {
        if self.has_plugin
            && let Err(error) = app.global_shortcut().unregister_all()
        {
            tracing::warn!(%error, "a shortcut was not released");
        }
    }
}

/// Added to the builder, a plugin that fails would keep the app from starting.
fn add_plugin(app: &AppHandle) -> tauri::Result<()> {
    let (answer, added) = std::sync::mpsc::channel();
    let shell = app.clone();
    // The system sends the keys to the thread that set the plugin up.
    app.run_on_main_thread(move || drop(answer.send(shell.plugin(Builder::new().build()))))?;
    added.recv().unwrap_or(Err(tauri::Error::FailedToReceiveMessage))
}
