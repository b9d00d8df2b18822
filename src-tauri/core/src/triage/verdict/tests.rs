use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::item::Category::{BugReport, FeatureRequest, Noise, Question};
use crate::item::Priority::{P0, P1, P2, P3};

fn by_person(text: &str) -> Verdict {
    judge(text, false, &Names::from([("U1".into(), "ada".into())]))
}

#[test]
fn everyday_messages_get_their_category_and_priority() {
    for (text, category, priority) in [
        ("The editor crashes on start since updating to 4.2", BugReport, P1),
        ("Uploads fail with a 500 and it’s blocking our release", BugReport, P1),
        ("How do I get a new licence key? We're blocked until then", Question, P1),
        ("Security issue: the reset link is still valid after use", BugReport, P1),
        ("URGENT!!! The chart legend shows the wrong colours", BugReport, P2),
        ("There's a typo on the pricing page", BugReport, P3),
        ("It would be great to export to Parquet, we need it for audits", FeatureRequest, P2),
        ("Would be nice to have a compact view", FeatureRequest, P3),
        ("How do I rename a project after upgrading?", Question, P3),
        ("[Sync Bug] Cannot add a row because one with that id is there", BugReport, P2),
        ("Feature request: the weekly agenda on the home page", FeatureRequest, P3),
        ("Happy Friday everyone! :tada:", Noise, P3),
    ] {
        let verdict = by_person(text);
        assert_eq!((verdict.category, verdict.priority), (category, priority), "{text}");
    }
}

#[test]
fn an_outage_lost_data_or_a_security_hole_is_p0_and_never_noise() {
    for text in [
        "prod is down",
        "Good morning everyone! :wave: FYI production is down",
        "The API is down, can someone look?",
        "Nobody can log in",
        "All requests are failing with 503",
        "We lost all our data after the migration",
        "The sync caused data loss for two customers",
        "I found a SQL injection in the search box",
        "I can see other customers' invoices",
    ] {
        let verdict = by_person(text);
        assert_eq!((verdict.category, verdict.priority), (BugReport, P0), "{text}");
        assert!(!verdict.surely_noise);
    }
}

#[test]
fn a_worry_a_plan_or_a_denial_raises_no_alarm() {
    for text in [
        "is prod down for maintenance next week?",
        "how do I avoid data loss",
        "What happens if the database is down?",
        "The migration finished with no data loss",
        "Postmortem for Monday's production outage is up",
        "Version 2.1 fixes a security vulnerability",
        "Can I scale the cluster down at night?",
        "Not a blocker, but the icon is blurry",
        "How do I fit a regression model?",
        "urgent: where is the invoice page?",
    ] {
        assert!(by_person(text).priority >= P2, "{text}: {:?}", by_person(text));
    }
    for text in ["Is prod down?", "The staging server is down"] {
        assert_ne!(by_person(text).priority, P0, "{text}");
    }
}

#[test]
fn the_summary_is_the_sentence_that_carries_the_request() {
    for (text, summary) in [
        (
            "Hi team! :wave: Hope you're well.\nHow do I move a project to <@U1>? Thanks!",
            "How do I move a project to @ada?",
        ),
        (
            "Hey all, we moved to the new plan in May. The *CSV export* fails with an error for every large workspace:\n```trace```\nAny ideas?",
            "The CSV export fails with an error for every large workspace",
        ),
        ("Highlighting is broken in v1.2.3", "Highlighting is broken in v1.2.3"),
        (
            "Not sure if this is the right channel for it.\nCan we pin the runner s.t. builds stay repeatable?",
            "Can we pin the runner s.t. builds stay repeatable?",
        ),
        (
            "Could someone review <https://git.test/acme/shop/pull/34?w=1> or <https://x.test/a/b>?",
            "Could someone review git.test/…/pull/34 or x.test?",
        ),
        ("The nightly backup job crashes with:\n```EIO```", "The nightly backup job crashes with…"),
        ("Hello!", "Hello!"),
        ("```panic: nil map```", "panic: nil map"),
    ] {
        assert_eq!(by_person(text).summary, summary);
    }
}

