//! Regular expressions for the rules.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

/// A constant expression, compiled when first used.
///
/// Its classes and word boundaries are ASCII. Unicode ones would cost milliseconds to compile and
/// drop the search to a slower engine on any text with an accent or an emoji in it.
pub(crate) struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    pub fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            RegexBuilder::new(self.source).unicode(false).build().expect("a valid constant")
        })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.regex().is_match(text.as_bytes())
    }

    pub fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let ranges = self.regex().find_iter(text.as_bytes()).map(|found| found.range());
        ranges.filter(|range| text.get(range.clone()).is_some())
    }

    /// What follows the match, for a pattern that is anchored at the start.
    pub fn strip<'a>(&self, text: &'a str) -> &'a str {
        let found = self.regex().find(text.as_bytes());
        found.and_then(|found| text.get(found.end()..)).unwrap_or(text)
    }
}
