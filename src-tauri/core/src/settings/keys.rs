//! The table of settings: each one's name, meaning, and way in and out.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::clock::{QuietHours, Schedule};
use super::crew_keys::CREW_KEYS;
use super::session_keys::SESSION_KEYS;
use super::triage::TRIAGE_KEYS;
use super::typed::{self, Parsed, Unit, optional};
use super::working_hours::WorkingHours;
use super::{DigestDestination, NoticeKind, Settings, Shortcut, channels, source, team};
use crate::error::{Code, Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub name: &'static str,
    pub means: &'static str,
    /// The second half of the help, and the remedy for a refused value.
    pub takes: &'static str,
    /// The value in the clear, in a form that `set` takes back.
    pub get: fn(&Settings) -> Value,
    /// Changes nothing if it refuses.
    pub set: fn(&mut Settings, &str) -> Parsed<()>,
    /// What the owner sees of a secret.
    pub masked: Option<fn(&Settings) -> Value>,
    pub empty_is_none: bool,
    /// Kept as typed, with its quotes and spaces.
    pub is_prose: bool,
    /// Each workspace has its own.
    pub of_workspace: bool,
}

impl Key {
    pub fn named(typed: &str) -> Result<&'static Self> {
        let name = typed::bare(typed).to_lowercase().replace(['-', ' ', '.'], "_");
        KEYS.iter().find(|key| key.name == name).ok_or_else(|| {
            let hint = match Self::nearest(&name) {
                Some(key) => format!("Did you mean {}?", key.name),
                None => "`slack-radar config get` lists them all.".into(),
            };
            let message = format!("There is no setting called {}.", typed::quoted(typed));
            Error::new(Code::BadSetting, message, hint)
        })
    }

    pub fn is_secret(&self) -> bool {
        self.masked.is_some()
    }

    fn nearest(name: &str) -> Option<&'static Self> {
        let name: String = name.chars().take(60).collect();
        let likeness = |key: &Self| {
            let is_part = name.len() > 2 && key.name.contains(&name);
            strsim::normalized_damerau_levenshtein(&name, key.name) + f64::from(u8::from(is_part))
        };
        let best = KEYS.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
        (likeness(best) >= 0.5).then_some(best)
    }
}

/// A key whose value is one field.
macro_rules! key {
    (
        $name:literal, $means:literal, $takes:literal,
        $($field:ident).+, get: $get:expr, set: |$typed:ident $(, $old:ident)?| $parse:expr
        $(, masked: $masked:expr)? $(, empty_is_none: $none:literal)? $(,)?
    ) => {
        Key {
            name: $name,
            means: $means,
            takes: $takes,
            get: |settings| $get(&settings.$($field).+),
            set: |settings, $typed| {
                let field = &mut settings.$($field).+;
                $(let $old = &*field;)?
                *field = $parse?;
                Ok(())
            },
            masked: key!(@or None $(, Some($masked))?),
            empty_is_none: key!(@or false $(, $none)?),
            is_prose: false,
            of_workspace: key!(@of_workspace $($field)+),
        }
    };
    (@of_workspace connection $field:ident) => { true };
    (@of_workspace $($field:ident)+) => { false };
    (@or $default:expr) => { $default };
    (@or $default:expr, $given:expr) => { $given };
}

pub(super) use key;

pub(super) static KEYS: LazyLock<Vec<Key>> =
    LazyLock::new(|| [RADAR_KEYS, TRIAGE_KEYS, CREW_KEYS, SESSION_KEYS].concat());

