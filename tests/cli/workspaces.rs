//! Two workspaces, each on a loopback Slack of its own.

use radar_fakes::{Fault, Slack};
use serde_json::json;

use crate::harness::*;

const THEIR_HELP: &str = "C1HELP";
const OURS: &str = "How do I rotate the signing certificate?";
const THEIRS: &str = "Where can I download last month's invoices?";

/// Acme is the default workspace, and Globex is called `work`. Each has a question in `#help`.
struct Two {
    app: App,
    acme: Slack,
    globex: Slack,
    ours: String,
    theirs: String,
}

fn two() -> Two {
    let Connected { app, slack: acme, .. } = connect(Via::Token);
    let globex = Slack::start_other();
    globex.add_channel(THEIR_HELP, "help");
    globex.add_user("U1CY", "Cy");
    // The address first, so that nothing can reach the real Slack.
    for (key, value) in [
        ("slack_api_url", &*globex.api_url()),
        ("slack_token", Slack::TOKEN),
        ("channels", "#help"),
    ] {
        app.ok(&["--workspace", "work", "config", "set", key, value]);
    }
    let ours = key(&acme.post(HELP, ANA, OURS));
    let theirs = format!("{THEIR_HELP}:{}", globex.post(THEIR_HELP, "U1CY", THEIRS));
    Two { app, acme, globex, ours, theirs }
}

fn polled() -> Two {
    let two = two();
    assert_eq!(two.app.json(&["poll"])["new_items"], 2);
    two
}

#[test]
fn both_stand_on_one_board_and_the_flag_narrows_every_view() {
    let Two { app, acme: _acme, globex, ours, theirs } = polled();
    assert_eq!(app.board(None), [&*ours, &theirs]);
    for name in ["work", "Globex", "globex.slack.com", Slack::OTHER_TEAM] {
        assert_eq!(column(&app.lines(&["items", "--workspace", name]), "key"), [&*theirs]);
        let needs = app.json(&["needs", "--workspace", name]);
        assert_eq!(column(list(&needs["groups"][2]["rows"]), "key"), [&*theirs]);
        assert_eq!(needs["complete"], true);
    }
    for command in ["export", "digest"] {
        let printed = app.ok(&[command, "--workspace", "acme"]);
        assert!(printed.contains(OURS) && !printed.contains(THEIRS), "{printed}");
    }
    assert_eq!(app.ok(&["search", "invoices", "--workspace", "default"]), "");
    assert!(
        text(&app.json(&["show", &theirs])["permalink"]).starts_with(Slack::OTHER_WORKSPACE_URL)
    );
    assert!(app.ok(&["channels", "--workspace", "work"]).contains(THEIR_HELP));
    assert!(
        app.ok(&["config", "get", "slack_api_url", "--workspace", "work"])
            .contains(&globex.api_url())
    );
    assert!(!app.ok(&["doctor", "--workspace", "work"]).contains("Acme"));
    assert!(!app.ok(&["status", "--workspace", "work"]).contains("Acme"));
    for command in ["status", "digest"] {
        let printed = app.ok(&[command]);
        assert!(
            printed.contains("#help in Acme") && printed.contains("#help in Globex"),
            "{printed}"
        );
    }
}

#[test]
fn the_owner_has_another_id_in_each() {
    let Two { app, acme, globex, .. } = polled();
    globex.add_channel("C1FAR", "far");
    let far = globex.post("C1FAR", "U1CY", &format!("<@{}> can you look?", Slack::OTHER_OWNER));
    let near = acme.post(HELP, BEN, &format!("<@{}> your review, please", Slack::OWNER));
    acme.clear_calls();
    app.ok(&["poll", "--workspace", "work"]);
    assert!(acme.calls().is_empty());
    app.ok(&["poll"]);
    let mut yours = app.board(Some("yours"));
    yours.sort();
    assert_eq!(yours, [key(&near), format!("C1FAR:{far}")]);

    app.ok(&["send", &yours[1], "--text", "Looking."]);
    assert_eq!((acme.posts().len(), globex.posts().len()), (0, 1));
}

#[test]
fn one_is_signed_out_while_the_other_polls() {
    let Two { app, acme, globex, ours, theirs } = polled();
    globex.expire_login();
    let new = acme.post(HELP, BEN, "Is the deploy done?");
    let missed = globex.post(THEIR_HELP, "U1CY", "Who owns the billing service?");
    assert!(text(&app.error(3, &["poll"])["message"]).starts_with("work: "));
    assert!(app.board(None).contains(&key(&new)));

    let status = app.run(&["status"]).exits(3).stdout;
    assert!(status.starts_with("Sign in to Slack again (Globex)"), "{status}");
    assert_eq!(column(list(&app.json(&["workspaces"])), "state"), ["running", "signed_out"]);
    assert_eq!(app.json(&["needs"])["complete"], false);
    assert_eq!(app.json(&["needs", "--workspace", "acme"])["complete"], true);
    for name in ["work", "Globex"] {
        let digest = app.json(&["digest", "--workspace", name]);
        assert!(text(&digest["headline"]).contains("incomplete"), "{digest}");
    }
    app.ok(&["poll", "--workspace", "acme"]);
    app.error(3, &["send", &theirs, "--text", "Under Billing."]);
    app.ok(&["send", &ours, "--text", "In Settings."]);

    globex.restore_login();
    app.ok(&["poll"]);
    assert!(app.board(None).contains(&format!("{THEIR_HELP}:{missed}")));
    assert_eq!((acme.posts().len(), globex.posts().len()), (1, 0));
}

