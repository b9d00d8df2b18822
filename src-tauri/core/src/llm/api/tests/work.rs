use super::*;

#[tokio::test]
async fn each_wire_calls_tools_streams_its_words_and_counts_its_cost() {
    for (wire, path, header) in [
        ("anthropic", "/v1/messages", "x-api-key"),
        ("openai", "/v1/chat/completions", "authorization"),
        ("gemini", "/v1beta/models/first:streamGenerateContent?alt=sse", "x-goog-api-key"),
        ("openrouter", "/api/v1/chat/completions", "authorization"),
        ("ollama", "/v1/chat/completions", "authorization"),
        ("compatible", "/v1/chat/completions", "authorization"),
    ] {
        let calls = Reply::text("Looking.").and_call("note", bug()).and_call("note", json!({}));
        let last = Reply::chunks(["It is ", "a bug 🐛"]);
        let fake = Fake::replying([calls.usage(1000, 100), last.usage(2000, 300)]);
        let trial = Trial::new(&fake, wire, &[("model_price", "3/15")]);

        assert_eq!(trial.work().await.unwrap(), "It is a bug 🐛", "{wire}");
        assert_eq!(trial.texts(), ["Looking.", "\n\nIt is ", "a bug 🐛"]);
        assert_eq!(trial.noted(), [bug(), json!({})]);
        let spent = trial.spent();
        assert_eq!((spent.input_tokens, spent.output_tokens), (3000, 400));
        assert!((spent.cost_usd - 0.015).abs() < 1e-9, "{wire}: {spent:?}");
        assert!(trial.warnings().is_empty());

        let request = &fake.requests()[1];
        assert_eq!((&*request.path, &*request.model), (path, "first"));
        assert!(request.header(header).unwrap().ends_with(Fake::KEY));
        assert_eq!((&*request.system, &request.prompt), ("You triage.", &trial.prompt));
        assert_eq!(request.tools, ["note"]);
        assert_eq!(request.calls[0].json(), json!({"noted": "bug"}));
        assert_eq!(request.calls[1].json()["error"], "No category is given. Give one.");
    }
}

#[tokio::test]
async fn a_call_that_is_not_ours_or_is_garbled_is_answered_and_not_made() {
    let calls = Reply::call("Bash", bug()).and_call("note", json!("{\"categ"));
    let calls = calls.and_call("note", json!(bug().to_string()));
    let fake = Fake::replying([calls, Reply::text("Done.")]);
    let trial = Trial::new(&fake, "compatible", &[]);
    trial.work().await.unwrap();

    assert_eq!(trial.noted(), [bug()]);
    let calls = &fake.requests()[1].calls;
    assert!(calls[0].result.contains("no such tool") && calls[1].result.contains("not a JSON"));
    assert!(calls.iter().all(|call| call.arguments.is_object()));
}

#[tokio::test]
async fn the_turn_cap_and_the_budget_end_a_run_and_no_fallback_is_asked() {
    let spare = Fake::replying([Reply::text("Here.")]);
    let fallbacks = json!([{"model": "second", "api_url": spare.url()}]).to_string();
    for (price, turns, cause) in [("0", 5, "5 turns"), ("4/0", 3, "budget of $1.00")] {
        let fake = Fake::replying([Reply::call("note", bug()).usage(100_000, 1)]);
        let settings = [("model_price", price), ("model_fallbacks", &fallbacks)];
        let trial = Trial::new(&fake, "openai", &settings);
        let error = trial.work().await.unwrap_err();
        assert!(error.code == Code::RunLimit && error.message.contains(cause), "{error}");
        assert_eq!((fake.requests().len(), trial.noted().len()), (turns, turns));
    }
    assert!(spare.requests().is_empty());
}

#[tokio::test]
async fn a_run_that_is_stopped_midway_is_counted_and_hangs_up() {
    for wire in WIRES {
        let fake = Fake::replying([Reply::text("So far").then_hang()]);
        let trial = Trial::new(&fake, wire, &[("model_price", "3/15")]);
        tokio::select! {
            outcome = trial.work() => panic!("{outcome:?}"),
            () = until(|| trial.texts() == ["So far"]) => {}
        }
        assert!(trial.spent().cost_usd > 0.0, "{wire}");
        until(|| !fake.is_hanging()).await;
    }
}

