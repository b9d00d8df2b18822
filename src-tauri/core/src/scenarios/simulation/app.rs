//! The real core on a stage: its start, its crashes and its disk.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::checks;
use super::faults::Fault;
use super::source::SourceKind;
use super::stage::{Crash, Doing, Stage};
use crate::api::{PollReport, Radar};
use crate::clock::Clock;
use crate::home::Home;
use crate::ledger::Ledger;
use crate::ledger::tap::{self, Moment};
use crate::settings::Settings;
use crate::slack::{self, Source};
use crate::vault::KeySource;

#[derive(Clone)]
pub struct App {
    pub radar: Radar,
    stage: Arc<Mutex<Stage>>,
}

/// One thread's app. It serves seed after seed, since a new vault costs a key derivation.
pub struct Rig {
    pub app: App,
    runtime: Runtime,
    _home: TempDir,
}

fn lock(stage: &Mutex<Stage>) -> MutexGuard<'_, Stage> {
    stage.lock().unwrap_or_else(PoisonError::into_inner)
}

impl App {
    pub fn stage(&self) -> MutexGuard<'_, Stage> {
        lock(&self.stage)
    }

    pub fn ledger(&self) -> &Ledger {
        &self.radar.engine().ledger
    }

    /// None where the ledger failed.
    pub async fn poll(&self) -> Option<PollReport> {
        let before = self.ledger().inspect(checks::stored);
        self.stage().tell(format_args!("poll"));
        self.stage().under_way.push(Doing::Poll);
        let report = self.radar.poll(Default::default()).await;
        let after = self.ledger().inspect(checks::stored);
        let mut stage = self.stage();
        stage.under_way.pop();
        stage.check(checks::report_is_true(&report, before, after));
        report.ok()
    }
}

impl Rig {
    /// `planted` is SQL that runs in every write, to stand for a bug.
    pub fn new(planted: &'static str) -> Self {
        let stage = Arc::new(Mutex::new(Stage::new(0, SourceKind::TOKEN, 0)));
        let (timed, tapped) = (stage.clone(), stage.clone());
        tap::set(Some(Box::new(move |moment, db| at(moment, db, &mut lock(&tapped), planted))));
        let clock = Clock::new(move || lock(&timed).read_our_clock());
        let (home, key) = (TempDir::new().unwrap(), KeySource::Passphrase("made up".into()));
        let radar = Radar::open_at(Home::at(home.path()).unwrap(), key, clock).unwrap();
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_time().start_paused(true).build().unwrap();
        Self { app: App { radar, stage }, runtime, _home: home }
    }

    /// Starts over, with an empty ledger.
    pub fn start(&self, stage: Stage, mut values: Vec<(&'static str, String)>) {
        let channels: Vec<&str> = stage.model.channels.keys().map(|id| id.as_str()).collect();
        values.extend([
            ("channels", channels.join(" ")),
            // The source is the model. These only make the app count as connected.
            ("slack_token", radar_fakes::Slack::TOKEN.into()),
            ("slack_api_url", "http://127.0.0.1:1".into()),
            ("digest_schedule", "none".into()),
        ]);
        *self.app.stage() = stage;
        let set = self.app.radar.engine().keeper.update(move |settings| {
            *settings = Settings::default();
            values.iter().try_for_each(|(key, value)| settings.set(key, value))
        });
        self.runtime.block_on(set).unwrap();
        self.restart(true);
    }

    fn restart(&self, emptied: bool) {
        self.app.ledger().reopen(emptied).unwrap();
        let source = Source::new(slack::SourceKind::Token, self.app.clone());
        self.runtime.block_on(self.app.radar.engine().restart_with(source)).unwrap();
    }

    /// Runs one thing that the app does, to its end or to a crash, and checks what coverage claims.
    pub fn step<T>(&self, step: impl Future<Output = T>) -> Option<T> {
        let ended = catch_unwind(AssertUnwindSafe(|| self.runtime.block_on(step)));
        if let Err(cause) = &ended {
            let mut stage = self.app.stage();
            (stage.under_way, stage.weather.limited_at) = (Vec::new(), None);
            stage.check(if cause.is::<Crash>() { Ok(()) } else { Err("the app panicked".into()) });
            drop(stage);
            self.restart(false);
        }
        let mut stage = self.app.stage();
        let verdict = checks::shown_coverage_is_true(self.app.ledger(), &stage);
        stage.check(verdict);
        ended.ok()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        tap::set(None);
        // The engine holds its source, which holds the engine.
        self.runtime.block_on(self.app.radar.close());
    }
}

fn at(moment: Moment, db: &Connection, stage: &mut Stage, planted: &str) -> rusqlite::Result<()> {
    match moment {
        Moment::Opened => {
            // A process that dies leaves its log for the next to recover, synced or not.
            db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
            db.pragma_update(None, "synchronous", "OFF")?;
        }
        Moment::Committing { changed: true } => {
            db.execute_batch(planted)?;
            if stage.now < stage.disk_full_until {
                stage.count(Fault::FullDisk);
                return Err(run_out_of_room(db));
            }
            if stage.strikes(Fault::FullDisk) {
                stage.disk_full_until = stage.now + stage.dice.seconds(600);
                return Err(run_out_of_room(db));
            }
            stage.may_crash(Fault::CrashBeforeCommit);
        }
        Moment::Committed { changed: true } => {
            stage.check(checks::stored_coverage_is_true(db, &stage.model));
            stage.may_crash(Fault::CrashAfterCommit);
        }
        _ => {}
    }
    Ok(())
}

/// Has SQLite itself fail the transaction with `SQLITE_FULL`.
fn run_out_of_room(db: &Connection) -> rusqlite::Error {
    db.pragma_update(None, "max_page_count", 1).unwrap();
    let error = db.execute("INSERT INTO facts VALUES ('ballast', hex(zeroblob(100000)))", []);
    db.pragma_update(None, "max_page_count", i32::MAX).unwrap();
    error.unwrap_err()
}
