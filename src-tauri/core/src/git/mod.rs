//! The owner's clones, and the worktrees that sessions get in them.

mod origin;
mod worktree;

use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

pub use origin::Origin;
pub use worktree::Worktree;

use crate::child::{Command, Output};
use crate::error::{Code, Error, Result};
use crate::phrase::clipped;
use crate::redact::redact;
use crate::settings::Crew;

const PATIENCE: Duration = Duration::from_secs(600);
const MOST_BYTES: usize = 16 << 20;

/// Where it finds the owner's keys and credential helpers.
const INHERITED: &[&str] = &[
    "SSH_AUTH_SOCK",
    "GIT_SSH",
    "GIT_SSH_COMMAND",
    "GIT_CONFIG_GLOBAL",
    "GH_TOKEN",
    "GITHUB_TOKEN",
    "GH_CONFIG_DIR",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
];

/// A hook may be a file that the agent wrote, and these commands hold the owner's credentials.
/// Housekeeping would be killed half way when its command ends.
const SETTINGS: [&str; 4] =
    ["core.hooksPath=/dev/null", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false"];

#[derive(Clone)]
pub struct Git(Command);

impl Git {
    pub fn new(crew: &Crew) -> Self {
        let command = Command::new("git").inherit(INHERITED).envs(&crew.gh_env);
        let settings = SETTINGS.into_iter().flat_map(|setting| ["-c", setting]);
        Self(command.env("GIT_TERMINAL_PROMPT", "0").args(settings))
    }

    /// Gives what it printed.
    async fn run(&self, folder: &Path, args: &[&str]) -> Result<String> {
        let ran = self.output(folder, args).await?;
        if ran.status.success() {
            return Ok(ran.stdout.trim_end().into());
        }
        let said = redact(&ran.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
        let name = args.first().copied().unwrap_or_default();
        Err(Error::new(
            Code::SourceFailed,
            format!("git {name} failed: {}", clipped(&said, 400)),
            format!("See that it works in {} with no prompt, then try again.", folder.display()),
        ))
    }

    /// For a question, to which a failure means that there is none.
    async fn find(&self, folder: &Path, args: &[&str]) -> Result<Option<String>> {
        let ran = self.output(folder, args).await?;
        Ok(ran.status.success().then(|| ran.stdout.trim_end().into()))
    }

    async fn output(&self, folder: &Path, args: &[&str]) -> Result<Output> {
        let command = self.0.clone().args([Path::new("-C"), folder]).args(args);
        command.run(PATIENCE, MOST_BYTES).await.map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::new(
                Code::ProgramMissing,
                "git was not found.",
                "Install it, then try again.",
            ),
            _ => Error::new(
                Code::SourceFailed,
                format!("git did not run to its end: {error}."),
                "Check the network, then try again.",
            ),
        })
    }
}
