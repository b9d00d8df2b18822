//! The digest's schedule.

use super::Engine;
use crate::digest;
use crate::error::{Code, Error, Result};
use crate::ledger::Ledger;
use crate::settings::{Connection, DigestDestination, Settings};
use crate::slack::PostError;
use crate::time::Time;
use crate::view::Digest;

impl Engine {
    /// When the scheduled digest is due. However many were slept through, it is one moment.
    pub(super) async fn next_digest(&self, settings: &Settings) -> Result<Option<Time>> {
        if settings.paused || !settings.can_poll() {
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
        let Some(due) = self.next_digest(&settings).await?.filter(|due| *due <= now) else {
            return Ok(());
        };
        if self.digest_waits(&settings, due).await? {
            return Ok(());
        }
        let mut reachable = Vec::new();
        for connection in settings.connected() {
            let name = connection.name.clone();
            let problem = self.ledger.run(move |ledger| ledger.connection(&name)).await?.problem;
            reachable.push(problem.is_none_or(|problem| problem.code == Code::RateLimited));
        }
        if settings.digest_destination == DigestDestination::SelfDm && !reachable.contains(&true) {
            return Ok(());
        }
        // The claim comes before the post: a crash between them loses a digest, never doubles one.
        if !self.ledger.run(move |ledger| ledger.claim_digest(anchor, now)).await? {
            return Ok(());
        }
        let (delivered, failures) = self.deliver(&settings).await?;
        let will_pass = |it: &PostError| matches!(it, PostError::Refused(error) if passes(error));
        if !delivered && failures.iter().all(will_pass) {
            return self.ledger.run(move |ledger| ledger.claim_digest(now, anchor).map(drop)).await;
        }
        if !failures.is_empty() {
            for failure in failures {
                digest::note_failure(&self.ledger, failure, now).await?;
            }
            // The owner still hears of it.
            let rendered = self.render_digest(&self.ledger, None).await?;
            let _ = digest::deliver(&self.ledger, &rendered, None, now).await;
        }
        Ok(())
    }

    /// Digest now. The schedule is left alone.
    pub async fn deliver_digest(&self) -> Result<DigestDestination> {
        let settings = self.keeper.settings().await?;
        let mut outcome = Ok(settings.digest_destination);
        for failure in self.deliver(&settings).await?.1 {
            outcome = Err(digest::note_failure(&self.ledger, failure, self.clock.now()).await?);
        }
        outcome
    }

    /// Says whether any went out, and how the others failed. With several workspaces each gets a
    /// DM of its own, so that one's messages are never posted in another.
    async fn deliver(&self, settings: &Settings) -> Result<(bool, Vec<PostError>)> {
        let mut outcomes = Vec::new();
        if settings.digest_destination == DigestDestination::Dashboard {
            let rendered = self.render_digest(&self.ledger, None).await?;
            outcomes.push(digest::deliver(&self.ledger, &rendered, None, self.clock.now()).await);
        } else {
            let connections = self.connections(settings, None).await?;
            for connection in &connections {
                outcomes.push(self.post_digest(connection, connections.len() > 1).await);
            }
        }
        let delivered = outcomes.iter().any(Result::is_ok);
        Ok((delivered, outcomes.into_iter().filter_map(Result::err).collect()))
    }

    async fn post_digest(
        &self,
        connection: &Connection,
        only_its_own: bool,
    ) -> Result<DigestDestination, PostError> {
        let workspace = only_its_own.then_some(&*connection.name);
        let rendered =
            self.render_digest(&self.ledger, workspace).await.map_err(PostError::Refused)?;
        let source = self.source(connection).await.map_err(PostError::Refused)?;
        digest::deliver(&self.ledger, &rendered, Some(&*source.post), self.clock.now()).await
    }

    pub async fn render_digest(&self, ledger: &Ledger, workspace: Option<&str>) -> Result<Digest> {
        let shown = self.keeper.shown().await;
        let caveat =
            if ledger.is(&self.ledger) { self.caveat(&shown, workspace).await? } else { None };
        let board = self.arrange(ledger, &shown.settings, workspace).await?;
        let (workspace, now) = (workspace.map(String::from), self.clock.now());
        ledger
            .run(move |it| digest::render(it, &board, workspace.as_deref(), caveat.as_deref(), now))
            .await
    }
}

/// Whether the next poll may find the way open again.
fn passes(error: &Error) -> bool {
    matches!(error.code, Code::SignedOut | Code::Offline | Code::RateLimited)
}
