//! The window on a session of 10,000 events.

use std::time::Instant;

use radar_core::home::Home;
use radar_core::vault::{KeySource, Vault};
use radar_fakes::desktop::{Desktop, Page, wait_until};
use radar_fakes::{GitHub, Slack};
use serde_json::{Value, json};

use super::stage::PASSPHRASE;

const EVENTS: usize = 10_000;
/// Pixels a frame: a fast wheel, and a dragged scroll bar, where every row is new.
const STEPS: [u32; 3] = [0, 60, 2_000];

pub fn measure(app: &str) {
    let (slack, github) = (Slack::start(), GitHub::start());
    slack.add_channel("C0HELP", "help");
    slack.add_user("U0ANA", "Ana");
    let ts = slack.post("C0HELP", "U0ANA", "The export crashes with an error");
    let mut desktop = Desktop::start();
    let home = Home::at(desktop.home().join("radar")).unwrap();
    desktop.set_variable("SLACK_RADAR_HOME", home.path().to_str().unwrap());
    desktop.set_variable("SLACK_RADAR_VAULT_KEY", PASSPHRASE);
    let said = desktop.home().join("said");
    std::fs::write(&said, turn()).unwrap();
    let clone = github.host("acme/app").clone;
    let vault = Vault::new(home, KeySource::Passphrase(PASSPHRASE.into()));
    let configured = vault.update(|settings| {
        settings.set("slack_api_url", &slack.api_url())?;
        settings.set("slack_token", Slack::TOKEN)?;
        settings.set("channels", "C0HELP")?;
        settings.set("clones", &format!("acme/app={}", clone.display()))?;
        settings.set("acp_command", "/bin/sh")?;
        settings.set("acp_args", &json!(["-c", AGENT, said]).to_string())
    });
    configured.unwrap();

    let page = desktop.drive(app);
    page.wait_for_text("export crashes");
    let began = Instant::now();
    page.call("dispatch_fix", json!({"keys": [format!("C0HELP:{ts}")]}));
    wait_until("the turn's end", || page.call("sessions", Value::Null)[0]["state"] == "idle");
    println!("A session of {EVENTS} events: taken in in {:.1?}", began.elapsed());

    page.click("//button[starts-with(normalize-space(), 'Sessions')]");
    let began = Instant::now();
    page.wait_for_text("VERDICT: needs plan");
    println!("  opened in {:.2?}", began.elapsed());
    STEPS.into_iter().for_each(|step| scroll(&page, step));
}

/// An ACP agent that answers the opening, and plays one turn from a file.
const AGENT: &str = r#"
    read -r line; echo '{"id": 1, "result": {"protocolVersion": 1}}'
    read -r line; echo '{"id": 2, "result": {"sessionId": "s"}}'
    read -r line; cat "$0"; read -r line"#;

/// Messages of one to eight lines, in turn with commands and with edits.
fn turn() -> String {
    let words = |text: String| json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}});
    let event = |n: usize| {
        let (kind, content) = match n % 4 {
            1 => (
                "execute",
                json!({"type": "content", "content": {"type": "text", "text": "ok\n".repeat(30)}}),
            ),
            3 => (
                "edit",
                json!({"type": "diff", "path": "export.py", "oldText": "a\nb\nc\n", "newText": format!("a\n{n}\nc\n")}),
            ),
            _ => {
                return words(
                    format!("Step {n} reads `export.py` and **tries** a smaller buffer.\n")
                        .repeat(1 + n % 7),
                );
            }
        };
        json!({
            "sessionUpdate": "tool_call", "toolCallId": n.to_string(), "kind": kind,
            "title": format!("Step {n}"), "status": "completed", "content": [content],
        })
    };
    let updates = (0..EVENTS).map(event).chain([words("VERDICT: needs plan".into())]);
    let lines = updates
        .map(|it| json!({"method": "session/update", "params": {"sessionId": "s", "update": it}}))
        .chain([json!({"id": 3, "result": {"stopReason": "end_turn"}})]);
    lines.map(|line| format!("{line}\n")).collect()
}

fn scroll(page: &Page, step: u32) {
    let measured = page.run(&format!(
        "const list = document.querySelector('[aria-label=Transcript]');
         const frame = () => new Promise(requestAnimationFrame);
         return (async () => {{
           const gaps = [];
           for (let last = await frame(); gaps.length < 200; ) {{
             list.scrollTop -= {step};
             const now = await frame();
             gaps.push(now - last);
             last = now;
           }}
           gaps.sort((a, b) => a - b);
           return [gaps[100], gaps[190], list.querySelectorAll('[data-index]').length];
         }})()"
    ));
    let [median, slow, rows] = [0, 1, 2].map(|index| measured[index].as_f64().unwrap());
    println!(
        "  {step} px a frame: median {median:.0} ms a frame, \
         95th percentile {slow:.0} ms, {rows} rows in the page"
    );
}
