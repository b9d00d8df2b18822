//! Names what went wrong with a call, and whether another may fare better.

use std::time::Duration;

use genai::webc::StreamTimeout;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

use super::server::Server;
use crate::error::{Code, Error};
use crate::pattern::Pattern;
use crate::redact::redact;
use crate::settings::Provider;
use crate::time::Time;

const MOST_QUOTED: usize = 300;
const LONGEST_WAIT_SECS: f64 = 86_400.0;

// Statuses tell too little: no credit is a 429 at OpenAI and a 400 at Anthropic.
static NO_CREDIT: Pattern = Pattern::new(
    r"(?i)insufficient[_ ](quota|credit|balance|funds)|credit balance|billing_|API usage limits|key limit exceeded",
);
static BAD_KEY: Pattern = Pattern::new(r"(?i)API_KEY_INVALID|API key (not valid|expired)");
static NO_MODEL: Pattern = Pattern::new(
    r"(?i)model_not_found|(not a valid|invalid|unknown) model|model .{0,200}(not found|does not exist)",
);
static NO_TOOLS: Pattern = Pattern::new(
    r"(?i)(not support|that support) (tool|function)|(tool|function)[a-z_ ]{0,12} (is|are) not (supported|enabled)|requires --(jinja|enable-auto-tool)",
);
static NO_SCHEMA: Pattern =
    Pattern::new(r"(?i)response_?format|output_(config|format)|schema|structured output|grammar");
static TOO_LONG: Pattern = Pattern::new(
    r"(?i)context[_ ](length|size|window)|prompt is too long|maximum number of tokens",
);
static MODERATED: Pattern = Pattern::new(r"(?i)moderation|flagged");

pub struct Failure {
    pub error: Error,
    pub retry: Retry,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Retry {
    Never,
    Soon,
    After(Duration),
    /// The server cannot hold the model to a schema, or not to this one.
    WithoutSchema,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, retry: Retry::Never }
    }
}

impl Failure {
    pub fn passing(error: Error) -> Self {
        Self { error, retry: Retry::Soon }
    }

    /// Never quotes genai's own messages, some of which hold the whole request.
    pub fn of(server: &Server, error: genai::Error) -> Self {
        match error {
            genai::Error::HttpError { status, body, headers, .. } => {
                refusal(server, status.as_u16(), &body, asked_wait(&headers))
            }
            genai::Error::ChatResponse { body, .. } => match status_within(&body) {
                Some(status) => refusal(server, status, &body.to_string(), None),
                None => unusable(server, "declined to answer").into(),
            },
            genai::Error::WebStream { error, .. } => match error.downcast::<genai::Error>() {
                Ok(error) => Self::of(server, *error),
                Err(error) if error.is::<StreamTimeout>() => silent(server).into(),
                Err(error) if error.is::<reqwest::Error>() => {
                    Self::passing(unreachable(server, &*error))
                }
                Err(_) => not_an_api(server).into(),
            },
            _ => not_an_api(server).into(),
        }
    }
}

fn refusal(server: &Server, status: u16, body: &str, wait: Option<Duration>) -> Failure {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    // Google wraps some errors in a list.
    let json = json.get(0).unwrap_or(&json);
    let said = reason(json).map_or(format!("HTTP {status}"), |said| quote(server, said));
    let error = |code, what: &str, hint: &str| {
        Error::new(code, format!("{} at {server} {what}: {said}.", server.model), hint)
    };
    let wait = wait.or_else(|| retry_delay(json));
    let retry_after_secs = wait.map(|wait| wait.as_secs_f64().ceil() as u32);
    let retry = wait.map_or(Retry::Soon, Retry::After);
    match status {
        300..=399 => {
            let hint = "Redirects are not followed. Give the final address in Settings.";
            error(Code::BadSetting, "redirects", hint).into()
        }
        _ if status == 402 || NO_CREDIT.is_in(body) => {
            let hint = "Add credit to the account, or raise its limit.";
            error(Code::OutOfBudget, "is out of credit", hint).into()
        }
        429 => {
            let error = error(Code::RateLimited, "is rate-limited", "Try again later.");
            Failure { error: Error { retry_after_secs, ..error }, retry }
        }
        _ if NO_TOOLS.is_in(body) => no_tools(server).into(),
        _ if NO_MODEL.is_in(body) || (status == 404 && said.contains("model")) => {
            let hint = match server.provider() {
                Provider::Ollama => format!("Run `ollama pull {}`.", server.model),
                _ => "Check the model's id in Settings.".into(),
            };
            error(Code::ProgramMissing, "is not there", &hint).into()
        }
        404 | 405 => {
            let hint = "Check the address, the provider and the model's id in Settings.";
            error(Code::ProgramMissing, "is not there", hint).into()
        }
        403 if MODERATED.is_in(body) => unusable(server, "declined to answer").into(),
        401 | 403 if !server.has_key() => no_key(server).into(),
        _ if matches!(status, 401 | 403) || BAD_KEY.is_in(body) => {
            let hint = "Give a working API key for it in Settings.";
            error(Code::LoggedOut, "refuses the key", hint).into()
        }
        _ if status == 413 || TOO_LONG.is_in(body) => {
            error(Code::ModelFailed, "cannot take so long a prompt", more_context(server)).into()
        }
        // A plain 500 may be the prompt's doing.
        408 | 502..=504 | 529 => {
            Failure { error: error(Code::Offline, "is unavailable", "Try again later."), retry }
        }
        _ => {
            let error = error(Code::ModelFailed, "failed", "If this goes on, try another model.");
            let retry = match status {
                400 | 422 | 500 | 501 if NO_SCHEMA.is_in(body) => Retry::WithoutSchema,
                500.. => retry,
                _ => Retry::Never,
            };
            Failure { error, retry }
        }
    }
}

