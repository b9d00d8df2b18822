//! Who ends a wait, what raises a row, and how long a snooze lasts.

use super::*;
use crate::needs::GroupId::*;

const CY: &str = "U0CY";
const ANSWER: &str = "You can run the rotate command from the admin page.";

#[tokio::test]
async fn with_a_team_listed_only_its_answer_ends_the_wait() {
    let world = World::new().await;
    world.slack.add_user(CY, "Cy Young");
    world.set(&[("team", "@cy.young")]).await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.replies(&ts, CY, "same here").await;
    assert_eq!(world.group(&ts).await, Some(Unanswered));

    world.replies(&ts, BEN, ANSWER).await;
    let (group, row) = world.row(&ts).await.unwrap();
    assert_eq!((group, &*row.reason), (Unanswered, "May be answered, but not by the team"));
    let detail = world.show(&ts).await;
    assert_eq!(detail.resolved_by, Some(detail.replies[1].ts));

    world.replies(&ts, CY, "Yes, that is the way.").await;
    assert_eq!(world.group(&ts).await, Some(LooksResolved));
}

#[tokio::test]
async fn the_asker_can_accept_an_outsiders_answer() {
    let world = World::new().await;
    world.set(&[("team", CY)]).await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.replies(&ts, BEN, ANSWER).await;
    world.replies(&ts, ANA, "Thank you!").await;
    assert_eq!(world.group(&ts).await, Some(LooksResolved));
}

#[tokio::test]
async fn the_flag_hides_nobody_who_writes_back() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.replies(&ts, OWNER, ANSWER).await;
    assert_eq!(world.group(&ts).await, Some(LooksResolved));
    world.replies(&ts, ANA, "Ours is the self-hosted edition").await;
    let (group, row) = world.row(&ts).await.unwrap();
    assert_eq!((group, row.action), (Yours, crate::needs::Button::Reply));
}

#[tokio::test]
async fn a_change_of_team_reads_open_threads_again() {
    let world = World::new().await;
    let anas = world.arrives(ANA, QUESTION).await;
    world.replies(&anas, BEN, "Which version do you have?").await;
    let bens = world.arrives(BEN, "Where do the nightly builds go?").await;
    for (team, groups) in [
        (CY, [Some(Unanswered), Some(Unanswered)]),
        ("https://acme.slack.com/team/U0BEN", [None, None]),
        ("", [None, Some(Unanswered)]),
    ] {
        world.set(&[("team", team)]).await;
        assert_eq!([world.group(&anas).await, world.group(&bens).await], groups, "{team}");
    }
}

#[tokio::test]
async fn the_askers_bump_raises_the_row_until_it_is_answered() {
    let world = World::new().await;
    let older = world.arrives(BEN, "Where do the nightly builds go?").await;
    let newer = world.arrives(ANA, QUESTION).await;
    let first = async || world.needs().await.remove(0);
    world.replies(&newer, BEN, "any update on this?").await;
    assert_eq!(first().await.key, key(&older));

    world.replies(&newer, ANA, "Gentle reminder, I am still waiting").await;
    let row = first().await;
    assert_eq!((row.key, &*row.reason), (key(&newer), "Ana asked again"));

    world.replies(&newer, BEN, ANSWER).await;
    world.replies(&newer, ANA, "Where is that admin page?").await;
    assert_eq!(first().await.key, key(&older));
}

#[tokio::test]
async fn after_done_a_new_question_comes_back_and_thanks_do_not() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.replies(&ts, BEN, ANSWER).await;
    world.act(&ts, Action::Done).await;
    world.replies(&ts, ANA, "Perfect, thanks a lot :tada:").await;
    assert_eq!(world.group(&ts).await, Some(Handled));
    world.replies(&ts, ANA, "Thanks! And does it need a restart?").await;
    let (group, row) = world.row(&ts).await.unwrap();
    assert_eq!((group, row.reopened), (Unanswered, true));
}

#[tokio::test]
async fn a_snooze_with_no_time_lasts_until_somebody_replies() {
    let world = World::new().await;
    world.slack.add_bot("B0DESK", "Desk");
    let ts = world.arrives(ANA, QUESTION).await;
    world.act(&ts, serde_json::from_str(r#"{"kind": "snooze"}"#).unwrap()).await;
    world.replies(&ts, "B0DESK", "We got your request.").await;
    world.let_pass(TimeDelta::days(20));
    let (group, row) = world.row(&ts).await.unwrap();
    assert_eq!((group, &*row.reason, world.count().await), (Snoozed, "Until the next reply", 0));
    world.replies(&ts, ANA, "ok").await;
    assert_eq!(world.group(&ts).await, Some(Unanswered));
}

#[tokio::test]
async fn a_reply_with_news_ends_a_timed_snooze() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.act(&ts, Action::Snooze { until: Some(world.now() + TimeDelta::days(3)) }).await;
    world.replies(&ts, ANA, "thanks").await;
    assert_eq!(world.group(&ts).await, Some(Snoozed));
    world.replies(&ts, ANA, NEWS).await;
    assert_eq!(world.group(&ts).await, Some(Unanswered));
}
