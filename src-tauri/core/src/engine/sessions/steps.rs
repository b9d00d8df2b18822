//! The stages of a fix. Each can be cut off and taken again, and none then does anything twice.

use super::work::Work;
use crate::error::{Code, Error, Result};
use crate::poll;
use crate::session::{Finding, MOST_SWEEPS, Mode, Stage, lines, prompts};

impl Work<'_> {
    pub async fn step(&mut self) -> Result<()> {
        match self.fix()?.fix.stage {
            Stage::Verdict => self.judge().await,
            Stage::Ticket => self.ticket().await,
            Stage::Change => self.change().await,
            Stage::PullRequest => self.open_pull_request().await,
            Stage::Review => self.review().await,
            Stage::Sweep => self.sweep().await,
            Stage::Reply => self.reply().await,
            Stage::Checks => self.repair().await,
            Stage::Over if self.fix()?.progress.is_push_due => {
                self.push().await?;
                self.advance(|progress| progress.is_push_due = false).await
            }
            Stage::Over => self.enter(Stage::Checks).await,
        }
    }

    async fn judge(&mut self) -> Result<()> {
        match self.record.is_briefed {
            true => self.prompt(prompts::VERDICT, &[]).await?,
            false => self.turn("", &[]).await?,
        };
        let unjudged = self.record.fixes.iter().filter(|it| it.fix.stage == Stage::Verdict);
        for number in unjudged.map(|it| it.fix.number).collect::<Vec<_>>() {
            self.advance_fix(number, |progress| progress.turns += 1).await?;
        }
        Ok(())
    }

    async fn change(&mut self) -> Result<()> {
        if self.fix()?.progress.turns == 0 {
            self.prompt(prompts::CHANGE, &[]).await?;
            return self.advance(|it| it.turns += u32::from(it.stage == Stage::Change)).await;
        }
        let is_plan = self.record.session.mode == Mode::Plan;
        if !is_plan {
            self.have_it_committed().await?;
        }
        match self.unpushed().await? {
            _ if self.fix()?.fix.stage != Stage::Change => Ok(()),
            Some(_) => self.enter(Stage::PullRequest).await,
            None if !is_plan && self.worktree.is_dirty().await? => Err(Error::new(
                Code::Busy,
                "The change is not committed.",
                "Try again, and allow the commit.",
            )),
            None => {
                self.advance(|progress| {
                    progress.finding =
                        Some(if is_plan { Finding::NeedsPlan } else { Finding::Real });
                    progress.enter(Stage::Over);
                })
                .await
            }
        }
    }

    async fn review(&mut self) -> Result<()> {
        if self.settings.sessions.review {
            self.prompt(prompts::REVIEW, &[]).await?;
            self.fold_in().await?;
        }
        self.enter(Stage::Sweep).await
    }

    async fn sweep(&mut self) -> Result<()> {
        let (key, seen) = (self.fix()?.fix.key.clone(), self.fix()?.progress.seen);
        if self.fix()?.progress.turns >= MOST_SWEEPS {
            return self.enter(Stage::Reply).await;
        }
        let engine = self.engine;
        // An archive's thread has no source, and nothing new.
        if let Ok(connection) = engine.connection_to(&self.settings, &key.channel).await {
            let read = async {
                let source = engine.source(&connection).await?;
                poll::read_thread(&engine.ledger, &*source.read, &key, &engine.clock).await
            };
            if let Err(error) = read.await {
                self.scribe.note(format!("The thread could not be read again. {}", error.message));
            }
        }
        let news = self.ledger(move |ledger, _| ledger.follow_ups(&key, seen)).await?;
        if news.messages.is_empty() {
            return self.enter(Stage::Reply).await;
        }
        let (words, newest) = (prompts::quoting(prompts::SWEEP, &news.messages), news.newest);
        self.prompt(&words, &prompts::images(&[news])).await?;
        self.fold_in().await?;
        self.advance(|progress| (progress.seen, progress.turns) = (newest, progress.turns + 1))
            .await
    }

    async fn reply(&mut self) -> Result<()> {
        let fix = &self.fix()?.fix;
        let standing = match &fix.pull_request {
            Some(pull) => {
                format!("The pull request {} is open, and not merged. Give its link.", pull.url)
            }
            None => "Nothing was changed. Give the explanation.".into(),
        };
        let ticket =
            fix.ticket.as_ref().map(|it| format!(" The ticket is {it}.")).unwrap_or_default();
        let message = self.prompt(&format!("{}{standing}{ticket}", prompts::REPLY), &[]).await?;
        if lines::from_line("reply", &message).is_none() {
            self.draft(&message, false).await?;
        }
        self.enter(Stage::Over).await
    }

    async fn repair(&mut self) -> Result<()> {
        let (before, number) = (self.fix()?.clone(), self.record.current);
        if before.needs_repair() {
            self.prompt(&prompts::quoting(prompts::CHECKS, &before.failures), &[]).await?;
        }
        self.fold_in().await?;
        if self.fix()?.progress.pushed == before.progress.pushed {
            let now = self.engine.clock.now();
            self.ledger(move |ledger, id| ledger.hand_back(id, number, now)).await?;
        }
        self.advance(|progress| {
            progress.repaired.extend(before.head);
            progress.enter(Stage::Over);
        })
        .await
    }

    /// Into the pull request that is open.
    async fn fold_in(&mut self) -> Result<()> {
        self.have_it_committed().await?;
        self.push().await
    }

    /// The app commits nothing itself: it cannot tell a new source file from a stray one.
    async fn have_it_committed(&mut self) -> Result<()> {
        if self.worktree.is_dirty().await? {
            self.prompt(prompts::COMMIT, &[]).await?;
            if self.worktree.is_dirty().await? {
                self.scribe.note("Some changes are not committed, and stay in the worktree.");
            }
        }
        Ok(())
    }
}
