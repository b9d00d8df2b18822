//! What the wires share.

use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::Value;

pub(super) fn id(kind: &str) -> String {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    format!("{kind}_{:08}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// Content is a string, or a list of blocks.
pub(super) fn text(content: &Value) -> String {
    let blocks = list(content).filter_map(|block| block["text"].as_str());
    content.as_str().into_iter().chain(blocks).collect::<Vec<_>>().join("\n")
}

pub(super) fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(super) fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
