use serde_json::json;

use super::*;
use crate::view::Judgement;

const HELP: &str = "C0HELP";

fn watch(json: Value) -> Watch {
    let mut watch = Watch::of(&Draft::of_text(&json.to_string()).unwrap().json).unwrap();
    for place in &mut watch.places {
        place.channels = place.named.iter().map(|(id, _)| ChannelId::new(id)).collect();
    }
    watch
}

fn said(channel: &str, user: &str, text: &str) -> Said {
    let ts = SlackTs::from_micros(1);
    Said {
        item: 1,
        key: ItemKey { channel: ChannelId::new(channel), ts },
        ts,
        user: user.into(),
        text: text.into(),
    }
}

fn reason(watch: &Watch, channel: &str, user: &str, text: &str) -> String {
    watch.judge(&said(channel, user, text), &Hints::default()).unwrap().reason()
}

fn outcome(mut matcher: Value, text: &str) -> Judgement {
    matcher["id"] = "it".into();
    let watch = watch(json!({"globalMatchers": [matcher]}));
    watch.judge(&said(HELP, "U0ANA", text), &Hints::default()).unwrap().outcome
}

fn refusal(text: &str) -> String {
    Draft::of_text(text).err().expect("it was taken").message
}

fn term(id: &str) -> Value {
    json!({"id": id, "type": "text", "terms": [id]})
}

#[test]
fn each_kind_of_matcher_finds_what_it_should() {
    let regex = |pattern| json!({"type": "regex", "pattern": pattern});
    let mention = json!({"type": "mention", "userId": "U0BEN"});
    for (matcher, hit, miss) in [
        (regex(r"\bplan\b"), "🙂 The PLAN", "planet"),
        (json!({"type": "regex", "pattern": "Plan", "flags": ""}), "Plan", "plan"),
        (json!({"type": "regex", "pattern": "^done$", "flags": "im"}), "a\nDone\nb", "undone"),
        (regex(r"(?<!no )risk(?=\s)"), "a risk here", "no risk here"),
        (regex(r"[\w-.]{1,64}@[\w.-]{1,255}"), "ana.b@example.com", "@ana"),
        (regex(r"{{\p{Lu}\d{2}}}"), "{{A12}}", "{A12}"),
        (regex(r"\ud83d\ude00"), "so 😀", "so 🙂"),
        (regex(r"a[^]b"), "a\nb", "ab"),
        (regex(r"<#C\w+\|ops\>"), "see <#C1|ops>", "see #ops"),
        (json!({"type": "text", "terms": ["R&D", "I'll"]}), "our r&amp;d", "R and D"),
        (json!({"type": "text", "terms": "I'll"}), "I’ll do it", "Ill"),
        (json!({"type": "text", "terms": ["ETA"], "caseInsensitive": false}), "ETA?", "beta"),
        (mention.clone(), "<@U0BEN|ben> hi", "<@U0BENNY>"),
        (mention, "cc @U0BEN", "a@U0BEN"),
        (json!({"type": "and", "matchers": [term("red"), term("fox")]}), "red fox", "red"),
        (json!({"type": "or", "matchers": [term("red"), term("fox")]}), "fox", "dog"),
    ] {
        let outcomes = [hit, miss].map(|text| outcome(matcher.clone(), text));
        assert_eq!(outcomes, [Judgement::Hit, Judgement::NoMatch], "{matcher}");
    }
}

#[test]
fn a_score_is_a_hit_unsure_or_nothing() {
    let scored = json!({
        "type": "scored",
        "question": "Will we be late?",
        "heuristics": {"keywords": ["release"], "phrases": ["at risk"], "patterns": [r"\d+ days"]},
        "thresholds": {"ambiguousFrom": 0.5},
    });
    let outcomes = ["release at risk", "release in 3 days", "release"]
        .map(|text| outcome(scored.clone(), text));
    assert_eq!(outcomes, [Judgement::Hit, Judgement::Unsure, Judgement::NoMatch]);
}

#[test]
fn excludes_go_first_then_global_then_channel_matchers() {
    let watch = watch(json!({
        "globalMatchers": [term("global")],
        "channels": [{
            "id": HELP,
            "alsoChannels": ["C0ALSO"],
            "users": ["U0ANA"],
            "matchers": [term("own"), {"id": "jokes", "type": "exclude", "matcher": term("lol")}],
        }],
    }));
    for (channel, user, text, meant) in [
        (HELP, "U0ANA", "own global", "Matches global"),
        ("C0ALSO", "U0ANA", "own", "Matches own"),
        (HELP, "U0ANA", "global lol", "Excluded by jokes"),
        (HELP, "U0BEN", "global", "Not by a listed person"),
        (HELP, "U0ANA", "other", "No matcher matches"),
    ] {
        assert_eq!(reason(&watch, channel, user, text), meant);
    }
}

#[test]
fn a_channel_with_no_positive_matcher_matches_all_that_is_not_excluded() {
    let jokes = json!({"id": "jokes", "type": "exclude", "matcher": term("lol")});
    let watch = watch(json!({"channels": [HELP], "globalMatchers": [jokes]}));
    assert_eq!(reason(&watch, HELP, "U0ANA", "hi"), "Its channel matches everything");
    assert_eq!(reason(&watch, HELP, "U0ANA", "lol"), "Excluded by jokes");
}

