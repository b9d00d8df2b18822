//! The tools that read the ledger.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Role, Tools};
use crate::digest;
use crate::error::Result;
use crate::key::ItemKey;
use crate::ledger::agents::{Depth, Seen};

/// In bytes of JSON. Claude Code swaps a result of some 50,000 for a file that no agent can open.
const LONGEST_RESULT: usize = 40_000;
const ROWS_SHOWN: usize = 20;
const CHANNELS_SHOWN: u32 = 50;
const IN_A_LIST: Depth = Depth { text: 1_000, reply: 300, replies: 3, from: None };
const IN_FULL: Depth = Depth { text: 4_000, reply: 2_000, replies: 100, from: Some(0) };

#[derive(Deserialize)]
pub(super) struct Read {
    limit: Option<u32>,
}

#[derive(Deserialize)]
pub(super) struct Search {
    query: String,
    limit: Option<u32>,
}

#[derive(Deserialize)]
pub(super) struct Thread {
    key: ItemKey,
    from: Option<usize>,
}

impl Tools {
    /// The Board's sentence and its first rows, as far as they are in sight.
    pub async fn board(&self) -> Result<Value> {
        let (rules, now) = (self.rules.clone(), self.clock.now());
        let board = self.ledger.run(move |it| Ok(rules.arrange(it.candidates(now)?, now))).await?;
        self.trail().sources.extend(board.item_ids().into_iter().take(ROWS_SHOWN));
        let rows = board.rows().take(ROWS_SHOWN).map(|(group, row)| {
            json!({
                "key": row.key, "group": group.title(), "why": row.reason, "priority": row.priority,
                "summary": row.summary, "channel": row.channel_label, "since": row.since,
            })
        });
        Ok(json!({"in_short": digest::headline(&board), "rows": rows.collect::<Vec<_>>()}))
    }

    pub(super) async fn read(&self, Read { limit }: Read) -> Result<Value> {
        let (limit, now) = (limit.unwrap_or(40).clamp(1, 100), self.clock.now());
        let (mut answer, mut unjudged, mut updated) = self
            .ledger
            .run(move |ledger| {
                let unjudged = ledger.unjudged(limit + 1, IN_A_LIST, now)?;
                let updated = ledger.updated(limit + 1, IN_A_LIST, now)?;
                let texts: Vec<&str> =
                    unjudged.iter().chain(&updated).map(|it| &*it.message.text).collect();
                let (requested_at, last_posted_at) = ledger.digest_times()?;
                let answer = json!({
                    "tool_version": env!("CARGO_PKG_VERSION"),
                    "crew": {"now": now},
                    "crew_memory": {"facts": ledger.recall(&texts.join("\n"))?},
                    "counts": ledger.counts()?,
                    "slack_source": {"state": ledger.source_state()?},
                    "digest": {"requested_at": requested_at, "last_posted_at": last_posted_at},
                    "channels": ledger.channels(CHANNELS_SHOWN)?,
                });
                Ok((answer, unjudged, updated))
            })
            .await?;
        answer["needs_you"] = self.board().await?;
        let room = LONGEST_RESULT.saturating_sub(length(&answer));
        let more_updated = fit(&mut updated, limit as usize, room / 2);
        let more_unjudged =
            fit(&mut unjudged, limit as usize, room.saturating_sub(length(&updated)));
        answer["has_more"] = json!(more_updated || more_unjudged);
        answer["needs_triage"] = self.listed(&unjudged);
        answer["thread_updates"] = self.listed(&updated);
        Ok(answer)
    }

    pub(super) async fn search(&self, Search { query, limit }: Search) -> Result<Value> {
        let limit = limit.unwrap_or(10).clamp(1, 50);
        let mut items = self.ledger.run(move |it| it.search(&query, limit + 1, IN_A_LIST)).await?;
        let has_more = fit(&mut items, limit as usize, LONGEST_RESULT);
        Ok(json!({"items": self.listed(&items), "has_more": has_more}))
    }

    pub(super) async fn thread(&self, Thread { key, from }: Thread) -> Result<Value> {
        let from = from.unwrap_or(0);
        let depth = Depth { from: Some(from), ..IN_FULL };
        let mut item = self.ledger.run(move |ledger| ledger.item(&key, depth)).await?;
        let mut replies = std::mem::take(&mut item.replies);
        fit(&mut replies, usize::MAX, LONGEST_RESULT.saturating_sub(length(&item)));
        let next =
            Some(from.saturating_add(replies.len())).filter(|it| *it < item.reply_count as usize);
        item.replies = replies;
        self.add_repositories(&mut item);
        if self.scope.role != Role::Client {
            self.trail().show(std::slice::from_ref(&item));
        }
        Ok(json!({"item": item, "next": next}))
    }

    fn listed(&self, items: &[Seen]) -> Value {
        self.trail().glimpse(items);
        json!(items)
    }
}

/// Keeps the first, and as many more as there is room for. Says whether any was left out.
fn fit<T: Serialize>(values: &mut Vec<T>, most: usize, room: usize) -> bool {
    let (all, mut used) = (values.len(), 0);
    let fitting = values.iter().take_while(|value| {
        used += length(value) + 1;
        used <= room
    });
    let kept = fitting.count().clamp(1, most);
    values.truncate(kept);
    values.len() < all
}

fn length(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |text| text.len())
}
