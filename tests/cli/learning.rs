//! What makes built-in triage the owner's own: lessons, mutes and usual kinds. And outages.

use serde_json::{Value, json};

use crate::harness::*;

/// The team's way to say that something is broken, which no model could know.
const JARGON: [&str; 3] = [
    "Good morning, the kettle in Lisbon is purple today",
    "Morning all, the kettle in Oslo is purple today",
    "The kettle in Quito is purple today, folks",
];
const CRASH: &str = "The export crashes with a null pointer error";
const ROTATE: &str = "How do I rotate the signing certificate?";

fn field(app: &App, key: &str, name: &str) -> String {
    text(&app.json(&["show", key])[name]).into()
}

fn agreement(app: &App) -> Value {
    app.json(&["triage"])["agreement"].clone()
}

#[test]
fn a_correction_turns_its_like_at_once_and_nothing_else() {
    let app = App::new();
    let keys = app.import(&[JARGON[0], JARGON[1], ROTATE, "Happy Friday everyone!"]);
    let categories = || keys.iter().map(|key| field(&app, key, "category")).collect::<Vec<_>>();
    assert_eq!(categories(), ["noise", "noise", "question", "noise"]);

    app.ok(&["label", &keys[0], "--category", "bug"]);
    assert_eq!(categories(), ["bug-report", "bug-report", "question", "noise"]);
    assert_eq!(field(&app, &keys[1], "reason"), "Like others that you corrected");
    assert!(app.board(None).contains(&keys[1]));

    app.ok(&["undo"]);
    assert_eq!(categories(), ["noise", "noise", "question", "noise"]);
    assert_eq!(agreement(&app)["lessons"], 0);
}

#[test]
fn a_lesson_reaches_later_messages_and_never_overrides_a_correction() {
    let Connected { app, slack, .. } = connect(Via::Token);
    let [odd_one, taught] = [0, 1].map(|at| key(&slack.post(HELP, [ANA, BEN][at], JARGON[at])));
    app.ok(&["poll"]);
    app.ok(&["label", &odd_one, "--category", "feature"]);
    let alike = [0; 4].map(|_| key(&slack.post(HELP, BEN, JARGON[0])));
    app.ok(&["poll"]);
    for key in alike.iter().chain([&taught]) {
        app.ok(&["label", key, "--category", "bug", "--priority", "p1"]);
    }

    let later = key(&slack.post(HELP, "U0CY", JARGON[2]));
    app.ok(&["poll"]);
    assert_eq!(["category", "priority"].map(|it| field(&app, &later, it)), ["bug-report", "p1"]);
    assert_eq!(field(&app, &odd_one, "category"), "feature-request");

    app.ok(&["triage", "forget"]);
    assert_eq!(field(&app, &later, "category"), "noise");
    assert_eq!(field(&app, &taught, "category"), "bug-report");
}

#[test]
fn agreement_counts_what_was_acted_on_and_a_purge_forgets_it() {
    let app = App::new();
    let keys = app.import(&[CRASH, ROTATE, JARGON[0], "Where are the audit logs kept?"]);
    app.ok(&["done", &keys[0]]);
    app.ok(&["snooze", &keys[1], "--for", "2h"]);
    app.ok(&["label", &keys[2], "--category", "bug"]);
    // It may be somebody else's question, so this says nothing of the verdict.
    app.ok(&["ignore", &keys[3]]);
    assert_eq!(agreement(&app), json!({"lessons": 3, "lately": 3, "agreed": 2}));
    assert!(app.ok(&["triage"]).contains("2 of the last 3"));

    app.ok(&["purge", "--channel", "help", "--yes"]);
    assert_eq!(agreement(&app)["lessons"], 0);
    assert_eq!(field(&app, &app.import(&[JARGON[1]])[0], "category"), "noise");
}

#[test]
fn no_lesson_takes_a_p0_away() {
    let app = App::new();
    let keys = app.import(&["Production is down in Lisbon", "Production is down in Lisbon!"]);
    app.ok(&["label", &keys[0], "--category", "noise", "--priority", "p3"]);
    assert_eq!(field(&app, &keys[1], "priority"), "p0");
}

