//! From verdicts and labels to figures. `docs/eval.md` defines each.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::labels::{Class, Label};
use crate::item::{Category, Item, Priority, Status};
use crate::key::ItemKey;

const RESAMPLES: usize = 1000;

/// One labelled item beside its verdict.
#[derive(Debug, Clone, Serialize)]
pub struct Outcome {
    pub key: ItemKey,
    /// Where its label stands.
    pub place: String,
    pub sample: Option<String>,
    pub label: Label,
    pub category: Category,
    pub priority: Priority,
    pub status: Status,
    /// Flagged, closed or called already answered.
    pub resolved: bool,
    pub has_replies: bool,
    pub is_bot: bool,
    pub cluster: Option<i64>,
    /// For comparing another method on the same items.
    #[serde(skip)]
    pub text: String,
}

impl Outcome {
    pub(super) fn new(item: &Item, place: String, label: Label, sample: Option<String>) -> Self {
        Self {
            key: item.key.clone(),
            place,
            sample,
            label,
            category: item.category,
            priority: item.priority,
            status: item.status,
            resolved: item.possibly_resolved
                || item.status == Status::Resolved
                || item.category == Category::AlreadyAnswered,
            has_replies: item.reply_count > 0,
            is_bot: item.is_bot,
            cluster: item.cluster,
            text: item.plain_text.clone(),
        }
    }

