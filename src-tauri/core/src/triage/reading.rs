//! A top message, taken apart once for the rules, the models and the summary.

use std::ops::Range;

use super::evidence;
use super::features::Terms;
use super::prose::{self, Quotes};
use crate::item::Category;
use crate::mrkdwn::{Names, Node};
use crate::pattern::Pattern;

/// How a tracker's or a help desk's bot opens a new ticket.
static NEW_TICKET: Pattern = Pattern::new(
    r"^[^\n]{0,60}?\b(?:new:|new (?:\w+ )?(?:issue|ticket|bug|case|report|request)\b|(?:issue|ticket|bug|case) (?:\S+ )?(?:opened|created|filed)\b)",
);

/// What is left of a ticket's first line before its title.
static BYLINE: Pattern = Pattern::new(r"^(?:[^:\n]{0,50}: | *)");

/// A field in which the reporter calls a ticket a wish.
static FILED_AS_WISH: Pattern = Pattern::new(
    r"\b(?:severity|type|kind|labels?|category|component): ?[^\n]{0,30}\b(?:enhancement|feature|wishlist|improvement)\b",
);

/// How a bot reports on a ticket that is known already.
static FOLLOW_UP: Pattern = Pattern::new(
    r"(?x) \b(?:comment\ (?:\#\d|added|on|by)|new\ comment|commented|new\ commits?|(?:status|assignee)\ changed)
    | \bchanged:\n | \b(?:issue|ticket|request)\ (?:\S+\ )?(?:closed|merged|approved|assigned|updated)\b",
);

/// In the markup, since it may be in a link.
static TICKET_NUMBER: Pattern =
    Pattern::new(r"#\d|[A-Z]-\d|[/=]\d+[>|]|(?i)\b(?:bug|ticket|issue|case|request)\W{0,2}\d");

/// How it opens a report that it posts by the clock.
static ROUTINE: Pattern = Pattern::new(
    r"\b(?:(?:daily|weekly|monthly) (?:\w+ )?(?:summary|digest|report|stats|recap)|no (?:new )?(?:activity|updates|changes)|summary of .{0,60}(?:last|past|this) (?:\d+ )?(?:day|week|month|hour)s?)\b",
);

/// Slack cuts a bot's long post into several. A later one may open inside code or a patch.
static CUT_OFF: Pattern = Pattern::new(r"^(?:  |\t|\+\s)[^\n]*(?:\n[^\n]*){5}");

/// The heading of a list of fixes, which is full of words of failure.
static RELEASE_NOTES: Pattern = Pattern::new(
    r"(?m)^[^a-z\n]*(?::\w+: ?)?(?:what's (?:changed|new)|changelog|release notes)[^a-z?:\n]*$",
);

static SLASH_COMMAND: Pattern =
    Pattern::new(r"^/[a-z]+ (?:(?:un)?subscribe|help|list)\b[^\n?]{0,80}$");

/// What a post's layout shows, where its words would mislead the model.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Form {
    Free,
    NewTicket {
        is_wish: bool,
    },
    FollowUp,
    /// It asks for nothing, for this reason.
    Routine(&'static str),
}

pub(super) struct Reading {
    pub nodes: Vec<Node>,
    pub prose: String,
    pub is_bot: bool,
    pub form: Form,
    /// Of the subject.
    pub terms: Terms,
    title: Option<Range<usize>>,
}

impl Reading {
    pub fn of(text: &str, is_bot: bool, names: &Names) -> Self {
        let nodes = prose::nodes(text, names);
        let prose = prose::prose(&nodes, Quotes::Keep);
        let opening = if is_bot { NEW_TICKET.matches(&prose).next() } else { None };
        let form = match opening {
            Some(_) => Form::NewTicket { is_wish: FILED_AS_WISH.is_in(&prose) },
            None if is_bot && is_follow_up(text, &prose) => Form::FollowUp,
            None => routine(text, &prose, is_bot).map_or(Form::Free, Form::Routine),
        };
        let title = opening.and_then(|opening| title(&prose, opening.end));
        let terms = Terms::of(title.clone().map_or(&prose, |title| &prose[title]));
        Self { nodes, prose, is_bot, form, terms, title }
    }

    /// What the models read. Below its title, a ticket is mostly the tracker's form.
    pub fn subject(&self) -> &str {
        self.title.clone().map_or(&self.prose, |title| &self.prose[title])
    }

    /// Whether the subject is in a bot's words, and not in those of the person whom it relays.
    pub fn is_bots(&self) -> bool {
        self.is_bot && self.title.is_none()
    }
}

/// The text that an encoder is given for a top message.
pub fn subject(text: &str, is_bot: bool) -> String {
    Reading::of(text, is_bot, &Names::new()).subject().into()
}

fn title(prose: &str, opening_end: usize) -> Option<Range<usize>> {
    let line = prose[opening_end..].lines().next()?;
    let end = opening_end + line.len();
    let is_introduced = prose[..opening_end].ends_with(':');
    let title = if is_introduced { line.trim_start() } else { BYLINE.strip(line) };
    let is_title = is_introduced || line.contains(": ");
    (is_title && title.len() > 20).then(|| end - title.len()..end)
}

/// With no ticket to belong to, a "new comment" that names a failure is a report.
fn is_follow_up(text: &str, prose: &str) -> bool {
    let is_harmless = || evidence::phrases(prose, Category::BugReport).is_empty();
    FOLLOW_UP.is_in(prose) && (TICKET_NUMBER.is_in(text) || is_harmless())
}

fn routine(text: &str, prose: &str, is_bot: bool) -> Option<&'static str> {
    let title = prose.lines().next().unwrap_or_default();
    let names_failure = |text| !evidence::phrases(text, Category::BugReport).is_empty();
    if is_bot && ROUTINE.is_in(title) && !names_failure(prose) {
        Some("A bot's routine report")
    } else if is_bot && CUT_OFF.is_in(text) && !names_failure(title) {
        Some("Looks like the rest of a bot's long post")
    } else if RELEASE_NOTES.is_in(prose) && !names_failure(title) && !prose::is_question(title) {
        Some("Release notes")
    } else {
        SLASH_COMMAND.is_in(prose).then_some("A command to an app")
    }
}
