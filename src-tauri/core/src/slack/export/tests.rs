use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::*;
use crate::message::Kind;

const CHANNELS: &str = r#"[{"id": "C1", "name": "help"}]"#;
const USERS: &str = r#"[{"id": "U1", "team_id": "T1", "name": "ana"},
    {"id": "U2", "team_id": "T1", "name": "bo"}, {"id": "U3", "team_id": "T9", "name": "guest"}]"#;
const MONDAY: &str = r#"[{"ts": "1704100000.000100", "user": "U1", "text": "café"}]"#;
const TUESDAY: &str = r#"[{"ts": "1704200000.000100", "user": "U2", "text": "two"}, {"id": "F1"}]"#;
const FILES: [(&str, &str); 4] = [
    ("help/2024-01-02.json", TUESDAY),
    ("help/2024-01-01.json", MONDAY),
    ("channels.json", CHANNELS),
    ("users.json", USERS),
];
const CLEAN: [&str; 2] = ["C1 café", "C1 two"];

fn zipped(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), stored).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn folder(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = root.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    root
}

fn open_zip(bytes: Vec<u8>) -> Result<Export> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&bytes).unwrap();
    Export::open(file.path())
}

/// Each message as `channel text`, and each failure as its sentence.
fn lines(mut export: Export) -> Vec<String> {
    let days = std::iter::from_fn(|| export.next_day());
    days.flat_map(|day| match day {
        Ok(day) => day.messages.iter().map(|m| format!("{} {}", day.channel, &*m.text)).collect(),
        Err(error) => vec![error.message],
    })
    .collect()
}

fn refusal(opened: Result<Export>) -> String {
    let error = opened.err().expect("it opened");
    assert_eq!(error.code, Code::BadArchive);
    error.message
}

fn replace(bytes: &mut [u8], old: &[u8], new: &[u8]) {
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(old) {
            bytes[at..at + new.len()].copy_from_slice(new);
        }
    }
}

#[test]
fn a_zip_and_a_folder_read_the_same_on_any_thread() {
    let root = folder(&FILES);
    for export in [Export::open(root.path()).unwrap(), open_zip(zipped(&FILES)).unwrap()] {
        assert_eq!(export.team_id.as_deref(), Some("T1"));
        assert_eq!((export.channels.len(), export.people.len(), export.day_count()), (1, 3, 2));
        assert_eq!(std::thread::spawn(|| lines(export)).join().unwrap(), CLEAN);
    }
}

#[test]
fn repacking_on_any_system_changes_nothing() {
    let renames: [fn(&str) -> String; 4] = [
        |name| format!("Acme export/inner/{name}"),
        |name| format!("Acme\\{}", name.replace('/', "\\")),
        |name| format!("./{name}"),
        |name| name.to_uppercase(),
    ];
    for rename in renames {
        let mut files = Vec::from(FILES.map(|(name, text)| (rename(name), text)));
        for junk in ["__MACOSX/channels.json", "help/._2024-01-01.json", "__uploads/F1/dms.json"] {
            files.push((rename(junk).replace("__UPLOADS", "__uploads"), "\0junk"));
        }
        assert_eq!(lines(open_zip(zipped(&files)).unwrap()), CLEAN, "{}", files[0].0);
    }
}

