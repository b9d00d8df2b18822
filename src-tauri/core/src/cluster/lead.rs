//! The part of a message that is its own, without a bot's or a form's template.

use crate::mrkdwn::{self, Names, Node};
use crate::pattern::Pattern;

pub(super) const MARKUP_BYTES: usize = 4_000;

/// A form's field that holds the whole report in short.
static SUBJECT: Pattern = Pattern::new(r"(?i)^\W*(?:subject|summary|title) ?: *");

/// A field that says who, where or how urgent, but not what.
static METADATA: Pattern = Pattern::new(
    r"(?xi)^\W*(?:\w+\ )?(?:priority|severity|status|reporter|requester|assignee|author|customer|company|account|organi[sz]ation|plan|product|component
      |version|hardware|os|browser|environment|platform|project|team|labels?|tags?|type|channel|source|from|to|cc|by|e?mail|date|time|url|link|id)\ ?:",
);

/// Any other field's label, or a notice's opening such as `New issue opened by ada:`.
static LABEL: Pattern = Pattern::new(
    r"(?xi)^\W*(?: (?:description|details|message|problem|steps\ to\ reproduce|(?:expected|actual)(?:\ \w+)?|what\ \w+(?:\ \w+){0,3})\ ?[:?]
      | [^:\n]{0,40}\b(?:new\ (?:\w+\ ){0,2}(?:issue|ticket|report|request|case|submission|alert|feedback)|(?:opened|created|filed|submitted|reported)\ by)\b[^:\n]{0,50}: )",
);

/// A form's tag in front of a title, such as `[Docs Bug]`.
static TAG: Pattern = Pattern::new(r"^\[[^\]\d]{1,30}\]");

/// A line that only announces what follows.
static NOTICE: Pattern = Pattern::new(
    r"(?i)^[^:\n]{0,60}\b(?:(?:opened|created|filed|submitted|reported) by|submission from)\b[^:\n]{0,40}$|^\W*(?:view|open|reply|sent|powered) (?:\w+ ){0,2}(?:in|on|via|by)\b",
);

/// The number and title with which a tracker's notice starts.
static TICKET_TITLE: Pattern =
    Pattern::new(r"^\W*(?:\w+ #?|#|[A-Z]+-)\d{2,8}\b[\]:]? +\S+ \S+ \S+");

#[derive(Default)]
pub(super) struct Lead {
    /// Prose and inline code, one line a line.
    pub words: String,
    pub code: String,
    pub links: String,
}

impl Lead {
    pub fn of(text: &str) -> Self {
        let nodes = mrkdwn::parse(&text[..text.floor_char_boundary(MARKUP_BYTES)], &Names::new());
        let mut lead = Self::default();
        lead.gather(&nodes);
        let has_heading = matches!(
            &nodes[..],
            [Node::Bold { .. }, Node::Text { text }, ..] if text.starts_with('\n')
        );
        lead.words = without_template(&lead.words, has_heading);
        lead
    }

    fn gather(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Text { text } | Node::Code { text } => self.words.push_str(text),
                Node::Bold { children } | Node::Italic { children } => self.gather(children),
                Node::Quote { children } => {
                    self.words.push('\n');
                    self.gather(children);
                    self.words.push('\n');
                }
                Node::CodeBlock { text } => {
                    self.words.push('\n');
                    self.code.extend([text, "\n"]);
                }
                Node::Link { url, label } => {
                    self.links.extend([url, "\n"]);
                    self.words.push_str(if label.contains(['/', '@']) && !label.contains(' ') {
                        " "
                    } else {
                        label
                    });
                }
                _ => self.words.push(' '),
            }
        }
    }
}

fn without_template(text: &str, has_heading: bool) -> String {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let title = lines.first().filter(|line| lines.len() > 1 && TICKET_TITLE.is_in(line));
    if let Some(title) = title.or_else(|| lines.iter().find(|line| SUBJECT.is_in(line))) {
        return SUBJECT.strip(title).to_owned();
    }
    let is_own = |line: &&str| lines.len() == 1 || !(METADATA.is_in(line) || NOTICE.is_in(line));
    let mut own: Vec<&str> =
        lines.iter().copied().filter(is_own).map(|line| TAG.strip(LABEL.strip(line))).collect();
    // A bold first line is the same on all of a bot's posts, unless nothing else says anything.
    if has_heading && own.iter().skip(1).any(|line| line.split(' ').count() >= 3) {
        own.remove(0);
    }
    own.join("\n")
}
