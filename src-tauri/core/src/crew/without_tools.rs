//! For a model that cannot call tools: items go in, JSON comes out, and the same tools check it.

use serde_json::{Map, Value, json};

use super::prompts;
use crate::error::{Code, Error, Result};
use crate::item::{Category, Priority};
use crate::llm::{Runtime, Task};
use crate::run::Job;
use crate::tools::{Name, Tools};

/// A small model copies the verdict that it is shown, and garbles a key.
const SHOWN: [&str; 5] = ["author", "author_is", "channel", "text", "replies"];

pub(super) async fn work(
    tools: &Tools,
    job: Job,
    runtime: &dyn Runtime,
    task: Task<'_>,
    briefing: Value,
) -> Result<String> {
    let words = prompts::task_without_tools(job).ok_or_else(needed)?;
    let ask = async |given: Value, fields: Value| {
        runtime
            .answer(&Task { prompt: &format!("{words}\n{given}"), ..task }, &object(fields))
            .await
    };
    let text = || json!({"type": "string"});
    let verdict = match job {
        Job::Chat => {
            let answer = ask(briefing, json!({"answer": text()})).await?;
            return Ok(answer["answer"].as_str().unwrap_or_default().into());
        }
        Job::Digest => {
            let answer = ask(briefing, json!({"headline": text()})).await?;
            return tools.run(Name::Digest, answer).await.map(|_| String::new());
        }
        Job::Watch => json!({"note": text(), "resolved": {"type": "boolean"}}),
        _ => json!({
            "category": {"type": "string", "enum": Category::ALL},
            "priority": {"type": "string", "enum": Priority::ALL},
            "reason": text(),
            "summary": text(),
        }),
    };
    let items = briefing["items"].as_array().map_or(&[][..], Vec::as_slice);
    let named = || items.iter().enumerate().map(|(at, item)| (format!("item_{:02}", at + 1), item));
    let shown = |item: &Value| -> Value {
        let fields = SHOWN.into_iter().filter_map(|name| Some((name, item.get(name)?.clone())));
        fields.collect()
    };
    let given = named().map(|(name, item)| (name, shown(item))).collect();
    let answer =
        ask(given, named().map(|(name, _)| (name, object(verdict.clone()))).collect()).await?;
    let rows = named().filter_map(|(name, item)| {
        let mut row: Map<String, Value> = answer.get(name)?.as_object()?.clone();
        let is_resolved = row.remove("resolved").and_then(|it| it.as_bool());
        row.extend(match is_resolved {
            Some(true) => Some(("status".into(), json!("resolved"))),
            Some(false) => Some(("clear_possibly_resolved".into(), json!(true))),
            None => None,
        });
        row.insert("key".into(), item["key"].clone());
        Some(row)
    });
    tools.run(Name::Record, json!({"items": rows.collect::<Vec<_>>()})).await.map(|_| String::new())
}

pub(super) fn needed() -> Error {
    Error::new(
        Code::NoTools,
        "This model cannot call tools, so it cannot draft or investigate.",
        "Choose one that can in Settings. Triage goes on with this one.",
    )
}

/// Closed, and with every field required, as strict servers demand.
pub fn object(fields: Value) -> Value {
    let required: Vec<&String> = fields.as_object().into_iter().flat_map(Map::keys).collect();
    json!({"type": "object", "required": required, "properties": fields, "additionalProperties": false})
}
