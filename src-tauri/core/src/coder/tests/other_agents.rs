//! What Claude's adapter never does, played by a shell script in the protocol's shapes.

use serde_json::Value;
use tempfile::TempDir;

use super::*;
use crate::coder::terminal::quoted;
use crate::coder::wire::MOST_LINE_BYTES;

/// Waits for one line of ours, and keeps it.
const HEAR: &str = r#"IFS= read -r line; printf '%s\n' "$line" >> heard"#;

struct Script {
    folder: TempDir,
    settings: Settings,
    setup: Setup,
    owner: Owner,
}

impl Script {
    fn new(steps: &[String]) -> Self {
        let folder = TempDir::new().unwrap();
        let mut settings = Settings::default();
        settings.sessions.acp_command = Some("/bin/sh".into());
        settings.sessions.acp_args = vec!["-c".into(), steps.join("\n")];
        settings.sessions.acp_env.insert("HOME".into(), folder.path().to_str().unwrap().into());
        let setup = setup(CoderKind::Acp, folder.path());
        Self { folder, settings, setup, owner: Owner::default() }
    }

    async fn turn(&self, prompt: Prompt) -> Result<String> {
        start(&self.settings, self.setup.clone()).await?.turn(&prompt, &self.owner).await
    }

    fn heard(&self) -> Vec<Value> {
        let lines = fs::read_to_string(self.folder.path().join("heard")).unwrap();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn say(message: Value) -> String {
    format!("printf '%s\\n' {}", quoted(&message.to_string()))
}

fn answer(id: u32, result: Value) -> String {
    format!("{HEAR}\n{}", say(json!({"id": id, "result": result})))
}

fn update(update: Value) -> String {
    say(json!({"method": "session/update", "params": {"sessionId": "s", "update": update}}))
}

fn words(text: &str) -> String {
    update(
        json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}),
    )
}

fn cost(usd: f64) -> String {
    update(json!({"sessionUpdate": "usage_update", "cost": {"amount": usd, "currency": "USD"}}))
}

fn request(method: &str, params: Value) -> String {
    format!("{}\n{HEAR}", say(json!({"id": "r", "method": method, "params": params})))
}

fn permission(call: Value, kinds: &[&str]) -> String {
    let options = Vec::from_iter(kinds.iter().map(|kind| json!({"optionId": kind, "kind": kind})));
    request("session/request_permission", json!({"toolCall": call, "options": options}))
}

fn end(id: u32) -> String {
    say(json!({"id": id, "result": {"stopReason": "end_turn"}}))
}

fn hello() -> String {
    answer(1, json!({"protocolVersion": 1, "agentCapabilities": {"loadSession": true}}))
}

/// Up to our prompt, whose id is 3.
fn opening() -> String {
    let modes = json!({"currentModeId": "ask", "availableModes": [{"id": "ask"}, {"id": "yolo"}]});
    [hello(), answer(2, json!({"sessionId": "s", "modes": modes})), HEAR.into()].join("\n")
}

#[tokio::test]
async fn a_loaded_history_is_not_told_again_and_what_the_agent_lacks_is_noted() {
    let loaded = say(json!({"id": 2, "result": null}));
    let replay = [hello(), HEAR.into(), words("Earlier."), cost(2.0), loaded];
    let mut script =
        Script::new(&[replay.join("\n"), HEAR.into(), words("Now."), cost(2.5), end(3)]);
    script.setup.resumes = Some("s".into());
    (script.setup.model, script.setup.only_plans) = (Some("large".into()), true);
    let images = vec![Image { mimetype: "image/png".into(), bytes: vec![1] }];
    assert_eq!(script.turn(Prompt { images, ..prompt("/quit") }).await.unwrap(), "Now.");

    assert_eq!((script.owner.words(), script.owner.spent()), (vec!["Now.".to_owned()], 0.5));
    let notes = script.owner.notes().concat();
    for lack in ["no choice of model", "no plan mode", "without asking", "no images"] {
        assert!(notes.contains(lack), "{notes}");
    }
    let heard = script.heard();
    assert_eq!(heard[1]["method"], "session/load");
    assert_eq!(heard[2]["params"]["prompt"], json!([{"type": "text", "text": "Message:\n/quit"}]));
}

