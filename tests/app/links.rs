//! `slack-radar://` links.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::stage::{APP, CHANNEL, Stage, button, detail_with};

#[test]
fn a_link_starts_the_app_on_its_item() {
    let stage = Stage::connected();
    let ts = stage.mention("is the invoice for March ready?");
    stage.mention("can you restore the deleted project?");
    let _panel = stage.desktop.panel();
    let (first, tray) = stage.launch(&["--tray"]);
    tray.wait_for_title("2 need you");
    first.terminate();
    assert_eq!(first.wait_for_exit(), Some(0));

    // The driver passes no arguments of ours. Written by another process, so that it can be run.
    let launcher = stage.desktop.home().join("launcher");
    let script = format!("#!/bin/sh\nexec '{APP}' slack-radar://item/{CHANNEL}:{ts}\n");
    let mut write = stage.desktop.command("sh");
    write.args(["-c", r#"printf %s "$0" > "$1""#, &script]).arg(&launcher);
    assert!(write.status().unwrap().success());
    fs::set_permissions(&launcher, PermissionsExt::from_mode(0o700)).unwrap();
    stage.desktop.drive(launcher).wait_for(&detail_with("invoice for March"));
}

#[test]
fn the_desktop_entry_hands_a_link_to_the_running_app_which_only_goes_there() {
    let stage = Stage::connected();
    let ts = stage.mention("is the invoice for March ready?");
    let (page, tray) = stage.drive();
    tray.wait_for_title("1 needs you");
    page.click(&button("Activity"));
    symlink(APP, stage.desktop.home().join("../bin/slack-radar-desktop")).unwrap();
    let entry = concat!(env!("CARGO_MANIFEST_DIR"), "/../packaging/slack-radar-desktop.desktop");
    let open = |link: &str| stage.desktop.launch("gio", &["launch", entry, link]);

    let _item = open(&format!("slack-radar://item/{CHANNEL}:{ts}?action=done&send=yes"));
    page.wait_for(&detail_with("invoice for March"));

    let _nowhere = open(&format!("slack-radar://done/{CHANNEL}:{ts}"));
    let notice = stage.notifications.wait_for("That link leads to no item");
    assert!(!notice.body.contains(&ts));
    assert_eq!(page.call("board", json!(null))["needs"]["count"], 1);

    let unknown = json!({ "name": "show", "request": { "key": "C0NONE:1.000000" } });
    let refusal = page.invoke("call", unknown).unwrap_err();
    let _unknown = open("slack-radar://item/C0NONE:1.000000");
    page.wait_for_text(refusal["message"].as_str().unwrap());
}
