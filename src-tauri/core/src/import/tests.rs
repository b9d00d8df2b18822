use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::home::Home;
use crate::item::{Action, Category, Handled, Judge, Priority, SendState, Status};
use crate::key::ItemKey;
use crate::view::{Detail, Filter, TakenOver};

const OUTAGE: &str = "Production is down, all requests fail with 500 and customers cannot log in";
const NEWS: &str = "It is broken again: the upload fails with error 500";

pub(super) struct Desk {
    pub ledger: Ledger,
    pub folder: TempDir,
}

impl Desk {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let ledger = Ledger::open(&Home::at(folder.path().join("home")).unwrap()).unwrap();
        Self { ledger, folder }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    fn import(&self, name: &str) -> Result<ImportReport> {
        let path = self.folder.path().join(name);
        let report = import(&self.ledger, &path, Time::now(), &Default::default(), drop)?;
        let skipped: u32 = report.skipped.iter().map(|skipped| skipped.count).sum();
        assert_eq!(report.stored + report.known + skipped, report.messages);
        Ok(report)
    }

    /// Imports an export of one day of `#help`.
    fn export(&self, day: Value) -> ImportReport {
        self.write("export/channels.json", r#"[{"id": "C1", "name": "help"}]"#);
        self.write("export/help/2024-01-01.json", day.to_string());
        self.import("export").unwrap()
    }

    /// Imports a ledger.json with these items of `#help`.
    fn original(&self, items: &[(u32, Value)]) -> ImportReport {
        let items: Value =
            items.iter().map(|(n, item)| (key(*n).to_string(), item.clone())).collect();
        let ledger = json!({"schema": 1, "channels": {"C1": {}}, "items": items});
        self.write("data/events.jsonl", "{\"at\": 1}\n{\"at\": 2}\n");
        self.write("data/crew.json", "{}");
        self.write("data/under any name", ledger.to_string());
        self.import("data").unwrap()
    }

    fn show(&self, n: u32) -> Detail {
        self.ledger.detail(&key(n)).unwrap()
    }

    fn act(&self, n: u32, action: Action) {
        self.ledger.act(&[key(n)], action, Time::now()).unwrap();
    }
}

/// The `n`th minute.
fn ts(n: u32) -> String {
    format!("{}.000100", 1_704_100_000 + n * 60)
}

fn at(n: u32) -> f64 {
    f64::from(1_704_100_000 + n * 60) + 0.25
}

fn key(n: u32) -> ItemKey {
    format!("C1:{}", ts(n)).parse().unwrap()
}

fn post(n: u32, text: &str) -> Value {
    json!({"ts": ts(n), "user": "U1", "text": text})
}

fn reply(parent: u32, n: u32, text: &str) -> Value {
    with(post(n, text), json!({"thread_ts": ts(parent)}))
}

fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

#[test]
fn the_odd_shapes_of_real_exports_are_read_rightly() {
    let desk = Desk::new();
    let long = "שגיאה 错误 ".repeat(1200);
    let section = json!({"type": "section", "text": {"type": "mrkdwn", "text": "in blocks"}});
    let attached = |ts: Value| json!({"title": format!("at {ts}"), "ts": ts});
    desk.write("export/help/canvas_in_the_conversation.json", r#"[{"id": "F1", "name": "c"}]"#);
    desk.write("export/unlisted/2024-01-01.json", json!([post(0, "no id")]).to_string());
    // Weeks later, and in a file whose date is not that of its messages.
    let late = [
        with(
            reply(1, 20_000, "late"),
            json!({"subtype": "thread_broadcast", "root": post(1, "x")}),
        ),
        reply(2, 20_001, "no parent"),
        reply(3, 20_002, "under a tombstone"),
    ];
    desk.write("export/help/2024-03-09.json", json!(late).to_string());
    let markup = r#"[{"ts": "1704100720.000100", "user": "U1", "blocks": null,
        "text": "a &lt; b &amp; <!here> <https:\/\/a.example|site> <#C1|> <http:\/\/rep.int|rep.int>"}]"#;
    desk.write("export/help/2024-01-02.json", markup);
    let report = desk.export(json!([
        with(post(1, "parent"), json!({"thread_ts": ts(1), "reply_count": 7})),
        with(post(3, "This message was deleted."), json!({"subtype": "tombstone", "user": "USLACKBOT"})),
        {"ts": ts(4), "subtype": "bot_message", "bot_id": "B1", "username": "Tickets", "text": OUTAGE},
        {"ts": ts(5), "bot_id": "B2", "text": "", "attachments": [attached(json!(1)), attached(json!(1.5)), attached(json!("2"))]},
        with(post(6, "A reminder"), json!({"user": "USLACKBOT"})),
        with(post(7, ""), json!({"blocks": [section, {"type": "divider"}, {"type": "actions"}]})),
        with(post(8, ""), json!({"files": [{"id": "F2", "mode": "hidden_by_limit"}, {"id": "F3", "name": "log.txt"}]})),
        post(9, &long),
        with(post(10, "joined"), json!({"subtype": "channel_join"})),
    ]));
    assert_eq!((report.kind, report.channels, report.not_messages), (ArchiveKind::Export, 2, 1));
    assert_eq!((report.messages, report.new_items, report.new_replies), (14, 11, 3));

