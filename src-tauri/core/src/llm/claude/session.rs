//! One conversation with a running Claude Code, from our prompt to its result.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;

use super::event::{Event, McpServer, Message, Outcome, Piece, System, Tokens};
use super::failure::{self, Signs, TRY_AGAIN, unsafe_runtime};
use super::meter::Meter;
use super::program::Claude;
use super::server::{self, Server};
use crate::child::Process;
use crate::error::{Code, Error, Result};
use crate::llm::{Progress, Task};
use crate::run::Usage;

/// The time that our own tools take does not count.
pub const LONGEST_SILENCE: Duration = Duration::from_secs(180);
const MOST_LINE_BYTES: u64 = 16 << 20;
/// What `--json-schema` adds.
const ANSWER_TOOL: &str = "StructuredOutput";

pub async fn run(
    mut process: Process,
    claude: &Claude,
    task: &Task<'_>,
    server: Server<'_>,
    has_schema: bool,
) -> Result<Outcome> {
    let (stdout, stdin) = process.pipes().expect("a new process has its pipes");
    let (outbox, queued) = unbounded_channel();
    let mut ours = BTreeSet::from_iter(server.tool_names());
    ours.extend(has_schema.then(|| ANSWER_TOOL.into()));
    let mut session = Session {
        claude,
        task,
        server,
        outbox,
        ours,
        is_checked: false,
        meter: Meter::default(),
        signs: Signs::default(),
        response: Response::default(),
        has_spoken: false,
    };
    let mut stdout = BufReader::new(stdout);
    // Side by side, since either end may fill its pipe. The input stays open until the result:
    // without it every tool call fails, and the run still counts as a success.
    let outcome = tokio::select! {
        outcome = session.converse(&mut stdout) => outcome?,
        never = write(stdin, queued) => match never {},
    };
    let stderr = process.end().await;
    let Some(outcome) = outcome else {
        let cause = format!("Claude Code ended with no result: {}.", claude.quote(&stderr));
        return Err(Error::new(Code::ModelFailed, cause, TRY_AGAIN));
    };
    if outcome.is_error {
        return Err(failure::of(&outcome, &session.signs, task, claude));
    }
    session.ensure_checked()?;
    Ok(outcome)
}

/// A failure to write shows on the other side, as an end or as silence.
async fn write(mut stdin: ChildStdin, mut queued: UnboundedReceiver<Value>) -> Infallible {
    while let Some(message) = queued.recv().await {
        let _ = stdin.write_all(format!("{message}\n").as_bytes()).await;
        let _ = stdin.flush().await;
    }
    std::future::pending().await
}

/// None once its output ends.
async fn next(stdout: &mut BufReader<ChildStdout>) -> Result<Option<Event>> {
    loop {
        let mut line = Vec::new();
        let read = stdout.take(MOST_LINE_BYTES).read_until(b'\n', &mut line).await;
        if !read.is_ok_and(|bytes| bytes > 0) {
            return Ok(None);
        }
        // A launcher may print lines of its own.
        let Ok(json) = serde_json::from_slice::<Value>(&line) else { continue };
        match Event::deserialize(&json) {
            Ok(Event::KeepAlive) => {}
            Ok(event) => return Ok(Some(event)),
            Err(_) if json["subtype"] == "init" => {
                return Err(unsafe_runtime("listed its tools in a way that cannot be read"));
            }
            Err(_) if json["type"] == "result" => {
                let cause = "Claude Code's result cannot be read.";
                return Err(Error::new(Code::ModelFailed, cause, "Update Slack Radar."));
            }
            Err(_) => return Ok(Some(Event::Other)),
        }
    }
}

struct Session<'a> {
    claude: &'a Claude,
    task: &'a Task<'a>,
    server: Server<'a>,
    outbox: UnboundedSender<Value>,
    /// The tools that the model must have, and no others.
    ours: BTreeSet<String>,
    is_checked: bool,
    meter: Meter,
    signs: Signs,
    response: Response,
    has_spoken: bool,
}

/// The model's latest.
#[derive(Default)]
struct Response {
    id: String,
    model: String,
    is_streamed: bool,
    has_spoken: bool,
}

