//! What follows from a message's text alone, worked out on another thread than the one that stores.

use std::collections::HashMap;

use super::search;
use crate::cluster::terms;
use crate::item::Category;
use crate::message::{Kind, Message};
use crate::mrkdwn::{self, Names};
use crate::triage::{self, Said, Verdict};

/// By text, so nothing in here can be taken for another message's. What it lacks is worked out
/// when it is needed.
#[derive(Default)]
pub struct Prepared(HashMap<String, Facts>);

#[derive(Default)]
struct Facts {
    /// With whether it is a bot's.
    verdict: Option<(bool, Verdict)>,
    terms: Option<Vec<String>>,
    said: Option<Said>,
    words: Option<String>,
}

impl Prepared {
    pub fn add(&mut self, message: &Message) {
        if message.kind != Kind::Post {
            return;
        }
        let (text, is_bot, names) = (&*message.text, message.is_bot, &Names::new());
        let facts = self.0.entry(text.into()).or_default();
        // A text that names somebody has to wait for the ledger's names.
        let is_whole = mrkdwn::references(text).is_empty();
        if is_whole {
            facts.words.get_or_insert_with(|| search::words(text, names));
        }
        if message.reply_to.is_some() {
            facts.said.get_or_insert_with(|| Said::read(text));
            return;
        }
        if is_whole {
            facts.verdict.get_or_insert_with(|| (is_bot, triage::judge(text, is_bot, names)));
        }
        if facts.verdict.as_ref().is_none_or(|(_, verdict)| verdict.category != Category::Noise) {
            facts.terms.get_or_insert_with(|| terms(text));
        }
    }

    pub(super) fn verdict(&self, text: &str, is_bot: bool) -> Option<Verdict> {
        let (by_bot, verdict) = self.0.get(text)?.verdict.as_ref()?;
        (*by_bot == is_bot).then(|| verdict.clone())
    }

    pub(super) fn terms(&self, text: &str) -> Option<&[String]> {
        self.0.get(text)?.terms.as_deref()
    }

    pub(super) fn said(&self, text: &str) -> Option<Said> {
        self.0.get(text)?.said
    }

    pub(super) fn words(&self, text: &str) -> Option<&str> {
        self.0.get(text)?.words.as_deref()
    }
}
