//! Slack's Web API, called with a user token, a bot token or a browser session.

mod files;
mod http;
mod patience;
mod search;
pub mod socket;
mod token;

use std::collections::{BTreeMap, HashSet};

use async_trait::async_trait;
use secrecy::SecretString;

use self::http::{Http, Params};
use self::token::TokenKind;
use super::failure::unreadable;
use super::parse::{self, Object};
use super::{
    Ability, Approval, Capabilities, Download, HistoryPage, HistoryQuery, MentionPage, Next,
    Permit, PostError, SlackPost, SlackRead, SourceKind, Write, answer,
};
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::message::{Channel, ChannelKind, Identity, Message, Person};
use crate::redact::redact;
use crate::settings::Connection;
use crate::time::SlackTs;

const KIND: SourceKind = SourceKind::Token;

/// Of one thread or one list of channels.
const MAX_PAGES: usize = 1_000;

pub struct Web {
    http: Http,
}

impl Web {
    pub fn new(connection: &Connection, token: &SecretString) -> Result<Self> {
        Ok(Self { http: Http::new(connection, token)? })
    }

    async fn all_pages<T>(
        &self,
        method: &str,
        params: &Params<'_>,
        read: fn(&Object, SourceKind) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let (mut all, mut cursor, mut seen) = (Vec::new(), None::<String>, HashSet::new());
        while seen.len() < MAX_PAGES && seen.insert(cursor.clone()) {
            let mut params = params.to_vec();
            params.extend(cursor.as_deref().map(|cursor| ("cursor", cursor)));
            let page = self.http.read_page(method, &params, cursor.is_some()).await?;
            let page = page.object();
            all.extend(read(&page, KIND)?);
            match answer::next(&page) {
                Next::Page(next) => cursor = Some(next),
                Next::End => return Ok(all),
                Next::Cut => break,
            }
        }
        Err(unreadable(KIND))
    }

    async fn list(&self, method: &str, types: &str) -> Result<Vec<Channel>> {
        let params = [("types", types), ("exclude_archived", "true"), ("limit", "999")];
        self.all_pages(method, &params, answer::channels).await
    }

    /// One missing scope fails a call for all types, so such a token is asked type by type.
    async fn own_channels(&self) -> Result<Vec<Channel>> {
        const TYPES: &str = "public_channel,private_channel,im,mpim";
        let refusal = match self.list("users.conversations", TYPES).await {
            Err(error) if error.code == Code::NotAllowed => error,
            listed => return listed,
        };
        let mut allowed = Vec::new();
        for kind in TYPES.split(',') {
            match self.list("users.conversations", kind).await {
                Err(error) if error.code == Code::NotAllowed => {}
                listed => allowed.push(listed?),
            }
        }
        if allowed.is_empty() { Err(refusal) } else { Ok(allowed.concat()) }
    }
}

#[async_trait]
impl SlackRead for Web {
    async fn identify(&self) -> Result<(Identity, Capabilities)> {
        let answer = self.http.read("auth.test", &[]).await?;
        let who = answer.object();
        let field = |key| who.first(&[key]).map(|text| redact(&text));
        let url = field("url").filter(|url| url.starts_with("https://"));
        let kind = if field("bot_id").is_some() { TokenKind::Bot } else { self.http.kind };
        let missing = kind.missing_scopes(answer.scopes.as_deref());
        let can = kind.capabilities(&missing);
        // A bot token's user is the bot.
        let owners = |key| field(key).filter(|_| kind != TokenKind::Bot).map(String::from);
        let identity = Identity {
            team_id: field("team_id").map(String::from),
            team_name: field("team"),
            url: url.map(|url| url.trim_end_matches('/').into()),
            user_id: owners("user_id"),
            login: owners("user"),
            missing_scopes: missing,
            as_of: None,
        };
        Ok((identity, can))
    }

    async fn history(&self, query: &HistoryQuery) -> Result<HistoryPage> {
        let (oldest, latest) = (query.oldest.to_string(), query.latest.to_string());
        let limit = answer::PAGE_SIZE.to_string();
        let mut params = vec![
            ("channel", query.channel.as_str()),
            ("oldest", &oldest),
            ("latest", &latest),
            ("limit", &limit),
        ];
        params.extend(query.cursor.as_deref().map(|cursor| ("cursor", cursor)));
        let page = self.http.read("conversations.history", &params).await?;
        answer::history(&page.object(), query, KIND)
    }

    async fn thread(&self, key: &ItemKey) -> Result<Vec<Message>> {
        let (ts, limit) = (key.ts.to_string(), answer::PAGE_SIZE.to_string());
        let params = [("channel", key.channel.as_str()), ("ts", &ts), ("limit", &limit)];
        let messages = self.all_pages("conversations.replies", &params, answer::messages).await?;
        answer::thread(messages, KIND)
    }