pub fn no_key(server: &Server) -> Error {
    Error::new(
        Code::LoggedOut,
        format!("No key is set for {server}."),
        "Give one in Settings. A key that was given for another host is not sent.",
    )
}

pub fn no_tools(server: &Server) -> Error {
    Error::new(
        Code::NoTools,
        format!("{} cannot call tools.", server.model),
        "It can triage and watch threads. For the rest, choose a model that calls tools.",
    )
}

pub fn unusable(server: &Server, what: &str) -> Error {
    let hint = "If this goes on, try another model.";
    Error::new(Code::ModelFailed, format!("{} {what}.", server.model), hint)
}

pub fn cut_off(server: &Server) -> Error {
    let error = unusable(server, "ran out of tokens before it had finished");
    if server.endpoint.is_near() {
        Error { hint: more_context(server).into(), ..error }
    } else {
        error
    }
}

pub fn not_an_api(server: &Server) -> Error {
    Error::new(
        Code::ModelFailed,
        format!("The answer from {server} is not a model's stream."),
        "Check the address and the provider in Settings.",
    )
}

pub fn unreachable(server: &Server, error: &(dyn std::error::Error + 'static)) -> Error {
    // The outer errors quote the whole address.
    let cause = std::iter::successors(error.source(), |it| it.source()).last();
    let cause = cause.map_or("no answer".into(), ToString::to_string);
    offline(server, &format!("cannot be reached: {cause}"))
}

fn silent(server: &Server) -> Error {
    offline(server, &format!("sent nothing for {} s", server.longest_silence().as_secs()))
}

pub fn offline(server: &Server, what: &str) -> Error {
    let hint = match server.endpoint.is_near() {
        true => "See that the server runs, and check its address in Settings.",
        false => "Check the network, and any VPN or proxy.",
    };
    Error::new(Code::Offline, format!("{} at {server} {what}.", server.model), hint)
}

pub fn more_context(server: &Server) -> &'static str {
    match server.provider() {
        Provider::Ollama => "Start Ollama with OLLAMA_CONTEXT_LENGTH=16384 or more.",
        _ if server.endpoint.is_near() => "Give the server a context of 16,384 tokens or more.",
        _ => "Choose a model with a larger context.",
    }
}

/// None for a body that is no JSON, such as a proxy's page.
fn reason(body: &Value) -> Option<&str> {
    let places = ["/error/message", "/error", "/message", "/detail", ""];
    places.into_iter().find_map(|place| body.pointer(place)?.as_str())
}

/// Redacts first, since half a secret would not be recognised as one.
fn quote(server: &Server, said: &str) -> String {
    let said = server.without_key(said).replace(char::is_control, " ");
    let said: String = redact(said.trim().trim_end_matches('.')).into();
    said.chars().take(MOST_QUOTED).collect()
}

/// Of an error that came within a stream. None for Gemini's way to block a prompt.
fn status_within(body: &Value) -> Option<u16> {
    let error = body.get("error").unwrap_or(body);
    let code = error["code"].as_u64().filter(|code| (400..600).contains(code));
    let kind = [&error["type"], &error["code"]].map(|it| it.as_str().unwrap_or_default()).concat();
    match code {
        Some(code) => Some(code as u16),
        None if kind.contains("rate_limit") => Some(429),
        None if kind.contains("invalid_request") => Some(400),
        None => error.get("finishReason").is_none().then_some(500),
    }
}

fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    let until = |at: chrono::DateTime<_>| (at.timestamp() - Time::now().utc().timestamp()) as f64;
    seconds(
        text.parse().ok().or_else(|| chrono::DateTime::parse_from_rfc2822(text).ok().map(until))?,
    )
}

/// Where Google says how long to wait.
fn retry_delay(body: &Value) -> Option<Duration> {
    let mut details = body["error"]["details"].as_array()?.iter();
    seconds(details.find_map(|it| it["retryDelay"].as_str())?.strip_suffix('s')?.parse().ok()?)
}

fn seconds(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds.clamp(0.0, LONGEST_WAIT_SECS)).ok()
}
