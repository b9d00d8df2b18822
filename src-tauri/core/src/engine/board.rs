//! The Board, arranged once for the window, the tray, notices and the crew, until something changes.

use std::sync::{Arc, Mutex, PoisonError};

use chrono::TimeDelta;

use super::Engine;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::needs::{Arrangement, arrange};
use crate::settings::Settings;
use crate::time::Time;

/// Nothing tells of a change of time zone, which moves deadlines.
const KEPT_FOR: TimeDelta = TimeDelta::minutes(1);

#[derive(Clone, Default)]
pub(super) struct LastBoard(Arc<Mutex<Option<Kept>>>);

struct Kept {
    version: i64,
    settings: Settings,
    made_at: Time,
    board: Arrangement,
}

impl Engine {
    pub async fn arrange(
        &self,
        ledger: &Ledger,
        settings: &Settings,
        workspace: Option<&str>,
    ) -> Result<Arrangement> {
        let (settings, now) = (settings.clone(), self.clock.now());
        let last = (ledger.is(&self.ledger) && workspace.is_none()).then(|| self.board.clone());
        let workspace = workspace.map(String::from);
        ledger
            .run(move |ledger| match last {
                Some(last) => last.or_anew(ledger, settings, now),
                None => anew(ledger, &settings, workspace.as_deref(), now),
            })
            .await
    }
}

impl LastBoard {
    fn or_anew(&self, ledger: &Ledger, settings: Settings, now: Time) -> Result<Arrangement> {
        // Held throughout, since all who hear of a change ask at once.
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Read first: a write in between then costs an arrangement, and is never missed.
        let version = ledger.version()?;
        if let Some(kept) = kept.as_ref().filter(|kept| kept.holds(version, &settings, now)) {
            return Ok(kept.board.at(now));
        }
        *kept = None;
        let board = anew(ledger, &settings, None, now)?;
        *kept = Some(Kept { version, settings, made_at: now, board: board.at(now) });
        Ok(board)
    }
}

impl Kept {
    fn holds(&self, version: i64, settings: &Settings, now: Time) -> bool {
        self.version == version
            && (self.made_at..self.made_at + KEPT_FOR).contains(&now)
            && self.board.holds_until.is_none_or(|until| now < until)
            && Arrangement::is_the_same_under(&self.settings, settings)
    }
}

fn anew(
    ledger: &Ledger,
    settings: &Settings,
    workspace: Option<&str>,
    now: Time,
) -> Result<Arrangement> {
    let candidates = ledger.candidates(workspace, now)?;
    let mut board = arrange(candidates.items, settings, now);
    board.has_more_silent = candidates.has_more;
    Ok(board)
}
