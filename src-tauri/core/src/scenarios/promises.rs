//! The owner's promises, from their words to the row that holds them to it.

use super::*;
use crate::needs::GroupId::*;
use crate::settings::NoticeKind;

const PROMISE: &str = "Good question. I'll check in an hour.";
const PAST_DUE: TimeDelta = TimeDelta::minutes(61);

async fn promised() -> (World, String) {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.replies(&ts, OWNER, PROMISE).await;
    (world, ts)
}

#[tokio::test]
async fn a_promise_sent_from_the_app_comes_due_with_one_notice() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    let send = SendRequest { key: key(&ts), text: PROMISE.into(), seen_until: None };
    world.radar.send(send).await.unwrap();
    assert_eq!((world.group(&ts).await, world.tick().await), (Some(Replied), vec![]));

    world.let_pass(PAST_DUE);
    // Before the engine has looked, as on the command line.
    assert_eq!(world.needs().await[0].reason, "You promised: “I'll check in an hour”");
    let kinds: Vec<_> = world.tick().await.iter().map(|notice| notice.kind).collect();
    assert_eq!(kinds, [NoticeKind::Promise]);
    assert_eq!((world.group(&ts).await, world.tick().await), (Some(Yours), vec![]));
    assert_eq!(world.radar.board().await.unwrap().folds, []);
}

#[tokio::test]
async fn done_and_resolve_end_a_promise_only_once_it_is_due() {
    for action in [Action::Done, Action::Resolve] {
        let (world, ts) = promised().await;
        world.act(&ts, action).await;
        world.let_pass(PAST_DUE);
        world.tick().await;
        assert_eq!(world.group(&ts).await, Some(Yours), "{action:?}");

        world.act(&ts, action).await;
        world.tick().await;
        assert_eq!(world.group(&ts).await, Some(Handled), "{action:?}");
        world.radar.undo(UndoRequest { undo: None }).await.unwrap();
        assert_eq!(world.group(&ts).await, Some(Yours), "{action:?}");
    }
}

#[tokio::test]
async fn the_owners_next_reply_ends_it_and_the_askers_thanks_do_not() {
    let (world, ts) = promised().await;
    world.replies(&ts, ANA, "Thanks!").await;
    world.let_pass(PAST_DUE);
    assert_eq!(world.group(&ts).await, Some(Yours));
    world.replies(&ts, OWNER, "It is on the admin page.").await;
    assert_eq!(world.needs().await, []);
}

#[tokio::test]
async fn ignore_ends_it_and_other_peoples_promises_are_not_the_owners() {
    let (world, ts) = promised().await;
    world.act(&ts, Action::Ignore).await;
    let other = world.arrives(ANA, "Where do the nightly builds go?").await;
    world.replies(&other, BEN, PROMISE).await;
    world.let_pass(PAST_DUE);
    assert_eq!((world.tick().await, world.needs().await), (vec![], vec![]));
}

#[tokio::test]
async fn it_wakes_a_snooze_that_has_no_time() {
    let (world, ts) = promised().await;
    world.act(&ts, Action::Snooze { until: None }).await;
    assert_eq!(world.group(&ts).await, Some(Snoozed));
    world.let_pass(PAST_DUE);
    assert_eq!(world.group(&ts).await, Some(Yours));
}

#[tokio::test]
async fn in_a_dm_it_stands_until_the_owners_next_message() {
    let world = World::unpolled().await;
    world.slack.add_dm("D0ANA", ANA);
    world.set(&[("channels", "D0ANA")]).await;
    world.slack.post("D0ANA", ANA, QUESTION);
    world.slack.post("D0ANA", OWNER, PROMISE);
    world.poll().await;
    world.let_pass(PAST_DUE);
    assert_eq!(world.needs().await[0].reason, "You promised: “I'll check in an hour”");
    world.slack.post("D0ANA", OWNER, "It is on the admin page.");
    world.poll().await;
    assert_eq!(world.needs().await, []);
}
