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

    pub(super) fn hand_off(&self) -> Option<&HandOff> {
        self.findings.as_ref()?.hand_off.as_ref()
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

    /// The Lead's own drafts that replies have overtaken, oldest first.
    pub fn stale_drafts(&self) -> Vec<ItemKey> {
        self.oldest_first(|Placed { item, .. }| {
            item.draft_is_untouched && item.stale_replies > 0 && item.send_state.is_none()
        })
    }

    fn oldest_first(&self, fits: impl Fn(&Placed) -> bool) -> Vec<ItemKey> {
        let free = self.on_board().filter(|it| !it.item.withheld && !it.item.is_in_hand());
        let mut keys: Vec<_> = free.filter(|it| fits(it)).map(|it| it.item.key.clone()).collect();
        keys.sort_by_key(|key| key.ts);
        keys
    }
}
