//! What a model answers, whatever the wire.

use serde_json::Value;

#[derive(Debug, Clone, Default)]
pub struct Reply {
    pub(super) chunks: Vec<String>,
    pub(super) calls: Vec<(String, Value)>,
    pub(super) json: Option<Value>,
    pub(super) failure: Option<Failure>,
    pub(super) headers: Vec<(&'static str, String)>,
    pub(super) hangs: bool,
    usage: Option<(u32, u32)>,
}

#[derive(Debug, Clone)]
pub(super) struct Failure {
    pub status: u16,
    /// Put in the wire's own shape of an error, unless it is raw.
    pub text: String,
    pub is_raw: bool,
}

impl Reply {
    pub fn text(text: impl Into<String>) -> Self {
        Self::chunks([text])
    }

    /// Text that is streamed in these pieces.
    pub fn chunks(chunks: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { chunks: chunks.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// By its bare name. One that was not offered is called under the name as given.
    pub fn call(tool: &str, arguments: Value) -> Self {
        Self::default().and_call(tool, arguments)
    }

    /// One more call in the same response, after any text.
    pub fn and_call(mut self, tool: &str, arguments: Value) -> Self {
        self.calls.push((tool.into(), arguments));
        self
    }

    /// The answer to a request with a schema, in the way that the request asks for it.
    pub fn json(answer: Value) -> Self {
        Self { json: Some(answer), ..Self::default() }
    }

    /// An HTTP error, with this message in the wire's shape of one.
    pub fn error(status: u16, message: &str) -> Self {
        let failure = Failure { status, text: message.into(), is_raw: false };
        Self { failure: Some(failure), ..Self::default() }
    }

    /// Any status with exactly this body.
    pub fn raw(status: u16, body: &str) -> Self {
        let failure = Failure { status, text: body.into(), is_raw: true };
        Self { failure: Some(failure), ..Self::default() }
    }

    pub fn retry_after(self, seconds: u32) -> Self {
        self.header("retry-after", seconds)
    }

    /// Sent with an error.
    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    /// Sends nothing until [`Model::release`](super::Model::release).
    pub fn hang() -> Self {
        Self::default().then_hang()
    }

    /// Streams its text, and the rest only after [`Model::release`](super::Model::release).
    pub fn then_hang(self) -> Self {
        Self { hangs: true, ..self }
    }

    /// Otherwise it reports a token for every four bytes of the request, and 50 of output.
    pub fn usage(self, input_tokens: u32, output_tokens: u32) -> Self {
        Self { usage: Some((input_tokens, output_tokens)), ..self }
    }

    /// Of its text, on a wire where an answer to a schema is text too.
    pub(super) fn pieces(&self) -> Vec<String> {
        self.chunks.iter().cloned().chain(self.json.as_ref().map(Value::to_string)).collect()
    }

    /// Of input, and of output.
    pub(super) fn tokens(&self, request: &super::Request) -> (u32, u32) {
        self.usage.unwrap_or_else(|| (request.body.to_string().len() as u32 / 4, 50))
    }
}
