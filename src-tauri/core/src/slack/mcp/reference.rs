//! The dialect of `@modelcontextprotocol/server-slack` and `@zencoderai/slack-mcp-server`: Slack's
//! raw answers, with no way to page through messages.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use serde_json::{Value, json};

use super::directory::Directory;
use super::server::Server;
use super::{AS_BOT, AS_UNKNOWN, KIND, MOST_PAGES, NO_OWNER, NO_TOOL, no_owner, raw, unsupported};
use crate::error::{Code, Result};
use crate::key::{ChannelId, ItemKey};
use crate::message::{Channel, ChannelKind, Identity, Message, Person};
use crate::slack::failure::{DEFAULT_WAIT, unreadable};
use crate::slack::parse::{self, Object};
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
    ListChannels,
    Profile,
}

impl ReadTool {
    const fn name(self) -> &'static str {
        match self {
            Self::History => "slack_get_channel_history",
            Self::Replies => "slack_get_thread_replies",
            Self::ListChannels => "slack_list_channels",
            Self::Profile => "slack_get_user_profile",
        }
    }
}

pub const NEEDS: [&str; 2] = [ReadTool::History.name(), ReadTool::Replies.name()];
const REPLY_TOOL: &str = "slack_reply_to_thread";
const POST_TOOL: &str = "slack_post_message";

/// Each read starts at the newest message. The last step is the most that Slack gives at once.
const LIMITS: [u32; 3] = [100, 400, 999];
/// Slack allows a list 20 pages a minute, and these servers drop its `Retry-After`.
const WAITS_IN_A_LIST: u32 = 18;

pub struct Reference {
    server: Arc<Server>,
    owner: Identity,
    directory: Directory,
    has_reached_slack: AtomicBool,
}

impl Reference {
    pub(super) fn new(server: &Arc<Server>, owner: &Identity) -> Self {
        Self {
            server: server.clone(),
            owner: owner.clone(),
            directory: Directory::default(),
            has_reached_slack: AtomicBool::new(false),
        }
    }

    /// These servers start with any token, and a wrong one must not be saved as connected.
    async fn try_the_token(&self) -> Result<()> {
        if self.has_reached_slack.load(Ordering::Relaxed) {
            return Ok(());
        }
        match self.read(ReadTool::ListChannels, json!({"limit": 1}), |_| Ok(())).await {
            Err(error) if matches!(error.code, Code::SignedOut | Code::Offline) => Err(error),
            _ => {
                self.has_reached_slack.store(true, Ordering::Relaxed);
                Ok(())
            }
        }
    }

    async fn read<T>(
        &self,
        tool: ReadTool,
        arguments: Value,
        take: impl Fn(&Object) -> Result<T>,
    ) -> Result<T> {
        self.server.read(tool.name(), arguments, |reply| Ok(take(&raw::answer(reply)?)?)).await
    }

    async fn post(&self, tool: &'static str, ask: Value) -> Result<Option<SlackTs>, PostError> {
        Ok(self.server.call(tool, ask, raw::posted).await?)
    }
}

#[async_trait]
impl SlackRead for Reference {
    async fn identify(&self) -> Result<(Identity, Capabilities)> {
        self.try_the_token().await?;
        let session = self.server.session().await?;
        let token = self.server.launch().and_then(|launch| launch.variable("SLACK_BOT_TOKEN"));
        let is = |kind| token.is_some_and(|it| it.trim_start_matches("xoxe.").starts_with(kind));
        let can = Capabilities::of("MCP server of the reference dialect")
            .without(
                &[Ability::Paging],
                "The server gives only a channel's newest 999 messages; older ones that were \
                 missed show as a gap. A token reaches back any distance.",
            )
            .without(&[Ability::Search, Ability::Groups, Ability::Files], NO_TOOL)
            .unless(session.has(ReadTool::ListChannels.name()), &[Ability::ListChannels], NO_TOOL)
            .unless(session.has(REPLY_TOOL), &[Ability::Post, Ability::PostAsOwner], NO_TOOL)
            .unless(session.has(POST_TOOL), &[Ability::SelfDm], NO_TOOL)
            .unless(self.owner.user_id.is_some(), &[Ability::SelfDm], NO_OWNER)
            .unless(!is("xoxb-"), &[Ability::PostAsOwner], AS_BOT)
            .unless(is("xoxp-"), &[Ability::PostAsOwner], AS_UNKNOWN);
        Ok((self.owner.clone(), can))
    }