    async fn channels(&self, all: bool) -> Result<Vec<Channel>> {
        let mut channels = self.own_channels().await?;
        if all {
            match self.list("conversations.list", "public_channel").await {
                Err(error) if error.code == Code::NotAllowed => {}
                public => channels.extend(public?),
            }
        }
        let by_id: BTreeMap<_, _> = channels.into_iter().map(|c| (c.id.clone(), c)).collect();
        Ok(by_id.into_values().collect())
    }

    async fn channel(&self, id: &ChannelId) -> Result<Channel> {
        let answer = self.http.read("conversations.info", &[("channel", id.as_str())]).await?;
        parse::channel(&answer.object().object("channel"), ChannelKind::Public)
            .ok_or_else(|| unreadable(KIND))
    }

    async fn person(&self, id: &str) -> Result<Person> {
        let (method, field) =
            if parse::is_bot_id(id) { ("bots.info", "bot") } else { ("users.info", "user") };
        let answer = self.http.read(method, &[(field, id)]).await?;
        parse::person(&answer.object().object(field)).ok_or_else(|| unreadable(KIND))
    }

    async fn people(&self) -> Result<Vec<Person>> {
        let active = |page: &Object, kind| {
            answer::list(page, "members", kind, |raw| {
                parse::person(raw).filter(|_| !raw.is("deleted"))
            })
        };
        self.all_pages("users.list", &[("limit", "999")], active).await
    }

    async fn groups(&self, member: &str) -> Result<Vec<(Person, bool)>> {
        let answer = match self.http.read("usergroups.list", &[("include_users", "true")]).await {
            // A free plan has no user groups.
            Err(error) if error.code == Code::Unsupported => return Ok(Vec::new()),
            answer => answer?,
        };
        answer::list(&answer.object(), "usergroups", KIND, |raw| {
            let is_member = raw.get("users").list().iter().any(|id| id.text() == member);
            Some((parse::group(raw)?, is_member))
        })
    }

    async fn mentions(
        &self,
        of: &Person,
        _since: SlackTs,
        cursor: Option<&str>,
    ) -> Result<MentionPage> {
        search::mentions(&self.http, of, cursor).await
    }

    async fn file(&self, id: &str) -> Result<Download> {
        files::fetch(&self.http, id).await
    }

    async fn close(&self) {}
}

#[async_trait]
impl SlackPost for Web {
    async fn reply(&self, approval: Approval) -> Result<Option<SlackTs>, PostError> {
        let thread = approval.thread();
        let ts = thread.ts.to_string();
        // With `link_names`, Slack would turn a typed @channel into a ping.
        let params =
            [("channel", thread.channel.as_str()), ("thread_ts", &ts), ("text", approval.markup())];
        let answer = self.http.write("chat.postMessage", &params).await?;
        Ok(parse::ts(answer.object().get("ts")))
    }

    async fn self_dm(&self, text: &str) -> Result<(), PostError> {
        // The token says who that is, so a mistyped setting cannot send a digest to someone else.
        let (owner, can) = self.identify().await.map_err(PostError::Refused)?;
        if let Some(why) = can.lacks.get(&Ability::SelfDm) {
            let hint = "Have the digest delivered another way, in Settings.";
            return Err(PostError::Refused(Error::new(Code::Unsupported, why, hint)));
        }
        let id = owner.user_id.ok_or_else(|| PostError::Refused(unreadable(KIND)))?;
        let params = [("channel", &*id), ("text", text), ("unfurl_links", "false")];
        self.http.write("chat.postMessage", &params).await?;
        Ok(())
    }

    async fn write(&self, Permit { channel, write }: Permit) -> Result<Option<SlackTs>, PostError> {
        let (method, ts, mut params) = match &write {
            Write::Post { thread, markup } => {
                // To unfurl a link Slack fetches it, and a model wrote this one.
                let params =
                    vec![("text", &**markup), ("unfurl_links", "false"), ("unfurl_media", "false")];
                ("chat.postMessage", thread.map(|ts| ("thread_ts", ts)), params)
            }
            // Here the defaults would escape all markup.
            Write::Edit { ts, markup } => {
                ("chat.update", Some(("ts", *ts)), vec![("text", &**markup), ("parse", "none")])
            }
            Write::React { to, name } => {
                ("reactions.add", Some(("timestamp", *to)), vec![("name", &**name)])
            }
        };
        let ts = ts.map(|(name, ts)| (name, ts.to_string()));
        params.extend(
            ts.iter().map(|(name, ts)| (*name, &**ts)).chain([("channel", channel.as_str())]),
        );
        Ok(parse::ts(self.http.write(method, &params).await?.object().get("ts")))
    }

    async fn open_dm(&self, person: &str) -> Result<ChannelId> {
        let answer = self.http.write("conversations.open", &[("users", person)]).await?;
        let id = answer.object().object("channel").first(&["id"]).map(ChannelId::new);
        id.ok_or_else(|| unreadable(KIND))
    }
}
