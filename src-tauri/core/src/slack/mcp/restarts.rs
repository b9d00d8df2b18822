//! How long a server that keeps failing is left alone.

use std::time::Duration;

use tokio::time::Instant;

use crate::error::{Code, Error, Result};

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A call sits out a pause this short, and fails in a longer one.
const SHORT_PAUSE: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Restarts {
    /// Since the server last answered a call.
    failures: u32,
    paused: Option<(Instant, Error)>,
}

impl Restarts {
    /// The first failure costs no pause, and each further one doubles it.
    pub fn note_failure(&mut self, error: &Error) {
        self.failures = self.failures.saturating_add(1);
        let Some(doublings) = self.failures.checked_sub(2) else { return };
        // The owner mends these elsewhere, and then expects the very next call to work.
        let is_outside =
            matches!(error.code, Code::SignedOut | Code::Offline | Code::ServerMissing);
        let longest = if is_outside { SHORT_PAUSE } else { LONGEST_PAUSE };
        let pause = (FIRST_PAUSE * (1 << doublings.min(16))).min(longest);
        self.paused = Some((Instant::now() + pause, error.clone()));
    }

    /// How long to wait before the next start, or the reason why there is none yet.
    pub fn wait(&self) -> Result<Duration> {
        let Some((until, error)) = &self.paused else { return Ok(Duration::ZERO) };
        let left = until.saturating_duration_since(Instant::now());
        if left <= SHORT_PAUSE {
            return Ok(left);
        }
        let (cause, failures) = (&error.message, self.failures);
        let message = format!("{cause} After {failures} failures it rests for up to a minute.");
        Err(Error { message, ..error.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waits(code: Code) -> Vec<Option<u64>> {
        let mut restarts = Restarts::default();
        let fail = |_| {
            restarts.note_failure(&Error::new(code, "It failed.", ""));
            restarts.wait().ok().map(|wait| wait.as_secs())
        };
        (0..6).map(fail).collect()
    }

    #[tokio::test(start_paused = true)]
    async fn a_crash_earns_ever_longer_pauses_and_a_lost_login_only_short_ones() {
        assert_eq!(waits(Code::SourceFailed), [Some(0), Some(1), Some(2), Some(4), None, None]);
        assert_eq!(waits(Code::SignedOut), [0, 1, 2, 4, 4, 4].map(Some));
    }
}
