//! Gives a session its worktree, and takes it away when that has no further use.

use std::sync::Arc;

use super::dispatch::clone_of;
use crate::engine::Engine;
use crate::error::Result;
use crate::git::{Git, Origin, Worktree};
use crate::github::Pulls;
use crate::ledger::SessionRecord;
use crate::settings::Settings;

impl Engine {
    pub(super) async fn worktree(
        &self,
        record: &SessionRecord,
        settings: &Settings,
    ) -> Result<Worktree> {
        let (git, session) = (Git::new(&settings.crew), &record.session);
        // Two fetches in one clone would fail on each other's locks.
        let _alone = self.cloning.lock().await;
        let (id, repository) = (session.id, &record.repository);
        let has_moved = record.origin.as_ref().is_some_and(|it| !it.clone.exists());
        let origin = match record.origin.clone() {
            Some(origin) if has_moved => {
                Origin { clone: clone_of(settings, repository)?.into(), ..origin }
            }
            Some(origin) => origin,
            None => {
                let github = Pulls::new(&settings.crew, repository);
                git.origin(clone_of(settings, repository)?, repository, &github).await?
            }
        };
        // The same each time, since an agent finds its conversations by their folder.
        let name = format!("{}-{}", session.started_at.utc().format("%Y%m%d-%H%M%S"), session.id);
        let path = record.folder.clone().unwrap_or_else(|| self.home.join("worktrees").join(name));
        let worktree = Worktree { git, origin, path };
        if session.worktree.is_none() || !worktree.path.exists() {
            if record.folder.is_some() {
                worktree.discard().await?;
            }
            let planned = worktree.clone();
            self.ledger.run(move |it| it.plan_worktree(id, &planned.origin, &planned.path)).await?;
            worktree.add().await?;
            self.ledger.run(move |ledger| ledger.set_checked_out(id)).await?;
        } else if has_moved {
            worktree.repair().await?;
            let origin = worktree.origin.clone();
            self.ledger.run(move |ledger| ledger.set_origin(id, &origin)).await?;
        }
        Ok(worktree)
    }

    pub(super) async fn tidy(self: Arc<Self>, record: SessionRecord, settings: Settings) {
        let kept_because = match remove(&record, &settings).await {
            Ok(true) => None,
            Ok(false) => {
                Some("The worktree is kept, since it holds work that is not pushed.".into())
            }
            Err(error) => Some(format!("The worktree is kept. {}", error.message)),
        };
        let (id, now) = (record.session.id, self.clock.now());
        if let Err(error) = self.ledger.run(move |it| it.note_tidied(id, kept_because, now)).await {
            tracing::warn!(code = ?error.code, session = id, "a worktree's end could not be noted");
            self.sleep_until(Some(now + super::AFTER_A_FAULT)).await;
        }
    }
}

async fn remove(record: &SessionRecord, settings: &Settings) -> Result<bool> {
    let Some((origin, path)) = record.origin.clone().zip(record.folder.clone()) else {
        return Ok(true);
    };
    let worktree = Worktree { git: Git::new(&settings.crew), origin, path };
    if record.session.worktree.is_none() {
        return worktree.discard().await.map(|()| true);
    }
    let fixes = record.fixes.iter();
    let branches: Vec<&str> = fixes.clone().map(|it| it.fix.branch.as_str()).collect();
    let pushed: Vec<&str> = fixes.clone().filter_map(|it| it.progress.pushed.as_deref()).collect();
    // An open pull request's branch is what the session would go on from.
    let spent = fixes.filter(|it| it.progress.pushed.is_none() || it.fix.has_ended());
    let spent: Vec<&str> = spent.map(|it| it.fix.branch.as_str()).collect();
    worktree.remove(&branches, &spent, &pushed).await
}
