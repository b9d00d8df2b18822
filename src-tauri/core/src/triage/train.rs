//! Fits the compiled-in weights to the examples. Nothing here runs in the app.

use std::collections::BTreeMap;
use std::path::Path;

use super::features::{self, SEED, fixed_rows, hash};
use super::head::{self, Head};
use super::model::Row;
use super::reading::Reading;
use super::regression::{Example, Inputs, Scores, fit, only};
use crate::home::disk_error;
use crate::meaning::{DIMENSIONS, unit};
use crate::mrkdwn::Names;
use crate::{Code, Error, Result};

/// In the order of the model's categories. `#bot bug` and so on head the posts of bots.
const HEADINGS: [&str; 4] = ["bug", "feature", "question", "noise"];

/// The inverse strength of the L2 penalty.
const C_OF_WORDS: f32 = 3.0;
const C_OF_MEANING: f32 = 2.0;
const PASSES: u64 = 40;

/// All of the files in a folder of examples, as one text.
pub fn examples(folder: &Path) -> Result<String> {
    let read = || -> std::io::Result<String> {
        let files = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
        let mut files = files.collect::<std::io::Result<Vec<_>>>()?;
        files.sort();
        files.iter().map(|file| Ok(std::fs::read_to_string(file)? + "\n")).collect()
    };
    read().map_err(|error| disk_error(folder, &error))
}

/// The contents of `triage/words.bin`.
pub fn train(examples: &str) -> Result<Vec<u8>> {
    let examples = read(examples)?;
    let terms = vocabulary(&examples);
    let known: BTreeMap<u32, (usize, f32)> =
        terms.iter().zip(fixed_rows()..).map(|((term, idf), row)| (*term, (row, *idf))).collect();
    let inputs = examples.iter().map(|(_, it)| {
        features::inputs(it.subject(), &it.terms, it.is_bots(), |term| known.get(&term).copied())
    });
    let weights = balanced(&examples, inputs.collect(), fixed_rows() + terms.len(), C_OF_WORDS);

    let mut bytes = Vec::new();
    let terms = std::iter::repeat_n((0, 0.0), fixed_rows()).chain(terms);
    terms
        .zip(weights)
        .for_each(|((term, idf), weights)| Row { term, idf, weights }.write(&mut bytes));
    Ok(bytes)
}

/// The contents of an encoder's file in `triage`.
pub fn train_head(
    examples: &str,
    encode: impl FnOnce(&[String]) -> Result<Vec<[f32; DIMENSIONS]>>,
) -> Result<Vec<u8>> {
    let examples = read(examples)?;
    let vectors = encode(&examples.iter().map(|(_, it)| it.subject().into()).collect::<Vec<_>>())?;
    let mut average = [0.0; DIMENSIONS];
    for vector in vectors.iter().map(unit) {
        (0..DIMENSIONS).for_each(|at| average[at] += vector[at] / vectors.len() as f32);
    }
    let inputs = vectors.iter().map(|vector| head::inputs(&head::apart_from(&average, vector)));
    let weights = balanced(&examples, inputs.collect(), 1 + DIMENSIONS, C_OF_MEANING);
    Ok(Head::write(fingerprint(&examples), &average, &weights))
}

fn read(text: &str) -> Result<Vec<(usize, Reading)>> {
    let mut examples = Vec::new();
    let (mut label, mut is_bot) = (None, false);
    for line in text.lines().map(|line| line.trim_start_matches('\u{feff}').trim()) {
        if line.is_empty() || line.starts_with("//") {
            continue;
        }
        let heading = line.strip_prefix('#').map(str::to_lowercase).unwrap_or_default();
        let kind = heading.trim_start_matches("bot ");
        if !kind.is_empty() && !kind.contains(' ') {
            (label, is_bot) = (HEADINGS.iter().position(|it| *it == kind), kind != heading);
            continue;
        }
        let label = label.ok_or_else(|| {
            Error::new(
                Code::BadRequest,
                format!("The example \"{line}\" stands under no known heading."),
                format!("Put it under one of #{}.", HEADINGS.join(", #")),
            )
        })?;
        examples.push((label, Reading::of(&line.replace("\\n", "\n"), is_bot, &Names::new())));
    }
    Ok(examples)
}

/// The terms that two examples or more have, each with its inverse document frequency.
fn vocabulary(examples: &[(usize, Reading)]) -> Vec<(u32, f32)> {
    let mut counts = BTreeMap::<u32, f32>::new();
    for (term, _) in examples.iter().flat_map(|(_, reading)| reading.terms.distinct()) {
        *counts.entry(term).or_default() += 1.0;
    }
    let idf = |count: f32| ((1.0 + examples.len() as f32) / (1.0 + count)).ln() + 1.0;
    counts.into_iter().filter(|it| it.1 >= 2.0).map(|(term, count)| (term, idf(count))).collect()
}

/// Fits with all categories weighted equally.
fn balanced(
    examples: &[(usize, Reading)],
    inputs: Vec<Inputs>,
    rows: usize,
    c: f32,
) -> Vec<Scores> {
    let mut sizes = [0.0_f32; 4];
    examples.iter().for_each(|(label, _)| sizes[*label] += 1.0);
    let weighted = examples.iter().zip(&inputs).map(|((label, _), inputs)| Example {
        inputs,
        start: [0.0; 4],
        target: only(*label, 1.0),
        cost: c * examples.len() as f32 / (4.0 * sizes[*label]),
    });
    fit(&weighted.collect::<Vec<_>>(), rows, PASSES)
}

/// Tells stale weights without running the encoder.
fn fingerprint(examples: &[(usize, Reading)]) -> u32 {
    examples.iter().fold(SEED, |sum, (label, reading)| {
        hash(hash(sum, &[*label as u8]), reading.subject().as_bytes())
    })
}

#[cfg(test)]
mod tests {
    use super::super::model::WEIGHTS;
    use super::*;
    use crate::meaning::EncoderKind;

    #[test]
    fn the_committed_weights_match_the_examples_and_features() {
        const STALE: &str = "stale weights: run `cargo xtask train`";
        let text =
            examples(&Path::new(env!("CARGO_MANIFEST_DIR")).join("triage/examples")).unwrap();
        let fresh = train(&text).unwrap();
        assert_eq!(fresh.len(), WEIGHTS.len(), "{STALE}");
        for (fresh, committed) in fresh.as_chunks().0.iter().zip(WEIGHTS.as_chunks().0) {
            let (fresh, committed) = (Row::read(fresh), Row::read(committed));
            // `exp` and `ln` may round differently on another platform.
            let is_close = |(a, b): (&f32, f32)| (a - b).abs() <= Row::STEP;
            assert_eq!(fresh.term, committed.term, "{STALE}");
            assert!(fresh.weights.iter().zip(committed.weights).all(is_close), "{STALE}");
        }
        let fingerprint = fingerprint(&read(&text).unwrap());
        for kind in EncoderKind::ALL {
            assert_eq!(Head::of(*kind).examples(), fingerprint, "{kind}: {STALE}");
        }
    }

    #[test]
    fn a_misspelt_heading_is_refused_with_its_example() {
        let error = train("#bug\nIt crashes\n#bugs\nIt hangs").unwrap_err();
        assert!(error.to_string().contains("It hangs"), "{error}");
    }
}
