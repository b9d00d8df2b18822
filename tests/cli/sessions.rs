//! Coding sessions from the command line, with real agents, git and `gh` and a scripted model.
#![cfg(unix)]

use radar_fakes::{AcpAgent, ClaudeCode, Fixer, GitHub, Hosted, Model, Reply};
use serde_json::Value;

use crate::harness::*;
use crate::model::{REPOSITORY, use_claude};

const CRASH: &str = "The export crashes with a null pointer error since the upgrade";
const PULL: &str = "https://github.com/acme/app/pull/1";

/// Gives the app a clone, and Ana's report. The key is the report's.
pub fn reported(Connected { app, slack, .. }: &Connected, github: &GitHub) -> (String, Hosted) {
    let hosted = github.host(REPOSITORY);
    app.set("gh_command", &github.gh_command());
    app.set("gh_env", &github.gh_env());
    app.set("clones", &format!("{REPOSITORY}={}", hosted.clone.display()));
    let ts = slack.post(HELP, ANA, CRASH);
    app.ok(&["poll"]);
    (key(&ts), hosted)
}

/// Waits until the one session needs the owner or is over, which must be in this state.
#[track_caller]
pub fn ends(app: &App, state: &str) -> Value {
    let read = || app.json(&["session", "show", "1"]);
    wait_until("the session rests", || {
        !["queued", "working"].contains(&text(&read()["session"]["state"]))
    });
    let mut transcript = read();
    assert_eq!(transcript["session"]["state"], state, "{transcript:#}");
    transcript["session"].take()
}

fn goes_on_after_a_kill(connected: Connected, model: &Model, agent: &ClaudeCode) {
    let (Connected { app, slack, .. }, github) = (&connected, GitHub::start());
    let (key, hosted) = reported(&connected, &github);
    let preview = app.ok(&["dispatch", &key, "--preview"]);
    assert!(preview.contains(CRASH), "{preview}");
    let queued = app.run(&["dispatch", &key]).exits(0);
    assert!(queued.stderr.contains("Nothing runs the session yet"), "{queued:?}");

    let engine = app.start(&["run"]);
    let first = ends(app, "waiting")["card"].to_string();
    assert!(model.has_seen(preview.trim_end()) && agent.is_running());
    engine.kill();
    wait_until("the agent ends", || !agent.is_running());

    let engine = app.start(&["run"]);
    wait_until("the cut is noticed", || app.json(&["session"])[0]["state"] == "interrupted");
    assert!(app.ok(&["session", "show", "1"]).contains(&format!("Card {first} (cancelled)")));
    assert_eq!(app.error(1, &["session", "allow", &first])["code"], "stale");
    app.ok(&["session", "resume", "1"]);
    app.ok(&["session", "allow", &ends(app, "waiting")["card"].to_string()]);
    let session = ends(app, "idle");
    let last = model.requests().into_iter().rfind(Fixer::is_for).unwrap();
    assert!(last.contains("The buffer overflows"), "it is the same conversation");
    assert_eq!(hosted.subjects(text(&session["fixes"][0]["branch"])), [Fixer::SUBJECT]);
    assert!(app.ok(&["session"]).contains(&format!("PR: {PULL} fix 1")));
    assert_eq!(app.json(&["show", &key])["draft"], format!("{} {PULL}", Fixer::DRAFT));

    app.ok(&["session", "dismiss", "1"]);
    wait_until("nothing is left", || hosted.worktrees() == 0 && !agent.is_running());
    engine.signal("TERM").exits(0);
    assert_eq!((github.issues().len(), slack.posts().len()), (1, 0));
}

#[test]
fn claude_code_goes_on_after_a_kill() {
    let (mut connected, model) = (connect(Via::Token), Model::start(Fixer::default().script()));
    let claude = use_claude(&mut connected.app, &model);
    goes_on_after_a_kill(connected, &model, &claude);
}

#[test]
fn an_acp_agent_goes_on_after_a_kill() {
    let (mut connected, model) = (connect(Via::Token), Model::start(Fixer::default().script()));
    let agent = AcpAgent::install(&model);
    connected.app.env.push(("PATH", "/usr/bin:/bin".into()));
    agent.settings().iter().for_each(|(key, value)| connected.app.set(key, value));
    goes_on_after_a_kill(connected, &model, &agent.claude);
}

#[test]
fn a_session_has_no_slack_secret_and_may_neither_send_nor_configure() {
    let (mut connected, github) = (connect(Via::Token), GitHub::start());
    let model = Model::start(Fixer::default().script());
    let claude = use_claude(&mut connected.app, &model);
    let (key, _hosted) = reported(&connected, &github);
    let Connected { app, slack, .. } = &connected;
    // With all else that it would need, so that only the refusal stands in its way.
    let own: String = app.env.iter().map(|(name, value)| format!("{name}='{value}' ")).collect();
    let tries = [format!("send {key} --text Hello"), "config set unattended yes".into()];
    let tries = tries.map(|arguments| Fixer::shell(&format!("{own}'{BINARY}' {arguments}")));
    let turn = [&tries[..], &[Reply::text("VERDICT: needs plan")]].concat();
    model.script(Fixer::default().on(Fixer::VERDICT, turn).script());

    let _engine = app.start(&["run"]);
    app.ok(&["dispatch", &key, "--mode", "full"]);
    ends(app, "idle");
    let transcript = app.ok(&["session", "show", "1"]);
    assert_eq!(transcript.matches("may not use this command").count(), 2, "{transcript}");
    assert!(slack.posts().is_empty());
    assert_eq!(app.json(&["status"])["sessions"]["unattended"], false);
    let variables = claude.variables();
    let is_secret = |it: &String| it.contains(radar_fakes::Slack::TOKEN) || it.contains(PASSPHRASE);
    assert!(!variables.is_empty() && !variables.values().any(is_secret), "{variables:?}");
}