#[test]
fn files_saved_with_a_byte_order_mark_read_the_same() {
    let encodings: [fn(&str) -> Vec<u8>; 2] =
        [|text| text.into(), |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    for encode in encodings {
        let files = FILES.map(|(name, text)| (name, encode(&format!("\u{feff}{text}\r\n"))));
        assert_eq!(lines(open_zip(zipped(&files)).unwrap()), CLEAN);
    }
}

#[test]
fn a_non_latin_folder_finds_its_channel_unflagged_or_decomposed() {
    let list = ("channels.json", r#"[{"id": "C1", "name": "バグ"}]"#);
    let mut unflagged = zipped(&[list, ("QQQQQQ/2024-01-01.json", MONDAY)]);
    replace(&mut unflagged, b"QQQQQQ", "バグ".as_bytes());
    let decomposed = zipped(&[list, ("ハ\u{3099}ク\u{3099}/2024-01-01.json", MONDAY)]);
    for zip in [unflagged, decomposed] {
        assert_eq!(lines(open_zip(zip).unwrap()), ["C1 café"]);
    }
}

#[test]
fn an_unlisted_folder_gets_an_id_from_its_name_even_with_no_list() {
    let expected = format!("{} café", ChannelId::from_name("old"));
    for other in [("x/channels.json", CHANNELS), ("x/notes/todo.json", "{}")] {
        let export = open_zip(zipped(&[("x/old/2024-01-01.json", MONDAY), other])).unwrap();
        assert_eq!(&*export.channels.last().unwrap().name, "old");
        assert_eq!(lines(export), [expected.as_str()]);
    }
}

#[test]
fn private_conversations_and_grid_workspaces_are_read() {
    let export = open_zip(zipped(&[
        ("org_users.json", USERS),
        ("dms.json", r#"[{"id": "D1", "members": ["U1", "U2"]}]"#),
        ("groups.json", r#"[{"id": "G1", "name": "secret"}]"#),
        ("mpims.json", r#"[{"id": "G2", "name": "mpdm-ana--bo-1"}]"#),
        ("D1/2024-01-01.json", MONDAY),
        ("secret/2024-01-01.json", MONDAY),
        ("teams/acme/channels.json", CHANNELS),
        ("teams/acme/groups.json", "null"),
        ("teams/acme/help/2024-01-02.json", TUESDAY),
    ]))
    .unwrap();
    let channels: Vec<_> = export.channels.iter().map(|c| (&*c.name, c.kind.as_str())).collect();
    let group_dm = ("mpdm-ana--bo-1", "group_dm");
    assert_eq!(channels, [("ana, bo", "dm"), ("secret", "private"), group_dm, ("help", "public")]);
    assert_eq!(lines(export), ["D1 café", "G1 café", "C1 two"]);
}

#[test]
fn a_bad_day_is_named_and_the_days_after_it_follow() {
    for (bytes, cause) in [
        (&MONDAY.as_bytes()[..20], "is empty or cut short"),
        (b"<html>", "is not valid JSON"),
        (b"\"private words\"", "is not a JSON list"),
        (b"[\"caf\xe9\"]", "is not UTF-8"),
    ] {
        let mut files = FILES.map(|(name, text)| (name, text.as_bytes()));
        files[1].1 = bytes;
        let lines = lines(open_zip(zipped(&files)).unwrap());
        assert!(lines[0].starts_with(&format!("help/2024-01-01.json {cause}")), "{lines:?}");
        assert_eq!(lines[1..], ["C1 two"]);
    }
}

#[test]
fn damage_inside_a_zip_is_never_read_as_a_message() {
    let mut zip = zipped(&FILES);
    replace(&mut zip, b"\"two\"", b"\"owt\"");
    let lines = lines(open_zip(zip).unwrap());
    assert!(lines[1].starts_with("help/2024-01-02.json cannot be read"), "{lines:?}");
}

#[test]
fn what_is_no_export_is_refused_with_its_cause() {
    let root = folder(&FILES);
    let whole = zipped(&FILES);
    let zip = |files: &[(&str, &str)]| open_zip(zipped(files));
    for (opened, cause) in [
        (Export::open(&root.path().join("nothing.zip")), "does not exist"),
        (Export::open(&root.path().join("users.json")), "is not a zip file"),
        (Export::open(&root.path().join("help")), "one channel's days"),
        (open_zip(whole[..whole.len() / 2].into()), "cut short"),
        (zip(&[("photos/list.json", "[]")]), "is no Slack export"),
        (zip(&[("channels.json", "[]")]), "holds no Slack channel"),
        (zip(&[("channels.json", "[{"), FILES[0]]), "channels.json is empty or cut short"),
        (zip(&[("a/channels.json", CHANNELS), ("b/channels.json", CHANNELS)]), "more than one"),
    ] {
        let message = refusal(opened);
        assert!(message.contains(cause), "{message}");
    }
}

/// Sparse files make the sizes cost nothing.
#[cfg(unix)]
#[test]
fn sizes_past_the_limits_are_refused_unread() {
    let root = folder(&FILES);
    let day = fs::File::create(root.path().join("help/2024-01-01.json")).unwrap();
    day.set_len(513 << 20).unwrap();
    let lines = lines(Export::open(root.path()).unwrap());
    assert!(lines[0].contains("512 MB") && lines[1] == "C1 two", "{lines:?}");
    day.set_len(33 << 30).unwrap();
    assert!(refusal(Export::open(root.path())).contains("32 GB"));
}

fn shared(path: &str) -> Option<Export> {
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(path);
    if !path.exists() {
        eprintln!("skipped: {} is absent", path.display());
        return None;
    }
    Some(Export::open(&path).unwrap())
}

fn messages(export: &mut Export) -> (Vec<Message>, u32) {
    let days: Vec<Day> = std::iter::from_fn(|| export.next_day()).map(Result::unwrap).collect();
    let not_messages = days.iter().map(|day| day.not_messages).sum();
    (days.into_iter().flat_map(|day| day.messages).collect(), not_messages)
}

#[test]
fn a_real_export_gives_its_known_counts() {
    let Some(mut export) = shared("dev-export") else { return };
    let made_up = export.channels.iter().filter(|channel| channel.id.is_made_up()).count();
    assert_eq!((export.channels.len(), made_up, export.people.len()), (31, 13, 578));
    let (messages, not_messages) = messages(&mut export);
    let count = |fits: fn(&Message) -> bool| messages.iter().filter(|m| fits(m)).count();
    assert_eq!((messages.len(), not_messages), (7_806, 8));
    assert_eq!(count(|m| m.reply_to.is_some()), 3_328);
    assert_eq!(count(|m| m.kind == Kind::Event), 1_313);
    assert_eq!(count(|m| m.kind == Kind::Tombstone), 2);
    assert_eq!(count(|m| m.edited.is_some()), 586);
    assert_eq!(count(|m| !m.reactions.is_empty()), 1_641);
    assert_eq!(count(|m| m.kind == Kind::Post && m.text.is_empty() && m.files.is_empty()), 0);
}

#[test]
fn exports_of_other_tools_and_years_are_read_whole() {
    for (path, count) in [
        ("dev-extra-export", 346),
        ("format-samples/hyperledger-2017/export", 211),
        ("format-samples/slackdump/export", 16),
        ("format-samples/slack-export-viewer/testarchive.zip", 158),
    ] {
        let Some(mut export) = shared(path) else { continue };
        assert_eq!(messages(&mut export).0.len(), count, "{path}");
    }
}
