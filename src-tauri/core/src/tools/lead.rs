//! The tools for the digest, the Investigator's errands and the memory.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Tools, bad_arguments, line};
use crate::error::Result;
use crate::key::ItemKey;
use crate::ledger::Order;
use crate::ledger::agents::Depth;
use crate::redact::redact;
use crate::view::MemoryTopic;

const MOST_KEYS: usize = 10;

/// The digest may go to Slack unread, where an address becomes a link that is fetched or followed.
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)://|\bwww\.|\w\.[a-z]{2,}[/?]").expect("a valid pattern"));

#[derive(Deserialize)]
pub(super) struct Digest {
    headline: String,
    top_keys: Option<Vec<ItemKey>>,
}

#[derive(Deserialize)]
pub(super) struct Investigate {
    keys: Vec<ItemKey>,
}

#[derive(Deserialize)]
pub(super) struct Remember {
    text: String,
    topic: String,
    key: ItemKey,
}

impl Tools {
    pub(super) async fn digest(&self, Digest { headline, top_keys }: Digest) -> Result<Value> {
        let (headline, picks) = (line(&headline, 400), top_keys.unwrap_or_default());
        if headline.is_empty() || ADDRESS.is_match(&headline) || picks.len() > MOST_KEYS {
            return Err(bad_arguments("give a headline with no address in it, and up to 10 keys"));
        }
        let (run, now) = (self.scope.run, self.clock.now());
        self.ledger.run(move |ledger| ledger.set_digest(&headline, picks, run, now)).await?;
        self.trail().wrote_digest = true;
        Ok(json!({"ok": true, "queued": true}))
    }

    pub(super) async fn request_digest(&self) -> Result<Value> {
        let now = self.clock.now();
        self.ledger.run(move |ledger| ledger.ask_for_digest(now)).await?;
        Ok(json!({"ok": true, "requested": true}))
    }

    pub(super) async fn investigate(&self, Investigate { keys }: Investigate) -> Result<Value> {
        if keys.len() > MOST_KEYS {
            return Err(bad_arguments(format!("name {MOST_KEYS} items at most")));
        }
        keys.iter().try_for_each(|key| self.claim(key))?;
        let (rules, now) = (self.rules.clone(), self.clock.now());
        let send = move |ledger: &crate::ledger::agents::AgentLedger| {
            let items = ledger.items(&keys, Depth { text: 0, reply: 0, replies: 0, from: None })?;
            let fresh = items.into_iter().filter(|item| item.investigated_at.is_none());
            let orders = fresh.map(|item| Order {
                repositories: rules.repositories_of(&item.key.channel, &item.channel_name),
                key: item.key,
            });
            let orders: Vec<Order> = orders.filter(|it| !it.repositories.is_empty()).collect();
            ledger.send_investigator(&orders, now)
        };
        let sent = self.ledger.run(send).await?;
        self.trail().sent += sent as u32;
        let passed_over =
            "Any other is investigated already, has no repository, or found the queue full.";
        Ok(json!({"ok": true, "sent": sent, "note": passed_over}))
    }

    pub(super) async fn remember(&self, Remember { text, topic, key }: Remember) -> Result<Value> {
        let (topic, now) = (line(&topic, 40).parse::<MemoryTopic>()?, self.clock.now());
        let memory =
            self.ledger.run(move |it| it.propose(&redact(&text), topic, &key, now)).await?;
        self.trail().proposed += 1;
        Ok(json!({"ok": true, "state": memory.state}))
    }
}
