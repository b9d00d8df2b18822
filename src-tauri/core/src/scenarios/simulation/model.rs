//! What is true in Slack. It remembers what was deleted, so that the checks can tell.

use std::collections::BTreeMap;

use crate::key::{ChannelId, ItemKey};
use crate::message::{Kind, Message};
use crate::redact::{Redacted, redact};
use crate::time::SlackTs;

pub const OWNER: &str = "U0OWNER";

#[derive(Default)]
pub struct Model {
    pub channels: BTreeMap<ChannelId, BTreeMap<SlackTs, Thread>>,
}

pub struct Thread {
    pub top: Said,
    pub replies: BTreeMap<SlackTs, Said>,
}

pub struct Said {
    pub user: &'static str,
    pub text: Redacted,
    pub form: Form,
    pub edited: Option<SlackTs>,
    pub deleted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// A reply that is also in the channel's history.
    Broadcast,
    Join,
    /// A reply that the app posted.
    Sent,
}

impl Said {
    pub fn new(user: &'static str, text: &str, form: Form) -> Self {
        Self { user, text: redact(text), form, edited: None, deleted: false }
    }

    pub fn message(&self, ts: SlackTs, reply_to: Option<SlackTs>) -> Message {
        let (kind, user, text) = match self.form {
            _ if self.deleted => (Kind::Tombstone, "USLACKBOT", Redacted::default()),
            Form::Join => (Kind::Event, self.user, self.text.clone()),
            _ => (Kind::Post, self.user, self.text.clone()),
        };
        Message {
            ts,
            reply_to,
            kind,
            user: user.into(),
            user_name: None,
            is_bot: false,
            text,
            edited: self.edited,
            reply_count: 0,
            latest_reply: None,
            reactions: Vec::new(),
            files: Vec::new(),
        }
    }
}

impl Thread {
    pub fn live_replies(&self) -> impl Iterator<Item = (SlackTs, &Said)> {
        self.replies.iter().filter(|(_, said)| !said.deleted).map(|(ts, said)| (*ts, said))
    }

    /// A deleted parent stays as a tombstone for as long as it has replies.
    pub fn is_gone(&self) -> bool {
        self.top.deleted && self.live_replies().next().is_none()
    }

    /// What the channel's history shows of it.
    pub fn in_history(&self, ts: SlackTs) -> impl Iterator<Item = (SlackTs, &Said)> {
        let top = (!self.is_gone()).then_some((ts, &self.top));
        top.into_iter().chain(self.live_replies().filter(|(_, said)| said.form == Form::Broadcast))
    }

    fn parent(&self, ts: SlackTs, tells_latest: bool) -> Message {
        let count = self.live_replies().count() as u32;
        Message {
            reply_count: if tells_latest { count } else { count.min(1) },
            latest_reply: self.live_replies().last().map(|(ts, _)| ts).filter(|_| tells_latest),
            ..self.top.message(ts, None)
        }
    }
}

impl Model {
    pub fn threads(&self) -> impl Iterator<Item = (ItemKey, &Thread)> {
        self.channels.iter().flat_map(|(channel, threads)| {
            threads.iter().map(|(ts, it)| (ItemKey { channel: channel.clone(), ts: *ts }, it))
        })
    }

    pub fn thread(&mut self, key: &ItemKey) -> &mut Thread {
        self.channels.get_mut(&key.channel).unwrap().get_mut(&key.ts).unwrap()
    }

    pub fn said(&mut self, key: &ItemKey, ts: SlackTs) -> &mut Said {
        let thread = self.thread(key);
        if ts == key.ts { &mut thread.top } else { thread.replies.get_mut(&ts).unwrap() }
    }

    /// Oldest first.
    pub fn history(&self, channel: &ChannelId, tells_latest: bool) -> Vec<Message> {
        let mut all = Vec::new();
        for (&top, thread) in &self.channels[channel] {
            all.extend(thread.in_history(top).map(|(ts, said)| match ts == top {
                true => thread.parent(top, tells_latest),
                false => said.message(ts, Some(top)),
            }));
        }
        all.sort_by_key(|message| message.ts);
        all
    }

    pub fn replies(&self, key: &ItemKey, tells_latest: bool) -> Option<Vec<Message>> {
        let thread = self.channels[&key.channel].get(&key.ts).filter(|it| !it.is_gone())?;
        let replies = thread.live_replies().map(|(ts, said)| said.message(ts, Some(key.ts)));
        Some([thread.parent(key.ts, tells_latest)].into_iter().chain(replies).collect())
    }
}
