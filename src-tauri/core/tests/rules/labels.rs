//! Verdicts and "possibly resolved" against labelled messages.

use std::path::Path;
use std::sync::LazyLock;

use radar_core::item::{Category, Priority};
use radar_core::mrkdwn::{Names, escape, plain};
use radar_core::triage::{judge, standing};
use regex::RegexSet;
use serde_json::Value;

use crate::data::{self, Archive};

const REQUESTS: [&str; 3] = ["bug", "feature", "question"];

fn label(category: Category) -> &'static str {
    match category {
        Category::BugReport => "bug",
        Category::FeatureRequest => "feature",
        Category::Question | Category::AlreadyAnswered => "question",
        Category::Noise => "noise",
    }
}

/// The baseline: the first list of keywords that matches.
fn by_keywords(text: &str) -> &'static str {
    static LISTS: LazyLock<RegexSet> = LazyLock::new(|| {
        RegexSet::new([
            r"(?i-u)\b(?:bug|errors?|crash\w*|broken|fail\w*|regression|exception|not working|doesn't work)\b",
            r"(?i-u)\b(?:feature|wish\w*|idea|propos\w*|suggest\w*|would be (?:nice|great|cool|good)|any plans|please add)\b",
            r"(?i-u)\?|\b(?:how|anyone|help)\b",
        ])
        .unwrap()
    });
    LISTS.matches(&plain(text, &Names::new())).iter().next().map_or("noise", |list| REQUESTS[list])
}

/// Counts for one yes-or-no judgement.
#[derive(Default)]
struct Tally {
    right: u32,
    claimed: u32,
    labelled: u32,
}

impl Tally {
    fn add(&mut self, claimed: bool, labelled: bool) {
        self.right += u32::from(claimed && labelled);
        self.claimed += u32::from(claimed);
        self.labelled += u32::from(labelled);
    }

    fn precision(&self) -> f64 {
        f64::from(self.right) / f64::from(self.claimed)
    }

    fn recall(&self) -> f64 {
        f64::from(self.right) / f64::from(self.labelled)
    }

    fn f1(&self) -> f64 {
        f64::from(2 * self.right) / f64::from(self.claimed + self.labelled)
    }

    fn print(&self, name: &str) {
        let Self { right, claimed, labelled } = self;
        println!(
            "  {name}: {right} right of {claimed} claimed, {labelled} labelled, F1 {:.2}",
            self.f1()
        );
    }
}

/// `pairs` are the verdict's category and the label's.
fn macro_f1(pairs: &[(&str, &str)], classes: &[&str]) -> f64 {
    let f1 = |class: &&str| {
        let mut tally = Tally::default();
        pairs.iter().for_each(|(claimed, labelled)| tally.add(claimed == class, labelled == class));
        tally.print(class);
        tally.f1()
    };
    let mean = classes.iter().map(f1).sum::<f64>() / classes.len() as f64;
    println!("  macro-F1 {mean:.3}");
    mean
}

struct Scores {
    macro_f1: f64,
    hidden: Tally,
    resolved: Tally,
}

fn score(folder: &Path, set: &str) -> Scores {
    let archive = Archive::read(&folder.join(format!("{set}-export")));
    let rows = data::json_lines(&folder.join(format!("{set}-labels.jsonl")));
    let [mut pairs, mut by_people, mut baseline] = <[Vec<_>; 3]>::default();
    let [mut hidden, mut urgent, mut resolved, mut replied] = <[Tally; 4]>::default();
    for row in &rows {
        let thread = archive.thread(row);
        let verdict = judge(thread[0].text, thread[0].is_bot, &Names::new());
        let labelled = row["category"].as_str().unwrap();
        pairs.push((label(verdict.category), labelled));
        baseline.push((by_keywords(thread[0].text), labelled));
        if !thread[0].is_bot {
            by_people.push((label(verdict.category), labelled));
        }
        hidden.add(verdict.surely_noise, labelled == "noise");
        urgent.add(verdict.priority <= Priority::P1, row["priority"].as_str() <= Some("p1"));
        if labelled != "noise" && thread.len() > 1 {
            let flag = standing(&thread[0], &thread[1..], verdict.category).possibly_resolved;
            resolved.add(flag.is_some(), row["thread"] == "resolved");
            replied.add(true, row["thread"] == "resolved");
        }
    }
    let classes = ["bug", "feature", "question", "noise"];
    println!("{set}, by keywords");
    macro_f1(&baseline, &classes);
    println!("{set}, {} messages by people", by_people.len());
    macro_f1(&by_people, &classes);
    println!("{set}, all {} messages", pairs.len());
    let macro_f1 = macro_f1(&pairs, &classes);
    hidden.print("surely noise");
    urgent.print("p0 or p1");
    resolved.print("possibly resolved");
    replied.print("resolved, if any reply counted");
    Scores { macro_f1, hidden, resolved }
}

#[test]
fn labelled_slack_messages_score_above_the_floors() {
    let Some(folder) = data::folder() else { return };
    let [dev, extra] = ["dev", "dev-extra"].map(|set| score(&folder, set));
    assert!(dev.macro_f1 > 0.65);
    assert!(dev.hidden.precision() > 0.93 && dev.hidden.recall() > 0.4);
    assert!(dev.resolved.precision() > 0.7 && dev.resolved.recall() > 0.25);
    assert!(extra.macro_f1 > 0.5);
}

#[test]
fn issues_labelled_by_their_projects_score_above_keywords() {
    let Some(folder) = data::folder() else { return };
    let rows = data::json_lines(&folder.join("public-sets/nlbse2024-test.jsonl"));
    let text = |row: &Value, field: &str| row[field].as_str().unwrap_or_default().to_owned();
    let score = |name: &str, categorise: fn(&str) -> &'static str| {
        let pairs = rows.iter().map(|row| {
            let issue = escape(&(text(row, "title") + "\n" + &text(row, "body")));
            (categorise(&issue), row["label"].as_str().unwrap())
        });
        println!("NLBSE'24, {} issues, {name}", rows.len());
        macro_f1(&pairs.collect::<Vec<_>>(), &REQUESTS)
    };
    let built_in = score("built in", |issue| label(judge(issue, false, &Names::new()).category));
    assert!(built_in > score("by keywords", by_keywords));
}
