//! Single facts that every process on the home shares.

use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Ledger;
use super::sql::{Json, Queries};
use crate::error::Result;
use crate::time::Time;
use crate::view::PollReport;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LastPoll {
    pub finished_at: Time,
    pub report: PollReport,
}

impl Ledger {
    pub fn last_poll(&self, connection: &str) -> Result<Option<LastPoll>> {
        self.read(|db| get(db, &format!("last_poll {connection}")))
    }

    pub fn set_last_poll(&self, connection: &str, poll: &LastPoll) -> Result<()> {
        self.write(|db| set(db, &format!("last_poll {connection}"), poll))
    }

    /// Whether a change of settings asks for a poll ahead of its time.
    pub fn poll_is_wanted(&self, connection: &str) -> Result<bool> {
        self.read(|db| Ok(get(db, &format!("poll_wanted {connection}"))?.unwrap_or(false)))
    }

    pub fn set_poll_wanted(&self, connection: &str, wanted: bool) -> Result<()> {
        self.write(|db| set(db, &format!("poll_wanted {connection}"), wanted))
    }

    /// For links into workspaces whose address is not known, such as an archive's.
    pub fn set_fallback_url(&self, url: Option<&str>) -> Result<()> {
        if self.read(|db| get::<Option<String>>(db, "fallback_url"))?.flatten().as_deref() == url {
            return Ok(());
        }
        self.write(|db| set(db, "fallback_url", url))
    }
}

/// SQL for the address of the workspace of the channel `c`.
pub(super) const WORKSPACE_URL: &str = "coalesce(
    (SELECT url FROM workspaces WHERE id = c.workspace_id),
    (SELECT value ->> '$' FROM facts WHERE name = 'fallback_url'))";

pub(super) fn get<T: DeserializeOwned>(db: &Connection, name: &str) -> Result<Option<T>> {
    db.first("SELECT value FROM facts WHERE name = ?", [name], |row| row.get(0).map(|Json(v)| v))
}

pub(super) fn set(db: &Connection, name: &str, value: impl Serialize) -> Result<()> {
    db.change(
        "INSERT INTO facts (name, value) VALUES (?1, ?2)
         ON CONFLICT DO UPDATE SET value = ?2 WHERE value <> ?2",
        (name, Json(value)),
    )?;
    Ok(())
}
