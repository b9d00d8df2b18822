//! Puts messages into their items. Storing one twice changes nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rusqlite::{Connection, params};

use super::derive::{Ahead, Change, derive_with};
use super::sql::{Json, Queries};
use super::thread::{Presence, find};
use super::{Prepared, arrivals, grants, names, outages, search, sends, verdicts, waiting};
use crate::error::Result;
use crate::key::{ChannelId, ItemKey};
use crate::message::{Kind, Message, is_automatic};
use crate::needs::SILENCE;
use crate::time::{SlackTs, Time};

/// The `as_of` of an item whose archive is still being read: it counts as history meanwhile.
pub(super) const IMPORTING: Time = Time::from_micros(i64::MAX);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Live,
    /// A snapshot, which may be older than what the ledger knows.
    Archive,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub new_items: u32,
    pub new_replies: u32,
    /// Messages, not items: one that fills in a thread's missing start counts here too.
    pub stored: u32,
    pub known: u32,
    pub events: u32,
    pub edited: u32,
    pub deleted: u32,
    pub reopened: u32,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        self.new_items += more.new_items;
        self.new_replies += more.new_replies;
        self.stored += more.stored;
        self.known += more.known;
        self.events += more.events;
        self.edited += more.edited;
        self.deleted += more.deleted;
        self.reopened += more.reopened;
    }
}

/// One transaction's worth of messages. Each item that they change is judged once, at the end.
pub(super) struct Batch<'a> {
    db: &'a Connection,
    origin: Origin,
    now: Time,
    /// Oldest first, so that a cluster's first item is its earliest.
    changes: BTreeMap<(SlackTs, i64), Change>,
    tally: Tally,
    /// The items that began in this batch, of which the ledger need not be asked.
    begun: HashMap<ItemKey, Begun>,
    named: HashSet<String>,
    notes_arrivals: Option<bool>,
    has_posts: Option<bool>,
    /// The archive's last message, where that is known beforehand.
    pub archive_ends: Option<Time>,
}

struct Begun {
    id: i64,
    messages: BTreeSet<SlackTs>,
}

impl<'a> Batch<'a> {
    pub fn new(db: &'a Connection, origin: Origin, now: Time) -> Self {
        let (changes, tally, begun, named, notes_arrivals, has_posts, archive_ends) =
            Default::default();
        Self {
            db,
            origin,
            now,
            changes,
            tally,
            begun,
            named,
            notes_arrivals,
            has_posts,
            archive_ends,
        }
    }

