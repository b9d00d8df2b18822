//! Sends whose outcome takes time to learn.

use radar_fakes::Fault;

use super::*;
use crate::error::{Code, Result};

const POST: &str = "chat.postMessage";
const ANSWER: &str = "Run the rotate command from the admin page.";

async fn send(world: &World, ts: &str, text: &str) -> Result<Sent> {
    world.radar.send(SendRequest { key: key(ts), text: text.into(), seen_until: None }).await
}

#[tokio::test]
async fn a_retry_after_a_poll_settled_the_send_posts_nothing() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.slack.fail(POST, Fault::status(503).after_effect());
    world.slack.fail("conversations.replies", Fault::error("access_denied").nth(2));
    assert_eq!(send(&world, &ts, ANSWER).await.unwrap_err().code, Code::SendUnknown);
    world.let_pass(TimeDelta::minutes(5));
    world.poll().await;
    assert_eq!(send(&world, &ts, ANSWER).await.unwrap_err().code, Code::SendRefused);
    assert_eq!(world.slack.posts().len(), 1);
}

#[tokio::test]
async fn a_send_that_never_arrived_shows_even_on_a_handled_item_and_can_be_repeated() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.act(&ts, Action::Done).await;
    world.slack.fail(POST, Fault::status(503));
    send(&world, &ts, ANSWER).await.unwrap_err();
    assert_eq!(world.row(&ts).await.unwrap().1.reason, "Your reply is not confirmed yet");
    world.let_pass(TimeDelta::minutes(5));
    world.poll().await;
    assert_eq!(world.row(&ts).await.unwrap().1.reason, "Your reply was not sent");
    send(&world, &ts, ANSWER).await.unwrap();
    assert_eq!((world.slack.posts().len(), world.group(&ts).await), (1, Some(GroupId::Replied)));
}

#[tokio::test]
async fn a_draft_that_redaction_changed_is_not_posted_as_it_is() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    let text = "Set password=Hunter2Secret9 there".into();
    world.radar.save_draft(DraftRequest { key: key(&ts), text }).await.unwrap();
    let draft = world.show(&ts).await.draft;
    assert_eq!(send(&world, &ts, &draft).await.unwrap_err().code, Code::BadRequest);
    assert_eq!(world.slack.posts(), []);
}

#[tokio::test]
async fn a_long_reply_goes_out_in_pieces_each_once_however_it_breaks_off() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    let text = ["**one** ", "two @here ", "three "]
        .map(|word| word.repeat(3400 / (word.len() + 3)))
        .join("\n\n");
    let send =
        || world.radar.send(SendRequest { key: key(&ts), text: text.clone(), seen_until: None });
    world.slack.fail("chat.postMessage", radar_fakes::Fault::error("ratelimited").nth(2));
    assert!(send().await.unwrap_err().message.contains("broke off at message 2"));
    assert_eq!(world.show(&ts).await.draft, text);

    assert!(matches!(send().await.unwrap(), Sent::Sent { .. }));
    let posts = Vec::from_iter(world.slack.posts().into_iter().map(|it| it.text));
    let words = |text: &str| Vec::from_iter(text.split_whitespace().map(String::from));
    assert!(posts.len() > 1 && posts.iter().all(|it| it.chars().count() <= 4000));
    assert_eq!(words(&posts.join(" ")), words(&text.replace("**", "*").replace('@', "@\u{2060}")));
    assert!(world.show(&ts).await.draft.is_empty() && send().await.is_err());
}
