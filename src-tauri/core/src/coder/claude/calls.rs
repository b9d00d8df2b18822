//! Claude Code's tool calls, as the owner is shown them.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::session::{CallState, Diff, ToolCall};

const MOST_REPLACED_BYTES: u64 = 1 << 20;
const NOT_SHOWN: &str = "[what this file holds now is not shown]";

/// Before it runs, since a Write is compared with the file.
pub fn describe(name: &str, input: &Value, worktree: &Path) -> ToolCall {
    let text = |field: &str| input[field].as_str().unwrap_or_default().to_owned();
    let subject = subject(name, input);
    let diff = |old, new| vec![Diff { path: subject.clone(), old, new }];
    let diffs = match name {
        "Edit" => diff(text("old_string"), text("new_string")),
        "Write" => diff(replaced(&worktree.join(&subject), worktree), text("content")),
        "NotebookEdit" => diff(NOT_SHOWN.into(), text("new_source")),
        _ => Vec::new(),
    };
    let name = match name {
        "Edit" if input["replace_all"] == true => "Edit (every match)",
        name => name,
    };
    ToolCall { name: name.into(), subject, diffs, output: String::new(), state: CallState::Running }
}

/// The whole input, where no one field says what the call does.
pub fn subject(name: &str, input: &Value) -> String {
    let text = |field: &str| input[field].as_str().map(String::from);
    let subject = match name {
        "Bash" => text("command"),
        "Read" | "Edit" | "Write" => text("file_path"),
        "NotebookEdit" => text("notebook_path"),
        "WebFetch" => text("url"),
        "WebSearch" => text("query"),
        "Glob" | "Grep" => {
            let parts: Vec<_> = ["pattern", "glob", "path"].into_iter().filter_map(text).collect();
            Some(parts.join(" in "))
        }
        _ => None,
    };
    subject.unwrap_or_else(|| input.to_string())
}

/// A result is a string, or blocks of which some are text.
pub fn output(content: &Value) -> String {
    let block = |block: &Value| match block["text"].as_str() {
        Some(text) => text.into(),
        None => format!("[{}]", block["type"].as_str().unwrap_or("data")),
    };
    match content {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => blocks.iter().map(block).collect::<Vec<_>>().join("\n"),
        _ => String::new(),
    }
}

/// A file outside the worktree must not get into the transcript merely by being named.
fn replaced(file: &Path, worktree: &Path) -> String {
    let Ok(file) = file.canonicalize() else { return String::new() };
    let is_inside = worktree.canonicalize().is_ok_and(|worktree| file.starts_with(worktree));
    let is_small = file.metadata().is_ok_and(|it| it.is_file() && it.len() <= MOST_REPLACED_BYTES);
    let text = (is_inside && is_small).then(|| fs::read_to_string(&file).ok()).flatten();
    text.unwrap_or_else(|| NOT_SHOWN.into())
}
