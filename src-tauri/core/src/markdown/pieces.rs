//! Long markup as several messages.

/// Slack cuts a message of more than 4,000 characters wherever it likes.
pub const LONGEST_MESSAGE: usize = 4000;
/// Leaves room for a fence, and for what a grant puts around a message.
const LONGEST: usize = 3600;
const FENCE: &str = "```";

/// Cuts between paragraphs, lines or words, and never inside a link, a mention or an entity. A
/// block of code is closed before a cut, and opened again after it.
pub fn pieces(markup: &str) -> Vec<String> {
    split(markup, |rest| rest.char_indices().nth(LONGEST).map(|(at, _)| at))
}

/// The same for messages that are changed later, where Slack's limit is in bytes.
pub fn pieces_to_change(markup: &str) -> Vec<String> {
    split(markup, |rest| (rest.len() > LONGEST).then(|| rest.floor_char_boundary(LONGEST)))
}

fn split(markup: &str, limit: fn(&str) -> Option<usize>) -> Vec<String> {
    let (mut pieces, mut rest, mut in_code) = (Vec::new(), markup.trim(), false);
    loop {
        let opening = if in_code { "```\n" } else { "" };
        let Some(end) = limit(rest) else {
            pieces.push(format!("{opening}{rest}"));
            return pieces;
        };
        let (piece, after) = rest.split_at(cut(&rest[..end]));
        in_code ^= piece.matches(FENCE).count() % 2 == 1;
        pieces.push(format!("{opening}{}{}", piece.trim_end(), if in_code { "\n```" } else { "" }));
        rest = if in_code { after.trim_start_matches('\n') } else { after.trim_start() };
    }
}

fn cut(most: &str) -> usize {
    let late = |at: &usize| *at > most.len() / 2;
    let gap = ["\n\n", "\n", " "].iter().find_map(|gap| most.rfind(gap).filter(late));
    let mut at = gap.unwrap_or_else(|| {
        Some(most.trim_end_matches('`').len()).filter(late).unwrap_or(most.len())
    });
    for (opens, closes) in [('<', '>'), ('&', ';')] {
        at = most[..at]
            .rfind(opens)
            .filter(|start| *start > 0 && !most[*start..at].contains(closes))
            .unwrap_or(at);
    }
    at
}
