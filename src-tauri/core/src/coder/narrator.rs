//! Tells the host of one turn, in pieces of a size that a transcript can hold.

use std::collections::BTreeMap;

use super::{Happening, Host};
use crate::session::{CallState, ToolCall};

const MOST_OUTPUT_BYTES: usize = 16 << 10;
const MOST_DIFF_BYTES: usize = 128 << 10;

pub struct Narrator<'a> {
    host: &'a dyn Host,
    /// As they were last told.
    calls: BTreeMap<String, ToolCall>,
    last_message: String,
    /// None where a tool call came after the last words.
    speaking: Option<String>,
}

impl<'a> Narrator<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, calls: BTreeMap::new(), last_message: String::new(), speaking: None }
    }

    pub fn began(&self, conversation: &str) {
        self.host.hear(Happening::Began(conversation.into()));
    }

    pub fn note(&self, text: impl Into<String>) {
        self.host.hear(Happening::Note(text.into()));
    }

    pub fn spend(&self, usd: f64) {
        // Less is what rounding leaves of a difference.
        if usd.is_finite() && usd.abs() > 1e-9 {
            self.host.hear(Happening::Spent(usd));
        }
    }

    /// `message` is the id of the message that these words belong to.
    pub fn say(&mut self, message: &str, text: &str) {
        if text.is_empty() {
            return;
        }
        let mut gap = "";
        if self.speaking.as_deref() != Some(message) {
            self.last_message.clear();
            // Two messages in a row are two paragraphs.
            gap = if self.speaking.replace(message.into()).is_some() { "\n\n" } else { "" };
        }
        self.last_message.push_str(text);
        self.host.hear(Happening::Text(format!("{gap}{text}")));
    }

    /// What it says next is another message, even if the agent gives its messages no ids.
    pub fn break_off(&mut self) {
        if let Some(message) = &mut self.speaking {
            message.push_str(" ended");
        }
    }

    /// A call or a card stands between its last words and its next.
    pub fn pause(&mut self) {
        self.speaking = None;
    }

    pub fn call(&self, id: &str) -> Option<&ToolCall> {
        self.calls.get(id)
    }

    pub fn show(&mut self, id: &str, mut call: ToolCall) {
        clip(&mut call.output, MOST_OUTPUT_BYTES);
        for diff in &mut call.diffs {
            clip(&mut diff.old, MOST_DIFF_BYTES);
            clip(&mut diff.new, MOST_DIFF_BYTES);
        }
        match self.calls.insert(id.into(), call.clone()) {
            Some(told) if told == call => return,
            Some(_) => {}
            None => self.pause(),
        }
        self.host.hear(Happening::Tool { id: id.into(), call });
    }

    /// Gives the last message. A call that has not ended by now never will.
    pub fn finish(self) -> String {
        for (id, call) in self.calls {
            if call.state == CallState::Running {
                let call = ToolCall { state: CallState::Failed, ..call };
                self.host.hear(Happening::Tool { id, call });
            }
        }
        self.last_message
    }
}

/// Keeps both ends, since a build says last why it failed. The mark counts towards the limit.
fn clip(text: &mut String, most_bytes: usize) {
    const ROOM_FOR_THE_MARK: usize = 64;
    if text.len() > most_bytes {
        let kept = (most_bytes - ROOM_FOR_THE_MARK) / 2;
        let gap = text.floor_char_boundary(kept)..text.ceil_char_boundary(text.len() - kept);
        let mark = format!("\n[… {} bytes left out …]\n", gap.len());
        text.replace_range(gap, &mark);
        text.shrink_to_fit();
    }
}
