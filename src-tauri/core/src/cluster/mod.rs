//! Tells whether two messages report the same thing.

mod lead;
#[cfg(test)]
mod tests;
pub(crate) mod vocabulary;

use crate::pattern::Pattern;

const MOST_TERMS: usize = 32;

/// Reading stops at the end of the line or sentence that brings this many terms. What a message
/// is about comes first, and the rest would only dilute it.
const ENOUGH_TERMS: usize = 9;

const LEAST_COSINE: f32 = 0.55;

/// Two reports share at least this weight: more than two plain words.
const LEAST_SHARED: f32 = 2.2;

/// `#1234`, `bug 1234`, `OPS-1234`, and links to them.
static TICKET: Pattern = Pattern::new(
    r"(?:(?i:\b(?:bug|issue|ticket|pr|case)) \#?|(?:^|[\s(\[])\#|/(?:issues|pull|tickets)/|bug\.cgi\?id=)\d{2,8}\b|\b[A-Z]{2,8}-\d{2,8}\b",
);

/// The distinct terms that say what a message (in Slack's markup) is about; at most 32.
///
/// A ticket's term starts with `#`, and an identifier's or an error name's with `=`.
pub fn terms(text: &str) -> Vec<String> {
    let lead = lead::Lead::of(text);
    let mut terms = Vec::new();
    let mut add = |term: String| {
        if terms.len() < MOST_TERMS && !terms.contains(&term) {
            terms.push(term);
        }
        terms.len()
    };
    for text in [&lead.words, &lead.links] {
        TICKET.matches(text).filter_map(|found| ticket(&text[found])).take(3).for_each(|term| {
            add(term);
        });
    }
    vocabulary::error_names(&lead.code).take(2).for_each(|term| {
        add(term);
    });
    for sentence in lead.words.split('\n').flat_map(|line| line.split_inclusive(". ")) {
        let count = vocabulary::terms(sentence).into_iter().map(&mut add).last();
        if count.is_some_and(|count| count >= ENOUGH_TERMS) {
            break;
        }
    }
    terms
}

fn ticket(text: &str) -> Option<String> {
    match text.split_once('-') {
        Some(("UTF" | "SHA" | "ISO" | "AES" | "RSA" | "RFC" | "UTC" | "GMT" | "COVID", _)) => None,
        Some(_) => Some(format!("#{}", text.to_lowercase())),
        None => Some(format!("#{}", text.trim_start_matches(|c: char| !c.is_ascii_digit()))),
    }
}

/// How alike two reports are, from 0 to 1, if they are alike enough to share a cluster.
pub fn likeness(a: &[String], b: &[String]) -> Option<f32> {
    let is_ticket = |term: &&String| term.starts_with('#');
    let shared = || a.iter().filter(|term| b.contains(term));
    let weight = |term: &String| vocabulary::weight(term);
    let common: f32 = shared().map(weight).sum();
    if common < LEAST_SHARED {
        return None;
    }
    let whole = |terms: &[String]| terms.iter().map(weight).sum::<f32>();
    let cosine = (common / (whole(a) * whole(b)).sqrt()).min(1.0);
    let least = if shared().any(|term| is_ticket(&term)) { 0.2 } else { LEAST_COSINE };
    (cosine >= least).then_some(cosine)
}
