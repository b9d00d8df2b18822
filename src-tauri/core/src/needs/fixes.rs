//! The sessions' part of the Board: a fix's row, and the batches of Dispatch all fixes.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::rules::Arrangement;
use super::{Button, Candidate};
use crate::key::ItemKey;
use crate::message::ChannelKind;
use crate::session::{Checks, Followed, LARGEST_BATCH, SessionState};

const NAMES_SHOWN: usize = 3;

/// Ready hand-offs of one repository that Dispatch all fixes would take: 2 to 10.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct FixBatch {
    pub repo: String,
    pub keys: Vec<ItemKey>,
}

impl Candidate {
    /// A card stands on the Board whatever the owner did with its item.
    pub(super) fn has_card(&self) -> bool {
        self.fix.as_ref().is_some_and(|it| it.fix.card.is_some())
    }

    /// Its row's reason and button, while its fix has the word.
    pub(super) fn fix_row(&self) -> Option<(String, Button)> {
        let Followed { fix, is_in_hand, is_news, waiting, .. } = self.fix.as_deref()?;
        let is_broken = matches!(fix.state, SessionState::Failed | SessionState::Interrupted);
        let fails = fix.pull_request.as_ref().is_some_and(|it| it.checks == Some(Checks::Failing));
        let button = match &fix.pull_request {
            _ if fix.card.is_some() => return Some((fix.line.clone(), Button::Answer)),
            _ if !is_news || self.hand_off().is_some() => return None,
            _ if *is_in_hand && is_broken => Button::TryAgain,
            _ if self.has_draft && !is_in_hand => Button::Open,
            Some(_) if !is_in_hand && (fix.is_merged() || !(fix.has_ended() || fails)) => {
                Button::Done
            }
            _ => Button::OpenSession,
        };
        let reason = match &waiting[..] {
            [] if button == Button::Open && self.draft_is_untouched => {
                format!("{}, and a reply is drafted", fix.line)
            }
            [] => fix.line.clone(),
            [one] => format!("{}, and {one} waits", fix.line),
            [some @ .., last] if waiting.len() <= NAMES_SHOWN => {
                format!("{}: {} and {last} wait", fix.line, some.join(", "))
            }
            _ => {
                let (named, more) = waiting.split_at(NAMES_SHOWN - 1);
                format!("{}: {} and {} more wait", fix.line, named.join(", "), more.len())
            }
        };
        Some((reason, button))
    }
}

impl Arrangement {
    /// In the Board's order. A private channel's fixes go with no other channel's.
    pub fn batches(&self) -> Vec<FixBatch> {
        let mut batches: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for placed in self.on_board().filter(|it| it.row.action == Button::Dispatch) {
            let item = &placed.item;
            let has_session = item.fix.as_ref().is_some_and(|it| !it.fix.has_ended());
            if let Some(hand_off) = item.hand_off().filter(|_| !item.is_excluded && !has_session) {
                let private =
                    (item.channel_kind != ChannelKind::Public).then_some(&item.key.channel);
                let keys = batches.entry((&hand_off.repo, &item.workspace, private)).or_default();
                keys.extend((keys.len() < LARGEST_BATCH).then(|| item.key.clone()));
            }
        }
        let several = batches.into_iter().filter(|(_, keys)| keys.len() > 1);
        several.map(|((repo, ..), keys)| FixBatch { repo: repo.clone(), keys }).collect()
    }
}
