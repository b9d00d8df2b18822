//! Puts the model's category and the rules together into a verdict.

#[cfg(test)]
mod tests;

use super::model::{self, CATEGORIES};
use super::priority::{self, Alarm};
use super::prose::{self, Quotes};
use super::summary::summary;
use super::{Verdict, evidence, language};
use crate::item::{Category, Priority};
use crate::mrkdwn::Names;
use crate::pattern::Pattern;

/// Above this chance of noise, an item leaves the open list.
const SURELY_NOISE: f32 = 0.8;

/// How a tracker's or a help desk's bot opens a new ticket.
static NEW_TICKET: Pattern = Pattern::new(
    r"^[^\n]{0,60}\b(?:new:|new (?:\w+ )?(?:issue|ticket|bug|case|report|request)\b|(?:issue|ticket|bug|case) (?:\S+ )?(?:opened|created|filed)\b)",
);

/// How it reports on a ticket that is known already.
static FOLLOW_UP: Pattern = Pattern::new(
    r"(?x) \b(?:comment\ (?:\#\d|added|on|by)|new\ comment|commented|new\ commits?|(?:status|assignee)\ changed)
    | \bchanged:\n | \b(?:issue|ticket|request)\ (?:\S+\ )?(?:closed|merged|approved|assigned|updated)\b",
);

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

/// A failure in the present tense, or a question put to someone.
static PLAIN_REQUEST: Pattern = Pattern::new(
    r"(?x) \b(?:crashes|fails|hangs|freezes|times\ out|(?:is|are|keeps?)\ (?:crashing|failing|timing\ out|broken)|(?:does(?:n'?t|\ not)|won'?t)\ (?:work|load|open|start)|not\ working|(?:has|there's)\ a\ (?:typo|bug))\b
    | \b(?:(?:can|could)\ (?:you|someone|somebody|anyone)|(?:does|do)\ (?:anyone|you)\ know|how\ (?:do|can)\ (?:i|we))\b[^.?!\n]*\?",
);

/// Judges a top message, given in Slack's markup.
pub fn judge(text: &str, is_bot: bool, names: &Names) -> Verdict {
    let nodes = prose::nodes(text, names);
    let prose = prose::prose(&nodes, Quotes::Keep);
    let verdict = |category, priority, reason: &str, surely_noise, key_phrase| Verdict {
        category,
        priority,
        summary: summary(&nodes, category, key_phrase, is_bot),
        reason: reason.into(),
        surely_noise,
    };
    if prose.is_empty() {
        return verdict(Category::Noise, Priority::P3, "Has no text to judge", false, None);
    }
    let alarm = priority::alarm(&prose);
    let is_new_ticket = is_bot && NEW_TICKET.is_in(&prose);
    if is_bot && !is_new_ticket && FOLLOW_UP.is_in(&prose) && !is_p0(alarm.as_ref()) {
        return verdict(Category::Noise, Priority::P3, "A bot's note on known work", true, None);
    }
    if alarm.is_none()
        && !is_new_ticket
        && let Some(reason) = routine(text, &prose, is_bot)
    {
        return verdict(Category::Noise, Priority::P3, reason, false, None);
    }
    if alarm.is_none() && language::is_foreign(&prose) {
        let category = language::category(&prose);
        let priority = if category == Category::BugReport { Priority::P2 } else { Priority::P3 };
        return verdict(category, priority, "Not in English, so this is a guess", false, None);
    }

    // Below its title, a ticket is mostly the tracker's form.
    let title = prose.lines().next().filter(|title| is_new_ticket && title.len() > 40);
    let (category, noise) = categorise(title.unwrap_or(&prose), is_new_ticket, alarm.as_ref());
    let surely_noise = category == Category::Noise && noise > SURELY_NOISE && alarm.is_none();
    match alarm.filter(|alarm| applies(alarm, category)) {
        Some(alarm) => {
            let reason = reason(alarm.claim, &[alarm.phrase]);
            let key_phrase = Some(alarm.phrase).filter(|_| alarm.priority == Priority::P0);
            verdict(category, alarm.priority, &reason, false, key_phrase)
        }
        None => {
            let priority = priority::ordinary(&prose, category);
            verdict(category, priority, &ordinary_reason(&prose, category), surely_noise, None)
        }
    }
}

/// Why a post asks for nothing, where its form shows that and its words would mislead the model.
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

fn is_p0(alarm: Option<&Alarm>) -> bool {
    alarm.is_some_and(|alarm| alarm.priority == Priority::P0)
}

/// The likeliest category that the rules allow, and the model's chance of noise.
fn categorise(prose: &str, is_new_ticket: bool, alarm: Option<&Alarm>) -> (Category, f32) {
    let chances @ [.., noise] = model::chances(prose);
    // A missed request costs more than a row too many, so plain evidence outweighs an unsure model.
    let has_evidence = || alarm.is_some() || PLAIN_REQUEST.is_in(prose);
    let is_request = is_new_ticket || (noise <= SURELY_NOISE && has_evidence());
    let allowed = |category: &Category| match category {
        Category::BugReport => true,
        _ if is_p0(alarm) => false,
        Category::Noise => !is_request,
        _ => true,
    };
    let ranked = CATEGORIES.into_iter().zip(chances).filter(|(category, _)| allowed(category));
    let best = ranked.max_by(|a, b| a.1.total_cmp(&b.1));
    (best.map_or(Category::BugReport, |(category, _)| category), noise)
}

/// "After upgrading" in a how-to is no regression, but anyone who asks may be blocked.
fn applies(alarm: &Alarm, category: Category) -> bool {
    category == Category::BugReport || (category != Category::Noise && alarm.is_blockage())
}

fn ordinary_reason(prose: &str, category: Category) -> String {
    let (claim, without_evidence) = match category {
        Category::BugReport => ("Reports a failure", "Worded like a bug report"),
        Category::FeatureRequest => ("Asks for something new", "Worded like a suggestion"),
        Category::Noise => ("Chat or an announcement", "Worded like chat or an announcement"),
        _ if prose::is_question(prose) => ("Asks a question", "Asks a question"),
        _ => ("Asks for help", "Worded like a request for help"),
    };
    match evidence::phrases(prose, category).as_slice() {
        [] => without_evidence.into(),
        phrases => reason(claim, phrases),
    }
}

fn reason(claim: &str, phrases: &[&str]) -> String {
    let quoted = |phrase: &&str| format!("\"{}\"", &phrase[..phrase.floor_char_boundary(50)]);
    let quotes: Vec<String> = phrases.iter().take(2).map(quoted).collect();
    format!("{claim}: {}", quotes.join(", "))
}
