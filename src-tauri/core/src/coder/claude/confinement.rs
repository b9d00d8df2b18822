//! How Claude Code is set up so that the host decides, whether we or an ACP adapter start it.
//!
//! It loads no settings file: the user's and the repository's can each allow tools, set variables
//! and name commands. The two things that are wanted of them come in by other ways.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use crate::coder::Setup;

pub const QUESTIONS: &str = "AskUserQuestion";
pub const PLAN: &str = "ExitPlanMode";
/// It asks by itself where these leave the worktree.
const READS: [&str; 3] = ["Read", "Glob", "Grep"];
pub const WRITES: [&str; 3] = ["Edit", "Write", "NotebookEdit"];
/// Without a rule it would run what it thinks harmless, such as `ls`, and fetch from known sites.
const ALWAYS_ASKED: [&str; 3] = ["Bash", "WebFetch", "WebSearch"];
const CONNECTOR: &str = "mcp__";

/// Those that it follows wherever they link to.
const INSTRUCTIONS: [&str; 5] =
    ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules"];

/// Unlike the crew's, these leave attachments on: plan mode is told to the model as one.
pub const GUARDS: &[(&str, &str)] = &[
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    ("ENABLE_TOOL_SEARCH", "false"),
    // Nothing works on after a turn, when no host listens.
    ("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1"),
    // The gate takes each command to begin in the worktree.
    ("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR", "1"),
    ("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD", "1"),
];

pub struct Confinement {
    pub tools: Vec<&'static str>,
    pub settings: Value,
    /// The folder to add, which makes it read the CLAUDE.md there.
    pub instructions: Option<String>,
    /// The file that lists the owner's MCP servers.
    pub connectors: Option<String>,
    pub notes: Vec<String>,
}

impl Confinement {
    /// `variables` are those that the owner gave the program.
    pub fn new(setup: &Setup, variables: &BTreeMap<String, SecretString>) -> Self {
        let mut tools = [READS, WRITES, ALWAYS_ASKED].concat();
        tools.push(QUESTIONS);
        tools.extend(setup.only_plans.then_some(PLAN));

        let mut asked: Vec<_> = tools.iter().map(|&tool| tool.to_owned()).collect();
        asked.retain(|tool| must_ask(tool, setup.only_plans));
        asked.push(format!("{CONNECTOR}*"));
        let settings = json!({
            "disableAllHooks": true,
            "disableAutoMode": "disable",
            "sandbox": {"autoAllowBashIfSandboxed": false},
            "permissions": {"ask": asked},
        });

        let stray = INSTRUCTIONS.into_iter().find(|name| leads_outside(&setup.worktree, name));
        let note = |name| format!("{name} links out of the worktree, so no CLAUDE.md is read.");
        let connectors = setup.has_connectors.then(|| owners_servers(variables)).flatten();
        Self {
            tools,
            settings,
            instructions: stray.is_none().then(|| setup.worktree.display().to_string()),
            connectors: connectors.map(|file| file.display().to_string()),
            notes: stray.map(note).into_iter().collect(),
        }
    }
}

/// While it plans it asks by itself for every write but that of its plan, which a rule would catch.
pub fn must_ask(tool: &str, is_planning: bool) -> bool {
    let is_write = WRITES.contains(&tool) && !is_planning;
    is_write || ALWAYS_ASKED.contains(&tool) || tool.starts_with(CONNECTOR)
}

fn leads_outside(worktree: &Path, name: &str) -> bool {
    match (worktree.join(name).canonicalize(), worktree.canonicalize()) {
        (Ok(target), Ok(worktree)) => !target.starts_with(worktree),
        _ => false,
    }
}

/// By its path, since a server's entry may hold a key and other users can read arguments.
fn owners_servers(variables: &BTreeMap<String, SecretString>) -> Option<PathBuf> {
    let given = |name: &str| variables.get(name).map(|value| PathBuf::from(value.expose_secret()));
    let folder = given("CLAUDE_CONFIG_DIR")
        .or_else(|| env::var_os("CLAUDE_CONFIG_DIR").map(PathBuf::from))
        .or_else(|| given("HOME"))
        .or_else(env::home_dir)?;
    let file = folder.join(".claude.json");
    let state: Value = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
    state["mcpServers"].as_object().is_some_and(|servers| !servers.is_empty()).then_some(file)
}
