//! The JSON files of a zip or a folder, by path. Nothing is unpacked to disk.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use icu_normalizer::ComposingNormalizerBorrowed;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::{CHOOSE, bad};
use crate::error::{Error, Result};

/// Room for the `users.json` of some 200,000 people.
const MAX_FILE_MB: u64 = 512;
const MAX_FILES: usize = 2_000_000;
/// How deep in a folder files are looked for.
const MAX_DEPTH: usize = 8;

pub enum Archive {
    Zip(ZipArchive<BufReader<File>>),
    Folder(Vec<PathBuf>),
}

pub struct Entry {
    /// With `/` between its parts.
    pub path: String,
    /// Unpacked.
    pub size: u64,
    index: usize,
}

impl Archive {
    pub fn open(path: &Path) -> Result<(Self, Vec<Entry>)> {
        let found = path.metadata().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => bad(format!("{} does not exist.", path.display()), CHOOSE),
            _ => unreadable(path.display(), error),
        })?;
        if found.is_dir() {
            Self::folder(path)
        } else if found.is_file() {
            Self::zip(path)
        } else {
            Err(bad(format!("{} is neither a file nor a folder.", path.display()), CHOOSE))
        }
    }

    pub fn read(&mut self, entry: &Entry) -> Result<String> {
        if entry.size > MAX_FILE_MB << 20 {
            return Err(bad(
                format!(
                    "{} is larger than the {MAX_FILE_MB} MB that one file may have.",
                    entry.path
                ),
                "Split it into smaller files, or take it out of the export.",
            ));
        }
        let mut bytes = Vec::new();
        // A zip may hold more than it declares, and the limits rest on what it declares.
        let mut read = |file: &mut dyn Read| file.take(entry.size + 1).read_to_end(&mut bytes);
        match self {
            Self::Zip(zip) => {
                zip.by_index(entry.index).map_err(io::Error::from).and_then(|mut f| read(&mut f))
            }
            Self::Folder(paths) => File::open(&paths[entry.index]).and_then(|mut f| read(&mut f)),
        }
        .map_err(|error| unreadable(&entry.path, error))?;
        if bytes.len() as u64 > entry.size {
            return Err(unreadable(&entry.path, "it is longer than its listed size"));
        }
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(text.into_owned()),
            _ => Err(bad(
                format!("{} is not UTF-8 text.", entry.path),
                "Save it as UTF-8, or download the export again.",
            )),
        }
    }

    fn zip(path: &Path) -> Result<(Self, Vec<Entry>)> {
        let file = File::open(path).map_err(|error| unreadable(path.display(), error))?;
        let broken = |error| {
            bad(
                format!(
                    "{} is not a zip file, or is damaged or cut short ({error}).",
                    path.display()
                ),
                "Download the export again, and choose its zip or the folder that it unpacks to.",
            )
        };
        let zip = ZipArchive::new(BufReader::new(file)).map_err(broken)?;
        if zip.len() > MAX_FILES {
            return Err(too_many(path));
        }
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let file = zip.by_index_data(index).map_err(broken)?;
            // Slack writes UTF-8 names without the flag that says so; `name` tries UTF-8 anyway.
            let Some(name) = wanted(&file.name().map_err(broken)?) else { continue };
            if file.encrypted() {
                let message = format!("{} is protected by a password.", path.display());
                return Err(bad(message, "Unpack it, and choose the folder."));
            }
            entries.push(Entry { path: name, size: file.size(), index });
        }
        Ok((Self::Zip(zip), entries))
    }

    fn folder(root: &Path) -> Result<(Self, Vec<Entry>)> {
        let (mut paths, mut entries) = (Vec::new(), Vec::new());
        let walk = WalkDir::new(root).follow_links(true).min_depth(1).max_depth(MAX_DEPTH);
        let walk = walk.into_iter().filter_entry(|e| !is_junk(&e.file_name().to_string_lossy()));
        let failed = |error| unreadable(root.display(), error);
        for (seen, file) in walk.enumerate() {
            if seen >= MAX_FILES {
                return Err(too_many(root));
            }
            let file = file.map_err(failed)?;
            let inside = file.path().strip_prefix(root).unwrap_or(file.path());
            if let Some(path) = wanted(&inside.to_string_lossy())
                && file.file_type().is_file()
            {
                let size = file.metadata().map_err(failed)?.len();
                entries.push(Entry { path, size, index: paths.len() });
                paths.push(file.into_path());
            }
        }
        Ok((Self::Folder(paths), entries))
    }
}

/// The path of a JSON file, spelled the same whichever system packed it.
fn wanted(path: &str) -> Option<String> {
    let parts = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
    let parts: Vec<&str> = parts.collect();
    let is_json = parts.last()?.to_ascii_lowercase().ends_with(".json");
    // macOS takes accents apart in file names.
    let composed = || ComposingNormalizerBorrowed::new_nfc().normalize(&parts.join("/")).into();
    (is_json && !parts.iter().any(|part| is_junk(part))).then(composed)
}

/// Hidden files, what macOS adds to a zip, and the files that slackdump downloads.
fn is_junk(name: &str) -> bool {
    name.starts_with('.') || matches!(name, "__MACOSX" | "__uploads")
}

fn unreadable(what: impl Display, why: impl Display) -> Error {
    bad(
        format!("{what} cannot be read: {why}."),
        "Check that you may read it; if it is damaged, download the export again.",
    )
}

fn too_many(path: &Path) -> Error {
    bad(
        format!("{} holds more than {MAX_FILES} files.", path.display()),
        "Choose the export's own folder, or export a shorter range of dates.",
    )
}
