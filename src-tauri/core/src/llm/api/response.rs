//! One response of a model: streamed, counted, and asked for again after a passing failure.

use std::collections::BTreeMap;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use futures_util::StreamExt;
use genai::chat::{
    ChatOptions, ChatRequest, ChatStreamEvent, ContentPart, MessageContent, StopReason, StreamEnd,
};

use super::extras::Extras;
use super::failure::{self, Failure, Retry};
use super::server::Server;
use super::spend::{self, CHARS_PER_TOKEN};
use crate::error::{Code, Error, Result};
use crate::llm::{Progress, Task};
use crate::phrase::counted;
use crate::run::Usage;
use crate::settings::Provider;

const RETRIES: usize = 2;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// A longer wait is left to a fallback, or to the crew's schedule.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// Stops a model that repeats itself.
const MOST_BYTES: usize = 256 << 10;
const BYTES_BETWEEN_ESTIMATES: usize = 2000;
/// No tokenizer packs ordinary text as tightly as this.
const MOST_CHARS_PER_TOKEN: usize = 6;
/// Below this, no server cuts a prompt and the ratio is noise.
const SHORT_PROMPT_CHARS: usize = 4000;

/// What one task has used up, on whichever models.
pub struct Session<'a> {
    pub task: &'a Task<'a>,
    spent_usd: f64,
    has_spoken: bool,
    has_warned: bool,
}

pub struct Response {
    pub content: MessageContent,
    /// It ran out of tokens.
    pub is_cut: bool,
}

/// Of one attempt.
#[derive(Default)]
struct Received {
    text: usize,
    thoughts: usize,
    /// The bytes of each call's arguments.
    calls: BTreeMap<String, usize>,
    /// How many bytes had come when the cost was last told, and what has been told in all.
    told: Option<(usize, f64)>,
}

impl Received {
    fn bytes(&self) -> usize {
        self.text + self.thoughts + self.calls.values().sum::<usize>()
    }
}

impl<'a> Session<'a> {
    pub fn new(task: &'a Task<'a>) -> Self {
        Self { task, spent_usd: 0.0, has_spoken: false, has_warned: false }
    }

    /// `is_shown` says whether its words are for the owner.
    pub async fn respond(
        &mut self,
        server: &Server,
        request: &ChatRequest,
        options: &ChatOptions,
        is_shown: bool,
    ) -> Result<Response, Failure> {
        let pauses = ExponentialBuilder::new().with_min_delay(FIRST_PAUSE);
        let mut pauses = pauses.with_max_times(RETRIES).build();
        loop {
            self.check_budget()?;
            let failure = match self.attempt(server, request, options, is_shown).await {
                Ok(response) => return Ok(response),
                Err(failure) => failure,
            };
            let pause = pauses.next().and_then(|pause| match failure.retry {
                Retry::Soon => Some(pause),
                Retry::After(wait) => (wait <= LONGEST_WAIT).then_some(wait),
                Retry::Never | Retry::WithoutSchema => None,
            });
            let Some(pause) = pause else { return Err(failure) };
            tracing::debug!(code = ?failure.error.code, ?pause, "retrying a model");
            tokio::time::sleep(pause).await;
        }
    }

    pub fn warn(&self, warning: String) {
        (self.task.report)(Progress::Warning(warning));
    }

    fn check_budget(&self) -> Result<()> {
        if self.spent_usd == 0.0 || self.spent_usd < self.task.budget_usd {
            return Ok(());
        }
        Err(Error::new(
            Code::RunLimit,
            format!("The run spent its budget of ${:.2}.", self.task.budget_usd),
            "Ask for less at once, or set model_price if the estimate is too high.",
        ))
    }

