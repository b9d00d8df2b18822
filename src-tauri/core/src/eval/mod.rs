//! Scores built-in triage, or a runtime, on labelled messages. The owner's ledger has no part in it.

mod labels;
mod model;
mod rows;
mod score;
mod scratch;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use tokio_util::sync::CancellationToken;

use self::labels::Claim;
pub use self::labels::{Class, Label};
pub use self::model::{Effort, Model};
pub use self::score::{Categories, Outcome, Scores, Share, Tally};
use self::scratch::{Scratch, Taught};
use crate::encoder::{Encoder, EncoderKind};
use crate::error::{Code, Error, Result};
use crate::item::{Item, Judge};
use crate::key::ItemKey;
use crate::ledger::Ledger;

#[derive(Default)]
pub struct Request {
    /// None where the labels hold their own text.
    pub archive: Option<PathBuf>,
    pub labels: Vec<PathBuf>,
    /// Scores this many labels, evenly spread.
    pub limit: Option<usize>,
    /// None for built-in triage.
    pub model: Option<Model>,
    /// The folder of an encoder for built-in triage.
    pub encoder: Option<PathBuf>,
    /// Gives built-in triage this many labels as the owner's, evenly spread, and scores the others.
    pub learn: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct Report {
    /// `builtin`, or the runtime.
    pub judge: &'static str,
    pub encoder: Option<EncoderKind>,
    pub labels: Counts,
    #[serde(flatten)]
    pub scores: Scores,
    #[serde(flatten)]
    pub effort: Effort,
    /// For reading the archive, which includes built-in triage.
    pub import_seconds: f64,
    pub model_seconds: f64,
    pub items: Vec<Outcome>,
}

/// What became of each row. The rest add up to `rows`.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Counts {
    pub rows: usize,
    pub scored: usize,
    /// No label, or no text, is filled in.
    pub blank: usize,
    /// The same as an earlier row.
    pub repeated: usize,
    /// The places of those whose message is no item of the archive.
    pub not_found: Vec<String>,
    /// In a channel that is never sent to a model.
    pub withheld: usize,
    pub beyond_limit: usize,
    /// Learned from, and so not scored.
    pub learned: usize,
    /// The places of those that the model gave no verdict.
    pub unjudged: Vec<String>,
}

/// Hears each step, as a sentence.
pub type Tell<'a> = &'a (dyn Fn(&str) + Sync);

/// A row's place, and what it says of items.
type Placed = (String, Claim<ItemKey>);

/// Once a model is at work, `stop` and failures end the runs and what was judged is still scored.
pub async fn evaluate(
    request: Request,
    tell: Tell<'_>,
    stop: &CancellationToken,
) -> Result<Report> {
    let Request { archive, labels, limit, model, encoder, learn } = request;
    let encoder = encoder.as_deref().map(Encoder::load).transpose()?;
    let (scratch, started) = (Scratch::open()?, Instant::now());
    let runtime = model.as_ref().map(|model| model.runtime(&scratch)).transpose()?;
    let loading = scratch.ledger.run(move |ledger| load(ledger, archive, &labels));
    let (claims, mut counts, unreadable) =
        stop.run_until_cancelled(loading).await.ok_or_else(stopped)??;

    let mut items = scratch::items(&scratch.ledger, keys(&claims)).await?;
    let (claims, lost) = split(claims, |key| items.contains_key(key));
    counts.not_found.extend(lost);
    if let (None, Some(first)) = (claims.first(), counts.not_found.first()) {
        return Err(Error::new(
            Code::NotFound,
            format!("No labelled message is in the archive, starting with {first}."),
            "Check that the labels are this archive's, and that no spreadsheet has rounded their ts.",
        ));
    }
    let classes = claims.iter().filter_map(|(_, claim)| match claim {
        Claim::Item { label, .. } => label.category,
        Claim::Pair { .. } => None,
    });
    let classes: BTreeSet<Class> = classes.collect();
    let (claims, withheld) =
        split(claims, |key| model.as_ref().is_none_or(|model| model.may_see(&items[key])));
    counts.withheld = withheld.len();
    counts.beyond_limit = limit.map_or(0, |limit| claims.len().saturating_sub(limit));
    let (claims, _) = spread(claims, counts.beyond_limit);

    let kind = encoder.as_ref().map(|encoder| encoder.kind);
    if let Some(encoder) = encoder {
        tell("Running the encoder.");
        let encoding = scratch::encode(&scratch.ledger, encoder, keys(&claims));
        stop.run_until_cancelled(encoding).await.ok_or_else(stopped)??;
    }
    let (mut claims, lessons) = set_aside(claims, learn)?;
    counts.learned = lessons.len();
    scratch::teach(&scratch.ledger, lessons, keys(&claims)).await?;
    items = scratch::items(&scratch.ledger, keys(&claims)).await?;
    let import_seconds = started.elapsed().as_secs_f64();

    let (mut effort, mut model_seconds) = (Effort::default(), 0.0);
    if let Some((model, runtime)) = model.as_ref().zip(runtime).filter(|_| !claims.is_empty()) {
        let (keys, started) = (keys(&claims), Instant::now());
        effort = model.judge(&scratch, &*runtime, &keys, tell, stop).await;
        model_seconds = started.elapsed().as_secs_f64();
        items = scratch::items(&scratch.ledger, keys).await?;
        (claims, counts.unjudged) = split(claims, |key| items[key].judged_by == Judge::Lead);
    }
    effort.problems.extend(unreadable);
    counts.scored = claims.len();
    let (scores, items) = score(claims, &classes, &items);
    let judge = model.map_or(Judge::Builtin.as_str(), |model| model.crew.runtime.as_str());
    Ok(Report {
        judge,
        encoder: kind,
        labels: counts,
        scores,
        effort,
        import_seconds,
        model_seconds,
        items,
    })
}

