//! Takes credentials out of text, be it Slack's markup or plain.

mod assignments;
mod shapes;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) const MARK: &str = "[redacted]";

/// Closing emphasis, which would otherwise pass for a secret's last character.
const EMPHASIS: [char; 3] = ['_', '*', '~'];

/// Text with no credential left in it. Only [`redact`] makes one, and the ledger stores no other.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Redacted(String);

pub fn redact(text: &str) -> Redacted {
    let mut text = text.to_owned();
    // Taking one secret out can bare another that was glued to it.
    for _ in 0..4 {
        let mut secrets = shapes::find(&text);
        secrets.extend(assignments::find(&text));
        if secrets.is_empty() {
            break;
        }
        text = replace(&text, secrets);
    }
    Redacted(text)
}

fn replace(text: &str, mut secrets: Vec<Range<usize>>) -> String {
    secrets.sort_unstable_by_key(|secret| secret.start);
    let mut clean = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in secrets {
        if secret.start >= copied {
            clean.push_str(&text[copied..secret.start]);
            clean.push_str(MARK);
        }
        copied = copied.max(secret.end);
    }
    clean + &text[copied..]
}

/// Whether a value only shows where a secret would go: `$TOKEN`, `<password>`, `****`.
fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix(['$', '%']).is_some_and(|name| {
        let is_name =
            |case: fn(&u8) -> bool| name.bytes().all(|byte| case(&byte) || b"_%:".contains(&byte));
        is_name(u8::is_ascii_uppercase) || is_name(u8::is_ascii_lowercase)
    });
    let starts_with =
        |start: &str| value.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start));
    is_variable
        || value.chars().all(|c| "*xX.…•-_#?".contains(c))
        || ["[redacted", "${", "$(", "{{", "&lt;", "your_", "your-"].into_iter().any(starts_with)
}

/// Whether a value reads as generated, not as words.
fn looks_random(value: &str) -> bool {
    let count = |class: fn(&u8) -> bool| value.bytes().filter(class).count();
    let (digits, upper, lower) =
        (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase), count(u8::is_ascii_lowercase));
    (digits > 0 && upper + lower > 0) || (lower > 2 && upper > 2 && upper * 3 > lower)
}

impl std::ops::Deref for Redacted {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<Redacted> for String {
    fn from(text: Redacted) -> Self {
        text.0
    }
}
