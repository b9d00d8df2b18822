//! Everyone who waits on an item or its cluster.

use std::collections::HashSet;

use rusqlite::Connection;

use crate::cluster::joins_in;
use crate::error::Result;
use crate::key::ItemKey;
use crate::ledger::clusters::REPORTS;
use crate::ledger::names::CHANNEL_NAME;
use crate::ledger::sql::Queries;
use crate::message::ChannelKind;
use crate::view::Waiter;

const MESSAGES_READ: u32 = 5000;

/// Those who reported it and those who said "same here", each once, longest waiting first. A word
/// from the team ends the wait on a question, but not the wait for a fix.
pub(in crate::ledger) fn on_item(db: &Connection, item: i64) -> Result<Vec<Waiter>> {
    let cluster: i64 = db.value("SELECT coalesce(cluster, id) FROM items WHERE id = ?", [item])?;
    let sql = format!(
        "SELECT i.channel, i.ts, c.kind, {CHANNEL_NAME}, m.user, coalesce(n.name, m.user), m.ts,
             iif(m.ts = i.ts, NULL, substr(m.text, 1, 1000))
         FROM items i JOIN channels c ON c.id = i.channel JOIN messages m ON m.item_id = i.id
         LEFT JOIN names n ON n.id = m.user
         WHERE i.id IN ({REPORTS}) AND i.status NOT IN ('resolved', 'noise')
             AND i.resolved_by IS NULL AND i.handled IS NOT 'ignored'
             AND (i.category IN ('bug-report', 'feature-request')
                 OR i.category = 'question' AND i.turn <> 'nobody')
             AND m.state = 'present' AND NOT (m.is_bot OR coalesce(n.is_bot, 0))
             AND m.user <> '' AND m.user NOT IN (SELECT id FROM owner_ids)
         ORDER BY m.ts <> i.ts, m.ts LIMIT ?2"
    );
    let posts = db.rows(&sql, (cluster, MESSAGES_READ), |row| {
        let waiter = Waiter {
            key: ItemKey { channel: row.get(0)?, ts: row.get(1)? },
            channel_label: row.get::<_, ChannelKind>(2)?.label(row.get_ref(3)?.as_str()?),
            user: row.get(4)?,
            user_name: row.get(5)?,
            since: row.get(6)?,
        };
        Ok(row.get_ref(7)?.as_str_or_null()?.is_none_or(joins_in).then_some(waiter))
    })?;
    let mut waiters: Vec<Waiter> = posts.into_iter().flatten().collect();
    waiters.sort_by_key(|waiter| waiter.since);
    let mut seen = HashSet::new();
    waiters.retain(|waiter| seen.insert(waiter.user.clone()));
    Ok(waiters)
}
