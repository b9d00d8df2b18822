//! Several workspaces: each has the connection's keys to itself, and shares all others.

use serde_json::{Map, Value};

use super::keys::Key;
use super::{Connection, Foreign, Settings, typed};
use crate::error::{Code, Error, Result};
pub use crate::key::DEFAULT_WORKSPACE;

const MAX_WORKSPACES: usize = 20;
const MAX_NAME_CHARS: usize = 40;
const STORED_UNDER: &str = "workspaces";

impl Settings {
    /// The default workspace's first, whether or not it has a source.
    pub fn connections(&self) -> impl Iterator<Item = &Connection> + Clone {
        std::iter::once(&self.connection).chain(&self.others)
    }

    /// Those that have a source.
    pub fn connected(&self) -> impl Iterator<Item = &Connection> + Clone {
        self.connections().filter(|connection| connection.has_source())
    }

    pub fn can_poll(&self) -> bool {
        self.connections().any(Connection::can_poll)
    }

    pub fn named(&self, workspace: &str) -> Option<&Connection> {
        let name = workspace_name(workspace).ok()?;
        self.connections().find(|connection| connection.name == name)
    }

    /// The settings as they apply to one workspace.
    pub fn seen_from(&self, connection: &Connection) -> Self {
        Self { connection: connection.clone(), others: Vec::new(), ..self.clone() }
    }

    /// As [`Self::set`], for a workspace, which is added if it is new.
    pub fn set_in(&mut self, workspace: &str, key: &str, typed: &str) -> Result<()> {
        let name = workspace_name(workspace)?;
        if name == DEFAULT_WORKSPACE {
            return self.set(key, typed);
        }
        let key = Key::named(key)?;
        if !key.of_workspace {
            let message = format!("{} is one setting for all workspaces.", key.name);
            return Err(Error::new(Code::BadSetting, message, "Set it with no workspace named."));
        }
        let at = self.others.iter().position(|other| other.name == name);
        if at.is_none() && self.others.len() + 1 >= MAX_WORKSPACES {
            let message = format!("There are {MAX_WORKSPACES} workspaces already.");
            return Err(Error::new(Code::BadSetting, message, "Remove one first."));
        }
        let new = || Connection { name: name.clone(), ..Connection::default() };
        let mut own = self.seen_from(&at.map_or_else(new, |at| self.others[at].clone()));
        own.set(key.name, typed)?;
        match at {
            Some(at) => self.others[at] = own.connection,
            None => self.others.push(own.connection),
        }
        if let Some(unusable) = self.foreign.of(&name) {
            unusable.remove(key.name);
        }
        self.others.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(())
    }

    /// Forgets a workspace's source and channels.
    pub fn remove(&mut self, name: &str) {
        if name == DEFAULT_WORKSPACE {
            self.connection = Connection::default();
            self.chosen.retain(|key| Key::named(key).is_ok_and(|key| !key.of_workspace));
        }
        self.others.retain(|other| other.name != name);
    }

    pub(super) fn store_others(&self, stored: &mut Map<String, Value>) {
        let unusable = stored.remove(STORED_UNDER).unwrap_or_default();
        let entry = |connection: &Connection| {
            let foreign = unusable[&connection.name].as_object().cloned().unwrap_or_default();
            let (connection, foreign) = (connection.clone(), Foreign(foreign));
            let name = connection.name.clone();
            (name, Value::Object(Self { connection, foreign, ..Self::default() }.to_stored()))
        };
        if !self.others.is_empty() {
            stored.insert(STORED_UNDER.into(), self.others.iter().map(entry).collect());
        }
    }

    pub(super) fn load_others(&mut self, stored: &mut Map<String, Value>) {
        let Some(Value::Object(workspaces)) = stored.remove(STORED_UNDER) else { return };
        let mut unusable = Map::new();
        for (name, values) in workspaces {
            let own = Self::from_stored(values.as_object().cloned().unwrap_or_default());
            unusable.insert(name.clone(), own.foreign.0.into());
            self.others.push(Connection { name, ..own.connection });
        }
        self.foreign.0.insert(STORED_UNDER.into(), unusable.into());
    }
}

impl Foreign {
    fn of(&mut self, workspace: &str) -> Option<&mut Map<String, Value>> {
        self.0.get_mut(STORED_UNDER)?.get_mut(workspace)?.as_object_mut()
    }
}

/// Lower case, with `-` for spaces. It becomes part of a file's name.
fn workspace_name(typed: &str) -> Result<String> {
    let name = typed::bare(typed).to_lowercase();
    let name = name.trim_start_matches("https://").trim_end_matches('/');
    let name = name.trim_end_matches(".slack.com").split_whitespace().collect::<Vec<_>>().join("-");
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if is_plain && (1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
        return Ok(name);
    }
    Err(Error::new(
        Code::BadSetting,
        format!("{} cannot be a workspace's name.", typed::quoted(typed)),
        format!("Use up to {MAX_NAME_CHARS} letters, digits, - and _."),
    ))
}
