//! What a Mac expects of a menu-bar app.

use radar_core::api::Target;
use tauri::menu::{Menu, MenuEvent, MenuItemBuilder, SubmenuBuilder};
use tauri::{ActivationPolicy, App, AppHandle, Wry};

use crate::{NAME, window};

const SETTINGS: &str = "settings";
const QUIT: &str = "quit";

/// Set any later, the icon would flash in the Dock at each login.
pub fn start_outside_dock(mut app: App) -> App {
    app.set_activation_policy(ActivationPolicy::Accessory);
    app
}

/// The app is in the Dock and in Cmd+Tab, and has its menu, only while its window is open.
pub fn show_in_dock(app: &AppHandle, shown: bool) {
    let policy = if shown { ActivationPolicy::Regular } else { ActivationPolicy::Accessory };
    if let Err(error) = app.set_activation_policy(policy) {
        tracing::warn!(%error, "the Dock missed a change");
    }
}

/// Copy, paste and the other Cmd keys reach a webview only through such a menu.
pub fn menu(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let item =
        |id, text: &str, keys| MenuItemBuilder::with_id(id, text).accelerator(keys).build(app);
    let own = SubmenuBuilder::new(app, NAME)
        .about(None)
        .separator()
        .item(&item(SETTINGS, "Settings…", "Cmd+,")?)
        .separator()
        .services()
        .separator()
        .hide()
        .hide_others()
        .show_all()
        .separator()
        // The system's own item would end the app without noting the window's place.
        .item(&item(QUIT, &format!("Quit {NAME}"), "Cmd+Q")?);
    let edit = SubmenuBuilder::new(app, "Edit")
        .undo()
        .redo()
        .separator()
        .cut()
        .copy()
        .paste()
        .select_all();
    let window =
        SubmenuBuilder::new(app, "Window").minimize().maximize().fullscreen().close_window();
    Menu::with_items(app, &[&own.build()?, &edit.build()?, &window.build()?])
}

pub fn on_menu_event(app: &AppHandle, event: MenuEvent) {
    match event.id().as_ref() {
        SETTINGS => window::open(app, Some(Target::Settings)),
        QUIT => app.exit(0),
        _ => {}
    }
}
