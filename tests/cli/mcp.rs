//! `mcp`, through the official SDK's client.

use rmcp::model::{CallToolRequestParams, Tool};
use rmcp::service::RunningService;
use rmcp::transport::TokioChildProcess;
use rmcp::{RoleClient, ServiceError, ServiceExt};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::harness::*;

const CRASH: &str = "The export crashes with a null pointer error since the upgrade";
const QUESTION: &str = "How do I rotate the signing certificate?";

struct Client {
    session: Option<RunningService<RoleClient, ()>>,
    runtime: Runtime,
}

impl Client {
    /// With no passphrase and no keychain, as an editor would start it.
    fn start(app: &App) -> Self {
        let mut command = app.command(BINARY);
        command.arg("mcp").env_remove("SLACK_RADAR_VAULT_KEY");
        let runtime = Runtime::new().unwrap();
        let session = runtime.block_on(async {
            ().serve(TokioChildProcess::new(tokio::process::Command::from(command)).unwrap()).await
        });
        Self { session: Some(session.unwrap()), runtime }
    }

    fn tools(&self) -> Vec<Tool> {
        self.runtime.block_on(self.session.as_ref().unwrap().list_all_tools()).unwrap()
    }

    /// The tool's answer, or its error.
    fn call(&self, tool: &str, arguments: Value) -> Result<Result<Value, Value>, ServiceError> {
        let mut call = CallToolRequestParams::new(format!("slack_radar_{tool}"));
        call.arguments = arguments.as_object().cloned();
        let result = self.runtime.block_on(self.session.as_ref().unwrap().call_tool(call))?;
        let said: Value = serde_json::from_str(&result.content[0].as_text().unwrap().text).unwrap();
        Ok(if result.is_error == Some(true) { Err(said["error"].clone()) } else { Ok(said) })
    }

    #[track_caller]
    fn ok(&self, tool: &str, arguments: Value) -> Value {
        self.call(tool, arguments).unwrap().unwrap()
    }

    #[track_caller]
    fn error(&self, tool: &str, arguments: Value) -> Value {
        self.call(tool, arguments).unwrap().unwrap_err()
    }

    /// The reasons for what it refuses of one row.
    #[track_caller]
    fn record(&self, row: Value) -> String {
        column(list(&self.ok("record", json!({"items": [row]}))["refused"]), "why").join("\n")
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.session.take().map(|session| self.runtime.block_on(session.cancel()));
    }
}

