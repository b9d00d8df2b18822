//! Settings, sealed in a file with one key that lives in the OS keychain.

mod keychain;
mod seal;
#[cfg(test)]
mod tests;

use std::io::{ErrorKind, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use secrecy::SecretString;

use self::seal::{Flaw, Key, Origin, Sealed};
use crate::error::{Code, Error, Result};
use crate::home::{Home, disk_error, sync_folder};
use crate::settings::Settings;

const FILE: &str = "settings.vault";
const LOCK: &str = "settings.lock";

/// Where the sealing key comes from.
#[derive(Debug, Clone)]
pub enum KeySource {
    Keychain,
    Passphrase(SecretString),
}

impl KeySource {
    /// `SLACK_RADAR_VAULT_KEY` if it is set, else the keychain.
    pub fn from_env() -> Self {
        match std::env::var_os("SLACK_RADAR_VAULT_KEY").filter(|phrase| !phrase.is_empty()) {
            Some(phrase) => Self::Passphrase(phrase.to_string_lossy().as_ref().into()),
            None => Self::Keychain,
        }
    }
}

/// Every call may block for as long as the keychain's prompt goes unanswered.
pub struct Vault {
    home: Home,
    source: KeySource,
    /// Held while the keychain is asked, so that callers at once share one prompt.
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    key: Option<Key>,
    /// The file as it was last seen, and what it held.
    opened: Option<(Vec<u8>, Settings)>,
}

impl Vault {
    pub fn new(home: Home, source: KeySource) -> Self {
        Self { home, source, memory: Mutex::default() }
    }

    /// The settings as they are on disk now; the defaults, with no key needed, if none are saved.
    pub fn read(&self) -> Result<Settings> {
        match self.file()? {
            Some(file) => self.open(&mut self.memory(), file),
            None => Ok(Settings::default()),
        }
    }

    /// Reads, changes and writes under a file lock. If `change` fails, nothing is written.
    pub fn update(&self, change: impl FnOnce(&mut Settings) -> Result<()>) -> Result<Settings> {
        let _lock = self.home.lock(LOCK)?;
        let mut settings = self.read()?;
        let before = settings.to_stored();
        change(&mut settings)?;
        let stored = settings.to_stored();
        if stored != before {
            let file = self.seal(&serde_json::Value::Object(stored).to_string())?;
            self.write(&file).map_err(|error| disk_error(&self.home.join(FILE), &error))?;
            self.home.announce_change();
        }
        Ok(settings)
    }

    /// Whether settings could be saved now. Creates nothing.
    pub fn probe(&self) -> Result<()> {
        self.read()?;
        let mut memory = self.memory();
        if memory.key.is_none() && matches!(self.source, KeySource::Keychain) {
            memory.key = keychain::find()?;
        }
        Ok(())
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn file(&self) -> Result<Option<Vec<u8>>> {
        let path = self.home.join(FILE);
        match std::fs::read(&path) {
            Ok(file) => Ok(Some(file)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(disk_error(&path, &error)),
        }
    }

    fn open(&self, memory: &mut Memory, file: Vec<u8>) -> Result<Settings> {
        if let Some((_, settings)) = memory.opened.as_ref().filter(|(seen, _)| *seen == file) {
            return Ok(settings.clone());
        }
        let sealed = Sealed::parse(&file).map_err(|flaw| self.unreadable(flaw))?;
        let key = match memory.key.take().filter(|key| sealed.fits(key)) {
            Some(key) => key,
            None => self.key_for(&sealed)?,
        };
        let text = sealed.open(memory.key.insert(key)).map_err(|flaw| self.unreadable(flaw))?;
        let stored = serde_json::from_slice(&text).map_err(|_| self.unreadable(Flaw::Damaged))?;
        let settings = Settings::from_stored(stored);
        memory.opened = Some((file, settings.clone()));
        Ok(settings)
    }

    /// The key that opens an existing file. It never makes one.
    fn key_for(&self, sealed: &Sealed) -> Result<Key> {
        let key = match (&self.source, sealed.origin) {
            (KeySource::Keychain, Origin::Keychain) => {
                keychain::find()?.ok_or_else(|| self.unreadable(Flaw::KeyGone))?
            }
            (KeySource::Passphrase(phrase), Origin::Passphrase(salt)) => Key::derive(phrase, salt)?,
            (_, origin) => return Err(self.unreadable(Flaw::OtherKind(origin))),
        };
        if !sealed.fits(&key) {
            return Err(self.unreadable(Flaw::WrongKey(sealed.origin)));
        }
        Ok(key)
    }

    /// After a read that worked, there is either the file's own key in memory or no file.
    fn seal(&self, text: &str) -> Result<Vec<u8>> {
        let mut memory = self.memory();
        let key = match (memory.key.take(), &self.source) {
            (Some(key), _) => key,
            (None, KeySource::Keychain) => keychain::find_or_make()?,
            (None, KeySource::Passphrase(phrase)) => Key::derive(phrase, seal::random()?)?,
        };
        memory.key.insert(key).seal(text.as_bytes())
    }

    fn write(&self, file: &[u8]) -> std::io::Result<()> {
        // A temporary file is the user's alone from its first byte.
        let mut new = tempfile::NamedTempFile::with_prefix_in(FILE, self.home.path())?;
        new.write_all(file)?;
        new.as_file().sync_all()?;
        new.persist(self.home.join(FILE))?;
        sync_folder(self.home.path())
    }

    fn unreadable(&self, flaw: Flaw) -> Error {
        let (cause, remedy) = match flaw {
            Flaw::Damaged => ("are damaged", "Restore the file from a backup"),
            Flaw::Newer => ("were saved by a newer Slack Radar", "Update Slack Radar"),
            Flaw::KeyGone => (
                "were sealed with a key that is not in this keychain",
                "Sign in as the user who saved them, or restore that keychain",
            ),
            Flaw::WrongKey(Origin::Keychain) => (
                "were sealed with another key than the one in this keychain",
                "Use the machine and the build of Slack Radar that saved them",
            ),
            Flaw::WrongKey(Origin::Passphrase(_)) => (
                "were sealed with another SLACK_RADAR_VAULT_KEY",
                "Set it to the passphrase that they were saved with",
            ),
            Flaw::OtherKind(Origin::Keychain) => (
                "were sealed with the keychain's key, but SLACK_RADAR_VAULT_KEY is set",
                "Unset SLACK_RADAR_VAULT_KEY",
            ),
            Flaw::OtherKind(Origin::Passphrase(_)) => (
                "were sealed with a passphrase, but SLACK_RADAR_VAULT_KEY is not set",
                "Set SLACK_RADAR_VAULT_KEY to that passphrase",
            ),
        };
        Error::new(
            Code::VaultUnreadable,
            format!("The settings in {} {cause}.", self.home.join(FILE).display()),
            format!(
                "{remedy}. Or move the file away and enter the settings again; the ledger stays."
            ),
        )
    }
}