    let texts = |n| {
        let Detail { item, replies, .. } = desk.show(n);
        Vec::from_iter([item.plain_text].into_iter().chain(replies.into_iter().map(|it| it.text)))
    };
    assert_eq!(
        (texts(1), desk.show(1).item.reply_count),
        (vec!["parent".into(), "late".into()], 1)
    );
    assert_eq!(texts(2), ["", "no parent"]);
    assert!(texts(3) == ["", "under a tombstone"] && desk.show(3).item.deleted);
    let relayed = desk.show(4).item;
    assert!(relayed.is_bot && relayed.user_name == "Tickets");
    assert_eq!(relayed.category, Category::BugReport);
    assert_eq!(texts(5), ["at 1\nat 1.5\nat \"2\""]);
    assert!(desk.show(5).item.is_bot && desk.show(6).item.is_bot);
    assert_eq!((texts(7), texts(8)), (vec!["in blocks".into()], vec!["log.txt".into()]));
    assert_eq!(desk.show(8).message.files[0].name, "Unavailable file");
    assert_eq!(desk.show(9).item.text, long);
    assert_eq!(texts(12), ["a < b & @here site #help rep.int"]);
}

#[test]
fn an_older_export_takes_nothing_back_and_only_a_newer_reply_reopens() {
    let desk = Desk::new();
    let edited = with(post(2, "edited"), json!({"edited": {"ts": ts(3)}}));
    let reacted = with(post(1, OUTAGE), json!({"reactions": [{"name": "eyes", "count": 1}]}));
    desk.export(json!([reacted, edited, reply(1, 50, "Looking"), reply(4, 51, "Looking")]));
    desk.act(1, Action::Done);
    desk.act(4, Action::Done);

    desk.export(json!([
        post(1, OUTAGE),
        post(2, "first draft"),
        reply(1, 40, NEWS),
        post(4, OUTAGE)
    ]));
    assert_eq!((desk.show(1).message.reactions.len(), &*desk.show(2).item.text), (1, "edited"));
    assert_eq!([1, 4].map(|n| desk.show(n).item.handled), [Some(Handled::Done); 2]);
    assert_eq!((desk.show(1).replies.len(), &*desk.show(4).item.text), (2, OUTAGE));

    desk.export(json!([reply(1, 60, NEWS)]));
    assert!(desk.show(1).item.reopened);
}

fn judged() -> Value {
    json!({
        "user": "U1", "text": "Can somebody look at this?", "reactions": ["eyes"],
        "permalink": "https://acme.slack.com/archives/C1/p1", "updated_at": at(30),
        "status": "triaged", "category": "bug-report", "priority": "p1",
        "summary": "Login loops", "note": "Seen twice", "handled_at": 0.0, "handled_how": "",
        "replies": [{"ts": ts(20), "user": "U2", "text": "Same here"}], "reply_draft": null,
    })
}

