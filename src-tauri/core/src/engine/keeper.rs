//! The vault for async callers, who must not hang while the keychain's prompt goes unanswered.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{oneshot, watch};

use crate::error::{Code, Error, Result};
use crate::settings::Settings;
use crate::vault::Vault;

/// A keychain that takes longer than this is showing a prompt.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Keeper(Arc<Shared>);

struct Shared {
    vault: Vault,
    uses_keychain: bool,
    changed: watch::Sender<()>,
    /// One caller at a time, so that a refused prompt is not shown again to the next in line.
    turn: Arc<tokio::sync::Mutex<()>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    busy_since: Option<Instant>,
    /// Stands until the owner retries; asking again unasked would raise prompt after prompt.
    refusal: Option<Error>,
    /// Nothing is saved yet, and saving failed for want of a keychain.
    cannot_save: Option<Error>,
}

/// The settings to show things by: the defaults, where the owner's cannot be had.
pub struct Shown {
    pub settings: Settings,
    pub waiting: bool,
    pub problem: Option<Error>,
    pub are_the_owners: bool,
}

impl Keeper {
    pub fn new(vault: Vault, uses_keychain: bool, changed: watch::Sender<()>) -> Self {
        let (turn, state) = Default::default();
        Self(Arc::new(Shared { vault, uses_keychain, changed, turn, state }))
    }

    /// Waits for as long as the keychain does.
    pub async fn settings(&self) -> Result<Settings> {
        self.call(|shared| {
            if let Some(refusal) = shared.state().refusal.clone() {
                return Err(refusal);
            }
            let settings = shared.vault.read();
            shared.state().refusal = of_the_keychain(&settings);
            settings
        })
        .await
    }

    /// Never waits for a prompt.
    pub async fn shown(&self) -> Shown {
        let busy_for = self.0.state().busy_since.map_or(Duration::ZERO, |since| since.elapsed());
        let read = if self.0.uses_keychain {
            tokio::time::timeout(PATIENCE.saturating_sub(busy_for), self.settings()).await.ok()
        } else {
            Some(self.settings().await)
        };
        let (settings, waiting, problem) = match read {
            Some(Ok(settings)) => (Some(settings), false, self.0.state().cannot_save.clone()),
            Some(Err(error)) => (None, false, Some(error)),
            None => (None, true, Some(unanswered())),
        };
        Shown {
            are_the_owners: settings.is_some(),
            settings: settings.unwrap_or_default(),
            waiting,
            problem,
        }
    }

    /// Gives the settings before and after.
    pub async fn update(
        &self,
        change: impl FnOnce(&mut Settings) -> Result<()> + Send + 'static,
    ) -> Result<(Settings, Settings)> {
        let updated = self.call(|shared| {
            let mut before = Settings::default();
            let after = shared.vault.update(|settings| {
                before = settings.clone();
                change(settings)
            });
            let mut state = shared.state();
            match of_the_keychain(&after) {
                Some(refusal) => state.cannot_save = Some(refusal),
                None if after.is_ok() => (state.refusal, state.cannot_save) = (None, None),
                None => {}
            }
            Ok((before, after?))
        });
        let updated = updated.await;
        self.0.changed.send_replace(());
        updated
    }

    /// Asks the keychain again, which may raise its prompt.
    pub async fn retry(&self) -> Result<()> {
        let probed = self.retry_quietly().await;
        self.0.changed.send_replace(());
        probed
    }

    /// The same, telling nobody unless it works.
    pub async fn retry_quietly(&self) -> Result<()> {
        self.call(|shared| {
            let probed = shared.vault.probe();
            let mut state = shared.state();
            let refusal = of_the_keychain(&probed);
            state.refusal = state.refusal.take().and(refusal.clone());
            state.cannot_save = refusal;
            probed.inspect(|()| shared.changed.send_replace(()))
        })
        .await
    }

    async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Shared) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.0.turn.clone().lock_owned().await;
        let (shared, (done, mut result)) = (self.0.clone(), oneshot::channel());
        let started = Instant::now();
        shared.state().busy_since = Some(started);
        // Not the runtime's pool, which would hold up the exit until the prompt is answered.
        std::thread::spawn(move || {
            let result = work(&shared);
            shared.state().busy_since = None;
            drop(turn);
            if done.send(result).is_err() || started.elapsed() >= PATIENCE {
                shared.changed.send_replace(());
            }
        });
        let result = match tokio::time::timeout(PATIENCE, &mut result).await {
            Ok(result) => result,
            Err(_) => {
                self.0.changed.send_replace(());
                result.await
            }
        };
        result.unwrap_or_else(|_| Err(unanswered()))
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn of_the_keychain<T>(result: &Result<T>) -> Option<Error> {
    let error = result.as_ref().err()?;
    matches!(error.code, Code::KeychainLocked | Code::KeychainAbsent).then(|| error.clone())
}

fn unanswered() -> Error {
    Error::new(
        Code::KeychainLocked,
        "The keychain has not answered yet.",
        "Look for its prompt and unlock it.",
    )
}
