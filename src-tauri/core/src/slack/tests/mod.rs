//! The live sources against the loopback Slack. What is here holds for both of them.

mod mcp;
mod web;

use std::time::Duration;

use radar_fakes::{BatchMcp, Fault, Paging, Slack};
use serde_json::json;

use super::*;
use crate::error::Code;
use crate::message::{ChannelKind, Kind};
use crate::time::Time;

const HELP: &str = "C0HELP";
const ANA: &str = "U0ANA";
const HISTORY: &str = "conversations.history";
const POST: &str = "chat.postMessage";

fn workspace() -> Slack {
    let slack = Slack::start();
    slack.add_channel(HELP, "help");
    slack.add_user(ANA, "Ana");
    slack
}

fn by_token(slack: &Slack) -> Connection {
    let slack_token = Some(Slack::TOKEN.into());
    Connection { slack_token, slack_api_url: slack.api_url(), ..Connection::default() }
}

fn by_mcp(server: &BatchMcp) -> Connection {
    let env = server.env.iter().map(|(name, value)| (name.clone(), value.as_str().into()));
    Connection {
        slack_mcp_command: Some(server.command.clone()),
        slack_mcp_args: server.args.clone(),
        slack_mcp_env: env.collect(),
        slack_login: Some(Slack::OWNER_LOGIN.into()),
        ..Connection::default()
    }
}

fn source(connection: Connection) -> Source {
    connect(&connection).unwrap().unwrap()
}

async fn with_both(test: impl AsyncFn(&Slack, &Source)) {
    let slack = workspace();
    test(&slack, &source(by_token(&slack))).await;
    let slack = workspace();
    let server = BatchMcp::install(&slack);
    test(&slack, &source(by_mcp(&server))).await;
}

fn key(ts: &str) -> ItemKey {
    ItemKey { channel: ChannelId::new(HELP), ts: ts.parse().unwrap() }
}

fn since(oldest: &str) -> HistoryQuery {
    let (oldest, latest) = (oldest.parse().unwrap(), Time::now().ts());
    HistoryQuery { channel: ChannelId::new(HELP), oldest, latest, cursor: None }
}

async fn page(source: &Source) -> Result<HistoryPage> {
    source.read.history(&since("1")).await
}

async fn reply(source: &Source, ts: &str) -> Result<Option<SlackTs>, PostError> {
    source.post.reply(Approval::new(key(ts), "On it")).await
}

