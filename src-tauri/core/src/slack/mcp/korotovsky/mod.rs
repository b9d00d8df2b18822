//! The dialect of korotovsky's `slack-mcp-server`: CSV, newest first, with no bound on time.

mod rows;
mod search;
mod table;

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use self::rows::MESSAGE_COLUMNS;
use self::table::Table;
use super::complaint::is_warming_up;
use super::directory::Directory;
use super::server::{Reply, Server, Session};
use super::{AS_BOT, AS_UNKNOWN, KIND, MOST_PAGES, NO_OWNER, NO_TOOL, no_owner, unsupported};
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::message::{Channel, ChannelKind, Identity, Message, Person};
use crate::slack::failure::{Failure, unreadable};
use crate::slack::{
    Ability, Approval, Capabilities, HistoryPage, HistoryQuery, MentionPage, Next, PostError,
    SlackPost, SlackRead, answer, parse,
};
use crate::time::{SlackTs, Time};

/// All that reading can call, whatever else the server offers.
#[derive(Clone, Copy, PartialEq)]
enum ReadTool {
    History,
    Replies,
    OwnChannels,
    /// From the server's cache, which may be turned off.
    AllChannels,
    Search,
    Users,
}

impl ReadTool {
    const fn name(self) -> &'static str {
        match self {
            Self::History => "conversations_history",
            Self::Replies => "conversations_replies",
            Self::OwnChannels => "channels_me",
            Self::AllChannels => "channels_list",
            Self::Search => "conversations_search_messages",
            Self::Users => "users_search",
        }
    }
}

pub const NEEDS: [&str; 2] = [ReadTool::History.name(), ReadTool::Replies.name()];
const POST_TOOL: &str = "conversations_add_message";

const KINDS: [(&str, ChannelKind); 4] = [
    ("public_channel", ChannelKind::Public),
    ("private_channel", ChannelKind::Private),
    ("im", ChannelKind::Dm),
    ("mpim", ChannelKind::GroupDm),
];

const POSTING_IS_OFF: &str = "The server does not allow posting. Add SLACK_MCP_ADD_MESSAGE_TOOL=true \
    to its variables in Settings.";
const TOO_OLD: &str = "Before 1.3.0, slack-mcp-server deletes most punctuation and emoji from \
    messages, drops what apps post as blocks, and cannot say where it found a mention. Update it.";

pub struct Korotovsky {
    server: Arc<Server>,
    /// What the settings say.
    given: Identity,
    /// What a search has told.
    found: OnceCell<Identity>,
    directory: Directory,
}

impl Korotovsky {
    pub(super) fn new(server: &Arc<Server>, owner: &Identity) -> Self {
        let (server, given) = (server.clone(), owner.clone());
        Self { server, given, found: OnceCell::new(), directory: Directory::default() }
    }

    async fn read(&self, tool: ReadTool, ask: Value, columns: &[&str]) -> Result<Table> {
        self.server.read(tool.name(), ask, |reply| Ok(Table::parse(reply.text()?, columns)?)).await
    }

    async fn pages(&self, tool: ReadTool, mut ask: Value, columns: &[&str]) -> Result<Vec<Table>> {
        let mut pages = Vec::new();
        while pages.len() < MOST_PAGES {
            let page = self.read(tool, ask.clone(), columns).await?;
            let (cursor, is_empty) = (page.cursor(), page.is_empty());
            pages.push(page);
            match cursor {
                Some(cursor) if ask["cursor"] != cursor => ask["cursor"] = cursor.into(),
                // More of the thread may follow, and the way to it is lost.
                None if is_empty && tool == ReadTool::Replies => break,
                None => return Ok(pages),
                Some(_) => break,
            }
        }
        Err(unreadable(KIND))
    }

    async fn owner(&self, session: &Session) -> Result<Identity> {
        let given = self.given.clone();
        if (given.user_id.is_some() && given.url.is_some()) || !session.has(ReadTool::Search.name())
        {
            return Ok(given);
        }
        let search = || async {
            match self.search_for_owner().await {
                Err(error) if error.code == Code::NotAllowed => Ok(Identity::default()),
                found => found,
            }
        };
        match self.found.get_or_try_init(search).await.cloned() {
            Ok(Identity { user_id, url, .. }) => {
                Ok(Identity { user_id: given.user_id.or(user_id), url: given.url.or(url), ..given })
            }
            Err(error) if error.code == Code::SignedOut => Err(error),
            // A passing fault must not make a known owner unknown for one poll.
            Err(error @ Error { code: Code::Offline | Code::RateLimited, .. })
                if given.user_id.is_none() =>
            {
                Err(error)
            }
            Err(_) => Ok(given),
        }
    }

