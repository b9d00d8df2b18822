//! Verdicts worked out ahead of the write that stores them, and on another thread.

use std::collections::HashMap;

use super::{Verdict, judge};
use crate::mrkdwn::{self, Names};

#[derive(Debug, Default)]
pub struct Prejudged(HashMap<String, (bool, Verdict)>);

impl Prejudged {
    /// A text that names somebody has to wait for the ledger's names.
    pub fn add(&mut self, text: &str, is_bot: bool) {
        if mrkdwn::references(text).is_empty() && !self.0.contains_key(text) {
            self.0.insert(text.into(), (is_bot, judge(text, is_bot, &Names::new())));
        }
    }

    pub fn get(&self, text: &str, is_bot: bool) -> Option<Verdict> {
        self.0.get(text).filter(|(by_bot, _)| *by_bot == is_bot).map(|(_, verdict)| verdict.clone())
    }
}