#[test]
fn the_originals_ledger_brings_its_decisions_redacted() {
    let desk = Desk::new();
    let secret = ["ghp", &"a1B2".repeat(9)].join("_");
    let leaky = json!({
        "text": secret, "summary": secret, "note": secret, "reply_draft": {"text": secret},
        "replies": [{"ts": ts(21), "text": secret}],
    });
    let sent = json!({"ts": ts(25), "at": at(25), "text": "Fixed now"});
    let draft = json!({"text": "Try 2.1", "at": at(24), "by": "lead"});
    let items = [
        (1, with(judged(), json!({"reply_draft": draft}))),
        (2, with(judged(), json!({"handled_at": at(30) * 1000.0, "handled_how": "ignored"}))),
        (3, with(judged(), json!({"status": "resolved"}))),
        (4, with(judged(), json!({"handled_at": at(25), "handled_how": "done", "replied": sent}))),
        (5, json!({"text": OUTAGE, "status": "new", "category": "", "priority": ""})),
        (6, json!({"text": OUTAGE, "status": "noise"})),
        (7, with(judged(), json!({"reply_draft": draft, "reply_send_at": at(26)}))),
        (8, with(judged(), leaky)),
        (9, json!("no item")),
    ];
    let report = desk.original(&items);
    assert_eq!((report.kind, report.new_items), (ArchiveKind::OriginalLedger, 8));
    assert_eq!(report.taken_over, TakenOver { verdicts: 7, drafts: 3, handled: 2 });
    assert_eq!((report.new_replies, report.not_messages), (7, 1));

    let Detail { item, draft, replies, message, .. } = desk.show(1);
    let verdict = (item.category, item.priority, item.status, item.judged_by);
    assert_eq!(verdict, (Category::BugReport, Priority::P1, Status::Triaged, Judge::Lead));
    assert_eq!([item.summary, item.reason, draft], ["Login loops", "Seen twice", "Try 2.1"]);
    assert_eq!((&*replies[0].text, &*message.reactions[0].name), ("Same here", "eyes"));
    assert!(item.permalink.unwrap().starts_with("https://acme.slack.com/archives/C1/p17"));
    assert_eq!(desk.show(2).item.handled, Some(Handled::Ignored));
    assert_eq!([3, 6].map(|n| desk.show(n).item.status), [Status::Resolved, Status::Noise]);
    let replied = desk.show(4);
    assert!(replied.item.handled == Some(Handled::Replied) && replied.replies[1].by_owner);
    let unjudged = desk.show(5).item;
    assert_eq!((unjudged.judged_by, unjudged.category), (Judge::Builtin, Category::BugReport));
    assert_eq!(desk.show(7).last_send.unwrap().state, SendState::Unknown);
    let leaky = format!("{:?}", desk.show(8));
    assert!(leaky.contains("[redacted]") && !leaky.contains("a1B2"), "{leaky}");
}

#[test]
fn the_originals_ledger_overrules_neither_the_owner_nor_what_came_later() {
    let desk = Desk::new();
    desk.export(json!([post(1, OUTAGE), post(2, OUTAGE), post(3, OUTAGE), reply(3, 90, NEWS)]));
    desk.ledger.label(&[key(1)], Some(Category::Question), None, Time::now()).unwrap();
    desk.ledger.save_draft(&key(2), &redact("My own"), Time::now()).unwrap();
    let done = json!({"handled_at": at(30), "reply_draft": {"text": "Theirs", "at": at(29)}});
    let mut items = [1, 2, 3, 4].map(|n| (n, with(judged(), done.clone())));
    desk.original(&items);
    let labelled = desk.show(1).item;
    assert_eq!((labelled.category, &*labelled.text), (Category::Question, OUTAGE));
    assert_eq!(desk.show(2).draft, "My own");
    assert_eq!([3, 4].map(|n| desk.show(n).item.handled), [None, Some(Handled::Done)]);

    desk.act(4, Action::Reopen);
    desk.ledger.save_draft(&key(4), &redact(""), Time::now()).unwrap();
    let before = [1, 2, 3, 4].map(|n| desk.show(n));
    let again = desk.original(&items);
    assert_eq!((again.stored, again.taken_over), (0, TakenOver::default()));
    assert_eq!([1, 2, 3, 4].map(|n| desk.show(n)), before);

    // The original ran on, and judged the item anew.
    items[3].1 = with(items[3].1.clone(), json!({"updated_at": at(99), "priority": "p3"}));
    desk.original(&items);
    let Detail { item, draft, .. } = desk.show(4);
    assert_eq!((item.priority, item.handled, &*draft), (Priority::P3, None, ""));
}

