//! Archives through the binary: limits under a memory cap, and the original's ledger before a poll.

use std::fs;
use std::io::{Cursor, Write};
use std::time::Duration;

use radar_fakes::ts_ago;
use serde_json::json;
use zip::write::SimpleFileOptions;

use crate::harness::*;

const CHANNELS: (&str, &[u8]) = ("channels.json", br#"[{"id": "C0HELP", "name": "help"}]"#);
const DAY: &[u8] = br#"[{"ts": "1704100000.000100", "user": "U1", "text": "Why?"}]"#;

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn no_path_in_a_zip_is_written_to() {
    let app = App::new();
    fs::create_dir_all(app.path("a/b")).unwrap();
    fs::write(app.path("kept.json"), "mine").unwrap();
    let absolute = app.path("absolute.txt").display().to_string();
    let names = ["../../kept.json", "..\\..\\up.txt", &absolute, "help/../../../2024-01-02.json"];
    let mut files = vec![CHANNELS, ("help/2024-01-01.json", DAY), ("home/ledger.db", b"mine now")];
    files.extend(names.map(|name| (name, DAY)));
    fs::write(app.path("a/b/export.zip"), zipped(&files)).unwrap();

    let outside_home = || tree(&app.path("")).into_iter().filter(|it| !it.starts_with(app.home()));
    let before: std::collections::BTreeSet<_> = outside_home().collect();
    let mut import = app.command(BINARY);
    import.current_dir(app.path("a/b")).env("TMPDIR", app.path("a"));
    assert!(import.args(["import", "export.zip"]).output().unwrap().status.success());
    assert_eq!(before, outside_home().collect());
    assert_eq!(fs::read_to_string(app.path("kept.json")).unwrap(), "mine");
    let is_from_the_zip = |path: &std::path::PathBuf| fs::read(path).is_ok_and(|it| it == DAY);
    assert!(!tree(&app.home()).iter().any(is_from_the_zip));
    assert_eq!(app.lines(&["items"]).len(), 1);
}

#[test]
fn a_poll_completes_the_originals_items_and_none_of_that_is_news() {
    let Connected { app, slack, .. } = connect(Via::Token);
    let ago = |minutes: u64| ts_ago(Duration::from_secs(minutes * 60));
    let start = "A note on the release.";
    let whole = format!("{start} Production is down, all requests fail with 500, data is lost.");
    let [done, judged] = [300, 290].map(|minutes| slack.post_at(HELP, &ago(minutes), ANA, &whole));
    let again = "It is broken again: the upload fails with error 500";
    for parent in [&done, &judged] {
        slack.reply_at(HELP, parent, &ago(200), BEN, again);
    }
    let kept = slack.reply_at(HELP, &done, &ago(150), BEN, again);
    let checked: f64 = ago(100).parse().unwrap();
    let items = json!({
        key(&done): {
            "user": ANA, "text": start, "last_thread_check_at": checked, "handled_at": checked,
            "handled_how": "done", "replies": [{"ts": kept, "user": BEN, "text": &again[..12]}],
        },
        key(&judged): {
            "user": ANA, "text": start, "last_thread_check_at": checked, "updated_at": checked,
            "status": "resolved", "category": "question", "priority": "p3", "summary": "A note",
        },
    });
    let ledger = json!({"schema": 1, "channels": {HELP: {}}, "items": items});
    fs::write(app.path("ledger.json"), ledger.to_string()).unwrap();
    let said = app.ok(&["import", "ledger.json"]);
    assert!(said.contains("the original Slack Radar's ledger: 3 messages"), "{said}");
    assert!(said.contains("1 verdict, 0 drafts, 1 handled mark"), "{said}");

    let poll = app.json(&["poll"]);
    let moved = ["new_items", "new_replies", "edited", "reopened"].map(|field| poll[field].clone());
    assert_eq!(moved, [0; 4]);
    assert_eq!(app.board(None), [""; 0]);
    app.ok(&["import", "ledger.json"]);
    let [first, second] = [&done, &judged].map(|ts| app.json(&["show", &key(ts)]));
    assert_eq!(column(list(&first["replies"]), "text"), [again; 2]);
    assert_eq!([&first["text"], &first["handled"]], [&whole, "done"]);
    let shown = ["text", "summary", "priority", "status"].map(|field| text(&second[field]));
    assert_eq!(shown, [&whole, "A note", "p3", "resolved"]);

    slack.reply(HELP, &done, ANA, again);
    assert_eq!(app.json(&["poll"])["reopened"], 1);
}

/// Elsewhere, the limit on a process's data does not cover what it maps.
#[cfg(target_os = "linux")]
mod capped {
    use super::*;

    const CAP_MB: usize = 128;

    /// Gives the exit status and all that was printed. Running out of memory ends it by a signal.
    fn import(app: &App, name: &str) -> (Option<i32>, String) {
        let script = format!(r#"ulimit -d {} && exec "$0" import "$1""#, CAP_MB * 1024);
        let mut command = app.command("/bin/sh");
        // Each thread's stack counts against the cap, and there is one for each core.
        command.env("TOKIO_WORKER_THREADS", "2");
        let ran = command.args(["-c", &script, BINARY, name]).output().unwrap();
        (ran.status.code(), String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap())
    }

    /// Sets the unpacked size that the zip's directory states for each day.
    fn declaring(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
        for at in 0..zip.len() - 51 {
            if zip[at..].starts_with(b"PK\x01\x02") && zip[at + 46..].starts_with(b"help/") {
                zip[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
            }
        }
        zip
    }

    /// Makes the zip's last record count this many files.
    fn counting(mut zip: Vec<u8>, files: u16) -> Vec<u8> {
        let end = zip.len() - 22;
        zip[end + 8..end + 12].copy_from_slice(&[files.to_le_bytes(); 2].concat());
        zip
    }

    fn sparse(app: &App, name: &str, start: &[u8], size: u64) {
        fs::create_dir_all(app.path(name).parent().unwrap()).unwrap();
        let mut file = fs::File::create(app.path(name)).unwrap();
        file.write_all(start).and_then(|()| file.set_len(size)).unwrap();
    }

    #[test]
    fn archives_past_the_limits_are_refused() {
        let app = App::new();
        let day = |bytes: &[u8]| zipped(&[CHANNELS, ("help/2024-01-01.json", bytes)]);
        let names: Vec<_> = (1..10).map(|n| format!("help/2024-01-0{n}.json")).collect();
        let days: Vec<_> = names.iter().map(|name| (&**name, DAY)).chain([CHANNELS]).collect();
        let deep = format!("{}channels.json", "a/".repeat(2000));
        let endless = [&b"[{\"text\": \""[..], &vec![b'a'; (CAP_MB + 8) << 20]].concat();
        let endless = day(&endless);
        for (name, zip) in [
            ("total.zip", declaring(zipped(&days), u32::MAX - 1)),
            ("longer.zip", declaring(endless.clone(), 100)),
            ("entry.zip", endless),
            ("brackets.zip", day(&vec![b'['; 17 << 20])),
            ("count.zip", counting(day(DAY), 60_000)),
            ("deep.zip", zipped(&[(&deep, CHANNELS.1)])),
            ("nested.zip", zipped(&[("inner.zip", &day(DAY))])),
        ] {
            fs::write(app.path(name), zip).unwrap();
        }
        sparse(&app, "folder/channels.json", CHANNELS.1, CHANNELS.1.len() as u64);
        sparse(&app, "folder/help/2024-01-01.json", b"[", 5 << 30);
        sparse(&app, "ledger.json", b"{", 1 << 30);

        for (name, cause) in [
            ("total.zip", "more than 32 GB"),
            ("folder", "the 4 GB that one file may have"),
            ("longer.zip", "larger than its declared"),
            ("entry.zip", "the 16 MB that one may have"),
            ("brackets.zip", "the 16 MB that one may have"),
            ("count.zip", "damaged"),
            ("deep.zip", "more than 8 folders deep"),
            ("nested.zip", "holds another zip"),
            ("ledger.json", "the 128 MB"),
        ] {
            let (status, said) = import(&app, name);
            assert!(status == Some(1) && said.contains(cause), "{name}: {status:?} {said}");
        }
        assert_eq!(app.lines(&["items"]).len(), 0);
    }

    #[test]
    fn a_day_larger_than_the_memory_is_read() {
        let (app, filler) = (App::new(), "a".repeat(1 << 20));
        let message =
            |n| format!(r#"{{"ts": "17041{n:05}.000100", "text": "Why?", "x": "{filler}"}}"#);
        let day = format!("[{}]", (0..CAP_MB + 2).map(message).collect::<Vec<_>>().join(","));
        app.export(&[""; 0]);
        fs::write(app.path("export/help/2025-01-06.json"), day).unwrap();
        let (status, said) = import(&app, "export");
        assert!(status == Some(0) && said.contains("130 stored"), "{status:?} {said}");
    }
}
