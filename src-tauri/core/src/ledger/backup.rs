//! A copy of the ledger, made while it is in use.

use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::sql::Queries;
use super::{Ledger, connect, name_the_file, unreadable};
use crate::error::{Code, Error, Result};

impl Ledger {
    /// Fills this empty file with one state of the ledger, checks it, and counts its items.
    pub fn copy_into(&self, path: &Path) -> Result<u32> {
        let name = path.to_str().ok_or_else(|| {
            Error::new(Code::BadRequest, "The backup's path is not Unicode.", "Give another.")
        })?;
        let copy = || {
            // On a connection of its own, so that neither the window nor a poll waits for it.
            connect(&self.0.home)?.execute("VACUUM INTO ?", [name])?;
            let copy = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
            match copy.value::<String>("PRAGMA integrity_check(1)", [])? {
                ok if ok == "ok" => copy.value("SELECT count(*) FROM items", []),
                damage => Err(unreadable(damage)),
            }
        };
        copy().map_err(|error| match error.code {
            Code::Disk => {
                Error { message: error.message.replacen("The ledger", "The backup", 1), ..error }
            }
            _ => name_the_file(&self.0.home, error),
        })
    }
}
