//! What a reply or a reaction in a shared thread means.

use super::{EMOJIS, mirror};
use crate::message::Reaction;
use crate::mrkdwn;
use crate::session::{Answer, Asks, Question};

#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    Stop,
    Resume,
    Help,
    Quit,
    Open(Vec<String>),
    Lock(Vec<String>),
    Observe(Vec<String>),
    StopObserving,
    /// One of the last four with words that are no mentions. A guess could open it to all.
    Unclear,
    /// It starts with `##`.
    Aside,
}

/// The session's emoji that a message starts with, and the rest.
pub fn addressee(markup: &str) -> (Option<&'static str>, &str) {
    let markup = markup.trim();
    let rest = |emoji: &str| markup.strip_prefix(':')?.strip_prefix(emoji)?.strip_prefix(':');
    let found = EMOJIS.iter().find_map(|emoji| Some((Some(*emoji), rest(emoji)?)));
    found
        .map_or((None, markup), |(emoji, rest)| (emoji, rest.trim_start_matches([':', ',']).trim()))
}

impl Command {
    /// None for words to the agent.
    pub fn parse(markup: &str) -> Option<Self> {
        if markup.starts_with("##") {
            return Some(Self::Aside);
        }
        let text = markup
            .trim_matches(|c: char| c.is_whitespace() || "`*".contains(c))
            .trim_end_matches(['.', '!', '?']);
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        // Slack keeps a message that starts with a slash for itself, so `!` does as well.
        let (is_marked, word) =
            (word.starts_with(['/', '!']), word.trim_start_matches(['/', '!']).to_lowercase());
        let words =
            rest.split([' ', ',', ';', '\n', '\u{a0}']).filter(|it| !["", "and"].contains(it));
        let person = |word: &str| {
            Some(word.strip_prefix("<@")?.strip_suffix('>')?.split('|').next()?.to_owned())
        };
        let people = || words.clone().map(person).collect::<Option<Vec<_>>>();
        Some(match (&*word, &*rest.trim().to_lowercase()) {
            ("stop", "") => Self::Stop,
            ("resume", "") => Self::Resume,
            ("help", "") => Self::Help,
            ("quit", "") => Self::Quit,
            _ if !is_marked => return None,
            ("open", _) => people().map_or(Self::Unclear, Self::Open),
            // Whatever was meant, to lock is safe.
            ("lock", _) => Self::Lock(people().unwrap_or_default()),
            ("observe", "off") => Self::StopObserving,
            ("observe", "on") => Self::Observe(Vec::new()),
            ("observe", _) => people().map_or(Self::Unclear, Self::Observe),
            _ => return None,
        })
    }
}

/// A refusal outweighs an approval, and what the thread does not show in full cannot be approved there.
pub fn answer_of_reactions(asks: &Asks, reactions: &[Reaction], owner: &str) -> Option<Answer> {
    let own = reactions.iter().filter(|it| it.users.iter().any(|user| user == owner));
    let has = |names: &[&str]| {
        own.clone().any(|it| names.iter().any(|name| it.name.split("::").next() == Some(name)))
    };
    if has(&["x", "-1", "thumbsdown"]) {
        return Some(Answer::Deny { reason: String::new() });
    }
    let remember_hosts = has(&["pushpin"]);
    let approves =
        remember_hosts || has(&["white_check_mark", "heavy_check_mark", "+1", "thumbsup"]);
    (approves && mirror::can_be_approved(asks))
        .then_some(Answer::Allow { remember_hosts, mode: None })
}

/// One line for each question: the numbers of choices, or any words.
pub fn answer_in_words(questions: &[Question], markup: &str) -> Option<Answer> {
    let text = mrkdwn::plain(markup, &Default::default());
    let lines = match questions {
        [_] => vec![text.trim()],
        _ => text.lines().map(str::trim).filter(|line| !line.is_empty()).collect(),
    };
    let answer = |(question, line): (&Question, &&str)| {
        let numbers = line.split([',', ' ', '.']).filter(|it| !it.is_empty());
        let chosen = numbers.map(|it| {
            Some(question.choices.get(it.parse::<usize>().ok()?.checked_sub(1)?)?.label.clone())
        });
        chosen
            .collect::<Option<Vec<_>>>()
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| vec![(*line).into()])
    };
    (lines.len() == questions.len())
        .then(|| Answer::Choose { answers: questions.iter().zip(&lines).map(answer).collect() })
}
