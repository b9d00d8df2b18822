//! When an answer is due, and the notice before that.

use chrono::Local;

use super::*;
use crate::item::Priority;
use crate::settings::NoticeKind;

#[tokio::test]
async fn one_notice_comes_shortly_before_a_deadline() {
    let world = World::new().await;
    world.set(&[("answer_within_hours_by_channel", "#help=2")]).await;
    let ts = world.arrives(ANA, QUESTION).await;
    let due = key(&ts).ts.time() + TimeDelta::hours(2);
    assert_eq!(world.row(&ts).await.unwrap().1.due_at, Some(due));
    world.let_pass(TimeDelta::minutes(85));
    assert_eq!(world.tick().await, []);
    world.let_pass(TimeDelta::minutes(10));
    let [notice] = &world.tick().await[..] else { panic!("not one notice") };
    assert_eq!(notice.kind, NoticeKind::Deadline);
    assert!(notice.title.starts_with("An answer is due in 2"), "{}", notice.title);
    world.let_pass(TimeDelta::minutes(10));
    assert_eq!(world.tick().await, []);
}

#[tokio::test]
async fn a_p1_that_waits_gets_that_notice_and_an_answered_question_does_not() {
    let world = World::new().await;
    let urgent = world.arrives(ANA, QUESTION).await;
    let label =
        LabelRequest { keys: vec![key(&urgent)], category: None, priority: Some(Priority::P1) };
    world.radar.label(label).await.unwrap();
    let answered = world.arrives(BEN, "Where do the nightly builds go?").await;
    world.replies(&answered, OWNER, "Which platform?").await;
    assert_eq!(world.group(&urgent).await, Some(GroupId::Decide));
    world.let_pass(TimeDelta::minutes(220));
    let [notice] = &world.tick().await[..] else { panic!("not one notice") };
    assert_eq!(notice.kind, NoticeKind::Deadline);
    assert_eq!(notice.target, Target::Item { key: key(&urgent) });
}

#[tokio::test]
async fn the_time_to_answer_rests_outside_working_hours_unless_the_channel_never_does() {
    let world = World::new().await;
    let workday = (Local::now() + TimeDelta::days(3)).date_naive();
    world.set(&[("working_hours", &workday.format("%A 9am-5pm").to_string())]).await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.let_pass(TimeDelta::days(1));
    let due = Time::in_zone(workday.and_hms_opt(13, 0, 0).unwrap(), &Local);
    assert_eq!((world.row(&ts).await.unwrap().1.due_at, world.count().await), (Some(due), 0));
    world.set(&[("round_the_clock_channels", "#help")]).await;
    assert_eq!(world.count().await, 1);
}
