//! A scripted model that does each job of the crew's, and the two ways to it.
#![cfg(unix)]

use radar_fakes::{ClaudeCode, Model, Reply, Request};
use serde_json::{Value, json};

use crate::harness::*;

pub const REPOSITORY: &str = "acme/app";
pub const DRAFT: &str = "Thanks, we are on it.";
pub const FRESH_DRAFT: &str = "Thanks to you both, we are on it.";

pub fn use_api(app: &App, model: &Model) {
    app.set("crew_runtime", "api");
    app.set("model_api_url", &model.url());
    app.set("model", "scripted");
    app.set("model_price", "3/15");
}

pub fn use_claude(app: &mut App, model: &Model) -> ClaudeCode {
    let claude = ClaudeCode::install(model);
    app.env.push(("PATH", "/usr/bin:/bin".into()));
    claude.settings().iter().for_each(|(key, value)| app.set(key, value));
    claude
}

/// What a run is told at its start.
pub fn briefing(request: &Request) -> Value {
    let line = request.prompt.lines().rfind(|line| line.starts_with('{'));
    line.and_then(|line| serde_json::from_str(line).ok()).unwrap_or_default()
}

/// Tells its job by the tools that it is offered, and takes every message for a p1 bug.
pub fn diligent(request: &Request) -> Reply {
    let given = briefing(request);
    let record = |row: &dyn Fn(&Value) -> Value| {
        let with_key = |item: &Value| {
            let mut row = row(item);
            row["key"] = item["key"].clone();
            row
        };
        let rows: Value = list(&given["items"]).iter().map(with_key).collect();
        Reply::call("slack_radar_record", json!({"items": rows}))
    };
    let may_record = |field: &str| {
        let tools = request.body["tools"].to_string();
        tools.contains(&format!("\"{field}\":{{"))
    };
    let has_called = |tool| request.result_of(tool).is_some();
    if has_called("slack_radar_record") || has_called("slack_radar_digest") || has_called("ping") {
        Reply::text("Done.")
    } else if request.offers("ping") {
        Reply::call("ping", json!({}))
    } else if request.offers("slack_radar_digest") {
        Reply::call("slack_radar_digest", json!({"headline": "Exports are failing."}))
    } else if given["question"].is_string() {
        let first = given["board"]["rows"][0]["key"].as_str().unwrap_or("nothing");
        Reply::chunks(["Start ", "with ", first, " today."])
    } else if request.offers("github_search") {
        let Some(search) = request.calls.last() else {
            return Reply::call("github_search", json!({"query": "export crashes"}));
        };
        match search.json()["results"].as_array() {
            Some(found) => record(&|_| json!({"links": column(found, "url"), "note": "Searched."})),
            None => Reply::text("GitHub does not answer."),
        }
    } else if may_record("fix_handoff") {
        let hand_off = json!({
            "title": "Stream the export", "repo": REPOSITORY, "prompt": "Write rows as they come.",
            "coverage": "The issue is open.", "verify": "Export a million rows.",
        });
        record(&|_| json!({"fix_handoff": hand_off, "reply_draft": {"text": DRAFT}}))
    } else if may_record("category") {
        record(&|item| {
            let summary = format!("Lead: {}", text(&item["text"]));
            json!({"category": "bug-report", "priority": "p1", "summary": summary, "reason": "It fails."})
        })
    } else if may_record("reply_draft") {
        record(&|_| json!({"reply_draft": {"text": FRESH_DRAFT}}))
    } else {
        record(&|_| json!({"status": "resolved", "note": "The asker confirms it."}))
    }
}
