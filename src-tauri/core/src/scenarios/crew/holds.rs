//! Deadlines, caps and failures. Each has a name, and the built-in verdicts go on.

use radar_fakes::ClaudeCode;

use super::*;

/// https://github.com/vectorize-io/hindsight/issues/2702
#[tokio::test]
async fn claude_code_out_of_credit_pauses_the_crew_and_costs_no_item_a_try() {
    let world = Crewed::new().await;
    let claude = ClaudeCode::install(&world.model);
    let settings = claude.settings();
    world.set(&settings.each_ref().map(|(key, value)| (*key, &**value))).await;
    world.model.script(|_| Reply::error(400, "Your credit balance is too low"));
    let ts = world.arrives(ANA, BUG).await;
    // More often than an item is tried.
    for _ in 0..4 {
        assert_eq!(cause(&only(world.work().await)), Some(Code::OutOfBudget));
        assert_eq!(world.crew().await.state, CrewState::OutOfBudget);
        assert_eq!(world.work().await, []);
        world.let_pass(TimeDelta::minutes(61));
    }
    assert!(world.crew().await.problem.unwrap().message.to_lowercase().contains("credit balance"));
    world.model.script(recording(|_| json!({"priority": "p1"})));
    world.work().await;
    assert_eq!(world.show(&ts).await.item.judged_by, Judge::Lead);
    assert_eq!((world.crew().await.state, claude.is_running()), (CrewState::On, false));
}

#[tokio::test]
async fn logged_out_and_rate_limited_are_named_and_the_rules_go_on() {
    for (reply, state) in [
        (Reply::error(401, "Incorrect API key"), CrewState::LoggedOut),
        (Reply::error(429, "Rate limit reached").retry_after(600), CrewState::RateLimited),
    ] {
        let world = Crewed::new().await;
        world.model.script(move |_| reply.clone());
        world.arrives(ANA, BUG).await;
        assert_eq!(only(world.work().await).state, RunState::Failed);
        let crew = world.crew().await;
        assert_eq!(crew.state, state);
        assert!(crew.retry_at > Some(world.now() + TimeDelta::minutes(4)));

        let outage = world.arrives(BEN, OUTAGE).await;
        assert_eq!(world.work().await, []);
        assert_eq!(world.group(&outage).await, Some(GroupId::Decide));

        world.model.script(recording(|_| json!({})));
        world.radar.retry_crew().await.unwrap();
        assert_eq!(only(world.work().await).keys.len(), 2);
        assert_eq!(world.crew().await.state, CrewState::On);
    }
}

#[tokio::test]
async fn the_daily_cap_holds_every_run_until_tomorrow() {
    let world = Crewed::new().await;
    world.set(&[("model_price", "1/5"), ("crew_daily_cap_usd", "1")]).await;
    let mut script = recording(|_| json!({}));
    world.model.script(move |request| script(request).usage(200_000, 20_000));
    let ts = world.arrives(ANA, BUG).await;
    world.work().await;
    world.arrives(BEN, QUESTION).await;
    world.work().await;
    let spend = world.radar.spend().await.unwrap();
    assert_eq!((spend.len(), spend[0].member, spend[0].runs), (1, crate::run::Spender::Lead, 2));
    assert!((spend[0].usage.cost_usd - 1.2).abs() < 1e-9, "{spend:?}");
    assert_eq!(world.crew().await.state, CrewState::OutOfBudget);

    let late = world.arrives(BEN, NEWS).await;
    assert_eq!(world.work().await, []);
    let refusal = world.radar.ask_lead(KeysRequest { keys: vec![key(&ts)] }).await.unwrap_err();
    assert_eq!(refusal.code, Code::OutOfBudget);
    world.let_pass(TimeDelta::hours(25));
    assert_eq!(only(world.work().await).keys, [key(&late)]);
}

#[tokio::test]
async fn a_run_ends_at_its_deadline_and_at_its_turn_cap() {
    let world = Crewed::new().await;
    world.model.script(|_| Reply::hang());
    world.arrives(ANA, BUG).await;
    let run = only(world.work_while(async || world.let_pass(TimeDelta::minutes(7))).await);
    assert_eq!(run.problem.unwrap().message, "The run was ended after 6 minutes.");
    until(async || !world.model.is_hanging()).await;

    world.model.script(|_| Reply::call("slack_radar_search", json!({"query": "export"})));
    world.arrives(BEN, QUESTION).await;
    assert_eq!(cause(&only(world.work().await)), Some(Code::RunLimit));
    assert_eq!(world.model.requests().len(), 1 + 12);

    world.arrives(BEN, NEWS).await;
    world.work().await;
    assert_eq!(world.crew().await.state, CrewState::Failing);
}

#[tokio::test]
async fn an_overloaded_provider_costs_no_item_a_try() {
    let world = Crewed::new().await;
    world.model.script(|_| Reply::error(529, "Overloaded").retry_after(0));
    world.arrives(ANA, BUG).await;
    for _ in 0..4 {
        assert_eq!(cause(&only(world.work().await)), Some(Code::Offline));
        world.let_pass(TimeDelta::minutes(61));
    }
}

#[tokio::test]
async fn a_ledger_that_takes_no_write_ends_the_work_with_its_error() {
    let world = Crewed::new().await;
    world.arrives(ANA, BUG).await;
    let db = rusqlite::Connection::open(world.radar.engine().home.join("ledger.db")).unwrap();
    let full = "CREATE TRIGGER full BEFORE UPDATE ON runs BEGIN SELECT raise(ABORT, 'full'); END";
    db.execute_batch(full).unwrap();
    world.radar.finish_runs(&[]).await.unwrap_err();
    assert!(world.model.requests().is_empty());
    db.execute_batch("DROP TRIGGER full").unwrap();
    assert_eq!(only(world.work().await).state, RunState::Done);
}

#[tokio::test]
async fn a_fault_of_the_ledger_is_told_to_the_owner_and_not_to_the_model() {
    let world = Crewed::new().await;
    let ts = world.seen(BUG).await;
    let db = rusqlite::Connection::open(world.radar.engine().home.join("ledger.db")).unwrap();
    db.execute_batch(
        "CREATE TRIGGER broken BEFORE UPDATE OF priority ON items
         BEGIN SELECT raise(ABORT, 'a torn page'); END",
    )
    .unwrap();
    world.model.script(recording(|_| json!({"priority": "p1"})));
    assert!(world.ask(&ts).await.problem.unwrap().message.contains("a torn page"));
    let told = world.answer_of(RECORD);
    assert!(told.contains("has a fault") && !told.contains("ledger.db"), "{told}");
}
