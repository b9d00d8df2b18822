//! What the search tool can tell: who mentioned the owner, and who the owner is.

use std::cmp::Reverse;

use chrono::TimeDelta;
use serde_json::json;
use url::Url;

use super::rows::{self, MESSAGE_COLUMNS};
use super::table::Table;
use super::{Korotovsky, ReadTool};
use crate::error::Result;
use crate::message::{Identity, Person};
use crate::slack::MentionPage;
use crate::slack::failure::unreadable;
use crate::slack::mcp::KIND;
use crate::slack::mcp::server::Reply;
use crate::time::SlackTs;

impl Korotovsky {
    /// The tool sorts by relevance, so only a span of days that is read to its end is known to
    /// hold the newest mentions.
    pub(super) async fn search(&self, of: &Person, since: SlackTs) -> Result<MentionPage> {
        // Slack's days are the owner's, and the bound is exclusive.
        let day = (since.time() - TimeDelta::days(2)).utc().format("%F");
        let query = format!("<@{}> after:{day}", of.id);
        let ask = json!({"search_query": query, "limit": 100});
        let mut found = Vec::new();
        for table in self.pages(ReadTool::Search, ask, MESSAGE_COLUMNS).await? {
            for row in table.rows() {
                let channel = rows::found_in(row).ok_or_else(|| unreadable(KIND))?;
                found.push((channel, rows::message(row)?));
            }
        }
        found.sort_by_key(|(_, message)| Reverse(message.ts));
        Ok(MentionPage { found, next: None })
    }

    /// The author of the owner's own messages, and the workspace in their links.
    pub(super) async fn search_for_owner(&self) -> Result<Identity> {
        let ask = json!({"search_query": "from:me", "limit": 20});
        let take = |reply: &Reply| Ok(Table::parse(reply.text()?, MESSAGE_COLUMNS)?);
        let table = self.server.call(ReadTool::Search.name(), ask, take).await?;
        let is_one_author = |id| table.rows().all(|row| row.get("UserID") == id);
        let first = table.rows().next().filter(|row| is_one_author(row.get("UserID")));
        let link = first.and_then(|row| Url::parse(row.get("Permalink")).ok());
        let is_slacks = |link: &Url| {
            link.scheme() == "https" && link.domain().is_some_and(|it| it.ends_with(".slack.com"))
        };
        Ok(Identity {
            user_id: first.and_then(rows::person).map(|owner| owner.id),
            url: link.filter(is_slacks).map(|link| link.origin().ascii_serialization()),
            ..Identity::default()
        })
    }
}
