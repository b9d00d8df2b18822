//! Channels: what they are called, which are watched, and how their last read went.

use chrono::TimeDelta;
use rusqlite::Connection;

use super::connections::{add_workspace, of_team};
use super::names::{self, CHANNEL_NAME};
use super::sql::{Json, Queries, json};
use super::{Ledger, activity, coverage};
use crate::error::{Error, Result};
use crate::key::ChannelId;
use crate::message::{Channel, ChannelKind};
use crate::redact::redact;
use crate::time::{SlackTs, Time};
use crate::view::ActivityKind;

/// What an entry of the `channels` setting was found to mean.
#[derive(Debug, Clone, Default)]
pub struct Watch {
    pub channel: Option<ChannelId>,
    /// When all of the workspace's channels were last searched for it.
    pub searched_at: Option<Time>,
    pub problem: Option<Error>,
}

#[derive(Debug, Clone)]
pub struct ChannelState {
    pub id: ChannelId,
    pub label: String,
    pub described_at: Option<Time>,
    pub read_at: Option<Time>,
    pub swept_at: Option<Time>,
    pub sweep_pages: u32,
    pub opened_at: Option<Time>,
    pub filled_at: Option<Time>,
}

/// How one cycle's read of a channel ended.
#[derive(Debug, Clone)]
pub struct ChannelOutcome {
    pub channel: ChannelId,
    /// It got a call for its newest messages, or for a gap.
    pub opened: bool,
    pub filled: bool,
    pub reached_newest: bool,
    /// From where on a finished trailing read went, and its pages.
    pub swept: Option<(SlackTs, u32)>,
    pub problem: Option<Error>,
}

impl ChannelOutcome {
    pub fn new(channel: ChannelId) -> Self {
        Self {
            channel,
            opened: false,
            filled: false,
            reached_newest: false,
            swept: None,
            problem: None,
        }
    }
}

impl Ledger {
    pub fn watch(&self, connection: &str, entry: &str) -> Result<Watch> {
        self.read(|db| {
            let watch = db.first(
                "SELECT channel, searched_at, problem FROM watches WHERE connection = ? AND entry = ?",
                (connection, entry),
                |row| {
                    let problem = json(row, "problem")?;
                    Ok(Watch { channel: row.get(0)?, searched_at: row.get(1)?, problem })
                },
            )?;
            Ok(watch.unwrap_or_default())
        })
    }

    pub fn set_watch(&self, connection: &str, entry: &str, watch: &Watch) -> Result<()> {
        let problem = watch.problem.as_ref().map(Json);
        let values = (connection, entry, &watch.channel, watch.searched_at, problem);
        let sql =
            "INSERT OR REPLACE INTO watches (connection, entry, channel, searched_at, problem)
                   VALUES (?, ?, ?, ?, ?)";
        self.write(|db| db.change(sql, values).map(drop))
    }

    /// Forgets entries that the setting no longer has, so that adding one back looks it up anew.
    pub fn keep_watches(&self, connection: &str, entries: &[String]) -> Result<()> {
        let sql = "DELETE FROM watches
                   WHERE connection = ? AND entry NOT IN (SELECT value FROM json_each(?))";
        self.write(|db| db.change(sql, (connection, Json(entries))).map(drop))
    }

    /// Stores what a live source says of a channel. One that two workspaces share stays with the
    /// first that watched it.
    pub fn describe_channel(&self, workspace: i64, channel: &Channel, now: Time) -> Result<()> {
        self.write(|db| {
            super::withheld::pin(db, now)?;
            db.change(
                "INSERT INTO channels (id, workspace_id, kind, partner, described_at)
                 VALUES (?1, ?2, ?3, ?4, ?5)
                 ON CONFLICT DO UPDATE SET kind = ?3, partner = ?4, described_at = ?5,
                     workspace_id = iif(watched_at IS NOT NULL
                         AND workspace_id IN (SELECT workspace_id FROM connections), workspace_id, ?2)",
                (&channel.id, workspace, channel.kind, &channel.partner, now),
            )?;
            names::rejudge(db, names::learn(db, channel.id.as_str(), &channel.name, false)?, now)
        })
    }

    /// Makes room for a channel that the source would not describe. Until it does, the channel
    /// counts as private.
    pub fn assume_channel(&self, workspace: i64, id: &ChannelId) -> Result<()> {
        let sql =
            "INSERT OR IGNORE INTO channels (id, workspace_id, kind) VALUES (?, ?, 'private')";
        self.write(|db| db.change(sql, (id, workspace)).map(drop))
    }

    /// Stores an archive's channels, leaving alone what a live source has said of them.
    pub fn import_channels(
        &self,
        team: Option<&str>,
        channels: &[Channel],
        now: Time,
    ) -> Result<()> {
        self.write(|db| {
            let ids: Vec<&ChannelId> = channels.iter().map(|channel| &channel.id).collect();
            let known = match team {
                Some(team) => of_team(db, team)?,
                None => db.first(
                    "SELECT workspace_id FROM channels WHERE id IN (SELECT value FROM json_each(?))",
                    [Json(ids)],
                    |row| row.get(0),
                )?,
            };
            let workspace = known.map_or_else(|| add_workspace(db, team), Ok)?;
            for channel in channels {
                db.change(
                    "INSERT OR IGNORE INTO channels (id, workspace_id, kind, partner) VALUES (?, ?, ?, ?)",
                    (&channel.id, workspace, channel.kind, &channel.partner),
                )?;
                let waiting = names::learn_in_passing(db, channel.id.as_str(), &channel.name)?;
                names::rejudge(db, waiting, now)?;
            }
            Ok(())
        })
    }

