//! The `scored` matcher, and the words that two texts share.

use super::expression::Expression;
use super::fields::{Field, Read};
use super::matchers::Fit;
use super::{Hints, Question};
use crate::error::Result;

pub(super) struct Scored {
    question: usize,
    words: Words,
    /// Each counts once if any of its expressions is found.
    signs: [(Vec<Expression>, f64); 3],
    words_weight: f64,
    meaning_weight: f64,
    unsure: std::ops::Range<f64>,
    hit_from: f64,
}

impl Scored {
    pub fn read(field: &Field, question: &str, index: usize) -> Read<Self> {
        let heuristics = field.get("heuristics").with(&["keywords", "phrases", "patterns"])?;
        let weights = field.get("scoring").with(&[
            "semanticSimilarityWeight",
            "questionSimilarityWeight",
            "keywordWeight",
            "phraseWeight",
            "patternWeight",
        ])?;
        let limits = thresholds(field)?;
        let hit_from = limits.get("relatedFrom").share(0.72)?;
        let unsure_from =
            limits.get("ambiguousFrom").share(limits.get("unrelatedBelow").share(0.6)?)?;
        let terms = |name| Expression::of_terms(&heuristics.get(name), true).map(Vec::from_iter);
        let patterns = heuristics.get("patterns").list();
        let patterns = patterns.iter().map(|it| Expression::read(it, None)).collect::<Read<_>>()?;
        Ok(Self {
            question: index,
            words: Words::of(question),
            signs: [
                (terms("keywords")?, weights.get("keywordWeight").share(0.45)?),
                (terms("phrases")?, weights.get("phraseWeight").share(0.3)?),
                (patterns, weights.get("patternWeight").share(0.1)?),
            ],
            words_weight: weights.get("questionSimilarityWeight").share(0.15)?,
            meaning_weight: weights.get("semanticSimilarityWeight").share(1.0)?,
            unsure: unsure_from..limits.get("ambiguousBelow").share(hit_from)?,
            hit_from,
        })
    }

    pub fn weighs_meaning(&self) -> bool {
        self.meaning_weight > 0.0
    }

    pub fn fit(&self, text: &str, questions: &[Question], hints: &Hints) -> Result<Fit> {
        if let Some((_, answer)) = hints.answers.iter().find(|(it, _)| *it == self.question) {
            return Ok(if *answer { Fit::Yes } else { Fit::No });
        }
        // Sums such as 0.45 + 0.15 must reach the threshold that they spell.
        let mut score = 1e-9;
        for (expressions, weight) in &self.signs {
            for expression in expressions {
                if expression.is_in(text)? {
                    score += weight;
                    break;
                }
            }
        }
        if let Some((own, asked)) =
            hints.meaning.as_ref().zip(questions[self.question].meaning.as_ref())
        {
            score += self.meaning_weight * f64::from(own.nearness(asked).max(0.0));
        }
        // Splitting a text into words is the dear part, and mostly cannot change the outcome.
        if score < self.hit_from
            && score + self.words_weight >= self.unsure.start.min(self.hit_from)
        {
            score += self.words_weight * self.words.shared_with(&Words::of(text));
        }
        Ok(match score.min(1.0) {
            score if score >= self.hit_from => Fit::Yes,
            score if self.unsure.contains(&score) => Fit::Unsure(self.question),
            _ => Fit::No,
        })
    }
}

pub(super) fn thresholds<'a>(holder: &Field<'a>) -> Read<Field<'a>> {
    holder.get("thresholds").with(&[
        "unrelatedBelow",
        "ambiguousFrom",
        "ambiguousBelow",
        "relatedFrom",
    ])
}

/// Those of three letters or more, in order and each once.
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn of(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut words =
            Vec::from_iter(words.filter(|it| it.chars().nth(2).is_some()).map(str::to_lowercase));
        words.sort_unstable();
        words.dedup();
        Self(words)
    }

    /// As a share of the longer text's.
    pub fn shared_with(&self, other: &Self) -> f64 {
        let shared = self.0.iter().filter(|word| other.0.binary_search(word).is_ok()).count();
        shared as f64 / self.0.len().max(other.0.len()).max(1) as f64
    }
}
