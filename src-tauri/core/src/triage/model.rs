//! The model of a message's words that is compiled in, and the format of its weights.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::features::{self, fixed_rows};
use super::reading::Reading;
use super::regression::{self, Scores};

pub(super) static WEIGHTS: &[u8] = include_bytes!("../../triage/words.bin");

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

/// Of each category.
pub(super) fn log_odds(reading: &Reading) -> Scores {
    let row = |index: usize| Row::read(&WEIGHTS.as_chunks().0[index]);
    let inputs = features::inputs(reading.subject(), &reading.terms, reading.is_bots(), |term| {
        let index = *ROW_OF_TERM.get(&term)? as usize;
        Some((index, row(index).idf))
    });
    regression::log_odds(&inputs, |index| row(index).weights)
}
