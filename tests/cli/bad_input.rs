//! Bad input gets a cause and a remedy, which `App::error` insists on, and loses nothing.

use std::fs;

use crate::harness::*;

#[test]
fn wrong_usage_exits_with_two_and_prints_no_result() {
    let app = App::new();
    let keys = app.import(&["How do I export a report?"]);
    for (args, cause) in [
        (&["frobnicate"][..], "frobnicate"),
        (&["show", "C0HELP"], "neither an item's key nor a link"),
        (&["done"], "KEY"),
        (&["items", "--priority", "p9"], "p0, p1, p2, p3"),
        (&["items", "--status", ","], "at least one"),
        (&["items", "--limit", "many"], "--limit"),
        (&["search", " "], "empty"),
        (&["label", &keys[0]], "--category"),
        (&["snooze", &keys[0], "--until", "01/02/2031"], "2031-02-01 or 2031-01-02"),
        (&["config", "get", "chanels"], "chanels"),
    ] {
        let error = app.error(2, args);
        assert!(text(&error["message"]).contains(cause), "{error}");
        let ran = app.run(args).exits(2);
        assert!(ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
    assert!(app.ok(&["--help"]).contains("SLACK_RADAR_HOME"));
}

#[test]
fn one_unknown_key_leaves_the_others_untouched() {
    let app = App::new();
    let keys = app.import(&["How do I export a report?"]);
    assert_eq!(app.error(1, &["done", &keys[0], &key("1.000001")])["code"], "not_found");
    assert_eq!(app.error(1, &["show", &key("1.000001")])["code"], "not_found");
    assert_eq!(app.board(None), keys);
}

#[test]
fn a_broken_zip_or_a_wrong_path_is_named() {
    let app = App::new();
    app.import(&["How do I export a report?"]);
    fs::write(app.path("broken.zip"), b"PK\x03\x04 and then the download stopped").unwrap();
    fs::create_dir(app.path("holiday-photos")).unwrap();
    for path in ["broken.zip", "holiday-photos", "nowhere.zip"] {
        let error = app.error(1, &["import", path]);
        assert!(text(&error["message"]).contains(path), "{error}");
    }
    assert_eq!(app.lines(&["items"]).len(), 1);
}

#[test]
fn one_unreadable_day_fails_the_import_and_the_rest_is_stored() {
    let app = App::new();
    let export = app.export(&["How do I export a report?"]);
    fs::write(app.path("export/help/2025-01-07.json"), "[{\"ts\": ").unwrap();
    assert!(text(&app.error(1, &["import", &export])["message"]).contains("2025-01-07.json"));
    assert_eq!(app.lines(&["items"]).len(), 1);
}

#[test]
fn with_no_source_the_commands_that_need_slack_say_so() {
    let app = App::new();
    let keys = app.import(&["How do I export a report?"]);
    for args in [&["poll"][..], &["channels"], &["send", &keys[0], "--text", "Like this"]] {
        assert_eq!(app.error(1, args)["code"], "not_set_up", "{args:?}");
    }
}

#[test]
fn a_wrong_token_asks_for_a_sign_in() {
    let Connected { app, slack: _slack, .. } = connect(Via::Token);
    app.set("slack_token", "xoxp-not-the-one");
    assert_eq!(app.error(3, &["poll"])["code"], "signed_out");
    assert_eq!(app.error(3, &["channels"])["code"], "signed_out");
    assert!(app.run(&["doctor"]).exits(3).stdout.contains("FAIL"));

    app.set("slack_token", radar_fakes::Slack::TOKEN);
    assert_eq!(app.json(&["doctor"])["ok"], true);
}

#[test]
fn a_missing_executable_is_named() {
    let Connected { app, slack: _slack, mcp: _mcp } = connect(Via::Mcp);
    app.set("slack_mcp_command", app.path("no-such-server").to_str().unwrap());
    let error = app.error(1, &["poll"]);
    assert_eq!(error["code"], "server_missing");
    assert!(text(&error["message"]).contains("no-such-server"), "{error}");
    assert_eq!(app.json(&["status"])["state"], "server_missing");
    assert!(app.run(&["doctor"]).exits(1).stdout.contains("no-such-server"));
}

through_both_sources!(an_unknown_channel_fails_the_poll_and_the_others_are_read);

fn an_unknown_channel_fails_the_poll_and_the_others_are_read(via: Via) {
    let Connected { app, slack, mcp: _mcp } = connect(via);
    for (number, (unknown, named)) in [("C0GONE", "C0GONE"), ("#hlep", "hlep")].iter().enumerate() {
        slack.post(HELP, ANA, "Is anyone there?");
        app.set("channels", &format!("{unknown} {HELP}"));
        let error = app.error(1, &["poll"]);
        assert_eq!(error["code"], "unknown_channel");
        assert!(text(&error["message"]).contains(named), "{error}");
        assert_eq!(app.lines(&["items"]).len(), number + 1);
        assert!(app.run(&["doctor"]).exits(1).stdout.contains(named));
    }
    assert_eq!(app.error(1, &["items", "--channel", "nowhere"])["code"], "unknown_channel");
}

#[test]
fn a_bad_setting_is_refused_and_the_old_value_stays() {
    let app = App::new();
    app.set("poll_interval_secs", "10m");
    let error = app.error(2, &["config", "set", "poll_interval_secs", "-5"]);
    assert_eq!(error["code"], "bad_setting");
    assert!(text(&error["hint"]).contains("60 to 3600"));
    assert_eq!(app.ok(&["config", "get", "poll_interval_secs"]), "600\n");
}
