//! What an agent reads and writes that is not one item: memories, the chat, the day and the digest.

use serde::Serialize;

use super::AgentLedger;
use super::record::still_runs;
use crate::error::Result;
use crate::key::ItemKey;
use crate::ledger::notebook::{DIGEST, DIGEST_ASKED, LeadDigest, TODAY};
use crate::ledger::sql::{Queries, json};
use crate::ledger::{Order, activity, facts, withheld};
use crate::redact::{Redacted, redact};
use crate::time::Time;
use crate::view::{ActivityKind, Memory, MemoryTopic, Said};

const MEMORIES_RECALLED: usize = 12;
const EXCHANGES_RECALLED: u32 = 6;

#[derive(Debug, Serialize)]
pub struct Earlier {
    pub question: String,
    pub answer: String,
    /// The items that the answer may quote.
    #[serde(skip)]
    pub sources: Vec<i64>,
}

impl AgentLedger {
    pub fn recall(&self, text: &str) -> Result<Vec<String>> {
        let hidden = self.ledger.read(|db| self.hidden(db))?;
        let memories = self.ledger.recall(text, &hidden, MEMORIES_RECALLED)?;
        Ok(memories.into_iter().map(|memory| memory.text).collect())
    }

    pub fn propose(
        &self,
        text: &Redacted,
        topic: MemoryTopic,
        key: &ItemKey,
        now: Time,
    ) -> Result<Memory> {
        self.ledger.read(|db| self.find(db, key))?;
        self.ledger.propose_memory(text, topic, key, now)
    }

    pub fn send_investigator(&self, orders: &[Order], now: Time) -> Result<usize> {
        self.ledger.send_investigator(orders, now)
    }

    /// A run's question, and the exchanges before it, oldest first. Those from before a channel was
    /// withheld may quote it, and are left out.
    pub fn conversation(&self, run: i64) -> Result<(Option<String>, Vec<Earlier>)> {
        self.ledger.read(|db| {
            let sql = "SELECT question FROM exchanges WHERE run_id = ?";
            let question = db.first(sql, [run], |row| row.get(0))?;
            let mut earlier = db.rows(
                "SELECT question, answer, sources FROM exchanges e JOIN runs r ON r.id = e.run_id
                 WHERE r.id < ?1 AND r.state = 'done' AND coalesce(r.started_at > ?2, 1)
                 ORDER BY r.id DESC LIMIT ?3",
                (run, withheld::since(db)?, EXCHANGES_RECALLED),
                |row| {
                    let sources = json(row, "sources")?;
                    Ok(Earlier { question: row.get(0)?, answer: row.get(1)?, sources })
                },
            )?;
            earlier.reverse();
            Ok((question, earlier))
        })
    }

    pub fn set_today(&self, text: &Redacted, run: Option<i64>, now: Time) -> Result<()> {
        self.ledger.write(|db| {
            still_runs(db, run)?;
            facts::set(db, TODAY, Said { text: text.to_string(), at: now })
        })
    }

    /// For the next digest, which goes out on its own schedule.
    pub fn set_digest(
        &self,
        headline: &Redacted,
        picks: Vec<ItemKey>,
        run: Option<i64>,
        now: Time,
    ) -> Result<()> {
        self.ledger.write(|db| {
            still_runs(db, run)?;
            picks.iter().try_for_each(|key| self.find(db, key).map(drop))?;
            let headline = Said { text: headline.to_string(), at: now };
            facts::set(db, DIGEST, LeadDigest { headline, picks })?;
            facts::set(db, DIGEST_ASKED, None::<Time>)
        })
    }

    pub fn ask_for_digest(&self, now: Time) -> Result<()> {
        self.ledger.write(|db| facts::set(db, DIGEST_ASKED, now))
    }

    /// When a headline was asked for, and when a digest was last delivered.
    pub fn digest_times(&self) -> Result<(Option<Time>, Option<Time>)> {
        let last = self.ledger.read(|db| db.value("SELECT max(at) FROM digests", []))?;
        Ok((self.ledger.digest_asked_at()?, last))
    }

    /// A line of an MCP client's for the work log.
    pub fn log(&self, event: &Redacted, now: Time) -> Result<()> {
        let text = redact(&format!("An MCP client noted: {}", &**event));
        self.ledger.write(|db| activity::log(db, ActivityKind::Crew, &text, false, None, now))
    }
}
