//! A ledger and a vault of each format since 7, as that version wrote them. See `docs/upgrades.md`.
#![cfg(unix)]

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use radar_fakes::{Fixer, GitHub, Model, Reply, Request, Slack, ts_ago};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::encoder::ENCODER;
use crate::harness::*;
use crate::model::{REPOSITORY, briefing, diligent, use_api, use_claude};
use crate::upgrades::migrations;

const FIRST_STORED: usize = 7;
const FILES: [&str; 2] = ["ledger.db", "settings.vault"];

/// Commands, and the fields of their rows that neither time nor a new wording changes.
const QUESTIONS: &[(&str, &str)] = &[
    (
        "export",
        "key user_name channel_name text reactions status category priority summary judged_by \
         handled draft findings replies cluster reply_count",
    ),
    ("search certificate", "key"),
    ("snippets", "name text"),
    ("memory", "id text topic by_owner evidence"),
    ("crew runs", "id job state keys usage"),
    ("chat --history", "question answer"),
    ("session", "id title repo state mode"),
    ("session show 1", "entries"),
    ("workspaces", "name title url items"),
    ("config get channels", "value"),
    ("config get team", "value"),
    ("config get no_model_channels", "value"),
    ("config get working_hours", "value"),
    ("config get recheck_days", "value"),
    ("watch", "name text schedule paused"),
    ("watch report 1", "watch kind hits markdown"),
    ("grants --all", "id kind channel thread expires_at cap used"),
    ("replies log", "key state asked texts"),
];

fn folder(format: usize) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/fixtures/format-{format}"))
}

/// To those of the questions that `is_asked` takes.
fn answers(app: &App, is_asked: impl Fn(&str) -> bool) -> Value {
    let answer = |(command, fields): &(&str, &str)| {
        let args: Vec<&str> = command.split(' ').chain(["--json"]).collect();
        let rows = app.lines(&args).into_iter().flat_map(|line| match line {
            Value::Array(rows) => rows,
            row => vec![row],
        });
        let pick = |row: Value| -> Value {
            let field = |name| (name, row.get(name).unwrap_or_else(|| panic!("no {name}")).clone());
            fields.split_whitespace().map(field).collect()
        };
        let rows: Vec<Value> = rows.map(pick).collect();
        assert!(!rows.is_empty(), "{command} finds nothing");
        ((*command).to_owned(), rows)
    };
    QUESTIONS.iter().filter(|(command, _)| is_asked(command)).map(answer).collect()
}

/// A later version may add fields, and may change none.
#[track_caller]
fn assert_holds(found: &Value, stored: &Value, place: &str) {
    match stored {
        Value::Object(fields) => {
            for (name, value) in fields {
                assert_holds(&found[name], value, &format!("{place}/{name}"));
            }
        }
        Value::Array(rows) => {
            assert_eq!(list(found).len(), rows.len(), "{place}");
            for (number, row) in rows.iter().enumerate() {
                assert_holds(&found[number], row, &format!("{place}/{number}"));
            }
        }
        _ => assert_eq!(found, stored, "{place}"),
    }
}

/// Each table's number of rows.
fn census(app: &App, name: &str) -> serde_json::Map<String, Value> {
    // The bundle is written whatever the checks find.
    app.run(&["doctor", "--bundle", name]);
    let bundle: Value = serde_json::from_slice(&fs::read(app.path(name)).unwrap()).unwrap();
    bundle["rows"].as_object().unwrap().clone()
}

#[test]
fn every_stored_format_opens_with_all_that_it_held() {
    for format in FIRST_STORED..=migrations().len() {
        let Ok(stored) = fs::read(folder(format).join("answers.json")) else {
            panic!(
                "Format {format} has no fixture. docs/upgrades.md has the command that makes it."
            );
        };
        let stored: Value = serde_json::from_slice(&stored).unwrap();
        let mut app = App::new();
        app.env.push(("PATH", "/usr/bin:/bin".into()));
        let mut zip =
            ZipArchive::new(File::open(folder(format).join("home.zip")).unwrap()).unwrap();
        zip.extract(app.home()).unwrap();
        let was = app.sqlite().pragma_query_value(None, "user_version", |row| row.get(0));
        assert_eq!(was, Ok(format as u32));
        let found = answers(&app, |command| stored["answers"].get(command).is_some());
        assert_holds(&found, &stored["answers"], &format!("format {format}"));

        // The token is whole, and the ledger takes new work.
        let (slack, github) = (workspace(), GitHub::start());
        app.set("slack_api_url", &slack.api_url());
        app.set("gh_command", &github.gh_command());
        app.set("gh_env", &github.gh_env());
        for (table, rows) in census(&app, "bundle.json") {
            assert!(rows != 0 || stored["rows"].get(&table).is_none(), "{table} was emptied");
        }
        app.ok(&["crew", "off"]);
        let key = key(&slack.post(HELP, ANA, "Where is the changelog?"));
        app.ok(&["poll"]);
        app.ok(&["done", &key]);
        assert_eq!(app.json(&["doctor"])["ok"], true);
        let broken = app.sqlite().prepare("PRAGMA foreign_key_check").unwrap().exists([]);
        assert_eq!(broken, Ok(false));
    }
}

