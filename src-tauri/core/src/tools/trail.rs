//! What a run has read and done. Its work is judged by this, and never by its own account.

use std::collections::{BTreeMap, BTreeSet};

use super::Name;
use crate::error::Error;
use crate::findings::Link;
use crate::key::ItemKey;
use crate::ledger::agents::{Deed, Seen};
use crate::phrase::{counted, listed};

#[derive(Default)]
pub struct Trail {
    pub(super) shown: BTreeMap<ItemKey, Shown>,
    /// The ids of all items of which it has read anything.
    pub sources: BTreeSet<i64>,
    /// By address, what GitHub really gave.
    pub(super) returned: BTreeMap<String, Link>,
    pub(super) has_searched: bool,
    /// Why a search that was rightly asked for did not go through.
    pub missed_search: Option<Error>,
    /// It has been shown a private channel or a DM.
    pub(super) is_private: bool,
    pub github_failure: Option<Error>,
    pub ledger_failure: Option<Error>,
    pub recorded: BTreeMap<ItemKey, BTreeSet<Deed>>,
    pub(super) sent: u32,
    pub(super) proposed: u32,
    pub wrote_digest: bool,
    pub last_call: Option<Name>,
}

#[derive(Clone, Copy)]
pub(super) struct Shown {
    pub revision: i64,
    pub cluster: Option<i64>,
}

impl Trail {
    pub(super) fn called(&mut self, name: Name) {
        self.last_call = Some(name);
    }

    /// The model is given these threads, and may now judge them as they stand.
    pub fn show(&mut self, items: &[Seen]) {
        for item in items {
            let shown = Shown { revision: item.revision, cluster: item.cluster };
            self.shown.insert(item.key.clone(), shown);
            self.is_private |= item.is_private;
        }
        self.glimpse(items);
    }

    /// It is given too little of these to judge them.
    pub(super) fn glimpse(&mut self, items: &[Seen]) {
        for item in items {
            self.sources.extend(item.repeats.iter().map(|repeat| repeat.id).chain([item.id]));
        }
    }

    /// Such as "12 verdicts, 2 drafts".
    pub fn result(&self) -> Option<String> {
        let count = |deed| self.recorded.values().filter(|it| it.contains(&deed)).count() as u32;
        let of = |deed, noun| (count(deed), counted(count(deed), noun));
        let that = |deed, how| (count(deed), format!("{} {how}", count(deed)));
        let result = listed([
            of(Deed::Verdict, "verdict"),
            of(Deed::Draft, "draft"),
            of(Deed::HandOff, "hand-off"),
            that(Deed::Investigated, "investigated"),
            that(Deed::Resolved, "resolved"),
            that(Deed::Noise, "marked as noise"),
            that(Deed::Cleared, "kept open"),
            that(Deed::Clustered, "regrouped"),
            that(Deed::DraftDropped, "with no more need of a reply"),
            (self.sent, format!("{} sent to the Investigator", self.sent)),
            (self.proposed, format!("{} proposed", counted(self.proposed, "memory"))),
            (self.wrote_digest.into(), "Headline and picks".into()),
        ]);
        let looked_at = self.recorded.len() as u32;
        match result.is_empty() {
            true => (looked_at > 0).then(|| format!("{looked_at} looked at, with no change")),
            false => Some(result),
        }
    }
}