    /// Starts watching these channels, or reaches further back if `backfill` has grown.
    pub fn start_watching(
        &self,
        channels: &[ChannelId],
        backfill: TimeDelta,
        now: Time,
    ) -> Result<()> {
        self.write(|db| {
            // A start that lies ahead was set by a wrong clock, and would hide all that is before it.
            // It is no earlier than Slack's newest message, however far back our clock has gone.
            let newest: Option<Time> = db.value("SELECT max(latest) FROM coverage", [])?;
            db.change(
                "UPDATE channels SET watched_at = ?2
                 WHERE id IN (SELECT value FROM json_each(?1)) AND watched_at > ?2",
                (Json(channels), newest.max(Some(now))),
            )?;
            // With nothing covered, no gap would show that the added range is unread.
            db.change(
                "UPDATE channels SET watched_at = coalesce(watched_at, ?2),
                     watched_from = coalesce(watched_at, ?2) - ?3, whole_at = NULL,
                     read_at = iif(id IN (SELECT channel FROM coverage), read_at, NULL)
                 WHERE id IN (SELECT value FROM json_each(?1))
                     AND coalesce(watched_at - ?3 < watched_from, 1) AND NOT skipped",
                (Json(channels), now, backfill.num_microseconds()),
            )?;
            Ok(())
        })
    }

    pub fn channel(&self, id: &ChannelId) -> Result<Option<ChannelState>> {
        let sql = format!("SELECT c.*, {CHANNEL_NAME} AS name FROM channels c WHERE c.id = ?");
        self.read(|db| {
            db.first(&sql, [id], |row| {
                Ok(ChannelState {
                    id: row.get("id")?,
                    label: label(row)?,
                    opened_at: row.get("opened_at")?,
                    filled_at: row.get("filled_at")?,
                    described_at: row.get("described_at")?,
                    read_at: row.get("read_at")?,
                    swept_at: row.get("swept_at")?,
                    sweep_pages: row.get("sweep_pages")?,
                })
            })
        })
    }

    /// The stored channels that go by this name or id, whatever its case.
    pub fn channels_called(&self, name: &str) -> Result<Vec<ChannelId>> {
        self.read(|db| called(db, name))
    }

    /// Records a cycle, in one write however many channels it read. `as_of` is the moment whose
    /// Slack it saw, and `tells` says whether its history told which threads moved.
    pub fn note_channels(
        &self,
        outcomes: &[ChannelOutcome],
        as_of: Time,
        tells: bool,
        now: Time,
    ) -> Result<()> {
        let sql = format!(
            "SELECT {CHANNEL_NAME} AS name, c.kind, c.problem FROM channels c WHERE c.id = ?"
        );
        self.write(|db| {
            for outcome in outcomes {
                let (label, before) = db.query_row(&sql, [&outcome.channel], |row| {
                    Ok((label(row)?, json::<Option<Error>>(row, "problem")?))
                })?;
                if let Some(problem) = &outcome.problem
                    && before.is_none_or(|before| before.code != problem.code)
                {
                    let text = redact(&format!("Could not read {label}. {}", problem.message));
                    activity::log(db, ActivityKind::Poll, &text, true, None, now)?;
                }
                let is_whole = coverage::unread(db, &outcome.channel)?.gaps.is_empty();
                db.change(
                    "UPDATE channels SET read_at = iif(?3, ?2, read_at), problem = ?6,
                         whole_at = iif(?3 AND ?7, ?2, whole_at),
                         swept_at = iif(?4 IS NULL, swept_at, ?2), swept_from = coalesce(?4, swept_from),
                         sweep_pages = coalesce(?5, sweep_pages),
                         sweep_tells = iif(?4 IS NULL, sweep_tells, ?8),
                         opened_at = coalesce(?9, opened_at), filled_at = coalesce(?10, filled_at)
                     WHERE id = ?1",
                    (
                        &outcome.channel,
                        as_of,
                        outcome.reached_newest,
                        outcome.swept.map(|swept| swept.0),
                        outcome.swept.map(|swept| swept.1),
                        outcome.problem.as_ref().map(Json),
                        is_whole,
                        tells,
                        outcome.opened.then_some(now),
                        outcome.filled.then_some(now),
                    ),
                )?;
            }
            Ok(())
        })
    }
}

/// Of a row with a channel's `kind` and `name`.
pub(super) fn label(row: &rusqlite::Row) -> rusqlite::Result<String> {
    Ok(row.get::<_, ChannelKind>("kind")?.label(row.get_ref("name")?.as_str()?))
}

pub(super) fn called(db: &Connection, name: &str) -> Result<Vec<ChannelId>> {
    let name = name.trim().trim_start_matches(['#', '@']).to_lowercase();
    let sql = format!("SELECT c.id, {CHANNEL_NAME} FROM channels c");
    let all: Vec<(ChannelId, String)> = db.rows(&sql, [], |row| row.try_into())?;
    let matches = |id: &ChannelId, own: &str| {
        own.to_lowercase() == name
            || name.split(['/', '?']).any(|part| id.as_str().eq_ignore_ascii_case(part))
    };
    Ok(all.into_iter().filter(|(id, own)| matches(id, own)).map(|(id, _)| id).collect())
}
