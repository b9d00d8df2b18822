//! Tells from its content what kind of archive a file or a folder is.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::slack::export::original::{self, Original};
use crate::slack::export::{CHOOSE, Export, bad, unreadable};
use crate::slack::slacrawl::Database;

/// A folder with more files than this at its top is no program's data folder.
const FILES_LOOKED_AT: usize = 1000;

pub enum Archive {
    /// A zip or a folder. Its reader will tell if it is none.
    Export,
    Slacrawl(Database),
    Original(Box<Original>),
}

enum Content {
    Readable(Archive),
    /// Known, and of no use as it is.
    Refused(Error),
    Unknown(Error),
}

/// With an export comes a better reason to give, should it turn out to be none.
pub fn archive(path: &Path) -> Result<(Archive, Option<Error>)> {
    let found = path.metadata().map_err(|error| match error.kind() {
        ErrorKind::NotFound => bad(format!("{} does not exist.", path.display()), CHOOSE),
        _ => unreadable(path.display(), error),
    })?;
    if found.is_dir() {
        return folder(path);
    }
    if !found.is_file() {
        return Err(bad(format!("{} is neither a file nor a folder.", path.display()), CHOOSE));
    }
    match file(path) {
        Content::Readable(archive) => Ok((archive, None)),
        Content::Refused(error) | Content::Unknown(error) => Err(error),
    }
}

fn folder(path: &Path) -> Result<(Archive, Option<Error>)> {
    if Export::starts_at(path) {
        return Ok((Archive::Export, None));
    }
    let inside = path.read_dir().map_err(|error| unreadable(path.display(), error))?;
    let inside = inside.flatten().take(FILES_LOOKED_AT).map(|entry| entry.path());
    let mut files: Vec<PathBuf> = inside.filter(|path| path.is_file()).collect();
    files.sort();
    let (mut found, mut refusal) = (None::<(Archive, &Path)>, None);
    for inside in &files {
        match (file(inside), &found) {
            (Content::Readable(Archive::Export), _) => {
                let message = format!("{} is a zip file inside this folder.", inside.display());
                refusal.get_or_insert(bad(message, "If that is the export, choose it."));
            }
            (Content::Readable(archive), None) => found = Some((archive, inside)),
            (Content::Readable(_), Some((_, first))) => {
                let both = format!("{} and {}", first.display(), inside.display());
                return Err(bad(format!("{both} are both archives."), "Choose one of the files."));
            }
            (Content::Refused(error), _) => refusal = Some(error),
            (Content::Unknown(_), _) => {}
        }
    }
    Ok(found.map_or((Archive::Export, refusal), |(archive, _)| (archive, None)))
}

fn file(path: &Path) -> Content {
    let name = path.display();
    let unknown = |what: &str, hint| Content::Unknown(bad(format!("{name} {what}."), hint));
    // Closing a database or its side files behind SQLite's back would drop this process's locks
    // on them, so side files stay shut, and SQLite is asked first.
    if ["-wal", "-shm"].iter().any(|end| path.to_string_lossy().ends_with(end)) {
        return unknown("is a side file of a database", "Choose the database beside it.");
    }
    if path.metadata().is_ok_and(|file| file.len() == 0) {
        return unknown("is empty", CHOOSE);
    }
    let database = Database::at(path);
    match database.tables() {
        Ok(Some(tables)) => return of_tables(path, database, &tables),
        Ok(None) => {}
        Err(error) => return Content::Refused(bad(error.message, &error.hint)),
    }
    match File::open(path).map(original::first_sign) {
        Err(error) => Content::Unknown(unreadable(name, error)),
        Ok(Some(b'P')) if starts_like_a_zip(path) => Content::Readable(Archive::Export),
        Ok(Some(b'{')) => match original::read(path) {
            Ok(Some(original)) => Content::Readable(Archive::Original(Box::new(original))),
            Ok(None) => unknown("is JSON, but not the original Slack Radar's ledger", CHOOSE),
            Err(error) if path.ends_with("ledger.json") => Content::Refused(error),
            Err(error) => Content::Unknown(error),
        },
        Ok(Some(b'[')) => unknown(
            "is a JSON list, and at most one file of an export",
            "Choose the export's zip, or the folder that holds channels.json.",
        ),
        Ok(Some(0x1f)) => unknown("is packed with gzip", "Unpack it, and choose what comes out."),
        Ok(_) => unknown("is no archive that Slack Radar can read", CHOOSE),
    }
}

fn starts_like_a_zip(path: &Path) -> bool {
    let mut start = [0; 2];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"PK"
}

fn of_tables(path: &Path, database: Database, tables: &[String]) -> Content {
    let has = |names: &[&str]| names.iter().all(|name| tables.iter().any(|it| it == name));
    let refuse = |what: &str, hint| bad(format!("{} is {what}.", path.display()), hint);
    if has(Database::TABLES) {
        Content::Readable(Archive::Slacrawl(database))
    } else if has(&["session", "chunk", "message"]) {
        Content::Refused(refuse(
            "slackdump's own database",
            "Make an export of it with `slackdump convert -f export`, and import that.",
        ))
    } else if has(&["items", "coverage", "watches"]) {
        Content::Refused(refuse(
            "a Slack Radar ledger or a backup of one, which cannot be merged into another",
            "To restore it, quit Slack Radar and run `slack-radar restore` on it.",
        ))
    } else {
        Content::Unknown(refuse("a SQLite database, but not slacrawl's", CHOOSE))
    }
}
