//! Tells from paths alone where an export's lists and channels are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use chrono::NaiveDate;

use super::archive::Entry;
use super::{CHOOSE, bad};
use crate::error::Result;
use crate::message::ChannelKind;

/// How many folders may be around an export.
const MAX_DEPTH: usize = 8;

const ORG_USERS: &str = "org_users.json";

/// One for an export, and one more for each workspace in an Enterprise Grid export.
#[derive(Default)]
pub struct Root {
    pub is_organisation: bool,
    pub channel_lists: Vec<(ChannelKind, Entry)>,
    pub user_lists: Vec<Entry>,
    pub folders: BTreeMap<String, Vec<Entry>>,
}

pub fn roots(path: &Path, mut entries: Vec<Entry>) -> Result<Vec<Root>> {
    let mut roots: BTreeMap<String, Root> =
        root_paths(path, &entries)?.into_iter().map(|at| (at.into(), Root::default())).collect();
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    for entry in entries {
        let (folder, name) = split(&entry.path);
        let (above, channel) = split(folder);
        if let Some(root) = roots.get_mut(folder) {
            if let Some(kind) = listed_kind(name) {
                root.channel_lists.push((kind, entry));
            } else if matches!(&*name.to_ascii_lowercase(), "users.json" | ORG_USERS) {
                root.is_organisation |= name.eq_ignore_ascii_case(ORG_USERS);
                root.user_lists.push(entry);
            }
        } else if let Some(root) = roots.get_mut(above) {
            root.folders.entry(channel.into()).or_default().push(entry);
        }
    }
    Ok(roots.into_values().collect())
}

pub fn marks_a_root(file: &str) -> bool {
    listed_kind(file).is_some() || file.eq_ignore_ascii_case(ORG_USERS)
}

pub fn is_day(entry: &Entry) -> bool {
    day(entry).is_some()
}

pub fn day(entry: &Entry) -> Option<NaiveDate> {
    NaiveDate::parse_and_remainder(split(&entry.path).1, "%Y-%m-%d").ok().map(|(day, _)| day)
}

/// Where the channel lists are or, with none, where the folders of days are.
fn root_paths<'a>(path: &Path, entries: &'a [Entry]) -> Result<BTreeSet<&'a str>> {
    let path = path.display();
    let lists = entries.iter().map(|entry| split(&entry.path));
    let lists = lists.filter(|(_, name)| marks_a_root(name));
    let mut found: BTreeSet<&str> = lists.map(|(folder, _)| folder).collect();
    let days = || entries.iter().filter(|entry| is_day(entry)).map(|day| split(&day.path).0);
    if found.is_empty() {
        found = days().filter(|folder| !folder.is_empty()).map(|folder| split(folder).0).collect();
    }
    let Some(top) = found.iter().copied().min_by_key(|at| at.len()) else {
        return Err(match days().next() {
            Some(_) => bad(
                format!("{path} holds one channel's days, not a whole export."),
                "Choose the folder above it, which holds channels.json.",
            ),
            None => bad(
                format!(
                    "{path} is no Slack export: it has no channels.json and no folder of days."
                ),
                CHOOSE,
            ),
        });
    };
    if top.split('/').count() > MAX_DEPTH {
        return Err(bad(
            format!("{path} has its export more than {MAX_DEPTH} folders deep."),
            "Unpack it if it is a zip, and choose the folder that holds channels.json.",
        ));
    }
    let is_workspace = |at: &str| split(split(at).0) == (top, "teams");
    match found.iter().find(|at| **at != top && !is_workspace(at)) {
        Some(other) => Err(bad(
            format!("{path} holds more than one export: in /{top} and in /{other}."),
            "Import them one at a time, each from its own folder.",
        )),
        None => Ok(found),
    }
}

fn listed_kind(file: &str) -> Option<ChannelKind> {
    match &*file.to_ascii_lowercase() {
        "channels.json" => Some(ChannelKind::Public),
        "groups.json" => Some(ChannelKind::Private),
        "dms.json" => Some(ChannelKind::Dm),
        "mpims.json" => Some(ChannelKind::GroupDm),
        _ => None,
    }
}

/// The folder and the name in it.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}
