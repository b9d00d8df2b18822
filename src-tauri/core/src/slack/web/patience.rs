//! How long a read waits for a rate limit, before it leaves the waiting to the schedule.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const BRIEF: Duration = Duration::from_secs(20);
/// Slack counts calls by the minute.
const LONG: Duration = Duration::from_secs(60);
/// A wait pays if it is likely to buy this many calls.
const WORTH_A_WAIT: u32 = 10;

/// The calls of each method that went through since it was last limited.
#[derive(Default)]
pub struct Patience(Mutex<HashMap<String, u32>>);

impl Patience {
    pub fn went_through(&self, method: &str) {
        let mut runs = self.runs();
        let run = runs.entry(method.into()).or_default();
        *run = run.saturating_add(1);
    }

    /// Ends the method's run, and gives the longest that the call should wait in all.
    pub fn limited(&self, method: &str, would_waste_work: bool) -> Duration {
        let run = self.runs().remove(method).unwrap_or(0);
        if would_waste_work || run >= WORTH_A_WAIT { LONG } else { BRIEF }
    }

    fn runs(&self) -> MutexGuard<'_, HashMap<String, u32>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
