//! Keeps a socket open to each workspace that has an app-level token. Polls go on beside it.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use futures_util::future::join_all;
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::mpsc;
use tokio::time::Instant;

use super::Engine;
use crate::error::{Code, Error, Result};
use crate::key::ItemKey;
use crate::ledger::Ledger;
use crate::message::LiveEvent;
use crate::poll;
use crate::redact::redact;
use crate::settings::{Connection, Settings};
use crate::slack::Socket;
use crate::view::{ActivityKind, Event, LiveStatus};

/// A socket that lasted so long was sound, and the next is opened without a longer wait.
const SOUND_AFTER: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
/// A repeat that is older still changes nothing, but for a reaction until the next poll.
const EVENTS_REMEMBERED: usize = 2048;
/// Beyond these, the next poll reads them.
const MOST_UNREAD: usize = 20;

fn live_lock(name: &str) -> String {
    format!("live-{name}.lock")
}

impl Engine {
    pub(super) async fn keep_live(&self) {
        let mut changes = self.changed.subscribe();
        loop {
            let wanted = self.live_connections().await;
            let listen = async {
                join_all(wanted.iter().map(|(connection, token)| self.listen(connection, token)))
                    .await;
                std::future::pending().await
            };
            let is_same = |now: Vec<(Connection, SecretString)>| {
                now.len() == wanted.len()
                    && now.iter().zip(&wanted).all(|((one, its), (other, token))| {
                        one.name == other.name
                            && one.same_source(other)
                            && its.expose_secret() == token.expose_secret()
                    })
            };
            let until_changed = async {
                while changes.changed().await.is_ok() && is_same(self.live_connections().await) {
                    tokio::time::sleep(Duration::from_millis(200)).await;
                }
            };
            tokio::select! {
                () = listen => {}
                () = until_changed => {}
            }
        }
    }

    /// None for a workspace with no app-level token.
    pub(crate) async fn live_status(
        &self,
        settings: &Settings,
        name: &str,
    ) -> Result<Option<LiveStatus>> {
        if settings.named(name).and_then(Connection::app_token).is_none() {
            return Ok(None);
        } else if self.home.try_lock(&live_lock(name))?.is_some() {
            // What is on record is of a socket that is gone.
            return Ok(Some(LiveStatus::default()));
        }
        let name = name.to_owned();
        self.ledger.run(move |it| it.live_status(&name)).await.map(Some)
    }

    async fn live_connections(&self) -> Vec<(Connection, SecretString)> {
        let settings = self.keeper.settings().await.ok().filter(|it| !it.paused);
        let connections = settings.iter().flat_map(Settings::connected).filter(|it| it.can_poll());
        connections.filter_map(|it| Some((it.clone(), it.app_token()?.clone()))).collect()
    }

    async fn listen(&self, connection: &Connection, token: &SecretString) {
        let _lock = self.take_lock(&live_lock(&connection.name)).await;
        let pauses = ExponentialBuilder::new()
            .with_jitter()
            .with_max_delay(LONGEST_PAUSE)
            .without_max_times();
        let (mut backoff, mut seen) = (pauses.build(), VecDeque::new());
        self.note_live(connection, LiveStatus::default()).await;
        loop {
            let began = Instant::now();
            let Err(problem) = self.hear_socket(connection, token, &mut seen).await;
            if began.elapsed() > SOUND_AFTER {
                backoff = pauses.build();
            }
            let asked = Duration::from_secs(problem.retry_after_secs.unwrap_or(0).into());
            tracing::info!(code = ?problem.code, "the socket ended");
            self.note_live(connection, LiveStatus { is_connected: false, problem: Some(problem) })
                .await;
            tokio::time::sleep(backoff.next().unwrap_or(LONGEST_PAUSE).max(asked)).await;
        }
    }

    /// An event is acknowledged only once it is stored.
    async fn hear_socket(
        &self,
        connection: &Connection,
        token: &SecretString,
        seen: &mut VecDeque<String>,
    ) -> Result<Infallible> {
        let mut socket = Socket::open(connection, token).await?;
        let name = connection.name.clone();
        // Slack does not replay what happened while no socket was open.
        self.ledger.run(move |it| it.set_poll_wanted(&name, true)).await?;
        self.note_live(connection, LiveStatus { is_connected: true, problem: None }).await;
        let (unread, mut to_read) = mpsc::channel::<ItemKey>(MOST_UNREAD);
        let hear = async {
            loop {
                let mut envelopes = socket.receive().await?;
                let (mut ids, mut events) = (Vec::new(), Vec::new());
                for envelope in &mut envelopes {
                    if !envelope
                        .event_id
                        .as_ref()
                        .is_some_and(|id| seen.contains(id) || ids.contains(id))
                    {
                        ids.extend(envelope.event_id.take());
                        events.extend(envelope.event.take());
                    }
                }
                for key in self.take_events(&connection.name, events).await? {
                    let _ = unread.try_send(key);
                }
                seen.extend(ids);
                seen.drain(..seen.len().saturating_sub(EVENTS_REMEMBERED));
                socket.acknowledge(&envelopes).await?;
            }
        };
        let read = async {
            while let Some(key) = to_read.recv().await {
                // If it fails, the next poll makes up for it.
                if let Ok(source) = self.source(connection).await {
                    drop(poll::read_thread(&self.ledger, &*source.read, &key, &self.clock).await);
                }
            }
            std::future::pending().await
        };
        tokio::select! {
            ended = hear => ended,
            ended = read => ended,
        }
    }

    /// Gives the threads that are still to be read.
    pub(crate) async fn take_events(
        &self,
        name: &str,
        events: Vec<LiveEvent>,
    ) -> Result<Vec<ItemKey>> {
        if events.is_empty() {
            return Ok(Vec::new());
        }
        let connection =
            self.keeper.settings().await?.named(name).cloned().ok_or_else(super::not_connected)?;
        let now = self.clock.now();
        let ingest = move |ledger: &Ledger| {
            let watched =
                poll::watched(ledger, &connection)?.into_iter().filter_map(|(_, it)| it.channel);
            let before = ledger.version()?;
            let unread = ledger.ingest_events(&Vec::from_iter(watched), &events, now)?;
            Ok((unread, ledger.version()? != before))
        };
        let (unread, is_news) = self.ledger.run(ingest).await?;
        if is_news {
            // Ahead of the relay, which may be resting.
            let _ = self.events.send(Event::Changed);
        }
        Ok(unread)
    }

    /// Only what the owner has to mend is logged, and once.
    async fn note_live(&self, connection: &Connection, status: LiveStatus) {
        let (name, now) = (connection.name.clone(), self.clock.now());
        let note = move |ledger: &Ledger| {
            let is_the_owners =
                |it: &&Error| matches!(it.code, Code::BadSetting | Code::NotAllowed);
            if let Some(problem) = status.problem.as_ref().filter(is_the_owners)
                && ledger.live_status(&name)? != status
            {
                ledger.log(
                    ActivityKind::Poll,
                    &redact(&crate::phrase::in_workspace(&name, &problem.message)),
                    true,
                    now,
                )?;
            }
            ledger.set_live_status(&name, &status)
        };
        if let Err(error) = self.ledger.run(note).await {
            tracing::warn!(code = ?error.code, "the socket's state could not be noted");
        }
    }
}
