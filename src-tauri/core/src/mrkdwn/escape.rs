//! Text on its way into Slack, and Slack's three entities.

use std::sync::LazyLock;

use regex::Regex;

use super::tag::Tag;

/// Makes plain text safe to stand inside markup. What is to be posted needs [`defuse`] too.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub(super) fn unescape(text: &str) -> String {
    if !text.contains('&') {
        return text.to_owned();
    }
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

/// Turns what the owner typed into what is posted, with mass pings inert.
///
/// Only `<@U…>` and `<#C…>` stay markup, so `<!channel>` and `<!subteam^…>` arrive as text.
pub fn outgoing(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    for (at, _) in text.match_indices('<') {
        if let Some(tag) = Tag::at(&text[at..]).filter(names_one_person_or_channel) {
            out.extend([&escape(&text[copied..at]), "<", tag.target, ">"]);
            copied = at + tag.len;
        }
    }
    defuse(&(out + &escape(&text[copied..])))
}

fn names_one_person_or_channel(tag: &Tag) -> bool {
    let is_id = |id: &str| id.len() > 1 && !id.bytes().any(|byte| byte.is_ascii_lowercase());
    tag.id().is_some_and(is_id)
        && ["@U", "@W", "#C", "#G"].iter().any(|kind| tag.target.starts_with(kind))
}

/// Keeps a bare `@channel`, `@here` or `@everyone` from pinging where a server asks Slack to link
/// names, by an invisible word joiner after the `@`.
pub fn defuse(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    for (at, _) in text.match_indices('@') {
        let word = text[at + 1..].split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
        let is_address = text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        let pings = ["channel", "here", "everyone", "group"];
        if !is_address && pings.iter().any(|ping| ping.eq_ignore_ascii_case(word)) {
            out.extend([&text[copied..=at], "\u{2060}"]);
            copied = at + 1;
        }
    }
    out + &text[copied..]
}

/// For Slack's text that goes back into Slack, where it must neither ping nor link.
pub fn inert(text: &str) -> String {
    // Slack links a bare `example.com` too. A word joiner cannot be seen, and parts the name.
    static DOT_IN_A_NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\.([[:alpha:]]{2})").expect("a valid pattern"));
    let text = defuse(&escape(text));
    DOT_IN_A_NAME.replace_all(&text, ".\u{2060}$1").into_owned()
}
