//! The digest's schedule.

use super::Engine;
use super::schedule::can_poll;
use crate::digest;
use crate::error::{Code, Error, Result};
use crate::ledger::Ledger;
use crate::poll::CONNECTION;
use crate::settings::{DigestDestination, Settings};
use crate::slack::PostError;
use crate::time::Time;
use crate::view::Digest;

impl Engine {
    /// When the scheduled digest is due. However many were slept through, it is one moment.
    pub(super) async fn next_digest(&self, settings: &Settings) -> Result<Option<Time>> {
        if settings.paused || !can_poll(settings) {
            return Ok(None);
        }
        let anchor = self.ledger.run(Ledger::digest_anchor).await?;
        Ok(settings.next_digest(anchor.unwrap_or_else(|| self.clock.now())))
    }

    pub(super) async fn deliver_due_digest(&self) -> Result<()> {
        let (settings, now) = (self.keeper.settings().await?, self.clock.now());
        let anchor = self.ledger.run(Ledger::digest_anchor).await?;
        // An anchor far ahead was set by a wrong clock, and would hold every digest back.
        let Some(anchor) = anchor.filter(|anchor| (*anchor - now).num_days() < 1) else {
            return self.ledger.run(move |ledger| ledger.set_digest_anchor(now)).await;
        };
        if self.next_digest(&settings).await?.is_none_or(|due| due > now) {
            return Ok(());
        }
        let problem = self.ledger.run(|ledger| ledger.connection(CONNECTION)).await?.problem;
        if problem.is_some() && settings.digest_destination == DigestDestination::SelfDm {
            return Ok(());
        }
        let rendered = self.render_digest(&self.ledger).await?;
        // The claim comes before the post: a crash between them loses a digest, never doubles one.
        if !self.ledger.run(move |ledger| ledger.claim_digest(anchor, now)).await? {
            return Ok(());
        }
        match self.deliver(&rendered, &settings).await {
            Ok(_) => Ok(()),
            Err(PostError::Refused(error)) if passes(&error) => {
                self.ledger.run(move |ledger| ledger.claim_digest(now, anchor).map(drop)).await
            }
            Err(failure) => {
                digest::note_failure(&self.ledger, failure, now).await?;
                // The owner still hears of it.
                let _ = digest::deliver(&self.ledger, &rendered, None, now).await;
                Ok(())
            }
        }
    }

    /// Digest now. The schedule is left alone.
    pub async fn deliver_digest(&self) -> Result<DigestDestination> {
        let settings = self.keeper.settings().await?;
        match self.deliver(&self.render_digest(&self.ledger).await?, &settings).await {
            Ok(destination) => Ok(destination),
            Err(failure) => {
                Err(digest::note_failure(&self.ledger, failure, self.clock.now()).await?)
            }
        }
    }

    async fn deliver(
        &self,
        rendered: &Digest,
        settings: &Settings,
    ) -> Result<DigestDestination, PostError> {
        let source = match settings.digest_destination {
            DigestDestination::Dashboard => None,
            DigestDestination::SelfDm => {
                Some(self.source(&settings.connection).await.map_err(PostError::Refused)?)
            }
        };
        let post = source.as_ref().map(|source| &*source.post);
        digest::deliver(&self.ledger, rendered, post, self.clock.now()).await
    }

    pub async fn render_digest(&self, ledger: &Ledger) -> Result<Digest> {
        let shown = self.keeper.shown().await;
        let caveat = if ledger.is(&self.ledger) { self.caveat(&shown).await? } else { None };
        let (board, now) = (self.arrange(ledger, &shown.settings).await?, self.clock.now());
        ledger.run(move |ledger| digest::render(ledger, &board, caveat.as_deref(), now)).await
    }
}

/// Whether the next poll may find the way open again.
fn passes(error: &Error) -> bool {
    matches!(error.code, Code::SignedOut | Code::Offline | Code::RateLimited)
}
