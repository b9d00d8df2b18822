//! OpenAI's Chat Completions, which OpenRouter, Ollama and llama.cpp serve too.

use serde_json::{Value, json};

use super::http::Wire;
use super::json::{id, list, string, text};
use super::{Reply, Request, ToolCall};

pub(super) struct OpenAi;

impl Wire for OpenAi {
    fn read(&self, request: &mut Request) {
        let body = &request.body;
        let said_by = |role: &str| {
            let message = list(&body["messages"]).find(|message| message["role"] == role);
            message.map(|message| text(&message["content"])).unwrap_or_default()
        };
        request.model = string(&body["model"]).into();
        request.is_streamed = body["stream"] == true;
        (request.system, request.prompt) = (said_by("system"), said_by("user"));
        let names = list(&body["tools"]).map(|tool| string(&tool["function"]["name"]).into());
        request.tools = names.collect();
        request.schema = body.pointer("/response_format/json_schema/schema").cloned();

        let calls = list(&body["messages"]).flat_map(|message| list(&message["tool_calls"]));
        let calls = calls.map(|call| {
            let result = list(&body["messages"]).find(|it| it["tool_call_id"] == call["id"]);
            let arguments = string(&call["function"]["arguments"]);
            ToolCall {
                name: string(&call["function"]["name"]).into(),
                arguments: serde_json::from_str(arguments).unwrap_or_default(),
                result: result.map(|result| text(&result["content"])).unwrap_or_default(),
                is_error: false,
            }
        });
        request.calls = calls.collect();
    }

    fn whole(&self, request: &Request, reply: &Reply) -> Value {
        let calls: Vec<_> =
            reply.calls.iter().map(|(name, it)| call(name, it.to_string())).collect();
        let message =
            json!({"role": "assistant", "content": reply.pieces().concat(), "tool_calls": calls});
        json!({
            "id": id("chatcmpl"), "object": "chat.completion", "model": request.model,
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason(reply)}],
            "usage": usage(request, reply),
        })
    }

    fn stream(&self, request: &Request, reply: &Reply) -> (Vec<String>, Vec<String>) {
        let id = id("chatcmpl");
        let event = |choices: Value, usage: Value| {
            let chunk = json!({
                "id": id, "object": "chat.completion.chunk", "model": request.model,
                "choices": choices, "usage": usage,
            });
            format!("data: {chunk}\n\n")
        };
        let delta = |delta: Value, reason: Option<&str>| {
            event(json!([{"index": 0, "delta": delta, "finish_reason": reason}]), Value::Null)
        };
        let mut first = vec![delta(json!({"role": "assistant", "content": ""}), None)];
        first.extend(reply.pieces().iter().map(|piece| delta(json!({"content": piece}), None)));

        let mut rest = Vec::new();
        for (index, (name, arguments)) in reply.calls.iter().enumerate() {
            let mut head = call(name, String::new());
            head["index"] = index.into();
            let tail = json!({"index": index, "function": {"arguments": arguments.to_string()}});
            rest.extend([head, tail].map(|part| delta(json!({"tool_calls": [part]}), None)));
        }
        rest.push(delta(json!({}), Some(finish_reason(reply))));
        if request.body["stream_options"]["include_usage"] == true {
            rest.push(event(json!([]), usage(request, reply)));
        }
        rest.push("data: [DONE]\n\n".into());
        (first, rest)
    }

    fn error(&self, status: u16, message: &str) -> Value {
        let (kind, code) = match status {
            401 => ("invalid_request_error", Some("invalid_api_key")),
            404 => ("invalid_request_error", Some("model_not_found")),
            429 => ("requests", Some("rate_limit_exceeded")),
            500.. => ("server_error", None),
            _ => ("invalid_request_error", None),
        };
        json!({"error": {"message": message, "type": kind, "param": null, "code": code}})
    }
}

fn call(name: &str, arguments: String) -> Value {
    json!({"id": id("call"), "type": "function", "function": {"name": name, "arguments": arguments}})
}

fn finish_reason(reply: &Reply) -> &'static str {
    if reply.calls.is_empty() { "stop" } else { "tool_calls" }
}

fn usage(request: &Request, reply: &Reply) -> Value {
    let (input, output) = reply.tokens(request);
    json!({"prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output})
}
