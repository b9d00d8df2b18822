//! The SQLite ledger, which the app and the command line open side by side.

mod activity;
mod acts;
pub mod agents;
mod archives;
mod arrivals;
mod backup;
mod board;
mod candidates;
mod census;
mod channels;
mod chat;
mod clusters;
mod connections;
mod coverage;
mod damage;
mod derive;
mod detail;
mod digests;
mod events;
mod facts;
mod failure;
mod findings;
mod grants;
mod ingest;
mod items;
mod judging;
mod lessons;
mod marks;
mod meanings;
mod measures;
mod memory;
mod mentions;
mod names;
mod notebook;
mod notices;
mod opening;
mod outages;
mod prepared;
mod promises;
mod purge;
mod queue;
mod rechecks;
mod records;
mod runs;
mod search;
mod sends;
mod series;
mod sessions;
mod snippets;
mod spend;
mod sql;
mod store;
#[cfg(test)]
pub(crate) mod tap;
mod team;
mod thread;
mod tuning;
mod verdicts;
mod waiting;
mod watches;
mod withheld;
mod workspaces;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, TransactionBehavior};
use rusqlite_migration::M;

pub use archives::{Importer, Reached};
pub use channels::{ChannelOutcome, ChannelState, Watch};
pub use connections::ConnectionState;
pub use coverage::{Bookmark, Span};
pub use facts::LastPoll;
pub use grants::{Claim, Conclusion, Material, NewGrant, Sharing};
pub use ingest::{Page, ThreadRead};
pub use measures::Measured;
pub use mentions::Search;
pub use notebook::Hold;
pub use opening::FORMAT;
pub use prepared::Prepared;
pub use queue::Order;
pub use runs::{Ending, Live};
pub use sends::Outcome;
pub use sessions::{Dispatch, FixRecord, SessionRecord};
pub use store::Tally;
pub use watches::{Finished, Found, Hit, Limits, Scope, Stored, WatchState};

use self::failure::{RETRY, explain};
use crate::error::{Code, Error, Result};
use crate::home::Home;

const FILE: &str = "ledger.db";
const MIGRATIONS: &[M] = &[
    M::up(include_str!("../../migrations/0001_ledger.sql")),
    M::up(include_str!("../../migrations/0002_crew.sql")),
    M::up(include_str!("../../migrations/0003_memory.sql")),
    M::up(include_str!("../../migrations/0004_turns.sql")),
    M::up(include_str!("../../migrations/0005_repeats.sql")),
    M::up(include_str!("../../migrations/0006_learning.sql")),
    M::up(include_str!("../../migrations/0007_sessions.sql")),
    M::up(include_str!("../../migrations/0008_speed.sql")),
    M::up(include_str!("../../migrations/0009_watches.sql")),
    M::up(include_str!("../../migrations/0010_grants.sql")),
];

/// Synchronous; async code goes through [`Ledger::run`].
#[derive(Clone)]
pub struct Ledger(Arc<Connections>);

struct Connections {
    reader: Mutex<Connection>,
    writer: Mutex<Connection>,
    home: Home,
    /// This very opening set a damaged ledger aside.
    began_afresh: bool,
    /// Shared with every other process that has the ledger open. It goes after the connections.
    _in_use: std::fs::File,
}

impl Ledger {
    /// Does ledger work off the async threads.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        #[cfg(test)]
        if tap::is_set() {
            return work(self);
        }
        let ledger = self.clone();
        tokio::task::spawn_blocking(move || work(&ledger)).await.map_err(|error| {
            Error::new(Code::LedgerUnreadable, format!("Ledger work stopped: {error}."), RETRY)
        })?
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Differs after any write, by any process.
    pub fn version(&self) -> Result<i64> {
        self.read(|db| sql::Queries::value(db, "PRAGMA data_version", []))
    }

    /// All queries inside see one state of the ledger.
    fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut reader = lock(&self.0.reader);
        let result = reader.transaction().map_err(Error::from).and_then(|tx| work(&tx));
        result.map_err(|error| explain(&self.0.home, error))
    }

    /// On a connection of its own, so that neither the window nor a poll waits for it.
    fn read_at_length<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let home = &self.0.home;
        connect(home).and_then(|db| work(&db)).map_err(|error| explain(home, error))
    }

    /// All or nothing. Other processes hear of it if a row changed.
    fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.write_telling(|_| true, work)
    }

    /// The same, where the outcome decides whether the others are to hear.
    fn write_telling<T>(
        &self,
        is_news: impl FnOnce(&T) -> bool,
        work: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let mut writer = lock(&self.0.writer);
        let before = writer.total_changes();
        let commit = || {
            damage::refuse_if_noted(&self.0.home)?;
            let tx = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let value = work(&tx)?;
            #[cfg(test)]
            tap::reach(tap::Moment::Committing { changed: tx.total_changes() != before }, &tx)?;
            tx.commit()?;
            #[cfg(test)]
            tap::reach(
                tap::Moment::Committed { changed: writer.total_changes() != before },
                &writer,
            )?;
            Ok(value)
        };
        let value = commit().map_err(|error| explain(&self.0.home, error))?;
        if writer.total_changes() != before && is_news(&value) {
            self.0.home.announce_change();
        }
        Ok(value)
    }
}

/// A panic rolls its transaction back, so the connection is still sound.
fn lock(connection: &Mutex<Connection>) -> MutexGuard<'_, Connection> {
    connection.lock().unwrap_or_else(PoisonError::into_inner)
}

fn connect(home: &Home) -> Result<Connection> {
    let mut db = Connection::open(home.join(FILE))?;
    // SQLite's own wait backs off to 100 ms, and would miss the pauses between an import's writes.
    db.busy_handler(Some(|tries| {
        std::thread::sleep(Duration::from_millis(1));
        tries < 15_000
    }))?;
    // Or a cached statement is planned anew whenever a bound value changes.
    db.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.set_prepared_statement_cache_capacity(128);
    // FULL, because a send that a power cut made us forget could go out twice.
    db.execute_batch(
        "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8388608",
    )?;
    #[cfg(test)]
    tap::reach(tap::Moment::Opened, &db)?;
    Ok(db)
}
