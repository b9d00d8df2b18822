//! Installs a copy of `batch-mcp.mjs` in a scratch folder, aimed at one loopback Slack.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::json;
use tempfile::TempDir;

use crate::Slack;

/// Notes the names of the variables that it was handed, then runs the server with only its own.
const LAUNCHER: &str = r#"awk 'BEGIN { for (name in ENVIRON) print name }' > "${0%/*}/variables"
exec env -i HOME="${0%/*}" FAKE_SLACK_URL="$FAKE_SLACK_URL" FAKE_SLACK_TOKEN="$FAKE_SLACK_TOKEN" "$@"
"#;

pub(crate) static NODE: LazyLock<String> = LazyLock::new(|| {
    let found = Command::new("node").args(["-p", "process.execPath"]).output();
    String::from_utf8_lossy(&found.expect("the tests need Node").stdout).trim().to_owned()
});

/// The fields are the values of `slack_mcp_command`, `slack_mcp_args` and `slack_mcp_env`.
/// Faults, calls and posts are those of the [`Slack`] behind it. Dropping it removes the copy.
pub struct BatchMcp {
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    folder: TempDir,
}

impl BatchMcp {
    pub fn install(slack: &Slack) -> Self {
        let folder = TempDir::new().expect("a scratch folder");
        let write = |name: &str, text: &str| {
            let path = folder.path().join(name);
            fs::write(&path, text).expect("the scratch folder is writable");
            path.display().to_string()
        };
        let mut args = vec![NODE.clone(), write("server.mjs", include_str!("../batch-mcp.mjs"))];
        if cfg!(unix) {
            args.splice(..0, ["/bin/sh".into(), write("launch.sh", LAUNCHER)]);
        }
        let env = BTreeMap::from([
            ("HOME".into(), folder.path().display().to_string()),
            ("FAKE_SLACK_URL".into(), slack.api_url()),
            ("FAKE_SLACK_TOKEN".into(), Slack::TOKEN.into()),
        ]);
        Self { command: args.remove(0), args, env, folder }
    }

    /// Adds one of these options:
    ///
    /// | Option | The server |
    /// |---|---|
    /// | `--without=TOOL` | lacks that tool |
    /// | `--no-cursor` | says `has_more` and gives no cursor |
    /// | `--login-prose` | tells a lost login as a sentence, not as Slack's code |
    /// | `--fail-start`, `--hang-start` | exits at once, or never answers |
    /// | `--noisy` | floods standard error before each answer |
    /// | `--banner` | prints a line that is no JSON before each answer |
    /// | `--rubbish`, `--crash` | prints rubbish in place of each tool's answer, or exits |
    /// | `--stubborn` | starts a helper process, and outlives its standard input |
    pub fn with(mut self, option: &str) -> Self {
        self.args.push(option.into());
        self
    }

    /// The three settings as a person would type them.
    pub fn settings(&self) -> [(&'static str, String); 3] {
        [
            ("slack_mcp_command", self.command.clone()),
            ("slack_mcp_args", json!(self.args).to_string()),
            ("slack_mcp_env", json!(self.env).to_string()),
        ]
    }

    /// One for each time that it was started.
    pub fn pids(&self) -> Vec<u32> {
        self.numbers("pids")
    }

    /// The processes that `--stubborn` started.
    pub fn helper_pids(&self) -> Vec<u32> {
        self.numbers("helper-pids")
    }

    pub fn tool_calls(&self) -> Vec<String> {
        self.lines("tool-calls")
    }

    /// The names of the environment variables that its last start was handed. Unix only.
    pub fn variables(&self) -> Vec<String> {
        self.lines("variables")
    }

    fn numbers(&self, file: &str) -> Vec<u32> {
        self.lines(file).iter().filter_map(|line| line.parse().ok()).collect()
    }

    fn lines(&self, file: &str) -> Vec<String> {
        let text = fs::read_to_string(self.folder.path().join(file)).unwrap_or_default();
        text.lines().map(String::from).collect()
    }
}
