//! The hosts that a session may reach unasked.

use super::typed::Parsed;

/// As typed: `docs.rs`, `*.example.com`, `GET,POST api.example.com/v1/*`.
#[derive(Debug, Clone, PartialEq)]
pub struct KnownHost(String);

impl KnownHost {
    /// One that the owner allowed on a card, with any method and path.
    pub fn remembered(host: &str) -> Self {
        Self(host.into())
    }
}

impl std::fmt::Display for KnownHost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

pub(super) fn list(text: &str) -> Parsed<Vec<KnownHost>> {
    Ok(text.lines().map(KnownHost::remembered).collect())
}
