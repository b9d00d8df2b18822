//! The methods that change a message or open a conversation.

use serde_json::json;

use super::Call;
use super::methods::{Answer, error};
use super::workspace::{Workspace, parse_ts};

impl Workspace {
    pub(super) fn update(&mut self, call: &Call) -> Answer {
        self.need("chat:write")?;
        let (channel, ts) = self.named_message(call, "ts")?;
        let text =
            call.param("text").filter(|it| !it.is_empty()).ok_or_else(|| error("no_text"))?;
        if text.len() > 4000 {
            return Err(error("msg_too_long"));
        } else if !self.posts.iter().any(|post| post.channel == channel && post.ts == ts) {
            return Err(error("cant_update_message"));
        }
        self.edit(channel, ts, text);
        Ok(json!({"channel": channel, "ts": ts, "text": text}))
    }

    pub(super) fn add_reaction(&mut self, call: &Call) -> Answer {
        self.need("reactions:write")?;
        let (channel, ts) = self.named_message(call, "timestamp")?;
        self.react(
            channel,
            ts,
            self.team.owner,
            call.param("name").ok_or_else(|| error("invalid_name"))?,
        );
        Ok(json!({}))
    }

    pub(super) fn open_dm(&mut self, call: &Call) -> Answer {
        self.need("im:write")?;
        let user = call
            .param("users")
            .filter(|id| self.users.contains_key(*id))
            .ok_or_else(|| error("user_not_found"))?;
        let id = format!("D{}", &user[1..]);
        self.channels.entry(id.clone()).or_default().info =
            json!({"id": id, "is_im": true, "user": user});
        Ok(json!({"channel": {"id": id}}))
    }

    fn named_message<'a>(&self, call: &'a Call, field: &str) -> Answer<(&'a str, &'a str)> {
        let messages = &self.visible(call, "history")?.messages;
        let ts = call
            .param(field)
            .filter(|ts| parse_ts(ts).is_some_and(|ts| messages.contains_key(&ts)));
        call.param("channel").zip(ts).ok_or_else(|| error("message_not_found"))
    }
}
