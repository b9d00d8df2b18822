//! All of a slacrawl database, for an import.

use std::collections::{BTreeMap, HashMap};

use super::Database;
use super::rows::{self, IS_SENT, MESSAGE, Stored};
use crate::error::Result;
use crate::key::ChannelId;
use crate::message::{Identity, Person};
use crate::slack::export::{Found, Workspace};

const ROWS_PER_READ: u32 = 1000;

impl Database {
    /// The workspaces, each with those of its channels that have messages, and their people.
    pub fn directory(&self) -> Result<(Vec<Workspace>, Vec<Person>)> {
        self.read(|db| {
            let listed = rows::channels(db, "", [])?.into_iter();
            let mut listed: HashMap<_, _> = listed.map(|it| (it.id.clone(), it)).collect();
            let known = rows::workspaces(db)?.into_iter().map(|identity| {
                (identity.team_id.clone(), Workspace { identity, channels: Vec::new() })
            });
            let mut workspaces: BTreeMap<_, _> = known.collect();
            let sql = "SELECT workspace_id, channel_id FROM messages WHERE ts NOT LIKE 'draft:%'
                       GROUP BY 1, 2";
            let pair = |row: &rusqlite::Row| {
                Ok((rows::text(row, "workspace_id")?, rows::text(row, "channel_id")?))
            };
            for (team, id) in rows::all(db, sql, [], pair)? {
                let (team_id, id) = (Some(team).filter(|it| !it.is_empty()), ChannelId::new(id));
                let workspace = workspaces.entry(team_id.clone()).or_insert_with(|| Workspace {
                    identity: Identity { team_id, ..Identity::default() },
                    channels: Vec::new(),
                });
                workspace.channels.push(listed.remove(&id).unwrap_or_else(|| rows::unlisted(id)));
            }
            Ok((workspaces.into_values().collect(), rows::people(db, "1", [])?))
        })
    }

    /// These channels, each oldest first. slacrawl may go on writing meanwhile.
    pub fn read_all(
        &self,
        channels: &[ChannelId],
        take: &mut dyn FnMut(Found) -> Result<()>,
    ) -> Result<()> {
        let sql = format!(
            "SELECT {MESSAGE}, {IS_SENT} AS is_sent FROM messages m
             WHERE m.channel_id = ? AND m.ts > ? ORDER BY m.ts LIMIT {ROWS_PER_READ}"
        );
        for channel in channels {
            let mut after = String::new();
            loop {
                let page = self.read(|db| {
                    rows::all(db, &sql, (channel, &after), |row| {
                        let found = match rows::stored(row)? {
                            _ if !row.get("is_sent")? => Found::UnsentDraft,
                            Some(Stored { channel, message, is_deleted: true }) => {
                                Found::Deleted(channel, message)
                            }
                            Some(Stored { channel, message, .. }) => {
                                Found::Message(channel, message)
                            }
                            None => Found::NotMessage,
                        };
                        Ok((row.get::<_, String>("ts")?, found))
                    })
                })?;
                let is_last = page.len() < ROWS_PER_READ as usize;
                for (ts, found) in page {
                    after = ts;
                    take(found)?;
                }
                if is_last {
                    break;
                }
            }
            take(Found::End(Ok(())))?;
        }
        Ok(())
    }
}
