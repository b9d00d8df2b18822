//! An item and the words that describe it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::key::{ChannelId, ItemKey};
use crate::time::{SlackTs, Time};

/// One top-level message with the state of its thread.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Item {
    pub key: ItemKey,
    pub channel: ChannelId,
    /// Without the `#`.
    pub channel_name: String,
    /// As it is written: `#help`, or `@Ana` for a DM.
    pub channel_label: String,
    pub workspace: Option<String>,
    pub ts: SlackTs,
    pub posted_at: Time,
    /// The author's id, or a bot's.
    pub user: String,
    pub user_name: String,
    pub is_bot: bool,
    /// All of the message, redacted, in Slack's markup.
    pub text: String,
    /// The same without markup, and with names in place of ids.
    pub plain_text: String,
    pub deleted: bool,
    pub status: Status,
    pub category: Category,
    pub priority: Priority,
    pub summary: String,
    /// Why the verdict is what it is.
    pub reason: String,
    pub judged_by: Judge,
    pub possibly_resolved: bool,
    /// Why it looks resolved.
    pub resolved_reason: Option<String>,
    pub turn: Turn,
    pub handled: Option<Handled>,
    pub snoozed_until: Option<Time>,
    pub reopened: bool,
    pub reply_count: u32,
    pub last_activity_at: Time,
    pub cluster: Option<i64>,
    pub permalink: Option<String>,
}

/// An enum that is spelled the same in SQL, in JSON and on the command line.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, ts_rs::TS)]
        pub enum $name {
            $($(#[$note])* #[serde(rename = $word)] $variant),+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::error::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let index = $crate::item::position_of(text, &[$($word),+])?;
                Ok(Self::ALL[index])
            }
        }
    };
}
pub(crate) use words;

/// Finds a word whatever its case, and whether a space, `-` or `_` parts it. `bug` finds `bug-report`.
pub(crate) fn position_of(text: &str, words: &[&str]) -> crate::Result<usize> {
    let loose = |word: &str| word.trim().to_lowercase().replace([' ', '_'], "-");
    let exact = words.iter().position(|word| *word == text);
    let whole = exact.or_else(|| words.iter().position(|word| loose(word) == loose(text)));
    let start = || format!("{}-", loose(text));
    whole.or_else(|| words.iter().position(|word| word.starts_with(&start()))).ok_or_else(|| {
        crate::Error::new(
            crate::Code::BadRequest,
            format!("\"{text}\" is not a known value."),
            format!("Use one of: {}.", words.join(", ")),
        )
    })
}

words!(Category {
    BugReport = "bug-report",
    FeatureRequest = "feature-request",
    Question = "question",
    AlreadyAnswered = "already-answered",
    Noise = "noise",
});

words!(
    /// Sorts with the most urgent first.
    Priority { P0 = "p0", P1 = "p1", P2 = "p2", P3 = "p3" }
);

words!(Status {
    New = "new",
    Triaged = "triaged",
    Investigating = "investigating",
    Resolved = "resolved",
    Noise = "noise",
});

impl Status {
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Resolved | Self::Noise)
    }
}

words!(
    /// Who gave a verdict. A later one here outranks an earlier one.
    Judge { Builtin = "builtin", Lead = "lead", Owner = "owner" }
);

words!(
    /// Who owes the next word in a thread.
    Turn { Owner = "owner", Team = "team", Asker = "asker", Nobody = "nobody" }
);

words!(
    /// How a row left the Board. It leaves the item's status alone.
    Handled { Done = "done", Ignored = "ignored", Snoozed = "snoozed", Replied = "replied" }
);

words!(
    /// Why it is the owner's turn.
    Call { Mentioned = "mentioned", WroteBack = "wrote_back" }
);

words!(
    /// Where one Send to thread stands.
    SendState { Sending = "sending", Sent = "sent", Failed = "failed", Unknown = "unknown" }
);

/// What the owner can do to an item without writing to Slack.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action {
    Done,
    Ignore,
    /// A reply that says something new ends it early. With no time, it lasts until the next reply.
    Snooze {
        until: Option<Time>,
    },
    Resolve,
    /// Brings back what is handled, resolved, noise, older, or only looks resolved.
    Reopen,
}
