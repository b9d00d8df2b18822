//! The agents' work.

use crate::error::Result;
use crate::key::ItemKey;
use crate::ledger::Ledger;
use crate::llm::{Progress, Runtime};
use crate::settings::Crew;

/// As many items as one triage run takes.
pub const BATCH: usize = 40;

/// One triage run of the Lead over at most [`BATCH`] items, outside the queue, and with no tool
/// but those that read and give verdicts. An item that it judged has `judged_by` lead afterwards.
pub async fn judge(
    _ledger: &Ledger,
    _crew: &Crew,
    _runtime: &dyn Runtime,
    _keys: &[ItemKey],
    _report: &(dyn Fn(Progress) + Sync),
) -> Result<()> {
    todo!()
}
