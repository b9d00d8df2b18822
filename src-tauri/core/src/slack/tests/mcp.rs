#[cfg(target_os = "linux")]
mod by_address;
#[cfg(target_os = "linux")]
mod published;

use super::*;

fn installed(options: &[&str]) -> (Slack, BatchMcp, Source) {
    let slack = workspace();
    let server =
        options.iter().fold(BatchMcp::install(&slack), |server, option| server.with(option));
    let source = source(by_mcp(&server));
    (slack, server, source)
}

#[tokio::test]
async fn identifying_starts_the_server_once_and_asks_slack_nothing() {
    let (slack, server, source) = installed(&[]);
    let (first, second) = tokio::join!(source.read.identify(), source.read.identify());
    let (owner, can) = first.and(second).unwrap();
    assert_eq!(owner.login.as_deref(), Some(Slack::OWNER_LOGIN));
    assert!(
        can.has(crate::slack::Ability::ListChannels)
            && can.has(crate::slack::Ability::Post)
            && can.has(crate::slack::Ability::SelfDm)
    );
    assert_eq!((server.pids().len(), slack.calls().len()), (1, 0));
}

#[tokio::test]
async fn capabilities_follow_the_tool_list_and_the_login() {
    let (_slack, server, _) = installed(&["--without=post_message", "--without=list_channels"]);
    let source = source(Connection { slack_login: None, ..by_mcp(&server) });
    let (_, can) = source.read.identify().await.unwrap();
    assert!(
        !can.has(crate::slack::Ability::ListChannels)
            && !can.has(crate::slack::Ability::Post)
            && !can.has(crate::slack::Ability::SelfDm)
    );
    assert_eq!(source.read.channels(false).await.unwrap_err().code, Code::Unsupported);
    assert!(matches!(reply(&source, "5.0").await, Err(PostError::Refused(_))));
    let Err(PostError::Refused(error)) = source.post.self_dm("Digest").await else { panic!() };
    assert!(error.hint.contains("slack_login") && server.tool_calls().is_empty());
}

#[tokio::test]
async fn a_server_of_another_dialect_is_unsupported() {
    let (_slack, _server, source) = installed(&["--without=batch_get_conversation_history"]);
    let error = source.read.identify().await.unwrap_err();
    assert_eq!(error.code, Code::Unsupported);
    assert!(error.message.contains("no batch_get_conversation_history tool"), "{error}");
}

#[tokio::test]
async fn more_with_no_way_to_it_is_never_taken_for_all() {
    let (slack, _server, source) = installed(&["--no-cursor"]);
    let parent = slack.post(HELP, ANA, "one");
    for _ in 0..2 {
        slack.broadcast(HELP, &parent, ANA, "more");
    }
    slack.set_page_cap(1);
    assert_eq!(page(&source).await.unwrap().next, Next::Cut);
    assert_eq!(source.read.thread(&key(&parent)).await.unwrap_err().code, Code::Unsupported);
}

#[tokio::test]
async fn sign_in_prose_is_a_lost_login_and_the_server_starts_afresh() {
    let (slack, server, source) = installed(&["--login-prose"]);
    slack.expire_login();
    let error = page(&source).await.unwrap_err();
    assert!(error.code == Code::SignedOut && error.message.contains("Run mwinit"), "{error}");
    slack.restore_login();
    slack.post(HELP, ANA, "I get invalid_auth after mwinit");
    assert_eq!((page(&source).await.unwrap().messages.len(), server.pids().len()), (1, 2));
}

#[tokio::test]
async fn a_program_that_cannot_run_is_named_with_its_remedy() {
    let folder = tempfile::tempdir().unwrap();
    for (name, remedy) in [("absent", "Install it"), ("", "executable")] {
        let slack_mcp_command = Some(folder.path().join(name).display().to_string());
        let source = source(Connection { slack_mcp_command, ..Connection::default() });
        let error = source.read.identify().await.unwrap_err();
        assert_eq!(error.code, Code::ServerMissing);
        assert!(error.hint.contains(remedy) || cfg!(windows), "{error}");
        assert!(matches!(reply(&source, "5.0").await, Err(PostError::Refused(_))));
    }
}

#[tokio::test]
async fn a_failed_start_quotes_the_server_without_its_secrets() {
    let (_slack, server, _) = installed(&["--fail-start"]);
    let mut connection = by_mcp(&server);
    connection.slack_mcp_env.insert("FAKE_SLACK_TOKEN".into(), "of-no-known-shape".into());
    let error = source(connection).read.identify().await.unwrap_err();
    let expected = "did not start: cannot start with [redacted]: no config file.";
    assert!(error.code == Code::SourceFailed && error.message.ends_with(expected), "{error}");
}

