//! The one registry of tools, and which role gets which.

use crate::clock::Clock;
use crate::ledger::Ledger;
use crate::llm::Toolbox;

/// For an MCP client of the owner's.
pub fn for_client(_ledger: Ledger, _clock: Clock) -> Box<dyn Toolbox> {
    todo!()
}