#[test]
fn what_cannot_be_read_gets_its_remedy() {
    let desk = Desk::new();
    for (name, tables) in [("dump/x.zip", "SESSION CHUNK MESSAGE"), ("slacrawl.db", "messages")] {
        let db = rusqlite::Connection::open(desk.write(name, "")).unwrap();
        for table in tables.split(' ') {
            db.execute(&format!("CREATE TABLE {table} (id)"), []).unwrap();
        }
    }
    let empty = r#"{"schema": 1, "channels": {}, "items": {}}"#;
    let files: [(&str, &[u8]); 10] = [
        ("notes.zip", b"Plain words"),
        ("empty", b""),
        ("a.tar.gz", b"\x1f\x8b\x08"),
        ("day.json", b"[]"),
        ("other.json", b"{\"items\": []}"),
        ("cut/ledger.json", &empty.as_bytes()[..30]),
        ("newer.json", br#"{"schema": 2, "channels": {}, "items": {}}"#),
        ("two/a.json", empty.as_bytes()),
        ("two/b.json", empty.as_bytes()),
        ("downloads/export", b"PK\x03\x04"),
    ];
    files.iter().for_each(|(name, bytes)| drop(desk.write(name, bytes)));
    for (name, cause, remedy) in [
        ("dump/x.zip", "slackdump's own database", "slackdump convert"),
        ("dump", "slackdump's own database", "slackdump convert"),
        ("home/ledger.db", "a Slack Radar ledger", "To restore it"),
        ("home", "a Slack Radar ledger", "To restore it"),
        ("home/ledger.db-wal", "side file", "database beside it"),
        ("slacrawl.db", "not slacrawl's", "Choose a Slack export"),
        ("notes.zip", "no archive", "Choose a Slack export"),
        ("empty", "is empty", "Choose a Slack export"),
        ("a.tar.gz", "gzip", "Unpack it"),
        ("day.json", "JSON list", "channels.json"),
        ("other.json", "not the original", "Choose a Slack export"),
        ("cut", "cut short (line 1, column 30)", "Mend the file"),
        ("newer.json", "newer schema", "Update"),
        ("two", "both archives", "one of the files"),
        ("downloads", "zip file inside", "choose it"),
        ("nowhere", "does not exist", "Choose a Slack export"),
    ] {
        let error = desk.import(name).unwrap_err();
        assert_eq!(error.code, Code::BadArchive);
        assert!(error.message.contains(cause) && error.hint.contains(remedy), "{name}: {error}");
    }
    assert_eq!(desk.ledger.counts(&Filter::default(), None).unwrap().total, 0);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 10, ..Config::default() })]

    #[test]
    fn an_odd_field_in_the_originals_ledger_loses_no_item(
        odd in prop::collection::vec((
            "user|status|category|priority|summary|reactions|replies|replied|reply_draft|\
             handled_at|handled_how|updated_at|reply_send_at|latest_reply|permalink",
            r#"null|true|-1|1e99|99999999999|"é"|\[\]|\[1,\{"ts":"1\.5"\}\]|\{"ts":\[\],"text":7\}"#,
        ), 20),
    ) {
        let desk = Desk::new();
        let item = |(field, odd): &(String, String)| {
            with(judged(), json!({field: serde_json::from_str::<Value>(odd).unwrap()}))
        };
        let items: Vec<_> = (0..).zip(odd.iter().map(item)).collect();
        prop_assert_eq!(desk.original(&items).new_items, 20);
        let first: Vec<_> = (0..20).map(|n| desk.show(n)).collect();
        prop_assert!(first.iter().all(|it| it.item.text == "Can somebody look at this?"));
        prop_assert_eq!(desk.original(&items).stored, 0);
        prop_assert_eq!((0..20).map(|n| desk.show(n)).collect::<Vec<_>>(), first);
    }

    #[test]
    fn overlapping_exports_give_the_same_threads_in_any_order(
        parents in prop::collection::vec(prop::option::of(0..4_u32), 16),
        cuts in prop::collection::vec((0..20_usize, 1..12_usize), 1..4),
    ) {
        let tops = (0..4).map(|n| post(n, "Why does it fail?"));
        let rest = parents.iter().zip(4..).map(|(parent, n)| reply(parent.unwrap_or(n), n, &ts(n)));
        let all: Vec<Value> = tops.chain(rest).collect();
        let (whole, pieced) = (Desk::new(), Desk::new());
        let stored = whole.export(json!(all)).stored;
        let pieces = cuts.iter().map(|(from, count)| &all[*from..all.len().min(from + count)]);
        let pieces = pieces.chain([&all[..]]).map(|piece| pieced.export(json!(piece)).stored);
        prop_assert_eq!(pieces.sum::<u32>(), stored);
        for n in 0..20 {
            let (one, other) = (whole.show(n), pieced.show(n));
            prop_assert_eq!((one.message, one.replies), (other.message, other.replies));
        }
    }
}
