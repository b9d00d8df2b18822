//! Hits that raise a Board row or a notification, and the notifications of runs.

use rusqlite::Connection;

use super::Hit;
use super::directory::Directory;
use crate::error::Result;
use crate::item::Handled;
use crate::key::ItemKey;
use crate::ledger::marks::Marks;
use crate::ledger::names::owner_ids;
use crate::ledger::sql::Queries;
use crate::ledger::{Ledger, arrivals};
use crate::mrkdwn;
use crate::phrase::clipped;
use crate::settings::NoticeKind;
use crate::time::{SlackTs, Time};
use crate::view::{Notice, Target};
use crate::watch::Watch;

pub(super) const READER: &str = "hits";
const LONGEST_BODY: usize = 200;

impl Ledger {
    /// The arrivals that have not been looked at for hits: after the one, up to the other.
    pub fn unraised(&self) -> Result<Option<(i64, i64)>> {
        self.read(|db| {
            let newest = arrivals::newest(db)?;
            Ok(arrivals::place_of(db, READER)?.filter(|at| *at < newest).map(|at| (at, newest)))
        })
    }

    pub fn pass_raised(&self, arrival: i64) -> Result<()> {
        self.write_telling(|()| false, |db| arrivals::pass(db, READER, arrival))
    }

    pub fn raise(&self, id: i64, watch: &Watch, hits: &[Hit], now: Time) -> Result<()> {
        self.write(|db| {
            let (owner, directory) =
                (owner_ids(db)?, Directory::of(db, hits.iter().map(|it| &it.said))?);
            for Hit { said, .. } in hits.iter().rev().filter(|it| !owner.contains(&it.said.user)) {
                let sql = "INSERT OR IGNORE INTO watch_hits SELECT i.id, ?2, w.id, 1
                           FROM items i, watch_states w WHERE i.id = ?1 AND w.id = ?3";
                if db.change(sql, (said.item, said.ts, id))? == 0 {
                    continue;
                }
                let mut marks = Marks::load(db, said.item)?;
                let sleeps = marks.sleeps_until_reply() || marks.snoozed_until > Some(now);
                if sleeps || marks.handled == Some(Handled::Ignored) {
                    continue;
                }
                if watch.raises_row {
                    marks.bring_back(None, now);
                    marks.kept_at.get_or_insert(SlackTs::from_micros(0));
                    marks.save(db, said.item)?;
                    let sql = "UPDATE items SET raised_by = ?2, raised_at = ?3 WHERE id = ?1";
                    db.change(sql, (said.item, &watch.name, now))?;
                }
                if watch.notifies {
                    let title = format!(
                        "{}: {} in {}",
                        watch.name,
                        directory.author(said),
                        directory.label(&said.key.channel)
                    );
                    let body = clipped(&mrkdwn::plain(&said.text, &directory.names), LONGEST_BODY);
                    let sql = "INSERT INTO watch_notices (item_id, title, body) VALUES (?, ?, ?)";
                    db.change(sql, (said.item, title, body))?;
                }
            }
            Ok(())
        })
    }

    pub fn notice_report(&self, id: i64, title: &str, body: &str) -> Result<()> {
        let sql = "INSERT INTO watch_notices (run_id, title, body) VALUES (?, ?, ?)";
        self.write(|db| db.change(sql, (id, title, body)).map(drop))
    }

    /// Oldest first.
    pub fn claim_watch_notices(&self) -> Result<Vec<Notice>> {
        if !self.read(|db| db.value("SELECT EXISTS (SELECT 1 FROM watch_notices)", []))? {
            return Ok(Vec::new());
        }
        self.write(|db| {
            let notices = waiting(db)?;
            db.change("DELETE FROM watch_notices", []).map(|_| notices)
        })
    }
}

fn waiting(db: &Connection) -> Result<Vec<Notice>> {
    let sql = "SELECT n.title, n.body, n.run_id, i.channel, i.ts
               FROM watch_notices n LEFT JOIN items i ON i.id = n.item_id ORDER BY n.id";
    db.rows(sql, [], |row| {
        let target = match row.get(2)? {
            Some(id) => Target::Report { id },
            None => Target::Item { key: ItemKey { channel: row.get(3)?, ts: row.get(4)? } },
        };
        Ok(Notice { kind: NoticeKind::Watch, title: row.get(0)?, body: row.get(1)?, target })
    })
}
