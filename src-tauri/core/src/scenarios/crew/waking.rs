//! When a model is called, and when it is not.

use tokio_util::sync::CancellationToken;

use super::*;

#[tokio::test]
async fn a_hundred_idle_polls_make_no_model_call() {
    let world = Crewed::new().await;
    world.seen(BUG).await;
    let calls = world.model.requests().len();
    assert!(calls > 0);
    for _ in 0..100 {
        world.let_pass(TimeDelta::minutes(5));
        world.poll().await;
        assert_eq!(world.work().await, []);
    }
    assert_eq!(world.model.requests().len(), calls);
}

#[tokio::test]
async fn two_hundred_messages_take_five_runs_and_each_is_judged_once() {
    let world = Crewed::new().await;
    world.model.script(recording(|_| json!({"category": "question", "priority": "p2"})));
    let post = |at| world.slack.post(HELP, ANA, &format!("Where do I find report {at}?"));
    let posted: Vec<_> = (0..200).map(post).collect();
    world.poll().await;
    let runs = world.work().await;
    assert_eq!(runs.iter().map(|run| run.state).collect::<Vec<_>>(), [RunState::Done; 5]);
    let judged: Vec<_> = runs.into_iter().flat_map(|run| run.keys).collect();
    assert_eq!(judged, posted.iter().map(|ts| key(ts)).collect::<Vec<_>>());
    assert_eq!(world.show(&posted[199]).await.item.judged_by, Judge::Lead);
}

#[tokio::test]
async fn the_running_app_wakes_the_lead_after_a_poll_and_quits_under_a_run() {
    let (world, stop) = (Crewed::new().await, CancellationToken::new());
    world.model.script(recording(|_| json!({"priority": "p1"})));
    let owner = async {
        let ts = world.arrives(ANA, BUG).await;
        until(async || world.show(&ts).await.item.judged_by == Judge::Lead).await;
        until(async || world.crew().await.active.is_empty()).await;
        world.model.script(|_| Reply::hang());
        world.arrives(BEN, QUESTION).await;
        until(async || world.model.is_hanging()).await;
        stop.cancel();
    };
    tokio::join!(world.radar.run(stop.clone()), owner);
    let states: Vec<_> = world.runs().await.iter().map(|run| run.state).collect();
    assert_eq!(states, [RunState::Done, RunState::Interrupted]);
    until(async || !world.model.is_hanging()).await;

    world.model.script(recording(|_| json!({"priority": "p3"})));
    assert_eq!(only(world.work().await).result.as_deref(), Some("1 verdict"));
}

#[tokio::test]
async fn the_switch_stops_a_run_and_nothing_starts_while_it_is_off() {
    let world = Crewed::new().await;
    world.model.script(|_| Reply::hang());
    let ts = world.arrives(ANA, BUG).await;
    let runs = world.work_while(async || world.set(&[("crew_enabled", "no")]).await).await;
    assert_eq!(only(runs).state, RunState::Stopped);
    world.arrives(BEN, QUESTION).await;
    assert_eq!(world.work().await, []);
    let refusal = world.radar.ask_lead(KeysRequest { keys: vec![key(&ts)] }).await.unwrap_err();
    assert_eq!((refusal.code, world.model.requests().len()), (Code::NotAllowed, 1));

    world.model.script(recording(|_| json!({})));
    world.set(&[("crew_enabled", "yes")]).await;
    assert_eq!(only(world.work().await).keys.len(), 2);
}

#[tokio::test]
async fn turning_the_crew_on_leaves_what_is_older_than_a_week() {
    let world = Crewed::new().await;
    world.arrives(ANA, BUG).await;
    world.let_pass(TimeDelta::days(8));
    let recent = world.arrives(BEN, QUESTION).await;
    assert_eq!(only(world.work().await).keys, [key(&recent)]);
}

#[tokio::test]
async fn an_item_that_the_model_leaves_out_is_tried_three_times_half_an_hour_apart() {
    let world = Crewed::new().await;
    let first = world.arrives(ANA, BUG).await;
    let left_out = world.arrives(BEN, QUESTION).await;
    world.model.script(calling(vec![(RECORD, json!({"items": [{"key": key(&first)}]}))]));
    assert_eq!(only(world.work().await).keys.len(), 2);
    let mut tried = Vec::new();
    for _ in 0..4 {
        assert_eq!(world.work().await, []);
        world.let_pass(TimeDelta::minutes(31));
        tried.extend(world.work().await.into_iter().flat_map(|run| run.keys));
    }
    assert_eq!(tried, [key(&left_out), key(&left_out)]);
}
