//! Watches at work: previews, runs, rollups and their schedule.

mod delivery;
mod doubts;
mod rollup;
mod run;
mod schedule;
mod writing;

use std::sync::Arc;

use chrono::{Local, NaiveDate};
use serde_json::Value;

pub use self::schedule::next_run;
use super::Engine;
use crate::encoder::Encoder;
use crate::error::Result;
use crate::ledger::{Found, Ledger, Limits, Scope};
use crate::period::{Dates, day_of};
use crate::settings::Settings;
use crate::time::Time;
use crate::view::WatchPreview;
use crate::watch::{Draft, Watch};

/// A watch with its defaults filled in, tied to one ledger.
#[derive(Clone)]
struct Bound {
    watch: Arc<Watch>,
    ledger: Ledger,
    encoder: Option<Arc<Encoder>>,
    warnings: Vec<String>,
}

impl Bound {
    async fn search(&self, scope: Scope, limits: Limits) -> Result<Found> {
        let Self { watch, encoder, .. } = self.clone();
        if !watch.can_match() {
            return Ok(Found::default());
        }
        self.ledger.run(move |it| it.search_with(&watch, encoder.as_deref(), &scope, limits)).await
    }
}

impl Engine {
    pub async fn preview_watch(
        &self,
        ledger: &Ledger,
        draft: Draft,
        dates: &Dates,
        brief: bool,
    ) -> Result<WatchPreview> {
        let span = dates.days(self.today())?.unwrap_or_default().moments(&Local);
        let bound = self.bind(ledger, draft.json, &self.keeper.shown().await.settings).await?;
        let limits = if brief { Limits::BRIEF } else { Limits::PREVIEW };
        let found = bound.search(Scope::Between(span), limits).await?;
        let Found { hits, ignored, scanned, hit_count, unsure_count, has_more, warnings, .. } =
            found;
        let (anchors, ignored) =
            ledger.run(|it| Ok((it.judged(hits)?, it.judged(ignored)?))).await?;
        Ok(WatchPreview {
            name: bound.watch.name.clone(),
            anchors,
            ignored,
            scanned,
            hit_count,
            ignored_count: scanned - hit_count,
            unsure_count,
            has_more,
            not_carried_over: draft.not_carried_over,
            warnings: [bound.warnings, warnings].concat(),
        })
    }

    /// Raises a Board row or a notification for each new hit of the watches that ask for that.
    pub(super) async fn raise_hits(&self) -> Result<()> {
        let Some((after, newest)) = self.ledger.run(Ledger::unraised).await? else { return Ok(()) };
        let settings = &self.keeper.settings().await?;
        for state in
            self.ledger.run(Ledger::watch_states).await?.into_iter().filter(|it| !it.paused)
        {
            let raise = async {
                let json = state.json()?;
                let whole = self.ledger.run(move |it| it.whole_watch(json)).await?;
                if whole["onHit"].is_null() {
                    return Ok(());
                }
                let bound = self.bind(&self.ledger, whole, settings).await?;
                let scope = Scope::Arrived {
                    after,
                    since: state.saved_at,
                    watch: state.id,
                    is_raised: true,
                };
                let (Found { hits, warnings, .. }, now) =
                    (bound.search(scope, Limits::RUN).await?, self.clock.now());
                for warning in warnings {
                    self.log_fault(
                        &state.name,
                        &crate::Error::new(crate::Code::BadRequest, warning, "Preview it."),
                    )
                    .await?;
                }
                match hits.is_empty() {
                    true => Ok(()),
                    false => {
                        self.ledger
                            .run(move |it| it.raise(state.id, &bound.watch, &hits, now))
                            .await
                    }
                }
            };
            // One watch's mistake must not hold the others up. The ledger's is tried again.
            match raise.await {
                Err(error) if error.code == crate::Code::BadRequest => {
                    self.log_fault(&state.name, &error).await?
                }
                other => other?,
            }
        }
        self.ledger.run(move |it| it.pass_raised(newest)).await
    }

    async fn log_fault(&self, name: &str, error: &crate::Error) -> Result<()> {
        let (text, now) =
            (crate::redact::redact(&format!("The watch {name} failed. {error}")), self.clock.now());
        self.ledger.run(move |it| it.log(crate::view::ActivityKind::Watch, &text, true, now)).await
    }

    async fn bind(&self, ledger: &Ledger, json: Value, settings: &Settings) -> Result<Bound> {
        let read = |ledger: &Ledger| {
            let mut watch = Watch::of(&ledger.whole_watch(json)?)?;
            let warnings = ledger.bind(&mut watch)?;
            Ok((watch, warnings))
        };
        let (mut watch, mut warnings) = ledger.run(read).await?;
        if !watch.can_match() {
            warnings
                .push("It has no channel and no positive matcher, so nothing can match.".into());
        }
        let mut encoder = None;
        if watch.questions.iter().any(|question| question.by_meaning) {
            match self.lend_encoder(&settings.triage).await {
                Ok(lent) => encoder = lent,
                Err(error) => warnings.push(format!("Scored by words alone. {}", error.message)),
            }
        }
        if let Some(encoder) = encoder.clone() {
            let texts = Vec::from_iter(watch.questions.iter().map(|it| it.text.to_lowercase()));
            let meanings = ledger.run(move |_| encoder.meanings(&texts)).await?;
            for (question, meaning) in watch.questions.iter_mut().zip(meanings) {
                question.meaning = question.by_meaning.then_some(meaning);
            }
        }
        Ok(Bound { watch: Arc::new(watch), ledger: ledger.clone(), encoder, warnings })
    }

    pub fn today(&self) -> NaiveDate {
        day_of(self.clock.now(), &Local)
    }
}

/// A span's days in words.
fn period_of(span: &std::ops::Range<Time>) -> String {
    let last = Time::from_micros(span.end.micros() - 1);
    match span.start.micros() {
        0 => day_of(last, &Local).format("up to %-d %b %Y").to_string(),
        _ => crate::period::in_words(day_of(span.start, &Local), day_of(last, &Local)),
    }
}
