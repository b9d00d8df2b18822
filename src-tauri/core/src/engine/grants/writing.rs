//! The one way in which anything is written under a grant, and the reading that goes before it.

use std::time::Duration;

use tokio::time::Instant;

use crate::engine::{Engine, not_connected};
use crate::error::{Code, Error, Result};
use crate::key::ItemKey;
use crate::ledger::{Claim, Ledger, Outcome};
use crate::poll;
use crate::settings::Settings;
use crate::slack::Source;
use crate::time::{SlackTs, Time};

/// Slack takes one new message a second in a channel, and 50 changes a minute in a workspace.
const PACE: Duration = Duration::from_millis(1250);
const AFTER_A_FAILURE: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(300);

pub(super) fn refuse_if_paused(settings: &Settings) -> Result<()> {
    let paused = || {
        Error::new(
            Code::NotAllowed,
            "Polling is paused, so nothing is written.",
            "Resume it first.",
        )
    };
    if settings.paused { Err(paused()) } else { Ok(()) }
}

impl Engine {
    pub(super) async fn source_named(&self, connection: &str) -> Result<Source> {
        self.source(self.keeper.settings().await?.named(connection).ok_or_else(not_connected)?)
            .await
    }

    /// The claim is made after any wait, so a grant that ends meanwhile writes nothing.
    pub(super) async fn write_under_grant<Why: Send + 'static>(
        &self,
        source: &Source,
        claim: impl FnOnce(&Ledger, Time) -> Result<Result<Claim, Why>> + Send + 'static,
    ) -> Result<Result<Outcome, Why>> {
        let mut next = self.next_write.lock().await;
        tokio::time::sleep_until(next.unwrap_or_else(Instant::now)).await;
        refuse_if_paused(&self.keeper.settings().await?)?;
        let now = self.clock.now();
        let Claim { permit, receipt } = match self.ledger.run(move |it| claim(it, now)).await? {
            Ok(claim) => claim,
            Err(why) => return Ok(Err(why)),
        };
        let outcome = Outcome::of(source.post.write(permit).await);
        let wait = match &outcome {
            Outcome::Sent(_) => PACE,
            Outcome::Refused(error) | Outcome::Unknown(error) => error
                .retry_after_secs
                .map_or(AFTER_A_FAILURE, |secs| Duration::from_secs(secs.into())),
        };
        *next = Some(Instant::now() + wait.clamp(PACE, LONGEST_WAIT));
        let (recorded, now) = (outcome.clone(), self.clock.now());
        self.ledger.run(move |it| it.finish_write(&receipt, &recorded, now)).await?;
        Ok(Ok(outcome))
    }

    /// Also learns who is in it, since a bot is not to be taken for a person. Gives its newest message.
    pub(super) async fn read_with_names(&self, source: &Source, key: &ItemKey) -> Result<SlackTs> {
        let newest = poll::read_thread(&self.ledger, &*source.read, key, &self.clock).await?;
        let key = key.clone();
        for id in self.ledger.run(move |it| it.strangers_in(&key)).await? {
            let (person, now) = (poll::one_call(source.read.person(&id).await)?, self.clock.now());
            let learn = move |ledger: &Ledger| match person {
                Ok(person) => ledger.learn_people(&[person], now),
                Err(error) if error.code == Code::SourceFailed => Err(error),
                Err(_) => ledger.note_nameless(&[id], now),
            };
            self.ledger.run(learn).await?;
        }
        Ok(newest)
    }
}
