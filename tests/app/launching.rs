//! Starting, starting again, starting at login, and ending.

use std::fs;

use radar_fakes::BatchMcp;
use radar_fakes::desktop::{descendants, wait_until};
use serde_json::json;

use crate::stage::{APP, RUNNING, Stage, button, field};

const ENTRY: &str = ".config/autostart/Slack Radar.desktop";

#[test]
fn start_at_login_and_settings_survive_a_restart() {
    let stage = Stage::fresh();
    let _keychain = stage.desktop.keychain();
    let entry = stage.desktop.home().join(ENTRY);
    let (at_login, interval) = (field("Start at login"), "//select[@aria-label = 'Poll']");
    let is_checked = |tray: &radar_fakes::desktop::Tray| {
        tray.row("Start at login").is_some_and(|row| row.checked)
    };

    let page = stage.desktop.drive(APP);
    let tray = stage.desktop.tray();
    page.call("change_settings", stage.connection_request());
    page.wait_for_text(RUNNING);
    page.click(&button("Settings"));
    // The last thing to load: until then the box may move under the pointer.
    page.wait_for_text("Your files are in");
    page.click(&at_login);
    page.click(&format!("{interval}/option[@value = '900']"));
    wait_until("the tray's check mark", || is_checked(&tray));
    wait_until("the interval to be saved", || {
        let settings = page.call("settings", json!(null));
        let mut settings = settings.as_array().unwrap().iter();
        settings.any(|setting| setting["key"] == "poll_interval_secs" && setting["value"] == 900)
    });
    tray.click("Quit");
    stage.desktop.wait_for_no_tray();
    drop(page);
    assert!(entry.exists());

    let (page, tray) = stage.drive();
    page.click(&button("Settings"));
    wait_until("the saved interval", || page.property(interval, "value") == "900");
    wait_until("the box to be checked", || page.property(&at_login, "checked") == true);
    assert!(is_checked(&tray));

    tray.click("Start at login");
    wait_until("the box to follow the tray", || page.property(&at_login, "checked") == false);
    assert!(!entry.exists());
}

#[test]
fn the_login_entry_starts_the_app_into_the_tray_from_a_path_with_spaces() {
    let stage = Stage::connected();
    let folder = stage.desktop.home().join("my $apps");
    fs::create_dir(&folder).unwrap();
    let program = folder.join("slack radar");
    // Copied by another process: a file that this one had open for writing could not be run.
    assert!(stage.desktop.command("cp").arg(APP).arg(&program).status().unwrap().success());
    let _panel = stage.desktop.panel();
    let first = stage.desktop.launch(&program, &["--tray"]);
    let tray = stage.desktop.tray();
    tray.click("Start at login");
    let entry = stage.desktop.home().join(ENTRY);
    wait_until("the entry", || fs::read_to_string(&entry).is_ok_and(|text| text.ends_with('\n')));
    tray.click("Quit");
    assert_eq!(first.wait_for_exit(), Some(0));
    stage.desktop.wait_for_no_tray();

    // GLib reads the entry as a desktop does at login.
    let _login = stage.desktop.launch("gio", &["launch", entry.to_str().unwrap()]);
    let tray = stage.desktop.tray();
    tray.wait_for_title(RUNNING);
    assert_eq!(fs::read_link(format!("/proc/{}/exe", tray.process_id())).unwrap(), program);
    assert_eq!((stage.windows(), descendants(tray.process_id())), (0, vec![]));

    tray.activate();
    stage.wait_for_window();
}

#[test]
fn a_panel_that_starts_late_or_again_still_gets_the_icon() {
    let stage = Stage::connected();
    let _app = stage.desktop.launch(APP, &["--tray"]);
    let tray = stage.desktop.tray();
    let panel = stage.desktop.panel();
    wait_until("the icon to register", || panel.has_icon());
    tray.wait_for_title(RUNNING);
    assert_eq!(stage.windows(), 0);

    drop(panel);
    let panel = stage.desktop.panel();
    wait_until("the icon to register again", || panel.has_icon());
}

