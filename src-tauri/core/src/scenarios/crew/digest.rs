//! The Lead's headline and picks in the scheduled digest.

use tokio_util::sync::CancellationToken;

use super::*;

/// Runs the app on the day after a bug report, and gives the digest that it posts.
async fn posted(script: impl Fn(&Request, ItemKey) -> Reply + Send + 'static) -> String {
    let (world, stop) = (Crewed::new().await, CancellationToken::new());
    world.seen(BUG).await;
    let pick = key(&world.seen(QUESTION).await);
    let at = (chrono::Local::now() + TimeDelta::hours(12)).format("%M %H * * *").to_string();
    world.set(&[("digest_schedule", &at), ("digest_destination", "self_dm")]).await;
    world.tick().await;
    world.model.script(move |request| script(request, pick.clone()));
    world.let_pass(TimeDelta::days(1));
    let owner = async {
        until(async || !world.slack.posts().is_empty()).await;
        until(async || world.crew().await.active.is_empty()).await;
        stop.cancel();
    };
    tokio::join!(world.radar.run(stop.clone()), owner);
    world.tick().await;
    let mut posts = world.slack.posts();
    assert_eq!((posts.len(), &*posts[0].channel), (1, Slack::SELF_DM));
    posts.remove(0).text
}

#[tokio::test]
async fn it_waits_for_the_leads_headline_and_picks() {
    let text = posted(|request, pick| match request.calls.is_empty() {
        true => Reply::call(
            "slack_radar_digest",
            json!({"headline": "Rotate it <!channel> at evil.example today.", "top_keys": [pick]}),
        ),
        false => Reply::text("Done."),
    })
    .await;
    assert!(text.contains("Rotate it &lt;!channel&gt; at evil.\u{2060}example today."), "{text}");
    assert!(text.find(QUESTION).unwrap() < text.find(BUG).unwrap(), "{text}");
}

#[tokio::test]
async fn it_goes_without_them_when_the_model_fails() {
    let text = posted(|_, _| Reply::error(401, "Incorrect API key")).await;
    assert!(text.contains(BUG), "{text}");
}

#[tokio::test]
async fn the_picks_name_a_cluster_once() {
    let world = Crewed::new().await;
    world.model.script(recording(|_| json!({"priority": "p1"})));
    for (user, text) in [(ANA, BUG), (BEN, BUG), (ANA, QUESTION)] {
        world.arrives(user, text).await;
    }
    world.work().await;
    let board = world.radar.board().await.unwrap();
    let mut picks: Vec<_> = board.picks.iter().map(|pick| &*pick.summary).collect();
    picks.sort();
    assert_eq!((board.needs.count, picks), (3, vec![QUESTION, BUG]));
}
