use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;

fn read(text: &str) -> Option<Message> {
    message(&Json::parse(text).unwrap().object())
}

fn parsed(mut raw: Value) -> Message {
    raw["ts"] = "1700000000.000100".into();
    read(&raw.to_string()).unwrap()
}

fn said(raw: Value) -> String {
    parsed(raw).text.into()
}

fn section(text: &str) -> Value {
    json!({"type": "section", "text": {"type": "mrkdwn", "text": text}})
}

#[test]
fn a_ts_keeps_its_digits_however_it_is_written() {
    for ts in ["\"1734193354.561659\"", "1734193354.561659", "\" 1734193354.5616593\""] {
        assert_eq!(read(&format!("{{\"ts\": {ts}}}")).unwrap().ts.to_string(), "1734193354.561659");
    }
    for entry in [r#"{"id": "F1"}"#, r#"{"ts": null}"#, r#"{"ts": "draft:1"}"#, "7", "[]"] {
        assert_eq!(read(entry), None, "{entry}");
    }
}

#[test]
fn only_replies_and_broadcasts_have_a_parent() {
    let parent = "1600000000.000100";
    for (raw, expected) in [
        (json!({"thread_ts": "1700000000.000100"}), None),
        (json!({"thread_ts": "0000000000.000000"}), None),
        (json!({"thread_ts": parent}), Some(parent)),
        (json!({"subtype": "thread_broadcast", "root": {"ts": parent}}), Some(parent)),
    ] {
        assert_eq!(parsed(raw).reply_to.map(|ts| ts.to_string()).as_deref(), expected);
    }
}

#[test]
fn a_bot_id_alone_does_not_make_a_person_a_bot() {
    let app = json!({"name": "App", "user_id": "UBOT"});
    let ana = json!({"display_name": "", "real_name": "Ana"});
    for (raw, expected) in [
        (json!({"user": "U1", "bot_id": "B1", "bot_profile": app}), ("U1", false, None)),
        (json!({"user": "UBOT", "bot_id": "B1", "bot_profile": app}), ("UBOT", true, Some("App"))),
        (
            json!({"subtype": "bot_message", "bot_id": "B1", "username": "CI"}),
            ("B1", true, Some("CI")),
        ),
        (json!({"user": "USLACKBOT"}), ("USLACKBOT", true, None)),
        (json!({"user": "U1", "user_profile": ana}), ("U1", false, Some("Ana"))),
        (json!({"subtype": "file_comment", "comment": {"user": "U2"}}), ("U2", false, None)),
    ] {
        let message = parsed(raw);
        assert_eq!((&*message.user, message.is_bot, message.user_name.as_deref()), expected);
    }
}

#[test]
fn an_unknown_subtype_is_a_post() {
    for (subtype, kind) in [
        ("channel_join", Kind::Event),
        ("pinned_item", Kind::Event),
        ("tombstone", Kind::Tombstone),
        ("file_share", Kind::Post),
        ("invented_next_year", Kind::Post),
    ] {
        assert_eq!(parsed(json!({"subtype": subtype})).kind, kind);
    }
}

#[test]
fn blocks_replace_a_text_that_only_stands_in_for_them() {
    let blocks = json!([
        {"type": "header", "text": {"type": "plain_text", "text": "Deploy <failed> &amp; stopped"}},
        {"type": "section", "fields": [{"type": "mrkdwn", "text": "*Where:* eu"}]},
        {"type": "actions", "elements": [{"type": "button", "text": {"text": "Retry"}}]},
    ]);
    let shown = "Deploy &lt;failed&gt; &amp; stopped\n*Where:* eu";
    for text in ["", " ", "Deploy failed", "This content can’t be displayed."] {
        assert_eq!(said(json!({"text": text, "blocks": blocks})), shown);
    }
    for text in ["Checkout is down", "<@U0ANA> deploy failed, stopped"] {
        assert_eq!(said(json!({"text": text, "blocks": blocks})), format!("{text}\n{shown}"));
    }
    let repeated =
        json!({"text": "Build 7 broke on the main branch", "blocks": [section("*Build 7*")]});
    assert_eq!(said(repeated), "Build 7 broke on the main branch");
}

#[test]
fn a_post_through_an_app_keeps_its_exact_text() {
    let words =
        json!({"type": "rich_text_section", "elements": [{"type": "text", "text": "On it"}]});
    let blocks = json!([{"type": "rich_text", "elements": [words]}]);
    assert_eq!(said(json!({"text": "On  it!", "bot_id": "B1", "blocks": blocks})), "On  it!");
    assert_eq!(said(json!({"text": "On", "bot_id": "B1", "blocks": blocks})), "On it");
}

