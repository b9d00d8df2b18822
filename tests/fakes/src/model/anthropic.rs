//! Anthropic's Messages API, as Claude Code and the `api` runtime call it.

use serde_json::{Value, json};

use super::coding::with_plan_file;
use super::http::Wire;
use super::json::{id, list, string, text};
use super::request::bare;
use super::{Reply, Request, ToolCall};

/// The tool through which Claude Code asks for an answer that fits a schema.
const ANSWER_TOOL: &str = "StructuredOutput";

pub(super) struct Anthropic;

impl Wire for Anthropic {
    fn read(&self, request: &mut Request) {
        let body = &request.body;
        request.model = string(&body["model"]).into();
        request.is_streamed = body["stream"] == true;
        request.system = text(&body["system"]);
        let first = list(&body["messages"]).find(|message| message["role"] == "user");
        request.prompt = first.map(|message| text(&message["content"])).unwrap_or_default();
        request.last_prompt = last_prompt(body).unwrap_or_default();

        let names = list(&body["tools"]).map(|tool| bare(string(&tool["name"])));
        request.tools = names.filter(|name| *name != ANSWER_TOOL).map(String::from).collect();
        let schema = offered(body, ANSWER_TOOL).map(|tool| &tool["input_schema"]);
        request.schema = schema.or(body.pointer("/output_config/format/schema")).cloned();

        let blocks = || list(&body["messages"]).flat_map(|message| list(&message["content"]));
        let calls = blocks().filter(|block| block["type"] == "tool_use").map(|call| {
            let result = blocks().find(|block| block["tool_use_id"] == call["id"]);
            let result = result.unwrap_or(&Value::Null);
            ToolCall {
                name: bare(string(&call["name"])).into(),
                arguments: call["input"].clone(),
                result: text(&result["content"]),
                is_error: result["is_error"] == true,
            }
        });
        request.calls = calls.collect();
    }

    fn whole(&self, request: &Request, reply: &Reply) -> Value {
        let (chunks, calls) = content(request, reply);
        let stop_reason = if calls.is_empty() { "end_turn" } else { "tool_use" };
        let text = (!chunks.is_empty()).then(|| json!({"type": "text", "text": chunks.concat()}));
        let (input, output) = reply.tokens(request);
        json!({
            "id": id("msg"), "type": "message", "role": "assistant", "model": request.model,
            "content": text.into_iter().chain(calls).collect::<Vec<_>>(),
            "stop_reason": stop_reason, "stop_sequence": null,
            "usage": {"input_tokens": input, "output_tokens": output},
        })
    }

    fn stream(&self, request: &Request, reply: &Reply) -> (Vec<String>, Vec<String>) {
        let start = |index: usize, block: Value| {
            event("content_block_start", json!({"index": index, "content_block": block}))
        };
        let delta = |index: usize, delta: Value| {
            event("content_block_delta", json!({"index": index, "delta": delta}))
        };
        let stop = |index: usize| event("content_block_stop", json!({"index": index}));

        let mut message = self.whole(request, reply);
        let end = json!({
            "delta": {"stop_reason": message["stop_reason"].take(), "stop_sequence": null},
            "usage": {"output_tokens": message["usage"]["output_tokens"]},
        });
        message["content"] = json!([]);
        message["usage"]["output_tokens"] = json!(1);
        let mut first = vec![event("message_start", json!({"message": message}))];
        let mut rest = Vec::new();

        let (chunks, calls) = content(request, reply);
        if !chunks.is_empty() {
            first.push(start(0, json!({"type": "text", "text": ""})));
            let pieces = chunks.iter().map(|text| json!({"type": "text_delta", "text": text}));
            first.extend(pieces.map(|piece| delta(0, piece)));
            rest.push(stop(0));
        }
        for (index, mut call) in (usize::from(!chunks.is_empty())..).zip(calls) {
            let input = std::mem::replace(&mut call["input"], json!({})).to_string();
            let input = json!({"type": "input_json_delta", "partial_json": input});
            rest.extend([start(index, call), delta(index, input), stop(index)]);
        }
        rest.extend([event("message_delta", end), event("message_stop", json!({}))]);
        (first, rest)
    }

    fn error(&self, status: u16, message: &str) -> Value {
        let kind = match status {
            401 => "authentication_error",
            402 => "billing_error",
            403 => "permission_error",
            404 => "not_found_error",
            429 => "rate_limit_error",
            529 => "overloaded_error",
            500.. => "api_error",
            _ => "invalid_request_error",
        };
        json!({"type": "error", "error": {"type": kind, "message": message}})
    }
}

/// Claude Code puts reminders of its own around it, and tool results come as the user's too.
fn last_prompt(body: &Value) -> Option<String> {
    let own = list(&body["messages"]).filter(|message| message["role"] == "user");
    let texts = own.flat_map(|message| {
        let blocks = list(&message["content"]).filter_map(|block| block["text"].as_str());
        blocks.chain(message["content"].as_str())
    });
    texts.filter(|text| !text.starts_with("<system-reminder>")).last().map(String::from)
}

/// The pieces of its text, and its `tool_use` blocks.
fn content(request: &Request, reply: &Reply) -> (Vec<String>, Vec<Value>) {
    let (mut chunks, mut calls) = (reply.chunks.clone(), reply.calls.clone());
    match (&reply.json, offered(&request.body, ANSWER_TOOL)) {
        (Some(answer), Some(_)) => calls.push((ANSWER_TOOL.into(), answer.clone())),
        (Some(answer), None) => chunks.push(answer.to_string()),
        (None, _) => {}
    }
    let calls = calls.iter().map(|(name, input)| {
        let name = offered(&request.body, name).map_or(name.as_str(), |tool| string(&tool["name"]));
        let input = with_plan_file(input, request);
        json!({"type": "tool_use", "id": id("toolu"), "name": name, "input": input})
    });
    (chunks, calls.collect())
}

fn offered<'a>(body: &'a Value, name: &str) -> Option<&'a Value> {
    list(&body["tools"]).find(|tool| bare(string(&tool["name"])) == name)
}

fn event(name: &str, mut data: Value) -> String {
    data["type"] = name.into();
    format!("event: {name}\ndata: {data}\n\n")
}
