use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use chrono::TimeDelta;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::api::*;
use crate::home::Home;
use crate::slack::Next;
use crate::time::Time;
use crate::vault::KeySource;

const HELP: &str = "C0HELP";

/// The columns of slacrawl's tables that are read.
const SCHEMA: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
    CREATE TABLE workspaces (id TEXT PRIMARY KEY, name TEXT, domain TEXT, raw_json TEXT);
    CREATE TABLE channels (id TEXT PRIMARY KEY, workspace_id TEXT, name TEXT, kind TEXT,
        is_private INTEGER DEFAULT 0, is_archived INTEGER DEFAULT 0, raw_json TEXT, updated_at TEXT);
    CREATE TABLE users (id TEXT PRIMARY KEY, name TEXT, real_name TEXT, display_name TEXT,
        is_bot INTEGER DEFAULT 0);
    CREATE TABLE messages (channel_id TEXT, ts TEXT, workspace_id TEXT, user_id TEXT, subtype TEXT,
        thread_ts TEXT, text TEXT, reply_count INTEGER, edited_ts TEXT, deleted_ts TEXT,
        raw_json TEXT, updated_at TEXT, PRIMARY KEY (channel_id, ts));
    CREATE TABLE message_mentions (channel_id TEXT, ts TEXT, target_id TEXT);
    CREATE TABLE sync_state (source_name TEXT, entity_type TEXT, entity_id TEXT, value TEXT,
        updated_at TEXT, PRIMARY KEY (source_name, entity_type, entity_id));
    INSERT INTO workspaces VALUES ('T1', 'Acme', '',
        '{\"url\": \"https://acme.slack.com/\", \"user_id\": \"U0ME\", \"bot_id\": \"\"}');
    INSERT INTO channels (id, workspace_id, name, kind, raw_json) VALUES
        ('C0HELP', 'T1', 'help', 'public_channel', '{}'),
        ('C0OPS', 'T1', 'ops', 'public_channel', '{}'),
        ('D0ANA', 'T1', 'ana', 'im', '{\"user\": \"U0ANA\"}');
    INSERT INTO users (id, name, real_name, display_name) VALUES ('U0ANA', 'ana', 'Ana Lee', 'Ana');";

/// A running slacrawl: while `db` is open, all that it wrote is in its log.
struct Crawler {
    db: Connection,
    folder: TempDir,
    now: Time,
}

impl Crawler {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let db = Connection::open(folder.path().join("slacrawl.db")).unwrap();
        db.execute_batch(SCHEMA).unwrap();
        let crawler = Self { db, folder, now: Time::now() };
        crawler.synced(0);
        crawler
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("slacrawl.db")
    }

    fn ago(&self, minutes: i64) -> String {
        (self.now - TimeDelta::minutes(minutes)).ts().to_string()
    }

    fn synced(&self, minutes_ago: i64) {
        let (began, ended) = (self.now - TimeDelta::minutes(minutes_ago), self.now);
        let sql = "INSERT OR REPLACE INTO sync_state VALUES ('api-user', 'workspace', 'T1', ?, ?)";
        self.db.execute(sql, [began.to_string(), ended.to_string()]).unwrap();
        self.db.execute("UPDATE channels SET updated_at = ?", [began.to_string()]).unwrap();
    }

    fn put(&self, channel: &str, raw: Value) {
        let sql = "INSERT OR REPLACE INTO messages VALUES (?1, ?2 ->> 'ts', 'T1', ?2 ->> 'user',
            ?2 ->> 'subtype', ?2 ->> 'thread_ts', ?2 ->> 'text', coalesce(?2 ->> 'reply_count', 0),
            '', ?2 ->> 'deleted_ts', ?2, ?3)";
        self.db.execute(sql, (channel, raw, self.now.to_string())).unwrap();
    }

    fn post(&self, minutes_ago: i64, text: &str) -> String {
        self.reply("", minutes_ago, text)
    }

    fn reply(&self, parent: &str, minutes_ago: i64, text: &str) -> String {
        let ts = self.ago(minutes_ago);
        self.put(HELP, json!({"ts": ts, "thread_ts": parent, "user": "U0ANA", "text": text}));
        ts
    }

    fn set(&self, ts: &str, columns: &str) {
        self.db.execute(&format!("UPDATE messages SET {columns} WHERE ts = ?"), [ts]).unwrap();
    }
}

