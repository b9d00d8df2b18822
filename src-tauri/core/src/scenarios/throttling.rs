//! An app that Slack allows one history call and one thread call a minute, of 15 messages each.

use std::time::Duration;

use radar_fakes::ts_ago;

use super::*;
use crate::error::Code;

const OTHERS: [&str; 2] = ["C0BUGS", "C0OPS"];

async fn due(world: &World) -> Time {
    let engine = world.radar.engine();
    let settings = engine.keeper.settings().await.unwrap();
    engine.next_poll(&settings, &settings.connection).await.unwrap().unwrap()
}

/// Lets time pass until the next poll is due, and has the schedule run it.
async fn next_poll(world: &World) {
    let left = (due(world).await - world.now()).max(TimeDelta::zero());
    // The clock moves by whole milliseconds, and must not stop short.
    world.let_pass(left + TimeDelta::milliseconds(1));
    world.tick().await;
}

/// Gives how many polls it took.
async fn catch_up(world: &World, most: usize) -> usize {
    for polls in 1..=most {
        next_poll(world).await;
        if world.overview().await.complete {
            return polls;
        }
    }
    panic!("not caught up after {most} polls: {:#?}", world.overview().await.coverage);
}

/// `#help` has 140 messages from the last hours, and two other channels have one each.
async fn backlog() -> World {
    let world = World::unpolled().await;
    for minutes in 1..=140 {
        let ts = ts_ago(Duration::from_mins(minutes));
        world.slack.post_at(HELP, &ts, ANA, &format!("Note {minutes}"));
    }
    for id in OTHERS {
        world.slack.add_channel(id, &id.to_lowercase());
        world.slack.post(id, BEN, QUESTION);
    }
    world.set(&[("channels", &format!("{HELP} {}", OTHERS.join(" ")))]).await;
    world.slack.throttle();
    world
}

async fn items_in(world: &World, channel: &str) -> u32 {
    let mut coverage = world.overview().await.coverage.into_iter();
    coverage.find(|it| it.channel.as_ref().unwrap().as_str() == channel).unwrap().items
}

#[tokio::test]
async fn it_says_how_far_behind_it_is_and_comes_back_when_slack_says() {
    let world = backlog().await;
    let report = world.radar.poll(Default::default()).await.unwrap();
    let [Failure { error, .. }] = &report.failures[..] else { panic!("{report:?}") };
    assert_eq!((report.new_items, error.code), (15, Code::RateLimited));

    let overview = world.overview().await;
    assert_eq!((overview.state, overview.complete), (State::RateLimited, false));
    assert!(overview.line.ends_with("24 h behind"), "{}", overview.line);
    let wait = due(&world).await - overview.last_poll_at.unwrap();
    assert_eq!(wait.num_seconds(), i64::from(error.retry_after_secs.unwrap()) + 2);
}

#[tokio::test]
async fn it_catches_up_and_a_backlog_starves_no_other_channel() {
    let world = backlog().await;
    for _ in 0..4 {
        next_poll(&world).await;
    }
    for id in OTHERS {
        assert_eq!(items_in(&world, id).await, 1, "{id}");
    }

    world.slack.post(OTHERS[1], BEN, OUTAGE);
    for _ in 0..7 {
        next_poll(&world).await;
    }
    assert_eq!(items_in(&world, OTHERS[1]).await, 2);
    assert!(!world.overview().await.complete);

    // Ten pages in all, and each channel's newest messages every five minutes or so.
    let polls = 11 + catch_up(&world, 60).await;
    assert!(polls <= 25, "{polls} polls");
    let overview = world.overview().await;
    assert_eq!((overview.item_count, overview.state), (143, State::Running));
    assert_eq!(overview.connections[0].behind_since, None);
}

#[tokio::test]
async fn a_draft_does_not_keep_other_threads_unread() {
    let world = World::new().await;
    let drafted = world.arrives(ANA, QUESTION).await;
    let draft = DraftRequest { key: key(&drafted), text: "Let me see".into() };
    world.radar.save_draft(draft).await.unwrap();
    world.slack.throttle();
    let threads = [OUTAGE, NEWS].map(|text| world.slack.post(HELP, BEN, text));
    for ts in &threads {
        world.slack.reply(HELP, ts, ANA, "Same here");
    }
    catch_up(&world, 6).await;
    for ts in &threads {
        assert_eq!(world.show(ts).await.replies.len(), 1);
    }
}

#[tokio::test]
async fn a_send_waits_its_turn_and_goes_out_once() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.slack.throttle();
    world.radar.refresh_thread(KeyRequest { key: key(&ts) }).await.unwrap();

    let request = SendRequest { key: key(&ts), text: "Run rotate.".into(), seen_until: None };
    let a_minute_passes = async {
        while world.slack.calls_limited() == 0 {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        // The refusal is ahead of this answer, so the send is waiting by then.
        world.radar.list_channels(Default::default()).await.unwrap();
        assert_eq!(world.slack.posts(), []);
        world.let_pass(TimeDelta::minutes(1));
        tokio::time::pause();
        tokio::time::advance(Duration::from_mins(1)).await;
        tokio::time::resume();
    };
    let (sent, ()) = tokio::join!(world.radar.send(request), a_minute_passes);
    assert!(matches!(sent, Ok(Sent::Sent { ts: Some(_), .. })), "{sent:?}");
    assert_eq!(world.group(&ts).await, Some(GroupId::Replied));

    catch_up(&world, 3).await;
    assert_eq!((world.slack.posts().len(), world.show(&ts).await.replies.len()), (1, 1));
}
