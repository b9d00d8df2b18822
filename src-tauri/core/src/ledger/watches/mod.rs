//! The watches that have been added, and where each one stands.

mod directory;
mod evidence;
mod raising;
mod runs;
mod scan;
mod search;

use rusqlite::{Connection, Row};
use serde_json::Value;

pub(super) use self::runs::purge;
pub use self::runs::{Finished, Stored};
pub use self::scan::Scope;
pub use self::search::{Found, Hit, Limits};
use super::sql::Queries;
use super::{Ledger, arrivals};
use crate::error::{Code, Error, Result};
use crate::time::Time;
use crate::view::ReportKind;
use crate::watch::{Draft, Watch, merged};

const LONGEST_CHAIN: usize = 8;

#[derive(Clone)]
pub struct WatchState {
    pub id: i64,
    pub name: String,
    pub definition: Option<String>,
    pub paused: bool,
    pub saved_at: Time,
    pub since: Option<Time>,
    pub until: Option<Time>,
    pub run_anchor: Time,
    pub rollup_anchor: Time,
    pub tries: u32,
}

impl WatchState {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            definition: row.get("definition")?,
            paused: row.get("paused")?,
            saved_at: row.get("saved_at")?,
            since: row.get("since")?,
            until: row.get("until")?,
            run_anchor: row.get("run_anchor")?,
            rollup_anchor: row.get("rollup_anchor")?,
            tries: row.get("tries")?,
        })
    }

    pub fn json(&self) -> Result<Value> {
        let json = self.definition.as_deref().and_then(|text| serde_json::from_str(text).ok());
        json.ok_or_else(|| no_such(&self.name))
    }
}

impl Ledger {
    /// Those that have been added, by name.
    pub fn watch_states(&self) -> Result<Vec<WatchState>> {
        self.read(added)
    }

    pub fn watch_state(&self, name: &str) -> Result<Option<WatchState>> {
        self.read(|db| named(db, name))
    }

    pub fn known_watch(&self, name: &str) -> Result<WatchState> {
        self.watch_state(name)?.ok_or_else(|| no_such(name))
    }

    /// With what its defaults fill in.
    pub fn whole_watch(&self, json: Value) -> Result<Value> {
        self.read(|db| whole(db, json))
    }

    /// Gives its name.
    pub fn save_watch(
        &self,
        draft: &Draft,
        replaces: Option<&str>,
        overwrite: bool,
        now: Time,
    ) -> Result<String> {
        let name = Watch::of(&draft.json)?.name;
        if name.is_empty() {
            return Err(Error::new(Code::BadRequest, "The watch has no name.", "Give it one."));
        }
        self.write(|db| {
            let old = replaces.map(|name| named(db, name)?.ok_or_else(|| no_such(name))).transpose()?;
            let namesake = named(db, &name)?.filter(|it| Some(it.id) != old.as_ref().map(|old| old.id));
            if namesake.as_ref().is_some_and(|it| old.is_some() || (it.definition.is_some() && !overwrite)) {
                let hint = "Give it another name, or pass --force to replace that one.";
                return Err(Error::new(Code::BadRequest, format!("There is a watch \"{name}\" already."), hint));
            }
            let id = match old.or(namesake) {
                Some(old) if key(&old.name) != key(&name) => refuse_if_relied_on(db, &old.name).map(|()| old.id)?,
                Some(old) => old.id,
                None => insert(db, &name, now)?,
            };
            db.change(
                "UPDATE watch_states SET key = ?2, name = ?3, definition = ?4, paused = coalesce(?5, paused),
                     saved_at = ?6, run_anchor = ?6, rollup_anchor = ?6, tries = 0 WHERE id = ?1",
                (id, key(&name), &name, format!("{:#}", draft.json), draft.paused, now),
            )?;
            // Its own defaults may be missing, or lead back to it.
            Watch::of(&whole(db, draft.json.clone())?)?;
            arrivals::join(db, raising::READER)
        })?;
        Ok(name)
    }

