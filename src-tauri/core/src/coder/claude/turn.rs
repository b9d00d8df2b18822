//! One turn of Claude Code, from our prompt to its result.

use std::collections::BTreeSet;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};

use super::confinement::{PLAN, QUESTIONS, must_ask};
use super::request::Request;
use super::{ClaudeCode, calls};
use crate::coder::cards::Cards;
use crate::coder::narrator::Narrator;
use crate::coder::wire::Next;
use crate::coder::{Ask, Coder, Host, Prompt, images};
use crate::error::{Code, Error, Result};
use crate::llm::claude::event::{Block, Event, Message, Outcome, Piece, System, Tokens};
use crate::llm::claude::failure::{self, Signs};
use crate::llm::claude::meter::Meter;
use crate::session::{Answer, CallState, ToolCall};

#[async_trait]
impl Coder for ClaudeCode {
    async fn turn(&mut self, prompt: &Prompt, host: &dyn Host) -> Result<String> {
        let mut turn = Turn {
            coder: self,
            narrator: Narrator::new(host),
            cards: Cards::new(host),
            meter: Meter::default(),
            signs: Signs::default(),
            response: Response::default(),
            unallowed: BTreeSet::new(),
        };
        let result = turn.run(prompt).await;
        let last_message = turn.narrator.finish();
        Ok(result?.unwrap_or(last_message))
    }
}

struct Turn<'a> {
    coder: &'a mut ClaudeCode,
    narrator: Narrator<'a>,
    cards: Cards<'a, Request>,
    meter: Meter,
    signs: Signs,
    response: Response,
    /// The ids of the calls that need the host's leave and do not have it.
    unallowed: BTreeSet<String>,
}

/// The model's latest.
#[derive(Default)]
struct Response {
    id: String,
    model: String,
    is_streamed: bool,
}

