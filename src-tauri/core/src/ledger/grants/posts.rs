//! The outbox of grants. A write is on record before it goes out, and one whose outcome is unknown
//! is never made again.

use std::collections::HashSet;

use rusqlite::{Connection, params};

use super::{holding, load, log, set_problem};
use crate::error::{Code, Error, Result};
use crate::ledger::names::owner_ids;
use crate::ledger::sends::{says_the_same, words};
use crate::ledger::sql::Queries;
use crate::ledger::thread::key_of;
use crate::ledger::{Ledger, Outcome, activity};
use crate::message::{Message, Reaction};
use crate::phrase::counted;
use crate::redact::redact;
use crate::share::Shown;
use crate::slack::{Permit, Write};
use crate::time::{SlackTs, Time};
use crate::view::{ActivityKind, Grant};

/// One write that may go out now.
pub struct Claim {
    pub permit: Permit,
    pub receipt: Receipt,
}

pub struct Receipt {
    post: i64,
    /// What it is to read, where it is changed and not new.
    edit: Option<String>,
}

pub(super) struct NewPost<'a> {
    /// None begins a thread.
    pub item: Option<i64>,
    pub shown: &'a Shown,
    /// Then its markup is an emoji's name.
    pub reacts_to: Option<SlackTs>,
}

impl Ledger {
    /// Posts it, or changes it in place. None where the grant has ended, or there is nothing to do.
    pub fn claim_shown(&self, grant: i64, shown: &Shown, now: Time) -> Result<Option<Claim>> {
        self.write(|db| {
            let Some(grant) = holding(db, grant, now)? else { return Ok(None) };
            let sql = "SELECT id, ts FROM posts WHERE grant_id = ? AND slot = ?";
            match db.first(sql, (grant.id, &shown.slot), |row| row.try_into())? {
                Some((post, Some(ts))) => {
                    db.change("UPDATE posts SET edits = edits + 1 WHERE id = ?", [post])?;
                    describe(db, post, &grant)?;
                    let permit = Permit::new(
                        grant.channel,
                        Write::Edit { ts, markup: shown.markup.clone() },
                    );
                    db.change(
                        "UPDATE posts SET is_card = is_card AND ?2 WHERE id = ?1",
                        (post, shown.is_card),
                    )?;
                    Ok(Some(Claim {
                        permit,
                        receipt: Receipt { post, edit: Some(shown.markup.clone()) },
                    }))
                }
                Some((_, None)) => Ok(None),
                None => {
                    let item =
                        db.value("SELECT item_id FROM shares WHERE grant_id = ?", [grant.id])?;
                    claim(db, &grant, &NewPost { item, shown, reacts_to: None }, now).map(Some)
                }
            }
        })
    }

    pub fn finish_write(
        &self,
        Receipt { post, edit }: &Receipt,
        outcome: &Outcome,
        now: Time,
    ) -> Result<()> {
        self.write(|db| {
            let sql = "SELECT grant_id, activity_id FROM posts WHERE id = ?";
            let Some((id, line)) = db.first(sql, [post], |row| <(i64, i64)>::try_from(row))? else {
                return Ok(());
            };
            let grant = load(db, id, now)?;
            let fails = |lead: &str, error: &Error| {
                log(db, &format!("Grant {id}: {lead} {}", error.message), true, now)
            };
            match (outcome, edit) {
                (Outcome::Sent(_), Some(markup)) => {
                    db.change("UPDATE posts SET markup = ?2 WHERE id = ?1", (post, markup))?;
                }
                (Outcome::Sent(ts), None) => {
                    // An earlier one in the same words may have been taken for it.
                    db.change(
                        "UPDATE posts SET ts = NULL WHERE grant_id = ? AND ts = ?",
                        (id, ts),
                    )?;
                    db.change("UPDATE posts SET ts = coalesce(?2, ts) WHERE id = ?1", (post, ts))?;
                }
                (Outcome::Unknown(error), None) => {
                    fails("A write may or may not have arrived, and is not made again.", error)?
                }
                (Outcome::Unknown(_), Some(_)) => {}
                (Outcome::Refused(error), Some(_)) => {
                    db.change(
                        "UPDATE posts SET edits = edits - 1, is_fixed = ?2 WHERE id = ?1",
                        (post, !passes(error)),
                    )?;
                    describe(db, *post, &grant)?;
                    (!passes(error))
                        .then(|| fails("A message could not be changed.", error))
                        .transpose()?;
                }
                (Outcome::Refused(_), None) => {
                    db.change("DELETE FROM posts WHERE id = ?", [post])?;
                    db.change("DELETE FROM activity WHERE id = ?", [line])?;
                    db.change("UPDATE grants SET used = used - 1 WHERE id = ?", [id])?;
                }
            }
            match outcome {
                Outcome::Refused(error) | Outcome::Unknown(error) if passes(error) => {
                    set_problem(db, id, Some(error))
                }
                _ => set_problem(db, id, None),
            }
        })
    }
}

