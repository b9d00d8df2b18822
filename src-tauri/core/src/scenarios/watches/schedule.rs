//! Scheduled runs, and where their reports go.

use super::*;

#[tokio::test]
async fn days_asleep_give_one_run_which_polls_first_and_is_delivered_once() {
    let (world, folder) = (World::new().await, TempDir::new().unwrap());
    world
        .add_watch(json!({"schedule": "9:00", "deliver": "self_dm", "folder": folder.path()}))
        .await;
    world.slack.post(HELP, ANA, "A plan for <!channel>");
    world.let_pass(TimeDelta::days(3));
    world.tick().await;
    world.tick().await;

    assert_eq!(Vec::from_iter(world.reports().await.iter().map(|it| it.hits)), [1]);
    let posts = world.slack.posts();
    assert!(posts.len() == 1 && posts[0].channel != HELP, "{posts:?}");
    assert!(posts[0].text.contains("A plan for") && !posts[0].text.contains("<!"), "{posts:?}");
    let files = std::fs::read_dir(folder.path())
        .unwrap()
        .map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap());
    assert_eq!(Vec::from_iter(files.map(|it| it.contains("A plan for"))), [true]);
}

#[tokio::test]
async fn a_paused_watch_neither_runs_nor_makes_up_for_it() {
    let world = World::new().await;
    world.add_watch(json!({"schedule": "9:00", "paused": true})).await;
    world.arrives(ANA, "A plan").await;
    world.let_pass(TimeDelta::days(2));
    world.tick().await;
    world.radar.pause_watch(PauseWatchRequest { source: source(), paused: false }).await.unwrap();
    world.tick().await;
    assert_eq!(world.reports().await, []);

    world.let_pass(TimeDelta::days(1));
    assert!(world.tick().await.iter().any(|it| it.title == "plans has a report"));
    assert!(world.slack.posts().is_empty());
}

#[tokio::test]
async fn a_report_says_when_slack_could_not_be_read() {
    let world = World::new().await;
    world.add_watch(json!({"schedule": "9:00"})).await;
    world.slack.expire_login();
    world.let_pass(TimeDelta::days(1));
    world.tick().await;
    let report =
        world.radar.report(ReportRequest { id: world.reports().await[0].id }).await.unwrap();
    assert!(report.markdown.contains("incomplete"), "{}", report.markdown);
}
