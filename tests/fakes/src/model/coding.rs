//! Scripts for a coding session, in the tools of Claude Code, which its ACP adapter has too.

use serde_json::{Value, json};

use super::{Model, Reply, Request};

/// Stands for the path that Claude Code makes up for a plan.
const PLAN_FILE: &str = "<the plan's file>";

impl Model {
    /// Gives these in turn, and "Done." from then on.
    pub fn coding(replies: impl IntoIterator<Item = Reply>) -> Self {
        let model = Self::replying([Reply::default()]);
        model.code(replies);
        model
    }

    /// Replaces the script with such a list. An agent's side requests, as for a title, offer no
    /// tools and use none of it up.
    pub fn code(&self, replies: impl IntoIterator<Item = Reply>) {
        let mut replies = Vec::from_iter(replies).into_iter();
        self.script(move |request| {
            let next = if request.tools.is_empty() { None } else { replies.next() };
            next.unwrap_or_else(|| Reply::text("Done."))
        });
    }
}

/// A relative path is taken from the worktree.
impl Reply {
    pub fn bash(command: &str) -> Self {
        Self::call("Bash", json!({"command": command}))
    }

    pub fn read(path: &str) -> Self {
        Self::call("Read", json!({"file_path": path}))
    }

    /// A file that exists must be read first.
    pub fn write(path: &str, content: &str) -> Self {
        Self::call("Write", json!({"file_path": path, "content": content}))
    }

    /// The file must be read first.
    pub fn edit(path: &str, old: &str, new: &str) -> Self {
        Self::call("Edit", json!({"file_path": path, "old_string": old, "new_string": new}))
    }

    /// With two to four choices.
    pub fn question(text: &str, labels: &[&str]) -> Self {
        let option = |label| json!({"label": label, "description": format!("Take {label}")});
        let options: Vec<_> = labels.iter().map(option).collect();
        let asked =
            json!({"question": text, "header": "Choice", "options": options, "multiSelect": false});
        Self::call("AskUserQuestion", json!({"questions": [asked]}))
    }

    /// In plan mode: it writes the plan down, then puts it to the owner.
    pub fn plan(text: &str) -> [Self; 2] {
        [Self::write(PLAN_FILE, text), Self::call("ExitPlanMode", json!({}))]
    }
}

pub(super) fn with_plan_file(input: &Value, request: &Request) -> Value {
    let mut input = input.clone();
    if input["file_path"] == PLAN_FILE {
        let messages = request.body["messages"].to_string();
        let is_plan = |word: &&str| word.contains("/.claude/plans/") && word.ends_with(".md");
        let path = messages.split([' ', '"', '\\']).rfind(is_plan);
        input["file_path"] = path.expect("plan mode names the plan's file").into();
    }
    input
}
