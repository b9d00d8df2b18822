use super::*;
use crate::time::Time;

#[tokio::test]
async fn a_failure_that_calls_itself_a_success_is_named_with_its_cause() {
    for (status, said, code) in [
        (400, "Your credit balance is too low", Code::OutOfBudget),
        (400, "You have reached your specified API usage limits", Code::OutOfBudget),
        (402, "Insufficient credits", Code::OutOfBudget),
        (401, "This key was revoked", Code::LoggedOut),
        (429, "Too many tokens a minute", Code::RateLimited),
        (404, "model", Code::ProgramMissing),
        (529, "Overloaded", Code::Offline),
    ] {
        let rig = Rig::new([Reply::error(status, said)]);
        let error = rig.failure().await;
        assert_eq!(error.code, code, "{error}");
        let cause = said.trim_start_matches("Your ").to_lowercase();
        assert!(error.message.to_lowercase().contains(&cause), "{error}");
        assert!(rig.told.lock().unwrap().is_empty(), "{error}");
    }
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "the login is in the keychain")]
async fn a_subscriptions_limit_says_when_it_lifts() {
    let lifts_at = Time::now().utc().timestamp() + 7200;
    let rig = Rig::logged_in([Reply::error(429, "Limit reached")
        .header("anthropic-ratelimit-unified-status", "rejected")
        .header("anthropic-ratelimit-unified-representative-claim", "five_hour")
        .header("anthropic-ratelimit-unified-reset", lifts_at)]);
    let error = rig.failure().await;
    assert!(error.code == Code::RateLimited && error.message.contains("5-hour limit"), "{error}");
    assert!((3600..=7200).contains(&error.retry_after_secs.unwrap()));
}

#[tokio::test]
async fn a_passing_failure_is_tried_again() {
    let mut rig = Rig::new([Reply::error(529, "Overloaded"), done()]);
    rig.crew.claude_env.clear();
    assert_eq!(rig.work("Triage.").await.unwrap(), "Done.");
}

#[tokio::test]
async fn with_no_credential_it_is_logged_out() {
    let mut rig = Rig::new([done()]);
    rig.crew.model = Default::default();
    let error = rig.failure().await;
    assert!(error.code == Code::LoggedOut && error.message.contains("logged out"), "{error}");
}

#[tokio::test]
async fn a_model_that_takes_no_connection_is_offline() {
    // Bound and not listening, so the port stays ours and refuses.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let mut rig = Rig::new([done()]);
    rig.crew.model.api_url = Some(format!("http://{}", socket.local_addr().unwrap()));
    assert_eq!(rig.failure().await.code, Code::Offline);
}

#[tokio::test]
async fn a_key_that_the_server_repeats_is_not_in_the_error() {
    let error = Rig::new([Reply::error(401, &format!("I know no {}", Model::KEY))]).failure().await;
    assert!(error.message.contains("I know no [secret]"), "{error}");
}

#[tokio::test]
async fn a_model_that_never_stops_meets_the_turn_cap() {
    let rig = Rig { max_turns: 3, ..Rig::new([record()]) };
    let error = rig.failure().await;
    assert!(error.code == Code::RunLimit && error.message.contains("3 turns"), "{error}");
    assert_eq!(rig.model.requests().len(), 3);
}

#[tokio::test]
async fn a_dear_run_ends_at_its_budget_and_is_counted() {
    let rig = Rig { budget_usd: 0.3, ..Rig::new([record().usage(100_000, 0)]) };
    let error = rig.failure().await;
    assert!(error.code == Code::RunLimit && error.message.contains("$0.30"), "{error}");
    assert_eq!(rig.model.requests().len(), 2);
    assert!((rig.spent().cost_usd - 0.4).abs() < 1e-3, "{:?}", rig.spent());

    let broke = Rig { budget_usd: 0.0, ..Rig::new([done()]) };
    assert_eq!(broke.failure().await.code, Code::RunLimit);
    assert!(broke.claude.pids().is_empty());
}

#[tokio::test]
async fn a_program_that_ends_early_is_quoted() {
    let mut rig = Rig::new([done()]);
    rig.wrap(r#"exec "$claude" "$@" --no-such-flag"#);
    let error = rig.failure().await;
    assert!(error.code == Code::ModelFailed && error.message.contains("no-such-flag"), "{error}");
}
