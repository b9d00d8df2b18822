//! The Board, lists of items and one item's detail.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{DigestEntry, EarlierAnswer, FixBatch, Said, Skip, Waiter};
use crate::error::Error;
use crate::findings::Findings;
use crate::item::{Category, Item, Judge, Priority, SendState, Status};
use crate::key::ItemKey;
use crate::message::File;
use crate::mrkdwn::Node;
use crate::needs::{Group, Needs};
use crate::run::Work;
use crate::session::{Fix, Session};
use crate::time::{SlackTs, Time};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Board {
    /// One sentence on where things stand.
    pub today: String,
    /// The Lead's own, if it is of today.
    pub lead_today: Option<Said>,
    /// The digest's first three items.
    pub picks: Vec<DigestEntry>,
    pub needs: Needs,
    /// Those that are not empty. All but Looks resolved hold their first 100 rows only.
    pub folds: Vec<Group>,
    /// The N of "Ask Lead (5 of N waiting)".
    pub waiting_for_lead: u32,
    /// The N of "Re-analyze N stale": the Lead's drafts and the fixes that have been overtaken.
    pub stale_drafts: u32,
    /// Fixes in flight: the sessions that are under way or have an open PR, newest first.
    pub fixes: Vec<Session>,
    pub batches: Vec<FixBatch>,
    pub skips: Vec<Skip>,
}

/// Lists are alternatives; an empty one lets everything through.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    /// Words to find in the message or its replies, and operators such as `from:ana`. Quotes make
    /// a phrase.
    pub search: String,
    pub status: Vec<Status>,
    pub category: Vec<Category>,
    pub priority: Vec<Priority>,
    /// Ids, names or links.
    pub channel: Vec<String>,
    pub needs_me: bool,
    /// The owner's name for it, Slack's, its address or its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub workspace: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct ItemsRequest {
    pub filter: Filter,
    /// `next` of the page before.
    pub after: Option<ItemKey>,
    /// At most 1,000.
    pub limit: u32,
}

/// Newest first, or in the order of meaning for a search with the encoder.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ItemsPage {
    pub items: Vec<Item>,
    pub next: Option<ItemKey>,
}

/// Of the items that pass a filter.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct Counts {
    pub total: u32,
    pub open: u32,
    pub resolved: u32,
    pub noise: u32,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct KeyRequest {
    pub key: ItemKey,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Detail {
    #[serde(flatten)]
    pub item: Item,
    pub message: Post,
    /// Oldest first.
    pub replies: Vec<Post>,
    /// When the replies were last known to be Slack's; none for an archive's item.
    pub thread_checked_at: Option<Time>,
    /// Slack has replies that are not read yet.
    pub thread_behind: bool,
    pub as_of: Option<Time>,
    /// The message that makes it look resolved.
    pub resolved_by: Option<SlackTs>,
    /// Why it is on the Board, if it is.
    pub board_reason: Option<String>,
    /// The other reports of its cluster, newest first.
    pub repeats: Vec<Item>,
    /// Reports outside its cluster that the encoder finds close, for the owner to merge or leave.
    pub perhaps_repeats: Vec<Item>,
    /// What only adds to those reports or to this one, newest first.
    #[ts(as = "Option<Vec<Item>>", optional)]
    pub notes: Vec<Item>,
    /// The report that this item only adds to.
    #[ts(optional = nullable)]
    pub follows: Option<ItemKey>,
    /// Everyone who waits on its cluster or its merged fix, longest first.
    #[ts(as = "Option<Vec<Waiter>>", optional)]
    pub waiting: Vec<Waiter>,
    #[ts(optional = nullable)]
    pub earlier_answer: Option<EarlierAnswer>,
    pub draft: String,
    /// Who last wrote in the draft, and when.
    pub draft_by: Option<Judge>,
    pub draft_at: Option<Time>,
    /// The replies that came after the draft, and make it stale.
    pub stale_replies: Vec<SlackTs>,
    pub findings: Findings,
    pub work: Option<Work>,
    /// Of its latest session.
    pub fix: Option<Fix>,
    /// Its hand-off has not been dispatched.
    pub is_ready: bool,
    /// From Dispatch all fixes.
    pub is_excluded: bool,
    /// Its channel is never sent to a model.
    pub withheld: bool,
    /// Those set for its channel, as `owner/name`.
    pub repositories: Vec<String>,
    pub last_send: Option<Sending>,
    /// Why Send to thread is not on offer, if it is not.
    pub cannot_send: Option<Error>,
    /// What to know before sending, such as that the reply will carry a bot's name.
    pub send_note: Option<String>,
    /// Why its images and recordings cannot be fetched, if they cannot.
    pub cannot_show_files: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Post {
    pub ts: SlackTs,
    pub posted_at: Time,
    pub user: String,
    pub user_name: String,
    pub is_bot: bool,
    pub by_owner: bool,
    /// Redacted, in Slack's markup.
    pub text: String,
    pub plain_text: String,
    pub markup: Vec<Node>,
    pub edited: bool,
    pub deleted: bool,
    pub reactions: Vec<ReactionCount>,
    pub files: Vec<File>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ReactionCount {
    pub name: String,
    pub glyph: Option<String>,
    pub count: u32,
}

/// One attempt to Send to thread.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Sending {
    pub state: SendState,
    pub at: Time,
    /// The reply's, once it is known.
    pub ts: Option<SlackTs>,
    pub permalink: Option<String>,
    pub problem: Option<Error>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct AttachmentRequest {
    pub key: ItemKey,
    /// The id of a file in that item's thread.
    pub file: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Attachment {
    pub mimetype: String,
    pub base64: String,
}
