//! Exports, backups, purges and retention.

use std::fs;
use std::time::Duration;

use radar_fakes::{Fault, Slack, ts_ago};
use serde_json::{Value, json};

use crate::harness::*;

const QUESTION: &str = "How do I rotate the signing certificate?";
const REPORT: &str = "The invoice export crashes with a timeout on large accounts";
const OPS: &str = "C0OPS";
const POST: &str = "chat.postMessage";

fn days_ago(days: u64) -> String {
    ts_ago(Duration::from_secs(days * 86_400))
}

fn stored(app: &App) -> Vec<String> {
    column(&app.lines(&["items"]), "key")
}

fn is_in_a_file(app: &App, word: &str) -> bool {
    let has = |path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).contains(word);
    tree(&app.home()).into_iter().any(has)
}

fn names_in(app: &App, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(app.path(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[track_caller]
fn assert_private(_path: std::path::PathBuf) {
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&_path.metadata().unwrap()) & 0o777, 0o600);
}

/// A reply that Slack refuses stays as the item's draft.
fn leave_draft(app: &App, slack: &Slack, key: &str, text: &str) {
    slack.fail(POST, Fault::error("restricted_action"));
    app.run(&["send", key, "--text", text]).exits(1);
    assert_eq!(app.json(&["show", key])["draft"], text);
}

/// Watches `#help` and `#ops`, 60 days back.
fn two_channels() -> (App, Slack) {
    let Connected { app, slack, .. } = connect(Via::Token);
    slack.add_channel(OPS, "ops");
    app.set("channels", "C0HELP, C0OPS");
    app.set("backfill_hours", "1440");
    app.set("recheck_days", "30");
    (app, slack)
}

#[test]
fn an_export_has_replies_verdicts_marks_and_drafts() {
    let Connected { app, slack, .. } = connect(Via::Token);
    let ts = slack.post(HELP, ANA, QUESTION);
    let reply = slack.reply(HELP, &ts, BEN, "Same *here*\u{9b}");
    slack.post(HELP, BEN, REPORT);
    app.ok(&["poll"]);
    leave_draft(&app, &slack, &key(&ts), "=Open Settings");
    app.ok(&["label", &key(&ts), "--priority", "p1"]);
    app.ok(&["done", &key(&ts)]);

    let printed = app.ok(&["export"]);
    assert!(!printed.contains('\u{9b}'));
    let lines = json_lines(&printed);
    assert_eq!(column(&lines, "text"), [REPORT, QUESTION]);
    let fields = ["priority", "judged_by", "handled", "draft"].map(|field| text(&lines[1][field]));
    assert_eq!(fields, ["p1", "owner", "done", "=Open Settings"]);
    let replies = list(&lines[1]["replies"]);
    let fields = ["ts", "user_name", "text"].map(|field| text(&replies[0][field]));
    assert_eq!((replies.len(), fields), (1, [&*reply, "Ben", "Same *here*\u{9b}"]));

    for filter in [["--priority", "p1"], ["--search", "certificate"]] {
        assert_eq!(app.lines(&["export", "-", filter[0], filter[1]]), lines[1..]);
    }
    let saved = app.json(&["export", "all.jsonl"]);
    assert_eq!((&saved["items"], &saved["bytes"]), (&json!(2), &json!(printed.len())));
    assert_eq!(fs::read_to_string(app.path("all.jsonl")).unwrap(), printed);
    assert_private(app.path("all.jsonl"));

    let csv = app.ok(&["items", "--csv"]);
    assert!(csv.ends_with(",\"'=Open Settings\"\n"), "{csv}");
    assert_eq!(app.ok(&["export", "--format", "CSV"]), csv);
    for args in [&["a.CSV"][..], &["b.txt", "--csv"], &["c.jsonl", "--format", "csv"]] {
        app.ok(&[&["export"], args].concat());
        assert_eq!(fs::read_to_string(app.path(args[0])).unwrap(), csv);
    }
}

#[test]
fn an_export_crosses_pages_and_stops_at_its_limit() {
    let app = App::new();
    assert_eq!(app.ok(&["export", "--csv"]).lines().count(), 1);
    let mut keys = app.import(&(0..450).map(|n| format!("Note {n}")).collect::<Vec<_>>());
    keys.reverse();
    assert_eq!(column(&app.lines(&["export"]), "key"), keys);
    for limit in [0, 200, 401] {
        let lines = app.lines(&["export", "--limit", &limit.to_string()]);
        assert_eq!(column(&lines, "key"), keys[..limit]);
    }
}

#[test]
fn no_copy_replaces_a_file_unasked_or_the_ledger_at_all() {
    let app = App::new();
    let keys = app.import(&[QUESTION]);
    fs::create_dir(app.path("out")).unwrap();
    let mut own = vec!["home/ledger.db", "out/../home/ledger.db-wal", "home/settings.vault"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(app.path("home/ledger.db"), app.path("link")).unwrap();
        own.push("link");
    }
    for command in ["export", "backup"] {
        fs::write(app.path("out/mine"), "mine").unwrap();
        assert!(text(&app.error(2, &[command, "out/mine"])["hint"]).contains("--force"));
        assert_eq!(fs::read(app.path("out/mine")).unwrap(), b"mine");
        app.ok(&[command, "out/mine", "--force"]);
        assert!(fs::read(app.path("out/mine")).unwrap().len() > 100);
        assert_private(app.path("out/mine"));
        for path in &own {
            assert!(text(&app.error(2, &[command, path, "--force"])["message"]).contains("own"));
        }
        assert!(text(&app.error(1, &[command, "nowhere/copy"])["message"]).contains("nowhere"));
    }
    app.error(2, &["export", "out/sheet.xlsx"]);
    app.error(2, &["export", "out"]);
    app.error(1, &["export", "out/some", "--channel", "unheard-of"]);
    assert_eq!(names_in(&app, "out"), ["mine"]);
    assert_eq!(stored(&app), keys);
}

#[cfg(unix)]
#[test]
fn a_copy_that_does_not_fit_leaves_the_earlier_one() {
    let app = App::new();
    app.import(&vec![QUESTION.repeat(20); 300]);
    fs::create_dir(app.path("out")).unwrap();
    fs::write(app.path("out/copy"), "earlier").unwrap();
    for command in ["export", "backup"] {
        let stderr = app.run_cramped(200, &[command, "out/copy", "--force"]).exits(1).stderr;
        assert!(stderr.contains("out/copy") || stderr.contains("The backup"), "{stderr}");
        assert_eq!(names_in(&app, "out"), ["copy"]);
        assert_eq!(fs::read(app.path("out/copy")).unwrap(), b"earlier");
    }
}

#[test]
fn a_backup_made_in_mid_poll_restores_and_the_next_poll_fetches_the_rest() {
    let Connected { app, slack, .. } = connect(Via::Token);
    let first = slack.post(HELP, ANA, QUESTION);
    app.ok(&["poll"]);
    app.ok(&["done", &key(&first)]);
    (0..30).for_each(|n| drop(slack.post(HELP, BEN, &format!("Note {n}"))));
    slack.set_page_cap(10);
    slack.fail("conversations.history", Fault::hang().nth(2));
    let engine = app.start(&["poll"]);
    slack.wait_for_hang();
    fs::create_dir(app.path("backups")).unwrap();
    let saved = app.json(&["backup", "backups"]);
    // That page is only in the write-ahead log so far.
    assert_eq!(saved["items"], 11);
    slack.release();
    engine.finish().exits(0);
    let all = stored(&app);
    assert_eq!((all.len(), names_in(&app, "backups").len()), (31, 1));
    let copy = fs::read(text(&saved["path"])).unwrap();
    assert!(!String::from_utf8_lossy(&copy).contains(Slack::TOKEN));

    assert_eq!(app.json(&["restore", text(&saved["path"])])["items"], 11);
    assert_eq!(stored(&app).len(), 11);
    assert_eq!(app.lines(&["search", "certificate"])[0]["handled"], "done");
    assert_eq!(app.json(&["poll"])["new_items"], 20);
    assert_eq!(stored(&app), all);
    app.ok(&["doctor"]);
}

#[test]
fn a_purge_previews_and_then_leaves_no_trace_while_the_engine_runs() {
    let (app, slack) = two_channels();
    let words = ["zqxplumbus", "yjkfleeb", "wvhgrumbo", "xkqschleem"];
    let ts = slack.post(OPS, ANA, &format!("The {} export crashes with a timeout", words[0]));
    slack.reply(OPS, &ts, BEN, &format!("{} {}", "So does mine. ".repeat(900), words[1]));
    let edited = slack.post(OPS, ANA, &format!("Where is the {}?", words[2]));
    let kept = slack.post(HELP, ANA, QUESTION);
    app.ok(&["poll"]);
    slack.edit(OPS, &edited, "Never mind");
    app.ok(&["poll"]);
    let gone = format!("{OPS}:{ts}");
    leave_draft(&app, &slack, &gone, words[3]);
    app.ok(&["label", &gone, &key(&kept), "--priority", "p1"]);
    app.ok(&["resolve", &format!("{OPS}:{edited}")]);
    app.set("paused", "yes");
    let engine = app.start(&["run"]);
    wait_until("it runs", || app.json(&["status"])["engine_running"] == true);
    app.ok(&["digest", "--deliver"]);

    let preview = app.json(&["purge", "--channel", "#Ops"]);
    let counts = |report: &Value| ["items", "open", "drafts"].map(|field| report[field].clone());
    assert_eq!(
        (counts(&preview), &preview["deleted"]),
        ([2, 1, 1].map(Value::from), &json!(false))
    );
    let shown = app.ok(&["purge", "--channel", "ops"]);
    assert!(shown.contains("2  #ops in Acme (1 open)") && shown.contains("--yes"), "{shown}");
    assert_eq!(stored(&app).len(), 3);
    // The index leaves out the start that a word shares with the one before it.
    assert!([0, 1, 3].iter().all(|at| is_in_a_file(&app, &words[*at][2..])));

    assert_eq!(counts(&app.json(&["purge", "--channel", "ops", "--yes"])), counts(&preview));
    for word in words {
        assert!(!is_in_a_file(&app, &word[2..7]), "{word}");
    }
    drop(engine);
    assert_eq!(stored(&app), [key(&kept)]);
    assert_eq!(app.json(&["status"])["item_count"], 1);
    assert_eq!(app.lines(&["search", "certificate"]).len(), 1);
    assert_eq!(app.json(&["undo"])["keys"], json!([key(&kept)]));
    app.ok(&["doctor"]);
}

#[test]
fn a_purged_item_stays_away_until_its_thread_has_a_new_reply() {
    let (app, slack) = two_channels();
    slack.add_channel("C0FAR", "far");
    let ts = slack.post(HELP, ANA, QUESTION);
    slack.broadcast(HELP, &ts, BEN, "I wonder too");
    slack.post(HELP, BEN, REPORT);
    slack.post("C0FAR", BEN, &format!("<@{}> can you look at this?", Slack::OWNER));
    app.ok(&["poll"]);
    assert_eq!(app.json(&["purge", "--channel", "help,far", "--yes"])["items"], 3);

    slack.clear_calls();
    assert_eq!(app.json(&["poll"])["new_items"], 0);
    assert!(!slack.calls_to("search.messages").is_empty());
    assert_eq!(stored(&app), [""; 0]);
    let status = app.json(&["status"]);
    assert_eq!((&status["complete"], &status["coverage"][0]["gaps"]), (&json!(true), &json!([])));

    slack.reply(HELP, &ts, ANA, "It is broken again: the upload fails with error 500");
    let new = slack.post(HELP, BEN, "Is the deploy done?");
    app.ok(&["poll"]);
    assert_eq!(stored(&app), [key(&new), key(&ts)]);
    let shown = app.json(&["show", &key(&ts)]);
    assert_eq!((text(&shown["text"]), list(&shown["replies"]).len()), (QUESTION, 2));
}

#[test]
fn a_purge_in_mid_poll_fails_no_channel() {
    let Connected { app, slack, .. } = connect(Via::Token);
    let ts = slack.post(HELP, ANA, QUESTION);
    slack.reply(HELP, &ts, BEN, "I wonder too");
    slack.fail("conversations.replies", Fault::hang());
    let poll = app.start(&["poll"]);
    slack.wait_for_hang();
    assert_eq!(app.json(&["purge", "--channel", "help", "--yes"])["items"], 1);
    slack.release();
    poll.finish().exits(0);
    app.ok(&["poll"]);
    assert_eq!(stored(&app), [""; 0]);
}

/// Old items that are closed, open and closed with a draft, and one with a recent reply.
fn aged() -> (App, Slack, [String; 4]) {
    let (app, slack) = two_channels();
    let texts = ["Where is the zqxplumbus?", QUESTION, REPORT, "Is the deploy done?"];
    let ts = [0, 1, 2, 3].map(|at| slack.post_at(HELP, &days_ago(25 - at as u64), ANA, texts[at]));
    slack.reply_at(HELP, &ts[3], &days_ago(2), BEN, "Not yet");
    app.ok(&["poll"]);
    let keys = ts.map(|ts| key(&ts));
    leave_draft(&app, &slack, &keys[2], "We are on it");
    app.ok(&["resolve", &keys[0], &keys[2], &keys[3]]);
    (app, slack, keys)
}

#[test]
fn by_age_open_items_and_drafts_stay_unless_they_are_asked_for() {
    let (app, _slack, [_, open, draft, recent]) = aged();
    assert_eq!(app.json(&["purge", "--before", "2020-01-01", "--yes"])["items"], 0);
    assert_eq!(app.json(&["purge", "--older-than", "10d", "--channel", "ops"])["items"], 0);
    let report = app.json(&["purge", "--older-than", "10 Days", "--yes"]);
    assert_eq!([&report["items"], &report["kept_open"]], [1, 2]);
    assert_eq!(stored(&app), [&*recent, &draft, &open]);
    app.ok(&["purge", "--older-than", "10d", "--include-open", "--yes"]);
    app.ok(&["poll"]);
    assert_eq!(stored(&app), [recent]);
}

#[test]
fn retention_takes_only_old_closed_items_and_once_a_day() {
    let (app, _slack, [_, open, draft, recent]) = aged();
    app.ok(&["poll"]);
    assert_eq!(stored(&app).len(), 4);
    app.set("retention_days", "10");
    app.ok(&["poll"]);
    assert_eq!(stored(&app), [&*recent, &draft, &open]);
    assert!(is_in_a_file(&app, "Retention of 10 days removed 1 item from #help."));
    assert_eq!(app.ok(&["search", "zqxplumbus"]), "");

    app.ok(&["resolve", &open]);
    app.ok(&["poll"]);
    assert_eq!(stored(&app).len(), 3);
    app.set("retention_days", "11");
    app.ok(&["poll"]);
    assert_eq!(stored(&app), [recent, draft]);
}

#[test]
fn an_unsettled_send_keeps_its_item() {
    let Connected { app, slack, .. } = connect(Via::Token);
    let ts = slack.post(HELP, ANA, QUESTION);
    app.ok(&["poll"]);
    slack.fail(POST, Fault::hang().after_effect());
    let sending = app.start(&["send", &key(&ts), "--text", "In Settings."]);
    slack.wait_for_hang();
    sending.kill();
    slack.release();
    let purge = ["purge", "--channel", "help", "--include-open", "--yes"];
    let report = app.json(&purge);
    assert_eq!([&report["items"], &report["kept_sending"]], [0, 1]);
    app.ok(&["poll"]);
    assert_eq!(app.json(&purge)["items"], 1);
}

#[test]
fn a_cluster_outlives_its_first_item_and_still_gathers_repeats() {
    let (app, slack) = two_channels();
    let clusters =
        || app.lines(&["items"]).iter().map(|it| it["cluster"].as_i64()).collect::<Vec<_>>();
    let report = |channel, user| {
        slack.post(channel, user, REPORT);
        app.ok(&["poll"]);
    };
    report(OPS, ANA);
    report(HELP, BEN);
    assert!(matches!(clusters()[..], [Some(one), Some(other)] if one == other));
    app.ok(&["purge", "--channel", "ops", "--yes"]);
    assert_eq!(clusters(), [None]);

    report(OPS, ANA);
    report(OPS, "U0CY");
    app.ok(&["purge", "--channel", "help", "--yes"]);
    report(HELP, BEN);
    let all = clusters();
    assert!(all[0].is_some() && all == [all[0]; 3], "{all:?}");
}

#[test]
fn a_purge_that_is_unclear_deletes_nothing() {
    let app = App::new();
    let keys = app.import(&[QUESTION]);
    for (status, args) in [
        (2, &[][..]),
        (2, &["--channel", ""]),
        (2, &["--workspace", ""]),
        (2, &["--older-than", "3m"]),
        (2, &["--older-than", "90"]),
        (2, &["--older-than", "0"]),
        (2, &["--before", "01/02/2026"]),
        (2, &["--before", "2026-01-31", "--older-than", "1d"]),
        (2, &["--workspace", "unheard-of"]),
        (1, &["--channel", "help,unheard-of"]),
    ] {
        app.error(status, &[&["purge", "--yes", "--include-open"], args].concat());
    }
    assert_eq!(stored(&app), keys);
}