    async fn attempt(
        &mut self,
        server: &Server,
        request: &ChatRequest,
        options: &ChatOptions,
        is_shown: bool,
    ) -> Result<Response, Failure> {
        let (target, client) = (server.target()?, server.client()?);
        let (options, extras) = Extras::gather(options);
        let opened = client.exec_chat_stream(target, request.clone(), Some(&options)).await;
        let mut stream = opened.map_err(|error| Failure::of(server, error))?.stream;
        let prompt = prompt_chars(request);
        let sent = prompt + request.tools.iter().flatten().map(|tool| tool.size()).sum::<usize>();
        let mut received = Received::default();
        while let Some(event) = stream.next().await {
            match event.map_err(|error| Failure::of(server, error))? {
                ChatStreamEvent::Chunk(chunk) => {
                    if is_shown {
                        self.say(&chunk.content, received.text == 0);
                    }
                    received.text += chunk.content.len();
                }
                ChatStreamEvent::ReasoningChunk(chunk) => received.thoughts += chunk.content.len(),
                ChatStreamEvent::ToolCallChunk(chunk) => {
                    let call = chunk.tool_call;
                    received
                        .calls
                        .insert(call.call_id, call.fn_arguments.as_str().map_or(0, str::len));
                }
                // genai makes up an end for a stream of Gemini's that broke off.
                ChatStreamEvent::End(end)
                    if end.captured_stop_reason.is_none()
                        && server.provider() == Provider::Gemini => {}
                ChatStreamEvent::End(end) => {
                    let reported = end.captured_usage.clone().unwrap_or_default();
                    let estimate = spend::estimate(server, sent, received.bytes());
                    let extras = extras();
                    let usage = spend::counted(server, &reported, extras.cost_usd, estimate);
                    self.tell(usage, &mut received);
                    self.check_it_was_read(server, prompt, spend::count(reported.prompt_tokens));
                    return finish(server, end, extras);
                }
                _ => continue,
            }
            let bytes = received.bytes();
            if bytes > 0
                && received.told.is_none_or(|(at, _)| bytes >= at + BYTES_BETWEEN_ESTIMATES)
            {
                // Only a cost can be taken back, so the tokens wait for the count.
                let cost_usd = spend::estimate(server, sent, bytes).cost_usd;
                self.tell(Usage { cost_usd, ..Usage::default() }, &mut received);
            }
            if bytes > MOST_BYTES {
                return Err(failure::unusable(server, "did not stop writing").into());
            }
        }
        Err(match received.bytes() {
            0 => failure::not_an_api(server).into(),
            _ => Failure::passing(failure::offline(server, "broke off its answer")),
        })
    }

    fn say(&mut self, words: &str, begins_response: bool) {
        if !words.is_empty() {
            let gap = if begins_response && self.has_spoken { "\n\n" } else { "" };
            (self.task.report)(Progress::Text(format!("{gap}{words}")));
            self.has_spoken = true;
        }
    }

    /// `total` is for the attempt so far.
    fn tell(&mut self, total: Usage, received: &mut Received) {
        let told = received.told.replace((received.bytes(), total.cost_usd));
        let more = Usage { cost_usd: total.cost_usd - told.map_or(0.0, |(_, cost)| cost), ..total };
        self.spent_usd += more.cost_usd;
        if more != Usage::default() {
            (self.task.report)(Progress::Spent(more));
        }
    }

    /// Ollama drops what does not fit its context, and answers as if all were well.
    fn check_it_was_read(&mut self, server: &Server, chars: usize, tokens: Option<u32>) {
        let is_short = |tokens: &u32| *tokens as usize * MOST_CHARS_PER_TOKEN < chars;
        if let Some(tokens) = tokens.filter(is_short)
            && chars > SHORT_PROMPT_CHARS
            && !std::mem::replace(&mut self.has_warned, true)
        {
            self.warn(format!(
                "{} read {} of about {}, so the server seems to have cut the prompt short. {}",
                server.model,
                counted(tokens, "token"),
                chars / CHARS_PER_TOKEN,
                failure::more_context(server),
            ));
        }
    }
}

fn finish(server: &Server, end: StreamEnd, extras: Extras) -> Result<Response, Failure> {
    let content = end.captured_content.unwrap_or_default().extended(extras.thoughts());
    match end.captured_stop_reason {
        // genai drops a call that it cannot read, which must not pass for the end of the work.
        Some(StopReason::ToolCall(_)) if !content.contains_tool_call() => {
            Err(failure::unusable(server, "made a call that cannot be read").into())
        }
        Some(StopReason::ContentFilter(_)) => {
            Err(failure::unusable(server, "declined to answer").into())
        }
        Some(StopReason::Other(reason))
            if reason == "MALFORMED_FUNCTION_CALL" || reason == "error" =>
        {
            Err(Failure::passing(failure::unusable(server, "could not finish its answer")))
        }
        reason => {
            Ok(Response { content, is_cut: matches!(reason, Some(StopReason::MaxTokens(_))) })
        }
    }
}

/// Without the tools, which each chat template spells in its own way.
fn prompt_chars(request: &ChatRequest) -> usize {
    let parts = request.messages.iter().flat_map(|message| message.content.parts());
    let texts = parts.filter_map(|part| match part {
        ContentPart::Text(text) => Some(text),
        ContentPart::ToolResponse(result) => Some(&result.content),
        _ => None,
    });
    texts.chain(&request.system).map(|text| text.chars().count()).sum()
}
