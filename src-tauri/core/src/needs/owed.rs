//! Who waits, and what the owner has promised.

use super::rules::{Arrangement, Placed};
use super::{Candidate, Row};
use crate::key::ItemKey;
use crate::time::Time;

#[derive(Clone)]
pub(crate) struct Promised {
    pub key: ItemKey,
    pub summary: String,
    pub channel_label: String,
    pub to: String,
    pub words: String,
    pub due: Time,
    pub as_of: Option<Time>,
}

impl Promised {
    pub(super) fn of(item: &Candidate) -> Option<Self> {
        let (words, due) = item.promise.clone()?;
        Some(Self {
            key: item.key.clone(),
            summary: item.summary.clone(),
            channel_label: item.channel_kind.label(&item.channel_name),
            to: item.user_name.clone(),
            words,
            due,
            as_of: item.as_of,
        })
    }
}

impl Arrangement {
    /// Each row on which somebody waits for an answer, with their name, the longest first.
    pub fn waiting(&self) -> Vec<(&str, &Row)> {
        fn who(Placed { item, row, .. }: &Placed) -> Option<(&str, &Row)> {
            let caller = item.call.map(|_| &item.caller);
            Some((caller.or(item.waiting_since.map(|_| &item.user_name))?, row))
        }
        let mut waiting = Vec::from_iter(self.on_board().filter_map(who));
        waiting.sort_by_key(|(_, row)| row.since);
        waiting
    }

    /// Also those that are not due yet, the soonest first.
    pub fn promises(&self) -> Vec<Promised> {
        let mut promises =
            Vec::from_iter(self.promised.iter().filter_map(|item| Promised::of(item)));
        promises.sort_by_key(|it| it.due);
        promises
    }
}
