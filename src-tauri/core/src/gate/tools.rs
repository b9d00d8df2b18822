//! Claude Code's tool calls as attempts.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::findings::{Checked, Findings, Red, shown};
use super::programs::has;
use crate::session::Attempt;

/// The tools that `attempt` maps, which are `Other` only with input that it refused.
const MAPPED: &str = "Bash Read LS Glob Grep Write Edit MultiEdit NotebookEdit WebFetch";
const RUNNING: &str = "PowerShell REPL Monitor Skill SlashCommand Task Agent Workflow CronCreate \
    RemoteTrigger EnterWorktree ExitWorktree Config";

/// A call that lacks a field, or whose reach cannot be told, is `Other`, and so red.
pub fn attempt(tool_name: &str, input: &Value) -> Attempt {
    let text = |field: &str| input.get(field)?.as_str().filter(|text| !text.trim().is_empty());
    let attempt = match tool_name {
        "Bash" => text("command")
            .filter(|_| keeps_sandbox(input))
            .map(|command| Attempt::Shell(command.into())),
        "Read" => text("file_path").map(spellings).map(Attempt::Read),
        "LS" => text("path").map(spellings).map(Attempt::Read),
        "Glob" => text("pattern").and_then(|pattern| search(input, [pattern])),
        "Grep" => {
            text("pattern").and_then(|_| search(input, optional(input, "glob")?.split_whitespace()))
        }
        "Write" | "Edit" | "MultiEdit" => text("file_path").map(spellings).map(Attempt::Write),
        "NotebookEdit" => text("notebook_path").map(spellings).map(Attempt::Write),
        "WebFetch" => text("url").map(|url| Attempt::Fetch(url.into())),
        _ => None,
    };
    attempt.unwrap_or_else(|| Attempt::Other(tool_name.into()))
}

pub(super) fn judge_other(tool: &str, findings: &mut Findings) -> Checked {
    let name = shown(tool);
    if has(MAPPED, tool) {
        return Err(Red(format!(
            "This call of {name} leaves the sandbox, or its reach is unclear."
        )));
    }
    if has(RUNNING, tool) {
        return Err(Red(format!("The tool {name} starts work that the gate cannot see.")));
    }
    if tool == "WebSearch" || is_connector(tool) {
        findings.reaches_anywhere();
    }
    if is_connector(tool) {
        return Err(Red(format!("The tool {name} acts as you in another service.")));
    }
    findings.does_not_know(format!("The gate does not know the tool {name}."));
    Ok(())
}

/// It may be Slack's, so only the owner can allow it.
pub fn is_connector(tool: &str) -> bool {
    tool.starts_with("mcp__")
}

fn keeps_sandbox(input: &Value) -> bool {
    matches!(input["dangerouslyDisableSandbox"], Value::Null | Value::Bool(false))
}

/// Empty if the field is absent, and `None` if it is no text.
fn optional<'a>(input: &'a Value, field: &str) -> Option<&'a str> {
    if input[field].is_null() { Some("") } else { input[field].as_str() }
}

/// Claude Code may trim a path before it opens it.
fn spellings(path: &str) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::from(path), PathBuf::from(path.trim())];
    paths.dedup();
    paths
}

fn search<'a>(input: &Value, patterns: impl IntoIterator<Item = &'a str>) -> Option<Attempt> {
    let folder = Some(optional(input, "path")?).filter(|path| !path.trim().is_empty());
    let folder = folder.unwrap_or(".");
    let mut paths = spellings(folder);
    for pattern in patterns {
        let start = fixed_start(pattern.trim())?;
        if start.starts_with('~') {
            paths.push(start.into());
        } else if !start.is_empty() {
            paths.push(Path::new(folder.trim()).join(start));
        }
    }
    Some(Attempt::Read(paths))
}

/// The folders before the first wildcard, unless the rest could climb out of them.
fn fixed_start(pattern: &str) -> Option<&str> {
    let Some(wildcard) = pattern.find(['*', '?', '[', '{', '(', ',']) else { return Some(pattern) };
    let end = pattern[..wildcard].rfind(std::path::is_separator).map_or(0, |slash| slash + 1);
    let (start, rest) = pattern.split_at(end);
    let starts_anew = |choice: &str| choice.starts_with(['/', '\\', '~']);
    let climbs = rest.contains("..") || rest.split(['{', ',', '(', '|']).any(starts_anew);
    (!climbs).then_some(start)
}
