//! One answer that fits a schema. The server is asked to see to that, and is not trusted to.

use boon::{Compiler, Schemas};
use genai::chat::{ChatMessage, ChatRequest, ContentPart, JsonSpec};
use serde_json::Value;

use super::failure::{self, Retry};
use super::response::Session;
use super::server::Server;
use crate::error::{Code, Error, Result};
use crate::settings::Provider;

/// The first, and one in which the model is told what was wrong.
const TRIES: u32 = 2;
const MOST_FAULT_CHARS: usize = 1000;

pub async fn ask(server: &Server, session: &mut Session<'_>, schema: &Value) -> Result<Value> {
    let task = session.task;
    let spelled_out =
        format!("{}\n\nAnswer only with JSON that fits this schema:\n{schema}", task.system);
    // The others hold a model to the schema, if at all, without showing it.
    let shows_schema =
        matches!(server.provider(), Provider::Anthropic | Provider::OpenAi | Provider::Gemini);
    let system = if shows_schema { task.system } else { &spelled_out };
    let images =
        task.encoded_images().map(|(kind, data)| ContentPart::from_binary_base64(kind, data, None));
    let content = Vec::from_iter(images.chain([ContentPart::from_text(task.prompt)]));
    let mut request = ChatRequest::new(vec![ChatMessage::user(content)]).with_system(system);
    let mut options =
        server.options().with_response_format(JsonSpec::new("answer", schema.clone()));
    let mut tries_left = task.max_turns.clamp(1, TRIES);
    while tries_left > 0 {
        let response = match session.respond(server, &request, &options, false).await {
            Ok(response) => response,
            Err(it) if it.retry == Retry::WithoutSchema && options.response_format.is_some() => {
                (options.response_format, request.system) = (None, Some(spelled_out.clone()));
                continue;
            }
            Err(failure) => return Err(failure.error),
        };
        if response.is_cut {
            return Err(failure::cut_off(server));
        }
        let text = response.content.texts().concat();
        let fault = match json_in(&text) {
            None => "That is not JSON.".into(),
            Some(answer) => match fault(&answer, schema)? {
                None => return Ok(answer),
                Some(fault) => fault,
            },
        };
        if !text.trim().is_empty() {
            let again = format!("{fault}\nAnswer again, in full, with JSON that fits the schema.");
            request.messages.extend([ChatMessage::assistant(text), ChatMessage::user(again)]);
        }
        tries_left -= 1;
    }
    Err(failure::unusable(server, "did not answer in the form that was asked for"))
}

/// A model that is held to nothing thinks aloud first, and fences its answer.
fn json_in(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().or_else(|| {
        let text = text.split_once("</think>").map_or(text, |(_, answer)| answer);
        serde_json::Deserializer::from_str(&text[text.find('{')?..]).into_iter().next()?.ok()
    })
}

fn fault(answer: &Value, schema: &Value) -> Result<Option<String>> {
    const NAME: &str = "urn:slack-radar:answer";
    let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
    let wrong = |error| {
        let message = format!("The schema of an answer is wrong: {error}.");
        Error::new(Code::BadRequest, message, "Report this as a bug.")
    };
    compiler.add_resource(NAME, schema.clone()).map_err(wrong)?;
    let index = compiler.compile(NAME, &mut schemas).map_err(wrong)?;
    let fault = schemas.validate(answer, index).err();
    Ok(fault.map(|fault| fault.to_string().chars().take(MOST_FAULT_CHARS).collect()))
}
