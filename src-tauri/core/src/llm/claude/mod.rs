//! The owner's Claude Code, headless: one process for each run.

pub mod event;
pub mod failure;
pub mod meter;
pub mod program;
mod server;
mod session;
#[cfg(all(test, unix))]
mod tests;

use std::path::{Path, PathBuf};
use std::{fs, io};

use async_trait::async_trait;
use serde_json::{Value, json};

use self::event::Outcome;
use self::program::Claude;
pub use self::program::{destination, inspect};
use self::server::Server;
use super::{Runtime, Task, Toolbox};
use crate::error::{Code, Error, Result};
use crate::settings::Crew;

/// Claude Code's own default is a dearer one.
const DEFAULT_MODEL: &str = "sonnet";
const BATCH_SIZE: usize = 40;

pub const STREAMS: &[&str] = &[
    "--print",
    "--verbose",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--include-partial-messages",
];

/// Each shuts out something that the others let in. `--allowedTools` would remove nothing.
const CONFINED: &[&str] = &[
    "--tools=",
    "--restricted",
    program::NO_SETTINGS,
    "--disable-slash-commands",
    "--strict-mcp-config",
    "--permission-mode=dontAsk",
    "--no-session-persistence",
];

pub fn runtime(crew: &Crew, folder: &Path) -> Result<Box<dyn Runtime>> {
    program::check_address(crew)?;
    Ok(Box::new(ClaudeCode {
        claude: Claude::new(crew),
        model: crew.model.name.clone().unwrap_or_else(|| DEFAULT_MODEL.into()),
        // Always the same one, since Claude Code keeps a cache for each that it has worked in.
        folder: folder.join("claude-empty"),
    }))
}

pub fn image_block(kind: &str, base64: &str) -> Value {
    json!({"type": "image", "source": {"type": "base64", "media_type": kind, "data": base64}})
}

struct ClaudeCode {
    claude: Claude,
    model: String,
    folder: PathBuf,
}

#[async_trait]
impl Runtime for ClaudeCode {
    async fn work(&self, task: &Task<'_>, tools: &dyn Toolbox) -> Result<String> {
        Ok(self.run(task, Server::new(Some(tools)), None).await?.result.unwrap_or_default())
    }

    async fn answer(&self, task: &Task<'_>, schema: &Value) -> Result<Value> {
        let outcome = self.run(task, Server::new(None), Some(schema)).await?;
        outcome.structured_output.ok_or_else(failure::no_answer)
    }

    fn calls_tools(&self) -> bool {
        true
    }

    fn batch_size(&self) -> usize {
        BATCH_SIZE
    }
}

impl ClaudeCode {
    async fn run(
        &self,
        task: &Task<'_>,
        server: Server<'_>,
        schema: Option<&Value>,
    ) -> Result<Outcome> {
        // Claude Code takes a turn cap of 0 for none.
        if task.budget_usd <= 0.0 || task.max_turns == 0 {
            return Err(failure::run_limit("The run has no budget left."));
        }
        make_empty(&self.folder).map_err(|error| {
            let cause = format!("{} cannot be emptied: {error}.", self.folder.display());
            Error::new(Code::Disk, cause, "Remove it; Claude Code only needs an empty folder.")
        })?;
        let claude = self.claude.clone().in_folder(&self.folder);
        // Each time, since the program is replaced while the app runs.
        program::check_version(&claude.version().await?)?;
        let process = claude.start(self.arguments(task, &server, schema)).await?;
        session::run(process, &claude, task, server, schema.is_some()).await
    }

    /// Other users can read these, so both prompts go through its input.
    fn arguments(&self, task: &Task<'_>, server: &Server, schema: Option<&Value>) -> Vec<String> {
        let mut arguments: Vec<_> = STREAMS.iter().chain(CONFINED).map(|&it| it.into()).collect();
        arguments.push(format!("--model={}", self.model));
        arguments.push(format!("--max-turns={}", task.max_turns));
        if task.budget_usd.is_finite() {
            arguments.push(format!("--max-budget-usd={}", task.budget_usd));
        }
        if server.has_tools() {
            let servers = json!({server::NAME: {"type": "sdk", "name": server::NAME}});
            arguments.push(format!("--mcp-config={}", json!({"mcpServers": servers})));
            arguments.push(format!("--allowedTools={}", server.tool_names().join(",")));
        }
        if let Some(mut schema) = schema.cloned() {
            // Its validator knows one draft's address only.
            schema.as_object_mut().map(|fields| fields.remove("$schema"));
            arguments.push(format!("--json-schema={schema}"));
        }
        arguments
    }
}

/// Another run may be in it, so the folder itself stays.
fn make_empty(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    if folder.is_symlink() {
        return Err(io::Error::other("it is a link"));
    }
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        match removed {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok(())
}
