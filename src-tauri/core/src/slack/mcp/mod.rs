//! The owner's own Slack MCP server, over stdio. `process` runs it; a dialect knows its tools.

mod batch;
mod complaint;
mod launch;
mod process;

use self::batch::Batch;
use self::launch::Launch;
use self::process::Server;
use super::SourceKind;
use crate::settings::Connection;

const KIND: SourceKind = SourceKind::Mcp;

pub fn source(command: &str, connection: &Connection) -> Batch {
    Batch::new(Server::new(Launch::new(command, connection)), connection)
}
