//! Each channel's standing replies: their mode, and the grant or the trial that they rest on.

use chrono::{Local, TimeDelta};
use rusqlite::Connection;

use super::{NewGrant, cues, end, insert, load, log, log_made};
use crate::error::Result;
use crate::key::ChannelId;
use crate::ledger::sql::{Json, Queries};
use crate::ledger::{Ledger, arrivals, withheld};
use crate::time::{SlackTs, Time};
use crate::view::{Grant, GrantKind, StandingMode, StandingReplies};

const TRIAL: TimeDelta = TimeDelta::days(7);
const HOURLY_CAP: u32 = 10;

pub(super) struct Rule {
    /// Off once its trial or its grant has ended.
    pub mode: StandingMode,
    pub connection: String,
    pub since: SlackTs,
    pub trial_until: Option<Time>,
    pub hourly_cap: u32,
    pub grant: Option<Grant>,
}

impl Ledger {
    /// With neither `is_trial` nor a mode that only drafts, this makes the grant.
    pub fn set_standing_replies(
        &self,
        new: &NewGrant,
        mode: StandingMode,
        is_trial: bool,
        hourly_cap: Option<u32>,
        now: Time,
    ) -> Result<()> {
        let label = self.channel_label(&new.channel)?;
        self.write(|db| {
            let before = rule(db, &new.channel, now)?;
            if let Some(grant) = before.as_ref().and_then(|it| it.grant.as_ref()) {
                end(db, grant.id, "You changed the channel's standing replies.", now)?;
            }
            db.change("DELETE FROM standing_replies WHERE channel = ?", [&new.channel])?;
            let sends = matches!(mode, StandingMode::Mentioned | StandingMode::Relevant);
            let grant = (sends && !is_trial)
                .then(|| insert(db, GrantKind::Standing, new, now))
                .transpose()?;
            let trial_until = (sends && is_trial).then_some(now + TRIAL);
            if mode != StandingMode::Off {
                let hourly_cap =
                    hourly_cap.or(before.map(|it| it.hourly_cap)).unwrap_or(HOURLY_CAP);
                let sql = "INSERT INTO standing_replies VALUES (?, ?, ?, ?, ?, ?, ?)";
                db.change(
                    sql,
                    (&new.channel, &new.connection, mode, now, trial_until, hourly_cap, grant),
                )?;
                arrivals::join(db, cues::READER)?;
            }
            let line = line(mode, trial_until);
            match grant {
                Some(id) => log_made(db, id, &line, now),
                None => log(db, &format!("Standing replies in {label}: {line}."), false, now),
            }
        })
    }

    /// Switches off those of a connection's channels that it no longer watches.
    pub fn keep_standing_replies(
        &self,
        connection: &str,
        watched: &[ChannelId],
        now: Time,
    ) -> Result<()> {
        let sql = "DELETE FROM standing_replies WHERE connection = ? AND channel NOT IN (SELECT value FROM json_each(?))
                   RETURNING grant_id";
        self.write(|db| {
            let grants = db.column::<Option<i64>>(sql, (connection, Json(watched)))?;
            grants
                .into_iter()
                .flatten()
                .try_for_each(|id| end(db, id, "Its channel is no longer watched.", now))
        })
    }

    pub fn standing_replies(
        &self,
        connection: &str,
        channel: &ChannelId,
        now: Time,
    ) -> Result<StandingReplies> {
        let (channel_label, rule) =
            (self.channel_label(channel)?, self.read(|db| rule(db, channel, now))?);
        let mode = rule.as_ref().map_or(StandingMode::Off, |it| it.mode);
        let (trial_until, hourly_cap, grant) =
            rule.map_or((None, HOURLY_CAP, None), |it| (it.trial_until, it.hourly_cap, it.grant));
        let line = match grant.as_ref().and_then(|it| it.ended.as_ref()) {
            Some(why) => format!("Off, since its grant ended. {why}"),
            None if mode == StandingMode::Off && trial_until.is_some() => {
                "Off. Its trial has ended.".into()
            }
            None => line(mode, trial_until),
        };
        Ok(StandingReplies {
            channel: channel.clone(),
            channel_label,
            workspace: connection.into(),
            mode,
            line,
            trial_until: trial_until.filter(|_| mode != StandingMode::Off),
            hourly_cap,
            grant: grant.filter(|it| it.ended.is_none()),
        })
    }
}

fn line(mode: StandingMode, trial_until: Option<Time>) -> String {
    let line = match mode {
        StandingMode::Off => "Off",
        StandingMode::Draft => "Drafts only",
        StandingMode::Mentioned => "Answers when mentioned",
        StandingMode::Relevant => "Answers when relevant",
    };
    trial_until.map_or(line.into(), |until| {
        format!("{line}, on trial until {}", until.utc().with_timezone(&Local).format("%-d %b"))
    })
}

pub(super) fn rule(db: &Connection, channel: &ChannelId, now: Time) -> Result<Option<Rule>> {
    let sql = "SELECT mode, connection, since, trial_until, hourly_cap, grant_id FROM standing_replies WHERE channel = ?";
    let Some((mode, connection, since, trial_until, hourly_cap, grant)) =
        db.first(sql, [channel], |row| row.try_into())?
    else {
        return Ok(None);
    };
    let grant = Option::map(grant, |id| load(db, id, now)).transpose()?;
    let has_ended = grant.as_ref().is_some_and(|it| it.ended.is_some())
        || Option::is_some_and(trial_until, |until: Time| until <= now)
        || withheld::channels(db)?.contains(channel);
    let mode = if has_ended { StandingMode::Off } else { mode };
    Ok(Some(Rule { mode, connection, since, trial_until, hourly_cap, grant }))
}
