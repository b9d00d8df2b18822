//! What the retention period takes, and when.

use super::*;

#[tokio::test]
async fn retention_comes_round_each_day_and_is_logged() {
    let world = World::new().await;
    world.set(&[("retention_days", "2")]).await;
    let (closed, open) = (world.arrives(ANA, QUESTION).await, world.arrives(BEN, OUTAGE).await);
    world.act(&closed, Action::Resolve).await;
    for (hours, items) in [(47, 2), (2, 2), (23, 1)] {
        world.let_pass(TimeDelta::hours(hours));
        world.poll().await;
        assert_eq!(world.overview().await.item_count, items, "after {hours} more hours");
    }
    assert!(world.show(&open).await.item.status.is_open());
    let log = world.radar.activity(ActivityRequest { before: None, limit: 1 }).await.unwrap();
    assert_eq!(log[0].text, "Retention of 2 days removed 1 item from #help.");
}

#[tokio::test]
async fn nothing_is_purged_behind_the_sample() {
    let world = World::new().await;
    world.arrives(ANA, QUESTION).await;
    let all = PurgeRequest { channel: vec![HELP.into()], confirm: true, ..Default::default() };
    world.radar.show_sample(SampleRequest { show: true }).await.unwrap();
    assert!(world.radar.purge(all.clone()).await.unwrap_err().message.contains("sample"));
    world.radar.show_sample(SampleRequest { show: false }).await.unwrap();
    assert_eq!(world.radar.purge(all).await.unwrap().items, 1);
}

#[tokio::test]
async fn retention_waits_until_a_poll_has_seen_the_thread_silent() {
    let world = World::new().await;
    world.set(&[("retention_days", "7")]).await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.act(&ts, Action::Resolve).await;
    world.let_pass(TimeDelta::days(10));
    world.slack.reply(HELP, &ts, ANA, NEWS);
    world.slack.expire_login();
    world.radar.poll(Default::default()).await.unwrap();
    world.slack.restore_login();
    assert_eq!(world.poll().await.reopened, 1);
}
