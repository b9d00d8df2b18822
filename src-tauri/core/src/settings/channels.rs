//! Channels as the owner names them: ids, names and links.

use std::fmt;

use chrono::TimeDelta;
use serde_json::Value;

use super::source;
use super::typed::{self, Parsed, quoted};
use crate::key::ChannelId;

const MAX_CHANNELS: usize = 200;
/// Slack's own limit.
const MAX_NAME_CHARS: usize = 80;

/// A channel as the owner named it. A pasted link has become its id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ChannelRef {
    Id(ChannelId),
    /// Lower case, without the `#`.
    Name(String),
}

impl ChannelRef {
    /// Whether it names the channel that has this id and name.
    pub fn is(&self, id: &ChannelId, name: &str) -> bool {
        match self {
            Self::Id(own) => own == id,
            Self::Name(own) => *own == name.to_lowercase(),
        }
    }

    pub(crate) fn parse(entry: &str) -> Parsed<Self> {
        let id = |id: &str| Self::Id(ChannelId::new(id.to_uppercase()));
        let markup = entry.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        let entry = markup.and_then(|inner| inner.split('|').next()).unwrap_or(entry);
        if entry.contains('/') {
            return id_in_link(entry).map(|found| id(&found)).ok_or_else(|| {
                format!("{} is not a link to a Slack channel or message", quoted(entry))
            });
        }
        let name = entry.trim_start_matches(['#', '＃']).trim_end_matches('.');
        let has_hash = entry.starts_with(['#', '＃']);
        // Slack's names are in lower case, its ids in capitals.
        let in_capitals = !name.contains(|c: char| c.is_ascii_lowercase());
        let is_id = match (has_hash, in_capitals) {
            _ if markup.is_some() => true,
            (false, true) => name.len() >= 8 || name.contains(|c: char| c.is_ascii_digit()),
            (false, false) | (true, true) => name.len() >= 9 && name.as_bytes()[1] == b'0',
            (true, false) => false,
        };
        if is_id && has_shape_of_id(name) {
            return Ok(id(name));
        }
        if source::is_slack_credential(name) {
            return Err("one entry is a Slack credential, which this setting would show".into());
        }
        let is_allowed = |c: char| {
            c.is_ascii_alphanumeric()
                || "-_.".contains(c)
                || !(c.is_ascii() || c.is_control() || c == char::REPLACEMENT_CHARACTER)
        };
        if name.is_empty() || !name.chars().all(is_allowed) {
            return Err(format!("{} is not a channel's name, id or link", quoted(entry)));
        }
        if name.chars().count() > MAX_NAME_CHARS {
            return Err(format!("{} is longer than any channel's name", quoted(entry)));
        }
        Ok(Self::Name(name.to_lowercase()))
    }
}

impl fmt::Display for ChannelRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Name(name) => write!(f, "#{name}"),
        }
    }
}

fn has_shape_of_id(text: &str) -> bool {
    let is_slacks = text.starts_with(['C', 'G', 'D', 'c', 'g', 'd']) && text.len() >= 2;
    let is_made_up = ChannelId::new(text).is_made_up() && text.len() == 13;
    (is_slacks || is_made_up) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn id_in_link(link: &str) -> Option<String> {
    let url = source::url(link).ok()?;
    let path: Vec<&str> =
        url.path_segments().into_iter().flatten().filter(|part| !part.is_empty()).collect();
    let id = match path[..] {
        ["archives", id, ..] | ["client", _, id, ..] => id.to_owned(),
        // slack.com/app_redirect?channel=… and slack://channel?id=…
        _ => url.query_pairs().find(|(name, _)| name == "channel" || name == "id")?.1.into_owned(),
    };
    // `/client/T01/dms` is a page of the app, not a channel.
    let is_id = id == id.to_uppercase() || id.contains(|c: char| c.is_ascii_digit());
    (is_id && has_shape_of_id(&id)).then_some(id)
}

pub(super) fn list(text: &str) -> Parsed<Vec<ChannelRef>> {
    let mut channels = Vec::new();
    for entry in typed::entries(text)? {
        let channel = ChannelRef::parse(&entry)?;
        if !channels.contains(&channel) {
            channels.push(channel);
            check_count(channels.len())?;
        }
    }
    Ok(channels)
}

pub(super) fn spelled(channels: &[ChannelRef]) -> Value {
    channels.iter().map(spell).collect()
}

/// A spelling that reads back as the same channel, also for an id that could pass for a name.
pub(super) fn spell(channel: &ChannelRef) -> String {
    let plain = channel.to_string();
    if ChannelRef::parse(&plain).as_ref() == Ok(channel) { plain } else { format!("<#{plain}>") }
}

pub(super) fn with_hours(text: &str) -> Parsed<Vec<(ChannelRef, TimeDelta)>> {
    with_values(text, "hours", typed::hours)
}

/// Reads `#support=1, C0123=8`, with colons for the equals signs too, or the same as JSON.
pub(super) fn with_values<T>(
    text: &str,
    what: &str,
    parse: fn(&str) -> Parsed<T>,
) -> Parsed<Vec<(ChannelRef, T)>> {
    let text = text.replace(['{', '}', '"'], "");
    let sign = if text.contains('=') { '=' } else { ':' };
    let mut parts = text.split(sign).map(|part| part.trim_matches(typed::is_separator)).peekable();
    let mut name = parts.next().unwrap_or_default();
    let mut pairs: Vec<(ChannelRef, T)> = Vec::new();
    while let Some(part) = parts.next() {
        // Between two signs stand one channel's value and the next channel's name.
        let split = parts.peek().and_then(|_| part.rsplit_once(typed::is_separator));
        let (value, next) = split.unwrap_or((part, ""));
        let channel = ChannelRef::parse(typed::bare(name))?;
        if pairs.iter().any(|(other, _)| *other == channel) {
            return Err(format!("{channel} is named twice"));
        }
        pairs.push((channel, parse(value.trim_matches(typed::is_separator))?));
        check_count(pairs.len())?;
        name = next;
    }
    if name.is_empty() { Ok(pairs) } else { Err(format!("{} has no {what}", quoted(name))) }
}

pub(super) fn spelled_with_hours(spans: &[(ChannelRef, TimeDelta)]) -> Value {
    let pair = |(channel, span): &_| format!("{}={}", spell(channel), typed::in_hours(span));
    spans.iter().map(pair).collect::<Vec<_>>().join(", ").into()
}

fn check_count(count: usize) -> Parsed<()> {
    if count > MAX_CHANNELS {
        return Err(format!("there are more than {MAX_CHANNELS} channels"));
    }
    Ok(())
}
