//! How the owner's MCP server is started.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};

use secrecy::{ExposeSecret, SecretString};

use crate::child::{Command, Process};
use crate::error::{Code, Error, Result};
use crate::settings::Connection;

pub struct Launch {
    pub command: String,
    args: Vec<String>,
    env: BTreeMap<String, SecretString>,
}

impl Launch {
    pub fn new(command: &str, connection: &Connection) -> Self {
        let (args, env) = (connection.slack_mcp_args.clone(), connection.slack_mcp_env.clone());
        Self { command: command.into(), args, env }
    }

    pub async fn spawn(&self) -> Result<Process> {
        let command = Command::new(&self.command).args(&self.args).envs(&self.env);
        command.spawn().await.map_err(|error| self.missing(&error))
    }

    /// One of those that the owner gave it, unless that is blank.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(ExposeSecret::expose_secret).filter(|value| !value.is_empty())
    }

    fn missing(&self, error: &io::Error) -> Error {
        let command = &self.command;
        let (message, hint) = match error.kind() {
            ErrorKind::NotFound => (
                format!("The MCP server \"{command}\" was not found."),
                "Install it (npx comes with Node.js), or give its full path in Settings.",
            ),
            _ => (
                format!("The MCP server \"{command}\" cannot be run: {error}."),
                "In Settings, name an executable file that you may run.",
            ),
        };
        Error::new(Code::ServerMissing, message, hint)
    }
}
