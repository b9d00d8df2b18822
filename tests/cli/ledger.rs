//! Importing, reading and acting on items: all that needs no Slack.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::*;

const QUESTION: &str = "How do I rotate the signing certificate?";
const BUG: &str = "The importer crashes with an error when the file is empty";
const THANKS: &str = "Thanks everyone, have a nice weekend!";

#[test]
fn the_real_export_is_stored_and_triaged_whole_and_only_once() {
    let Some(export) = radar_fakes::shared_data("dev-export") else { return };
    let app = App::new();
    let first = app.json(&["import", export.to_str().unwrap()]);
    let number = |value: &Value| value.as_u64().unwrap();
    let skipped: u64 = list(&first["skipped"]).iter().map(|it| number(&it["count"])).sum();
    assert_eq!(first["messages"], 7806);
    assert_eq!(number(&first["stored"]) + number(&first["known"]) + skipped, 7806);

    let items = app.lines(&["items"]);
    let replies: u64 = items.iter().map(|item| number(&item["reply_count"])).sum();
    assert_eq!(first["new_items"], BTreeSet::from_iter(column(&items, "key")).len());
    assert_eq!(first["new_replies"], replies);
    assert!(items.iter().all(|item| item["judged_by"] == "builtin" && item["status"] != "new"));
    assert!(!app.board(None).is_empty());
    assert_eq!(items[0]["workspace"], "dev-export");

    let second = app.json(&["import", export.to_str().unwrap()]);
    assert_eq!((&second["stored"], &second["known"]), (&json!(0), &first["stored"]));
    assert!(app.lines(&["items"]) == items, "the second import changed an item");
}

