//! The batch dialect: tools that take lists and give Slack's raw answers, one entry for each.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::SecondsFormat;
use serde_json::{Value, json};

use super::server::Server;
use super::{KIND, NO_TOOL, raw, unsupported};
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::message::{Channel, ChannelKind, Identity, Message, Person};
use crate::slack::failure::unreadable;
use crate::slack::parse::{self, Object};
use crate::slack::{
    Ability, Approval, Capabilities, HistoryPage, HistoryQuery, PostError, SlackPost, SlackRead,
    answer,
};
use crate::time::SlackTs;

/// All that reading can call, whatever else the server offers.
#[derive(Clone, Copy)]
enum ReadTool {
    History,
    Replies,
    ChannelInfo,
    UserInfo,
    ListChannels,
}

impl ReadTool {
    const fn name(self) -> &'static str {
        match self {
            Self::History => "batch_get_conversation_history",
            Self::Replies => "batch_get_thread_replies",
            Self::ChannelInfo => "batch_get_channel_info",
            Self::UserInfo => "batch_get_user_info",
            Self::ListChannels => "list_channels",
        }
    }
}

pub const NEEDS: [&str; 2] = [ReadTool::History.name(), ReadTool::Replies.name()];
const POST_TOOL: &str = "post_message";
const SELF_DM_TOOL: &str = "self_dm";

pub struct Batch {
    server: Arc<Server>,
    identity: Identity,
}

impl Batch {
    pub(super) fn new(server: &Arc<Server>, owner: &Identity) -> Self {
        Self { server: server.clone(), identity: owner.clone() }
    }

    async fn read<T>(
        &self,
        tool: ReadTool,
        arguments: Value,
        take: impl Fn(&Object) -> Result<T>,
    ) -> Result<T> {
        self.server.read(tool.name(), arguments, |reply| Ok(take(&raw::answer(reply)?)?)).await
    }
}

#[async_trait]
impl SlackRead for Batch {
    async fn identify(&self) -> Result<(Identity, Capabilities)> {
        let session = self.server.session().await?;
        let offers = |can: Capabilities, tool, ability| {
            can.unless(session.has(tool), &[ability], &format!("The server has no {tool} tool."))
        };
        let can = Capabilities::of("MCP server of the batch dialect")
            .without(&[Ability::Search, Ability::Groups, Ability::Files], NO_TOOL);
        let can = offers(can, ReadTool::ListChannels.name(), Ability::ListChannels);
        let can = offers(offers(can, POST_TOOL, Ability::Post), SELF_DM_TOOL, Ability::SelfDm);
        let has_login = self.identity.login.is_some();
        let capabilities = can.unless(
            has_login,
            &[Ability::SelfDm],
            "Give your Slack login in Settings (slack_login).",
        );
        Ok((self.identity.clone(), capabilities))
    }

    async fn history(&self, query: &HistoryQuery) -> Result<HistoryPage> {
        // Cutting the microseconds off rounds down, so a message can come twice but not go missing.
        let oldest = query.oldest.time().utc().to_rfc3339_opts(SecondsFormat::Millis, true);
        let mut ask =
            json!({"channelId": query.channel, "oldest": oldest, "limit": answer::PAGE_SIZE});
        if let Some(cursor) = &query.cursor {
            ask["cursor"] = cursor.as_str().into();
        }
        let take = |page: &Object| answer::history(page, query, KIND);
        self.read(ReadTool::History, json!({"channels": [ask]}), take).await
    }

    async fn thread(&self, key: &ItemKey) -> Result<Vec<Message>> {
        let ask = json!({"threads": [{"channelId": key.channel, "threadTs": key.ts}]});
        self.read(ReadTool::Replies, ask, raw::whole_thread).await
    }

    /// The tool lists the owner's conversations, and has no way to ask for more.
    async fn channels(&self, _all: bool) -> Result<Vec<Channel>> {
        let types = ["public_and_private", "dm", "group_dm"];
        let ask = json!({"channelTypes": types, "unreadOnly": false, "limit": 999});
        self.read(ReadTool::ListChannels, ask, |list| answer::channels(list, KIND)).await
    }

    async fn channel(&self, id: &ChannelId) -> Result<Channel> {
        self.read(ReadTool::ChannelInfo, json!({"channelIds": [id]}), |info| {
            let read = |raw: &Object| parse::channel(raw, ChannelKind::Public);
            read(&info.object("channel")).or_else(|| read(info)).ok_or_else(|| unreadable(KIND))
        })
        .await
    }

    async fn person(&self, id: &str) -> Result<Person> {
        self.read(ReadTool::UserInfo, json!({"users": [id]}), |info| {
            let person = parse::person(&info.object("user")).or_else(|| parse::person(info));
            person.ok_or_else(|| unreadable(KIND))
        })
        .await
    }

    async fn groups(&self, _member: &str) -> Result<Vec<(Person, bool)>> {
        Err(unsupported("cannot list user groups"))
    }

    async fn close(&self) {
        self.server.close().await;
    }
}

#[async_trait]
impl SlackPost for Batch {
    async fn reply(&self, approval: Approval) -> Result<Option<SlackTs>, PostError> {
        let ItemKey { channel, ts } = approval.thread();
        let ask = json!({"channelId": channel, "threadTs": ts, "text": approval.markup()});
        Ok(self.server.call(POST_TOOL, ask, raw::posted).await?)
    }

    async fn self_dm(&self, text: &str) -> Result<(), PostError> {
        let login = self.identity.login.as_ref().ok_or_else(|| {
            PostError::Refused(Error::new(
                Code::NotSetUp,
                "The MCP server needs your Slack login to send you a DM.",
                "Give your Slack user name in Settings (slack_login).",
            ))
        })?;
        self.server.call(SELF_DM_TOOL, json!({"login": login, "text": text}), raw::posted).await?;
        Ok(())
    }
}
