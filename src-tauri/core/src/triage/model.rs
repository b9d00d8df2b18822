//! The logistic regression that is compiled in, and the format of its weights.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::features::{Features, fixed_rows};
use crate::item::Category;

pub(super) const CATEGORIES: [Category; 4] =
    [Category::BugReport, Category::FeatureRequest, Category::Question, Category::Noise];

/// A number for each of [`CATEGORIES`].
pub(super) type Scores = [f32; 4];

pub(super) static WEIGHTS: &[u8] = include_bytes!("../../triage/weights.bin");

/// One input's weights. The file is a list of these, and is read in place.
#[derive(Debug)]
pub(super) struct Row {
    /// Zero in the rows of the bias and the cues.
    pub term: u32,
    pub idf: f32,
    pub weights: Scores,
}

impl Row {
    pub const BYTES: usize = 14;
    /// Numbers are stored as 16-bit multiples of this.
    pub const STEP: f32 = 1.0 / 1024.0;

    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.term.to_le_bytes());
        for number in std::iter::once(self.idf).chain(self.weights) {
            out.extend(((number / Self::STEP).round() as i16).to_le_bytes());
        }
    }

    pub fn read(bytes: &[u8; Self::BYTES]) -> Self {
        let number = |at| f32::from(i16::from_le_bytes([bytes[at], bytes[at + 1]])) * Self::STEP;
        Self {
            term: u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
            idf: number(4),
            weights: [number(6), number(8), number(10), number(12)],
        }
    }
}

static ROW_OF_TERM: LazyLock<FxHashMap<u32, u32>> = LazyLock::new(|| {
    let terms = WEIGHTS.as_chunks().0.iter().map(|row| Row::read(row).term);
    terms.zip(0..).skip(fixed_rows()).collect()
});

/// How likely each category is.
pub(super) fn chances(prose: &str) -> Scores {
    let row = |index: usize| Row::read(&WEIGHTS.as_chunks().0[index]);
    let inputs = Features::of(prose).inputs(|term| {
        let index = *ROW_OF_TERM.get(&term)? as usize;
        Some((index, row(index).idf))
    });
    predict(&inputs, |index| row(index).weights)
}

pub(super) fn predict(inputs: &[(usize, f32)], weights: impl Fn(usize) -> Scores) -> Scores {
    let mut sums = [0.0; 4];
    for &(row, value) in inputs {
        let [a, b, c, d] = weights(row);
        sums = [sums[0] + a * value, sums[1] + b * value, sums[2] + c * value, sums[3] + d * value];
    }
    let largest = sums.into_iter().fold(f32::MIN, f32::max);
    let odds = sums.map(|sum| (sum - largest).exp());
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}
