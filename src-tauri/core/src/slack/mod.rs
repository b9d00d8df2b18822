//! The ways into Slack. Reading and posting are separate traits, so the poller cannot post.

mod answer;
mod capabilities;
mod envelope;
pub mod export;
mod failure;
mod manifest;
mod mcp;
mod parse;
pub(crate) mod slacrawl;
#[cfg(test)]
mod tests;
mod web;

use std::sync::Arc;

use async_trait::async_trait;

pub use self::capabilities::{Ability, Capabilities};
pub use self::manifest::create_app_url;
pub use self::mcp::presets::{Preset, PresetField, presets};
pub(crate) use self::web::socket::Socket;
use crate::error::{Code, Error, Result};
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

words!(SourceKind { Token = "token", Mcp = "mcp", Slacrawl = "slacrawl" });

/// A token outranks an MCP server, and that a slacrawl database.
pub fn kind_of(connection: &Connection) -> Option<SourceKind> {
    if connection.slack_token.is_some() {
        Some(SourceKind::Token)
    } else if connection.slack_mcp_command.is_some() || connection.slack_mcp_url.is_some() {
        Some(SourceKind::Mcp)
    } else {
        connection.slacrawl_db.as_ref().map(|_| SourceKind::Slacrawl)
    }
}

/// The source that the settings name, if any.
pub fn connect(connection: &Connection) -> Result<Option<Source>> {
    if let Some(token) = &connection.slack_token {
        Ok(Some(Source::new(SourceKind::Token, web::Web::new(connection, token)?)))
    } else if kind_of(connection) == Some(SourceKind::Mcp) {
        mcp::source(connection).map(Some)
    } else {
        connection.slacrawl_db.as_ref().map(|path| slacrawl::source(path.as_ref())).transpose()
    }
}

impl Source {
    pub(crate) fn new(kind: SourceKind, both: impl SlackRead + SlackPost + 'static) -> Self {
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

    /// Everybody, which in a large workspace takes minutes.
    async fn people(&self) -> Result<Vec<Person>> {
        Ok(Vec::new())
    }

    /// The workspace's user groups, each with whether `member` is in it.
    async fn groups(&self, member: &str) -> Result<Vec<(Person, bool)>>;

    /// Messages that may mention this user or user group, newest first, in one search that reaches
    /// back to `since` at least. `cursor` is `next` of the page before.
    async fn mentions(
        &self,
        _of: &Person,
        _since: SlackTs,
        _cursor: Option<&str>,
    ) -> Result<MentionPage> {
        Err(Error::new(Code::Unsupported, "This source cannot search.", "A user token can."))
    }

    /// An image or a recording, by the id that its message gave.
    async fn file(&self, _id: &str) -> Result<Download> {
        Err(Error::new(Code::Unsupported, "This source cannot fetch files.", "Open it in Slack."))
    }

    /// Ends any process that the source started. A later call starts it again.
    async fn close(&self);
}

#[derive(Debug, Clone)]
pub struct MentionPage {
    /// A reply has its `reply_to`. Counts of replies and reactions may be missing.
    pub found: Vec<(Channel, Message)>,
    pub next: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Download {
    /// Of an image, audio or video that is safe to show: never SVG or HTML.
    pub mimetype: String,
    pub bytes: Vec<u8>,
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

    /// Writes once and never retries. Gives the `ts` of a new message.
    async fn write(&self, _permit: Permit) -> Result<Option<SlackTs>, PostError> {
        Err(PostError::Refused(needs_a_token()))
    }

    /// The DM with a person, which they do not see until it has a message.
    async fn open_dm(&self, _person: &str) -> Result<ChannelId> {
        Err(needs_a_token())
    }
}

pub(crate) fn needs_a_token() -> Error {
    let message = "Only a workspace that is connected with a token can write under a grant.";
    Error::new(Code::Unsupported, message, "Set `slack_token`.")
}

/// A grant's leave for one write. Neither `Clone` nor `Deserialize`.
#[derive(Debug)]
pub struct Permit {
    channel: ChannelId,
    write: Write,
}

#[derive(Debug)]
pub(crate) enum Write {
    Post { thread: Option<SlackTs>, markup: String },
    Edit { ts: SlackTs, markup: String },
    React { to: SlackTs, name: String },
}

impl Permit {
    /// Only the ledger makes one, in the transaction that checks the grant and logs its use.
    pub(crate) fn new(channel: ChannelId, write: Write) -> Self {
        Self { channel, write }
    }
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
    pub(crate) fn new(thread: ItemKey, markup: &str) -> Self {
        Self { thread, markup: markup.into() }
    }

    pub fn thread(&self) -> &ItemKey {
        &self.thread
    }

    pub fn markup(&self) -> &str {
        &self.markup
    }
}
