//! The tray's states and its menu.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

use radar_fakes::desktop::wait_until;
use serde_json::json;

use crate::stage::{ANA, CHANNEL, RUNNING, Stage, button, detail_with};

#[test]
fn the_icon_and_the_menu_follow_the_state() {
    let stage = Stage::connected();
    let _panel = stage.desktop.panel();
    let (app, tray) = stage.launch(&["--tray"]);
    let rows = || tray.menu().into_iter().map(|row| row.text).collect::<Vec<_>>();
    let clear = tray.icon();
    assert_eq!(
        rows(),
        ["Nothing needs you", RUNNING, "Open", "Poll now", "Pause", "Start at login", "Quit"]
    );

    stage.mention("is the invoice for March ready?");
    tray.click("Poll now");
    tray.wait_for_title("1 needs you");
    let count = tray.icon();
    assert_eq!(rows()[0], "1 needs you");
    assert!(rows()[2].contains("#help") && rows()[2].contains("invoice for March"));

    tray.click("Pause");
    tray.wait_for_title("aused");
    let paused = tray.icon();
    assert!(tray.row("Pause").unwrap().checked);
    tray.click("Pause");
    tray.wait_for_title(RUNNING);
    assert_eq!(tray.icon(), count);

    stage.slack.expire_login();
    tray.click("Poll now");
    tray.wait_for_title("Sign in to Slack again");
    assert_eq!(HashSet::from([clear, count, paused, tray.icon()]).len(), 4);

    assert_eq!(stage.windows(), 0);
    tray.click("Open");
    stage.wait_for_window();
    tray.click("Quit");
    assert_eq!(app.wait_for_exit(), Some(0));
}

#[test]
fn a_row_opens_its_item_and_done_takes_it_out_of_the_tray() {
    let stage = Stage::connected();
    stage.mention("is the invoice for March ready?");
    stage.mention("can you restore the deleted project?");
    let (page, tray) = stage.drive();
    page.click(&button("Activity"));

    tray.click("invoice for March");
    page.wait_for(&detail_with("invoice for March"));
    page.click(&format!("//aside{}", button("Done")));
    tray.wait_for_title("1 needs you");
    assert_eq!(tray.row("invoice for March"), None);
}

#[test]
fn the_sample_never_reaches_the_tray() {
    let stage = Stage::connected();
    let (page, tray) = stage.drive();
    page.call("show_sample", json!({ "show": true }));
    page.wait_for_text("Sample workspace");
    assert!(page.call("board", json!(null))["needs"]["count"].as_u64().unwrap() > 1);

    // A change that the tray must show, so that it is known to be drawn after the sample opened.
    page.invoke("set_start_at_login", json!({ "enabled": true })).unwrap();
    wait_until("the check mark", || tray.row("Start at login").is_some_and(|row| row.checked));
    assert_eq!(tray.menu()[0].text, "Nothing needs you");
}

#[test]
fn the_item_that_notified_last_leads_the_rows() {
    let stage = Stage::connected();
    stage.slack.post(CHANNEL, ANA, "Production is down, every request fails with a 500 error");
    let _panel = stage.desktop.panel();
    let (_app, tray) = stage.launch(&["--tray"]);
    tray.wait_for_title("1 needs you");

    stage.mention("is the invoice for March ready?");
    tray.click("Poll now");
    stage.notifications.wait_for("invoice for March");
    tray.wait_for_title("2 need you");
    wait_until("the mention to come before the outage", || {
        tray.menu()[2].text.contains("invoice for March")
    });
}

#[test]
fn ignored_notifications_and_the_shortcut_let_the_app_sleep() {
    let stage = Stage::connected();
    let _panel = stage.desktop.panel();
    let (_app, tray) = stage.launch(&["--tray"]);
    for question in ["are you there?", "is it ready?", "can you look?"] {
        stage.mention(question);
        tray.click("Poll now");
        stage.notifications.wait_for(question);
    }

    // Each thread's time on a CPU. One that spins or polls would change it at every look.
    let work_done = || -> Vec<String> {
        let threads = fs::read_dir(format!("/proc/{}/task", tray.process_id())).unwrap().flatten();
        threads.flat_map(|thread| fs::read_to_string(thread.path().join("schedstat"))).collect()
    };
    wait_until("a second in which no thread runs", || {
        let before = work_done();
        std::thread::sleep(Duration::from_secs(1));
        !before.is_empty() && work_done() == before
    });
}
