//! What a session writes for Slack. It only ever reaches the reply box.

use rusqlite::Connection;

use super::fixes;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::ledger::sql::{Json, Queries};
use crate::redact::Redacted;
use crate::time::Time;

/// SQL for the fixes with a draft that waits, and a reply box that may take it: one that is empty,
/// or holds only what an agent wrote. A ticket's command must be sent or dropped first.
const READY: &str = "SELECT f.session_id, f.number, f.item_id FROM fixes f CROSS JOIN items i
    ON i.id = f.item_id WHERE f.drafts <> '[]' AND i.send_state IS NULL
    AND (i.draft = '' OR (i.draft_by IS 'lead' AND i.draft IS NOT f.ticket_draft))";

impl Ledger {
    pub fn add_draft(
        &self,
        session: i64,
        number: u32,
        text: &Redacted,
        is_ticket: bool,
        now: Time,
    ) -> Result<()> {
        self.write(|db| {
            // Of replies that wait, only the latest is worth offering.
            db.change(
                "UPDATE fixes SET ticket_draft = iif(?4, ?3 ->> '$', ticket_draft),
                     drafts = iif(drafts ->> 0 = ticket_draft, json_array(ticket_draft, json(?3)),
                         json_array(json(?3)))
                 WHERE session_id = ?1 AND number = ?2 AND is_latest",
                (session, number, Json(&**text), is_ticket),
            )?;
            offer(db, now)
        })
    }

    /// Fills the reply boxes that have come free.
    pub fn offer_drafts(&self, now: Time) -> Result<()> {
        match self.read(|db| db.first(READY, [], |_| Ok(())))? {
            Some(()) => self.write(|db| offer(db, now)),
            None => Ok(()),
        }
    }
}

fn offer(db: &Connection, now: Time) -> Result<()> {
    for (session, number, item) in db.rows::<(i64, u32, i64)>(READY, [], |row| row.try_into())? {
        db.change(
            "UPDATE items SET draft = f.drafts ->> 0, draft_by = 'lead', draft_at = ?3,
                 draft_is_leads = 1, draft_seen = max(f.progress ->> 'seen', coalesce(
                     (SELECT max(ts) FROM sends WHERE item_id = items.id), 0))
             FROM fixes f WHERE f.session_id = ?1 AND f.number = ?2 AND items.id = ?4",
            (session, number, now, item),
        )?;
        let sql = "UPDATE fixes SET drafts = json_remove(drafts, '$[0]')
                   WHERE session_id = ? AND number = ?";
        db.change(sql, (session, number))?;
        fixes::stir(db, session, number, now)?;
    }
    Ok(())
}
