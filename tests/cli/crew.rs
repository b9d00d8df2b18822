//! The crew's commands, with the real `gh` and the real Claude Code before a scripted model.
#![cfg(unix)]

use radar_fakes::{GitHub, Model, Reply};
use serde_json::{Value, json};

use crate::harness::*;
use crate::model::*;

const CRASH: &str = "The export crashes with a null pointer error since the upgrade";

fn states(app: &App) -> Vec<String> {
    column(list(&app.json(&["crew", "runs"])), "state")
}

fn from_a_message_to_a_sent_draft(Connected { mut app, slack, .. }: Connected, model: &Model) {
    app.env.push(("PATH", "/usr/bin:/bin".into()));
    let github = GitHub::start();
    let issue = github.add_issue(REPOSITORY, 7, "Export crashes", "With a null pointer");
    app.set("gh_command", &github.gh_command());
    app.set("gh_env", &github.gh_env());
    let ts = slack.post(HELP, ANA, CRASH);
    let key = key(&ts);

    assert_eq!(app.json(&["crew", "test"])["calls_tools"], true);
    assert!(text(&app.error(1, &["crew", "work"])["hint"]).contains("crew on"));
    assert_eq!(app.json(&["crew", "on"])["destinations"][0]["is_local"], true);
    let tested = model.requests().len();
    app.ok(&["poll"]);
    assert_eq!(model.requests().len(), tested, "a poll alone wakes no agent");
    assert!(states(&app).is_empty());

    assert!(app.ok(&["crew", "work"]).contains("1 verdict"));
    let item = app.json(&["show", &key]);
    assert_eq!([&item["judged_by"], &item["priority"]], ["lead", "p1"]);
    assert_eq!(app.json(&["crew", "work"]), json!([]));

    assert_eq!(app.error(1, &["investigate", &key])["code"], "not_set_up");
    let found = app.ok(&["investigate", &key, "--repo", REPOSITORY]);
    assert!(found.contains(&format!("{issue} · open · Export crashes")), "{found}");
    assert_eq!(github.queried(), [REPOSITORY]);

    let asked = app.ok(&["ask-lead"]);
    for part in ["Hand-off for acme/app: Stream the export", &issue, "do not merge", DRAFT] {
        assert!(asked.contains(part), "{asked}");
    }
    slack.reply(HELP, &ts, BEN, "It crashes for me too, on Windows");
    app.ok(&["poll"]);
    assert_eq!(app.json(&["reanalyze"])["items"][0]["draft"], FRESH_DRAFT);

    app.ok(&["memory", "add", "Ana", "owns", "the", "export", "--topic", "people"]);
    let answer = app.ok(&["chat", "Who", "knows", "the", "export?"]);
    assert_eq!(answer, format!("Start with {key} today.\n\n  {key}  Lead: {CRASH}\n"));
    assert!(model.has_seen("Ana owns the export"));
    assert_eq!(app.json(&["why", &key])["answer"][1]["key"], key);
    assert!(app.ok(&["chat", "--history"]).contains("Who knows the export?"));

    let runs = app.json(&["crew", "runs"]);
    let jobs = ["chat", "chat", "reanalyze", "ask", "investigate", "triage"];
    assert_eq!(column(list(&runs), "job"), jobs);
    let cost = |rows: &Value| -> f64 {
        list(rows).iter().map(|row| row["usage"]["cost_usd"].as_f64().unwrap()).sum()
    };
    assert!(cost(&runs) > 0.0 && (cost(&runs) - cost(&app.json(&["crew", "spend"]))).abs() < 1e-9);

    assert!(slack.posts().is_empty());
    app.ok(&["send", &key, "--text", FRESH_DRAFT]);
    assert_eq!(slack.posts().len(), 1);
}

#[test]
fn a_message_becomes_a_sent_draft_through_an_api() {
    let (connected, model) = (connect(Via::Token), Model::start(diligent));
    for command in [&["crew", "on"][..], &["crew", "test"], &["crew", "work"], &["chat", "Hello"]] {
        assert_eq!(connected.app.error(1, command)["code"], "not_set_up");
    }
    connected.app.set("crew_runtime", "api");
    assert!(text(&connected.app.error(1, &["crew", "on"])["hint"]).contains("config set model"));
    assert_eq!(connected.app.json(&["crew", "status"])["state"], "off");
    use_api(&connected.app, &model);
    from_a_message_to_a_sent_draft(connected, &model);
}

