//! What a session's agent has of the app: somebody who listens, and somebody to ask.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use chrono::TimeDelta;
use tokio::sync::Notify;

use super::scribe::Scribe;
use crate::coder::{Ask, Happening, Host};
use crate::engine::Engine;
use crate::error::Result;
use crate::session::{Answer, Asks, Attempt, CardState, ToolCall};

const PATIENCE: TimeDelta = TimeDelta::hours(2);

pub(super) struct Desk<'a> {
    pub engine: &'a Engine,
    pub scribe: &'a Scribe,
    pub session: i64,
    pub worktree: &'a Path,
    /// The conversation that this turn takes for granted.
    pub expects: Option<String>,
    /// Told if the agent has begun another.
    pub has_forgotten: Notify,
    pub has_approved_plan: AtomicBool,
    /// Before this turn.
    pub spent_usd: Option<f64>,
}

#[async_trait]
impl Host for Desk<'_> {
    fn hear(&self, mut happening: Happening) {
        if let Happening::Tool { call, .. } = &mut happening {
            self.shorten_paths(call);
        }
        if matches!((&happening, &self.expects), (Happening::Began(id), Some(known)) if id != known)
        {
            self.has_forgotten.notify_one();
        }
        self.scribe.hear(happening);
    }

    fn spent_usd(&self) -> Option<f64> {
        self.spent_usd
    }

    async fn ask(&self, ask: Ask) -> Answer {
        let is_plan = matches!(ask, Ask::Plan(_));
        let answer = self.decide(ask).await.unwrap_or_else(|error| deny(&error.message));
        if is_plan && matches!(answer, Answer::Allow { .. }) {
            self.has_approved_plan.store(true, Ordering::Relaxed);
        }
        answer
    }
}

impl<'a> Desk<'a> {
    pub fn new(engine: &'a Engine, scribe: &'a Scribe, session: i64, worktree: &'a Path) -> Self {
        let (expects, has_forgotten, has_approved_plan, spent_usd) = Default::default();
        Self {
            engine,
            scribe,
            session,
            worktree,
            expects,
            has_forgotten,
            has_approved_plan,
            spent_usd,
        }
    }

    /// The worktree's own long path says nothing.
    fn shorten_paths(&self, call: &mut ToolCall) {
        let folder = self.worktree.join("").display().to_string();
        for path in call.diffs.iter_mut().map(|diff| &mut diff.path).chain([&mut call.subject]) {
            if let Some(inside) = path.strip_prefix(&folder).filter(|it| !it.is_empty()) {
                *path = inside.into();
            }
        }
    }

    async fn decide(&self, ask: Ask) -> Result<Answer> {
        let asks = match ask {
            Ask::Permission { attempt, mut call } => match self.weigh(&attempt, &call).await? {
                Some(risk) => {
                    // A command is shown as it would run.
                    if !matches!(attempt, Attempt::Shell(_)) {
                        self.shorten_paths(&mut call);
                    }
                    Asks::Permission { call, risk }
                }
                None => return Ok(Answer::Allow { remember_hosts: false, mode: None }),
            },
            Ask::Questions(questions) => Asks::Questions { questions },
            Ask::Plan(text) => Asks::Plan { text },
        };
        self.show_card(asks).await
    }

    pub async fn show_card(&self, asks: Asks) -> Result<Answer> {
        let Engine { ledger, clock, changed, .. } = self.engine;
        self.scribe.end_message();
        self.scribe.write().await?;
        let (session, opened_at) = (self.session, clock.now());
        let Some(card) = ledger.run(move |it| it.open_card(session, asks, opened_at)).await? else {
            return stopped().await;
        };
        let _open = OpenCard(self.scribe, card);
        let mut changes = changed.subscribe();
        loop {
            changes.mark_unchanged();
            if (clock.now() - opened_at).abs() >= PATIENCE {
                ledger.run(move |ledger| ledger.close_card(card, CardState::Expired)).await?;
            }
            match ledger.run(move |ledger| ledger.card_state(card)).await? {
                (_, Some(answer)) => return Ok(answer),
                (CardState::Open, _) => {}
                (CardState::Expired, _) => return Ok(deny(UNANSWERED)),
                _ => return stopped().await,
            }
            tokio::select! {
                _ = changes.changed() => {}
                () = self.engine.sleep_until(Some(opened_at + PATIENCE)) => {}
            }
        }
    }
}

/// The session's task is about to be dropped. Any answer would send the agent to its model again.
async fn stopped() -> Result<Answer> {
    std::future::pending().await
}

const UNANSWERED: &str = "The owner did not answer within two hours. Look for no way around this: \
say what you need, and end your turn.";

fn deny(reason: &str) -> Answer {
    Answer::Deny { reason: reason.into() }
}

/// Cancels the card if the agent stops waiting for it.
struct OpenCard<'a>(&'a Scribe, i64);

impl Drop for OpenCard<'_> {
    fn drop(&mut self) {
        self.0.withdraw(self.1);
    }
}
