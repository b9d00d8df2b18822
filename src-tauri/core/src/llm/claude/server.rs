//! Our tools as an MCP server of type `sdk`, whose messages travel inside Claude Code's own streams.

use serde_json::{Value, json};

use crate::llm::{Tool, Toolbox};

pub const NAME: &str = "radar";

/// Past 50,000 characters by default, a result is replaced by a file that the model cannot read.
const MOST_RESULT_CHARS: u32 = 500_000;
const NO_SUCH_METHOD: i32 = -32601;
const BAD_PARAMS: i32 = -32602;

pub struct Server<'a> {
    toolbox: Option<&'a dyn Toolbox>,
    tools: Vec<Tool>,
}

impl<'a> Server<'a> {
    pub fn new(toolbox: Option<&'a dyn Toolbox>) -> Self {
        Self { toolbox, tools: toolbox.map(Toolbox::tools).unwrap_or_default() }
    }

    pub fn has_tools(&self) -> bool {
        !self.tools.is_empty()
    }

    /// As the model sees them.
    pub fn tool_names(&self) -> Vec<String> {
        self.tools.iter().map(|tool| format!("mcp__{NAME}__{}", tool.name)).collect()
    }

    /// On this channel a notification is answered too.
    pub async fn answer(&self, message: &Value) -> Value {
        let params = &message["params"];
        let answer = match message["method"].as_str().unwrap_or_default() {
            "initialize" => Ok(json!({
                "protocolVersion": params["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": NAME, "version": env!("CARGO_PKG_VERSION")},
            })),
            "tools/list" => Ok(json!({"tools": Vec::from_iter(self.tools.iter().map(describe))})),
            "tools/call" => self.call(params).await.ok_or((BAD_PARAMS, "There is no such tool.")),
            method if method == "ping" || message.get("id").is_none() => Ok(json!({})),
            _ => Err((NO_SUCH_METHOD, "There is no such method.")),
        };
        let id = message.get("id").cloned().unwrap_or(json!(0));
        match answer {
            Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
            Err((code, text)) => {
                json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": text}})
            }
        }
    }

    async fn call(&self, params: &Value) -> Option<Value> {
        let tool = self.tools.iter().find(|tool| params["name"] == tool.name)?;
        let arguments = params["arguments"].as_object().cloned().unwrap_or_default();
        let answer = self.toolbox?.call(tool.name, arguments.into()).await;
        let is_error = answer.is_err();
        let text = answer.unwrap_or_else(|error| json!({"error": error})).to_string();
        Some(json!({"content": [{"type": "text", "text": text}], "isError": is_error}))
    }
}

fn describe(tool: &Tool) -> Value {
    json!({
        "name": tool.name,
        "description": tool.description,
        "inputSchema": tool.schema,
        "annotations": {"readOnlyHint": tool.read_only},
        "_meta": {"anthropic/maxResultSizeChars": MOST_RESULT_CHARS},
    })
}
