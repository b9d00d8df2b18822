//! Finds the channels that the `channels` setting names.

use chrono::TimeDelta;

use super::{Cycle, one_call};
use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
use crate::ledger::{ChannelState, Ledger, Watch};
use crate::message::Channel;
use crate::settings::{ChannelRef, Connection};
use crate::view::Failure;

const DESCRIPTION_KEEPS: TimeDelta = TimeDelta::days(1);
/// Listing all of a large workspace takes minutes, too long to spend on a typo at each poll.
const SEARCH_AGAIN: TimeDelta = TimeDelta::hours(1);

/// Each entry of the setting, with what the ledger knows of it.
pub fn watched(ledger: &Ledger, connection: &Connection) -> Result<Vec<(ChannelRef, Watch)>> {
    let watch = |entry: &ChannelRef| match entry {
        ChannelRef::Id(id) => Ok(Watch { channel: Some(id.clone()), ..Watch::default() }),
        ChannelRef::Name(name) => ledger.watch(&connection.name, name),
    };
    connection.channels.iter().map(|entry| Ok((entry.clone(), watch(entry)?))).collect()
}

/// The source's lists of channels, each fetched at most once a cycle.
#[derive(Default)]
struct Lists {
    own: Option<Result<Vec<Channel>>>,
    all: Option<Result<Vec<Channel>>>,
}

impl Cycle<'_> {
    /// Gives the channels, and a failure for each name that is none.
    pub async fn resolve_watchlist(
        &self,
        workspace: i64,
    ) -> Result<(Vec<ChannelState>, Vec<Failure>)> {
        let mut failures = Vec::new();
        let connection = self.connection.clone();
        let entries = self.ledger.run(move |ledger| {
            let names = connection.channels.iter().filter_map(|entry| match entry {
                ChannelRef::Name(name) => Some(name.clone()),
                ChannelRef::Id(_) => None,
            });
            ledger.keep_watches(&connection.name, &names.collect::<Vec<_>>())?;
            watched(ledger, &connection)
        });
        let (mut lists, mut channels) = (Lists::default(), Vec::<ChannelState>::new());
        for (entry, mut watch) in entries.await? {
            if let (ChannelRef::Name(name), None) = (&entry, &watch.channel) {
                watch = self.find(name, watch, workspace, &mut lists).await?;
                let failure = |error| self.failure(Some(&entry.to_string()), error);
                failures.extend(watch.problem.map(failure));
            }
            if let Some(id) =
                watch.channel.filter(|id| channels.iter().all(|known| known.id != *id))
            {
                channels.extend(self.describe(id, workspace).await?);
            }
        }
        Ok((channels, failures))
    }

    async fn find(
        &self,
        name: &str,
        mut watch: Watch,
        workspace: i64,
        lists: &mut Lists,
    ) -> Result<Watch> {
        let now = self.clock.now();
        let mut found = self.search_list(name, false, &mut lists.own).await?;
        if matches!(found, Ok(None))
            && watch.searched_at.is_none_or(|at| (now - at).abs() > SEARCH_AGAIN)
        {
            found = self.search_list(name, true, &mut lists.all).await?;
            watch.searched_at = found.is_ok().then_some(now);
        }
        let (connection, name) = (self.name(), name.to_owned());
        self.ledger
            .run(move |ledger| {
                (watch.channel, watch.problem) = match found {
                    Ok(Some(channel)) => {
                        ledger.describe_channel(workspace, &channel, now)?;
                        (Some(channel.id), None)
                    }
                    Ok(None) => (None, Some(no_such_channel(&name))),
                    // An imported archive may know what a source that cannot list does not.
                    Err(error) => match &ledger.channels_called(&name)?[..] {
                        [id] if error.code == Code::Unsupported && !id.is_made_up() => {
                            (Some(id.clone()), None)
                        }
                        _ => (None, Some(cannot_look_up(&name, &error))),
                    },
                };
                ledger.set_watch(&connection, &name, &watch)?;
                Ok(watch)
            })
            .await
    }

    async fn search_list(
        &self,
        name: &str,
        all: bool,
        list: &mut Option<Result<Vec<Channel>>>,
    ) -> Result<Result<Option<Channel>>> {
        let list = match list {
            Some(list) => list,
            None => list.insert(one_call(self.slack.channels(all).await)?),
        };
        let is_it = |channel: &&Channel| channel.name.to_lowercase() == name;
        Ok(list.as_ref().map(|list| list.iter().find(is_it).cloned()).map_err(Clone::clone))
    }

    async fn describe(&self, id: ChannelId, workspace: i64) -> Result<Option<ChannelState>> {
        let (now, wanted) = (self.clock.now(), id.clone());
        let known = self.ledger.run(move |ledger| ledger.channel(&wanted)).await?;
        let described_at = known.as_ref().and_then(|known| known.described_at);
        if described_at.is_some_and(|at| (now - at).abs() < DESCRIPTION_KEEPS) {
            return Ok(known);
        }
        // If the channel cannot be read either, its history will say why.
        let described = self.slack.channel(&id).await;
        let is_limited = described.as_ref().is_err_and(|error| error.code == Code::RateLimited);
        let described = if is_limited { described } else { one_call(described)? };
        self.ledger
            .run(move |ledger| {
                match described {
                    Ok(channel) => {
                        ledger.describe_channel(
                            workspace,
                            &Channel { id: id.clone(), ..channel },
                            now,
                        )?;
                    }
                    Err(_) => ledger.assume_channel(workspace, &id)?,
                }
                ledger.channel(&id)
            })
            .await
    }
}

fn no_such_channel(name: &str) -> Error {
    Error::new(
        Code::UnknownChannel,
        format!("Slack has no channel #{name} that you can read."),
        "Check the spelling, join the channel if it is private, or stop watching it.",
    )
}

fn cannot_look_up(name: &str, cause: &Error) -> Error {
    Error::new(
        cause.code,
        format!("#{name} could not be looked up. {}", cause.message),
        "Give the channel's id or its link in place of its name.",
    )
}
