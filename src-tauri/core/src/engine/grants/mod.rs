//! Supervises what writes under a grant: shared sessions and standing replies.

mod opening;
mod places;
mod responding;
mod sharing;
mod writing;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use chrono::TimeDelta;
use tokio::task::{Id, JoinSet};

use super::Engine;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::time::Time;

/// Held by the one process that writes under grants.
const GRANTS_LOCK: &str = "grants.lock";
const AFTER_A_FAULT: TimeDelta = TimeDelta::minutes(1);
/// A burst of changes gets one look.
const PACE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Share(i64),
    Response(i64),
}

/// Dropping it ends the work.
#[derive(Default)]
struct Desk {
    tasks: JoinSet<()>,
    work: HashMap<Id, Work>,
}

impl Engine {
    pub(super) async fn keep_grants(self: &Arc<Self>) {
        let _lock = self.take_lock(GRANTS_LOCK).await;
        let (mut changes, mut desk) = (self.changed.subscribe(), Desk::default());
        loop {
            changes.mark_unchanged();
            let next = self.wake_grants(&mut desk).await.unwrap_or_else(|error| {
                tracing::warn!(code = ?error.code, "the grants could not be kept");
                Some(self.clock.now() + AFTER_A_FAULT)
            });
            tokio::select! {
                Some(ended) = desk.tasks.join_next_with_id() => {
                    desk.work.remove(&ended.map_or_else(|it| it.id(), |it| it.0));
                }
                _ = changes.changed() => {}
                () = self.sleep_until(next) => {}
            }
            tokio::time::sleep(PACE).await;
        }
    }

    /// Gives the moment when the passing of time alone may bring more.
    async fn wake_grants(self: &Arc<Self>, desk: &mut Desk) -> Result<Option<Time>> {
        let now = self.clock.now();
        let alive = desk
            .work
            .values()
            .filter_map(|it| if let Work::Response(id) = it { Some(*id) } else { None });
        let alive = Vec::from_iter(alive);
        let look = move |it: &Ledger| {
            it.interrupt_responses(&alive, now)?;
            it.take_cues(now)?;
            it.sweep_grants(now)
        };
        let grants = self.ledger.run(look).await?;
        let expiry = grants.iter().map(|it| it.expires_at).min();
        if self.keeper.settings().await?.paused {
            return Ok(expiry);
        }
        for grant in grants.iter().filter(|it| it.share.is_some()) {
            let work = Work::Share(grant.id);
            if !desk.work.values().any(|it| *it == work) {
                desk.work.insert(desk.tasks.spawn(self.clone().keep_share(grant.id)).id(), work);
            }
        }
        let (started, next) = self.ledger.run(move |it| it.start_responses(now)).await?;
        for id in started {
            desk.work.insert(desk.tasks.spawn(self.clone().respond(id)).id(), Work::Response(id));
        }
        Ok(expiry.into_iter().chain(next).min())
    }
}
