//! Opens the ledger: makes it, upgrades it, or refuses it. Only its first pages are read.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rusqlite::Connection;
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite_migration::Migrations;
use tempfile::NamedTempFile;

use super::failure::{damaged, explain, unreadable};
use super::sql::Queries;
use super::{Connections, FILE, Ledger, MIGRATIONS, backup, connect, damage};
use crate::error::{Code, Error, Result};
use crate::home::{Home, disk_error, sync_folder};

/// Held while the ledger is opened or replaced, so that one process does that at a time.
pub(super) const OPENING_LOCK: &str = "ledger.lock";
/// Shared by all that have the ledger open. Whoever gets it for itself may move the files.
pub(super) const IN_USE_LOCK: &str = "ledger-in-use.lock";
/// The format that this version writes.
pub const FORMAT: u32 = MIGRATIONS.len() as u32;
const PARTIAL: &str = ".ledger-partial-";
/// Every SQLite file is a whole number of these.
const SMALLEST_PAGE: u64 = 512;

impl Ledger {
    pub fn open(home: &Home) -> Result<Self> {
        let _opening = home.lock(OPENING_LOCK)?;
        let open = || -> Result<Connections> {
            let alone = home.try_lock(IN_USE_LOCK)?;
            let (format, began_afresh) = match examine(home, alone.is_some()) {
                Err(error) if error.code == Code::LedgerDamaged && alone.is_some() => {
                    damage::set_aside(home)?;
                    (examine(home, true)?, true)
                }
                format => (format?, false),
            };
            let mut writer = connect(home)?;
            if (1..FORMAT).contains(&format) {
                // The other process would go on writing in the old format.
                alone.as_ref().ok_or_else(used_by_an_older_version)?;
                backup::before_upgrade(home, &writer, format)?;
            }
            migrate(&mut writer)?;
            let reader = connect(home)?;
            reader.pragma_update(None, "query_only", true)?;
            alone.iter().try_for_each(File::unlock).map_err(|it| disk_error(home.path(), &it))?;
            Ok(Connections {
                reader: Mutex::new(reader),
                writer: Mutex::new(writer),
                home: home.clone(),
                began_afresh,
                _in_use: home.share_lock(IN_USE_LOCK)?,
            })
        };
        Ok(Self(Arc::new(open().map_err(|error| explain(home, error))?)))
    }
}

/// The file itself, since the owner may have put a link to another disk in its place.
pub(super) fn file(home: &Home) -> PathBuf {
    let path = home.join(FILE);
    path.read_link().map_or(path, |target| home.path().join(target))
}

pub(super) fn beside(file: &Path, suffix: &str) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Gives the ledger's format, and changes none that is there.
fn examine(home: &Home, is_alone: bool) -> Result<u32> {
    let file = file(home);
    // SQLite would take either of these for a new database, and delete the log.
    let bytes = match file.metadata() {
        Ok(found) if !found.is_file() => return Err(unreadable("it is no file")),
        Ok(found) if found.len() < SMALLEST_PAGE => return Err(damaged("it is cut short")),
        Ok(found) => found.len(),
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
            return Err(disk_error(&file, &error));
        }
        Err(_) if beside(&file, "-wal").metadata().is_ok_and(|log| log.len() > 0) => {
            return Err(damaged("only its log is left"));
        }
        // A link to a disk that is away must not begin an empty ledger.
        Err(_) if home.join(FILE).is_symlink() && damage::last_set_aside(home).is_none() => {
            return Err(unreadable(format!("it links to {}, which is not there", file.display())));
        }
        Err(_) => return create(&file).and_then(|()| damage::clear(home)).map(|()| 0),
    };
    let db = Connection::open(&file)?;
    // Or closing would write the log into a file that is about to be refused.
    db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.busy_timeout(Duration::from_secs(15))?;
    let format = format_of(&db)?;
    // Only a doubt is worth reading it all.
    if is_alone && (damage::is_noted(home) || !bytes.is_multiple_of(SMALLEST_PAGE)) {
        damage::verify(&db)?;
        damage::clear(home)?;
    }
    damage::refuse_if_noted(home)?;
    Ok(format)
}

/// 0 for a database with nothing in it.
pub(super) fn format_of(db: &Connection) -> Result<u32> {
    let format: i64 = db.value("PRAGMA user_version", [])?;
    if format > i64::from(FORMAT) {
        return Err(Error::new(
            Code::LedgerUnreadable,
            format!(
                "The ledger has format {format}, from a newer Slack Radar. This one reads up to \
                 format {FORMAT}."
            ),
            "Update Slack Radar, or restore a backup from before the upgrade. The file is untouched.",
        ));
    }
    let tables: Vec<String> = db.column("SELECT name FROM sqlite_schema", [])?;
    let is_ours = match format {
        1.. => tables.iter().any(|name| name == "coverage"),
        _ => format == 0 && tables.is_empty(),
    };
    if is_ours { Ok(format as u32) } else { Err(unreadable("it is another program's database")) }
}

/// It appears with its first page, so an empty file is always one that lost its contents.
fn create(file: &Path) -> Result<()> {
    let new = new_beside(file)?;
    let db = Connection::open(new.path())?;
    #[cfg(test)]
    super::tap::reach(super::tap::Moment::Opened, &db)?;
    db.pragma_update(None, "journal_mode", "WAL")?;
    drop(db);
    put_in_place(new, file)
}

/// The user's alone, which SQLite's own would not be. Its side files get the same mode.
pub(super) fn new_beside(file: &Path) -> Result<NamedTempFile> {
    let folder = file.parent().unwrap_or(file);
    NamedTempFile::with_prefix_in(PARTIAL, folder)
        .map_err(|error| disk_error(file, &error.kind().into()))
}

/// A kill in the middle of a copy leaves messages in a file that no purge knows of.
pub(super) fn remove_partial_copies(folder: &Path) {
    for path in listed(folder) {
        if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PARTIAL)) {
            let _ = std::fs::remove_file(path);
        }
    }
}

pub(super) fn listed(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(super) fn put_in_place(new: NamedTempFile, file: &Path) -> Result<()> {
    let put = || {
        new.as_file().sync_all()?;
        new.persist(file)?;
        sync_folder(file.parent().unwrap_or(file))
    };
    put().map_err(|error| disk_error(file, &error))
}

/// All steps are one transaction, so a failure leaves the format as it was.
fn migrate(db: &mut Connection) -> Result<()> {
    db.pragma_update(None, "journal_mode", "WAL")?;
    Migrations::from_slice(MIGRATIONS).to_latest(db).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        other => unreadable(other),
    })
}

fn used_by_an_older_version() -> Error {
    Error::new(
        Code::Busy,
        "The ledger has to be upgraded, and an older Slack Radar has it open.",
        "Quit the app and any `slack-radar run` or `mcp`, then try again.",
    )
}
