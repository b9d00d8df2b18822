//! Send to thread posts once, or not at all.

use radar_fakes::{Fault, Slack};

use crate::harness::*;

const POST: &str = "chat.postMessage";
const ANSWER: &str = "Open Settings, then Certificates.";

through_both_sources!(
    a_reply_goes_out_once_and_a_second_within_the_minute_does_not,
    pings_stay_inert,
    a_dropped_connection_is_settled_by_reading_the_thread,
    a_kill_in_mid_send_is_settled_by_reading_the_thread,
    a_deleted_parent_refuses_the_send_and_keeps_the_text,
    unseen_replies_are_shown_before_anything_goes_out,
    two_sends_at_once_post_one_reply,
    nothing_is_sent_while_signed_out,
    the_digest_is_delivered_to_oneself_once,
);

/// A question that has been polled, with its `ts`.
fn asked(via: Via) -> (Connected, String) {
    let connected = connect(via);
    let ts = connected.slack.post(HELP, ANA, "How do I rotate the signing certificate?");
    connected.app.ok(&["poll"]);
    (connected, ts)
}

fn send(app: &App, ts: &str) -> Running {
    app.start(&["send", &key(ts), "--text", ANSWER])
}

fn a_reply_goes_out_once_and_a_second_within_the_minute_does_not(via: Via) {
    let (Connected { app, slack, mcp: _mcp }, ts) = asked(via);
    let typed = "\u{feff}- first\r\n- second\r\n";
    let ran = app.pipe(typed, &["send", &key(&ts), "--text", "-"]).exits(0);
    assert!(ran.stdout.starts_with("Sent"), "{ran:?}");
    assert_eq!(app.error(1, &["send", &key(&ts), "--text", ANSWER])["code"], "send_refused");

    let posts = slack.posts();
    assert_eq!(posts.len(), 1);
    assert_eq!((&posts[0].thread_ts, &*posts[0].text), (&Some(ts.clone()), "• first\n• second"));
    app.ok(&["poll"]);
    assert_eq!(app.json(&["show", &key(&ts)])["reply_count"], 1);
    assert_eq!(app.board(None), [""; 0]);
}

fn pings_stay_inert(via: Via) {
    let (Connected { app, slack, mcp: _mcp }, ts) = asked(via);
    let text = "-> <!channel> <!here|here> <!subteam^S01|@ops> @everyone";
    assert_eq!(app.json(&["send", &key(&ts), "--text", text])["outcome"], "sent");
    let call = slack.calls_to(POST).remove(0);
    let posted = call.param("text").unwrap();
    assert!(posted.contains("channel") && !posted.contains("<!"), "{posted}");
    // With either of these, Slack itself would turn a plain @everyone into a ping.
    assert!(!matches!(call.param("link_names"), Some("true" | "1")));
    assert_ne!(call.param("parse"), Some("full"));
}

fn a_dropped_connection_is_settled_by_reading_the_thread(via: Via) {
    let (Connected { app, slack, mcp: _mcp }, ts) = asked(via);
    slack.fail(POST, Fault::disconnect().after_effect());
    send(&app, &ts).finish();
    send(&app, &ts).finish();
    app.ok(&["poll"]);

    assert_eq!(slack.calls_to(POST).len(), 1);
    assert_eq!(app.json(&["show", &key(&ts)])["last_send"]["state"], "sent");
}

fn a_kill_in_mid_send_is_settled_by_reading_the_thread(via: Via) {
    let (Connected { app, slack, mcp: _mcp }, ts) = asked(via);
    slack.fail(POST, Fault::hang().after_effect());
    let sending = send(&app, &ts);
    slack.wait_for_hang();
    sending.kill();
    slack.release();
    send(&app, &ts).finish();
    app.ok(&["poll"]);

    assert_eq!(slack.calls_to(POST).len(), 1);
    assert_eq!(app.json(&["show", &key(&ts)])["last_send"]["state"], "sent");
}

#[test]
fn a_send_that_never_arrived_is_not_reported_as_sent_nor_repeated() {
    let (Connected { app, slack, .. }, ts) = asked(Via::Token);
    slack.fail(POST, Fault::disconnect());
    send(&app, &ts).finish().exits(1);
    app.ok(&["poll"]);

    assert_eq!((slack.calls_to(POST).len(), slack.posts().len()), (1, 0));
    assert_eq!(app.json(&["show", &key(&ts)])["draft"], ANSWER);
}

fn a_deleted_parent_refuses_the_send_and_keeps_the_text(via: Via) {
    // With a reply the parent leaves a tombstone; without one it vanishes.
    for has_reply in [false, true] {
        let (Connected { app, slack, mcp: _mcp }, ts) = asked(via);
        if has_reply {
            slack.reply(HELP, &ts, BEN, "Same here");
            app.ok(&["poll"]);
        }
        slack.delete(HELP, &ts);
        assert!(send(&app, &ts).finish().exits(1).stderr.contains("deleted"));
        assert_eq!(slack.calls_to(POST).len(), 0);
        assert_eq!(app.json(&["show", &key(&ts)])["draft"], ANSWER);
    }
}

fn unseen_replies_are_shown_before_anything_goes_out(via: Via) {
    let (Connected { app, slack, mcp: _mcp }, ts) = asked(via);
    slack.reply(HELP, &ts, BEN, "It is under Security now");
    let ran = send(&app, &ts).finish().exits(1);
    assert!(ran.stdout.contains("It is under Security now"), "{ran:?}");
    assert_eq!(slack.posts().len(), 0);

    send(&app, &ts).finish().exits(0);
    assert_eq!(slack.posts().len(), 1);
}

fn two_sends_at_once_post_one_reply(via: Via) {
    let (Connected { app, slack, mcp: _mcp }, ts) = asked(via);
    let mut statuses = [send(&app, &ts), send(&app, &ts)].map(|sending| sending.finish().status);
    statuses.sort();
    assert_eq!(statuses, [Some(0), Some(1)]);
    assert_eq!(slack.calls_to(POST).len(), 1);
}

fn nothing_is_sent_while_signed_out(via: Via) {
    let (Connected { app, slack, mcp: _mcp }, ts) = asked(via);
    slack.expire_login();
    send(&app, &ts).finish().exits(3);
    assert_eq!(slack.calls_to(POST).len(), 0);
}

#[test]
fn an_empty_or_overlong_reply_is_wrong_usage() {
    let (Connected { app, slack, .. }, ts) = asked(Via::Token);
    for text in [" \n".to_owned(), "long ".repeat(4000)] {
        assert_eq!(app.error(2, &["send", &key(&ts), "--text", &text])["code"], "bad_request");
    }
    assert_eq!(slack.calls_to(POST).len(), 0);
}

fn the_digest_is_delivered_to_oneself_once(via: Via) {
    let (Connected { app, slack, mcp: _mcp }, _) = asked(via);
    let ts = slack.post(HELP, BEN, "<!channel> production is down, nobody can log in");
    app.ok(&["poll"]);
    app.ok(&["label", &key(&ts), "--priority", "p0"]);
    assert_eq!(app.json(&["digest", "--deliver"])["destination"], "dashboard");
    app.set("digest_destination", "self_dm");
    app.ok(&["digest"]);
    assert_eq!(slack.posts().len(), 0);

    app.ok(&["digest", "--deliver"]);
    app.ok(&["poll"]);
    let posts = slack.posts();
    assert_eq!(posts.len(), 1);
    assert_eq!(posts[0].channel, Slack::SELF_DM);
    assert!(posts[0].text.contains("production is down") && !posts[0].text.contains("<!"));
}
