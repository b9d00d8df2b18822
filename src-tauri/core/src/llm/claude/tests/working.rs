use super::*;
use crate::settings::{DEFAULT_WORKSPACE, Settings};

#[tokio::test]
async fn the_input_stays_open_so_that_every_tool_call_is_answered() {
    let read = Reply::call("read", json!({"text": "Grüße\n\u{2028}“障害”"}));
    let rig = Rig::new([read, Reply::call("read", json!({})), record(), done()]);
    assert_eq!(rig.work("Triage.").await.unwrap(), "Done.");
    assert_eq!(rig.tools.recorded(), [json!({"key": "C1:1"})]);

    let last = rig.model.requests().pop().unwrap();
    assert_eq!(last.calls[0].json(), "Grüße\n\u{2028}“障害”");
    assert!(last.calls[1].is_error && last.calls[1].result.contains("No such item."));
    assert_eq!(last.calls[2].json(), json!({"recorded": 1}));
}

#[tokio::test]
async fn the_settings_reach_the_model_and_no_prompt_or_key_is_an_argument() {
    let mut rig = Rig::new([done()]);
    rig.crew.model.name = Some("claude-haiku-4-5".into());
    rig.crew.model.api_url = Some(format!("{}/v1/", rig.model.url()));
    rig.crew.claude_env.insert("ANTHROPIC_CUSTOM_HEADERS".into(), "x-team: radar".into());
    rig.work("The printer is on fire.").await.unwrap();

    let [request] = &rig.model.requests()[..] else { panic!("not one request") };
    assert!(request.path.starts_with("/v1/messages"), "{}", request.path);
    assert_eq!(request.model, "claude-haiku-4-5");
    assert_eq!(request.header("x-api-key"), Some(Model::KEY));
    assert_eq!(request.header("x-team"), Some("radar"));
    assert!(request.system.ends_with(SYSTEM) && request.prompt.ends_with("on fire."));
    assert!(rig.told.lock().unwrap().contains(&Progress::Model("claude-haiku-4-5".into())));
    for private in [SYSTEM, "printer", Model::KEY] {
        assert!(!rig.claude.arguments().contains(private), "{private}");
    }
}

#[tokio::test]
async fn the_settings_as_the_owner_types_them_make_a_run() {
    let mut rig = Rig::new([done()]);
    let mut settings = Settings::default();
    let typed = rig.claude.settings().map(|(name, value)| (name.into(), value));
    settings.change(DEFAULT_WORKSPACE, &typed.into()).unwrap();
    rig.crew = settings.crew;
    assert_eq!(rig.work("Triage.").await.unwrap(), "Done.");
    assert!(rig.model.requests()[0].model.contains("sonnet"));
}

#[tokio::test]
async fn long_prompts_and_long_results_side_by_side_arrive_whole() {
    let long = json!({"text": "a note ", "times": 20_000});
    let reads = (0..3).fold(Reply::default(), |reply, _| reply.and_call("read", long.clone()));
    let rig = Rig::new([reads, done()]);
    let prompt = "An item. ".repeat(30_000) + "The end.";
    rig.work(&prompt).await.unwrap();
    let last = rig.model.requests().pop().unwrap();
    assert!(last.contains(&prompt));
    let lengths: Vec<_> = last.calls.iter().map(|call| call.result.len()).collect();
    assert_eq!(lengths, [140_002; 3]);
}

#[tokio::test]
async fn words_are_told_while_the_model_still_speaks() {
    let first = Reply::chunks(["Let me ", "look."]).and_call("record", json!({})).then_hang();
    let rig = Rig::new([first, done()]);
    let listen = async {
        until(|| rig.words() == ["Let me ", "look."]).await;
        rig.model.release();
    };
    assert_eq!(tokio::join!(rig.work("Triage."), listen).0.unwrap(), "Done.");
    assert_eq!(rig.words().concat(), "Let me look.\n\nDone.");
}

#[tokio::test]
async fn a_response_that_was_not_streamed_is_told_and_counted_too() {
    let rig = Rig::new([Reply::raw(200, ""), done().usage(700, 30)]);
    assert_eq!(rig.work("Triage.").await.unwrap(), "Done.");
    assert!(!rig.model.requests().pop().unwrap().is_streamed);
    assert_eq!((rig.words().concat(), rig.spent().input_tokens), ("Done.".into(), 700));
}

#[tokio::test]
async fn the_spend_adds_up_to_claude_codes_own_figure() {
    let rig = Rig::new([record().usage(1000, 50), done().usage(2000, 100)]);
    rig.work("Triage.").await.unwrap();
    let spent = rig.spent();
    assert_eq!((spent.input_tokens, spent.output_tokens), (3000, 150));
    // This version prices its Sonnet at $2 and $10 a million.
    assert!((spent.cost_usd - 0.0075).abs() < 1e-9, "{spent:?}");
}

#[tokio::test]
async fn a_stopped_run_has_told_what_it_spent() {
    let rig = Rig::new([record().usage(1000, 50), Reply::hang()]);
    rig.stop_when(|| rig.model.is_hanging() && rig.spent().output_tokens == 50).await;
    assert!(rig.spent().input_tokens == 1000 && rig.spent().cost_usd > 0.0);
}

fn schema() -> Value {
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "properties": {"count": {"type": "integer", "format": "uint32"}},
        "required": ["count"],
    })
}

#[tokio::test]
async fn an_answer_fits_its_schema_and_has_no_tools() {
    let rig = Rig::new([json!({"count": "two"}), json!({"count": 2})].map(Reply::json));
    assert_eq!(rig.answer(&schema()).await.unwrap(), json!({"count": 2}));
    assert!(rig.model.requests().iter().all(|it| it.tools.is_empty() && it.schema.is_some()));
}

#[tokio::test]
async fn an_answer_needs_only_one_turn() {
    let rig = Rig { max_turns: 1, ..Rig::new([Reply::json(json!({"count": 2}))]) };
    assert_eq!(rig.answer(&schema()).await.unwrap(), json!({"count": 2}));
}

#[tokio::test]
async fn prose_or_a_wrong_shape_is_no_answer() {
    for reply in [done(), Reply::json(json!({"count": "two"}))] {
        let error = Rig::new([reply]).answer(&schema()).await.unwrap_err();
        assert!(error.code == Code::ModelFailed && error.message.contains("no answer"), "{error}");
    }
}
