//! Packs what a reader finds into parts, each to be stored in one write.

use std::sync::mpsc::SyncSender;

use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
use crate::ledger::Prepared;
use crate::message::{Kind, Message};
use crate::slack::export::Found;
use crate::time::Time;

/// Small enough that other writers get their turn, large enough that commits cost little.
const MESSAGES_PER_WRITE: u32 = 2500;
const TEXT_PER_WRITE: usize = 4 << 20;
const MOST_UNREADABLE: u32 = 1000;

#[derive(Default)]
pub struct Part {
    pub days: Vec<(ChannelId, Vec<Message>)>,
    pub prepared: Prepared,
    /// No file is in it by halves at its end.
    pub ends_with_a_file: bool,
    pub messages: u32,
    /// Deleted messages are in `days` twice: with their text, and then as a tombstone.
    pub repeated: u32,
    pub last: Option<Time>,
    pub files: u32,
    pub not_messages: u32,
    pub unsent_drafts: u32,
    pub unreadable: Vec<Error>,
    text: usize,
}

pub struct Packer {
    part: Part,
    parts: SyncSender<Part>,
    unreadable: u32,
}

impl Packer {
    pub fn new(parts: SyncSender<Part>) -> Self {
        Self { part: Part::default(), parts, unreadable: 0 }
    }

    pub fn take(&mut self, found: Found) -> Result<()> {
        self.part.ends_with_a_file = matches!(found, Found::End(_));
        match found {
            Found::Deleted(channel, message) if message.kind == Kind::Post => {
                let tombstone = Message { kind: Kind::Tombstone, ..message.clone() };
                self.part.add(channel, [message, tombstone]);
                self.part.repeated += 1;
            }
            Found::Message(channel, message) | Found::Deleted(channel, message) => {
                self.part.add(channel, [message]);
            }
            Found::NotMessage => self.part.not_messages += 1,
            Found::UnsentDraft => self.part.unsent_drafts += 1,
            Found::End(read) => {
                self.part.files += 1;
                self.unreadable += u32::from(read.is_err());
                self.part.unreadable.extend(read.err());
            }
        }
        if self.unreadable >= MOST_UNREADABLE {
            return Err(Error::new(
                Code::BadArchive,
                format!("The import stopped at {MOST_UNREADABLE} files that cannot be read."),
                "Get the export again; a second import adds only what is new.",
            ));
        }
        // An import can only be resumed between two files, so a part rather ends there.
        let most = MESSAGES_PER_WRITE * if self.part.ends_with_a_file { 1 } else { 2 };
        if self.part.messages >= most || self.part.text >= TEXT_PER_WRITE {
            // Nobody hears of this error: the side that stores has failed, and has its own.
            let stopped = |_| Error::new(Code::Busy, "The import has stopped.", "Run it again.");
            self.parts.send(std::mem::take(&mut self.part)).map_err(stopped)?;
        }
        Ok(())
    }

    /// What was read before a failure is stored all the same.
    pub fn finish(mut self, read: Result<()>) {
        self.part.unreadable.extend(read.err());
        self.parts.send(self.part).ok();
    }
}

impl Part {
    fn add<const COPIES: usize>(&mut self, channel: ChannelId, copies: [Message; COPIES]) {
        self.prepared.add(&copies[0]);
        self.messages += 1;
        self.text += copies[0].text.len();
        self.last = self.last.max(Some(copies[0].ts.time()));
        match self.days.last_mut() {
            Some((last, messages)) if *last == channel => messages.extend(copies),
            _ => self.days.push((channel, copies.into())),
        }
    }
}
