//! Runs the binary with a cleared environment, and sets up what it reads.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use radar_fakes::{BatchMcp, Slack};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_slack-radar");
pub const PASSPHRASE: &str = "a made-up passphrase";
pub const HELP: &str = "C0HELP";
pub const ANA: &str = "U0ANA";
pub const BEN: &str = "U0BEN";

/// One user's machine.
pub struct App {
    scratch: TempDir,
    /// Added to the cleared environment, where a later entry wins.
    pub env: Vec<(&'static str, String)>,
    started: AtomicU32,
}

impl App {
    pub fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let inside = |name| scratch.path().join(name).display().to_string();
        let mut env = vec![
            ("HOME", inside("")),
            ("SLACK_RADAR_HOME", inside("home")),
            ("SLACK_RADAR_VAULT_KEY", PASSPHRASE.into()),
            ("TZ", "UTC".into()),
            // Unset, the keychain's library would look for the real user's bus.
            ("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", inside("no-bus"))),
        ];
        // Windows has no sockets without it.
        env.extend(std::env::var("SystemRoot").map(|root| ("SystemRoot", root)));
        Self { scratch, env, started: AtomicU32::new(0) }
    }

    pub fn home(&self) -> PathBuf {
        self.path("home")
    }

    pub fn ledger(&self) -> PathBuf {
        self.home().join("ledger.db")
    }

    /// The ledger, as another program opens it. What it writes stays in the log, as after a kill.
    pub fn sqlite(&self) -> rusqlite::Connection {
        fs::create_dir_all(self.home()).unwrap();
        let db = rusqlite::Connection::open(self.ledger()).unwrap();
        db.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)
            .unwrap();
        db
    }

    /// Starts the engine, and waits until it runs.
    pub fn start_engine(&self) -> Running {
        let engine = self.start(&["run"]);
        wait_until("the engine runs", || self.json(&["status"])["engine_running"] == true);
        engine
    }

    /// Runs a command that can write no file past so many blocks, which stands in for a full disk.
    #[cfg(unix)]
    pub fn run_cramped(&self, blocks: u32, args: &[&str]) -> Ran {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"");
        let ran =
            self.command("/bin/sh").args(["-c", &script, BINARY]).args(args).output().unwrap();
        let [stdout, stderr] = [ran.stdout, ran.stderr].map(|it| String::from_utf8(it).unwrap());
        Ran { status: ran.status.code(), stdout, stderr }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.env.iter().cloned()).current_dir(self.scratch.path());
        command
    }

    pub fn start(&self, args: &[&str]) -> Running {
        let number = self.started.fetch_add(1, Ordering::Relaxed);
        let [stdout, stderr] = ["out", "err"].map(|name| self.path(&format!("{number}.{name}")));
        let mut command = self.command(BINARY);
        command.args(args).stdin(Stdio::piped());
        command.stdout(File::create(&stdout).unwrap()).stderr(File::create(&stderr).unwrap());
        Running { child: command.spawn().unwrap(), stdout, stderr }
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.start(args).finish()
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, args: &[&str]) -> Ran {
        let mut running = self.start(args);
        running.write(input);
        running.finish()
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        self.run(args).exits(0).stdout
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[args, &["--json"]].concat())).unwrap()
    }

    #[track_caller]
    pub fn lines(&self, args: &[&str]) -> Vec<Value> {
        json_lines(&self.ok(args))
    }

    /// The first error of a command that must fail, which has to give a cause and a remedy.
    #[track_caller]
    pub fn error(&self, status: i32, args: &[&str]) -> Value {
        let ran = self.run(&[&["--json"], args].concat()).exits(status);
        let error = json_lines(&ran.stderr).iter().find_map(|line| line.get("error").cloned());
        let error = error.unwrap_or_else(|| panic!("no error in {ran:?}"));
        assert!(text(&error["message"]).len() > 10 && text(&error["hint"]).len() > 5, "{error}");
        error
    }

    #[track_caller]
    pub fn set(&self, key: &str, value: &str) {
        self.ok(&["config", "set", key, value]);
    }

    /// The keys of the rows in one group of Needs you, or in all of them.
    pub fn board(&self, group: Option<&str>) -> Vec<String> {
        let needs = self.json(&["needs"]);
        let groups = list(&needs["groups"]).iter();
        let groups = groups.filter(|it| group.is_none_or(|id| it["id"] == id));
        groups.flat_map(|it| column(list(&it["rows"]), "key")).collect()
    }

    /// Writes an export of one channel, `#help`, with one message a minute.
    pub fn export(&self, texts: &[impl AsRef<str>]) -> String {
        let folder = self.path("export");
        fs::create_dir_all(folder.join("help")).unwrap();
        let message = |(index, text): (usize, &str)| json!({"type": "message", "user": format!("U0P{index}"), "ts": export_ts(index), "text": text});
        let day: Value = texts.iter().map(AsRef::as_ref).enumerate().map(message).collect();
        let channels = json!([{"id": HELP, "name": "help"}]);
        let users = json!([{"id": "U0P0", "name": "ana", "profile": {"display_name": "Ana"}}]);
        for (name, content) in
            [("channels.json", channels), ("users.json", users), ("help/2025-01-06.json", day)]
        {
            fs::write(folder.join(name), content.to_string()).unwrap();
        }
        folder.display().to_string()
    }

    /// Imports such an export, and gives its items' keys.
    pub fn import(&self, texts: &[impl AsRef<str>]) -> Vec<String> {
        self.ok(&["import", &self.export(texts)]);
        (0..texts.len()).map(|index| key(&export_ts(index))).collect()
    }
}

