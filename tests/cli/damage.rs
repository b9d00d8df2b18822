//! A damaged ledger is kept whole, never passes for a quiet Slack, and leads to no second send.

use std::fs;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;

use serde_json::json;

use crate::harness::*;

const QUESTION: &str = "How do I rotate the signing certificate?";
const ANSWER: &str = "It is under Settings, see https://example.com/keys";

pub fn garble(app: &App) {
    fs::write(app.ledger(), b"not a database ".repeat(1000)).unwrap();
}

/// Spoils the first page of one table, which opening the ledger does not read.
pub fn spoil(app: &App, table: &str) {
    let db = app.sqlite();
    let sql =
        "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = ?";
    let start: u32 = db.query_row(sql, [table], |row| row.get(0)).unwrap();
    db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    drop(db);
    let mut file = fs::File::options().write(true).open(app.ledger()).unwrap();
    file.seek(SeekFrom::Start(start.into())).and_then(|_| file.write_all(&[0xff; 64])).unwrap();
}

fn set_aside(app: &App) -> Vec<PathBuf> {
    let mut files = tree(&app.home().join("set-aside"));
    files.retain(|path| path.ends_with("ledger.db"));
    files.sort();
    files
}

#[test]
fn each_kind_of_damage_is_set_aside_with_its_log_byte_for_byte() {
    type Harm = fn(&mut Vec<u8>);
    let harms: [Harm; 5] = [
        |file| *file = b"not a database ".repeat(1000),
        |file| file.clear(),
        |file| file.truncate(100),
        |file| file.truncate(8192),
        |file| file.truncate(file.len() - 50_000),
    ];
    let (app, mut kept) = (App::new(), Vec::new());
    for harm in harms {
        app.import(&[QUESTION]);
        app.sqlite().execute("UPDATE items SET draft = 'Only in the log'", []).unwrap();
        let log = fs::read(app.home().join("ledger.db-wal")).unwrap();
        let mut file = fs::read(app.ledger()).unwrap();
        harm(&mut file);
        fs::write(app.ledger(), &file).unwrap();

        let error = app.error(1, &["items"]);
        assert_eq!(error["code"], "ledger_set_aside", "{} bytes", file.len());
        assert!(text(&error["hint"]).contains("slack-radar restore"), "{error}");
        kept.push([file, log]);
        let read = |path: PathBuf| {
            [path.clone(), path.with_extension("db-wal")].map(|it| fs::read(it).unwrap())
        };
        assert!(set_aside(&app).into_iter().map(read).eq(kept.iter().cloned()));
    }
}

#[test]
fn a_new_ledger_never_looks_quiet_and_a_reply_is_not_sent_twice() {
    let Connected { app, slack, .. } = connect(Via::Token);
    slack.add_channel("C0LEGAL", "legal");
    app.set("no_model_channels", "C0LEGAL");
    let key = key(&slack.post(HELP, ANA, QUESTION));
    app.ok(&["poll"]);
    let send = ["send", &key, "--text", ANSWER];
    app.ok(&send);
    garble(&app);
    assert_eq!(app.error(1, &send)["code"], "ledger_set_aside");

    assert!(app.run(&["poll"]).exits(0).stderr.contains("set aside"));
    let needs = app.run(&["needs"]).exits(0);
    assert_eq!(json_lines(&needs.stdout)[0]["complete"], false);
    assert_eq!(needs.stderr.matches("was damaged").count(), 1, "{needs:?}");
    assert!(app.ok(&["status"]).starts_with("A damaged ledger was set aside"));
    assert!(app.ok(&["digest"]).contains("may be incomplete"));
    for args in [&send[..], &["mcp"]] {
        assert_eq!(app.error(1, args)["code"], "ledger_set_aside");
    }
    let withheld = app.sqlite().query_row("SELECT max(entry) FROM withheld", [], |row| row.get(0));
    assert_eq!(withheld, Ok("C0LEGAL".to_owned()));

    app.ok(&["restore", "--none"]);
    assert_eq!(app.json(&["status"])["complete"], true);
    assert!(text(&app.error(1, &send)["message"]).contains("already the last one"));
    assert_eq!((slack.posts().len(), set_aside(&app).len()), (1, 1));
}

