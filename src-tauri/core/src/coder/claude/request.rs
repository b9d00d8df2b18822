//! A `can_use_tool` request as an ask, and the host's answer as its response.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::calls;
use super::confinement::{PLAN, QUESTIONS, WRITES};
use crate::coder::Ask;
use crate::gate;
use crate::session::{Answer, Choice, Question};

#[derive(Deserialize)]
pub struct Request {
    pub tool_name: String,
    #[serde(default)]
    pub tool_use_id: String,
    input: Value,
}

impl Request {
    pub fn ask(&self, worktree: &Path) -> Ask {
        let Self { tool_name, input, .. } = self;
        match tool_name.as_str() {
            QUESTIONS => Ask::Questions(self.questions()),
            PLAN => Ask::Plan(text(&input["plan"])),
            _ => Ask::Permission {
                attempt: gate::attempt(tool_name, input),
                call: calls::describe(tool_name, input, worktree),
            },
        }
    }

    /// An answer of the wrong kind denies.
    pub fn response(&self, answer: Answer) -> Value {
        let mut allowed = json!({"behavior": "allow", "updatedInput": self.input});
        match (self.tool_name.as_str(), answer) {
            (QUESTIONS, Answer::Choose { answers }) if self.input.is_object() => {
                let answers = self.questions().into_iter().zip(answers);
                let answers = answers.map(|(asked, chosen)| (asked.text, chosen.join(", ").into()));
                allowed["updatedInput"]["answers"] = Map::from_iter(answers).into();
            }
            (PLAN, Answer::Allow { .. }) => {
                let rules = WRITES.map(|tool| json!({"toolName": tool}));
                allowed["updatedPermissions"] = json!([
                    {"type": "setMode", "mode": "default", "destination": "session"},
                    {"type": "addRules", "behavior": "ask", "rules": rules, "destination": "session"},
                ]);
            }
            (tool, Answer::Allow { .. }) if tool != QUESTIONS => {}
            (_, Answer::Deny { reason }) if !reason.trim().is_empty() => {
                return json!({"behavior": "deny", "message": format!("Refused: {reason}")});
            }
            _ => return json!({"behavior": "deny", "message": "Refused, with no reason given."}),
        }
        allowed
    }

    fn questions(&self) -> Vec<Question> {
        let choice = |option: &Value| Choice {
            label: text(&option["label"]),
            description: text(&option["description"]),
        };
        let question = |asked: &Value| Question {
            text: text(&asked["question"]),
            choices: asked["options"].as_array().into_iter().flatten().map(choice).collect(),
            takes_several: asked["multiSelect"] == true,
        };
        self.input["questions"].as_array().into_iter().flatten().map(question).collect()
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}
