//! Which workspace a name, a channel or a connection means.

use rusqlite::Connection;

use super::Ledger;
use super::sql::Queries;
use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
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

    /// The connections that are known to lead to this channel's workspace.
    pub fn connections_to(&self, channel: &ChannelId) -> Result<Vec<String>> {
        let sql =
            "SELECT n.name FROM channels c JOIN connections n USING (workspace_id) WHERE c.id = ?";
        self.read(|db| db.column(sql, [channel]))
    }
}

pub(super) fn called(db: &Connection, name: &str) -> Result<Vec<i64>> {
    let plain = |name: &str| {
        let name = name.trim().to_lowercase();
        let host = name.trim_start_matches("https://").split('/').next().unwrap_or_default();
        host.trim_end_matches(".slack.com").split_whitespace().collect::<Vec<_>>().join("-")
    };
    // The owner's own names outrank Slack's.
    let names: Vec<(i64, String, bool)> = db.rows(
        "SELECT workspace_id, name, 1 FROM connections UNION ALL
         SELECT w.id, value, 0 FROM workspaces w, json_each(json_array(w.name, w.team_id, w.url))
         WHERE value IS NOT NULL",
        [],
        |row| row.try_into(),
    )?;
    let wanted = plain(name);
    let found = |own: bool| -> Vec<i64> {
        let fits = names.iter().filter(|it| it.2 == own && plain(&it.1) == wanted);
        fits.map(|it| it.0).collect()
    };
    [true, false].map(found).into_iter().find(|ids| !ids.is_empty()).ok_or_else(|| {
        let known = names.iter().filter(|it| !it.1.contains('/') && it.1 != DEFAULT_WORKSPACE);
        let known = known.map(|it| it.1.as_str()).collect::<Vec<_>>().join(", ");
        let hint = if known.is_empty() { "Name none.".into() } else { format!("Known: {known}.") };
        Error::new(Code::BadRequest, format!("There is no workspace \"{name}\"."), hint)
    })
}
