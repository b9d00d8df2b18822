//! Makes each fault in `docs/troubleshooting.md`, and holds `doctor` and its bundle to that page.
#![cfg(unix)]

use std::fs;
use std::time::Duration;

use radar_fakes::{BatchMcp, Fault, GitHub, GitHubFault, Model, Reply, Slack, ts_ago};
use serde_json::Value;

use crate::damage::{garble, spoil};
use crate::encoder::ENCODER;
use crate::harness::*;
use crate::model::{REPOSITORY, diligent, use_api, use_claude};
use crate::upgrades::{newer, newer_vault, older};

const PAGE: &str = include_str!("../../docs/troubleshooting.md");
/// `tests/app/keychain.rs` makes this one, since it needs a desktop.
const ON_A_DESKTOP: &str = "The keychain is locked";

struct Row {
    symptom: &'static str,
    check: &'static str,
    words: &'static str,
    code: &'static str,
}

fn rows() -> Vec<Row> {
    let table = PAGE.lines().skip_while(|line| !line.starts_with("| Symptom")).skip(2);
    let row = |line: &'static str| {
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        let (check, words) = cells[2].split_once(": ").unwrap();
        let [words, code] = [words, cells[3]].map(|it| it.trim_matches('`'));
        Row { symptom: cells[1], check, words, code }
    };
    table.take_while(|line| line.starts_with('|')).map(row).collect()
}

impl Row {
    fn is(&self, found: &Value) -> bool {
        let name = text(&found["name"]);
        let name =
            if ["#help", "C0GONE"].iter().any(|it| name.contains(it)) { "#channel" } else { name };
        name == self.check
            && text(&found["message"]).contains(self.words)
            && found["code"].as_str().unwrap_or_default() == self.code
            && found["ok"] == self.code.is_empty()
    }
}

/// Each test takes a share of the rows, so that they run side by side.
fn finds_its_share(share: usize) {
    let mut missed = Vec::new();
    for row in rows().iter().skip(share).step_by(3).filter(|row| row.symptom != ON_A_DESKTOP) {
        let ran = doctor_after(row.symptom);
        let found = json_lines(&ran.stdout).remove(0);
        let status = match row.code {
            "" => 0,
            "signed_out" => 3,
            _ => 1,
        };
        if ran.status != Some(status) || !list(&found["checks"]).iter().any(|it| row.is(it)) {
            missed.push(format!("{}: {:?} {found}", row.symptom, ran.status));
        }
    }
    assert!(rows().len() > 3 && missed.is_empty(), "{}", missed.join("\n\n"));
}

#[test]
fn finds_the_first_third_of_the_table() {
    finds_its_share(0);
}

#[test]
fn finds_the_second_third_of_the_table() {
    finds_its_share(1);
}

#[test]
fn finds_the_last_third_of_the_table() {
    finds_its_share(2);
}

