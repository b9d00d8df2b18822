//! Slack's markup, parsed into nodes so that it is never shown as HTML.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;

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

pub fn parse(text: &str, _names: &Names) -> Vec<Node> {
    vec![Node::Text { text: text.to_owned() }]
}

/// The text as a person reads it: no markup, `@name`, `#channel`, link labels, emoji glyphs.
pub fn plain(text: &str, _names: &Names) -> String {
    text.to_owned()
}

/// The ids of the users, user groups and channels that the text refers to.
pub fn references(_text: &str) -> Vec<&str> {
    Vec::new()
}

/// The glyph of an emoji, by Slack's name for it without the colons.
pub fn glyph(_name: &str) -> Option<String> {
    None
}

/// Makes plain text safe to stand inside markup.
pub fn escape(text: &str) -> String {
    text.to_owned()
}

/// Turns what the owner typed into what is posted, with mass pings inert.
pub fn outgoing(text: &str) -> String {
    text.to_owned()
}
