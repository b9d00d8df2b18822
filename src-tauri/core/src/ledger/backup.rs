//! Copies of the ledger: at the owner's word, before an upgrade, and back into its place.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};

use super::failure::{about, explain, unreadable};
use super::opening::{
    IN_USE_LOCK, OPENING_LOCK, file, format_of, listed, new_beside, put_in_place,
    remove_partial_copies,
};
use super::sessions::grant;
use super::sql::Queries;
use super::{Ledger, connect, damage, digests};
use crate::error::{Code, Error, Result};
use crate::home::{Home, disk_error};
use crate::view::Restored;

const FOLDER: &str = "backups";
const UPGRADES_KEPT: usize = 2;

impl Ledger {
    /// Fills this empty file with one state of the ledger, checks it, and counts its items.
    pub fn copy_into(&self, path: &Path) -> Result<u32> {
        // On a connection of its own, so that neither the window nor a poll waits for it.
        connect(&self.0.home).and_then(|db| copy(&db, path)).map_err(|error| match error.code {
            Code::Disk => about("The backup", error),
            _ => explain(&self.0.home, error),
        })
    }

    /// The backups from before upgrades, and the ledgers that were set aside.
    pub fn copies(&self) -> Vec<PathBuf> {
        [of_upgrades(&self.0.home), listed(&damage::shelf(&self.0.home))].concat()
    }

    /// Nothing moves until the backup has been copied and found sound.
    pub fn restore(home: &Home, backup: &Path) -> Result<Restored> {
        let _opening = home.lock(OPENING_LOCK)?;
        let Some(_alone) = home.try_lock(IN_USE_LOCK)? else {
            let hint = "Quit the app and any `slack-radar run` or `mcp`, then try again.";
            return Err(Error::new(Code::Busy, "The ledger is in use.", hint));
        };
        if !backup.metadata().map_err(|error| disk_error(backup, &error))?.is_file() {
            let cause = format!("{} is not a file.", backup.display());
            return Err(Error::new(
                Code::BadArchive,
                cause,
                "Name the backup itself, such as ledger.db.",
            ));
        }
        let file = file(home);
        file.parent().into_iter().for_each(remove_partial_copies);
        let new = new_beside(&file)?;
        let items = take_in(backup, new.path()).map_err(|error| match error.code {
            Code::Disk => error,
            _ => Error {
                code: Code::BadArchive,
                hint: "Choose another backup. Nothing was changed.".into(),
                ..about(&format!("The backup {}", backup.display()), error)
            },
        })?;
        let set_aside = damage::set_aside(home)?.map(|folder| folder.display().to_string());
        put_in_place(new, &file)?;
        damage::clear(home)?;
        damage::accept(home)?;
        Ok(Restored { items, set_aside })
    }
}

fn take_in(backup: &Path, path: &Path) -> Result<u32> {
    let source = Connection::open_with_flags(backup, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    if format_of(&source)? == 0 {
        return Err(unreadable("it is empty"));
    }
    let items = copy(&source, path)?;
    // These begin anew, or a digest or one of Auto's sessions since the backup would be due again.
    let sql = "DELETE FROM facts WHERE name IN (?, ?, ?)";
    let restored = Connection::open(path)?;
    restored.change(sql, [digests::ANCHOR, grant::AUTO, grant::GRANT])?;
    super::grants::end_restored(&restored)?;
    Ok(items)
}

/// One for each format, so that an upgrade which keeps failing pushes no other out.
pub(super) fn before_upgrade(home: &Home, db: &Connection, format: u32) -> Result<()> {
    let keep = || {
        let folder = Home::at(home.join(FOLDER))?;
        remove_partial_copies(folder.path());
        let path = folder.join(&format!("format-{format}.db"));
        let new = new_beside(&path)?;
        copy(db, new.path())?;
        put_in_place(new, &path)
    };
    keep().map_err(|error| match error.code {
        Code::Disk => Error {
            message: format!(
                "The ledger was not upgraded, since no backup of it could be made. {}",
                about("The backup", error.clone()).message
            ),
            ..error
        },
        _ => error,
    })?;
    for old in of_upgrades(home).iter().rev().skip(UPGRADES_KEPT) {
        // One that stays is named by each purge, like the others.
        let _ = fs::remove_file(old);
    }
    Ok(())
}

/// Oldest first. The owner's own files in that folder are not among them.
pub(super) fn of_upgrades(home: &Home) -> Vec<PathBuf> {
    let format = |path: &Path| -> Option<u32> {
        path.file_name()?.to_str()?.strip_prefix("format-")?.strip_suffix(".db")?.parse().ok()
    };
    let mut backups = listed(&home.join(FOLDER));
    backups.retain(|path| format(path).is_some());
    backups.sort_by_key(|path| path.metadata().and_then(|it| it.modified()).ok());
    backups
}

/// Through SQLite, so that what is still in the log is copied too.
fn copy(db: &Connection, path: &Path) -> Result<u32> {
    let name = path.to_str().ok_or_else(|| {
        Error::new(Code::BadRequest, "The backup's path is not Unicode.", "Give another.")
    })?;
    db.execute("VACUUM INTO ?", [name])?;
    let copy = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    damage::verify(&copy)?;
    copy.value("SELECT count(*) FROM items", [])
}
