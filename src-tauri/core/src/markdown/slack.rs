//! The one formatter that every outgoing text passes. It rewrites only what is Markdown, so that
//! all else arrives as it was written.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag};

use super::OPTIONS;
use crate::mrkdwn;

/// Slack would show a fence's language as the first line of the code.
const LANGUAGES: &str = "bash c c# c++ console cpp csharp css diff dockerfile go html ini java \
    javascript js json jsx kotlin markdown md php powershell py python r rb ruby rs rust sh shell \
    sql swift text toml ts tsx txt typescript xml yaml yml zsh";

#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    /// Who also types Slack's own `*bold*`, and means a backslash.
    Owner,
    Model,
    /// It quotes others, so only its Markdown links link, and nobody is pinged.
    Report,
}

/// A stretch of the text, and the markup that takes its place.
type Edit = (Range<usize>, String);

pub fn to_slack(text: &str, voice: Voice) -> String {
    let mut edits: Vec<Edit> = Vec::new();
    let mut bold_until = 0;
    for (event, at) in Parser::new_ext(&without_html(text), OPTIONS).into_offset_iter() {
        let source = &text[at.clone()];
        let ends = |width: usize, mark: &str| {
            [at.start..at.start + width, at.end - width..at.end].map(|end| (end, mark.to_owned()))
        };
        match event {
            Event::Code(_) if !source.starts_with("``") && !source.contains('\n') => {
                edits.push((at, mrkdwn::escape(source)));
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                edits.extend(fenced(source, &language).map(|code| (at, code)));
            }
            Event::Start(Tag::Table(_)) if voice != Voice::Report => {
                let table = source.trim_end();
                let code = format!("```\n{}\n```", mrkdwn::defuse(&mrkdwn::escape(table)));
                edits.push((at.start..at.start + table.len(), code));
            }
            // Such as `__init__`.
            Event::Start(Tag::Strong) if source.starts_with('_') && !source.contains(' ') => {}
            Event::Start(Tag::Strong) => {
                edits.extend(ends(2, if at.start < bold_until { "" } else { "*" }))
            }
            Event::Start(Tag::Emphasis) if voice != Voice::Owner || source.starts_with("***") => {
                edits.extend(ends(1, "_"));
            }
            Event::Start(Tag::Strikethrough) if source.starts_with("~~") => {
                edits.extend(ends(2, "~"))
            }
            Event::Start(Tag::Heading { .. }) if source.starts_with('#') => {
                let line = source.trim_end();
                let title = line.trim_start_matches('#').trim_start();
                bold_until = at.start + line.len();
                if !title.is_empty() {
                    edits.push((at.start..bold_until - title.len(), "*".into()));
                    edits.push((bold_until..bold_until, "*".into()));
                }
            }
            Event::Start(Tag::Item) if source.trim_start().starts_with(['-', '*']) => {
                let mark = at.end - source.trim_start().len();
                edits.push((mark..mark + 1, "•".into()));
            }
            Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) => {
                edits.extend(link(source, link_type, &dest_url).map(|link| (at, link)));
            }
            // An escaped character starts a text of its own, just after its backslash.
            Event::Text(_) if voice != Voice::Owner && text[..at.start].ends_with('\\') => {
                edits.push((at.start - 1..at.start, String::new()));
            }
            _ => {}
        }
    }
    edits.sort_by_key(|(at, _)| at.start);

    let prose = if voice == Voice::Report { mrkdwn::inert } else { mrkdwn::outgoing };
    let (mut out, mut words, mut copied) = (String::new(), String::new(), 0);
    for (at, markup) in edits {
        if at.start < copied {
            continue;
        }
        // Words that only a dropped mark parts are made safe together: they could spell a ping.
        words += &text[copied..at.start];
        if !markup.is_empty() {
            out.extend([prose(&std::mem::take(&mut words)), markup]);
        }
        copied = at.end;
    }
    out + &prose(&(words + &text[copied..]))
}

/// Of the same length. A line that starts like `<!here>` would hide its Markdown as a block of HTML.
fn without_html(text: &str) -> String {
    let opens_a_link = |rest: &str| rest.starts_with("http") || rest.starts_with("mailto:");
    text.char_indices()
        .map(|(at, c)| if c == '<' && !opens_a_link(&text[at + 1..]) { '%' } else { c })
        .collect()
}

/// None for what Slack would not take for one block of code.
fn fenced(source: &str, language: &str) -> Option<String> {
    let code = source.strip_prefix("```")?.strip_suffix("```").filter(|it| !it.contains("```"))?;
    let is_named = LANGUAGES.split_whitespace().any(|it| it.eq_ignore_ascii_case(language));
    let code = code.strip_prefix(language).filter(|_| is_named).unwrap_or(code);
    Some(format!("```{}```", mrkdwn::escape(code)))
}

fn link(source: &str, kind: LinkType, url: &str) -> Option<String> {
    let is_sound = ["https://", "http://", "mailto:"].iter().any(|it| url.starts_with(it));
    let url = is_sound
        .then(|| url.replace('|', "%7C").replace(' ', "%20"))
        .map(|it| mrkdwn::escape(&it))?;
    let text = |event| {
        if let Event::Text(it) | Event::Code(it) = event { Some(it.into_string()) } else { None }
    };
    let label: String = Parser::new_ext(source, OPTIONS).filter_map(text).collect();
    match kind {
        // Slack's own `<url|label>` reads as one of these, and stays text.
        LinkType::Autolink => (!source.contains('|')).then(|| format!("<{url}>")),
        LinkType::Inline if label.trim().is_empty() => Some(format!("<{url}>")),
        LinkType::Inline => Some(format!("<{url}|{}>", mrkdwn::defuse(&mrkdwn::escape(&label)))),
        _ => None,
    }
}
