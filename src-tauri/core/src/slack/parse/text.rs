//! Gathers what a message says from its text, blocks, attachments and file names, each thing once.

use rustc_hash::FxHashSet;

use super::blocks::{self, link, plain, quote};
use super::json::{Json, Object};
use crate::mrkdwn;

/// What Slack puts in `text` when an app sent blocks alone.
const STUB: &str = "This content can't be displayed.";

/// Only this many bytes of the text are searched for repeats, which keeps the work linear.
const SEARCHED: usize = 8_000;

pub fn gather(message: &Object, files: &[Object], is_bot: bool) -> String {
    let mut text = body(message);
    let attachments: Vec<Object> = message.get("attachments").objects().collect();
    if attachments.is_empty() && files.is_empty() {
        return text;
    }
    let lead = Lead::new(&text);
    let own = attachments.iter().filter(|raw| !is_preview(raw, lead.text, is_bot));
    let mut lines: Vec<String> = own.map(|raw| attachment(raw, &lead)).collect();
    lines.extend(lead.news(files.iter().map(file)));
    for line in lines.iter().filter(|line| !line.is_empty()) {
        if !text.is_empty() {
            text.push('\n');
        }
        text.push_str(line);
    }
    text
}

/// Slack shows the blocks where there are any, and `text` only in notifications.
fn body(message: &Object) -> String {
    let text = message.text("text");
    let text = if text.trim().is_empty() { "" } else { &text };
    let raw = message.get("blocks");
    if !text.is_empty() && message.first(&["bot_id"]).is_none() && !blocks::has_layout(raw) {
        // What a person typed is all in `text`, and these blocks are most of an export's bytes.
        return text.into();
    }
    let lines = blocks::render(raw);
    let shown = lines.join("\n");
    // Slack makes rich text out of what an app posts, and the text is then the original.
    if lines.is_empty() || (!blocks::has_layout(raw) && mirrors(&shown, text)) {
        text.into()
    } else if stands_in_for(text, &shown) {
        shown
    } else {
        let lead = Lead::new(text);
        let news = lines.iter().map(String::as_str).filter(|line| !lead.says(line));
        std::iter::once(text).chain(news).collect::<Vec<_>>().join("\n")
    }
}

fn mirrors(shown: &str, text: &str) -> bool {
    let known: FxHashSet<String> = words(text).collect();
    !text.is_empty() && words(shown).all(|word| known.contains(&word))
}

/// Whether the blocks have most of the text's words, and all of its mentions.
fn stands_in_for(text: &str, shown: &str) -> bool {
    let known: FxHashSet<String> = words(shown).collect();
    let (old, new): (Vec<_>, Vec<_>) = words(text).partition(|word| known.contains(word));
    let is_known = |id: &&str| known.contains(&id.to_lowercase());
    text.replace('’', "'") == STUB
        || (old.len() >= 2 * new.len() && mrkdwn::references(text).iter().all(is_known))
}

/// A link's preview is not what the author said. A message that they forwarded is.
fn is_preview(attachment: &Object, text: &str, is_bot: bool) -> bool {
    let marked = attachment.first(&["from_url", "original_url", "app_unfurl_url"]).is_some()
        || attachment.is("is_msg_unfurl");
    // slackdump drops the marks of an app's preview.
    let linked = || attachment.first(&["title_link"]).is_some_and(|url| text.contains(&*url));
    !text.is_empty() && !attachment.is("is_share") && (marked || (!is_bot && linked()))
}

fn attachment(raw: &Object, lead: &Lead) -> String {
    let title = raw.text("title");
    let title = match raw.first(&["title_link"]) {
        Some(url) if !title.is_empty() && !title.contains('<') => link(&url, &plain(&title)),
        _ => title.into(),
    };
    let mut parts = vec![raw.text("pretext").into(), title, raw.text("text").into()];
    parts.extend(raw.get("fields").list().into_iter().map(field));
    parts.extend(blocks::render(raw.get("blocks")));
    if parts.iter().all(|part| part.trim().is_empty()) {
        parts.extend(raw.first(&["fallback", "footer"]).map(String::from));
        parts.retain(|part| part != "[no preview available]");
    }
    let text = lead.news(parts.into_iter()).join("\n");
    if raw.is("is_share") { quote(&text) } else { text }
}

fn field(raw: Json) -> String {
    let field = raw.object();
    match (field.first(&["title"]), field.first(&["value"])) {
        (Some(title), Some(value)) => format!("{}: {value}", plain(&title)),
        (Some(title), None) => plain(&title),
        (None, value) => value.unwrap_or_default().into(),
    }
}

fn file(raw: &Object) -> String {
    let (name, title) = (plain(&raw.text("name")), plain(&raw.text("title")));
    let spaced = |text: &str| words(text).collect::<Vec<_>>().join(" ");
    if name.is_empty() {
        title
    } else if spaced(&name).contains(&spaced(&title)) {
        name
    } else {
        format!("{title} ({name})")
    }
}

/// The start of a message, which later parts often repeat with other markup.
struct Lead<'a> {
    text: &'a str,
    words: String,
}

impl<'a> Lead<'a> {
    fn new(text: &'a str) -> Self {
        let text = &text[..text.floor_char_boundary(SEARCHED)];
        Self { text, words: padded(text) }
    }

    fn says(&self, part: &str) -> bool {
        let words = padded(part);
        if words.trim().is_empty() { self.text.contains(part) } else { self.words.contains(&words) }
    }

    /// The parts that repeat neither the lead nor each other.
    fn news(&self, parts: impl Iterator<Item = String>) -> Vec<String> {
        let mut seen = FxHashSet::default();
        let parts = parts.map(|part| part.trim().to_owned());
        parts.filter(|part| !self.says(part) && seen.insert(part.clone())).collect()
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// With a space on both sides of each word, so that only whole words match.
fn padded(text: &str) -> String {
    words(text).fold(" ".into(), |all, word| all + &word + " ")
}
