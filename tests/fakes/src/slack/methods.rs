//! The Web API's methods: a call in, Slack's answer out.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::access::Caller;
use super::workspace::{Paging, Post, Workspace, parent_of, parse_ts};
use super::{Call, Slack};

/// The error side is a whole answer too.
pub(super) type Answer<T = Value> = Result<T, Value>;

impl Workspace {
    pub fn answer(&mut self, call: &Call) -> Value {
        match self.run(call) {
            Ok(mut answer) => {
                answer["ok"] = true.into();
                answer
            }
            Err(refusal) => refusal,
        }
    }

    fn run(&mut self, call: &Call) -> Answer {
        if call.method == "apps.connections.open" {
            return self.live.open(call);
        }
        self.admit(call)?;
        match call.method.as_str() {
            "auth.test" => Ok(self.whoami()),
            "conversations.history" => self.history(call),
            "conversations.replies" => self.replies(call),
            "conversations.info" => Ok(json!({"channel": self.visible(call, "read")?.info})),
            "conversations.list" => self.list(call, false),
            "users.conversations" => self.list(call, true),
            "users.info" => {
                self.need("users:read")?;
                let user = call.param("user").and_then(|id| self.users.get(id));
                Ok(json!({"user": user.ok_or_else(|| error("user_not_found"))?}))
            }
            "bots.info" => {
                self.need("users:read")?;
                let bot = call.param("bot").and_then(|id| self.bots.get(id));
                Ok(json!({"bot": bot.ok_or_else(|| error("bot_not_found"))?}))
            }
            "usergroups.list" => {
                self.need("usergroups:read")?;
                let mut groups = self.groups.clone();
                if !flag(call, "include_users") {
                    for group in groups.iter_mut().filter_map(Value::as_object_mut) {
                        group.remove("users");
                    }
                }
                Ok(json!({"usergroups": groups}))
            }
            "files.info" => {
                self.need("files:read")?;
                let file = call.param("file").and_then(|id| self.files.get(id));
                Ok(json!({"file": file.ok_or_else(|| error("file_not_found"))?.info}))
            }
            "search.messages" => self.search(call),
            "chat.postMessage" => self.post_message(call),
            "chat.update" => self.update(call),
            "reactions.add" => self.add_reaction(call),
            "conversations.open" => self.open_dm(call),
            _ => self.answer_server(call),
        }
    }

    fn whoami(&self) -> Value {
        let team = &self.team;
        let mut who = json!({"url": format!("{}/", team.url), "team": team.name,
            "team_id": team.id, "user": Slack::OWNER_LOGIN, "user_id": team.owner});
        if self.caller == Caller::Bot {
            who["user"] = "radar".into();
            who["user_id"] = Slack::BOT_USER.into();
            who["bot_id"] = "B0RADAR".into();
        }
        who
    }

    fn history(&mut self, call: &Call) -> Answer {
        let size = self.page_size(call, 100);
        let channel = self.visible(call, "history")?;
        let oldest_first = match self.paging {
            Paging::LikeSlack => call.param("oldest").is_some() && call.param("latest").is_none(),
            paging => paging == Paging::OldestFirst,
        };
        let listed = channel.messages.iter().filter(|(_, message)| {
            parent_of(message).is_none() || message["subtype"] == "thread_broadcast"
        });
        let mut all = within_bounds(call, listed.map(|(ts, _)| *ts))?;
        if !oldest_first {
            all.reverse();
        }
        if let Some(from) = cursor(call)? {
            all.retain(|ts| if oldest_first { *ts >= from } else { *ts <= from });
        }
        let next = all.get(size).copied();
        all.truncate(size);
        all.sort_by(|a, b| b.cmp(a));
        Ok(page("messages", all.iter().map(|ts| channel.show(*ts)).collect(), next))
    }

    fn replies(&mut self, call: &Call) -> Answer {
        let size = self.page_size(call, 1000);
        let channel = self.visible(call, "history")?;
        let first = call.param("ts").and_then(parse_ts);
        let first = first.filter(|ts| channel.messages.contains_key(ts));
        let first = first.ok_or_else(|| error("thread_not_found"))?;
        // A reply's ts has no thread of its own, so it gives that reply alone.
        let replies = channel.threads.get(&first).into_iter().flatten().copied();
        let mut replies = within_bounds(call, replies)?;
        let from = cursor(call)?.unwrap_or(0);
        replies.retain(|ts| *ts >= from);
        let shown = std::iter::once(&first).chain(replies.iter().take(size));
        Ok(page(
            "messages",
            shown.map(|ts| channel.show(*ts)).collect(),
            replies.get(size).copied(),
        ))
    }

