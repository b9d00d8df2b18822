//! The keys that open the Board from any program.

use radar_fakes::desktop::wait_until;
use serde_json::json;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, GrabMode, ModMask};
use x11rb::rust_connection::RustConnection;

use crate::stage::{Stage, button};

const BOARD: &str = "//main[@aria-label = 'Board']";
/// On Xvfb's keyboard.
const R: u8 = 27;
const K: u8 = 45;

/// Another program takes Ctrl+Alt and this key for as long as the connection lives, if it is free.
fn take(stage: &Stage, key: u8) -> Option<RustConnection> {
    let (server, screen) = RustConnection::connect(Some(stage.desktop.display())).unwrap();
    let (root, mode) = (server.setup().roots[screen].root, GrabMode::ASYNC);
    let grab = server.grab_key(false, root, ModMask::CONTROL | ModMask::M1, key, mode, mode);
    let is_free = grab.unwrap().check().is_ok();
    is_free.then_some(server)
}

#[test]
fn it_opens_the_board_and_changes_without_a_restart() {
    let stage = Stage::connected();
    let (page, _tray) = stage.drive();
    page.click(&button("Activity"));
    wait_until("the Board to go", || !page.has(BOARD));
    stage.desktop.press("ctrl+alt+r");
    page.wait_for(BOARD);

    page.call("change_settings", json!({ "values": { "shortcut": "control option k" } }));
    page.close();
    stage.desktop.press("Num_Lock");
    wait_until("the new keys to open the window", || {
        stage.desktop.press("ctrl+alt+k");
        stage.windows() == 1
    });
    assert!(take(&stage, R).is_some());
    assert!(take(&stage, K).is_none());

    stage.configure(&[("shortcut", "off".into())]);
    wait_until("the keys to be free", || take(&stage, K).is_some());
}

#[test]
fn one_that_is_taken_is_reported_until_another_is_chosen() {
    let stage = Stage::connected();
    let _others = [R, K].map(|key| take(&stage, key).unwrap());
    let _panel = stage.desktop.panel();
    let (_app, tray) = stage.launch(&["--tray"]);
    assert!(tray.row("Ctrl+Alt+R cannot be had: it is taken").is_some());

    stage.configure(&[("shortcut", "Ctrl+Alt+K".into())]);
    stage.notifications.wait_for("Ctrl+Alt+K cannot be had: it is taken");
    assert_eq!(stage.notifications.all().len(), 1);

    stage.configure(&[("shortcut", "Super+Shift+F9".into())]);
    wait_until("the row to go", || tray.row("cannot be had").is_none());
    stage.desktop.press("super+shift+F9");
    stage.wait_for_window();
}

#[test]
fn under_wayland_it_is_reported_and_not_grabbed() {
    let mut stage = Stage::connected();
    // As under XWayland. No compositor runs here.
    stage.desktop.set_variable("WAYLAND_DISPLAY", "wayland-0");
    stage.desktop.set_variable("GDK_BACKEND", "x11");
    let _panel = stage.desktop.panel();
    let (_app, tray) = stage.launch(&["--tray"]);
    assert!(tray.row("cannot be had under Wayland").is_some());
    assert!(take(&stage, R).is_some());
}
