//! The rules of standing replies: what calls for one, and what a model's answer may become.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::markdown::{Voice, pieces, tamed, to_slack};
use crate::message::marked_automatic;
use crate::phrase::clipped;
use crate::redact::redact;
use crate::view::StandingMode;

pub const PROMPT: &str = include_str!("../../../prompts/standing-reply.md");
pub const MOST_SENDS: usize = 3;
const LONGEST_TEXT: usize = 3000;
/// None of them approves or promises anything.
const REACTIONS: [&str; 5] = ["eyes", "pray", "raised_hands", "tada", "wave"];
const FOOTER: &str = "_Automatic reply from Slack Radar. `!stop` silences it in this thread._";

static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[a-zA-Z]+://[^\s<>()`]*[^\s<>()`.,]").expect("a valid pattern"));

/// What the cheap check knows of a message.
pub struct Cue<'a> {
    pub markup: &'a str,
    pub is_bot: bool,
    /// It names the owner, or is in a DM with them.
    pub is_mention: bool,
    /// It begins a thread that triage takes for a question or a report.
    pub asks: bool,
}

impl Cue<'_> {
    pub fn calls_in(&self, mode: StandingMode) -> bool {
        let is_relevant = !self.is_bot && (self.asks || self.markup.contains(['?', '？']));
        !is_aside(self.markup)
            && !is_stop(self.markup)
            && (self.is_mention || (is_relevant && mode != StandingMode::Mentioned))
    }
}

pub fn is_aside(markup: &str) -> bool {
    markup.trim_start().starts_with("##")
}

/// Also behind a mention, or before more words.
pub fn is_stop(markup: &str) -> bool {
    let first = markup.split_whitespace().find(|word| !word.starts_with("<@"));
    first.is_some_and(|word| {
        word.trim_matches(['`', '*'])
            .trim_end_matches(['.', ',', '!'])
            .eq_ignore_ascii_case("!stop")
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Silent,
    Reply,
    React,
    OpenImages,
}

#[derive(Debug, Deserialize)]
pub struct Choice {
    pub action: Action,
    pub messages: Vec<String>,
    pub reaction: String,
    pub images: Vec<String>,
    pub reason: String,
}

impl Choice {
    pub fn schema() -> Value {
        let texts = json!({"type": "array", "items": {"type": "string"}});
        json!({
            "type": "object",
            "properties": {
                "reason": {"type": "string"},
                "action": {"type": "string", "enum": ["silent", "reply", "react", "open_images"]},
                "messages": texts,
                "reaction": {"type": "string", "enum": ([&["none"], &REACTIONS[..]].concat())},
                "images": texts,
            },
            "required": ["reason", "action", "messages", "reaction", "images"],
            "additionalProperties": false,
        })
    }

    pub fn reaction(&self) -> Option<String> {
        (self.action == Action::React && REACTIONS.contains(&&*self.reaction))
            .then(|| self.reaction.clone())
    }

    /// Markdown, redacted, in which only these addresses are links.
    pub fn texts(&self, links: &HashSet<String>) -> Vec<String> {
        let texts =
            self.messages.iter().filter(|it| self.action == Action::Reply && !it.trim().is_empty());
        let safe = |text: &String| {
            // Slack links an address wherever it stands, in code too.
            let known = |it: &Captures| {
                if links.contains(&it[0]) { it[0].to_owned() } else { "(link removed)".into() }
            };
            let text = clipped(redact(text).trim(), LONGEST_TEXT);
            tamed(&ADDRESS.replace_all(&text, known), |link| links.contains(link))
        };
        texts.take(MOST_SENDS).map(safe).collect()
    }
}

/// They ping nobody, so that no bot is called to answer them.
pub fn messages(texts: &[String]) -> Vec<String> {
    let all = texts.iter().flat_map(|text| pieces(&to_slack(text, Voice::Report)));
    all.take(MOST_SENDS)
        .map(|markup| marked_automatic("robot_face", &format!("{markup}\n{FOOTER}")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stop_is_heard_as_people_type_it_and_not_in_the_footer() {
        for text in ["!stop", " `!STOP` ", "<@U0OWNER> !stop, please"] {
            assert!(is_stop(text), "{text}");
        }
        for text in ["stop", "it will not !stop", &messages(&["Hi".into()])[0]] {
            assert!(!is_stop(text), "{text}");
        }
    }

    #[test]
    fn a_models_answer_is_at_most_three_messages_that_ping_nobody_and_link_only_what_is_known() {
        let wild = "Hi <!channel> <@U0BEN> [a](https://known.example) [b](https://other.example) `http://203.0.113.9/a` password=hunter2hunter2";
        let (reaction, images, reason) = Default::default();
        let choice = Choice {
            action: Action::Reply,
            messages: vec![wild.into(); 5],
            reaction,
            images,
            reason,
        };
        let sent = messages(&choice.texts(&["https://known.example".into()].into()));
        assert_eq!(sent.len(), 3);
        assert_eq!(
            Vec::from_iter(sent[0].split('<').skip(1).map(|it| &it[..21])),
            ["https://known.example"]
        );
        assert!(
            ["hunter2", "other", "203"].iter().all(|it| !sent[0].contains(it))
                && sent[0].ends_with(FOOTER)
        );
    }
}
