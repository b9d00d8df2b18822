//! An item's stored messages, read back.

use std::collections::{BTreeSet, HashSet};

use rusqlite::Connection;

use super::grants;
use super::names::{look_up, owner_ids};
use super::sql::{Json, Queries};
use crate::error::{Code, Error, Result};
use crate::item::words;
use crate::key::ItemKey;
use crate::message::{File, Reaction};
use crate::mrkdwn::{self, Names};
use crate::time::SlackTs;

words!(Presence { Present = "present", Deleted = "deleted", Missing = "missing" });

pub(super) struct Stored {
    pub ts: SlackTs,
    pub presence: Presence,
    pub user: String,
    pub is_bot: bool,
    pub by_owner: bool,
    /// Written under a grant. It is a bot's, and never the owner's.
    pub is_automatic: bool,
    pub text: String,
    pub edited: Option<SlackTs>,
    pub reactions: Vec<Reaction>,
    pub files: Vec<File>,
}

pub(super) struct Thread {
    pub top: Stored,
    /// Oldest first, without the deleted ones.
    pub replies: Vec<Stored>,
    pub names: Names,
    /// Authors and references that `names` lacks.
    pub unnamed: Vec<String>,
    pub owner: HashSet<String>,
}

impl Thread {
    pub fn load(db: &Connection, item: i64) -> Result<Self> {
        let owner = owner_ids(db)?;
        // A source that cannot say who the owner is still lets us know our own sends.
        let mut query = db.prepare_cached(
            "SELECT m.ts, m.state, m.user, m.is_bot OR coalesce(n.is_bot, 0), m.text, m.edited,
                    m.reactions, m.files, n.name, m.ts = i.ts,
                    EXISTS (SELECT 1 FROM sends s WHERE s.item_id = i.id AND s.ts = m.ts), m.is_automatic
             FROM items i JOIN messages m ON m.item_id = i.id LEFT JOIN names n ON n.id = m.user
             WHERE i.id = ? AND (m.state = 'present' OR m.ts = i.ts) ORDER BY m.ts",
        )?;
        let (mut top, mut replies, mut names) = (None, Vec::new(), Names::new());
        for row in query.query_map([item], |row| row.try_into())? {
            let (
                ts,
                presence,
                user,
                is_bot,
                text,
                edited,
                reactions,
                files,
                name,
                is_top,
                is_ours,
                is_automatic,
            ) = row?;
            let (Json(mut reactions), Json(files)) = (reactions, files);
            grants::drop_automatic(db, (item, ts), &mut reactions, &owner)?;
            let is_automatic: bool = is_automatic;
            let by_owner = !is_automatic && (is_ours || owner.contains::<String>(&user));
            names.extend(Option::map(name, |name| (user.clone(), name)));
            let message = Stored {
                ts,
                presence,
                user,
                is_bot,
                by_owner,
                is_automatic,
                text,
                edited,
                reactions,
                files,
            };
            if is_top { top = Some(message) } else { replies.push(message) }
        }
        let top: Stored = top.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
        let mut ids: BTreeSet<&str> = (replies.iter().chain([&top]))
            .flat_map(|message| {
                mrkdwn::references(&message.text).into_iter().chain([message.user.as_str()])
            })
            .filter(|id| !id.is_empty() && !names.contains_key(*id))
            .collect();
        names.extend(look_up(db, ids.iter().copied())?);
        ids.retain(|id| !names.contains_key(*id));
        let unnamed = ids.into_iter().map(Into::into).collect();
        Ok(Self { top, replies, names, unnamed, owner })
    }

    pub fn all(&self) -> impl Iterator<Item = &Stored> {
        std::iter::once(&self.top).chain(&self.replies)
    }

    /// Where the start of a thread is gone, its first reply is all there is to judge.
    pub fn judged(&self) -> &Stored {
        self.replies.first().filter(|_| self.is_blank()).unwrap_or(&self.top)
    }

    pub fn is_blank(&self) -> bool {
        self.top.presence != Presence::Present && self.top.text.is_empty()
    }

    pub fn newest(&self) -> SlackTs {
        self.replies.last().map_or(self.top.ts, |reply| reply.ts.max(self.top.ts))
    }

    pub fn author<'a>(&'a self, message: &'a Stored) -> &'a str {
        match self.names.get(&message.user) {
            Some(name) => name,
            None if message.by_owner => "You",
            None if message.user.is_empty() => UNKNOWN_AUTHOR,
            None => &message.user,
        }
    }
}

pub(super) const UNKNOWN_AUTHOR: &str = "Unknown";

pub(super) fn find(db: &Connection, key: &ItemKey) -> Result<Option<i64>> {
    let sql = "SELECT id FROM items WHERE channel = ? AND ts = ?";
    db.first(sql, (&key.channel, key.ts), |row| row.get(0))
}

/// The item that a key names, or that holds the reply which it names.
pub(super) fn id_of(db: &Connection, key: &ItemKey) -> Result<i64> {
    holder(db, key)?.ok_or_else(|| {
        Error::new(
            Code::NotFound,
            format!("No item {key} is in the ledger."),
            "Search for it, or poll if it is new and its channel is watched.",
        )
    })
}

pub(super) fn key_of(db: &Connection, item: i64) -> Result<ItemKey> {
    let (channel, ts) =
        db.query_row("SELECT channel, ts FROM items WHERE id = ?", [item], |row| row.try_into())?;
    Ok(ItemKey { channel, ts })
}

fn holder(db: &Connection, key: &ItemKey) -> Result<Option<i64>> {
    if let Some(id) = find(db, key)? {
        return Ok(Some(id));
    }
    db.first(
        "SELECT i.id FROM items i JOIN messages m ON m.item_id = i.id AND m.ts = ?2
         WHERE i.channel = ?1 AND i.ts < ?2 AND i.last_activity >= ?2 ORDER BY i.ts DESC",
        (&key.channel, key.ts),
        |row| row.get(0),
    )
}
