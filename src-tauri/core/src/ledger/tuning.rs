//! What makes built-in triage the owner's own: mutes, usual kinds, lessons and the encoder in use.
//! The settings among them are kept here too, since items are judged without the vault.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use regex::Regex;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::names::CHANNEL_NAME;
use super::sql::Queries;
use super::thread::Stored;
use super::{Ledger, facts, judging, lessons};
use crate::error::Result;
use crate::item::{Category, Priority};
use crate::key::ChannelId;
use crate::meaning::EncoderKind;
use crate::mrkdwn::{self, Names};
use crate::phrase::clipped;
use crate::settings::{self, Teammate, Triage};
use crate::time::Time;
use crate::triage::Learned;

const RULES: &str = "triage_rules";
const ENCODER: &str = "encoder";

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Rules {
    /// Ids and folded names.
    muted_authors: BTreeSet<String>,
    muted_patterns: Vec<String>,
    /// By a channel's id or `#name`.
    usual_kinds: Vec<(String, Category)>,
}

#[derive(Default)]
pub(super) struct Tuning {
    rules: Rules,
    patterns: Vec<(String, Regex)>,
    pub encoder: Option<EncoderKind>,
    pub learned: Learned,
}

/// With the stamp that it was made for. A stamp is random, so it names one state of one ledger,
/// even where a transaction is rolled back.
static KEPT: Mutex<Option<(i64, Arc<Tuning>)>> = Mutex::new(None);

impl Tuning {
    pub fn of(db: &Connection) -> Result<Arc<Self>> {
        let Some(stamp) = facts::get::<i64>(db, "tuning")? else { return Ok(Arc::default()) };
        let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, tuning)) = kept().as_ref().filter(|(made_for, _)| *made_for == stamp) {
            return Ok(tuning.clone());
        }
        let rules: Rules = facts::get(db, RULES)?.unwrap_or_default();
        let compiled = |typed: &String| Some((typed.clone(), settings::pattern(typed).ok()?));
        let patterns = rules.muted_patterns.iter().filter_map(compiled).collect();
        let mut tuning = Self { rules, patterns, encoder: encoder(db)?, ..Self::default() };
        tuning.learned = lessons::learn(db, &tuning)?;
        Ok(kept().insert((stamp, Arc::new(tuning))).1.clone())
    }

    /// Why the message is muted, if it is.
    pub fn mute(&self, message: &Stored, names: &Names, priority: Priority) -> Option<String> {
        let (authors, name) = (&self.rules.muted_authors, names.get(&message.user));
        let is_listed = |name: &String| authors.contains(&Teammate::fold(name));
        if authors.contains(&message.user)
            || is_listed(&message.user)
            || name.is_some_and(is_listed)
        {
            return Some(format!("You muted {}", name.unwrap_or(&message.user)));
        }
        // A person's alarm may well quote the phrase.
        let is_covered = message.is_bot || priority != Priority::P0;
        let text = (is_covered && !self.patterns.is_empty())
            .then(|| mrkdwn::plain(&message.text, names))?;
        let (typed, _) = self.patterns.iter().find(|(_, pattern)| pattern.is_match(&text))?;
        Some(format!("You muted \"{}\"", clipped(typed, 60)))
    }

    pub fn usual_kind(&self, db: &Connection, channel: &ChannelId) -> Result<Option<Category>> {
        if self.rules.usual_kinds.is_empty() {
            return Ok(None);
        }
        let sql = format!("SELECT '#' || {CHANNEL_NAME} FROM channels c WHERE c.id = ?");
        let name = db.value::<String>(&sql, [channel])?.to_lowercase();
        let mut kinds = self.rules.usual_kinds.iter();
        Ok(kinds.find(|(entry, _)| *entry == name || entry == channel.as_str()).map(|it| it.1))
    }
}

impl Ledger {
    /// Takes over the settings, and judges anew what they may change.
    pub fn set_triage_rules(&self, triage: &Triage, now: Time) -> Result<()> {
        let rules = Rules {
            muted_authors: triage.muted_authors.iter().map(Teammate::folded).collect(),
            muted_patterns: triage.muted_patterns.clone(),
            usual_kinds: triage.usual_kinds.iter().map(|it| (it.0.to_string(), it.1)).collect(),
        };
        if self.read(|db| facts::get::<Rules>(db, RULES))?.unwrap_or_default() == rules {
            return Ok(());
        }
        self.write(|db| {
            facts::set(db, RULES, rules)?;
            restamp(db)?;
            let sql =
                "SELECT id FROM items WHERE is_muted UNION SELECT id FROM items WHERE is_listed";
            judging::reconsider(db, &db.column(sql, [])?, now)?;
            judging::reconsider_recent(db, now)
        })
    }

    /// Meanings from any other encoder count for nothing from now on.
    pub fn use_encoder(&self, kind: Option<EncoderKind>) -> Result<()> {
        if self.read(encoder)? == kind {
            return Ok(());
        }
        self.write(|db| {
            facts::set(db, ENCODER, kind)?;
            restamp(db)
        })
    }
}

pub(super) fn encoder(db: &Connection) -> Result<Option<EncoderKind>> {
    Ok(facts::get(db, ENCODER)?.flatten())
}

/// Makes every process work the tuning out again.
pub(super) fn restamp(db: &Connection) -> Result<()> {
    let sql =
        "INSERT OR REPLACE INTO facts (name, value) VALUES ('tuning', CAST(random() AS TEXT))";
    db.change(sql, []).map(drop)
}
