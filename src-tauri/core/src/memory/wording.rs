//! Tells whether two sentences state one fact.
//!
//! No measure of likeness can: one word turns a fact into its opposite. So every word counts, in
//! its order, but for a closed list of differences that change nothing.

use icu_normalizer::ComposingNormalizerBorrowed;

use crate::cluster::vocabulary::is_unspaced;

const FILLERS: [&str; 10] =
    ["a", "an", "the", "that", "currently", "now", "still", "also", "actually", "really"];

/// The ways to read one sentence.
pub struct Wording(Vec<Vec<Word>>);

#[derive(Clone)]
struct Word {
    lower: String,
    /// It has no capital and no digit, so it is neither a name nor a version.
    is_plain: bool,
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let text = ComposingNormalizerBorrowed::new_nfkc().normalize(text).replace('’', "'");
        let straight = words(&text);
        let mut readings = active(&straight);
        // "On Fridays, deploys are frozen."
        if let Some((opening, rest)) = text.split_once(", ") {
            readings.push([words(rest), words(opening)].concat());
        }
        readings.push(straight);
        Self(readings)
    }

    pub fn is(&self, other: &Self) -> bool {
        let alike =
            |a: &[Word], b: &[Word]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is(b));
        self.0.iter().any(|ours| other.0.iter().any(|theirs| alike(ours, theirs)))
    }
}

impl Word {
    fn plain(word: &str) -> Self {
        Self { lower: word.into(), is_plain: true }
    }

    /// But for the s of a plural or of a verb. Tense counts: "owned" is not "owns".
    fn is(&self, other: &Self) -> bool {
        let inflects = |stem: &str, word: &str| {
            let takes_es = stem.ends_with(['s', 'x', 'h']);
            stem.len() > 2
                && (word.strip_prefix(stem) == Some(if takes_es { "es" } else { "s" })
                    || stem
                        .strip_suffix('y')
                        .is_some_and(|it| word.strip_suffix("ies") == Some(it)))
        };
        let (a, b) = (&self.lower, &other.lower);
        a == b || ((self.is_plain || other.is_plain) && (inflects(a, b) || inflects(b, a)))
    }
}

/// "Billing is owned by Ana" as "Ana own billing". The verb's stem may end in e, or not.
fn active(words: &[Word]) -> Vec<Vec<Word>> {
    let is_passive =
        |it: &[Word]| it[0].lower == "is" && it[1].lower.ends_with("ed") && it[2].lower == "by";
    let Some(at) = words.windows(3).position(is_passive) else { return Vec::new() };
    let verb = &words[at + 1].lower;
    let reading = |ending: usize| {
        [&words[at + 3..], &[Word::plain(&verb[..verb.len() - ending])], &words[..at]].concat()
    };
    vec![reading(1), reading(2)]
}

fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for (at, token) in spaced(text).split_whitespace().enumerate() {
        // Other signs count: "C++" is not "C#", nor "<5" ">5".
        let token = token.trim_start_matches(['"', '\'', '“', '‘', '(', '`']);
        let token = token.trim_end_matches(['"', '\'', '”', ')', '`', '.', ',', ';', ':', '!']);
        let lower = token.to_lowercase();
        let is_plain = token.chars().all(char::is_lowercase);
        // The A of "plan A" is a name.
        if token.is_empty() || (FILLERS.contains(&&*lower) && (is_plain || at == 0)) {
            continue;
        }
        let (lower, is_negated) = match &*lower {
            "cannot" | "can't" => ("can", true),
            "won't" => ("will", true),
            other => other.strip_suffix("n't").map_or((other, false), |verb| (verb, true)),
        };
        let lower = match lower {
            "are" => "is",
            "were" => "was",
            "has" => "have",
            "does" => "do",
            other => other,
        };
        words.push(Word { lower: lower.into(), is_plain });
        words.extend(is_negated.then(|| Word::plain("not")));
    }
    words
}

/// Parts words at hyphens and unspaced scripts at each character, and joins "10,000".
fn spaced(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let mut spaced = String::new();
    for (at, &c) in letters.iter().enumerate() {
        let before = at.checked_sub(1).map_or(' ', |at| letters[at]);
        let after = &letters[at + 1..];
        let digits_after = || after.iter().take_while(|c| c.is_ascii_digit()).count();
        match c {
            ',' if before.is_ascii_digit() && digits_after() == 3 => {}
            '-' if before.is_alphabetic() && after.first().is_some_and(|c| c.is_alphabetic()) => {
                spaced.push(' ');
            }
            '。' | '、' | '「' | '」' => spaced.push(' '),
            _ if is_unspaced(c) => spaced.extend([' ', c, ' ']),
            _ => spaced.push(c),
        }
    }
    spaced
}
