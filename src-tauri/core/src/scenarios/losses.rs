//! The ways in which other pollers have lost messages.

use radar_fakes::{Fault, Paging};
use serde_json::json;

use super::*;
use crate::item::{Priority, Status};

fn burst(world: &World, count: usize) {
    for number in 0..count {
        world.slack.post(HELP, ANA, &format!("Build {number} ran"));
    }
}

#[tokio::test]
async fn a_failed_second_page_leaves_the_cursor_and_shows_a_gap() {
    let world = World::new().await;
    let cursor = world.overview().await.coverage[0].complete_until;
    world.let_pass(TimeDelta::minutes(5));
    burst(&world, 120);
    world.slack.set_page_cap(50);
    world.slack.fail(HISTORY, Fault::error("channel_not_found").nth(2));

    assert_eq!(world.radar.poll(Default::default()).await.unwrap().failures.len(), 1);
    let overview = world.overview().await;
    let coverage = &overview.coverage[0];
    assert!(!overview.complete && coverage.complete_until == cursor);
    assert_eq!((coverage.items, coverage.gaps.len()), (50, 1));

    assert_eq!(world.poll().await.new_items, 70);
    assert!(world.overview().await.complete);
}

#[tokio::test]
async fn short_and_empty_pages_lead_on_in_both_directions() {
    for paging in [Paging::LikeSlack, Paging::NewestFirst, Paging::OldestFirst] {
        let world = World::new().await;
        burst(&world, 5);
        world.slack.set_paging(paging);
        world.slack.shorten_pages(&[2, 0, 1, 0]);
        assert_eq!(world.poll().await.new_items, 5, "{paging:?}");
    }
}

#[tokio::test]
async fn bounds_are_sent_with_exactly_six_decimals() {
    let world = World::new().await;
    world.arrives(ANA, QUESTION).await;
    world.poll().await;
    let calls = world.slack.calls_to(HISTORY);
    assert!(calls.len() >= 3);
    for bound in calls.iter().flat_map(|call| [call.param("oldest"), call.param("latest")]) {
        assert_eq!(bound.unwrap().split_once('.').unwrap().1.len(), 6);
    }
}

#[tokio::test]
async fn weeks_asleep_arrive_whole() {
    let world = World::new().await;
    for _ in 0..20 {
        burst(&world, 3);
        world.let_pass(TimeDelta::days(1));
    }
    assert_eq!(world.poll().await.new_items, 60);
}

#[tokio::test]
async fn an_open_p0_outlives_thousands_of_newer_messages() {
    let world = World::new().await;
    let ts = world.arrives(ANA, OUTAGE).await;
    burst(&world, 2100);
    assert_eq!(world.poll().await.new_items, 2100);
    assert_eq!(world.group(&ts).await, Some(GroupId::Decide));
}

#[tokio::test]
async fn a_late_reply_is_seen_inside_the_trailing_window_and_beyond_it() {
    for days in [3, 20] {
        let world = World::new().await;
        let ts = world.arrives(ANA, "The export fails with a timeout since this morning").await;
        world.arrives(BEN, "Good morning").await;
        world.let_pass(TimeDelta::days(days));
        world.replies(&ts, BEN, "Fixed in 2.4.1, please update.").await;
        let item = world.show(&ts).await.item;
        assert!(item.reply_count == 1 && item.possibly_resolved, "after {days} days");
    }
}

#[tokio::test]
async fn a_broadcast_joins_its_thread_even_one_from_before_the_first_poll() {
    let world = World::unpolled().await;
    let ts = world.slack.post(HELP, ANA, QUESTION);
    world.let_pass(TimeDelta::days(60));
    assert_eq!(world.poll().await.new_items, 0);
    world.slack.broadcast(HELP, &ts, ANA, NEWS);
    assert_eq!(world.poll().await.new_items, 1);
    let detail = world.show(&ts).await;
    assert_eq!((&*detail.item.text, &*detail.replies[0].text), (QUESTION, NEWS));
}

#[tokio::test]
async fn broken_again_brings_back_a_p1_that_was_done_or_resolved() {
    for action in [Action::Done, Action::Resolve] {
        let world = World::new().await;
        let ts = world.arrives(ANA, "Regression: since 2.4 the export crashes, I am blocked").await;
        assert_eq!(world.show(&ts).await.item.priority, Priority::P1);
        world.act(&ts, action).await;
        world.let_pass(TimeDelta::days(10));
        world.replies(&ts, ANA, "Broken again").await;
        assert_eq!(world.group(&ts).await, Some(GroupId::Decide), "{action:?}");
    }
}

#[tokio::test]
async fn an_edit_is_judged_anew() {
    let world = World::new().await;
    let ts = world.arrives(ANA, "Good morning all").await;
    world.slack.edit(HELP, &ts, "prod is down");
    assert_eq!(world.poll().await.edited, 1);
    assert_eq!(world.group(&ts).await, Some(GroupId::Decide));
}

#[tokio::test]
async fn a_deleted_message_is_marked_and_keeps_its_text() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.slack.delete(HELP, &ts);
    assert_eq!(world.poll().await.deleted, 1);
    let item = world.show(&ts).await.item;
    assert!(item.deleted && item.possibly_resolved && item.text == QUESTION);
}

