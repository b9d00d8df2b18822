//! Writes Block Kit blocks as Slack markup. Buttons and menus say nothing, and are left out.

use super::json::{Json, Object};
use crate::mrkdwn::escape;

/// Slack's deepest is a word in a list in a table's cell, at five.
const MAX_DEPTH: usize = 12;

/// One entry for each block that says something.
pub fn render(blocks: Json) -> Vec<String> {
    children(blocks, 0)
}

/// Whether there may be more than rich text here, told without parsing.
pub fn has_layout(blocks: Json) -> bool {
    let types = ["\"section\"", "\"header\"", "\"context\"", "\"markdown\"", "\"table\""];
    types.iter().any(|name| blocks.source().contains(name))
}

/// Plain text as markup. Slack has escaped some such fields already, and others not.
pub fn plain(text: &str) -> String {
    escape(&text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
}

/// `label` is markup already.
pub fn link(url: &str, label: &str) -> String {
    let url = plain(url.trim()).replace('|', "%7C");
    if url.is_empty() || url.starts_with(['@', '#', '!']) {
        label.into()
    } else if label.is_empty() {
        format!("<{url}>")
    } else {
        format!("<{url}|{label}>")
    }
}

pub fn quote(text: &str) -> String {
    text.lines().map(|line| format!("&gt; {line}")).collect::<Vec<_>>().join("\n")
}

fn children(list: Json, depth: usize) -> Vec<String> {
    let rendered = list.objects().map(|child| node(&child, depth + 1).trim_end().to_owned());
    rendered.filter(|text| !text.is_empty()).collect()
}

fn node(raw: &Object, depth: usize) -> String {
    if depth > MAX_DEPTH {
        return String::new();
    }
    let elements = raw.get("elements");
    let inline = || elements.objects().map(|child| node(&child, depth + 1)).collect::<String>();
    let part = |key: &str| match raw.get(key) {
        text if text.is_object() => node(&text.object(), depth + 1),
        text => escape(&text.text()),
    };
    let refer = |sign: &str, key: &str| format!("<{sign}{}>", escape(&raw.text(key)));
    match &*raw.text("type") {
        "actions" | "button" | "divider" | "input" => String::new(),
        "mrkdwn" => raw.text("text").into(),
        "plain_text" => plain(&raw.text("text")),
        "text" => styled(&part("text"), &raw.object("style")),
        "link" => link(&raw.text("url"), &part("text")),
        "user" => refer("@", "user_id"),
        "channel" => refer("#", "channel_id"),
        "usergroup" => refer("!subteam^", "usergroup_id"),
        "broadcast" => refer("!", "range"),
        "emoji" => format!(":{}:", part("name")),
        "date" => part("fallback"),
        "color" => part("value"),
        "rich_text_section" => inline(),
        "rich_text_quote" => quote(&inline()),
        "rich_text_preformatted" => format!("```{}```", inline()),
        "rich_text_list" => {
            let ordered = raw.text("style") == "ordered";
            let entries = children(elements, depth).into_iter().zip(1..).map(|(entry, n)| {
                if ordered { format!("{n}. {entry}") } else { format!("• {entry}") }
            });
            entries.collect::<Vec<_>>().join("\n")
        }
        "context" => children(elements, depth).join(" "),
        "table" => {
            let rows = raw.get("rows").list().into_iter();
            rows.map(|cells| children(cells, depth).join(" | ")).collect::<Vec<_>>().join("\n")
        }
        // Sections, headers, rich text, and the types that Slack adds later.
        _ => {
            let mut lines = Vec::from(["title", "text", "description"].map(part));
            lines.retain(|line| !line.trim().is_empty());
            lines.extend(children(raw.get("fields"), depth));
            lines.extend(children(elements, depth));
            lines.join("\n")
        }
    }
}

/// Marks count only when they touch the words, so spaces stay outside them.
fn styled(text: &str, style: &Object) -> String {
    let mut core = text.trim().to_owned();
    if core.is_empty() || core.contains('\n') {
        return text.into();
    }
    for (name, mark) in [("code", '`'), ("strike", '~'), ("italic", '_'), ("bold", '*')] {
        if style.is(name) {
            core = format!("{mark}{core}{mark}");
        }
    }
    text.replacen(text.trim(), &core, 1)
}
