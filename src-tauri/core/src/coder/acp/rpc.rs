//! JSON-RPC over an agent's standard streams.
//!
//! It is our own, since the crate `agent-client-protocol` is large and turns on serde_json's
//! `preserve_order` for the whole workspace.

use serde_json::{Value, json};

use crate::coder::wire::{RESUME, Wire};
use crate::error::{Code, Error};

const LOGGED_OUT: i64 = -32000;
pub const NO_SUCH_METHOD: i64 = -32601;
pub const CANCELLED: i64 = -32800;

pub struct Rpc {
    pub wire: Wire,
    last_id: u64,
}

/// Its result, or its error object.
pub type Reply = Result<Value, Value>;

pub enum Incoming {
    Request { id: Value, method: String, params: Value },
    Notification { method: String, params: Value },
    Response { id: Value, reply: Reply },
}

impl From<Value> for Incoming {
    fn from(mut message: Value) -> Self {
        let mut take = |field: &str| message.get_mut(field).map(Value::take).unwrap_or_default();
        let (id, params) = (take("id"), take("params"));
        match (take("method"), take("error")) {
            (Value::String(method), _) if id.is_null() => Self::Notification { method, params },
            (Value::String(method), _) => Self::Request { id, method, params },
            (_, Value::Null) => Self::Response { id, reply: Ok(take("result")) },
            (_, error) => Self::Response { id, reply: Err(error) },
        }
    }
}

impl Rpc {
    pub fn new(wire: Wire) -> Self {
        Self { wire, last_id: 0 }
    }

    /// Gives the id that its response will bear.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.wire.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        id.into()
    }

    pub fn respond(&self, id: Value, result: Value) {
        self.wire.send(json!({"jsonrpc": "2.0", "id": id, "result": result}));
    }

    pub fn refuse(&self, id: Value, code: i64) {
        let message = if code == CANCELLED { "Request cancelled" } else { "Method not found" };
        let error = json!({"code": code, "message": message});
        self.wire.send(json!({"jsonrpc": "2.0", "id": id, "error": error}));
    }

    /// `what` is such as "did not begin".
    pub fn failure(&self, what: &str, error: &Value) -> Error {
        let said = self.words_of(error);
        if error["code"] == LOGGED_OUT || error["data"]["errorKind"] == "authentication_failed" {
            let hint = "Log in to it in a terminal, or give its key in acp_env.";
            return Error::new(Code::LoggedOut, format!("The agent is logged out: {said}."), hint);
        }
        let cause = format!("The agent {what}: {said}.");
        // Only Claude's adapter names a kind.
        match error["data"]["errorKind"].as_str() {
            Some("rate_limit") => {
                Error::new(Code::RateLimited, cause, "Wait for the limit to lift.")
            }
            Some("billing_error") => {
                Error::new(Code::OutOfBudget, cause, "Add credit with the model's provider.")
            }
            _ => Error::new(Code::ModelFailed, cause, RESUME),
        }
    }

    pub fn words_of(&self, error: &Value) -> String {
        // The message is often just "Internal error".
        let data = &error["data"];
        let parts = [&error["message"], data, &data["details"], &data["message"]];
        self.wire.quote(&parts.into_iter().filter_map(Value::as_str).collect::<Vec<_>>().join(": "))
    }
}

pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
