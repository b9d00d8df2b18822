//! The chat with the Lead.

use super::*;

fn text(text: &str) -> ChatPart {
    ChatPart::Text { text: text.into() }
}

#[tokio::test]
async fn an_answer_links_the_items_that_exist_and_the_next_question_follows_on() {
    let world = Crewed::new().await;
    let ts = world.seen(BUG).await;
    let answer = format!("Start with {}, not C0HELP:1.000001.", key(&ts));
    world.model.script(move |_| Reply::text(&answer));
    let link = ChatPart::Item { key: key(&ts), summary: BUG.into() };
    assert_eq!(
        world.say("What first?").await.answer,
        [text("Start with "), link, text(", not C0HELP:1.000001.")]
    );

    world.radar.say(ChatRequest { question: String::new(), key: Some(key(&ts)) }).await.unwrap();
    world.work().await;
    let told = briefing(&world.model.requests().pop().unwrap());
    assert_eq!(told["earlier"][0]["question"], "What first?");
    assert_eq!(told["items"][0]["text"], BUG);
    assert!(told["question"].as_str().unwrap().starts_with("Why"));
}

#[tokio::test]
async fn an_answer_streams_and_stop_keeps_what_came() {
    let world = Crewed::new().await;
    world.model.script(|_| Reply::text("So far").then_hang());
    let request = ChatRequest { question: "Anything new?".into(), key: None };
    let id = world.radar.say(request).await.unwrap().run.id;
    let answer = async || world.radar.chat().await.unwrap().remove(0).answer;
    let stop = async || {
        until(async || answer().await == [text("So far")]).await;
        world.radar.stop_run(RunRequest { id }).await.unwrap();
    };
    assert_eq!(only(world.work_while(stop).await).state, RunState::Stopped);
    assert_eq!(answer().await, [text("So far")]);
    until(async || !world.model.is_hanging()).await;
}

#[tokio::test]
async fn what_was_said_before_a_channel_was_withheld_is_not_sent_again() {
    let world = Crewed::new().await;
    world.watch_secret(false).await;
    world.slack.post(SECRET, BEN, "Can anybody review the Northwind contract?");
    world.seen(BUG).await;
    world.model.script(|_| Reply::text("Ben asks about Northwind."));
    world.say("What is open?").await;
    assert!(world.model.requests().pop().unwrap().contains("Northwind"));

    world.set(&[("no_model_channels", "#merger")]).await;
    world.say("And now?").await;
    let request = world.model.requests().pop().unwrap();
    assert!(request.contains("OutOfMemoryError") && !request.contains("Northwind"));
}