#[test]
fn the_reason_quotes_the_evidence() {
    assert_eq!(by_person("The app crashes on save").reason, r#"Reports a failure: "crashes""#);
    assert_eq!(by_person("Prod is down").reason, r#"Reports an outage: "prod is down""#);
}

#[test]
fn what_the_model_cannot_read_is_never_surely_noise() {
    assert!(by_person("Thanks everyone, have a great weekend!").surely_noise);
    for (text, category) in [
        ("", Noise),
        ("Привет!", Noise),
        ("Экспорт не работает со вчерашнего дня", BugReport),
        ("如何导出所有数据？", Question),
        ("Hola, la exportación no funciona en el navegador", BugReport),
    ] {
        let verdict = by_person(text);
        assert_eq!((verdict.category, verdict.surely_noise), (category, false), "{text}");
    }
}

#[test]
fn a_bots_new_ticket_is_a_request_and_its_follow_up_is_not() {
    let by_bot = |text| judge(text, true, &Names::new());
    let new = by_bot("*[Bug 77] New: Importer crashes on files with no header*\nStatus: open");
    assert_eq!(new.category, BugReport);
    assert_eq!(new.summary, "[Bug 77] New: Importer crashes on files with no header");
    assert!(by_bot("*[Bug 77] Importer crashes*\nComment #2 from Bo: me too").surely_noise);
}

#[test]
fn a_new_ticket_is_never_noise_and_a_word_of_a_request_keeps_chat_open() {
    let ticket = "*[Bug 78] New: Thanks to everyone who joined the meetup on Friday*";
    assert_ne!(judge(ticket, true, &Names::new()).category, Noise);
    assert!(
        !by_person(
            "Thanks for the workshop, that was great. I wish the slides page had a search box"
        )
        .surely_noise
    );
}

#[test]
fn a_bots_note_that_names_a_failure_and_no_ticket_is_not_hidden() {
    for text in [
        "Support request assigned to the queue: Customer cannot log in after password reset",
        "New comment from Maria (Acme): we cannot export anything, the app crashes on start",
    ] {
        assert!(!judge(text, true, &Names::new()).surely_noise, "{text}");
    }
}

#[test]
fn only_a_whole_service_that_times_out_or_does_not_load_sounds_like_an_outage() {
    for (text, sounds_like_one) in [
        ("The dashboard won't load for me", true),
        ("I'm getting a 502 on the dashboard", true),
        ("All our API calls are timing out", true),
        ("I can't reach the admin console", true),
        ("A PDF over 20 MB won't load", false),
        ("The migration script times out on our big table", false),
        ("The CSV import fails with connection refused behind our proxy", false),
    ] {
        assert_eq!(by_person(text).sounds_like_outage, sounds_like_one, "{text}");
    }
}

#[test]
fn a_trackers_byline_gives_way_to_the_title() {
    let text = "Issue opened by octavia\n<https://x.test/9|#9 Totals are wrong>\nSeen on Monday.";
    assert_eq!(judge(text, true, &Names::new()).summary, "#9 Totals are wrong");
}

#[test]
fn routine_posts_are_noise_unless_they_report_a_failure() {
    for (text, is_bot, is_noise) in [
        ("Weekly usage report: 412 exports, 9 new seats", true, true),
        ("Weekly usage report: the export job failed with an error", true, false),
        ("    return rows;\n  }\n}\nint main() {\n  abort();\n}", true, true),
        ("  Worker crashed with an error\nat a\nat b\nat c\nat d\nat e", true, false),
        ("v2.4 is out\n*What's changed*\n• fix: sync fails on empty tables", false, true),
        ("Sync fails with an error\nWhat's changed:\n• we moved the host", false, false),
        ("/tracker subscribe acme/shop", false, true),
        ("/search crashes with an error", false, false),
    ] {
        let verdict = judge(text, is_bot, &Names::new());
        assert_eq!(
            (verdict.category == Noise, verdict.surely_noise),
            (is_noise, is_noise),
            "{text}"
        );
    }
}

#[test]
fn a_huge_message_is_judged_by_its_start() {
    let verdict = by_person(&format!("The importer crashes. {}", "é log line ".repeat(500_000)));
    assert!(verdict.summary.starts_with("The importer crashes."));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_gets_one_short_line(
        text in r"(\PC{0,30}|[ \n\x1b.?*`]|hi |prod is down|İ|```|&gt;|a blocker é){0,30}"
    ) {
        let summary = by_person(&text).summary;
        prop_assert!((1..=140).contains(&summary.chars().count()));
        prop_assert!(!summary.contains(char::is_control));
    }
}
