//! `search.messages`: what a query matches, and the shape of a match.

use chrono::{DateTime, NaiveDate};
use serde_json::{Value, json};

use super::Call;
use super::access::Caller;
use super::methods::{Answer, error};
use super::workspace::{Channel, Workspace, format_ts, parent_of};

impl Workspace {
    /// Replies are found too, and only their permalink names their thread.
    pub(super) fn search(&mut self, call: &Call) -> Answer {
        if self.caller == Caller::Bot {
            return Err(error("not_allowed_token_type"));
        }
        self.need("search:read")?;
        let query = call.param("query").filter(|query| !query.trim().is_empty());
        let query = query.ok_or_else(|| error("no_query"))?;
        let mut found = Vec::new();
        for channel in self.channels.values().filter(|channel| self.can_see(channel)) {
            for (ts, message) in &channel.messages {
                let fits = |term| self.fits(term, channel, *ts, message);
                if message["subtype"] != "tombstone" && query.split_whitespace().all(fits) {
                    found.push((*ts, channel));
                }
            }
        }
        // The default order is by score, of which a client can assume nothing.
        if call.param("sort") == Some("timestamp") {
            let ascending = call.param("sort_dir") == Some("asc");
            found.sort_by_key(|(ts, _)| if ascending { *ts } else { -ts });
        }
        let number = |name, default: usize| {
            call.param(name).and_then(|n| n.parse().ok()).unwrap_or(default).clamp(1, 100)
        };
        let (count, page) = (number("count", 20), number("page", 1));
        let (total, pages, skipped) =
            (found.len(), found.len().div_ceil(count), (page - 1) * count);
        let shown = found.iter().skip(skipped).take(count);
        let matches: Vec<_> = shown.map(|(ts, channel)| self.as_match(channel, *ts)).collect();
        Ok(json!({"query": query, "messages": {
            "total": total,
            "paging": {"count": count, "total": total, "page": page, "pages": pages},
            "pagination": {"total_count": total, "page": page, "per_page": count,
                "page_count": pages, "first": skipped + 1, "last": skipped + matches.len()},
            "matches": matches,
        }}))
    }

    fn fits(&self, term: &str, channel: &Channel, ts: i64, message: &Value) -> bool {
        let text = message["text"].as_str().unwrap_or_default();
        let day = DateTime::from_timestamp_micros(ts).unwrap_or_default().date_naive();
        let date = |date: &str| date.parse::<NaiveDate>();
        match term.split_once(':') {
            Some(("after", bound)) => date(bound).is_ok_and(|bound| day > bound),
            Some(("before", bound)) => date(bound).is_ok_and(|bound| day < bound),
            Some(("from", user)) => message["user"] == bare(user),
            Some(("in", place)) => {
                ["id", "name", "user"].iter().any(|field| channel.info[field] == bare(place))
            }
            _ if term.starts_with(['<', '@']) => {
                let id = self.id_of(bare(term));
                text.split('<').skip(1).any(|tag| bare(tag) == id)
            }
            _ => text.to_lowercase().contains(&term.trim_matches('"').to_lowercase()),
        }
    }

    /// Of a user's login or a group's handle. Anything else is taken for an id.
    fn id_of<'a>(&'a self, name: &'a str) -> &'a str {
        let named = self.users.values().chain(&self.groups).find(|it| it["name"] == name);
        named.and_then(|it| it["id"].as_str()).unwrap_or(name)
    }

    fn as_match(&self, channel: &Channel, ts: i64) -> Value {
        let (message, family) = (&channel.messages[&ts], channel.family());
        let id = channel.info["id"].as_str().unwrap_or_default();
        let mut permalink = format!("{}/archives/{id}/p{ts}", self.team.url);
        if let Some(thread) = parent_of(message).or(channel.threads.get(&ts).map(|_| ts)) {
            permalink += &format!("?thread_ts={}", format_ts(thread));
        }
        let (kind, name) = match family {
            "im" => ("im", "user"),
            "channels" => ("message", "name"),
            _ => ("group", "name"),
        };
        let user = message["user"].as_str().unwrap_or_default();
        let login = self.users.get(user).map_or(&message["username"], |user| &user["name"]);
        let mut found = json!({"type": kind, "team": self.team.id, "ts": message["ts"],
            "user": user, "username": login, "text": message["text"], "permalink": permalink,
            "channel": {"id": id, "name": channel.info[name], "is_mpim": family == "mpim",
                "is_private": family != "channels", "is_shared": false}});
        for field in ["blocks", "attachments", "files"] {
            if let Some(value) = message.get(field) {
                found[field] = value.clone();
            }
        }
        found
    }
}

/// The id or name in `<@U1|ana>`, `<!subteam^S1>`, `@ana` or `#help`.
fn bare(term: &str) -> &str {
    let inner = term.trim_start_matches('<').split(['|', '>']).next().unwrap_or_default();
    inner.trim_start_matches("!subteam^").trim_start_matches(['@', '#'])
}
