//! Grants: the owner's leave to write in Slack without a click each time.

mod cues;
mod hearing;
mod material;
mod posts;
mod responses;
mod shares;
mod standing;
mod threads;

use chrono::TimeDelta;
use rusqlite::Connection;

pub use self::material::Material;
pub use self::posts::Claim;
pub(super) use self::posts::{drop_automatic, has_posts, recognise};
pub use self::responses::Conclusion;
pub use self::shares::Sharing;
pub(super) use self::shares::{HEARD_IN, shared_spans};
use super::facts::WORKSPACE_URL;
use super::names::CHANNEL_NAME;
use super::sql::{Json, Queries, json};
use super::{Ledger, activity};
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::message::ChannelKind;
use crate::redact::redact;
use crate::time::Time;
use crate::view::{ActivityKind, Grant, GrantKind};

const ENDED_LISTED: u32 = 100;
/// A clock that goes back further would make a grant last longer than it was meant to.
const CLOCK_SLACK: TimeDelta = TimeDelta::hours(1);
/// Well above the time that opening a share takes.
const OPENS_WITHIN: TimeDelta = TimeDelta::minutes(5);

pub struct NewGrant {
    pub connection: String,
    pub channel: ChannelId,
    pub expires_at: Time,
    pub cap: u32,
}

impl Ledger {
    /// Newest first.
    pub fn grants(&self, with_ended: bool, now: Time) -> Result<Vec<Grant>> {
        self.read(|db| {
            let mut ids = open(db)?;
            if with_ended {
                let sql = "SELECT id FROM grants WHERE ended IS NOT NULL ORDER BY id DESC LIMIT ?";
                ids.extend(db.column::<i64>(sql, [ENDED_LISTED])?);
            }
            ids.sort_by_key(|id| -id);
            let mut grants =
                ids.into_iter().map(|id| load(db, id, now)).collect::<Result<Vec<_>>>()?;
            grants.retain(|it| with_ended || it.ended.is_none());
            Ok(grants)
        })
    }

    pub fn grant(&self, id: i64, now: Time) -> Result<Grant> {
        self.read(|db| load(db, id, now))
    }

    /// With no id, all.
    pub fn end_grants(&self, id: Option<i64>, why: &str, now: Time) -> Result<()> {
        self.write(|db| {
            id.map_or_else(|| open(db), |id| Ok(vec![id]))?
                .into_iter()
                .try_for_each(|id| end(db, id, why, now))
        })
    }

    /// Its drafts and trials end too.
    pub fn end_grants_of(&self, connection: &str, why: &str, now: Time) -> Result<()> {
        self.write(|db| {
            db.change(
                "DELETE FROM standing_replies WHERE connection = ? AND grant_id IS NULL",
                [connection],
            )?;
            let ids = db.column(
                "SELECT id FROM grants WHERE ended IS NULL AND connection = ?",
                [connection],
            )?;
            ids.into_iter().try_for_each(|id| end(db, id, why, now))
        })
    }

    /// Records the end of those that have lapsed, which write nothing either way. Gives the rest.
    pub fn sweep_grants(&self, now: Time) -> Result<Vec<Grant>> {
        let all = self.read(|db| {
            open(db)?.into_iter().map(|id| load(db, id, now)).collect::<Result<Vec<_>>>()
        })?;
        let (lapsed, live): (Vec<_>, _) = all.into_iter().partition(|it| it.ended.is_some());
        for Grant { id, ended, .. } in lapsed {
            self.end_grants(Some(id), &ended.unwrap_or_default(), now)?;
        }
        Ok(live)
    }

    pub fn set_grant_problem(&self, id: i64, problem: Option<&Error>) -> Result<()> {
        self.write(|db| set_problem(db, id, problem))
    }
}

fn set_problem(db: &Connection, id: i64, problem: Option<&Error>) -> Result<()> {
    db.change(
        "UPDATE grants SET problem = ?2 WHERE id = ?1 AND problem IS NOT ?2",
        (id, problem.map(Json)),
    )
    .map(drop)
}

fn open(db: &Connection) -> Result<Vec<i64>> {
    db.column("SELECT id FROM grants WHERE ended IS NULL", [])
}

fn insert(db: &Connection, kind: GrantKind, new: &NewGrant, now: Time) -> Result<i64> {
    db.value(
        "INSERT INTO grants (kind, connection, channel, made_at, expires_at, cap) VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
        (kind, &new.connection, &new.channel, now, new.expires_at, new.cap),
    )
}

fn log_made(db: &Connection, id: i64, how: &str, now: Time) -> Result<()> {
    let Grant { line, cap, expires_at, .. } = load(db, id, now)?;
    let until = expires_at.utc().with_timezone(&chrono::Local).format("%-d %b %R");
    log(
        db,
        &format!("You made grant {id}: {line}, until {until}, with a cap of {cap}. {how}."),
        false,
        now,
    )
}

fn log(db: &Connection, text: &str, failed: bool, now: Time) -> Result<()> {
    activity::log(db, ActivityKind::Grant, &redact(text), failed, None, now)
}

