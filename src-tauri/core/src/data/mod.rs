//! The owner's data: exports, backups, purges and retention.

mod destination;
mod export;
mod printable;
mod purge;
mod spreadsheet;

pub use destination::Destination;
pub use export::{Selection, export, format_of};
pub use printable::{inert, json_line};
pub use purge::{apply_retention, purge};
