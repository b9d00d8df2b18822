//! Runs the published MCP servers that `tests/servers` pins, each with a cleared environment and a
//! scratch home, and with one loopback Slack as all that it can call.

use std::collections::BTreeMap;
use std::fs;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::json;
use tempfile::TempDir;

use crate::batch_mcp::NODE;
use crate::proxy::Proxy;
use crate::{Slack, npm};

/// Of its own environment, the server gets only what the tests and the presets set.
const LAUNCHER: &str = r#"echo $$ >> "${0%/*}/pids"
cd "${0%/*}"
exec env -i HOME="$PWD" $(env | grep -E '^(SLACK_|FAKE_SLACK_URL=|AUTH_TOKEN=|HTTPS?_PROXY=)') "$@"
"#;

/// `tests/servers`, with its packages installed.
static SERVERS: LazyLock<PathBuf> = LazyLock::new(|| npm::installed("servers"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Package {
    /// `slack-mcp-server`.
    Korotovsky,
    /// `slack-mcp-server` 1.2.3.
    OldKorotovsky,
    /// `@modelcontextprotocol/server-slack`.
    Reference,
    /// `@zencoderai/slack-mcp-server`.
    Zencoder,
}

impl Package {
    pub fn is_korotovsky(self) -> bool {
        matches!(self, Self::Korotovsky | Self::OldKorotovsky)
    }

    fn script(self) -> &'static str {
        match self {
            Self::Korotovsky => "slack-mcp-server/bin/index.js",
            Self::OldKorotovsky => "slack-mcp-server-1.2.3/bin/index.js",
            Self::Reference => "@modelcontextprotocol/server-slack/dist/index.js",
            Self::Zencoder => "@zencoderai/slack-mcp-server/dist/index.js",
        }
    }
}

/// The fields are the values of `slack_mcp_command`, `slack_mcp_args` and `slack_mcp_env`. Unix
/// only. Dropping it fails the test if the server asked for any host but Slack's.
pub struct RealMcp {
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    package: Package,
    proxy: Option<Proxy>,
    home: TempDir,
}

/// A server on a loopback port, which ends when this is dropped.
pub struct Listening {
    pub url: String,
    pub port: u16,
    child: Child,
}

impl RealMcp {
    /// What a server over HTTP wants as `slack_mcp_key`.
    pub const KEY: &str = "a-made-up-server-key";
    /// Stands for [`Slack::SESSION_TOKEN`]. Korotovsky's server sends the cookie only with a token
    /// of this shape.
    pub const SESSION_TOKEN: &str = concat!(
        "xoxc",
        "-1-2-3-",
        "madeupfortests00madeupfortests00",
        "madeupfortests00madeupfortests00"
    );

    /// Signed in with the owner's user token, and allowed to post.
    pub fn install(slack: &Slack, package: Package) -> Self {
        let home = TempDir::new().expect("a scratch folder");
        let write = |name: &str, text: &str| {
            let path = home.path().join(name);
            fs::write(&path, text).expect("the scratch folder is writable");
            path.display().to_string()
        };
        let mut args = vec![write("launch.sh", LAUNCHER), NODE.clone()];
        let proxy = package.is_korotovsky().then(|| Proxy::start(slack.api_url()));
        let env = match &proxy {
            Some(proxy) => vec![
                ("SLACK_MCP_XOXP_TOKEN", Slack::TOKEN.into()),
                ("SLACK_MCP_ADD_MESSAGE_TOOL", "true".into()),
                ("SLACK_MCP_SERVER_CA", write("proxy.pem", &proxy.certificate)),
                ("SLACK_MCP_PROXY", proxy.url.clone()),
                // For any call that it makes with Go's default client.
                ("HTTP_PROXY", proxy.url.clone()),
                ("HTTPS_PROXY", proxy.url.clone()),
            ],
            None => {
                args.push(format!("--import={}", SERVERS.join("loopback.mjs").display()));
                vec![
                    ("SLACK_BOT_TOKEN", Slack::TOKEN.into()),
                    ("SLACK_TEAM_ID", Slack::TEAM.into()),
                    ("FAKE_SLACK_URL", slack.api_url()),
                ]
            }
        };
        args.push(SERVERS.join("node_modules").join(package.script()).display().to_string());
        let env = env.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Self { command: "/bin/sh".into(), args, env, package, proxy, home }
    }

    /// The three settings as a person would type them.
    pub fn settings(&self) -> [(&'static str, String); 3] {
        [
            ("slack_mcp_command", self.command.clone()),
            ("slack_mcp_args", json!(self.args).to_string()),
            ("slack_mcp_env", json!(self.env).to_string()),
        ]
    }

    /// Starts it with Streamable HTTP, on this port or on a free one.
    pub fn listen(&self, port: Option<u16>) -> Listening {
        let free = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr();
        let port = port.unwrap_or_else(|| free().expect("a free port").port());
        let mut command = Command::new(&self.command);
        command.args(&self.args).args(["--transport", "http"]);
        command.env_clear().env("PATH", "/usr/bin:/bin").envs(&self.env);
        if self.package.is_korotovsky() {
            command.env("SLACK_MCP_HOST", "127.0.0.1").env("SLACK_MCP_PORT", port.to_string());
            command.env("SLACK_MCP_API_KEY", Self::KEY);
            // With a cache it refuses some calls for a moment after its port opens.
            let is_asked_for = self.args.iter().any(|arg| arg == "--no-cache=false");
            command.args((!is_asked_for).then_some("--no-cache"));
        } else {
            command.args(["--port", &port.to_string()]).env("AUTH_TOKEN", Self::KEY);
        }
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child = command.spawn().expect("the server starts");
        let listening = Listening { url: format!("http://127.0.0.1:{port}/mcp"), port, child };
        wait_for_port(port, true);
        listening
    }

    /// One for each time that it was started. Each leads the group of all that it started.
    pub fn pids(&self) -> Vec<u32> {
        self.lines("pids").iter().filter_map(|line| line.parse().ok()).collect()
    }

    fn lines(&self, file: &str) -> Vec<String> {
        let text = fs::read_to_string(self.home.path().join(file)).unwrap_or_default();
        text.lines().map(String::from).collect()
    }
}

impl Drop for RealMcp {
    fn drop(&mut self) {
        let refused = self.proxy.as_ref().map_or_else(|| self.lines("refused"), Proxy::refused);
        assert!(refused.is_empty() || std::thread::panicking(), "it asked for {refused:?}");
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let group = format!("kill -s KILL -- -{}", self.child.id());
        let _ = Command::new("/bin/sh").args(["-c", &group]).status();
        let _ = self.child.wait();
        if !std::thread::panicking() {
            wait_for_port(self.port, false);
        }
    }
}

fn wait_for_port(port: u16, is_open: bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok() != is_open {
        assert!(Instant::now() < deadline, "waited in vain for the server's port");
        std::thread::sleep(Duration::from_millis(20));
    }
}
