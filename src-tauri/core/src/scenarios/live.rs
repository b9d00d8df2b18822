//! Socket Mode, over a loopback WebSocket.

use serde_json::json;

use super::*;
use crate::error::Code;
use crate::slack::Socket;

async fn live() -> (World, DropGuard) {
    let world = World::new().await;
    let running = world.start_engine();
    world.go_live().await;
    world.slack.clear_calls();
    (world, running)
}

impl World {
    /// An event is acknowledged once it is stored.
    async fn has_heard(&self) {
        until(async || self.slack.unacknowledged() == 0).await;
    }

    async fn live_problem(&self) -> Option<Code> {
        self.overview().await.connections[0].live.clone()?.problem.map(|it| it.code)
    }
}

#[tokio::test]
async fn messages_edits_reactions_and_deletions_arrive_once_and_with_no_call() {
    let (world, _running) = live().await;
    world.slack.send_events(2);
    world.slack.add_channel("C0OTHER", "other");
    world.slack.post("C0OTHER", ANA, OUTAGE);
    let ts = world.slack.post(HELP, ANA, &format!("<@{OWNER}> {QUESTION}"));
    let replies = ["First", "Second"].map(|text| world.slack.reply(HELP, &ts, BEN, text));
    world.slack.edit(HELP, &replies[0], "First, with password=hunter2hunter2");
    world.slack.react(HELP, &replies[0], ANA, "eyes");
    world.slack.delete(HELP, &replies[1]);
    world.has_heard().await;

    let replies = json!(world.show(&ts).await.replies);
    assert_eq!(replies.as_array().unwrap().len(), 1, "{replies}");
    assert!(
        replies[0]["text"]
            .as_str()
            .is_some_and(|it| it.starts_with("First, with") && !it.contains("hunter2"))
    );
    assert_eq!(replies[0]["reactions"][0]["count"], 1);
    assert_eq!(
        (world.radar.glance().await.unwrap().count, world.overview().await.item_count),
        (1, 1)
    );
    world.radar.keep_fresh(KeyRequest { key: key(&ts) }).await.unwrap();
    assert_eq!(world.slack.calls().len(), 0);
    assert_eq!(world.poll().await.new_items, 0);
}

#[tokio::test]
async fn a_new_socket_is_followed_by_a_poll_which_finds_what_was_missed() {
    let (world, _running) = live().await;
    world.slack.end_socket("refresh_requested");
    world.slack.post(HELP, ANA, OUTAGE);
    until(async || world.count().await == 1).await;
    assert_eq!(world.slack.sockets_opened(), 2);
}

#[tokio::test]
async fn a_reply_in_a_thread_that_the_ledger_lacks_brings_the_thread() {
    let (world, _running) = live().await;
    world.slack.send_events(0);
    let old = world.slack.post_at(
        HELP,
        &radar_fakes::ts_ago(std::time::Duration::from_secs(86_400 * 400)),
        ANA,
        QUESTION,
    );
    world.slack.send_events(1);
    world.slack.reply(HELP, &old, BEN, "Me too");
    world.has_heard().await;
    until(async || world.show(&old).await.item.text == QUESTION).await;
}

#[tokio::test]
async fn a_bad_app_token_is_named_and_signs_nobody_out() {
    let (world, _running) = live().await;
    world.set(&[("slack_app_token", "xapp-1-revoked")]).await;
    until(async || world.live_problem().await == Some(Code::BadSetting)).await;
    world.arrives(ANA, OUTAGE).await;
    assert_eq!((world.overview().await.state, world.count().await), (State::Running, 1));
}

#[tokio::test]
async fn a_silent_socket_is_given_up() {
    let world = World::unpolled().await;
    let connection = world.radar.engine().keeper.settings().await.unwrap().connection;
    let mut socket = Socket::open(&connection, &Slack::APP_TOKEN.into()).await.unwrap();
    world.slack.silence_socket();
    tokio::time::pause();
    assert!(socket.receive().await.err().unwrap().message.contains("went silent"));
}

#[tokio::test]
async fn with_no_socket_an_open_thread_is_read_between_the_polls() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.slack.reply(HELP, &ts, BEN, "Under Settings");
    world.radar.keep_fresh(KeyRequest { key: key(&ts) }).await.unwrap();
    assert_eq!(world.show(&ts).await.replies.len(), 1);
}
