//! Each workspace's source, kept from one use to the next, and which one a name or an item means.

use super::Engine;
use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
use crate::ledger::Ledger;
use crate::poll;
use crate::settings::{Connection, Settings};
use crate::slack::{self, Source};

impl Engine {
    pub async fn source(&self, connection: &Connection) -> Result<Source> {
        let mut kept = self.sources.lock().await;
        if let Some((_, source)) =
            kept.get(&connection.name).filter(|it| it.0.same_source(connection))
        {
            return Ok(source.clone());
        }
        if let Some((_, outdated)) = kept.remove(&connection.name) {
            outdated.read.close().await;
        }
        let source = slack::connect(connection)?.ok_or_else(not_connected)?;
        kept.insert(connection.name.clone(), (connection.clone(), source.clone()));
        Ok(source)
    }

    /// Forgets the pollers' state, as a new process would, and takes this source.
    #[cfg(test)]
    pub(crate) async fn restart_with(&self, source: Source) -> Result<()> {
        self.pollers().clear();
        let connection = self.keeper.settings().await?.connection;
        *self.sources.lock().await = [(connection.name.clone(), (connection, source))].into();
        Ok(())
    }

    /// Ends the sources of all connections but those that are kept.
    pub async fn close_sources(&self, is_kept: impl Fn(&str) -> bool) {
        let mut sources = self.sources.lock().await;
        let closing: Vec<_> = sources.extract_if(.., |name, _| !is_kept(name)).collect();
        for (_, (_, source)) in closing {
            source.read.close().await;
        }
    }

    /// Those with a source that go by this name, or all of them. Never empty.
    pub async fn connections(
        &self,
        settings: &Settings,
        workspace: Option<&str>,
    ) -> Result<Vec<Connection>> {
        let mut connections: Vec<Connection> = settings.connected().cloned().collect();
        if let Some(workspace) = workspace {
            let name = self.name_of(settings, workspace).await?;
            connections.retain(|connection| connection.name == name);
        }
        if connections.is_empty() { Err(not_connected()) } else { Ok(connections) }
    }

    /// The owner's name for a workspace that may be given by Slack's name, its address or its id.
    pub async fn name_of(&self, settings: &Settings, workspace: &str) -> Result<String> {
        let named = settings.named(workspace).map(|connection| connection.name.clone());
        // An address may be that of another workspace than the one named after it.
        if let Some(name) = named.clone().filter(|_| !workspace.contains('.')) {
            return Ok(name);
        }
        let names: Vec<String> = settings.connections().map(|it| it.name.clone()).collect();
        let workspace = workspace.to_owned();
        self.ledger
            .run(move |ledger| {
                let ids = match (ledger.workspaces_called(&workspace), named) {
                    (Err(_), Some(name)) => return Ok(name),
                    (ids, _) => ids?,
                };
                for name in names {
                    if ids.contains(&ledger.connection(&name)?.workspace) {
                        return Ok(name);
                    }
                }
                Err(not_connected())
            })
            .await
    }

    /// The connection through which a channel's threads are read and answered.
    pub async fn connection_to(
        &self,
        settings: &Settings,
        channel: &ChannelId,
    ) -> Result<Connection> {
        let (connections, channel) = (self.connections(settings, None).await?, channel.clone());
        self.ledger.run(move |ledger| leading_to(ledger, connections, &channel)).await
    }

    /// Passes on the result of a call outside a poll, recording a login that it found lost.
    pub async fn watch_login<T>(&self, connection: &Connection, result: Result<T>) -> Result<T> {
        if let Err(error) = &result
            && error.code == Code::SignedOut
        {
            let (name, error, now) = (connection.name.clone(), error.clone(), self.clock.now());
            self.ledger.run(move |it| it.set_connection_problem(&name, Some(&error), now)).await?;
        }
        result
    }
}

fn leading_to(
    ledger: &Ledger,
    mut connections: Vec<Connection>,
    channel: &ChannelId,
) -> Result<Connection> {
    let known = ledger.connections_to(channel)?;
    // Two workspaces may share a channel. Its rows and links name one, and that one replies.
    connections.sort_by_key(|connection| !known.contains(&connection.name));
    for connection in &connections {
        let watches = poll::watched(ledger, connection)?;
        if watches.iter().any(|(_, watch)| watch.channel.as_ref() == Some(channel)) {
            return Ok(connection.clone());
        }
    }
    // Ids are unique across Slack, so a lone source that leads elsewhere only finds no such channel.
    if connections.len() > 1 {
        connections.retain(|connection| known.contains(&connection.name));
    }
    connections.into_iter().next().ok_or_else(|| {
        Error::new(
            Code::NotSetUp,
            "No connected workspace is known to have this channel.",
            "Connect its workspace and watch the channel, or reply in Slack.",
        )
    })
}

pub fn not_connected() -> Error {
    Error::new(
        Code::NotSetUp,
        "Slack is not connected.",
        "Connect it in Settings, or set `slack_token` or `slack_mcp_command`.",
    )
}
