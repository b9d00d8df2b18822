//! What the next person on the rotation is told.

use super::*;

#[tokio::test]
async fn the_handover_has_what_is_open_who_waits_and_what_was_promised() {
    let world = World::new().await;
    world.slack.add_bot("B0CI", "Pager");
    world.arrives("B0CI", &format!("<@{OWNER}> {NEWS}")).await;
    world.arrives(ANA, OUTAGE).await;
    let asked =
        world.arrives(BEN, "How do I rotate the [signing](https://example.com) certificate?").await;
    world.replies(&asked, OWNER, "I will check and get back to you tomorrow").await;

    let markdown = world.radar.handover(Default::default()).await.unwrap().markdown;
    let section = |title: &str| markdown.split("\n## ").find(|it| it.starts_with(title)).unwrap();
    assert!(section("Open").contains("Production is down"), "{markdown}");
    assert!(section("Who waits").contains("**Ana**"), "{markdown}");
    assert!(!section("Who waits").contains("Pager"), "{markdown}");
    assert!(section("Promised").contains("to Ben: “I will check"), "{markdown}");
    assert!(section("In flight").contains("None."), "{markdown}");
    assert!(crate::markdown::links(&markdown).all(|it| it.contains("/archives/")), "{markdown}");
}
