//! What the crew has spent, by the owner's day and by member.

use chrono::{Local, TimeDelta};
use rusqlite::{Connection, Row};

use super::Ledger;
use super::sql::Queries;
use crate::error::Result;
use crate::run::{Spender, Usage};
use crate::time::Time;
use crate::view::Spend;

const DAYS_SHOWN: TimeDelta = TimeDelta::days(30);

impl Ledger {
    pub fn spent_today(&self, now: Time) -> Result<f64> {
        self.read(|db| db.value("SELECT total(cost_usd) FROM spend WHERE day = ?", [day(now)]))
    }

    /// For one call outside the crew's runs.
    pub fn charge(&self, spender: Spender, usage: Usage, now: Time) -> Result<()> {
        self.write(|db| add(db, spender, 1, usage, now))
    }

    pub fn spend(&self, now: Time) -> Result<Vec<Spend>> {
        let sql = "SELECT * FROM spend WHERE day > ? ORDER BY day DESC, member";
        self.read(|db| {
            db.rows(sql, [day(now - DAYS_SHOWN)], |row| {
                Ok(Spend {
                    day: row.get("day")?,
                    member: row.get("member")?,
                    runs: row.get("runs")?,
                    usage: usage(row)?,
                })
            })
        })
    }
}

pub(super) fn add(
    db: &Connection,
    member: Spender,
    runs: u32,
    usage: Usage,
    now: Time,
) -> Result<()> {
    if runs == 0 && usage == Usage::default() {
        return Ok(());
    }
    db.change(
        "INSERT INTO spend VALUES (?1, ?2, ?3, ?4, ?5, max(?6, 0.0))
         ON CONFLICT DO UPDATE SET runs = runs + ?3, cost_usd = max(cost_usd + ?6, 0.0),
             input_tokens = min(input_tokens + ?4, 4294967295),
             output_tokens = min(output_tokens + ?5, 4294967295)",
        (day(now), member, runs, usage.input_tokens, usage.output_tokens, usage.cost_usd),
    )?;
    Ok(())
}

pub(super) fn usage(row: &Row) -> rusqlite::Result<Usage> {
    Ok(Usage {
        input_tokens: row.get("input_tokens")?,
        output_tokens: row.get("output_tokens")?,
        cost_usd: row.get("cost_usd")?,
    })
}

pub(super) fn day(at: Time) -> String {
    at.utc().with_timezone(&Local).date_naive().to_string()
}
