//! Which workspace a name, a channel or a connection means.

use rusqlite::Connection;

use super::Ledger;
use super::sql::Queries;
use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
use crate::redact::Redacted;
use crate::settings::DEFAULT_WORKSPACE;

/// SQL for the name of the workspace of the channel `c`; null where nothing names it.
pub(super) const WORKSPACE_NAME: &str = "(SELECT coalesce(w.name,
        (SELECT min(name) FROM connections WHERE workspace_id = w.id), w.team_id)
    FROM workspaces w WHERE w.id = c.workspace_id)";

impl Ledger {
    /// The workspaces that go by this name: the owner's for it, Slack's, its address or its id.
    pub fn workspaces_called(&self, name: &str) -> Result<Vec<i64>> {
        self.read(|db| called(db, name))
    }

    /// Stands in for the bare team id until a source gives the real name.
    pub fn name_if_nameless(&self, team: &str, name: &Redacted) -> Result<()> {
        let sql = "UPDATE workspaces SET name = ?2 WHERE team_id = ?1 AND name IS NULL";
        self.write(|db| db.change(sql, (team, &**name)).map(drop))
    }

    pub fn channels_of(&self, name: &str) -> Result<Vec<ChannelId>> {
        let sql = "SELECT id FROM channels WHERE workspace_id IN (SELECT value FROM json_each(?))";
        self.read(|db| db.column(sql, [super::sql::Json(called(db, name)?)]))
    }

    /// The connections that are known to lead to this channel's workspace.
    pub fn connections_to(&self, channel: &ChannelId) -> Result<Vec<String>> {
        let sql =
            "SELECT n.name FROM channels c JOIN connections n USING (workspace_id) WHERE c.id = ?";
        self.read(|db| db.column(sql, [channel]))
    }
}

/// An address means the workspaces at it, since two sources may each have a row for the same one.
/// A name is the owner's, else Slack's, else the first part of an address.
pub(super) fn called(db: &Connection, name: &str) -> Result<Vec<i64>> {
    let plain = |name: &str| name.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-");
    let host = |url: &str| {
        let url = plain(url);
        url.rsplit("://")
            .next()
            .and_then(|rest| rest.split('/').next())
            .unwrap_or_default()
            .to_owned()
    };
    let all = |sql| db.rows::<(i64, String)>(sql, [], |row| row.try_into());
    let own = all("SELECT workspace_id, name FROM connections")?;
    let slacks = all("SELECT id, name FROM workspaces WHERE name IS NOT NULL
                      UNION ALL SELECT id, team_id FROM workspaces WHERE team_id IS NOT NULL")?;
    let urls = all("SELECT id, url FROM workspaces WHERE url IS NOT NULL")?;
    let fitting = |names: &[(i64, String)], read: &dyn Fn(&str) -> String, wanted: String| {
        names.iter().filter(|it| read(&it.1) == wanted).map(|it| it.0).collect::<Vec<_>>()
    };
    let first = [fitting(&urls, &host, host(name)), fitting(&own, &plain, plain(name))];
    let by_slacks = fitting(&slacks, &plain, plain(name));
    let by_subdomain = fitting(&urls, &host, format!("{}.slack.com", plain(name)));
    let cause = match first.into_iter().find(|ids| !ids.is_empty()) {
        Some(ids) => return Ok(ids),
        None if by_slacks.len() > 1 => format!("Several workspaces are called \"{name}\"."),
        None if by_slacks.len() == 1 => return Ok(by_slacks),
        None if !by_subdomain.is_empty() => return Ok(by_subdomain),
        None => format!("There is no workspace \"{name}\"."),
    };
    let known = own.iter().chain(&slacks).map(|it| it.1.as_str());
    let known = known.filter(|name| *name != DEFAULT_WORKSPACE).collect::<Vec<_>>().join(", ");
    let hint = if known.is_empty() { "Name none.".into() } else { format!("Known: {known}.") };
    Err(Error::new(Code::BadRequest, cause, hint))
}
