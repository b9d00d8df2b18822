//! Slack's markup, parsed into nodes so that it is never shown as HTML.

mod emoji;
mod escape;
mod parse;
mod tag;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use ts_rs::TS;

pub use emoji::glyph;
pub use escape::{defuse, escape, inert, outgoing};
pub use parse::parse;

/// Names by id, for users, bots, user groups and channels; no `@` or `#` in front.
pub type Names = HashMap<String, String>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(rename = "Markup")]
pub enum Node {
    /// Unescaped, with its line breaks.
    Text {
        text: String,
    },
    Bold {
        children: Vec<Node>,
    },
    Italic {
        children: Vec<Node>,
    },
    Strike {
        children: Vec<Node>,
    },
    Quote {
        children: Vec<Node>,
    },
    Code {
        text: String,
    },
    CodeBlock {
        text: String,
    },
    /// Only `http`, `https` and `mailto` make a link.
    Link {
        url: String,
        label: String,
    },
    /// A user or a user group.
    Mention {
        id: String,
        name: String,
    },
    Channel {
        id: String,
        name: String,
    },
    /// `here`, `channel` or `everyone`.
    Broadcast {
        name: String,
    },
    /// A workspace's own emoji has no glyph.
    Emoji {
        name: String,
        glyph: Option<String>,
    },
}

/// The text as a person reads it: no markup, `@name`, `#channel`, link labels, emoji glyphs.
pub fn plain(text: &str, names: &Names) -> String {
    let mut out = String::with_capacity(text.len());
    write_plain(&parse(text, names), &mut out);
    out
}

pub(crate) fn write_plain(nodes: &[Node], out: &mut String) {
    let mut after_block = false;
    for node in nodes {
        if after_block || (node.is_block() && !out.is_empty() && !out.ends_with('\n')) {
            out.push('\n');
        }
        after_block = node.is_block();
        match node {
            Node::Text { text } | Node::Code { text } | Node::CodeBlock { text } => {
                out.push_str(text);
            }
            Node::Bold { children }
            | Node::Italic { children }
            | Node::Strike { children }
            | Node::Quote { children } => write_plain(children, out),
            Node::Link { label, .. } => out.push_str(label),
            Node::Mention { name, .. } | Node::Broadcast { name } => out.extend(["@", name]),
            Node::Channel { name, .. } => out.extend(["#", name]),
            Node::Emoji { glyph: Some(glyph), .. } => out.push_str(glyph),
            Node::Emoji { name, glyph: None } => out.extend([":", name, ":"]),
        }
    }
}

impl Node {
    /// A block stands on lines of its own, so the line breaks around it are not kept as text.
    fn is_block(&self) -> bool {
        matches!(self, Self::Quote { .. } | Self::CodeBlock { .. })
    }
}

/// The ids of the users, user groups and channels that the text refers to, each once.
pub fn references(text: &str) -> Vec<&str> {
    let mut seen = HashSet::new();
    text.match_indices('<')
        .filter_map(|(at, _)| tag::Tag::at(&text[at..])?.id())
        .filter(|id| seen.insert(*id))
        .collect()
}
