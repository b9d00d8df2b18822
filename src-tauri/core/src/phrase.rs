//! Parts of sentences.

/// "1 reply", "2 replies", "2 days".
pub fn counted(count: u32, noun: &str) -> String {
    match (count, noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o']))) {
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

/// Says which workspace a sentence is about, unless it is the one that needs no name.
pub fn in_workspace(name: &str, sentence: &str) -> String {
    if name == crate::key::DEFAULT_WORKSPACE {
        sentence.into()
    } else {
        format!("{name}: {sentence}")
    }
}

/// "12 min", "3 h", "2 days".
pub fn roughly(span: chrono::TimeDelta) -> String {
    match (span.num_minutes(), span.num_hours()) {
        (minutes @ ..120, _) => format!("{} min", minutes.max(1)),
        (_, hours @ ..48) => format!("{hours} h"),
        _ => format!("{} days", span.num_days()),
    }
}

/// At most this many characters, of which the last is "…" if any were cut.
pub fn clipped(text: &str, longest: usize) -> String {
    if text.chars().nth(longest).is_none() {
        return text.into();
    }
    text.chars().take(longest.saturating_sub(1)).chain(['…']).collect()
}
