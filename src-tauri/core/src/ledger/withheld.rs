//! The channels that are never sent to a model. They are kept here too, since `mcp` has no vault.

use std::collections::BTreeSet;

use rusqlite::Connection;

use super::Ledger;
use super::names::CHANNEL_NAME;
use super::sql::{Json, Queries};
use crate::error::Result;
use crate::key::ChannelId;
use crate::settings::ChannelRef;
use crate::time::Time;

/// An entry of the setting, and a channel that it has meant.
type Mark = (String, ChannelId);

impl Ledger {
    /// Takes over the setting. A channel stays withheld through a rename, until its entry goes.
    pub fn withhold(&self, entries: &[ChannelRef], now: Time) -> Result<()> {
        let entries: Vec<String> = entries.iter().map(ChannelRef::to_string).collect();
        if self.read(|db| Ok(stored(db)? == marks(db, &entries)?))? {
            return Ok(());
        }
        self.write(|db| {
            let sql = "DELETE FROM withheld WHERE entry NOT IN (SELECT value FROM json_each(?))";
            db.change(sql, [Json(&entries)])?;
            store(db, &entries, now)
        })
    }

    /// With their names.
    pub fn withheld_channels(&self) -> Result<Vec<(ChannelId, String)>> {
        let sql = format!(
            "SELECT c.id, {CHANNEL_NAME} FROM channels c
             WHERE c.id IN (SELECT value FROM json_each(?))"
        );
        self.read(|db| db.rows(&sql, [Json(channels(db)?)], |row| row.try_into()))
    }
}

/// Ties each entry to the channels that it means now. This comes before any name is changed.
pub(super) fn pin(db: &Connection, now: Time) -> Result<()> {
    store(db, &entries(db)?, now)
}

fn store(db: &Connection, entries: &[String], now: Time) -> Result<()> {
    for (entry, channel) in marks(db, entries)? {
        let sql = "INSERT OR IGNORE INTO withheld (entry, channel, since) VALUES (?, ?, ?)";
        db.change(sql, (entry, channel, now))?;
    }
    Ok(())
}

fn entries(db: &Connection) -> Result<Vec<String>> {
    db.column("SELECT DISTINCT entry FROM withheld", [])
}

/// What a model wrote before this moment may hold a withheld channel's text.
pub(super) fn since(db: &Connection) -> Result<Option<Time>> {
    db.value("SELECT max(since) FROM withheld WHERE channel = ''", [])
}

pub(super) fn channels(db: &Connection) -> Result<BTreeSet<ChannelId>> {
    let entries = entries(db)?;
    let marks = marks(db, &entries)?;
    let is_met =
        |entry: &String| marks.iter().any(|it| it.0 == *entry && !it.1.as_str().is_empty());
    let mut channels: BTreeSet<ChannelId> = marks.iter().map(|mark| mark.1.clone()).collect();
    // A channel whose name is not known yet may be the one that is meant.
    if entries.iter().any(|entry| entry.starts_with('#') && !is_met(entry)) {
        let sql = format!("SELECT c.id FROM channels c WHERE {CHANNEL_NAME} IN (c.id, c.partner)");
        channels.extend(db.column::<ChannelId>(&sql, [])?);
    }
    channels.remove(&ChannelId::new(""));
    Ok(channels)
}

fn stored(db: &Connection) -> Result<BTreeSet<Mark>> {
    let rows = db.rows("SELECT entry, channel FROM withheld", [], |row| row.try_into())?;
    Ok(rows.into_iter().collect())
}

/// What these entries have meant before, and what they mean now.
fn marks(db: &Connection, entries: &[String]) -> Result<BTreeSet<Mark>> {
    if entries.is_empty() {
        return Ok(BTreeSet::new());
    }
    let mut marks = stored(db)?;
    marks.extend(db.rows::<Mark>(
        &format!(
            "SELECT '#' || {CHANNEL_NAME}, c.id FROM channels c
             UNION ALL SELECT '#' || entry, channel FROM watches WHERE channel IS NOT NULL"
        ),
        [],
        |row| Ok((row.get::<_, String>(0)?.to_lowercase(), row.get(1)?)),
    )?);
    marks.retain(|mark| entries.contains(&mark.0));
    for entry in entries {
        marks.insert((entry.clone(), ChannelId::new("")));
        if !entry.starts_with('#') {
            marks.insert((entry.clone(), ChannelId::new(entry)));
        }
    }
    Ok(marks)
}