    /// The label's class and the verdict's, where the labels use `classes`.
    fn classes(&self, classes: &BTreeSet<Class>) -> Option<(Class, Class)> {
        let (labelled, judged) = (self.label.category?, Class::Is(self.category));
        let judged = match (self.category, self.label.resolved) {
            _ if classes.contains(&judged) => judged,
            // Labels that keep the thread apart spell this category as a request that is resolved.
            (Category::AlreadyAnswered, Some(true)) if labelled.is_request() => labelled,
            _ if classes.contains(&Class::Other) => Class::Other,
            (Category::AlreadyAnswered, None) => Class::Is(Category::Question),
            _ => judged,
        };
        Some((labelled, judged))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Share {
    pub count: u32,
    pub of: u32,
    /// None out of nothing.
    pub share: Option<f64>,
}

impl Share {
    fn new(count: u32, of: u32) -> Self {
        Self { count, of, share: (of > 0).then(|| f64::from(count) / f64::from(of)) }
    }

    fn among(answers: impl Iterator<Item = bool>) -> Self {
        let (count, of) = answers.fold((0, 0), |(count, of), is| (count + u32::from(is), of + 1));
        Self::new(count, of)
    }
}

/// Of one yes-or-no judgement.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Tally {
    pub precision: Share,
    pub recall: Share,
    pub f1: Option<f64>,
}

impl Tally {
    /// From what was labelled and what was judged.
    fn new(answers: impl Iterator<Item = (bool, bool)> + Clone) -> Self {
        let precision = Share::among(answers.clone().filter(|it| it.1).map(|it| it.0));
        let recall = Share::among(answers.filter(|it| it.0).map(|it| it.1));
        Self { precision, recall, f1: Share::new(2 * recall.count, precision.of + recall.of).share }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Categories {
    pub accuracy: Share,
    /// Over the classes that the labels use.
    pub macro_f1: f64,
    /// Its 95% bootstrap interval.
    pub macro_f1_interval: [f64; 2],
    pub classes: BTreeMap<Class, Tally>,
    /// By label, then by verdict.
    pub confusion: BTreeMap<Class, BTreeMap<Class, u32>>,
}

impl Categories {
    /// From each item's label and verdict. None with no items.
    pub fn new(pairs: &[(Class, Class)]) -> Option<Self> {
        if pairs.is_empty() {
            return None;
        }
        let classes = tallies(pairs);
        let columns = pairs.iter().flat_map(|(labelled, judged)| [(*labelled, 0), (*judged, 0)]);
        let (columns, mut confusion) = (BTreeMap::from_iter(columns), BTreeMap::new());
        for (labelled, judged) in pairs {
            let row = confusion.entry(*labelled).or_insert_with(|| columns.clone());
            *row.entry(*judged).or_default() += 1;
        }
        Some(Self {
            accuracy: Share::among(pairs.iter().map(|(labelled, judged)| labelled == judged)),
            macro_f1: macro_f1(&classes),
            macro_f1_interval: interval(pairs),
            classes,
            confusion,
        })
    }
}

fn tallies(pairs: &[(Class, Class)]) -> BTreeMap<Class, Tally> {
    let mut tallies = BTreeMap::new();
    for &(class, _) in pairs {
        let answers = pairs.iter().map(|it| (it.0 == class, it.1 == class));
        tallies.entry(class).or_insert_with(|| Tally::new(answers));
    }
    tallies
}

fn macro_f1(classes: &BTreeMap<Class, Tally>) -> f64 {
    classes.values().filter_map(|tally| tally.f1).sum::<f64>() / classes.len() as f64
}

fn interval(pairs: &[(Class, Class)]) -> [f64; 2] {
    // Sorted and drawn by a fixed sequence, so that the same labels always give the same figures.
    let (mut pairs, mut state) = (pairs.to_vec(), 1_u64);
    pairs.sort();
    let mut draw = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        pairs[(state >> 33) as usize % pairs.len()]
    };
    let resample = |_| macro_f1(&tallies(&pairs.iter().map(|_| draw()).collect::<Vec<_>>()));
    let mut scores: Vec<f64> = (0..RESAMPLES).map(resample).collect();
    scores.sort_by(f64::total_cmp);
    [scores[RESAMPLES / 40], scores[RESAMPLES - 1 - RESAMPLES / 40]]
}

#[derive(Debug, Clone, Serialize)]
pub struct Priorities {
    pub exact: Share,
    pub within_one: Share,
    /// What always giving the commonest label would get exactly.
    pub commonest: Share,
    /// p0 or p1.
    pub urgent: Tally,
}

#[derive(Debug, Clone, Serialize)]
pub struct Threads {
    pub resolved: Tally,
    /// What calling every thread that has a reply resolved would get.
    pub any_reply: Tally,
}

/// What got the status `noise`.
#[derive(Debug, Clone, Serialize)]
pub struct Hidden {
    pub requests: Share,
    pub noise: Share,
}

/// Each part is none or empty where the labels say nothing of it.
#[derive(Debug, Clone, Serialize)]
pub struct Scores {
    pub category: Option<Categories>,
    /// The messages by people where bots wrote others, and each `sample` of several.
    pub subsets: BTreeMap<String, Categories>,
    pub hidden: Option<Hidden>,
    pub priority: Option<Priorities>,
    pub threads: Option<Threads>,
    /// By the kind of pair. Lists of repeats are seldom complete, so there is no precision.
    pub repeats: BTreeMap<String, Repeats>,
    /// The most labelled items that share a cluster; 0 where none do.
    pub largest_cluster: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct Repeats {
    /// The pairs that are in one cluster.
    pub joined: Share,
    /// The pairs of which one or both were judged noise, which joins a cluster only as a follow-up.
    pub with_noise: u32,
}

impl Scores {
    /// `classes` are those of all the labels, scored or not.
    pub(super) fn new(
        outcomes: &[Outcome],
        classes: &BTreeSet<Class>,
        pairs: &BTreeMap<String, Vec<[&Item; 2]>>,
    ) -> Self {
        let categories = |fits: &dyn Fn(&Outcome) -> bool| {
            let fitting = outcomes.iter().filter(|it| fits(it));
            Categories::new(&fitting.filter_map(|it| it.classes(classes)).collect::<Vec<_>>())
        };
        let category = categories(&|_| true);
        let samples = BTreeSet::from_iter(outcomes.iter().filter_map(|it| it.sample.as_ref()));
        let samples = samples.into_iter().map(|sample| {
            (format!("sample {sample}"), categories(&|it| it.sample.as_ref() == Some(sample)))
        });
        let subsets = samples.chain([("by people".into(), categories(&|it| !it.is_bot))]);
        let all = category.as_ref().map(|all| all.accuracy.of);
        let subsets = subsets.filter_map(|(name, subset)| Some((name, subset?)));
        let hidden = |fits: fn(Class) -> bool| {
            let fitting = outcomes.iter().filter(|it| it.label.category.is_some_and(fits));
            Share::among(fitting.map(|it| it.status == Status::Noise))
        };
        let mut clusters: Vec<i64> = outcomes.iter().filter_map(|it| it.cluster).collect();
        clusters.sort_unstable();
        let sizes = clusters.chunk_by(i64::eq).map(<[_]>::len).filter(|size| *size > 1);
        Self {
            largest_cluster: sizes.max().unwrap_or(0),
            subsets: subsets.filter(|(_, subset)| Some(subset.accuracy.of) != all).collect(),
            hidden: all.map(|_| Hidden {
                requests: hidden(Class::is_request),
                noise: hidden(|class| class == Class::NOISE),
            }),
            category,
            priority: priorities(outcomes),
            threads: threads(outcomes),
            repeats: pairs.iter().map(|(kind, pairs)| (kind.clone(), repeats(pairs))).collect(),
        }
    }
}

fn priorities(outcomes: &[Outcome]) -> Option<Priorities> {
    let pairs = outcomes.iter().filter_map(|it| Some((it.label.priority?, it.priority)));
    let within =
        |steps| Share::among(pairs.clone().map(|(a, b)| (a as u8).abs_diff(b as u8) <= steps));
    let shares = Priority::ALL.iter().map(|one| Share::among(pairs.clone().map(|it| it.0 == *one)));
    Some(Priorities {
        commonest: shares.max_by_key(|share| share.count).filter(|share| share.of > 0)?,
        exact: within(0),
        within_one: within(1),
        urgent: Tally::new(pairs.clone().map(|(a, b)| (a <= Priority::P1, b <= Priority::P1))),
    })
}

fn threads(outcomes: &[Outcome]) -> Option<Threads> {
    // Noise has nothing to resolve.
    let requests = outcomes.iter().filter(|it| it.label.category != Some(Class::NOISE));
    let labelled = requests.filter_map(|it| Some((it.label.resolved?, it)));
    labelled.clone().next().map(|_| Threads {
        resolved: Tally::new(labelled.clone().map(|(is, it)| (is, it.resolved))),
        any_reply: Tally::new(labelled.clone().map(|(is, it)| (is, it.has_replies))),
    })
}

fn repeats(pairs: &[[&Item; 2]]) -> Repeats {
    let has_noise = |pair: &[&Item; 2]| pair.iter().any(|it| it.category == Category::Noise);
    Repeats {
        joined: Share::among(
            pairs.iter().map(|[a, b]| a.cluster.is_some() && a.cluster == b.cluster),
        ),
        with_noise: Share::among(pairs.iter().map(has_noise)).count,
    }
}

#[cfg(test)]
mod tests {
    use Category::*;

