//! DMs and group DMs, where people answer with their next message.

use serde_json::json;

use super::*;

const DM: &str = "D0ANA";
const GROUP: &str = "G0THREE";

async fn chatting() -> World {
    let world = World::unpolled().await;
    world.slack.add_dm(DM, ANA);
    let group = json!({"id": GROUP, "name": "mpdm-ana--ben--owner-1", "is_mpim": true});
    world.slack.add_channel_raw(group);
    world.set(&[("channels", &format!("{DM} {GROUP}"))]).await;
    world
}

async fn rows(world: &World) -> Vec<Row> {
    world.poll().await;
    world.needs().await
}

#[tokio::test]
async fn a_run_of_dms_is_one_row_until_the_owner_writes_back() {
    let world = chatting().await;
    for text in ["Do you have a minute for the release?", QUESTION] {
        world.slack.post(DM, ANA, text);
    }
    let [row] = &rows(&world).await[..] else { panic!("not one row") };
    assert_eq!((&*row.reason, &*row.channel_label), ("Ana wrote to you 2 times", "@Ana"));
    assert_eq!(row.members.len(), 2);

    world.slack.post(DM, OWNER, "Run the rotate command from the admin page.");
    assert_eq!(rows(&world).await, []);
    world.slack.post(DM, ANA, "Thanks!");
    assert_eq!(rows(&world).await, []);
    world.slack.post(DM, ANA, "Where is that admin page?");
    assert_eq!(rows(&world).await[0].reason, "Ana wrote to you");
}

#[tokio::test]
async fn backfill_knows_what_was_answered_whichever_page_comes_first() {
    let world = chatting().await;
    world.slack.post(DM, ANA, QUESTION);
    world.slack.post(DM, OWNER, "Run the rotate command from the admin page.");
    world.slack.set_page_cap(1);
    assert_eq!(rows(&world).await, []);
}

#[tokio::test]
async fn a_group_dm_goes_by_its_members() {
    let world = chatting().await;
    world.slack.post(GROUP, ANA, QUESTION);
    assert_eq!(rows(&world).await[0].channel_label, "@ana, ben, owner");
    world.slack.post(GROUP, OWNER, "Run the rotate command from the admin page.");
    assert_eq!(rows(&world).await, []);

    let choices = world.radar.list_channels(Default::default()).await.unwrap();
    let watched = choices.iter().filter(|choice| choice.watched).map(|choice| &*choice.label);
    assert_eq!(watched.collect::<Vec<_>>(), ["@Ana", "@ana, ben, owner"]);
}