fn workspace() -> Slack {
    let slack = Slack::start();
    for (id, name) in [(HELP, "help"), ("C0OPS", "ops")] {
        slack.add_channel(id, name);
    }
    slack.add_user(ANA, "Ana");
    slack.add_user(BEN, "Ben");
    slack
}

#[test]
#[ignore = "writes tests/fixtures"]
fn store_the_fixture_of_this_format() {
    let folder = folder(migrations().len());
    assert!(!folder.exists(), "{folder:?} is there, and a released format's never changes");
    let (mut app, slack) = (App::new(), workspace());
    app.set("slack_api_url", &slack.api_url());
    let report = triage_a_day(&app, &slack);
    follow_a_topic(&app, &slack);
    work_with_agents(&mut app, &slack, &report);
    // A hit that no run and no notification has taken yet.
    slack.post("C0OPS", BEN, "That plan needs a review");
    app.ok(&["poll"]);

    let rows = census(&app, "bundle.json");
    let empty: Vec<_> = rows.iter().filter(|(_, rows)| **rows == 0).collect();
    assert!(empty.is_empty(), "add steps that fill {empty:?}");
    let stored = json!({"answers": answers(&app, |_| true), "rows": rows});
    assert!(!app.home().join("ledger.db-wal").exists());
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let ledger = String::from_utf8_lossy(&fs::read(app.ledger()).unwrap()).into_owned();
    assert!(
        !ledger.contains(checkout.to_str().unwrap()),
        "it names the folder that it was made in"
    );
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("answers.json"), format!("{stored:#}\n")).unwrap();
    let mut zip = ZipWriter::new(File::create(folder.join("home.zip")).unwrap());
    for name in FILES {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o600)).unwrap();
        zip.write_all(&fs::read(app.home().join(name)).unwrap()).unwrap();
    }
    zip.finish().unwrap();
}

/// Gives the key of a report that has a repeat.
fn triage_a_day(app: &App, slack: &Slack) -> String {
    const CRASH: &str = "The CSV export crashes with OutOfMemoryError on large projects";
    for (key, value) in [
        ("slack_token", Slack::TOKEN),
        ("channels", "#help, #ops"),
        ("digest_schedule", "none"),
        ("team", "Ben"),
        ("no_model_channels", "#ops"),
        ("working_hours", "Mon-Fri 9-17"),
        ("recheck_days", "9"),
        ("muted_patterns", "nightly build"),
    ] {
        app.set(key, value);
    }
    let post = |minutes: u64, user, text| {
        slack.post_at(HELP, &ts_ago(Duration::from_secs(minutes * 60)), user, text)
    };
    slack.add_user("U0CY", "Cy");
    let report = post(200, ANA, CRASH);
    post(150, "U0CY", "For us too the CSV export crashes with OutOfMemoryError on large projects");
    let question = post(100, ANA, "How do I rotate the signing certificate? 証明書 🔑");
    post(80, BEN, "The nightly build mentions bug 4711");
    let wish = post(60, "U0CY", "It would be nice to have a dark mode");
    slack.reply(HELP, &report, BEN, "Which version is that?");
    slack.react(HELP, &report, BEN, "eyes");
    slack.post("C0OPS", BEN, "Who has the key to the rack?");
    app.ok(&["poll"]);
    app.ok(&["purge", "--channel", "ops", "--yes"]);
    app.ok(&["send", &key(&question), "--text", "Under Settings, then Keys."]);
    app.ok(&["label", &key(&wish), "--priority", "p1"]);
    app.ok(&["done", &key(&wish)]);
    app.ok(&["snippets", "add", "thanks", "Thank you for the report."]);
    app.ok(&["digest", "--deliver"]);

    let entry = json!({"user": "U0GONE", "text": "Is there an API?", "status": "resolved", "summary": "API"});
    let original =
        json!({"schema": 1, "channels": {HELP: {}}, "items": {key(&export_ts(0)): entry}});
    fs::write(app.path("ledger.json"), original.to_string()).unwrap();
    key(&report)
}