    fn list(&mut self, call: &Call, only_own: bool) -> Answer {
        let size = self.page_size(call, 100);
        let mut families = Vec::new();
        for kind in call.param("types").unwrap_or("public_channel").split(',') {
            let family = match kind {
                "public_channel" => "channels",
                "private_channel" => "groups",
                "im" | "mpim" => kind,
                _ => return Err(error("invalid_types")),
            };
            self.need(&format!("{family}:read"))?;
            families.push(family);
        }
        let all = self.channels.values().filter(|channel| {
            families.contains(&channel.family())
                && (self.is_in(channel) || (!only_own && self.can_see(channel)))
                && !(flag(call, "exclude_archived") && channel.info["is_archived"] == true)
        });
        let from = cursor(call)?.unwrap_or(0);
        let mut rest = all.skip(from as usize).map(|channel| channel.info.clone());
        let shown = rest.by_ref().take(size).collect();
        let mut answer = page("channels", shown, rest.next().map(|_| from + size as i64));
        answer.as_object_mut().expect("a page is an object").remove("has_more");
        Ok(answer)
    }

    fn post_message(&mut self, call: &Call) -> Answer {
        self.need("chat:write")?;
        let id = match call.param("channel").unwrap_or_default() {
            id if id == self.team.owner => self.team.self_dm,
            id => id,
        };
        let channel = self.channels.get(id).ok_or_else(|| error("channel_not_found"))?;
        if channel.info["is_archived"] == true {
            return Err(error("is_archived"));
        }
        if !self.is_in(channel) {
            return Err(error("not_in_channel"));
        }
        let text = call.param("text").filter(|text| !text.is_empty());
        let text = text.ok_or_else(|| error("no_text"))?;
        let thread_ts = call
            .param("thread_ts")
            .filter(|ts| parse_ts(ts).is_some_and(|ts| channel.messages.contains_key(&ts)));
        let mut message = json!({"user": self.team.owner, "text": text, "bot_id": "B0RADAR",
            "app_id": "A0RADAR", "bot_profile": {"id": "B0RADAR", "name": "Slack Radar"}});
        if self.caller == Caller::Bot {
            message["user"] = Slack::BOT_USER.into();
            message["bot_profile"]["user_id"] = Slack::BOT_USER.into();
        }
        if let Some(thread_ts) = thread_ts {
            message["thread_ts"] = thread_ts.into();
        }
        let ts = self.insert(id, message.clone());
        message["ts"] = ts.as_str().into();
        let answer = json!({"channel": id, "ts": ts, "message": message});
        let thread_ts = thread_ts.map(String::from);
        self.posts.push(Post { channel: id.into(), thread_ts, ts, text: text.into() });
        Ok(answer)
    }

    fn page_size(&mut self, call: &Call, default: usize) -> usize {
        let asked = call.param("limit").and_then(|limit| limit.parse().ok()).unwrap_or(default);
        let is_throttled =
            self.is_throttled && Slack::THROTTLED_METHODS.contains(&call.method.as_str());
        let caps = [is_throttled.then_some(15), self.page_cap, self.short_pages.pop_front()];
        caps.into_iter().flatten().fold(asked.clamp(1, default.max(999)), usize::min)
    }
}

pub(super) fn error(code: &str) -> Value {
    json!({"ok": false, "error": code})
}

fn flag(call: &Call, name: &str) -> bool {
    matches!(call.param(name), Some("true" | "1"))
}

fn within_bounds(call: &Call, all: impl Iterator<Item = i64>) -> Answer<Vec<i64>> {
    let bound = |name: &str, default: i64| match call.param(name) {
        Some(ts) => parse_ts(ts).ok_or_else(|| error(&format!("invalid_ts_{name}"))),
        None => Ok(default),
    };
    let (oldest, latest) = (bound("oldest", 0)?, bound("latest", i64::MAX)?);
    let inclusive = flag(call, "inclusive");
    let on_bound = |ts: i64| inclusive && (ts == oldest || ts == latest);
    Ok(all.filter(|ts| (oldest < *ts && *ts < latest) || on_bound(*ts)).collect())
}

fn cursor(call: &Call) -> Answer<Option<i64>> {
    let read = |cursor: &str| cursor.strip_suffix('=')?.split_once(':')?.1.parse().ok();
    let given = call.param("cursor").filter(|cursor| !cursor.is_empty());
    given.map(|cursor| read(cursor).ok_or_else(|| error("invalid_cursor"))).transpose()
}

fn page(field: &str, entries: Vec<Value>, next: Option<i64>) -> Value {
    // Even an empty page leads to a new cursor. Real ones end in `=` too, which a client must encode.
    static ISSUED: AtomicUsize = AtomicUsize::new(0);
    let serial = ISSUED.fetch_add(1, Ordering::Relaxed);
    let cursor = next.map(|next| format!("{serial}:{next}=")).unwrap_or_default();
    json!({field: entries, "has_more": next.is_some(), "response_metadata": {"next_cursor": cursor}})
}
