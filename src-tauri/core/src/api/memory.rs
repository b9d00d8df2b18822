//! The owner's hand in the Lead's memory, which is the same while the sample is on show.

use super::*;

impl Radar {
    /// Proposals first, then what is kept, then the rest; in each, the latest first.
    pub async fn memories(&self) -> Result<Vec<Memory>> {
        let now = self.engine.clock.now();
        self.engine.ledger.run(move |ledger| ledger.memories(now)).await
    }

    pub async fn change_memory(&self, request: MemoryRequest) -> Result<Memory> {
        let now = self.engine.clock.now();
        let memory = self.engine.ledger.run(move |it| it.change_memory(&request, now)).await?;
        self.engine.note_change();
        Ok(memory)
    }
}