/// Makes the fault in an app that was sound, and runs `doctor` while the fault lasts.
fn doctor_after(symptom: &str) -> Ran {
    const DOCTOR: &[&str] = &["doctor", "--json"];
    let Connected { mut app, slack, .. } = connect(Via::Token);
    let absent = app.path("absent").display().to_string();
    let refuse = |fault: Fault| slack.fail("auth.test", fault.always());
    match symptom {
        "The ledger is new and empty" => garble(&app),
        "Nothing more is stored" => spoil(&app, "snippets"),
        "Nothing opens after a downgrade" => newer(&app),
        "Nothing opens after an update" => {
            older(&app, 1);
            let in_use = fs::File::open(app.home().join("ledger-in-use.lock")).unwrap();
            in_use.lock_shared().unwrap();
            return app.run(DOCTOR);
        }
        "Nothing opens in this home folder" => {
            fs::remove_file(app.ledger()).unwrap();
            app.sqlite().execute_batch("CREATE TABLE accounts (id)").unwrap();
        }
        "Writes fail" => return app.run_cramped(128, DOCTOR),
        "Settings cannot be saved" => {
            fs::remove_file(app.home().join("settings.vault")).unwrap();
            app.env.push(("SLACK_RADAR_VAULT_KEY", String::new()));
        }
        "Settings open in one place only" => {
            app.env.push(("SLACK_RADAR_VAULT_KEY", "other".into()))
        }
        "Settings open nowhere" => fs::write(app.home().join("settings.vault"), "rubbish").unwrap(),
        "Settings do not open after a downgrade" => newer_vault(&app),

        "Slack is not connected" => app.set("slack_token", ""),
        "It asks you to sign in again" => slack.expire_login(),
        "It is offline" => slack.go_offline(),
        "It falls behind" => refuse(Fault::rate_limit(600)),
        "Polls fail behind a proxy or a sign-in page" => {
            refuse(Fault::body("<html>Sign in</html>"))
        }
        "Polls fail during an outage of Slack" => refuse(Fault::error("service_unavailable")),
        "The workspace forbids the app" => refuse(Fault::error("accesslimited")),
        "Replies, files or search are refused" => slack.revoke_scope("chat:write"),
        "The MCP server is not installed" => {
            app.set("slack_token", "");
            app.set("slack_mcp_command", &absent);
        }
        "The MCP server is not one for Slack" => {
            let _server = use_server(&app, &slack, "--without=batch_get_conversation_history");
            return app.run(DOCTOR);
        }
        "Nothing is read" => app.set("channels", ""),
        "One channel is not read" => app.set("channels", "C0GONE"),
        "A gap does not close" => {
            let _server = use_server(&app, &slack, "--no-cursor");
            slack.set_page_cap(2);
            for minutes in 1..6 {
                slack.post_at(HELP, &ts_ago(Duration::from_secs(minutes * 60)), ANA, "Hello");
            }
            app.run(&["poll"]).exits(1);
            return app.run(DOCTOR);
        }
        "slacrawl is not syncing" => follow_an_old_copy(&app),
        "No mention of you is seen" => {
            slack.invite_bot(HELP);
            app.set("slack_token", Slack::BOT_TOKEN);
        }
        "Mentions in other channels are missed" => {
            slack.fail("search.messages", Fault::error("search_is_broken").always());
            app.ok(&["poll"]);
        }
        "Nothing arrives while paused" => app.set("paused", "yes"),
        "Nothing arrives by itself" => {}

        "Triage goes by words alone" => {
            let folder = app.path("encoder");
            fs::create_dir(&folder).unwrap();
            for name in ["config.json", "tokenizer.json", "model.safetensors"] {
                std::os::unix::fs::symlink(ENCODER.join(name), folder.join(name)).unwrap();
            }
            app.set("encoder", "encoder");
            fs::remove_file(folder.join("config.json")).unwrap();
        }
        "The crew cannot be switched on" => app.set("crew_runtime", "api"),
        "The model's key is refused" | "The crew stops for the day" => {
            let model = Model::start(|_| Reply::error(401, "Incorrect API key provided"));
            use_api(&app, &model);
            app.ok(&["crew", "on"]);
            if symptom.ends_with("day") {
                model.script(diligent);
                app.set("crew_daily_cap_usd", "0.000001");
            }
            slack.post(HELP, ANA, "The export crashes");
            app.ok(&["poll"]);
            app.run(&["crew", "work"]);
        }
        "Claude Code does not start" => {
            app.set("claude_command", &absent);
            app.set("session_agent", "claude");
        }
        "Claude Code has no credential" => {
            let model = Model::start(|_| Reply::text("Never asked."));
            let _claude = use_claude(&mut app, &model);
            app.set("model_api_key", "");
            return app.run(DOCTOR);
        }
        "The coding agent does not start" => app.set("acp_command", &absent),
        "`gh` does not start" => app.set("gh_command", &absent),
        _ => {
            let github = GitHub::start();
            app.env.push(("PATH", "/usr/bin:/bin".into()));
            app.set("gh_command", &github.gh_command());
            app.set("gh_env", &github.gh_env());
            let hosted = github.host(REPOSITORY);
            match symptom {
                "A session gets no worktree" => {
                    app.set("clones", &format!("{REPOSITORY}={}", hosted.clone.display()));
                    assert_eq!(app.json(&["doctor"])["ok"], true);
                    hosted.in_clone(&["remote", "remove", "origin"]);
                }
                "GitHub refuses the login" => github.fail(GitHubFault::BadCredentials),
                "GitHub refuses for a while" => github.fail(GitHubFault::RateLimit { seconds: 60 }),
                "Investigations find nothing" => app.set("repositories", "acme/app, acme/misspelt"),
                _ => panic!("no test makes the fault \"{symptom}\""),
            }
            return app.run(DOCTOR);
        }
    }
    app.run(DOCTOR)
}

fn use_server(app: &App, slack: &Slack, option: &str) -> BatchMcp {
    let server = BatchMcp::install(slack).with(option);
    app.set("slack_token", "");
    server.settings().iter().for_each(|(key, value)| app.set(key, value));
    server
}

