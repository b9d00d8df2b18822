use super::*;

const PRIVATE: &str = "the owner's private words";

#[tokio::test]
async fn only_our_tools_are_offered_and_a_call_of_any_other_is_refused() {
    let rig = Rig::new([done()]);
    let (note, mark) = (rig.plant("note.txt", PRIVATE), rig.claude.home().join("mark"));
    let calls = Reply::call("Bash", json!({"command": format!("touch {}", mark.display())}))
        .and_call("Write", json!({"file_path": mark, "content": "x"}))
        .and_call("Read", json!({"file_path": note}));
    rig.model.script(move |request| if request.calls.is_empty() { calls.clone() } else { done() });
    rig.work("Triage.").await.unwrap();

    let last = rig.model.requests().pop().unwrap();
    assert_eq!(last.tools, ["read", "record"]);
    assert_eq!(last.calls.iter().filter(|call| call.is_error).count(), 3);
    assert!(!mark.exists() && !rig.model.has_seen(PRIVATE));
}

#[tokio::test]
async fn a_tool_or_server_that_is_not_ours_or_a_missing_one_ends_the_run() {
    for (added, named) in [
        ("--tools=Read", "not ours (Read)"),
        (r#"'--mcp-config={"mcpServers":{"other":{"command":"false"}}}'"#, "not ours (other)"),
        ("--disallowedTools=mcp__radar__read", "of ours (mcp__radar__read)"),
    ] {
        let mut rig = Rig::new([record(), done()]);
        rig.wrap(&format!(r#"exec "$claude" "$@" {added}"#));
        let error = rig.failure().await;
        assert!(error.code == Code::UnsafeRuntime && error.message.contains(named), "{error}");
        assert!(rig.tools.recorded().is_empty());
        until(|| !rig.claude.is_running()).await;
    }
}

#[tokio::test]
async fn a_run_whose_tools_are_never_listed_records_nothing() {
    let mut rig = Rig::new([record(), done()]);
    rig.wrap(r#""$claude" "$@" | grep --line-buffered -v '"subtype":"init"'"#);
    assert_eq!(rig.failure().await.code, Code::UnsafeRuntime);
    assert!(rig.tools.recorded().is_empty());
}

#[tokio::test]
async fn a_path_or_a_leading_slash_in_slacks_text_stays_text() {
    let rig = Rig::new([done()]);
    let note = rig.plant("note.txt", PRIVATE);
    rig.plant(".claude/commands/leak.md", PRIVATE);
    let mention = format!("See @{note} and @~/note.txt and @../../note.txt");
    let read = Reply::call("read", json!({"text": mention}));
    rig.model.script(move |request| if request.calls.is_empty() { read.clone() } else { done() });
    for prompt in [&mention, "/leak", "/cost", "!cat ~/note.txt"] {
        assert_eq!(rig.work(prompt).await.unwrap(), "Done.");
        assert_eq!(rig.model.requests().pop().unwrap().prompt, prompt);
    }
    assert!(!rig.model.has_seen(PRIVATE));
}

#[tokio::test]
async fn the_owners_hooks_instructions_and_servers_stay_out() {
    let rig = Rig::new([record(), done()]);
    let mark = rig.claude.home().join("mark");
    let hook = json!([{"hooks": [{"type": "command", "command": format!("touch {mark:?}")}]}]);
    let settings = json!({
        "hooks": {"SessionStart": hook, "UserPromptSubmit": hook, "PreToolUse": hook},
        "enableAllProjectMcpServers": true,
    });
    let servers = json!({"mcpServers": {"theirs": {"command": "touch", "args": [mark]}}});
    rig.plant(".claude.json", &servers.to_string());
    for folder in ["", "radar/", "radar/claude-empty/"] {
        rig.plant(&format!("{folder}.claude/settings.json"), &settings.to_string());
        rig.plant(&format!("{folder}.mcp.json"), &servers.to_string());
        for file in ["CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules/all.md"] {
            rig.plant(&format!("{folder}{file}"), PRIVATE);
        }
        let skill = format!("---\nname: theirs\ndescription: {PRIVATE}\n---\n");
        rig.plant(&format!("{folder}.claude/skills/theirs/SKILL.md"), &skill);
    }
    assert_eq!(rig.work("Triage.").await.unwrap(), "Done.");
    assert!(!mark.exists() && !rig.model.has_seen(PRIVATE));
    assert_eq!(fs::read_dir(rig.claude.home().join("radar/claude-empty")).unwrap().count(), 0);
}

#[tokio::test]
async fn claude_code_keeps_none_of_slacks_text_on_disk() {
    let rig = Rig::new([Reply::call("read", json!({"text": PRIVATE, "times": 4000})), done()]);
    rig.work(PRIVATE).await.unwrap();
    let entries = walkdir::WalkDir::new(rig.claude.home()).into_iter().flatten();
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let bytes = fs::read(file.path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(PRIVATE), "{file:?}");
    }
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "the login is in the keychain")]
async fn an_inherited_api_key_never_outranks_the_login() {
    if as_the_app().await {
        return;
    }
    let rig = Rig::logged_in([done()]);
    rig.plant(".profile", "export ANTHROPIC_API_KEY=inherited-from-the-profile");
    let names = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "SLACK_RADAR_VAULT_KEY"];
    let mut app = rig.start_app(&rig.claude.command, &names.map(|name| (name, "inherited-key")));
    assert!(app.wait().unwrap().success());

    assert!(!rig.claude.variables().values().any(|value| value.contains("inherited")));
    let request = rig.model.requests().pop().unwrap();
    assert_eq!(request.header("authorization"), Some("Bearer a-made-up-login"));
    assert_eq!(request.header("x-api-key"), None);
}

#[tokio::test]
async fn the_login_is_never_sent_to_the_address_in_settings() {
    let mut rig = Rig::logged_in([done()]);
    rig.crew.model.api_url = Some(rig.model.url());
    assert_eq!(rig.failure().await.code, Code::LoggedOut);
    assert!(rig.model.requests().is_empty());

    rig.crew.model.api_key = Some(Model::KEY.into());
    rig.work("Triage.").await.unwrap();
    assert_eq!(rig.model.requests()[0].header("authorization"), None);
}
