//! A program's own words, fit for an error.

use secrecy::{ExposeSecret, SecretString};

use crate::redact::redact;

const MOST_QUOTED: usize = 400;
/// A shorter value is a switch or a number, and would be found all over a sentence.
const SHORTEST_SECRET: usize = 8;

/// One line, without the secrets that it was given: a server may repeat the key that it refuses.
pub fn quote(said: &str, secrets: &[SecretString]) -> String {
    let secrets = secrets.iter().map(ExposeSecret::expose_secret);
    let secrets = secrets.filter(|secret| secret.len() >= SHORTEST_SECRET);
    let said = secrets.fold(said.to_owned(), |said, secret| said.replace(secret, "[secret]"));
    let said = redact(&said);
    let words = said.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(MOST_QUOTED) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None if line.is_empty() => "no reason given".into(),
        None => line.trim_end_matches('.').into(),
    }
}
