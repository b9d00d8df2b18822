//! An imported ledger has an easy life: its old items are history. This makes one look as if it
//! had been polled all along, by an owner who left much unhandled.

use std::path::Path;

use anyhow::Result;
use radar_core::Radar;
use radar_core::home::Home;
use radar_core::vault::KeySource;
use rusqlite::Connection;

pub const PASSPHRASE: &str = "made up for the benchmark";
/// SQL for a thread's next turn, had it been read at `?1`.
const DUE: &str = "?1 + (?1 - last_activity) / 24";

pub fn open(home: &Path) -> Result<Radar> {
    Ok(Radar::open(Home::at(home)?, KeySource::Passphrase(PASSPHRASE.into()))?)
}

/// `now` is in seconds since the epoch.
pub fn age(home: &Path, now: i64) -> Result<()> {
    let (mut db, now) = (Connection::open(home.join("ledger.db"))?, now * 1_000_000);
    let all = db.transaction()?;
    all.execute("UPDATE items SET as_of = NULL", [])?;
    all.execute(
        "UPDATE items SET handled = 'done', left_at = last_activity
         WHERE is_listed AND ts % 3 = 0 AND last_activity < ? - 14 * 86400000000",
        [now],
    )?;
    all.execute(
        &format!(
            "INSERT INTO threads (item_id, reply_count, latest_reply, checked_at, due)
             SELECT id, reply_count, nullif(last_activity, ts), ?1, {DUE}
             FROM items"
        ),
        [now],
    )?;
    Ok(all.commit()?)
}

/// The first poll learns names, which brings old threads forward. The loopback Slack lacks those.
pub fn put_off_old_threads(home: &Path) -> Result<()> {
    let sql =
        format!("UPDATE threads SET due = {DUE} FROM items WHERE id = item_id AND due IS NOT NULL");
    Connection::open(home.join("ledger.db"))?
        .execute(&sql, [chrono::Utc::now().timestamp_micros()])?;
    Ok(())
}
