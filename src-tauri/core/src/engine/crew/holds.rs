//! What holds the crew back, and for how long. The built-in verdicts go on meanwhile.

use chrono::{Local, NaiveTime, TimeDelta};

use crate::error::{Code, Error, Result};
use crate::ledger::{Hold, Ledger};
use crate::settings::Crew;
use crate::time::Time;
use crate::view::CrewState;

/// So many runs in a row must fail before the model, and not a message, is taken for the cause.
const FAILURES_IN_A_ROW: u32 = 3;

pub(super) struct Hindrance {
    pub state: CrewState,
    pub problem: Error,
    /// None where only the owner can end it.
    pub until: Option<Time>,
    /// Not even the owner's asks are run.
    pub is_cap: bool,
}

impl Hindrance {
    pub fn holds_at(&self, now: Time) -> bool {
        self.until.is_none_or(|until| now < until)
    }
}

pub(super) fn hindrance(ledger: &Ledger, crew: &Crew, now: Time) -> Result<Option<Hindrance>> {
    if is_over_cap(ledger.spent_today(now)?, crew) {
        let (problem, until) = (over_cap(crew), Some(next_midnight(now)));
        return Ok(Some(Hindrance { state: CrewState::OutOfBudget, problem, until, is_cap: true }));
    }
    Ok(ledger.hold()?.and_then(|hold| after(hold, now)))
}

/// A cap of nothing still lets a free model work.
pub fn is_over_cap(spent: f64, crew: &Crew) -> bool {
    spent > 0.0 && spent >= crew.daily_cap_usd
}

pub fn over_cap(crew: &Crew) -> Error {
    Error::new(
        Code::OutOfBudget,
        format!("The crew has reached its daily cap of ${:.2}.", crew.daily_cap_usd),
        "It goes on tomorrow, or as soon as you raise the cap in Settings.",
    )
}

/// Whether a failure says nothing of the items that the run had.
pub(super) fn is_the_runtimes(code: Code) -> bool {
    !matches!(code, Code::ModelFailed | Code::RunLimit | Code::NoTools | Code::BadRequest)
}

fn after(Hold { problem, at, in_a_row }: Hold, now: Time) -> Option<Hindrance> {
    let doubling = |minutes: i64| {
        TimeDelta::minutes((minutes << in_a_row.clamp(1, 7).saturating_sub(1)).min(60))
    };
    let asked = problem.retry_after_secs.map(|secs| TimeDelta::seconds(secs.into()));
    let (state, wait) = match problem.code {
        Code::LoggedOut => (CrewState::LoggedOut, Some(doubling(5))),
        Code::RateLimited => (CrewState::RateLimited, asked.max(Some(doubling(1)))),
        Code::OutOfBudget => (CrewState::OutOfBudget, Some(doubling(30))),
        Code::ProgramMissing => (CrewState::Missing, Some(doubling(5))),
        Code::Offline => (CrewState::Offline, Some(doubling(1))),
        Code::UnsafeRuntime | Code::BadSetting | Code::NotSetUp => (CrewState::Failing, None),
        code if is_the_runtimes(code) || in_a_row >= FAILURES_IN_A_ROW => {
            (CrewState::Failing, Some(doubling(5)))
        }
        _ => return None,
    };
    // A clock that was set back must not make the wait longer.
    let until = wait.map(|wait| if at > now { now } else { at + wait });
    // These pass by themselves. The others stay on show until a run goes well.
    let passes = matches!(state, CrewState::RateLimited | CrewState::Offline);
    Some(Hindrance { state, problem, until, is_cap: false })
        .filter(|it| !passes || it.holds_at(now))
}

pub fn next_midnight(now: Time) -> Time {
    let local = now.utc().with_timezone(&Local).naive_local();
    now + (TimeDelta::days(1) - (local.time() - NaiveTime::MIN))
}