async fn until(holds: impl Fn() -> bool) {
    for _ in 0..3_000 {
        if holds() {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("it never came to pass");
}

/// Moves the clock on once `holds`. It runs freely otherwise, since the I/O is real.
async fn skip_when(holds: impl Fn() -> bool, seconds: u64) {
    until(holds).await;
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
}

#[tokio::test]
async fn a_token_outranks_a_server_and_nothing_starts_before_the_first_call() {
    let slack = workspace();
    let server = BatchMcp::install(&slack);
    let slack_token = Some(Slack::TOKEN.into());
    let both = Connection { slack_token, slack_api_url: slack.api_url(), ..by_mcp(&server) };
    assert_eq!(source(both).kind, SourceKind::Token);
    assert_eq!(source(by_mcp(&server)).kind, SourceKind::Mcp);
    assert!(connect(&Connection::default()).unwrap().is_none());
    assert!(slack.calls().is_empty() && server.pids().is_empty());
}

#[tokio::test]
async fn a_burst_arrives_whole_whichever_way_the_pages_run() {
    with_both(async |slack, source| {
        let posted: Vec<_> = (0..450).map(|n| slack.post(HELP, ANA, &n.to_string())).collect();
        for paging in [Paging::NewestFirst, Paging::OldestFirst] {
            slack.set_paging(paging);
            slack.shorten_pages(&[7, 0, 1]);
            let (mut query, mut read) = (since("1"), Vec::new());
            loop {
                let page = source.read.history(&query).await.unwrap();
                read.extend(page.messages.iter().map(|message| message.ts.to_string()));
                let Next::Page(cursor) = page.next else { break assert_eq!(page.next, Next::End) };
                query.cursor = Some(cursor);
            }
            read.sort();
            assert_eq!(read, posted);
        }
    })
    .await;
}

#[tokio::test]
async fn the_message_a_microsecond_after_the_cursor_is_given() {
    with_both(async |slack, source| {
        slack.post_at(HELP, "1700000000.000900", ANA, "too old");
        slack.post_at(HELP, "1700000000.001999", ANA, "next");
        let page = source.read.history(&since("1700000000.001998")).await.unwrap();
        assert_eq!(page.messages.iter().map(|m| &*m.text).collect::<Vec<_>>(), ["next"]);
    })
    .await;
}

#[tokio::test]
async fn history_tells_of_replies_edits_reactions_and_deleted_parents() {
    with_both(async |slack, source| {
        let parent = slack.post(HELP, ANA, "typo");
        slack.edit(HELP, &parent, "Export fails");
        slack.react(HELP, &parent, ANA, "eyes");
        slack.reply(HELP, &parent, ANA, "hidden from history");
        let last = slack.broadcast(HELP, &parent, ANA, "for all");
        let messages = page(source).await.unwrap().messages;
        let [broadcast, top] = &messages[..] else { panic!("{messages:?}") };
        assert_eq!(broadcast.reply_to, Some(top.ts));
        assert_eq!((top.reply_count, top.latest_reply), (2, last.parse().ok()));
        assert_eq!((&*top.text, top.edited.is_some()), ("Export fails", true));
        assert_eq!(top.reactions[0].users, [ANA]);

        slack.delete(HELP, &parent);
        let thread = source.read.thread(&key(&parent)).await.unwrap();
        let kinds: Vec<_> = thread.iter().map(|message| message.kind).collect();
        assert_eq!(kinds, [Kind::Tombstone, Kind::Post, Kind::Post]);
        let gone = source.read.thread(&key("5.0")).await;
        assert_eq!(gone.unwrap_err().code, Code::NotFound);
    })
    .await;
}

#[tokio::test]
async fn channels_and_people_have_names() {
    with_both(async |slack, source| {
        slack.add_channel_raw(json!({"id": "G0OPS", "name": "ops", "is_private": true}));
        let listed = source.read.channels(false).await.unwrap();
        let listed: Vec<_> =
            listed.iter().map(|c| (&*c.name, c.kind, c.partner.as_deref())).collect();
        let dm = ("", ChannelKind::Dm, Some(Slack::OWNER));
        assert_eq!(
            listed,
            [("help", ChannelKind::Public, None), dm, ("ops", ChannelKind::Private, None)]
        );
        assert_eq!(&*source.read.channel(&ChannelId::new(HELP)).await.unwrap().name, "help");
        assert_eq!(&*source.read.person(ANA).await.unwrap().name, "Ana");
        assert_eq!(source.read.person("U0GONE").await.unwrap_err().code, Code::NotFound);
    })
    .await;
}

#[tokio::test]
async fn a_lost_login_is_told_at_once_and_passes() {
    with_both(async |slack, source| {
        slack.expire_login();
        assert_eq!(page(source).await.unwrap_err().code, Code::SignedOut);
        assert_eq!(slack.calls().len(), 1);
        slack.restore_login();
        assert_eq!(page(source).await.unwrap().next, Next::End);
    })
    .await;
}

#[tokio::test]
async fn a_failure_never_looks_like_a_quiet_channel() {
    with_both(async |slack, source| {
        for (fault, code) in [
            (Fault::error("channel_not_found"), Code::UnknownChannel),
            (Fault::error("accesslimited"), Code::NotAllowed),
            (Fault::error("invented_next_year"), Code::SourceFailed),
            (Fault::rate_limit(3_600), Code::RateLimited),
            (Fault::status(403), Code::SourceFailed),
            (Fault::body("<html>Wi-Fi login</html>"), Code::SourceFailed),
            (Fault::body(r#"{"ok": true}"#), Code::SourceFailed),
            (Fault::body(r#"{"ok": true, "messages": ["prose"]}"#), Code::SourceFailed),
        ] {
            slack.fail(HISTORY, fault.clone());
            assert_eq!(page(source).await.unwrap_err().code, code, "{fault:?}");
        }
        slack.revoke_scope("channels:history");
        assert!(page(source).await.unwrap_err().message.contains("scope channels:history"));
        slack.go_offline();
        assert_eq!(page(source).await.unwrap_err().code, Code::Offline);
        slack.go_online();
        assert_eq!(page(source).await.unwrap_err().code, Code::NotAllowed);
    })
    .await;
}

#[tokio::test]
async fn a_reply_lands_in_its_thread_as_the_owners_own() {
    with_both(async |slack, source| {
        let parent = slack.post(HELP, ANA, "Export fails");
        let ts = reply(source, &parent).await.unwrap();
        let sent = source.read.thread(&key(&parent)).await.unwrap().remove(1);
        assert_eq!((Some(sent.ts), &*sent.user, sent.is_bot), (ts, Slack::OWNER, false));
        let params = slack.calls_to(POST).remove(0).params;
        assert_eq!(json!(params), json!({"channel": HELP, "thread_ts": parent, "text": "On it"}));

        source.post.self_dm("Digest").await.unwrap();
        let posts = slack.posts();
        assert_eq!(
            (posts.len(), &*posts[1].channel, &*posts[1].text),
            (2, Slack::SELF_DM, "Digest")
        );
    })
    .await;
}

#[tokio::test]
async fn a_failed_post_is_never_retried_and_is_refused_only_if_that_is_certain() {
    with_both(async |slack, source| {
        let parent = slack.post(HELP, ANA, "Export fails");
        for (fault, is_certain) in [
            (Fault::error("is_archived"), true),
            (Fault::error("token_expired"), true),
            (Fault::error("msg_too_long"), true),
            (Fault::rate_limit(1), true),
            (Fault::error("fatal_error").after_effect(), false),
            (Fault::error("internal_error").after_effect(), false),
            (Fault::status(503).after_effect(), false),
            (Fault::body("{").after_effect(), false),
            (Fault::disconnect().after_effect(), false),
            (Fault::disconnect(), false),
        ] {
            slack.clear_calls();
            slack.fail(POST, fault.clone());
            let error = reply(source, &parent).await.unwrap_err();
            assert_eq!(matches!(error, PostError::Refused(_)), is_certain, "{fault:?}: {error:?}");
            assert_eq!(slack.calls().len(), 1, "{fault:?}");
        }
        assert_eq!(slack.posts().len(), 5);
    })
    .await;
}

#[tokio::test]
async fn a_post_that_hangs_times_out_as_unknown() {
    with_both(async |slack, source| {
        let parent = slack.post(HELP, ANA, "Export fails");
        slack.fail(POST, Fault::hang().after_effect());
        let (sent, ()) = tokio::join!(reply(source, &parent), skip_when(|| slack.is_hanging(), 61));
        assert!(matches!(sent, Err(PostError::Unknown(_))), "{sent:?}");
        assert_eq!(source.read.thread(&key(&parent)).await.unwrap().len(), 2);
    })
    .await;
}
