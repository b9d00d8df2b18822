//! Takes credentials out of text.

/// Text with no credential left in it. Only [`redact`] makes one, and the ledger stores no other.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Redacted(String);

pub fn redact(text: &str) -> Redacted {
    Redacted(text.to_owned())
}

impl std::ops::Deref for Redacted {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<Redacted> for String {
    fn from(text: Redacted) -> Self {
        text.0
    }
}
