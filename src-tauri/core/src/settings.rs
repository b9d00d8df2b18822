//! The owner's settings: their defaults, ranges and spellings.

use std::collections::BTreeMap;

use chrono::{NaiveTime, TimeDelta};
use secrecy::SecretString;
use serde::Serialize;
use ts_rs::TS;

use crate::error::Result;
use crate::item::words;
use crate::key::ChannelId;
use crate::time::Time;

#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub connection: Connection,
    pub poll_interval_secs: u32,
    pub backfill_hours: u32,
    pub recheck_days: u32,
    pub recheck_max_per_cycle: u32,
    pub paused: bool,
    pub notify: Vec<NoticeKind>,
    pub digest_destination: DigestDestination,
}

/// One way into one workspace, and what to watch there.
#[derive(Debug, Clone, Default)]
pub struct Connection {
    pub slack_mcp_command: Option<String>,
    pub slack_mcp_args: Vec<String>,
    pub slack_mcp_env: BTreeMap<String, SecretString>,
    pub slack_token: Option<SecretString>,
    pub slack_cookie: Option<SecretString>,
    pub slack_api_url: String,
    pub channels: Vec<ChannelRef>,
    pub workspace_url: Option<String>,
    pub slack_user_id: Option<String>,
    pub slack_login: Option<String>,
}

/// A channel as the owner named it. A pasted link has become its id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ChannelRef {
    Id(ChannelId),
    /// Lower case, without the `#`.
    Name(String),
}

words!(NoticeKind {
    Urgent = "urgent",
    Mention = "mention",
    Overdue = "overdue",
    Digest = "digest",
    Login = "login",
});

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

impl Settings {
    /// Checks a value as a person typed it, and takes it.
    pub fn set(&mut self, _key: &str, _typed: &str) -> Result<()> {
        Ok(())
    }

    pub fn get(&self, _key: &str) -> Result<Setting> {
        todo!()
    }

    pub fn list(&self) -> Vec<Setting> {
        Vec::new()
    }

    /// How long a question in this channel may wait before it is overdue.
    pub fn answer_within(&self, _channel: &ChannelId, _name: &str) -> TimeDelta {
        TimeDelta::hours(4)
    }

    pub fn is_quiet_at(&self, _local: NaiveTime) -> bool {
        false
    }

    /// The first moment after `after` that the digest's schedule names, in the local time zone.
    pub fn next_digest(&self, _after: Time) -> Option<Time> {
        None
    }
}

#[allow(clippy::derivable_impls)]
impl Default for DigestDestination {
    fn default() -> Self {
        Self::Dashboard
    }
}
