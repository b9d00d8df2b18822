//! With a passphrase. `tests/app` covers the keychain, on a real one.

use super::*;

fn scratch() -> (tempfile::TempDir, Home) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path().join("home")).unwrap();
    (folder, home)
}

fn vault(home: &Home, phrase: &str) -> Vault {
    Vault::new(home.clone(), KeySource::Passphrase(phrase.into()))
}

fn set(vault: &Vault, key: &str, typed: &str) -> Result<Settings> {
    vault.update(|settings| settings.set(key, typed))
}

#[test]
fn with_no_file_the_defaults_need_no_key_and_nothing_is_made() {
    let (_folder, home) = scratch();
    let settings = Vault::new(home.clone(), KeySource::Keychain).read().unwrap();
    assert_eq!(settings.list(), Settings::default().list());
    vault(&home, "a").probe().unwrap();
    assert_eq!(std::fs::read_dir(home.path()).unwrap().count(), 0);
}

#[test]
fn a_change_is_sealed_announced_and_seen_by_a_vault_that_is_already_open() {
    let (_folder, home) = scratch();
    let (writer, reader) = (vault(&home, "a"), vault(&home, "a"));
    set(&writer, "slack_token", "xoxp-hush").unwrap();
    assert!(reader.read().unwrap().connection.has_source());
    set(&writer, "recheck_days", "9").unwrap();
    assert_eq!(reader.read().unwrap().recheck_days, 9);

    assert!(home.join(Home::CHANGED).exists());
    let file = std::fs::read(home.join(FILE)).unwrap();
    assert!(!String::from_utf8_lossy(&file).contains("hush"));
}

#[test]
fn a_refused_change_writes_nothing() {
    let (_folder, home) = scratch();
    let vault = vault(&home, "a");
    set(&vault, "recheck_days", "9").unwrap();
    let both = |settings: &mut Settings| {
        settings.set("recheck_days", "3")?;
        settings.set("paused", "perhaps")
    };
    assert_eq!(vault.update(both).unwrap_err().code, Code::BadSetting);
    assert_eq!(vault.read().unwrap().recheck_days, 9);
}

#[test]
fn a_file_that_does_not_open_says_why_and_is_never_overwritten() {
    let (_folder, home) = scratch();
    set(&vault(&home, "a"), "recheck_days", "9").unwrap();
    let good = std::fs::read(home.join(FILE)).unwrap();
    let flipped = |index: usize| {
        let mut file = good.clone();
        file[index] ^= 2;
        file
    };
    let by_keychain = Key::from_keychain([7; 32]).seal(b"{}").unwrap();
    for (file, vault, cause) in [
        (good.clone(), vault(&home, "b"), "another SLACK_RADAR_VAULT_KEY"),
        (good.clone(), Vault::new(home.clone(), KeySource::Keychain), "is not set"),
        (by_keychain, vault(&home, "a"), "the keychain's key"),
        (flipped(8), vault(&home, "a"), "newer"),
        (flipped(good.len() - 1), vault(&home, "a"), "damaged"),
        (good[..30].to_vec(), vault(&home, "a"), "damaged"),
        (Vec::new(), vault(&home, "a"), "damaged"),
    ] {
        std::fs::write(home.join(FILE), &file).unwrap();
        let error = set(&vault, "paused", "yes").unwrap_err();
        assert_eq!(error.code, Code::VaultUnreadable);
        assert!(error.message.contains(cause), "{error}");
        assert_eq!(vault.probe(), Err(error));
        assert_eq!(std::fs::read(home.join(FILE)).unwrap(), file);
    }
}

#[test]
fn first_writes_at_once_all_land_under_one_key() {
    let (_folder, home) = scratch();
    std::thread::scope(|scope| {
        for key in ["backfill_hours", "recheck_days", "recheck_max_per_cycle"] {
            scope.spawn(|| set(&vault(&home, "a"), key, "3").unwrap());
        }
    });
    let settings = vault(&home, "a").read().unwrap();
    assert_eq!(
        [settings.backfill_hours, settings.recheck_days, settings.recheck_max_per_cycle],
        [3; 3]
    );
}