impl Outcome {
    /// The cause, where trying again would not help.
    pub fn lasting_refusal(&self) -> Option<&Error> {
        match self {
            Self::Refused(error) if !passes(error) => Some(error),
            _ => None,
        }
    }
}

fn passes(error: &Error) -> bool {
    matches!(error.code, Code::RateLimited | Code::Offline | Code::SignedOut)
}

/// The caller has found in this transaction that the grant holds.
pub(super) fn claim(db: &Connection, grant: &Grant, new: &NewPost, now: Time) -> Result<Claim> {
    let &NewPost { item, shown: Shown { slot, markup, entry, is_card, .. }, reacts_to } = new;
    let newest: Option<SlackTs> =
        db.value("SELECT max(ts) FROM messages WHERE item_id = ?", [item])?;
    let line = activity::add(db, ActivityKind::Grant, &redact(""), false, item, now)?;
    let post = db.value(
        "INSERT INTO posts (grant_id, slot, item_id, at, after_ts, markup, is_reaction, entry, is_card, activity_id)
         VALUES (?, ?, ?, ?, coalesce(?, 0), ?, ?, ?, ?, ?) RETURNING id",
        params![grant.id, slot, item, now, reacts_to.or(newest), markup, reacts_to.is_some(), entry, is_card, line],
    )?;
    db.change("UPDATE grants SET used = used + 1 WHERE id = ?", [grant.id])?;
    describe(db, post, grant)?;
    let write = match reacts_to {
        Some(to) => Write::React { to, name: markup.clone() },
        None => Write::Post {
            thread: item.map(|item| key_of(db, item)).transpose()?.map(|key| key.ts),
            markup: markup.clone(),
        },
    };
    Ok(Claim {
        permit: Permit::new(grant.channel.clone(), write),
        receipt: Receipt { post, edit: None },
    })
}

/// A message that grows has one line in the work log, which counts its changes.
pub(super) fn describe(db: &Connection, post: i64, grant: &Grant) -> Result<()> {
    let sql = "SELECT activity_id, is_reaction, edits FROM posts WHERE id = ?";
    let (line, is_reaction, edits): (i64, bool, u32) =
        db.query_row(sql, [post], |row| row.try_into())?;
    let did = if is_reaction { "Reacted" } else { "Posted a message" };
    let changed = if edits > 0 {
        format!(", and changed it {}", counted(edits, "time"))
    } else {
        String::new()
    };
    let text = redact(&format!("{did} under grant {} ({}){changed}.", grant.id, grant.line));
    db.change("UPDATE activity SET text = ?2 WHERE id = ?1", (line, &*text)).map(drop)
}

pub(in crate::ledger) fn has_posts(db: &Connection) -> Result<bool> {
    db.value("SELECT EXISTS (SELECT 1 FROM posts)", [])
}

/// Those that a message is, or could be: each one's id, whether it is known to be that, and its markup.
fn candidates(db: &Connection, item: i64, ts: SlackTs) -> Result<Vec<(i64, bool, String)>> {
    let sql = "SELECT id, ts IS NOT NULL, markup FROM posts WHERE item_id = ?1 AND NOT is_reaction
                   AND (ts = ?2 OR ts IS NULL AND after_ts < ?2) ORDER BY ts IS NULL, id DESC";
    db.rows(sql, (item, ts), |row| row.try_into())
}

/// Whether a grant posted it. One whose outcome was unknown is settled only by its very words,
/// since a reaction on another would answer its card.
pub(in crate::ledger) fn recognise(db: &Connection, item: i64, message: &Message) -> Result<bool> {
    for (post, is_it, markup) in candidates(db, item, message.ts)? {
        if is_it {
            return Ok(true);
        } else if words(&markup) == words(&message.text)
            && (message.is_bot || owner_ids(db)?.contains(&message.user))
        {
            return db
                .change("UPDATE posts SET ts = ?2 WHERE id = ?1", (post, message.ts))
                .map(|_| true);
        }
    }
    Ok(false)
}

pub(super) fn may_have_made(db: &Connection, item: i64, ts: SlackTs, text: &str) -> Result<bool> {
    Ok(candidates(db, item, ts)?
        .iter()
        .any(|(_, is_it, markup)| *is_it || says_the_same(markup, text)))
}

/// A reaction that a grant added carries the owner's name, and says nothing of what they have seen.
pub(in crate::ledger) fn drop_automatic(
    db: &Connection,
    (item, ts): (i64, SlackTs),
    reactions: &mut Vec<Reaction>,
    owner: &HashSet<String>,
) -> Result<()> {
    let sql = "SELECT EXISTS (SELECT 1 FROM posts WHERE item_id = ? AND after_ts = ? AND markup = ? AND is_reaction)";
    for reaction in
        reactions.iter_mut().filter(|it| it.users.iter().any(|user| owner.contains(user)))
    {
        if db.value(sql, (item, ts, &reaction.name))? {
            reaction.users.retain(|user| !owner.contains(user));
            reaction.count = reaction.count.saturating_sub(1);
        }
    }
    reactions.retain(|it| it.count > 0 || !it.users.is_empty());
    Ok(())
}
