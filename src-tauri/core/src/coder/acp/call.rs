//! An ACP tool call, which is put together from its updates.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::rpc::{list, text};
use crate::coder::claude::calls as claude;
use crate::coder::claude::confinement::QUESTIONS;
use crate::coder::terminal::quoted;
use crate::gate;
use crate::session::{Attempt, CallState, Diff, ToolCall};

#[derive(Default)]
pub struct Call {
    /// Of one of Claude Code's tools.
    tool: Option<String>,
    title: String,
    kind: String,
    status: String,
    input: Value,
    locations: Vec<String>,
    diffs: Vec<Diff>,
    words: String,
    raw_output: String,
}

impl Call {
    /// An update names only what has changed.
    pub fn take(&mut self, update: &Value, is_claude: bool) {
        let fields =
            [(&mut self.title, "title"), (&mut self.kind, "kind"), (&mut self.status, "status")];
        for (ours, field) in fields {
            if let Some(told) = update[field].as_str() {
                *ours = told.into();
            }
        }
        let tool = update["_meta"]["claudeCode"]["toolName"].as_str().or(update["name"].as_str());
        self.tool = tool.filter(|_| is_claude).map(String::from).or(self.tool.take());
        if !update["rawInput"].is_null() {
            self.input = update["rawInput"].clone();
        }
        if !update["rawOutput"].is_null() {
            self.raw_output = claude::output(&update["rawOutput"]);
        }
        if let Some(locations) = update["locations"].as_array() {
            self.locations = locations.iter().map(|it| text(&it["path"]).into()).collect();
        }
        if let Some(content) = update["content"].as_array() {
            let words = content.iter().filter_map(|it| it["content"]["text"].as_str());
            self.words = words.collect::<Vec<_>>().join("\n");
            // Its result does not take the place of its changes.
            let diffs: Vec<_> =
                content.iter().filter(|it| it["type"] == "diff").map(diff).collect();
            if !diffs.is_empty() {
                self.diffs = diffs;
            }
        }
    }

    /// Its card shows it.
    pub fn is_a_card(&self) -> bool {
        self.plan().is_some() || self.tool.as_deref() == Some(QUESTIONS)
    }

    pub fn plan(&self) -> Option<&str> {
        let texts = [text(&self.input["plan"]), &self.words, &self.title];
        let plan = texts.into_iter().find(|text| !text.is_empty()).unwrap_or_default();
        (self.kind == "switch_mode").then_some(plan)
    }

    /// As it is put to the host. Claude's adapter shows a file that is overwritten as a new one.
    pub fn asked(&mut self, worktree: &Path) -> ToolCall {
        let Some(tool) = &self.tool else { return self.shown(worktree) };
        let call = claude::describe(tool, &self.input, worktree);
        self.diffs.clone_from(&call.diffs);
        call
    }

    pub fn shown(&self, worktree: &Path) -> ToolCall {
        let has_input = self.input.as_object().is_some_and(|fields| !fields.is_empty());
        let subject = match (&self.tool, self.attempt(worktree)) {
            (Some(tool), _) if has_input => claude::subject(tool, &self.input),
            (_, Attempt::Shell(subject) | Attempt::Fetch(subject)) => subject,
            (_, Attempt::Read(_) | Attempt::Write(_)) => self.paths().join("\n"),
            (_, Attempt::Other(_)) if has_input => format!("{}\n{}", self.title, self.input),
            (_, Attempt::Other(_)) => self.title.clone(),
        };
        let state = match self.status.as_str() {
            "completed" => CallState::Done,
            "failed" => CallState::Failed,
            _ => CallState::Running,
        };
        let output = if self.raw_output.is_empty() { &self.words } else { &self.raw_output };
        ToolCall {
            name: self.name(),
            subject,
            diffs: self.diffs.clone(),
            output: output.clone(),
            state,
        }
    }

    /// A title is for people, so a call that tells no more than that is `Other`.
    pub fn attempt(&self, worktree: &Path) -> Attempt {
        if let Some(tool) = &self.tool {
            return gate::attempt(tool, &self.input);
        }
        let paths = self.paths();
        let is_told = !paths.is_empty() && !paths.contains(&"");
        let paths = is_told.then(|| paths.into_iter().map(PathBuf::from).collect());
        let is_get = self.input["method"].is_null() && self.input["body"].is_null();
        let attempt = match self.kind.as_str() {
            "execute" => self.command(worktree).map(Attempt::Shell),
            "read" | "search" => paths.map(Attempt::Read),
            "edit" | "delete" => paths.map(Attempt::Write),
            "fetch" if is_get => self.input["url"].as_str().map(|url| Attempt::Fetch(url.into())),
            _ => None,
        };
        attempt.unwrap_or_else(|| Attempt::Other(self.name()))
    }

    fn name(&self) -> String {
        let kind = match self.kind.as_str() {
            "execute" => "Run",
            "read" => "Read",
            "search" => "Search",
            "edit" => "Edit",
            "delete" => "Delete",
            "move" => "Move",
            "fetch" => "Fetch",
            "think" => "Think",
            _ => "Tool",
        };
        self.tool.as_deref().unwrap_or(kind).into()
    }

    fn paths(&self) -> Vec<&str> {
        let all = self.locations.iter().chain(self.diffs.iter().map(|diff| &diff.path));
        let mut paths: Vec<_> = all.map(String::as_str).collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    /// With the folder that it runs in, where that is not the worktree.
    fn command(&self, worktree: &Path) -> Option<String> {
        let command = match &self.input["command"] {
            Value::String(line) => line.clone(),
            Value::Array(words) => {
                let words = words.iter().map(|word| word.as_str().map(quoted));
                words.collect::<Option<Vec<_>>>()?.join(" ")
            }
            _ => return None,
        };
        let arguments = list(&self.input["args"]).map(|word| format!(" {}", quoted(text(word))));
        let command = command + &arguments.collect::<String>();
        let fields = ["cwd", "workdir", "working_dir", "directory", "dir_path"];
        match fields.iter().find_map(|field| self.input[field].as_str()) {
            Some(folder) if worktree.join(folder) != worktree => {
                Some(format!("cd {} && {command}", quoted(folder)))
            }
            _ => Some(command),
        }
    }
}

fn diff(told: &Value) -> Diff {
    let [path, old, new] = ["path", "oldText", "newText"].map(|field| text(&told[field]).into());
    Diff { path, old, new }
}
