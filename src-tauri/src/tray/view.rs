//! What the tray says, as plain values that can be compared.

use radar_core::api::{Glance, State, Target};
use radar_core::key::ItemKey;
use radar_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// Menus do not wrap, and grow as wide as their longest row.
const WIDTH: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub struct View {
    pub face: Face,
    /// None where nothing needs the owner, or that is not known.
    pub count: Option<u32>,
    pub caption: String,
    pub menu: Vec<Entry>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Face {
    Clear,
    Count(u32),
    Paused,
    Problem,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    Plain { text: String, command: Command },
    Check { text: &'static str, checked: bool, command: Command },
    Separator,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Command {
    Open(Option<Target>),
    PollNow,
    Revoke(i64),
    Pause(bool),
    StartAtLogin(bool),
    Quit,
}

impl View {
    /// Until the ledger is open.
    pub fn starting() -> Self {
        let menu = vec![plain("Open", Command::Open(None)), plain("Quit", Command::Quit)];
        Self { face: Face::Clear, count: None, caption: String::new(), menu }
    }

    pub fn of(
        glance: &Result<Glance>,
        first: Option<&ItemKey>,
        starts_at_login: bool,
        shortcut_problem: Option<&Error>,
    ) -> Self {
        let (face, lines) = match glance {
            Ok(glance) => (face(glance), lines(glance)),
            Err(error) => (Face::Problem, vec![one_line(&error.message)]),
        };
        let to_board = |line: &String| plain(line, Command::Open(Some(Target::Board)));
        let mut menu: Vec<Entry> = lines.iter().map(to_board).collect();
        let glance = glance.as_ref().ok();
        if let Some(glance) = glance.filter(|glance| !glance.rows.is_empty()) {
            let mut rows: Vec<_> = glance.rows.iter().collect();
            rows.sort_by_key(|row| Some(&row.key) != first);
            menu.push(Entry::Separator);
            menu.extend(rows.into_iter().map(|row| {
                let priority = row.priority.to_string().to_uppercase();
                let text = format!("{priority} · {} · {}", row.channel_label, row.summary);
                let card = row.fix.as_ref().and_then(|fix| Some((fix.session, fix.card?)));
                let target = match card {
                    Some((session, card)) => Target::Card { session, card },
                    None => Target::Item { key: row.key.clone() },
                };
                plain(&text, Command::Open(Some(target)))
            }));
        }
        if let Some(grants) = glance.map(|it| &it.grants).filter(|it| !it.is_empty()) {
            menu.extend([Entry::Separator, plain("Grants…", Command::Open(Some(Target::Grants)))]);
            menu.extend(
                grants
                    .iter()
                    .map(|it| plain(&format!("Revoke: {}", it.line), Command::Revoke(it.id))),
            );
        }
        menu.extend([Entry::Separator, plain("Open", Command::Open(None))]);
        if let Some(problem) = shortcut_problem {
            menu.push(plain(&problem.message, Command::Open(Some(Target::Settings))));
        }
        if let Some(&Glance { can_poll: true, paused, .. }) = glance {
            menu.push(plain("Poll now", Command::PollNow));
            menu.push(check("Pause", paused, Command::Pause));
        }
        menu.extend([
            check("Start at login", starts_at_login, Command::StartAtLogin),
            Entry::Separator,
            plain("Quit", Command::Quit),
        ]);
        let count = glance.map(|glance| glance.count).filter(|count| *count > 0);
        let grants = match glance.map_or(0, |it| it.grants.len()) {
            0 => None,
            1 => Some("1 grant".to_owned()),
            count => Some(format!("{count} grants")),
        };
        Self {
            face,
            count,
            caption: Vec::from_iter(lines.into_iter().chain(grants)).join(" · "),
            menu,
        }
    }
}

fn face(glance: &Glance) -> Face {
    match glance.count {
        _ if glance.state.is_problem() => Face::Problem,
        _ if glance.paused => Face::Paused,
        0 => Face::Clear,
        count => Face::Count(count),
    }
}

/// The count, then the status line. "Nothing" is said only while polls succeed.
fn lines(glance: &Glance) -> Vec<String> {
    let count = match glance.count {
        0 => (glance.state == State::Running).then(|| "Nothing needs you".to_owned()),
        1 => Some("1 needs you".to_owned()),
        count => Some(format!("{count} need you")),
    };
    count.into_iter().chain([one_line(&glance.line)]).collect()
}

fn plain(text: &str, command: Command) -> Entry {
    Entry::Plain { text: one_line(text), command }
}

fn check(text: &'static str, checked: bool, command: fn(bool) -> Command) -> Entry {
    Entry::Check { text, checked, command: command(!checked) }
}

/// A tab would start a menu's shortcut column, and a NUL cannot be sent to a panel.
fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(WIDTH) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn view(state: State, count: u32) -> View {
        let paused = state == State::Paused;
        let line = state.to_string();
        let glance = Glance {
            state,
            line,
            paused,
            can_poll: true,
            count,
            shortcut: None,
            rows: Vec::new(),
            grants: Vec::new(),
        };
        View::of(&Ok(glance), None, false, None)
    }

    #[test]
    fn a_problem_or_a_pause_outranks_the_count_but_keeps_it_in_words() {
        assert_eq!(view(State::Running, 3).face, Face::Count(3));
        assert_eq!(view(State::Paused, 3).face, Face::Paused);
        assert_eq!(view(State::Offline, 3).face, Face::Problem);
        assert_eq!([3, 0].map(|count| view(State::Offline, count).count), [Some(3), None]);
        assert_eq!(view(State::Offline, 3).caption, "3 need you · offline");
    }

    #[test]
    fn only_a_running_app_says_that_nothing_needs_you() {
        for &state in State::ALL {
            let says_so = view(state, 0).caption.contains("Nothing needs you");
            assert_eq!(says_so, state == State::Running, "{state}");
        }
    }

    #[test]
    fn a_row_is_one_short_line() {
        assert_eq!(one_line(" a\tb\r\n\0c "), "a b c");
        assert_eq!(one_line(&"é".repeat(500)), format!("{}…", "é".repeat(WIDTH)));
    }
}