struct App(Radar, #[expect(dead_code, reason = "it is removed when dropped")] TempDir);

impl App {
    fn new() -> Self {
        let (home, key) = (TempDir::new().unwrap(), KeySource::Passphrase("made up".into()));
        Self(Radar::open(Home::at(home.path()).unwrap(), key).unwrap(), home)
    }

    async fn follow(self, crawler: &Crawler) -> Self {
        let path = crawler.path().display().to_string();
        let values = [("slacrawl_db".into(), path), ("channels".into(), "help".into())];
        let request = ChangeSettingsRequest { workspace: None, values: values.into() };
        self.0.change_settings(request).await.unwrap();
        self
    }

    async fn import(&self, path: &Path) -> ImportReport {
        self.0.import(ImportRequest { path: path.into() }).await.unwrap()
    }

    async fn try_poll(&self) -> PollReport {
        self.0.poll(Default::default()).await.unwrap()
    }

    async fn poll(&self) -> PollReport {
        let report = self.try_poll().await;
        assert_eq!((&report.failures, &report.warnings), (&vec![], &vec![]));
        report
    }

    async fn show(&self, ts: &str) -> Detail {
        self.0.show(KeyRequest { key: format!("{HELP}:{ts}").parse().unwrap() }).await.unwrap()
    }

    async fn replies(&self, ts: &str) -> Vec<String> {
        let replies = self.show(ts).await.replies.into_iter();
        replies.filter(|reply| !reply.deleted).map(|reply| reply.text).collect()
    }
}

/// SQLite's readers note their place in `-shm`, so that file counts by its name alone.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let bytes = |path: &Path| match path.to_string_lossy().ends_with("-shm") {
        true => Vec::new(),
        false => fs::read(path).unwrap(),
    };
    paths.map(|path| (path.clone(), bytes(&path))).collect()
}

#[tokio::test]
async fn an_import_reads_the_log_too_and_changes_no_file() {
    let crawler = Crawler::new();
    crawler.post(9, "How do I rotate the key?");
    let before = files(crawler.folder.path());
    assert_eq!(before.len(), 3);
    assert_eq!(App::new().import(&crawler.path()).await.stored, 1);
    assert!(files(crawler.folder.path()) == before);

    let Crawler { db, folder, .. } = crawler;
    db.close().unwrap();
    fs::rename(folder.path().join("slacrawl.db"), folder.path().join("a #1?.bak")).unwrap();
    let before = files(folder.path());
    let report = App::new().import(folder.path()).await;
    assert_eq!((report.kind, report.stored, before.len()), (ArchiveKind::Slacrawl, 1, 1));
    assert!(files(folder.path()) == before);
}

#[tokio::test]
async fn an_import_leaves_out_drafts_marks_deletions_and_takes_the_newest_text() {
    let (crawler, app) = (Crawler::new(), App::new());
    let (asked, gone) = (crawler.ago(30), crawler.post(20, "Wrong channel"));
    let reactions = json!([{"name": "eyes", "count": 2}]);
    crawler.put(HELP, json!({"ts": asked, "user": "U0ANA", "text": "old", "reactions": reactions}));
    let secret = ["xoxb", "1234567890", "abcdefghijklmnop"].join("-");
    let edit = format!("text = 'new {secret}', subtype = 'message_changed', edited_ts = ts");
    crawler.set(&asked, &edit);
    crawler.set(&gone, "deleted_ts = ts, subtype = 'message_deleted', raw_json = 'rubbish'");
    crawler.reply(&asked, 10, "an answer");
    crawler.put(HELP, json!({"ts": "draft:1:a", "thread_ts": asked, "text": "unsent"}));
    crawler.put(HELP, json!({"ts": crawler.ago(5), "subtype": "desktop_draft", "text": "unsent"}));
    crawler.put("D0ANA", json!({"ts": crawler.ago(4), "user": "U0ANA", "text": "hello"}));

    let report = app.import(&crawler.path()).await;
    assert_eq!((report.channels, report.messages, report.stored, report.known), (2, 6, 4, 0));
    assert_eq!(report.skipped, [Skipped { why: "drafts that were never sent".into(), count: 2 }]);
    let (first, deleted) = (app.show(&asked).await, app.show(&gone).await.item);
    assert_eq!((&*first.item.text, &*first.item.user_name), ("new [redacted]", "Ana"));
    assert_eq!((first.message.reactions[0].count, first.message.edited), (2, true));
    assert!(first.item.permalink.as_ref().unwrap().starts_with("https://acme.slack.com/archives/"));
    assert_eq!(app.replies(&asked).await, ["an answer"]);
    assert_eq!((deleted.deleted, &*deleted.text), (true, "Wrong channel"));

    let again = app.import(&crawler.path()).await;
    assert_eq!((again.stored, again.known), (0, 4));
    assert_eq!((app.show(&asked).await, app.show(&gone).await.item), (first, deleted));
}

