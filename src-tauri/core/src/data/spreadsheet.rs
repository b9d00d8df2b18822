//! Items as CSV that a spreadsheet neither runs nor rounds.

use std::io::{self, Write};

use super::inert;
use crate::view::Record;

type Column = (&'static str, fn(&Record) -> String);

const COLUMNS: &[Column] = &[
    ("key", |it| text(&it.item.key)),
    ("channel", |it| text(&it.item.channel)),
    ("channel_name", |it| text(&it.item.channel_name)),
    ("ts", |it| text(&it.item.ts)),
    ("posted_at", |it| it.item.posted_at.to_string()),
    ("user", |it| text(&it.item.user)),
    ("user_name", |it| text(&it.item.user_name)),
    ("status", |it| it.item.status.to_string()),
    ("category", |it| it.item.category.to_string()),
    ("priority", |it| it.item.priority.to_string()),
    ("summary", |it| text(&it.item.summary)),
    ("judged_by", |it| it.item.judged_by.to_string()),
    ("possibly_resolved", |it| it.item.possibly_resolved.to_string()),
    ("handled", |it| it.item.handled.map(|how| how.to_string()).unwrap_or_default()),
    ("reply_count", |it| it.item.reply_count.to_string()),
    ("cluster", |it| it.item.cluster.map(|id| id.to_string()).unwrap_or_default()),
    ("permalink", |it| it.item.permalink.as_ref().map(text).unwrap_or_default()),
    ("text", |it| text(&it.item.plain_text)),
    ("workspace", |it| it.item.workspace.as_ref().map(text).unwrap_or_default()),
    ("draft", |it| text(&it.draft)),
];

pub fn header(to: &mut impl Write) -> io::Result<()> {
    write(to, COLUMNS.iter().map(|(name, _)| name.to_string()))
}

pub fn row(to: &mut impl Write, record: &Record) -> io::Result<()> {
    write(to, COLUMNS.iter().map(|(_, cell)| cell(record)))
}

pub fn write(to: &mut impl Write, cells: impl Iterator<Item = String>) -> io::Result<()> {
    // Always quoted, or a spreadsheet that parts cells at `;` would start one inside a message.
    let mut row =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    row.write_record(cells)?;
    to.write_all(&row.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

/// Puts an apostrophe before what would be taken for a formula, a number or a date.
pub fn text(value: &impl ToString) -> String {
    let text = inert(&value.to_string());
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_figure = text.contains(|c: char| c.is_ascii_digit())
        && !text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E'));
    if is_formula || is_figure { format!("'{text}") } else { text }
}
