//! Takes down what a session's agent says and does, and writes it to the ledger a few times a second.

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;

use crate::clock::Clock;
use crate::coder::Happening;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::session::{CardState, Said};

const PACE: Duration = Duration::from_millis(150);
/// An entry is written whole each time that it grows, so a longer text goes on in a new one.
const LONGEST_ENTRY: usize = 16_000;

pub(super) struct Scribe {
    ledger: Ledger,
    clock: Clock,
    session: i64,
    /// Tells this task's slots from those of the session's earlier ones.
    mark: i64,
    heard: Mutex<Heard>,
    has_heard: Notify,
    writing: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Heard {
    news: News,
    slots: u64,
    /// The agent's message so far, which is in the last slot.
    words: String,
}

#[derive(Default)]
struct News {
    entries: Vec<(String, Said)>,
    cost_usd: f64,
    conversation: Option<String>,
    withdrawn: Vec<i64>,
}

impl Scribe {
    pub fn new(ledger: Ledger, clock: Clock, session: i64) -> Self {
        let (heard, has_heard, writing) = Default::default();
        Self {
            ledger,
            clock,
            session,
            mark: crate::time::Time::now().micros(),
            heard,
            has_heard,
            writing,
        }
    }

    pub fn hear(&self, happening: Happening) {
        match happening {
            Happening::Began(id) => self.heard().news.conversation = Some(id),
            Happening::Spent(cost_usd) => self.heard().news.cost_usd += cost_usd,
            Happening::Note(text) => self.note(text),
            Happening::Text(piece) => {
                let mut heard = self.heard();
                // At a line's end if there is one, so that no secret is cut in two and missed.
                let is_full = heard.words.len()
                    > LONGEST_ENTRY * if heard.words.ends_with('\n') { 1 } else { 8 };
                if heard.words.is_empty() || is_full {
                    (heard.slots, heard.words) = (heard.slots + 1, String::new());
                }
                heard.words += &piece;
                let (slot, text) = (format!("{} {}", self.mark, heard.slots), heard.words.trim());
                if !text.is_empty() {
                    let said = Said::Agent { text: text.into() };
                    heard.put(slot, said);
                }
            }
            Happening::Tool { id, call } => {
                let mut heard = self.heard();
                heard.words.clear();
                heard.put(format!("{} call {id}", self.mark), Said::Tool { call });
            }
        }
        self.has_heard.notify_one();
    }

    pub fn note(&self, text: impl Into<String>) {
        self.add(Said::Note { text: text.into() });
    }

    pub fn add(&self, said: Said) {
        let mut heard = self.heard();
        (heard.slots, heard.words) = (heard.slots + 1, String::new());
        let slot = format!("{} {}", self.mark, heard.slots);
        heard.put(slot, said);
        self.has_heard.notify_one();
    }

    /// What the agent says next is a new message.
    pub fn end_message(&self) {
        self.heard().words.clear();
    }

    pub fn withdraw(&self, card: i64) {
        self.heard().news.withdrawn.push(card);
        self.has_heard.notify_one();
    }

    pub async fn keep_writing(&self) -> Result<Infallible> {
        loop {
            self.has_heard.notified().await;
            tokio::time::sleep(PACE).await;
            self.write().await?;
        }
    }

    pub async fn write(&self) -> Result<()> {
        let _in_order = self.writing.lock().await;
        let (news, id, now) =
            (std::mem::take(&mut self.heard().news), self.session, self.clock.now());
        let write = move |ledger: &Ledger| {
            if let Some(conversation) = &news.conversation {
                ledger.set_conversation(id, Some(conversation))?;
            }
            news.withdrawn
                .iter()
                .try_for_each(|card| ledger.close_card(*card, CardState::Cancelled))?;
            if news.entries.is_empty() && news.cost_usd == 0.0 {
                return Ok(());
            }
            ledger.transcribe(id, &news.entries, news.cost_usd, now)
        };
        self.ledger.run(write).await
    }

    fn heard(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Heard {
    fn put(&mut self, slot: String, said: Said) {
        match self.news.entries.iter_mut().rfind(|(other, _)| *other == slot) {
            Some((_, earlier)) => *earlier = said,
            None => self.news.entries.push((slot, said)),
        }
    }
}
