//! What servers add to OpenAI's stream, and genai passes over.

use std::sync::{Arc, Mutex, PoisonError};

use genai::chat::{ChatOptions, ContentPart};
use serde_json::Value;

#[derive(Default)]
pub struct Extras {
    /// As OpenRouter charged it.
    pub cost_usd: Option<f64>,
    /// DeepSeek's thoughts.
    content: Option<String>,
    /// OpenRouter's thoughts, with their signatures.
    details: Vec<Value>,
}

impl Extras {
    /// Options that gather them from one response, and the way to take what was gathered.
    pub fn gather(options: &ChatOptions) -> (ChatOptions, impl Fn() -> Self + use<>) {
        let extras = Arc::new(Mutex::new(Self::default()));
        let filled = extras.clone();
        let options = options.clone().with_raw_frame_fn(move |_, frame| {
            let frame = frame.json().unwrap_or_default();
            filled.lock().unwrap_or_else(PoisonError::into_inner).read(&frame);
        });
        (options, move || {
            std::mem::take(&mut extras.lock().unwrap_or_else(PoisonError::into_inner))
        })
    }

    /// To be sent back with the results of the calls. Some servers refuse a conversation that lacks
    /// their thoughts, and others refuse these fields, so each gets back only what it sent.
    pub fn thoughts(self) -> impl Iterator<Item = ContentPart> {
        let details = self.details.into_iter().map(|detail| ContentPart::from_custom(detail, None));
        details.chain(self.content.map(ContentPart::ReasoningContent))
    }

    fn read(&mut self, frame: &Value) {
        self.cost_usd = frame["usage"]["cost"].as_f64().or(self.cost_usd);
        let delta = &frame["choices"][0]["delta"];
        if let Some(piece) = delta["reasoning_content"].as_str() {
            self.content.get_or_insert_default().push_str(piece);
        }
        let pieces = delta["reasoning_details"].as_array().into_iter().flatten();
        for piece in pieces.filter(|piece| piece.is_object()) {
            let goes_on = |last: &&mut Value| {
                (&last["type"], &last["index"]) == (&piece["type"], &piece["index"])
                    && piece["type"] != "reasoning.encrypted"
            };
            match self.details.last_mut().filter(goes_on) {
                Some(last) => join(last, piece),
                None => self.details.push(piece.clone()),
            }
        }
    }
}

/// A signature is of the whole text, and comes with its last piece.
fn join(detail: &mut Value, piece: &Value) {
    for field in ["text", "summary", "signature"] {
        if let Some(more) = piece[field].as_str() {
            detail[field] = [detail[field].as_str().unwrap_or_default(), more].concat().into();
        }
    }
}
