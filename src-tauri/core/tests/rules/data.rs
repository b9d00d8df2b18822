//! Reads the exports and labels that the rules are measured on.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use radar_core::message::{Kind, Message};
use radar_core::slack::export::{Export, Found};
use radar_core::time::SlackTs;
use radar_core::triage::Post;
use serde_json::Value;

pub fn folder() -> Option<PathBuf> {
    radar_fakes::shared_data("")
}

pub fn json_lines(path: &Path) -> Vec<Value> {
    fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(|row| serde_json::from_str(row).unwrap())
        .collect()
}

pub struct Archive(pub BTreeMap<(String, SlackTs), Message>);

impl Archive {
    pub fn read(path: &Path) -> Self {
        let mut messages = BTreeMap::new();
        let read = Export::open(path, |_| Ok(())).unwrap().read(|found| match found {
            Found::Message(channel, message) => {
                messages.insert((channel.to_string(), message.ts), message);
                Ok(())
            }
            Found::End(read) => read,
            _ => Ok(()),
        });
        read.unwrap();
        Self(messages)
    }

    /// The message that a row's `channel` and `ts` name, then its replies.
    pub fn thread(&self, row: &Value) -> Vec<Post<'_>> {
        let channel = row["channel"].as_str().unwrap();
        let ts: SlackTs = row["ts"].as_str().unwrap().parse().unwrap();
        let later =
            self.0.range((channel.to_owned(), ts)..).take_while(|(key, _)| key.0 == channel);
        let messages = later.map(|(_, message)| message);
        messages
            .filter(|message| message.ts == ts || message.reply_to == Some(ts))
            .map(post)
            .collect()
    }
}

fn post(message: &Message) -> Post<'_> {
    Post {
        ts: message.ts,
        user: &message.user,
        is_bot: message.is_bot,
        by_owner: false,
        mentions_owner: false,
        text: &message.text,
        reactions: &message.reactions,
        deleted: message.kind == Kind::Tombstone,
        said: None,
    }
}
