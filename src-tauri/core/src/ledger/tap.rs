//! Lets the simulation step in around each write. A thread with a tap does its ledger work itself,
//! so that the order of steps is the same in every run.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use rusqlite::Connection;

use super::{FILE, Ledger, lock};
use crate::error::Result;

#[derive(Debug, Clone, Copy)]
pub enum Moment {
    Opened,
    Committing { changed: bool },
    Committed { changed: bool },
}

type Tap = Box<dyn Fn(Moment, &Connection) -> rusqlite::Result<()>>;

thread_local! {
    static TAP: RefCell<Option<Tap>> = const { RefCell::new(None) };
}

/// For this thread.
pub fn set(tap: Option<Tap>) {
    TAP.set(tap);
}

pub(super) fn is_set() -> bool {
    TAP.with_borrow(Option::is_some)
}

pub(super) fn reach(moment: Moment, db: &Connection) -> rusqlite::Result<()> {
    TAP.with_borrow(|tap| tap.as_ref().map_or(Ok(()), |tap| tap(moment, db)))
}

impl Ledger {
    pub(crate) fn inspect<T>(&self, look: impl FnOnce(&Connection) -> T) -> T {
        look(&lock(&self.0.reader))
    }

    /// Counts SQLite's steps from now on: a measure of work that needs no clock.
    pub(crate) fn count_steps(&self) -> Arc<AtomicU32> {
        let steps = Arc::new(AtomicU32::new(0));
        for db in [&self.0.reader, &self.0.writer] {
            let steps = steps.clone();
            let count = move || {
                steps.fetch_add(1, Ordering::Relaxed);
                false
            };
            lock(db).progress_handler(1, Some(count)).unwrap();
        }
        steps
    }

    /// Closes both connections and opens the file again, or a new one if it is to be `emptied`.
    pub(crate) fn reopen(&self, emptied: bool) -> Result<()> {
        let (mut reader, mut writer) = (lock(&self.0.reader), lock(&self.0.writer));
        (*reader, *writer) = (Connection::open_in_memory()?, Connection::open_in_memory()?);
        for side in ["", "-wal", "-shm"].into_iter().filter(|_| emptied) {
            let _ = std::fs::remove_file(self.0.home.join(&format!("{FILE}{side}")));
        }
        let fresh = Self::open(&self.0.home)?;
        std::mem::swap(&mut *reader, &mut lock(&fresh.0.reader));
        std::mem::swap(&mut *writer, &mut lock(&fresh.0.writer));
        Ok(())
    }
}
