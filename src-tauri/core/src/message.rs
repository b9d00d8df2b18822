//! What every source is turned into. All text here is redacted already.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::item::words;
use crate::key::ChannelId;
use crate::redact::Redacted;
use crate::time::SlackTs;

#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    pub ts: SlackTs,
    /// The parent's `ts`, on replies (broadcasts too) and on nothing else.
    pub reply_to: Option<SlackTs>,
    pub kind: Kind,
    /// The author's id, else the bot's, else empty.
    pub user: String,
    /// The author's name, where the message itself carries one.
    pub user_name: Option<Redacted>,
    /// A bot for certain. A person's post through an app has a `bot_id` too, and is not one.
    pub is_bot: bool,
    /// Slack markup, gathered from text, blocks, attachments and file names.
    pub text: Redacted,
    pub edited: Option<SlackTs>,
    /// What the source says of this message's thread.
    pub reply_count: u32,
    pub latest_reply: Option<SlackTs>,
    pub reactions: Vec<Reaction>,
    pub files: Vec<File>,
}

/// Cannot be seen. It begins all that is written under a grant, which no Slack Radar then takes
/// for a person's words.
const AUTOMATIC: char = '\u{2063}';

pub(crate) fn marked_automatic(emoji: &str, markup: &str) -> String {
    // Slack sees a list or a quotation only at the start of a line.
    let gap = if markup.starts_with(['•', '&', '`']) { '\n' } else { ' ' };
    format!("{AUTOMATIC}:{emoji}:{gap}{markup}")
}

pub(crate) fn is_automatic(markup: &str) -> bool {
    markup.starts_with(AUTOMATIC)
}

/// What Slack tells as it happens. It may come late, twice or never.
#[derive(Debug, Clone, PartialEq)]
pub struct LiveEvent {
    pub channel: ChannelId,
    pub what: Happened,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Happened {
    Posted(Message),
    Edited(Message),
    Deleted(SlackTs),
    Reacted { to: SlackTs, user: String, name: String, is_added: bool },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Post,
    /// What stays of a deleted parent whose replies remain.
    Tombstone,
    /// A join, a topic change and the like. It makes no item unless people reply to it.
    Event,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reaction {
    pub name: String,
    pub count: u32,
    /// May be fewer than `count`.
    pub users: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "SlackFile")]
pub struct File {
    pub id: String,
    /// Redacted.
    pub name: String,
    pub mimetype: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Channel {
    pub id: ChannelId,
    /// Without the `#`. Empty for a DM, which goes by `partner`.
    pub name: Redacted,
    pub kind: ChannelKind,
    /// The other person in a DM.
    pub partner: Option<String>,
    pub is_archived: bool,
}

words!(ChannelKind { Public = "public", Private = "private", Dm = "dm", GroupDm = "group_dm" });

impl ChannelKind {
    /// How a channel of this name is written: `#help`, `@Ana` or `@ana, ben`.
    pub fn label(self, name: &str) -> String {
        match (self, name.strip_prefix("mpdm-")) {
            (Self::Public | Self::Private, _) => format!("#{name}"),
            (Self::GroupDm, Some(members)) => {
                let members = members.rsplit_once('-').map_or(members, |(members, _)| members);
                format!("@{}", members.replace("--", ", "))
            }
            _ => format!("@{name}"),
        }
    }
}

/// A user, a bot or a user group.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Person {
    pub id: String,
    pub name: Redacted,
    pub is_bot: bool,
}

/// By the whole name, or a whole word of it. The start of one could be a stranger's.
pub(crate) fn is_called(name: &str, typed: &str) -> bool {
    let (name, typed) = (name.to_lowercase(), typed.trim().trim_start_matches('@').to_lowercase());
    name == typed || name.split([' ', '.']).any(|word| word == typed)
}

/// Whose Slack a source reads, as far as it can tell.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Identity {
    pub team_id: Option<String>,
    pub team_name: Option<Redacted>,
    /// Such as `https://acme.slack.com`.
    pub url: Option<String>,
    pub user_id: Option<String>,
    pub login: Option<String>,
    /// Scopes of our manifest that the token is known to lack.
    pub missing_scopes: Vec<String>,
    /// Where the source is a copy of Slack, the moment that it was last brought up to date.
    pub as_of: Option<crate::time::Time>,
}
