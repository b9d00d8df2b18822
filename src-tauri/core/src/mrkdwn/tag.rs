//! What stands between `<` and `>`: links, mentions, broadcasts and dates.

use super::escape::unescape;
use super::{Names, Node};

pub(super) struct Tag<'a> {
    pub target: &'a str,
    label: Option<&'a str>,
    /// In bytes, with the brackets.
    pub len: usize,
}

impl<'a> Tag<'a> {
    /// The tag that `text` starts with.
    pub fn at(text: &'a str) -> Option<Self> {
        let rest = text.strip_prefix('<')?;
        // Stopping at the next `<` keeps a run of them linear.
        let end = rest.find(['<', '>']).filter(|end| rest[*end..].starts_with('>'))?;
        let (target, label) = rest[..end].split_once('|').unwrap_or((&rest[..end], ""));
        let label = Some(label).filter(|label| !label.trim().is_empty());
        Some(Self { target, label, len: end + 2 })
    }

    /// The id of the user, user group or channel that it names.
    pub fn id(&self) -> Option<&'a str> {
        let target = self.target;
        let id = target.strip_prefix(['@', '#']).or_else(|| target.strip_prefix("!subteam^"))?;
        let is_id = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        (!id.is_empty() && id.bytes().all(is_id)).then_some(id)
    }

    /// None for brackets that are no markup, as in `Vec<u8>` from a source that does not escape.
    pub fn node(&self, names: &Names) -> Option<Node> {
        let label = self.label.map(unescape);
        if let Some(id) = self.id() {
            let known = names.get(id).map(String::as_str).filter(|name| !name.is_empty());
            let labelled = label.as_deref().map(|label| label.trim_start_matches(['@', '#']));
            let (name, id) = (known.or(labelled).unwrap_or(id).to_owned(), id.to_owned());
            return Some(if self.target.starts_with('#') {
                Node::Channel { id, name }
            } else {
                Node::Mention { id, name }
            });
        }
        if let Some(command) = self.target.strip_prefix('!') {
            return match command {
                "here" | "channel" | "everyone" => Some(Node::Broadcast { name: command.into() }),
                "group" => Some(Node::Broadcast { name: "channel".into() }),
                _ => label.or_else(|| date(command)).map(|text| Node::Text { text }),
            };
        }
        let (scheme, address) = self.target.split_once(':')?;
        let is_scheme = |byte: u8| byte.is_ascii_alphanumeric() || b"+.-".contains(&byte);
        if !scheme.bytes().all(is_scheme) || address.starts_with([':', ' ']) {
            return None;
        }
        let url = unescape(self.target);
        Some(match scheme.to_ascii_lowercase().as_str() {
            "http" | "https" if address.starts_with("//") => {
                Node::Link { label: label.unwrap_or_else(|| url.clone()), url }
            }
            "mailto" => Node::Link { label: label.unwrap_or_else(|| unescape(address)), url },
            _ => Node::Text { text: label.unwrap_or(url) },
        })
    }
}

/// For a date whose sender left out the fallback text.
fn date(command: &str) -> Option<String> {
    let seconds = command.strip_prefix("date^")?.split('^').next()?.parse().ok()?;
    let moment = chrono::DateTime::from_timestamp(seconds, 0)?;
    Some(moment.format("%Y-%m-%d %H:%M UTC").to_string())
}
