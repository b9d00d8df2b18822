//! Workspaces, and what each source last said of itself.

use rusqlite::Connection;

use super::sql::{Json, Queries, json};
use super::{Ledger, activity};
use crate::error::{Code, Error, Result};
use crate::message::Identity;
use crate::phrase::in_workspace;
use crate::redact::redact;
use crate::slack::Capabilities;
use crate::time::Time;
use crate::view::ActivityKind;

#[derive(Debug, Clone, Default)]
pub struct ConnectionState {
    pub workspace: i64,
    pub workspace_name: Option<String>,
    pub workspace_url: Option<String>,
    pub user_id: Option<String>,
    pub user_name: Option<String>,
    pub capabilities: Option<Capabilities>,
    pub missing_scopes: Vec<String>,
    pub groups_read_at: Option<Time>,
    pub throttled_at: Option<Time>,
    pub search_problem: Option<Error>,
    /// The oldest of the searches for mentions.
    pub searched_at: Option<Time>,
    /// What stopped the whole source when it was last used.
    pub problem: Option<Error>,
}

impl Ledger {
    pub fn connection(&self, name: &str) -> Result<ConnectionState> {
        self.read(|db| Ok(load(db, name)?.unwrap_or_default()))
    }

    pub fn set_identity(
        &self,
        name: &str,
        identity: &Identity,
        capabilities: &Capabilities,
    ) -> Result<ConnectionState> {
        self.write(|db| {
            let own = ensure(db, name)?;
            let workspace = match identity.team_id.as_deref() {
                Some(team) => match of_team(db, team)? {
                    Some(workspace) => workspace,
                    None => claim(db, own, team)?,
                },
                None => own,
            };
            db.change(
                "UPDATE workspaces SET name = coalesce(?2, name), url = coalesce(?3, url)
                 WHERE id = ?1 AND (name IS NOT coalesce(?2, name) OR url IS NOT coalesce(?3, url))",
                (workspace, identity.team_name.as_deref(), &identity.url),
            )?;
            if workspace != own {
                // A name means another channel there.
                db.change("DELETE FROM watches WHERE connection = ?", [name])?;
            }
            db.change(
                "UPDATE connections SET workspace_id = ?2, user_id = ?3, capabilities = ?4,
                     missing_scopes = ?5, groups_read_at = NULL
                 WHERE name = ?1
                     AND (workspace_id, user_id, capabilities, missing_scopes) IS NOT (?2, ?3, ?4, ?5)",
                (name, workspace, &identity.user_id, Json(capabilities), Json(&identity.missing_scopes)),
            )?;
            Ok(load(db, name)?.unwrap_or_default())
        })
    }

    pub fn set_groups_read(&self, name: &str, now: Time) -> Result<()> {
        let sql = "UPDATE connections SET groups_read_at = ?2 WHERE name = ?1";
        self.write(|db| db.change(sql, (name, now)).map(drop))
    }

    pub fn set_throttled(&self, name: &str, now: Time) -> Result<()> {
        let sql = "UPDATE connections SET throttled_at = ?2 WHERE name = ?1";
        self.write(|db| db.change(sql, (name, now)).map(drop))
    }

    /// Records what stops the source, or that nothing does. Only a change is logged.
    pub fn set_connection_problem(
        &self,
        name: &str,
        problem: Option<&Error>,
        now: Time,
    ) -> Result<()> {
        self.write(|db| {
            ensure(db, name)?;
            let before = load(db, name)?.and_then(|state| state.problem);
            if before.as_ref() == problem {
                return Ok(());
            }
            // Going offline while signed out is no reason to tell of the lost login twice.
            db.change(
                "UPDATE connections SET problem = ?2, problem_noticed = problem_noticed AND ?2 IS NOT NULL
                 WHERE name = ?1",
                (name, problem.map(Json)),
            )?;
            let (was, is) = (before.map(|error| error.code), problem.map(|error| error.code));
            let kind = if [was, is].contains(&Some(Code::SignedOut)) {
                ActivityKind::Login
            } else {
                ActivityKind::Poll
            };
            let text = match problem {
                _ if was == is => return Ok(()),
                Some(error) => &error.message,
                None if kind == ActivityKind::Login => "Signed in to Slack again.",
                None => "Slack answers again.",
            };
            let text = &in_workspace(name, text);
            activity::log(db, kind, &redact(text), is.is_some(), None, now)
        })
    }

