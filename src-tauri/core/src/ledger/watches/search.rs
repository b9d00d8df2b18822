//! Puts a watch to the messages of a scope.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::scan::{Scope, scan};
use crate::encoder::Encoder;
use crate::error::{Code, Error, Result};
use crate::ledger::{Ledger, arrivals};
use crate::phrase::counted;
use crate::view::Judgement;
use crate::watch::{Hints, Said, Watch};

/// Matching may take this long, and a little more for each message.
const PATIENCE: Duration = Duration::from_secs(10);
const PATIENCE_FOR_EACH: Duration = Duration::from_micros(200);

/// How many of each are taken, the newest first.
#[derive(Clone, Copy)]
pub struct Limits {
    pub messages: u32,
    pub hits: usize,
    /// For each kind of reason.
    pub ignored: usize,
    /// Messages with no stored meaning.
    pub encoded: usize,
    /// Messages that are set aside for the model.
    pub doubts: usize,
}

impl Limits {
    pub const RUN: Self =
        Self { messages: u32::MAX, hits: 20_000, ignored: 0, encoded: 5_000, doubts: 0 };
    /// Or years of a busy channel would go to the model.
    pub const FIRST_RUN: Self = Self { hits: 500, ..Self::RUN };
    pub const PREVIEW: Self = Self { hits: usize::MAX, ignored: 100, ..Self::RUN };
    pub const BRIEF: Self = Self { messages: 100_000, hits: 100, encoded: 30, ..Self::PREVIEW };
}

pub struct Hit {
    pub said: Said,
    pub outcome: Judgement,
    pub matcher: Option<String>,
    pub reason: String,
}

#[derive(Default)]
pub struct Found {
    pub hits: Vec<Hit>,
    pub ignored: Vec<Hit>,
    /// They are in no other list, and in no count but `scanned`.
    pub doubts: Vec<(Said, Hints)>,
    pub scanned: u32,
    pub hit_count: u32,
    /// Those of the rest that a model could judge otherwise.
    pub unsure_count: u32,
    pub has_more: bool,
    /// The newest arrival at the time.
    pub arrival: i64,
    pub warnings: Vec<String>,
    /// The messages on which a pattern gave up.
    too_long: Vec<String>,
    ignored_by_outcome: FxHashMap<Judgement, usize>,
}

impl Found {
    pub fn judge(&mut self, watch: &Watch, said: Said, hints: Hints, limits: Limits) {
        // One long message must not stop a watch for good.
        let Ok(ruling) = watch.judge(&said, &hints) else {
            self.too_long.push(format!("{}:{}", said.key.channel, said.ts));
            return;
        };
        let is_for_the_model =
            ruling.doubt.is_some_and(|question| watch.questions[question].by_model);
        if is_for_the_model && self.doubts.len() < limits.doubts {
            self.doubts.push((said, hints));
            return;
        }
        self.unsure_count += u32::from(is_for_the_model);
        let (list, has_room) = if ruling.outcome == Judgement::Hit {
            self.hit_count += 1;
            if self.hits.len() >= limits.hits.saturating_mul(2) {
                self.keep_newest(limits);
            }
            (&mut self.hits, true)
        } else {
            let count = self.ignored_by_outcome.entry(ruling.outcome).or_default();
            *count += 1;
            (&mut self.ignored, *count <= limits.ignored)
        };
        if has_room {
            let (matcher, reason) = (ruling.matcher.map(Into::into), ruling.reason());
            list.push(Hit { said, outcome: ruling.outcome, matcher, reason });
        }
    }

    /// They come by thread, and the newest may be a reply in an old one.
    pub fn keep_newest(&mut self, limits: Limits) {
        self.hits.sort_by_key(|hit| std::cmp::Reverse(hit.said.ts));
        self.hits.truncate(limits.hits);
    }
}

impl Ledger {
    /// The encoder is that of the watch's questions.
    pub fn search_with(
        &self,
        watch: &Watch,
        encoder: Option<&Encoder>,
        scope: &Scope,
        limits: Limits,
    ) -> Result<Found> {
        let (mut found, mut unencoded, mut by_words) = (Found::default(), Vec::new(), 0);
        let (began, wants_meanings) = (Instant::now(), watch.wants_meanings());
        self.read_at_length(|db| {
            let db = db.unchecked_transaction()?;
            found.arrival = arrivals::newest(&db)?;
            scan(&db, watch.channels().as_deref(), scope, wants_meanings, |said, meaning| {
                if found.scanned == limits.messages {
                    found.has_more = true;
                    return Ok(ControlFlow::Break(()));
                } else if began.elapsed() > PATIENCE + PATIENCE_FOR_EACH * found.scanned {
                    return Err(too_slow());
                }
                found.scanned += 1;
                let is_unread = wants_meanings && meaning.is_none();
                if is_unread && unencoded.len() < limits.encoded {
                    unencoded.push(said);
                } else {
                    by_words += u32::from(is_unread);
                    found.judge(watch, said, Hints { meaning, ..Hints::default() }, limits);
                }
                Ok(ControlFlow::Continue(()))
            })
        })?;
        let subjects =
            Vec::from_iter(unencoded.iter().map(|it| crate::triage::subject(&it.text, false)));
        let mut meanings =
            encoder.map(|it| it.meanings(&subjects)).transpose()?.into_iter().flatten();
        for said in unencoded {
            found.judge(
                watch,
                said,
                Hints { meaning: meanings.next(), ..Hints::default() },
                limits,
            );
        }
        found.keep_newest(limits);
        if let Some(first) = found.too_long.first() {
            let count = counted(found.too_long.len() as u32, "message");
            found.warnings.push(format!(
                "A pattern took too many steps on {count}, such as {first}, which may be hits."
            ));
        }
        if by_words > 0 {
            found.warnings.push(format!(
                "Scored by words alone, and not by meaning: {}.",
                counted(by_words, "older message")
            ));
        }
        Ok(found)
    }
}

fn too_slow() -> Error {
    let hint = "Simplify its patterns, above all those that look around or refer back.";
    Error::new(Code::BadRequest, "The watch's matchers take too long.", hint)
}
