use super::super::session::LONGEST_SILENCE;
use super::*;

/// Leaves a helper behind, as a launcher may. Its group is the one that `is_running` watches.
const WITH_A_HELPER: &str = r#"sleep 600 >/dev/null 2>&1 & exec "$claude" "$@""#;

async fn skip(time: Duration) {
    tokio::time::pause();
    tokio::time::advance(time).await;
    tokio::time::resume();
}

#[tokio::test]
async fn no_process_outlives_a_finished_run() {
    let mut rig = Rig::new([record(), done()]);
    rig.wrap(WITH_A_HELPER);
    rig.work("Triage.").await.unwrap();
    assert!(!rig.claude.pids().is_empty());
    until(|| !rig.claude.is_running()).await;
}

#[tokio::test]
async fn no_process_outlives_a_dropped_run() {
    let mut rig = Rig::new([Reply::hang()]);
    rig.wrap(WITH_A_HELPER);
    rig.stop_when(|| rig.model.is_hanging() && rig.claude.is_running()).await;
    until(|| !rig.claude.is_running()).await;
}

#[tokio::test]
async fn no_process_outlives_an_app_that_is_killed() {
    if as_the_app().await {
        return;
    }
    let mut rig = Rig::new([Reply::hang()]);
    rig.wrap(&format!("export ANTHROPIC_API_KEY={}; {WITH_A_HELPER}", Model::KEY));
    let mut app = rig.start_app(rig.crew.claude_command.as_ref().unwrap(), &[]);
    until(|| rig.model.is_hanging() && rig.claude.is_running()).await;
    app.kill().unwrap();
    app.wait().unwrap();
    until(|| !rig.claude.is_running()).await;
}

#[tokio::test]
async fn a_run_that_goes_silent_is_ended_and_the_next_one_works() {
    let rig = Rig::new([Reply::text("Let me").then_hang(), done()]);
    let wait = async {
        until(|| !rig.words().is_empty()).await;
        skip(LONGEST_SILENCE).await;
    };
    let (error, ()) = tokio::join!(rig.failure(), wait);
    assert!(error.code == Code::Offline && error.message.contains("silent"), "{error}");
    until(|| !rig.claude.is_running()).await;
    assert_eq!(rig.work("Triage.").await.unwrap(), "Done.");
}

#[tokio::test]
async fn waiting_for_a_tool_of_ours_is_not_silence() {
    let rig = Rig::new([Reply::call("record", json!({"wait": true})), done()]);
    let wait = async {
        until(|| !rig.tools.recorded().is_empty()).await;
        skip(LONGEST_SILENCE * 4).await;
        rig.tools.go_on.notify_one();
    };
    assert_eq!(tokio::join!(rig.work("Triage."), wait).0.unwrap(), "Done.");
}
