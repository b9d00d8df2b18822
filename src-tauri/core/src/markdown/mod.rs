//! Markdown that holds others' words, and Markdown on its way into Slack.

mod pieces;
mod slack;
#[cfg(test)]
mod tests;

use pulldown_cmark::{Event, Options, Parser, Tag};

use self::pieces::LONGEST_MESSAGE;
pub use self::pieces::{pieces, pieces_to_change};
pub use self::slack::{Voice, to_slack};

const OPTIONS: Options = Options::ENABLE_STRIKETHROUGH.union(Options::ENABLE_TABLES);

/// The messages that the owner's reply becomes; at least one.
pub fn outgoing(typed: &str) -> Vec<String> {
    let markup = to_slack(typed.trim(), Voice::Owner);
    if markup.chars().count() <= LONGEST_MESSAGE { vec![markup] } else { pieces(&markup) }
}

/// Any text, as a block of code that it cannot end.
pub fn code_block(text: &str) -> String {
    format!("```\n{}\n```", text.trim_end().replace("``", "`\u{2060}`\u{2060}"))
}

/// Any text, as one line that shows just that text. It must not stand at the start of a line.
pub fn literal(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut out = String::with_capacity(line.len());
    for (at, c) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '<' | '~' | '|' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            // Brackets alone make no link.
            '(' | '[' | ':' => before.ends_with(']'),
            '&' => after.bytes().take(32).take_while(|it| *it != b' ').any(|it| it == b';'),
            _ => false,
        };
        out.extend(is_markup.then_some('\\').into_iter().chain([c]));
    }
    out
}

/// `label` is Markdown already.
pub fn linked(label: &str, url: Option<&str>) -> String {
    let label_of_a_link = || label.replace("]\\[", "][").replace('[', "\\[").replace(']', "\\]");
    url.map_or_else(|| label.into(), |url| format!("[{}]({url})", label_of_a_link()))
}

/// A model's Markdown with no HTML, no image and only the allowed links. Slack's text may have
/// steered it, and an image's address would carry words away as soon as the report is opened.
pub fn tamed(markdown: &str, is_allowed: impl Fn(&str) -> bool) -> String {
    // Once a link is text, the brackets around it can become one.
    let once = without_wild(markdown, &is_allowed);
    if without_wild(&once, &is_allowed) == once { once } else { escaped(markdown) }
}

fn escaped(markdown: &str) -> String {
    let is_markup = |c| matches!(c, '\\' | '[' | ']' | '<' | '`');
    markdown.chars().flat_map(|c| is_markup(c).then_some('\\').into_iter().chain([c])).collect()
}

fn without_wild(markdown: &str, is_allowed: &impl Fn(&str) -> bool) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    for (event, range) in Parser::new_ext(markdown, OPTIONS).into_offset_iter() {
        let is_wild = match &event {
            Event::Start(Tag::Link { dest_url, .. }) => !is_allowed(dest_url),
            Event::Start(Tag::Image { .. }) | Event::Html(_) | Event::InlineHtml(_) => true,
            _ => false,
        };
        if is_wild && range.start >= copied {
            out += &markdown[copied..range.start];
            out += &escaped(&markdown[range.clone()]);
            copied = range.end;
        }
    }
    out + &markdown[copied..]
}

/// The addresses that it links to.
pub fn links(markdown: &str) -> impl Iterator<Item = String> {
    Parser::new_ext(markdown, OPTIONS).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    })
}
