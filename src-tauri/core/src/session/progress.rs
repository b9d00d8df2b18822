//! How far a fix has come, and what that means for its row.

use serde::{Deserialize, Serialize};

use super::{Checks, Finding, Fix, PullRequest, PullState, SessionState, Stage};
use crate::time::SlackTs;

pub const MOST_SWEEPS: u32 = 3;
const MOST_REPAIRS: usize = 3;
/// The verdict is asked for, and once more if it is left out.
const VERDICT_TURNS: u32 = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub stage: Stage,
    /// How many turns of this stage have come to their end.
    pub turns: u32,
    pub finding: Option<Finding>,
    /// Set before a ticket is filed, so that a crash cannot lead to a second.
    pub has_claimed_ticket: bool,
    pub ticket: Option<String>,
    /// The thread's newest message that the agent has been shown.
    #[serde(with = "micros")]
    pub seen: SlackTs,
    /// The last commit that the app pushed.
    pub pushed: Option<String>,
    /// The owner's message led to a commit, which is to join the open pull request.
    pub is_push_due: bool,
    /// The commits whose failed checks the agent has been told of.
    pub repaired: Vec<String>,
}

/// As a number, which the ledger can compare with its columns.
mod micros {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::time::SlackTs;

    pub fn serialize<S: Serializer>(ts: &SlackTs, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_i64(ts.micros())
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<SlackTs, D::Error> {
        i64::deserialize(from).map(SlackTs::from_micros)
    }
}

impl Progress {
    pub fn new(seen: SlackTs) -> Self {
        Self {
            stage: Stage::Verdict,
            turns: 0,
            finding: None,
            has_claimed_ticket: false,
            ticket: None,
            seen,
            pushed: None,
            is_push_due: false,
            repaired: Vec::new(),
        }
    }

    pub fn enter(&mut self, stage: Stage) {
        (self.stage, self.turns) = (stage, 0);
    }

    /// A later verdict counts until a pull request is under way.
    pub fn take_verdict(&mut self, finding: Finding, has_pull_request: bool) {
        let is_open = matches!(self.stage, Stage::Verdict | Stage::Over)
            || (self.stage <= Stage::Change && finding != Finding::Real);
        let may_change = !has_pull_request || self.stage == Stage::Verdict;
        if is_open && may_change && self.finding != Some(finding) {
            self.finding = Some(finding);
            self.enter(match finding {
                Finding::Real => Stage::Ticket,
                Finding::FalseAlarm => Stage::Reply,
                Finding::NeedsPlan => Stage::Over,
            });
        }
    }

    pub fn has_step(&self) -> bool {
        match self.stage {
            Stage::Verdict => self.turns < VERDICT_TURNS,
            stage => stage != Stage::Over || self.is_push_due,
        }
    }

    pub fn may_repair(&self, head: &str) -> bool {
        self.repaired.len() < MOST_REPAIRS && !self.repaired.iter().any(|it| it == head)
    }
}

impl Stage {
    pub fn doing(self) -> &'static str {
        match self {
            Self::Verdict => "Checking the report",
            Self::Ticket => "Filing a ticket",
            Self::Change => "Making the change",
            Self::PullRequest => "Opening the PR",
            Self::Review => "Reviewing the change",
            Self::Sweep => "Reading follow-ups",
            Self::Reply => "Drafting the reply",
            Self::Checks => "Mending failed checks",
            Self::Over => "Answering you",
        }
    }
}

impl SessionState {
    /// None where the fixes tell more.
    pub fn line(self, problem: Option<&str>) -> Option<&str> {
        match self {
            Self::Queued => Some("Waiting for its turn"),
            Self::Waiting => Some("Waits for your answer"),
            Self::Failed => Some(problem.unwrap_or("Failed")),
            Self::Stopped => Some("Stopped"),
            Self::Interrupted => Some("Cut off when the app ended"),
            Self::Working | Self::Idle => None,
        }
    }
}

impl PullRequest {
    fn line(&self) -> String {
        let number = self.number;
        match (self.state, self.checks) {
            (PullState::Merged, _) => "Fix merged".into(),
            (PullState::Closed, _) => format!("PR #{number} was closed without merging"),
            (_, Some(Checks::Failing)) => format!("PR #{number} has failing checks"),
            (_, Some(Checks::Passing)) => format!("PR #{number} has green checks"),
            _ => format!("PR #{number} is open"),
        }
    }
}

impl Fix {
    /// Whether the session's state is this fix's too. In a batch, one may be over while another fails.
    pub(crate) fn is_in_hand(&self, is_current: bool) -> bool {
        self.state != SessionState::Idle
            && match self.has_ended() {
                true => is_current && self.state.is_active(),
                false => is_current || self.stage != Stage::Over,
            }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.pull_request.as_ref().is_some_and(|it| it.state.is_final())
    }

    pub(crate) fn is_merged(&self) -> bool {
        self.pull_request.as_ref().is_some_and(|it| it.state == PullState::Merged)
    }

    pub(crate) fn describe(&self, is_current: bool, problem: Option<&str>) -> String {
        if self.is_in_hand(is_current) {
            let is_at_it = is_current || self.stage == Stage::Verdict;
            return match self.state.line(problem) {
                _ if self.state.is_active() && !is_at_it => "Waiting for its turn",
                Some(line) => line,
                None => self.stage.doing(),
            }
            .into();
        }
        match (&self.pull_request, self.finding) {
            (Some(pull_request), _) => pull_request.line(),
            (None, Some(Finding::FalseAlarm)) => "No change is needed".into(),
            (None, Some(Finding::NeedsPlan)) => "Ended in a plan".into(),
            (None, Some(Finding::Real)) => "Ended with no change".into(),
            (None, None) => "Ended with no verdict".into(),
        }
    }
}

/// What the Board's rules know of an item's latest fix.
#[derive(Debug, Clone)]
pub struct Followed {
    pub fix: Fix,
    pub is_in_hand: bool,
    /// The owner has not put the item away since it last had news.
    pub is_news: bool,
    /// Its PR has ended or its thread has moved, and the Lead has not looked since.
    pub is_stale: bool,
    /// Once it is merged, the names of those who wait on it.
    pub waiting: Vec<String>,
}
