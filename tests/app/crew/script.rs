//! What the model does in each job. It takes keys and links from what it is shown, as a real one must.

use radar_fakes::{Reply, Request};
use serde_json::{Value, json};

pub const SUMMARY: &str = "CSV export fails with a 500";
pub const TODAY: &str = "The broken export matters most.";
pub const DRAFT: &str = "Thanks, Ana. We track this at";

const RECORD: &str = "slack_radar_record";
pub const SEARCH: &str = "github_search";

pub fn answer(request: &Request) -> Reply {
    if request.offers("ping") && request.calls.is_empty() {
        Reply::call("ping", json!({}))
    } else if request.offers("ping") || request.result_of(RECORD).is_some() {
        Reply::text("Done.")
    } else if request.offers(SEARCH) {
        investigate(request)
    } else if briefing(request)["board"].is_null() {
        draft(request)
    } else {
        triage(request)
    }
}

pub fn briefing(request: &Request) -> Value {
    let mut lines = request.prompt.lines().rev();
    lines.find_map(|line| serde_json::from_str(line).ok().filter(Value::is_object)).unwrap()
}

fn triage(request: &Request) -> Reply {
    let verdict = json!({
        "key": item(request)["key"],
        "category": "bug-report",
        "priority": "p1",
        "summary": SUMMARY,
        "reason": "Nobody can export.",
    });
    Reply::call(RECORD, json!({ "items": [verdict], "crew": { "today": TODAY } }))
}

fn investigate(request: &Request) -> Reply {
    let Some(search) = request.calls.last() else {
        return Reply::call(SEARCH, json!({ "query": "export 500" }));
    };
    let links = json!([search.json()["results"][0]["url"]]);
    let found = json!({ "key": item(request)["key"], "links": links, "note": "It is known." });
    Reply::call(RECORD, json!({ "items": [found] }))
}

fn draft(request: &Request) -> Reply {
    let item = item(request);
    let text = format!("{DRAFT} {}", item["links"][0]["url"].as_str().unwrap());
    Reply::call(
        RECORD,
        json!({ "items": [{ "key": item["key"], "reply_draft": { "text": text } }] }),
    )
}

fn item(request: &Request) -> Value {
    briefing(request)["items"][0].take()
}
