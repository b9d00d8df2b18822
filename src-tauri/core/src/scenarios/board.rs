//! Which group an item stands in, as its thread and the owner's acts move it.

use super::*;
use crate::item::{Judge, Priority, Status};
use crate::needs::GroupId::*;

#[tokio::test]
async fn a_question_shows_at_once_and_counts_when_overdue() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    assert_eq!((world.group(&ts).await, world.count().await), (Some(Unanswered), 0));
    world.let_pass(TimeDelta::hours(4));
    assert_eq!(world.count().await, 1);
    world.let_pass(TimeDelta::days(14));
    assert_eq!((world.group(&ts).await, world.count().await), (Some(Older), 0));
}

#[tokio::test]
async fn only_another_persons_real_words_answer_a_question() {
    let world = World::new().await;
    world.slack.add_bot("B0DESK", "Desk");
    let ts = world.arrives(ANA, QUESTION).await;
    for (user, text) in [(ANA, "anyone?"), ("B0DESK", "We got your request."), (BEN, "same here")] {
        world.replies(&ts, user, text).await;
        assert_eq!(world.group(&ts).await, Some(Unanswered), "after {text}");
    }
    world.replies(&ts, BEN, "Run the rotate command from the admin page.").await;
    assert_ne!(world.group(&ts).await, Some(Unanswered));
    world.replies(&ts, ANA, "Where is that admin page?").await;
    assert_eq!(world.group(&ts).await, Some(Unanswered));
}

#[tokio::test]
async fn a_mention_of_the_owner_or_their_group_is_their_turn_until_they_answer() {
    let world = World::unpolled().await;
    world.slack.add_group("S0CALL", "oncall", &[OWNER]);
    world.slack.add_group("S0SALES", "sales", &[BEN]);
    let direct = world.arrives(ANA, &format!("<@{OWNER}> could you look at my change?")).await;
    let group = world.arrives(ANA, "<!subteam^S0CALL> who has the pager today?").await;
    let other = world.arrives(ANA, "<!subteam^S0SALES> who takes the demo?").await;
    assert_eq!(world.row(&direct).await.unwrap().1.reason, "Ana mentioned you");
    assert_eq!(world.group(&group).await, Some(Yours));
    assert_ne!(world.group(&other).await, Some(Yours));

    world.replies(&direct, OWNER, "Which branch is it on?").await;
    assert_ne!(world.group(&direct).await, Some(Yours));
    world.replies(&direct, ANA, "It is on the release branch, the second commit.").await;
    assert_eq!(world.row(&direct).await.unwrap().1.reason, "Ana wrote back");
}

#[tokio::test]
async fn a_p0_needs_a_decision_however_old_it_gets() {
    let world = World::new().await;
    let ts = world.arrives(ANA, OUTAGE).await;
    world.let_pass(TimeDelta::days(40));
    assert_eq!(world.show(&ts).await.item.priority, Priority::P0);
    assert_eq!((world.group(&ts).await, world.count().await), (Some(Decide), 1));
}

#[tokio::test]
async fn thanks_leave_a_handled_item_alone_and_news_brings_it_back() {
    let world = World::new().await;
    for action in [Action::Done, Action::Resolve] {
        let ts = world.arrives(ANA, QUESTION).await;
        world.act(&ts, action).await;
        world.replies(&ts, ANA, "Thanks!").await;
        assert_eq!(world.group(&ts).await, Some(Handled));
        world.replies(&ts, ANA, NEWS).await;
        let (group, row) = world.row(&ts).await.unwrap();
        assert!(group < LooksResolved && row.reopened, "{group} after {action:?}");
    }
}

#[tokio::test]
async fn ignore_holds_until_the_owner_is_mentioned() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.act(&ts, Action::Ignore).await;
    world.replies(&ts, ANA, NEWS).await;
    assert_eq!(world.group(&ts).await, Some(Handled));
    world.replies(&ts, BEN, &format!("<@{OWNER}> do you know?")).await;
    assert_eq!(world.group(&ts).await, Some(Yours));
}

#[tokio::test]
async fn a_snooze_ends_by_itself() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.act(&ts, Action::Snooze { until: Some(world.now() + TimeDelta::hours(1)) }).await;
    assert_eq!(world.group(&ts).await, Some(Snoozed));
    world.let_pass(TimeDelta::minutes(61));
    assert_eq!(world.group(&ts).await, Some(Unanswered));
}

#[tokio::test]
async fn code_only_flags_what_looks_resolved_and_reopen_overrules_the_flag() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.replies(&ts, BEN, "Run the rotate command from the admin page.").await;
    world.replies(&ts, ANA, "That did it, works now").await;
    assert_eq!(world.group(&ts).await, Some(LooksResolved));
    assert_eq!(world.show(&ts).await.item.status, Status::Triaged);
    world.act(&ts, Action::Reopen).await;
    world.poll().await;
    assert!(world.group(&ts).await.unwrap() < LooksResolved);
}

#[tokio::test]
async fn the_owners_correction_outlives_an_edit() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    let request =
        LabelRequest { keys: vec![key(&ts)], category: None, priority: Some(Priority::P3) };
    world.radar.label(request).await.unwrap();
    world.slack.edit(HELP, &ts, OUTAGE);
    world.poll().await;
    let item = world.show(&ts).await.item;
    assert_eq!((item.priority, item.judged_by, &*item.text), (Priority::P3, Judge::Owner, OUTAGE));
}

#[tokio::test]
async fn the_sample_is_kept_apart_from_the_owners_ledger() {
    let world = World::new().await;
    let own = world.arrives(ANA, OUTAGE).await;
    world.radar.show_sample(SampleRequest { show: true }).await.unwrap();
    assert!(world.overview().await.sample);
    assert_eq!(world.group(&own).await, None);
    let invented =
        world.radar.needs(Default::default()).await.unwrap().groups[0].rows[0].key.clone();
    let send = SendRequest { key: invented, text: "On it".into(), seen_until: None };
    assert!(world.radar.send(send).await.is_err() && world.slack.posts().is_empty());
    assert_eq!(world.radar.glance().await.unwrap().count, 1);

    world.radar.show_sample(SampleRequest { show: false }).await.unwrap();
    assert_eq!(world.overview().await.item_count, 1);
}
