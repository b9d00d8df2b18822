//! Numbers in sentences.

/// "1 reply", "2 replies".
pub fn counted(count: u32, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        (_, None) => format!("{count} {noun}s"),
    }
}

/// The parts whose count is not zero, parted by commas.
pub fn listed(parts: impl IntoIterator<Item = (u32, String)>) -> String {
    let parts = parts.into_iter().filter(|(count, _)| *count > 0);
    parts.map(|(_, part)| part).collect::<Vec<_>>().join(", ")
}
