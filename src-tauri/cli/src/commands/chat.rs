//! `chat` and `why`: the Lead's answer, as it is written.

use std::convert::Infallible;
use std::time::Duration;

use radar_core::api::{ChatRequest, Exchange};
use radar_core::key::ItemKey;
use radar_core::{Code, Error, Result};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::{Cli, RUN_IT_AGAIN, until};
use crate::{Exit, view};

const LOOK_EVERY: Duration = Duration::from_millis(100);

impl Cli {
    pub(super) async fn chat(
        self,
        question: String,
        key: Option<ItemKey>,
        stop: &CancellationToken,
    ) -> Result<Exit> {
        let cli = self.clone();
        let asking = async move {
            let question = cli.or_stdin(question)?;
            cli.open_vault().await?;
            cli.radar.say(ChatRequest { question, key }).await
        };
        let (id, mut shown) = (until(stop, RUN_IT_AGAIN, asking).await?.run.id, String::new());
        let runs = self.wait_for(&[id], self.stream(id, &mut shown), stop).await?;
        self.out.result(&self.exchange(id).await?, |exchange| {
            let answer = view::answer(exchange);
            // Words that the model took back cannot be unprinted.
            answer.strip_prefix(&shown).map_or_else(|| format!("\n\n{answer}"), Into::into)
        })?;
        Ok(self.report_failures(&runs))
    }

    async fn stream(&self, id: i64, shown: &mut String) -> Infallible {
        if self.out.json {
            return std::future::pending().await;
        }
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            // Whatever fails here fails again at the end, which reports it.
            let Ok(exchange) = self.exchange(id).await else { continue };
            let answer = view::words(&exchange.answer);
            // The last word may be half of an item's key.
            let whole = answer.trim_end_matches(|it: char| !it.is_whitespace()).trim_end();
            if whole.strip_prefix(&*shown).is_some_and(|more| self.out.piece(more).is_ok()) {
                *shown = whole.into();
            }
        }
    }

    async fn exchange(&self, id: i64) -> Result<Exchange> {
        let found = self.radar.chat().await?.into_iter().find(|it| it.run.id == id);
        found.ok_or_else(|| {
            Error::new(Code::NotFound, "The chat was cleared meanwhile.", "Ask again.")
        })
    }

    pub(super) async fn chat_history(&self) -> Result<()> {
        self.notice_lost_runs().await?;
        self.out.result(&self.radar.chat().await?, |chat| view::chat(chat))
    }

    pub(super) async fn clear_chat(&self) -> Result<()> {
        self.radar.clear_chat().await?;
        self.out.result(&json!({"cleared": true}), |_| "The chat is cleared.".into())
    }
}
