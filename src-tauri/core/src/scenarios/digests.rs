//! The scheduled digest comes once.

use radar_fakes::Fault;

use super::*;
use crate::settings::NoticeKind;

async fn daily(destination: &str) -> World {
    let world = World::new().await;
    world.arrives(ANA, OUTAGE).await;
    let at = (chrono::Local::now() + TimeDelta::hours(12)).format("%M %H * * *").to_string();
    let schedule = [("digest_schedule", &*at), ("digest_destination", destination)];
    world.set(&[&schedule[..], &[("notify", "digest")]].concat()).await;
    assert_eq!(world.tick().await, []);
    world
}

/// Three more polls, well before the next digest.
async fn carry_on(world: &World) {
    for _ in 0..3 {
        world.let_pass(TimeDelta::minutes(10));
        world.tick().await;
    }
}

#[tokio::test]
async fn three_days_asleep_give_one_notification() {
    let world = daily("dashboard").await;
    world.let_pass(TimeDelta::days(3));
    let notices = world.tick().await;
    assert_eq!(notices.iter().map(|it| it.kind).collect::<Vec<_>>(), [NoticeKind::Digest]);
    world.let_pass(TimeDelta::minutes(10));
    assert_eq!(world.tick().await, []);
    assert_eq!(world.slack.posts(), []);
}

#[tokio::test]
async fn the_dm_waits_for_the_login_and_then_goes_once() {
    let world = daily("self_dm").await;
    world.slack.expire_login();
    world.let_pass(TimeDelta::days(1));
    carry_on(&world).await;
    world.slack.restore_login();
    carry_on(&world).await;
    let posts = world.slack.posts();
    assert_eq!(posts.iter().map(|post| &*post.channel).collect::<Vec<_>>(), [Slack::SELF_DM]);
    assert!(posts[0].text.contains("Production is down"));
}

#[tokio::test]
async fn a_dm_whose_outcome_is_unknown_is_not_sent_again() {
    let world = daily("self_dm").await;
    world.slack.fail("chat.postMessage", Fault::disconnect().after_effect());
    world.let_pass(TimeDelta::days(1));
    carry_on(&world).await;
    assert_eq!(world.slack.calls_to("chat.postMessage").len(), 1);
}
