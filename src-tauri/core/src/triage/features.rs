//! What the model sees of a message: cues, words, word pairs and runs of characters.

use std::sync::LazyLock;

use super::prose::words;
use crate::pattern::Pattern;

static CUES: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    let lines = include_str!("../../triage/cues.tsv").lines();
    let rows = lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('\t'));
    rows.map(|(_name, source)| Pattern::new(source)).collect()
});

const CUE_SCALE: f32 = 0.3;

/// Terms are hashes, and come as often as they occur.
pub(super) struct Features {
    pub cues: Vec<f32>,
    pub word_terms: Vec<u32>,
    pub character_terms: Vec<u32>,
}

impl Features {
    pub fn of(prose: &str) -> Self {
        let mut word_terms = Vec::new();
        let mut character_terms = Vec::with_capacity(prose.len() * 3);
        let mut padded = Vec::new();
        let mut previous = hash(WORD, b"^");
        let mut count = 0_u16;
        for word in words(prose) {
            let term = hash(WORD, word.as_bytes());
            word_terms.extend([term, hash(hash(previous, b" "), word.as_bytes())]);
            previous = term;
            count = count.saturating_add(1);

            padded.clear();
            padded.push(b' ');
            padded.extend(word.bytes());
            padded.push(b' ');
            for length in 3..=5 {
                character_terms.extend(padded.windows(length).map(|run| hash(CHARACTERS, run)));
            }
        }
        let matched = CUES.iter().map(|cue| f32::from(cue.is_in(prose)));
        let length = [f32::from(count <= 4), f32::from(count).ln_1p() / 4.0];
        let cues = matched.chain(length).map(|value| value * CUE_SCALE).collect();
        Self { cues, word_terms, character_terms }
    }

    /// The non-zero inputs by row: the bias, the cues, then TF-IDF of unit length for each kind of
    /// term. `known` gives a term's row and its inverse document frequency.
    pub fn inputs(&self, known: impl Fn(u32) -> Option<(usize, f32)>) -> Vec<(usize, f32)> {
        let fixed = std::iter::once(1.0).chain(self.cues.iter().copied());
        let mut inputs: Vec<_> = fixed.enumerate().filter(|(_, value)| *value != 0.0).collect();
        for terms in [&self.word_terms, &self.character_terms] {
            let mut terms = terms.clone();
            terms.sort_unstable();
            let start = inputs.len();
            inputs.extend(terms.chunk_by(u32::eq).filter_map(|same| {
                let (row, idf) = known(same[0])?;
                Some((row, (same.len() as f32).sqrt() * idf))
            }));
            let norm = inputs[start..].iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
            inputs[start..].iter_mut().for_each(|(_, value)| *value /= norm);
        }
        inputs
    }
}

/// The rows before the first term's: the bias, the cues and the two measures of length.
pub(super) fn fixed_rows() -> usize {
    1 + CUES.len() + 2
}

const WORD: u32 = 0x811c_9dc5;
const CHARACTERS: u32 = !WORD;

/// FNV-1a, spelled out because the committed weights depend on it never changing.
fn hash(seed: u32, bytes: &[u8]) -> u32 {
    bytes.iter().fold(seed, |hash, byte| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193))
}
