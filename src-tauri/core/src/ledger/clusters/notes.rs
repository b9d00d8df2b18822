//! Finds the report that an item only adds to.

use chrono::TimeDelta;
use rusqlite::Connection;

use super::{Seat, reports};
use crate::cluster::{continues, may_name_a_ticket, same_ticket, terms, tickets};
use crate::error::Result;
use crate::ledger::sql::Queries;

/// How soon a person's next post comes, if it goes on with their report.
const PAUSE: TimeDelta = TimeDelta::minutes(5);
const REPORTS_PER_TICKET: u32 = 32;
const NOTES_PER_TICKET: u32 = 200;

pub(super) fn place_noise(db: &Connection, seat: &Seat, text: &str) -> Result<()> {
    let terms = if may_name_a_ticket(text) { terms(text) } else { Vec::new() };
    db.change("DELETE FROM noted_tickets WHERE item_id = ?", [seat.id])?;
    for ticket in tickets(&terms) {
        db.change("INSERT INTO noted_tickets (ticket, item_id) VALUES (?, ?)", (ticket, seat.id))?;
    }
    let report = match ticket(db, seat, &terms)? {
        None => post_before(db, seat, text)?,
        ticket => ticket,
    };
    follow(db, seat, report)
}

/// History is read newest first, so a ticket's notes may be there before it.
pub(super) fn gather(db: &Connection, of_report: &[String]) -> Result<()> {
    for named in tickets(of_report) {
        let notes = db.column(
            "SELECT i.id FROM (SELECT item_id FROM noted_tickets WHERE ticket = ? LIMIT +?) n
             JOIN items i ON i.id = n.item_id
             WHERE NOT i.cluster_is_owners AND NOT EXISTS (SELECT 1 FROM reports WHERE item_id = i.id)",
            (named, NOTES_PER_TICKET),
        )?;
        for note in notes {
            let (seat, terms) = (Seat::of(db, note)?, terms(&reports::text_of(db, note)?));
            if let Some(report) = ticket(db, &seat, &terms)? {
                follow(db, &seat, Some(report))?;
            }
        }
    }
    Ok(())
}

/// A tracker that posts about one ticket twice has not had it reported twice.
pub(super) fn ticket_of_the_same_bot(
    db: &Connection,
    seat: &Seat,
    terms: &[String],
) -> Result<Option<i64>> {
    let Some(report) = ticket(db, seat, terms)? else { return Ok(None) };
    let is_its_own = db.value(
        "SELECT own.is_bot AND own.user = other.user AND own.ts > other.ts
         FROM messages own, items i JOIN messages other ON other.item_id = i.id AND other.ts = i.ts
         WHERE own.item_id = ? AND own.ts = ? AND i.id = ?",
        (seat.id, seat.ts, report),
    )?;
    // A new ticket may cite another, after its own number.
    let is_same = tickets(terms).next() == tickets(&reports::terms_of(db, report)?).next();
    Ok((is_its_own && is_same).then_some(report))
}

/// The report, of any age, that is most like a note on one of its tickets.
fn ticket(db: &Connection, seat: &Seat, terms: &[String]) -> Result<Option<i64>> {
    let mut best = None;
    for named in tickets(terms) {
        let named = std::slice::from_ref(named);
        for id in reports::sharing(db, named, reports::EVER, REPORTS_PER_TICKET)? {
            let report = Seat::of(db, id)?;
            if id == seat.id || report.workspace != seat.workspace || report.follows.is_some() {
                continue;
            }
            let score = same_ticket(terms, &reports::terms_of(db, id)?);
            if score > best.map(|(score, _)| score) {
                best = score.map(|score| (score, id));
            }
        }
    }
    Ok(best.map(|(_, report)| report))
}

/// The report that a person goes on with in this post, where nobody has posted in between.
pub(super) fn post_before(db: &Connection, seat: &Seat, text: &str) -> Result<Option<i64>> {
    let before = db.first(
        "SELECT b.id FROM items i JOIN messages m ON m.item_id = i.id AND m.ts = i.ts
         JOIN items b ON b.channel = i.channel
             AND b.ts = (SELECT max(ts) FROM items WHERE channel = i.channel AND ts < i.ts)
         WHERE i.id = ? AND b.ts >= ? AND b.user = m.user AND m.user <> '' AND NOT m.is_bot",
        (seat.id, seat.ts.time() - PAUSE),
        |row| row.get(0),
    )?;
    let Some(before) = before else { return Ok(None) };
    let report = Seat::of(db, before)?.follows.unwrap_or(before);
    let is_report = report != seat.id && !reports::terms_of(db, report)?.is_empty();
    Ok((is_report && continues(text)).then_some(report))
}

/// Its own notes go with it, since nothing follows a note.
pub(super) fn follow(db: &Connection, seat: &Seat, report: Option<i64>) -> Result<()> {
    if report != seat.follows {
        let sql = "UPDATE items SET follows = ?2 WHERE id = ?1 OR follows = ?1";
        db.change(sql, (seat.id, report))?;
    }
    Ok(())
}
