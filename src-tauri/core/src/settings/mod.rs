//! The owner's settings: their defaults, ranges and spellings.

mod channels;
mod clock;
mod crew;
mod crew_keys;
#[cfg(test)]
mod crew_tests;
mod fallbacks;
mod hosts;
mod keys;
mod model;
mod model_key;
mod session_keys;
mod sessions;
mod shortcut;
mod source;
mod team;
#[cfg(test)]
mod tests;
mod triage;
mod typed;
mod working_hours;
mod workspaces;

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Local, NaiveTime, TimeDelta};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

pub use self::channels::ChannelRef;
use self::clock::QuietHours;
pub(crate) use self::clock::Schedule;
pub use self::clock::time_of_day;
pub use self::crew::{Crew, RuntimeKind};
pub use self::hosts::KnownHost;
use self::keys::{KEYS, Key};
pub use self::model::{Endpoint, Model, Price, Provider};
use self::model_key::GivenKey;
pub use self::sessions::{SessionAgent, Sessions, TicketKind};
pub use self::shortcut::{Modifier, Shortcut, ShortcutKey};
pub(crate) use self::source::{is_loopback, path as absolute_path, user_id};
pub use self::team::Teammate;
pub(crate) use self::triage::pattern;
pub use self::triage::{EncoderSource, Triage};
pub use self::typed::span;
pub(crate) use self::typed::yes_or_no;
use self::working_hours::WorkingHours;
pub use self::workspaces::DEFAULT_WORKSPACE;
use crate::error::{Code, Error, Result};
use crate::item::words;
use crate::key::ChannelId;
use crate::time::Time;

/// Far above 200 pasted links, the longest value that makes sense.
const MAX_VALUE_BYTES: usize = 64 * 1024;
/// A deadline is near for this long, or for the last quarter of a shorter wait.
const WARNING: TimeDelta = TimeDelta::minutes(30);

#[derive(Debug, Clone)]
pub struct Settings {
    /// That of the workspace which needs no name.
    pub connection: Connection,
    pub(crate) others: Vec<Connection>,
    pub crew: Crew,
    pub triage: Triage,
    pub sessions: Sessions,
    pub mentions_anywhere: bool,
    /// 0 keeps everything.
    pub retention_days: u32,
    pub poll_interval_secs: u32,
    pub backfill_hours: u32,
    pub recheck_days: u32,
    pub recheck_max_per_cycle: u32,
    pub paused: bool,
    pub notify: Vec<NoticeKind>,
    pub digest_destination: DigestDestination,
    pub shortcut: Option<Shortcut>,
    pub(crate) answer_within: TimeDelta,
    pub(crate) answer_within_by_channel: Vec<(ChannelRef, TimeDelta)>,
    pub(crate) working_hours: Option<WorkingHours>,
    pub(crate) round_the_clock_channels: Vec<ChannelRef>,
    /// Empty where anybody's answer counts.
    pub team: Vec<Teammate>,
    pub(crate) quiet_hours: Option<QuietHours>,
    pub(crate) digest_schedule: Option<Schedule>,
    /// The keys that the owner set. They keep their value if a later version's default differs.
    pub(crate) chosen: BTreeSet<&'static str>,
    pub(crate) foreign: Foreign,
}

/// One way into one workspace, and what to watch there.
#[derive(Debug, Clone)]
pub struct Connection {
    /// The owner's name for the workspace.
    pub name: String,
    pub slack_mcp_command: Option<String>,
    pub slack_mcp_args: Vec<String>,
    pub slack_mcp_env: BTreeMap<String, SecretString>,
    pub slack_mcp_url: Option<String>,
    pub slack_mcp_key: Option<SecretString>,
    pub slacrawl_db: Option<String>,
    pub slack_token: Option<SecretString>,
    pub slack_cookie: Option<SecretString>,
    pub slack_app_token: Option<SecretString>,
    /// With no slash at its end, like `workspace_url`.
    pub slack_api_url: String,
    pub channels: Vec<ChannelRef>,
    pub workspace_url: Option<String>,
    pub slack_user_id: Option<String>,
    pub slack_login: Option<String>,
}

words!(NoticeKind {
    /// A session waits for an answer.
    Card = "card",
    Urgent = "urgent",
    Mention = "mention",
    Overdue = "overdue",
    Deadline = "deadline",
    Promise = "promise",
    /// A watch has a hit or a report, or has failed.
    Watch = "watch",
    Digest = "digest",
    Login = "login",
});

