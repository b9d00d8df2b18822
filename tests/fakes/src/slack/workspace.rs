//! What the fake workspace holds, and how people change it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use super::Slack;
use super::access::Caller;
use super::limits::Limits;
use super::socket::Live;

#[derive(Default)]
pub(super) struct Workspace {
    pub team: Team,
    pub caller: Caller,
    pub channels: BTreeMap<String, Channel>,
    pub users: BTreeMap<String, Value>,
    pub bots: BTreeMap<String, Value>,
    pub groups: Vec<Value>,
    pub files: BTreeMap<String, File>,
    pub posts: Vec<Post>,
    pub login_expired: bool,
    pub revoked_scopes: Vec<String>,
    pub hides_scopes: bool,
    pub limits: Limits,
    pub live: Live,
    pub is_throttled: bool,
    pub page_cap: Option<usize>,
    pub short_pages: VecDeque<usize>,
    pub paging: Paging,
    /// How far its clock is ahead of the real one, in microseconds.
    pub ahead: i64,
    last_ts: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Team {
    pub id: &'static str,
    pub name: &'static str,
    pub url: &'static str,
    pub owner: &'static str,
    pub self_dm: &'static str,
}

impl Default for Team {
    fn default() -> Self {
        let (id, url) = (Slack::TEAM, Slack::WORKSPACE_URL);
        Self { id, name: "Acme", url, owner: Slack::OWNER, self_dm: Slack::SELF_DM }
    }
}

pub(super) struct File {
    pub info: Value,
    /// What a download is served as, whatever `info` says.
    pub mimetype: String,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Channel {
    pub info: Value,
    pub has_bot: bool,
    /// Replies too, by microseconds.
    pub messages: BTreeMap<i64, Value>,
    pub threads: BTreeMap<i64, BTreeSet<i64>>,
}

/// Which end of the window history's first page comes from. Within a page the newest is first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Paging {
    /// The oldest end if only `oldest` is given, else the newest.
    #[default]
    LikeSlack,
    NewestFirst,
    OldestFirst,
}

/// A message that came in through `chat.postMessage`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Post {
    pub channel: String,
    /// The thread that it landed in: none if the one that it named is unknown.
    pub thread_ts: Option<String>,
    pub ts: String,
    pub text: String,
}

impl Workspace {
    pub fn insert(&mut self, channel: &str, mut message: Value) -> String {
        let ts = message["ts"].as_str().map_or_else(|| self.next_ts(), micros);
        message["ts"] = format_ts(ts).into();
        message["type"] = "message".into();
        if let Some(bot) = message["user"].as_str().and_then(|id| self.bots.get(id)) {
            message["subtype"] = "bot_message".into();
            message["bot_id"] = bot["id"].clone();
            message["username"] = bot["name"].clone();
            message.as_object_mut().expect("a message is an object").remove("user");
        }
        self.live.tell(channel, || message.clone());
        let channel = self.channel(channel);
        if let Some(parent) = parent_of(&message) {
            channel.threads.entry(parent).or_default().insert(ts);
        }
        assert!(channel.messages.insert(ts, message).is_none(), "a ts is unique in its channel");
        format_ts(ts)
    }

    pub fn edit(&mut self, channel: &str, ts: &str, text: &str) {
        let now = format_ts(self.next_ts());
        let message = self.message(channel, ts);
        message["text"] = text.into();
        message["edited"] = json!({"user": message["user"], "ts": now});
        let message = message.clone();
        self.live.tell(channel, || json!({"type": "message", "subtype": "message_changed", "ts": now, "message": message}));
    }

    pub fn delete(&mut self, channel: &str, ts: &str) {
        self.live.tell(
            channel,
            || json!({"type": "message", "subtype": "message_deleted", "deleted_ts": ts}),
        );
        let channel = self.channel(channel);
        let message = channel.messages.remove(&micros(ts)).expect("no such message");
        if channel.threads.contains_key(&micros(ts)) {
            let tombstone = json!({"type": "message", "subtype": "tombstone", "ts": ts,
                "user": "USLACKBOT", "text": "This message was deleted.", "hidden": true});
            channel.messages.insert(micros(ts), tombstone);
        }
        let Some(parent) = parent_of(&message) else { return };
        let replies = channel.threads.entry(parent).or_default();
        replies.remove(&micros(ts));
        if replies.is_empty() {
            channel.threads.remove(&parent);
            channel.messages.retain(|ts, kept| *ts != parent || kept["subtype"] != "tombstone");
        }
    }

    pub fn react(&mut self, channel: &str, ts: &str, user: &str, emoji: &str) {
        let item = json!({"type": "message", "ts": ts});
        self.live.tell(
            channel,
            || json!({"type": "reaction_added", "user": user, "reaction": emoji, "item": item}),
        );
        let message = self.message(channel, ts);
        let mut reactions = message["reactions"].as_array().cloned().unwrap_or_default();
        let at = reactions.iter().position(|known| known["name"] == emoji).unwrap_or_else(|| {
            reactions.push(json!({"name": emoji}));
            reactions.len() - 1
        });
        let mut users = reactions[at]["users"].as_array().cloned().unwrap_or_default();
        users.push(user.into());
        reactions[at] = json!({"name": emoji, "count": users.len(), "users": users});
        message["reactions"] = reactions.into();
    }

    pub fn now(&self) -> i64 {
        now_micros() + self.ahead
    }

    fn next_ts(&mut self) -> i64 {
        self.last_ts = self.now().max(self.last_ts + 1);
        self.last_ts
    }

    pub fn channel(&mut self, id: &str) -> &mut Channel {
        self.channels.get_mut(id).unwrap_or_else(|| panic!("add channel {id} first"))
    }

    fn message(&mut self, channel: &str, ts: &str) -> &mut Value {
        self.channel(channel).messages.get_mut(&micros(ts)).expect("no such message")
    }
}

impl Channel {
    /// A message as the API shows it, with the state of its thread.
    pub fn show(&self, ts: i64) -> Value {
        let mut message = self.messages[&ts].clone();
        if let Some(replies) = self.threads.get(&ts) {
            message["thread_ts"] = format_ts(ts).into();
            message["reply_count"] = replies.len().into();
            message["latest_reply"] = replies.last().copied().map(format_ts).into();
        }
        if message["subtype"] == "thread_broadcast"
            && let Some(parent) = parent_of(&message).filter(|ts| self.messages.contains_key(ts))
        {
            message["root"] = self.show(parent);
        }
        message
    }
}

pub(super) fn parent_of(message: &Value) -> Option<i64> {
    message["thread_ts"].as_str().filter(|parent| message["ts"] != *parent).map(micros)
}

pub(super) fn now_micros() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as i64
}

pub(super) fn format_ts(micros: i64) -> String {
    format!("{}.{:06}", micros / 1_000_000, micros % 1_000_000)
}

/// As in Slack, a seventh decimal moves the point instead of failing.
pub(super) fn parse_ts(ts: &str) -> Option<i64> {
    let (seconds, fraction) = ts.split_once('.').unwrap_or((ts, ""));
    format!("{seconds}{fraction:0<6}").parse().ok()
}

fn micros(ts: &str) -> i64 {
    parse_ts(ts).unwrap_or_else(|| panic!("{ts} is no ts"))
}
