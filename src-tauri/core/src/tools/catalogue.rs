//! Each tool's name, words and schema, and who is offered it.

use serde_json::{Map, Value, json};

use super::{Role, Tools};
use crate::item::{Category, Priority};
use crate::llm::Tool;
use crate::run::Job;
use crate::view::MemoryTopic;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Name {
    Read,
    Search,
    Thread,
    Record,
    Digest,
    RequestDigest,
    Investigate,
    Remember,
    GitHubSearch,
    GitHubView,
}

impl Tools {
    pub(super) fn offered(&self) -> Vec<Name> {
        use Name::*;
        let mut names = match self.scope.role {
            Role::Client => vec![Read, Search, Thread, Record, Digest, RequestDigest],
            Role::Judge | Role::Crew(Job::Reanalyze) => vec![Search, Thread, Record],
            Role::Crew(Job::Triage) => vec![Search, Thread, Record, Investigate, Remember],
            Role::Crew(Job::Ask) => vec![Search, Thread, Record, Remember],
            Role::Crew(Job::Chat) => vec![Read, Search, Thread, Record, Investigate, Remember],
            Role::Crew(Job::Digest) => vec![Thread, Digest],
            Role::Crew(Job::Watch) => vec![Thread, Record],
            Role::Crew(Job::Investigate) => vec![Thread, GitHubSearch, GitHubView, Record],
        };
        names.retain(|name| *name != Investigate || self.rules.has_repositories());
        names
    }
}

impl Role {
    /// Those of an item that it may record, beside `key`.
    #[rustfmt::skip]
    pub(super) fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Client => &[
                "revision", "category", "priority", "status", "summary", "reason", "note", "same_as",
                "reply_draft", "fix_handoff", "links", "investigation", "clear_possibly_resolved",
            ],
            Self::Judge => &["category", "priority", "summary", "reason"],
            Self::Crew(Job::Triage) => &[
                "category", "priority", "status", "summary", "reason", "note", "same_as",
                "reply_draft",
            ],
            Self::Crew(Job::Ask | Job::Chat) => &[
                "category", "priority", "status", "summary", "reason", "note", "same_as",
                "reply_draft", "fix_handoff",
            ],
            Self::Crew(Job::Reanalyze) => &["reply_draft", "note", "status"],
            Self::Crew(Job::Investigate) => &["links", "note"],
            Self::Crew(Job::Watch) => &["status", "clear_possibly_resolved", "note"],
            Self::Crew(Job::Digest) => &[],
        }
    }

    pub(super) fn writes_today(self) -> bool {
        matches!(self, Self::Client | Self::Crew(Job::Triage))
    }
}

impl Name {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Read => "slack_radar_read",
            Self::Search => "slack_radar_search",
            Self::Thread => "slack_radar_thread",
            Self::Record => "slack_radar_record",
            Self::Digest => "slack_radar_digest",
            Self::RequestDigest => "slack_radar_request_digest",
            Self::Investigate => "slack_radar_investigate",
            Self::Remember => "slack_radar_remember",
            Self::GitHubSearch => "github_search",
            Self::GitHubView => "github_view",
        }
    }

    /// For the Now strip.
    pub fn doing(self) -> &'static str {
        match self {
            Self::Read | Self::Search => "Searching the ledger",
            Self::Thread => "Reading a thread",
            Self::Record | Self::Remember => "Recording",
            Self::Digest | Self::RequestDigest => "Writing the headline",
            Self::Investigate => "Sending the Investigator",
            Self::GitHubSearch => "Searching GitHub",
            Self::GitHubView => "Reading on GitHub",
        }
    }

    pub(super) fn describe(self, role: Role) -> Tool {
        let key = || text("An item's key");
        let (description, schema) = match self {
            Self::Read => (
                "The state of things: counts, channels, the rows that need the owner, items that \
                 await a verdict, and threads that have moved.",
                object(
                    json!({"limit": number("Items in each list: 1 to 100, 40 by default")}),
                    &[],
                ),
            ),
            Self::Search => (
                "Finds items whose thread holds all of these words, best match first.",
                object(
                    json!({
                        "query": text("A few words, or from:NAME in:CHANNEL is:open after:2026-01-31. Quotes make a phrase"),
                        "limit": number("1 to 50, 10 by default"),
                    }),
                    &["query"],
                ),
            ),
            Self::Thread => (
                "One item in full, with its replies, oldest first. A long thread comes in pages.",
                object(
                    json!({"key": key(), "from": number("`next` of the page before")}),
                    &["key"],
                ),
            ),
            Self::Record => (
                "Writes to the ledger, and never to Slack. Put all items in one call. The answer \
                 lists what was refused, and why.",
                record(role),
            ),
            Self::Digest => (
                "Sets the headline and the first items of the next digest. It sends nothing.",
                object(
                    json!({
                        "headline": text("Up to 400 characters of plain text, with no address"),
                        "top_keys": list(key(), "Up to 10, the most important first"),
                    }),
                    &["headline"],
                ),
            ),
            Self::RequestDigest => (
                "Asks for a fresh headline and picks, from the Radar Lead or a later call of \
                 slack_radar_digest. It sends nothing.",
                object(json!({}), &[]),
            ),
            Self::Investigate => (
                "Has the Investigator look on GitHub for these items, after this run.",
                object(json!({"keys": list(key(), "Up to 10")}), &["keys"]),
            ),
            Self::Remember => (
                "Proposes a lasting fact. It is kept once the owner approves it, or you propose it \
                 again for a second item that states it.",
                object(
                    json!({
                        "text": text("One sentence of up to 300 characters"),
                        "topic": {"type": "string", "enum": MemoryTopic::ALL},
                        "key": text("The item that states it"),
                    }),
                    &["text", "topic", "key"],
                ),
            ),
            Self::GitHubSearch => (
                "Searches issues and pull requests, open and closed, in the allowed repositories.",
                object(
                    json!({
                        "query": text("Two to four keywords, all of which must match. No qualifiers"),
                        "repository": text("owner/name, to search only that one"),
                    }),
                    &["query"],
                ),
            ),
            Self::GitHubView => (
                "One issue or pull request, with its state and text.",
                object(json!({"reference": text("Its address, or owner/name#12")}), &["reference"]),
            ),
        };
        let read_only = matches!(
            self,
            Self::Read | Self::Search | Self::Thread | Self::GitHubSearch | Self::GitHubView
        );
        Tool { name: self.as_str(), description, schema, read_only }
    }
}

