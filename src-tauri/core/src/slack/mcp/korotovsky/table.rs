//! The server's CSV, read by the names in its header, since versions differ in their columns.

use csv::StringRecord;

use crate::error::Result;
use crate::slack::failure::unreadable;
use crate::slack::mcp::KIND;

pub struct Table {
    header: StringRecord,
    rows: Vec<StringRecord>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    header: &'a StringRecord,
    cells: &'a StringRecord,
}

impl Table {
    /// Prose, or a table that is cut short, must not pass for one with fewer rows.
    pub fn parse(text: &str, needed: &[&str]) -> Result<Self> {
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let header = reader.headers().map_err(|_| unreadable(KIND))?.clone();
        let rows = reader.records().collect::<Result<_, _>>().map_err(|_| unreadable(KIND))?;
        let is_whole = needed.iter().all(|name| position(&header, name).is_some());
        if is_whole { Ok(Self { header, rows }) } else { Err(unreadable(KIND)) }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().map(|cells| Row { header: &self.header, cells })
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// It rides on a row, so an empty page has lost it.
    pub fn cursor(&self) -> Option<String> {
        self.rows().map(|row| row.get("Cursor")).find(|it| !it.is_empty()).map(String::from)
    }
}

impl<'a> Row<'a> {
    pub fn has(self, column: &str) -> bool {
        position(self.header, column).is_some()
    }

    /// Empty where there is no such column.
    pub fn get(self, column: &str) -> &'a str {
        position(self.header, column).and_then(|at| self.cells.get(at)).unwrap_or_default()
    }
}

fn position(header: &StringRecord, column: &str) -> Option<usize> {
    header.iter().position(|name| name.eq_ignore_ascii_case(column))
}
