//! A script for the model of a coding session. It goes by the words of the latest prompt.

use serde_json::{Value, json};

use crate::{Reply, Request};

type Turn = Box<dyn Fn(&str) -> Vec<Reply> + Send>;

/// By default it finds the report real, commits `fix.txt` and drafts a reply with the PR's link.
pub struct Fixer(Vec<(&'static str, Turn)>);

impl Default for Fixer {
    fn default() -> Self {
        let reply = |prompt: &str| {
            let link = prompt.split_whitespace().rfind(|word| word.contains("/pull/"));
            vec![Reply::text(format!("REPLY:\n{} {}", Self::DRAFT, link.unwrap_or("no change")))]
        };
        Self(Vec::new())
            .on(Self::VERDICT, [Reply::text("The buffer overflows.\n\nVERDICT: real")])
            .on(Self::CHANGE, Self::committing("fix.txt", Self::SUBJECT))
            .with(Self::REPLY, reply)
    }
}

impl Fixer {
    pub const VERDICT: &str = "The first stage is a verdict";
    pub const TICKET: &str = "Now write a ticket";
    pub const CHANGE: &str = "Now make the change";
    pub const REVIEW: &str = "Review its whole diff";
    pub const SWEEP: &str = "These replies have come";
    pub const CHECKS: &str = "These checks of the pull request";
    pub const REPLY: &str = "Last, draft the owner's reply";
    pub const SUBJECT: &str = "Stream the export";
    pub const DRAFT: &str = "Thanks. Here it is:";

    /// The responses of a turn whose prompt has these words.
    pub fn on(self, words: &'static str, replies: impl Into<Vec<Reply>>) -> Self {
        let replies = replies.into();
        self.with(words, move |_| replies.clone())
    }

    pub fn with(
        mut self,
        words: &'static str,
        turn: impl Fn(&str) -> Vec<Reply> + Send + 'static,
    ) -> Self {
        self.0.push((words, Box::new(turn)));
        self
    }

    pub fn shell(command: &str) -> Reply {
        Reply::call("Bash", json!({"command": command}))
    }

    /// One command, which adds a line to this file.
    pub fn committing(file: &str, subject: &str) -> Vec<Reply> {
        let command =
            format!("echo mended >> {file} && git add {file} && git commit -m '{subject}'");
        vec![Self::shell(&command), Reply::text("Committed.")]
    }

    pub fn question(text: &str, labels: [&str; 2]) -> Reply {
        let options =
            labels.map(|label| json!({"label": label, "description": format!("Use {label}")}));
        let question =
            json!({"question": text, "header": "Choice", "multiSelect": false, "options": options});
        Reply::call("AskUserQuestion", json!({"questions": [question]}))
    }

    /// Whether this is a request of a session's turn, and not the crew's or an agent's own aside.
    pub fn is_for(request: &Request) -> bool {
        request.offers("Bash")
    }

    pub fn answer(&self, request: &Request) -> Reply {
        let messages = request.body["messages"].as_array().filter(|_| Self::is_for(request));
        let mut responses = 0;
        for message in messages.into_iter().flatten().rev() {
            responses += usize::from(message["role"] == "assistant");
            let prompt = if message["role"] == "user" { words_of(message) } else { String::new() };
            let found =
                self.0.iter().filter_map(|(words, turn)| Some((prompt.rfind(words)?, turn)));
            if let Some((_, turn)) = found.max_by_key(|(at, _)| *at) {
                return turn(&prompt)
                    .into_iter()
                    .nth(responses)
                    .unwrap_or_else(|| Reply::text("Done."));
            }
        }
        Reply::text("Done.")
    }

    pub fn script(self) -> impl FnMut(&Request) -> Reply + Send {
        move |request| self.answer(request)
    }
}

fn words_of(message: &Value) -> String {
    let blocks = message["content"].as_array().into_iter().flatten();
    let texts =
        blocks.filter_map(|block| block["text"].as_str()).chain(message["content"].as_str());
    texts.collect::<Vec<_>>().join("\n")
}
