//! How the owner's MCP server is started: no shell, and only the environment that it needs.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use secrecy::{ExposeSecret, SecretString};
use tokio::process::Command;

use crate::error::{Code, Error, Result};
use crate::settings::Connection;

/// Who and where the user is, and how to reach the network. The last two lines are for Windows.
const INHERITED: &str = "HOME USER LOGNAME LANG LC_ALL TZ TMPDIR \
    XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME \
    HTTP_PROXY HTTPS_PROXY NO_PROXY SSL_CERT_DIR SSL_CERT_FILE NODE_EXTRA_CA_CERTS \
    APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROGRAMDATA PROGRAMFILES \
    SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE";

const VAULT_KEY: &str = "SLACK_RADAR_VAULT_KEY";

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

    /// In a group of its own, since a launcher such as npx starts the real server as its child.
    pub fn spawn(&self) -> Result<Box<dyn ChildWrapper>> {
        let program = match (self.command.strip_prefix("~/"), env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => PathBuf::from(&self.command),
        };
        let mut command = if cfg!(windows) {
            // Only a search finds `npx.cmd` under the name `npx`.
            rmcp::transport::which_command(&program).map_err(|error| self.missing(&error))?
        } else {
            Command::new(&program)
        };
        command.args(&self.args).env_clear().env("PATH", search_path(&program));
        command.envs(self.environment(env::vars_os()));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            command.wrap(process_wrap::tokio::CreationFlags(CREATE_NO_WINDOW));
            // With this the job ends when its handle closes, so also when we are killed.
            command.wrap(process_wrap::tokio::KillOnDrop);
            command.wrap(process_wrap::tokio::JobObject);
        }
        command.spawn().map_err(|error| self.missing(&error))
    }

    /// One of those that the owner gave it, unless that is blank.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(ExposeSecret::expose_secret).filter(|value| !value.is_empty())
    }

    fn environment(
        &self,
        own: impl Iterator<Item = (OsString, OsString)>,
    ) -> Vec<(OsString, OsString)> {
        let inherited = own
            .filter(|(name, _)| INHERITED.split(' ').any(|kept| name.eq_ignore_ascii_case(kept)));
        let given = self.env.iter().filter(|(name, _)| !name.eq_ignore_ascii_case(VAULT_KEY));
        let given = given.map(|(name, value)| (name.into(), value.expose_secret().into()));
        inherited.chain(given).collect()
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

/// An app started by the desktop has a bare PATH, on which neither a server nor the runtime beside
/// it is found.
fn search_path(program: &Path) -> OsString {
    let own = env::var_os("PATH").unwrap_or_default();
    let mut folders: Vec<PathBuf> = env::split_paths(&own).collect();
    folders.extend(program.parent().map(PathBuf::from));
    if cfg!(unix) {
        folders.extend(env::home_dir().map(|home| home.join(".local/bin")));
        folders.extend(["/opt/homebrew/bin", "/usr/local/bin"].map(PathBuf::from));
    }
    env::join_paths(folders.iter().filter(|folder| folder.is_absolute())).unwrap_or(own)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_inherits_no_secret_and_never_gets_the_vault_key() {
        let given = [("SERVER_KEY".into(), "a".into()), (VAULT_KEY.into(), "b".into())];
        let launch = Launch { command: "server".into(), args: vec![], env: given.into() };
        let own = ["HOME", "https_proxy", "ANTHROPIC_API_KEY", "SSH_AUTH_SOCK", VAULT_KEY];
        let passed = launch.environment(own.into_iter().map(|name| (name.into(), "x".into())));
        let names: Vec<_> = passed.into_iter().map(|(name, _)| name).collect();
        assert_eq!(names, ["HOME", "https_proxy", "SERVER_KEY"]);
    }
}
