//! A slacrawl database, read and never written.

mod database;
mod freshness;
mod rows;
#[cfg(test)]
mod tests;
mod threads;
mod whole;

use std::path::Path;

use async_trait::async_trait;
use rusqlite::Connection;

pub use self::database::Database;
use self::rows::{IS_DELETED, IS_SENT};
use self::threads::Thread;
use super::{
    Ability, Approval, Capabilities, HistoryPage, HistoryQuery, MentionPage, PostError, SlackPost,
    SlackRead, Source, SourceKind,
};
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::message::{Channel, Identity, Message, Person};
use crate::time::SlackTs;

const MENTIONS_PER_PAGE: usize = 100;
const ONLY_A_COPY: &str = "slacrawl's database is only a copy of Slack. A token can do this.";

/// `setting` is the database or its folder. `#name` after it picks one of several workspaces.
pub fn source(setting: &Path) -> Result<Source> {
    let text = setting.to_string_lossy();
    let (path, workspace) = match text.rsplit_once('#') {
        Some((path, name)) if !setting.exists() && Path::new(path).exists() => {
            (Path::new(path), Some(name.trim().to_lowercase()))
        }
        _ => (setting, None),
    };
    let path = if path.is_dir() { &path.join("slacrawl.db") } else { path };
    Ok(Source::new(SourceKind::Slacrawl, Slacrawl { database: Database::at(path), workspace }))
}

struct Slacrawl {
    database: Database,
    workspace: Option<String>,
}

impl Slacrawl {
    async fn read<T: Send + 'static>(
        &self,
        work: impl Fn(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let database = self.database.clone();
        let read = tokio::task::spawn_blocking(move || database.read(work)).await;
        read.map_err(|_| super::failure::unreadable(SourceKind::Slacrawl))?
    }

    /// The one that is followed, and the names of all.
    async fn workspace(&self) -> Result<(Identity, Vec<String>)> {
        let all = self.read(rows::workspaces).await?;
        let name =
            |it: &Identity| it.team_name.as_deref().or(it.team_id.as_deref()).map(Into::into);
        let names: Vec<String> = all.iter().filter_map(name).collect();
        let is_wanted = |it: &Identity| {
            let Some(wanted) = &self.workspace else { return true };
            let own = [it.team_id.as_deref(), it.team_name.as_deref()];
            own.into_iter().flatten().any(|name| name.to_lowercase() == *wanted)
        };
        match all.into_iter().find(is_wanted) {
            Some(identity) => Ok((identity, names)),
            None if names.is_empty() => Err(never_synced()),
            None => Err(Error::new(
                Code::SourceFailed,
                "slacrawl's database has no workspace of the name after the # in slacrawl_db.",
                format!("It has: {}.", names.join(", ")),
            )),
        }
    }

    async fn team(&self) -> Result<String> {
        Ok(self.workspace().await?.0.team_id.unwrap_or_default())
    }
}

#[async_trait]
impl SlackRead for Slacrawl {
    async fn identify(&self) -> Result<(Identity, Capabilities)> {
        use Ability::{Files, Groups, Post, PostAsOwner, SelfDm};
        let (identity, names) = self.workspace().await?;
        let team = identity.team_id.clone().unwrap_or_default();
        let fresh = self.read(move |db| freshness::of_workspace(db, &team)).await?;
        let mut can = Capabilities { warnings: fresh.warnings, ..Capabilities::of("slacrawl") }
            .without(&[Post, PostAsOwner, SelfDm, Files], ONLY_A_COPY)
            .without(&[Groups], "slacrawl keeps no user groups. A token can read them.");
        if names.len() > 1 && self.workspace.is_none() {
            can.warnings.push(format!(
                "The database holds {}, and the first is followed. For another, add # and its \
                 name to slacrawl_db.",
                names.join(", ")
            ));
        }
        let as_of = Some(fresh.as_of.ok_or_else(never_synced)?);
        Ok((Identity { as_of, ..identity }, can))
    }

