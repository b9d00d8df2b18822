//! A damaged ledger is written no more, set aside whole, and told of until the owner answers.
//!
//! Both facts are files beside the ledger, which could not be trusted to hold them.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use rusqlite::Connection;
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;

use super::failure::{damaged, explain};
use super::opening::{beside, file, new_beside, put_in_place};
use super::sql::Queries;
use super::{Connections, FILE, Ledger, backup, lock};
use crate::error::{Code, Error, Result};
use crate::home::{Home, disk_error, sync_folder};
use crate::phrase::clipped;

/// Some process met damage. The next one to open the ledger alone reads it all, and decides.
const NOTED: &str = "ledger.damaged";
/// Names the folder that the ledger before this one went to.
const REPLACED: &str = "ledger.replaced";

impl Ledger {
    /// Why this ledger cannot be taken for the whole truth, if it cannot.
    pub fn fault(&self) -> Option<Error> {
        let home = &self.0.home;
        if let Err(error) = refuse_if_noted(home) {
            return Some(explain(home, error));
        }
        let folder = last_set_aside(home)?;
        let newest = backup::of_upgrades(home).pop();
        let newest = newest.map(|it| format!(" The last upgrade left one: {}.", it.display()));
        Some(Error::new(
            Code::LedgerSetAside,
            format!(
                "The ledger {FILE} was damaged, and is set aside in {folder}. The new one lacks \
                 your earlier items, marks and drafts."
            ),
            format!(
                "To put a backup back, quit Slack Radar and run `slack-radar restore FILE`.{} \
                 To go on without, run `slack-radar restore --none`.",
                newest.unwrap_or_default()
            ),
        ))
    }

    pub fn began_afresh(&self) -> bool {
        self.0.began_afresh
    }

    /// The owner knows that this ledger is not the one before it.
    pub fn accept(&self) -> Result<()> {
        accept(&self.0.home)
    }

    /// Reads every page, and fails if one is damaged.
    pub fn check(&self) -> Result<()> {
        self.read_at_length(|db| sound(db.value("PRAGMA quick_check(1)", [])?))
    }
}

impl Drop for Connections {
    fn drop(&mut self) {
        // The last to close would write the log into the damaged file, and delete it.
        if is_noted(&self.home) {
            for db in [&self.reader, &self.writer] {
                let _ = lock(db).set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
            }
        }
    }
}

/// Reads every page, and compares each index with its table.
pub(super) fn verify(db: &Connection) -> Result<()> {
    sound(db.value("PRAGMA integrity_check(1)", [])?)
}

fn sound(verdict: String) -> Result<()> {
    match verdict.lines().last().unwrap_or_default() {
        "ok" => Ok(()),
        damage => Err(damaged(clipped(damage, 200))),
    }
}

pub(super) fn note(home: &Home) {
    // Best effort: where it fails, the next read of that page finds the damage again.
    if !is_noted(home) && home.open_private(NOTED).is_ok() {
        tracing::error!("the ledger is damaged");
        home.announce_change();
    }
}

/// Its folder, until the owner has answered.
pub(super) fn last_set_aside(home: &Home) -> Option<String> {
    fs::read_to_string(home.join(REPLACED)).ok()
}

pub(super) fn is_noted(home: &Home) -> bool {
    home.join(NOTED).exists()
}

pub(super) fn refuse_if_noted(home: &Home) -> Result<()> {
    if is_noted(home) { Err(damaged("a part of it could not be read")) } else { Ok(()) }
}

pub(super) fn clear(home: &Home) -> Result<()> {
    remove(home, NOTED)
}

pub(super) fn accept(home: &Home) -> Result<()> {
    remove(home, REPLACED).inspect(|()| home.announce_change())
}

fn remove(home: &Home, name: &str) -> Result<()> {
    match fs::remove_file(home.join(name)) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(disk_error(&home.join(name), &error))
        }
        _ => Ok(()),
    }
}

/// Moves the ledger and its side files to a new folder, if there are any. No process has them open.
pub(super) fn set_aside(home: &Home) -> Result<Option<PathBuf>> {
    let (file, shelf) = (file(home), shelf(home));
    let mut suffixes = vec!["", "-wal", "-shm", "-journal"];
    suffixes.retain(|suffix| beside(&file, suffix).exists());
    if suffixes.is_empty() {
        return Ok(None);
    }
    let mut folder = shelf.join(chrono::Local::now().format("%F-%H%M%S").to_string());
    while folder.exists() {
        folder = beside(&folder, "+");
    }
    // A crash between the moves left the log behind, and it belongs with its ledger.
    let is_begun = |it: &PathBuf| !file.exists() && !beside(&it.join(FILE), "-wal").exists();
    let folder =
        Home::at(last_set_aside(home).map(PathBuf::from).filter(is_begun).unwrap_or(folder))?;
    // First, so that no crash leaves a new ledger that nothing tells of.
    let (note, name) = (home.join(REPLACED), folder.path().to_string_lossy());
    let mut new = new_beside(&note)?;
    new.write_all(name.as_bytes()).map_err(|error| disk_error(&note, &error))?;
    put_in_place(new, &note)?;
    for suffix in suffixes {
        let (from, to) = (beside(&file, suffix), beside(&folder.join(FILE), suffix));
        fs::rename(&from, to).map_err(|error| disk_error(&from, &error))?;
    }
    for changed in [folder.path(), &shelf] {
        sync_folder(changed).map_err(|error| disk_error(changed, &error))?;
    }
    tracing::warn!("the ledger was set aside");
    Ok(Some(folder.path().into()))
}

/// Holds a folder for each ledger that was set aside. It is on the ledger's own disk.
pub(super) fn shelf(home: &Home) -> PathBuf {
    file(home).with_file_name("set-aside")
}