pub fn export_ts(index: usize) -> String {
    format!("{}.000100", 1_736_150_400 + index * 60)
}

/// A process of ours, which never outlives its test.
pub struct Running {
    child: Child,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl Running {
    pub fn write(&mut self, input: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(input.as_ref()).unwrap();
    }

    pub fn stdout(&self) -> String {
        fs::read_to_string(&self.stdout).unwrap()
    }

    pub fn stderr(&self) -> String {
        fs::read_to_string(&self.stderr).unwrap()
    }

    /// Closes its standard input and waits for its end.
    pub fn finish(mut self) -> Ran {
        drop(self.child.stdin.take());
        wait_until("the command ends", || self.child.try_wait().unwrap().is_some());
        let status = self.child.wait().unwrap().code();
        Ran { status, stdout: self.stdout(), stderr: self.stderr() }
    }

    /// SIGKILL: it gets no chance to tidy up.
    pub fn kill(self) {
        drop(self);
    }

    #[cfg(unix)]
    pub fn signal(self, name: &str) -> Ran {
        assert!(send_signal(name, self.child.id()));
        self.finish()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(unix)]
fn send_signal(name: &str, pid: u32) -> bool {
    let kill = Command::new("/bin/sh").args(["-c", &format!("kill -s {name} {pid}")]).output();
    kill.unwrap().status.success()
}

#[cfg(unix)]
pub fn is_alive(pid: u32) -> bool {
    send_signal("0", pid)
}

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }
}

#[derive(Clone, Copy)]
pub enum Via {
    Token,
    Mcp,
}

/// An app that watches `#help` on a loopback Slack.
pub struct Connected {
    pub app: App,
    pub slack: Slack,
    pub mcp: Option<BatchMcp>,
}

pub fn connect(via: Via) -> Connected {
    let (app, slack) = (App::new(), Slack::start());
    slack.add_channel(HELP, "help");
    slack.add_user(ANA, "Ana");
    slack.add_user(BEN, "Ben");
    // First of all, so that nothing can reach the real Slack.
    app.set("slack_api_url", &slack.api_url());
    let mcp = matches!(via, Via::Mcp).then(|| BatchMcp::install(&slack));
    match &mcp {
        Some(mcp) => {
            mcp.settings().iter().for_each(|(key, value)| app.set(key, value));
            app.set("slack_user_id", Slack::OWNER);
            app.set("slack_login", Slack::OWNER_LOGIN);
        }
        None => app.set("slack_token", Slack::TOKEN),
    }
    app.set("channels", HELP);
    // Or a test that runs at four on a weekday would get a digest.
    app.set("digest_schedule", "none");
    Connected { app, slack, mcp }
}

/// Makes two tests of each function that takes a [`Via`].
macro_rules! through_both_sources {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[test]
            fn token() {
                super::$test(super::Via::Token);
            }

            #[test]
            fn mcp() {
                super::$test(super::Via::Mcp);
            }
        }
    )+};
}
pub(crate) use through_both_sources;

/// The key of a message in `#help`.
pub fn key(ts: &str) -> String {
    format!("{HELP}:{ts}")
}

#[track_caller]
pub fn wait_until(what: &str, mut happened: impl FnMut() -> bool) {
    // Only so that a fault ends the test: nothing here measures speed.
    let deadline = Instant::now() + Duration::from_secs(180);
    while !happened() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn json_lines(text: &str) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}"));
    text.lines().map(parse).collect()
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}"))
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

pub fn column(rows: &[Value], field: &str) -> Vec<String> {
    rows.iter().map(|row| text(&row[field]).to_owned()).collect()
}

/// A folder and all that is in it, however deep.
pub fn tree(path: &Path) -> Vec<PathBuf> {
    let inside = fs::read_dir(path).into_iter().flatten();
    let inside = inside.flat_map(|entry| tree(&entry.unwrap().path()));
    std::iter::once(path.to_owned()).chain(inside).collect()
}
