//! Text that cannot steer the terminal that it is printed on.

use serde::Serialize;

/// One line of JSON. It escapes more than JSON must, which changes no value.
pub fn json_line(value: &impl Serialize) -> serde_json::Result<String> {
    let json = serde_json::to_string(value)?;
    let mut line = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        if steers(character) {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    Ok(line + "\n")
}

/// The text without what could move the cursor, start an escape sequence or turn a line round.
pub fn inert(text: &str) -> String {
    let kept = |character| match character {
        '\n' | '\t' => Some(character),
        '\u{2028}' | '\u{2029}' => Some(' '),
        _ => (!steers(character)).then_some(character),
    };
    text.chars().filter_map(kept).collect()
}

fn steers(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
