//! Names why a run failed.

use super::event::Outcome;
use super::program::{Claude, LOG_IN};
use crate::error::{Code, Error};
use crate::llm::Task;
use crate::pattern::Pattern;
use crate::time::Time;

/// A spending limit of the owner's own arrives as a plain 400.
static SPENT: Pattern = Pattern::new("(?i)credit balance|API usage limits");
/// For versions that give no `api_error`.
static UNREACHED: Pattern =
    Pattern::new("(?i)connection (error|refused)|unable to connect|timed out");

/// A subscription's longest window is a week.
const LONGEST_WAIT_SECS: i64 = 8 * 24 * 3600;
pub const TRY_AGAIN: &str =
    "Try again. If it goes on, see that `claude -p hello` works in a terminal.";

/// What the events before the result said of a failure.
#[derive(Default)]
pub struct Signs {
    /// Such as `rate_limit`.
    pub kind: Option<String>,
    pub resets_at: Option<i64>,
}

pub fn of(outcome: &Outcome, signs: &Signs, task: &Task<'_>, claude: &Claude) -> Error {
    match outcome.subtype.as_str() {
        "error_max_turns" => {
            run_limit(&format!("The run met its cap of {} turns.", task.max_turns))
        }
        "error_max_budget_usd" => {
            run_limit(&format!("The run met its budget of ${:.2}.", task.budget_usd))
        }
        "error_max_structured_output_retries" => no_answer(),
        _ => of_model(outcome, signs, claude),
    }
}

/// Where no limit of ours was the cause.
pub fn of_model(outcome: &Outcome, signs: &Signs, claude: &Claude) -> Error {
    let said = outcome.result.iter().chain(outcome.errors.iter().flatten());
    let said = claude.quote(&said.cloned().collect::<Vec<_>>().join(" "));
    let error = |code, what: &str, hint: &str| Error::new(code, format!("{what}: {said}."), hint);
    let is_unreached = outcome.api_error.as_deref() == Some("connection_failed");
    match (signs.kind.as_deref().unwrap_or_default(), outcome.api_error_status) {
        (kind, status) if kind == "billing_error" || status == Some(402) || SPENT.is_in(&said) => {
            let hint = "Add credit or raise the limit with the model's provider.";
            error(Code::OutOfBudget, "Claude Code's account has nothing left to spend", hint)
        }
        ("authentication_failed", None) => {
            error(Code::LoggedOut, "Claude Code is logged out", LOG_IN)
        }
        ("authentication_failed", _) | (_, Some(401 | 403)) => {
            error(Code::LoggedOut, "Claude Code's credential is refused", LOG_IN)
        }
        ("rate_limit", _) | (_, Some(429)) => {
            let wait = signs.resets_at.map(|at| at.saturating_sub(Time::now().utc().timestamp()));
            let retry_after_secs = wait.map(|wait| wait.clamp(1, LONGEST_WAIT_SECS) as u32);
            let hint = "Wait for the limit to lift.";
            Error {
                retry_after_secs,
                ..error(Code::RateLimited, "Claude Code is rate-limited", hint)
            }
        }
        ("model_not_found", _) | (_, Some(404)) => {
            let hint = "Check the model's name and address in Settings.";
            error(Code::ProgramMissing, "The model is not there", hint)
        }
        (_, Some(408 | 502..=504 | 529)) => {
            error(Code::Offline, "The model is unavailable", "Try again later.")
        }
        (_, None) if is_unreached || UNREACHED.is_in(&said) => {
            let hint = "Check the network, the proxy and the model's address.";
            error(Code::Offline, "Claude Code cannot reach the model", hint)
        }
        _ => error(Code::ModelFailed, "Claude Code failed", TRY_AGAIN),
    }
}

pub fn run_limit(cause: &str) -> Error {
    Error::new(Code::RunLimit, cause, "What it recorded is kept. Ask for less at a time.")
}

pub fn no_answer() -> Error {
    let cause = "The model gave no answer in the form that was asked for.";
    Error::new(Code::ModelFailed, cause, "Try again, or choose another model in Settings.")
}

pub fn unsafe_runtime(how: &str) -> Error {
    Error::new(
        Code::UnsafeRuntime,
        format!("Claude Code {how}, so the run was ended."),
        "Check claude_command, claude_env and any settings that your organisation manages for \
         Claude Code, or use the api runtime.",
    )
}
