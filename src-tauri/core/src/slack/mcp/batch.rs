//! The batch dialect: tools that take lists and give Slack's raw answers, one entry for each.

use std::sync::Arc;

use async_trait::async_trait;
use chrono::SecondsFormat;
use serde_json::{Value, json};

use super::process::{Server, Session};
use super::{KIND, complaint};
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::message::{Channel, ChannelKind, Identity, Message, Person};
use crate::settings::Connection;
use crate::slack::failure::{Failure, unreadable};
use crate::slack::parse::{self, Json, Object};
use crate::slack::{
    Ability, Approval, Capabilities, HistoryPage, HistoryQuery, Next, PostError, SlackPost,
    SlackRead, answer,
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

const POST_TOOL: &str = "post_message";
const SELF_DM_TOOL: &str = "self_dm";

pub struct Batch {
    server: Server,
    /// From the settings, since no tool says who is signed in.
    identity: Identity,
}

impl Batch {
    pub(super) fn new(server: Server, connection: &Connection) -> Self {
        let identity = Identity {
            url: connection.workspace_url.clone(),
            user_id: connection.slack_user_id.clone(),
            login: connection.slack_login.clone(),
            ..Identity::default()
        };
        Self { server, identity }
    }

    async fn session(&self) -> Result<Arc<Session>> {
        let session = self.server.session().await?;
        let needed = [ReadTool::History, ReadTool::Replies].map(ReadTool::name);
        let Some(missing) = needed.into_iter().find(|tool| !session.has(tool)) else {
            return Ok(session);
        };
        self.server.end(&session).await;
        Err(Error::new(
            Code::Unsupported,
            format!("Slack Radar cannot read through this MCP server: it has no {missing} tool."),
            "Name a server with the batch tools in slack_mcp_command, or connect with a token.",
        ))
    }

    async fn read<T>(
        &self,
        tool: ReadTool,
        arguments: Value,
        take: impl FnOnce(&Object) -> Result<T>,
    ) -> Result<T> {
        Ok(self.call(tool.name(), arguments, |result| Ok(take(result)?)).await?)
    }

    /// Gives the posted message's `ts`, if it is told.
    async fn post(&self, tool: &'static str, arguments: Value) -> Result<Option<SlackTs>, Failure> {
        self.call(tool, arguments, |result| match parse::ts(result.get("ts")) {
            None if !result.is("ok") => Err(Failure::unsure(unreadable(KIND))),
            ts => Ok(ts),
        })
        .await
    }

    async fn call<T>(
        &self,
        tool: &'static str,
        arguments: Value,
        take: impl FnOnce(&Object) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let session = self.session().await?;
        if !session.has(tool) {
            return Err(unsupported(&format!("has no {tool} tool")).into());
        }
        let text = self.server.call(&session, tool, arguments).await;
        let outcome = text.and_then(|text| take(&self.result(&text)?));
        if outcome.as_ref().is_err_and(|failure| failure.error.code == Code::SignedOut) {
            // A server may read its credentials only when it starts.
            self.server.end(&session).await;
        }
        outcome
    }

    /// Slack's answer, out of its batch if it is in one. Every call asks for one thing.
    fn result<'a>(&self, text: &'a str) -> Result<Object<'a>, Failure> {
        let complain = |text: &str| complaint::read(text, &self.server.launch);
        let whole = Json::parse(text).map_err(|_| {
            // JSON that is cut short holds people's messages, which are no error to interpret.
            let is_json = text.trim_start().starts_with(['[', '{']);
            if is_json { Failure::unsure(unreadable(KIND)) } else { complain(text) }
        })?;
        let entry = match whole.list()[..] {
            [only] => only.object(),
            _ => whole.object(),
        };
        let check = |answer: &Object| match answer.get("error") {
            error if error.is_object() => Err(complain(error.source())),
            _ if answer.get("ok").source() == "false" => {
                let failure = Failure::of_answer(answer, KIND);
                Err(if failure.unsure { complain(&answer.text("error")) } else { failure })
            }
            _ => answer.first(&["error"]).map_or(Ok(()), |error| Err(complain(&error))),
        };
        check(&entry)?;
        let result = unwrapped(entry, "result");
        check(&result)?;
        Ok(result)
    }
}

#[async_trait]
impl SlackRead for Batch {
    async fn identify(&self) -> Result<(Identity, Capabilities)> {
        let session = self.session().await?;
        let offers = |can: Capabilities, tool, ability| {
            can.unless(session.has(tool), &[ability], &format!("The server has no {tool} tool."))
        };
        let can = Capabilities::of("MCP server of the batch dialect").without(
            &[Ability::Search, Ability::Groups, Ability::Files],
            "The server has no tool for it; a user token can do it.",
        );
        let can = offers(can, ReadTool::ListChannels.name(), Ability::ListChannels);
        let can = offers(offers(can, POST_TOOL, Ability::Post), SELF_DM_TOOL, Ability::SelfDm);
        let has_login = self.identity.login.is_some();
        let capabilities = can.unless(has_login, &[Ability::SelfDm], "Set slack_login for it.");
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
        self.read(ReadTool::Replies, ask, |page| match answer::next(page) {
            Next::End => answer::thread(answer::messages(page, KIND)?, KIND),
            // The tool takes no cursor, and a part of a thread must not pass for all of it.
            _ => Err(unsupported("gives only the start of a thread this long")),
        })
        .await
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
        Ok(self.post(POST_TOOL, ask).await?)
    }

    async fn self_dm(&self, text: &str) -> Result<(), PostError> {
        let login = self.identity.login.as_ref().ok_or_else(|| {
            PostError::Refused(Error::new(
                Code::NotSetUp,
                "The MCP server needs your Slack login to send you a DM.",
                "Set slack_login to your Slack user name.",
            ))
        })?;
        self.post(SELF_DM_TOOL, json!({"login": login, "text": text})).await?;
        Ok(())
    }
}

fn unwrapped<'a>(outer: Object<'a>, key: &str) -> Object<'a> {
    if outer.get(key).is_object() { outer.object(key) } else { outer }
}

fn unsupported(what: &str) -> Error {
    Error::new(Code::Unsupported, format!("The MCP server {what}."), "A token can do this.")
}
