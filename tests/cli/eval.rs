//! `eval`: figures that can be worked out by hand, from labels in every form.

use serde_json::{Value, json};

use crate::harness::{export_ts as ts, *};

/// With what built-in triage makes of each: a bug, a bug, a question and sure noise.
const TEXTS: [&str; 4] = [
    "The export crashes with a null pointer error since the upgrade",
    "Sync fails with a timeout error on every large file",
    "How do I rotate the signing certificate?",
    "Good morning everyone!",
];
const LABELS: [&str; 4] = ["bug", "question", "question", "feature"];

fn save(app: &App, content: impl AsRef<[u8]>) -> String {
    std::fs::write(app.path("labels.txt"), content).unwrap();
    app.path("labels.txt").display().to_string()
}

fn rows(row: impl Fn(String, &str) -> String) -> String {
    LABELS.iter().enumerate().map(|(index, label)| row(ts(index), label)).collect()
}

fn counted(share: &Value) -> [u64; 2] {
    ["count", "of"].map(|part| share[part].as_u64().unwrap())
}

#[test]
fn the_figures_are_those_worked_out_by_hand_and_no_ledger_is_left() {
    let mut app = App::new();
    std::fs::create_dir(app.path("tmp")).unwrap();
    app.env.push(("TMPDIR", app.path("tmp").display().to_string()));
    let export = app.export(&TEXTS);
    let labels = rows(|ts, label| format!("{},{label},p3\n", key(&ts)));
    let more = format!("{},bug,p1\n{},,\n{},question,p3\n", key("5.0"), key("6.0"), key(&ts(2)));
    let labels = save(&app, format!("key,category,priority\n{labels}{more}"));

    let ran = app.run(&["eval", &export, &labels, "--json"]).exits(0);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let counts = &report["labels"];
    assert_eq!(
        ["rows", "scored", "blank", "repeated"].map(|it| &counts[it]),
        [7, 4, 1, 1].map(Value::from).each_ref()
    );
    assert_eq!(counts["not_found"], json!(["labels.txt, line 6"]));
    assert!(ran.stderr.contains("labels.txt, line 6"), "{ran:?}");
    let category = &report["category"];
    assert_eq!(counted(&category["accuracy"]), [2, 4]);
    assert_eq!(counted(&category["classes"]["bug-report"]["precision"]), [1, 2]);
    assert_eq!(counted(&category["classes"]["question"]["recall"]), [1, 2]);
    assert_eq!(category["confusion"]["feature-request"]["noise"], 1);
    // Bugs and questions have an F1 of 2/3, features of 0, and no label is noise.
    assert!((category["macro_f1"].as_f64().unwrap() - 4.0 / 9.0).abs() < 1e-9);
    assert_eq!(counted(&report["hidden"]["requests"]), [1, 4]);
    assert_eq!(counted(&report["priority"]["exact"]), [2, 4]);
    assert_eq!(report["threads"], Value::Null);

    assert!(app.ok(&["eval", &export, &labels]).contains("macro-F1 0.44"));
    assert!(!app.home().join("ledger.db").exists());
    assert_eq!(tree(&app.path("tmp")).len(), 1);
}

