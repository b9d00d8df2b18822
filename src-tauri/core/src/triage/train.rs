//! Fits the model to the examples. Nothing here runs in the app.

use std::collections::{BTreeMap, BTreeSet};

use super::features::{Features, fixed_rows};
use super::model::{Row, Scores, predict};
use super::prose::{self, Quotes};
use crate::mrkdwn::Names;
use crate::{Code, Error, Result};

/// In the order of the model's categories.
const HEADINGS: [&str; 4] = ["#bug", "#feature", "#question", "#noise"];

/// The inverse strength of the L2 penalty.
const C: f32 = 10.0;
const PASSES: usize = 60;

/// The contents of `triage/weights.bin` for those of `triage/examples.txt`.
pub fn train(examples: &str) -> Result<Vec<u8>> {
    let examples = read(examples)?;
    let mut rows = vocabulary(&examples);
    let known: BTreeMap<u32, (usize, f32)> = rows
        .iter()
        .enumerate()
        .skip(fixed_rows())
        .map(|(at, row)| (row.term, (at, row.idf)))
        .collect();
    let inputs = |features: &Features| features.inputs(|term| known.get(&term).copied());
    let examples: Vec<_> =
        examples.iter().map(|(label, features)| (*label, inputs(features))).collect();
    fit(&examples, &mut rows);

    let mut bytes = Vec::new();
    rows.iter().for_each(|row| row.write(&mut bytes));
    Ok(bytes)
}

fn read(text: &str) -> Result<Vec<(usize, Features)>> {
    let mut examples = Vec::new();
    let mut label = None;
    for (line, number) in text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with("//") {
            continue;
        }
        if line.starts_with('#') && !line.contains(' ') {
            label = HEADINGS.iter().position(|heading| heading.eq_ignore_ascii_case(line));
            continue;
        }
        let label = label.ok_or_else(|| {
            Error::new(
                Code::BadRequest,
                format!("The example on line {number} stands under no known heading."),
                format!("Put it under one of {}.", HEADINGS.join(", ")),
            )
        })?;
        let nodes = prose::nodes(&line.replace("\\n", "\n"), &Names::new());
        examples.push((label, Features::of(&prose::prose(&nodes, Quotes::Keep))));
    }
    Ok(examples)
}

/// Rows with no weights yet, for the terms that two examples or more have.
fn vocabulary(examples: &[(usize, Features)]) -> Vec<Row> {
    let mut counts = BTreeMap::<u32, f32>::new();
    for (_, features) in examples {
        let terms: BTreeSet<_> =
            features.word_terms.iter().chain(&features.character_terms).collect();
        terms.into_iter().for_each(|term| *counts.entry(*term).or_default() += 1.0);
    }
    let idf = |count: f32| ((1.0 + examples.len() as f32) / (1.0 + count)).ln() + 1.0;
    let terms = counts.into_iter().filter(|(_, count)| *count >= 2.0);
    std::iter::repeat_n((0, 0.0), fixed_rows())
        .chain(terms.map(|(term, count)| (term, idf(count))))
        .map(|(term, idf)| Row { term, idf, weights: [0.0; 4] })
        .collect()
}

/// Dual coordinate ascent, with classes weighted equally. At the optimum the weights are the sum
/// of the examples, each times its cost and its error; every step moves one example toward that.
fn fit(examples: &[(usize, Vec<(usize, f32)>)], rows: &mut [Row]) {
    let mut sizes = [0.0_f32; 4];
    examples.iter().for_each(|(label, _)| sizes[*label] += 1.0);
    let mut shares: Vec<Scores> = vec![[0.0; 4]; examples.len()];
    let mut order: Vec<usize> = (0..examples.len()).collect();
    for pass in 0..PASSES {
        // A fixed shuffle: the file is sorted by class, which would slow the descent.
        let odd = (2 * pass as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        order.sort_by_key(|index| (*index as u64 + 1).wrapping_mul(odd));
        for &index in &order {
            let (label, inputs) = &examples[index];
            let cost = C * examples.len() as f32 / (4.0 * sizes[*label]);
            let square: f32 = inputs.iter().map(|(_, value)| value * value).sum();
            let rate = 1.0 / (1.0 + cost * square / 2.0);
            let chances = predict(inputs, |row| rows[row].weights);
            for (class, share) in shares[index].iter_mut().enumerate() {
                let step = rate * (cost * (f32::from(class == *label) - chances[class]) - *share);
                *share += step;
                for &(row, value) in inputs {
                    rows[row].weights[class] += step * value;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::model::WEIGHTS;
    use super::*;

    #[test]
    fn the_committed_weights_match_the_examples_and_features() {
        const STALE: &str = "stale weights: run `cargo run --example train-triage`";
        let fresh = train(include_str!("../../triage/examples.txt")).unwrap();
        assert_eq!(fresh.len(), WEIGHTS.len(), "{STALE}");
        for (fresh, committed) in fresh.as_chunks().0.iter().zip(WEIGHTS.as_chunks().0) {
            let (fresh, committed) = (Row::read(fresh), Row::read(committed));
            // `exp` and `ln` may round differently on another platform.
            let is_close = |(a, b): (&f32, f32)| (a - b).abs() <= Row::STEP;
            assert_eq!(fresh.term, committed.term, "{STALE}");
            assert!(fresh.weights.iter().zip(committed.weights).all(is_close), "{STALE}");
        }
    }

    #[test]
    fn a_misspelt_heading_is_refused_with_its_line() {
        let error = train("#bug\nIt crashes\n#bugs\nIt hangs").unwrap_err();
        assert!(error.to_string().contains("line 4"), "{error}");
    }
}
