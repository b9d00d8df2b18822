//! No message is lost or stored twice, whatever happens to a poll.

use radar_fakes::{Fault, Paging, Slack};
use serde_json::Value;

use crate::harness::*;

const HISTORY: &str = "conversations.history";

through_both_sources!(
    a_burst_arrives_whole_whichever_way_the_pages_run,
    a_kill_in_mid_poll_loses_nothing_and_doubles_nothing,
    an_expired_login_moves_no_cursor,
    two_polls_at_once_store_each_message_once,
    a_late_reply_brings_a_handled_item_back,
    channels_lists_what_can_be_watched_and_a_name_picks_one,
);

/// Posts that many messages, and gives their keys.
fn burst(slack: &Slack, count: usize) -> Vec<String> {
    (0..count).map(|number| key(&slack.post(HELP, ANA, &format!("Build {number} ran")))).collect()
}

#[track_caller]
fn assert_stored(app: &App, keys: &[String]) {
    let mut stored = column(&app.lines(&["items"]), "key");
    stored.reverse();
    assert!(stored == keys, "{} items stored of {} posted", stored.len(), keys.len());
}

fn coverage(app: &App) -> Value {
    json_lines(&app.run(&["status", "--json"]).stdout)[0]["coverage"][0].clone()
}

fn a_burst_arrives_whole_whichever_way_the_pages_run(via: Via) {
    for paging in [Paging::NewestFirst, Paging::OldestFirst] {
        let Connected { app, slack, mcp: _mcp } = connect(via);
        slack.set_paging(paging);
        let mut keys = burst(&slack, 1);
        app.ok(&["poll"]);
        keys.extend(burst(&slack, 2500));

        assert_eq!(app.json(&["poll"])["new_items"], 2500);
        assert!(app.ok(&["poll"]).contains("nothing new"));
        assert_stored(&app, &keys);
    }
}

fn a_kill_in_mid_poll_loses_nothing_and_doubles_nothing(via: Via) {
    let Connected { app, slack, mcp: _mcp } = connect(via);
    let mut keys = burst(&slack, 1);
    app.ok(&["poll"]);
    let cursor = coverage(&app)["complete_until"].clone();
    keys.extend(burst(&slack, 2500));
    slack.set_page_cap(200);
    slack.fail(HISTORY, Fault::hang().nth(4));

    let poll = app.start(&["poll"]);
    slack.wait_for_hang();
    poll.kill();
    slack.release();
    let stored = app.lines(&["items"]).len();
    assert!(1 < stored && stored < keys.len(), "the kill missed the poll's middle: {stored}");
    assert_eq!(coverage(&app)["complete_until"], cursor);

    keys.extend(burst(&slack, 3));
    assert_eq!(app.json(&["poll"])["new_items"], keys.len() - stored);
    assert_stored(&app, &keys);
    assert_eq!(list(&coverage(&app)["gaps"]).len(), 0);
}

fn an_expired_login_moves_no_cursor(via: Via) {
    let Connected { app, slack, mcp: _mcp } = connect(via);
    let mut keys = burst(&slack, 2);
    app.ok(&["poll"]);
    let cursor = coverage(&app)["complete_until"].clone();
    // The cursor is shown to the second, so a wrong move would hide within this one.
    std::thread::sleep(std::time::Duration::from_secs(1));

    slack.expire_login();
    keys.extend(burst(&slack, 30));
    for _ in 0..2 {
        assert_eq!(app.error(3, &["poll"])["code"], "signed_out");
    }
    assert!(app.run(&["status"]).exits(3).stdout.contains("Sign in"));
    assert!(app.run(&["needs"]).exits(0).stderr.starts_with("warning"));
    assert_eq!(coverage(&app)["complete_until"], cursor);

    // Then it expires again between two pages.
    slack.restore_login();
    slack.set_page_cap(10);
    slack.fail(HISTORY, Fault::error("token_expired").nth(2).always());
    app.error(3, &["poll"]);
    assert_eq!(coverage(&app)["complete_until"], cursor);

    slack.clear_faults();
    app.ok(&["poll"]);
    assert_stored(&app, &keys);
    assert_eq!(app.json(&["status"])["state"], "running");
    assert_ne!(coverage(&app)["complete_until"], cursor);
}

fn two_polls_at_once_store_each_message_once(via: Via) {
    let Connected { app, slack, mcp: _mcp } = connect(via);
    let keys = burst(&slack, 300);
    slack.set_page_cap(50);
    let polls = [(); 2].map(|()| app.start(&["poll", "--json"]));
    let reports = polls.map(|poll| json_lines(&poll.finish().exits(0).stdout).remove(0));
    let new_items = reports.map(|report| report["new_items"].as_u64().unwrap());
    assert_eq!(new_items.iter().sum::<u64>(), 300);
    assert_stored(&app, &keys);
}

fn a_late_reply_brings_a_handled_item_back(via: Via) {
    let Connected { app, slack, mcp: _mcp } = connect(via);
    let ts = slack.post(HELP, ANA, "How do I rotate the signing certificate?");
    app.ok(&["poll"]);
    app.ok(&["done", &key(&ts)]);
    let words = "It is broken again: the upload fails with error 500";
    let reply = slack.reply(HELP, &ts, ANA, words);

    assert_eq!(app.json(&["poll"])["new_replies"], 1);
    assert_eq!(app.board(None), [key(&ts)]);
    let shown = &app.json(&["show", &key(&ts)])["replies"][0];
    assert_eq!(["ts", "user", "text"].map(|field| text(&shown[field])), [&reply, ANA, words]);
}

fn channels_lists_what_can_be_watched_and_a_name_picks_one(via: Via) {
    let Connected { app, slack, mcp: _mcp } = connect(via);
    slack.add_channel("C0OPS", "ops");
    let ts = slack.post("C0OPS", BEN, "Is the deploy done?");
    app.set("channels", "#Ops");
    app.ok(&["poll"]);
    assert_eq!(column(&app.lines(&["items"]), "key"), [format!("C0OPS:{ts}")]);

    let channels = app.json(&["channels"]);
    let watched = |name| &list(&channels).iter().find(|it| it["name"] == name).unwrap()["watched"];
    assert_eq!([watched("help"), watched("ops")], [false, true]);
    assert!(app.ok(&["channels"]).contains("watched  #ops"));
}

#[test]
fn being_offline_never_looks_like_a_quiet_channel() {
    let Connected { app, slack, .. } = connect(Via::Token);
    slack.go_offline();
    let ran = app.run(&["poll"]).exits(1);
    assert!(!ran.stdout.contains("nothing new"), "{ran:?}");
    assert_eq!(app.json(&["status"])["state"], "offline");
}
