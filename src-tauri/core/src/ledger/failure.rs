//! SQLite's errors as causes and remedies.

use std::fmt::Display;

use super::{FILE, damage};
use crate::error::{Code, Error};
use crate::home::Home;

pub(super) const RETRY: &str = "Try again; nothing stored is lost.";

/// Every error of the owner's ledger passes through here, so no damage goes unnoted.
pub(super) fn explain(home: &Home, error: Error) -> Error {
    if error.code == Code::LedgerDamaged {
        damage::note(home);
    }
    match error.code {
        Code::LedgerUnreadable | Code::LedgerDamaged => {
            about(&format!("The ledger {}", home.join(FILE).display()), error)
        }
        _ => error,
    }
}

/// Names the file that is meant, in place of "The ledger".
pub(super) fn about(subject: &str, error: Error) -> Error {
    Error { message: error.message.replacen("The ledger", subject, 1), ..error }
}

pub(super) fn unreadable(cause: impl Display) -> Error {
    Error::new(
        Code::LedgerUnreadable,
        format!("The ledger cannot be read: {cause}."),
        "Check that the file is Slack Radar's, and yours to read and write. It is never overwritten.",
    )
}

pub(super) fn damaged(cause: impl Display) -> Error {
    Error::new(
        Code::LedgerDamaged,
        format!("The ledger is damaged: {cause}."),
        "Nothing more is written to it. Quit Slack Radar and any `slack-radar run` or `mcp`. \
         The next start sets it aside and begins a new one.",
    )
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{
            DatabaseBusy, DatabaseCorrupt, DiskFull, NotADatabase, ReadOnly, SystemIoFailure,
        };
        match error.sqlite_error_code() {
            Some(DatabaseBusy) => {
                Self::new(Code::Busy, "Another program keeps the ledger locked.", RETRY)
            }
            Some(DiskFull | SystemIoFailure | ReadOnly) => Self::new(
                Code::Disk,
                format!("The ledger cannot be written: {error}."),
                "Check that the disk has room and is writable. Nothing stored is lost.",
            ),
            Some(DatabaseCorrupt | NotADatabase) => damaged(error),
            _ => unreadable(error),
        }
    }
}
