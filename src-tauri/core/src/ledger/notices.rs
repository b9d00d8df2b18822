//! Which notices have been given. Each is claimed before it is shown, so none comes twice.

use super::Ledger;
use super::sql::Queries;
use crate::error::Result;
use crate::needs::Alert;

impl Ledger {
    /// Keeps the alerts that are new, and records them as given.
    pub fn claim_alerts(&self, alerts: Vec<Alert>) -> Result<Vec<Alert>> {
        let claim = |sql: &'static str, alerts: Vec<Alert>, db: &rusqlite::Connection| {
            let mut kept = Vec::new();
            for alert in alerts {
                if db.first(sql, (alert.item, alert.kind, alert.mark), |_| Ok(()))?.is_some() {
                    kept.push(alert);
                }
            }
            Ok(kept)
        };
        // Nearly always none is new, and then no write lock is needed.
        let sql = "SELECT 1 WHERE NOT EXISTS
                       (SELECT 1 FROM noticed WHERE item_id = ? AND kind = ? AND mark = ?)";
        let new = self.read(|db| claim(sql, alerts, db))?;
        if new.is_empty() {
            return Ok(new);
        }
        let sql =
            "INSERT OR IGNORE INTO noticed (item_id, kind, mark) VALUES (?, ?, ?) RETURNING 1";
        self.write(|db| claim(sql, new, db))
    }

    /// The connections whose lost login the owner has not been told of.
    pub fn claim_lost_logins(&self) -> Result<Vec<String>> {
        const LOST: &str = "problem ->> 'code' = 'signed_out' AND NOT problem_noticed";
        let any = format!("SELECT EXISTS (SELECT 1 FROM connections WHERE {LOST})");
        let claim =
            format!("UPDATE connections SET problem_noticed = 1 WHERE {LOST} RETURNING name");
        match self.read(|db| db.value(&any, []))? {
            true => self.write(|db| db.column(&claim, [])),
            false => Ok(Vec::new()),
        }
    }

    /// The headline of the latest digest that waits for its notification.
    pub fn claim_digest_notice(&self) -> Result<Option<String>> {
        let sql = "SELECT headline FROM digests WHERE NOT noticed ORDER BY id DESC";
        let Some(headline) = self.read(|db| db.first(sql, [], |row| row.get(0)))? else {
            return Ok(None);
        };
        let claim = "UPDATE digests SET noticed = 1 WHERE NOT noticed";
        Ok((self.write(|db| db.change(claim, []))? > 0).then_some(headline))
    }
}