    /// Plain text is the only kind that the server posts unchanged.
    async fn post(&self, mut ask: Value) -> Result<Option<SlackTs>, PostError> {
        ask["content_type"] = "text/plain".into();
        // Marking the channel as read, like an old version's read-back, can fail after the post.
        let launch = self.server.launch();
        let only_posts =
            launch.is_some_and(|it| it.variable("SLACK_MCP_ADD_MESSAGE_MARK").is_none());
        let take = |reply: &Reply| match reply.text() {
            Ok(text) => posted(text),
            Err(_) if is_forbidden(reply.said) => Err(Failure::from(Error::new(
                Code::NotAllowed,
                "The MCP server does not allow posting in this channel.",
                "Set its variable SLACK_MCP_ADD_MESSAGE_TOOL to true in Settings.",
            ))),
            Err(failure) if is_warming_up(reply.said) => Err(failure),
            Err(failure) if only_posts && is_current(reply.session) => Err(failure),
            Err(failure) => Err(Failure::unsure(failure.error)),
        };
        Ok(self.server.call(POST_TOOL, ask, take).await?)
    }
}

#[async_trait]
impl SlackRead for Korotovsky {
    async fn identify(&self) -> Result<(Identity, Capabilities)> {
        let session = self.server.session().await?;
        let owner = self.owner(&session).await?;
        let has = |tool: ReadTool| session.has(tool.name());
        let token = |name| self.server.launch().and_then(|launch| launch.variable(name));
        // In the server's own order of preference.
        let token = ["SLACK_MCP_XOXP_TOKEN", "SLACK_MCP_XOXB_TOKEN", "SLACK_MCP_XOXC_TOKEN"]
            .into_iter()
            .find_map(token);
        let is = |kind| token.is_some_and(|it| it.trim_start_matches("xoxe.").starts_with(kind));

        let number = version(&session).map(|[a, b, c]| format!(" {a}.{b}.{c}"));
        let posting = [Ability::Post, Ability::PostAsOwner, Ability::SelfDm];
        let lists = has(ReadTool::OwnChannels) || has(ReadTool::AllChannels);
        let mut can = Capabilities::of(format!("slack-mcp-server{}", number.unwrap_or_default()))
            .without(
                &[Ability::LatestReply],
                "The server does not say which threads have new replies, so they are re-read in \
                 turn and a reply may show late.",
            )
            .without(&[Ability::Files], "Files are not fetched through an MCP server.")
            .without(
                &[Ability::Groups],
                "The server tells your user groups only through a tool that can also change \
                 them, so mentions of them go unseen. A user token can do it.",
            )
            .unless(lists, &[Ability::ListChannels], NO_TOOL)
            .unless(has(ReadTool::Search), &[Ability::Search], NO_TOOL)
            .unless(!is_old(&session), &[Ability::Search], TOO_OLD)
            .unless(session.has(POST_TOOL), &posting, POSTING_IS_OFF)
            .unless(owner.user_id.is_some(), &[Ability::SelfDm, Ability::Search], NO_OWNER)
            .unless(!is("xoxb-"), &[Ability::PostAsOwner], AS_BOT)
            .unless(is("xoxp-") || is("xoxc-"), &[Ability::PostAsOwner], AS_UNKNOWN);
        can.warnings.extend(is_old(&session).then(|| TOO_OLD.into()));
        can.warnings.extend(is("xoxc-").then(|| super::presets::UNSUPPORTED_SESSION.into()));
        Ok((owner, can))
    }

    /// Every walk starts at the newest message, and ends on the page that reaches `oldest`.
    async fn history(&self, query: &HistoryQuery) -> Result<HistoryPage> {
        let mut ask = with_activity(json!({"channel_id": query.channel}));
        ask["cursor"] = query.cursor.as_deref().unwrap_or_default().into();
        let mut page = self.read(ReadTool::History, ask.clone(), MESSAGE_COLUMNS).await?;
        if page.is_empty() {
            // Slack may give an empty page that leads on, and the server then drops its cursor.
            page = self.read(ReadTool::History, ask, MESSAGE_COLUMNS).await?;
        }
        let mut messages = rows::messages(&page)?;
        let is_gap = query.latest.time() < Time::now() - chrono::TimeDelta::minutes(10);
        let next = match page.cursor() {
            _ if messages.iter().any(|message| message.ts <= query.oldest) => Next::End,
            Some(cursor) => Next::Page(cursor),
            None if page.is_empty() && (query.cursor.is_some() || is_gap) => Next::Cut,
            None => Next::End,
        };
        messages.retain(|message| message.ts > query.oldest);
        Ok(HistoryPage { messages, next })
    }

    async fn thread(&self, key: &ItemKey) -> Result<Vec<Message>> {
        let ask = with_activity(json!({"channel_id": key.channel, "thread_ts": key.ts}));
        let mut messages = Vec::new();
        for page in self.pages(ReadTool::Replies, ask, MESSAGE_COLUMNS).await? {
            messages.extend(rows::messages(&page)?);
        }
        let mut thread = answer::thread(messages, KIND)?;
        // A parent keeps its ThreadTs after its last reply is deleted.
        thread[0].reply_count = u32::from(thread.len() > 1);
        Ok(thread)
    }

