//! The Lead's memory.

use super::Ledger;
use crate::error::Result;
use crate::key::{ChannelId, ItemKey};
use crate::redact::Redacted;
use crate::time::Time;
use crate::view::{Memory, MemoryTopic};

impl Ledger {
    /// An agent's wish to remember what this item shows. Gives the memory that it became or joined.
    pub fn propose_memory(
        &self,
        _text: &Redacted,
        _topic: MemoryTopic,
        _evidence: &ItemKey,
        _now: Time,
    ) -> Result<Memory> {
        todo!()
    }

    /// The kept memories that bear most on a text. None rests on an item of a `hidden` channel.
    pub fn recall(&self, _text: &str, _hidden: &[ChannelId], _most: usize) -> Result<Vec<Memory>> {
        Ok(Vec::new())
    }
}
