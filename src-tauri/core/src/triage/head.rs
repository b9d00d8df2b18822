//! The weights that are compiled in for each encoder, and their format.

use super::regression::{Inputs, Scores, log_odds};
use crate::meaning::{DIMENSIONS, EncoderKind, Meaning, unit};

/// Little-endian: a hash of the examples, the average example's vector, then four weights for the
/// bias and for each dimension.
pub(super) struct Head(&'static [[u8; 4]]);

impl Head {
    pub fn of(kind: EncoderKind) -> Self {
        let bytes: &[u8] = match kind {
            EncoderKind::English => include_bytes!("../../triage/english.bin"),
            EncoderKind::Multilingual => include_bytes!("../../triage/multilingual.bin"),
        };
        Self(bytes.as_chunks().0)
    }

    pub fn write(examples: u32, average: &[f32], weights: &[Scores]) -> Vec<u8> {
        let numbers = average.iter().chain(weights.as_flattened());
        examples.to_le_bytes().into_iter().chain(numbers.flat_map(|it| it.to_le_bytes())).collect()
    }

    #[cfg(test)]
    pub fn examples(&self) -> u32 {
        u32::from_le_bytes(self.0[0])
    }

    /// Of each category.
    pub fn log_odds(&self, meaning: &Meaning) -> Scores {
        let row = |row| std::array::from_fn(|class| self.number(DIMENSIONS + 4 * row + class));
        log_odds(&inputs(meaning), row)
    }

    fn number(&self, at: usize) -> f32 {
        f32::from_le_bytes(self.0[1 + at])
    }
}

/// From an encoder's output.
pub fn meaning(kind: EncoderKind, vector: &[f32; DIMENSIONS]) -> Meaning {
    let head = Head::of(kind);
    apart_from(&std::array::from_fn(|at| head.number(at)), vector)
}

/// All of an encoder's vectors point much the same way, which says nothing about any one text.
pub(super) fn apart_from(average: &[f32; DIMENSIONS], vector: &[f32; DIMENSIONS]) -> Meaning {
    let vector = unit(vector);
    Meaning::toward(&std::array::from_fn(|at| vector[at] - average[at]))
}

pub(super) fn inputs(meaning: &Meaning) -> Inputs {
    std::iter::once(1.0).chain(meaning.shares()).enumerate().collect()
}
