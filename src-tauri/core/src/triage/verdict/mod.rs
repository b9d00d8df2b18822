//! Puts the models, the rules and what the owner taught together into a verdict.

#[cfg(test)]
mod tests;

use super::leaning::{CATEGORIES, Leaning, NOISE};
use super::learned::{self, Learned};
use super::priority::{self, Alarm};
use super::reading::{Form, Reading};
use super::regression::{Scores, chances, plus};
use super::summary::summary;
use super::{Context, Verdict, evidence, prose};
use crate::item::{Category, Priority};
use crate::mrkdwn::Names;
use crate::pattern::Pattern;

/// Above this chance of noise, an item leaves the open list.
const SURELY_NOISE: f32 = 0.75;
/// The same for one that has any word of a request.
const BEYOND_DOUBT: f32 = 0.93;

const AS_TAUGHT: &str = "Like others that you corrected";

/// A failure in the present tense, or a question put to someone.
static PLAIN_REQUEST: Pattern = Pattern::new(
    r"(?x) \b(?:crashes|fails|hangs|freezes|times\ out|(?:is|are|keeps?)\ (?:crashing|failing|timing\ out|broken)|(?:does(?:n'?t|\ not)|won'?t)\ (?:work|load|open|start)|not\ working|(?:has|there's)\ a\ (?:typo|bug)
      |(?:get|getting|got|seeing)\ an?\ (?:\w+\ )?(?:error|exception|[45]\d\d))\b
    | \b(?:(?:can|could)\ (?:you|someone|somebody|anyone)|(?:does|do)\ (?:anyone|you)\ know|how\ (?:do|can)\ (?:i|we))\b[^.?!\n]*\?",
);

/// Judges a top message, given in Slack's markup, by its words alone.
pub fn judge(text: &str, is_bot: bool, names: &Names) -> Verdict {
    judge_in(&Context::default(), &Learned::default(), text, is_bot, names)
}

pub(crate) fn judge_in(
    context: &Context,
    learned: &Learned,
    text: &str,
    is_bot: bool,
    names: &Names,
) -> Verdict {
    let reading = Reading::of(text, is_bot, names);
    let prose = &reading.prose;
    // A note on a ticket repeats its title, so only the gravest words count there.
    let alarm = priority::alarm(prose)
        .filter(|alarm| reading.form != Form::FollowUp || alarm.priority == Priority::P0);
    let leaning = Leaning::of(&reading, context, alarm.is_some());
    let (to_category, to_priority) = learned.shifts(&reading, context);
    let (category, noise) = categorise(&reading, plus(leaning.log_odds, to_category, 1.0), alarm);
    let untaught =
        if learned.is_empty() { category } else { categorise(&reading, leaning.log_odds, alarm).0 };

    let (by_rules, raised_by) = priority::of(prose, category, alarm);
    let is_noise = category == Category::Noise;
    let priority = if is_noise { by_rules } else { learned::shifted(by_rules, to_priority) };
    let reason = match (raised_by, leaning.rule) {
        _ if priority != by_rules => AS_TAUGHT.into(),
        (Some(alarm), _) => reason(alarm.claim, &[alarm.phrase]),
        _ if category != untaught => AS_TAUGHT.into(),
        (None, Some(rule)) => rule.into(),
        (None, None) => ordinary_reason(prose, category),
    };
    let key_phrase = raised_by.filter(|it| it.priority == Priority::P0).map(|it| it.phrase);
    Verdict {
        category,
        priority,
        summary: summary(&reading.nodes, category, key_phrase, is_bot),
        reason,
        surely_noise: is_noise && alarm.is_none() && is_surely_noise(&reading, noise),
        sounds_like_outage: !is_bot
            && matches!(untaught, Category::BugReport | Category::Question)
            && priority::sounds_like_outage(prose),
    }
}

/// The likeliest category that the rules allow, and the chance of noise.
fn categorise(reading: &Reading, log_odds: Scores, alarm: Option<Alarm>) -> (Category, f32) {
    let noise = chances(log_odds)[NOISE];
    // A missed request costs more than a row too many, so plain evidence outweighs an unsure model.
    let has_evidence = || {
        alarm.is_some()
            || matches!(reading.form, Form::NewTicket { .. })
            || PLAIN_REQUEST.is_in(&reading.prose)
            || priority::sounds_like_outage(&reading.prose)
    };
    let is_by_rule = matches!(reading.form, Form::FollowUp | Form::Routine(_));
    let sure = if is_by_rule { SURELY_NOISE } else { BEYOND_DOUBT };
    let allowed = |category: &Category| match category {
        Category::BugReport => true,
        _ if alarm.is_some_and(|alarm| alarm.priority == Priority::P0) => false,
        Category::Noise => noise > sure || (noise >= 0.25 && !has_evidence()),
        _ => true,
    };
    let ranked = CATEGORIES.into_iter().zip(log_odds).filter(|(category, _)| allowed(category));
    let best = ranked.max_by(|a, b| a.1.total_cmp(&b.1));
    (best.map_or(Category::BugReport, |(category, _)| category), noise)
}

fn is_surely_noise(reading: &Reading, noise: f32) -> bool {
    let speaks_for = |category| !evidence::phrases(&reading.prose, category).is_empty();
    let may_be_request = || {
        reading.form == Form::Free
            && (prose::is_question(&reading.prose)
                || CATEGORIES[..NOISE].iter().copied().any(speaks_for))
    };
    noise > BEYOND_DOUBT || (noise > SURELY_NOISE && !may_be_request())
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
