//! Who is calling, and what that kind of token may see.

use serde_json::json;

use super::methods::{Answer, error};
use super::workspace::{Channel, Workspace};
use super::{Call, Slack};

const SCOPES: &str = "channels:history channels:read groups:history groups:read im:history \
    im:read mpim:history mpim:read users:read usergroups:read chat:write search:read files:read \
    reactions:read reactions:write im:write";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Caller {
    #[default]
    User,
    Bot,
    Session,
}

impl Workspace {
    /// Sets `caller`, which holds until the next call.
    pub(super) fn admit(&mut self, call: &Call) -> Answer<()> {
        let cookie = format!("d={}", Slack::SESSION_COOKIE);
        let has_cookie = call.cookie.iter().flat_map(|all| all.split("; ")).any(|it| it == cookie);
        self.caller = match call.token.as_deref() {
            None => return Err(error("not_authed")),
            Some(Slack::TOKEN) => Caller::User,
            Some(Slack::BOT_TOKEN) => Caller::Bot,
            Some(Slack::SESSION_TOKEN) if has_cookie => Caller::Session,
            Some(_) => return Err(error("invalid_auth")),
        };
        if self.login_expired { Err(error("token_expired")) } else { Ok(()) }
    }

    pub(super) fn scopes(&self) -> Vec<&'static str> {
        if self.caller == Caller::Session {
            return vec!["identify", "read", "post", "client", "apps"];
        }
        let is_granted = |scope: &&str| {
            !self.revoked_scopes.iter().any(|revoked| revoked == scope)
                && (self.caller, *scope) != (Caller::Bot, "search:read")
        };
        SCOPES.split(' ').filter(is_granted).collect()
    }

    pub(super) fn need(&self, scope: &str) -> Answer<()> {
        if self.caller == Caller::Session || self.scopes().contains(&scope) {
            return Ok(());
        }
        let provided = self.scopes().join(",");
        Err(json!({"ok": false, "error": "missing_scope", "needed": scope, "provided": provided}))
    }

    pub(super) fn is_in(&self, channel: &Channel) -> bool {
        if self.caller == Caller::Bot { channel.has_bot } else { channel.is_member() }
    }

    pub(super) fn can_see(&self, channel: &Channel) -> bool {
        self.is_in(channel) || channel.family() == "channels"
    }

    /// A user reads any public channel, and a bot only those that it is in.
    pub(super) fn visible(&self, call: &Call, access: &str) -> Answer<&Channel> {
        let channel = call.param("channel").and_then(|id| self.channels.get(id));
        let channel = channel.filter(|channel| self.can_see(channel));
        let channel = channel.ok_or_else(|| error("channel_not_found"))?;
        self.need(&format!("{}:{access}", channel.family()))?;
        if self.caller == Caller::Bot && access == "history" && !channel.has_bot {
            return Err(error("not_in_channel"));
        }
        Ok(channel)
    }
}

impl Channel {
    /// The first half of the scopes that it takes.
    pub(super) fn family(&self) -> &'static str {
        let kinds = [("is_im", "im"), ("is_mpim", "mpim"), ("is_private", "groups")];
        kinds.iter().find(|(flag, _)| self.info[flag] == true).map_or("channels", |kind| kind.1)
    }

    pub(super) fn is_member(&self) -> bool {
        self.info["is_member"] != false
    }
}
