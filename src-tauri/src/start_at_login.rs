//! Start at login. The system's own entry is the only record of it.

use std::fmt::Display;

use radar_core::{Code, Error, Result};
use tauri::plugin::TauriPlugin;
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_autostart::ManagerExt;

use crate::{NAME, launch, relay};

pub fn plugin() -> TauriPlugin<Wry> {
    tauri_plugin_autostart::Builder::new().app_name(NAME).arg(launch::TRAY).build()
}

pub fn is_enabled(app: &AppHandle) -> Result<bool> {
    app.autolaunch().is_enabled().map_err(failure)
}

/// Gives the state that the system is in afterwards.
pub fn set(app: &AppHandle, enabled: bool) -> Result<bool> {
    let outcome = if enabled { enable(app) } else { app.autolaunch().disable().map_err(failure) };
    relay::changed(app);
    outcome?;
    is_enabled(app)
}

fn enable(app: &AppHandle) -> Result<()> {
    app.autolaunch().enable().map_err(failure)?;
    if cfg!(target_os = "linux") {
        let home = app.path().home_dir().map_err(failure)?;
        let path = home.join(format!(".config/autostart/{NAME}.desktop"));
        let entry = std::fs::read_to_string(&path).map_err(failure)?;
        std::fs::write(&path, quote_program(&entry)).map_err(failure)?;
    }
    Ok(())
}

/// The plugin writes the program's path bare, so one with a space in it would never start.
fn quote_program(entry: &str) -> String {
    let lines = entry.lines().map(|line| {
        let command = line.strip_prefix("Exec=");
        match command.and_then(|command| command.strip_suffix(launch::TRAY)) {
            Some(program) => format!("Exec={} {}\n", quote(program.trim_end()), launch::TRAY),
            None => format!("{line}\n"),
        }
    });
    lines.collect()
}

/// As the Desktop Entry Specification has it: escaped as an argument, then again as a string.
fn quote(path: &str) -> String {
    let mut argument = String::new();
    for letter in path.chars() {
        if matches!(letter, '"' | '`' | '$' | '\\') {
            argument.push('\\');
        }
        argument.push(letter);
    }
    format!("\"{}\"", argument.replace('\\', "\\\\").replace('%', "%%"))
}

fn failure(cause: impl Display) -> Error {
    Error::new(
        Code::Disk,
        format!("Cannot use the system's list of programs to start at login: {cause}."),
        format!("Add or remove \"slack-radar-desktop {}\" in the system's settings.", launch::TRAY),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_with_spaces_and_reserved_letters_stays_one_argument() {
        let entry = "Name=Slack Radar\nExec=/my apps/100%/$a\"b\\c --tray\nTerminal=false";
        let exec = r#"Exec="/my apps/100%%/\\$a\\"b\\\\c" --tray"#;
        assert_eq!(quote_program(entry), format!("Name=Slack Radar\n{exec}\nTerminal=false\n"));
    }
}