    async fn history(&self, query: &HistoryQuery) -> Result<HistoryPage> {
        let mut messages: Vec<Message> = Vec::new();
        let mut next = Next::Cut;
        for limit in LIMITS {
            let ask = json!({"channel_id": query.channel, "limit": limit});
            let take = |page: &Object| Ok((answer::messages(page, KIND)?, answer::next(page)));
            let (read, more) = match self.read(ReadTool::History, ask, take).await {
                // An app with one call a minute would otherwise never get anything.
                Err(error) if error.code == Code::RateLimited && !messages.is_empty() => break,
                read => read?,
            };
            if more == Next::End || read.iter().any(|message| message.ts <= query.oldest) {
                (messages, next) = (read, Next::End);
                break;
            }
            if read.len() >= messages.len() {
                messages = read;
            }
        }
        messages.retain(|message| message.ts > query.oldest);
        Ok(HistoryPage { messages, next })
    }

    async fn thread(&self, key: &ItemKey) -> Result<Vec<Message>> {
        let ask = json!({"channel_id": key.channel, "thread_ts": key.ts});
        self.read(ReadTool::Replies, ask, raw::whole_thread).await
    }

    /// The tool lists no DMs, and private channels only in zencoder's server.
    async fn channels(&self, all: bool) -> Result<Vec<Channel>> {
        let take = |page: &Object| {
            let entry = |raw: &Object| {
                Some((parse::channel(raw, ChannelKind::Public)?, raw.is("is_member")))
            };
            Ok((answer::list(page, "channels", KIND, entry)?, answer::next(page)))
        };
        let (mut channels, mut ask) = (Vec::new(), json!({"limit": answer::PAGE_SIZE}));
        let mut waits = 0..WAITS_IN_A_LIST;
        for _ in 0..MOST_PAGES {
            let (page, next) = match self.read(ReadTool::ListChannels, ask.clone(), take).await {
                Err(error)
                    if error.code == Code::RateLimited
                        && ask.get("cursor").is_some()
                        && waits.next().is_some() =>
                {
                    tokio::time::sleep(DEFAULT_WAIT).await;
                    continue;
                }
                read => read?,
            };
            channels.extend(page.into_iter().filter(|(_, is_in)| all || *is_in).map(|it| it.0));
            let Next::Page(cursor) = next else { return Ok(channels) };
            ask["cursor"] = cursor.into();
        }
        Err(unreadable(KIND))
    }

    async fn channel(&self, id: &ChannelId) -> Result<Channel> {
        if id.as_str().starts_with('D') {
            return Ok(super::unnamed_dm(id));
        }
        self.directory.find(id, self.channels(true)).await
    }

    async fn person(&self, id: &str) -> Result<Person> {
        if parse::is_bot_id(id) {
            return Err(unsupported("cannot look up bots"));
        }
        self.read(ReadTool::Profile, json!({"user_id": id}), |answer| {
            let profile = answer.object("profile");
            let name = profile.first(&["display_name", "real_name"]);
            let name = name.ok_or_else(|| unreadable(KIND))?;
            let is_bot = profile.first(&["bot_id"]).is_some();
            let user = json!({"id": id, "name": name, "is_bot": is_bot}).to_string();
            parse::person(&Object::parse(&user)).ok_or_else(|| unreadable(KIND))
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
impl SlackPost for Reference {
    async fn reply(&self, approval: Approval) -> Result<Option<SlackTs>, PostError> {
        let ItemKey { channel, ts } = approval.thread();
        let ask = json!({"channel_id": channel, "thread_ts": ts, "text": approval.markup()});
        self.post(REPLY_TOOL, ask).await
    }

    async fn self_dm(&self, text: &str) -> Result<(), PostError> {
        let owner = self.owner.user_id.as_ref().ok_or_else(no_owner)?;
        self.post(POST_TOOL, json!({"channel_id": owner, "text": text})).await.map(drop)
    }
}