#[test]
fn a_zip_gives_the_same_items_as_its_folder() {
    let (unpacked, zipped) = (App::new(), App::new());
    unpacked.import(&[QUESTION, BUG]);
    let mut zip = zip::ZipWriter::new(std::fs::File::create(zipped.path("export.zip")).unwrap());
    for name in ["channels.json", "users.json", "help/2025-01-06.json"] {
        zip.start_file(format!("Export/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&std::fs::read(unpacked.path("export").join(name)).unwrap()).unwrap();
    }
    zip.finish().unwrap();

    assert!(zipped.ok(&["import", "export.zip"]).contains("2 stored"));
    assert_eq!(zipped.lines(&["items"]), unpacked.lines(&["items"]));
}

#[test]
fn items_needs_and_show_have_the_fields_that_scripts_rely_on() {
    let app = App::new();
    let keys = app.import(&[QUESTION]);
    let link = "https://acme.slack.com/archives/C0HELP/p1736150400000100";
    for item in [app.lines(&["items"]).remove(0), app.lines(&["show", link]).remove(0)] {
        let expected = json!({
            "key": keys[0], "channel": HELP, "ts": "1736150400.000100", "user": "U0P0",
            "text": QUESTION, "status": "triaged", "category": "question", "summary": QUESTION,
            "judged_by": "builtin", "possibly_resolved": false, "reply_count": 0, "cluster": null,
        });
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(item.get(field), Some(value), "{field}");
        }
        assert!(text(&item["priority"]).starts_with('p'));
        assert!(text(&item["permalink"]).ends_with("/archives/C0HELP/p1736150400000100"));
    }
    let needs = app.lines(&["needs"]).remove(0);
    assert_eq!(column(list(&needs["groups"]), "id"), ["decide", "yours", "unanswered", "repeats"]);
    let unanswered = &needs["groups"][2];
    assert_eq!(unanswered["total"], 1);
    assert_eq!(unanswered["rows"][0]["action"], "reply");
    assert!(needs["count"].is_u64() && unanswered["rows"][0]["reason"].is_string());
}

#[test]
fn filters_repeat_or_take_commas_in_any_case() {
    let app = App::new();
    let keys = app.import(&[QUESTION, BUG, THANKS]);
    app.ok(&["label", &keys[1], "--category", "Bug Report", "--priority", "P0"]);
    app.ok(&["label", &keys[2], "--category", "noise"]);
    for (args, found) in [
        (&["items"][..], &[2, 1, 0][..]),
        (&["items", "--limit", "2"], &[2, 1]),
        (&["items", "--limit", "0"], &[]),
        (&["items", "--category", "Question, bug_report,"], &[1, 0]),
        (&["items", "--category", "question", "--category", "noise"], &[2, 0]),
        (&["items", "--status", "open", "--channel", "#Help"], &[1, 0]),
        (&["items", "--priority", "p0", "--channel", HELP], &[1]),
        (&["search", "CERTIFICATE", "signing"], &[0]),
        (&["search", "weekend", "--status", "open"], &[]),
        (&["search", "NEAR(\"a OR * -"], &[]),
    ] {
        let expected: Vec<_> = found.iter().map(|&index| keys[index].clone()).collect();
        assert_eq!(column(&app.lines(args), "key"), expected, "{args:?}");
    }
}

#[test]
fn items_has_no_cap_search_stops_at_fifty_and_a_closed_pipe_is_no_error() {
    let app = App::new();
    let texts: Vec<_> = (0..1200).map(|number| format!("Build {number} is ready")).collect();
    let mut keys = app.import(&texts);
    keys.reverse();
    assert_eq!(column(&app.lines(&["items"]), "key"), keys);
    assert_eq!(app.lines(&["items", "--limit", "501"]).len(), 501);
    assert_eq!(app.lines(&["search", "build"]).len(), 50);
    assert_eq!(app.ok(&["items", "--csv"]).lines().count(), 1201);

    let mut command = app.command(BINARY);
    command.arg("items").stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn csv_cells_stay_text_in_a_spreadsheet() {
    let app = App::new();
    app.import(&["=SUM(1,2)", "+1 to that", "007", "1/2", "a \"b\";=c\nd"]);
    let csv = app.ok(&["items", "--csv"]);
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    let cells: Vec<_> = rows.iter().map(|row| row["text"].as_str()).collect();
    assert_eq!(cells, ["a \"b\";=c\nd", "'1/2", "'007", "'+1 to that", "'=SUM(1,2)"]);
    assert_eq!(rows[4]["ts"], "'1736150400.000100");
    assert_eq!(rows[4]["key"], "C0HELP:1736150400.000100");
}

#[test]
fn each_act_takes_a_row_off_and_both_undo_and_reopen_bring_it_back() {
    let app = App::new();
    let keys = app.import(&[QUESTION]);
    for (act, status) in
        [("done", "triaged"), ("ignore", "triaged"), ("snooze", "triaged"), ("resolve", "resolved")]
    {
        for back in [&["undo"][..], &["reopen", &keys[0]]] {
            assert!(app.ok(&[act, &keys[0]]).starts_with("1 item"));
            assert_eq!(app.board(None), [""; 0], "{act}");
            assert_eq!(app.json(&["show", &keys[0]])["status"], status);
            app.ok(back);
            assert_eq!(app.board(None), keys, "{act}, then {back:?}");
        }
    }
}

#[test]
fn an_earlier_act_is_undone_by_its_number() {
    let app = App::new();
    let keys = app.import(&[QUESTION, BUG]);
    let number = app.json(&["label", &keys[0], "--priority", "p0"])["undo"].to_string();
    assert_eq!(app.json(&["show", &keys[0]])["judged_by"], "owner");
    app.ok(&["done", &keys[1]]);

    assert_eq!(app.json(&["undo", &number])["keys"], json!([keys[0]]));
    assert_eq!(app.json(&["show", &keys[0]])["judged_by"], "builtin");
    assert_eq!(app.json(&["show", &keys[1]])["handled"], "done");
}

#[test]
fn a_snooze_ends_when_it_was_told_to_or_at_nine_tomorrow() {
    let app = App::new();
    let keys = app.import(&[QUESTION]);
    let until = |flags: &[&str]| {
        app.ok(&[&["snooze", &keys[0]], flags].concat());
        let until = app.json(&["show", &keys[0]])["snoozed_until"].clone();
        chrono::DateTime::parse_from_rfc3339(text(&until)).unwrap().to_utc()
    };
    let now = chrono::Utc::now();
    assert_eq!((until(&["--for", "3d"]) - now + chrono::TimeDelta::seconds(1)).num_hours(), 72);
    let day = (now + chrono::Days::new(30)).format("%F 14:30").to_string();
    assert_eq!(until(&["--until", &day]).format("%F %R").to_string(), day);
    // Windows has no TZ variable.
    assert!(cfg!(windows) || until(&[]).format("%R").to_string() == "09:00");
}

#[test]
fn done_on_a_repeats_row_covers_its_members() {
    let app = App::new();
    let keys = app.import(&[
        "Feature request: please add a dark mode theme to the billing dashboard",
        "Could you add a dark mode theme to the billing dashboard? Feature request",
        "Please add a dark mode theme to the billing dashboard, it would be great",
    ]);
    app.ok(&["label", &keys[0], &keys[1], &keys[2], "--category", "feature-request"]);
    let rows = app.board(Some("repeats"));
    assert_eq!(rows.len(), 1);

    assert!(app.ok(&["done", &rows[0]]).starts_with("3 items"));
    assert_eq!(column(&app.lines(&["items"]), "handled"), ["done"; 3]);
    assert_eq!(app.board(None), [""; 0]);
}

#[test]
fn the_digest_status_and_doctor_are_text_unless_json_is_asked_for() {
    let app = App::new();
    assert_eq!(app.json(&["status"])["state"], "not_connected");
    let keys = app.import(&[BUG]);
    app.ok(&["label", &keys[0], "--priority", "p0"]);

    assert_eq!(column(list(&app.json(&["digest"])["entries"]), "key"), keys);
    assert!(app.ok(&["digest"]).contains(&format!("p0  {BUG}")));
    assert_eq!(app.json(&["status"])["item_count"], 1);
    assert!(app.ok(&["status"]).contains("#help: 1 item"));
    assert!(app.run(&["doctor"]).stdout.starts_with("ok  "));
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_terminal_views_are_readable_and_slack_text_cannot_steer_it() {
    let app = App::new();
    let message = "How do I \u{1b}]0;title\u{7}reset \u{9b}2Jmy \u{202e}password?\rok";
    let keys = app.import(&[message]);
    app.ok(&["label", &keys[0], "--priority", "p0"]);
    let show = format!("show {}", keys[0]);
    for (args, expected) in [
        ("needs", "Needs a decision (1)"),
        (&show, "Ana · Mon 2025-01-06 08:00"),
        ("needs --json", "{\"count\":1"),
        ("digest", "p0  How do I"),
        ("items", "\"key\""),
        ("items --csv", "\"key\""),
    ] {
        // `script` lends the command a terminal.
        let mut command = app.command("/usr/bin/script");
        command.args(["-qec", &format!("\"$RADAR\" {args}"), "/dev/null"]).env("RADAR", BINARY);
        let screen = String::from_utf8(command.output().unwrap().stdout).unwrap();
        assert!(screen.contains(expected) && screen.contains("How do I"), "{args}: {screen}");
        let steers = ['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}', '\r'];
        assert!(!screen.replace("\r\n", "\n").contains(steers), "{args}: {screen:?}");
    }
}
