//! The items that the Board's rules look at.

use std::collections::HashSet;

use rusqlite::Connection;

use super::sessions::fixes;
use super::sql::{Json, Queries};
use super::{Ledger, candidates, workspaces};
use crate::error::Result;
use crate::needs::{Candidate, SILENCE};
use crate::time::Time;

/// Of the items that have gone silent or left the Board, so many of the latest are looked at. That
/// keeps the Board as quick after years as after weeks.
const LATEST: u32 = 500;

pub struct Candidates {
    pub items: Vec<Candidate>,
    /// Some that have been silent for longer are left out.
    pub has_more: bool,
}

/// The items under Replied or Handled.
pub struct Left {
    pub latest: Vec<Candidate>,
    pub total: u32,
    /// Than `total`.
    pub has_more: bool,
}

impl Ledger {
    /// The items that may have a row, outside Replied and Handled, now or when a promise is due.
    pub fn candidates(&self, workspace: Option<&str>, now: Time) -> Result<Candidates> {
        self.read(|db| {
            let within = within(db, workspace)?;
            let left_out: Option<Time> = db.first(
                "SELECT stirred_at FROM items INDEXED BY items_listed
                 WHERE is_listed AND stirred_at < ? ORDER BY stirred_at DESC LIMIT 1 OFFSET +?",
                (now - SILENCE, LATEST),
                |row| row.get(0),
            )?;
            let after = left_out.unwrap_or(Time::from_micros(-1));
            let mut items = Vec::new();
            let by =
                |index, condition| format!("INDEXED BY {index} WHERE {condition} AND {within}");
            let listed = by("items_listed", "i.is_listed AND i.stirred_at > ?");
            candidates::read(db, &listed, [after], &mut items)?;
            let asleep = "i.handled = 'snoozed' AND i.is_listed AND i.stirred_at <= ?";
            candidates::read(db, &by("items_snoozed", asleep), [after], &mut items)?;
            let owed = by("items_owed", "i.is_owed AND NOT i.is_listed");
            candidates::read(db, &owed, [], &mut items)?;

            let mut followed = fixes::followed(db)?;
            if !followed.is_empty() {
                let listed: HashSet<i64> = items.iter().map(|item| item.id).collect();
                let others = Vec::from_iter(followed.keys().filter(|id| !listed.contains(id)));
                let rest = format!("WHERE i.id IN (SELECT value FROM json_each(?)) AND {within}");
                candidates::read(db, &rest, [Json(others)], &mut items)?;
                items.iter_mut().for_each(|it| it.fix = followed.remove(&it.id).map(Box::new));
            }
            Ok(Candidates { items, has_more: left_out.is_some() })
        })
    }

    /// Those that left the Board by a reply, or in another way.
    pub fn left(&self, replied: bool, limit: u32) -> Result<Left> {
        let which = match replied {
            true => "INDEXED BY items_replied WHERE i.handled = 'replied' AND i.left_at IS NOT NULL",
            false => {
                "INDEXED BY items_left WHERE i.left_at IS NOT NULL AND i.handled IS NOT 'replied'
                     AND (i.led_by IS NULL OR (SELECT left_at FROM items WHERE id = i.led_by) IS NULL)"
            }
        };
        self.read(|db| {
            let count = format!("SELECT count(*) FROM (SELECT 1 FROM items i {which} LIMIT +?)");
            let (total, mut latest): (u32, _) = (db.value(&count, [LATEST + 1])?, Vec::new());
            let rest =
                format!("{which} AND NOT i.is_listed ORDER BY i.left_at DESC, i.ts DESC LIMIT +?");
            candidates::read(db, &rest, [limit], &mut latest)?;
            Ok(Left { latest, total: total.min(LATEST), has_more: total > LATEST })
        })
    }
}

fn within(db: &Connection, workspace: Option<&str>) -> Result<String> {
    let Some(name) = workspace else { return Ok("1".into()) };
    let ids: Vec<_> = workspaces::called(db, name)?.iter().map(i64::to_string).collect();
    Ok(format!("i.channel IN (SELECT id FROM channels WHERE workspace_id IN ({}))", ids.join(", ")))
}
