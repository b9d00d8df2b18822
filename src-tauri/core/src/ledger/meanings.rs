//! What the encoder has made of items, and which of them it has yet to read.

use std::ops::Range;

use rusqlite::Connection;

use super::sql::{Json, Queries};
use super::thread::id_of;
use super::{Ledger, clusters, judging, tuning};
use crate::encoder::Encoder;
use crate::error::Result;
use crate::key::ItemKey;
use crate::meaning::{EncoderKind, Meaning};
use crate::time::{SlackTs, Time};
use crate::triage;

/// Only so many of the newest items are encoded and compared. It bounds the work on any ledger.
const NEWEST: u32 = 20_000;

/// SQL for the newest items `i` with a top message `m` that the encoder `?1` has not read.
const UNENCODED: &str = "FROM (SELECT id, ts FROM items ORDER BY ts DESC LIMIT ?2) i
    CROSS JOIN messages m ON m.item_id = i.id AND m.ts = i.ts
    WHERE NOT EXISTS (SELECT 1 FROM meanings INDEXED BY meanings_by_time
        WHERE encoder = ?1 AND ts = i.ts AND item_id = i.id) AND m.text <> ''";

const IS_BOT: &str = "m.is_bot OR coalesce((SELECT is_bot FROM names WHERE id = m.user), 0)";

pub struct Unencoded {
    item: i64,
    text: String,
    is_bot: bool,
}

impl Ledger {
    /// Newest first.
    pub fn unencoded(&self, encoder: EncoderKind, most: u32) -> Result<Vec<Unencoded>> {
        let sql = format!("SELECT i.id, m.text, {IS_BOT} {UNENCODED} LIMIT ?3");
        self.read(|db| db.rows(&sql, (encoder, NEWEST, most), unencoded))
    }

    pub fn unencoded_count(&self, encoder: EncoderKind) -> Result<u32> {
        self.read(|db| db.value(&format!("SELECT count(*) {UNENCODED}"), (encoder, NEWEST)))
    }

    pub fn unencoded_among(&self, keys: &[ItemKey]) -> Result<Vec<Unencoded>> {
        let sql = format!(
            "SELECT i.id, m.text, {IS_BOT} FROM items i JOIN messages m ON m.item_id = i.id AND m.ts = i.ts
             WHERE i.id IN (SELECT value FROM json_each(?)) AND m.text <> '' ORDER BY i.ts DESC"
        );
        self.read(|db| {
            let items = keys.iter().map(|key| id_of(db, key)).collect::<Result<Vec<_>>>()?;
            db.rows(&sql, [Json(items)], unencoded)
        })
    }

    /// Stores these items' meanings, and sharpens their verdicts and clusters with them.
    pub fn encode(&self, encoder: &Encoder, read: &[Unencoded], now: Time) -> Result<()> {
        let subjects: Vec<_> = read.iter().map(|it| triage::subject(&it.text, it.is_bot)).collect();
        let (meanings, encoder) = (encoder.meanings(&subjects)?, encoder.kind);
        self.write(|db| {
            let mut stored = Vec::new();
            for (Unencoded { item, text, .. }, meaning) in read.iter().zip(meanings) {
                // It may have been edited or purged meanwhile.
                let sql = "INSERT OR REPLACE INTO meanings (item_id, encoder, ts, meaning)
                           SELECT i.id, ?2, i.ts, ?3 FROM items i
                           JOIN messages m ON m.item_id = i.id AND m.ts = i.ts
                           WHERE i.id = ?1 AND m.text = ?4";
                if db.change(sql, (item, encoder, meaning.0, text))? > 0 {
                    stored.push(*item);
                }
            }
            let sql = "SELECT EXISTS (SELECT 1 FROM lessons
                           WHERE item_id IN (SELECT value FROM json_each(?)))";
            if db.value(sql, [Json(&stored)])? {
                tuning::restamp(db)?;
            }
            judging::reconsider(db, &stored, now)?;
            stored.iter().try_for_each(|item| clusters::place_by_meaning(db, *item))
        })
    }
}

fn unencoded(row: &rusqlite::Row) -> rusqlite::Result<Unencoded> {
    Ok(Unencoded { item: row.get(0)?, text: row.get(1)?, is_bot: row.get(2)? })
}

pub(super) fn of(
    db: &Connection,
    item: i64,
    encoder: Option<EncoderKind>,
) -> Result<Option<Meaning>> {
    let Some(encoder) = encoder else { return Ok(None) };
    let sql = "SELECT meaning FROM meanings WHERE item_id = ? AND encoder = ?";
    let meaning = db.first(sql, (item, encoder), |row| row.get(0).map(Meaning))?;
    Ok(meaning.filter(|meaning| *meaning != Meaning::NONE))
}

pub(super) const EVER: Range<Time> = Time::from_micros(0)..Time::from_micros(i64::MAX);

/// The items of that span that are at least so near to a meaning, the nearest first.
pub(super) fn near(
    db: &Connection,
    meaning: &Meaning,
    span: Range<Time>,
    least: f32,
) -> Result<Vec<(i64, f32)>> {
    let mut near: Vec<(i64, f32)> = db.rows(
        "SELECT item_id, meaning FROM meanings WHERE encoder = ? AND ts >= ? AND ts < ?
         ORDER BY ts DESC LIMIT ?",
        (tuning::encoder(db)?, span.start, span.end, NEWEST),
        |row| Ok((row.get(0)?, meaning.nearness(&Meaning(row.get(1)?)))),
    )?;
    near.retain(|(_, nearness)| *nearness >= least);
    near.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(near)
}

/// The same around an item, which is left out. Nothing where it has no meaning.
pub(super) fn near_item(
    db: &Connection,
    item: i64,
    span: impl FnOnce(Time) -> Range<Time>,
    least: f32,
) -> Result<Vec<(i64, f32)>> {
    let Some(meaning) = of(db, item, tuning::encoder(db)?)? else { return Ok(Vec::new()) };
    let ts: SlackTs = db.value("SELECT ts FROM items WHERE id = ?", [item])?;
    let mut near = near(db, &meaning, span(ts.time()), least)?;
    near.retain(|(other, _)| *other != item);
    Ok(near)
}
