//! The threads and the people that grants concern.

use rusqlite::Connection;

use crate::error::{Code, Error, Result};
use crate::key::ItemKey;
use crate::ledger::names::look_up;
use crate::ledger::sql::Queries;
use crate::ledger::store::{Batch, Origin};
use crate::ledger::thread::id_of;
use crate::ledger::{Ledger, rechecks, search};
use crate::message::{Message, is_called};
use crate::time::Time;

const MOST_NAMES: u32 = 10;

impl Ledger {
    /// Stores a thread and keeps it among the re-checks, whether or not its channel is watched.
    pub fn adopt_thread(
        &self,
        connection: &str,
        key: &ItemKey,
        messages: &[Message],
        now: Time,
    ) -> Result<()> {
        self.write(|db| {
            let mut batch = Batch::new(db, Origin::Live, now);
            messages.iter().try_for_each(|message| batch.store(&key.channel, message).map(drop))?;
            batch.finish()?;
            rechecks::follow(db, id_of(db, key)?, connection, false)
        })
    }

    /// Those whom the source has not been asked about. Some may be bots.
    pub fn strangers_in(&self, key: &ItemKey) -> Result<Vec<String>> {
        let sql = "SELECT id FROM unnamed WHERE item_id = ? AND id GLOB '[UWB]*' AND id NOT IN (SELECT id FROM names) LIMIT ?";
        self.read(|db| db.column(sql, (id_of(db, key)?, MOST_NAMES)))
    }

    /// By a member id, a mention, or a name that only one person has.
    pub fn person_called(&self, typed: &str) -> Result<String> {
        self.read(|db| person(db, typed.trim()))
    }
}

fn person(db: &Connection, typed: &str) -> Result<String> {
    let hint = "Give their member id, from Copy member ID in their Slack profile.";
    let mut ids = search::people(db, typed).unwrap_or_default();
    let names = look_up(db, ids.iter().map(String::as_str))?;
    let is_the_owner = typed.trim_start_matches('@').eq_ignore_ascii_case("me");
    let fits =
        |id: &String| is_the_owner || names.get(id).is_some_and(|name| is_called(name, typed));
    ids.retain(|id| id.starts_with(['U', 'W']) && fits(id));
    match (&ids[..], crate::settings::user_id(typed)) {
        ([id], _) => Ok(id.clone()),
        ([], Ok(id)) => Ok(id),
        ([], Err(_)) => {
            Err(Error::new(Code::NotFound, format!("Nobody is called \"{typed}\"."), hint))
        }
        _ => Err(Error::new(
            Code::BadRequest,
            format!("Several people are called \"{typed}\"."),
            hint,
        )),
    }
}
