//! What a model is asked, whatever the wire.

use std::collections::BTreeMap;

use serde_json::Value;

/// What Claude Code puts before the names of our tools.
const PREFIX: &str = "mcp__radar__";

#[derive(Debug, Clone, Default)]
pub struct Request {
    pub model: String,
    pub system: String,
    /// The user's first message.
    pub prompt: String,
    /// The user's latest, on Anthropic's wire.
    pub last_prompt: String,
    /// The bare names of those offered.
    pub tools: Vec<String>,
    /// Those made so far in this conversation, oldest first.
    pub calls: Vec<ToolCall>,
    /// The JSON Schema that the answer must fit, if one was demanded.
    pub schema: Option<Value>,
    pub is_streamed: bool,
    /// With its query.
    pub path: String,
    /// By names in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ToolCall {
    pub name: String,
    pub arguments: Value,
    pub result: String,
    /// Only some wires tell.
    pub is_error: bool,
}

impl Request {
    pub fn offers(&self, tool: &str) -> bool {
        self.tools.iter().any(|offered| offered == tool)
    }

    /// Of the latest call of this tool.
    pub fn result_of(&self, tool: &str) -> Option<&str> {
        self.calls.iter().rfind(|call| call.name == tool).map(|call| call.result.as_str())
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    /// Whether any string of its body holds this text.
    pub fn contains(&self, text: &str) -> bool {
        holds(&self.body, text)
    }
}

impl ToolCall {
    /// Null where the result is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.result).unwrap_or_default()
    }
}

pub(super) fn bare(name: &str) -> &str {
    name.strip_prefix(PREFIX).unwrap_or(name)
}

fn holds(value: &Value, text: &str) -> bool {
    match value {
        Value::String(string) => string.contains(text),
        Value::Array(values) => values.iter().any(|value| holds(value, text)),
        Value::Object(fields) => fields.values().any(|value| holds(value, text)),
        _ => false,
    }
}
