use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[track_caller]
fn check(a: &str, b: &str, joins: bool) {
    let (a, b) = (terms(a), terms(b));
    assert_eq!(likeness(&a, &b).is_some(), joins, "{a:?} {b:?}");
    assert_eq!(likeness(&b, &a).is_some(), joins);
}

#[test]
fn two_wordings_of_one_report_join() {
    for (a, b) in [
        (
            "CSV export times out for large workspaces",
            "Exporting to CSV keeps timing out on our large workspace",
        ),
        (
            "Hi team! SSO login fails with a redirect loop in Safari. Any ideas?",
            "Can't sign in with SSO, Safari is stuck in a redirect loop",
        ),
        ("Any plans for dark mode?", "Would love a dark theme :pray:"),
        (
            "The sync job dies:\n```SchemaDriftException at line 3```",
            "Nightly sync stopped with a `SchemaDriftException`",
        ),
        ("Is anyone on OPS-412? Invoices look odd", "OPS-412 hit two more invoices"),
        ("Экспорт отчёта зависает в браузере", "В браузере зависает экспорт отчётов"),
        ("导出大型工作区时超时", "大型工作区导出总是超时"),
        (
            "お疲れ様です。請求書のダウンロードがタイムアウトします",
            "請求書をﾀﾞｳﾝﾛｰﾄﾞするとタイムアウトになる",
        ),
        ("안녕하세요, 결제 화면에서 쿠폰이 적용되지 않습니다", "쿠폰을 결제할 때 적용이 안 돼요"),
        ("تصدير التقرير يتوقف في المتصفح", "مرحبا، يتوقف تصدير تقرير في متصفح"),
        ("Η εξαγωγή αναφοράς κολλάει στον περιηγητή", "Κολλάει η εξαγωγή της αναφοράς"),
        ("रिपोर्ट निर्यात ब्राउज़र में अटक रहा है", "ब्राउज़र पर रिपोर्ट का निर्यात अटक गया"),
        ("ส่งออกรายงานไม่ได้ครับ", "สวัสดีค่ะ ส่งออกรายงานไม่ได้เลย"),
    ] {
        check(a, b, true);
    }
}

#[test]
fn a_shared_topic_or_shared_politeness_joins_nothing() {
    for (a, b) in [
        ("CSV export times out for large workspaces", "CSV export has the wrong date format"),
        (
            "The app fails with an error on the billing page",
            "The app fails with an error on the login page",
        ),
        (
            "Hi team, could someone please help? Thanks!",
            "Hi team, could someone please help? Thanks!",
        ),
        (
            "Travel portal rejects my surname when booking",
            "How do I correct a booked surname in the travel portal seat map?",
        ),
        (
            "Overflow when running img.pad on the hosted notebook",
            "Overflow when running img.crop on the hosted notebook",
        ),
        ("UTF-16 names break the importer", "Add UTF-16 to the export options"),
        ("大家好，请问有人可以帮忙吗？登录页面打不开", "大家好，请问有人可以帮忙吗？发票金额不对"),
        (
            "ダッシュボードのエクスポートが遅いです",
            "ダッシュボードのエクスポートに列を追加してほしいです",
        ),
        ("お疲れ様です。確認をお願いいたします。", "お疲れ様です。確認をお願いいたします。"),
        ("안녕하세요 혹시 결제 확인 부탁드립니다", "안녕하세요 혹시 배송 확인 부탁드립니다"),
        (
            "Всем привет, подскажите пожалуйста про отчёт",
            "Всем привет, подскажите пожалуйста про вход",
        ),
        ("", ""),
    ] {
        check(a, b, false);
    }
}

#[test]
fn a_template_alone_joins_nothing_and_hides_no_repeat() {
    for template in [
        "*Acme Helpdesk escalation from the Northwind portal*\nCustomer: Globex Logistics\nPriority: High\n{}\nView in Acme Helpdesk",
        "New support ticket from Globex Logistics via Acme Helpdesk: {}",
        "[acme/storefront] Issue opened by octavia\n<https://x.test/1|{}>",
        "Form: Storefront defect intake\nSummary: {}\nRegion: Northern Europe cluster",
    ] {
        let post = |report| template.replace("{}", report);
        let report = post("Avatar upload hangs forever");
        check(&report, &post("Invoice totals are rounded"), false);
        check(&report, &post("Uploading an avatar hangs"), true);
    }
}

#[test]
fn a_short_ticket_number_alone_ties_no_note_to_a_report() {
    let is_tied = |note, report| same_ticket(&terms(note), &terms(report)).is_some();
    assert!(is_tied("Comment on #12: avatar upload hangs", "#12 Avatar upload hangs"));
    assert!(!is_tied("Comment on #12: invoice totals", "#12 Avatar upload hangs"));
    assert!(is_tied("OPS-12 was closed", "OPS-12 Avatar upload hangs"));
}

#[test]
fn a_next_post_continues_a_report_only_if_it_leans_on_it() {
    for post in ["It only happens on Safari", "Update: also on iOS", "Can anyone confirm this?"] {
        assert!(continues(post), "{post}");
    }
    for post in ["Update fails on iOS", "This morning the VPN dropped", "It would be nice to sort"]
    {
        assert!(!continues(post), "{post}");
    }
}

#[test]
fn a_reply_tells_something_unless_it_only_asks_promises_thanks_or_joins_in() {
    for reply in ["Thanks! Set the limit to 50.", "https://x.test/docs", "重启代理之后再试一次"]
    {
        assert!(tells(reply), "{reply}");
    }
    for reply in ["+1", "I’m seeing this too", "Which one is it?", "I'll look into it", "cc @Ana"]
    {
        assert!(!tells(reply), "{reply}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn terms_are_few_and_distinct(text in r"(\PC{0,12}|[ \n*`.']|#12|Title: |log in){0,80}") {
        let terms = terms(&text);
        prop_assert!(terms.len() <= MOST_TERMS);
        prop_assert!(terms.iter().enumerate().all(|(at, term)| !terms[..at].contains(term)));
    }
}
