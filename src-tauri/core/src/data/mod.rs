//! The owner's data: exports, backups, purges and retention.

mod export;
mod new_file;
mod printable;
mod purge;
pub mod spreadsheet;

pub use export::{Selection, export, format_of};
pub use new_file::NewFile;
pub use printable::{inert, json_line};
pub use purge::{apply_retention, purge};
