//! A watch: where to look, what counts, and what to write about it. Nothing here reads the ledger.

mod evidence;
mod expression;
mod fields;
mod file;
mod input;
mod judging;
mod matchers;
mod reading;
mod report;
pub mod schema;
mod score;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use serde_json::Value;

pub use self::evidence::{Around, Evidence, Exhibit, Presence, Role};
pub use self::file::{Draft, merged};
pub use self::input::{Part, Writer};
pub use self::judging::Hints;
pub use self::matchers::Matcher;
pub use self::report::as_markdown;
use crate::key::{ChannelId, ItemKey};
use crate::meaning::Meaning;
use crate::phrase::{counted, listed};
use crate::settings::{DigestDestination, Schedule};
use crate::time::SlackTs;
use crate::view::WatchTemplate;

pub struct Watch {
    pub name: String,
    pub places: Vec<Place>,
    pub global: Vec<Matcher>,
    /// Of its `scored` matchers, which name theirs by its place here.
    pub questions: Vec<Question>,
    pub around: Around,
    pub prompt: String,
    pub memory_schema: Option<Value>,
    pub context_tokens: Option<u32>,
    pub schedule: Option<Schedule>,
    pub rollup: Rollup,
    pub raises_row: bool,
    pub notifies: bool,
    pub delivery: Delivery,
    pub folder: Option<PathBuf>,
    pub keep_runs: Option<u32>,
}

/// Channels that share their people and their matchers.
pub struct Place {
    /// Each by what the file calls it: its `id`, and then its `name`.
    pub named: Vec<(String, Option<String>)>,
    /// What the ledger makes of those.
    pub channels: Vec<ChannelId>,
    pub people: Vec<Listed>,
    pub matchers: Vec<Matcher>,
}

#[derive(Clone)]
pub struct Listed {
    pub id: String,
    pub name: Option<String>,
    pub role: Option<String>,
}

pub struct Question {
    pub text: String,
    pub by_meaning: bool,
    pub by_model: bool,
    /// Where the encoder is on.
    pub meaning: Option<Meaning>,
}

pub struct Rollup {
    pub prompt: String,
    pub days: u32,
    pub schedule: Option<Schedule>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    AsTheDigest,
    To(DigestDestination),
    None,
}

/// A person's post or reply.
#[derive(Debug, Clone)]
pub struct Said {
    pub item: i64,
    /// Of its thread.
    pub key: ItemKey,
    pub ts: SlackTs,
    pub user: String,
    /// Redacted, in Slack's markup.
    pub text: String,
}

impl Said {
    pub fn is_reply(&self) -> bool {
        self.ts != self.key.ts
    }
}

impl Watch {
    /// One that cannot is only there to be the defaults of others.
    pub fn can_match(&self) -> bool {
        !self.places.is_empty() || self.global.iter().any(|matcher| !matcher.is_exclude)
    }

    /// None where it reads all.
    pub fn channels(&self) -> Option<Vec<ChannelId>> {
        let listed = self.places.iter().flat_map(|place| place.channels.clone());
        (!self.places.is_empty()).then(|| listed.collect())
    }

    pub fn wants_meanings(&self) -> bool {
        self.questions.iter().any(|question| question.meaning.is_some())
    }

    pub fn line(&self) -> String {
        if !self.can_match() {
            return "Only defaults for other watches".into();
        }
        let channels = self.places.iter().map(|place| place.named.len()).sum::<usize>() as u32;
        let own = self.places.iter().map(|place| place.matchers.len()).sum::<usize>();
        let matchers = (own + self.global.len()) as u32;
        let place =
            if channels == 0 { "All channels".into() } else { counted(channels, "channel") };
        listed([(1, place), (matchers, counted(matchers, "matcher"))])
    }
}

pub fn templates() -> Vec<WatchTemplate> {
    macro_rules! template {
        ($name:literal, $title:literal, $about:literal) => {
            WatchTemplate {
                name: $name.into(),
                title: $title.into(),
                about: $about.into(),
                text: include_str!(concat!("../../../../prompts/watches/", $name, ".json")).into(),
            }
        };
    }
    vec![
        template!("plan-reviews", "Plan reviews", "Who plans what, and which plans are too vague."),
        template!(
            "action-follow-up",
            "Action follow-up",
            "Asks and promises, until they are done."
        ),
        template!("escalations", "Escalations", "Outages, blockers and deadlines at risk."),
    ]
}
