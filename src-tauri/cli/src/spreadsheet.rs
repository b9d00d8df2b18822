//! Items as CSV that a spreadsheet neither runs nor rounds.

use radar_core::Result;
use radar_core::item::Item;

use crate::output::{cannot_write, inert};

type Column = (&'static str, fn(&Item) -> String);

const COLUMNS: &[Column] = &[
    ("key", |item| text(&item.key)),
    ("channel", |item| text(&item.channel)),
    ("channel_name", |item| text(&item.channel_name)),
    ("ts", |item| text(&item.ts)),
    ("posted_at", |item| item.posted_at.to_string()),
    ("user", |item| text(&item.user)),
    ("user_name", |item| text(&item.user_name)),
    ("status", |item| item.status.to_string()),
    ("category", |item| item.category.to_string()),
    ("priority", |item| item.priority.to_string()),
    ("summary", |item| text(&item.summary)),
    ("judged_by", |item| item.judged_by.to_string()),
    ("possibly_resolved", |item| item.possibly_resolved.to_string()),
    ("handled", |item| item.handled.map(|how| how.to_string()).unwrap_or_default()),
    ("reply_count", |item| item.reply_count.to_string()),
    ("cluster", |item| item.cluster.map(|id| id.to_string()).unwrap_or_default()),
    ("permalink", |item| item.permalink.as_ref().map(text).unwrap_or_default()),
    ("text", |item| text(&item.plain_text)),
];

pub fn rows(items: &[Item], with_header: bool) -> Result<Vec<u8>> {
    // Always quoted, or a spreadsheet that parts cells at `;` would start one inside a message.
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    if with_header {
        writer.write_record(COLUMNS.iter().map(|(name, _)| name)).map_err(cannot_write)?;
    }
    for item in items {
        writer.write_record(COLUMNS.iter().map(|(_, cell)| cell(item))).map_err(cannot_write)?;
    }
    writer.into_inner().map_err(cannot_write)
}

/// Puts an apostrophe before what would be taken for a formula, a number or a date.
fn text(value: &impl ToString) -> String {
    let text = inert(&value.to_string());
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_figure = text.contains(|c: char| c.is_ascii_digit())
        && !text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E'));
    if is_formula || is_figure { format!("'{text}") } else { text }
}
