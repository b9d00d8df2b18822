//! The owner's own Slack MCP server, over stdio. `process` runs it; a dialect knows its tools.

mod batch;
mod complaint;
mod launch;
pub mod presets;
mod process;

use self::batch::Batch;
use self::launch::Launch;
use self::process::Server;
use super::{Source, SourceKind};
use crate::error::{Code, Error, Result};
use crate::settings::Connection;

const KIND: SourceKind = SourceKind::Mcp;

pub fn source(connection: &Connection) -> Result<Source> {
    let command = connection.slack_mcp_command.as_deref().ok_or_else(|| {
        Error::new(
            Code::Unsupported,
            "No MCP server is reached by its address.",
            "Name its program.",
        )
    })?;
    Ok(Source::new(KIND, Batch::new(Server::new(Launch::new(command, connection)), connection)))
}
