//! The native menu. Each item's id spells its command, so a click on a menu that has since been
//! replaced still does what its row said.

use tauri::menu::{CheckMenuItemBuilder, Menu, MenuBuilder, MenuId};
use tauri::{AppHandle, Wry};

use super::view::{Command, Entry};

pub fn build(app: &AppHandle, entries: &[Entry]) -> tauri::Result<Menu<Wry>> {
    let mut menu = MenuBuilder::new(app);
    for entry in entries {
        menu = match entry {
            // A lone `&` would mark a mnemonic and vanish.
            Entry::Plain { text, command } => menu.text(id(command)?, text.replace('&', "&&")),
            Entry::Check { text, checked, command } => {
                let item = CheckMenuItemBuilder::with_id(id(command)?, text).checked(*checked);
                menu.item(&item.build(app)?)
            }
            Entry::Separator => menu.separator(),
        };
    }
    menu.build()
}

pub fn command(id: &MenuId) -> Option<Command> {
    serde_json::from_str(id.as_ref()).ok()
}

fn id(command: &Command) -> serde_json::Result<String> {
    serde_json::to_string(command)
}
