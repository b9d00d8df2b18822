//! The digest's figures, and the record that keeps it from being delivered twice.

use super::facts::{self, WORKSPACE_URL};
use super::sql::{Json, Queries};
use super::{Ledger, activity, workspaces};
use crate::error::Result;
use crate::item::Category;
use crate::key::ItemKey;
use crate::redact::{Redacted, redact};
use crate::settings::DigestDestination;
use crate::time::Time;
use crate::view::ActivityKind;

/// The schedule counts from this moment: that of the last scheduled digest, or of its being set.
pub(super) const ANCHOR: &str = "digest_anchor";

impl Ledger {
    pub fn digest_anchor(&self) -> Result<Option<Time>> {
        self.read(|db| facts::get(db, ANCHOR))
    }

    pub fn set_digest_anchor(&self, at: Time) -> Result<()> {
        self.write(|db| facts::set(db, ANCHOR, at))
    }

    /// Moves the anchor if it is still at `from`, which only one of several callers finds.
    pub fn claim_digest(&self, from: Time, to: Time) -> Result<bool> {
        self.write(|db| {
            let ours = facts::get(db, ANCHOR)? == Some(from);
            if ours {
                facts::set(db, ANCHOR, to)?;
            }
            Ok(ours)
        })
    }

    /// A digest for the dashboard waits here for its notification.
    pub fn record_digest(
        &self,
        to: DigestDestination,
        headline: &Redacted,
        now: Time,
    ) -> Result<()> {
        self.write(|db| {
            db.change(
                "INSERT INTO digests (at, destination, headline, noticed) VALUES (?, ?, ?, ?)",
                (now, to, &**headline, to == DigestDestination::SelfDm),
            )?;
            let lead = match to {
                DigestDestination::Dashboard => "The digest is ready.",
                DigestDestination::SelfDm => "Sent the digest to your DM.",
            };
            let text = redact(&format!("{lead} {}", &**headline));
            activity::log(db, ActivityKind::Digest, &text, false, None, now)
        })
    }

    /// How many items of each category were posted since then, most first.
    pub fn arrivals(&self, workspace: Option<&str>, since: Time) -> Result<Vec<(Category, u32)>> {
        let sql = "SELECT i.category, count(*) FROM items i JOIN channels c ON c.id = i.channel
                   WHERE i.ts > ?1 AND (?2 IS NULL OR c.workspace_id IN (SELECT value FROM json_each(?2)))
                   GROUP BY 1 ORDER BY 2 DESC, 1";
        self.read(|db| {
            let ids = workspace.map(|name| workspaces::called(db, name)).transpose()?;
            db.rows(sql, (since, ids.map(Json)), |row| row.try_into())
        })
    }

    pub fn permalink(&self, key: &ItemKey) -> Result<Option<String>> {
        Ok(key.permalink(self.workspace_url(key)?.as_deref()))
    }

    pub fn cluster_of(&self, key: &ItemKey) -> Result<Option<i64>> {
        let sql = "SELECT max(cluster) FROM items WHERE channel = ? AND ts = ?";
        self.read(|db| db.value(sql, (&key.channel, key.ts)))
    }

    pub fn workspace_url(&self, key: &ItemKey) -> Result<Option<String>> {
        let sql = format!("SELECT {WORKSPACE_URL} FROM channels c WHERE c.id = ?");
        self.read(|db| db.value(&sql, [&key.channel]))
    }
}