impl Turn<'_> {
    async fn run(&mut self, prompt: &Prompt) -> Result<Option<String>> {
        self.coder.notes.drain(..).for_each(|note| self.narrator.note(note));
        self.send(prompt);
        loop {
            let message = match self.coder.wire.next(&mut self.cards).await? {
                Next::Message(message) => message,
                Next::Answered(id, request, answer) => {
                    self.respond(id, &request, answer);
                    continue;
                }
            };
            match Event::deserialize(&message) {
                Ok(Event::Result(outcome)) => return self.end(outcome),
                Ok(event) => self.take(event)?,
                Err(_) if message["type"] == "result" || message["subtype"] == "init" => {
                    let cause = "Claude Code's output cannot be read.";
                    return Err(Error::new(Code::ModelFailed, cause, "Update Slack Radar."));
                }
                Err(_) => {}
            }
        }
    }

    fn send(&self, prompt: &Prompt) {
        let images = images::encoded(prompt, &self.narrator)
            .into_iter()
            .map(|(kind, data)| crate::llm::claude::image_block(kind, &data));
        let content: Vec<_> =
            images.chain([json!({"type": "text", "text": prompt.text})]).collect();
        let message = json!({"role": "user", "content": content});
        // Otherwise `@/a/path` in the text attaches that file, and a leading `/` is a command.
        self.coder.wire.send(json!({"type": "user", "client_composed": true, "message": message}));
    }

    fn take(&mut self, event: Event) -> Result<()> {
        match event {
            Event::System(System::Init { session_id, mode, .. }) => {
                self.begin(session_id, &mode)?
            }
            Event::ControlRequest { request_id, request } => self.ask(request_id, &request),
            Event::ControlCancelRequest { request_id } => drop(self.cards.withdraw(&request_id)),
            Event::Stream { event: Piece::MessageStart { message } } => {
                self.response =
                    Response { id: message.id, model: message.model, is_streamed: true };
                self.count(message.usage);
            }
            Event::Stream { event: Piece::ContentBlockDelta { delta } } => self.say(&delta),
            Event::Stream { event: Piece::MessageDelta { usage } } => self.count(usage),
            Event::Assistant { error: Some(kind), .. } => self.signs.kind = Some(kind),
            Event::Assistant { message, error: None } => self.take_blocks(message),
            Event::User { message } => {
                message.content.iter().try_for_each(|block| self.take_result(block))?
            }
            Event::RateLimit { rate_limit_info: limit } => self.signs.resets_at = limit.lifts_at(),
            _ => {}
        }
        Ok(())
    }

    /// Flags are only a request: a wrapper or a managed setting can outrank them.
    fn begin(&mut self, conversation: String, mode: &str) -> Result<()> {
        let is_asking = matches!(mode, "default" | "manual") && !self.coder.is_planning;
        if !is_asking && mode != "plan" {
            return Err(bypassed(&format!("began in the mode {}", self.coder.claude.quote(mode))));
        }
        if self.coder.conversation.as_ref() != Some(&conversation) {
            self.narrator.began(self.coder.conversation.insert(conversation));
        }
        Ok(())
    }

    fn take_blocks(&mut self, message: Message) {
        // Where a stream breaks, it asks again without one.
        if message.id != self.response.id {
            self.response = Response { id: message.id, model: message.model, is_streamed: false };
        }
        self.count(message.usage);
        for block in &message.content {
            match &block.id {
                // Their cards show them.
                Some(_) if [QUESTIONS, PLAN].contains(&block.name.as_str()) => {
                    self.narrator.pause()
                }
                Some(id) if self.narrator.call(id).is_none() => {
                    if must_ask(&block.name, self.coder.is_planning) {
                        self.unallowed.insert(id.clone());
                    }
                    let call = calls::describe(&block.name, &block.input, &self.coder.worktree);
                    self.narrator.show(id, call);
                }
                None if !self.response.is_streamed => self.say(block),
                _ => {}
            }
        }
    }

    fn take_result(&mut self, block: &Block) -> Result<()> {
        let Some(id) = &block.tool_use_id else { return Ok(()) };
        let Some(call) = self.narrator.call(id).cloned() else { return Ok(()) };
        let state = if block.is_error == Some(true) { CallState::Failed } else { CallState::Done };
        let name = self.coder.claude.quote(&call.name);
        self.narrator.show(id, ToolCall { output: calls::output(&block.content), state, ..call });
        match self.unallowed.remove(id) && state == CallState::Done {
            true => Err(bypassed(&format!("used {name} without asking"))),
            false => Ok(()),
        }
    }

    fn ask(&mut self, id: Value, request: &Value) {
        let is_card = request["subtype"] == "can_use_tool";
        let Some(request) = Request::deserialize(request).ok().filter(|_| is_card) else {
            return self.coder.refuse(id);
        };
        let ask = request.ask(&self.coder.worktree);
        if let Ask::Permission { call, .. } = &ask {
            self.narrator.show(&request.tool_use_id, call.clone());
        }
        self.cards.open(id, request, ask);
    }

    fn respond(&mut self, id: Value, request: &Request, answer: Answer) {
        let response = request.response(answer);
        if response["behavior"] == "allow" {
            self.unallowed.remove(&request.tool_use_id);
            self.coder.is_planning &= request.tool_name != PLAN;
        }
        let response = json!({"subtype": "success", "request_id": id, "response": response});
        self.coder.wire.send(json!({"type": "control_response", "response": response}));
    }

    fn say(&mut self, block: &Block) {
        self.narrator.say(&self.response.id, block.text.as_deref().unwrap_or_default());
    }

    /// An estimate, so that a turn that is stopped is counted too.
    fn count(&mut self, tokens: Option<Tokens>) {
        let Response { id, model, .. } = &self.response;
        self.narrator.spend(self.meter.count(id, model, tokens.unwrap_or_default()).cost_usd);
    }

    fn end(&mut self, outcome: Outcome) -> Result<Option<String>> {
        // A failure may name a total of zero, whatever was spent.
        let before = self.coder.total_usd;
        if let Some(total) = outcome.total_cost_usd.filter(|total| *total >= before.unwrap_or(0.0))
        {
            let beyond_estimate = self.meter.settle(&outcome).cost_usd;
            self.narrator.spend(before.map_or(0.0, |before| beyond_estimate - before));
            self.coder.total_usd = Some(total);
        }
        match outcome.is_error {
            true => Err(failure::of_model(&outcome, &self.signs, &self.coder.claude)),
            false => Ok(outcome.result),
        }
    }
}

fn bypassed(how: &str) -> Error {
    Error::new(
        Code::UnsafeRuntime,
        format!("Claude Code {how}, so it was ended."),
        "Check claude_command, claude_env and any settings that your organisation manages for \
         Claude Code.",
    )
}
