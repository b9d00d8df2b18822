//! Bot tokens and browser sessions, and a second workspace beside the first.

use super::*;
use crate::error::{Code, Result};
use crate::slack::{Ability, Capabilities};

async fn check(world: &World) -> Result<ConnectionStatus> {
    world.radar.check_connection(Default::default()).await
}

async fn can(world: &World) -> Capabilities {
    check(world).await.unwrap().capabilities.unwrap()
}

async fn as_bot() -> World {
    let world = World::unpolled().await;
    world.set(&[("slack_token", Slack::BOT_TOKEN)]).await;
    world
}

#[tokio::test]
async fn a_bot_is_not_the_owner_and_says_what_it_cannot_do() {
    let world = as_bot().await;
    let status = check(&world).await.unwrap();
    assert_eq!((status.user_id, status.missing_scopes), (None, vec![]));
    let can = can(&world).await;
    let lacks: Vec<_> = can.lacks.into_keys().collect();
    assert_eq!(can.title, "Bot token");
    assert_eq!(lacks, [Ability::PostAsOwner, Ability::SelfDm, Ability::Search]);

    world.slack.revoke_scope("files:read");
    assert_eq!(check(&world).await.unwrap().missing_scopes, ["files:read"]);

    world.set(&[("slack_user_id", OWNER)]).await;
    let settings = world.radar.engine().keeper.settings().await.unwrap();
    let source = world.radar.engine().source(&settings.connection).await.unwrap();
    assert!(source.post.self_dm("Digest").await.is_err());
    assert_eq!(world.slack.posts(), []);
}

#[tokio::test]
async fn a_bot_reads_a_channel_once_it_is_invited() {
    let world = as_bot().await;
    world.set(&[("slack_user_id", OWNER)]).await;
    let ts = world.slack.post(HELP, ANA, "<@U0OWNER> could you look at the draft?");
    let report = world.radar.poll(Default::default()).await.unwrap();
    let [Failure { error, .. }] = &report.failures[..] else { panic!("{report:?}") };
    assert!(error.code == Code::UnknownChannel && error.hint.contains("/invite"), "{error}");
    assert!(!world.overview().await.complete);

    world.slack.invite_bot(HELP);
    assert_eq!(world.poll().await.warnings, []);
    assert_eq!(world.group(&ts).await, Some(GroupId::Yours));
    assert!(world.slack.calls_to("search.messages").is_empty());
}

#[tokio::test]
async fn a_reply_through_a_bot_is_announced_as_such_and_settled_once() {
    let world = as_bot().await;
    world.slack.invite_bot(HELP);
    let ts = world.arrives(ANA, QUESTION).await;
    assert!(world.show(&ts).await.send_note.unwrap().contains("bot's name"));

    world.slack.fail("chat.postMessage", radar_fakes::Fault::disconnect().after_effect());
    let request = SendRequest { key: key(&ts), text: "Run rotate.".into(), seen_until: None };
    assert!(matches!(world.radar.send(request).await.unwrap(), Sent::Sent { ts: Some(_), .. }));
    world.poll().await;
    assert_eq!((world.slack.posts().len(), world.group(&ts).await), (1, Some(GroupId::Replied)));
}

#[tokio::test]
async fn a_browser_session_needs_its_cookie_and_comes_with_a_warning() {
    let world = World::unpolled().await;
    world.set(&[("slack_token", Slack::SESSION_TOKEN)]).await;
    let error = check(&world).await.unwrap_err();
    assert!(error.message.contains("d cookie") && world.slack.calls().is_empty(), "{error}");

    world.set(&[("slack_cookie", "xoxd-outdated")]).await;
    let error = check(&world).await.unwrap_err();
    assert!(error.code == Code::SignedOut && error.hint.contains("browser"), "{error}");

    world.set(&[("slack_cookie", Slack::SESSION_COOKIE)]).await;
    let can = can(&world).await;
    assert!(can.lacks.is_empty() && can.warnings[0].starts_with("Slack does not support"));
    assert!(check(&world).await.unwrap().missing_scopes.is_empty());
    let ts = world.arrives(ANA, QUESTION).await;
    assert_eq!(world.group(&ts).await, Some(GroupId::Unanswered));
}

#[tokio::test]
async fn each_workspace_searches_for_its_own_owner() {
    let (world, other) = (World::new().await, Slack::start_other());
    other.add_channel("C1HELP", "help");
    other.add_channel("C1ELSE", "else");
    let values =
        [("slack_api_url", &*other.api_url()), ("slack_token", Slack::TOKEN), ("channels", "help")];
    let values = values.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
    let request = ChangeSettingsRequest { workspace: Some("globex".into()), values };
    let status = world.radar.connect(request).await.unwrap();
    assert_eq!(status.user_id.as_deref(), Some(Slack::OTHER_OWNER));

    other.post("C1ELSE", "U1CY", "<@U1OWNER> could you look at the draft?");
    world.poll().await;
    let needs = world.radar.needs(Default::default()).await.unwrap();
    let rows: Vec<_> = needs.groups.into_iter().flat_map(|group| group.rows).collect();
    let [row] = &rows[..] else { panic!("{rows:?}") };
    let item = world.radar.show(KeyRequest { key: row.key.clone() }).await.unwrap().item;
    assert!(item.permalink.unwrap().starts_with(Slack::OTHER_WORKSPACE_URL));
    for (slack, query) in [(&world.slack, "<@U0OWNER>"), (&other, "<@U1OWNER>")] {
        let searches = slack.calls_to("search.messages");
        assert!(searches.iter().all(|call| call.param("query") == Some(query)));
    }
}
