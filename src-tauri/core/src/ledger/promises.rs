//! Brings back what was put away when a promise in it comes due.

use rusqlite::Connection;

use super::Ledger;
use super::marks::Marks;
use super::sql::Queries;
use crate::error::Result;
use crate::time::Time;

impl Ledger {
    /// The Board's rules show a due promise without this. It makes the item open to match.
    pub fn call_in_promises(&self, now: Time) -> Result<()> {
        let due = |db: &Connection| -> Result<Vec<i64>> {
            let sql = "SELECT id FROM items INDEXED BY items_owed
                       WHERE is_owed AND promise_due <= ?1 AND promise_due <= coalesce(as_of, ?1)";
            db.column(sql, [now])
        };
        if self.read(due)?.is_empty() {
            return Ok(());
        }
        self.write(|db| {
            for item in due(db)? {
                let mut marks = Marks::load(db, item)?;
                marks.bring_back(None, now);
                marks.settle();
                marks.save(db, item)?;
            }
            Ok(())
        })
    }
}
