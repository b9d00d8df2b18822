//! What a reply is worth to the next person who has the same trouble.

use crate::pattern::Pattern;

static JOINS_IN: Pattern = Pattern::new(
    r"(?xi)^\W*(?:\+1|:heavy_plus_sign:|same\W*$|ditto) | \b(?:same\ (?:here|for\ (?:me|us)|issue|problem|error|question)|(?:me|us)\ too
      |(?:i|we)(?:'m|'re|\ am|\ are)?\ (?:also\ )?(?:see|seeing|get|getting|hit|hitting|have|having)\ (?:this|that|it|the\ same)\b[^.!?\n]{0,20}\b(?:too|as\ well)
      |also\ (?:seeing|getting|hitting|having)\ (?:this|that|it))\b",
);

static TELLS_NOTHING: Pattern = Pattern::new(
    r"(?xi)\b(?:(?:i'?ll|we'?ll|will|let\ me)\ (?:have\ a\ |take\ a\ )?(?:look|check|ask|investigate|get\ back)|(?:looking|checking)\ (?:into|now)|taking\ a\ look|on\ it
      |thanks?|thank\ you|no\ idea|not\ sure|(?:don'?t|do\ not)\ know|good\ question|following|bump|cc)\b",
);

/// A longer reply has more to say than its set phrase.
const SHORT_WORDS: usize = 14;

/// Whether it says "same here".
pub fn joins_in(plain: &str) -> bool {
    let plain = plain.replace('’', "'");
    JOINS_IN.is_in(&plain) && plain.split_whitespace().count() <= 2 * SHORT_WORDS
}

/// Whether it tells something, and does not only ask back, promise, thank or join in.
pub fn tells(plain: &str) -> bool {
    let plain = plain.replace('’', "'");
    let says = |sentence: &&str| {
        let words = sentence.split_whitespace().filter(|word| !word.starts_with('@')).count();
        let has_substance = words >= 3 || sentence.contains("://") || sentence.len() >= 18;
        has_substance
            && !sentence.trim_end().ends_with(['?', '？', '؟'])
            && (words > SHORT_WORDS || !(TELLS_NOTHING.is_in(sentence) || joins_in(sentence)))
    };
    let lines = plain.split_inclusive(['\n', '!', '。']);
    let mut sentences = lines.flat_map(|line| line.split_inclusive(". "));
    !joins_in(&plain) && sentences.any(|sentence| says(&sentence))
}
