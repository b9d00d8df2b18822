//! The ranges of each channel that are stored whole, and the gaps between them.

use std::collections::HashMap;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::channels::label;
use super::names::CHANNEL_NAME;
use super::rechecks::CHECKED_AT;
use super::sql::{Json, Queries, json};
use super::workspaces::WORKSPACE_NAME;
use super::{Ledger, activity, facts};
use crate::error::{Error, Result};
use crate::key::ChannelId;
use crate::needs::SILENCE;
use crate::redact::redact;
use crate::time::{SlackTs, Time};
use crate::view::{ActivityKind, Coverage, Gap};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub oldest: SlackTs,
    pub latest: SlackTs,
}

/// What is still to be read of a watched channel.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unread {
    /// Oldest first. Their bounds are stored already.
    pub gaps: Vec<Span>,
    /// All that is newer than this.
    pub after: SlackTs,
}

/// How far a walk through a gap has come. A source that ignores `latest` starts every walk at the
/// newest message, so with a call or two a cycle it would never reach the gap without this.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Bookmark {
    pub gap: Span,
    /// What its pages so far have covered.
    pub read: Option<Span>,
    pub cursor: String,
    /// The title of the source whose cursor it is.
    pub source: String,
}

impl Ledger {
    pub fn bookmark(&self, channel: &ChannelId) -> Result<Option<Bookmark>> {
        self.read(|db| Ok(facts::get(db, &format!("bookmark {channel}"))?.flatten()))
    }

    pub fn set_bookmark(&self, channel: &ChannelId, bookmark: Option<&Bookmark>) -> Result<()> {
        self.write(|db| facts::set(db, &format!("bookmark {channel}"), bookmark))
    }

    pub fn unread(&self, channel: &ChannelId) -> Result<Unread> {
        self.read(|db| unread(db, channel))
    }

    /// Of the watched channels, and of every other that has items.
    pub fn coverage(&self, watched: &[ChannelId], now: Time) -> Result<Vec<Coverage>> {
        let sql = format!(
            "SELECT c.*, {CHANNEL_NAME} AS name, {WORKSPACE_NAME} AS workspace,
                 c.id IN (SELECT value FROM json_each(?1)) AS watched
             FROM channels c WHERE watched OR c.item_count > 0 ORDER BY NOT watched, workspace, name"
        );
        self.read(|db| {
            let behind: Vec<(ChannelId, u32)> = db.rows(
                "SELECT i.channel, count(*) FROM threads t CROSS JOIN items i ON i.id = t.item_id
                 WHERE t.behind GROUP BY 1",
                [],
                |row| row.try_into(),
            )?;
            let stalest: Vec<(ChannelId, Option<Time>)> = db.rows(
                &format!(
                    "SELECT i.channel, min({CHECKED_AT}) FROM items i INDEXED BY items_listed
                     JOIN threads t ON t.item_id = i.id JOIN channels c ON c.id = i.channel
                     WHERE i.is_listed AND i.stirred_at >= ? GROUP BY 1"
                ),
                [now - SILENCE],
                |row| row.try_into(),
            )?;
            let (behind, stalest): (HashMap<_, _>, HashMap<_, _>) =
                (behind.into_iter().collect(), stalest.into_iter().collect());
            let channels = db.rows(&sql, [Json(watched)], |row| {
                let (id, watched): (ChannelId, bool) = (row.get("id")?, row.get("watched")?);
                let coverage = Coverage {
                    name: row.get("name")?,
                    label: label(row)?,
                    workspace: row.get("workspace")?,
                    watched,
                    items: row.get("item_count")?,
                    complete_from: row.get("watched_from")?,
                    complete_until: row.get("read_at")?,
                    gaps: Vec::new(),
                    threads_checked_at: stalest
                        .get(&id)
                        .copied()
                        .flatten()
                        .or(row.get("swept_at")?),
                    threads_behind: behind.get(&id).copied().unwrap_or(0),
                    problem: json::<Option<Error>>(row, "problem")?.filter(|_| watched),
                    channel: Some(id),
                };
                Ok((coverage, row.get("whole_at")?))
            })?;
            channels
                .into_iter()
                .map(|(channel, whole_at)| with_gaps(db, channel, whole_at))
                .collect()
        })
    }

    /// The owner gives up on a channel's gaps: it then counts as watched from their end on.
    pub fn skip_gaps(&self, channel: &ChannelId, now: Time) -> Result<Vec<Gap>> {
        self.write(|db| {
            let gaps = unread(db, channel)?.gaps;
            let Some(last) = gaps.last() else { return Ok(Vec::new()) };
            let sql = format!(
                "UPDATE channels SET watched_from = ?2, skipped = 1, problem = NULL WHERE id = ?1
                 RETURNING kind, {} AS name",
                CHANNEL_NAME.replace("c.", "channels.")
            );
            let label = db.query_row(&sql, (channel, last.latest), label)?;
            let until = last.latest.time().utc().format("%F %R UTC");
            let text = format!("Gave up on the messages missing from {label} before {until}.");
            activity::log(db, ActivityKind::Poll, &redact(&text), false, None, now)?;
            Ok(gaps.into_iter().map(shown).collect())
        })
    }
}

fn with_gaps(db: &Connection, mut channel: Coverage, whole_at: Option<Time>) -> Result<Coverage> {
    if let Some(id) = channel.channel.as_ref().filter(|_| channel.watched) {
        channel.gaps = unread(db, id)?.gaps.into_iter().map(shown).collect();
    }
    if let Some(gap) = channel.gaps.first() {
        // In a quiet channel the message before the gap may be far older than the last poll.
        channel.complete_until = whole_at.or(Some(gap.from));
    }
    Ok(channel)
}

fn shown(gap: Span) -> Gap {
    Gap { from: gap.oldest.time(), until: gap.latest.time() }
}

pub(super) fn unread(db: &Connection, channel: &ChannelId) -> Result<Unread> {
    let from =
        db.value("SELECT coalesce(watched_from, 0) FROM channels WHERE id = ?", [channel])?;
    let mut unread = Unread { gaps: Vec::new(), after: from };
    for covered in spans(db, channel)? {
        if covered.oldest > unread.after {
            unread.gaps.push(Span { oldest: unread.after, latest: covered.oldest });
        }
        unread.after = unread.after.max(covered.latest);
    }
    Ok(unread)
}

pub(super) fn extend(db: &Connection, channel: &ChannelId, mut span: Span) -> Result<()> {
    let mut touched = spans(db, channel)?;
    touched.retain(|other| other.oldest <= span.latest && other.latest >= span.oldest);
    for other in &touched {
        span =
            Span { oldest: span.oldest.min(other.oldest), latest: span.latest.max(other.latest) };
    }
    if touched != [span] {
        let bounds = (channel, span.oldest, span.latest);
        db.change("DELETE FROM coverage WHERE channel = ? AND oldest BETWEEN ? AND ?", bounds)?;
        db.change("INSERT INTO coverage (channel, oldest, latest) VALUES (?, ?, ?)", bounds)?;
    }
    Ok(())
}

fn spans(db: &Connection, channel: &ChannelId) -> Result<Vec<Span>> {
    let sql = "SELECT oldest, latest FROM coverage WHERE channel = ? ORDER BY oldest";
    db.rows(sql, [channel], |row| Ok(Span { oldest: row.get(0)?, latest: row.get(1)? }))
}
