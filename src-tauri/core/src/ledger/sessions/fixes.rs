//! An item's part of a session, read back.

use std::collections::HashMap;

use rusqlite::{Connection, Params, Row};
use serde_json::Value;

use super::{CARD, UNREAD};
use crate::error::{Error, Result};
use crate::item::Handled;
use crate::key::ItemKey;
use crate::ledger::detail::waiting;
use crate::ledger::marks::Marks;
use crate::ledger::names::CHANNEL_NAME;
use crate::ledger::sql::{Queries, json};
use crate::message::ChannelKind;
use crate::session::{Checks, Fix, Followed, Progress, PullRequest, SessionState};
use crate::time::Time;

/// SQL for the fix `f` of the item `i` having news since the owner last put that away.
const IS_NEWS: &str = "f.stirred_at > coalesce(i.promises_done_at, 0)";

/// SQL for the Lead having something to look at. After a reply of the owner's it still has.
const IS_STALE: &str =
    "s.state NOT IN ('queued', 'working') AND i.status NOT IN ('resolved', 'noise')
    AND i.handled IS NOT 'ignored' AND max(coalesce(f.pull_ended_at, 0), coalesce((
        SELECT max(stored_at) FROM messages WHERE item_id = i.id AND ts > f.progress ->> 'seen'
            AND state = 'present' AND NOT is_bot AND user NOT IN (SELECT id FROM owner_ids)), 0))
        > max(coalesce(f.reviewed_at, 0), iif(i.handled IS 'done', i.left_at, 0))";

#[derive(Debug, Clone)]
pub struct FixRecord {
    pub fix: Fix,
    pub progress: Progress,
    pub item: i64,
    /// The commit whose checks were last read, and those of them that failed.
    pub head: Option<String>,
    pub failures: Vec<Value>,
    pub is_put_away: bool,
    is_latest: bool,
    is_in_hand: bool,
    is_news: bool,
    is_stale: bool,
}

impl FixRecord {
    /// Its PR has not ended, and no later session has its item.
    pub fn is_live(&self) -> bool {
        self.is_latest && !self.fix.has_ended()
    }

    pub fn needs_repair(&self) -> bool {
        let fails =
            self.fix.pull_request.as_ref().is_some_and(|it| it.checks == Some(Checks::Failing));
        // A commit that somebody else pushed is not in the worktree.
        let is_ours = |head: &&str| self.progress.pushed.as_deref() == Some(head);
        fails && self.head.as_deref().filter(is_ours).is_some_and(|it| self.progress.may_repair(it))
    }
}

pub(super) fn select(
    db: &Connection,
    condition: &str,
    params: impl Params,
) -> Result<Vec<FixRecord>> {
    let sql = format!(
        "SELECT f.*, s.repo, s.state, s.problem, s.is_dismissed, s.current = f.number AS is_current,
             i.channel, i.ts, c.kind, {CHANNEL_NAME} AS channel_name, {CARD} AS card,
             {UNREAD} AS unread, (SELECT max(number) FROM fixes WHERE session_id = s.id) AS batch,
             i.left_at IS NOT NULL AS is_put_away, {IS_NEWS} AS is_news, {IS_STALE} AS is_stale
         FROM fixes f CROSS JOIN sessions s ON s.id = f.session_id
         CROSS JOIN items i ON i.id = f.item_id JOIN channels c ON c.id = i.channel
         WHERE {condition}"
    );
    db.rows(&sql, params, read)
}

fn read(row: &Row) -> rusqlite::Result<FixRecord> {
    let (progress, problem): (Progress, Option<Error>) =
        (json(row, "progress")?, json(row, "problem")?);
    let (card, is_current): (Option<i64>, bool) = (row.get("card")?, row.get("is_current")?);
    let (repository, checks): (String, _) = (row.get("repo")?, row.get("pull_checks")?);
    let pull_request = Option::zip(row.get("pull_number")?, row.get("pull_state")?);
    let mut fix = Fix {
        session: row.get("session_id")?,
        number: row.get("number")?,
        batch: row.get("batch")?,
        key: ItemKey { channel: row.get("channel")?, ts: row.get("ts")? },
        title: row.get("title")?,
        channel_label: row
            .get::<_, ChannelKind>("kind")?
            .label(row.get_ref("channel_name")?.as_str()?),
        state: if card.is_some() { SessionState::Waiting } else { row.get("state")? },
        stage: progress.stage,
        finding: progress.finding,
        line: String::new(),
        branch: row.get("branch")?,
        ticket: progress.ticket.clone(),
        pull_request: pull_request.map(|(number, state)| {
            let url = format!("https://github.com/{repository}/pull/{number}");
            PullRequest { url, number, state, checks }
        }),
        card: card.filter(|_| is_current),
        unread: row.get("unread")?,
        is_dismissed: row.get("is_dismissed")?,
        started_at: row.get("dispatched_at")?,
    };
    fix.line = fix.describe(is_current, problem.as_ref().map(|it| it.message.as_str()));
    Ok(FixRecord {
        is_in_hand: fix.is_in_hand(is_current),
        fix,
        progress,
        item: row.get("item_id")?,
        head: row.get("pull_head")?,
        failures: json(row, "pull_failures")?,
        is_put_away: row.get("is_put_away")?,
        is_latest: row.get("is_latest")?,
        is_news: row.get("is_news")?,
        is_stale: row.get("is_stale")?,
    })
}

pub(in crate::ledger) fn latest(db: &Connection, item: i64) -> Result<Option<FixRecord>> {
    Ok(select(db, "f.item_id = ? AND f.is_latest", [item])?.pop())
}

/// By item: those that may give theirs a row, or a place in Re-analyze.
pub(in crate::ledger) fn followed(db: &Connection) -> Result<HashMap<i64, Followed>> {
    let condition = format!(
        "f.is_latest AND NOT s.is_dismissed AND (s.state = 'working'
             OR i.status NOT IN ('resolved', 'noise') AND (i.left_at IS NULL OR {IS_STALE}))"
    );
    let mut followed = HashMap::new();
    for FixRecord { fix, item, is_in_hand, is_news, is_stale, .. } in select(db, &condition, [])? {
        let waiters = if fix.is_merged() && is_news { waiting::on_item(db, item)? } else { vec![] };
        let waiting = waiters.into_iter().map(|it| it.user_name).collect();
        followed.insert(item, Followed { fix, is_in_hand, is_news, is_stale, waiting });
    }
    Ok(followed)
}

/// SQL for when the item `i` was last dispatched.
pub(in crate::ledger) const DISPATCHED_AT: &str =
    "(SELECT max(dispatched_at) FROM fixes WHERE item_id = i.id)";

/// The fix has news, which brings back a row that the owner has dealt with but not closed.
pub(super) fn stir(db: &Connection, session: i64, number: u32, now: Time) -> Result<()> {
    let sql = "UPDATE fixes SET stirred_at = ?3 WHERE session_id = ?1 AND number = ?2 AND is_latest
               RETURNING item_id";
    for item in db.column(sql, (session, number, now))? {
        let mut marks = Marks::load(db, item)?;
        if marks.status.is_open() && marks.handled.is_some_and(|how| how != Handled::Ignored) {
            marks.bring_back(None, now);
            marks.settle();
            marks.save(db, item)?;
        }
    }
    Ok(())
}

pub(in crate::ledger) fn note_review(db: &Connection, item: i64, now: Time) -> Result<()> {
    db.change("UPDATE fixes SET reviewed_at = ?2 WHERE item_id = ?1", (item, now)).map(drop)
}
