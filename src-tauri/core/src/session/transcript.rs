//! What is said and done in a session.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Mode, Risk, Stage};
use crate::error::{Code, Error, Result};
use crate::item::words;
use crate::time::Time;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(rename = "TranscriptEntry")]
pub struct Entry {
    pub id: i64,
    pub at: Time,
    #[serde(flatten)]
    pub said: Said,
}

/// All of it is plain text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Said {
    Owner {
        text: String,
    },
    /// In the thread that the session is shared in.
    Colleague {
        name: String,
        text: String,
        /// Otherwise it is only observed.
        steers: bool,
    },
    /// What the app sent for a stage.
    Prompt {
        stage: Stage,
        text: String,
    },
    Agent {
        text: String,
    },
    Tool {
        call: ToolCall,
    },
    Card {
        card: Card,
    },
    /// What the app did, or could not do.
    Note {
        text: String,
    },
}

words!(CallState { Running = "running", Done = "done", Failed = "failed" });

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolCall {
    pub name: String,
    /// The command, the path or the address, whole.
    pub subject: String,
    pub diffs: Vec<Diff>,
    pub output: String,
    pub state: CallState,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Diff {
    pub path: String,
    /// Empty for a new file.
    pub old: String,
    pub new: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Card {
    pub asks: Asks,
    pub state: CardState,
    /// The owner's reason or answers.
    pub outcome: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Asks {
    Permission { call: ToolCall, risk: Risk },
    Questions { questions: Vec<Question> },
    Plan { text: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "CardQuestion")]
pub struct Question {
    pub text: String,
    /// The owner may also type an answer.
    pub choices: Vec<Choice>,
    pub takes_several: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "CardChoice")]
pub struct Choice {
    pub label: String,
    pub description: String,
}

words!(CardState {
    Open = "open",
    Allowed = "allowed",
    Denied = "denied",
    /// Unanswered for two hours, and so denied.
    Expired = "expired",
    /// Its session ended first.
    Cancelled = "cancelled",
});

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(rename = "CardAnswer")]
pub enum Answer {
    Allow {
        /// On a permission: its hosts are known for the rest of the session.
        #[serde(default)]
        remember_hosts: bool,
        /// On a plan: the mode to go on in. By default it asks each time.
        #[serde(default)]
        mode: Option<Mode>,
    },
    Deny {
        reason: String,
    },
    /// For each question in turn, the labels chosen or the words typed.
    Choose {
        answers: Vec<Vec<String>>,
    },
}

impl Asks {
    /// The card's state and outcome after this answer, unless it does not fit.
    pub(crate) fn outcome_of(&self, answer: &Answer) -> Result<(CardState, Option<String>)> {
        let unfit = |cause, hint| Err(Error::new(Code::BadRequest, cause, hint));
        match (self, answer) {
            (_, Answer::Deny { reason }) => {
                Ok((CardState::Denied, Some(reason.trim().to_owned()).filter(|it| !it.is_empty())))
            }
            (Self::Questions { questions }, Answer::Choose { answers })
                if answers.len() == questions.len()
                    && answers.iter().all(|it| !it.concat().trim().is_empty()) =>
            {
                let lines: Vec<String> = answers.iter().map(|it| it.join(", ")).collect();
                Ok((CardState::Allowed, Some(lines.join("\n"))))
            }
            (Self::Questions { .. }, _) => unfit(
                "A question is left without an answer.",
                "Give one for each, or deny the card.",
            ),
            (_, Answer::Allow { .. }) => Ok((CardState::Allowed, None)),
            (_, Answer::Choose { .. }) => unfit("This card asks no question.", "Allow or deny it."),
        }
    }
}
