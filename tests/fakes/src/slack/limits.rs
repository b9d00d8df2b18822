//! Rate limits as Slack keeps them: for each method apart, over any sixty seconds.

use std::collections::{BTreeMap, VecDeque};

const MINUTE: i64 = 60_000_000;

#[derive(Default)]
pub(super) struct Limits {
    pub per_minute: BTreeMap<String, usize>,
    /// When the calls of the last minute went through, in microseconds.
    recent: BTreeMap<String, VecDeque<i64>>,
    pub refused: usize,
}

impl Limits {
    /// Counts the call, or gives the seconds for `Retry-After`.
    pub fn refuse(&mut self, method: &str, now: i64) -> Option<u64> {
        let limit = *self.per_minute.get(method)?;
        let recent = self.recent.entry(method.into()).or_default();
        recent.retain(|at| now - at < MINUTE);
        if recent.len() < limit {
            recent.push_back(now);
            return None;
        }
        self.refused += 1;
        Some(((recent.front().unwrap_or(&now) + MINUTE - now) as u64).div_ceil(1_000_000))
    }
}