/// The columns of slacrawl's tables that are read, after a sync of two hours ago.
fn follow_an_old_copy(app: &App) {
    let db = rusqlite::Connection::open(app.path("slacrawl.db")).unwrap();
    db.execute_batch(
        "CREATE TABLE workspaces (id, name, domain, raw_json);
         CREATE TABLE channels (id, workspace_id, name, kind, is_private, is_archived, raw_json, updated_at);
         CREATE TABLE users (id, name, real_name, display_name, is_bot);
         CREATE TABLE messages (channel_id, ts, workspace_id, user_id, subtype, thread_ts, text,
             reply_count, edited_ts, deleted_ts, raw_json, updated_at);
         CREATE TABLE message_mentions (channel_id, ts, target_id);
         CREATE TABLE sync_state (source_name, entity_type, entity_id, value, updated_at);
         INSERT INTO workspaces VALUES ('T1', 'Acme', '', '{\"user_id\": \"U0ME\"}');
         INSERT INTO channels VALUES ('C0HELP', 'T1', 'help', 'public_channel', 0, 0, '{}', datetime());
         INSERT INTO sync_state VALUES ('api-user', 'workspace', 'T1', datetime('now', '-2 hours'), datetime());",
    )
    .unwrap();
    app.set("slack_token", "");
    app.set("slacrawl_db", "slacrawl.db");
    app.run(&["poll"]);
}

#[test]
fn the_bundle_has_no_text_secret_or_name_whatever_is_broken() {
    let (mut app, slack) = (App::new(), Slack::start());
    // All that is private is spelt with "zq".
    app.env.push(("SLACK_RADAR_HOME", app.path("zqhome").display().to_string()));
    std::os::unix::fs::symlink("zqhome", app.home()).unwrap();
    slack.add_channel("C0ZQ", "zqchannel");
    slack.add_user("U0ZQ", "Zqperson");
    slack.post("C0ZQ", "U0ZQ", "Why does the zqexport crash?");
    for (key, value) in [
        ("slack_api_url", &*slack.api_url()),
        ("slack_token", Slack::TOKEN),
        ("slack_cookie", concat!("xoxd", "-zqcookie")),
        ("channels", "#zqchannel, #zqmisspelt"),
    ] {
        app.ok(&["--workspace", "zqwork", "config", "set", key, value]);
    }
    let absent = app.path("zqprogram").display().to_string();
    for (key, value) in [
        ("team", "Zqperson"),
        ("muted_patterns", "zqphrase"),
        ("prompt_lead", "Mind the zqplan"),
        ("gh_command", &absent),
        ("gh_env", "ZQ_NAME=zqsecret"),
        ("repositories", "zqcorp/zqapp"),
        ("recheck_days", "9"),
    ] {
        app.set(key, value);
    }
    app.run(&["poll"]).exits(1);
    let log = "2031-01-01T00:00:00Z  WARN slack_radar: not shown error=zqtitle\nzqbody\n";
    fs::write(app.home().join("logs/slack-radar.2000-01-01.log"), log).unwrap();

    let bundle = |name: &str, code: &str| -> Value {
        let said = app.run(&["doctor", "--bundle", name]).exits(1).stdout;
        assert!(said.contains("zq") && said.contains(name), "{said}");
        let written = fs::read_to_string(app.path(name)).unwrap();
        for private in ["zq", "acme", Slack::TOKEN, Slack::OWNER, PASSPHRASE, "127.0.0.1"] {
            assert!(
                !written.to_lowercase().contains(&private.to_lowercase()),
                "{private}: {written}"
            );
        }
        assert!(written.contains(code) && written.contains("polled"), "{written}");
        serde_json::from_str(&written).unwrap()
    };
    let whole = bundle("whole.json", "unknown_channel");
    assert_eq!([&whole["rows"]["items"], &whole["settings"]["recheck_days"]], [1, 9]);
    assert_eq!(whole["settings"]["team"], "set");
    assert_eq!(app.error(2, &["doctor", "--bundle", "whole.json"])["code"], "bad_request");

    spoil(&app, "snippets");
    bundle("damaged.json", "ledger_damaged");
    bundle("new.json", "ledger_set_aside");
    newer_vault(&app);
    bundle("no-vault.json", "vault_unreadable");
    newer(&app);
    bundle("neither.json", "ledger_unreadable");
}