#[tokio::test]
async fn a_start_that_hangs_ends_by_timeout_or_by_closing() {
    let (_slack, server, source) = installed(&["--hang-start"]);
    let (started, ()) = tokio::join!(page(&source), skip_when(|| server.pids().len() == 1, 61));
    assert!(started.unwrap_err().message.contains("within a minute"));
    let close = async {
        until(|| server.pids().len() == 2).await;
        source.read.close().await;
    };
    let (started, ()) = tokio::join!(page(&source), close);
    assert!(started.unwrap_err().message.contains("closed"));
}

#[tokio::test]
async fn a_flood_on_standard_error_blocks_nothing() {
    let (_slack, _server, source) = installed(&["--noisy"]);
    assert_eq!(page(&source).await.unwrap().next, Next::End);
}

#[tokio::test]
async fn a_stray_line_on_standard_output_is_passed_over() {
    let (_slack, server, source) = installed(&["--banner"]);
    assert_eq!((page(&source).await.unwrap().next, server.pids().len()), (Next::End, 1));
}

#[tokio::test]
async fn a_server_that_answers_with_rubbish_is_replaced() {
    let (_slack, server, source) = installed(&["--rubbish"]);
    let (read, ()) = tokio::join!(page(&source), skip_when(|| server.tool_calls().len() == 1, 61));
    assert_eq!(read.unwrap_err().code, Code::SourceFailed);
    source.read.identify().await.unwrap();
    assert_eq!(server.pids().len(), 2);
}

#[tokio::test]
async fn a_server_that_keeps_dying_is_left_to_rest_and_then_tried_again() {
    let (_slack, server, source) = installed(&["--crash"]);
    for starts in 1..=8 {
        skip_when(|| true, 61).await;
        assert_eq!(page(&source).await.unwrap_err().code, Code::SourceFailed);
        assert_eq!(server.pids().len(), starts);
    }
    for _ in 0..20 {
        assert!(page(&source).await.unwrap_err().message.contains("After 8 failures"));
    }
    assert!(matches!(reply(&source, "5.0").await, Err(PostError::Refused(_))));
    assert_eq!(server.pids().len(), 8);
}

#[tokio::test]
async fn however_long_a_login_was_lost_the_first_call_after_signing_in_works() {
    let (slack, _server, source) = installed(&[]);
    slack.expire_login();
    for _ in 0..8 {
        skip_when(|| true, 5).await;
        assert_eq!(page(&source).await.unwrap_err().code, Code::SignedOut);
    }
    slack.restore_login();
    assert_eq!(page(&source).await.unwrap().next, Next::End);
}

#[test]
fn the_presets_pin_the_versions_that_are_tested() {
    let manifest = include_str!("../../../../../tests/servers/package.json");
    let tested = &serde_json::from_str::<serde_json::Value>(manifest).unwrap()["dependencies"];
    for preset in presets() {
        let (package, version) = preset.args[1].rsplit_once('@').unwrap();
        assert_eq!(tested[package], version);
    }
}

#[cfg(unix)]
mod processes {
    use std::process::Command;

    use super::*;

    fn kill(pid: u32) {
        let kill = Command::new("/bin/sh").args(["-c", "kill -9 $0", &pid.to_string()]).status();
        assert!(kill.unwrap().success());
    }

    /// A zombie has ended too. `ps` is absent from small Linux systems, and /proc from macOS.
    fn runs(pid: u32) -> bool {
        if cfg!(target_os = "linux") {
            std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|s| !s.contains(") Z"))
        } else {
            let ps = Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output();
            ps.unwrap().stdout.first().is_some_and(|state| *state != b'Z')
        }
    }

    #[tokio::test]
    async fn a_server_that_dies_fails_one_call_and_is_started_again() {
        let (slack, server, source) = installed(&[]);
        slack.fail(HISTORY, Fault::hang());
        let crash = async {
            until(|| slack.is_hanging()).await;
            kill(server.pids()[0]);
        };
        let (read, ()) = tokio::join!(page(&source), crash);
        assert_eq!(read.unwrap_err().code, Code::SourceFailed);
        assert_eq!((page(&source).await.unwrap().next, server.pids().len()), (Next::End, 2));
    }

    #[tokio::test]
    async fn closing_or_dropping_ends_the_server_and_all_that_it_started() {
        let (_slack, server, source) = installed(&["--stubborn"]);
        let running = || {
            [server.pids(), server.helper_pids()]
                .concat()
                .into_iter()
                .filter(|pid| runs(*pid))
                .count()
        };
        source.read.identify().await.unwrap();
        assert_eq!(running(), 2);
        source.read.close().await;
        until(|| running() == 0).await;
        source.read.identify().await.unwrap();
        assert_eq!(running(), 2);
        drop(source);
        until(|| running() == 0).await;
    }

    #[tokio::test]
    async fn the_server_is_handed_its_own_variables_and_not_ours() {
        let (_slack, server, source) = installed(&[]);
        source.read.identify().await.unwrap();
        let handed = server.variables();
        assert!(handed.contains(&"FAKE_SLACK_URL".into()));
        // Cargo sets these for the test itself.
        assert!(!handed.iter().any(|name| name.starts_with("CARGO")), "{handed:?}");
    }
}
