//! Telling workspaces apart.

use super::*;

/// Adds a second workspace, `beta`, that also has `#help`.
async fn add_beta(world: &World, url: &str) -> Slack {
    let beta = Slack::start_other();
    beta.add_channel(HELP, "help");
    let values = [
        ("slack_api_url", &*beta.api_url()),
        ("slack_token", Slack::TOKEN),
        ("workspace_url", url),
        ("channels", HELP),
    ];
    let values = values.iter().map(|(key, value)| ((*key).into(), (*value).into())).collect();
    let request = ChangeSettingsRequest { workspace: Some("beta".into()), values };
    world.radar.change_settings(request).await.unwrap();
    beta
}

fn named(workspace: &str) -> WorkspaceRequest {
    WorkspaceRequest { workspace: Some(workspace.into()) }
}

#[tokio::test]
async fn an_address_is_never_taken_for_another_workspaces_name() {
    let world = World::unpolled().await;
    world.set(&[("workspace_url", "acme-corp.slack.com")]).await;
    let _beta = add_beta(&world, "acme.slack.com").await;
    world.poll().await;
    for (typed, name) in
        [("https://acme.slack.com/", "beta"), ("ACME", "default"), ("acme-corp", "default")]
    {
        let overview = world.radar.overview_of(named(typed)).await.unwrap();
        assert_eq!(overview.connections[0].name, name, "{typed}");
    }
}

#[tokio::test]
async fn a_shared_channel_is_answered_through_the_workspace_that_it_is_listed_under() {
    let world = World::unpolled().await;
    let beta = add_beta(&world, "beta.slack.com").await;
    world.radar.poll(named("beta")).await.unwrap();
    let ts = beta.post(HELP, ANA, QUESTION);
    world.slack.post_at(HELP, &ts, ANA, QUESTION);
    world.radar.poll(named("default")).await.unwrap();

    let request = SendRequest { key: key(&ts), text: "On it".into(), seen_until: None };
    let Sent::Sent { permalink, .. } = world.radar.send(request).await.unwrap() else { panic!() };
    assert!(permalink.unwrap().starts_with("https://beta.slack.com/"));
    assert_eq!((beta.posts().len(), world.slack.posts().len()), (1, 0));
}
