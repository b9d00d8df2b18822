//! One shared session at work: it hears its thread, and brings the thread in line with itself.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::PACE;
use crate::engine::Engine;
use crate::error::Result;
use crate::ledger::{Ledger, Sharing};

/// Between two reads of a thread, for each share: Slack gives 50 a minute, and the polls need some.
const LEAST_GAP: Duration = Duration::from_secs(2);
const GAP: Duration = Duration::from_secs(5);
const GAP_WHILE_LIVE: Duration = Duration::from_secs(30);
/// A message that grows tells of no change, so it is looked at and changed this often.
const GROWS_EVERY: Duration = Duration::from_secs(3);
const AFTER_A_FAULT: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Pace {
    read_at: Option<Instant>,
    grew_at: Option<Instant>,
}

impl Engine {
    /// Until its grant ends, or polling is paused.
    pub(super) async fn keep_share(self: Arc<Self>, grant: i64) {
        let (mut changes, mut pace) = (self.changed.subscribe(), Pace::default());
        loop {
            changes.mark_unchanged();
            match self.step_share(grant, &mut pace).await {
                Ok(None) => return,
                Ok(Some(wait)) => {
                    drop(tokio::time::timeout(wait, changes.changed()).await);
                    tokio::time::sleep(PACE.min(wait)).await;
                }
                Err(error) => {
                    let wait = error
                        .retry_after_secs
                        .map_or(AFTER_A_FAULT, |secs| Duration::from_secs(secs.into()));
                    drop(
                        self.ledger.run(move |it| it.set_grant_problem(grant, Some(&error))).await,
                    );
                    tokio::time::sleep(wait.max(LEAST_GAP)).await;
                }
            }
        }
    }

    /// Does one thing, and gives how long there is nothing to do.
    async fn step_share(&self, id: i64, pace: &mut Pace) -> Result<Option<Duration>> {
        let (settings, now) = (self.keeper.settings().await?, self.clock.now());
        if settings.paused {
            return Ok(None);
        }
        let look = move |it: &Ledger| {
            it.hear_reactions(id, now)?;
            let shares = it.grants(false, now)?.iter().filter(|it| it.share.is_some()).count();
            Ok(it.sharing(id, now)?.map(|sharing| (sharing, shares as u32)))
        };
        let Some((Sharing { grant, thread, next, has_unheard, is_working }, shares)) =
            self.ledger.run(look).await?
        else {
            return Ok(None);
        };
        let source = self.source_named(&grant.workspace).await?;
        let is_live =
            self.live_status(&settings, &grant.workspace).await?.is_some_and(|it| it.is_connected);
        // A post to a thread that was deleted would land in the channel.
        let is_new = next.as_ref().is_some_and(|(_, is_new)| *is_new);
        let gap = match () {
            () if has_unheard || is_new => LEAST_GAP,
            () if is_live => GAP_WHILE_LIVE,
            () => GAP,
        };
        let left = |since: Option<Instant>, gap: Duration| {
            since.map_or(Duration::ZERO, |at| gap.saturating_sub(at.elapsed()))
        };
        let until_read = left(pace.read_at, gap * shares);
        if until_read.is_zero() {
            let newest = self.read_with_names(&source, &thread).await?;
            let (now, is_idle) = (self.clock.now(), next.is_none());
            let hear = move |it: &Ledger| {
                it.hear_thread(id, newest, now)?;
                if is_idle { it.set_grant_problem(id, None) } else { Ok(()) }
            };
            self.ledger.run(hear).await?;
            pace.read_at = Some(Instant::now());
            return Ok(Some(Duration::ZERO));
        }
        let Some((shown, _)) = next else {
            return Ok(Some(if is_working { until_read.min(GROWS_EVERY) } else { until_read }));
        };
        if !is_new && shown.is_open && shown.entry > 0 {
            match left(pace.grew_at, GROWS_EVERY) {
                Duration::ZERO => pace.grew_at = Some(Instant::now()),
                wait => return Ok(Some(wait.min(until_read))),
            }
        }
        let written = self
            .write_under_grant(&source, move |it, now| {
                Ok(it.claim_shown(id, &shown, now)?.ok_or(()))
            })
            .await?;
        if let Some(error) =
            written.ok().filter(|_| is_new).and_then(|it| it.lasting_refusal().cloned())
        {
            let now = self.clock.now();
            self.ledger.run(move |it| it.end_grants(Some(id), &error.message, now)).await?;
        }
        Ok(Some(Duration::ZERO))
    }
}