    async fn history(&self, query: &HistoryQuery) -> Result<HistoryPage> {
        let query = query.clone();
        self.read(move |db| match freshness::left_out(db, &query.channel)? {
            Some(why) => Ok(Err(not_copied(&why))),
            None => threads::history(db, &query).map(Ok),
        })
        .await?
    }

    async fn thread(&self, key: &ItemKey) -> Result<Vec<Message>> {
        let key = key.clone();
        match self.read(move |db| threads::thread(db, &key)).await? {
            Thread::Read(messages) => Ok(messages),
            Thread::Deleted => {
                Err(Error::new(Code::NotFound, "The thread is gone from Slack.", "It was deleted."))
            }
            Thread::NotCopied => Err(Error::new(
                Code::SourceFailed,
                "slacrawl's copy of Slack lacks this thread.",
                "Run `slacrawl sync --full`.",
            )),
        }
    }

    async fn channels(&self, _all: bool) -> Result<Vec<Channel>> {
        let team = self.team().await?;
        self.read(move |db| rows::channels(db, "WHERE workspace_id = ?", [&team])).await
    }

    async fn channel(&self, id: &ChannelId) -> Result<Channel> {
        let id = id.clone();
        let found = self.read(move |db| rows::channels(db, "WHERE id = ?", [&id])).await?.pop();
        found.ok_or_else(|| not_copied("it is not in the copy"))
    }

    async fn person(&self, id: &str) -> Result<Person> {
        let id = id.to_owned();
        let found = self.read(move |db| rows::people(db, "id = ?", [&id])).await?.pop();
        found.ok_or_else(|| {
            Error::new(Code::NotFound, "slacrawl knows no such person.", "Run `slacrawl sync`.")
        })
    }

    async fn groups(&self, _member: &str) -> Result<Vec<(Person, bool)>> {
        Err(unsupported())
    }

    async fn mentions(
        &self,
        of: &Person,
        _since: SlackTs,
        cursor: Option<&str>,
    ) -> Result<MentionPage> {
        // Every ts sorts before a colon.
        let (id, before) = (of.id.clone(), cursor.unwrap_or(":").to_owned());
        let team = self.team().await?;
        let selection = format!(
            "JOIN message_mentions n ON (n.channel_id, n.ts) = (m.channel_id, m.ts)
             WHERE n.target_id = ? AND n.ts < ? AND +m.workspace_id = ? AND {IS_SENT}
                 AND NOT {IS_DELETED} ORDER BY n.ts DESC LIMIT {MENTIONS_PER_PAGE}"
        );
        self.read(move |db| {
            let mut found = Vec::new();
            for row in rows::messages(db, &selection, (&id, &before, &team))? {
                let listed = rows::channels(db, "WHERE id = ?", [&row.channel])?.pop();
                found.push((listed.unwrap_or_else(|| rows::unlisted(row.channel)), row.message));
            }
            let next = found.get(MENTIONS_PER_PAGE - 1).map(|(_, last)| last.ts.to_string());
            Ok(MentionPage { found, next })
        })
        .await
    }

    async fn close(&self) {}
}

#[async_trait]
impl SlackPost for Slacrawl {
    async fn reply(&self, _approval: Approval) -> Result<Option<SlackTs>, PostError> {
        Err(PostError::Refused(unsupported()))
    }

    async fn self_dm(&self, _text: &str) -> Result<(), PostError> {
        Err(PostError::Refused(unsupported()))
    }
}

fn unsupported() -> Error {
    Error::new(Code::Unsupported, "slacrawl's database is only a copy of Slack.", "Use a token.")
}

fn never_synced() -> Error {
    Error::new(Code::Stale, "slacrawl has not copied anything yet.", "Run `slacrawl sync`.")
}

fn not_copied(why: &str) -> Error {
    Error::new(
        Code::UnknownChannel,
        format!("slacrawl does not keep this channel up to date: {why}."),
        "Have slacrawl sync it, or take it off the watched channels.",
    )
}
