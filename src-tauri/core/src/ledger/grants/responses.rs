//! The turns of standing replies: which may run, and whether one may still speak.

use chrono::TimeDelta;
use rusqlite::Connection;

use super::posts::{self, Claim, NewPost};
use super::standing::{self, Rule};
use super::{cues, log, shares};
use crate::error::Result;
use crate::key::{ChannelId, ItemKey};
use crate::ledger::Ledger;
use crate::ledger::facts::WORKSPACE_URL;
use crate::ledger::names::CHANNEL_NAME;
use crate::ledger::sql::{Json, Queries, json};
use crate::ledger::thread::{Presence, Thread, key_of};
use crate::message::ChannelKind;
use crate::mrkdwn;
use crate::phrase::clipped;
use crate::redact::redact;
use crate::share::Shown;
use crate::standing_reply::{is_aside, is_stop};
use crate::time::{SlackTs, Time};
use crate::view::{ResponseState, StandingMode, StandingResponse};

const MOST_AT_ONCE: usize = 4;
const EXCHANGES_WITH_A_BOT: u32 = 10;
const LISTED: u32 = 200;
const OPEN: &str = "responses INDEXED BY responses_open WHERE state IN ('waiting', 'writing')";

pub(super) struct Turn {
    pub id: i64,
    pub item: i64,
    pub channel: ChannelId,
    pub cue_item: i64,
    pub cue_ts: SlackTs,
    pub user: String,
    pub is_to_bot: bool,
    pub is_mention: bool,
}

pub struct Conclusion {
    pub state: ResponseState,
    pub texts: Vec<String>,
    pub reaction: Option<String>,
    pub reason: String,
}

impl Conclusion {
    pub fn empty(state: ResponseState, reason: impl Into<String>) -> Self {
        Self { state, texts: Vec::new(), reaction: None, reason: reason.into() }
    }
}

impl Ledger {
    /// Starts those that are due: one to a thread, and four in all. Gives them, and when the next is due.
    pub fn start_responses(&self, now: Time) -> Result<(Vec<i64>, Option<Time>)> {
        let sql = format!("SELECT id, item_id, state = 'writing', due_at FROM {OPEN} ORDER BY id");
        let open: Vec<(i64, i64, bool, Time)> =
            self.read(|db| db.rows(&sql, [], |row| row.try_into()))?;
        let mut busy = Vec::from_iter(open.iter().filter(|it| it.2).map(|it| it.1));
        let (mut started, mut moments) = (Vec::new(), Vec::new());
        for &(id, item, _, due_at) in open.iter().filter(|it| !it.2) {
            // One that is far ahead was set by a wrong clock.
            if due_at > now && due_at < now + cues::QUICK {
                moments.push(due_at);
            } else if busy.len() < MOST_AT_ONCE && !busy.contains(&item) {
                self.write(|db| {
                    db.change("UPDATE responses SET state = 'writing' WHERE id = ?", [id])
                })?;
                busy.push(item);
                started.push(id);
            }
        }
        Ok((started, moments.into_iter().min()))
    }

    /// For whoever knows that only these are really being written. The others are not tried again,
    /// since they may have posted.
    pub fn interrupt_responses(&self, alive: &[i64], now: Time) -> Result<()> {
        let writing: Vec<i64> =
            self.read(|db| db.column(&format!("SELECT id FROM {OPEN} AND state = 'writing'"), []))?;
        let broken = Conclusion::empty(ResponseState::Failed, "The app ended during it.");
        writing
            .into_iter()
            .filter(|id| !alive.contains(id))
            .try_for_each(|id| self.conclude_response(id, &broken, now))
    }

