//! The Slack app that the owner creates in order to get a user token.

use serde_json::json;
use url::form_urlencoded::byte_serialize;

/// User scopes only: the app has no bot, and reads what its owner can read.
pub const SCOPES: &[&str] = &[
    "channels:history",
    "channels:read",
    "groups:history",
    "groups:read",
    "im:history",
    "im:read",
    "mpim:history",
    "mpim:read",
    "users:read",
    "usergroups:read",
    "chat:write",
    "search:read",
    "files:read",
];

/// Only live events and grants need these, so a token without them is not told off.
const OPTIONAL_SCOPES: &[&str] = &["reactions:read", "reactions:write", "im:write"];
const EVENTS: &[&str] = &[
    "message.channels",
    "message.groups",
    "message.im",
    "message.mpim",
    "reaction_added",
    "reaction_removed",
];

/// Opens Slack's create-app page with our manifest filled in.
pub fn create_app_url() -> String {
    let manifest = json!({
        "display_information": {
            "name": "Slack Radar",
            "description": "Reads your channels as you, and shows the few messages that need you.",
        },
        "oauth_config": {"scopes": {"user": ([SCOPES, OPTIONAL_SCOPES].concat())}},
        "settings": {
            "org_deploy_enabled": false,
            "socket_mode_enabled": true,
            "event_subscriptions": {"user_events": EVENTS},
            "token_rotation_enabled": false,
        },
    });
    // `%20` is a space to every decoder, and `+` only to some.
    let encoded = byte_serialize(manifest.to_string().as_bytes()).collect::<String>();
    format!("https://api.slack.com/apps?new_app=1&manifest_json={}", encoded.replace('+', "%20"))
}

/// `granted` is Slack's `x-oauth-scopes` header. The old scope `client` covers everything.
pub fn missing_scopes(granted: &str) -> Vec<String> {
    let has = |scope: &str| granted.split(',').any(|granted| granted.trim() == scope);
    let missing = SCOPES.iter().filter(|scope| !has(scope) && !has("client"));
    missing.map(|scope| scope.to_string()).collect()
}
