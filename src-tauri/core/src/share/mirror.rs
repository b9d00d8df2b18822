//! A session's transcript as the messages of a thread. Prompts, notes and what tools print stay out.

use crate::markdown::{Voice, code_block, literal, pieces_to_change as pieces, to_slack};
use crate::message::marked_automatic;
use crate::phrase::clipped;
use crate::session::{Asks, CallState, Card, CardState, Entry, Level, Said, ToolCall};
use crate::time::Time;

/// Of calls in a row, the latest.
const CALLS_SHOWN: usize = 5;
const LONGEST_CALL: usize = 120;
/// Of one plan or question.
const MOST_PIECES: usize = 5;

/// One message that the thread should have.
#[derive(Debug, Clone, PartialEq)]
pub struct Shown {
    /// Names it for as long as it grows.
    pub slot: String,
    pub markup: String,
    /// The first that it shows; 0 for none.
    pub entry: i64,
    /// Reactions on it answer that card.
    pub is_card: bool,
    /// It may yet change.
    pub is_open: bool,
}

impl Shown {
    fn apart(slot: String, markup: String) -> Self {
        Self { slot, markup, entry: 0, is_card: false, is_open: true }
    }
}

pub struct Title<'a> {
    pub emoji: &'a str,
    pub title: &'a str,
    /// What it is doing, and who may steer.
    pub state: &'a str,
    /// None once it has ended.
    pub until: Option<Time>,
}

impl Title<'_> {
    pub const SLOT: &'static str = "title";

    pub fn shown(&self) -> Shown {
        let Self { emoji, title, state, until } = self;
        let text = format!(
            "**Coding session: {}**\nNow: {}",
            literal(&clipped(title, 150)),
            literal(&clipped(state, 500))
        );
        let end = until.map_or("Sharing has ended.".into(), |until| {
            let (seconds, fallback) = (until.utc().timestamp(), until.utc().format("%-d %b %R UTC"));
            format!("Shared until <!date^{seconds}^{{date_short}} {{time}}|{fallback}>. Write `help` in the thread.")
        });
        Shown::apart(
            Self::SLOT.into(),
            marked_automatic(emoji, &format!("{}\n{end}", to_slack(&text, Voice::Report))),
        )
    }
}

/// However many ask, it is posted once in ten minutes.
pub fn help(emoji: &str, asked_at: Time) -> Shown {
    let text = format!(
        "This is a coding agent, which Slack Radar shows here under its owner's name. Replies steer it, from \
         those whom its title names. Beside other sessions, start with :{emoji}: to address this one.\n\
         - Anyone: `stop` ends its turn, `help` gives this, and `##` starts a reply that it never sees.\n\
         - Those who steer: `resume` goes on after a stop.\n\
         - The owner: `!open`, `!lock` and `!observe`, each alone or with @people; `!observe off`; and `quit`. \
         `/open` and the like work too, with a space in front."
    );
    Shown::apart(
        format!("help {}", asked_at.utc().timestamp() / 600),
        marked_automatic(emoji, &to_slack(&text, Voice::Model)),
    )
}

/// What the agent says and does between two other entries shares a message, which grows in place.
pub fn shown(emoji: &str, entries: &[Entry], is_working: bool) -> Vec<Shown> {
    let is_work = |entry: &Entry| matches!(entry.said, Said::Agent { .. } | Said::Tool { .. });
    let ends_words =
        |it: &&Entry| is_work(it) || matches!(it.said, Said::Card { .. } | Said::Prompt { .. });
    let growing = entries.iter().rfind(ends_words).filter(|_| is_working).map(|it| it.id);
    let mut all = Vec::new();
    for group in entries.chunk_by(|one, next| is_work(one) && is_work(next)) {
        let (entry, said) = (group[0].id, &group[0].said);
        let messages = match said {
            Said::Card { card } => of_card(entry, card),
            Said::Owner { text } => {
                pieces(&to_slack(&format!("**The owner, in the app:**\n\n{text}"), Voice::Model))
            }
            Said::Agent { .. } | Said::Tool { .. } => pieces(&of_work(group, growing)),
            _ => continue,
        };
        let is_open = group.iter().any(|entry| match &entry.said {
            Said::Card { card } => card.state == CardState::Open,
            Said::Tool { call } if call.state == CallState::Running => true,
            _ => Some(entry.id) == growing,
        });
        all.extend(messages.iter().enumerate().map(|(at, markup)| Shown {
            slot: format!("{entry}.{at}"),
            markup: if markup.is_empty() { String::new() } else { marked_automatic(emoji, markup) },
            entry,
            is_card: matches!(said, Said::Card { .. }) && at + 1 == messages.len(),
            is_open,
        }));
    }
    all
}