fn record(role: Role) -> Value {
    let fields = ["key"].iter().chain(role.fields());
    let item: Map<_, _> = fields.map(|name| ((*name).into(), field(name, role))).collect();
    let mut all = json!({"items": list(object(item.into(), &["key"]), "Up to 100")});
    if role.writes_today() {
        let today = text("One sentence of up to 240 characters on where things stand");
        all["crew"] = object(json!({"today": today}), &[]);
    }
    if role == Role::Client {
        all["event"] = text("A line for the owner's work log");
    }
    object(all, &[])
}

fn field(name: &str, role: Role) -> Value {
    let is_client = role == Role::Client;
    // Some providers take no union of types, so the crew's schemas have none.
    let or_null = |mut schema: Value| {
        schema["type"] = if is_client { json!(["object", "null"]) } else { json!("object") };
        schema
    };
    let links = || list(text("An https address"), "Up to 10");
    match name {
        "revision" => number("As it was read. If the item has changed since, nothing is written"),
        "category" => json!({"type": "string", "enum": Category::ALL}),
        "priority" => json!({"type": "string", "enum": Priority::ALL}),
        "status" if is_client => {
            json!({"type": "string", "enum": ["triaged", "investigating", "resolved", "noise"]})
        }
        "status" => json!({"type": "string", "enum": ["resolved"]}),
        "summary" => text("One line on what it is about"),
        "reason" => text("One sentence on why this category and priority"),
        "note" => text("Up to 1,000 characters for the owner"),
        "same_as" => text(
            "The key of an item that reports the same thing, or `none` to part it from its repeats",
        ),
        "links" => links(),
        "investigation" => text("Any text marks the item as being investigated"),
        "clear_possibly_resolved" => {
            json!({"type": "boolean", "description": "It is not resolved"})
        }
        "reply_draft" => or_null(object(
            json!({"text": text("Up to 1,500 characters. Empty drops the draft")}),
            &["text"],
        )),
        "fix_handoff" => {
            let mut parts = json!({
                "title": text("Up to 120 characters"),
                "repo": text("owner/name"),
                "prompt": text("The fault and what to change, in up to 4,000 characters"),
                "coverage": text("Whether an existing issue or pull request covers it, and which"),
                "verify": text("How to verify the change"),
            });
            let required = ["title", "repo", "prompt", "coverage", "verify"];
            if is_client {
                parts["links"] = links();
            }
            or_null(object(parts, &required[..if is_client { 3 } else { 5 }]))
        }
        _ => text("An item's key"),
    }
}

fn object(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required})
}

fn list(items: Value, description: &str) -> Value {
    json!({"type": "array", "items": items, "description": description})
}

fn text(description: &str) -> Value {
    json!({"type": "string", "description": description})
}

fn number(description: &str) -> Value {
    json!({"type": "integer", "description": description})
}
