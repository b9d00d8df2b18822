//! `run` and `bridge`, which last until they are stopped.
#![cfg(unix)]

use chrono::{Timelike, Utc};
use radar_fakes::{Fault, Slack};
use serde_json::Value;

use crate::harness::*;

fn start_engine(app: &App) -> Running {
    let engine = app.start(&["run", "--json"]);
    wait_until("the engine has polled", || {
        let status = app.json(&["status"]);
        status["engine_running"] == true && status["state"] == "running"
    });
    engine
}

#[test]
fn run_prints_a_notice_once_refuses_a_twin_and_stops_cleanly() {
    for (via, signal) in [(Via::Token, "INT"), (Via::Mcp, "TERM")] {
        let Connected { app, slack, mcp } = connect(via);
        slack.post(HELP, ANA, &format!("<@{}> this one is backfill, is it?", Slack::OWNER));
        let engine = start_engine(&app);
        assert_eq!(app.error(1, &["run"])["code"], "busy");

        let ts = slack.post(HELP, BEN, &format!("<@{}> can you review my patch?", Slack::OWNER));
        app.ok(&["poll"]);
        wait_until("a notice is printed", || engine.stdout().ends_with('\n'));
        app.ok(&["poll"]);

        let notices = json_lines(&engine.signal(signal).exits(0).stdout);
        assert_eq!(column(&notices, "kind"), ["mention"]);
        assert_eq!(notices[0]["target"]["key"], key(&ts));
        assert_eq!(app.json(&["status"])["engine_running"], false);
        assert!(!mcp.iter().flat_map(|mcp| mcp.pids()).any(is_alive));
    }
}

#[test]
fn a_signal_ends_a_command_that_waits_on_slack_and_its_server_with_it() {
    for (command, status) in [("poll", 1), ("run", 0)] {
        let Connected { app, slack, mcp } = connect(Via::Mcp);
        slack.fail("conversations.history", Fault::hang());
        let waiting = app.start(&[command]);
        slack.wait_for_hang();
        waiting.signal("TERM").exits(status);
        assert!(!mcp.unwrap().pids().into_iter().any(is_alive), "{command}");
    }
}

#[test]
fn a_digest_that_came_due_while_nothing_ran_is_delivered_once() {
    let Connected { mut app, slack, .. } = connect(Via::Token);
    slack.post(HELP, ANA, "How do I rotate the signing certificate?");
    app.set("digest_destination", "self_dm");
    // Cron counts in minutes, so take a time zone whose midnight is only seconds away.
    let midnight = Utc::now() + chrono::TimeDelta::seconds(10);
    let (hour, minute, second) = (midnight.hour(), midnight.minute(), midnight.second());
    app.env.push(("TZ", format!("ODD+{hour}:{minute:02}:{second:02}")));
    app.set("digest_schedule", "0 0 * * *");
    start_engine(&app).signal("TERM").exits(0);
    wait_until("midnight has passed", || Utc::now() > midnight);

    for _ in 0..2 {
        let engine = start_engine(&app);
        wait_until("the digest arrives", || !slack.posts().is_empty());
        app.ok(&["poll"]);
        engine.signal("TERM").exits(0);
    }
    let posts = slack.posts();
    assert_eq!(posts.len(), 1);
    assert_eq!(posts[0].channel, Slack::SELF_DM);
    assert!(posts[0].text.contains("signing certificate"), "{posts:?}");
}

#[cfg(debug_assertions)]
#[test]
fn the_bridge_answers_by_id_while_a_call_hangs_and_ends_with_its_input() {
    let Connected { app, slack, .. } = connect(Via::Token);
    slack.fail("conversations.history", Fault::hang());
    let mut bridge = app.start(&["bridge"]);
    bridge.write("{\"id\": 1, \"name\": \"poll\"}\n");
    slack.wait_for_hang();
    bridge.write("{\"id\": 2, \"name\": \"counts\", \"request\": {}}\n");
    wait_until("the second call is answered", || bridge.stdout().contains("\"id\":2"));
    bridge.write("{\"id\": 3, \"name\": \"nothing\"}\nnot JSON\n");
    slack.release();
    wait_until("an event is passed on", || bridge.stdout().contains("\"changed\""));

    let lines = json_lines(&bridge.finish().exits(0).stdout);
    let answer = |id: Value| lines.iter().find(|line| line.get("id") == Some(&id)).unwrap();
    assert_eq!(answer(1.into())["ok"]["channels_read"], 1);
    assert_eq!(answer(2.into())["ok"]["total"], 0);
    assert_eq!(answer(3.into())["error"]["code"], "bad_request");
    assert_eq!(answer(Value::Null)["error"]["code"], "bad_request");
}