#[test]
fn a_reply_goes_to_the_workspace_of_its_item() {
    let Two { app, acme, globex, theirs, .. } = polled();
    acme.clear_calls();
    app.ok(&["send", &theirs, "--text", "Under Billing."]);
    assert!(acme.calls().is_empty());
    let [post] = &globex.posts()[..] else { panic!("not one post") };
    assert_eq!(format!("{}:{}", post.channel, post.thread_ts.as_ref().unwrap()), theirs);
}

#[test]
fn each_gets_a_digest_of_its_own_items() {
    let Two { app, acme, globex, .. } = polled();
    app.set("digest_destination", "self_dm");
    app.ok(&["digest", "--deliver"]);
    for (slack, own, other) in
        [(acme, "certificate", "invoices"), (globex, "invoices", "certificate")]
    {
        let [post] = &slack.posts()[..] else { panic!("not one post") };
        assert!(post.text.contains(own) && !post.text.contains(other), "{}", post.text);
        assert!(post.text.contains("New in the last 24 hours: 1 "), "{}", post.text);
    }
}

#[test]
fn a_removed_workspace_keeps_its_items_until_they_are_purged() {
    let Two { app, acme, globex, ours, theirs } = polled();
    assert!(
        text(&app.error(2, &["purge", "--channel", "help", "--yes"])["message"])
            .contains("Several")
    );
    assert_eq!(app.json(&["purge", "--channel", "help", "--workspace", "work"])["items"], 1);
    app.ok(&["workspaces", "remove", "Globex"]);
    globex.clear_calls();
    app.ok(&["poll"]);
    let listed = app.json(&["workspaces"]);
    let facts = |at: usize| ["name", "state", "items"].map(|field| listed[at][field].clone());
    assert_eq!(
        json!([facts(0), facts(1)]),
        json!([["default", "running", 1], ["Globex", "not_connected", 1]])
    );
    assert_eq!(app.json(&["needs", "--workspace", "globex"])["complete"], false);
    app.error(1, &["send", &theirs, "--text", "Under Billing."]);
    assert!(globex.calls().is_empty() && acme.posts().is_empty());
    // Acme's answer about a channel that it does not have says nothing of the message.
    assert_eq!(app.json(&["show", &theirs])["deleted"], false);

    app.ok(&["purge", "--workspace", "globex", "--yes"]);
    assert_eq!(column(&app.lines(&["items"]), "key"), [ours]);
    assert_eq!(list(&app.json(&["workspaces"])).len(), 1);
}

#[test]
fn the_flag_is_refused_where_it_means_nothing_or_names_nothing() {
    let Two { app, acme: _acme, globex: _globex, ours, .. } = polled();
    for args in [
        &["done", &ours][..],
        &["backup", "copy.db"],
        &["run"],
        &["digest", "--deliver"],
        &["config", "set", "paused", "yes"],
    ] {
        app.error(2, &[args, &["--workspace", "work"]].concat());
    }
    for command in ["poll", "needs", "items", "digest", "channels", "status", "export", "purge"] {
        let error = app.error(2, &[command, "--workspace", "wrok"]);
        assert!(text(&error["hint"]).contains("work"), "{command}: {error}");
    }
    app.error(2, &["workspaces", "remove", "wrok"]);
}

#[test]
fn status_says_what_a_source_lacks_and_a_poll_what_went_wrong_beside_it() {
    let Two { app, acme, globex, .. } = two();
    acme.revoke_scope("search:read");
    globex.fail("search.messages", Fault::error("internal_error").always());
    let stderr = app.run(&["poll"]).exits(0).stderr;
    assert!(stderr.contains("warning: work: "), "{stderr}");
    let status = app.ok(&["status"]);
    let (ours, theirs) = status.split_once("Workspace work").unwrap();
    for expected in ["User token", "search: ", "search:read", "in watched channels only"] {
        assert!(ours.contains(expected), "{expected}: {status}");
    }
    for expected in ["the search failed", "complete up to", "threads as of"] {
        assert!(theirs.contains(expected), "{expected}: {status}");
    }
}

#[test]
fn a_gap_shows_until_it_is_skipped() {
    let Two { app, acme, globex: _globex, .. } = polled();
    (0..6).for_each(|n| drop(acme.post(HELP, BEN, &format!("Note {n}"))));
    acme.set_page_cap(2);
    acme.fail("conversations.history", Fault::error("internal_error").nth(2).always());
    app.run(&["poll"]).exits(1);
    assert!(app.ok(&["status"]).contains("gap from"));
    app.error(1, &["skip-gaps", "help"]);
    assert!(app.ok(&["skip-gaps", HELP]).starts_with("Gave up on the messages from"));
    assert!(!app.ok(&["status"]).contains("gap from"));
    assert_eq!(app.json(&["skip-gaps", HELP]), json!([]));
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_needs_you_only_when_every_workspace_is_read() {
    let Two { app, acme: _acme, globex, ours, theirs } = two();
    let screen = || {
        // `script` lends the command a terminal.
        let mut command = app.command("/usr/bin/script");
        command.args(["-qec", "\"$RADAR\" needs", "/dev/null"]).env("RADAR", BINARY);
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    assert!(screen().starts_with("Cannot tell"));
    app.ok(&["poll"]);
    assert!(screen().contains("#help in Globex"));
    app.ok(&["done", &ours, &theirs]);
    assert!(screen().starts_with("Nothing needs you"));
    globex.expire_login();
    app.run(&["poll"]).exits(3);
    assert!(screen().contains("Cannot tell") && !screen().contains("Nothing needs"));
}