#[test]
fn every_tool_takes_the_originals_arguments_and_none_reaches_slack_or_a_setting() {
    let Connected { app, slack, .. } = connect(Via::Token);
    app.set("digest_destination", "self_dm");
    let ts = slack.post(HELP, ANA, CRASH);
    slack.reply(HELP, &ts, BEN, "Which version is that?");
    let (bug, question) = (key(&ts), key(&slack.post(HELP, BEN, QUESTION)));
    app.ok(&["poll"]);
    slack.clear_calls();
    let vault = || app.json(&["config", "get"]);
    let (settings, client) = (vault(), Client::start(&app));

    let manual = include_str!("../../docs/mcp.md");
    let names: Vec<String> = client.tools().iter().map(|tool| tool.name.to_string()).collect();
    let expected = ["read", "search", "thread", "record", "digest", "request_digest"];
    assert_eq!(names, expected.map(|name| format!("slack_radar_{name}")));
    assert!(names.iter().all(|name| manual.contains(&format!("| `{name}` |"))));

    let read = client.ok("read", Value::Null);
    for part in ["tool_version", "crew", "crew_memory", "counts", "slack_source", "digest"] {
        assert!(!read[part].is_null(), "{part} in {read}");
    }
    assert_eq!(column(list(&read["channels"]), "name"), ["#help"]);
    assert_eq!(column(list(&read["needs_triage"]), "key"), [&*bug, &question]);
    assert_eq!(client.ok("read", json!({"limit": 1}))["has_more"], true);
    assert_eq!(client.ok("search", json!({"query": "which version"}))["items"][0]["key"], bug);
    assert_eq!(client.ok("thread", json!({"key": bug}))["item"]["replies"][0]["author"], "Ben");

    let link = "https://github.com/acme/app/issues/7";
    let recorded = client.ok("record", json!({
        "items": [
            {
                "key": bug, "category": "bug-report", "priority": "p1", "status": "investigating",
                "summary": "Export crashes", "links": [link], "note": "A regression.",
                "investigation": "spawn 12", "clear_possibly_resolved": true,
                "fix_handoff": {"title": "Mend it", "prompt": "Check for null.", "repo": "acme/app", "links": [link]},
                "reply_draft": {"text": "We are on it."},
            },
            {"key": question, "category": "question", "status": "resolved", "reply_draft": null},
        ],
        "crew": {
            "phase": "triaging", "next": "Read again", "today": "Exports are failing.",
            "tried_add": ["a search"], "rejected_add": ["a guess"],
        },
        "event": "Triaged two items",
    }));
    assert_eq!(recorded, json!({"ok": true, "applied": [bug, question], "refused": []}));
    let item = app.json(&["show", &bug]);
    assert_eq!(
        ["judged_by", "status", "summary", "draft"].map(|field| &item[field]),
        ["lead", "investigating", "Export crashes", "We are on it."]
    );
    assert!(text(&item["findings"]["hand_off"]["prompt"]).contains(link));
    assert_eq!(app.json(&["show", &question])["status"], "resolved");
    assert_eq!(client.ok("read", json!({}))["needs_triage"], json!([]));

    assert_eq!(client.ok("request_digest", json!({})), json!({"ok": true, "requested": true}));
    assert!(!client.ok("read", json!({}))["digest"]["requested_at"].is_null());
    let digest = json!({"headline": "One regression today.", "top_keys": [bug]});
    assert_eq!(client.ok("digest", digest), json!({"ok": true, "queued": true}));
    assert!(app.ok(&["digest"]).contains("One regression today."));
    assert!(slack.calls().is_empty());

    // Nor does a later poll take any of it for leave to post.
    slack.reply(HELP, &ts, ANA, "It is version 2.4, on Windows");
    app.ok(&["poll"]);
    assert_eq!(column(list(&client.ok("read", json!({}))["thread_updates"]), "key"), [bug]);
    assert!(slack.posts().is_empty());
    assert_eq!(vault(), settings);
}

#[test]
fn a_bad_call_says_what_is_wrong_and_the_session_goes_on() {
    let app = App::new();
    let keys = app.import(&[CRASH, QUESTION]);
    let (client, bug, absent) = (Client::start(&app), &keys[0], key("1700000000.000001"));
    let unknown = client.call("send", json!({"key": bug, "text": "Hello"})).unwrap_err();
    assert!(unknown.to_string().contains("no tool slack_radar_send"), "{unknown}");
    for (tool, arguments, cause) in [
        ("read", json!({"limit": "ten"}), "ten"),
        ("search", json!({}), "query"),
        ("thread", json!({"key": "the export"}), "key"),
        ("thread", json!({"key": absent}), "no item"),
        ("record", json!({"settings": {"paused": true}}), "settings"),
        ("record", json!({"items": vec![json!({"key": bug}); 101]}), "100 items"),
        ("digest", json!({"headline": " "}), "headline"),
        ("digest", json!({"headline": "Fine", "top_keys": [absent]}), "no item"),
    ] {
        let error = client.error(tool, arguments);
        assert!(text(&error["message"]).contains(cause), "{error}");
    }

    let revision = client.ok("thread", json!({"key": bug}))["item"]["revision"].clone();
    app.ok(&["label", bug, "--priority", "p3"]);
    for (row, cause) in [
        (json!({"priority": "p0"}), "no key"),
        (json!({"key": absent, "priority": "p0"}), "no item"),
        (json!({"key": bug, "priority": "p0", "urgency": 1}), "urgency"),
        (json!({"key": bug, "priority": "p0", "revision": revision}), "changed since"),
        (json!({"key": bug, "priority": "p0"}), "the owner has judged"),
        (json!({"key": bug, "status": "new"}), "status: "),
        (json!({"key": bug, "links": ["http://example.com"]}), "https"),
        (json!({"key": keys[1], "category": "rant", "priority": "p1"}), "feature-request"),
    ] {
        let why = client.record(row);
        assert!(why.contains(cause), "{why}");
    }
    // A bad value spoils only its own field.
    assert_eq!(column(&app.lines(&["items"]), "priority"), ["p1", "p3"]);
}

