use super::*;

fn are_one(a: &str, b: &str) -> bool {
    let (a, b) = (Wording::of(a), Wording::of(b));
    assert_eq!(a.is(&b), b.is(&a));
    a.is(&b)
}

#[test]
fn one_fact_in_other_spelling_is_the_same() {
    for (a, b) in [
        ("Ana owns billing.", "ana owns  billing"),
        ("Ana owns billing.", "Billing is owned by Ana."),
        ("Ben manages the on-call rota", "The on call rota is managed by Ben"),
        ("Exports are limited to 10,000 rows.", "The export is currently limited to 10000 rows"),
        ("SSO doesn’t work on the free plan", "SSO does not work on free plans."),
        ("On Fridays, deploys are frozen.", "Deploys are frozen on Fridays"),
        ("导出功能最多支持1000行。", "导出功能最多支持 １０００ 行"),
    ] {
        assert!(are_one(a, b), "{a} / {b}");
    }
}

#[test]
fn another_name_number_order_or_a_negation_is_another_fact() {
    for (a, b) in [
        ("SSO works on the free plan", "SSO never works on the free plan"),
        ("Guests can export", "Guests can't export"),
        ("Sync is supported offline", "Sync is unsupported offline"),
        ("Ana owns billing", "Ben owns billing"),
        ("Ana owns billing", "Ana owned billing"),
        ("Ask Robert about billing", "Ask Roberts about billing"),
        ("Ana mentors Ben", "Ben mentors Ana"),
        ("Ana mentors Ben", "Ana is mentored by Ben"),
        ("Fixed in 2.10", "Fixed in 2.1"),
        ("The limit is 1,5 GB", "The limit is 15 GB"),
        ("The SDK needs C++", "The SDK needs C#"),
        ("Alert at <5%", "Alert at >5%"),
        ("We chose plan A", "We chose plan"),
        ("免费版支持导出", "免费版不支持导出"),
        ("無料プランで使えます", "無料プランで使えません"),
    ] {
        assert!(!are_one(a, b), "{a} / {b}");
    }
}

#[test]
fn a_fact_bears_on_a_text_by_its_telling_words_alone() {
    for (fact, text, bears) in [
        ("Invoices are exported nightly", "my invoice export hangs", true),
        ("José owns the cafe app", "ask Jose", true),
        ("Users get an error when the app fails", "The app fails with an error for a user", false),
        ("账单由小王负责", "请问账单在哪里下载？", true),
        ("我们的问题是没有备份", "我们的问题是登录很慢", false),
        ("エクスポートは夜間に実行されます", "エクスポートが止まりました", true),
        ("エクスポートは夜間に実行されます", "サポートはいつ再開されますか", false),
    ] {
        assert_eq!(Terms::of(fact).bears_on(&Terms::of(text)), bears, "{fact} / {text}");
    }
}

#[test]
fn the_end_of_a_long_sentence_without_spaces_counts() {
    let text = Terms::of(&format!("{}SSO账单", "登录很慢".repeat(40)));
    assert!(
        Terms::of("账单由小王负责").bears_on(&text) && Terms::of("SSO is paid").bears_on(&text)
    );
}

#[test]
fn a_fact_is_one_visible_line_without_secrets() {
    let typed = "\u{feff} Ana\towns\r\nbilling\u{202e}\u{e0041}\0 ";
    assert_eq!(&*fact(typed).unwrap(), "Ana owns billing");
    let split = format!("Use gh\u{200b}p_{}", "a1B2".repeat(9));
    assert_eq!(&*fact(&split).unwrap(), "Use [redacted]");
    assert!(fact(&"字".repeat(300)).is_ok());
    assert!(fact(&"字".repeat(301)).unwrap_err().message.contains("301"));
    assert_eq!(fact(" … ").unwrap_err().code, Code::BadRequest);
}