#[test]
fn rich_text_becomes_markup_and_its_plain_parts_stay_plain() {
    let text = |text: &str| json!({"type": "text", "text": text});
    let line = |words: &str| json!({"type": "rich_text_section", "elements": [text(words)]});
    let elements = json!([
        {"type": "rich_text_section", "elements": [
            {"type": "user", "user_id": "U1"},
            {"type": "text", "text": " look ", "style": {"bold": true}},
            {"type": "link", "url": "https://x.test/?a|b&c", "text": "a>b"},
            text(" <!channel> "),
            {"type": "emoji", "name": "eyes"},
        ]},
        {"type": "rich_text_list", "style": "ordered", "elements": [line("one"), line("two")]},
        {"type": "rich_text_quote", "elements": [text("said")]},
        {"type": "rich_text_preformatted", "elements": [text("x <- 1")]},
    ]);
    assert_eq!(
        said(json!({"blocks": [{"type": "rich_text", "elements": elements}]})),
        "<@U1> *look* <https://x.test/?a%7Cb&amp;c|a&gt;b> &lt;!channel&gt; :eyes:\n\
         1. one\n2. two\n&gt; said\n```x &lt;- 1```"
    );
}

#[test]
fn attachments_are_read_without_saying_a_thing_twice() {
    let alert = json!({"pretext": "*Alert* fired", "title": "Disk", "title_link": "https://x.test/1",
        "text": "97% full", "fallback": "Disk 97% full", "ts": 1.5,
        "fields": [{"title": "Host", "value": "db1"}], "blocks": [section("97% full")]});
    assert_eq!(
        said(json!({"text": "Alert fired", "attachments": [alert, {"fallback": "Graph"}]})),
        "Alert fired\n<https://x.test/1|Disk>\n97% full\nHost: db1\nGraph"
    );
}

#[test]
fn a_preview_is_left_out_and_a_forwarded_message_is_quoted() {
    let text = "See <https://x.test/a>";
    for mark in ["from_url", "app_unfurl_url", "title_link"] {
        let preview = json!({mark: "https://x.test/a", "title": "Crash", "text": "fatal error"});
        assert_eq!(said(json!({"text": text, "user": "U1", "attachments": [preview]})), text);
    }
    let share = json!({"is_share": true, "from_url": "https://x.test/a", "text": "it broke"});
    assert_eq!(said(json!({"text": "FYI", "attachments": [share]})), "FYI\n&gt; it broke");
}

#[test]
fn files_are_named_in_the_text() {
    let message = parsed(json!({"files": [
        {"id": "F1", "name": "a<b.png", "title": "a<b", "mimetype": "image/png"},
        {"id": "F2", "name": "log.txt", "title": "Crash at start"},
        {"id": "F3", "mode": "hidden_by_limit"},
    ]}));
    assert_eq!(&*message.text, "a&lt;b.png\nCrash at start (log.txt)");
    let names: Vec<_> = message.files.iter().map(|file| &file.name).collect();
    assert_eq!(names, ["a<b.png", "log.txt", "Unavailable file"]);
}

#[test]
fn no_field_carries_a_credential_through() {
    let token = radar_fakes::Slack::TOKEN;
    let message = parsed(json!({"text": token, "user_profile": {"name": token},
        "attachments": [{"text": format!("key {token}")}], "files": [{"name": token}]}));
    let named = json!({"id": "U1", "name": token}).to_string();
    let named = Json::parse(&named).unwrap().object();
    let all = (message, person(&named), group(&named), channel(&named, ChannelKind::Public));
    assert!(!format!("{all:?}").contains("madeupfortests"), "{all:?}");
}

#[test]
fn half_an_emoji_or_endless_nesting_loses_no_message() {
    let cut = read(r#"{"ts": "1.0", "\ud83d": 1, "text": "a\/b \ud83d"}"#).unwrap();
    assert!(cut.text.starts_with("a/b \u{fffd}"));
    let deep =
        format!("{}{}", r#"[{"elements":"#.repeat(5_000), "[]".to_owned() + &"}]".repeat(5_000));
    let nested =
        read(&format!(r#"{{"ts": "1.0", "bot_id": "B1", "text": "hi", "blocks": {deep}}}"#));
    assert_eq!(&*nested.unwrap().text, "hi");
}

fn any_json() -> impl Strategy<Value = Value> {
    let key = "type|text|elements|fields|title|name|id|ts|users|count|rows|style|url";
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        "section|table|link|text|rich_text_list|[1.é<>& ]{0,9}".prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((key, inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn one_odd_field_never_loses_a_message(
        field in "blocks|attachments|files|file|reactions|edited|user|thread_ts|reply_count|subtype",
        odd in any_json(),
    ) {
        let text = said(json!({"text": "export fails", "bot_id": "B1", field: odd}));
        prop_assert!(text.starts_with("export fails"), "{text}");
    }
}