/// When an answer is due.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Deadline {
    /// From here on it is worth a notice.
    pub near: Time,
    pub due: Time,
}

words!(DigestDestination { Dashboard = "dashboard", SelfDm = "self_dm" });

/// One setting as the owner sees it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Setting {
    pub key: String,
    /// A number, a boolean, a string or a list of strings. A secret is masked, or `""` if unset.
    pub value: serde_json::Value,
    pub default: serde_json::Value,
    pub secret: bool,
    /// What it means and what it takes, in a sentence or two.
    pub help: String,
}

/// What another version of the app stored and this one cannot use. It is written back untouched.
#[derive(Clone, Default)]
pub(crate) struct Foreign(Map<String, Value>);

impl std::fmt::Debug for Foreign {
    /// Any of the values may be a secret.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.0.keys()).finish()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            connection: Connection::default(),
            others: Vec::new(),
            crew: Crew::default(),
            triage: Triage::default(),
            sessions: Sessions::default(),
            mentions_anywhere: true,
            retention_days: 0,
            poll_interval_secs: 300,
            backfill_hours: 24,
            recheck_days: 7,
            recheck_max_per_cycle: 20,
            paused: false,
            notify: NoticeKind::ALL.to_vec(),
            digest_destination: DigestDestination::Dashboard,
            shortcut: Some(Shortcut::default()),
            answer_within: TimeDelta::hours(4),
            answer_within_by_channel: Vec::new(),
            working_hours: None,
            round_the_clock_channels: Vec::new(),
            team: Vec::new(),
            quiet_hours: None,
            digest_schedule: Some(Schedule::default()),
            chosen: BTreeSet::new(),
            foreign: Foreign::default(),
        }
    }
}

impl Default for Connection {
    fn default() -> Self {
        Self {
            name: DEFAULT_WORKSPACE.into(),
            slack_mcp_url: None,
            slack_mcp_key: None,
            slacrawl_db: None,
            slack_mcp_command: None,
            slack_mcp_args: Vec::new(),
            slack_mcp_env: BTreeMap::new(),
            slack_token: None,
            slack_cookie: None,
            slack_app_token: None,
            slack_api_url: "https://slack.com/api".into(),
            channels: Vec::new(),
            workspace_url: None,
            slack_user_id: None,
            slack_login: None,
        }
    }
}

impl Settings {
    /// Checks a value as a person typed it, and takes it.
    pub fn set(&mut self, key: &str, typed: &str) -> Result<()> {
        let key = Key::named(key)?;
        let refused = |cause: &str| {
            Error::new(Code::BadSetting, format!("Cannot set {}: {cause}.", key.name), key.takes)
        };
        if typed.len() > MAX_VALUE_BYTES {
            return Err(refused("the value is longer than 64 KB"));
        }
        let (whole, typed) = (typed.trim_start_matches('\u{feff}'), typed::bare(typed));
        if !key.is_secret() && source::is_slack_credential(typed) {
            return Err(refused("that is a Slack credential, which this setting would show"));
        }
        let restore = if key.empty_is_none {
            typed.eq_ignore_ascii_case("default")
        } else {
            typed.is_empty()
        };
        if restore {
            let default = as_typed(&(key.get)(&Self::default()));
            (key.set)(self, &default).map_err(|cause| refused(&cause))?;
            self.chosen.remove(key.name);
        } else {
            let typed = if key.is_prose { whole } else { typed };
            (key.set)(self, typed).map_err(|cause| refused(&cause))?;
            self.chosen.insert(key.name);
        }
        self.foreign.0.remove(key.name);
        self.crew.settle_key();
        Ok(())
    }

    pub fn get(&self, key: &str) -> Result<Setting> {
        Ok(self.describe(Key::named(key)?))
    }

    pub fn list(&self) -> Vec<Setting> {
        KEYS.iter().map(|key| self.describe(key)).collect()
    }

    /// How long a question in this channel may wait before it is overdue.
    pub fn answer_within(&self, channel: &ChannelId, name: &str) -> TimeDelta {
        let own = self.answer_within_by_channel.iter().find(|(named, _)| named.is(channel, name));
        own.map_or(self.answer_within, |(_, span)| *span)
    }

