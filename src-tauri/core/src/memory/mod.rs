//! The rules of the Lead's memory: what a fact is, when two are one, and what bears on it.

mod terms;
#[cfg(test)]
mod tests;
mod wording;

pub use terms::Terms;
pub use wording::Wording;

use crate::error::{Code, Error, Result};
use crate::redact::{Redacted, redact};

const LONGEST_FACT: usize = 300;

/// One line, with nothing in it that the owner cannot see when approving it.
pub fn fact(text: &str) -> Result<Redacted> {
    let visible: String = text.chars().filter(|c| !is_invisible(*c)).collect();
    let fact = redact(&visible.split_whitespace().collect::<Vec<_>>().join(" "));
    let length = fact.chars().count();
    if !fact.contains(char::is_alphanumeric) {
        let hint = "Write the fact as a sentence.";
        Err(Error::new(Code::BadRequest, "The memory has no words.", hint))
    } else if length > LONGEST_FACT {
        let cause = format!("The memory has {length} characters, and may have {LONGEST_FACT}.");
        Err(Error::new(Code::BadRequest, cause, "Shorten it, or make two of it."))
    } else {
        Ok(fact)
    }
}

/// The joiners stay, since Persian and emoji are spelled with them.
fn is_invisible(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{e0000}'..='\u{e01ef}')
}