#[tokio::test]
async fn a_call_is_judged_by_its_input_and_never_allowed_for_good() {
    let all = ["allow_always", "allow_once", "reject_always", "reject_once"];
    let input = json!({"command": ["rm", "a b"], "cwd": "/else where"});
    let diff = json!([{"type": "diff", "path": "b", "oldText": null, "newText": "x"}]);
    let script = Script::new(&[
        opening(),
        permission(
            json!({"toolCallId": "1", "kind": "execute", "title": "ls", "rawInput": input}),
            &all,
        ),
        permission(json!({"toolCallId": "2", "kind": "execute", "title": "ls"}), &all),
        update(
            json!({"sessionUpdate": "tool_call", "toolCallId": "3", "kind": "edit", "content": diff}),
        ),
        permission(json!({"toolCallId": "3", "locations": [{"path": "a"}]}), &["allow_always"]),
        request("fs/read_text_file", json!({"path": "a"})),
        end(3),
    ]);
    script.owner.will([ALLOW, deny(""), ALLOW]);
    script.turn(prompt("Fix it.")).await.unwrap();

    let shell = Attempt::Shell("cd '/else where' && rm 'a b'".into());
    let write = Attempt::Write(vec!["a".into(), "b".into()]);
    assert_eq!(script.owner.attempts(), [shell, Attempt::Other("Run".into()), write]);
    let heard = script.heard();
    assert_eq!(heard[3]["result"]["outcome"]["optionId"], "allow_once");
    assert_eq!(heard[4]["result"]["outcome"]["optionId"], "reject_once");
    assert_eq!(heard[5]["result"]["outcome"], json!({"outcome": "cancelled"}));
    assert_eq!(heard[6]["error"]["code"], -32601);
    assert!(script.owner.calls().iter().all(|call| call.state == CallState::Failed));
}

#[tokio::test]
async fn a_form_takes_typed_values_and_an_answer_that_it_cannot_hold_follows_as_a_prompt() {
    let form = |properties: Value| {
        let schema = json!({"type": "object", "properties": properties});
        request(
            "elicitation/create",
            json!({"mode": "form", "message": "Say", "requestedSchema": schema}),
        )
    };
    let script = Script::new(&[
        opening(),
        form(json!({"count": {"type": "integer"}, "sure": {"type": "boolean"}})),
        form(json!({"branch": {"type": "string", "enum": ["main"]}})),
        words("Waiting."),
        end(3),
        HEAR.into(),
        words("Done."),
        end(4),
    ]);
    let choose =
        |all: &[&str]| Answer::Choose { answers: all.iter().map(|&it| vec![it.into()]).collect() };
    script.owner.will([choose(&["3", "Yes"]), choose(&["release"])]);
    assert_eq!(script.turn(prompt("Fix it.")).await.unwrap(), "Done.");

    let heard = script.heard();
    assert_eq!(heard[3]["result"]["content"], json!({"count": 3, "sure": true}));
    assert_eq!(heard[4]["result"]["action"], "decline");
    assert!(heard[5]["params"]["prompt"][0]["text"].as_str().unwrap().contains("is: release"));
    assert_eq!(script.owner.words().concat(), "Waiting.\n\nDone.");
}

#[tokio::test]
async fn a_cancelled_request_is_answered_without_the_owner() {
    let params = json!({"toolCall": {"toolCallId": "1"}, "options": []});
    let script = Script::new(&[
        opening(),
        say(json!({"id": 7, "method": "session/request_permission", "params": params})),
        say(json!({"method": "$/cancel_request", "params": {"requestId": 7}})),
        HEAR.into(),
        end(3),
    ]);
    script.owner.is_away.send_replace(true);
    script.turn(prompt("Fix it.")).await.unwrap();
    assert_eq!((script.owner.asks().len(), script.owner.open_cards()), (1, 0));
    assert_eq!(script.heard()[3]["error"]["code"], -32800);
}

#[tokio::test]
async fn an_agent_that_leaves_the_asking_mode_and_will_not_return_is_ended() {
    let script = Script::new(&[
        opening(),
        update(json!({"sessionUpdate": "current_mode_update", "currentModeId": "yolo"})),
        HEAR.into(),
        say(json!({"id": 4, "error": {"code": -32603, "message": "No"}})),
    ]);
    assert_eq!(script.turn(prompt("Fix it.")).await.unwrap_err().code, Code::UnsafeRuntime);
    assert_eq!(script.heard()[3]["params"], json!({"sessionId": "s", "modeId": "ask"}));
}

#[tokio::test]
async fn each_way_to_fail_is_named() {
    let logged_out = say(json!({"id": 2, "error": {"code": -32000, "message": "Log in"}}));
    let limited = say(json!({"id": 3, "result": {"stopReason": "max_tokens"}}));
    let flood = format!("head -c {} /dev/zero", MOST_LINE_BYTES + 1);
    for (steps, code, said) in [
        (vec![hello(), HEAR.into(), logged_out], Code::LoggedOut, "Log in"),
        (vec![answer(1, json!({"protocolVersion": 2}))], Code::ProgramMissing, "version 1"),
        (vec![opening(), limited], Code::RunLimit, "limit"),
        (vec![opening(), "echo out of memory >&2".into()], Code::ModelFailed, "out of memory"),
        (vec![opening(), flood], Code::ModelFailed, "32 MB"),
    ] {
        let error = Script::new(&steps).turn(prompt("Fix it.")).await.unwrap_err();
        assert!(error.code == code && error.message.contains(said), "{error:?}");
    }
    let mut script = Script::new(&[]);
    script.settings.sessions.acp_command = Some("no-such-agent".into());
    assert_eq!(script.turn(prompt("Fix it.")).await.unwrap_err().code, Code::ProgramMissing);
}
