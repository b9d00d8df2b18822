//! A session in a Slack thread: who may steer it, what they can say, and what the thread is shown.

mod commands;
mod mirror;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::commands::{Command, addressee, answer_in_words, answer_of_reactions};
pub use self::mirror::{Shown, Title, help, shown};
use crate::mrkdwn::Names;

/// Those that sessions go by. None has a skin tone or a second name.
pub const EMOJIS: [&str; 10] = [
    "fox_face", "owl", "octopus", "turtle", "penguin", "whale", "koala", "frog", "crab", "hedgehog",
];

/// The owner is in none of its lists, and always steers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub open: bool,
    pub people: Vec<String>,
    /// Left out of `open`.
    pub barred: Vec<String>,
    pub observe: bool,
}

impl Access {
    pub fn lets_steer(&self, user: &str) -> bool {
        let has = |list: &[String]| list.iter().any(|it| it == user);
        if self.open { !has(&self.barred) } else { has(&self.people) }
    }

    /// Whether the agent would hear somebody whom it did not before.
    pub fn is_wider_than(&self, before: &Self) -> bool {
        let mut named = self.people.iter().chain(&before.barred);
        (self.open && !before.open)
            || (self.observe && !before.observe)
            || named.any(|user| self.lets_steer(user) && !before.lets_steer(user))
    }

    pub fn open_to(&mut self, people: &[String]) {
        self.barred.retain(|it| !people.is_empty() && !people.contains(it));
        self.open |= people.is_empty();
        self.people.retain(|it| !people.contains(it));
        self.people.extend_from_slice(people);
    }

    /// With nobody named, everybody.
    pub fn lock_out(&mut self, people: &[String]) {
        self.open &= !people.is_empty();
        self.people.retain(|it| !people.is_empty() && !people.contains(it));
        self.barred.retain(|it| self.open && !people.contains(it));
        self.barred.extend(people.iter().filter(|_| self.open).cloned());
    }

    /// Those who are named are only read from now on. With nobody named, so are all but the chosen.
    pub fn observe(&mut self, people: &[String]) {
        self.observe = true;
        match people {
            [] => (self.open, self.barred) = (false, Vec::new()),
            people => self.lock_out(people),
        }
    }

    pub fn line(&self, names: &Names) -> String {
        let named = |ids: &[String]| {
            Vec::from_iter(ids.iter().map(|id| &**names.get(id).unwrap_or(id))).join(", ")
        };
        let who = match (self.open, &self.people[..], &self.barred[..]) {
            (true, _, []) => "Open to everyone".into(),
            (true, _, barred) => format!("Open to all but {}", named(barred)),
            (false, [], _) => "Locked to its owner".into(),
            (false, people, _) => format!("Open to {}", named(people)),
        };
        if self.observe { who + " · observing" } else { who }
    }
}
