//! What keeps standing replies from saying too much.

use radar_fakes::Fault;

use super::*;

#[tokio::test]
async fn two_bots_cannot_loop() {
    let app = Answering::new().await;
    app.go_live().await;
    app.stand(StandingMode::Relevant, |it| it.hourly_cap = Some(100)).await;
    app.slack.add_bot("B0ECHO", "Echo");
    let ts = app.mention("B0ECHO", "Hello?");
    let mut answered = 0;
    // The other bot answers each of our messages.
    while app.settled().await.is_some() && app.slack.posts().len() > answered {
        answered += 1;
        app.slack.reply(HELP, &ts, "B0ECHO", &format!("<@{OWNER}> And what else, {answered}?"));
    }
    assert_eq!((answered, app.asked().len()), (10, 10));
    assert!(app.responses().await[0].reason.contains("ten exchanges"));

    // A colleague's Slack Radar posts under their name, and is no person's question either.
    let (before, automatic) =
        (app.responses().await.len(), app.slack.posts()[0].text.replace("Keys", "Keys?"));
    app.slack.post(HELP, BEN, &automatic);
    app.settled().await;
    assert_eq!(app.responses().await.len(), before);
}

#[tokio::test]
async fn three_sends_a_turn_then_the_hourly_cap_and_then_the_grants() {
    let app = Answering::new().await;
    app.stand(StandingMode::Mentioned, |it| (it.hourly_cap, it.terms.cap) = (Some(4), Some(5)))
        .await;
    app.answer_with(|_| says(&["One", "Two", "Three", "Four"]));
    let mut sent = Vec::new();
    for minutes in [3, 3, 3, 60, 60] {
        app.let_pass(TimeDelta::minutes(minutes));
        app.mention(ANA, QUESTION);
        app.settled().await;
        sent.push(app.slack.posts().len());
    }
    assert_eq!((sent, app.asked().len()), (vec![3, 4, 4, 5, 5], 3));
    assert!(app.radar.standing_replies().await.unwrap()[0].line.contains("cap was reached"));
}

#[tokio::test]
async fn four_turns_run_at_once_and_what_happens_meanwhile_silences_them() {
    let app = Answering::new().await;
    let grant = app.stand(StandingMode::Mentioned, |_| {}).await.grant.unwrap();
    app.answer_with(|_| says(&["Late"]).then_hang());
    let threads = ["U1", "U2", "U3", "U4", "U5"].map(|user| app.mention(user, QUESTION));
    app.hurry().await;
    until(async || app.asked().len() == 4).await;
    let waiting =
        app.responses().await.iter().filter(|it| it.state == ResponseState::Waiting).count();
    assert_eq!(waiting, 1);

    app.slack.reply(HELP, &threads[0], BEN, "!stop");
    app.slack.reply(HELP, &threads[1], OWNER, "I have it");
    app.slack.delete(HELP, &threads[2]);
    app.slack.reply(HELP, &threads[3], "U4", &format!("<@{OWNER}> I meant the other one"));
    app.slack.reply(HELP, &threads[4], BEN, "!stop");
    app.answer_with(|_| says(&["One for both"]));
    app.model.release();
    until(async || {
        app.responses().await.iter().filter(|it| it.state == ResponseState::Silent).count() == 5
    })
    .await;
    app.settled().await;
    let posts = app.slack.posts();
    assert!(posts.len() == 1 && posts[0].text.contains("One for both"), "{posts:?}");

    app.answer_with(|_| says(&["Too late"]).then_hang());
    app.mention(ANA, QUESTION);
    app.hurry().await;
    until(async || app.model.is_hanging()).await;
    app.radar.revoke_grant(RevokeRequest { id: Some(grant.id) }).await.unwrap();
    app.model.release();
    assert_eq!(
        (app.settled().await.unwrap().state, app.slack.posts()),
        (ResponseState::Silent, posts)
    );
}

#[tokio::test]
async fn an_answer_whose_outcome_is_unknown_is_not_sent_again() {
    let app = Answering::new().await;
    app.stand(StandingMode::Mentioned, |_| {}).await;
    app.slack.fail("chat.postMessage", Fault::disconnect().after_effect());
    app.mention(ANA, QUESTION);
    assert_eq!(app.settled().await.unwrap().state, ResponseState::Failed);
    app.let_pass(TimeDelta::minutes(10));
    app.settled().await;
    assert_eq!(app.slack.calls_to("chat.postMessage").len(), 1);
}

#[tokio::test]
async fn a_grant_ends_with_its_source_and_when_its_channel_is_dropped_or_withheld() {
    let app = Answering::new().await;
    for (setting, value) in
        [("workspace_url", "other"), ("channels", "C0OTHER"), ("no_model_channels", HELP)]
    {
        app.set(&[("channels", HELP)]).await;
        app.stand(StandingMode::Relevant, |_| {}).await;
        app.set(&[(setting, value)]).await;
        assert_eq!(app.overview().await.grants, [], "{setting}");
    }
}