#[tokio::test]
async fn following_finds_rows_that_arrive_late_and_deletions() {
    let crawler = Crawler::new();
    let (old, recent) = (crawler.post(60 * 24 * 90, "An old report"), crawler.post(5, "Why?"));
    let app = App::new().follow(&crawler).await;
    assert_eq!(app.poll().await.new_items, 1);

    let late = crawler.post(50, "Posted earlier, and copied only now");
    let answer = crawler.reply(&old, 40, "Still broken");
    crawler.reply(&old, 30, "Here too");
    crawler.put(HELP, json!({"ts": "draft:1:a", "thread_ts": old, "text": "unsent"}));
    assert_eq!(app.poll().await.new_items, 2);
    assert_eq!(app.show(&late).await.item.user_name, "Ana");
    assert_eq!(app.replies(&old).await, ["Still broken", "Here too"]);
    assert_eq!(crate::poll::moved(&app.poll().await), None);

    crawler.set(&answer, "deleted_ts = ts");
    crawler.set(&recent, "deleted_ts = ts");
    assert_eq!(app.poll().await.deleted, 2);
    assert_eq!(app.replies(&old).await, ["Here too"]);
    let shown = app.show(&recent).await;
    assert!(shown.item.deleted && shown.cannot_show_files.is_some());
    assert_eq!(shown.cannot_send.unwrap().code, Code::Unsupported);
}

#[tokio::test]
async fn what_the_copy_merely_lacks_is_not_deleted() {
    let crawler = Crawler::new();
    let [whole, parent, replies] = [90, 80, 70].map(|ago| crawler.post(ago, "Why does it fail?"));
    let lost = [(&parent, 60), (&replies, 59)].map(|(to, ago)| crawler.reply(to, ago, "first"));
    crawler.set(&replies, "reply_count = 2");
    let app = App::new().follow(&crawler).await;
    app.poll().await;

    for ts in lost.iter().chain([&whole, &parent]) {
        crawler.db.execute("DELETE FROM messages WHERE ts = ?", [ts]).unwrap();
    }
    crawler.reply(&parent, 3, "second");
    crawler.reply(&replies, 2, "second");
    let report = app.try_poll().await;
    assert_eq!((report.deleted, report.new_replies, report.failures.len()), (0, 2, 1));
    assert!(report.failures[0].error.message.contains("lacks this thread"));
    for ts in [&parent, &replies] {
        assert_eq!(app.replies(ts).await, ["first", "second"]);
        assert_eq!(app.show(ts).await.item.text, "Why does it fail?");
    }
}

#[tokio::test]
async fn a_stale_copy_never_looks_like_a_quiet_channel() {
    let crawler = Crawler::new();
    let app = App::new().follow(&crawler).await;
    let state = async || {
        app.try_poll().await;
        let overview = app.0.overview().await.unwrap();
        (overview.state, overview.complete, overview.problem.map(|problem| problem.message))
    };
    crawler.synced(180);
    let old = Some("slacrawl's copy of Slack is 3 h old.".into());
    assert_eq!(state().await, (State::Stale, false, old));
    crawler.synced(0);
    assert_eq!(state().await, (State::Running, true, None));

    let refused = "INSERT INTO sync_state SELECT 'api-bot', 'channel_skip', 'C0HELP',
                       'not_in_channel', updated_at FROM sync_state";
    for (change, cause) in [
        ("UPDATE channels SET updated_at = '2020-01-01T00:00:00+02:00'", "left it out"),
        (refused, "not_in_channel"),
        ("DELETE FROM sync_state", "not copied anything"),
        ("DROP TABLE messages", "not a slacrawl database"),
    ] {
        crawler.db.execute(change, []).unwrap();
        let (_, complete, problem) = state().await;
        assert!(!complete && problem.as_ref().unwrap().contains(cause), "{problem:?}");
    }
}

