//! The one entry that Slack Radar keeps in the OS keychain. It serves every home of this user.

use std::fmt::Display;
use std::fs::File;

#[cfg(target_os = "macos")]
use apple_native_keyring_store::keychain::Store;
use keyring_core::api::CredentialStoreApi;
use keyring_core::{Entry, Error as KeyringError};
#[cfg(windows)]
use windows_native_keyring_store::Store;
#[cfg(target_os = "linux")]
use zbus_secret_service_keyring_store::Store;

use super::seal::{Key, random};
use crate::error::{Code, Error, Result};

const SERVICE: &str = "slack-radar";
/// A development build never touches the installed app's key.
const USER: &str = if cfg!(debug_assertions) { "vault-key-debug" } else { "vault-key" };

/// The key, or none if the keychain is open and certainly does not hold one.
pub(super) fn find() -> Result<Option<Key>> {
    find_in(&entry()?)
}

pub(super) fn find_or_make() -> Result<Key> {
    // Processes on different homes share the entry, and must not both find it missing.
    let _turn = user_wide_lock();
    let entry = entry()?;
    if let Some(key) = find_in(&entry)? {
        return Ok(key);
    }
    // As text, because KWallet stores nothing else.
    entry.set_secret(hex::encode(random::<32>()?).as_bytes()).map_err(refusal)?;
    // Nothing is sealed with a key until the keychain has shown that it keeps it.
    find_in(&entry)?.ok_or_else(|| absent("it did not keep the key"))
}

/// Connects anew each time, so that a keychain which starts after the app is found on a retry.
fn entry() -> Result<Entry> {
    Store::new().map_err(absent)?.build(SERVICE, USER, None).map_err(refusal)
}

fn find_in(entry: &Entry) -> Result<Option<Key>> {
    let secret = match entry.get_secret() {
        // A Secret Service with no keyring says the same, as may one whose keyring is locked.
        #[cfg(target_os = "linux")]
        Err(KeyringError::NoEntry) => unlock_default_keyring().map(|()| entry.get_secret())?,
        found => found,
    };
    match secret {
        Ok(text) => match hex::FromHex::from_hex(text) {
            Ok(bytes) => Ok(Some(Key::from_keychain(bytes))),
            Err(_) => Err(not_our_key("does not hold a key")),
        },
        Err(KeyringError::NoEntry) => Ok(None),
        Err(error) => Err(refusal(error)),
    }
}

#[cfg(target_os = "linux")]
fn unlock_default_keyring() -> Result<()> {
    use secret_service::EncryptionType;
    use secret_service::blocking::SecretService;

    let service = SecretService::connect(EncryptionType::Dh).map_err(absent)?;
    let keyring =
        service.get_default_collection().map_err(|_| absent("it has no default keyring"))?;
    if keyring.is_locked().map_err(absent)? {
        keyring.unlock().map_err(locked)?;
    }
    Ok(())
}

/// Best effort: some network file systems lock no folder.
fn user_wide_lock() -> Option<File> {
    // Locking the user's folder itself leaves no file outside SLACK_RADAR_HOME.
    #[cfg(unix)]
    let file = File::open(std::env::home_dir()?).ok()?;
    #[cfg(windows)]
    let file = File::create(std::env::temp_dir().join("slack-radar-key.lock")).ok()?;
    file.lock().ok()?;
    Some(file)
}

fn refusal(error: KeyringError) -> Error {
    match error {
        KeyringError::NoStorageAccess(cause) => locked(cause),
        // macOS reports a cancelled prompt, and one that it cannot show, as plain failures.
        KeyringError::PlatformFailure(cause) if cfg!(target_os = "macos") => locked(cause),
        KeyringError::Ambiguous(_) => not_our_key("is there more than once"),
        other => absent(other),
    }
}

fn locked(cause: impl Display) -> Error {
    Error::new(
        Code::KeychainLocked,
        format!("The keychain is locked ({cause})."),
        "Unlock it, then try again.",
    )
}

fn absent(cause: impl Display) -> Error {
    Error::new(
        Code::KeychainAbsent,
        format!("There is no keychain to hold the key to the settings ({cause})."),
        "Install and unlock one, such as GNOME Keyring or KWallet, then try again. \
         On a server, set SLACK_RADAR_VAULT_KEY to a passphrase instead.",
    )
}

fn not_our_key(cause: &str) -> Error {
    Error::new(
        Code::VaultUnreadable,
        format!("The keychain's entry {USER} of {SERVICE} {cause}."),
        "Mend or delete that entry in the keychain's own app, then try again.",
    )
}
