//! One turn of an ACP agent: our prompt, then what its answers could not carry.

use std::collections::{BTreeMap, BTreeSet};

use async_trait::async_trait;
use serde_json::{Value, json};

use super::call::Call;
use super::form::Form;
use super::rpc::{CANCELLED, Incoming, NO_SUCH_METHOD, Reply, list, text};
use super::{Agent, total_usd};
use crate::coder::cards::Cards;
use crate::coder::narrator::Narrator;
use crate::coder::wire::Next;
use crate::coder::{Ask, Coder, Host, Prompt, images};
use crate::error::{Code, Error, Result};
use crate::session::Answer;

/// A host that refuses by rule and an agent that tries again would go on for ever.
const MOST_FOLLOW_UPS: usize = 10;
const MOST_MODE_CHANGES: usize = 10;
const GO_ON: &str = "Go on with this in mind, and end as the earlier message asked you to.";

#[async_trait]
impl Coder for Agent {
    async fn turn(&mut self, prompt: &Prompt, host: &dyn Host) -> Result<String> {
        let mut turn = Turn {
            agent: self,
            spent_before: host.spent_usd(),
            narrator: Narrator::new(host),
            cards: Cards::new(host),
            calls: BTreeMap::new(),
            remarks: Vec::new(),
            remarked: BTreeSet::new(),
            mode_changes: Vec::new(),
            was_refused: false,
        };
        let result = turn.run(prompt).await;
        let last_message = turn.narrator.finish();
        result.map(|()| last_message)
    }
}

struct Turn<'a> {
    agent: &'a mut Agent,
    spent_before: Option<f64>,
    narrator: Narrator<'a>,
    cards: Cards<'a, Card>,
    calls: BTreeMap<String, Call>,
    /// For the next prompt.
    remarks: Vec<String>,
    /// All of this turn's, so that none is made twice.
    remarked: BTreeSet<String>,
    /// The ids of the requests that took it back to the wanted mode.
    mode_changes: Vec<Value>,
    /// During the latest prompt. Some agents then end it as cancelled.
    was_refused: bool,
}

enum Card {
    Permission { subject: String, is_plan: bool, options: Value },
    Form(Form),
}

