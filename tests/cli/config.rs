//! `config`, and the vault under it.

use serde_json::json;

use crate::harness::*;

#[test]
fn a_fresh_home_has_the_documented_defaults() {
    let settings = App::new().json(&["config", "get"]);
    let manual = include_str!("../../docs/settings.md");
    // Keys that work alike share a row.
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
    let documented: Vec<&str> = rows.flat_map(|keys| keys.split(", ")).collect();
    for setting in list(&settings) {
        assert!(documented.contains(&&*format!("`{}`", text(&setting["key"]))), "{setting}");
    }
    let value = |key| &list(&settings).iter().find(|it| it["key"] == key).unwrap()["value"];
    assert_eq!(value("poll_interval_secs"), 300);
    assert_eq!(value("digest_schedule"), "0 16 * * 1-5");
    assert_eq!(value("slack_api_url"), "https://slack.com/api");
}

#[test]
fn what_get_prints_can_be_set_again_and_changes_nothing() {
    let Connected { app, slack: _slack, mcp: _mcp } = connect(Via::Mcp);
    app.set("slack_token", radar_fakes::Slack::TOKEN);
    app.set("answer_within_hours_by_channel", "help=30m");
    app.set("team", "Ana Lopez, U0BEN");
    app.set("working_hours", "mon-thu 9-5, fri 10pm-6");
    let before = app.json(&["config", "get"]);
    for key in column(list(&before), "key") {
        app.set(&key, &app.ok(&["config", "get", &key]));
    }
    assert_eq!(app.json(&["config", "get"]), before);
    // So the token is still the token, and not its mask.
    app.ok(&["poll"]);
}

#[test]
fn a_value_may_start_with_a_hyphen_and_json_may_stand_anywhere() {
    let app = App::new();
    for args in [
        ["--json", "config", "set", "slack_mcp_args", "--transport stdio"],
        ["config", "--json", "set", "slack_mcp_args", "--transport stdio"],
        ["config", "set", "slack_mcp_args", "--transport stdio", "--json"],
    ] {
        assert_eq!(app.lines(&args)[0]["value"], json!(["--transport", "stdio"]));
    }
    assert_eq!(app.ok(&["config", "set", "slack_mcp_args", "-y"]), "slack_mcp_args = [\"-y\"]\n");
}

#[test]
fn a_list_on_standard_input_may_come_from_windows() {
    let app = App::new();
    let file = "\u{feff}#Help\r\n\r\nC0123ABCD;質問\r\n";
    let utf16: Vec<u8> = file.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [file.as_bytes(), &utf16] {
        app.set("channels", "");
        app.pipe(input, &["config", "set", "channels", "-"]).exits(0);
        assert_eq!(app.ok(&["config", "get", "channels"]), "#help, C0123ABCD, #質問\n");
    }
}

#[test]
fn input_that_is_empty_or_no_text_leaves_the_setting_alone() {
    let app = App::new();
    app.set("channels", "help");
    for (input, cause) in [(&b"\n"[..], "empty"), (b"caf\xe9", "UTF-8")] {
        let ran = app.pipe(input, &["config", "set", "channels", "-"]).exits(2);
        assert!(ran.stderr.contains(cause), "{ran:?}");
    }
    assert_eq!(app.ok(&["config", "get", "channels"]), "#help\n");
}

#[test]
fn first_changes_from_several_processes_at_once_all_land() {
    let app = App::new();
    let keys = ["backfill_hours", "recheck_days", "recheck_max_per_cycle", "answer_within_hours"];
    for running in keys.map(|key| app.start(&["config", "set", key, "3"])) {
        running.finish().exits(0);
    }
    assert_eq!(keys.map(|key| app.ok(&["config", "get", key])), ["3\n"; 4]);
}

#[test]
fn with_the_wrong_passphrase_the_ledger_is_readable_and_the_settings_are_safe() {
    let mut app = App::new();
    app.set("recheck_days", "9");
    let keys = app.import(&["How do I export a report?"]);
    app.env.push(("SLACK_RADAR_VAULT_KEY", "another".into()));

    for args in [&["config", "set", "paused", "yes"][..], &["config", "get"], &["poll"], &["run"]] {
        assert_eq!(app.error(1, args)["code"], "vault_unreadable");
    }
    for args in [&["needs"][..], &["items"], &["show", &keys[0]]] {
        let ran = app.run(args).exits(0);
        assert!(ran.stdout.contains(&keys[0]), "{ran:?}");
        assert!(ran.stderr.contains("SLACK_RADAR_VAULT_KEY"), "{ran:?}");
    }
    assert_eq!(app.json(&["status"])["state"], "vault_unreadable");
    assert!(app.run(&["doctor"]).exits(1).stdout.contains("SLACK_RADAR_VAULT_KEY"));

    app.env.pop();
    assert_eq!(app.ok(&["config", "get", "recheck_days"]), "9\n");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_keychain_an_export_can_be_read_and_saving_names_the_remedy() {
    let mut app = App::new();
    app.env.retain(|(name, _)| *name != "SLACK_RADAR_VAULT_KEY");
    app.import(&["How do I export a report?"]);
    assert_eq!(app.run(&["needs"]).exits(0).stderr, "");

    let error = app.error(1, &["config", "set", "paused", "yes"]);
    assert_eq!(error["code"], "keychain_absent");
    assert!(text(&error["hint"]).contains("SLACK_RADAR_VAULT_KEY"));
}

#[test]
fn a_preset_sets_a_server_up_from_its_answers_and_shows_none_of_them() {
    let app = App::new();
    let presets = app.json(&["config", "preset"]);
    assert!(!list(&presets).is_empty());
    for preset in list(&presets) {
        let id = text(&preset["id"]);
        assert!(app.ok(&["config", "preset"]).contains(text(&preset["title"])));
        let variables = column(list(&preset["asks"]), "variable");
        let answers = "made-up-answer\r\n".repeat(variables.len());
        let ran = app.pipe(answers, &["config", "preset", id, "--workspace", id]).exits(0);
        assert!(!ran.stdout.contains("made-up-answer") && ran.stderr.is_empty(), "{ran:?}");

        let get = |key| app.json(&["config", "get", key, "--workspace", id])["value"].clone();
        assert_eq!(get("slack_mcp_command"), preset["command"]);
        assert_eq!(get("slack_mcp_args"), preset["args"]);
        assert!(variables.iter().all(|name| text(&get("slack_mcp_env")).contains(name)));
    }
    let ran = app.pipe("made-up-answer", &["config", "preset", "zencoder"]).exits(2);
    assert!(ran.stderr.contains("SLACK_TEAM_ID"), "{ran:?}");
    assert!(text(&app.error(2, &["config", "preset", "other"])["hint"]).contains("zencoder"));
    assert_eq!(app.json(&["config", "get", "slack_mcp_command"])["value"], "");
}
