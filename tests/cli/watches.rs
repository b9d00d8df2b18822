//! `watch`, from a file to a report.

use std::fs;

use serde_json::json;

use crate::harness::*;

fn with_file() -> App {
    let app = App::new();
    app.import(&["My plan is to ship", "Lunch?", "Another PLAN"]);
    let watch = json!({"globalMatchers": [{"id": "plan", "type": "regex", "pattern": "plan"}], "storage": {}});
    fs::write(app.path("plans.json"), watch.to_string()).unwrap();
    app
}

#[test]
fn a_file_is_previewed_added_run_and_removed() {
    let app = with_file();
    let anchors = app.json(&["watch", "preview", "plans.json"])["anchors"].clone();
    assert_eq!(column(list(&anchors), "ts"), [export_ts(0), export_ts(2)]);
    assert_eq!([&anchors[0]["channel"], &anchors[0]["matcher"]], [HELP, "plan"]);
    assert_eq!(app.json(&["watch", "list"]), json!([]));

    assert!(app.ok(&["watch", "add", "plans.json"]).contains("storage"));
    app.run(&["watch", "add", "plans.json"]).exits(2);
    let ran = app.run(&["watch", "run", "Plans"]).exits(0);
    assert!(ran.stdout.starts_with("# plans") && ran.stdout.contains("2 hits"), "{ran:?}");
    let ran = app.run(&["watch", "run", "plans.json"]).exits(0);
    assert!(ran.stdout.contains("Nothing matched") && ran.stderr.contains("storage"), "{ran:?}");
    assert!(app.ok(&["watch", "rollup", "plans", "--date", "6 Jan 2025"]).contains("Another PLAN"));
    fs::write(app.path("other.json"), json!({"name": "plans", "channels": [HELP]}).to_string())
        .unwrap();
    assert!(
        text(&app.error(2, &["watch", "run", "other.json"])["message"]).contains("use its hits up")
    );
    app.ok(&["watch", "remove", "plans"]);
    assert_eq!(app.error(1, &["watch", "run", "plans"])["code"], "not_found");
}

#[test]
fn a_day_is_the_owners() {
    let mut app = with_file();
    let hits =
        |app: &App, day| app.json(&["watch", "run", "plans.json", "--date", day])["hits"].clone();
    assert_eq!([hits(&app, "2025-01-05"), hits(&app, "2025-01-06")], [0, 2]);
    app.env.push(("TZ", "HST10".into()));
    assert_eq!([hits(&app, "2025-01-05"), hits(&app, "2025-01-06")], [2, 0]);
    let clash = app.error(
        2,
        &["watch", "run", "plans.json", "--date", "today", "--window", "previous-workday"],
    );
    assert_eq!(clash["message"], "--date clashes with --window.");
}

#[test]
fn each_template_finds_something_in_a_real_export() {
    let Some(export) = radar_fakes::shared_data("dev-export") else { return };
    let app = App::new();
    app.ok(&["import", export.to_str().unwrap()]);
    for name in ["plan-reviews", "action-follow-up", "escalations"] {
        app.ok(&["watch", "add", "--template", name]);
        let hits = app.json(&["watch", "preview", name])["hit_count"].as_u64().unwrap();
        let report = app.json(&["watch", "run", name]);
        assert!(hits > 0 && report["hits"] == hits, "{name}");
        assert_eq!(text(&report["markdown"]).matches("hit: ").count() as u64, hits, "{name}");
    }
}
