//! The tool loop.

use genai::chat::{
    self, CacheControl, ChatMessage, ChatRequest, ContentPart, MessageContent, ToolCall,
    ToolResponse,
};
use serde_json::{Value, json};

use super::failure;
use super::response::Session;
use super::server::Server;
use crate::error::{Code, Error, Result};
use crate::llm::{Task, Tool, Toolbox};
use crate::phrase::counted;
use crate::settings::Provider;

/// It outlasts a model that fails, so that a fallback does not do again what is done.
pub struct Conversation<'a> {
    task: &'a Task<'a>,
    toolbox: &'a dyn Toolbox,
    tools: Vec<Tool>,
    turns: Vec<Turn>,
}

struct Turn {
    said: MessageContent,
    /// One for each call, in their order.
    results: Vec<String>,
}

impl<'a> Conversation<'a> {
    pub fn new(task: &'a Task<'a>, toolbox: &'a dyn Toolbox) -> Self {
        Self { task, toolbox, tools: toolbox.tools(), turns: Vec::new() }
    }

    pub async fn carry_on(&mut self, server: &Server, session: &mut Session<'_>) -> Result<String> {
        let options = server.options();
        while self.turns.len() < self.task.max_turns as usize {
            let response = session.respond(server, &self.request(server), &options, true).await;
            let response = response.map_err(|failure| failure.error).inspect_err(|error| {
                if error.code == Code::NoTools {
                    server.refused_tools();
                }
            })?;
            let mut said = response.content;
            let words = said.texts().concat().trim().to_owned();
            if response.is_cut {
                return Err(failure::cut_off(server));
            }
            if !said.contains_tool_call() {
                if words.is_empty() && self.turns.is_empty() {
                    return Err(failure::unusable(server, "answered with nothing"));
                }
                return Ok(words);
            }
            let mut results = Vec::new();
            for part in said.iter_mut() {
                if let ContentPart::ToolCall(call) = part {
                    results.push(self.call(call).await);
                }
            }
            self.turns.push(Turn { said, results });
        }
        Err(Error::new(
            Code::RunLimit,
            format!("The run was not done after {}.", counted(self.task.max_turns, "turn")),
            "Ask for less at once.",
        ))
    }

    /// Takes out what only its own vendor accepts: signed thoughts, and the shape of an id.
    pub fn hand_over(&mut self) {
        // Nine letters and digits suit the strictest, Mistral.
        let mut ids = (1..).map(|number| format!("call{number:05}"));
        for turn in &mut self.turns {
            let parts = std::mem::take(&mut turn.said).into_parts().into_iter();
            let plain = parts.filter_map(|part| match part {
                ContentPart::Text(_) => Some(part),
                ContentPart::ToolCall(call) => Some(ContentPart::ToolCall(ToolCall {
                    call_id: ids.next()?,
                    thought_signatures: None,
                    ..call
                })),
                _ => None,
            });
            turn.said = MessageContent::from_parts(plain.collect::<Vec<_>>());
        }
    }

    /// Leaves an object as the call's arguments, since servers refuse anything else sent back.
    async fn call(&self, call: &mut ToolCall) -> String {
        let arguments = match call.fn_arguments.take() {
            Value::Null => Some(json!({})),
            Value::String(text) if text.trim().is_empty() => Some(json!({})),
            // Small models encode them twice.
            Value::String(text) => serde_json::from_str(&text).ok(),
            arguments => Some(arguments),
        };
        let arguments = arguments.filter(Value::is_object);
        call.fn_arguments = arguments.clone().unwrap_or_else(|| json!({}));
        let result = match arguments {
            _ if !self.tools.iter().any(|tool| tool.name == call.fn_name) => {
                Err("There is no such tool.".into())
            }
            None => Err("The arguments are not a JSON object.".into()),
            Some(arguments) => {
                self.toolbox.call(&call.fn_name, arguments).await.map_err(|it| it.to_string())
            }
        };
        match result {
            Ok(Value::String(text)) => text,
            Ok(value) => value.to_string(),
            Err(error) => json!({"error": error}).to_string(),
        }
    }

    fn request(&self, server: &Server) -> ChatRequest {
        let mut messages = vec![ChatMessage::user(self.task.prompt)];
        for Turn { said, results } in &self.turns {
            let calls = said.tool_calls().into_iter().zip(results);
            let results = calls.map(|(call, result)| ToolResponse::from_tool_call(call, result));
            // Anthropic writes text that is only white space, and refuses it when it comes back.
            let parts =
                said.iter().filter(|it| it.as_text().is_none_or(|it| !it.trim().is_empty()));
            let said = MessageContent::from_parts(parts.cloned().collect::<Vec<_>>());
            messages.extend([ChatMessage::assistant(said), results.collect::<Vec<_>>().into()]);
        }
        // Each turn sends all before it again, and Anthropic caches only where it is asked to.
        if let (Provider::Anthropic, Some(last)) = (server.provider(), messages.last_mut()) {
            last.options = Some(CacheControl::Ephemeral.into());
        }
        let tools = self.tools.iter().map(|Tool { name, description, schema, .. }| {
            chat::Tool::new(*name).with_description(*description).with_schema(schema.clone())
        });
        let request = ChatRequest::new(messages).with_system(self.task.system);
        if self.tools.is_empty() { request } else { request.with_tools(tools) }
    }
}
