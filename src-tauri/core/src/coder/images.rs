//! A prompt's images, as models take them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::narrator::Narrator;
use super::{Image, Prompt};

const KINDS: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
/// 5 MB once it is encoded.
const MOST_BYTES: usize = 3_750_000;

/// Each one's type and base64. One that the model refuses would fail every later turn as well.
pub fn encoded<'a>(prompt: &'a Prompt, narrator: &Narrator) -> Vec<(&'a str, String)> {
    let fits = |image: &&Image| {
        KINDS.contains(&image.mimetype.as_str()) && (1..=MOST_BYTES).contains(&image.bytes.len())
    };
    let (fit, unfit): (Vec<_>, Vec<_>) = prompt.images.iter().partition(fits);
    if !unfit.is_empty() {
        let count = unfit.len();
        narrator.note(format!(
            "Images left out: {count}. PNG, JPEG, GIF and WebP up to 3.75 MB are sent."
        ));
    }
    fit.into_iter().map(|image| (image.mimetype.as_str(), STANDARD.encode(&image.bytes))).collect()
}
