//! An older ledger is backed up and then upgraded. A newer ledger or vault is left as it is.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::harness::*;

/// In their order, so that their number is today's format.
pub fn migrations() -> Vec<PathBuf> {
    let mut files = tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/migrations"));
    files.retain(|path| path.is_file());
    files.sort();
    files
}

/// Makes a ledger of an older format, whose one fact is still in its log.
pub fn older(app: &App, format: usize) {
    for side in ["db", "db-wal", "db-shm"] {
        let _ = fs::remove_file(app.ledger().with_extension(side));
    }
    let db = app.sqlite();
    db.pragma_update(None, "journal_mode", "WAL").unwrap();
    for path in &migrations()[..format] {
        db.execute_batch(&fs::read_to_string(path).unwrap()).unwrap();
    }
    db.execute_batch(&format!(
        "PRAGMA user_version = {format}; PRAGMA wal_checkpoint(TRUNCATE);
         INSERT INTO facts VALUES ('kept', '1')"
    ))
    .unwrap();
}

pub fn newer(app: &App) {
    app.sqlite().pragma_update(None, "user_version", migrations().len() as u32 + 1).unwrap();
}

/// The byte after the magic word is the format.
pub fn newer_vault(app: &App) {
    let path = app.home().join("settings.vault");
    let mut vault = fs::read(&path).unwrap();
    vault[8] += 1;
    fs::write(path, vault).unwrap();
}

/// Its format, provided that it has the fact.
fn format_of(path: &Path) -> usize {
    let sql = "SELECT user_version FROM pragma_user_version, facts WHERE name = 'kept'";
    let db = rusqlite::Connection::open(path).unwrap();
    db.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap() as usize
}

#[test]
fn each_older_format_is_backed_up_first_and_two_backups_are_kept() {
    let (app, today) = (App::new(), migrations().len());
    let backup = |format| app.home().join(format!("backups/format-{format}.db"));
    for format in 1..today {
        older(&app, format);
        app.ok(&["items"]);
        assert_eq!((format_of(&backup(format)), format_of(&app.ledger())), (format, today));
    }
    let mut kept = tree(&app.home().join("backups"));
    kept.sort();
    #[cfg(unix)]
    for path in &kept {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
    let newest = [backup(today - 2), backup(today - 1)];
    assert!(kept.len() == 3 && newest.iter().all(|it| kept.contains(it)), "{kept:?}");

    assert_eq!(app.json(&["purge", "--older-than", "1d"])["copies"], json!(newest));
    assert!(app.ok(&["purge", "--older-than", "1d", "--yes"]).contains("keep their text"));
    app.ok(&["restore", newest[0].to_str().unwrap()]);
    assert_eq!(format_of(&app.ledger()), today);
}

#[cfg(unix)]
#[test]
fn with_no_room_for_the_backup_nothing_is_upgraded() {
    let app = App::new();
    older(&app, 1);
    let ran = app.run_cramped(128, &["items"]).exits(1);
    assert!(ran.stderr.contains("was not upgraded"), "{ran:?}");
    assert_eq!((format_of(&app.ledger()), tree(&app.home().join("backups")).len()), (1, 1));
    app.ok(&["items"]);
}

#[test]
fn nothing_is_upgraded_under_a_process_that_has_it_open() {
    let app = App::new();
    older(&app, 1);
    let in_use = fs::File::create(app.home().join("ledger-in-use.lock")).unwrap();
    in_use.lock_shared().unwrap();
    assert_eq!(app.error(1, &["items"])["code"], "busy");
    assert_eq!(format_of(&app.ledger()), 1);
    in_use.unlock().unwrap();
    app.ok(&["items"]);
}

#[test]
fn a_newer_ledger_or_vault_is_refused_and_not_a_byte_changes() {
    type Make = fn(&App);
    for (make, names) in
        [(newer as Make, &["ledger.db", "ledger.db-wal"][..]), (newer_vault, &["settings.vault"])]
    {
        let app = App::new();
        app.set("recheck_days", "9");
        make(&app);
        let read =
            || names.iter().map(|it| fs::read(app.home().join(it)).unwrap()).collect::<Vec<_>>();
        let before = read();
        for args in [&["config", "set", "paused", "yes"][..], &["poll"]] {
            let error = app.error(1, args);
            assert!(text(&error["message"]).contains("newer Slack Radar"), "{error}");
            assert!(text(&error["hint"]).contains("Update"), "{error}");
        }
        assert!(read() == before && !app.home().join("set-aside").exists());
    }
}
