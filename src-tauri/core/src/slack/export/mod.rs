//! Reads a Slack export, zip or folder, one file at a time.

mod archive;
mod layout;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use self::archive::{Archive, Entry};
use self::layout::Root;
use super::parse::{self, Json, Object};
use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
use crate::message::{Channel, ChannelKind, Message, Person};
use crate::redact::redact;

/// Of all the JSON, unpacked.
const MAX_TOTAL_GB: u64 = 32;

const CHOOSE: &str =
    "Choose the zip that Slack's export gave you, or the folder that it unpacks to.";

pub struct Export {
    pub team_id: Option<String>,
    /// Those that are listed, and the folders that are not.
    pub channels: Vec<Channel>,
    pub people: Vec<Person>,
    archive: Archive,
    days: Vec<(ChannelId, Entry)>,
    next: usize,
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
    pub fn open(path: &Path) -> Result<Self> {
        let (archive, entries) = Archive::open(path)?;
        let total = entries.iter().fold(0, |total, entry| entry.size.saturating_add(total));
        if total > MAX_TOTAL_GB << 30 {
            return Err(bad(
                format!("{} holds more than {MAX_TOTAL_GB} GB of JSON.", path.display()),
                "Export shorter ranges of dates, and import them one after another.",
            ));
        }
        let roots = layout::roots(path, entries)?;
        let (channels, people, days) = Default::default();
        let mut export = Self { team_id: None, channels, people, archive, days, next: 0 };
        export.read_people(&roots)?;
        for root in roots {
            export.read_channels(root)?;
        }
        if export.channels.is_empty() {
            return Err(bad(format!("{} holds no Slack channel.", path.display()), CHOOSE));
        }
        Ok(export)
    }

    /// How many times [`Self::next_day`] will give something.
    pub fn day_count(&self) -> usize {
        self.days.len() - self.next
    }

    /// Channel by channel, oldest day first. A file that cannot be read is an error that names
    /// it, and the files after it still follow.
    pub fn next_day(&mut self) -> Option<Result<Day>> {
        let (channel, file) = self.days.get(self.next)?;
        self.next += 1;
        let mut day = Day { channel: channel.clone(), messages: Vec::new(), not_messages: 0 };
        let read = each_entry(&mut self.archive, file, |raw| match parse::message(&raw) {
            Some(message) => day.messages.push(message),
            None => day.not_messages += 1,
        });
        Some(read.map(|()| day))
    }

    fn read_people(&mut self, roots: &[Root]) -> Result<()> {
        let mut people = BTreeMap::new();
        let mut teams = BTreeMap::<String, usize>::new();
        for file in roots.iter().flat_map(|root| &root.user_lists) {
            each_entry(&mut self.archive, file, |raw| {
                people.extend(parse::person(&raw).map(|person| (person.id.clone(), person)));
                if let Some(team) = raw.first(&["team_id"]) {
                    *teams.entry(team.into()).or_default() += 1;
                }
            })?;
        }
        self.people = people.into_values().collect();
        // Guests from other workspaces are listed too.
        self.team_id = teams.into_iter().max_by_key(|(_, count)| *count).map(|(team, _)| team);
        Ok(())
    }

    fn read_channels(&mut self, root: Root) -> Result<()> {
        // A folder goes by its channel's name, or by its id for a DM.
        let mut ids = HashMap::new();
        for (kind, file) in &root.channel_lists {
            each_entry(&mut self.archive, file, |raw| {
                let Some(mut channel) = parse::channel(&raw, *kind) else { return };
                if channel.name.is_empty() && channel.partner.is_none() {
                    channel.name = redact(&member_names(&raw, &self.people));
                }
                ids.insert(raw.text("name").trim().to_lowercase(), channel.id.clone());
                ids.insert(channel.id.as_str().to_lowercase(), channel.id.clone());
                self.channels.push(channel);
            })?;
        }
        for (folder, files) in root.folders {
            let id = match ids.get(&folder.to_lowercase()) {
                Some(id) => id.clone(),
                None if files.iter().any(layout::is_day) => {
                    let id = ChannelId::from_name(&folder);
                    self.channels.push(Channel {
                        id: id.clone(),
                        name: redact(&folder),
                        kind: ChannelKind::Public,
                        partner: None,
                        is_archived: false,
                    });
                    id
                }
                None => continue,
            };
            self.days.extend(files.into_iter().map(|file| (id.clone(), file)));
        }
        Ok(())
    }
}

/// An export does not say whose it is, so a DM goes by both its people. `people` is sorted by id.
fn member_names(dm: &Object, people: &[Person]) -> String {
    let names = dm.get("members").list().into_iter().map(Json::text).map(|id| {
        match people.binary_search_by(|person| person.id.as_str().cmp(&id)) {
            Ok(at) => people[at].name.to_string(),
            Err(_) => id.into(),
        }
    });
    names.collect::<Vec<_>>().join(", ")
}

/// Every file of an export is one JSON list.
fn each_entry(archive: &mut Archive, file: &Entry, take: impl FnMut(Object)) -> Result<()> {
    let text = archive.read(file)?;
    // slackdump writes a list with nothing in it as `null`.
    let list: Option<Vec<Json>> = serde_json::from_str(&text).map_err(|error| {
        // The error's own words would quote the file.
        let cause = match error.classify() {
            serde_json::error::Category::Eof => "is empty or cut short",
            serde_json::error::Category::Data => "is not a JSON list",
            _ => "is not valid JSON",
        };
        bad(
            format!("{} {cause} (line {}, column {}).", file.path, error.line(), error.column()),
            "Mend the file or download the export again; a second import adds only what is new.",
        )
    })?;
    list.into_iter().flatten().map(Json::object).for_each(take);
    Ok(())
}

fn bad(message: String, hint: &str) -> Error {
    Error::new(Code::BadArchive, message, hint)
}