fn work_with_agents(app: &mut App, slack: &Slack, report: &str) {
    let (model, github) = (Model::start(remembering), GitHub::start());
    let hosted = github.host(REPOSITORY);
    github.add_issue(REPOSITORY, 7, "Export crashes", "On large projects");
    use_api(app, &model);
    app.env.push(("PATH", "/usr/bin:/bin".into()));
    app.set("gh_command", &linked(app, Path::new(&github.gh_command())));
    app.set("gh_env", &github.gh_env());
    app.ok(&["crew", "on"]);
    app.ok(&["investigate", report, "--repo", REPOSITORY]);
    app.ok(&["ask-lead", report]);
    app.ok(&["chat", "What", "is", "new?"]);
    app.ok(&["memory", "add", "Ana owns the export", "--topic", "people"]);
    app.ok(&["crew", "off"]);

    model.script(Fixer::default().script());
    let _claude = use_claude(app, &model);
    app.set("clones", &format!("{REPOSITORY}={}", hosted.clone.display()));
    slack.post(HELP, BEN, &format!("<@{}> can you approve the release?", Slack::OWNER));
    app.ok(&["poll"]);
    let engine = app.start_engine();
    app.ok(&["dispatch", report, "--mode", "full"]);
    wait_until("the fix is made", || {
        !["queued", "working"].contains(&text(&app.json(&["session"])[0]["state"]))
    });
    assert_eq!(app.json(&["session"])[0]["state"], "idle");
    write_under_grants(app, slack, &model);
    engine.signal("TERM").exits(0);

    // A run that leaves its items unjudged, last, since a change of runtime forgets that.
    ["claude_command", "claude_env"].iter().for_each(|key| app.set(key, ""));
    use_api(app, &model);
    model.script(|_| Reply::text("I judge nothing."));
    app.ok(&["crew", "on"]);
    slack.post(HELP, ANA, "Why is the upload so slow today?");
    app.ok(&["poll"]);
    app.run(&["crew", "work"]);
    app.set("encoder", &linked(app, &ENCODER));
    app.ok(&["import", "ledger.json"]);
    // These name files of the machine that made it.
    ["encoder", "clones", "gh_command", "gh_env"].iter().for_each(|key| app.set(key, ""));
}

fn write_under_grants(app: &App, slack: &Slack, model: &Model) {
    app.ok(&["session", "join", "#help", "--allow", "Ana"]);
    let reply = json!({"reason": "Known", "action": "reply", "messages": ["On Fridays."], "reaction": "none", "images": []});
    model.script(move |request| match request.system.contains("automatic replies") {
        true => Reply::json(reply.clone()),
        false => Reply::text("Done."),
    });
    use_api(app, model);
    app.ok(&["crew", "on"]);
    app.ok(&["replies", "set", "#help", "mentioned"]);
    slack.post(HELP, ANA, &format!("<@{}> when do we ship?", Slack::OWNER));
    app.ok(&["poll"]);
    wait_until("it is answered", || app.json(&["replies", "log"])[0]["state"] == "sent");
    app.ok(&["crew", "off"]);
}

fn follow_a_topic(app: &App, slack: &Slack) {
    let plan = json!({"id": "plan", "type": "text", "terms": ["plan"]});
    let watch =
        json!({"name": "plans", "globalMatchers": [plan], "onHit": ["board", "notification"]});
    app.pipe(watch.to_string(), &["watch", "add", "-"]).exits(0);
    slack.post(HELP, ANA, "My plan is to ship on Friday");
    app.ok(&["poll"]);
    app.ok(&["watch", "run", "plans"]);
}

/// The work log quotes settings, and is not to name the checkout.
fn linked(app: &App, path: &Path) -> String {
    let link = app.path("").join(path.file_name().unwrap());
    std::os::unix::fs::symlink(path, &link).unwrap();
    link.display().to_string()
}

fn remembering(request: &Request) -> Reply {
    const TOOL: &str = "slack_radar_remember";
    let key = briefing(request)["items"][0]["key"].clone();
    if request.offers(TOOL) && key.is_string() && request.result_of(TOOL).is_none() {
        let text = "The CSV export crashes on large projects.";
        return Reply::call(TOOL, json!({"text": text, "topic": "product", "key": key}));
    }
    diligent(request)
}
