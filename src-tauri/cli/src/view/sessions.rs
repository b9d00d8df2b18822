//! Coding sessions and their transcripts.

use radar_core::api::Transcript;
use radar_core::session::{Asks, Card, Entry, Said, Session, ToolCall};

use super::one_line;

pub fn sessions(sessions: &[Session]) -> String {
    if sessions.is_empty() {
        return "There is no session yet. Start one: slack-radar dispatch KEY".into();
    }
    sessions.iter().map(session).collect::<Vec<_>>().join("\n")
}

pub fn session(it: &Session) -> String {
    let (title, line) = (one_line(&it.title), one_line(&it.line));
    let mut lines = vec![
        format!("{}  {title}", it.id),
        format!("    {line} · {} · {} mode · about ${:.2}", it.repo, it.mode, it.cost_usd),
    ];
    lines.extend(it.problem.as_ref().map(|problem| format!("    {}", one_line(&problem.hint))));
    lines.extend(
        it.card.map(|card| format!("    Card {card}: see slack-radar session show {}", it.id)),
    );
    for fix in &it.fixes {
        lines.extend(
            fix.pull_request.as_ref().map(|it| format!("    PR: {} fix {}", it.url, fix.number)),
        );
    }
    lines.extend(
        it.worktree.as_ref().filter(|_| it.is_kept).map(|path| format!("    Kept: {path}")),
    );
    lines.join("\n")
}

pub fn transcript(transcript: &Transcript) -> String {
    let mut parts: Vec<String> = transcript.entries.iter().map(entry).collect();
    parts.push(session(&transcript.session));
    let command = transcript.session.terminal_command.as_ref();
    parts.extend(command.map(|command| format!("In a terminal: {command}")));
    parts.join("\n\n")
}

fn entry(Entry { id, said, .. }: &Entry) -> String {
    let (head, body) = match said {
        Said::Owner { text } => ("You".into(), text.clone()),
        Said::Colleague { name, text, steers } => (
            format!("{} in Slack{}", one_line(name), if *steers { "" } else { " (observed)" }),
            text.clone(),
        ),
        Said::Prompt { stage, text } => (format!("Slack Radar: {}", stage.doing()), text.clone()),
        Said::Agent { text } => ("Agent".into(), text.clone()),
        Said::Note { text } => ("Note".into(), text.clone()),
        Said::Tool { call } => {
            (format!("{} ({})", one_line(&call.name), call.state), tool_call(call))
        }
        Said::Card { card } => (format!("Card {id} ({})", card.state), asked(card)),
    };
    // Indented, so that no text can pass for the next entry's head.
    std::iter::once(head)
        .chain(body.lines().map(|line| format!("  {line}")))
        .collect::<Vec<_>>()
        .join("\n")
}

fn tool_call(call: &ToolCall) -> String {
    let mut lines = vec![call.subject.clone()];
    for diff in &call.diffs {
        lines.extend(diff.old.lines().map(|line| format!("- {line}")));
        lines.extend(diff.new.lines().map(|line| format!("+ {line}")));
    }
    lines.push(call.output.clone());
    lines.join("\n")
}

fn asked(card: &Card) -> String {
    let mut lines = Vec::new();
    match &card.asks {
        Asks::Permission { call, risk } => {
            lines.push(format!("{}: {}", call.name, tool_call(call).trim_end()));
            lines.push(format!("Risk: {}, network {}. {}", risk.level, risk.network, risk.reason));
        }
        Asks::Questions { questions } => {
            for question in questions {
                lines.push(question.text.clone());
                lines.extend(
                    question.choices.iter().map(|it| format!("- {}: {}", it.label, it.description)),
                );
            }
        }
        Asks::Plan { text } => lines.push(text.clone()),
    }
    lines.extend(card.outcome.as_ref().map(|outcome| format!("You: {outcome}")));
    lines.join("\n")
}
