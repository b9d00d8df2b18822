//! Google's `generateContent`.

use serde_json::{Value, json};

use super::http::Wire;
use super::json::{list, string, text};
use super::{Reply, Request, ToolCall};

pub(super) struct Gemini;

impl Wire for Gemini {
    fn read(&self, request: &mut Request) {
        let body = &request.body;
        let called = request.path.split_once("/models/").and_then(|(_, it)| it.rsplit_once(':'));
        let (model, method) = called.unwrap_or_default();
        request.model = model.into();
        request.is_streamed = method.starts_with("stream");
        request.system = text(&body["systemInstruction"]["parts"]);
        request.prompt = text(&body["contents"][0]["parts"]);
        let tools = list(&body["tools"]).flat_map(|tool| list(&tool["functionDeclarations"]));
        request.tools = tools.map(|tool| string(&tool["name"]).into()).collect();
        request.schema = body.pointer("/generationConfig/responseJsonSchema").cloned();

        let parts = |kind: &'static str| {
            let parts = list(&body["contents"]).flat_map(|content| list(&content["parts"]));
            parts.filter_map(move |part| part.get(kind))
        };
        let calls = parts("functionCall").zip(parts("functionResponse"));
        let calls = calls.map(|(call, result)| ToolCall {
            name: string(&call["name"]).into(),
            arguments: call["args"].clone(),
            result: string(&result["response"]["content"]).into(),
            is_error: false,
        });
        request.calls = calls.collect();
    }

    fn whole(&self, request: &Request, reply: &Reply) -> Value {
        last(request, reply, &reply.pieces().concat())
    }

    fn stream(&self, request: &Request, reply: &Reply) -> (Vec<String>, Vec<String>) {
        let event = |data: Value| format!("data: {data}\r\n\r\n");
        let piece = |text| json!({"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}}]});
        let first = reply.pieces().into_iter().map(piece).map(event);
        (first.collect(), vec![event(last(request, reply, ""))])
    }

    fn error(&self, status: u16, message: &str) -> Value {
        let kind = match status {
            401 => "UNAUTHENTICATED",
            403 => "PERMISSION_DENIED",
            404 => "NOT_FOUND",
            429 => "RESOURCE_EXHAUSTED",
            503 => "UNAVAILABLE",
            500.. => "INTERNAL",
            _ => "INVALID_ARGUMENT",
        };
        json!({"error": {"code": status, "message": message, "status": kind}})
    }
}

fn last(request: &Request, reply: &Reply, text: &str) -> Value {
    let text = (!text.is_empty() || reply.calls.is_empty()).then(|| json!({"text": text}));
    let calls = reply.calls.iter().map(|(name, args)| {
        json!({"functionCall": {"name": name, "args": args}, "thoughtSignature": "c2lnbmVk"})
    });
    let parts: Vec<_> = text.into_iter().chain(calls).collect();
    let (input, output) = reply.tokens(request);
    json!({
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": input, "candidatesTokenCount": output,
            "totalTokenCount": input + output,
        },
        "modelVersion": request.model,
    })
}