#[cfg(unix)]
#[test]
fn damage_found_later_stops_all_writes_and_moves_nothing_that_is_open() {
    let app = App::new();
    let keys = app.import(&[QUESTION]);
    app.ok(&["snippets", "add", "thanks", "Thank you"]);
    app.ok(&["backup", "backup.db"]);
    spoil(&app, "snippets");
    let engine = app.start_engine();
    assert_eq!(app.lines(&["items"]).len(), 1, "opening does not read every page");

    for args in [&["snippets"][..], &["done", &keys[0]], &["items"]] {
        assert_eq!(app.error(1, args)["code"], "ledger_damaged");
    }
    assert_eq!(app.error(1, &["restore", "backup.db"])["code"], "busy");
    let damaged = fs::read(app.ledger()).unwrap();
    engine.signal("TERM");
    assert_eq!(set_aside(&app).len(), 0);

    assert_eq!(app.error(1, &["items"])["code"], "ledger_set_aside");
    assert!(fs::read(&set_aside(&app)[0]).unwrap() == damaged);
    app.ok(&["restore", "backup.db"]);
    assert_eq!(app.json(&["snippets"]), json!([{"name": "thanks", "text": "Thank you"}]));
    assert_eq!(app.json(&["status"])["state"], "not_connected");
    let copies = app.json(&["purge", "--channel", "help", "--yes"])["copies"].take();
    assert_eq!((list(&copies).len(), set_aside(&app).len()), (2, 2));
}

#[test]
fn a_false_alarm_costs_nothing() {
    let app = App::new();
    app.import(&[QUESTION]);
    fs::write(app.home().join("ledger.damaged"), "").unwrap();
    assert_eq!((app.lines(&["items"]).len(), set_aside(&app).len()), (1, 0));
    assert!(!app.home().join("ledger.damaged").exists());
}

#[test]
fn of_many_that_start_at_once_one_sets_it_aside() {
    let app = App::new();
    app.import(&[QUESTION]);
    garble(&app);
    let started: Vec<_> = (0..4).map(|_| app.start(&["items"])).collect();
    let ran: Vec<_> = started.into_iter().map(Running::finish).collect();
    assert!(ran.iter().all(|it| it.stderr.contains("set aside")), "{ran:?}");
    assert_eq!(ran.iter().filter(|it| it.status == Some(1)).count(), 1);
    assert_eq!(set_aside(&app).len(), 1);
}

#[test]
fn what_is_no_sound_backup_is_refused_and_nothing_moves() {
    let app = App::new();
    app.import(&[QUESTION]);
    app.ok(&["backup", "backup.db"]);
    let backup = fs::read(app.path("backup.db")).unwrap();
    let other = rusqlite::Connection::open(app.path("other.db")).unwrap();
    other.execute_batch("CREATE TABLE items (id); PRAGMA user_version = 3").unwrap();
    fs::write(app.path("half.db"), &backup[..backup.len() / 2]).unwrap();
    fs::write(app.path("empty.db"), "").unwrap();
    for name in ["other.db", "half.db", "empty.db", "export/users.json", "export", "nowhere.db"] {
        let error = app.error(1, &["restore", name]);
        assert!(text(&error["message"]).contains(name), "{error}");
    }
    assert_eq!((app.lines(&["items"]).len(), set_aside(&app).len()), (1, 0));
}

#[test]
fn a_restore_needs_the_settings_and_lets_auto_begin_anew() {
    let app = App::new();
    app.import(&[QUESTION]);
    app.set("no_model_channels", "C0LEGAL");
    app.sqlite().execute("INSERT OR REPLACE INTO facts VALUES ('auto_since', 'null')", []).unwrap();
    app.ok(&["backup", "backup.db"]);
    let vault = app.home().join("settings.vault");
    let sealed = fs::read(&vault).unwrap();
    fs::write(&vault, "garbage").unwrap();
    assert_ne!(app.run(&["restore", "backup.db"]).status, Some(0));
    assert_eq!(set_aside(&app).len(), 0);

    fs::write(&vault, sealed).unwrap();
    app.ok(&["restore", "backup.db"]);
    let sql = "SELECT count(*) FROM facts WHERE name = 'auto_since'";
    assert_eq!(app.sqlite().query_row(sql, [], |row| row.get(0)), Ok(0));
}

#[test]
fn a_log_that_a_crash_left_behind_joins_its_ledger() {
    let app = App::new();
    app.import(&[QUESTION]);
    let folder = app.home().join("set-aside/earlier");
    fs::create_dir_all(&folder).unwrap();
    fs::write(app.home().join("ledger.replaced"), folder.to_str().unwrap()).unwrap();
    fs::rename(app.ledger(), folder.join("ledger.db")).unwrap();
    fs::write(app.home().join("ledger.db-wal"), "the log").unwrap();
    assert_eq!(app.error(1, &["items"])["code"], "ledger_set_aside");
    assert_eq!(fs::read(folder.join("ledger.db-wal")).unwrap(), b"the log");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_ledger_that_is_away_begins_no_empty_one() {
    let app = App::new();
    app.import(&[QUESTION]);
    fs::remove_file(app.ledger()).unwrap();
    std::os::unix::fs::symlink(app.path("away.db"), app.ledger()).unwrap();
    assert!(text(&app.error(1, &["items"])["message"]).contains("away.db"));
    assert!(!app.path("away.db").exists());
}