#[test]
fn a_channel_that_is_never_sent_to_a_model_is_in_no_answer_whatever_it_is_called() {
    const LEGAL: &str = "C0LEGAL";
    // The mark comes by id before the channel is known, or by name while a client is connected.
    for is_marked_first in [true, false] {
        let Connected { app, slack, .. } = connect(Via::Token);
        slack.add_channel(LEGAL, "legal");
        // Each poll looks for the later name and fails, until it learns of the rename that way.
        app.set("channels", &format!("{HELP} {LEGAL} #counsel"));
        let open = key(&slack.post(HELP, ANA, CRASH));
        let secret = format!("{LEGAL}:{}", slack.post(LEGAL, BEN, &format!("{CRASH}, Zanzibar")));
        let client = Client::start(&app);
        let found = |query| list(&client.ok("search", json!({"query": query}))["items"]).len();
        if !is_marked_first {
            app.run(&["poll"]);
            let thread = client.ok("thread", json!({"key": open}));
            assert_eq!(thread["item"]["repeats"][0]["key"], secret);
        }
        app.set("no_model_channels", "#Legal");

        for name in ["legal", "counsel"] {
            slack.add_channel(LEGAL, name);
            slack.post(LEGAL, BEN, "Is the Zanzibar contract signed?");
            app.run(&["poll"]);
            assert_eq!(app.json(&["show", &secret])["channel_name"], name);

            let read = client.ok("read", json!({}));
            assert_eq!(read["counts"]["total"], 1, "as #{name}");
            assert_eq!([found("Zanzibar"), found("Zanz"), found("export crashes")], [0, 0, 1]);
            let said = format!("{read} {}", client.ok("thread", json!({"key": open})));
            for trace in [LEGAL, "Zanzibar", "legal", "counsel"] {
                assert!(!said.contains(trace), "{trace} in {said}");
            }
            assert_eq!(client.error("thread", json!({"key": secret}))["code"], "not_found");
            let digest = json!({"headline": "Today", "top_keys": [secret]});
            assert_eq!(client.error("digest", digest)["code"], "not_found");
            assert!(client.record(json!({"key": secret, "priority": "p0"})).contains("no item"));
            assert!(client.record(json!({"key": open, "same_as": secret})).contains("no item"));
        }
        app.set("no_model_channels", "");
        assert_eq!(found("Zanzibar"), 3);
    }
}

#[test]
fn an_agent_moves_nothing_that_the_owner_split_or_merged() {
    let app = App::new();
    let keys = app.import(&[CRASH, CRASH, QUESTION, "The avatar upload hangs and then fails"]);
    app.ok(&["split", &keys[1]]);
    app.ok(&["merge", &keys[0], &keys[2]]);
    let client = Client::start(&app);
    for (key, same_as) in [(1, &*keys[0]), (0, &*keys[1]), (2, "none")] {
        assert!(client.record(json!({"key": keys[key], "same_as": same_as})).contains("the owner"));
    }
    assert_eq!(client.record(json!({"key": keys[3], "same_as": keys[2]})), "");
    let repeats = app.json(&["show", &keys[0]])["repeats"].clone();
    assert_eq!(column(list(&repeats), "key"), [&*keys[3], &*keys[2]]);
}

#[test]
fn an_agents_search_takes_operators_and_knows_no_withheld_channel() {
    let app = App::new();
    let keys = app.import(&[CRASH, QUESTION]);
    let client = Client::start(&app);
    let found = |query| column(list(&client.ok("search", json!({"query": query}))["items"]), "key");
    assert_eq!(found("is:question in:#help"), [&*keys[1]]);
    assert_eq!(found("from:ana export"), [&*keys[0]]);
    app.set("no_model_channels", "#help");
    assert!(found("is:open").is_empty());
    assert_eq!(client.error("search", json!({"query": "in:help"}))["code"], "unknown_channel");
}

#[test]
fn damage_that_is_found_while_it_serves_fails_each_call() {
    let app = App::new();
    app.import(&[QUESTION]);
    let client = Client::start(&app);
    client.ok("read", json!({}));
    std::fs::write(app.home().join("ledger.damaged"), "").unwrap();
    assert_eq!(client.call("read", json!({})).unwrap().unwrap_err()["code"], "ledger_damaged");
}
