//! Grants, and what writes under them: shared sessions and standing replies.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::Error;
use crate::item::words;
use crate::key::{ChannelId, ItemKey};
use crate::session::Mode;
use crate::time::Time;

words!(GrantKind { Share = "share", Standing = "standing" });

/// The owner's leave to write in one thread or channel without a click each time.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Grant {
    pub id: i64,
    pub kind: GrantKind,
    /// Such as "Session 3 in #help" or "Standing replies in #help".
    pub line: String,
    /// The owner's name for the workspace.
    pub workspace: String,
    pub channel: ChannelId,
    pub channel_label: String,
    /// Of a share, like `permalink`.
    pub thread: Option<ItemKey>,
    pub permalink: Option<String>,
    pub made_at: Time,
    pub expires_at: Time,
    /// The most messages and reactions that it may add.
    pub cap: u32,
    pub used: u32,
    /// Why it holds no longer, such as "It expired."
    pub ended: Option<String>,
    /// Why Slack has not taken its last write, while it is tried again.
    pub problem: Option<Error>,
    pub share: Option<Share>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Share {
    pub session: i64,
    /// Slack's name for it, such as `fox_face`, and the character.
    pub emoji: String,
    pub glyph: String,
    /// Anybody may steer, but for those who are locked out.
    pub open: bool,
    /// Those who may steer while it is not open.
    pub people: Vec<Colleague>,
    /// It reads everyone, and obeys only those who may steer.
    pub observe: bool,
    /// Such as "Open to Ana, Ben · observing".
    pub access_line: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Colleague {
    pub id: String,
    pub name: String,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct GrantsRequest {
    /// With the latest 100 that have ended.
    pub all: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct RevokeRequest {
    /// Null revokes them all.
    pub id: Option<i64>,
}

/// Left out, a share lasts 8 hours and standing replies 7 days, with a cap of 200.
#[derive(Debug, Clone, Copy, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct GrantTerms {
    /// At most 30 days ahead.
    pub expires_at: Option<Time>,
    /// From 1 to 10,000.
    pub cap: Option<u32>,
}

/// By default only the owner steers, and nobody else is read.
#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct AccessChoice {
    pub open: bool,
    /// Names or member ids.
    pub people: Vec<String>,
    pub observe: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ShareRequest {
    /// `#channel`, `@person`, or a thread's link or key. The first two get a new thread.
    pub place: String,
    pub session: SharedSession,
    /// Where there are several, and the place does not tell.
    #[ts(optional)]
    pub workspace: Option<String>,
    #[serde(default)]
    pub access: AccessChoice,
    #[serde(default)]
    pub terms: GrantTerms,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SharedSession {
    /// One that exists. Null is the latest to move.
    Join { id: Option<i64> },
    /// A new one. In a thread that exists, that thread is its report and the task may be empty.
    Start { task: String, repo: Option<String>, mode: Option<Mode> },
    /// The one that was last shared there, in its old thread.
    Resume,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct AccessRequest {
    pub grant: i64,
    pub access: AccessChoice,
}

words!(StandingMode {
    Off = "off",
    /// As `relevant`, but the reply only goes into the item's reply box.
    Draft = "draft",
    Mentioned = "mentioned",
    Relevant = "relevant",
});

/// One watched channel's standing replies.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StandingReplies {
    pub channel: ChannelId,
    pub channel_label: String,
    pub workspace: String,
    /// `off` also once its grant or its trial has ended.
    pub mode: StandingMode,
    /// Such as "Answers when mentioned", "Trial until 7 Jan" or "Off. Its grant expired."
    pub line: String,
    /// While it only shows what it would send. Afterwards it is off.
    pub trial_until: Option<Time>,
    pub hourly_cap: u32,
    pub grant: Option<Grant>,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct StandingRequest {
    /// A watched channel's name, id or link.
    pub channel: String,
    /// `mentioned` and `relevant` make a grant, unless it is a trial. Any earlier grant ends.
    pub mode: StandingMode,
    /// For a week it sends nothing, and keeps what it would have sent.
    #[serde(default)]
    pub trial: bool,
    /// From 1 to 100; by default 10.
    #[ts(optional)]
    pub hourly_cap: Option<u32>,
    #[serde(default)]
    pub terms: GrantTerms,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ResponsesRequest {
    pub channel: Option<String>,
}

words!(ResponseState {
    Waiting = "waiting",
    Writing = "writing",
    Silent = "silent",
    Drafted = "drafted",
    /// It would have been sent.
    Trial = "trial",
    Sent = "sent",
    Failed = "failed",
});

/// What a standing reply made of one or more messages in a thread.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StandingResponse {
    pub id: i64,
    pub key: ItemKey,
    pub channel_label: String,
    pub at: Time,
    pub state: ResponseState,
    /// The last message that called for it, as plain text, and who wrote that.
    pub asked: String,
    pub asked_by: String,
    /// Markdown, one for each message.
    pub texts: Vec<String>,
    /// An emoji's name, where it reacted instead.
    pub reaction: Option<String>,
    /// Why it answered so, was silent or failed.
    pub reason: String,
    pub permalink: Option<String>,
}

/// Of Socket Mode, in a workspace that has an app-level token.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct LiveStatus {
    pub is_connected: bool,
    /// Why not. Polls go on meanwhile.
    pub problem: Option<Error>,
}
