//! Methods that only MCP servers call.

use super::Call;
use super::methods::{Answer, error};
use super::workspace::Workspace;

impl Workspace {
    pub(super) fn answer_server(&mut self, _call: &Call) -> Answer {
        Err(error("unknown_method"))
    }
}