    /// For a wait that began at `since` in this channel.
    pub fn deadline(&self, channel: &ChannelId, name: &str, since: Time) -> Deadline {
        let allowed = self.answer_within(channel, name);
        let never_rests = self.round_the_clock_channels.iter().any(|it| it.is(channel, name));
        let after = |span| match self.working_hours.as_ref().filter(|_| !never_rests) {
            Some(hours) => hours.after(since, span, &Local),
            None => since + span,
        };
        Deadline { near: after(allowed - WARNING.min(allowed / 4)), due: after(allowed) }
    }

    /// Compares all that [`Self::deadline`] reads.
    pub(crate) fn has_the_deadlines_of(&self, other: &Self) -> bool {
        self.answer_within == other.answer_within
            && self.answer_within_by_channel == other.answer_within_by_channel
            && self.working_hours == other.working_hours
            && self.round_the_clock_channels == other.round_the_clock_channels
    }

    pub fn is_quiet_at(&self, local: NaiveTime) -> bool {
        self.quiet_hours.is_some_and(|hours| hours.contain(local))
    }

    /// The first moment after `after` that the digest's schedule names, in the local time zone.
    pub fn next_digest(&self, after: Time) -> Option<Time> {
        self.digest_schedule.as_ref()?.next(after, &Local)
    }

    fn describe(&self, key: &Key) -> Setting {
        Setting {
            key: key.name.into(),
            value: key.masked.unwrap_or(key.get)(self),
            default: (key.get)(&Self::default()),
            secret: key.is_secret(),
            help: format!("{} {}", key.means, key.takes),
        }
    }

    /// What the vault seals: only what the owner set, with secrets in the clear.
    pub(crate) fn to_stored(&self) -> Map<String, Value> {
        let defaults = Self::default();
        let mut stored = self.foreign.0.clone();
        for key in KEYS.iter() {
            let value = (key.get)(self);
            if self.chosen.contains(key.name) || value != (key.get)(&defaults) {
                stored.insert(key.name.into(), value);
            }
        }
        self.crew.given_key.store_host(&mut stored);
        self.store_others(&mut stored);
        stored
    }

    pub(crate) fn from_stored(mut stored: Map<String, Value>) -> Self {
        let mut settings = Self::default();
        settings.load_others(&mut stored);
        let key_host = GivenKey::take_host(&mut stored);
        for (key, value) in stored {
            let known = KEYS.iter().find(|known| known.name == key);
            match known.filter(|known| (known.set)(&mut settings, &as_typed(&value)).is_ok()) {
                Some(known) => {
                    settings.chosen.insert(known.name);
                }
                None => {
                    tracing::warn!(key, "a stored setting is not one that this version can use");
                    settings.foreign.0.insert(key, value);
                }
            }
        }
        settings.crew.restore_key(key_host);
        settings
    }
}

impl Connection {
    pub fn has_source(&self) -> bool {
        let others = [&self.slack_mcp_command, &self.slack_mcp_url, &self.slacrawl_db];
        self.slack_token.is_some() || others.iter().any(|setting| setting.is_some())
    }

    pub fn can_poll(&self) -> bool {
        self.has_source() && !self.channels.is_empty()
    }

    /// Live events add to a token's polls, and to no other source's.
    pub(crate) fn app_token(&self) -> Option<&SecretString> {
        self.slack_token.as_ref().and(self.slack_app_token.as_ref())
    }

    /// Whether all but the channels is the same, so that a running source can be kept.
    pub fn same_source(&self, other: &Self) -> bool {
        self.source() == other.source()
    }

    fn source(&self) -> impl PartialEq {
        // Every field is named, so that a new one cannot be forgotten here.
        let Self {
            name: _,
            slack_mcp_url,
            slack_mcp_key,
            slacrawl_db,
            slack_mcp_command,
            slack_mcp_args,
            slack_mcp_env,
            slack_token,
            slack_cookie,
            slack_app_token: _,
            slack_api_url,
            channels: _,
            workspace_url,
            slack_user_id,
            slack_login,
        } = self;
        let env: Vec<_> =
            slack_mcp_env.iter().map(|(name, value)| (name, value.expose_secret())).collect();
        (
            (slack_mcp_command, slack_mcp_args, env, slack_mcp_url, slacrawl_db),
            [slack_token, slack_cookie, slack_mcp_key]
                .map(|secret| secret.as_ref().map(|it| it.expose_secret())),
            (slack_api_url, workspace_url, slack_user_id, slack_login),
        )
    }
}

fn as_typed(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
