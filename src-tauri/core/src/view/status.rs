//! How the app is doing, and what it tells the shell around it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CrewStatus, Grant, ImportProgress, LiveStatus, SessionsStatus};
use crate::error::{Code, Error};
use crate::item::words;
use crate::key::{ChannelId, ItemKey};
use crate::needs::Row;
use crate::settings::{NoticeKind, Shortcut};
use crate::slack::{Capabilities, Preset, SourceKind};
use crate::time::Time;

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
    Card { session: i64, card: i64 },
    Digest,
    Report { id: i64 },
    Grants,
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
    /// The Poller, then the agents if a runtime is set.
    pub crew: Vec<Member>,
    pub agents: CrewStatus,
    pub sessions: SessionsStatus,
    /// Those that hold.
    pub grants: Vec<Grant>,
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
    /// The source is a copy of Slack, and it is out of date.
    Stale = "stale",
    /// The last poll left a channel unread.
    Failing = "failing",
    KeychainWaiting = "keychain_waiting",
    KeychainLocked = "keychain_locked",
    KeychainAbsent = "keychain_absent",
    VaultUnreadable = "vault_unreadable",
    LedgerDamaged = "ledger_damaged",
    LedgerSetAside = "ledger_set_aside",
});

impl State {
    pub fn is_problem(self) -> bool {
        use State::{NoChannels, NotConnected, Paused, Running, Starting};
        !matches!(self, NotConnected | NoChannels | Starting | Running | Paused)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ConnectionStatus {
    /// The owner's name for the workspace, by which calls and `--workspace` name it.
    pub name: String,
    pub state: State,
    /// While it is catching up, the moment up to which all of its channels are complete.
    pub behind_since: Option<Time>,
    /// Mentions outside the watched channels are found up to here; none where they are not sought.
    pub mentions_checked_at: Option<Time>,
    pub mentions_problem: Option<Error>,
    pub source: SourceKind,
    pub workspace_name: Option<String>,
    pub workspace_url: Option<String>,
    /// None where the source cannot tell and `slack_user_id` is unset: mentions then go unseen.
    pub user_id: Option<String>,
    pub user_name: Option<String>,
    /// None until the source has answered once.
    pub capabilities: Option<Capabilities>,
    pub missing_scopes: Vec<String>,
    /// None with no app-level token.
    pub live: Option<LiveStatus>,
    pub problem: Option<Error>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct Coverage {
    /// None for a name that no channel was found for.
    pub channel: Option<ChannelId>,
    pub name: String,
    /// As it is written: `#help`, or `@Ana` for a DM.
    pub label: String,
    pub workspace: Option<String>,
    pub watched: bool,
    pub items: u32,
    /// Nothing is missing between these two moments.
    pub complete_from: Option<Time>,
    pub complete_until: Option<Time>,
    pub gaps: Vec<Gap>,
    /// Every thread that has a row on the Board was compared with Slack at this moment or later.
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
    /// None also while the owner's settings cannot be read.
    #[serde(skip)]
    pub shortcut: Option<Shortcut>,
    /// The first five rows that count.
    pub rows: Vec<Row>,
    pub grants: Vec<Grant>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct About {
    pub version: String,
    /// The folder that holds the files.
    pub home: String,
    /// Slack's create-app page, with our manifest filled in.
    pub create_app_url: String,
    pub presets: Vec<Preset>,
}

/// One finding of `doctor`.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Check {
    /// What was checked, with no name of a workspace, a channel or a repository.
    #[serde(skip)]
    pub(crate) part: &'static str,
    pub name: String,
    pub ok: bool,
    pub message: String,
    pub code: Option<Code>,
    /// How to mend it.
    pub hint: Option<String>,
}