    use super::*;

    fn outcome(labelled: Class, resolved: Option<bool>, category: Category) -> Outcome {
        Outcome {
            key: "C1:1.0".parse().unwrap(),
            place: String::new(),
            sample: None,
            label: Label { category: Some(labelled), priority: None, resolved },
            category,
            priority: Priority::P3,
            status: if category == Noise { Status::Noise } else { Status::Triaged },
            resolved: category == AlreadyAnswered,
            has_replies: true,
            is_bot: false,
            cluster: None,
            text: String::new(),
        }
    }

    fn score(outcomes: &[Outcome]) -> Scores {
        let classes = outcomes.iter().filter_map(|it| it.label.category).collect();
        Scores::new(outcomes, &classes, &BTreeMap::new())
    }

    #[test]
    fn a_class_that_no_label_uses_costs_recall_and_is_not_averaged() {
        let (bug, question) = (Class::Is(BugReport), Class::Is(Question));
        let pairs = [(bug, BugReport), (bug, BugReport), (bug, Noise), (question, BugReport)];
        let scores = score(&pairs.map(|(labelled, judged)| outcome(labelled, None, judged)));
        let category = scores.category.unwrap();
        assert_eq!(category.accuracy, Share::new(2, 4));
        assert_eq!(category.classes[&question].precision.share, None);
        // The bugs' F1 is 2/3 and the questions' 0.
        assert!((category.macro_f1 - 1.0 / 3.0).abs() < 1e-9);
        assert_eq!(category.confusion[&bug][&Class::NOISE], 1);
        assert_eq!(scores.hidden.unwrap().requests, Share::new(1, 4));
    }

    #[test]
    fn already_answered_is_right_only_for_a_request_that_is_resolved() {
        let labels = [(BugReport, true), (Question, false), (Noise, true)];
        let scores = score(
            &labels.map(|(it, resolved)| outcome(Class::Is(it), Some(resolved), AlreadyAnswered)),
        );
        assert_eq!(scores.category.unwrap().accuracy, Share::new(1, 3));
        assert_eq!(scores.threads.unwrap().resolved.precision, Share::new(1, 2));
    }

    #[test]
    fn other_stands_for_every_category_that_the_labels_do_not_name() {
        let bug = Class::Is(BugReport);
        let pairs =
            [(bug, BugReport), (Class::Other, Noise), (Class::Other, Question), (bug, Question)];
        let scores = score(&pairs.map(|(labelled, judged)| outcome(labelled, None, judged)));
        assert_eq!(scores.category.unwrap().accuracy, Share::new(3, 4));
        assert_eq!(scores.hidden.unwrap().requests, Share::new(0, 2));
    }
}