/// Its `ended` is set from the moment that it holds no longer, whether or not that is on record.
fn load(db: &Connection, id: i64, now: Time) -> Result<Grant> {
    let sql = format!(
        "SELECT g.*, c.kind AS channel_kind, {CHANNEL_NAME} AS name, {WORKSPACE_URL} AS url, i.ts
         FROM grants g JOIN channels c ON c.id = g.channel LEFT JOIN shares s ON s.grant_id = g.id
         LEFT JOIN items i ON i.id = s.item_id WHERE g.id = ?"
    );
    let grant = db.first(&sql, [id], |row| {
        let (channel, url): (ChannelId, Option<String>) = (row.get("channel")?, row.get("url")?);
        let thread =
            row.get::<_, Option<_>>("ts")?.map(|ts| ItemKey { channel: channel.clone(), ts });
        Ok(Grant {
            id,
            kind: row.get("kind")?,
            line: String::new(),
            workspace: row.get("connection")?,
            channel,
            channel_label: row
                .get::<_, ChannelKind>("channel_kind")?
                .label(row.get_ref("name")?.as_str()?),
            permalink: thread.as_ref().and_then(|key| key.permalink(url.as_deref())),
            thread,
            made_at: row.get("made_at")?,
            expires_at: row.get("expires_at")?,
            cap: row.get("cap")?,
            used: row.get("used")?,
            ended: row.get("ended")?,
            problem: json(row, "problem")?,
            share: None,
        })
    })?;
    let hint = "`slack-radar grants` lists them.";
    let mut grant = grant
        .ok_or_else(|| Error::new(Code::NotFound, format!("There is no grant {id}."), hint))?;
    grant.share = shares::view(db, id)?;
    let what = match (&grant.share, grant.kind) {
        (Some(share), _) => format!("Session {}", share.session),
        (None, GrantKind::Share) => "A new session".into(),
        (None, GrantKind::Standing) => "Standing replies".into(),
    };
    grant.line = format!("{what} in {}", grant.channel_label);
    if grant.ended.is_none() {
        grant.ended = lapse(db, &grant, now)?.map(Into::into);
    }
    Ok(grant)
}

fn lapse(db: &Connection, grant: &Grant, now: Time) -> Result<Option<&'static str>> {
    let is_unopened =
        grant.kind == GrantKind::Share && (grant.share.is_none() || grant.thread.is_none());
    let is_dismissed =
        |session| db.value::<bool>("SELECT is_dismissed FROM sessions WHERE id = ?", [session]);
    Ok(Some(match &grant.share {
        _ if now >= grant.expires_at => "It expired.",
        _ if now < grant.made_at - CLOCK_SLACK => "The clock was set back.",
        _ if grant.used >= grant.cap => "Its cap was reached.",
        _ if is_unopened && now > grant.made_at + OPENS_WITHIN => {
            "The app ended before its thread was opened."
        }
        _ if super::withheld::channels(db)?.contains(&grant.channel) => {
            "Its channel is withheld from models."
        }
        Some(share) if is_dismissed(share.session)? => "Its session was dismissed.",
        _ => return Ok(None),
    }))
}

fn holding(db: &Connection, id: i64, now: Time) -> Result<Option<Grant>> {
    Ok(Some(load(db, id, now)?).filter(|it| it.ended.is_none()))
}

fn end(db: &Connection, id: i64, why: &str, now: Time) -> Result<()> {
    let (grant, why) = (load(db, id, now)?, redact(why));
    if db.change(
        "UPDATE grants SET ended = ?2, problem = NULL WHERE id = ?1 AND ended IS NULL",
        (id, &*why),
    )? == 0
    {
        return Ok(());
    }
    if let Some(share) = &grant.share {
        shares::close(
            db,
            share.session,
            &format!("Sharing in {} has ended. {}", grant.channel_label, &*why),
            now,
        )?;
    }
    log(db, &format!("Grant {id} has ended: {}. {}", grant.line, &*why), false, now)
}

/// Without its record of what it has posted, a share would post it all again.
pub(super) fn purge(db: &Connection, items: &[i64]) -> Result<()> {
    const TAKEN: &str = "(SELECT value FROM json_each(?1))";
    let sql = format!(
        "SELECT grant_id FROM shares WHERE item_id IN {TAKEN}
             OR session_id IN (SELECT session_id FROM fixes WHERE item_id IN {TAKEN})"
    );
    for id in db.column(&sql, [Json(items)])? {
        end(db, id, "Its thread or its session was purged.", Time::now())?;
        db.change("DELETE FROM posts WHERE grant_id = ?", [id])?;
    }
    let sql = format!(
        "DELETE FROM entries WHERE id IN (SELECT e.id FROM shares s JOIN entries e USING (session_id)
             WHERE s.item_id IN {TAKEN} AND e.slot GLOB '{} ' || s.item_id || ' *')",
        shares::FROM_THREAD
    );
    db.change(&sql, [Json(items)])?;
    Ok(())
}

/// A backup knows neither of a later revocation nor of what was written since. It may be of any format.
pub(super) fn end_restored(db: &Connection) -> Result<()> {
    if db.table_exists(None, "grants")? {
        db.change("UPDATE grants SET ended = 'The ledger was restored.' WHERE ended IS NULL", [])?;
        db.change("UPDATE entries SET is_pending = 0 WHERE kind = 'colleague' AND is_pending", [])?;
    }
    Ok(())
}
