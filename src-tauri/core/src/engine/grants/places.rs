//! Where a session is to be shared: a channel, a person or a thread, as the owner names it.

use crate::engine::Engine;
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::ledger::ConnectionState;
use crate::message::{Channel, is_called};
use crate::poll::Cycle;
use crate::settings::{ChannelRef, Connection, Settings};
use crate::slack::{self, Ability, Source, SourceKind};
use crate::time::SlackTs;

pub(super) struct Place {
    pub connection: Connection,
    pub source: Source,
    pub channel: Channel,
    /// Any message of it.
    pub thread: Option<SlackTs>,
}

enum Named {
    Channel(ChannelRef),
    Person(String),
}

impl Engine {
    pub(super) async fn find_place(
        &self,
        settings: &Settings,
        typed: &str,
        workspace: Option<&str>,
    ) -> Result<Place> {
        let (typed, key) = (typed.trim(), typed.parse::<ItemKey>().ok());
        let names = match (&key, ChannelRef::parse(typed)) {
            (Some(key), _) => vec![Named::Channel(ChannelRef::Id(key.channel.clone()))],
            (None, Ok(channel)) if typed.starts_with('#') => vec![Named::Channel(channel)],
            (None, Ok(channel)) if !typed.starts_with("<@") => {
                let name = typed.to_owned();
                let person = self.ledger.run(move |it| it.person_called(&name)).await.ok();
                [Named::Channel(channel)].into_iter().chain(person.map(Named::Person)).collect()
            }
            _ => vec![Named::Person(self.find_person(settings, typed).await?)],
        };
        let mut connections = self.connections(settings, workspace).await?;
        connections.retain(|it| slack::kind_of(it) == Some(SourceKind::Token));
        if connections.is_empty() {
            return Err(slack::needs_a_token());
        }
        for named in &names {
            let mut found = Vec::new();
            for connection in &connections {
                let source = self.source(connection).await?;
                match self.watch_login(connection, find(&source, named).await).await {
                    Ok(channel) => found.push(Place {
                        connection: connection.clone(),
                        source,
                        channel,
                        thread: key.as_ref().map(|it| it.ts),
                    }),
                    Err(error) if matches!(error.code, Code::UnknownChannel | Code::NotFound) => {}
                    Err(error) => return Err(error),
                }
            }
            if found.len() > 1 {
                return Err(Error::new(
                    Code::BadRequest,
                    format!("Several workspaces have {typed}."),
                    "Say which, with --workspace.",
                ));
            } else if let Some(place) = found.pop() {
                let (known, now) =
                    (self.check_source(settings, &place.connection).await?, self.clock.now());
                let channel = place.channel.clone();
                self.ledger
                    .run(move |it| it.describe_channel(known.workspace, &channel, now))
                    .await?;
                return Ok(place);
            }
        }
        Err(nowhere(typed))
    }

    /// Slack is asked only for a name that the ledger does not know.
    pub(super) async fn find_person(&self, settings: &Settings, typed: &str) -> Result<String> {
        let known = || {
            let typed = typed.to_owned();
            self.ledger.run(move |it| it.person_called(&typed))
        };
        if known().await.is_err_and(|error| error.code == Code::NotFound) {
            for connection in settings.connected() {
                let (mut people, now) =
                    (self.source(connection).await?.read.people().await?, self.clock.now());
                people.retain(|it| !it.is_bot && is_called(&it.name, typed));
                self.ledger.run(move |it| it.learn_people(&people, now)).await?;
            }
        }
        known().await
    }

    /// Fails unless it can write under a grant, and tell the owner from everybody else.
    pub(super) async fn check_source(
        &self,
        settings: &Settings,
        connection: &Connection,
    ) -> Result<ConnectionState> {
        let source = self.source(connection).await?;
        if source.kind != SourceKind::Token {
            return Err(slack::needs_a_token());
        }
        let cycle = Cycle {
            ledger: &self.ledger,
            slack: &*source.read,
            settings,
            connection,
            clock: &self.clock,
            doing: &drop,
        };
        let known = self.watch_login(connection, cycle.identify().await).await?;
        if let Some(why) = known.can.lacks.get(&Ability::Post) {
            Err(Error::new(
                Code::Unsupported,
                format!("This source cannot post. {why}"),
                "Connect with another token.",
            ))
        } else if known.state.user_id.is_none() {
            Err(Error::new(
                Code::NotSetUp,
                "It is not known who you are in Slack.",
                "Set `slack_user_id`.",
            ))
        } else {
            Ok(known.state)
        }
    }

    /// What is said there would go to a model.
    pub(super) async fn refuse_withheld(
        &self,
        settings: &Settings,
        channel: &ChannelId,
    ) -> Result<()> {
        self.hand_rules_to_ledger(settings).await?;
        match self
            .ledger
            .run(|it| it.withheld_channels())
            .await?
            .iter()
            .any(|(id, _)| id == channel)
        {
            true => Err(Error::new(
                Code::NotAllowed,
                "That channel is never sent to a model.",
                "See no_model_channels in Settings.",
            )),
            false => Ok(()),
        }
    }
}

async fn find(source: &Source, named: &Named) -> Result<Channel> {
    match named {
        Named::Channel(ChannelRef::Id(id)) => source.read.channel(id).await,
        Named::Channel(name) => {
            let own = source.read.channels(false).await?;
            own.into_iter()
                .find(|it| name.is(&it.id, &it.name))
                .ok_or_else(|| nowhere(&name.to_string()))
        }
        Named::Person(id) => match source
            .read
            .channels(false)
            .await?
            .into_iter()
            .find(|it| it.partner.as_ref() == Some(id))
        {
            Some(dm) => Ok(dm),
            None => source.read.channel(&source.post.open_dm(id).await?).await,
        },
    }
}

fn nowhere(typed: &str) -> Error {
    let hint = "Give #channel for one that you are in, @person, or the link to a thread.";
    Error::new(
        Code::UnknownChannel,
        format!("\"{typed}\" is no channel, person or thread that you can reach."),
        hint,
    )
}
