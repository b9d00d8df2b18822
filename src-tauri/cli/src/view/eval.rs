//! An evaluation's figures.

use radar_core::eval::{Categories, Report, Share, Tally};

use super::crew::usage;
use super::{count, one_line};

pub fn eval(report: &Report) -> String {
    let (counts, scores, effort) = (&report.labels, &report.scores, &report.effort);
    let judge = match report.judge {
        "builtin" => match report.encoder {
            Some(kind) => format!("Built-in triage with the {kind} encoder"),
            None => "Built-in triage".into(),
        },
        runtime => {
            let models = effort.models.iter().map(|model| format!(", {}", one_line(model)));
            format!("The {runtime} runtime{}", models.collect::<String>())
        }
    };
    let mut lines =
        vec![format!("{judge}: {} of {} scored", counts.scored, count(counts.rows, "label"))];
    for (number, why) in [
        (counts.not_found.len(), "not found in the archive"),
        (counts.unjudged.len(), "left unjudged by the model"),
        (counts.withheld, "in channels that are never sent to a model"),
        (counts.beyond_limit, "beyond --limit"),
        (counts.learned, "learned from"),
        (counts.repeated, "repeated"),
        (counts.blank, "not filled in"),
    ] {
        lines.extend((number > 0).then(|| format!("{number:>8} {why}")));
    }
    if let Some(category) = &scores.category {
        lines.push(format!("\nCategory: {}", headline(category)));
        for (name, subset) in &scores.subsets {
            lines.push(format!("  {}: {}", one_line(name), headline(subset)));
        }
        lines.extend(table(category));
    }
    if let Some(hidden) = &scores.hidden {
        lines.push("\nGiven the status noise".into());
        let parts = [("real requests", hidden.requests), ("noise", hidden.noise)];
        lines.extend(
            parts.iter().filter(|it| it.1.of > 0).map(|(name, it)| figure(name, &share(*it))),
        );
    }
    if let Some(priority) = &scores.priority {
        lines.push("\nPriority".into());
        lines.push(figure("exact", &share(priority.exact)));
        lines.push(figure("within one", &share(priority.within_one)));
        lines.push(figure("p0 or p1", &tally(&priority.urgent)));
        lines.push(figure(
            "baseline",
            &format!("{} exact, by the commonest label", share(priority.commonest)),
        ));
    }
    if let Some(threads) = &scores.threads {
        lines.push("\nResolved threads, noise left out".into());
        lines.push(figure("resolved", &tally(&threads.resolved)));
        lines.push(figure("baseline", &format!("{}, by any reply", tally(&threads.any_reply))));
    }
    if !scores.repeats.is_empty() {
        lines.push("\nPairs in one cluster".into());
    }
    for (kind, repeats) in &scores.repeats {
        let (joined, noise) = (share(repeats.joined), repeats.with_noise);
        lines.push(figure(
            &one_line(kind),
            &format!("{joined}; {noise} with a message judged noise"),
        ));
    }
    if scores.largest_cluster > 0 {
        lines.push(format!(
            "\nThe largest cluster has {} of the labelled items.",
            scores.largest_cluster
        ));
    }
    lines.push(format!("\nReading and built-in triage took {:.1} s.", report.import_seconds));
    if effort.runs > 0 {
        let (runs, usage) = (count(effort.runs, "run"), usage(&effort.usage));
        lines.push(format!("{runs} took {:.1} s: {usage}.", report.model_seconds));
    }
    lines.join("\n")
}

fn headline(category: &Categories) -> String {
    let Categories { accuracy, macro_f1, macro_f1_interval: [low, high], .. } = category;
    format!("macro-F1 {macro_f1:.2} ({low:.2} to {high:.2}), accuracy {}", share(*accuracy))
}

/// A row for each label: its figures, then how often it got each verdict.
fn table(category: &Categories) -> Vec<String> {
    let columns = category.confusion.values().take(1).flat_map(|row| row.keys());
    let columns: String = columns.map(|class| format!("  {}", class.as_str())).collect();
    let mut lines =
        vec![format!("\n  {:<16} precision recall    F1  judged:{columns}", "labelled")];
    for ((class, tally), row) in category.classes.iter().zip(category.confusion.values()) {
        let cell = |(judged, count): (&radar_core::eval::Class, &u32)| {
            format!("  {count:>width$}", width = judged.as_str().len())
        };
        let [precision, recall, f1] =
            [tally.precision.share, tally.recall.share, tally.f1].map(ratio);
        let (name, cells) = (class.as_str(), row.iter().map(cell).collect::<String>());
        lines.push(format!("  {name:<16} {precision:>9} {recall:>6} {f1:>5}         {cells}"));
    }
    lines
}

fn figure(name: &str, text: &str) -> String {
    format!("  {name:<16} {text}")
}

fn tally(tally: &Tally) -> String {
    format!("precision {}, recall {}", share(tally.precision), share(tally.recall))
}

fn share(share: Share) -> String {
    format!("{} ({} of {})", ratio(share.share), share.count, share.of)
}

fn ratio(ratio: Option<f64>) -> String {
    ratio.map_or("-".into(), |ratio| format!("{ratio:.2}"))
}
