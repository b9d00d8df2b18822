//! The servers that Settings offers by name, so that nobody has to type JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Preset {
    pub id: String,
    pub title: String,
    /// What it needs, and what it can and cannot do, in a sentence or two.
    pub help: String,
    /// For `slack_mcp_command` and `slack_mcp_args`.
    pub command: String,
    pub args: Vec<String>,
    /// For `slack_mcp_env`, together with the answers to `asks`.
    pub env: BTreeMap<String, String>,
    pub asks: Vec<PresetField>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PresetField {
    pub variable: String,
    pub label: String,
    pub hint: String,
    pub secret: bool,
}

pub(super) const UNSUPPORTED_SESSION: &str = "Slack does not support the use of a browser session \
    by another program, and an Enterprise workspace may end the session or alert an admin.";

const NEEDS_NODE: &str = "Needs Node.js, and downloads the server from npm at its first start.";

pub fn presets() -> Vec<Preset> {
    let ask = |variable: &str, label: &str, hint: &str, secret| PresetField {
        variable: variable.into(),
        label: label.into(),
        hint: hint.into(),
        secret,
    };
    let npx = |id: &str, title: &str, package: &str, help: &str, asks| Preset {
        id: id.into(),
        title: title.into(),
        help: format!("{help} {NEEDS_NODE}"),
        command: "npx".into(),
        args: vec!["--yes".into(), package.into()],
        env: BTreeMap::new(),
        asks,
    };
    let korotovsky = |id, title, help: &str, asks| {
        let mut preset = npx(id, title, "slack-mcp-server@1.3.0", help, asks);
        // Filling the cache lists every user, which takes minutes in a large workspace and can
        // cost a browser session its login.
        preset.args.push("--no-cache".into());
        // Its default log holds what is posted.
        let env = [("SLACK_MCP_ADD_MESSAGE_TOOL", "true"), ("SLACK_MCP_LOG_LEVEL", "error")];
        preset.env = env.map(|(name, value)| (name.into(), value.into())).into();
        preset
    };
    let reference = |id, title, package, lists: &str| {
        let help = format!(
            "Lists {lists}. It reaches only a channel's newest 999 messages and cannot search; \
             with a bot's token, replies go out under the bot's name."
        );
        let token = "From your Slack app's OAuth & Permissions page; it starts with xoxp or xoxb.";
        let team = "It starts with T, and follows /client/ in Slack's address in a browser.";
        let asks = vec![
            ask("SLACK_BOT_TOKEN", "User or bot token", token, true),
            ask("SLACK_TEAM_ID", "Workspace id", team, false),
        ];
        npx(id, title, package, &help, asks)
    };
    let user_token = "From your Slack app's OAuth & Permissions page; it starts with xoxp.";
    let session = "From Slack in your browser's developer tools; it starts with xoxc.";
    let cookie = "The value of the cookie named d, in the same tools; it starts with xoxd.";
    vec![
        korotovsky(
            "korotovsky",
            "slack-mcp-server, with a user token",
            "Reads, searches and replies as you. New replies in old threads may show late.",
            vec![ask("SLACK_MCP_XOXP_TOKEN", "User token", user_token, true)],
        ),
        korotovsky(
            "korotovsky-session",
            "slack-mcp-server, with a browser session",
            &format!(
                "Reads, searches and replies as you, with no Slack app. {UNSUPPORTED_SESSION}"
            ),
            vec![
                ask("SLACK_MCP_XOXC_TOKEN", "Session token", session, true),
                ask("SLACK_MCP_XOXD_TOKEN", "Session cookie", cookie, true),
            ],
        ),
        reference(
            "zencoder",
            "Zencoder's Slack server",
            "@zencoderai/slack-mcp-server@0.0.1",
            "public and private channels",
        ),
        reference(
            "reference",
            "The MCP project's reference server",
            "@modelcontextprotocol/server-slack@2025.4.25",
            "public channels only",
        ),
    ]
}
