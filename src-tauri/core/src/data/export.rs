//! Writes items out one at a time, newest first.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::{json_line, spreadsheet};
use crate::error::{Code, Error, Result};
use crate::ledger::Ledger;
use crate::view::{ExportFormat, Filter};

const PAGE: u32 = 200;

pub struct Selection {
    pub filter: Filter,
    /// The items on the Board, where the filter asks for those.
    pub among: Option<Vec<i64>>,
    pub limit: Option<u32>,
}

/// Gives the number of items. The inner error is the writer's, and the outer one the ledger's.
pub fn export(
    ledger: &Ledger,
    selection: &Selection,
    format: ExportFormat,
    to: impl Write,
) -> Result<io::Result<u32>> {
    let Selection { filter, among, limit } = selection;
    let mut to = BufWriter::with_capacity(1 << 16, to);
    let (mut count, mut after) = (0, None);
    loop {
        let left = limit.unwrap_or(u32::MAX) - count;
        // Short reads, so that a reader who stalls holds up neither the window nor a purge.
        let page = ledger.items(filter, among.as_deref(), after.as_ref(), left.min(PAGE))?;
        if format == ExportFormat::Csv
            && after.is_none()
            && let Err(error) = spreadsheet::header(&mut to)
        {
            return Ok(Err(error));
        }
        for item in page.items {
            let Some(record) = ledger.record(&item.key)? else { continue };
            let written = match format {
                ExportFormat::Csv => spreadsheet::row(&mut to, &record),
                ExportFormat::Jsonl => json_line(&record)
                    .map_err(io::Error::from)
                    .and_then(|line| to.write_all(line.as_bytes())),
            };
            if let Err(error) = written {
                return Ok(Err(error));
            }
            count += 1;
        }
        after = page.next;
        if after.is_none() {
            return Ok(to.flush().map(|()| count));
        }
    }
}

/// The format that a file's name asks for.
pub fn format_of(path: &Path) -> Result<ExportFormat> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match &*extension {
        "csv" => Ok(ExportFormat::Csv),
        "xlsx" | "xls" | "ods" | "tsv" | "zip" | "gz" => Err(Error::new(
            Code::BadRequest,
            format!("An export cannot be a .{extension} file."),
            "End its name in .jsonl, or in .csv for a spreadsheet.",
        )),
        _ => Ok(ExportFormat::Jsonl),
    }
}
