//! Verdicts and "possibly resolved" against labelled messages, as `slack-radar eval` scores them.

use std::path::Path;
use std::sync::LazyLock;

use radar_core::eval::{Categories, Class, Report, Request, Share, evaluate};
use radar_core::item::Category::{BugReport, FeatureRequest, Question};
use regex::RegexSet;
use serde_json::json;

use crate::data;

/// The baseline: the first list of keywords that matches.
fn by_keywords(report: &Report) -> f64 {
    static LISTS: LazyLock<RegexSet> = LazyLock::new(|| {
        RegexSet::new([
            r"(?i-u)\b(?:bug|errors?|crash\w*|broken|fail\w*|regression|exception|not working|doesn't work)\b",
            r"(?i-u)\b(?:feature|wish\w*|idea|propos\w*|suggest\w*|would be (?:nice|great|cool|good)|any plans|please add)\b",
            r"(?i-u)\?|\b(?:how|anyone|help)\b",
        ])
        .unwrap()
    });
    let pairs = report.items.iter().map(|item| {
        let list = LISTS.matches(&item.text).iter().next();
        let class = list.map(|list| Class::Is([BugReport, FeatureRequest, Question][list]));
        (item.label.category.unwrap(), class.unwrap_or(Class::NOISE))
    });
    Categories::new(&pairs.collect::<Vec<_>>()).unwrap().macro_f1
}

fn macro_f1(report: &Report) -> f64 {
    report.scores.category.as_ref().unwrap().macro_f1
}

async fn score(folder: &Path, archive: Option<&str>, labels: &str) -> Report {
    let (archive, files) = (archive.map(|name| folder.join(name)), vec![folder.join(labels)]);
    let request = Request { archive, labels: files, ..Request::default() };
    let report = evaluate(request, &|_| {}, &Default::default()).await.unwrap();
    assert_eq!(report.labels.scored, report.labels.rows);
    println!(
        "{labels}: {}\nmacro-F1 by keywords: {:.3}",
        json!(report.scores),
        by_keywords(&report)
    );
    assert!(macro_f1(&report) > by_keywords(&report));
    report
}

#[tokio::test]
async fn labelled_slack_messages_score_above_the_floors() {
    let Some(folder) = data::folder() else { return };
    let dev = score(&folder, Some("dev-export"), "dev-labels.jsonl").await;
    let extra = score(&folder, Some("dev-extra-export"), "dev-extra-labels.jsonl").await;
    assert!(macro_f1(&dev) > 0.7 && macro_f1(&extra) > 0.55);
    let share = |of: Share| of.share.unwrap();
    let (hidden, resolved) = (dev.scores.hidden.unwrap(), dev.scores.threads.unwrap().resolved);
    assert!(share(hidden.requests) <= 0.03 && share(hidden.noise) > 0.5);
    assert!(share(resolved.precision) > 0.75 && share(resolved.recall) > 0.6);
}

#[tokio::test]
async fn issues_labelled_by_their_projects_score_above_keywords() {
    let Some(folder) = data::folder() else { return };
    let report = score(&folder, None, "public-sets/nlbse2024-test.jsonl").await;
    assert_eq!(report.labels.scored, 1500);
}