    /// Its thread and the connection to that, or why it is to be silent.
    pub fn response_way(
        &self,
        id: i64,
        now: Time,
    ) -> Result<Result<(ItemKey, String), &'static str>> {
        self.read(|db| {
            let turn = turn(db, id)?;
            let key = key_of(db, turn.item)?;
            Ok(leave(db, &turn, now)?.map(|rule| (key, rule.connection)))
        })
    }

    /// Claims its message of this number, or its reaction, unless it has to be silent after all.
    pub fn claim_response(
        &self,
        id: i64,
        number: usize,
        markup: &str,
        is_reaction: bool,
        now: Time,
    ) -> Result<Result<Claim, &'static str>> {
        self.write(|db| {
            let turn = turn(db, id)?;
            let grant = match last_leave(db, &turn, number, now)?.map(|rule| rule.grant) {
                Ok(Some(grant)) => grant,
                other => {
                    return Ok(Err(other
                        .err()
                        .unwrap_or("The channel's standing replies were changed.")));
                }
            };
            let shown = &Shown {
                slot: format!("{id}.{number}"),
                markup: markup.into(),
                entry: 0,
                is_card: false,
                is_open: false,
            };
            let (item, reacts_to) =
                if is_reaction { (turn.cue_item, Some(turn.cue_ts)) } else { (turn.item, None) };
            posts::claim(db, &grant, &NewPost { item: Some(item), shown, reacts_to }, now).map(Ok)
        })
    }

    /// What would become of an answer now: sent, drafted or tried out. Or why it is to be silent.
    pub fn response_outlet(
        &self,
        id: i64,
        now: Time,
    ) -> Result<Result<ResponseState, &'static str>> {
        self.write(|db| {
            Ok(last_leave(db, &turn(db, id)?, 0, now)?.map(|rule| match rule {
                Rule { grant: Some(_), .. } => ResponseState::Sent,
                Rule { trial_until: Some(_), .. } => ResponseState::Trial,
                _ => ResponseState::Drafted,
            }))
        })
    }

    pub fn conclude_response(&self, id: i64, conclusion: &Conclusion, now: Time) -> Result<()> {
        let Conclusion { state, texts, reaction, reason } = conclusion;
        self.write(|db| {
            let (mut state, mut reason) = (*state, redact(&clipped(reason, 400)));
            // It never writes over what is in the reply box.
            let draft = "UPDATE items SET draft = ?2, draft_by = 'lead', draft_at = ?3, draft_is_leads = 1, draft_seen = last_activity
                         WHERE id = (SELECT item_id FROM responses WHERE id = ?1) AND draft = '' AND send_state IS NULL AND ?2 <> ''";
            if state == ResponseState::Drafted && db.change(draft, (id, texts.join("\n\n"), now))? == 0 {
                state = ResponseState::Silent;
                reason = if texts.is_empty() { reason } else { redact("The reply box was taken.") };
            } else if state == ResponseState::Failed {
                log(db, &format!("A standing reply failed. {}", &*reason), true, now)?;
            }
            let sql = "UPDATE responses SET state = ?2, texts = ?3, reaction = ?4, reason = ?5, at = ?6 WHERE id = ?1";
            db.change(sql, (id, state, Json(texts), reaction, &*reason, now)).map(drop)
        })
    }

    /// Newest first.
    pub fn responses(&self, channel: Option<&ChannelId>) -> Result<Vec<StandingResponse>> {
        let sql = format!(
            "SELECT r.*, i.ts, m.text, c.kind, {CHANNEL_NAME} AS name, {WORKSPACE_URL} AS url,
                 coalesce((SELECT name FROM names WHERE id = r.user), r.user) AS author
             FROM responses r CROSS JOIN items i ON i.id = r.item_id JOIN channels c ON c.id = r.channel
             JOIN messages m ON m.item_id = r.cue_item AND m.ts = r.cue_ts
             WHERE r.channel = coalesce(?, r.channel) ORDER BY r.id DESC LIMIT ?"
        );
        self.read(|db| {
            let mut responses = db.rows(&sql, (channel, LISTED), |row| {
                let key = ItemKey { channel: row.get("channel")?, ts: row.get("ts")? };
                Ok(StandingResponse {
                    id: row.get("id")?,
                    channel_label: row
                        .get::<_, ChannelKind>("kind")?
                        .label(row.get_ref("name")?.as_str()?),
                    at: row.get("at")?,
                    state: row.get("state")?,
                    asked: row.get("text")?,
                    asked_by: row.get("author")?,
                    texts: json(row, "texts")?,
                    reaction: row.get("reaction")?,
                    reason: row.get("reason")?,
                    permalink: key.permalink(row.get_ref("url")?.as_str_or_null()?),
                    key,
                })
            })?;
            for StandingResponse { asked, .. } in &mut responses {
                let names =
                    crate::ledger::names::look_up(db, mrkdwn::references(asked).into_iter())?;
                *asked = clipped(&mrkdwn::plain(asked, &names), 600);
            }
            Ok(responses)
        })
    }
}

