//! Auto: which mention starts a session by itself, and why the others do not.

use serde::Serialize;
use ts_rs::TS;

use super::Candidate;
use super::rules::Arrangement;
use crate::item::Call;
use crate::key::ItemKey;
use crate::settings::{Settings, Teammate};
use crate::time::Time;

/// A mention for which Auto has started no session.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Skip {
    pub key: ItemKey,
    pub summary: String,
    pub reason: String,
    /// It starts by itself once that has passed.
    pub waits: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct AutoState {
    /// When it was switched on.
    pub since: Time,
    /// One of its sessions is under way.
    pub is_busy: bool,
    pub is_over_cap: bool,
}

impl Arrangement {
    /// The mention to start on now, and the others, oldest first.
    pub(crate) fn auto(
        &self,
        settings: &Settings,
        state: AutoState,
    ) -> (Option<ItemKey>, Vec<Skip>) {
        let mention = |item: &Candidate| match item.call {
            Some((Call::Mentioned, at)) if item.as_of.is_none() => Some(at),
            _ => None,
        };
        let is_new = |item: &&Candidate| mention(item) > item.dispatched_at.max(Some(state.since));
        let mut items: Vec<_> = self.mentions.iter().map(|item| &**item).filter(is_new).collect();
        items.sort_by_key(|item| mention(item));
        let (mut start, mut skips) = (None, Vec::new());
        for item in items {
            let (reason, waits) = match refusal(item, settings) {
                Some(reason) => (reason, false),
                None if settings.paused => ("Polling is paused".into(), true),
                None if settings.auto_opens(self.now).is_some() => {
                    ("Outside the active hours".into(), true)
                }
                None if state.is_over_cap => ("The daily cap is reached".into(), true),
                None if state.is_busy || start.is_some() => {
                    ("Auto runs one session at a time".into(), true)
                }
                None => {
                    start = Some(item.key.clone());
                    continue;
                }
            };
            skips.push(Skip {
                key: item.key.clone(),
                summary: item.summary.clone(),
                reason,
                waits,
            });
        }
        (start, skips)
    }
}

fn refusal(item: &Candidate, settings: &Settings) -> Option<String> {
    let caller = Teammate::Id(item.caller_id.clone());
    let named = item.hand_off().map(|hand_off| hand_off.repo.as_str());
    let repositories = settings.repositories_to_fix(named, &item.key.channel, &item.channel_name);
    Some(match &repositories[..] {
        _ if !settings.sessions.auto_people.contains(&caller) => {
            format!("{} is not listed for Auto", item.caller)
        }
        _ if item.withheld => "Its channel is never sent to a model".into(),
        _ if item.dispatched_at.is_some() => "Its thread has had a session".into(),
        [only] if settings.sessions.clone_of(only.as_str()).is_some() => return None,
        [] | [_] => "No clone is set for its repository".into(),
        _ => "Several repositories would fit".into(),
    })
}
