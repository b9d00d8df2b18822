//! Reads a Slack export, zip or folder, one message at a time.

mod archive;
mod layout;
mod list;
pub(crate) mod original;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::path::Path;

use chrono::NaiveDate;
use sha2::{Digest, Sha256};

use self::archive::{Archive, Entry};
use self::layout::Root;
use super::parse::{self, Json};
use crate::archive::ArchiveKind;
use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
use crate::message::{Channel, ChannelKind, Identity, Message, Person};
use crate::redact::redact;
use crate::time::Time;

/// Of all the JSON, unpacked.
const MAX_TOTAL_GB: u64 = 32;

pub(crate) const CHOOSE: &str = "Choose a Slack export (its zip, or the folder that it unpacks \
    to), a slacrawl database, or the original Slack Radar's ledger.json.";

pub struct Export {
    pub kind: ArchiveKind,
    pub workspaces: Vec<Workspace>,
    archive: Archive,
    days: Vec<(ChannelId, Entry)>,
}

/// What an archive of any kind says of one workspace.
#[derive(Debug, Default)]
pub struct Workspace {
    pub identity: Identity,
    pub channels: Vec<Channel>,
}

/// What the reader of an archive comes upon.
#[derive(Debug)]
pub enum Found {
    Message(ChannelId, Message),
    /// Deleted in Slack, though the archive still has its text.
    Deleted(ChannelId, Message),
    /// An entry with no usable `ts`.
    NotMessage,
    UnsentDraft,
    /// The end of a file or a channel, and what cut it short, if anything did.
    End(Result<()>),
}

/// The members of each DM, which goes by their names: an export does not say whose it is.
type Members = HashMap<ChannelId, Vec<String>>;

impl Export {
    /// Finds the root and reads the lists. People are handed over, since there may be very many.
    pub fn open(path: &Path, mut meet: impl FnMut(Person) -> Result<()>) -> Result<Self> {
        let (archive, entries) = Archive::open(path)?;
        let total = entries.iter().fold(0, |total, entry| entry.size.saturating_add(total));
        if total > MAX_TOTAL_GB << 30 {
            return Err(bad(
                format!("{} holds more than {MAX_TOTAL_GB} GB of JSON.", path.display()),
                "Export shorter ranges of dates, and import them one after another.",
            ));
        }
        let mut roots = layout::roots(path, entries)?;
        let is_grid = roots.len() > 1 || roots.iter().any(|root| root.is_organisation);
        let kind = if is_grid { ArchiveKind::GridExport } else { ArchiveKind::Export };
        let mut export = Self { kind, workspaces: Vec::new(), archive, days: Vec::new() };
        let mut members = Members::new();
        for root in &mut roots {
            let channels = export.read_channels(root, &mut members)?;
            export.workspaces.push(Workspace { channels, ..Workspace::default() });
        }
        if export.workspaces.iter().all(|workspace| workspace.channels.is_empty()) {
            return Err(bad(format!("{} holds no Slack channel.", path.display()), CHOOSE));
        }
        export.read_people(&roots, &members, &mut meet)?;
        export.days.sort_by_cached_key(|(_, file)| layout::day(file).unwrap_or(NaiveDate::MAX));
        Ok(export)
    }

    /// Whether a folder has a list of channels or of an organisation's people at its top.
    pub fn starts_at(folder: &Path) -> bool {
        let mut files = folder.read_dir().into_iter().flatten().flatten();
        files.any(|file| layout::marks_a_root(&file.file_name().to_string_lossy()))
    }

    pub fn day_count(&self) -> usize {
        self.days.len()
    }

    /// The same for an export with the same files of the same sizes.
    pub(crate) fn fingerprint(&self) -> String {
        let mut hash = Sha256::new();
        for (channel, file) in &self.days {
            hash.update(format!("{channel} {} {}\n", file.size, file.path));
        }
        hex::encode(hash.finalize())
    }

    /// Leaves out the first files.
    pub(crate) fn skip(&mut self, files: usize) {
        self.days.drain(..files.min(self.days.len()));
    }

