//! The owner's hand in the Lead's memory.

use super::*;

impl Radar {
    /// Proposals first, then what is kept, then the rest; in each, the latest first.
    pub async fn memories(&self) -> Result<Vec<Memory>> {
        todo!()
    }

    pub async fn change_memory(&self, _request: MemoryRequest) -> Result<Memory> {
        todo!()
    }
}