fn of_work(group: &[Entry], growing: Option<i64>) -> String {
    let is_call = |entry: &Entry| matches!(entry.said, Said::Tool { .. });
    let mut blocks = Vec::new();
    for run in group.chunk_by(|one, next| is_call(one) && is_call(next)) {
        let hidden = run.len().saturating_sub(CALLS_SHOWN);
        let lines = run[hidden..].iter().map(|entry| match &entry.said {
            Said::Tool { call } => of_call(call),
            // Redaction cannot tell half a secret, so a line shows only once it is whole.
            Said::Agent { text } if Some(entry.id) == growing => {
                text[..text.rfind('\n').unwrap_or(0)].into()
            }
            Said::Agent { text } => text.clone(),
            _ => String::new(),
        });
        let lines = (hidden > 0).then(|| format!("… {hidden} more")).into_iter().chain(lines);
        let mut text = Vec::from_iter(lines).join("\n");
        // A block of code that is still being written.
        if text.matches("```").count() % 2 == 1 {
            text += "\n```";
        }
        blocks.push(to_slack(&text, Voice::Model));
    }
    blocks.join("\n")
}

fn of_call(call: &ToolCall) -> String {
    let sign = match call.state {
        CallState::Running => '○',
        CallState::Done => '✓',
        CallState::Failed => '✗',
    };
    let subject = call.subject.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'");
    let subject = if subject.is_empty() {
        subject
    } else {
        format!(" `{}`", clipped(&subject, LONGEST_CALL))
    };
    format!("{sign} {}{subject}", literal(&clipped(&call.name, LONGEST_CALL)))
}

pub(super) fn can_be_approved(asks: &Asks) -> bool {
    !matches!(asks, Asks::Questions { .. }) && asked(asks).1
}

/// Its messages, and whether they show all of it. A call must fit the one that is reacted to.
fn asked(asks: &Asks) -> (Vec<String>, bool) {
    let (text, most) = match asks {
        Asks::Permission { call, risk } => {
            let light = match risk.level {
                Level::Green => "large_green_circle",
                Level::Yellow => "large_yellow_circle",
                Level::Red => "red_circle",
            };
            let hosts = if risk.hosts.is_empty() {
                String::new()
            } else {
                format!(" It reaches {}.", risk.hosts.join(", "))
            };
            let (name, reason) = (literal(&call.name), literal(&(risk.reason.clone() + &hosts)));
            let mut blocks = vec![
                format!("**May it use {name}?** :{light}: Risk: {}. {reason}", risk.level),
                code_block(&call.subject),
            ];
            for diff in &call.diffs {
                let lines = diff
                    .old
                    .lines()
                    .map(|it| format!("- {it}\n"))
                    .chain(diff.new.lines().map(|it| format!("+ {it}\n")));
                blocks.push(code_block(&format!("{}\n{}", diff.path, String::from_iter(lines))));
            }
            (to_slack(&blocks.join("\n"), Voice::Report), 1)
        }
        Asks::Plan { text } => {
            (to_slack(&format!("**Its plan**\n\n{text}"), Voice::Model), MOST_PIECES)
        }
        Asks::Questions { questions } => {
            let blocks = questions.iter().map(|question| {
                let choices = question.choices.iter().zip(1..);
                let choices = choices.map(|(it, number)| {
                    format!("\n{number}. {}: {}", literal(&it.label), literal(&it.description))
                });
                format!("**{}**\n{}", literal(&question.text), String::from_iter(choices))
            });
            (to_slack(&Vec::from_iter(blocks).join("\n\n"), Voice::Model), MOST_PIECES)
        }
    };
    let mut messages = pieces(&text);
    let is_whole = messages.len() <= most;
    messages.truncate(most);
    (messages, is_whole)
}

fn of_card(entry: i64, card: &Card) -> Vec<String> {
    let (mut messages, is_whole) = asked(&card.asks);
    let state = match (card.state, &card.asks) {
        (CardState::Open, _) if !is_whole => {
            "Too long to show here. The owner answers it in the app, or denies it with :x:"
        }
        (CardState::Open, Asks::Questions { .. }) => {
            "The owner replies with a number or words, one line for each question, or declines with :x:"
        }
        (CardState::Open, Asks::Permission { risk, .. }) if !risk.hosts.is_empty() => {
            "The owner reacts: :white_check_mark: allows, :x: denies, :pushpin: allows and remembers the host"
        }
        (CardState::Open, _) => "The owner reacts: :white_check_mark: allows, :x: denies",
        (CardState::Allowed, Asks::Questions { .. }) => "*Answered*",
        (CardState::Allowed, _) => "*Allowed*",
        (CardState::Denied, _) => "*Denied*",
        (CardState::Expired, _) => "*Denied*, with no answer in two hours",
        (CardState::Cancelled, _) => "*Cancelled*",
    };
    if let Some(last) = messages.last_mut() {
        *last += &format!("\nCard {entry} · {state}");
    }
    messages
}
