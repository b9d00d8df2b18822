//! A message boiled down to what the rules and the model read.

use crate::mrkdwn::{self, Names, Node};
use crate::pattern::Pattern;

/// Markup past this is not read. The request comes early, and the rest is mostly logs.
const MARKUP_BYTES: usize = 12_000;
const PROSE_BYTES: usize = 1_500;

pub(super) fn nodes(text: &str, names: &Names) -> Vec<Node> {
    mrkdwn::parse(&text[..text.floor_char_boundary(MARKUP_BYTES)], names)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quotes {
    Keep,
    /// In a reply, a quote is somebody else's words.
    Drop,
}

/// Lower case, with straight apostrophes, `CODE` for a code block, `URL` for a link and `@` for
/// a person.
pub(super) fn prose(nodes: &[Node], quotes: Quotes) -> String {
    let mut out = String::new();
    write(nodes, quotes, &mut out);
    out.truncate(out.floor_char_boundary(PROSE_BYTES));
    out.trim().to_owned()
}

fn write(nodes: &[Node], quotes: Quotes, out: &mut String) {
    for node in nodes {
        match node {
            Node::Text { text } => write_text(text, out),
            Node::Bold { children } | Node::Italic { children } => write(children, quotes, out),
            Node::Quote { children } if quotes == Quotes::Keep => {
                out.push('\n');
                write(children, quotes, out);
                out.push('\n');
            }
            // What is struck out is taken back.
            Node::Quote { .. } | Node::Strike { .. } => out.push('\n'),
            Node::Code { text } => {
                out.push('`');
                write_text(text, out);
                out.push('`');
            }
            Node::CodeBlock { .. } => out.push_str("\nCODE\n"),
            Node::Link { label, .. } => {
                if label.contains(' ') {
                    write_text(label, out);
                    out.push(' ');
                }
                out.push_str("URL");
            }
            Node::Mention { .. } => out.push('@'),
            Node::Channel { .. } => out.push('#'),
            Node::Broadcast { .. } => out.push_str("@here"),
            Node::Emoji { name, .. } => {
                out.extend([":", name.split(':').next().unwrap_or(name), ":"]);
            }
        }
    }
}

fn write_text(text: &str, out: &mut String) {
    for c in text.chars() {
        if out.len() > PROSE_BYTES {
            break;
        }
        match c {
            '’' | '‘' | 'ʼ' | '´' => out.push('\''),
            '？' | '؟' => out.push('?'),
            '\n' => out.push('\n'),
            _ if c.is_whitespace() && out.ends_with([' ', '\n']) => {}
            _ if c.is_whitespace() => out.push(' '),
            _ if c.is_ascii() => out.push(c.to_ascii_lowercase()),
            _ => out.extend(c.to_lowercase()),
        }
    }
}

static SHORT_FORM: Pattern = Pattern::new(
    r"(?i)^\W?(?:e\.g|i\.e|s\.t|a\.k\.a|w\.r\.t|p\.s|vs|cf|eg|ie|dr|prof|approx|incl|esp)\.$",
);

/// Each with its closing punctuation. `1.2`, `file.rs` and `e.g. this` end no sentence.
pub(super) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let end = rest.char_indices().map(|(at, c)| (at + c.len_utf8(), c)).find(|&(end, c)| {
            let is_short_form =
                || c == '.' && rest[..end].rsplit(' ').next().is_some_and(|w| SHORT_FORM.is_in(w));
            matches!(c, '\n' | '。' | '！' | '？')
                || (matches!(c, '.' | '!' | '?')
                    && rest[end..].starts_with([' ', '\n'])
                    && !is_short_form())
        });
        let sentence;
        (sentence, rest) = rest.split_at(end.map_or(rest.len(), |(end, _)| end));
        (!sentence.is_empty()).then(|| sentence.trim_end())
    })
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty())
}

/// Whether a sentence has a question mark that is not part of code such as `?help`.
pub(super) fn is_question(sentence: &str) -> bool {
    sentence.match_indices('?').any(|(at, _)| {
        !sentence[at + 1..].starts_with(|c: char| c.is_ascii_alphanumeric() || c == '`')
    })
}