/// Reads the labels first, so that a fault in them shows before a long import.
fn load(
    ledger: &Ledger,
    archive: Option<PathBuf>,
    files: &[PathBuf],
) -> Result<(Vec<Placed>, Counts, Vec<Error>)> {
    let (mut rows, mut counts) = (Vec::new(), Counts::default());
    for file in files {
        let read = labels::read(file, archive.is_some())?;
        counts.rows += read.len();
        rows.extend(read.into_iter().filter_map(|(place, claim)| Some((place, claim?))));
    }
    counts.blank = counts.rows - rows.len();
    if rows.is_empty() {
        let hint = "Fill in category, priority or thread for some messages.";
        return Err(Error::new(Code::BadRequest, "No row has a label.", hint));
    }
    let subjects: Vec<_> = rows.iter().flat_map(|(_, claim)| claim.subjects()).collect();
    let (keys, unreadable) = scratch::fill(ledger, archive.as_deref(), &subjects)?;
    let (mut keys, mut claims) = (keys.into_iter(), BTreeMap::<Vec<ItemKey>, Placed>::new());
    for (place, claim) in rows {
        let own: Vec<_> = keys.by_ref().take(claim.subjects().len()).collect();
        let mut own = own.into_iter();
        let Some(claim) = claim.locate(|_| own.next().flatten()) else {
            counts.not_found.push(place);
            continue;
        };
        match claims.get(claim.subjects()) {
            None => drop(claims.insert(claim.subjects().to_vec(), (place, claim))),
            Some((_, first)) if *first == claim => counts.repeated += 1,
            Some((first, _)) => {
                let message = format!("{first} and {place} label one message differently.");
                return Err(Error::new(Code::BadRequest, message, "Remove one of the two."));
            }
        }
    }
    Ok((claims.into_values().collect(), counts, unreadable))
}

/// Oldest first, as a poll would bring them.
fn keys(claims: &[Placed]) -> Vec<ItemKey> {
    let keys = claims.iter().flat_map(|(_, claim)| claim.subjects());
    let keys: BTreeSet<_> = keys.map(|key| (key.ts, key)).collect();
    keys.into_iter().map(|(_, key)| key.clone()).collect()
}

/// The claims all of whose items pass, and the places of the others.
fn split(claims: Vec<Placed>, passes: impl Fn(&ItemKey) -> bool) -> (Vec<Placed>, Vec<String>) {
    let (kept, left): (_, Vec<_>) =
        claims.into_iter().partition(|(_, claim)| claim.subjects().iter().all(&passes));
    (kept, left.into_iter().map(|(place, _)| place).collect())
}

/// Takes out this many, at even steps. Gives the others first.
fn spread(claims: Vec<Placed>, surplus: usize) -> (Vec<Placed>, Vec<Placed>) {
    let (all, wanted) = (claims.len(), claims.len() - surplus);
    let mut places = 0..;
    claims.into_iter().partition(|_| places.next().is_some_and(|at| at * wanted % all < wanted))
}

/// The claims to score, and this many verdicts to learn from.
fn set_aside(claims: Vec<Placed>, count: usize) -> Result<(Vec<Placed>, Vec<Taught>)> {
    let taught = |(_, claim): &Placed| match claim {
        Claim::Item {
            of, label: Label { category: Some(Class::Is(it)), priority, .. }, ..
        } => Some((of.clone(), *it, *priority)),
        _ => None,
    };
    if count == 0 {
        return Ok((claims, Vec::new()));
    }
    let (labelled, others): (Vec<_>, Vec<_>) =
        claims.into_iter().partition(|it| taught(it).is_some());
    if count >= labelled.len() {
        let message = format!(
            "Only {} labels give a category, so none would be left to score.",
            labelled.len()
        );
        return Err(Error::new(Code::BadRequest, message, "Learn from fewer."));
    }
    let (mut scored, lessons) = spread(labelled, count);
    scored.extend(others);
    Ok((scored, lessons.iter().filter_map(taught).collect()))
}

fn score(
    claims: Vec<Placed>,
    classes: &BTreeSet<Class>,
    items: &BTreeMap<ItemKey, Item>,
) -> (Scores, Vec<Outcome>) {
    let (mut outcomes, mut pairs) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (place, claim) in claims {
        match claim {
            Claim::Item { of, label, sample } => {
                outcomes.push(Outcome::new(&items[&of], place, label, sample));
            }
            Claim::Pair { of, kind } => {
                pairs.entry(kind).or_default().push(of.map(|it| &items[&it]))
            }
        }
    }
    (Scores::new(&outcomes, classes, &pairs), outcomes)
}

fn stopped() -> Error {
    Error::new(Code::Busy, "Stopped before the end.", "Run it again to score the rest.")
}
