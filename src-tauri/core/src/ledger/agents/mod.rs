//! The ledger as an agent has it: no withheld channel, and no write past the guards.

pub(super) mod guards;
mod quotes;
mod reading;
mod record;
mod words;

use std::collections::BTreeSet;

use rusqlite::Connection;

pub use guards::{Rewrites, Writer};
pub(super) use reading::words;
pub use reading::{Depth, Seen};
pub use record::{Deed, Entry};

use super::sql::{Json, Queries};
use super::thread::id_of;
use super::{Ledger, withheld};
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};

#[derive(Clone)]
pub struct AgentLedger {
    ledger: Ledger,
    sight: Sight,
}

#[derive(Debug, Clone)]
pub enum Sight {
    All,
    /// These channels, and the public ones of their workspaces. What is written for a channel then
    /// cannot draw on a more private one.
    Around(BTreeSet<ChannelId>),
}

impl AgentLedger {
    pub fn new(ledger: Ledger, sight: Sight) -> Self {
        Self { ledger, sight }
    }

    /// Does ledger work off the async threads.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let own = self.clone();
        self.ledger.run(move |_| work(&own)).await
    }

    /// Worked out for each query, so that a new mark holds at once.
    fn hidden(&self, db: &Connection) -> Result<Vec<ChannelId>> {
        let mut hidden = withheld::channels(db)?;
        if let Sight::Around(own) = &self.sight {
            hidden.extend(db.column::<ChannelId>(
                "WITH own (id) AS (SELECT value FROM json_each(?))
                 SELECT id FROM channels WHERE id NOT IN own AND (kind <> 'public'
                     OR workspace_id NOT IN (SELECT workspace_id FROM channels WHERE id IN own))",
                [Json(own)],
            )?);
        }
        Ok(hidden.into_iter().collect())
    }

    /// An item that is out of sight gets the same answer as one that does not exist.
    fn find(&self, db: &Connection, key: &ItemKey) -> Result<i64> {
        let found = id_of(db, key).map(Some);
        let found =
            found.or_else(|it| if it.code == Code::NotFound { Ok(None) } else { Err(it) })?;
        let is_hidden = self.hidden(db)?.contains(&key.channel);
        found.filter(|_| !is_hidden).ok_or_else(|| {
            let hint = "Use a key exactly as it was given to you.";
            Error::new(Code::NotFound, format!("There is no item {key} for you to read."), hint)
        })
    }
}