#[tokio::test]
async fn an_alert_is_read_from_its_attachment_and_an_unreadable_one_is_not_noise() {
    let world = World::new().await;
    world.slack.add_bot("B0PAGER", "Pager");
    let attachments = json!([{"title": "Checkout", "text": OUTAGE}]);
    let alert = json!({"user": "B0PAGER", "text": "", "attachments": attachments});
    let alert = world.slack.post_raw(HELP, alert);
    let blank = json!({"user": ANA, "text": "", "blocks": [{"type": "a_new_kind"}]});
    let blank = world.slack.post_raw(HELP, blank);
    world.poll().await;
    assert_eq!(world.show(&alert).await.item.priority, Priority::P0);
    assert_ne!(world.show(&blank).await.item.status, Status::Noise);
}

#[tokio::test]
async fn a_persons_post_through_an_app_is_their_answer() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    let text = "Run the rotate command from the admin page.";
    let reply =
        json!({"thread_ts": ts, "user": OWNER, "bot_id": "B1", "app_id": "A1", "text": text});
    world.slack.post_raw(HELP, reply);
    world.poll().await;
    assert!(world.show(&ts).await.replies[0].by_owner);
    assert_ne!(world.group(&ts).await, Some(GroupId::Unanswered));
}

#[tokio::test]
async fn one_channels_failure_stops_no_other_and_is_no_lost_login() {
    let world = World::unpolled().await;
    world.slack.add_channel("C0OPS", "ops");
    world.set(&[("channels", "C0OPS C0HELP")]).await;
    world.slack.fail(HISTORY, Fault::error("cookie_403_authentication").channel("C0OPS").always());
    world.slack.post(HELP, ANA, QUESTION);
    let report = world.radar.poll(Default::default()).await.unwrap();
    assert_eq!((report.new_items, report.failures.len()), (1, 1));
    assert_eq!(world.overview().await.state, State::Failing);
}

#[tokio::test]
async fn a_lost_login_costs_one_call_a_cycle_and_users_are_never_listed() {
    let world = World::new().await;
    world.slack.fail("users.info", Fault::error("invalid_auth").always());
    world.slack.post(HELP, ANA, QUESTION);
    world.radar.poll(Default::default()).await.unwrap();
    assert_eq!(world.overview().await.state, State::SignedOut);
    assert!(world.slack.calls_to("users.list").is_empty());

    world.slack.expire_login();
    world.slack.clear_calls();
    world.radar.poll(Default::default()).await.unwrap();
    assert_eq!(world.slack.calls().len(), 1);
}

#[tokio::test]
async fn a_channel_that_never_answers_starves_no_other() {
    let world = World::unpolled().await;
    world.slack.add_channel("C0OPS", "ops");
    world.set(&[("channels", "C0OPS C0HELP")]).await;
    world.slack.fail(HISTORY, Fault::disconnect().channel("C0OPS").always());
    world.slack.post(HELP, ANA, OUTAGE);
    assert_eq!(world.radar.poll(Default::default()).await.unwrap().new_items, 1);
    assert_eq!(world.overview().await.state, State::Failing);
}

#[tokio::test]
async fn backfill_takes_an_older_thread_whose_reply_is_within_it() {
    let world = World::unpolled().await;
    let ts = world.slack.post(HELP, ANA, QUESTION);
    world.let_pass(TimeDelta::hours(30));
    world.slack.reply(HELP, &ts, BEN, &format!("<@{OWNER}> can you take this?"));
    world.let_pass(TimeDelta::minutes(10));
    world.poll().await;
    world.poll().await;
    assert_eq!(world.group(&ts).await, Some(GroupId::Yours));
}

#[tokio::test]
async fn a_thread_that_vanishes_keeps_its_stored_replies() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.replies(&ts, BEN, NEWS).await;
    world.slack.fail("conversations.replies", Fault::error("thread_not_found"));
    let detail = world.radar.refresh_thread(KeyRequest { key: key(&ts) }).await.unwrap();
    assert!(detail.item.deleted && detail.replies.len() == 1);
}

#[tokio::test]
async fn an_outage_reported_under_a_greeting_gets_a_row() {
    let world = World::new().await;
    let ts = world.arrives(ANA, "Good morning everyone!").await;
    world.replies(&ts, BEN, "Morning!").await;
    assert_eq!(world.group(&ts).await, None);
    world.replies(&ts, BEN, OUTAGE).await;
    assert_eq!(world.group(&ts).await, Some(GroupId::Yours));
}

#[tokio::test]
async fn a_skipped_gap_is_logged_and_ends_the_shortfall() {
    let world = World::new().await;
    burst(&world, 20);
    world.slack.set_page_cap(10);
    world.slack.fail(HISTORY, Fault::error("access_denied").nth(2));
    world.radar.poll(Default::default()).await.unwrap();
    let skipped = world.radar.skip_gaps(ChannelRequest { channel: "#help".into() }).await.unwrap();
    assert_eq!((skipped.len(), world.overview().await.coverage[0].gaps.len()), (1, 0));
    let log = world.radar.activity(ActivityRequest { before: None, limit: 1 }).await.unwrap();
    assert!(log[0].text.starts_with("Gave up on the messages missing from #help"));
}

#[tokio::test]
async fn old_chatter_does_not_keep_an_open_thread_from_its_turn() {
    let world = World::new().await;
    world.set(&[("recheck_max_per_cycle", "4")]).await;
    for _ in 0..40 {
        world.slack.post(HELP, BEN, "Good morning everyone!");
    }
    world.poll().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.let_pass(TimeDelta::days(9));
    world.arrives(BEN, "Good morning again!").await;
    world.poll().await;
    world.replies(&ts, ANA, NEWS).await;
    assert_eq!(world.show(&ts).await.item.reply_count, 1);
}
