//! How far slacrawl's copy can be trusted, from its records of its own syncs.

use rusqlite::{Connection, OptionalExtension, Result};

use super::rows;
use crate::key::ChannelId;
use crate::time::Time;

/// A channel that a sync has not touched for this long is not among those that it syncs.
const LEFT_OUT_SECS: i64 = 3600;

/// SQL for when the last finished sync of the workspace `?1` began. That is the row's value; the
/// sync's end would vouch for minutes that it did not see.
const SYNCED: &str = "SELECT max(coalesce(unixepoch(value), unixepoch(updated_at))) FROM sync_state
    WHERE entity_id = ?1 AND source_name NOT IN ('doctor', 'retention', 'import')";

pub struct Freshness {
    pub as_of: Option<Time>,
    pub warnings: Vec<String>,
}

pub fn of_workspace(db: &Connection, team: &str) -> Result<Freshness> {
    let sql = format!(
        "SELECT ({SYNCED} AND entity_type IN ('workspace', 'repair')),
             (SELECT max(unixepoch(updated_at)) FROM sync_state WHERE source_name = 'desktop'),
             (SELECT CAST(max(ts) AS INTEGER) FROM messages WHERE workspace_id = ?1 AND ts < ':'),
             EXISTS (SELECT 1 FROM sync_state
                 WHERE source_name = 'doctor' AND entity_type = 'threads' AND value = 'partial')"
    );
    let (synced, cached, newest, lacks_replies): (Option<i64>, Option<i64>, Option<i64>, bool) =
        db.query_row(&sql, [team], |row| row.try_into())?;
    let warnings = [
        (
            synced.is_none() && cached.is_some(),
            "slacrawl reads only the cache of Slack's desktop app, which lacks what you have not \
             opened there. Give slacrawl a token for a whole copy.",
        ),
        (lacks_replies, "slacrawl lacks the replies of some threads. Give it a user token."),
    ];
    let as_of = synced.or(cached).or(newest);
    Ok(Freshness {
        as_of: as_of.map(|seconds| Time::from_micros(seconds.saturating_mul(1_000_000))),
        warnings: warnings.iter().filter(|it| it.0).map(|it| it.1.into()).collect(),
    })
}

/// Why the channel's copy is not as fresh as its workspace's, if it is not.
pub fn left_out(db: &Connection, channel: &ChannelId) -> Result<Option<String>> {
    let sql = "SELECT workspace_id, unixepoch(updated_at) FROM channels WHERE id = ?";
    let listed: Option<(String, Option<i64>)> =
        db.query_row(sql, [channel], |row| row.try_into()).optional()?;
    let Some((team, touched)) = listed else { return Ok(Some("it is not in the copy".into())) };
    let sql = format!("{SYNCED} AND entity_type = 'workspace'");
    let Some(synced): Option<i64> = db.query_row(&sql, [team], |row| row.get(0))? else {
        return Ok(None);
    };
    let sql = "SELECT substr(value, 1, 60) AS why FROM sync_state
               WHERE entity_type = 'channel_skip' AND entity_id = ? AND unixepoch(updated_at) >= ?";
    let refused = rows::all(db, sql, (channel, synced), |row| rows::text(row, "why"))?.pop();
    let is_behind = touched.is_some_and(|touched| touched < synced - LEFT_OUT_SECS);
    let refused = refused.map(|why| format!("Slack refused it ({why})"));
    Ok(refused.or(is_behind.then(|| "its last sync left it out".into())))
}
