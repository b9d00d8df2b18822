//! The crew's part of the Board: its buttons, and the rows that its batches take.

use super::rules::{Arrangement, Placed};
use super::{Button, Candidate, GroupId};
use crate::findings::{HandOff, Link};
use crate::item::Category;
use crate::key::ItemKey;
use crate::run::{Job, RunState};
use crate::settings::Crew;

impl Candidate {
    pub(super) fn links(&self) -> &[Link] {
        self.findings.as_ref().map_or(&[], |findings| &findings.links)
    }

    /// Until it is dispatched.
    pub(super) fn hand_off(&self) -> Option<&HandOff> {
        self.findings.as_ref()?.hand_off.as_ref().filter(|it| Some(it.at) > self.dispatched_at)
    }

    /// The owner's own draft is not rewritten unless they name it.
    pub(super) fn has_stale_fix(&self) -> bool {
        let is_free = (!self.has_draft || self.draft_is_untouched) && self.send_state.is_none();
        self.fix.as_ref().is_some_and(|it| it.is_stale)
            && is_free
            && !self.withheld
            && !self.is_in_hand()
    }

    fn is_in_hand(&self) -> bool {
        self.work.as_ref().is_some_and(|work| work.state.is_active())
    }
}

/// For a row that would otherwise say Reply.
pub(super) fn button(Placed { item, group, .. }: &Placed, crew: &Crew) -> Option<Button> {
    if !crew.is_on() || item.withheld {
        return None;
    }
    if item.findings.as_ref().is_some_and(|findings| findings.investigated_at.is_some()) {
        // The Lead has had its turn, and the next word is the owner's.
        let was_asked = |job, state| job != Job::Investigate && state == RunState::Done;
        let was_asked = item.work.as_ref().is_some_and(|work| was_asked(work.job, work.state));
        return (!was_asked).then_some(Button::AskLead);
    }
    let is_to_fix = matches!(item.category, Category::BugReport | Category::FeatureRequest);
    let fits = (is_to_fix || *group == GroupId::Repeats)
        && !crew.repositories_of(&item.key.channel, &item.channel_name).is_empty();
    fits.then_some(Button::Investigate)
}

impl Arrangement {
    /// Oldest first.
    pub fn waiting_for_lead(&self) -> Vec<ItemKey> {
        self.oldest_first(|placed| placed.row.action == Button::AskLead)
    }

    /// The Lead's own drafts that replies have overtaken, and the fixes that have moved, oldest first.
    pub fn stale_drafts(&self) -> Vec<ItemKey> {
        let mut keys = self.oldest_first(|Placed { item, .. }| {
            let is_stale = item.draft_is_untouched && item.stale_replies > 0;
            is_stale && item.send_state.is_none() && !item.has_stale_fix()
        });
        keys.extend(self.stale_fixes.iter().cloned());
        keys.sort_by_key(|key| key.ts);
        keys
    }

    fn oldest_first(&self, fits: impl Fn(&Placed) -> bool) -> Vec<ItemKey> {
        let free = self.on_board().filter(|it| !it.item.withheld && !it.item.is_in_hand());
        let mut keys: Vec<_> = free.filter(|it| fits(it)).map(|it| it.item.key.clone()).collect();
        keys.sort_by_key(|key| key.ts);
        keys
    }
}
