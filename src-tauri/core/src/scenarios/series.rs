//! Posts that one person makes in a row, and answers that come in the channel.

use super::*;
use crate::needs::GroupId::*;

const LOG: &str = "```error: certificate expired at line 3```";
const OTHER_QUESTION: &str = "Where do the nightly builds go?";

async fn in_a_row(world: &World) -> [String; 3] {
    [
        world.arrives(ANA, "Hi").await,
        world.arrives(ANA, QUESTION).await,
        world.arrives(ANA, LOG).await,
    ]
}

#[tokio::test]
async fn a_greeting_a_question_and_a_log_are_one_row_in_whichever_order_they_are_read() {
    for page in [1, 2, 100] {
        let world = World::new().await;
        world.slack.set_page_cap(page);
        let posts = ["Hi all :wave:", QUESTION, LOG].map(|text| world.slack.post(HELP, ANA, text));
        world.poll().await;
        let [row] = &world.needs().await[..] else { panic!("not one row with pages of {page}") };
        assert_eq!((&row.key, row.posts), (&key(&posts[1]), 3));
        assert_eq!(row.members, posts.map(|ts| key(&ts)));
        assert_eq!(world.overview().await.item_count, 3);
    }
}

#[tokio::test]
async fn a_second_request_a_pause_or_somebody_between_parts_them() {
    let world = World::new().await;
    world.arrives(ANA, QUESTION).await;
    world.arrives(ANA, OTHER_QUESTION).await;
    world.let_pass(TimeDelta::minutes(6));
    world.arrives(ANA, "Hello").await;
    world.arrives(BEN, "Good morning").await;
    world.arrives(ANA, "Who approves a new mirror?").await;
    assert_eq!(world.needs().await.iter().map(|row| row.posts).collect::<Vec<_>>(), [1, 1, 1]);
}

#[tokio::test]
async fn an_answer_in_any_of_their_threads_answers_the_row() {
    for answered in 0..3 {
        let world = World::new().await;
        let posts = in_a_row(&world).await;
        world.replies(&posts[answered], BEN, "Which version do you have?").await;
        assert_eq!(world.needs().await, [], "under post {answered}");
        world.replies(&posts[answered], ANA, "Version 2.1, from the installer").await;
        assert_eq!(world.group(&posts[1]).await, Some(Unanswered), "under post {answered}");
    }
}

#[tokio::test]
async fn they_leave_and_come_back_as_one_row() {
    for action in [Action::Done, Action::Snooze { until: None }] {
        let world = World::new().await;
        let posts = in_a_row(&world).await;
        let keys = world.needs().await.remove(0).members;
        world.radar.act(ActRequest { keys, action }).await.unwrap();
        let [fold] = &world.radar.board().await.unwrap().folds[..] else { panic!("not one fold") };
        assert_eq!((fold.total, fold.rows[0].members.len()), (1, 3), "{action:?}");

        world.replies(&posts[2], ANA, NEWS).await;
        let [row] = &world.needs().await[..] else { panic!("not one row after {action:?}") };
        assert_eq!((&row.key, row.reopened), (&key(&posts[1]), true));
        world.replies(&posts[1], BEN, "Which version do you have?").await;
        assert_eq!(world.needs().await, []);
    }
}

#[tokio::test]
async fn a_mention_in_the_greeting_is_the_questions_and_is_told_once() {
    let world = World::new().await;
    world.arrives(ANA, &format!("Hi <@{OWNER}>")).await;
    assert_eq!(world.tick().await.len(), 1);
    let ts = world.arrives(ANA, QUESTION).await;
    let [row] = &world.needs().await[..] else { panic!("not one row") };
    assert_eq!((&row.key, &*row.reason), (&key(&ts), "Ana mentioned you"));
    assert_eq!(world.tick().await, []);
    world.replies(&ts, OWNER, "Which version do you have?").await;
    assert_eq!(world.needs().await, []);
}

#[tokio::test]
async fn the_next_post_answers_only_if_it_names_the_asker_and_tells_them_something() {
    for (minutes, text, waits) in [
        (5, "<@U0ANA> you can do that on the admin page", false),
        (90, "<@U0ANA> you can do that on the admin page", true),
        (5, "You can all go home early today", true),
        (5, "<@U0ANA> same here", true),
        (5, "<@U0ANA> can you review my change?", true),
        (5, "<@U0ANA> happy birthday", true),
    ] {
        let world = World::new().await;
        let posts = in_a_row(&world).await;
        world.let_pass(TimeDelta::minutes(minutes));
        world.arrives(BEN, text).await;
        assert_eq!(world.group(&posts[1]).await == Some(Unanswered), waits, "{text}");
    }
}
