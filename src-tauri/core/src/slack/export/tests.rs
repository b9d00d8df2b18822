use std::fs;
use std::io::{Cursor, Write};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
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

fn open(path: &Path) -> Result<Export> {
    Export::open(path, |_| Ok(()))
}

fn open_zip(bytes: Vec<u8>) -> Result<Export> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&bytes).unwrap();
    open(file.path())
}

fn found(export: Export) -> Vec<Found> {
    let mut all = Vec::new();
    let read = export.read(|found| {
        all.push(found);
        Ok(())
    });
    read.unwrap();
    all
}

/// Each message as `channel text`, and each failure as its sentence.
fn lines(export: Export) -> Vec<String> {
    let line = |found| match found {
        Found::Message(channel, message) => Some(format!("{channel} {}", &*message.text)),
        Found::End(Err(error)) => Some(error.message),
        _ => None,
    };
    found(export).into_iter().filter_map(line).collect()
}

fn channels(export: &Export) -> Vec<&Channel> {
    export.workspaces.iter().flat_map(|workspace| &workspace.channels).collect()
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
    for export in [open(root.path()).unwrap(), open_zip(zipped(&FILES)).unwrap()] {
        assert_eq!(export.workspaces[0].identity.team_id.as_deref(), Some("T1"));
        assert_eq!((channels(&export).len(), export.day_count()), (1, 2));
        assert_eq!(export.kind, ArchiveKind::Export);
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
        assert_eq!(&*channels(&export).last().unwrap().name, "old");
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
    assert_eq!(export.kind, ArchiveKind::GridExport);
    let channels: Vec<_> =
        channels(&export).into_iter().map(|c| (&*c.name, c.kind.as_str())).collect();
    let group_dm = ("mpdm-ana--bo-1", "group_dm");
    assert_eq!(channels, [("ana, bo", "dm"), ("secret", "private"), group_dm, ("help", "public")]);
    assert_eq!(lines(export), ["D1 café", "G1 café", "C1 two"]);
}

#[test]
fn each_workspace_of_a_grid_has_its_own_team_even_with_no_list_at_the_top() {
    let export = open_zip(zipped(&[
        ("org/org_users.json", "[]"),
        ("org/teams/a/channels.json", CHANNELS),
        ("org/teams/a/users.json", USERS),
        ("org/teams/a/help/2024-01-01.json", MONDAY),
        ("org/teams/b/channels.json", r#"[{"id": "C2", "name": "help"}]"#),
        ("org/teams/b/users.json", r#"[{"id": "U7", "team_id": "T2"}]"#),
        ("org/teams/b/help/2024-01-02.json", TUESDAY),
    ]))
    .unwrap();
    let teams: Vec<_> = export.workspaces.iter().map(|it| it.identity.team_id.as_deref()).collect();
    assert_eq!(teams, [None, Some("T1"), Some("T2")]);
    assert_eq!(lines(export), ["C1 café", "C2 two"]);
}

#[test]
fn a_slackdump_export_is_told_by_its_channels_and_its_downloads_are_passed_over() {
    let export = open_zip(zipped(&[
        ("channels.json", r#"[{"id": "C1", "name": "help", "name_normalized": "help"}]"#),
        ("dms.json", "null"),
        ("help/2024-01-01.json", MONDAY),
        ("help/attachments/F1-2024-01-02.json", TUESDAY),
        ("__uploads/F2/2024-01-02.json", TUESDAY),
    ]))
    .unwrap();
    assert_eq!(export.kind, ArchiveKind::SlackdumpExport);
    assert_eq!(lines(export), ["C1 café"]);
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
        (zip(&[("export.zip", "PK")]), "holds another zip"),
        (zip(&[("1/2/3/4/5/6/7/8/9/channels.json", CHANNELS)]), "more than 8 folders deep"),
        (open(&root.path().join("users.json")), "is not a zip file"),
        (open(&root.path().join("help")), "one channel's days"),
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
    day.set_len(5 << 30).unwrap();
    let lines = lines(open(root.path()).unwrap());
    assert!(lines[0].contains("4 GB") && lines[1] == "C1 two", "{lines:?}");
    day.set_len(33 << 30).unwrap();
    assert!(refusal(open(root.path())).contains("32 GB"));
}

#[test]
fn an_export_as_deep_as_it_may_be_loses_no_day() {
    let files = FILES.map(|(name, text)| (format!("1/2/3/4/5/6/7/8/{name}"), text));
    assert_eq!(lines(open(folder(&files).path()).unwrap()), CLEAN);
}

fn shared(path: &str) -> Option<(Export, usize)> {
    let path = radar_fakes::shared_data(path)?;
    let mut people = 0;
    let export = Export::open(&path, |_| {
        people += 1;
        Ok(())
    });
    Some((export.unwrap(), people))
}

fn messages(export: Export) -> (Vec<Message>, u32) {
    let (mut messages, mut not_messages) = (Vec::new(), 0);
    for found in found(export) {
        match found {
            Found::Message(_, message) => messages.push(message),
            Found::End(read) => read.unwrap(),
            _ => not_messages += 1,
        }
    }
    (messages, not_messages)
}

#[test]
fn a_real_export_gives_its_known_counts() {
    let Some((export, people)) = shared("dev-export") else { return };
    let made_up = channels(&export).iter().filter(|channel| channel.id.is_made_up()).count();
    assert_eq!((channels(&export).len(), made_up, people), (31, 13, 578));
    let (messages, not_messages) = messages(export);
    let count = |fits: fn(&Message) -> bool| messages.iter().filter(|m| fits(m)).count();
    assert_eq!((messages.len(), not_messages), (7_806, 8));
    assert_eq!(count(|m| m.reply_to.is_some()), 3_328);
    assert_eq!(count(|m| m.kind == Kind::Event), 1_313);
    assert_eq!(count(|m| m.kind == Kind::Tombstone), 2);
    assert_eq!(count(|m| m.edited.is_some()), 586);
    assert_eq!(count(|m| !m.reactions.is_empty()), 1_641);
    assert_eq!(count(|m| m.kind == Kind::Post && m.text.is_empty() && m.files.is_empty()), 0);
}

/// The counts were taken from the files' JSON by other means.
#[test]
fn exports_of_other_tools_and_years_are_read_whole() {
    use ArchiveKind::{Export as Slack, SlackdumpExport as Dump};
    // Messages, replies, events, tombstones, edits.
    for (path, kind, counts) in [
        ("dev-extra-export", Dump, [346, 257, 2, 0, 56]),
        ("format-samples/hyperledger-2017/export", Slack, [211, 0, 34, 0, 12]),
        ("format-samples/slackdump/export", Dump, [16, 4, 1, 1, 1]),
        ("format-samples/slack-export-viewer/testarchive.zip", Slack, [158, 0, 11, 0, 1]),
    ] {
        let Some((export, _)) = shared(path) else { continue };
        assert_eq!(export.kind, kind, "{path}");
        let (messages, not_messages) = messages(export);
        let count = |fits: fn(&Message) -> bool| messages.iter().filter(|m| fits(m)).count();
        let read = [
            messages.len(),
            count(|m| m.reply_to.is_some()),
            count(|m| m.kind == Kind::Event),
            count(|m| m.kind == Kind::Tombstone),
            count(|m| m.edited.is_some()),
        ];
        assert_eq!((read, not_messages), (counts, 0), "{path}");
        let is_blank =
            |m: &Message| m.kind == Kind::Post && (m.text.is_empty() || m.user.is_empty());
        assert_eq!(count(is_blank), 0, "{path}");
    }
}

/// As an editor on any system may have saved it.
fn saved(json: &Value, style: usize) -> Vec<u8> {
    let pretty = format!("{json:#}");
    match style {
        0 => json.to_string().into(),
        1 => format!("\u{feff}{}\r\n", pretty.replace('\n', "\r\n")).into(),
        _ => format!("\u{feff}{pretty}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_message_comes_out_once_and_in_order_however_it_is_packed(
        days in prop::collection::vec(prop::collection::vec(r#"a[é字😀"\\\[\]{},\n ]{0,12}"#, 0..5), 1..5),
        name in "[aé質_-]{1,6}",
        outer in "([A-Zé ]{1,4}x/){0,3}",
        style in 0..3_usize,
    ) {
        let list = json!([{"id": "C1", "name": name}]);
        let mut files = vec![(format!("{outer}channels.json"), saved(&list, style))];
        for (day, texts) in days.iter().enumerate().rev() {
            let messages = texts.iter().map(|text| json!({"ts": "1704100000.000100", "text": text}));
            let path = format!("{outer}{name}/2024-01-0{}.json", day + 1);
            files.push((path, saved(&messages.collect(), style)));
        }
        let expected: Vec<_> = days.concat().iter().map(|text| format!("C1 {text}")).collect();
        prop_assert_eq!(lines(open_zip(zipped(&files)).unwrap()), expected);
    }

    #[test]
    fn a_damaged_zip_never_gives_a_text_that_was_not_in_it(
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let mut zip = zipped(&FILES);
        for (at, byte) in damage {
            *at.get_mut(&mut zip) = byte;
        }
        match open_zip(zip) {
            Err(error) => prop_assert_eq!(error.code, Code::BadArchive),
            Ok(export) => for found in found(export) {
                if let Found::Message(_, message) = found {
                    prop_assert!(["café", "two"].contains(&&*message.text));
                }
            },
        }
    }

    #[test]
    fn a_day_cut_anywhere_is_named_and_gives_only_whole_messages(cut in 0..TUESDAY.len()) {
        let files = [("channels.json", CHANNELS), ("help/2024-01-02.json", &TUESDAY[..cut])];
        let mut lines = lines(open_zip(zipped(&files)).unwrap());
        prop_assert!(lines.pop().unwrap().starts_with("help/2024-01-02.json is empty or cut short"));
        prop_assert_eq!(lines, Vec::from_iter(TUESDAY[..cut].contains('}').then_some("C1 two")));
    }
}
