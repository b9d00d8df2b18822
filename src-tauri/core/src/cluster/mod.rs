//! Tells whether two messages report the same thing.

mod lead;
mod replies;
mod scripts;
#[cfg(test)]
mod tests;
pub(crate) mod vocabulary;

use icu_normalizer::ComposingNormalizerBorrowed;

pub(crate) use self::replies::{joins_in, tells};
use crate::pattern::Pattern;

const MOST_TERMS: usize = 32;

/// Reading stops at the end of the line or sentence that brings this many terms. What a message
/// is about comes first, and the rest would only dilute it.
const ENOUGH_TERMS: usize = 9;

const LEAST_COSINE: f32 = 0.6;
/// Where two reports name one ticket, and where something shows that they share only a topic.
const LEAST_ON_ONE_TICKET: f32 = 0.2;
const LEAST_IN_DOUBT: f32 = 0.75;

/// The term, of no weight, that marks a question on how to do something.
const HOW_TO: &str = "?";

/// Two reports share at least this weight: more than two plain words.
pub(crate) const LEAST_SHARED: f32 = 2.2;

/// `#1234`, `bug 1234`, `OPS-1234`, and links to them.
static TICKET: Pattern = Pattern::new(
    r"(?:(?i:\b(?:bug|issue|ticket|pr|case)) \#?|(?:^|[\s(\[])\#|/(?:issues|pull|tickets)/|bug\.cgi\?id=)\d{2,8}\b|\b[A-Z]{2,8}-\d{2,8}\b",
);

static ASKS_HOW: Pattern = Pattern::new(
    r"(?xi)\b(?:how\ (?:do|can|to|many|would|should)|where\ (?:do|can|is|are|in)|what(?:'s|\ is)\ the|can\ (?:i|we)
      |is\ (?:there\ a\ way|it\ possible)|do\ you\ (?:have|offer|support))\b",
);

/// A post that leans on the one before it.
static REFERS_BACK: Pattern = Pattern::new(
    r"(?xi)^\W*(?: (?:it|this|that)\ (?:also|only|still|happens|happened|started|worked|works|returns|gives|fails)\b
        | (?:this|that)(?:'s|\ is|\ was)\b | (?:edit|update)\ ?:
        | (?:here(?:'s|\ is|\ are)\ (?:the|my|our)|forgot\ to\ (?:add|mention|say)|for\ context|to\ clarify|i\ mean)\b )
      | \b(?:on|of|with|about|confirm|reproduce|fix|see|seen|seeing)\ this(?:\W*$|\ (?:is|before|too|i|we)\b) | \b(?:the|see)\ above\b",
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
    let words = ComposingNormalizerBorrowed::new_nfkc().normalize(&lead.words);
    let mut is_first = true;
    for sentence in words.split(['\n', '。']).flat_map(|line| line.split_inclusive(". ")) {
        let own = vocabulary::terms(sentence);
        // "How do I fix it?" after a report does not make it a how-to.
        if is_first && own.len() > 1 {
            is_first = false;
            if ASKS_HOW.is_in(&sentence.replace('’', "'")) {
                add(HOW_TO.into());
            }
        }
        let count = own.into_iter().map(&mut add).last();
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

/// A cheap look, before the terms are worked out.
pub(crate) fn may_name_a_ticket(text: &str) -> bool {
    TICKET.is_in(&text[..text.floor_char_boundary(lead::MARKUP_BYTES)])
}

pub(crate) fn tickets(terms: &[String]) -> impl Iterator<Item = &String> {
    terms.iter().filter(|term| is_ticket(term))
}

pub(crate) fn is_ticket(term: &str) -> bool {
    term.starts_with('#')
}

pub(crate) fn weight(term: &str) -> f32 {
    if term == HOW_TO {
        return 0.0;
    }
    scripts::weight(term).unwrap_or_else(|| vocabulary::weight(term))
}

/// The weight that two texts share, and their cosine.
fn overlap(a: &[String], b: &[String]) -> (f32, f32) {
    let common: f32 = a.iter().filter(|term| b.contains(term)).map(|term| weight(term)).sum();
    let whole = |terms: &[String]| terms.iter().map(|term| weight(term)).sum::<f32>();
    (common, if common > 0.0 { (common / (whole(a) * whole(b)).sqrt()).min(1.0) } else { 0.0 })
}

/// How alike two reports are, from 0 to 1, if they are alike enough to share a cluster.
pub fn likeness(a: &[String], b: &[String]) -> Option<f32> {
    let (common, cosine) = overlap(a, b);
    (common >= LEAST_SHARED && cosine >= least_cosine(a, b)).then_some(cosine)
}

fn least_cosine(a: &[String], b: &[String]) -> f32 {
    let asks_how = |terms: &[String]| terms.iter().any(|term| term == HOW_TO);
    let is_name = |term: &&String| term.starts_with('=') && weight(term) > 1.0;
    let has_name = |terms: &[String]| terms.iter().any(|term| is_name(&term));
    let names_differ =
        has_name(a) && has_name(b) && !a.iter().filter(is_name).any(|name| b.contains(name));
    // A ticket's own number comes first; two tickets may well cite the same third.
    let is_about = |one, other: &[String]| tickets(one).next().is_some_and(|it| other.contains(it));
    if is_about(a, b) && is_about(b, a) {
        LEAST_ON_ONE_TICKET
    } else if names_differ || asks_how(a) != asks_how(b) {
        LEAST_IN_DOUBT
    } else {
        LEAST_COSINE
    }
}

/// How alike a note and a report are, if they are about one ticket. Every repository has a #12, so
/// a short number needs a shared word beside it.
pub(crate) fn same_ticket(note: &[String], report: &[String]) -> Option<f32> {
    let ticket = tickets(note).find(|ticket| report.contains(ticket))?;
    let (common, cosine) = overlap(note, report);
    (ticket.len() > "#123".len() || common >= weight(ticket) + 1.0).then_some(cosine)
}

/// Whether a person's next post goes on with their report: it is only a log, or it refers back.
/// A shared topic does not tell, since people also bring two troubles at once.
pub(crate) fn continues(text: &str) -> bool {
    let lead = lead::Lead::of(text);
    let words = lead.words.trim().replace('’', "'");
    let opening = words.split(['\n', '?']).next().unwrap_or_default();
    (words.is_empty() && !lead.code.is_empty()) || REFERS_BACK.is_in(opening)
}
