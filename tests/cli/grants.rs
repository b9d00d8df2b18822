//! Grants from the command line, with the real Claude Code and a process that is killed.
#![cfg(unix)]

use radar_fakes::{Fault, Fixer, GitHub, Model, Reply, Slack};

use crate::harness::*;
use crate::model::{use_api, use_claude};
use crate::sessions::{ends, reported};

#[test]
fn a_kill_in_mid_post_doubles_nothing_and_the_card_that_arrived_can_be_answered() {
    let fixer = Fixer::default()
        .on(Fixer::VERDICT, [Reply::text("VERDICT: false alarm")])
        .on("Explain it", [Reply::text("It is the buffer.")])
        .on("Write it down", [Reply::bash("touch notes.txt"), Reply::text("Written.")]);
    let (mut connected, model, github) =
        (connect(Via::Token), Model::start(fixer.script()), GitHub::start());
    let _claude = use_claude(&mut connected.app, &model);
    let (report, _hosted) = reported(&connected, &github);
    let Connected { app, slack, .. } = &connected;
    app.set("slack_app_token", Slack::APP_TOKEN);
    assert_eq!(app.ok(&["grants", "--json"]), "");
    let engine = app.start_engine();
    app.ok(&["dispatch", &report]);
    ends(app, "idle");

    let grant = app.json(&["session", "join", "@ben", "--allow", "Ben", "--for", "2 hours"]);
    assert_eq!(app.lines(&["grants", "--json"])[0]["share"]["access_line"], "Open to Ben");
    let (dm, thread) = text(&grant["thread"]).split_once(':').unwrap();
    let count = |words| slack.posts_now().iter().filter(|it| it.text.contains(words)).count();
    slack.fail("chat.postMessage", Fault::hang().after_effect());
    slack.reply(dm, thread, BEN, "Explain it");
    slack.wait_for_hang();
    engine.kill();
    slack.release();

    let _engine = app.start_engine();
    // This one arrives too, and its answer is lost.
    slack.fail("chat.postMessage", Fault::disconnect().after_effect());
    slack.reply(dm, thread, BEN, "Write it down");
    wait_until("the card is shown", || count("May it use Bash") == 1);
    slack.react(dm, &slack.posts().pop().unwrap().ts, Slack::OWNER, "+1");
    wait_until("the turn is shown", || count("Written.") == 1 && count("*Allowed*") == 1);
    assert_eq!(
        [count("Coding session"), count("It is the buffer."), count("May it use Bash")],
        [1; 3]
    );

    app.ok(&["grants", "revoke", &grant["id"].to_string()]);
    assert_eq!(app.ok(&["grants", "--json"]), "");
    assert!(app.ok(&["grants", "--all"]).contains("You revoked it."));
}

fn answering() -> (Connected, Model) {
    let (connected, model) = (connect(Via::Token), Model::start(|_| Reply::text("Done.")));
    connected.app.ok(&["poll"]);
    assert_eq!(
        connected.app.error(1, &["replies", "set", "help", "relevant"])["code"],
        "not_set_up"
    );
    use_api(&connected.app, &model);
    connected.app.ok(&["crew", "on"]);
    (connected, model)
}

#[test]
fn no_agent_can_make_a_grant_and_bad_terms_make_none() {
    let (Connected { mut app, .. }, _model) = answering();
    for flags in [["--cap", "0"], ["--for", "90d"], ["--hourly-cap", "1000"]] {
        app.error(2, &[&["replies", "set", "#help", "mentioned"][..], &flags].concat());
    }
    app.env.push(("SLACK_RADAR_SESSION", "1".into()));
    for command in
        [&["replies", "set", "#help", "relevant"][..], &["session", "start", "#help", "Go"]]
    {
        assert_eq!(app.error(1, command)["code"], "not_allowed");
    }
    app.env.pop();
    assert_eq!(app.ok(&["grants", "--all", "--json"]), "");
}

#[test]
fn a_backup_brings_no_grant_back() {
    let (Connected { app, slack: _slack, .. }, _model) = answering();
    assert_eq!(app.json(&["replies", "set", "#Help", "Mentioned"])["grant"]["cap"], 200);
    app.ok(&["backup", "copy.db"]);
    app.ok(&["grants", "revoke", "--all"]);
    app.ok(&["restore", "copy.db"]);
    assert_eq!(
        (app.ok(&["grants", "--json"]), app.json(&["replies"])[0]["mode"].take()),
        (String::new(), "off".into())
    );
}
