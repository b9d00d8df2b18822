//! The owner's data leaves through the system's save dialog.

use std::fs;

use radar_fakes::desktop::wait_until;

use crate::stage::{Stage, button};

const DIALOG: &str = "Save a copy";

#[test]
fn an_export_is_written_where_the_save_dialog_says() {
    let stage = Stage::connected();
    stage.mention("is the invoice for March ready?");
    let (page, _tray) = stage.drive();
    page.click(&button("Settings"));
    page.click(&button("Export…"));

    wait_until("the save dialog", || stage.desktop.windows_titled(DIALOG) == 1);
    // GTK ignores Enter until it has read the folder.
    wait_until("the dialog to take its suggestion", || {
        let enter = ["search", "--onlyvisible", "--name", DIALOG, "windowfocus", "key", "Return"];
        stage.desktop.command("xdotool").args(enter).output().unwrap();
        stage.desktop.windows_titled(DIALOG) == 0
    });
    page.wait_for_text("Saved 1 item to ");

    let text = page.text();
    let path = text.split("Saved 1 item to ").nth(1).unwrap().lines().next().unwrap();
    assert!(path.ends_with(".csv"), "{path}");
    assert!(fs::read_to_string(path).unwrap().contains("invoice for March"));
}
