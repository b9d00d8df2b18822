//! Requests and responses.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::Error;
use crate::item::{Action, Category, Item, Priority, Status, words};
use crate::key::{ChannelId, ItemKey};
use crate::message::{ChannelKind, File};
use crate::mrkdwn::Node;
use crate::needs::{Group, Needs};
use crate::settings::{DigestDestination, NoticeKind};
use crate::slack::{Capabilities, SourceKind};
use crate::time::{SlackTs, Time};

/// What the engine tells the shell around it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(rename = "RadarEvent")]
pub enum Event {
    /// Something on show may be out of date.
    Changed,
    /// Show this as a notification. It comes once, already folded and past quiet hours.
    Notice(Notice),
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Notice {
    pub kind: NoticeKind,
    /// Plain text, like `body`.
    pub title: String,
    pub body: String,
    /// Where a click leads.
    pub target: Target,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Target {
    Board,
    Item { key: ItemKey },
    Digest,
    Settings,
}

/// How the app is doing as a whole.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Overview {
    pub state: State,
    /// Such as "Watching 4 channels · running".
    pub line: String,
    /// What is wrong, where `state` is a problem.
    pub problem: Option<Error>,
    /// Nothing is set and nothing is stored: offer the three ways in.
    pub first_run: bool,
    /// The sample workspace is on show in place of the owner's ledger.
    pub sample: bool,
    pub paused: bool,
    pub polling: bool,
    pub connections: Vec<ConnectionStatus>,
    pub last_poll_at: Option<Time>,
    pub next_poll_at: Option<Time>,
    pub next_digest_at: Option<Time>,
    /// Every watched channel is read up to a recent poll, so an empty Board can be believed.
    pub complete: bool,
    /// Watched channels first, then those known from archives.
    pub coverage: Vec<Coverage>,
    pub crew: Vec<Member>,
    /// An import that this process is running.
    pub importing: Option<ImportProgress>,
    pub item_count: u32,
}

words!(State {
    /// No source is set. The ledger may still hold an archive.
    NotConnected = "not_connected",
    /// Connected, with no channel picked.
    NoChannels = "no_channels",
    /// Set up, and the first poll is not over.
    Starting = "starting",
    Running = "running",
    Paused = "paused",
    SignedOut = "signed_out",
    Offline = "offline",
    RateLimited = "rate_limited",
    ServerMissing = "server_missing",
    /// The last poll left a channel unread.
    Failing = "failing",
    KeychainWaiting = "keychain_waiting",
    KeychainLocked = "keychain_locked",
    KeychainAbsent = "keychain_absent",
    VaultUnreadable = "vault_unreadable",
});

impl State {
    pub fn is_problem(self) -> bool {
        use State::{NoChannels, NotConnected, Paused, Running, Starting};
        !matches!(self, NotConnected | NoChannels | Starting | Running | Paused)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ConnectionStatus {
    pub source: SourceKind,
    pub workspace_name: Option<String>,
    pub workspace_url: Option<String>,
    /// None where the source cannot tell and `slack_user_id` is unset: mentions then go unseen.
    pub user_id: Option<String>,
    pub user_name: Option<String>,
    /// None until the source has answered once.
    pub capabilities: Option<Capabilities>,
    pub missing_scopes: Vec<String>,
    pub problem: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Coverage {
    /// None for a name that no channel was found for.
    pub channel: Option<ChannelId>,
    pub name: String,
    pub watched: bool,
    pub items: u32,
    /// Nothing is missing between these two moments.
    pub complete_from: Option<Time>,
    pub complete_until: Option<Time>,
    pub gaps: Vec<Gap>,
    /// When recent threads were last compared with Slack.
    pub threads_checked_at: Option<Time>,
    /// Threads known to have replies that are not read yet.
    pub threads_behind: u32,
    pub problem: Option<Error>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Gap {
    pub from: Time,
    pub until: Time,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Member {
    pub id: String,
    pub name: String,
    /// Its job, in a sentence.
    pub role: String,
    pub working: bool,
    /// What it is doing now, such as "Reading #support" or "Waiting for the next poll".
    pub doing: String,
    pub last_run_at: Option<Time>,
    /// What it last did, such as "3 new items, 5 replies".
    pub last_run: Option<String>,
}

/// What the tray shows: always the owner's own ledger, never the sample.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Glance {
    pub state: State,
    pub line: String,
    pub paused: bool,
    /// A source and channels are set, so Poll now and Pause mean something.
    pub can_poll: bool,
    pub count: u32,
    /// The first five rows that count.
    pub rows: Vec<crate::needs::Row>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Board {
    /// One sentence on where things stand.
    pub today: String,
    /// The digest's first three items.
    pub picks: Vec<DigestEntry>,
    pub needs: Needs,
    /// Those that are not empty. All but Looks resolved hold their first 100 rows only.
    pub folds: Vec<Group>,
}

/// Lists are alternatives; an empty one lets everything through.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    /// Words to find in the message or its replies; quotes make a phrase.
    pub search: String,
    pub status: Vec<Status>,
    pub category: Vec<Category>,
    pub priority: Vec<Priority>,
    /// Ids, names or links.
    pub channel: Vec<String>,
    pub needs_me: bool,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct ItemsRequest {
    pub filter: Filter,
    /// `next` of the page before.
    pub after: Option<ItemKey>,
    /// At most 1,000.
    pub limit: u32,
}

/// Newest first.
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
    /// The rest of its cluster, newest first.
    pub repeats: Vec<Item>,
    pub draft: String,
    pub last_send: Option<Sending>,
    /// Why Send to thread is not on offer, if it is not.
    pub cannot_send: Option<Error>,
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
    pub permalink: Option<String>,
    pub problem: Option<Error>,
}

words!(SendState { Sending = "sending", Sent = "sent", Failed = "failed", Unknown = "unknown" });

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ActRequest {
    pub keys: Vec<ItemKey>,
    pub action: Action,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct LabelRequest {
    pub keys: Vec<ItemKey>,
    pub category: Option<Category>,
    pub priority: Option<Priority>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Acted {
    pub keys: Vec<ItemKey>,
    /// Give this to `undo`.
    pub undo: i64,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct UndoRequest {
    /// None for the latest act that is not undone yet.
    pub undo: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Undone {
    pub keys: Vec<ItemKey>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct DraftRequest {
    pub key: ItemKey,
    /// Empty to drop the draft.
    pub text: String,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct SendRequest {
    pub key: ItemKey,
    /// At most 4,000 characters.
    pub text: String,
    /// The newest message that the owner had on screen. None: all that the ledger holds.
    pub seen_until: Option<SlackTs>,
}

/// Every other outcome is an error, and keeps the text as the draft.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Sent {
    Sent {
        ts: Option<SlackTs>,
        permalink: Option<String>,
    },
    /// Nothing went out: the thread has these new replies. Send again once they are read.
    UnseenReplies {
        replies: Vec<Post>,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct PollReport {
    pub channels_read: u32,
    pub new_items: u32,
    pub new_replies: u32,
    pub edited: u32,
    pub deleted: u32,
    pub reopened: u32,
    pub threads_read: u32,
    /// Threads with new replies that are left for the next cycle.
    pub threads_behind: u32,
    /// Empty after a good poll.
    pub failures: Vec<Failure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Failure {
    /// A channel's name; none where the whole source failed.
    pub channel: Option<String>,
    pub error: Error,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ImportRequest {
    pub path: std::path::PathBuf,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, TS)]
pub struct ImportProgress {
    pub files_done: u32,
    pub files: u32,
    pub messages: u32,
}

/// `stored`, `known` and the `skipped` counts add up to `messages`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct ImportReport {
    pub channels: u32,
    pub messages: u32,
    pub stored: u32,
    /// In the ledger already.
    pub known: u32,
    pub skipped: Vec<Skipped>,
    pub new_items: u32,
    pub new_replies: u32,
    /// Files that could not be read. The rest is imported.
    pub unreadable: Vec<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Skipped {
    pub why: String,
    pub count: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Digest {
    pub title: String,
    pub headline: String,
    /// Lines of figures, such as "Open: 12 (1 p0, 3 p1)".
    pub figures: Vec<String>,
    /// At most ten.
    pub entries: Vec<DigestEntry>,
    /// All of it in Slack's markup, as the DM has it.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct DigestEntry {
    pub key: ItemKey,
    pub priority: Priority,
    pub category: Category,
    pub summary: String,
    pub channel_name: String,
    pub permalink: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Delivered {
    pub destination: DigestDestination,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ActivityRequest {
    /// The `id` of the last entry of the page before.
    pub before: Option<i64>,
    pub limit: u32,
}

/// One line of the work log.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Activity {
    pub id: i64,
    pub at: Time,
    pub kind: ActivityKind,
    pub text: String,
    pub failed: bool,
    pub key: Option<ItemKey>,
}

words!(ActivityKind {
    Poll = "poll",
    Login = "login",
    Import = "import",
    Send = "send",
    Digest = "digest",
    Settings = "settings",
});

/// Values as a person types them, by key. All are taken, or none. `""` restores the default,
/// except where empty means none (`digest_schedule`, `notify`).
#[derive(Debug, Clone, Deserialize, TS)]
pub struct ChangeSettingsRequest {
    pub values: std::collections::BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ChannelChoice {
    pub id: ChannelId,
    pub name: String,
    pub kind: ChannelKind,
    pub watched: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct SampleRequest {
    pub show: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct About {
    pub version: String,
    /// The folder that holds the files.
    pub home: String,
    /// Slack's create-app page, with our manifest filled in.
    pub create_app_url: String,
}

/// One finding of `doctor`.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Check {
    pub name: String,
    pub ok: bool,
    pub message: String,
    pub code: Option<crate::error::Code>,
    /// How to mend it.
    pub hint: Option<String>,
}
