//! Pages as Slack gives them, whether they come straight or through an MCP server.

use std::collections::BTreeMap;

use super::failure::unreadable;
use super::parse::{self, Object};
use super::{HistoryPage, HistoryQuery, Next, SourceKind};
use crate::error::Result;
use crate::message::{Channel, ChannelKind, Message};

/// Messages asked for at a time: the most that Slack recommends.
pub const PAGE_SIZE: u32 = 200;

pub fn history(answer: &Object, query: &HistoryQuery, source: SourceKind) -> Result<HistoryPage> {
    let next = next(answer);
    if matches!(&next, Next::Page(cursor) if query.cursor.as_ref() == Some(cursor)) {
        return Err(unreadable(source));
    }
    Ok(HistoryPage { messages: messages(answer, source)?, next })
}

pub fn messages(answer: &Object, source: SourceKind) -> Result<Vec<Message>> {
    list(answer, "messages", source, parse::message)
}

pub fn channels(answer: &Object, source: SourceKind) -> Result<Vec<Channel>> {
    list(answer, "channels", source, |raw| parse::channel(raw, ChannelKind::Public))
}

/// A list that is missing, or of which nothing can be read, must not pass for an empty one.
pub fn list<T>(
    answer: &Object,
    field: &str,
    source: SourceKind,
    read: impl Fn(&Object) -> Option<T>,
) -> Result<Vec<T>> {
    let entries = answer.get(field).list();
    let read: Vec<T> = entries.iter().filter_map(|entry| read(&entry.object())).collect();
    let is_readable = answer.get(field).is_list() && read.is_empty() == entries.is_empty();
    if is_readable { Ok(read) } else { Err(unreadable(source)) }
}

/// A short or empty page is not the end while it has a cursor.
pub fn next(answer: &Object) -> Next {
    match answer.object("response_metadata").first(&["next_cursor"]) {
        Some(cursor) => Next::Page(cursor.into()),
        None if answer.is("has_more") => Next::Cut,
        None => Next::End,
    }
}

/// Oldest first and each once, since every page may repeat the parent.
pub fn thread(messages: Vec<Message>, source: SourceKind) -> Result<Vec<Message>> {
    let by_ts: BTreeMap<_, _> = messages.into_iter().map(|message| (message.ts, message)).collect();
    if by_ts.is_empty() { Err(unreadable(source)) } else { Ok(by_ts.into_values().collect()) }
}
