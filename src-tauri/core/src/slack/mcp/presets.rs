//! The servers that Settings offers by name, so that nobody has to type JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Preset {
    pub id: String,
    pub title: String,
    /// What it needs, and what it can and cannot do, in a sentence or two.
    pub help: String,
    /// For `slack_mcp_command` and `slack_mcp_args`.
    pub command: String,
    pub args: Vec<String>,
    /// For `slack_mcp_env`, together with the answers to `asks`.
    pub env: BTreeMap<String, String>,
    pub asks: Vec<PresetField>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct PresetField {
    pub variable: String,
    pub label: String,
    pub hint: String,
    pub secret: bool,
}

pub fn presets() -> Vec<Preset> {
    Vec::new()
}