#[tokio::test]
async fn a_mention_outside_the_watched_channels_is_found() {
    let crawler = Crawler::new();
    let ts = crawler.ago(5);
    crawler.put("C0OPS", json!({"ts": ts, "user": "U0ANA", "text": "<@U0ME> can you look?"}));
    crawler.db.execute("INSERT INTO message_mentions VALUES ('C0OPS', ?, 'U0ME')", [ts]).unwrap();
    let app = App::new().follow(&crawler).await;
    app.poll().await;
    let groups = app.0.needs(Default::default()).await.unwrap().groups;
    let rows = groups.iter().flat_map(|group| &group.rows);
    let rows: Vec<_> = rows.map(|row| (&*row.channel_label, &*row.reason)).collect();
    assert_eq!(rows, [("#ops", "Ana mentioned you")]);
}

#[tokio::test]
async fn one_of_several_workspaces_is_chosen_by_name() {
    let crawler = Crawler::new();
    let other = "INSERT INTO workspaces VALUES ('T2', 'Beta', 'beta', '{\"user_id\": \"U0BOT\", \"bot_id\": \"B1\"}');
                 INSERT INTO sync_state VALUES ('desktop', 'root_state', 'path', '', '2025-01-06T10:00:00Z')";
    crawler.db.execute_batch(other).unwrap();
    let identify = async |name: &str| {
        let setting = format!("{}{name}", crawler.folder.path().display());
        source(setting.as_ref()).unwrap().read.identify().await
    };
    let (first, can) = identify("").await.unwrap();
    assert_eq!((first.team_id.as_deref(), first.user_id.as_deref()), (Some("T1"), Some("U0ME")));
    assert!(can.warnings[0].contains("Acme, Beta"));
    let (second, can) = identify("#beta").await.unwrap();
    assert_eq!((second.url.as_deref(), second.user_id), (Some("https://beta.slack.com"), None));
    assert_eq!(second.as_of.unwrap().to_string(), "2025-01-06T10:00:00Z");
    assert!(can.warnings[0].contains("desktop app"));
    assert_eq!(identify("#gamma").await.unwrap_err().hint, "It has: Acme, Beta.");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 12, ..Config::default() })]

    /// Each row is a minute after the last: a post, a reply to the newest post, or a draft.
    #[test]
    fn history_gives_each_thread_once_with_its_replies_counted(
        rows in prop::collection::vec((0..8_u8, prop::bool::weighted(0.2)), 0..1500),
    ) {
        let crawler = Crawler::new();
        let mut threads: Vec<(String, bool, u32)> = Vec::new();
        for (&(kind, is_deleted), ago) in rows.iter().zip((1..2000).rev()) {
            let ts = crawler.ago(ago);
            let mut raw = json!({"ts": ts, "text": "x", "deleted_ts": is_deleted.then_some(&ts)});
            match (kind, threads.last_mut()) {
                (0, _) => raw["subtype"] = "desktop_draft".into(),
                (1 | 2, Some((parent, _, replies))) => {
                    raw["thread_ts"] = parent.as_str().into();
                    *replies += u32::from(!is_deleted);
                }
                _ => threads.push((ts, is_deleted, 0)),
            }
            crawler.put(HELP, raw);
        }
        threads.retain(|(_, is_deleted, replies)| !is_deleted || *replies > 0);

        let (oldest, latest) = (SlackTs::from_micros(0), crawler.now.ts());
        let mut query = HistoryQuery { channel: ChannelId::new(HELP), oldest, latest, cursor: None };
        let mut given = Vec::new();
        loop {
            let page = Database::at(&crawler.path()).read(|db| threads::history(db, &query)).unwrap();
            let is_deleted = |it: &Message| it.kind == crate::message::Kind::Tombstone;
            given.extend(page.messages.iter().map(|it| (it.ts.to_string(), is_deleted(it), it.reply_count)));
            let Next::Page(cursor) = page.next else { break };
            query.cursor = Some(cursor);
        }
        prop_assert_eq!(given, threads);
    }
}