    /// A row does not say what kind of conversation it is, so each kind is asked for apart.
    async fn channels(&self, all: bool) -> Result<Vec<Channel>> {
        let session = self.server.session().await?;
        let own = Some(ReadTool::OwnChannels).filter(|tool| session.has(tool.name()));
        let mut lists = KINDS.map(|kind| (own.unwrap_or(ReadTool::AllChannels), kind)).to_vec();
        if all && own.is_some() && session.has(ReadTool::AllChannels.name()) {
            lists.push((ReadTool::AllChannels, KINDS[0]));
        }
        let mut channels = std::collections::BTreeMap::new();
        for (tool, (types, kind)) in lists {
            let ask = json!({"channel_types": types, "limit": answer::PAGE_SIZE});
            let pages = match self.pages(tool, ask, &["ID", "Name"]).await {
                // A token may have the scopes for public channels alone.
                Err(error) if error.code == Code::NotAllowed && kind != ChannelKind::Public => {
                    continue;
                }
                pages => pages?,
            };
            let listed = pages.iter().flat_map(Table::rows);
            let listed =
                listed.filter_map(|row| rows::channel(row.get("ID"), row.get("Name"), kind));
            channels.extend(listed.map(|channel| (channel.id.clone(), channel)));
        }
        Ok(channels.into_values().collect())
    }

    async fn channel(&self, id: &ChannelId) -> Result<Channel> {
        self.directory.find(id, self.channels(true)).await
    }

    async fn person(&self, id: &str) -> Result<Person> {
        if parse::is_bot_id(id) {
            return Err(unsupported("cannot look up bots"));
        }
        let ask = json!({"query": id});
        let take = |reply: &Reply| {
            // When it finds nobody, the tool answers in prose.
            let table = Table::parse(reply.text()?, &["UserID"]).ok();
            let row = table.iter().flat_map(Table::rows).find(|row| row.get("UserID") == id);
            row.and_then(rows::person).ok_or_else(|| Failure::of_code("user_not_found", "", KIND))
        };
        Ok(self.server.call(ReadTool::Users.name(), ask, take).await?)
    }

    /// `usergroups_list` leaves the members out of its table, even when they are asked for.
    async fn groups(&self, _member: &str) -> Result<Vec<(Person, bool)>> {
        Err(unsupported("does not say who is in a user group"))
    }

    async fn mentions(&self, of: &Person, since: SlackTs, _: Option<&str>) -> Result<MentionPage> {
        self.search(of, since).await
    }

    async fn close(&self) {
        self.server.close().await;
    }
}

#[async_trait]
impl SlackPost for Korotovsky {
    async fn reply(&self, approval: Approval) -> Result<Option<SlackTs>, PostError> {
        let ItemKey { channel, ts } = approval.thread();
        self.post(json!({"channel_id": channel, "thread_ts": ts, "text": approval.markup()})).await
    }

    async fn self_dm(&self, text: &str) -> Result<(), PostError> {
        let owner = async { self.owner(&*self.server.session().await?).await };
        let owner = owner.await.map_err(PostError::Refused)?.user_id.ok_or_else(no_owner)?;
        self.post(json!({"channel_id": owner, "text": text})).await.map(drop)
    }
}

/// Without it the server leaves out files and deleted parents, and with them a page's cursor.
/// `limit` is a string: a number is ignored, and the default means "today".
fn with_activity(mut ask: Value) -> Value {
    ask["include_activity_messages"] = true.into();
    ask["limit"] = answer::PAGE_SIZE.to_string().into();
    ask
}

/// A sentence with the `ts`, or before 1.3.0 a table that is empty for a reply.
fn posted(text: &str) -> Result<Option<SlackTs>, Failure> {
    if text.starts_with("Successfully posted") {
        let ts = text.rsplit_once("(ts=").and_then(|(_, ts)| ts.split(')').next());
        return Ok(ts.and_then(|ts| ts.parse().ok()));
    }
    let table = Table::parse(text, MESSAGE_COLUMNS).map_err(Failure::unsure)?;
    Ok(table.rows().next().and_then(|row| row.get("MsgID").parse().ok()))
}

fn is_forbidden(said: &str) -> bool {
    said.starts_with("conversations_add_message tool is not allowed")
        || said.starts_with("by default, the conversations_add_message tool is disabled")
}

/// From the likes of `v1.3.0-dirty`. A build from source says 0.0.0.
fn version(session: &Session) -> Option<[u32; 3]> {
    let mut numbers = session.version.trim_start_matches('v').split(['.', '-', '+']);
    let mut next = || numbers.next()?.parse().ok();
    Some([next()?, next()?, next()?]).filter(|version| *version != [0; 3])
}

fn is_old(session: &Session) -> bool {
    version(session).is_some() && !is_current(session)
}

fn is_current(session: &Session) -> bool {
    version(session) >= Some([1, 3, 0])
}