#[test]
fn labels_as_people_save_them_give_the_same_figures() {
    let app = App::new();
    let export = app.export(&TEXTS);
    let link =
        |ts: String| format!("https://acme.slack.com/archives/{HELP}/p{}", ts.replace('.', ""));
    let object =
        |ts, label: &str| format!(r#"{{"channel": "{HELP}", "ts": {ts}, "Category": "{label}"}}"#);
    let tabs =
        "\u{feff}Link\tLabel\r\n".to_owned() + &rows(|ts, it| format!("{}\t{it}\r\n", link(ts)));
    let sheet = rows(|ts, it| {
        format!("#Help; {}; {}\n;;\n", ts.replace(".000100", ",0001"), it.to_uppercase())
    });
    let forms = [
        rows(|ts, label| object(format!("\"{ts}\""), label) + "\n\n").into_bytes(),
        format!("{{\"labels\": [{}]}}", rows(|ts, it| object(ts, it) + ",").trim_end_matches(','))
            .into(),
        format!("\u{feff}Our labels, March;;\n\nChannel;TS;Category\n{sheet}").into(),
        tabs.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for form in forms {
        let report = app.json(&["eval", &export, &save(&app, &form)]);
        assert_eq!(
            counted(&report["category"]["accuracy"]),
            [2, 4],
            "{}",
            String::from_utf8_lossy(&form)
        );
    }
}

#[test]
fn a_label_that_cannot_be_read_is_refused_with_its_line() {
    let app = App::new();
    let (export, first) = (app.export(&TEXTS), key(&ts(0)));
    for (content, status, cause) in [
        (format!("key,category\n\n{first},bugg\n"), 2, "line 3: \"bugg\""),
        (format!("key,category\n{first},bug\n{first},noise\n"), 2, "line 2 and labels.txt, line 3"),
        (format!("channel,ts,category\n{HELP},1.73615E+09,bug\n"), 2, "line 2: \"1.73615E+09\""),
        (format!("key,category,Category\n{first},bug,noise\n"), 2, "two columns"),
        (format!("{{\"key\": \"{first}\", \"label\": \"bug\"}}\n{{\"key\" 1}}"), 2, "line 2"),
        ("name,age\nAna,30\n".into(), 2, "no columns"),
        ("key,category\nC0OTHER:1.0,bug\n".into(), 1, "No labelled message"),
    ] {
        let error = app.error(status, &["eval", &export, &save(&app, content)]);
        assert!(text(&error["message"]).contains(cause), "{error}");
    }
    let labels = save(&app, format!("key,category\n{first},bug\n"));
    assert!(text(&app.error(2, &["eval", &labels])["hint"]).contains("EXPORT LABELS"));
    assert!(text(&app.error(2, &["eval", &labels, &export])["hint"]).contains("archive first"));
}

#[test]
fn labels_that_hold_their_own_threads_need_no_archive() {
    let app = App::new();
    let said = |user, text| json!({"user": user, "text": text});
    let fixed =
        [said("ana", TEXTS[0]), said("ben", "Fixed in 2.4"), said("ana", "That did it, thanks")];
    let labels = json!([
        {"label": "bug", "thread": "resolved", "messages": fixed},
        {"label": "bug", "thread": "resolved", "title": "Sync", "body": TEXTS[1]},
        {"label": "other", "thread": "no-replies", "text": TEXTS[2]},
        {"label": "other", "messages": []},
    ]);
    let report = app.json(&["eval", &save(&app, labels.to_string())]);
    assert_eq!(counted(&report["category"]["accuracy"]), [3, 3]);
    assert_eq!(counted(&report["threads"]["resolved"]["recall"]), [1, 2]);
    assert_eq!(report["labels"]["blank"], 1);
}

#[test]
fn pairs_count_as_joined_only_in_one_cluster() {
    let app = App::new();
    let report = "CSV export crashes with NullPointerException in ReportWriter";
    let export = app.export(&[report, report, TEXTS[2], TEXTS[1]]);
    let pair = |a, b, kind| format!("{},{},{kind}\n", key(&ts(a)), key(&ts(b)));
    let labels = save(&app, format!("a,b,kind\n{}{}", pair(0, 1, ""), pair(2, 3, "look-alike")));
    let repeats = &app.json(&["eval", &export, &labels])["repeats"];
    assert_eq!(counted(&repeats["repeat"]["joined"]), [1, 1]);
    assert_eq!(counted(&repeats["look-alike"]["joined"]), [0, 1]);
}

#[test]
fn a_limit_spreads_its_sample_over_all_the_labels() {
    let app = App::new();
    let export = app.export(&[TEXTS[2]; 9]);
    let labels: String = (0..9).map(|index| format!("{},question\n", key(&ts(index)))).collect();
    let labels = save(&app, format!("key,category\n{labels}"));
    let report = app.json(&["eval", &export, &labels, "--limit", "3"]);
    assert_eq!(column(list(&report["items"]), "key"), [0, 3, 6].map(|index| key(&ts(index))));
    assert_eq!(report["labels"]["beyond_limit"], 6);
}

#[cfg(unix)]
#[test]
fn either_runtime_is_scored_on_its_own_verdicts_and_is_sent_no_label() {
    use crate::model::{diligent, use_api, use_claude};

    for (runtime, other) in [("api", "claude"), ("claude", "api")] {
        let (mut app, model) = (App::new(), radar_fakes::Model::start(diligent));
        let claude = (runtime == "claude").then(|| use_claude(&mut app, &model));
        if claude.is_none() {
            use_api(&app, &model);
        }
        let labels = rows(|ts, label| format!("{},{label},p1,held-out\n", key(&ts)));
        let labels = save(&app, format!("key,category,priority,sample\n{labels}"));
        let export = app.export(&TEXTS);
        let eval = |runtime| ["eval", &export, &labels, "--runtime", runtime];

        let report = app.json(&eval(runtime));
        assert_eq!(report["judge"], runtime);
        // The script takes every message for a p1 bug.
        assert_eq!(counted(&report["category"]["accuracy"]), [1, 4]);
        assert_eq!(counted(&report["priority"]["exact"]), [4, 4]);
        assert!(model.has_seen(TEXTS[3]) && !model.has_seen("held-out"));
        assert!(app.lines(&["items"]).is_empty());
        assert_eq!(app.json(&["crew", "spend"]), json!([]));

        assert_eq!(app.error(1, &eval(other))["code"], "not_set_up");
        let thrifty = [&eval(runtime)[..], &["--max-cost", "0"]].concat();
        assert_eq!(app.error(1, &thrifty)["code"], "out_of_budget");
        wait_until("Claude Code has ended", || !claude.iter().any(|it| it.is_running()));

        let sent = model.requests().len();
        app.set("no_model_channels", "#help");
        let ran = app.run(&eval(runtime)).exits(1);
        assert!(ran.stderr.contains("Left out 4 labels"), "{ran:?}");
        assert_eq!(model.requests().len(), sent);
    }
}
