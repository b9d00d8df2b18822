use super::*;

#[tokio::test]
async fn a_desktops_bare_path_finds_a_shim_and_the_shim_its_runtime() {
    if as_the_app().await {
        return;
    }
    let rig = Rig::new([done()]);
    // Not named `claude`, which might find the machine's own.
    rig.plant_program(".local/bin/claude-shim", "#!/usr/bin/env shim-runtime\n");
    let (key, claude) = (Model::KEY, &rig.claude.command);
    let shim_runtime = format!("#!/bin/sh\nshift\nANTHROPIC_API_KEY={key} exec '{claude}' \"$@\"");
    rig.plant_program(".versions/bin/shim-runtime", &shim_runtime);
    rig.plant(".profile", "export PATH=$HOME/.versions/bin:$PATH");
    assert!(rig.start_app("claude-shim", &[]).wait().unwrap().success());
    assert_eq!(rig.model.requests().len(), 1);
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "the login is in the keychain")]
async fn the_credential_in_use_is_named_without_a_model_call() {
    let mut rig = Rig::logged_in([done()]);
    let found = inspect(&rig.crew).await;
    assert_eq!(found.path.as_ref(), Some(&rig.claude.command));
    assert_eq!((found.version.as_deref(), found.problem), (Some(ClaudeCode::VERSION), None));
    assert_eq!(found.credential.unwrap(), "your Claude subscription (max)");

    rig.crew.claude_env.insert("CLAUDE_CODE_OAUTH_TOKEN".into(), "a-made-up-token".into());
    assert_eq!(inspect(&rig.crew).await.credential.unwrap(), "the token in claude_env");
    rig.crew.claude_env.insert("ANTHROPIC_API_KEY".into(), "a-made-up-key".into());
    assert_eq!(inspect(&rig.crew).await.credential.unwrap(), "the API key in claude_env");
    rig.crew.model.api_key = Some(Model::KEY.into());
    assert_eq!(inspect(&rig.crew).await.credential.unwrap(), "the API key in Settings");
    assert!(rig.model.requests().is_empty());
}

#[tokio::test]
async fn a_key_in_claude_codes_own_settings_is_no_login_since_no_run_gets_it() {
    let mut rig = Rig::new([done()]);
    rig.crew.model = Default::default();
    rig.plant(".claude/settings.json", r#"{"env": {"ANTHROPIC_API_KEY": "a-made-up-key"}}"#);
    let found = inspect(&rig.crew).await;
    assert_eq!((found.credential, found.problem.unwrap().code), (None, Code::LoggedOut));
    assert_eq!(rig.failure().await.code, Code::LoggedOut);
}

#[tokio::test]
async fn an_old_broken_or_absent_program_is_named_and_gets_no_prompt() {
    for (script, cause) in [
        (Some("echo '2.1.247 (Claude Code)'"), "2.1.247 is too old"),
        (Some("echo '1.0.300 (Claude Code)'"), "1.0.300 is too old"),
        (Some("echo 'Python 3.12.1'"), "is some other program"),
        (Some("echo 'node: not found' >&2; exit 127"), "cannot be run: node: not found"),
        (None, "was not found"),
    ] {
        let mut rig = Rig::new([done()]);
        match script {
            Some(script) => {
                rig.wrap(&format!(r#"[ "$1" = --version ] || exec "$claude" "$@"; {script}"#))
            }
            None => rig.crew.claude_command = Some(format!("{}-absent", rig.claude.command)),
        }
        let error = rig.failure().await;
        assert!(error.code == Code::ProgramMissing && error.message.contains(cause), "{error}");
        assert_eq!(inspect(&rig.crew).await.problem, Some(error));
        assert!(rig.claude.pids().is_empty());
    }
    for version in ["2.1.248", "2.2.0-beta.1", "10.0.0"] {
        assert_eq!(super::super::program::check_version(version), Ok(()));
    }
}

#[test]
fn the_destination_follows_the_address_and_claude_codes_own_variables() {
    let proxy = ("ANTHROPIC_BASE_URL", "https://me:hush@proxy.example/hush");
    let local = Some("http://localhost:8080");
    for (address, variable, place) in [
        (None, ("CLAUDE_CODE_USE_BEDROCK", "0"), "Anthropic (api.anthropic.com)"),
        (None, proxy, "proxy.example"),
        (local, proxy, "a server on this machine (localhost:8080)"),
        (local, ("CLAUDE_CODE_USE_BEDROCK", "True"), "Amazon Bedrock"),
    ] {
        let mut crew = Crew::default();
        crew.model.api_url = address.map(Into::into);
        crew.claude_env.insert(variable.0.into(), variable.1.into());
        let found = destination(&crew);
        assert_eq!(found.text, format!("{place}, through Claude Code"));
        assert_eq!(found.is_local, place.contains("this machine"));
    }
}