    /// Gives the id of the message's item, if it has one.
    pub fn store(&mut self, channel: &ChannelId, message: &Message) -> Result<Option<i64>> {
        if message.kind == Kind::Event && message.reply_count == 0 {
            self.tally.events += 1;
            return Ok(None);
        }
        let key = ItemKey { channel: channel.clone(), ts: message.reply_to.unwrap_or(message.ts) };
        let item = self.item(&key, message.ts)?;
        if let Some(name) = message.user_name.as_ref().filter(|name| !name.is_empty())
            && !self.named.contains(&message.user)
        {
            self.named.insert(message.user.clone());
            for named in names::learn_in_passing(self.db, &message.user, name)? {
                self.changes.entry(named).or_default().rejudge = true;
            }
        }
        if self.begun.get_mut(&key).is_some_and(|begun| begun.messages.insert(message.ts)) {
            self.add(&key, item, message)?;
            return Ok(Some(item));
        }
        let stored = self.db.first(
            "SELECT state, text = ?3, edited, reactions = ?4 AND files = ?5 AND user = ?6
             FROM messages WHERE item_id = ?1 AND ts = ?2",
            params![
                item,
                message.ts,
                &*message.text,
                Json(&message.reactions),
                Json(&message.files),
                message.user,
            ],
            |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?)),
        )?;
        match stored {
            None | Some((Presence::Missing, ..)) => self.add(&key, item, message)?,
            Some((presence, same_text, edited, same_rest)) => {
                self.tally.known += 1;
                if message.kind == Kind::Tombstone {
                    self.delete(&key, item, message.ts)?;
                } else if !(presence == Presence::Present && same_text && same_rest)
                    && self.is_news(item, message, presence, edited)?
                {
                    self.revise(&key, item, message, same_text)?;
                }
            }
        }
        Ok(Some(item))
    }

    /// Marks a message as deleted in Slack. Its text stays.
    pub fn delete(&mut self, key: &ItemKey, item: i64, ts: SlackTs) -> Result<()> {
        let sql = "UPDATE messages SET state = 'deleted' WHERE item_id = ? AND ts = ? AND state <> 'deleted'";
        if self.db.change(sql, (item, ts))? > 0 {
            self.tally.deleted += 1;
            self.change(key, item);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Tally> {
        self.finish_with(Ahead { prepared: &Prepared::default(), recent: None })
    }

    pub fn finish_with(mut self, mut ahead: Ahead) -> Result<Tally> {
        let mut begun = BTreeMap::<&ChannelId, u32>::new();
        self.begun.keys().for_each(|key| *begun.entry(&key.channel).or_default() += 1);
        for channel in begun {
            let sql = "UPDATE channels SET item_count = item_count + ?2 WHERE id = ?1";
            self.db.change(sql, channel)?;
        }
        let mut documents = BTreeMap::new();
        for ((_, item), change) in self.changes {
            let (derived, document) = derive_with(self.db, item, &change, &mut ahead, self.now)?;
            documents.insert(item, document);
            self.tally.reopened += u32::from(derived.reopened);
            if derived.is_to_judge || (derived.has_news && self.origin == Origin::Live) {
                waiting::note_news(self.db, item, self.now)?;
            }
            outages::notice(self.db, item, self.now)?;
        }
        // Last, and by id: FTS5 starts a new segment after most other writes, and at a lower id.
        for (item, document) in documents {
            search::index(self.db, item, &document)?;
        }
        Ok(self.tally)
    }

    /// Finds or makes the item for a message with this `ts`.
    fn item(&mut self, key: &ItemKey, ts: SlackTs) -> Result<i64> {
        if let Some(begun) = self.begun.get(key) {
            return Ok(begun.id);
        }
        if let Some(item) = find(self.db, key)? {
            if self.origin == Origin::Live {
                let sql = "UPDATE items SET as_of = NULL WHERE id = ? AND as_of IS NOT NULL";
                self.db.change(sql, [item])?;
            }
            return Ok(item);
        }
        // What will be history anyway need not be written again when the import ends.
        let ends = self.archive_ends.filter(|ends| *ends - ts.time() > SILENCE);
        let as_of = (self.origin == Origin::Archive).then(|| ends.unwrap_or(IMPORTING));
        self.db.change(
            "INSERT INTO items (channel, ts, last_activity, as_of) VALUES (?1, ?2, ?2, ?3)",
            (&key.channel, key.ts, as_of),
        )?;
        let id = self.db.last_insert_rowid();
        if ts != key.ts {
            self.db.change(
                "INSERT INTO messages (item_id, ts, state, stored_at) VALUES (?, ?, 'missing', ?)",
                (id, key.ts, self.now),
            )?;
        }
        self.begun.insert(key.clone(), Begun { id, messages: BTreeSet::new() });
        self.tally.new_items += 1;
        self.change(key, id).rejudge = true;
        Ok(id)
    }

    fn add(&mut self, key: &ItemKey, item: i64, message: &Message) -> Result<()> {
        self.put(item, message)?;
        self.tally.stored += 1;
        if message.ts == key.ts {
            let is_archived = self.origin == Origin::Archive;
            let change = self.change(key, item);
            // An item that began in this batch is to be judged already.
            change.is_old = is_archived && !change.rejudge;
            (change.rejudge, change.is_reworded) = (true, !is_archived);
        } else if self.begun.contains_key(key) {
            self.tally.new_replies += 1;
            self.change(key, item).new_replies.push(message.ts);
        } else {
            let is_old = self.is_old(item, message.ts)?;
            self.tally.new_replies += u32::from(!is_old || self.origin == Origin::Archive);
            self.change(key, item).new_replies.extend((!is_old).then_some(message.ts));
            sends::recognise(self.db, item, message, self.now)?;
        }
        Ok(())
    }

    fn revise(
        &mut self,
        key: &ItemKey,
        item: i64,
        message: &Message,
        same_text: bool,
    ) -> Result<()> {
        self.put(item, message)?;
        let is_old = !same_text && self.is_old(item, message.edited.unwrap_or(message.ts))?;
        self.tally.edited += u32::from(!same_text && !is_old);
        let is_reworded = !is_old && self.origin == Origin::Live;
        let change = self.change(key, item);
        if !same_text && message.ts == key.ts {
            (change.rejudge, change.is_old, change.is_reworded) = (true, is_old, is_reworded);
        }
        Ok(())
    }

    /// Whether what was written at this moment only completes a thread that was known past it.
    fn is_old(&self, item: i64, at: SlackTs) -> Result<bool> {
        let sql = "SELECT last_activity >= ?2 FROM items WHERE id = ?1";
        Ok((self.origin == Origin::Archive && self.db.value(sql, (item, at))?)
            || verdicts::was_known(self.db, item, at)?)
    }

    /// Whether this copy of a stored message can be newer than ours.
    fn is_news(
        &self,
        item: i64,
        message: &Message,
        presence: Presence,
        edited: Option<SlackTs>,
    ) -> Result<bool> {
        Ok(match self.origin {
            Origin::Live => message.edited.is_none() || message.edited >= edited,
            Origin::Archive if presence == Presence::Deleted || message.edited < edited => false,
            Origin::Archive if message.edited > edited => true,
            // Nothing tells which of two archives is the newer, so the fuller copy stands.
            Origin::Archive => self.db.value(
                "SELECT i.as_of IS NOT NULL
                     AND length(?3 || ?4 || ?5) > length(m.text || m.reactions || m.files)
                 FROM items i JOIN messages m ON m.item_id = i.id WHERE i.id = ?1 AND m.ts = ?2",
                (item, message.ts, &*message.text, Json(&message.reactions), Json(&message.files)),
            )?,
        })
    }

    fn put(&mut self, item: i64, message: &Message) -> Result<()> {
        let (presence, user, text) = match message.kind {
            // A tombstone's author and text are Slack's own.
            Kind::Tombstone => (Presence::Deleted, "", ""),
            Kind::Post | Kind::Event => (Presence::Present, &*message.user, &*message.text),
        };
        if self.has_posts.is_none() {
            self.has_posts = Some(grants::has_posts(self.db)?);
        }
        let is_ours = self.has_posts == Some(true) && grants::recognise(self.db, item, message)?;
        let is_automatic = is_ours || is_automatic(text);
        self.db.change(
            "INSERT INTO messages (item_id, ts, state, user, is_bot, text, edited, reactions, files,
                 stored_at, is_event, is_automatic)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
             ON CONFLICT DO UPDATE SET state = ?3, user = ?4, is_bot = ?5, text = ?6,
                 edited = coalesce(?7, edited), reactions = ?8, files = ?9, is_event = ?11,
                 is_automatic = ?12",
            params![
                item,
                message.ts,
                presence,
                user,
                (message.is_bot || is_automatic) && presence == Presence::Present,
                text,
                message.edited,
                Json(&message.reactions),
                Json(&message.files),
                self.now,
                message.kind == Kind::Event,
                is_automatic,
            ],
        )?;
        if self.notes_arrivals.is_none() {
            self.notes_arrivals = Some(arrivals::are_read(self.db)?);
        }
        if self.notes_arrivals == Some(true) {
            arrivals::note(self.db, item, message.ts)?;
        }
        Ok(())
    }

    pub fn change(&mut self, key: &ItemKey, item: i64) -> &mut Change {
        self.changes.entry((key.ts, item)).or_default()
    }
}

/// Whether the message's thread was purged, and has not moved since.
pub(super) fn was_purged(db: &Connection, key: &ItemKey, message: &Message) -> Result<bool> {
    db.value(
        "SELECT EXISTS (SELECT 1 FROM purged WHERE channel = ? AND ts = ? AND last_activity >= ?)",
        (&key.channel, key.ts, message.latest_reply.unwrap_or(message.ts).max(message.ts)),
    )
}