    /// With its reports and its memory.
    pub fn remove_watch(&self, name: &str) -> Result<()> {
        self.write(|db| {
            let state = named(db, name)?.ok_or_else(|| no_such(name))?;
            refuse_if_relied_on(db, name)?;
            db.change("DELETE FROM watch_states WHERE id = ?", [state.id])?;
            if added(db)?.is_empty() {
                arrivals::leave(db, raising::READER)?;
            }
            arrivals::leave(db, &reader(state.id))
        })
    }

    /// What was due meanwhile is not made up for.
    pub fn pause_watch(&self, id: i64, paused: bool, now: Time) -> Result<()> {
        let sql =
            "UPDATE watch_states SET paused = ?2, run_anchor = ?3, rollup_anchor = ?3, tries = 0
                   WHERE id = ?1 AND paused <> ?2";
        self.write(|db| db.change(sql, (id, paused, now)).map(drop))
    }

    /// Notes that a scheduled run or rollup begins. `tries` counts this one.
    pub fn claim_schedule(&self, id: i64, kind: ReportKind, tries: u32, now: Time) -> Result<()> {
        self.write(|db| match kind {
            ReportKind::Rollup => {
                db.change("UPDATE watch_states SET rollup_anchor = ?2 WHERE id = ?1", (id, now))
            }
            _ => db.change(
                "UPDATE watch_states SET run_anchor = ?2, tries = ?3 WHERE id = ?1",
                (id, now, tries),
            ),
        })?;
        Ok(())
    }

    /// A watch that is run from its file keeps its place under its name too.
    pub fn begin_watch_run(&self, name: &str, kind: ReportKind, now: Time) -> Result<WatchState> {
        self.write(|db| {
            let id =
                named(db, name)?.map_or_else(|| insert(db, name, now), |state| Ok(state.id))?;
            if kind == ReportKind::Run {
                arrivals::join(db, &reader(id))?;
            }
            named(db, name)?.ok_or_else(|| no_such(name))
        })
    }
}

fn reader(id: i64) -> String {
    format!("watch {id}")
}

fn key(name: &str) -> String {
    name.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn named(db: &Connection, name: &str) -> Result<Option<WatchState>> {
    db.first("SELECT * FROM watch_states WHERE key = ?", [key(name)], WatchState::read)
}

fn added(db: &Connection) -> Result<Vec<WatchState>> {
    db.rows(
        "SELECT * FROM watch_states WHERE definition IS NOT NULL ORDER BY key",
        [],
        WatchState::read,
    )
}

fn insert(db: &Connection, name: &str, now: Time) -> Result<i64> {
    let sql = "INSERT INTO watch_states (key, name, saved_at, run_anchor, rollup_anchor)
               VALUES (?1, ?2, ?3, ?3, ?3) RETURNING id";
    db.value(sql, (key(name), name, now))
}

fn defaults_of(json: &Value) -> Option<String> {
    json["defaults"].as_str().map(key).filter(|name| !name.is_empty())
}

fn whole(db: &Connection, mut json: Value) -> Result<Value> {
    let wrong = |cause: String| {
        Error::new(
            Code::BadRequest,
            format!("The watch, defaults: {cause}."),
            "Name another, or add that one first.",
        )
    };
    for _ in 0..LONGEST_CHAIN {
        let Some(name) = defaults_of(&json) else { return Ok(json) };
        let defaults = named(db, &name)?.and_then(|state| state.json().ok());
        json =
            merged(json, defaults.ok_or_else(|| wrong(format!("there is no watch \"{name}\"")))?);
    }
    Err(wrong("they lead in a circle, or through too many watches".into()))
}

fn refuse_if_relied_on(db: &Connection, name: &str) -> Result<()> {
    let relies =
        |it: &WatchState| it.json().is_ok_and(|json| defaults_of(&json) == Some(key(name)));
    match added(db)?.into_iter().find(relies) {
        Some(other) => {
            let message =
                format!("The watch \"{}\" takes its defaults from \"{name}\".", other.name);
            Err(Error::new(Code::BadRequest, message, "Change or remove that one first."))
        }
        None => Ok(()),
    }
}

fn no_such(name: &str) -> Error {
    let hint = "`slack-radar watch list` names those that are added.";
    Error::new(Code::NotFound, format!("There is no watch and no file \"{name}\"."), hint)
}
