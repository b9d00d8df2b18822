//! The owner's own Slack MCP server. `server` keeps a session with it, over `process` or `http`;
//! a dialect knows its tools, and is picked by the server's list of them.

mod batch;
mod complaint;
mod directory;
mod http;
mod korotovsky;
mod launch;
pub mod presets;
mod raw;
mod reference;
mod restarts;
mod server;

use std::sync::Arc;

use async_trait::async_trait;
use regex::Regex;

use self::server::Server;
use super::{
    Approval, Capabilities, HistoryPage, HistoryQuery, MentionPage, PostError, SlackPost,
    SlackRead, Source, SourceKind,
};
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::message::{Channel, ChannelKind, Identity, Message, Person};
use crate::settings::Connection;
use crate::time::SlackTs;

const KIND: SourceKind = SourceKind::Mcp;
/// Of one thread or list. More can only be a server that pages in a circle.
const MOST_PAGES: usize = 1_000;

const NO_TOOL: &str = "The server has no tool for it; a user token can do it.";
const NO_OWNER: &str = "The server does not say who you are. Give your member id in Settings.";
const AS_BOT: &str = "The server has a bot's token, so replies go out under the bot's name.";
const AS_UNKNOWN: &str = "The server does not say whose token it has. If it is a bot's, replies go \
    out under the bot's name.";

pub fn source(connection: &Connection) -> Result<Source> {
    let server = Arc::new(Server::new(connection)?);
    // From the settings, since no server has a tool that says who is signed in.
    let owner = Identity {
        url: connection.workspace_url.clone(),
        user_id: connection.slack_user_id.clone(),
        login: connection.slack_login.clone(),
        ..Identity::default()
    };
    let dialects = [
        (batch::NEEDS, Source::new(KIND, batch::Batch::new(&server, &owner))),
        (korotovsky::NEEDS, Source::new(KIND, korotovsky::Korotovsky::new(&server, &owner))),
        (reference::NEEDS, Source::new(KIND, reference::Reference::new(&server, &owner))),
    ];
    Ok(Source::new(KIND, Mcp { server, dialects }))
}

struct Mcp {
    server: Arc<Server>,
    /// Each with its tools for history and for threads.
    dialects: [([&'static str; 2], Source); 3],
}

impl Mcp {
    async fn dialect(&self) -> Result<&Source> {
        let session = self.server.session().await?;
        let mut lacking = None;
        for (needs, dialect) in &self.dialects {
            match needs.iter().filter(|tool| !session.has(tool)).collect::<Vec<_>>()[..] {
                [] => return Ok(dialect),
                [tool] => lacking = Some(format!("it has no {tool} tool")),
                _ => {}
            }
        }
        let why = lacking.unwrap_or("it has none of the Slack tools that we know".into());
        let error = Error::new(
            Code::Unsupported,
            format!("Slack Radar cannot read through this MCP server: {why}."),
            "Pick one of the servers that Settings offers, or connect with a token.",
        );
        self.server.give_up(&session, &error).await;
        Err(error)
    }
}

#[async_trait]
impl SlackRead for Mcp {
    async fn identify(&self) -> Result<(Identity, Capabilities)> {
        self.server.live_session().await?;
        self.dialect().await?.read.identify().await
    }

    async fn history(&self, query: &HistoryQuery) -> Result<HistoryPage> {
        self.dialect().await?.read.history(query).await
    }

    async fn thread(&self, key: &ItemKey) -> Result<Vec<Message>> {
        self.dialect().await?.read.thread(key).await
    }

    async fn channels(&self, all: bool) -> Result<Vec<Channel>> {
        self.dialect().await?.read.channels(all).await
    }

    async fn channel(&self, id: &ChannelId) -> Result<Channel> {
        self.dialect().await?.read.channel(id).await
    }

    async fn person(&self, id: &str) -> Result<Person> {
        self.dialect().await?.read.person(id).await
    }

    async fn groups(&self, member: &str) -> Result<Vec<(Person, bool)>> {
        self.dialect().await?.read.groups(member).await
    }

    async fn mentions(
        &self,
        of: &Person,
        since: SlackTs,
        cursor: Option<&str>,
    ) -> Result<MentionPage> {
        self.dialect().await?.read.mentions(of, since, cursor).await
    }

    async fn close(&self) {
        self.server.close().await;
    }
}

#[async_trait]
impl SlackPost for Mcp {
    async fn reply(&self, approval: Approval) -> Result<Option<SlackTs>, PostError> {
        self.dialect().await.map_err(PostError::Refused)?.post.reply(approval).await
    }

    async fn self_dm(&self, text: &str) -> Result<(), PostError> {
        self.dialect().await.map_err(PostError::Refused)?.post.self_dm(text).await
    }
}

fn unsupported(what: &str) -> Error {
    Error::new(Code::Unsupported, format!("The MCP server {what}."), "A token can do this.")
}

fn no_owner() -> PostError {
    PostError::Refused(Error::new(
        Code::NotSetUp,
        "The MCP server needs your member id to send you a DM.",
        "Give it in Settings (slack_user_id); your Slack profile's menu has it.",
    ))
}

fn unnamed_dm(id: &ChannelId) -> Channel {
    let (id, name) = (id.clone(), crate::redact::redact(""));
    Channel { id, name, kind: ChannelKind::Dm, partner: None, is_archived: false }
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}
