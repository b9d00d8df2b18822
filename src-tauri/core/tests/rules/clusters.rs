//! Clusters on real reports.

use std::collections::{BTreeMap, BTreeSet};

use radar_core::cluster::{likeness, terms};
use serde_json::Value;

use crate::data::{self, Archive};

/// As the ledger does it: each text joins the cluster whose first member it is most alike.
fn clusters<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<Vec<&'a str>> {
    let mut clusters: Vec<(Vec<String>, Vec<&str>)> = Vec::new();
    for text in texts {
        let terms = terms(text);
        let alike =
            clusters.iter_mut().filter_map(|(first, all)| Some((likeness(&terms, first)?, all)));
        match alike.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, members)) => members.push(text),
            None => clusters.push((terms, vec![text])),
        }
    }
    clusters.into_iter().map(|(_, members)| members).filter(|members| members.len() > 1).collect()
}

#[test]
fn one_projects_issue_titles_form_no_giant_cluster() {
    let Some(folder) = data::folder() else { return };
    let rows = data::json_lines(&folder.join("public-sets/nlbse2024-test.jsonl"));
    let mut projects = BTreeMap::<_, Vec<_>>::new();
    for row in &rows {
        projects
            .entry(row["repo"].as_str().unwrap())
            .or_default()
            .push(row["title"].as_str().unwrap());
    }
    for (project, titles) in projects {
        let clusters = clusters(titles);
        let largest = clusters.iter().max_by_key(|members| members.len()).unwrap();
        println!("{project}: {} clusters, the largest of {}", clusters.len(), largest.len());
        for members in clusters {
            // One error is often filed many times over, word for word but for a number.
            let wordings: BTreeSet<_> =
                members.iter().map(|title| title.replace(char::is_numeric, "")).collect();
            assert!(wordings.len() <= 6, "{members:#?}");
        }
    }
}

#[test]
fn labelled_repeats_join_and_look_alikes_mostly_do_not() {
    let Some(folder) = data::folder() else { return };
    let archive = Archive::read(&folder.join("dev-export"));
    let terms_of = |row: &Value| terms(archive.thread(row)[0].text);
    let mut kinds = BTreeMap::<String, (u32, u32)>::new();
    for file in ["dev-duplicates.jsonl", "dev-non-duplicates.jsonl"] {
        for pair in data::json_lines(&folder.join(file)) {
            let (joined, all) = kinds.entry(pair["kind"].as_str().unwrap().into()).or_default();
            *joined += u32::from(likeness(&terms_of(&pair["a"]), &terms_of(&pair["b"])).is_some());
            *all += 1;
        }
    }
    println!("pairs joined, of all: {kinds:?}");
    assert!(kinds["same-ticket"].0 >= 55 && kinds["look-alike"].0 <= 1);
}
