//! Redaction on real text, nearly all of which it must leave alone.

use radar_core::redact::redact;

use crate::data::{self, Archive};

#[test]
fn exports_lose_only_the_values_of_credential_fields() {
    let Some(folder) = data::folder() else { return };
    for (set, expected) in [("dev-export", 1), ("dev-extra-export", 3)] {
        let Archive(messages) = Archive::read(&folder.join(set));
        let texts = messages.values().map(|message| &message.text);
        let touched: Vec<_> = texts.filter(|text| text.contains("[redacted]")).collect();
        println!("{set}: {} of {} messages redacted", touched.len(), messages.len());
        assert_eq!(touched.len(), expected, "{touched:#?}");
    }
}

#[test]
fn few_issues_full_of_logs_and_code_are_touched() {
    let Some(folder) = data::folder() else { return };
    let rows = data::json_lines(&folder.join("public-sets/nlbse2024-train.jsonl"));
    let bodies = rows.iter().filter_map(|row| row["body"].as_str());
    let touched = bodies.filter(|body| *redact(body) != **body).count();
    println!("NLBSE'24 training set: {touched} of {} issues redacted", rows.len());
    // Some do hold a password.
    assert!((5..=15).contains(&touched));
}
