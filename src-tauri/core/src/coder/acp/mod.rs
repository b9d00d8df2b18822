//! Any agent that speaks version 1 of the Agent Client Protocol.

mod call;
mod form;
mod offers;
mod opening;
mod rpc;
mod turn;

use std::path::PathBuf;

use serde_json::Value;

use self::offers::Offers;
pub use self::opening::{find, open};
use self::rpc::Rpc;

pub struct Agent {
    rpc: Rpc,
    worktree: PathBuf,
    /// Claude's adapter, whose tools we know by name.
    is_claude: bool,
    takes_images: bool,
    conversation: String,
    /// Whether the host knows the conversation's id.
    has_begun: bool,
    offers: Offers,
    is_planning: bool,
    /// The conversation's, as the agent last told it. None while it is unknown.
    total_usd: Option<f64>,
    /// For the next turn to tell.
    notes: Vec<String>,
}

impl Agent {
    /// None where it offers no mode that we know.
    fn wanted_mode(&self) -> Option<&str> {
        let planning = self.offers.planning_mode().filter(|_| self.is_planning);
        planning.or(self.offers.asking_mode())
    }

    /// The request that puts it in the wanted mode, unless it is there.
    fn change_of_mode(&mut self) -> Option<(&'static str, Value)> {
        let wanted = self.wanted_mode()?.to_owned();
        let mode = self.offers.mode.as_mut().filter(|mode| mode.current != wanted)?;
        mode.current = wanted;
        Some(mode.choose(&self.conversation, &mode.current))
    }
}

/// Of a `usage_update`.
fn total_usd(update: &Value) -> Option<f64> {
    update["cost"]["amount"].as_f64().filter(|_| update["cost"]["currency"] == "USD")
}
