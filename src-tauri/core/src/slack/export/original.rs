//! The `ledger.json` of the original Slack Radar, the Python app for KiroCrew.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Workspace, bad, list, unreadable};
use crate::archive::Inherited;
use crate::error::Result;
use crate::item::{Handled, Status};
use crate::key::ItemKey;
use crate::message::{Channel, ChannelKind, Kind, Message, Reaction};
use crate::redact::{Redacted, redact};
use crate::slack::parse::{self, Json, Object};
use crate::time::{SlackTs, Time};

/// The original keeps 2,000 items, which come to some 100 MB with every text at its longest.
const MAX_MB: u64 = 128;

#[derive(Debug, Default)]
pub struct Original {
    pub workspace: Workspace,
    /// Oldest first.
    pub items: Vec<Inherited>,
    /// Entries that name no message.
    pub not_messages: u32,
    pub polled_at: Option<Time>,
}

/// None for JSON of another shape.
pub fn read(path: &Path) -> Result<Option<Original>> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| unreadable(&name, error))?;
    if file.metadata().is_ok_and(|file| file.len() > MAX_MB << 20) {
        return Err(bad(
            format!("{name} is larger than the {MAX_MB} MB that a ledger.json may have."),
            super::CHOOSE,
        ));
    }
    let text = io::read_to_string(list::decoded(file)).map_err(|error| match error.kind() {
        io::ErrorKind::InvalidData => list::not_utf8(&name),
        _ => unreadable(&name, error),
    })?;
    parse(&name, &text)
}

/// The first character that is not white space, if the file starts like text.
pub fn first_sign(file: impl Read) -> Option<u8> {
    let mut start = Vec::new();
    list::decoded(file).take(4096).read_to_end(&mut start).ok()?;
    start.trim_ascii_start().first().copied()
}

pub(super) fn parse(name: &str, text: &str) -> Result<Option<Original>> {
    let root = Json::parse(text).map_err(|error| list::not_json(name, &error))?.object();
    if !root.get("items").is_object() || !root.get("channels").is_object() {
        return Ok(None);
    }
    if root.text("schema").parse().is_ok_and(|schema: f64| schema > 1.0) {
        return Err(bad(
            format!("{name} has a newer schema than 1, the only one that is known."),
            "Update Slack Radar.",
        ));
    }
    let mut original = Original { polled_at: time(&root, "last_poll_at"), ..Original::default() };
    let url = &mut original.workspace.identity.url;
    for (key, raw) in root.object("items").entries() {
        let raw = Some(raw).filter(|raw| raw.is_object()).map(Json::object);
        let Some((key, raw)) = key.parse().ok().zip(raw) else {
            original.not_messages += 1;
            continue;
        };
        *url = url.take().or_else(|| parse::workspace_url(&raw.text("permalink")));
        original.items.push(item(key, &raw));
    }
    original.items.sort_by_key(|item| item.key.ts);
    let ids: BTreeSet<_> = original.items.iter().map(|item| &item.key.channel).collect();
    // It has no names, and does not say which channels are public.
    let channels = ids.into_iter().map(|id| Channel {
        id: id.clone(),
        name: Redacted::default(),
        kind: if id.as_str().starts_with('D') { ChannelKind::Dm } else { ChannelKind::Private },
        partner: None,
        is_archived: false,
    });
    original.workspace.channels = channels.collect();
    Ok(Some(original))
}

fn item(key: ItemKey, raw: &Object) -> Inherited {
    let names = raw.get("reactions").list().into_iter().map(Json::text);
    let reactions = names.filter(|name| !name.is_empty()).map(|name| Reaction {
        name: redact(&name.trim().to_lowercase()).into(),
        count: 1,
        users: Vec::new(),
    });
    let mut messages = vec![Message { reactions: reactions.collect(), ..message(key.ts, raw) }];
    let replied = raw.object("replied");
    let sent = reply(&key, &replied);
    let replies = raw.get("replies").objects().filter_map(|raw| reply(&key, &raw));
    let mut seen = BTreeSet::new();
    for reply in replies.chain(sent.clone()) {
        if seen.insert(reply.ts) {
            messages.push(reply);
        }
    }

    let (updated_at, replied_at) = (time(raw, "updated_at"), time(&replied, "at"));
    // A mark holds even where its time makes no sense.
    let is_marked = raw.text("handled_at").parse().is_ok_and(|at: f64| at > 0.0);
    let handled = time(raw, "handled_at").or(is_marked.then_some(key.ts.time()));
    let handled = handled.map(|at| match raw.text("handled_how").parse() {
        Ok(Handled::Ignored) => (Handled::Ignored, at),
        // A send marks its item as done in the same moment.
        _ if replied_at.is_some_and(|sent| (at - sent).num_seconds() == 0) => {
            (Handled::Replied, at)
        }
        _ => (Handled::Done, at),
    });
    let draft = raw.object("reply_draft");
    let seen = ["latest_reply", "last_thread_check_at", "first_seen_at"];
    let seen = seen.into_iter().filter_map(|field| parse::ts(raw.get(field)));
    let known_until = seen.chain(messages.iter().map(|it| it.ts)).fold(key.ts, SlackTs::max);
    let text = |raw: &Object, field| raw.first(&[field]).map(|text| redact(text.trim()));
    Inherited {
        status: raw.text("status").parse().ok().filter(|status| *status != Status::New),
        category: raw.text("category").parse().ok(),
        priority: raw.text("priority").parse().ok(),
        summary: text(raw, "summary"),
        note: text(raw, "note"),
        draft: text(&draft, "text").map(|text| (text, time(&draft, "at"))),
        handled,
        sent: sent.map(|reply| (reply.ts, reply.text)),
        unsettled_send: time(raw, "reply_send_at").filter(|at| Some(*at) > replied_at),
        updated_at: updated_at.max(handled.map(|(_, at)| at)).unwrap_or(key.ts.time()),
        known_until,
        messages,
        key,
    }
}

fn reply(key: &ItemKey, raw: &Object) -> Option<Message> {
    let ts = parse::ts(raw.get("ts")).filter(|ts| *ts > key.ts)?;
    Some(Message { reply_to: Some(key.ts), ..message(ts, raw) })
}

fn message(ts: SlackTs, raw: &Object) -> Message {
    let user: String = redact(raw.text("user").trim()).into();
    Message {
        ts,
        reply_to: None,
        kind: Kind::Post,
        // Its own `is_bot` is also set on what a person posts through an app.
        is_bot: parse::is_bot_id(&user),
        user,
        user_name: None,
        text: redact(&raw.text("text")),
        edited: None,
        reply_count: 0,
        latest_reply: None,
        reactions: Vec::new(),
        files: Vec::new(),
    }
}

/// Seconds since the epoch, where zero means never.
fn time(raw: &Object, field: &str) -> Option<Time> {
    parse::ts(raw.get(field)).map(SlackTs::time)
}
