//! Mentions of the owner and their groups outside the watched channels.

use std::time::Duration;

use radar_fakes::{Fault, ts_ago};

use super::*;

const ELSEWHERE: &str = "C0ELSE";
const SEARCH: &str = "search.messages";
const ASK: &str = "<@U0OWNER> could you look at the draft?";

async fn unpolled() -> World {
    let world = World::unpolled().await;
    world.slack.add_channel(ELSEWHERE, "elsewhere");
    world
}

/// The rows on the Board after a poll that must go well.
async fn rows(world: &World) -> Vec<Row> {
    assert_eq!(world.poll().await.warnings, []);
    let groups = world.radar.needs(Default::default()).await.unwrap().groups;
    groups.into_iter().flat_map(|group| group.rows).collect()
}

/// What the next poll searches for.
async fn queries(world: &World) -> Vec<String> {
    world.slack.clear_calls();
    world.poll().await;
    world.slack.calls_to(SEARCH).iter().map(|call| call.params["query"].clone()).collect()
}

#[tokio::test]
async fn a_mention_anywhere_is_a_row_and_one_notice_until_the_owner_answers() {
    let world = unpolled().await;
    world.tick().await;
    let ts = world.slack.post(ELSEWHERE, ANA, ASK);
    world.slack.post(ELSEWHERE, ANA, QUESTION);
    world.slack.post(ELSEWHERE, OWNER, "A note for <@U0OWNER> to find");
    let [row] = &rows(&world).await[..] else { panic!("not one row") };
    assert_eq!((&*row.reason, &*row.channel_label), ("Ana mentioned you", "#elsewhere"));
    assert_eq!(world.overview().await.item_count, 1);
    assert_eq!(world.tick().await.len(), 1);
    assert_eq!((world.poll().await.new_items, world.tick().await), (0, vec![]));

    world.slack.reply(ELSEWHERE, &ts, OWNER, "It reads well, go ahead.");
    assert_eq!(rows(&world).await, []);
}

#[tokio::test]
async fn a_thread_is_one_item_however_many_mentions_it_holds() {
    let world = unpolled().await;
    let parent = world.slack.post_at(ELSEWHERE, &ts_ago(Duration::from_hours(900)), BEN, "Plans");
    for text in [ASK, "No mention here", "<@U0OWNER|owner> any news?"] {
        world.slack.reply(ELSEWHERE, &parent, ANA, text);
    }
    let [row] = &rows(&world).await[..] else { panic!("not one row") };
    let detail = world.radar.show(KeyRequest { key: row.key.clone() }).await.unwrap();
    assert_eq!((&*detail.message.text, detail.replies.len()), ("Plans", 3));

    let done = ActRequest { keys: vec![row.key.clone()], action: Action::Done };
    world.radar.act(done).await.unwrap();
    assert_eq!(rows(&world).await, []);
    world.let_pass(TimeDelta::minutes(5));
    world.slack.reply(ELSEWHERE, &parent, BEN, ASK);
    assert_eq!(rows(&world).await[0].key, row.key);
    assert_eq!(world.overview().await.item_count, 1);
}

#[tokio::test]
async fn a_mention_in_a_watched_channel_is_counted_once() {
    let world = unpolled().await;
    let ts = world.slack.post(HELP, ANA, ASK);
    world.slack.reply(HELP, &ts, BEN, ASK);
    let report = world.poll().await;
    assert_eq!((report.new_items, report.new_replies, report.edited), (1, 1, 0));
}

#[tokio::test]
async fn old_mentions_are_not_replayed() {
    let world = unpolled().await;
    for hours in 25..275 {
        world.slack.post_at(ELSEWHERE, &ts_ago(Duration::from_hours(hours)), ANA, ASK);
    }
    world.slack.post_at(ELSEWHERE, &ts_ago(Duration::from_hours(23)), ANA, ASK);
    for _ in 0..2 {
        assert_eq!(queries(&world).await, ["<@U0OWNER>"]);
        assert_eq!(world.overview().await.item_count, 1);
    }
}

#[tokio::test]
async fn a_burst_is_paged_through_and_then_costs_one_search_a_poll() {
    // Matches that make no item of their own must move the search on as well.
    for (channel, user, items) in [(ELSEWHERE, ANA, 121), (HELP, ANA, 121), (ELSEWHERE, OWNER, 0)] {
        let world = unpolled().await;
        world.poll().await;
        for _ in 0..120 {
            world.slack.post(channel, user, ASK);
        }
        world.let_pass(TimeDelta::hours(3));
        world.slack.post(channel, user, ASK);
        assert_eq!(queries(&world).await.len(), 2);
        assert_eq!(world.overview().await.item_count, items);
        assert_eq!(queries(&world).await.len(), 1, "{channel} {user}");
    }
}

