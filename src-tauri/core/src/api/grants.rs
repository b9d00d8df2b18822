//! The owner's calls on grants, shared sessions and standing replies. No agent's tool leads here.

use super::*;
use crate::error::{Code, Error};
use crate::key::ChannelId;
use crate::poll;
use crate::settings::{ChannelRef, Connection, Settings};

impl Radar {
    /// Newest first. They are the owner's also while the sample is on show.
    pub async fn grants(&self, request: GrantsRequest) -> Result<Vec<Grant>> {
        let now = self.engine.clock.now();
        self.engine.ledger.run(move |ledger| ledger.grants(request.all, now)).await
    }

    pub async fn revoke_grant(&self, request: RevokeRequest) -> Result<()> {
        let now = self.engine.clock.now();
        self.write_to(self.engine.ledger.clone(), move |it| {
            it.end_grants(request.id, "You revoked it.", now)
        })
        .await
    }

    /// The app or `run` then keeps the thread and the session in step.
    pub async fn share_session(&self, request: ShareRequest) -> Result<Grant> {
        self.own_ledger()?.fault().map_or(Ok(()), Err)?;
        if let SharedSession::Start { task, .. } = &request.session {
            sessions::refuse_long(task)?;
        }
        let id = self.engine.share_session(&self.engine.keeper.settings().await?, request).await?;
        self.grant(id).await
    }

    pub async fn set_access(
        &self,
        AccessRequest { grant, access }: AccessRequest,
    ) -> Result<Grant> {
        let (access, now) = (self.engine.access(access).await?, self.engine.clock.now());
        self.write_to(self.own_ledger()?, move |it| it.set_access(grant, &access, now)).await?;
        self.grant(grant).await
    }

    /// Of each watched channel.
    pub async fn standing_replies(&self) -> Result<Vec<StandingReplies>> {
        if self.shows_sample() {
            return Ok(Vec::new());
        }
        let (watched, now) = (
            self.watched(&self.engine.keeper.shown().await.settings).await?,
            self.engine.clock.now(),
        );
        let read = move |it: &Ledger| {
            watched
                .iter()
                .map(|(connection, channel, _)| it.standing_replies(&connection.name, channel, now))
                .collect()
        };
        self.engine.ledger.run(read).await
    }

    pub async fn set_standing_replies(&self, request: StandingRequest) -> Result<StandingReplies> {
        self.own_ledger()?.fault().map_or(Ok(()), Err)?;
        let settings = self.engine.keeper.settings().await?;
        let (connection, channel) = self.watched_channel(&settings, &request.channel).await?;
        self.engine.set_standing_replies(&settings, &connection, &channel, request).await?;
        let now = self.engine.clock.now();
        self.engine.ledger.run(move |it| it.standing_replies(&connection.name, &channel, now)).await
    }

    /// The newest 200.
    pub async fn standing_responses(
        &self,
        request: ResponsesRequest,
    ) -> Result<Vec<StandingResponse>> {
        let channel = match request.channel {
            Some(typed) => Some(
                self.watched_channel(&self.engine.keeper.shown().await.settings, &typed).await?.1,
            ),
            None => None,
        };
        self.ledger().run(move |ledger| ledger.responses(channel.as_ref())).await
    }

    async fn grant(&self, id: i64) -> Result<Grant> {
        let now = self.engine.clock.now();
        self.engine.ledger.run(move |ledger| ledger.grant(id, now)).await
    }

    /// Those that a poll has reached, each with its label.
    async fn watched(&self, settings: &Settings) -> Result<Vec<(Connection, ChannelId, String)>> {
        let connections = Vec::from_iter(settings.connected().cloned());
        let read = move |ledger: &Ledger| {
            let mut all: Vec<(Connection, ChannelId, String)> = Vec::new();
            for connection in connections {
                for id in
                    poll::watched(ledger, &connection)?.into_iter().filter_map(|(_, it)| it.channel)
                {
                    let known = ledger.channel(&id)?.filter(|_| all.iter().all(|it| it.1 != id));
                    all.extend(known.map(|known| (connection.clone(), id, known.label)));
                }
            }
            Ok(all)
        };
        self.engine.ledger.run(read).await
    }

    async fn watched_channel(
        &self,
        settings: &Settings,
        typed: &str,
    ) -> Result<(Connection, ChannelId)> {
        let (typed, mut watched) = (typed.trim(), self.watched(settings).await?);
        let named = ChannelRef::parse(typed).ok();
        watched.retain(|(_, id, label)| {
            label.eq_ignore_ascii_case(typed)
                || named.as_ref().is_some_and(|it| it.is(id, label.trim_start_matches('#')))
        });
        match (watched.pop(), watched.is_empty()) {
            (Some((connection, id, _)), true) => Ok((connection, id)),
            (Some(_), false) => Err(Error::new(
                Code::BadRequest,
                format!("Several watched channels are called {typed}."),
                "Give its id or its link.",
            )),
            (None, _) => Err(Error::new(
                Code::UnknownChannel,
                format!("No watched channel is called {typed}."),
                "Watch it, and poll once.",
            )),
        }
    }
}
