//! How much the ledger holds, with nothing of what it says.

use std::collections::BTreeMap;

use super::Ledger;
use super::sql::Queries;
use crate::error::Result;

impl Ledger {
    /// The number of rows in each table.
    pub fn census(&self) -> Result<BTreeMap<String, u32>> {
        self.read_at_length(|db| {
            let tables: Vec<String> = db.column(
                "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
                [],
            )?;
            let count = |table: String| {
                let sql = format!("SELECT count(*) FROM \"{table}\"");
                Ok((table, db.query_row(&sql, [], |row| row.get(0))?))
            };
            tables.into_iter().map(count).collect()
        })
    }
}
