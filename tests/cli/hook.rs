//! `hook`, fed by hand and by the real Claude Code.

use std::fs;

use serde_json::{Value, json};

use crate::harness::*;

fn event(app: &App, tool: &str, input: Value) -> Value {
    fs::create_dir_all(app.path("project")).unwrap();
    json!({
        "session_id": "a-session",
        "hook_event_name": "PreToolUse",
        "cwd": app.path("project"),
        "tool_name": tool,
        "tool_input": input,
    })
}

fn hook(app: &App, flags: &[&str], input: impl AsRef<[u8]>) -> Ran {
    app.pipe(input, &[&["hook"], flags].concat())
}

fn approves(app: &App, flags: &[&str], command: &str) -> bool {
    let event = event(app, "Bash", json!({"command": command}));
    let ran = hook(app, flags, event.to_string()).exits(0);
    assert_eq!(ran.stderr, "");
    !ran.stdout.is_empty()
}

#[test]
fn an_approval_is_claude_codes_allow_decision_and_leaves_no_file() {
    let app = App::new();
    let event = event(&app, "Write", json!({"file_path": app.path("project/a"), "content": "x"}));
    let ran = hook(&app, &["--auto-approve", "yellow"], format!("\u{feff}{event}\r\n")).exits(0);
    let decision = json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "allow",
        "permissionDecisionReason": "Slack Radar, yellow: It writes inside the worktree.",
    }});
    assert_eq!(json_lines(&ran.stdout), [decision]);
    let mut files = tree(&app.path(""));
    files.sort();
    assert_eq!(files, ["", "0.err", "0.out", "project"].map(|name| app.path(name)));
}

#[test]
fn the_flags_alone_say_what_is_approved() {
    let app = App::new();
    app.set("known_hosts", "other.example");
    let commands = [
        "ls",
        "touch a",
        "cargo test -q",
        "curl https://docs.example/",
        "curl https://other.example/",
        "cat ../home/ledger.db",
    ];
    for (flags, expected) in [
        ("", "------"),
        ("--auto-approve=never|--auto-approve-network=any", "------"),
        ("--auto-approve=green|--known-host=docs.example", "y-----"),
        ("--auto-approve=Yellow", "yy----"),
        ("--auto-approve=yellow|--build-command=make|--build-command=cargo test *", "yyy---"),
        ("--auto-approve=green|--auto-approve-network=known", "y-----"),
        (
            "--auto-approve=green|--auto-approve-network=known|--known-host=a.example, b.example\
             |--known-host=docs.example",
            "y--y--",
        ),
        ("--auto-approve=yellow|--auto-approve-network=any", "yy-yy-"),
    ] {
        let flags: Vec<_> = flags.split_terminator('|').collect();
        let found = commands.map(|command| if approves(&app, &flags, command) { 'y' } else { '-' });
        assert_eq!(String::from_iter(found), expected, "{flags:?}");
    }
}

#[test]
fn bad_input_and_wrong_flags_are_explained_and_never_block_the_tool() {
    let app = App::new();
    let with = |field: &str, value: Value| {
        let mut event = event(&app, "Bash", json!({"command": "ls"}));
        event[field] = value;
        event.to_string().into_bytes()
    };
    let explains = |ran: Ran, cause: &str| {
        let ran = ran.exits(1);
        assert!(ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    };
    for (input, cause) in [
        (Vec::new(), "PreToolUse event"),
        (b"\xff\xfe not JSON".to_vec(), "PreToolUse event"),
        (b"{}".to_vec(), "missing field"),
        (with("hook_event_name", json!("PostToolUse")), "another event"),
        (with("cwd", json!("project")), "cwd"),
        (with("cwd", json!(app.path("gone"))), "cwd"),
        (with("tool_name", json!(7)), "expected a string"),
    ] {
        explains(hook(&app, &["--auto-approve", "yellow"], input), cause);
    }
    explains(app.run(&["hook", "--auto-approve", "red"]), "green, yellow, never");
    explains(app.run(&["--json", "hook", "--no-such-flag"]), "--no-such-flag");
    explains(app.run(&["hook", "--known-host", "*.com"]), "too wide");
    explains(app.run(&["--workspace", "acme", "hook"]), "--workspace");
    app.run(&["search", "hook", "--no-such-flag"]).exits(2);
}

#[cfg(unix)]
#[test]
fn claude_code_runs_what_the_hook_approves_and_nothing_else() {
    use std::process::Stdio;

    use radar_fakes::{ClaudeCode, Model, Reply};

    let app = App::new();
    let project = app.path("project");
    fs::create_dir(&project).unwrap();
    let made_with = |level: &str| {
        let model = Model::replying([
            Reply::call("Bash", json!({"command": "touch by-shell"})),
            Reply::call("Write", json!({"file_path": project.join("by-tool"), "content": "x"})),
            Reply::call("Bash", json!({"command": "touch ../outside"})),
            Reply::text("Done."),
        ]);
        let claude = ClaudeCode::install(&model);
        let hook = json!({"type": "command", "command": format!("'{BINARY}' hook --auto-approve {level}")});
        let settings = json!({"hooks": {"PreToolUse": [{"matcher": "*", "hooks": [hook]}]}});
        let mut command = app.command(&claude.command);
        command.current_dir(&project).envs(&claude.env).stdin(Stdio::null());
        command.env("PATH", "/usr/bin:/bin").env("ANTHROPIC_API_KEY", Model::KEY);
        command.args(["-p", "Go.", "--permission-mode", "manual", "--settings"]);
        let ran = command.arg(settings.to_string()).output().unwrap();
        assert!(String::from_utf8_lossy(&ran.stdout).contains("Done."), "{ran:?}");
        ["by-shell", "by-tool", "../outside"].map(|name| project.join(name).exists())
    };
    assert_eq!(made_with("green"), [false, false, false]);
    assert_eq!(made_with("yellow"), [true, true, false]);
}
