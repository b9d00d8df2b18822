//! One run of an agent, and the words that describe it.

use serde::Serialize;
use ts_rs::TS;

use crate::error::Error;
use crate::item::words;
use crate::key::ItemKey;
use crate::phrase::counted;
use crate::time::Time;

words!(Agent { Lead = "lead", Investigator = "investigator", Watcher = "watcher" });

impl Agent {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lead => "Radar Lead",
            Self::Investigator => "Investigator",
            Self::Watcher => "Thread Watcher",
        }
    }
}

words!(
    /// What counts towards the daily cap. `Sessions` is those that Auto starts, and the gate's model.
    Spender {
        Lead = "lead",
        Investigator = "investigator",
        Watcher = "watcher",
        Sessions = "sessions",
        Watches = "watches",
        Replies = "replies",
    }
);

impl Spender {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lead => Agent::Lead.name(),
            Self::Investigator => Agent::Investigator.name(),
            Self::Watcher => Agent::Watcher.name(),
            Self::Sessions => "Auto and gate",
            Self::Watches => "Watches",
            Self::Replies => "Standing replies",
        }
    }
}

impl From<Agent> for Spender {
    fn from(member: Agent) -> Self {
        match member {
            Agent::Lead => Self::Lead,
            Agent::Investigator => Self::Investigator,
            Agent::Watcher => Self::Watcher,
        }
    }
}

words!(Job {
    /// Refines the verdicts of what a poll moved.
    Triage = "triage",
    Digest = "digest",
    /// Ends in a hand-off, a draft or a closed item.
    Ask = "ask",
    /// Rewrites drafts, and follows fixes up.
    Reanalyze = "reanalyze",
    Chat = "chat",
    Investigate = "investigate",
    /// Judges what looks resolved.
    Watch = "watch",
});

impl Job {
    pub fn agent(self) -> Agent {
        match self {
            Self::Investigate => Agent::Investigator,
            Self::Watch => Agent::Watcher,
            _ => Agent::Lead,
        }
    }

    /// Its run stands on the rows of its items.
    pub(crate) fn is_shown_on_rows(self) -> bool {
        matches!(self, Self::Ask | Self::Reanalyze | Self::Investigate)
    }

    pub(crate) fn title(self, items: usize) -> String {
        let of = |noun| counted(items as u32, noun);
        match self {
            Self::Triage => format!("Triage {}", of("item")),
            Self::Digest => "Write the digest".into(),
            Self::Ask => format!("Decide on {}", of("item")),
            Self::Reanalyze => format!("Re-analyze {}", of("item")),
            Self::Chat => "Answer your question".into(),
            Self::Investigate => format!("Investigate {}", of("item")),
            Self::Watch => format!("Check {}", of("thread")),
        }
    }
}

words!(RunState {
    Queued = "queued",
    Running = "running",
    Done = "done",
    Failed = "failed",
    /// By the owner, or the Crew switch.
    Stopped = "stopped",
    /// The app ended under it.
    Interrupted = "interrupted",
});

impl RunState {
    pub fn is_active(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Run {
    pub id: i64,
    pub member: Agent,
    pub job: Job,
    pub state: RunState,
    /// Such as "Triage 12 items".
    pub title: String,
    /// The owner asked for it.
    pub by_owner: bool,
    pub keys: Vec<ItemKey>,
    pub queued_at: Time,
    pub started_at: Option<Time>,
    pub ended_at: Option<Time>,
    /// While it runs, such as "Searching GitHub".
    pub doing: Option<String>,
    /// What it wrote to the ledger, such as "12 verdicts, 2 drafts".
    pub result: Option<String>,
    pub problem: Option<Error>,
    /// What went amiss without ending it, such as a prompt that the server cut short.
    pub warning: Option<String>,
    pub model: Option<String>,
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, TS)]
pub struct Usage {
    /// With those read from a cache.
    pub input_tokens: u32,
    pub output_tokens: u32,
    /// An estimate, and not a bill.
    pub cost_usd: f64,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.input_tokens = self.input_tokens.saturating_add(more.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(more.output_tokens);
        self.cost_usd += more.cost_usd;
    }
}

/// The latest Investigate, Ask lead or Re-analyze on one item.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Work {
    pub run: i64,
    pub job: Job,
    pub state: RunState,
    /// Such as "Investigating", "2 links found", or why it failed.
    pub text: String,
}

impl Work {
    pub(crate) fn new(
        run: i64,
        job: Job,
        state: RunState,
        outcome: Option<String>,
        problem: Option<Error>,
    ) -> Self {
        let text = match (state, job) {
            (RunState::Queued, _) => format!("Waiting for the {}", job.agent().name()),
            (RunState::Running, Job::Investigate) => "Investigating".into(),
            (RunState::Running, Job::Reanalyze) => "Re-analyzing".into(),
            (RunState::Running, _) => "The Lead is on it".into(),
            // What was written stands, however the run went on.
            _ if outcome.is_some() => {
                return Self { run, job, state: RunState::Done, text: outcome.unwrap_or_default() };
            }
            (RunState::Done, _) => format!("The {} wrote nothing", job.agent().name()),
            (RunState::Failed, _) => problem.map(|it| it.message).unwrap_or_default(),
            (RunState::Stopped, _) => "Stopped".into(),
            (RunState::Interrupted, _) => "Cut off when the app ended".into(),
        };
        Self { run, job, state, text }
    }
}