#[test]
fn with_no_panel_a_start_at_login_opens_the_window() {
    let stage = Stage::connected();
    let _app = stage.launch(&["--tray"]);
    stage.wait_for_window();
}

#[test]
fn a_second_launch_opens_the_window_of_the_first() {
    let stage = Stage::connected();
    let _panel = stage.desktop.panel();
    let (first, _tray) = stage.launch(&["--tray"]);
    assert_eq!(stage.windows(), 0);

    for _ in 0..2 {
        assert_eq!(stage.desktop.launch(APP, &[]).wait_for_exit(), Some(0));
        stage.wait_for_window();
    }
    assert_eq!(stage.desktop.launch(APP, &["--quit"]).wait_for_exit(), Some(0));
    assert_eq!(first.wait_for_exit(), Some(0));
}

#[test]
fn a_second_launch_ends_before_it_starts_gtk() {
    let stage = Stage::connected();
    let _panel = stage.desktop.panel();
    let _first = stage.launch(&["--tray"]);
    // GTK would fail to start on this.
    let second = stage.desktop.command(APP).env("GDK_BACKEND", "none").output().unwrap();
    assert_eq!(second.status.code(), Some(0), "{second:?}");
    stage.wait_for_window();
}

#[test]
fn of_several_launches_at_once_one_stays() {
    let stage = Stage::connected();
    let launches = [(); 4].map(|()| stage.desktop.launch(APP, &[]));
    let ended = || launches.iter().filter(|launch| !launch.is_running());
    wait_until("three to end", || ended().count() == 3);
    assert!(ended().all(|launch| launch.wait_for_exit() == Some(0)));
    stage.desktop.tray().wait_for_title(RUNNING);
    stage.wait_for_window();
}

#[test]
fn sigterm_ends_the_app_and_its_mcp_server() {
    let stage = Stage::connected();
    let server = BatchMcp::install(&stage.slack).with("--stubborn");
    stage.configure(&[("slack_token", String::new())]);
    stage.configure(&server.settings());
    let _panel = stage.desktop.panel();
    let (app, _tray) = stage.launch(&["--tray"]);
    let children = [server.pids(), server.helper_pids()].concat();
    let is_alive = |id: &u32| fs::read_link(format!("/proc/{id}/exe")).is_ok();
    assert!(children.iter().any(is_alive));

    app.terminate();
    assert_eq!(app.wait_for_exit(), Some(0));
    wait_until("the server to end", || !children.iter().any(is_alive));
}

#[test]
fn an_unreadable_ledger_is_a_problem_until_it_is_mended() {
    let stage = Stage::connected();
    let ledger = stage.home().join("ledger.db");
    fs::create_dir(&ledger).unwrap();
    let page = stage.desktop.drive(APP);
    let tray = stage.desktop.tray();

    let refusal = page.invoke("call", json!({ "name": "overview" })).unwrap_err();
    assert_eq!(refusal["code"], "ledger_unreadable");
    page.wait_for_text(refusal["hint"].as_str().unwrap());
    tray.wait_for_title("ledger");

    fs::remove_dir(&ledger).unwrap();
    page.click_until_text(&button("Try again"), RUNNING);
    tray.wait_for_title(RUNNING);
}

#[test]
fn a_damaged_ledger_is_told_of_until_the_owner_goes_on() {
    let stage = Stage::connected();
    fs::write(stage.home().join("ledger.db"), "not a database ".repeat(100)).unwrap();
    let page = stage.desktop.drive(APP);
    let tray = stage.desktop.tray();
    page.wait_for_text("slack-radar restore FILE");
    tray.wait_for_title("A damaged ledger was set aside");

    let path = stage.home().join("bundle.json");
    let request = json!({ "name": "support_bundle", "request": { "path": path } });
    page.invoke("call", request).unwrap();
    assert!(fs::read_to_string(path).unwrap().contains("ledger_set_aside"));

    page.click_until_text(&button("Go on without it"), RUNNING);
    tray.wait_for_title(RUNNING);
}

#[test]
fn with_no_display_it_points_to_the_command_line() {
    let output = std::process::Command::new(APP).env_clear().output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("slack-radar run"));
}
