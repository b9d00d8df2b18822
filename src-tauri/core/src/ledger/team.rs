//! Who the team is. The setting is kept here too, since threads are read without the vault.

use std::collections::BTreeSet;

use rusqlite::Connection;

use super::Ledger;
use super::derive::restand;
use super::sql::Queries;
use crate::error::Result;
use crate::mrkdwn::Names;
use crate::settings::Teammate;
use crate::time::Time;
use crate::triage::{Post, Team};

impl Ledger {
    /// Takes over the setting, and reads the open threads again if it has changed.
    pub fn set_team(&self, team: &[Teammate], now: Time) -> Result<()> {
        let wanted: BTreeSet<String> = team.iter().map(Teammate::folded).collect();
        if self.read(entries)? == wanted {
            return Ok(());
        }
        self.write(|db| {
            db.change("DELETE FROM team", [])?;
            for entry in &wanted {
                db.change("INSERT INTO team (entry) VALUES (?)", [entry])?;
            }
            let sql = "SELECT id FROM items WHERE status NOT IN ('resolved', 'noise')
                           AND category <> 'noise' AND NOT is_history";
            db.column(sql, [])?
                .into_iter()
                .try_for_each(|item| restand(db, item, &[], now).map(drop))
        })
    }

    /// Those of these names that nobody in the ledger has, where it knows any.
    pub fn strangers(&self, people: &[Teammate]) -> Result<Vec<String>> {
        let mut named: Vec<_> =
            people.iter().filter(|it| matches!(it, Teammate::Name(_))).collect();
        if !named.is_empty() {
            let sql = "SELECT name FROM names WHERE name IS NOT NULL UNION ALL SELECT id FROM names WHERE is_bot";
            let known = self.read(|db| db.column::<String>(sql, []))?;
            let known: BTreeSet<_> = known.iter().map(|name| Teammate::fold(name)).collect();
            named.retain(|it| !known.is_empty() && !known.contains(&it.folded()));
        }
        Ok(named.iter().map(ToString::to_string).collect())
    }
}

/// The teammates among the authors of these posts.
pub(super) fn among<'a>(
    db: &Connection,
    posts: impl Iterator<Item = &'a Post<'a>>,
    names: &Names,
) -> Result<Team<'a>> {
    let entries = entries(db)?;
    if entries.is_empty() {
        return Ok(Team::Anyone);
    }
    let is_named =
        |user: &str| names.get(user).is_some_and(|it| entries.contains(&Teammate::fold(it)));
    let users = posts.map(|post| post.user);
    Ok(Team::Only(users.filter(|user| entries.contains(*user) || is_named(user)).collect()))
}

fn entries(db: &Connection) -> Result<BTreeSet<String>> {
    Ok(db.column("SELECT entry FROM team", [])?.into_iter().collect())
}
