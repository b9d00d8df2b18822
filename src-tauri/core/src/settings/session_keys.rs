//! The rows of coding sessions in the table of settings.

use std::fmt::Display;
use std::path::PathBuf;

use serde_json::Value;

use super::crew_keys::prompt;
use super::keys::{Key, key, plain, text};
use super::typed::{self, Parsed, optional, quoted};
use super::working_hours::WorkingHours;
use super::{TicketKind, hosts, source, team};
use crate::repository::Repository;
use crate::session::Level;

const MAX_LINES: usize = 200;

macro_rules! prose_key {
    ($($part:tt)+) => {
        Key { is_prose: true, ..key!($($part)+) }
    };
}

pub(super) const SESSION_KEYS: &[Key] = &[
    key!(
        "session_agent",
        "What does the work of a coding session.",
        "Give claude, acp, none, or auto for acp_command or else the crew's Claude Code.",
        sessions.agent,
        get: plain,
        set: |typed| typed::word(typed.to_lowercase().trim_end_matches(" code")),
    ),
    key!(
        "acp_command",
        "The executable of an agent that speaks the Agent Client Protocol.",
        "Give one executable's name or path.",
        sessions.acp_command,
        get: text,
        set: |typed| optional(typed, source::command),
    ),
    key!(
        "acp_args",
        "That agent's arguments.",
        "Give a JSON list, such as [\"--acp\"].",
        sessions.acp_args,
        get: plain,
        set: |typed, old| source::arguments(typed, old),
    ),
    key!(
        "acp_env",
        "Environment variables for that agent.",
        "Give a JSON object, such as {\"NAME\": \"value\"}, or one NAME=value a line.",
        sessions.acp_env,
        get: source::reveal_environment,
        set: |typed, old| source::environment(typed, old),
        masked: |settings| source::mask_environment(&settings.sessions.acp_env),
    ),
    prose_key!(
        "clones",
        "Where each repository is cloned on this machine.",
        "Give one owner/name=FOLDER a line.",
        sessions.clones,
        get: |it: &Vec<(Repository, PathBuf)>| spell_pairs(it.iter().map(|(a, b)| (a, b.display()))),
        set: |typed| clones(typed),
    ),
    key!(
        "session_mode",
        "The mode in which a session starts.",
        "Give plan, ask, edit or full.",
        sessions.mode,
        get: plain,
        set: |typed| typed::word(typed.split(' ').next().unwrap_or_default()),
    ),
    key!(
        "fix_ticket",
        "The ticket that a session files for a real report.",
        "Give none, github, linear for your agent's connector, or linear-bot for a draft to send.",
        sessions.ticket,
        get: plain,
        set: |typed| typed::unless_none(typed, typed::word).map(|it| it.unwrap_or(TicketKind::None)),
    ),
    prose_key!(
        "linear_command",
        "What stands before a ticket's title in the draft for Linear's bot.",
        "Give the words as you would type them in Slack.",
        sessions.linear_command,
        get: plain,
        set: |typed| prompt(typed.trim()),
    ),
    key!(
        "fix_review",
        "Whether a session reviews its own PR and resolves what it finds.",
        "Give yes or no.",
        sessions.review,
        get: plain,
        set: |typed| typed::yes_or_no(typed),
    ),
    prose_key!(
        "prompt_session",
        "What you add to a session's first prompt.",
        "Give up to 8,000 characters of text.",
        sessions.prompt,
        get: plain,
        set: |typed| prompt(typed),
    ),
    key!(
        "unattended",
        "Whether sessions edit and run code without asking. Whoever posts in Slack may steer that.",
        "Give yes or no.",
        sessions.unattended,
        get: plain,
        set: |typed| typed::yes_or_no(typed),
    ),
    key!(
        "unattended_level",
        "What needs no asking while Unattended is on.",
        "Give green for reads in the worktree, or yellow for writes there too.",
        sessions.level,
        get: plain,
        set: |typed| level(typed),
    ),
    key!(
        "unattended_network",
        "What a session may reach unasked while Unattended is on.",
        "Give never, known or any.",
        sessions.network,
        get: plain,
        set: |typed| typed::word(typed),
    ),
    prose_key!(
        "known_hosts",
        "The hosts that count as known.",
        "Give one a line, such as docs.rs, *.example.com or GET,POST api.example.com/v1/*.",
        sessions.known_hosts,
        get: |it: &Vec<hosts::KnownHost>| spell_lines(it.iter()),
        set: |typed| typed::unless_none(typed, hosts::list).map(Option::unwrap_or_default),
    ),
    prose_key!(
        "build_commands",
        "Each repository's build and test commands, which count as yellow.",
        "Give one owner/name=COMMAND a line. A * at its end stands for more arguments.",
        sessions.commands,
        get: |it: &Vec<(Repository, String)>| spell_pairs(it.iter().map(|(a, b)| (a, b))),
        set: |typed| pairs(typed, "command"),
    ),
    key!(
        "gate_model",
        "Whether the crew's model is asked about a command that the gate does not understand.",
        "Give yes or no.",
        sessions.gate_model,
        get: plain,
        set: |typed| typed::yes_or_no(typed),
    ),
    prose_key!(
        "gate_rules",
        "Your own rules for that model.",
        "Give up to 8,000 characters of text.",
        sessions.gate_rules,
        get: plain,
        set: |typed| prompt(typed),
    ),
    key!(
        "auto_start",
        "Whether a mention from one of auto_people starts a session by itself.",
        "Give yes (auto) or no (watch).",
        sessions.auto,
        get: plain,
        set: |typed| auto(typed),
    ),
    key!(
        "auto_people",
        "The people whose mention may start a session.",
        "Give member ids or links to profiles. A name will not do, since anybody can take it.",
        sessions.auto_people,
        get: team::spelled,
        set: |typed| typed::unless_none(typed, members).map(Option::unwrap_or_default),
    ),
    key!(
        "auto_hours",
        "When a mention may start a session.",
        "Give days and hours, such as Mon-Fri 09:00-17:00, or none for any time.",
        sessions.auto_hours,
        get: text,
        set: |typed| typed::unless_none(typed, WorkingHours::parse),
    ),
];

