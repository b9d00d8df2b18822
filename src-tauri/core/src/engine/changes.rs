//! Hears of changes that any process makes, without looking for them.

use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::Engine;
use crate::home::Home;
use crate::view::Event;

/// A burst of changes is passed on at most this often.
const PACE: Duration = Duration::from_millis(150);
/// Where the system refuses a file watch, every look counts as a change.
const BLIND_PACE: Duration = Duration::from_secs(5);

impl Engine {
    pub(super) async fn relay_changes(&self) {
        let watcher = self.watch_home();
        if watcher.is_none() {
            tracing::warn!("no file watch; looking for changes at intervals");
        }
        let mut changes = self.changed.subscribe();
        loop {
            // Nobody may be listening, which is no fault.
            let _ = self.events.send(Event::Changed);
            tokio::time::sleep(PACE).await;
            tokio::select! {
                _ = changes.changed() => {}
                () = tokio::time::sleep(BLIND_PACE), if watcher.is_none() => self.note_change(),
            }
        }
    }

    fn watch_home(&self) -> Option<RecommendedWatcher> {
        let changed = self.changed.clone();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                if !event.is_ok_and(|event| event.kind.is_access()) {
                    changed.send_replace(());
                }
            })
            .ok()?;
        self.home.open_private(Home::CHANGED).ok()?;
        watcher.watch(&self.home.join(Home::CHANGED), RecursiveMode::NonRecursive).ok()?;
        // Covers what happened before the watch began.
        self.note_change();
        Some(watcher)
    }
}
