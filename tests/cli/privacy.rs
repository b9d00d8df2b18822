//! Secrets reach no file, no output and no child.

use radar_fakes::{Fault, Slack};
use serde_json::json;

use crate::harness::*;

through_both_sources!(no_secret_is_in_any_file_or_output);

fn no_secret_is_in_any_file_or_output(via: Via) {
    // Made up, and split so that no scanner takes them for real.
    let in_message = concat!("ghp", "_a1b2c3d4e5f6g7h8i9j0k1l2m3n4o5p6q7r8");
    let in_reply = concat!("xoxb", "-4444444444-5555555555-q9w8e7r6t5y4u3i2o1p0a9s8");
    let in_attachment = "correcthorse4711";
    let cookie = concat!("xoxd", "-madeupcookie0815");
    let Connected { app, slack, mcp: _mcp } = connect(via);
    let ts = slack.post(HELP, ANA, &format!("Why is {in_message} refused by the uploader?"));
    slack.reply(HELP, &ts, BEN, &format!("Try {in_reply}"));
    let alert = format!("cannot reach postgres://app:{in_attachment}@db.example/main");
    slack.post_raw(HELP, json!({"user": BEN, "text": "", "attachments": [{"text": alert}]}));

    let mut printed = String::new();
    let mut run = |args: &[&str]| {
        let ran = app.run(args);
        printed += &(ran.stdout + &ran.stderr);
    };
    run(&["config", "set", "slack_cookie", cookie]);
    run(&["config", "set", "slack_token", "Bearer", Slack::TOKEN]);
    run(&["config", "set", "channels", Slack::TOKEN]);
    run(&["poll"]);
    run(&["import", &app.export(&[format!("An old key: {in_message}")])]);
    slack.fail("conversations.history", Fault::error(&format!("bad {}", Slack::TOKEN)).always());
    run(&["poll"]);
    slack.clear_faults();
    for args in [&["config", "get"][..], &["items"], &["show", &key(&ts)], &["status"], &["doctor"]]
    {
        run(args);
    }
    // Killed while it polls, so that the write-ahead log stays to be looked at.
    slack.post(HELP, ANA, &format!("Again: {in_message}"));
    slack.post(HELP, ANA, &format!("And again: {in_message}"));
    slack.set_page_cap(1);
    slack.fail("conversations.history", Fault::hang().nth(2));
    let poll = app.start(&["poll"]);
    slack.wait_for_hang();
    poll.kill();
    slack.release();

    let files = tree(&app.home());
    assert!(files.iter().any(|path| path.to_string_lossy().ends_with("-wal")), "{files:?}");
    let read =
        |path| String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned();
    let stored: String = files.iter().map(read).collect();
    for (place, all) in [("a file", stored), ("the output", printed)] {
        assert!(all.contains("refused by the uploader") && all.contains("cannot reach"), "{place}");
        for secret in [in_message, in_reply, in_attachment, cookie, Slack::TOKEN, PASSPHRASE] {
            // Its tail, since the search index would hold it without its prefix.
            assert!(!all.contains(&secret[secret.len() - 14..]), "{secret} is in {place}");
        }
    }
}

#[cfg(unix)]
#[test]
fn the_mcp_server_never_gets_the_vault_key_and_ends_with_the_command() {
    let Connected { app, slack: _slack, mcp } = connect(Via::Mcp);
    let mcp = mcp.unwrap();
    app.ok(&["poll"]);
    let variables = mcp.variables();
    assert!(variables.contains(&"FAKE_SLACK_URL".into()), "{variables:?}");
    assert!(!variables.contains(&"SLACK_RADAR_VAULT_KEY".into()), "{variables:?}");
    assert_eq!(mcp.pids().into_iter().map(is_alive).collect::<Vec<_>>(), [false]);
}

#[cfg(unix)]
#[test]
fn every_file_is_the_users_alone_whatever_the_umask() {
    use std::os::unix::fs::PermissionsExt;

    let app = App::new();
    app.export(&["How do I export a report?"]);
    let script = r#"umask 0 && "$0" config set paused yes && "$0" import export"#;
    assert!(app.command("/bin/sh").args(["-c", script, BINARY]).output().unwrap().status.success());
    // While the engine runs, SQLite's side files are there too.
    let engine = app.start(&["run"]);
    wait_until("the engine speaks", || !engine.stderr().is_empty());

    let files = tree(&app.home());
    assert!(files.len() > 5, "{files:?}");
    for path in files {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}
