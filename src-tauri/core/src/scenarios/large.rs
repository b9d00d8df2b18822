//! A large ledger stays quick, and what keeps it so does not change what it shows.

use radar_fakes::ts_ago;

use super::*;
use crate::item::{Category, Priority, Status};

const DAY: std::time::Duration = std::time::Duration::from_hours(24);

/// Posts so many questions, from half a day ago on.
fn ask_many(world: &World, count: u32, apart: std::time::Duration) -> Vec<String> {
    let ask = |n: u32| {
        let ts = ts_ago(DAY / 2 - apart * n);
        world.slack.post_at(HELP, &ts, [ANA, BEN][n as usize % 2], &format!("Why {n}?"))
    };
    (0..count).map(ask).collect()
}

/// SQLite's steps for each call that runs all day, beside so many items of two months ago.
async fn steps_beside(old_items: u32) -> Vec<(&'static str, u32)> {
    let world = World::unpolled().await;
    ask_many(&world, old_items, DAY / 4000);
    assert_eq!(world.poll().await.new_items, old_items);
    world.let_pass(TimeDelta::days(60));
    let ts = world.arrives(ANA, QUESTION).await;
    world.poll().await;

    let (steps, mut taken) = (world.radar.engine().ledger.count_steps(), Vec::new());
    let mut note = |call| taken.push((call, steps.swap(0, Ordering::Relaxed)));
    world.poll().await;
    note("a quiet poll");
    world.act(&ts, Action::Done).await;
    note("Done");
    world.radar.glance().await.unwrap();
    note("the tray's count");
    world.radar.board().await.unwrap();
    note("the Board");
    let page = ItemsRequest { filter: Filter::default(), after: None, limit: 50 };
    world.radar.items(page).await.unwrap();
    note("a Ledger page");
    taken
}

#[tokio::test]
async fn what_runs_all_day_does_no_more_work_for_more_old_items() {
    let (few, many) = (steps_beside(600).await, steps_beside(1500).await);
    for ((call, few), (_, many)) in few.into_iter().zip(many) {
        assert!(few > 0 && many < few + 300, "{call} took {few} steps, and then {many}");
    }
}

#[tokio::test]
async fn the_board_follows_another_processes_writes_and_the_settings_at_once() {
    let world = World::new().await;
    let ts = world.arrives(ANA, QUESTION).await;
    world.let_pass(TimeDelta::hours(2));
    assert_eq!((world.needs().await.len(), world.count().await), (1, 0));
    // A setting alone, with no write to the ledger.
    let (engine, mut hasty) = (world.radar.engine(), crate::settings::Settings::default());
    hasty.set("answer_within_hours", "1").unwrap();
    assert_eq!(engine.arrange(&engine.ledger, &hasty, None).await.unwrap().needs().count, 1);

    assert_eq!(world.needs().await.len(), 1);
    let other = crate::ledger::Ledger::open(&engine.home).unwrap();
    other.act(&[key(&ts)], Action::Done, world.now()).unwrap();
    assert_eq!(world.needs().await, []);
}

#[tokio::test]
async fn older_holds_the_latest_and_says_that_there_are_more_but_no_snooze_is_left_out() {
    let world = World::unpolled().await;
    let asked = ask_many(&world, 503, DAY / 2000);
    world.poll().await;
    world.act(&asked[0], Action::Snooze { until: None }).await;
    world.let_pass(TimeDelta::days(15));
    let older = || async {
        let folds = world.radar.board().await.unwrap().folds;
        folds.into_iter().find(|fold| fold.id == GroupId::Older).unwrap()
    };
    let fold = older().await;
    assert_eq!((fold.total, fold.has_more, &fold.rows[0].key), (500, true, &key(&asked[502])));
    assert_eq!(world.group(&asked[0]).await, Some(GroupId::Snoozed));

    for ts in &asked[500..] {
        world.act(ts, Action::Done).await;
    }
    let fold = older().await;
    assert_eq!((fold.total, fold.has_more), (499, false));
}

#[tokio::test]
async fn counts_agree_with_the_items_through_verdicts_acts_and_a_purge() {
    let world = World::new().await;
    let agree = || async {
        let noise = Filter { status: vec![Status::Noise], ..Filter::default() };
        let bugs = Filter { category: vec![Category::BugReport], ..Filter::default() };
        let all = world
            .radar
            .items(ItemsRequest { limit: 10, ..Default::default() })
            .await
            .unwrap()
            .items;
        let count =
            |fits: &dyn Fn(&&crate::item::Item) -> bool| all.iter().filter(fits).count() as u32;
        let counts = world.radar.counts(Filter::default()).await.unwrap();
        assert_eq!(
            (counts.total, counts.open),
            (all.len() as u32, count(&|it| it.status.is_open()))
        );
        let total = |filter| async { world.radar.counts(filter).await.unwrap().total };
        assert_eq!(total(noise).await, count(&|it| it.status == Status::Noise));
        assert_eq!(total(bugs).await, count(&|it| it.category == Category::BugReport));
        counts.total
    };
    let (question, outage) = (world.arrives(ANA, QUESTION).await, world.arrives(BEN, OUTAGE).await);
    world.arrives(ANA, "Happy Friday everyone!").await;
    assert_eq!(agree().await, 3);
    world.act(&outage, Action::Resolve).await;
    let urgent = Filter { priority: vec![Priority::P0, Priority::P1], ..Filter::default() };
    for filter in [urgent, Filter { status: vec![Status::Resolved], ..Filter::default() }] {
        let page = world.radar.items(ItemsRequest { filter, after: None, limit: 10 }).await;
        assert_eq!(
            Vec::from_iter(page.unwrap().items.into_iter().map(|it| it.key)),
            [key(&outage)]
        );
    }
    let (keys, category) = (vec![key(&question)], Some(Category::Noise));
    world.radar.label(LabelRequest { keys, category, priority: None }).await.unwrap();
    agree().await;
    world.radar.undo(UndoRequest { undo: None }).await.unwrap();
    agree().await;
    let purge = serde_json::json!({"channel": ["help"], "confirm": true});
    world.radar.dispatch("purge", purge).await.unwrap();
    assert_eq!(world.radar.counts(Filter::default()).await.unwrap().total, 0);
}