    /// The time of the last day's last message, where that is quickly told.
    pub(crate) fn ends_at(&mut self) -> Option<Time> {
        let last = self.days.iter().rev().find_map(|(_, file)| layout::day(file))?;
        let days = self.days.iter().rev().map(|(_, file)| file);
        let files = days
            .skip_while(|it| !layout::is_day(it))
            .take_while(|it| layout::day(it) == Some(last));
        let mut newest = None;
        for file in files.filter(|file| file.size <= list::SMALL) {
            // A file that cannot be read is reported when its turn comes.
            let _ = self.archive.each_entry(file, &mut |raw| {
                newest = newest.max(parse::ts(raw.get("ts")));
                Ok(())
            });
        }
        newest.map(|ts| ts.time())
    }

    /// Oldest day first. The files after one that cannot be read still follow.
    pub fn read(mut self, mut take: impl FnMut(Found) -> Result<()>) -> Result<()> {
        for (channel, file) in self.days {
            let read = self.archive.each_entry(&file, &mut |raw| {
                take(match parse::message(&raw) {
                    Some(message) => Found::Message(channel.clone(), message),
                    None => Found::NotMessage,
                })
            });
            match read {
                Err(error) if error.code != Code::BadArchive => return Err(error),
                read => take(Found::End(read))?,
            }
        }
        Ok(())
    }

    /// Those that are listed, and the folders that are not.
    fn read_channels(&mut self, root: &mut Root, members: &mut Members) -> Result<Vec<Channel>> {
        // A folder goes by its channel's name, or by its id for a DM.
        let (mut channels, mut ids) = (Vec::new(), HashMap::new());
        for (kind, file) in &root.channel_lists {
            self.archive.each_entry(file, &mut |raw| {
                let Some(channel) = parse::channel(&raw, *kind) else { return Ok(()) };
                // slackdump writes channels as the Web API gives them.
                if self.kind == ArchiveKind::Export && raw.first(&["name_normalized"]).is_some() {
                    self.kind = ArchiveKind::SlackdumpExport;
                }
                if channel.name.is_empty() && channel.partner.is_none() {
                    let people = raw.get("members").list().into_iter().map(Json::text);
                    members.insert(channel.id.clone(), people.map(Into::into).collect());
                }
                ids.insert(raw.text("name").trim().to_lowercase(), channel.id.clone());
                ids.insert(channel.id.as_str().to_lowercase(), channel.id.clone());
                channels.push(channel);
                Ok(())
            })?;
        }
        for (folder, files) in std::mem::take(&mut root.folders) {
            let id = match ids.get(&folder.to_lowercase()) {
                Some(id) => id.clone(),
                None if files.iter().any(layout::is_day) => {
                    let id = ChannelId::from_name(&folder);
                    channels.push(Channel {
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
        Ok(channels)
    }

    /// Also tells each workspace's team, and names the DMs.
    fn read_people(
        &mut self,
        roots: &[Root],
        members: &Members,
        meet: &mut dyn FnMut(Person) -> Result<()>,
    ) -> Result<()> {
        let mut names: HashMap<&str, String> =
            members.values().flatten().map(|id| (id.as_str(), id.clone())).collect();
        for (root, workspace) in roots.iter().zip(&mut self.workspaces) {
            let mut teams = BTreeMap::<String, usize>::new();
            for file in &root.user_lists {
                self.archive.each_entry(file, &mut |raw| {
                    if let Some(team) = raw.first(&["team_id"]) {
                        *teams.entry(team.into()).or_default() += 1;
                    }
                    let Some(person) = parse::person(&raw) else { return Ok(()) };
                    if let Some(name) = names.get_mut(person.id.as_str()) {
                        *name = person.name.to_string();
                    }
                    meet(person)
                })?;
            }
            // Guests from other workspaces are listed too.
            let team = teams.into_iter().max_by_key(|(_, count)| *count);
            workspace.identity.team_id = team.map(|(team, _)| redact(&team).into());
        }
        for channel in self.workspaces.iter_mut().flat_map(|workspace| &mut workspace.channels) {
            if let Some(ids) = members.get(&channel.id) {
                let names: Vec<&str> = ids.iter().map(|id| names[id.as_str()].as_str()).collect();
                channel.name = redact(&names.join(", "));
            }
        }
        Ok(())
    }
}

pub(crate) fn bad(message: String, hint: &str) -> Error {
    Error::new(Code::BadArchive, message, hint)
}

pub(crate) fn unreadable(what: impl Display, why: impl Display) -> Error {
    bad(
        format!("{what} cannot be read: {why}."),
        "Check that you may read it; if it is damaged, get it again.",
    )
}
