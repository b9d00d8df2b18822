//! Reads a Slack export, zip or folder.

use std::path::Path;

use crate::error::Result;
use crate::key::ChannelId;
use crate::message::{Channel, Message, Person};

pub struct Export {
    pub team_id: Option<String>,
    /// Those that are listed, and the folders that are not.
    pub channels: Vec<Channel>,
    pub people: Vec<Person>,
}

/// The messages of one file.
pub struct Day {
    pub channel: ChannelId,
    pub messages: Vec<Message>,
    /// Entries that are no message, having no usable `ts`.
    pub not_messages: u32,
}

impl Export {
    /// Finds the root and reads the lists of channels and people.
    pub fn open(_path: &Path) -> Result<Self> {
        todo!()
    }

    /// How many times [`Self::next_day`] will give something.
    pub fn day_count(&self) -> usize {
        0
    }

    /// Channel by channel, oldest day first. A file that cannot be read is an error that names
    /// it, and the files after it still follow.
    pub fn next_day(&mut self) -> Option<Result<Day>> {
        None
    }
}
