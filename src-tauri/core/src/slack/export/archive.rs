//! The JSON files of a zip or a folder, by path. Nothing is unpacked to disk.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use icu_normalizer::ComposingNormalizerBorrowed;
use walkdir::WalkDir;
use zip::ZipArchive;
use zip::unstable::read::ZipIterable;

use super::{bad, list, unreadable};
use crate::error::{Error, Result};
use crate::slack::parse::Object;

const MAX_FILE_GB: u64 = 4;
const MAX_FILES: usize = 2_000_000;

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
        if path.is_dir() { Self::folder(path) } else { Self::zip(path) }
    }

    /// Every file of an export is one JSON list.
    pub fn each_entry(
        &mut self,
        entry: &Entry,
        take: &mut dyn FnMut(Object) -> Result<()>,
    ) -> Result<()> {
        if entry.size > MAX_FILE_GB << 30 {
            return Err(bad(
                format!(
                    "{} is larger than the {MAX_FILE_GB} GB that one file may have.",
                    entry.path
                ),
                "Split it into smaller files, or take it out of the export.",
            ));
        }
        let failed = |error: io::Error| unreadable(&entry.path, error);
        let zip = match self {
            Self::Zip(zip) => zip,
            Self::Folder(paths) => {
                let mut file = File::open(&paths[entry.index]).map_err(failed)?;
                return list::each_entry(&entry.path, &mut file, take);
            }
        };
        // The zip library checks a file's checksum and its declared size as it reaches them, so
        // one that is not read whole is unpacked once for that before any of it is believed.
        if entry.size > list::SMALL {
            let file = zip.by_index(entry.index).map_err(io::Error::from);
            file.and_then(|mut file| io::copy(&mut file, &mut io::sink())).map_err(failed)?;
        }
        let mut file = zip.by_index(entry.index).map_err(|error| failed(error.into()))?;
        list::each_entry(&entry.path, &mut file, take)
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
        // This reads the count alone, before memory is set aside for each file.
        let listing = ZipIterable::try_new(BufReader::new(&file), Default::default());
        if listing.map_err(broken)?.len() > MAX_FILES {
            return Err(too_many(path));
        }
        let zip = ZipArchive::new(BufReader::new(file)).map_err(broken)?;
        let (mut entries, mut holds_a_zip) = (Vec::new(), false);
        for index in 0..zip.len() {
            let file = zip.by_index_data(index).map_err(broken)?;
            // Slack writes UTF-8 names without the flag that says so; `name` tries UTF-8 anyway.
            let name = file.name().map_err(broken)?;
            holds_a_zip |= name.to_ascii_lowercase().ends_with(".zip");
            let Some(name) = wanted(&name) else { continue };
            if file.encrypted() {
                let message = format!("{} is protected by a password.", path.display());
                return Err(bad(message, "Unpack it, and choose the folder."));
            }
            entries.push(Entry { path: name, size: file.size(), index });
        }
        if entries.is_empty() && holds_a_zip {
            let message = format!("{} holds another zip, which is not opened.", path.display());
            return Err(bad(message, "Unpack it, and choose the zip that comes out."));
        }
        Ok((Self::Zip(zip), entries))
    }

    fn folder(root: &Path) -> Result<(Self, Vec<Entry>)> {
        let (mut paths, mut entries) = (Vec::new(), Vec::new());
        let walk = WalkDir::new(root).follow_links(true).min_depth(1);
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

fn too_many(path: &Path) -> Error {
    bad(
        format!("{} holds more than {MAX_FILES} files.", path.display()),
        "Choose the export's own folder, or export a shorter range of dates.",
    )
}
