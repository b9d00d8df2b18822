//! Reports that a model writes.

use radar_fakes::{Model, Reply, Request};

use super::*;

fn input(request: &Request) -> Value {
    serde_json::from_str(request.prompt.lines().last().unwrap()).unwrap()
}

/// It leaves the number of its call as the memory.
fn counting() -> impl FnMut(&Request) -> Reply + Send {
    let mut calls = 0;
    move |_| {
        calls += 1;
        Reply::json(json!({"reportText": format!("Report {calls}"), "memory": calls.to_string()}))
    }
}

async fn with_model(fields: Value) -> (World, Model) {
    let (world, model) = (World::new().await, Model::start(counting()));
    let url = model.url();
    world
        .set(&[
            ("crew_runtime", "api"),
            ("model", "scripted"),
            ("model_api_url", &url),
            ("crew_enabled", "yes"),
        ])
        .await;
    world.add_watch(fields).await;
    (world, model)
}

fn memories(model: &Model) -> Value {
    model.requests().iter().map(|it| input(it)["previousMemory"].clone()).collect()
}

#[tokio::test]
async fn the_model_is_called_only_for_hits_and_gets_what_the_preview_shows() {
    let people = json!([{"id": HELP, "users": [{"id": ANA, "role": "lead"}, BEN]}]);
    let (world, model) = with_model(json!({"channels": people, "prompt": "Be brief."})).await;
    world.arrives(ANA, "Lunch?").await;
    world.run_watch().await;
    assert_eq!(model.requests().len(), 0);

    world.arrives(ANA, "My plan").await;
    let request =
        RunWatchRequest { source: source(), dates: Dates::default(), days: None, deliver: false };
    let shown = world.radar.model_input(request).await.unwrap();
    assert!(world.run_watch().await.markdown.ends_with("Report 1\n"));
    let sent = model.requests().remove(0);
    assert!(
        sent.system.contains(&shown.system)
            && shown.system.contains("Be brief.")
            && sent.tools.is_empty()
    );
    assert_eq!(shown.prompts, [&*sent.prompt]);
    let people = input(&sent)["days"][0]["people"].clone();
    assert_eq!([&people[0]["status"], &people[1]["status"]], ["present", "absent"]);
}

#[tokio::test]
async fn memory_goes_from_run_to_run_but_never_into_a_rerun_of_its_period() {
    let (world, model) = with_model(json!({})).await;
    let first = world.arrives(ANA, "Plan one").await;
    world.run_watch().await;
    world.arrives(ANA, "Plan two").await;
    world.run_watch().await;
    let day = crate::period::day_of(key(&first).ts.time(), &chrono::Local).to_string();
    let dropped =
        world.radar.compact_watch(CompactRequest { source: source(), keep: 0 }).await.unwrap();
    world.arrives(ANA, "Plan three").await;
    world.run_watch().await;
    world.try_watch(Some(&day)).await.unwrap();
    assert_eq!((dropped.reports_dropped, memories(&model)), (2, json!([null, "1", "2", null])));
}

#[tokio::test]
async fn an_answer_that_does_not_fit_is_asked_for_again_and_a_failed_run_moves_nothing() {
    let (world, model) = with_model(json!({"memorySchema": {"type": "array"}})).await;
    world.arrives(ANA, "My plan").await;
    assert_eq!(world.try_watch(None).await.unwrap_err().code, crate::Code::ModelFailed);
    assert!(model.requests().len() > 1 && world.reports().await[0].problem.is_some());

    let mut answers = [json!("no list"), json!(["a list"])].into_iter();
    model.script(move |_| Reply::json(json!({"reportText": "Fine", "memory": answers.next()})));
    let report = world.run_watch().await;
    assert_eq!((report.entry.hits, report.memory.as_deref()), (1, Some(r#"["a list"]"#)));
}

#[tokio::test]
async fn input_that_is_too_long_is_split_and_the_memory_goes_through_the_parts() {
    let (world, model) = with_model(json!({"contextWindowTokens": 2000})).await;
    for number in 0..12 {
        world.slack.post(HELP, ANA, &format!("Plan {number}: {}", "and so on ".repeat(30)));
    }
    world.poll().await;
    world.run_watch().await;
    let requests = model.requests();
    assert!(
        requests.len() > 1 && requests.iter().all(|it| it.system.len() + it.prompt.len() < 6000)
    );
    assert_eq!(requests.iter().map(|it| it.prompt.matches("Plan ").count()).sum::<usize>(), 12);
    assert_eq!(memories(&model)[1], "1");
}

#[tokio::test]
async fn only_the_unsure_middle_is_put_to_the_model() {
    let heuristics = json!({"keywords": ["release"], "phrases": ["at risk"]});
    let scored = json!({"id": "late", "type": "scored", "question": "Late?", "heuristics": heuristics, "thresholds": {"ambiguousFrom": 0.4}});
    let (world, model) = with_model(json!({"globalMatchers": [scored]})).await;
    let mut write = counting();
    model.script(move |request| match input(request)["messages"].as_object() {
        Some(all) => Reply::json(
            all.iter()
                .map(|(name, text)| (name.clone(), json!(text == "The release slips")))
                .collect(),
        ),
        None => write(request),
    });
    for text in ["The release is at risk", "The release slips", "The release party", "Lunch?"] {
        world.arrives(ANA, text).await;
    }
    assert_eq!(world.run_watch().await.entry.hits, 2);
    assert_eq!(input(&model.requests()[0])["messages"].as_object().unwrap().len(), 2);
    assert!(!model.has_seen("Lunch?"));
}

#[tokio::test]
async fn a_withheld_channel_reaches_no_model_and_a_models_links_lead_nowhere_else() {
    let (world, model) = with_model(json!({})).await;
    world.slack.add_channel("C0SECRET", "merger");
    world.set(&[("channels", "C0HELP C0SECRET"), ("no_model_channels", "C0SECRET")]).await;
    model.script(|_| Reply::json(json!({"reportText": "![a](https://example.com/?q) [b](https://example.com)", "memory": ""})));
    world.slack.post("C0SECRET", BEN, "The merger plan");
    world.arrives(ANA, "My plan").await;
    let markdown = world.run_watch().await.markdown;
    world.roll_up().await;
    assert!(markdown.contains("The merger plan") && !model.has_seen("merger"));
    assert!(crate::markdown::links(&markdown).all(|it| it.contains("/archives/")), "{markdown}");
}
