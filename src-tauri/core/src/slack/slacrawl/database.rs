//! Opens another program's SQLite file without changing it or its folder.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};
use url::Url;

use crate::error::{Code, Error, Result};

/// Each read opens the file anew, so none holds up slacrawl's checkpoints or outlives a swap.
#[derive(Debug, Clone)]
pub struct Database(PathBuf);

impl Database {
    /// Those that every version of slacrawl has.
    pub const TABLES: &[&str] =
        &["workspaces", "channels", "users", "messages", "message_mentions", "sync_state"];

    pub fn at(path: &Path) -> Self {
        Self(path.into())
    }

    /// In lower case. None if the file is no SQLite database.
    pub fn tables(&self) -> Result<Option<Vec<String>>> {
        match self.snapshot(tables)? {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => Ok(None),
            tables => tables.map(Some).map_err(|error| self.failed(error)),
        }
    }

    /// All queries inside see one state of a slacrawl database.
    pub(super) fn read<T>(&self, work: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let read = self.snapshot(|db| {
            let tables = tables(db)?;
            let is_slacrawls = Self::TABLES.iter().all(|name| tables.iter().any(|it| it == name));
            is_slacrawls.then(|| work(db)).transpose()
        })?;
        read.map_err(|error| self.failed(error))?
            .ok_or_else(|| self.failed("it is not a slacrawl database"))
    }

    fn snapshot<T>(
        &self,
        work: impl Fn(&Connection) -> rusqlite::Result<T>,
    ) -> Result<rusqlite::Result<T>> {
        let path = self.0.canonicalize().map_err(|error| self.failed(error))?;
        if !path.is_file() {
            return Err(self.failed("it is not a file"));
        }
        let read = |name: &Path| {
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            let mut db = Connection::open_with_flags(name, flags)?;
            db.busy_timeout(Duration::from_secs(5))?;
            db.pragma_update(None, "trusted_schema", false)?;
            db.transaction().and_then(|snapshot| work(&snapshot))
        };
        // Without a log beside it nobody has it open, and even a read-only connection would leave
        // one there. An immutable one takes no lock, so it counts only if the file kept still.
        let mut log = path.clone().into_os_string();
        log.push("-wal");
        let stamp = || path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let before = stamp();
        let url = Url::from_file_path(&path).ok().filter(|url| url.host().is_none());
        if let Some(url) = url.filter(|_| !Path::new(&log).exists()) {
            let result = read(format!("{url}?immutable=1").as_ref());
            if stamp() == before {
                return Ok(result);
            }
        }
        Ok(read(&path))
    }

    /// Never with a code of the ledger's, which would stop a whole poll.
    fn failed(&self, why: impl Display) -> Error {
        Error::new(
            Code::SourceFailed,
            format!("{} cannot be read: {why}.", self.0.display()),
            "Check the path and that you may read it. slacrawl keeps its database in \
             ~/.slacrawl/slacrawl.db, and `slacrawl sync` makes one.",
        )
    }
}

fn tables(db: &Connection) -> rusqlite::Result<Vec<String>> {
    let sql = "SELECT lower(name) FROM sqlite_schema WHERE type = 'table'";
    super::rows::all(db, sql, [], |row| row.get(0))
}