fn level(text: &str) -> Parsed<Level> {
    let level = typed::word(text)?;
    if level == Level::Red { Err("red is never approved unasked".into()) } else { Ok(level) }
}

fn auto(text: &str) -> Parsed<bool> {
    match text.to_lowercase().as_str() {
        "auto" => Ok(true),
        "watch" => Ok(false),
        _ => typed::yes_or_no(text),
    }
}

fn members(text: &str) -> Parsed<Vec<team::Teammate>> {
    let people = team::list(text)?;
    match people.iter().find(|it| matches!(it, team::Teammate::Name(_))) {
        Some(name) => Err(format!("{} is a name", quoted(&name.to_string()))),
        None => Ok(people),
    }
}

fn clones(text: &str) -> Parsed<Vec<(Repository, PathBuf)>> {
    let mut clones: Vec<(Repository, PathBuf)> = Vec::new();
    for (repository, folder) in pairs(text, "folder")? {
        if clones.iter().any(|(other, _)| *other == repository) {
            return Err(format!("{repository} is named twice"));
        }
        clones.push((repository, source::path(typed::bare(&folder))?.into()));
    }
    Ok(clones)
}

/// Lines of a repository and a value, with `=`, a colon or spaces between them; or a JSON object.
fn pairs(text: &str, what: &str) -> Parsed<Vec<(Repository, String)>> {
    let object = serde_json::from_str::<serde_json::Map<String, Value>>(text);
    let line =
        |(name, value): (String, Value)| format!("{name}={}\n", value.as_str().unwrap_or(""));
    let text =
        object.map_or(text.into(), |object| object.into_iter().map(line).collect::<String>());
    let mut pairs = Vec::new();
    for line in text.lines().map(|line| line.trim_matches(['\u{feff}', ' ', '\t'])) {
        if line.is_empty() || line.eq_ignore_ascii_case("none") {
            continue;
        }
        let (name, value) = line.split_once(['=', ' ', '\t']).unwrap_or((line, ""));
        let repository = name.trim_end_matches(':').parse();
        let refused = |_| format!("{} is not a repository on GitHub", quoted(name));
        let value = value.trim_start_matches(['=', ' ', '\t']);
        pairs.push((repository.map_err(refused)?, value.to_owned()));
        if value.is_empty() {
            return Err(format!("{} has no {what}", quoted(name)));
        } else if pairs.len() > MAX_LINES {
            return Err(format!("there are more than {MAX_LINES} lines"));
        }
    }
    Ok(pairs)
}

fn spell_pairs<'a>(pairs: impl Iterator<Item = (&'a Repository, impl Display)>) -> Value {
    spell_lines(pairs.map(|(repository, value)| format!("{repository}={value}")))
}

fn spell_lines(lines: impl Iterator<Item = impl Display>) -> Value {
    lines.map(|line| line.to_string()).collect::<Vec<_>>().join("\n").into()
}
