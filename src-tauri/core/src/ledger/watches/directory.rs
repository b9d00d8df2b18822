//! Ties what a watch names to the ledger's channels and people, and names what it found.

use std::collections::{BTreeSet, HashMap};

use rusqlite::Connection;

use super::Hit;
use crate::error::Result;
use crate::key::ChannelId;
use crate::ledger::facts::WORKSPACE_URL;
use crate::ledger::names::{CHANNEL_NAME, look_up};
use crate::ledger::sql::Queries;
use crate::ledger::thread::UNKNOWN_AUTHOR;
use crate::ledger::{Ledger, search, withheld};
use crate::message::ChannelKind;
use crate::mrkdwn::{self, Names};
use crate::view::Judged;
use crate::watch::{Said, Watch};

pub(super) struct Directory {
    channels: HashMap<ChannelId, Channel>,
    pub names: Names,
    pub withheld: BTreeSet<ChannelId>,
}

struct Channel {
    label: String,
    url: Option<String>,
}

impl Directory {
    /// With the names that these messages need.
    pub fn of<'a>(db: &Connection, messages: impl Iterator<Item = &'a Said>) -> Result<Self> {
        let sql = format!("SELECT c.id, c.kind, {CHANNEL_NAME}, {WORKSPACE_URL} FROM channels c");
        let channels = db.rows(&sql, [], |row| {
            let (id, kind, name, url): (_, ChannelKind, String, _) = row.try_into()?;
            Ok((id, Channel { label: kind.label(&name), url }))
        })?;
        let ids =
            messages.flat_map(|it| mrkdwn::references(&it.text).into_iter().chain([&*it.user]));
        let names = look_up(db, BTreeSet::from_iter(ids).into_iter())?;
        Ok(Self {
            channels: channels.into_iter().collect(),
            names,
            withheld: withheld::channels(db)?,
        })
    }

    pub fn label(&self, channel: &ChannelId) -> String {
        self.channels.get(channel).map_or_else(|| channel.to_string(), |it| it.label.clone())
    }

    pub fn author(&self, said: &Said) -> String {
        let id = if said.user.is_empty() { UNKNOWN_AUTHOR } else { &said.user };
        self.names.get(id).map_or(id, String::as_str).into()
    }

    pub fn link(&self, said: &Said) -> Option<String> {
        let url = self.channels.get(&said.key.channel)?.url.as_deref();
        if said.is_reply() {
            said.key.reply_permalink(url, said.ts)
        } else {
            said.key.permalink(url)
        }
    }
}

impl Ledger {
    /// Gives a warning for each channel or person that the ledger does not know.
    pub fn bind(&self, watch: &mut Watch) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        self.read(|db| {
            let mut taken = Vec::new();
            for place in &mut watch.places {
                for (id, name) in &place.named {
                    // An export's channel may have no id of Slack's.
                    let mut called = [Some(id), name.as_ref()].into_iter().flatten();
                    match called.find_map(|it| search::channels(db, it, &[]).ok()) {
                        Some(channels) if channels.iter().any(|it| taken.contains(it)) => {
                            let message = format!(
                                "The watch lists the channel {id} twice, by its name and by its id."
                            );
                            return Err(crate::Error::new(
                                crate::Code::BadRequest,
                                message,
                                "Make one entry of the two.",
                            ));
                        }
                        Some(channels) => {
                            taken.extend(channels.clone());
                            place.channels.extend(channels);
                        }
                        None => warnings
                            .push(format!("The ledger has no channel {id}. Poll or import it.")),
                    }
                }
                for person in &mut place.people {
                    let has_an_ids_shape =
                        person.id == person.id.to_uppercase() && person.id.starts_with(['U', 'W']);
                    match search::people(db, &person.id).as_deref() {
                        _ if has_an_ids_shape => {}
                        Ok([id]) => person.id.clone_from(id),
                        Ok(_) => warnings
                            .push(format!("Several people are called {}. Give an id.", person.id)),
                        Err(_) => {
                            warnings.push(format!("The ledger knows nobody called {}.", person.id))
                        }
                    }
                }
            }
            Ok(())
        })?;
        Ok(warnings)
    }

    /// Oldest first.
    pub fn judged(&self, mut hits: Vec<Hit>) -> Result<Vec<Judged>> {
        let directory = self.read(|db| Directory::of(db, hits.iter().map(|hit| &hit.said)))?;
        hits.sort_by(|a, b| (a.said.ts, &a.said.key).cmp(&(b.said.ts, &b.said.key)));
        let judged = |Hit { said, outcome, matcher, reason }| Judged {
            channel: said.key.channel.clone(),
            ts: said.ts,
            matcher,
            outcome,
            reason,
            channel_label: directory.label(&said.key.channel),
            user_name: directory.author(&said),
            posted_at: said.ts.time(),
            plain_text: mrkdwn::plain(&said.text, &directory.names),
            permalink: directory.link(&said),
            key: said.key,
            user: said.user,
            text: said.text,
        };
        Ok(hits.into_iter().map(judged).collect())
    }
}