pub(super) fn turn(db: &Connection, id: i64) -> Result<Turn> {
    let sql = "SELECT item_id, channel, cue_item, cue_ts, user, is_to_bot, is_mention FROM responses WHERE id = ?";
    let (item, channel, cue_item, cue_ts, user, is_to_bot, is_mention) =
        db.query_row(sql, [id], |row| row.try_into())?;
    Ok(Turn { id, item, channel, cue_item, cue_ts, user, is_to_bot, is_mention })
}

/// The same as [`leave`] just before it speaks, by when its asker may have said more.
fn last_leave(
    db: &Connection,
    turn: &Turn,
    number: usize,
    now: Time,
) -> Result<Result<Rule, &'static str>> {
    cues::take(db, now)?;
    let sql = format!(
        "SELECT EXISTS (SELECT 1 FROM responses r WHERE r.id > ?5 AND r.user = ?3 AND {})",
        cues::waits_beside()
    );
    let post = (key_of(db, turn.cue_item)?.ts == turn.cue_ts).then_some(turn.cue_ts);
    match number == 0 && db.value(&sql, (turn.item, &turn.channel, &turn.user, post, turn.id))? {
        true => Ok(Err("Its asker has said more, and gets one answer for all of it.")),
        false => leave(db, turn, now),
    }
}

/// The rule under which it may speak now, or why it may not.
pub(super) fn leave(db: &Connection, turn: &Turn, now: Time) -> Result<Result<Rule, &'static str>> {
    let Some(rule) =
        standing::rule(db, &turn.channel, now)?.filter(|it| it.mode != StandingMode::Off)
    else {
        return Ok(Err("Standing replies are off here."));
    };
    let (thread, asked) = (Thread::load(db, turn.item)?, Thread::load(db, turn.cue_item)?);
    let cue = asked.all().find(|it| it.ts == turn.cue_ts && it.presence == Presence::Present);
    let said = || thread.all().chain(asked.all()).filter(|it| !it.is_automatic);
    let owner_is_at_it = db.value(
        "SELECT i.handled IS NOT NULL OR i.send_state IS NOT NULL OR c.kind = 'dm' AND EXISTS (SELECT 1 FROM items
             WHERE channel = c.id AND ts > i.ts AND user IN (SELECT id FROM owner_ids))
         FROM items i JOIN channels c ON c.id = i.channel WHERE i.id = ?",
        [turn.item],
    )?;
    let sql = "SELECT count(*) FROM responses WHERE item_id = ? AND is_to_bot AND state NOT IN ('waiting', 'writing', 'silent')";
    let exchanges: u32 = db.value(sql, [turn.item])?;
    let in_the_hour: u32 = db.value(
        "SELECT (SELECT count(*) FROM posts p JOIN grants g ON g.id = p.grant_id WHERE p.at > ?2 AND g.channel = ?1 AND g.kind = 'standing')
             + (SELECT coalesce(sum(max(1, json_array_length(texts))), 0) FROM responses
                 WHERE channel = ?1 AND at > max(?2, ?3) AND state IN ('trial', 'drafted'))",
        (&turn.channel, now - TimeDelta::hours(1), rule.since),
    )?;
    Ok(Err(match cue {
        _ if thread.top.presence != Presence::Present => "The thread's first message is gone.",
        None => "The message was deleted.",
        Some(cue) if is_aside(&cue.text) => "The message starts with ##.",
        Some(cue) if cue.ts < rule.since || cue.ts.time() < now - cues::STALE => {
            "The message is too old by now."
        }
        _ if rule.mode == StandingMode::Mentioned && !turn.is_mention => "You were not mentioned.",
        _ if said().any(|it| is_stop(&it.text)) => "Somebody wrote !stop.",
        _ if thread.replies.iter().chain(&asked.replies).any(|it| it.by_owner) => {
            "You have replied in this thread."
        }
        _ if owner_is_at_it => "You have dealt with it.",
        _ if !shares::in_thread(db, turn.item)?.is_empty() => "A session is shared in this thread.",
        Some(cue) if (turn.is_to_bot || cue.is_bot) && exchanges >= EXCHANGES_WITH_A_BOT => {
            "It has had ten exchanges with a bot here."
        }
        _ if in_the_hour >= rule.hourly_cap => "The hourly cap is reached.",
        _ => return Ok(Ok(rule)),
    }))
}
