use std::net::TcpListener;

use super::*;

#[tokio::test]
async fn each_refusal_has_its_code_and_is_not_sent_again() {
    let no_quota = r#"{"error": {"message": "You exceeded your current quota", "code": "insufficient_quota"}}"#;
    let lost_call =
        json!({"choices": [{"delta": {"content": "So"}, "finish_reason": "tool_calls"}]});
    let echo = format!("Incorrect API key provided: {}", Fake::KEY);
    for (wire, reply, code) in [
        ("openai", Reply::error(401, &echo), Code::LoggedOut),
        ("anthropic", Reply::error(403, "Request not allowed"), Code::LoggedOut),
        ("gemini", Reply::error(400, "API key not valid."), Code::LoggedOut),
        ("openai", Reply::raw(429, no_quota), Code::OutOfBudget),
        ("anthropic", Reply::error(400, "Your credit balance is too low"), Code::OutOfBudget),
        ("openrouter", Reply::error(402, "Insufficient credits"), Code::OutOfBudget),
        ("anthropic", Reply::error(404, "model: first"), Code::ProgramMissing),
        ("openrouter", Reply::error(400, "first is not a valid model ID"), Code::ProgramMissing),
        ("compatible", Reply::raw(404, "<html>Nothing here</html>"), Code::ProgramMissing),
        (
            "openrouter",
            Reply::error(404, "No endpoints found that support tool use"),
            Code::NoTools,
        ),
        ("compatible", Reply::error(500, "tools param requires --jinja flag"), Code::NoTools),
        ("compatible", Reply::error(400, "exceeds the available context size"), Code::ModelFailed),
        ("compatible", Reply::raw(200, "<html>Welcome</html>"), Code::ModelFailed),
        ("compatible", Reply::raw(307, ""), Code::BadSetting),
        ("openai", Reply::text(""), Code::ModelFailed),
        ("compatible", events(&[lost_call, json!("[DONE]")]), Code::ModelFailed),
        ("openai", Reply::chunks(vec!["again ".repeat(1000); 50]), Code::ModelFailed),
        (
            "gemini",
            events(&[json!({"promptFeedback": {"blockReason": "OTHER"}})]),
            Code::ModelFailed,
        ),
    ] {
        let fake = Fake::replying([reply]);
        let error = Trial::new(&fake, wire, &[]).work().await.unwrap_err();
        assert_eq!((error.code, fake.requests().len()), (code, 1), "{error}");
        assert!(!error.message.contains(Fake::KEY) && !error.message.contains("html"), "{error}");
    }
}

#[tokio::test]
async fn a_short_wait_is_sat_out_and_a_long_one_is_passed_on() {
    for wire in WIRES {
        let limited = |seconds| Reply::error(429, "Slow down").retry_after(seconds);
        let busy = Reply::error(529, "Overloaded").retry_after(0);
        let fake = Fake::replying([limited(0), busy, Reply::text("Done.")]);
        assert_eq!(Trial::new(&fake, wire, &[]).work().await.unwrap(), "Done.");

        for (seconds, requests) in [(0, 3), (600, 1)] {
            let fake = Fake::replying([limited(seconds)]);
            let trial = Trial::new(&fake, wire, &[("model_price", "3/15")]);
            let error = trial.work().await.unwrap_err();
            assert_eq!((error.code, error.retry_after_secs), (Code::RateLimited, Some(seconds)));
            assert_eq!((fake.requests().len(), trial.spent()), (requests, Usage::default()));
        }
    }
}

#[tokio::test]
async fn googles_quota_is_a_rate_limit_with_its_wait_in_the_body() {
    let body = json!({"error": {
        "code": 429, "status": "RESOURCE_EXHAUSTED", "details": [{"retryDelay": "36.5s"}],
        "message": "You exceeded your current quota, please check your plan and billing details.",
    }});
    let fake = Fake::replying([Reply::raw(429, &body.to_string())]);
    let error = Trial::new(&fake, "gemini", &[]).work().await.unwrap_err();
    assert_eq!((error.code, error.retry_after_secs), (Code::RateLimited, Some(37)));
}

#[tokio::test]
async fn a_response_that_broke_off_is_asked_for_again_and_its_calls_are_not_made() {
    let function = json!({"name": "note", "arguments": bug().to_string()});
    let call =
        json!({"choices": [{"delta": {"tool_calls": [{"index": 0, "function": function}]}}]});
    let parts = json!([{"text": "So"}, {"functionCall": {"name": "note", "args": bug()}}]);
    for (wire, broken) in [
        ("openai", vec![call.clone()]),
        ("openrouter", vec![call.clone(), json!({"error": {"code": 502, "message": "Gone"}})]),
        ("gemini", vec![json!({"candidates": [{"content": {"parts": parts}}]})]),
    ] {
        let fake = Fake::replying([events(&broken), Reply::text("Done.")]);
        let trial = Trial::new(&fake, wire, &[]);
        assert_eq!(trial.work().await.unwrap(), "Done.", "{wire}");
        assert!(trial.noted().is_empty());
    }

    let cut = json!({"choices": [{"delta": {}, "finish_reason": "length"}]});
    let fake = Fake::replying([events(&[call, cut, json!("[DONE]")])]);
    let trial = Trial::new(&fake, "openai", &[]);
    assert!(trial.work().await.unwrap_err().message.contains("ran out of tokens"));
    assert!(trial.noted().is_empty());
}

#[tokio::test]
async fn a_silent_server_is_given_up_on() {
    for (reply, texts) in [(Reply::hang(), 0), (Reply::text("So far").then_hang(), 1)] {
        let fake = Fake::replying([reply]);
        let trial = Trial::new(&fake, "compatible", &[]);
        let skip_ahead = async {
            until(|| fake.is_hanging() && trial.texts().len() == texts).await;
            tokio::time::pause();
        };
        let error = tokio::join!(trial.work(), skip_ahead).0.unwrap_err();
        tokio::time::resume();
        assert!(
            error.code == Code::Offline && error.message.contains("nothing for 300 s"),
            "{error}"
        );
    }
}

#[tokio::test]
async fn where_all_fail_each_cause_is_named_under_the_code_that_may_pass() {
    // It hangs up on each caller.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/hush", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().take(3).for_each(drop));
    let fake = Fake::replying([Reply::error(401, "Who?")]);
    let fallbacks = json!([{"model": "second", "api_url": url}]).to_string();
    let error = Trial::new(&fake, "openai", &[("model_fallbacks", &fallbacks)]).answer().await;
    let Error { code, message, .. } = error.unwrap_err();
    assert_eq!(code, Code::Offline);
    assert!(message.contains("refuses the key") && message.contains("cannot be reached"));
    assert!(!message.contains("hush"), "{message}");
}
