//! What is worth a notification, and when.

use chrono::Local;

use super::*;
use crate::settings::NoticeKind;

const INTERVAL: TimeDelta = TimeDelta::seconds(301);

impl World {
    async fn next_notices(&self) -> Vec<Notice> {
        self.let_pass(INTERVAL);
        self.tick().await
    }
}

fn kinds(notices: &[Notice]) -> Vec<NoticeKind> {
    notices.iter().map(|notice| notice.kind).collect()
}

#[tokio::test]
async fn backfill_is_silent_and_a_new_p0_is_told_once() {
    let world = World::unpolled().await;
    world.slack.post(HELP, ANA, OUTAGE);
    assert_eq!(world.next_notices().await, []);
    assert_eq!(world.count().await, 1);

    let ts = world.slack.post(HELP, BEN, "We lost customer data: the backups were wiped");
    let notices = world.next_notices().await;
    assert_eq!(kinds(&notices), [NoticeKind::Urgent]);
    assert_eq!(notices[0].target, Target::Item { key: key(&ts) });
    assert_eq!(world.next_notices().await, []);
}

#[tokio::test]
async fn a_burst_folds_into_one_notice() {
    let world = World::new().await;
    for number in 0..6 {
        world.slack.post(HELP, ANA, &format!("<@{OWNER}> can you review change {number}?"));
    }
    let notices = world.next_notices().await;
    assert_eq!(notices.iter().map(|it| &*it.title).collect::<Vec<_>>(), ["6 items need you"]);
}

#[tokio::test]
async fn a_question_is_told_when_it_becomes_overdue() {
    let world = World::new().await;
    world.slack.post(HELP, ANA, QUESTION);
    assert_eq!(world.next_notices().await, []);
    world.let_pass(TimeDelta::hours(4));
    assert_eq!(kinds(&world.tick().await), [NoticeKind::Overdue]);
}

#[tokio::test]
async fn quiet_hours_hold_a_notice_back_until_they_end() {
    let world = World::new().await;
    let at = |hours| (Local::now() + TimeDelta::hours(hours)).format("%H:%M");
    world.set(&[("quiet_hours", &format!("{}-{}", at(-2), at(2)))]).await;
    world.slack.post(HELP, ANA, OUTAGE);
    assert_eq!(world.next_notices().await, []);
    world.let_pass(TimeDelta::hours(3));
    assert_eq!(kinds(&world.tick().await), [NoticeKind::Urgent]);
}

#[tokio::test]
async fn a_kind_that_is_switched_off_stays_silent() {
    let world = World::new().await;
    world.set(&[("notify", "digest")]).await;
    world.slack.post(HELP, ANA, OUTAGE);
    assert_eq!(world.next_notices().await, []);
    assert_eq!(world.count().await, 1);
}

#[tokio::test]
async fn a_lost_login_is_told_once_and_polling_resumes_by_itself() {
    let world = World::new().await;
    world.slack.expire_login();
    world.slack.post(HELP, ANA, OUTAGE);
    assert_eq!(kinds(&world.next_notices().await), [NoticeKind::Login]);
    assert_eq!(world.next_notices().await, []);
    world.slack.restore_login();
    assert_eq!(kinds(&world.next_notices().await), [NoticeKind::Urgent]);
}

#[tokio::test]
async fn pause_stops_polls_and_resuming_polls_at_once() {
    let world = World::new().await;
    world.set(&[("paused", "yes")]).await;
    world.slack.post(HELP, ANA, OUTAGE);
    world.slack.clear_calls();
    assert_eq!(world.next_notices().await, []);
    assert!(world.slack.calls().is_empty() && !world.overview().await.complete);
    world.set(&[("paused", "no")]).await;
    assert_eq!(kinds(&world.tick().await), [NoticeKind::Urgent]);
}

#[tokio::test]
async fn a_p0_is_told_even_while_its_thread_cannot_be_read() {
    let world = World::new().await;
    let ts = world.slack.post(HELP, ANA, OUTAGE);
    world.slack.reply(HELP, &ts, BEN, "same here");
    world.slack.fail("conversations.replies", radar_fakes::Fault::error("access_denied").always());
    assert_eq!(kinds(&world.next_notices().await), [NoticeKind::Urgent]);
}

#[tokio::test]
async fn a_lock_that_cannot_be_opened_is_a_problem_and_is_not_tried_in_a_loop() {
    let world = World::unpolled().await;
    let lock = world.radar.engine().home.join("poll-default.lock");
    std::fs::create_dir(&lock).unwrap();
    world.tick().await;
    assert_eq!(world.overview().await.state, State::Failing);
    std::fs::remove_dir(&lock).unwrap();
    world.tick().await;
    assert!(world.slack.calls().is_empty());
    world.next_notices().await;
    assert_eq!(world.overview().await.state, State::Running);
}
