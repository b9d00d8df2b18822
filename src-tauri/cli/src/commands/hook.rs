//! `hook`: the risk gate as a PreToolUse hook of Claude Code.

use std::io::Read;
use std::path::PathBuf;

use clap::ValueEnum;
use radar_core::gate::{self, Rules};
use radar_core::session::{Level, Network};
use radar_core::settings::KnownHost;
use radar_core::{Code, Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Exit, output};

const EVENT: &str = "PreToolUse";
/// An event holds the whole of a file that is to be written.
const MAX_EVENT_BYTES: u64 = 32 << 20;

#[derive(clap::Args)]
pub struct Hook {
    /// The highest level that is approved
    #[arg(long, value_name = "LEVEL", default_value = "never", ignore_case = true)]
    auto_approve: Approve,
    /// What an approved call may need of the network: never, known or any
    #[arg(long, value_name = "HOSTS", default_value = "never")]
    auto_approve_network: Network,
    /// A known host, such as docs.rs or "GET,POST api.example.com/v1/*"; can be repeated
    #[arg(long, value_name = "HOST", value_parser = KnownHost::list)]
    known_host: Vec<Hosts>,
    /// A command that counts as yellow, where a last * stands for more arguments; can be repeated
    #[arg(long, value_name = "COMMAND")]
    build_command: Vec<String>,
}

/// One flag's value. Under its own name, clap would take it for a group of values.
type Hosts = Vec<KnownHost>;

#[derive(Clone, Copy, ValueEnum)]
enum Approve {
    /// Reads inside the event's folder
    Green,
    /// Also writes inside it
    Yellow,
    /// Nothing
    Never,
}

#[derive(Deserialize)]
struct Event {
    hook_event_name: String,
    cwd: PathBuf,
    tool_name: String,
    tool_input: Value,
}

impl Hook {
    pub fn run(&self) -> Result<Exit> {
        let event = read_event()?;
        let level = match self.auto_approve {
            Approve::Green => Level::Green,
            Approve::Yellow => Level::Yellow,
            Approve::Never => return Ok(Exit::Done),
        };
        let hosts = self.known_host.concat();
        let rules = Rules { worktree: &event.cwd, commands: &self.build_command, hosts: &hosts };
        let risk = gate::assess(&gate::attempt(&event.tool_name, &event.tool_input), &rules);
        if risk.is_within(level, self.auto_approve_network) {
            let decision = json!({"hookSpecificOutput": {
                "hookEventName": EVENT,
                "permissionDecision": "allow",
                "permissionDecisionReason": format!("Slack Radar, {}: {}", risk.level, risk.reason),
            }});
            // With nobody reading, nothing is approved.
            let _ = output::to_stdout(format!("{decision}\n").as_bytes())?;
        }
        Ok(Exit::Done)
    }
}

fn read_event() -> Result<Event> {
    let mut bytes = Vec::new();
    let read = std::io::stdin().take(MAX_EVENT_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| bad_event(&error.to_string()))? as u64 > MAX_EVENT_BYTES {
        return Err(bad_event("it is over 32 MiB"));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let event: Event =
        serde_json::from_slice(bytes).map_err(|error| bad_event(&error.to_string()))?;
    if event.hook_event_name != EVENT {
        return Err(bad_event("it is another event"));
    }
    if !event.cwd.is_absolute() || !event.cwd.is_dir() {
        return Err(bad_event("its cwd is not the full path of a folder"));
    }
    Ok(event)
}

fn bad_event(cause: &str) -> Error {
    Error::new(
        Code::BadRequest,
        format!("Cannot read standard input as a {EVENT} event: {cause}."),
        format!("Nothing was approved. List this command under {EVENT} in Claude Code's hooks."),
    )
}
