use super::*;

#[tokio::test]
async fn each_wire_is_given_the_schema_and_no_tool() {
    for wire in WIRES.into_iter().chain(["ollama"]) {
        let fake = Fake::replying([Reply::json(bug())]);
        let trial = Trial::new(&fake, wire, &[]);
        assert_eq!(trial.answer().await.unwrap(), bug(), "{wire}");
        let request = &fake.requests()[0];
        assert_eq!((request.schema.clone(), request.tools.len()), (Some(schema()), 0));
        assert!(trial.texts().is_empty());
    }
}

#[tokio::test]
async fn json_is_found_among_thoughts_and_fences() {
    for text in [
        "```json\n{\"category\": \"bug\"}\n```",
        "<think>Is it {noise}?</think>\nSure: {\"category\": \"bug\"} Anything else?",
    ] {
        let fake = Fake::replying([Reply::text(text)]);
        assert_eq!(Trial::new(&fake, "compatible", &[]).answer().await.unwrap(), bug());
        assert_eq!(fake.requests().len(), 1);
    }
}

#[tokio::test]
async fn an_answer_that_does_not_fit_is_sent_back_once_and_never_passed_on() {
    let wrong = Reply::json(json!({"category": "urgent"}));
    let fake = Fake::replying([wrong.clone(), Reply::json(bug())]);
    assert_eq!(Trial::new(&fake, "compatible", &[]).answer().await.unwrap(), bug());
    assert!(fake.requests()[1].contains("/category"), "{}", fake.requests()[1].body);

    for reply in [wrong, Reply::text("It is a bug."), Reply::text("")] {
        let fake = Fake::replying([reply]);
        let error = Trial::new(&fake, "compatible", &[]).answer().await.unwrap_err();
        assert_eq!((error.code, fake.requests().len()), (Code::ModelFailed, 2));
    }
}

#[tokio::test]
async fn a_server_that_takes_no_schema_is_told_it_in_words() {
    for wire in WIRES {
        let fake = Fake::start(|request| match request.schema {
            Some(_) => Reply::error(400, "This response_format type is unavailable now"),
            None => Reply::json(bug()),
        });
        assert_eq!(Trial::new(&fake, wire, &[]).answer().await.unwrap(), bug());
        assert!(fake.requests()[1].system.contains(&schema().to_string()));
    }
}

#[tokio::test]
async fn a_model_that_refuses_tools_says_so_and_still_answers() {
    let fake = Fake::start(|request| match request.tools.is_empty() {
        true => Reply::json(bug()),
        false => Reply::error(400, "registry.ollama.ai/library/gemma3:1b does not support tools"),
    });
    let trial = Trial::new(&fake, "compatible", &[]);
    assert_eq!((trial.runtime.calls_tools(), trial.runtime.batch_size()), (true, 40));
    assert_eq!(trial.work().await.unwrap_err().code, Code::NoTools);
    assert_eq!((trial.runtime.calls_tools(), trial.runtime.batch_size()), (false, 10));
    assert_eq!(trial.answer().await.unwrap(), bug());

    let declared = Trial::new(&fake, "compatible", &[("model_tools", "no")]);
    assert!(!declared.runtime.calls_tools());
    assert_eq!(declared.work().await.unwrap_err().code, Code::NoTools);
    assert_eq!(fake.requests().len(), 2);
}

#[tokio::test]
async fn a_fallback_without_tools_answers_where_the_first_model_is_down() {
    let (first, local) =
        (Fake::replying([Reply::error(401, "Who?")]), Fake::replying([Reply::json(bug())]));
    let fallbacks = json!([{"model": "small", "api_url": local.url(), "tools": "no"}]).to_string();
    let trial = Trial::new(&first, "anthropic", &[("model_fallbacks", &fallbacks)]);
    assert_eq!(trial.runtime.batch_size(), 10);
    let error = trial.work().await.unwrap_err();
    assert!(error.code == Code::NoTools && error.message.contains("refuses the key"), "{error}");
    assert_eq!(trial.answer().await.unwrap(), bug());
}