impl Turn<'_> {
    async fn run(&mut self, prompt: &Prompt) -> Result<()> {
        self.agent.notes.drain(..).for_each(|note| self.narrator.note(note));
        if !std::mem::replace(&mut self.agent.has_begun, true) {
            self.narrator.began(&self.agent.conversation);
        }
        self.prompt(self.content(prompt)).await?;
        for _ in 0..MOST_FOLLOW_UPS {
            if self.remarks.is_empty() {
                break;
            }
            let remarks = std::mem::take(&mut self.remarks).join("\n\n");
            let text = format!("{remarks}\n\n{GO_ON}");
            self.prompt(vec![json!({"type": "text", "text": text})]).await?;
        }
        if !self.remarks.is_empty() {
            self.narrator
                .note("The agent was refused again and again, and was not told the last reason.");
        }
        Ok(())
    }

    fn content(&self, prompt: &Prompt) -> Vec<Value> {
        // Agents take a leading `/` for a command.
        let lead = if prompt.text.trim_start().starts_with('/') { "Message:\n" } else { "" };
        let mut content = vec![json!({"type": "text", "text": format!("{lead}{}", prompt.text)})];
        if self.agent.takes_images {
            let images = images::encoded(prompt, &self.narrator).into_iter();
            let block = |(kind, data)| json!({"type": "image", "mimeType": kind, "data": data});
            content.extend(images.map(block));
        } else if !prompt.images.is_empty() {
            self.narrator.note("The agent takes no images, so they were left out.");
        }
        content
    }

    async fn prompt(&mut self, content: Vec<Value>) -> Result<()> {
        if let Some((method, params)) = self.agent.change_of_mode() {
            let reply = self.call(method, params).await?;
            self.check_mode(reply)?;
        }
        self.was_refused = false;
        self.narrator.break_off();
        let params = json!({"sessionId": self.agent.conversation, "prompt": content});
        let reply = self.call("session/prompt", params).await?;
        for (id, _) in self.cards.withdraw_all() {
            self.agent.rpc.refuse(id, CANCELLED);
        }
        let ended = reply.map_err(|error| self.agent.rpc.failure("failed", &error))?;
        let (code, how) = match text(&ended["stopReason"]) {
            "max_tokens" | "max_turn_requests" => (Code::RunLimit, "met a limit of its own"),
            "refusal" => (Code::ModelFailed, "refused to go on"),
            "cancelled" if !self.was_refused => (Code::ModelFailed, "broke off its work"),
            _ => return Ok(()),
        };
        Err(Error::new(code, format!("The agent {how}."), "Write to it to go on."))
    }

    async fn call(&mut self, method: &str, params: Value) -> Result<Reply> {
        let ours = self.agent.rpc.request(method, params);
        loop {
            match self.agent.rpc.wire.next(&mut self.cards).await? {
                Next::Answered(id, card, answer) => self.respond(id, card, answer),
                Next::Message(message) => match message.into() {
                    Incoming::Response { id, reply } if id == ours => return Ok(reply),
                    Incoming::Response { id, reply } if self.mode_changes.contains(&id) => {
                        self.check_mode(reply)?
                    }
                    Incoming::Response { .. } => {}
                    Incoming::Request { id, method, params } => self.ask(id, &method, &params),
                    Incoming::Notification { method, params } => self.hear(&method, &params)?,
                },
            }
        }
    }

    fn check_mode(&self, reply: Reply) -> Result<()> {
        reply.map(drop).map_err(|error| never_asks(&self.agent.rpc.words_of(&error)))
    }

    fn hear(&mut self, method: &str, params: &Value) -> Result<()> {
        if method == "$/cancel_request" && self.cards.withdraw(&params["requestId"]).is_some() {
            self.agent.rpc.refuse(params["requestId"].clone(), CANCELLED);
        }
        if method != "session/update" || params["sessionId"] != *self.agent.conversation {
            return Ok(());
        }
        let update = &params["update"];
        match text(&update["sessionUpdate"]) {
            "agent_message_chunk" => {
                let words = text(&update["content"]["text"]);
                match update["_meta"]["claudeCode"]["kind"] == "informational" {
                    true => self.narrator.note(words.trim()),
                    false => self.narrator.say(text(&update["messageId"]), words),
                }
            }
            "tool_call" | "tool_call_update" => self.take_call(update),
            "usage_update" => self.count(update),
            "current_mode_update" | "config_option_update" => self.keep_mode(update)?,
            _ => {}
        }
        Ok(())
    }

    /// An agent may change its mode by itself.
    fn keep_mode(&mut self, update: &Value) -> Result<()> {
        self.agent.offers.take(update);
        if let Some((method, params)) = self.agent.change_of_mode() {
            self.mode_changes.push(self.agent.rpc.request(method, params));
        }
        match self.mode_changes.len() > MOST_MODE_CHANGES {
            true => Err(never_asks("it keeps changing its mode")),
            false => Ok(()),
        }
    }

    fn take_call(&mut self, update: &Value) {
        let id = text(&update["toolCallId"]);
        let call = self.calls.entry(id.into()).or_default();
        call.take(update, self.agent.is_claude);
        match call.is_a_card() {
            true => self.narrator.pause(),
            false => self.narrator.show(id, call.shown(&self.agent.worktree)),
        }
    }

    fn count(&mut self, update: &Value) {
        let Some(total) = total_usd(update) else { return };
        if let Some(before) = self.agent.total_usd.replace(total).or(self.spent_before) {
            // A total that falls has begun again from nothing.
            self.narrator.spend(if total < before - 1e-9 { total } else { total - before });
        }
    }

    fn ask(&mut self, id: Value, method: &str, params: &Value) {
        match method {
            "session/request_permission" => {
                self.take_call(&params["toolCall"]);
                let call = self.calls.entry(text(&params["toolCall"]["toolCallId"]).into());
                let (call, worktree) = (call.or_default(), &self.agent.worktree);
                let shown = call.asked(worktree);
                let (subject, options) = (shown.subject.clone(), params["options"].clone());
                let card = Card::Permission { subject, is_plan: call.plan().is_some(), options };
                let ask = match call.plan() {
                    Some(plan) => Ask::Plan(plan.into()),
                    None => Ask::Permission { attempt: call.attempt(worktree), call: shown },
                };
                self.cards.open(id, card, ask);
            }
            "elicitation/create" if params["mode"] == "url" => {
                self.agent.rpc.respond(id, json!({"action": "decline"}));
            }
            "elicitation/create" => {
                let form = Form::new(params);
                let ask = Ask::Questions(form.questions());
                self.narrator.pause();
                self.cards.open(id, Card::Form(form), ask);
            }
            _ => self.agent.rpc.refuse(id, NO_SUCH_METHOD),
        }
    }

    fn respond(&mut self, id: Value, card: Card, answer: Answer) {
        let result = match card {
            Card::Permission { subject, is_plan, options } => {
                let what =
                    if is_plan { "Your plan".into() } else { format!("The call `{subject}`") };
                let option = self.choose(&what, is_plan, &options, answer);
                let selected = option.map(|id| json!({"outcome": "selected", "optionId": id}));
                json!({"outcome": selected.unwrap_or(json!({"outcome": "cancelled"}))})
            }
            Card::Form(form) => match self.fill(&form, answer) {
                Some(content) => json!({"action": "accept", "content": content}),
                None => json!({"action": "decline"}),
            },
        };
        self.agent.rpc.respond(id, result);
    }

    /// Never an option that lasts, since later calls would then pass the host by.
    fn choose(
        &mut self,
        what: &str,
        is_plan: bool,
        options: &Value,
        answer: Answer,
    ) -> Option<Value> {
        let option =
            |kind: &str| Some(list(options).find(|it| it["kind"] == kind)?["optionId"].clone());
        match (answer, option("allow_once")) {
            (Answer::Allow { .. }, Some(once)) => {
                self.agent.is_planning &= !is_plan;
                return Some(once);
            }
            (Answer::Allow { .. }, None) => {
                self.narrator
                    .note("The agent offered no way to allow this just once, so it was refused.");
            }
            (Answer::Deny { reason }, _) => self.remark(&format!("{what} was refused"), &reason),
            (Answer::Choose { .. }, _) => {}
        }
        self.was_refused = true;
        option("reject_once")
    }

    fn fill(&mut self, form: &Form, answer: Answer) -> Option<Value> {
        match answer {
            Answer::Choose { answers } => match form.content(&answers) {
                Some(content) => return Some(content.into()),
                None => {
                    for (question, answer) in form.questions().iter().zip(answers) {
                        let lead = format!("The answer to \"{}\" is", question.text);
                        self.remark(&lead, &answer.join(", "));
                    }
                }
            },
            Answer::Deny { reason } => self.remark("Your question was not answered", &reason),
            Answer::Allow { .. } => {}
        }
        self.was_refused = true;
        None
    }

    /// The protocol's answers carry no words.
    fn remark(&mut self, lead: &str, words: &str) {
        let remark = format!("{lead}: {words}");
        if !words.trim().is_empty() && self.remarked.insert(remark.clone()) {
            self.remarks.push(remark);
        }
    }
}

fn never_asks(why: &str) -> Error {
    let cause = format!("The agent cannot be made to ask first, so it was ended: {why}.");
    Error::new(Code::UnsafeRuntime, cause, "Check its own settings, or use Claude Code.")
}
