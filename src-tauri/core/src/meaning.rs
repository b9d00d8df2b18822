//! What a sentence encoder makes of a text.

use crate::item::words;

words!(
    /// The encoders that triage has weights for.
    EncoderKind { English = "english", Multilingual = "multilingual" }
);

pub const DIMENSIONS: usize = 384;

/// A byte of a stored meaning is this many times its share of the unit length.
const SCALE: f32 = 400.0;

/// The direction in which a text differs from the average message, a byte for each dimension.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Meaning(pub [u8; DIMENSIONS]);

impl Meaning {
    /// Of a text that the encoder cannot read. It is near to nothing.
    pub const NONE: Self = Self([0; DIMENSIONS]);

    pub fn toward(vector: &[f32; DIMENSIONS]) -> Self {
        Self(unit(vector).map(|share| ((share * SCALE).round() as i8).cast_unsigned()))
    }

    pub fn shares(&self) -> impl Iterator<Item = f32> {
        self.0.iter().map(|byte| f32::from(byte.cast_signed()) / SCALE)
    }

    /// The cosine: about 0 for two texts picked at random, and 1 for the same text.
    pub fn nearness(&self, other: &Self) -> f32 {
        let number = |byte: &u8| i32::from(byte.cast_signed());
        let dot: i32 = self.0.iter().zip(&other.0).map(|(a, b)| number(a) * number(b)).sum();
        dot as f32 / (SCALE * SCALE)
    }
}

pub fn unit(vector: &[f32; DIMENSIONS]) -> [f32; DIMENSIONS] {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    vector.map(|value| value / length.max(f32::MIN_POSITIVE))
}
