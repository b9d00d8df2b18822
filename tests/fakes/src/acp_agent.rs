//! Runs the ACP agent that `tests/agents/acp` pins, on the pinned Claude Code and like it confined.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::json;

use crate::claude_code::AGENTS;
use crate::{ClaudeCode, Model, npm};

static ADAPTER: LazyLock<PathBuf> = LazyLock::new(|| {
    let package = "node_modules/@agentclientprotocol/claude-agent-acp";
    npm::installed("agents/acp").join(package).join("dist/index.js")
});

/// The program itself, since a version manager's shim needs the real home.
static NODE: LazyLock<PathBuf> = LazyLock::new(|| {
    let ran = Command::new("node").args(["-p", "process.execPath"]).output();
    String::from_utf8_lossy(&ran.expect("the tests need node").stdout).trim().into()
});

/// The first two fields are the values of `acp_command` and `acp_env`.
pub struct AcpAgent {
    pub command: String,
    pub env: BTreeMap<String, String>,
    /// Shares its home, and tells of its starts, its variables and its processes.
    pub claude: ClaudeCode,
}

impl AcpAgent {
    pub fn install(model: &Model) -> Self {
        let claude = ClaudeCode::install(model);
        let command = claude.home().join("bin/acp");
        symlink(AGENTS.join("launch.sh"), &command)
            .and_then(|()| symlink(&*ADAPTER, claude.home().join("adapter")))
            .and_then(|()| symlink(&*NODE, claude.home().join("node")))
            .expect("the scratch folder is writable");
        let mut env = claude.env.clone();
        env.insert("ANTHROPIC_API_KEY".into(), Model::KEY.into());
        Self { command: command.display().to_string(), env, claude }
    }

    /// As a person would type them.
    pub fn settings(&self) -> [(&'static str, String); 2] {
        [("acp_command", self.command.clone()), ("acp_env", json!(self.env).to_string())]
    }
}