const RADAR_KEYS: &[Key] = &[
    key!(
        "slack_token",
        "Your Slack token. Where one is set, it is the source.",
        "Paste the whole token, which starts with xoxp-, xoxb- or xoxc-.",
        connection.slack_token,
        get: source::reveal,
        set: |typed, old| source::secret(typed, old, source::token),
        masked: |settings| source::mask(&settings.connection.slack_token),
    ),
    key!(
        "slack_cookie",
        "The browser cookie that an xoxc- token needs.",
        "Paste the value of Slack's cookie named d, which starts with xoxd-.",
        connection.slack_cookie,
        get: source::reveal,
        set: |typed, old| source::secret(typed, old, source::cookie),
        masked: |settings| source::mask(&settings.connection.slack_cookie),
    ),
    key!(
        "slack_app_token",
        "An app-level token, with which messages arrive as they happen.",
        "Paste the whole token, which starts with xapp- and has the scope connections:write.",
        connection.slack_app_token,
        get: source::reveal,
        set: |typed, old| source::secret(typed, old, source::app_token),
        masked: |settings| source::mask(&settings.connection.slack_app_token),
    ),
    key!(
        "slack_api_url",
        "Where the token is sent.",
        "Give an https address, or an http one on this machine's loopback.",
        connection.slack_api_url,
        get: plain,
        set: |typed| source::api_url(typed),
    ),
    key!(
        "slack_mcp_command",
        "Your Slack MCP server, which is never run through a shell.",
        "Give one executable's name or path; its arguments go in slack_mcp_args.",
        connection.slack_mcp_command,
        get: text,
        set: |typed| optional(typed, source::command),
    ),
    key!(
        "slack_mcp_args",
        "The MCP server's arguments.",
        "Give a JSON list, such as [\"--transport\", \"stdio\"].",
        connection.slack_mcp_args,
        get: plain,
        set: |typed, old| source::arguments(typed, old),
    ),
    key!(
        "slack_mcp_env",
        "The MCP server's environment variables.",
        "Give a JSON object, such as {\"NAME\": \"value\"}, or one NAME=value a line.",
        connection.slack_mcp_env,
        get: source::reveal_environment,
        set: |typed, old| source::environment(typed, old),
        masked: |settings| source::mask_environment(&settings.connection.slack_mcp_env),
    ),
    key!(
        "slack_mcp_url",
        "The address of an MCP server that speaks Streamable HTTP, used where no command is set.",
        "Give an https address, or an http one on this machine's loopback.",
        connection.slack_mcp_url,
        get: text,
        set: |typed| optional(typed, source::mcp_url),
    ),
    key!(
        "slack_mcp_key",
        "The bearer token that the server at slack_mcp_url asks for.",
        "Paste the token alone.",
        connection.slack_mcp_key,
        get: source::reveal,
        set: |typed, old| source::secret(typed, old, source::bearer),
        masked: |settings| source::mask(&settings.connection.slack_mcp_key),
    ),
    key!(
        "slacrawl_db",
        "A slacrawl database to follow, used where no token and no server is set.",
        "Give its path, such as ~/.slacrawl/slacrawl.db.",
        connection.slacrawl_db,
        get: text,
        set: |typed| optional(typed, source::path),
    ),
    key!(
        "channels",
        "The channels to watch.",
        "Give up to 200 ids, #names or links, parted by commas, spaces or lines.",
        connection.channels,
        get: channels::spelled,
        set: |typed| channels::list(typed),
    ),
    key!(
        "workspace_url",
        "Where links to messages lead. Left empty, it is asked of the source.",
        "Give the workspace's address, such as acme.slack.com.",
        connection.workspace_url,
        get: text,
        set: |typed| optional(typed, source::workspace_url),
    ),
    key!(
        "slack_user_id",
        "Who you are in Slack. Left empty, it is asked of the source.",
        "Give an id such as U0123ABCD, from \"Copy member ID\" in your Slack profile.",
        connection.slack_user_id,
        get: text,
        set: |typed| optional(typed, source::user_id),
    ),
    key!(
        "slack_login",
        "Your login, which some MCP servers need for the digest's DM.",
        "Give the login alone, such as jdoe.",
        connection.slack_login,
        get: text,
        set: |typed| optional(typed, source::login),
    ),
    key!(
        "poll_interval_secs",
        "The time between polls.",
        "Give 60 to 3600 seconds, or a span such as 5m.",
        poll_interval_secs,
        get: plain,
        set: |typed| typed::whole(typed, Some(Unit::SECONDS), 60..=3600),
    ),
    key!(
        "backfill_hours",
        "How far back a channel's first poll reads.",
        "Give 0 to 2160 hours, or a span such as 7d.",
        backfill_hours,
        get: plain,
        set: |typed| typed::whole(typed, Some(Unit::HOURS), 0..=2160),
    ),
    key!(
        "recheck_days",
        "How far back threads are checked for new replies and edits.",
        "Give 1 to 30 days.",
        recheck_days,
        get: plain,
        set: |typed| typed::whole(typed, Some(Unit::DAYS), 1..=30),
    ),
    key!(
        "recheck_max_per_cycle",
        "How many open threads one poll reads on rotation.",
        "Give a number from 0 to 50.",
        recheck_max_per_cycle,
        get: plain,
        set: |typed| typed::whole(typed, None, 0..=50),
    ),
    key!(
        "mentions_anywhere",
        "Whether mentions of you and your groups are also sought outside the watched channels.",
        "Give yes or no.",
        mentions_anywhere,
        get: plain,
        set: |typed| typed::yes_or_no(typed),
    ),
    key!(
        "retention_days",
        "How long closed items are kept after their last message. Open ones always stay.",
        "Give 1 to 3650 days, or 0 to keep everything.",
        retention_days,
        get: plain,
        set: |typed| typed::whole(typed, Some(Unit::DAYS), 0..=3650),
    ),
    key!(
        "answer_within_hours",
        "How long a question may wait before it is overdue.",
        "Give 0 to 720 hours, such as 4, 0.5 or 90m.",
        answer_within,
        get: typed::in_hours,
        set: |typed| typed::hours(typed),
    ),
    key!(
        "answer_within_hours_by_channel",
        "How long a question may wait in particular channels.",
        "Give channels with 0 to 720 hours each, such as #support=1, C0123ABCD=8.",
        answer_within_by_channel,
        get: channels::spelled_with_hours,
        set: |typed| channels::with_hours(typed),
    ),
    key!(
        "working_hours",
        "When the time to answer runs, in your time zone. With none, it always does.",
        "Give days and times, such as Mon-Fri 09:00-17:00 or Mon-Thu 9-5, Fri 9-1, or none.",
        working_hours,
        get: text,
        set: |typed| working_hours(typed),
    ),
    key!(
        "round_the_clock_channels",
        "The channels whose time to answer also runs outside working hours.",
        "Give up to 200 ids, #names or links, parted by commas, spaces or lines.",
        round_the_clock_channels,
        get: channels::spelled,
        set: |typed| typed::unless_none(typed, channels::list).map(Option::unwrap_or_default),
    ),
    key!(
        "team",
        "The people whose answer ends a wait, as yours does. With none, anybody's does.",
        "Give member ids, @names or links to profiles, parted by commas or lines.",
        team,
        get: team::spelled,
        set: |typed| typed::unless_none(typed, team::list).map(Option::unwrap_or_default),
    ),
    key!(
        "paused",
        "Whether polling is paused.",
        "Give yes or no.",
        paused,
        get: plain,
        set: |typed| typed::yes_or_no(typed),
    ),
    key!(
        "notify",
        "Which kinds of notification are shown.",
        "Give all, none, or any of urgent, mention, overdue, deadline, promise, digest and login.",
        notify,
        get: plain,
        set: |typed| notice_kinds(typed),
        empty_is_none: true,
    ),
    key!(
        "quiet_hours",
        "When no notification is shown, in your time zone.",
        "Give two times, such as 22:00-07:00 or 10pm-7am, or none.",
        quiet_hours,
        get: text,
        set: |typed| typed::unless_none(typed, QuietHours::parse),
    ),
    key!(
        "shortcut",
        "The keys that open the Board from any program.",
        "Give modifiers and a key, such as Ctrl+Alt+R or Cmd+Shift+Space, or off.",
        shortcut,
        get: |keys: &Option<Shortcut>| json!(keys.as_ref().map_or("off".into(), Shortcut::to_string)),
        set: |typed| typed::unless_none(typed, Shortcut::parse),
    ),
    key!(
        "digest_destination",
        "Where the digest goes.",
        "Give dashboard for a notification, or self_dm for a Slack DM to yourself.",
        digest_destination,
        get: plain,
        set: |typed| typed::word::<DigestDestination>(typed),
    ),
    key!(
        "digest_schedule",
        "When the digest is delivered, in your time zone.",
        "Give cron's five fields, such as 0 16 * * 1-5 for 16:00 on weekdays, or none.",
        digest_schedule,
        get: text,
        set: |typed| typed::unless_none(typed, Schedule::parse),
        empty_is_none: true,
    ),
];

pub(super) fn plain(value: &impl serde::Serialize) -> Value {
    json!(value)
}

pub(super) fn text(value: &Option<impl ToString>) -> Value {
    value.as_ref().map(ToString::to_string).unwrap_or_default().into()
}

fn working_hours(typed: &str) -> Parsed<Option<WorkingHours>> {
    let is_always = ["24/7", "24x7", "always"].iter().any(|word| typed.eq_ignore_ascii_case(word));
    if is_always { Ok(None) } else { typed::unless_none(typed, WorkingHours::parse) }
}

fn notice_kinds(typed: &str) -> Parsed<Vec<NoticeKind>> {
    if typed.eq_ignore_ascii_case("all") || typed::yes_or_no(typed) == Ok(true) {
        return Ok(NoticeKind::ALL.to_vec());
    }
    let entries = typed::unless_none(typed, typed::entries)?.unwrap_or_default();
    let mut kinds = entries
        .iter()
        .map(|entry| entry.trim_end_matches(['s', 'S']).parse().or_else(|_| typed::word(entry)))
        .collect::<Parsed<Vec<NoticeKind>>>()?;
    kinds.sort();
    kinds.dedup();
    Ok(kinds)
}