#[test]
fn a_message_becomes_a_sent_draft_through_claude_code() {
    let (mut connected, model) = (connect(Via::Token), Model::start(diligent));
    let claude = use_claude(&mut connected.app, &model);
    from_a_message_to_a_sent_draft(connected, &model);
    wait_until("Claude Code has ended", || !claude.is_running());
}

#[test]
fn however_a_hanging_run_is_ended_no_process_is_left_and_its_items_are_judged_later() {
    let Connected { mut app, slack, .. } = connect(Via::Token);
    let model = Model::start(|_| Reply::hang());
    let claude = use_claude(&mut app, &model);
    let key = key(&slack.post(HELP, ANA, CRASH));
    app.ok(&["poll"]);
    let work: &[&str] = &["crew", "work"];
    for (command, ending, state) in [
        (work, "KILL", "interrupted"),
        (work, "TERM", "interrupted"),
        (&["ask-lead", &key], "TERM", "stopped"),
        (&["chat", "What is new?"], "INT", "stopped"),
        (&["ask-lead", &key], "stop", "stopped"),
        (work, "off", "stopped"),
    ] {
        app.ok(&["crew", "on"]);
        let waiting = app.start(command);
        wait_until("the run hangs", || model.is_hanging() && claude.is_running());
        let id = app.json(&["crew"])["active"][0]["id"].to_string();
        match ending {
            "KILL" => waiting.kill(),
            "TERM" | "INT" => drop(waiting.signal(ending).exits(1)),
            _ => {
                app.ok(&["crew", ending, &id][..if ending == "stop" { 3 } else { 2 }]);
                waiting.finish().exits(1);
            }
        }
        wait_until("Claude Code has ended", || !claude.is_running() && !model.is_hanging());
        assert_eq!(states(&app)[0], state, "{command:?} after {ending}");
    }
    model.script(diligent);
    app.ok(&["crew", "on"]);
    app.ok(work);
    assert_eq!(app.json(&["show", &key])["judged_by"], "lead");
}

#[test]
fn a_running_engine_does_the_work_that_a_command_waits_for() {
    let (Connected { app, slack, .. }, model) = (connect(Via::Token), Model::start(diligent));
    use_api(&app, &model);
    let key = key(&slack.post(HELP, ANA, CRASH));
    let engine = app.start(&["run"]);
    app.ok(&["crew", "on"]);
    wait_until("the Lead has judged", || states(&app) == ["done"]);
    assert_eq!(app.json(&["ask-lead", &key])["items"][0]["draft"], DRAFT);

    model.script(|_| Reply::text("Let me think ").then_hang());
    let chat = app.start(&["chat", "What is new?"]);
    wait_until("the first words are printed", || chat.stdout().starts_with("Let me"));
    chat.signal("INT").exits(1);
    wait_until("the engine has let go of the model", || !model.is_hanging());
    assert_eq!(states(&app), ["stopped", "done", "done"]);
    engine.signal("TERM").exits(0);
}

#[test]
fn a_crew_that_is_held_back_says_why_and_never_passes_for_idle() {
    let Connected { app, slack, .. } = connect(Via::Token);
    let model = Model::start(|_| Reply::error(401, "Incorrect API key provided"));
    use_api(&app, &model);
    let key = key(&slack.post(HELP, ANA, CRASH));
    app.ok(&["crew", "on"]);
    app.ok(&["poll"]);
    for command in ["test", "work"] {
        assert_eq!(app.error(1, &["crew", command])["code"], "logged_out");
    }
    assert!(text(&app.error(1, &["crew", "work"])["hint"]).contains("crew retry"));
    assert!(app.run(&["crew", "stop", "1"]).exits(0).stderr.contains("already ended"));
    assert_eq!(states(&app), ["failed"]);
    assert_eq!(app.json(&["status"])["agents"]["state"], "logged_out");
    assert_eq!(app.json(&["show", &key])["judged_by"], "builtin");

    model.script(diligent);
    assert_eq!(app.json(&["crew", "retry"])["state"], "on");
    app.ok(&["crew", "work"]);
    app.set("crew_daily_cap_usd", "0");
    for command in [&["crew", "work"][..], &["ask-lead", &key], &["chat", "Hello"]] {
        let error = app.error(1, command);
        assert_eq!(error["code"], "out_of_budget");
        assert!(!text(&error["hint"]).contains("crew retry"), "{error}");
    }
    assert_eq!(states(&app), ["done", "failed"]);
}