    /// Forgets what an earlier source said, once the settings name another.
    pub fn forget_source(&self, name: &str) -> Result<()> {
        let sql =
            "UPDATE connections SET user_id = NULL, capabilities = NULL, missing_scopes = '[]',
                       problem = NULL, problem_noticed = 0, throttled_at = NULL,
                       search_problem = NULL WHERE name = ?";
        self.write(|db| ensure(db, name).and_then(|_| db.change(sql, [name])).map(drop))
    }

    /// Its items stay, and its workspace keeps a name to find them by.
    pub fn forget_connection(&self, name: &str) -> Result<()> {
        self.write(|db| {
            for sql in [
                "UPDATE workspaces SET name = ?1 WHERE name IS NULL
                     AND id = (SELECT workspace_id FROM connections WHERE name = ?1)",
                "UPDATE threads SET followed_by = NULL WHERE followed_by = ?",
                "DELETE FROM searches WHERE connection = ?",
                "DELETE FROM watches WHERE connection = ?",
                "DELETE FROM connections WHERE name = ?",
            ] {
                db.change(sql, [name])?;
            }
            Ok(())
        })
    }
}

fn load(db: &Connection, name: &str) -> Result<Option<ConnectionState>> {
    db.first(
        "SELECT c.*, w.name AS workspace_name, w.url, n.name AS user_name,
             (SELECT min(searched_at) FROM searches s WHERE s.connection = c.name
                 AND s.id IN (SELECT id FROM owner_ids)) AS searched_at
         FROM connections c
         JOIN workspaces w ON w.id = c.workspace_id LEFT JOIN names n ON n.id = c.user_id
         WHERE c.name = ?",
        [name],
        |row| {
            Ok(ConnectionState {
                workspace: row.get("workspace_id")?,
                workspace_name: row.get("workspace_name")?,
                workspace_url: row.get("url")?,
                user_id: row.get("user_id")?,
                user_name: row.get("user_name")?,
                capabilities: json(row, "capabilities")?,
                missing_scopes: json(row, "missing_scopes")?,
                groups_read_at: row.get("groups_read_at")?,
                throttled_at: row.get("throttled_at")?,
                search_problem: json(row, "search_problem")?,
                searched_at: row.get("searched_at")?,
                problem: json(row, "problem")?,
            })
        },
    )
}

/// The connection's workspace, which is a nameless one until the source says otherwise.
fn ensure(db: &Connection, name: &str) -> Result<i64> {
    if let Some(state) = load(db, name)? {
        return Ok(state.workspace);
    }
    let workspace = add_workspace(db, None)?;
    db.change("INSERT INTO connections (name, workspace_id) VALUES (?, ?)", (name, workspace))?;
    Ok(workspace)
}

/// Gives a workspace its team id, or makes a new one if it has another.
fn claim(db: &Connection, workspace: i64, team: &str) -> Result<i64> {
    let sql = "UPDATE workspaces SET team_id = ?2 WHERE id = ?1 AND team_id IS NULL";
    if db.change(sql, (workspace, team))? == 1 {
        Ok(workspace)
    } else {
        add_workspace(db, Some(team))
    }
}

pub(super) fn of_team(db: &Connection, team: &str) -> Result<Option<i64>> {
    db.first("SELECT id FROM workspaces WHERE team_id = ?", [team], |row| row.get(0))
}

pub(super) fn add_workspace(db: &Connection, team: Option<&str>) -> Result<i64> {
    db.change("INSERT INTO workspaces (team_id) VALUES (?)", [team])?;
    Ok(db.last_insert_rowid())
}
