//! The app, the command line and the MCP server write to one ledger at once. Any error ends it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use radar_fakes::Slack;
use radar_fakes::desktop::{Desktop, Page};
use serde_json::{Value, json};

use super::stage::desktop_with;

const SPAN: Duration = Duration::from_secs(600);
const CHANNEL: &str = "C0HELP";
/// Items on which all three write.
const SHARED: usize = 50;
const MESSAGES_PER_IMPORT: usize = 20;

/// The last that was written on each shared item, and how many writes there were.
type Written = (BTreeMap<String, String>, usize);

pub fn run(app: &str, cli: &str) {
    let (slack, scratch) = (Slack::start(), Desktop::start());
    slack.add_channel(CHANNEL, "help");
    slack.add_user("U0ANA", "Ana");
    let ask = |n| slack.post(CHANNEL, "U0ANA", &format!("How do I export report {n}?"));
    let keys = Vec::from_iter((0..SHARED).map(|n| format!("{CHANNEL}:{}", ask(n))));
    let desktop = desktop_with(&scratch.home().join("radar"), &slack, CHANNEL);
    let page = desktop.drive(app);
    page.call("poll", Value::Null);

    let end = Instant::now() + SPAN;
    let turns = || keys.iter().cycle().enumerate().take_while(|_| Instant::now() < end);
    let (drafts, priorities, notes) = std::thread::scope(|scope| {
        let priorities = scope.spawn(|| by_the_command_line(&desktop, cli, turns()));
        let notes = scope.spawn(|| over_mcp(&desktop, cli, turns()));
        (by_the_app(&page, &slack, turns()), priorities.join().unwrap(), notes.join().unwrap())
    });

    for key in &keys {
        let item = page.call("show", json!({"key": key}));
        assert_eq!(item["draft"], drafts.0[key]);
        assert_eq!(item["priority"], priorities.0[key]);
        assert_eq!(item["findings"]["note"], notes.0[key]);
    }
    let total = |channel| page.call("counts", json!({"channel": [channel]}))["total"].clone();
    assert_eq!(total(CHANNEL), SHARED + drafts.1);
    assert_eq!(total("archive"), priorities.1 * MESSAGES_PER_IMPORT);
    println!(
        "In {} s, with no error and nothing lost: {} polls and drafts by the app, {} imports and \
         corrections by the command line, {} notes over MCP",
        SPAN.as_secs(),
        drafts.1,
        priorities.1,
        notes.1
    );
}

fn each<'a>(
    turns: impl Iterator<Item = (usize, &'a String)>,
    mut write: impl FnMut(usize, &str) -> String,
) -> Written {
    turns.fold(Written::default(), |(mut last, _), (turn, key)| {
        last.insert(key.clone(), write(turn, key));
        (last, turn + 1)
    })
}

fn by_the_app<'a>(
    page: &Page,
    slack: &Slack,
    turns: impl Iterator<Item = (usize, &'a String)>,
) -> Written {
    each(turns, |turn, key| {
        slack.post(CHANNEL, "U0ANA", &format!("Upload {turn} fails with an error"));
        assert_eq!(page.call("poll", Value::Null)["failures"], json!([]));
        let text = format!("Draft {turn}");
        page.call("save_draft", json!({"key": key, "text": text}));
        text
    })
}

fn by_the_command_line<'a>(
    desktop: &Desktop,
    cli: &str,
    turns: impl Iterator<Item = (usize, &'a String)>,
) -> Written {
    let export = desktop.home().join("export");
    fs::create_dir_all(export.join("archive")).unwrap();
    let run = |arguments: &[&str]| {
        let output = desktop.command(cli).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    each(turns, |turn, key| {
        let post = |n| {
            let ts = format!("{}.000100", 1_600_000_000 + (turn * MESSAGES_PER_IMPORT + n) * 600);
            json!({"ts": ts, "user": "U0BEN", "text": format!("Why is job {turn} of {n} slow?")})
        };
        let day = Value::from_iter((0..MESSAGES_PER_IMPORT).map(post));
        fs::write(export.join("archive/2020-09-13.json"), day.to_string()).unwrap();
        run(&["import", export.to_str().unwrap()]);
        let priority = ["p1", "p2", "p3"][turn % 3];
        run(&["label", key, "--priority", priority]);
        priority.into()
    })
}

fn over_mcp<'a>(
    desktop: &Desktop,
    cli: &str,
    turns: impl Iterator<Item = (usize, &'a String)>,
) -> Written {
    let mut server = desktop.command(cli);
    let mut server =
        server.arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut answers = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut answer = || answers.next().unwrap().unwrap().parse::<Value>().unwrap();
    let mut say = |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        writeln!(input, "{message}").unwrap();
    };
    let client = json!({"name": "bench", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    say(json!({"id": "hello", "method": "initialize", "params": hello}));
    answer();
    say(json!({"method": "notifications/initialized"}));
    let written = each(turns, |turn, key| {
        let note = format!("Note {turn}");
        let arguments = json!({"items": [{"key": key, "note": note}]});
        let call = json!({"name": "slack_radar_record", "arguments": arguments});
        say(json!({"id": turn, "method": "tools/call", "params": call}));
        let said = answer();
        let text = said["result"]["content"][0]["text"].as_str().unwrap_or_default();
        assert_eq!(text.parse::<Value>().unwrap_or_default()["refused"], json!([]), "{said}");
        // Some fifty a second, or it would have a core to itself.
        std::thread::sleep(Duration::from_millis(20));
        note
    });
    drop(input);
    assert!(server.wait().unwrap().success());
    written
}
