//! The ranges of each channel that are stored whole, and the gaps between them.

use rusqlite::Connection;

use super::Ledger;
use super::sql::Queries;
use crate::error::Result;
use crate::key::ChannelId;
use crate::time::SlackTs;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

impl Ledger {
    pub fn unread(&self, channel: &ChannelId) -> Result<Unread> {
        self.read(|db| unread(db, channel))
    }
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
