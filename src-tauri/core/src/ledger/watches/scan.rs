//! The messages that a watch can see: what people wrote, and has not been deleted.

use std::ops::{ControlFlow, Range};

use rusqlite::Connection;
use rustc_hash::FxHashSet;

use super::{WatchState, reader};
use crate::error::Result;
use crate::key::{ChannelId, ItemKey};
use crate::ledger::sql::{Json, Queries};
use crate::ledger::{Ledger, arrivals, tuning};
use crate::meaning::Meaning;
use crate::time::Time;
use crate::watch::{Said, Watch};

#[derive(Debug, Clone, PartialEq)]
pub enum Scope {
    Between(Range<Time>),
    /// All of each thread that moved then.
    Threads(Range<Time>),
    /// What the ledger gained after this arrival, less what is older than `since` and the hits
    /// that this watch has had. Only what a poll brought can be raised.
    Arrived {
        after: i64,
        since: Time,
        watch: i64,
        is_raised: bool,
    },
}

impl Ledger {
    /// What the next run takes. None for a first run on channels that have no message yet.
    pub fn next_scope(&self, watch: &Watch, state: Option<&WatchState>) -> Result<Option<Scope>> {
        self.read(|db| {
            if let Some(state) = state.filter(|state| state.since.is_some()) {
                let after = arrivals::place_of(db, &reader(state.id))?.unwrap_or(0);
                return Ok(Some(Scope::Arrived {
                    after,
                    // History is read newest first, and an older archive may follow.
                    since: Time::from_micros(0),
                    watch: state.id,
                    is_raised: false,
                }));
            }
            let oldest: Option<Time> = db.value(
                "SELECT min((SELECT min(ts) FROM items WHERE channel = c.id)) FROM channels c
                 WHERE ?1 IS NULL OR c.id IN (SELECT value FROM json_each(?1))",
                [watch.channels().map(Json)],
            )?;
            Ok(oldest.map(|oldest| Scope::Between(oldest..Time::from_micros(i64::MAX))))
        })
    }
}

/// The newest threads first, until `visit` breaks. None for the channels means all.
pub(super) fn scan(
    db: &Connection,
    channels: Option<&[ChannelId]>,
    scope: &Scope,
    with_meanings: bool,
    mut visit: impl FnMut(Said, Option<Meaning>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    // The `+` keeps SQLite on the order of time, which it would otherwise have to sort by.
    let (index, within) = match channels {
        None => ("INDEXED BY items_by_time", "?1 IS NULL"),
        Some([_]) => ("", "i.channel = ?1 ->> 0"),
        Some(_) => ("INDEXED BY items_by_time", "+i.channel IN (SELECT value FROM json_each(?1))"),
    };
    let of_threads = |Range { start, end }: &Range<Time>, is_whole: bool| {
        let (start, end) = (start.micros(), end.micros());
        let moved = if start > 0 { format!("i.last_activity >= {start}") } else { "1".into() };
        let own = if is_whole { "1".into() } else { format!("m.ts >= {start} AND m.ts < {end}") };
        format!(
            "items i {index} CROSS JOIN messages m ON m.item_id = i.id WHERE i.ts < {end} AND {moved} AND {own}"
        )
    };
    let from = match scope {
        Scope::Between(span) => of_threads(span, false),
        Scope::Threads(span) => of_threads(span, true),
        Scope::Arrived { after, since, watch, is_raised } => format!(
            "(SELECT DISTINCT item_id, ts FROM arrivals WHERE id > {after} AND ts >= {}) a
             CROSS JOIN items i ON i.id = a.item_id CROSS JOIN messages m ON m.item_id = i.id AND m.ts = a.ts
             WHERE (i.as_of IS NULL OR NOT {is_raised}) AND NOT EXISTS (SELECT 1 FROM watch_hits
                 WHERE item_id = i.id AND ts = m.ts AND watch_id = {watch} AND is_raised = {is_raised})",
            since.micros()
        ),
    };
    let mut query = db.prepare(&format!(
        "SELECT i.id, i.channel, i.ts, m.ts, m.user, m.text,
             iif(?2 IS NULL OR m.ts <> i.ts, NULL, (SELECT meaning FROM meanings WHERE item_id = i.id AND encoder = ?2))
         FROM {from} AND {within} AND m.state = 'present' AND NOT m.is_bot AND NOT m.is_event
         ORDER BY i.ts DESC"
    ))?;
    let mut bots =
        FxHashSet::from_iter(db.column::<String>("SELECT id FROM names WHERE is_bot", [])?);
    bots.insert("USLACKBOT".into());
    let encoder = tuning::encoder(db)?.filter(|_| with_meanings);
    let mut rows = query.query((channels.map(Json), encoder))?;
    while let Some(row) = rows.next()? {
        let (item, channel, thread, ts, user, text, meaning): (
            _,
            _,
            _,
            _,
            String,
            String,
            Option<_>,
        ) = row.try_into()?;
        if bots.contains(&user) || ["", crate::redact::MARK].contains(&text.trim()) {
            continue;
        }
        let said = Said { item, key: ItemKey { channel, ts: thread }, ts, user, text };
        if visit(said, meaning.map(Meaning))?.is_break() {
            break;
        }
    }
    Ok(())
}
