//! Tells whether two messages report the same thing.

/// The distinct terms that say what a message (in Slack's markup) is about; at most 32.
pub fn terms(_text: &str) -> Vec<String> {
    Vec::new()
}

/// How alike two reports are, from 0 to 1, if they are alike enough to share a cluster.
pub fn likeness(_a: &[String], _b: &[String]) -> Option<f32> {
    None
}
