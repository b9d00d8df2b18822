//! A ledger that lasts for one evaluation, and where in it each label's message is.

use std::collections::BTreeMap;
use std::path::Path;

use tempfile::TempDir;

use super::labels::Subject;
use crate::encoder::Encoder;
use crate::error::{Code, Error, Result};
use crate::home::{Home, disk_error};
use crate::item::{Category, Item, Priority};
use crate::key::{ChannelId, ItemKey};
use crate::ledger::Ledger;
use crate::message::{Channel, ChannelKind, Kind, Message};
use crate::mrkdwn::escape;
use crate::redact::redact;
use crate::time::{SlackTs, Time};

/// The channel of the messages that the labels hold themselves.
const WRITTEN: &str = "labelled";

pub struct Scratch {
    pub ledger: Ledger,
    pub folder: TempDir,
}

impl Scratch {
    pub fn open() -> Result<Self> {
        let folder = TempDir::with_prefix("slack-radar-eval-");
        let folder = folder.map_err(|error| disk_error(&std::env::temp_dir(), &error))?;
        // A folder of its own, which unlike the temporary one is private.
        Ok(Self { ledger: Ledger::open(&Home::at(folder.path().join("home"))?)?, folder })
    }
}

/// Gives each subject's key, if its channel is there, and the files that could not be read.
pub fn fill(
    ledger: &Ledger,
    archive: Option<&Path>,
    subjects: &[&Subject],
) -> Result<(Vec<Option<ItemKey>>, Vec<Error>)> {
    let now = Time::now();
    let unreadable = match archive {
        Some(path) => {
            crate::import::import(ledger, path, now, &Default::default(), drop)?.unreadable
        }
        None => Vec::new(),
    };
    let channels = ledger.coverage(&[], now)?;
    let channels = channels.into_iter().filter_map(|it| Some((it.channel?, it.name)));
    let channels: Vec<(ChannelId, String)> = channels.collect();
    let (written, mut threads) = (ChannelId::from_name(WRITTEN), Vec::new());
    let keys = subjects.iter().enumerate().map(|(at, subject)| match subject {
        Subject::Named { channel, ts } => {
            let called = channel.trim_start_matches('#').to_lowercase();
            let (id, _) = channels.iter().find(|(id, name)| {
                id.as_str().eq_ignore_ascii_case(&called) || name.to_lowercase() == called
            })?;
            Some(ItemKey { channel: id.clone(), ts: *ts })
        }
        Subject::Written(posts) => {
            // An hour apart, from the start of 2020.
            let ts = SlackTs::from_micros((1_577_836_800 + at as i64 * 3600) * 1_000_000);
            threads.push((written.clone(), thread(ts, posts)));
            Some(ItemKey { channel: written.clone(), ts })
        }
    });
    let keys = keys.collect();
    if !threads.is_empty() {
        let (name, kind) = (redact(WRITTEN), ChannelKind::Public);
        let channel =
            Channel { id: written.clone(), name, kind, partner: None, is_archived: false };
        ledger.import_channels(None, &[channel], now)?;
        ledger.import(&threads, now)?;
    }
    Ok((keys, unreadable))
}

fn thread(top: SlackTs, posts: &[(String, String)]) -> Vec<Message> {
    let message = |((user, text), at): (&(String, String), i64)| Message {
        ts: SlackTs::from_micros(top.micros() + at * 1000),
        reply_to: (at > 0).then_some(top),
        kind: Kind::Post,
        user: user.clone(),
        user_name: None,
        is_bot: false,
        text: redact(&escape(text)),
        edited: None,
        reply_count: 0,
        latest_reply: None,
        reactions: Vec::new(),
        files: Vec::new(),
    };
    posts.iter().zip(0..).map(message).collect()
}

/// Those of the keys that name an item, as they stand now.
pub async fn items(ledger: &Ledger, keys: Vec<ItemKey>) -> Result<BTreeMap<ItemKey, Item>> {
    let look = move |ledger: &Ledger| {
        let mut items = BTreeMap::new();
        for key in keys {
            match ledger.detail(&key) {
                // A reply's key leads to its thread, of which its label says nothing.
                Ok(detail) if detail.item.key == key => drop(items.insert(key, detail.item)),
                Err(error) if error.code != Code::NotFound => return Err(error),
                _ => {}
            }
        }
        Ok(items)
    };
    ledger.run(look).await
}

/// The other items of the archive stay without a meaning, which saves minutes.
pub async fn encode(ledger: &Ledger, encoder: Encoder, keys: Vec<ItemKey>) -> Result<()> {
    let (kind, encoder) = (encoder.kind, std::sync::Arc::new(encoder));
    ledger.run(move |ledger| ledger.use_encoder(Some(kind))).await?;
    // In parts, so that it can be stopped.
    for keys in keys.chunks(32).map(<[_]>::to_vec) {
        let encoder = encoder.clone();
        let part = move |ledger: &Ledger| {
            ledger.encode(&encoder, &ledger.unencoded_among(&keys)?, Time::now())
        };
        ledger.run(part).await?;
    }
    Ok(())
}

pub type Taught = (ItemKey, Category, Option<Priority>);

/// Labels items as the owner would, and then has the others judged anew.
pub async fn teach(ledger: &Ledger, lessons: Vec<Taught>, others: Vec<ItemKey>) -> Result<()> {
    if lessons.is_empty() {
        return Ok(());
    }
    let teach = move |ledger: &Ledger| {
        for (key, category, priority) in lessons {
            ledger.label(&[key], Some(category), priority, Time::now())?;
        }
        ledger.reconsider(&others, Time::now())
    };
    ledger.run(teach).await
}
