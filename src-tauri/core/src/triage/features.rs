//! What the model sees of a message: cues, and the starts of words, alone and in pairs.

use std::sync::LazyLock;

use regex::bytes::{RegexSet, RegexSetBuilder};

use super::regression::Inputs;

/// One set of all the cues would have too many states for its cache, and take a hundred times as long.
const CUES_IN_A_SET: usize = 8;

static CUES: LazyLock<Vec<RegexSet>> = LazyLock::new(|| {
    let lines = include_str!("../../triage/cues.tsv").lines();
    let rows = lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('\t'));
    let sources: Vec<_> = rows.map(|(_name, source)| source).collect();
    let set = |some| RegexSetBuilder::new(some).unicode(false).build().expect("valid constants");
    sources.chunks(CUES_IN_A_SET).map(set).collect()
});

const CUE_SCALE: f32 = 0.35;

/// So many letters stand for a word, whatever its ending.
const STEM: usize = 5;

/// The rows before the first cue's: the bias, whether a bot wrote it, and two measures of length.
const MEASURES: usize = 4;

/// The hashes of a text's terms, sorted, each as often as it occurs.
pub(super) struct Terms {
    hashes: Vec<u32>,
    words: u16,
}

impl Terms {
    pub fn of(prose: &str) -> Self {
        let mut hashes = Vec::with_capacity(prose.len() / 2);
        let mut previous = hash(SEED, b"^");
        let mut add = |term: u32| {
            hashes.extend([term, hash(previous, &term.to_le_bytes())]);
            previous = term;
        };
        let (mut word, mut letters, mut words) = (SEED, 0, 0_u16);
        for c in prose.chars().chain(['\n']) {
            let with = |start| hash(start, &u32::from(c).to_le_bytes());
            // Chinese and Japanese have no spaces, so there each character is a word.
            if (c.is_alphanumeric() && c < '\u{2e80}') || matches!(c, '\'' | '_') {
                (word, letters) = (if letters < STEM { with(word) } else { word }, letters + 1);
                continue;
            }
            if letters > 0 {
                add(word);
                (word, letters, words) = (SEED, 0, words.saturating_add(1));
            }
            if c.is_alphanumeric() || matches!(c, '?' | '.' | '!' | '\n') {
                add(with(SEED));
            }
        }
        hashes.sort_unstable();
        Self { hashes, words }
    }

    /// Each term once, with a weight that grows slowly with its count.
    pub fn distinct(&self) -> impl Iterator<Item = (u32, f32)> {
        self.hashes.chunk_by(u32::eq).map(|same| (same[0], (same.len() as f32).sqrt()))
    }
}

/// The measures, the cues, then TF-IDF of unit length. `known` gives a term's row and its inverse
/// document frequency.
pub(super) fn inputs(
    prose: &str,
    terms: &Terms,
    is_bot: bool,
    known: impl Fn(u32) -> Option<(usize, f32)>,
) -> Inputs {
    let length = f32::from(terms.words).ln_1p() / 4.0;
    let measures = [f32::from(is_bot), f32::from(terms.words <= 4), length];
    let mut inputs = vec![(0, 1.0)];
    inputs.extend((1..).zip(measures.map(|value| value * CUE_SCALE)));
    for (set, first) in CUES.iter().zip((MEASURES..).step_by(CUES_IN_A_SET)) {
        inputs.extend(set.matches(prose.as_bytes()).iter().map(|cue| (first + cue, CUE_SCALE)));
    }
    let start = inputs.len();
    let weighed = |(term, count)| known(term).map(|(row, idf)| (row, count * idf));
    inputs.extend(terms.distinct().filter_map(weighed));
    let norm = inputs[start..].iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
    inputs[start..].iter_mut().for_each(|(_, value)| *value /= norm);
    inputs
}

/// The rows before the first term's.
pub(super) fn fixed_rows() -> usize {
    MEASURES + CUES.iter().map(RegexSet::len).sum::<usize>()
}

pub(super) const SEED: u32 = 0x811c_9dc5;

/// FNV-1a, spelled out because the committed weights depend on it never changing.
pub(super) fn hash(seed: u32, bytes: &[u8]) -> u32 {
    bytes.iter().fold(seed, |hash, byte| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193))
}
