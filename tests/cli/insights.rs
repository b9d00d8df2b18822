//! `stats`, against a count of the export's own files.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::harness::*;

fn read(path: &Path) -> Vec<Value> {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn seconds(ts: &Value) -> f64 {
    text(ts).parse().unwrap()
}

fn durations(mut secs: Vec<f64>) -> Value {
    secs.sort_by(f64::total_cmp);
    let (count, rank) = (secs.len(), |share: f64| (secs.len() as f64 * share).ceil() as usize - 1);
    let median = (count > 0).then(|| ((secs[rank(0.5)] + secs[count / 2]) / 2.0).round());
    json!({"count": count, "median_secs": median, "p90_secs": (count > 0).then(|| secs[rank(0.9)].round())})
}

/// How many threads a channel's folder holds, and how long each waited for another person.
fn count(folder: &Path, bots: &HashSet<String>) -> (usize, Vec<f64>) {
    let is_a_day = |path: &&PathBuf| path.file_name().unwrap().to_string_lossy().starts_with("20");
    let mut threads = BTreeMap::<String, Vec<Value>>::new();
    for message in tree(folder).iter().filter(is_a_day).flat_map(|day| read(day)) {
        let thread = text(message.get("thread_ts").unwrap_or(&message["ts"])).to_owned();
        threads.entry(thread).or_default().push(message);
    }
    let is_a_post = |it: &Value| {
        ["", "bot_message", "thread_broadcast", "me_message"]
            .contains(&it["subtype"].as_str().unwrap_or(""))
    };
    threads.retain(|_, all| all.iter().any(is_a_post));
    let is_a_persons = |it: &&Value| {
        is_a_post(it)
            && it["subtype"] != "bot_message"
            && it["user"].as_str().is_some_and(|user| !bots.contains(user))
    };
    let wait = |(ts, all): (&String, &Vec<Value>)| {
        let first = all.iter().filter(is_a_persons).find(|it| it["ts"] == *ts)?;
        let others = all.iter().filter(is_a_persons).filter(|it| it["user"] != first["user"]);
        others.map(|it| seconds(&it["ts"]) - seconds(&first["ts"])).min_by(f64::total_cmp)
    };
    (threads.len(), threads.iter().filter_map(wait).collect())
}

#[test]
fn the_figures_equal_a_count_of_the_exports_files() {
    let Some(export) = radar_fakes::shared_data("dev-export") else { return };
    let app = App::new();
    app.ok(&["import", export.to_str().unwrap()]);
    let stats = app.json(&["stats"]);
    let users = read(&export.join("users.json"));
    let mut bots = HashSet::from_iter(column(
        &Vec::from_iter(users.into_iter().filter(|it| it["is_bot"] == true)),
        "id",
    ));
    bots.insert("USLACKBOT".into());

    let (mut items, mut waits) = (0, Vec::new());
    for folder in
        fs::read_dir(&export).unwrap().map(|it| it.unwrap().path()).filter(|it| it.is_dir())
    {
        let (threads, secs) = count(&folder, &bots);
        let label = format!("#{}", folder.file_name().unwrap().display());
        let figures = list(&stats["channels"]).iter().find(|it| it["label"] == label);
        let figures = figures.map(|it| (it["items"].clone(), it["first_reply"].clone()));
        assert_eq!(
            figures,
            (threads > 0).then(|| (threads.into(), durations(secs.clone()))),
            "{label}"
        );
        items += threads;
        waits.extend(secs);
    }
    assert_eq!(
        (&stats["total"]["items"], &stats["total"]["first_reply"]),
        (&items.into(), &durations(waits))
    );

    // Categories and clusters are triage's, so they are counted in the list of all items.
    let all = app.lines(&["items"]);
    for row in list(&stats["total"]["by_category"]) {
        assert_eq!(row["items"], all.iter().filter(|it| it["category"] == row["category"]).count());
    }
    let mut sizes = BTreeMap::<i64, u32>::new();
    all.iter()
        .filter(|it| it["category"] != "noise")
        .filter_map(|it| it["cluster"].as_i64())
        .for_each(|id| *sizes.entry(id).or_default() += 1);
    assert_eq!(stats["clusters"][0]["items"], *sizes.values().max().unwrap());
    let sum = |rows: &Value| list(rows).iter().map(|it| it["items"].as_u64().unwrap()).sum::<u64>();
    assert_eq!(sum(&stats["over_time"]), items as u64);
    let is_open = |it: &&Value| {
        !["resolved", "noise"].contains(&text(&it["status"]))
            && it["category"] != "noise"
            && it["possibly_resolved"] == false
    };
    assert_eq!(sum(&stats["backlog"]), all.iter().filter(is_open).count() as u64);
}

#[test]
fn times_to_a_reply_and_to_the_end_are_those_of_the_threads() {
    let Connected { app, slack, .. } = connect(Via::Token);
    let ago = |minutes: i64| {
        format!("{}.000000", (chrono::Utc::now().timestamp() / 3600 - 5) * 3600 + minutes * 60)
    };
    for (start, replied, thanked) in [(0, 10, 20), (100, 130, 160)] {
        let ts =
            slack.post_at(HELP, &ago(start), ANA, "=1+1 How do I rotate the signing certificate?");
        slack.reply_at(HELP, &ts, &ago(replied), BEN, "Under Settings, then Keys.");
        slack.reply_at(HELP, &ts, &ago(thanked), ANA, "Thanks, that worked!");
    }
    app.ok(&["poll"]);
    let total = app.json(&["stats", "--channel", "#Help"])["total"].clone();
    assert_eq!(
        total["first_reply"],
        json!({"count": 2, "median_secs": 1200.0, "p90_secs": 1800.0})
    );
    assert_eq!(total["resolution"], json!({"count": 2, "median_secs": 2400.0, "p90_secs": 3600.0}));
    let table = app.ok(&["stats", "--csv"]);
    assert!(table.contains("1200") && !table.contains(",=1+1"), "{table}");
}
