//! The ways into Slack. Reading and posting are separate traits, so the poller cannot post.

mod answer;
pub mod export;
mod failure;
mod manifest;
mod mcp;
mod parse;
#[cfg(test)]
mod tests;
mod web;

use std::sync::Arc;

use async_trait::async_trait;
use serde::Serialize;
use ts_rs::TS;

pub use self::manifest::create_app_url;
use crate::error::{Error, Result};
use crate::item::words;
use crate::key::{ChannelId, ItemKey};
use crate::message::{Channel, Identity, Message, Person};
use crate::settings::Connection;
use crate::time::SlackTs;

/// A live source. Nothing is started or sent until its first call.
#[derive(Clone)]
pub struct Source {
    pub kind: SourceKind,
    pub read: Arc<dyn SlackRead>,
    pub post: Arc<dyn SlackPost>,
}

words!(SourceKind { Token = "token", Mcp = "mcp" });

/// The source that the settings name, if any. A token outranks an MCP server.
pub fn connect(connection: &Connection) -> Result<Option<Source>> {
    Ok(match (&connection.slack_token, &connection.slack_mcp_command) {
        (Some(token), _) => Some(Source::new(SourceKind::Token, web::Web::new(connection, token)?)),
        (None, Some(command)) => {
            Some(Source::new(SourceKind::Mcp, mcp::source(command, connection)))
        }
        (None, None) => None,
    })
}

impl Source {
    fn new(kind: SourceKind, both: impl SlackRead + SlackPost + 'static) -> Self {
        let both = Arc::new(both);
        Self { kind, read: both.clone(), post: both }
    }
}

/// Errors of the whole source are `SignedOut`, `Offline`, `RateLimited` and `ServerMissing`.
/// `UnknownChannel`, `NotFound`, `NotAllowed`, `SourceFailed` and `Unsupported` concern one call.
#[async_trait]
pub trait SlackRead: Send + Sync {
    /// Starts the source if need be, and makes at most one cheap call to Slack.
    async fn identify(&self) -> Result<(Identity, Capabilities)>;

    /// One page. A walk's pages are contiguous, but may run in either direction.
    async fn history(&self, query: &HistoryQuery) -> Result<HistoryPage>;

    /// The parent and every reply, oldest first, each once. `NotFound` only if Slack says that the
    /// thread is gone.
    async fn thread(&self, key: &ItemKey) -> Result<Vec<Message>>;

    /// The conversations that the owner is in, and public channels too with `all`.
    async fn channels(&self, all: bool) -> Result<Vec<Channel>>;

    async fn channel(&self, id: &ChannelId) -> Result<Channel>;

    async fn person(&self, id: &str) -> Result<Person>;

    /// The workspace's user groups, each with whether `member` is in it.
    async fn groups(&self, member: &str) -> Result<Vec<(Person, bool)>>;

    /// Ends any process that the source started. A later call starts it again.
    async fn close(&self);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, serde::Deserialize, TS)]
pub struct Capabilities {
    /// History tells which threads moved, so they need not be read one by one.
    pub latest_reply: bool,
    pub list_channels: bool,
    pub post: bool,
    pub self_dm: bool,
}

/// Asks for messages strictly between two timestamps. A source may give more than that.
#[derive(Debug, Clone)]
pub struct HistoryQuery {
    pub channel: ChannelId,
    pub oldest: SlackTs,
    pub latest: SlackTs,
    /// `next` of the page before.
    pub cursor: Option<String>,
}

#[derive(Debug, Clone)]
pub struct HistoryPage {
    /// Events too, since coverage rests on their timestamps.
    pub messages: Vec<Message>,
    pub next: Next,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Next {
    Page(String),
    /// All that was asked for has been given.
    End,
    /// There is more, and the source offers no way to page to it.
    Cut,
}

#[async_trait]
pub trait SlackPost: Send + Sync {
    /// Posts once and never retries. Gives the reply's `ts` where the source tells it.
    async fn reply(&self, approval: Approval) -> Result<Option<SlackTs>, PostError>;

    /// Posts markup to the owner's DM with themselves, once.
    async fn self_dm(&self, text: &str) -> Result<(), PostError>;
}

#[derive(Debug)]
pub enum PostError {
    /// Certainly not posted.
    Refused(Error),
    /// Perhaps posted: only reading the thread can tell.
    Unknown(Error),
}

/// The owner's leave to post this text in this thread, once. Neither `Clone` nor `Deserialize`.
#[derive(Debug)]
pub struct Approval {
    thread: ItemKey,
    markup: String,
}

impl Approval {
    /// Only the owner's send call makes one.
    pub(crate) fn new(thread: ItemKey, typed: &str) -> Self {
        Self { thread, markup: crate::mrkdwn::outgoing(typed) }
    }

    pub fn thread(&self) -> &ItemKey {
        &self.thread
    }

    pub fn markup(&self) -> &str {
        &self.markup
    }
}