#[test]
fn a_mistake_is_refused_with_its_line_and_field() {
    let nested =
        r#"{"id": "a", "type": "or", "matchers": [{"id": "b", "type": "exclude", "matcher": {}}]}"#;
    for (matcher, meant) in [
        (
            r#"{"id": "a", "type": "regex", "pattern": "(open"}"#,
            "[0].pattern: it is not a regular expression",
        ),
        (
            r#"{"id": "a", "type": "regex", "pattern": "a", "flags": "q"}"#,
            "[0].flags: q is no flag",
        ),
        (r#"{"id": "a", "type": "regex", "pattern": "\ba"}"#, "[0].pattern: in JSON"),
        (r#"{"id": "a", "type": "fuzzy"}"#, "[0].type: "),
        (r#"{"id": "a", "type": "text", "terms": []}"#, "[0].terms: it needs at least one term"),
        (
            r#"{"id": "a", "type": "mention", "userId": "ana"}"#,
            "[0].userId: it must be a member's id",
        ),
        (r#"{"type": "text", "terms": ["a"]}"#, "[0].id: it is missing"),
        (nested, "[0].matchers[0]: an exclude cannot be nested"),
    ] {
        let message = refusal(&format!("{{\n\"globalMatchers\": [\n{matcher}\n]}}"));
        assert!(message.contains(&format!("line 3, globalMatchers{meant}")), "{message}");
    }
    assert!(
        refusal(r#"{"channels": [{"id": "a", "matcher": []}]}"#)
            .contains(r#"did you mean "matchers""#)
    );
    assert!(refusal("{\n\"name\": }").contains("line 2"));
    assert!(
        refusal(r#"{"memorySchema": {"$ref": "file:///schema.json"}}"#).contains("stands alone")
    );
}

#[test]
fn deep_nesting_is_refused_and_overflows_no_stack() {
    let deep =
        (0..20).fold(term("a"), |inner, _| json!({"id": "a", "type": "or", "matchers": [inner]}));
    assert!(
        refusal(&json!({"globalMatchers": [deep]}).to_string()).contains("nested over 16 deep")
    );
    assert!(refusal(&format!("{{\"a\": {}", "[".repeat(200_000))).contains("is not JSON"));
}

#[test]
fn no_pattern_runs_without_end() {
    let text = "a".repeat(5_000) + "!";
    assert_eq!(outcome(json!({"type": "regex", "pattern": "^(a+)+$"}), &text), Judgement::NoMatch);
    let watch =
        watch(json!({"globalMatchers": [{"id": "a", "type": "regex", "pattern": r"^(a|aa)+\1$"}]}));
    let error = watch.judge(&said(HELP, "U0ANA", &text), &Hints::default()).unwrap_err();
    assert!(error.message.contains("too many steps"), "{error}");
}

#[test]
fn a_file_as_people_save_it_reads_as_a_clean_one() {
    let clean =
        json!({"name": "a", "globalMatchers": [{"id": "x", "type": "Text", "terms": ["x"]}]});
    let typed = "// mine\r\n{\"Name\": \"a\", \"global_matchers\": [{\"ID\": \"x\", \"Type\": \"Text\", \"terms\": [\"x\",],},],}";
    let folder = tempfile::tempdir().unwrap();
    let utf16 =
        [0xfeff].into_iter().chain(typed.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{typed}").into_bytes(), utf16] {
        std::fs::write(folder.path().join("a.json"), bytes).unwrap();
        assert_eq!(Draft::of_file(&folder.path().join("a.json")).unwrap().json, clean);
    }
}

#[test]
fn a_config_of_the_helper_is_imported_and_names_what_it_loses() {
    let folder = tempfile::tempdir().unwrap();
    let config = json!({
        "workspaceUrl": "https://acme.slack.com",
        "prompts": ["@DEFAULT_BASE_INSTRUCTIONS@", "ask.md"],
        "channels": [{"id": HELP, "name": "help", "users": [{"id": "U0ANA", "role": "lead"}]}],
        "model": {"provider": "ollama", "contextWindowTokens": 8000},
        "storage": {"statePath": "state.db"},
    });
    std::fs::write(folder.path().join("plans-config.json"), config.to_string()).unwrap();
    std::fs::write(
        folder.path().join("ask.md"),
        "Who?\r\n```jsonschema\r\n{\"type\": \"array\"}\r\n```",
    )
    .unwrap();
    let draft = Draft::of_file(&folder.path().join("plans-config.json")).unwrap();
    let lost = Vec::from_iter(draft.not_carried_over.iter().map(|it| &*it.field));
    assert_eq!(lost, ["workspaceUrl", "storage", "model.provider", "prompts[0]"]);
    let watch = Watch::of(&draft.json).unwrap();
    assert_eq!((&*watch.name, watch.context_tokens), ("plans", Some(8000)));
    assert_eq!(watch.memory_schema, Some(json!({"type": "array"})));
    assert!(watch.prompt.starts_with("Who?\n"));
}

#[test]
fn the_templates_are_whole() {
    for template in templates() {
        let draft = Draft::of_text(&template.text).unwrap();
        let watch = Watch::of(&draft.json).unwrap();
        assert_eq!(
            (watch.can_match(), watch.name, draft.not_carried_over),
            (true, template.name, vec![])
        );
    }
}
