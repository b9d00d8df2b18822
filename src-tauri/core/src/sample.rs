//! The sample workspace: invented threads, in a ledger of their own that is gone with the app.

use chrono::TimeDelta;
use serde::Deserialize;
use tempfile::TempDir;

use crate::error::{Code, Error, Result};
use crate::home::{Home, disk_error};
use crate::key::ChannelId;
use crate::ledger::Ledger;
use crate::message::{Channel, ChannelKind, Kind, Message, Person, Reaction};
use crate::redact::redact;
use crate::time::{SlackTs, Time};
use crate::view::ActivityKind;

pub struct Sample {
    pub ledger: Ledger,
    _folder: TempDir,
}

#[derive(Deserialize)]
struct Workspace {
    workspace: String,
    owner: String,
    channels: Vec<Named>,
    people: Vec<Named>,
    threads: Vec<Thread>,
}

#[derive(Deserialize)]
struct Named {
    id: String,
    name: String,
    #[serde(default)]
    is_bot: bool,
}

#[derive(Deserialize)]
struct Thread {
    channel: String,
    #[serde(flatten)]
    top: Post,
    #[serde(default)]
    replies: Vec<Post>,
}

#[derive(Deserialize)]
struct Post {
    user: String,
    minutes_ago: i64,
    text: String,
    #[serde(default)]
    reactions: Vec<Reaction>,
}

impl Sample {
    pub fn build(now: Time) -> Result<Self> {
        let Workspace { workspace, owner, channels, people, threads } =
            serde_json::from_str(include_str!("../sample/workspace.json")).map_err(|error| {
                Error::new(
                    Code::BadArchive,
                    format!("The sample is broken: {error}."),
                    "Please report this.",
                )
            })?;
        let folder = TempDir::with_prefix("slack-radar-sample-");
        let folder = folder.map_err(|error| disk_error(&std::env::temp_dir(), &error))?;
        let ledger = Ledger::open(&Home::at(folder.path())?)?;

        // Made-up ids give no links, which would lead nowhere.
        let id_of = |id: &str| ChannelId::from_name(id);
        let described = channels.iter().map(|channel| Channel {
            id: id_of(&channel.id),
            name: redact(&channel.name),
            kind: ChannelKind::Public,
            partner: None,
            is_archived: false,
        });
        let described: Vec<Channel> = described.collect();
        ledger.import_channels(None, &described, now)?;
        let named = people.iter().chain(&channels);
        let named =
            named.map(|it| Person { id: it.id.clone(), name: redact(&it.name), is_bot: it.is_bot });
        ledger.learn_people(&named.collect::<Vec<_>>(), now)?;
        ledger.set_owner_ids("sample", &[owner], now)?;

        let mut days = Vec::new();
        for (at, thread) in threads.iter().enumerate() {
            let top = message(&thread.top, None, at, now);
            let replies = thread.replies.iter().enumerate();
            let replies = replies.map(|(at, reply)| message(reply, Some(top.ts), at, now));
            days.push((
                id_of(&thread.channel),
                std::iter::once(top.clone()).chain(replies).collect(),
            ));
        }
        ledger.import(&days, now)?;
        let text = format!(
            "Opened the sample workspace, {workspace}. Its people and messages are invented."
        );
        ledger.log(ActivityKind::Import, &redact(&text), false, now)?;
        Ok(Self { ledger, _folder: folder })
    }
}

/// `at` keeps two posts of the same minute apart.
fn message(post: &Post, reply_to: Option<SlackTs>, at: usize, now: Time) -> Message {
    Message {
        ts: (now - TimeDelta::minutes(post.minutes_ago) + TimeDelta::milliseconds(at as i64)).ts(),
        reply_to,
        kind: Kind::Post,
        user: post.user.clone(),
        user_name: None,
        is_bot: false,
        text: redact(&post.text),
        edited: None,
        reply_count: 0,
        latest_reply: None,
        reactions: post.reactions.clone(),
        files: Vec::new(),
    }
}
