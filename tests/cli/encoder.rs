//! The real English encoder, which the set-up fetches once and a loopback hub then serves.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use radar_core::encoder::{EncoderKind, fetch};
use radar_fakes::Hub;

use crate::harness::*;

pub static ENCODER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("encoders").join("english");
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(fetch(EncoderKind::English, &folder)).expect("the tests need the encoder");
    folder
});

const CHARGED: &str = "We were charged twice for our subscription this month";
const BILLED: &str = "Our card got billed two times for the plan";
const PARAPHRASE: &str = "The webhook is sent two times";
const AVATAR: &str = "Avatar upload crashes the mobile client";

fn state(app: &App) -> String {
    text(&app.json(&["triage"])["encoder"]["state"]).into()
}

#[test]
fn it_is_fetched_once_and_only_when_the_owner_asks() {
    let (mut app, hub) = (App::new(), Hub::serving(&ENCODER));
    app.env.push(("HF_ENDPOINT", hub.url()));
    let keys = app.import(&[CHARGED, AVATAR]);
    let found = |app: &App| column(&app.lines(&["search", "duplicate payment"]), "key");
    assert_eq!((state(&app), found(&app), hub.asked()), ("not_fetched".into(), vec![], vec![]));

    app.ok(&["triage", "fetch-encoder"]);
    app.ok(&["triage", "fetch-encoder"]);
    assert_eq!(hub.asked(), ["config.json", "tokenizer.json", "model.safetensors"]);
    assert_eq!(app.json(&["triage", "encode"])["encoder"]["waiting"], 0);
    assert_eq!(found(&app), [&*keys[0]]);

    fs::write(app.home().join("encoders/english/config.json"), [b' '; 615]).unwrap();
    assert_eq!(state(&app), "failed");
    assert_eq!(app.json(&["triage", "fetch-encoder"])["encoder"]["state"], "ready");

    app.ok(&["triage", "remove-encoder"]);
    assert_eq!((state(&app), found(&app)), ("not_fetched".into(), vec![]));
    assert!(!app.home().join("encoders/english").exists());
}

#[test]
fn a_file_that_is_not_the_published_one_is_not_kept() {
    let mut app = App::new();
    fs::create_dir(app.path("hub")).unwrap();
    let hub = Hub::serving(&app.path("hub"));
    app.env.push(("HF_ENDPOINT", hub.url()));
    let cause = || text(&app.error(1, &["triage", "fetch-encoder"])["message"]).to_owned();
    assert!(cause().contains("404"));
    fs::write(app.path("hub/config.json"), "{}").unwrap();
    assert!(cause().contains("not the file that was published"));
    assert_eq!(fs::read_dir(app.home().join("encoders/english")).unwrap().count(), 0);
}

#[test]
fn a_folder_without_the_encoder_is_named_and_words_still_judge() {
    let app = App::new();
    assert!(text(&app.error(2, &["config", "set", "encoder", "nowhere"])["hint"]).contains("e5"));
    fs::create_dir(app.path("gone")).unwrap();
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        fs::copy(ENCODER.join(name), app.path("gone").join(name)).unwrap();
    }
    app.set("encoder", "./gone");
    fs::remove_dir_all(app.path("gone")).unwrap();
    let imported = app.run(&["import", &app.export(&[AVATAR])]).exits(0);
    assert!(imported.stderr.contains("gone"), "{imported:?}");
    assert_eq!(state(&app), "failed");
    assert_eq!(column(&app.lines(&["search", "avatar"]), "category"), ["bug-report"]);
}

#[test]
fn the_running_engine_joins_a_paraphrase_and_a_split_sticks() {
    let Connected { app, slack, .. } = connect(Via::Token);
    app.set("encoder", &ENCODER.display().to_string());
    let [first, second, other] =
        [(ANA, "The webhook fires twice"), (BEN, PARAPHRASE), ("U0CY", AVATAR)]
            .map(|(user, text)| key(&slack.post(HELP, user, text)));
    let engine = app.start(&["run"]);
    let repeats = |key: &str| column(list(&app.json(&["show", key])["repeats"]), "key");
    let clustered = || app.lines(&["items"]).iter().filter(|it| !it["cluster"].is_null()).count();
    wait_until("the encoder has read them", || clustered() > 0);
    engine.kill();
    assert_eq!((repeats(&first), repeats(&other)), (vec![second.clone()], vec![]));

    app.ok(&["split", &second]);
    slack.edit(HELP, second.split_once(':').unwrap().1, &format!("{PARAPHRASE}."));
    app.ok(&["poll"]);
    assert!(repeats(&first).is_empty());
}

#[test]
fn a_looser_likeness_is_only_offered() {
    let app = App::new();
    app.set("encoder", &ENCODER.display().to_string());
    let keys = app.import(&[CHARGED, AVATAR, BILLED]);
    let shown = app.json(&["show", &keys[2]]);
    assert!(shown["cluster"].is_null());
    assert_eq!(column(list(&shown["perhaps_repeats"]), "key"), [&*keys[0]]);
}

#[test]
fn the_english_one_joins_nothing_in_another_language() {
    let app = App::new();
    app.set("encoder", &ENCODER.display().to_string());
    let keys =
        app.import(&["Сколько стоит корпоративный тариф?", "Как изменить почту администратора?"]);
    let shown = app.json(&["show", &keys[1]]);
    assert!(shown["cluster"].is_null() && list(&shown["perhaps_repeats"]).is_empty(), "{shown}");
}

#[test]
fn eval_says_which_encoder_it_ran() {
    let app = App::new();
    let export = app.export(&[AVATAR]);
    fs::write(app.path("labels.csv"), format!("key,category\n{},bug", key(&export_ts(0)))).unwrap();
    let report = app.json(&["eval", &export, "labels.csv", "--encoder", ENCODER.to_str().unwrap()]);
    assert_eq!(text(&report["encoder"]), "english");
    assert_eq!(report["category"]["accuracy"]["count"], 1);
}