#[test]
fn a_muted_person_bot_or_phrase_is_noise_until_the_mute_is_taken_back() {
    let Connected { app, slack, .. } = connect(Via::Token);
    slack.add_bot("B0PAGER", "Pager");
    let by_bot = json!({"subtype": "bot_message", "bot_id": "B0PAGER", "text": CRASH});
    let keys = [
        slack.post(HELP, ANA, ROTATE),
        slack.post_raw(HELP, by_bot),
        slack.post(HELP, BEN, "Nightly build 412 FAILED with an error on the canary"),
    ]
    .map(|ts| key(&ts));
    app.ok(&["poll"]);
    let are_noise = || keys.each_ref().map(|key| field(&app, key, "status") == "noise");
    assert_eq!(are_noise(), [false; 3]);

    for (setting, value, muted) in [
        ("muted_authors", "@ana", [true, false, false]),
        ("muted_authors", "u0ben; pager", [false, true, true]),
        ("muted_authors", "B0PAGER", [false, true, false]),
        ("muted_patterns", "\u{feff}nightly  build * failed\r\n\r\nrot", [false, false, true]),
        ("muted_patterns", r"/build \d+|rot|\w{20}/i", [true, false, true]),
        ("muted_patterns", "None", [false; 3]),
    ] {
        app.set(setting, value);
        assert_eq!(are_noise(), muted, "{value}");
        assert_eq!(app.board(None).len(), muted.iter().filter(|it| !**it).count(), "{value}");
        app.set(setting, "");
        assert_eq!(are_noise(), [false; 3], "{value}");
    }

    app.set("muted_authors", "B0PAGER, U0ANA");
    assert_eq!(app.json(&["triage"])["muted_names"], json!({"@B0PAGER": "Pager", "U0ANA": "Ana"}));
    let later = key(&slack.post(HELP, ANA, CRASH));
    app.ok(&["poll"]);
    assert_eq!(field(&app, &later, "reason"), "You muted Ana");
    for (pattern, cause) in [("*", "everything"), ("/(/", "regular expression")] {
        let error = app.error(2, &["config", "set", "muted_patterns", pattern]);
        assert!(text(&error["message"]).contains(cause), "{error}");
    }
}

#[test]
fn a_mute_holds_in_a_new_ledger_spares_a_persons_p0_and_warns_of_a_stranger() {
    let app = App::new();
    app.set("muted_patterns", "nightly build");
    tree(&app.home())
        .iter()
        .filter(|it| it.to_str().unwrap().contains("ledger.db"))
        .for_each(|it| std::fs::remove_file(it).unwrap());
    let keys =
        app.import(&["The nightly build crashes", "Production is down since the nightly build"]);
    assert_eq!([0, 1].map(|at| field(&app, &keys[at], "status") == "noise"), [true, false]);

    let warned = app.run(&["config", "set", "team", "@ana, @ana.lopez"]).exits(0).stderr;
    assert!(warned.contains("@ana.lopez") && !warned.contains("@ana. "), "{warned}");
}

#[test]
fn a_channels_usual_kind_tips_only_what_is_in_doubt() {
    let app = App::new();
    let keys = app.import(&["Date format in the export", CRASH]);
    for (value, category) in [("#Help = Features", "feature-request"), ("help: bug", "bug-report")]
    {
        app.set("usual_kinds", value);
        assert_eq!(field(&app, &keys[0], "category"), category);
        assert_eq!(field(&app, &keys[1], "category"), "bug-report");
    }
}

#[test]
fn an_outage_is_a_p0_once_three_people_report_it_within_minutes() {
    let Connected { app, slack, .. } = connect(Via::Token);
    let long_ago = radar_fakes::ts_ago(std::time::Duration::from_secs(3600));
    let keys = [
        slack.post_at(HELP, &long_ago, "U0DEE", "I'm getting a 502 on the billing page"),
        slack.post(HELP, "U0EVE", "URGENT!!! ASAP!!! The chart legend has the wrong colours"),
        slack.post(HELP, ANA, "I'm getting a 502 on the dashboard"),
        slack.post(HELP, ANA, "The API is timing out too"),
        slack.post(HELP, BEN, "The app won't load for me"),
    ]
    .map(|ts| key(&ts));
    app.ok(&["poll"]);
    app.ok(&["label", &keys[0], "--category", "noise"]);
    let are_p0 = || keys.each_ref().map(|key| field(&app, key, "priority") == "p0");
    assert_eq!(are_p0(), [false; 5]);

    slack.reply(HELP, keys[4].split_once(':').unwrap().1, "U0CY", "Same here");
    app.ok(&["poll"]);
    assert_eq!(are_p0(), [false, false, true, true, true]);
    assert_eq!(field(&app, &keys[2], "reason"), "3 people reported an outage within minutes");
    assert_eq!(app.board(Some("decide")).len(), 1);

    app.ok(&["done", &keys[2], &keys[3], &keys[4]]);
    let alone = key(&slack.post(HELP, BEN, "The editor won't load for me on Safari"));
    app.ok(&["poll"]);
    assert_eq!(field(&app, &alone, "priority"), "p2");
}

#[test]
fn eval_scores_only_the_labels_that_it_did_not_learn_from() {
    let app = App::new();
    let export = app.export(&[JARGON[0], JARGON[1], JARGON[2], JARGON[0]]);
    let rows = (0..4).map(|at| format!("{},bug\n", key(&export_ts(at)))).collect::<String>();
    std::fs::write(app.path("labels.csv"), format!("key,category\n{rows}")).unwrap();
    let right = |more: &[&str]| {
        let report = app.json(&[&["eval", &export, "labels.csv"], more].concat());
        ["count", "of"].map(|part| report["category"]["accuracy"][part].as_u64().unwrap())
    };
    assert_eq!((right(&[]), right(&["--learn", "2"])), ([0, 4], [2, 2]));
    app.error(2, &["eval", &export, "labels.csv", "--learn", "4"]);
}
