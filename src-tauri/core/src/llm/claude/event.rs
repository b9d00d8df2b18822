//! The lines of Claude Code's `stream-json` output, as far as we read them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    ControlRequest {
        request_id: Value,
        request: Value,
    },
    ControlResponse {
        response: Value,
    },
    ControlCancelRequest {
        request_id: Value,
    },
    System(System),
    #[serde(rename = "stream_event")]
    Stream {
        event: Piece,
    },
    /// Some blocks of a response. With `error`, Claude Code wrote it and not the model.
    Assistant {
        message: Message,
        error: Option<String>,
    },
    /// The results of tool calls.
    User {
        message: Message,
    },
    #[serde(rename = "rate_limit_event")]
    RateLimit {
        rate_limit_info: Limit,
    },
    Result(Outcome),
    KeepAlive,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum System {
    Init {
        tools: Vec<String>,
        mcp_servers: Vec<McpServer>,
        #[serde(default)]
        session_id: String,
        #[serde(default, rename = "permissionMode")]
        mode: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct McpServer {
    pub name: String,
}

/// An event of the Messages API's stream.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Piece {
    MessageStart {
        message: Message,
    },
    ContentBlockDelta {
        delta: Block,
    },
    MessageDelta {
        usage: Option<Tokens>,
    },
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub id: String,
    pub model: String,
    pub content: Vec<Block>,
    pub usage: Option<Tokens>,
}

/// Words, a thought, a tool call or its result. Each has only its own fields.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block {
    pub text: Option<String>,
    /// Of a call.
    pub id: Option<String>,
    pub name: String,
    pub input: Value,
    /// Of a result.
    pub tool_use_id: Option<String>,
    pub content: Value,
    pub is_error: Option<bool>,
}

/// A response spells these in one way, and the result in the other.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Tokens {
    #[serde(alias = "inputTokens")]
    pub input_tokens: Option<u32>,
    #[serde(alias = "outputTokens")]
    pub output_tokens: Option<u32>,
    #[serde(alias = "cacheReadInputTokens")]
    pub cache_read_input_tokens: Option<u32>,
    #[serde(alias = "cacheCreationInputTokens")]
    pub cache_creation_input_tokens: Option<u32>,
}

/// Of a subscription.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Limit {
    pub status: String,
    /// In seconds since 1970.
    pub resets_at: Option<f64>,
}

impl Limit {
    /// None unless it is reached.
    pub fn lifts_at(&self) -> Option<i64> {
        self.resets_at.filter(|_| self.status == "rejected").map(|at| at as i64)
    }
}

#[derive(Deserialize)]
pub struct Outcome {
    /// A failed call of the API has `success` here.
    pub subtype: String,
    pub is_error: bool,
    pub result: Option<String>,
    pub errors: Option<Vec<String>>,
    pub structured_output: Option<Value>,
    pub api_error: Option<String>,
    pub api_error_status: Option<u16>,
    pub total_cost_usd: Option<f64>,
    #[serde(default, rename = "modelUsage")]
    pub by_model: BTreeMap<String, Tokens>,
}
