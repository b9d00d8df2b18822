//! Where the files are.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use etcetera::{AppStrategy, AppStrategyArgs};

use crate::error::{Code, Error, Result};

/// The one folder that holds all of the app's files, private to the user.
#[derive(Debug, Clone)]
pub struct Home {
    path: PathBuf,
}

impl Home {
    /// `SLACK_RADAR_HOME`, else the platform's place for an app's data.
    pub fn locate() -> Result<Self> {
        if let Some(path) = std::env::var_os("SLACK_RADAR_HOME").filter(|path| !path.is_empty()) {
            return Self::at(path);
        }
        let app = AppStrategyArgs {
            top_level_domain: "app".into(),
            author: "slack-radar".into(),
            app_name: "slack-radar".into(),
        };
        let strategy = etcetera::app_strategy::choose_native_strategy(app).map_err(|_| {
            Error::new(Code::Disk, "This user has no home folder.", "Set SLACK_RADAR_HOME.")
        })?;
        Self::at(strategy.data_dir())
    }

    /// Uses this folder, creating it if need be.
    pub fn at(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let path = std::path::absolute(&path).map_err(|error| disk_error(&path, &error))?;
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&path).map_err(|error| disk_error(&path, &error))?;
        Ok(Self { path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// Opens a file here for reading and writing; a new one is the user's alone.
    pub fn open_private(&self, name: &str) -> Result<File> {
        let path = self.join(name);
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.read(true).write(true).create(true).truncate(false);
        options.open(&path).map_err(|error| disk_error(&path, &error))
    }

    /// Waits for the named lock, which lasts until the file is dropped or the process ends.
    pub fn lock(&self, name: &str) -> Result<File> {
        let file = self.open_private(name)?;
        file.lock().map_err(|error| disk_error(&self.join(name), &error))?;
        Ok(file)
    }

    /// The same, beside any others who share it.
    pub fn share_lock(&self, name: &str) -> Result<File> {
        let file = self.open_private(name)?;
        file.lock_shared().map_err(|error| disk_error(&self.join(name), &error))?;
        Ok(file)
    }

    /// Takes the named lock unless somebody holds it.
    pub fn try_lock(&self, name: &str) -> Result<Option<File>> {
        let file = self.open_private(name)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(std::fs::TryLockError::WouldBlock) => Ok(None),
            Err(std::fs::TryLockError::Error(error)) => Err(disk_error(&self.join(name), &error)),
        }
    }

    /// Tells every process on this home that the ledger or the settings changed.
    pub fn announce_change(&self) {
        // Best effort: a listener that misses it looks again at its next tick.
        if let Ok(mut file) = self.open_private(Self::CHANGED) {
            let _ = file.write_all(b"\n");
        }
    }

    /// The file that [`Self::announce_change`] writes to.
    pub const CHANGED: &str = "changed";
}

/// Makes the names in a folder outlast a power cut. Windows has no call for it.
pub(crate) fn sync_folder(folder: &Path) -> std::io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

pub fn disk_error(path: &Path, error: &std::io::Error) -> Error {
    Error::new(
        Code::Disk,
        format!("Cannot use {}: {error}.", path.display()),
        "Check that the path is right, that it is yours to use and that the disk has room.",
    )
}