impl Session<'_> {
    async fn converse(&mut self, stdout: &mut BufReader<ChildStdout>) -> Result<Option<Outcome>> {
        let request = json!({"subtype": "initialize", "systemPrompt": [self.task.system]});
        self.send(json!({"type": "control_request", "request_id": "start", "request": request}));
        let images = self.task.encoded_images().map(|(kind, data)| super::image_block(kind, &data));
        let content =
            Vec::from_iter(images.chain([json!({"type": "text", "text": self.task.prompt})]));
        let message = json!({"role": "user", "content": content});
        // Otherwise `@/a/path` in the text attaches that file, and a leading `/` is a command.
        self.send(json!({"type": "user", "client_composed": true, "message": message}));
        loop {
            match timeout(LONGEST_SILENCE, next(stdout)).await.map_err(|_| went_silent())?? {
                Some(Event::Result(outcome)) => {
                    self.spend(self.meter.settle(&outcome));
                    return Ok(Some(outcome));
                }
                Some(event) => self.take(event).await?,
                None => return Ok(None),
            }
        }
    }

    async fn take(&mut self, event: Event) -> Result<()> {
        match event {
            Event::System(System::Init { tools, mcp_servers, .. }) => {
                self.check(tools, &mcp_servers)?
            }
            Event::ControlRequest { request_id, request } => {
                self.serve(request_id, request).await?
            }
            Event::ControlResponse { response } if response["subtype"] == "error" => {
                let said = self.claude.quote(response["error"].as_str().unwrap_or_default());
                let cause = format!("Claude Code refused to begin: {said}.");
                return Err(Error::new(Code::ModelFailed, cause, TRY_AGAIN));
            }
            Event::Stream { event: Piece::MessageStart { message } } => {
                self.begin(&message, true)?;
                self.count(message.usage);
            }
            Event::Stream { event: Piece::ContentBlockDelta { delta } } => self.say(delta.text),
            Event::Stream { event: Piece::MessageDelta { usage } } => self.count(usage),
            Event::Assistant { error: Some(kind), .. } => self.signs.kind = Some(kind),
            Event::Assistant { message, error: None } => {
                // Where a stream breaks, it asks again without one.
                if message.id != self.response.id {
                    self.begin(&message, false)?;
                }
                self.count(message.usage);
                if !self.response.is_streamed {
                    message.content.into_iter().for_each(|block| self.say(block.text));
                }
            }
            Event::RateLimit { rate_limit_info: limit } => self.signs.resets_at = limit.lifts_at(),
            _ => {}
        }
        Ok(())
    }

    /// Flags are only a request: a wrapper or a managed setting can add to what they leave.
    fn check(&mut self, tools: Vec<String>, servers: &[McpServer]) -> Result<()> {
        let tools = BTreeSet::from_iter(tools);
        let refuse = |how: &str, names: Vec<&String>| {
            let names = names.into_iter().cloned().collect::<Vec<_>>().join(", ");
            match names.is_empty() {
                true => Ok(()),
                false => Err(unsafe_runtime(&format!("{how} ({})", self.claude.quote(&names)))),
            }
        };
        let foreign = servers.iter().map(|it| &it.name).filter(|name| *name != server::NAME);
        refuse("has MCP servers that are not ours", foreign.collect())?;
        refuse("offered tools that are not ours", tools.difference(&self.ours).collect())?;
        refuse("left out tools of ours", self.ours.difference(&tools).collect())?;
        self.is_checked = true;
        Ok(())
    }

    fn ensure_checked(&self) -> Result<()> {
        match self.is_checked {
            true => Ok(()),
            false => Err(unsafe_runtime("did not list the tools that it offers")),
        }
    }

    async fn serve(&self, id: Value, request: Value) -> Result<()> {
        let is_ours = request["subtype"] == "mcp_message" && request["server_name"] == server::NAME;
        let response = if is_ours {
            if request["message"]["method"] == "tools/call" {
                self.ensure_checked()?;
            }
            let answer = json!({"mcp_response": self.server.answer(&request["message"]).await});
            json!({"subtype": "success", "request_id": id, "response": answer})
        } else {
            json!({"subtype": "error", "request_id": id, "error": "Nobody is here to ask."})
        };
        self.send(json!({"type": "control_response", "response": response}));
        Ok(())
    }

    fn begin(&mut self, message: &Message, is_streamed: bool) -> Result<()> {
        self.ensure_checked()?;
        let (id, model) = (message.id.clone(), message.model.clone());
        if model != self.response.model {
            (self.task.report)(Progress::Model(model.clone()));
        }
        self.response = Response { id, model, is_streamed, has_spoken: false };
        Ok(())
    }

    /// What it says before a tool call and after it are two paragraphs.
    fn say(&mut self, text: Option<String>) {
        let Some(mut text) = text.filter(|text| !text.is_empty()) else { return };
        if self.has_spoken && !self.response.has_spoken {
            text.insert_str(0, "\n\n");
        }
        (self.has_spoken, self.response.has_spoken) = (true, true);
        (self.task.report)(Progress::Text(text));
    }

    fn count(&mut self, tokens: Option<Tokens>) {
        let Response { id, model, .. } = &self.response;
        let more = self.meter.count(id, model, tokens.unwrap_or_default());
        self.spend(more);
    }

    fn spend(&self, usage: Usage) {
        if usage != Usage::default() {
            (self.task.report)(Progress::Spent(usage));
        }
    }

    fn send(&self, message: Value) {
        let _ = self.outbox.send(message);
    }
}

fn went_silent() -> Error {
    let minutes = LONGEST_SILENCE.as_secs() / 60;
    let cause = format!("Claude Code was silent for {minutes} minutes, so the run was ended.");
    Error::new(Code::Offline, cause, TRY_AGAIN)
}
