//! Calls that reach an item's thread in Slack, and what stands in their way.

use base64::Engine as _;

use super::*;
use crate::error::{Code, Error};
use crate::key::ItemKey;
use crate::ledger::ConnectionState;
use crate::settings::{Connection, Settings};
use crate::slack::{Ability, Source};
use crate::{poll, reply};

/// The way to an item's thread.
struct Way {
    connection: Connection,
    known: ConnectionState,
}

impl Way {
    fn lacks(&self, ability: Ability) -> Option<String> {
        self.known.capabilities.as_ref()?.lacks.get(&ability).cloned()
    }

    /// What is known to stand in the way of a send, without asking Slack.
    fn hindrance(&self, detail: &Detail) -> Option<Error> {
        let cannot_post = self.lacks(Ability::Post).map(|why| {
            Error::new(
                Code::Unsupported,
                format!("This source cannot post. {why}"),
                "Reply in Slack.",
            )
        });
        cannot_post.or(detail.item.deleted.then(reply::parent_is_gone)).or(self
            .known
            .problem
            .clone()
            .filter(|problem| problem.code == Code::SignedOut))
    }
}

impl Radar {
    pub async fn send(&self, request: SendRequest) -> Result<Sent> {
        let SendRequest { key, text, seen_until } = request;
        reply::check_text(&text)?;
        // First of all, so that the text outlives whatever goes wrong.
        self.save_draft(DraftRequest { key: key.clone(), text: text.clone() }).await?;
        let (way, source, before) = self.reach(key).await?;
        // Whether the login is still lost, the read before the post will tell.
        if let Some(error) = way.hindrance(&before).filter(|error| error.code != Code::SignedOut) {
            return Err(error);
        }
        let Engine { ledger, clock, .. } = &*self.engine;
        let (key, name) = (before.item.key.clone(), way.connection.name.clone());
        // Polls must be able to settle the send, even in a channel that they do not watch.
        ledger.run(move |ledger| ledger.follow(&key, &name)).await?;
        let as_owner = way.known.capabilities.is_some_and(|can| can.has(Ability::PostAsOwner));
        let sent =
            reply::send(ledger, (&source, as_owner), clock, &before, &text, seen_until).await;
        self.engine.watch_login(&way.connection, sent).await
    }

    /// Re-reads the thread from Slack, which also settles a send whose outcome is unknown.
    pub async fn refresh_thread(&self, request: KeyRequest) -> Result<Detail> {
        let (way, source, detail) = self.reach(request.key.clone()).await?;
        let Engine { ledger, clock, .. } = &*self.engine;
        let read = poll::read_thread(ledger, &*source.read, &detail.item.key, clock).await;
        self.engine.watch_login(&way.connection, read).await?;
        self.show(request).await
    }

    /// For a thread that is open in the window. It reads nothing where events come by themselves, or
    /// where Slack is short of calls.
    pub async fn keep_fresh(&self, request: KeyRequest) -> Result<()> {
        let Engine { ledger, clock, keeper, .. } = &*self.engine;
        let settings = keeper.shown().await.settings;
        let Ok(Way { connection, known }) = self.way(&settings, &request.key).await else {
            return Ok(());
        };
        let is_live = self
            .engine
            .live_status(&settings, &connection.name)
            .await?
            .is_some_and(|it| it.is_connected);
        if settings.paused
            || is_live
            || known.problem.is_some()
            || poll::is_throttled(&known, clock.now())
        {
            return Ok(());
        }
        let source = self.engine.source(&connection).await?;
        let read = poll::read_thread(ledger, &*source.read, &request.key, clock).await;
        self.engine.watch_login(&connection, read).await.map(drop)
    }

    /// Fetches an image or a recording. It is never stored, and its address never leaves the core.
    pub async fn attachment(&self, request: AttachmentRequest) -> Result<Attachment> {
        let (way, source, detail) = self.reach(request.key).await?;
        let mut files = detail.replies.iter().chain([&detail.message]).flat_map(|post| &post.files);
        if !files.any(|file| file.id == request.file) {
            return Err(Error::new(
                Code::NotFound,
                "This thread has no such file.",
                "Open it in Slack.",
            ));
        }
        let file = source.read.file(&request.file).await;
        let file = self.engine.watch_login(&way.connection, file).await?;
        let base64 = base64::engine::general_purpose::STANDARD.encode(file.bytes);
        Ok(Attachment { mimetype: file.mimetype, base64 })
    }

    /// Fills in what the item's source can and cannot do for it.
    pub(super) async fn note_the_way(&self, settings: Result<&Settings>, detail: &mut Detail) {
        let way = match settings {
            Ok(settings) => self.way(settings, &detail.item.key).await,
            Err(error) => Err(error),
        };
        match way {
            Ok(way) => {
                detail.cannot_send = way.hindrance(detail);
                detail.send_note = way.lacks(Ability::PostAsOwner);
                detail.cannot_show_files = way.lacks(Ability::Files);
            }
            Err(error) => {
                detail.cannot_show_files = Some(error.message.clone());
                detail.cannot_send = Some(error);
            }
        }
    }

    /// With the item as the ledger has it.
    async fn reach(&self, key: ItemKey) -> Result<(Way, Source, Detail)> {
        let detail = self.ledger().run(move |ledger| ledger.detail(&key)).await?;
        let way = self.way(&self.engine.keeper.settings().await?, &detail.item.key).await?;
        let source = self.engine.source(&way.connection).await?;
        Ok((way, source, detail))
    }

    async fn way(&self, settings: &Settings, key: &ItemKey) -> Result<Way> {
        if self.shows_sample() {
            return Err(nothing_leaves_the_sample());
        }
        let connection = self.engine.connection_to(settings, &key.channel).await?;
        if key.channel.is_made_up() {
            let message =
                "The export did not give this channel's id, so its threads cannot be reached.";
            let hint = "Find the thread in Slack and reply there.";
            return Err(Error::new(Code::UnknownChannel, message, hint));
        }
        let name = connection.name.clone();
        let known = self.engine.ledger.run(move |ledger| ledger.connection(&name)).await?;
        Ok(Way { connection, known })
    }
}

pub(super) fn nothing_leaves_the_sample() -> Error {
    Error::new(
        Code::NotSetUp,
        "This is the sample workspace, and nothing in it reaches Slack.",
        "Leave the sample and connect Slack to reply from here.",
    )
}
