//! One row for the posts that one person made in a row.

use std::collections::HashSet;

use super::rules::Placed;
use super::{Candidate, GroupId};
use crate::item::Priority;
use crate::key::ItemKey;

impl Candidate {
    /// Its lead's row speaks for it, unless it holds something that only its own row would show.
    pub(super) fn is_led(&self) -> bool {
        let holds = self.has_draft || self.send_state.is_some() || self.findings.is_some();
        let holds = holds || self.fix.is_some();
        self.led_by.is_some() && !holds && self.priority != Priority::P0 && !self.was_critical
    }

    /// With those of the posts that it leads, oldest first.
    pub(super) fn keys(&self) -> Vec<ItemKey> {
        let key = |ts| ItemKey { channel: self.key.channel.clone(), ts };
        let mut all: Vec<_> = self.leads.iter().copied().chain([self.key.ts]).collect();
        all.sort();
        all.into_iter().map(key).collect()
    }
}

/// A led post keeps a row only where the owner snoozed or reopened it and its lead has none.
pub(super) fn join(mut placed: Vec<Placed>) -> Vec<Placed> {
    let with_rows: HashSet<i64> = placed.iter().map(|placed| placed.item.id).collect();
    placed.retain(|Placed { item, group, .. }| {
        let lead_has_row = item.led_by.is_some_and(|lead| with_rows.contains(&lead));
        !item.is_led() || !(lead_has_row || *group == GroupId::LooksResolved)
    });
    let led = placed.iter().filter(|placed| placed.item.led_by.is_some());
    let apart: HashSet<ItemKey> = led.map(|placed| placed.row.key.clone()).collect();
    for Placed { row, item, .. } in &mut placed {
        if !item.leads.is_empty() {
            row.members.retain(|key| *key == row.key || !apart.contains(key));
            row.posts = item.keys().iter().filter(|key| row.members.contains(key)).count() as u32;
        }
    }
    placed
}