#[tokio::test]
async fn a_fallback_carries_on_from_the_calls_made_and_gets_only_its_own_key() {
    let first = Fake::replying([Reply::call("note", bug()), Reply::error(402, "No credit")]);
    let (second, third) =
        (Fake::replying([Reply::error(401, "Who?")]), Fake::replying([Reply::text("Done.")]));
    let fallbacks = json!([
        {"model": "second", "api_url": second.url()},
        {"model": "third", "api_url": third.url(), "provider": "anthropic", "api_key": "its-own"},
    ]);
    let trial = Trial::new(&first, "gemini", &[("model_fallbacks", &fallbacks.to_string())]);

    assert_eq!(trial.work().await.unwrap(), "Done.");
    assert_eq!(trial.noted(), [bug()]);
    let models = trial.told(|it| if let Progress::Model(name) = it { Some(name) } else { None });
    assert_eq!(models, ["first", "second", "third"]);
    let warning = trial.warnings().pop().unwrap();
    assert!(
        warning.contains("out of credit") && warning.ends_with("Turned to third."),
        "{warning}"
    );

    assert!(first.requests()[1].contains("c2lnbmVk"), "Gemini wants its signature back");
    assert_eq!(second.requests()[0].header("authorization"), None);
    let request = &third.requests()[0];
    assert_eq!(request.header("x-api-key"), Some("its-own"));
    assert_eq!(request.calls[0].json(), json!({"noted": "bug"}));
    assert!(!request.contains("c2lnbmVk") && !request.contains("call#"));
}

#[tokio::test]
async fn a_prompt_that_the_server_cut_short_is_warned_of_once() {
    for (tokens, warnings) in [(2048, 1), (7000, 0), (0, 0)] {
        let replies = [Reply::call("note", bug()), Reply::text("Done.")];
        let fake = Fake::replying(replies.map(|reply| reply.usage(tokens, 10)));
        let mut trial = Trial::new(&fake, "ollama", &[]);
        trial.prompt = "The export fails again. ".repeat(1300);
        trial.work().await.unwrap();
        assert_eq!(trial.warnings().len(), warnings, "{tokens}");
        for warning in trial.warnings() {
            assert!(warning.contains("of about 7802") && warning.contains("OLLAMA_CONTEXT_LENGTH"));
        }
        assert!(trial.spent().input_tokens > 0 && trial.spent().cost_usd == 0.0);
    }
}

#[tokio::test]
async fn anthropics_cache_is_asked_for_and_priced() {
    let usage = json!({
        "input_tokens": 100, "cache_read_input_tokens": 1000, "cache_creation_input_tokens": 400,
    });
    let stream = [
        ("message_start", json!({"message": {"usage": usage}})),
        ("content_block_start", json!({"content_block": {"type": "text"}})),
        ("content_block_delta", json!({"delta": {"text": "Done."}})),
        ("message_delta", json!({"delta": {}, "usage": {"output_tokens": 2}})),
        ("message_stop", json!({})),
    ];
    let stream = stream.map(|(name, data)| format!("event: {name}\ndata: {data}\n\n")).concat();
    let fake = Fake::replying([Reply::raw(200, &stream)]);
    let trial = Trial::new(&fake, "anthropic", &[("model_price", "10/0")]);
    trial.work().await.unwrap();
    assert!(fake.has_seen("ephemeral"));
    assert_eq!(trial.spent().input_tokens, 1500);
    assert!((trial.spent().cost_usd - 0.007).abs() < 1e-9);
}

#[tokio::test]
async fn a_server_gets_back_the_thoughts_that_it_sent_in_their_own_field() {
    let delta = |delta: Value| json!({"choices": [{"delta": delta}]});
    let text = |text: &str| json!({"type": "reasoning.text", "index": 0, "text": text});
    let signature = json!({"type": "reasoning.text", "index": 0, "signature": "s"});
    let sealed = json!({"type": "reasoning.encrypted", "index": 0, "data": "x"});
    let signed = json!({"type": "reasoning.text", "index": 0, "text": "A bug.", "signature": "s"});
    let function = json!({"name": "note", "arguments": bug().to_string()});
    for (field, pieces, whole) in [
        ("reasoning_content", [json!("A "), json!("bug.")], json!("A bug.")),
        (
            "reasoning_details",
            [json!([text("A "), text("bug.")]), json!([signature, sealed])],
            json!([signed, sealed]),
        ),
        ("reasoning", [json!("A "), json!("bug.")], Value::Null),
    ] {
        let mut stream = pieces.map(|piece| delta(json!({field: piece}))).to_vec();
        stream.push(delta(json!({"tool_calls": [{"index": 0, "id": "a", "function": function}]})));
        stream.extend([json!({"choices": [], "usage": {"cost": 0.25}}), json!("[DONE]")]);
        let fake = Fake::replying([events(&stream), Reply::text("Done.")]);
        let trial = Trial::new(&fake, "openrouter", &[]);
        trial.work().await.unwrap();

        let sent_back = &fake.requests()[1].body["messages"][2];
        assert_eq!(sent_back[field], whole);
        assert_eq!(sent_back.as_object().unwrap().len(), 3 + usize::from(!whole.is_null()));
        assert_eq!((trial.texts(), trial.spent().cost_usd), (vec!["Done.".into()], 0.25));
    }
}
