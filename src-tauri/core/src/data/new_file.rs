//! A private file that appears whole or not at all.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Code, Error, Result};
use crate::home::{Home, disk_error};
use crate::view::Saved;

/// Dropped before [`Self::finish`], it leaves nothing behind.
pub struct NewFile {
    path: PathBuf,
    overwrite: bool,
    /// Beside `path`, so that a rename puts it in place.
    pub partial: NamedTempFile,
}

impl NewFile {
    pub fn new(home: &Home, given: &Path, overwrite: bool) -> Result<Self> {
        let refused = |cause: &str, hint: &str| {
            Err(Error::new(Code::BadRequest, format!("\"{}\" {cause}.", given.display()), hint))
        };
        let names_a_folder = given.to_string_lossy().ends_with(std::path::is_separator);
        if names_a_folder && !given.exists() {
            return refused("is a folder that does not exist", "Make it first.");
        }
        if given.file_name().is_none() || given.metadata().is_ok_and(|it| !it.is_file()) {
            return refused("is not the name of an ordinary file", "Name a file to write.");
        }
        let path = resolve(given).map_err(|error| disk_error(given, &error))?;
        if is_ours(home, &path) {
            return refused("is one of Slack Radar's own files", "Name another file.");
        }
        if path.exists() && !overwrite {
            return Err(exists(&path));
        }
        // SQLite would play that log into the new file.
        if Path::new(&format!("{}-wal", path.display())).exists() {
            return refused(
                "is a database in use, or has one's log beside it",
                "Name another file.",
            );
        }
        let partial = tempfile::Builder::new()
            .prefix(".slack-radar-")
            .suffix(".partial")
            .tempfile_in(path.parent().unwrap_or(&path))
            .map_err(|error| disk_error(&path, &error.kind().into()))?;
        Ok(Self { path, overwrite, partial })
    }

    pub fn failed(&self, error: &io::Error) -> Error {
        disk_error(&self.path, error)
    }

    pub fn finish(self, items: u32) -> Result<Saved> {
        let file = self.partial.as_file();
        let size = file.sync_all().and_then(|()| file.metadata());
        let bytes = size.map_err(|error| self.failed(&error))?.len();
        let Self { path, overwrite, partial } = self;
        let placed =
            if overwrite { partial.persist(&path) } else { partial.persist_noclobber(&path) };
        match placed.map_err(|failure| failure.error) {
            Ok(_) => Ok(Saved { path: path.display().to_string(), items, bytes }),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(exists(&path)),
            Err(error) => Err(disk_error(&path, &error)),
        }
    }
}

/// The file itself, whatever links lead to it.
fn resolve(given: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(given)?;
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.exists() => Ok(folder.canonicalize()?.join(name)),
        _ => path.canonicalize(),
    }
}

fn is_ours(home: &Home, path: &Path) -> bool {
    const LEDGER: [&str; 4] = ["ledger.db", "ledger.db-wal", "ledger.db-shm", "ledger.db-journal"];
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_own_name = LEDGER.contains(&&*name)
        || ["settings.vault", "ledger.damaged", "ledger.replaced", Home::CHANGED].contains(&&*name)
        || name.ends_with(".lock");
    let is_own = |name: &str| resolve(&home.join(name)).is_ok_and(|own| own == path);
    // The ledger may itself be a link to another disk.
    is_own(LEDGER[0])
        || (is_own_name && home.path().canonicalize().ok().as_deref() == path.parent())
}

fn exists(path: &Path) -> Error {
    Error::new(
        Code::BadRequest,
        format!("{} exists already.", path.display()),
        "Name another file, or add --force to replace it.",
    )
}
