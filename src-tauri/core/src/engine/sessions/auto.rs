//! Starts the session that Auto calls for.

use crate::engine::Engine;
use crate::engine::crew::holds;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::needs::AutoState;
use crate::session::Mode;
use crate::settings::Settings;
use crate::time::Time;
use crate::view::DispatchRequest;

impl Engine {
    /// None while it is off.
    pub(crate) async fn auto_state(&self, settings: &Settings) -> Result<Option<AutoState>> {
        if !settings.is_auto() {
            return Ok(None);
        }
        let (crew, now) = (settings.crew.clone(), self.clock.now());
        let read = move |ledger: &Ledger| {
            // A ledger that is new has not been told.
            let since = match ledger.auto_since()? {
                Some(since) => since,
                None => ledger.set_auto_since(Some(now)).map(|()| now)?,
            };
            let is_busy = ledger.has_auto_session()?;
            let is_over_cap = holds::is_over_cap(ledger.spent_today(now)?, &crew);
            Ok(Some(AutoState { since, is_busy, is_over_cap }))
        };
        self.ledger.run(read).await
    }

    /// Gives the moment when a mention that waits may start.
    pub(super) async fn start_auto(&self, settings: &Settings) -> Result<Option<Time>> {
        let Some(state) = self.auto_state(settings).await?.filter(|it| !it.is_busy) else {
            return Ok(None);
        };
        let (start, _) = self.arrange(&self.ledger, settings, None).await?.auto(settings, state);
        let now = self.clock.now();
        if let Some(key) = start {
            let is_granted = self.sessions_status(settings).await?.granted_until.is_some();
            let mode = Some(if is_granted { Mode::Ask } else { Mode::Plan });
            self.dispatch(settings, &DispatchRequest { keys: vec![key], repo: None, mode }, false)
                .await?;
        }
        Ok(settings.auto_opens(now).or(state.is_over_cap.then(|| holds::next_midnight(now))))
    }
}
