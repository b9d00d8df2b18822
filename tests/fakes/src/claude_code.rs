//! Runs the Claude Code that `tests/agents` pins, with a cleared environment, a scratch home, a
//! made-up key and a loopback model.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::json;
use tempfile::TempDir;

use crate::{Model, npm};

pub(crate) static AGENTS: LazyLock<PathBuf> = LazyLock::new(|| npm::installed("agents"));

/// The fields are the values of `claude_command`, `claude_env` and `model_api_url`.
pub struct ClaudeCode {
    pub command: String,
    pub env: BTreeMap<String, String>,
    pub api_url: String,
    home: TempDir,
}

impl ClaudeCode {
    pub const VERSION: &str = "2.1.358";

    pub fn install(model: &Model) -> Self {
        // npm has installed the one package that is built for this machine.
        let packages = fs::read_dir(AGENTS.join("node_modules/@anthropic-ai")).expect("packages");
        let mut programs = packages.flatten().map(|package| package.path().join("claude"));
        let program = programs.find(|path| path.is_file()).expect("a build for this platform");

        let home = TempDir::new().expect("a scratch folder");
        let command = home.path().join("bin/claude");
        // Links, since a script that was just written may be busy in another test's child.
        fs::create_dir(home.path().join("bin"))
            .and_then(|()| symlink(AGENTS.join("launch.sh"), &command))
            .and_then(|()| symlink(program, home.path().join("installed")))
            .and_then(|()| fs::write(home.path().join("model-url"), model.url()))
            .expect("the scratch folder is writable");
        let env = BTreeMap::from([
            // A scripted failure then ends a run at once.
            ("CLAUDE_CODE_MAX_RETRIES".into(), "0".into()),
            // Where a session looks for the owner's MCP servers.
            ("HOME".into(), home.path().display().to_string()),
        ]);
        Self { command: command.display().to_string(), env, api_url: model.url(), home }
    }

    /// As a person would type them. They leave the Crew switch as it is.
    pub fn settings(&self) -> [(&'static str, String); 5] {
        [
            ("crew_runtime", "claude".into()),
            ("claude_command", self.command.clone()),
            ("claude_env", json!(self.env).to_string()),
            ("model_api_url", self.api_url.clone()),
            ("model_api_key", Model::KEY.into()),
        ]
    }

    /// Its HOME, where a test may plant the user's own configuration.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// One for each time that it was started. Each leads the group of all that it started.
    pub fn pids(&self) -> Vec<u32> {
        self.read("pids").lines().filter_map(|line| line.parse().ok()).collect()
    }

    /// Of all its starts, one on each line.
    pub fn arguments(&self) -> String {
        self.read("arguments")
    }

    /// What the product handed it at its last start.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let text = self.read("environment");
        let pairs = text.lines().filter_map(|line| line.split_once('='));
        pairs.map(|(name, value)| (name.into(), value.into())).collect()
    }

    /// Whether anything in its process group is alive. The commands of a session leave that group.
    pub fn is_running(&self) -> bool {
        let ours = self.pids();
        live_groups().iter().any(|group| ours.contains(group))
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.home().join(file)).unwrap_or_default()
    }
}

/// A zombie has ended. `ps` is absent from small Linux systems, and /proc from macOS.
fn live_groups() -> Vec<u32> {
    let group = |line: &str| {
        let mut fields = line.split_whitespace();
        fields.next().filter(|state| !state.starts_with('Z')).and(fields.nth(1)?.parse().ok())
    };
    if cfg!(target_os = "linux") {
        let processes = fs::read_dir("/proc").expect("/proc").flatten();
        let stats =
            processes.filter_map(|entry| fs::read_to_string(entry.path().join("stat")).ok());
        stats.filter_map(|stat| group(stat.rsplit_once(')')?.1)).collect()
    } else {
        let ps = Command::new("ps").args(["-A", "-o", "stat=,ppid=,pgid="]).output().expect("ps");
        String::from_utf8_lossy(&ps.stdout).lines().filter_map(group).collect()
    }
}