#[tokio::test]
async fn a_mention_that_the_index_shows_late_is_found() {
    let world = unpolled().await;
    world.slack.post(ELSEWHERE, ANA, ASK);
    world.poll().await;
    world.slack.post_at(ELSEWHERE, &ts_ago(Duration::from_mins(30)), BEN, ASK);
    assert_eq!(world.poll().await.new_items, 1);
}

#[tokio::test]
async fn the_owners_groups_take_turns_with_the_owner() {
    let world = unpolled().await;
    world.slack.add_group("S0CALL", "oncall", &[OWNER]);
    world.slack.add_group("S0DOCS", "docs", &[OWNER]);
    world.slack.add_group("S0SALES", "sales", &[ANA]);
    assert_eq!(queries(&world).await.len(), 3);

    let ts = world.slack.post(ELSEWHERE, ANA, "<!subteam^S0DOCS|@docs> could you look at this?");
    world.slack.post(ELSEWHERE, ANA, "<!subteam^S0SALES|@sales> who has the figures?");
    for query in ["<@U0OWNER>", "<!subteam^S0CALL>", "<@U0OWNER>", "<!subteam^S0DOCS>"] {
        assert_eq!(queries(&world).await, [query]);
    }
    let keys: Vec<_> = rows(&world).await.iter().map(|row| row.key.ts.to_string()).collect();
    assert_eq!(keys, [ts]);
}

#[tokio::test]
async fn a_failed_search_is_a_warning_and_is_made_up_for() {
    for fault in [Fault::error("accesslimited"), Fault::rate_limit(600), Fault::body("<html>")] {
        let world = unpolled().await;
        world.poll().await;
        world.slack.post(ELSEWHERE, ANA, ASK);
        world.slack.post(HELP, ANA, QUESTION);
        world.slack.fail(SEARCH, fault.always());
        world.let_pass(TimeDelta::days(3));
        let report = world.poll().await;
        assert_eq!((report.new_items, report.warnings.len()), (1, 1));
        assert!(world.overview().await.connections[0].mentions_problem.is_some());

        world.slack.clear_faults();
        assert_eq!(world.poll().await.new_items, 1);
        assert_eq!(world.overview().await.connections[0].mentions_problem, None);
    }
}

#[tokio::test]
async fn a_first_search_that_fails_for_days_still_reaches_back() {
    let world = unpolled().await;
    world.slack.fail(SEARCH, Fault::error("accesslimited").always());
    world.slack.post(ELSEWHERE, ANA, ASK);
    world.poll().await;
    world.let_pass(TimeDelta::days(3));
    world.slack.clear_faults();
    assert_eq!(world.poll().await.new_items, 1);
}

#[tokio::test]
async fn nothing_is_searched_when_switched_off_or_without_the_scope() {
    let world = unpolled().await;
    world.set(&[("mentions_anywhere", "no")]).await;
    assert!(queries(&world).await.is_empty());
    world.set(&[("mentions_anywhere", "yes")]).await;
    world.slack.revoke_scope("search:read");
    assert!(queries(&world).await.is_empty());
    assert_eq!(world.overview().await.connections[0].mentions_checked_at, None);
}

#[tokio::test]
async fn a_mention_can_be_answered_from_here() {
    let world = unpolled().await;
    world.slack.add_dm("D0ANA", ANA);
    let ts = world.slack.post("D0ANA", ANA, ASK);
    let row = rows(&world).await.remove(0);
    assert_eq!(row.channel_label, "@Ana");
    let request = SendRequest { key: row.key, text: "It reads well.".into(), seen_until: None };
    world.radar.send(request).await.unwrap();
    assert_eq!(world.slack.posts()[0].thread_ts, Some(ts));
    assert_eq!(rows(&world).await, []);
}

#[tokio::test]
async fn a_mention_is_followed_after_its_channel_is_no_longer_watched() {
    let world = World::new().await;
    world.slack.add_channel("C0OTHER", "other");
    let ts = world.arrives(ANA, &format!("<@{OWNER}> could you look at my change?")).await;
    world.set(&[("channels", "C0OTHER")]).await;
    world.replies(&ts, OWNER, "Looks good to me, go ahead.").await;
    assert_ne!(world.group(&ts).await, Some(GroupId::Yours));
}

#[tokio::test]
async fn a_failed_search_is_in_the_digest() {
    let world = World::new().await;
    world.slack.fail("search.messages", radar_fakes::Fault::error("no_permission"));
    world.poll().await;
    let digest = world.radar.digest(Default::default()).await.unwrap();
    assert!(digest.headline.ends_with("may be missing."), "{}", digest.headline);
}
