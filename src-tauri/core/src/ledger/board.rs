//! The items that the Board's rules look at.

use std::collections::HashSet;

use rusqlite::Connection;

use super::facts::WORKSPACE_URL;
use super::findings::STALE_REPLIES;
use super::names::CHANNEL_NAME;
use super::sessions::fixes::{self, DISPATCHED_AT};
use super::sql::{Json, Queries};
use super::store::IMPORTING;
use super::thread::UNKNOWN_AUTHOR;
use super::workspaces::{self, WORKSPACE_NAME};
use super::{Ledger, findings, withheld};
use crate::error::Result;
use crate::key::ItemKey;
use crate::needs::Candidate;
use crate::time::{SlackTs, Time};

impl Ledger {
    /// Every item that may have a row, outside Replied and Handled, now or when a promise is due.
    pub fn candidates(
        &self,
        workspace: Option<&str>,
        stirred_since: Time,
    ) -> Result<Vec<Candidate>> {
        self.read(|db| {
            let mut within = "1".to_owned();
            if let Some(name) = workspace {
                let ids: Vec<_> =
                    workspaces::called(db, name)?.iter().map(i64::to_string).collect();
                within = format!("c.workspace_id IN ({})", ids.join(", "));
            }
            let condition = format!("i.stirred_at >= {} AND {within}", stirred_since.micros());
            let mut items =
                select(db, "INDEXED BY items_listed", &format!("i.is_listed AND {condition}"))?;
            let owed = format!("i.is_owed AND NOT i.is_listed AND {condition}");
            items.extend(select(db, "INDEXED BY items_owed", &owed)?);

            let mut followed = fixes::followed(db)?;
            let listed: HashSet<i64> = items.iter().map(|item| item.id).collect();
            let others = followed.keys().filter(|id| !listed.contains(id));
            let others: Vec<_> = others.map(i64::to_string).collect();
            if !others.is_empty() {
                items.extend(select(
                    db,
                    "",
                    &format!("i.id IN ({}) AND {within}", others.join(", ")),
                )?);
            }
            items.iter_mut().for_each(|item| item.fix = followed.remove(&item.id).map(Box::new));
            Ok(items)
        })
    }

    /// How many items left the Board by a reply, or in another way, and the latest of them.
    pub fn left(&self, replied: bool, limit: u32) -> Result<(u32, Vec<Candidate>)> {
        let is = if replied { "IS" } else { "IS NOT" };
        let condition = format!(
            "i.left_at IS NOT NULL AND i.handled {is} 'replied' AND (i.led_by IS NULL
                 OR i.handled IS 'replied'
                 OR (SELECT left_at FROM items WHERE id = i.led_by) IS NULL)"
        );
        self.read(|db| {
            let total = db.value(&format!("SELECT count(*) FROM items i WHERE {condition}"), [])?;
            let latest = format!(
                "{condition} AND NOT i.is_listed ORDER BY i.left_at DESC, i.ts DESC LIMIT {limit}"
            );
            Ok((total, select(db, "INDEXED BY items_left", &latest)?))
        })
    }
}

fn select(db: &Connection, index: &str, condition: &str) -> Result<Vec<Candidate>> {
    let name = |column: &str| {
        format!(
            "iif({column} IS NULL, NULL, coalesce((SELECT name FROM names WHERE id = {column}),
                 nullif({column}, ''), '{UNKNOWN_AUTHOR}'))"
        )
    };
    let sql = format!(
        "SELECT i.id, i.channel, i.ts, {CHANNEL_NAME}, {}, i.status, i.category, i.priority, i.summary,
             i.waiting_since, i.call, i.call_ts, {}, i.resolved_reason, i.reply_count,
             i.last_activity, i.handled, i.snoozed_until, i.left_at, i.reopened_at, {},
             i.draft <> '', i.send_state, i.as_of, i.cluster,
             iif(i.cluster IS NULL, 0,
                 (SELECT count(*) FROM items WHERE cluster = i.cluster AND led_by IS NOT i.id)),
             iif(i.judged_by = 'owner', NULL, i.urgent_at), coalesce(c.watched_at, c.heard_at),
             coalesce((SELECT behind FROM threads WHERE item_id = i.id), 0),
             iif(i.handled = 'replied', (SELECT max(ts) FROM sends WHERE item_id = i.id), NULL),
             iif(i.handled = 'replied', {WORKSPACE_URL}, NULL), c.kind, {WORKSPACE_NAME},
             i.draft <> '' AND i.draft_is_leads, i.draft <> '' AND i.draft_by IS 'lead',
             {STALE_REPLIES}, EXISTS (SELECT 1 FROM findings WHERE item_id = i.id),
             i.was_critical AND i.judged_by = 'lead', i.bumps, i.promise, i.promise_due, i.led_by,
             coalesce(i.series, i.id), (SELECT json_group_array(ts) FROM items WHERE led_by = i.id),
             (SELECT coalesce(sum(reply_count), 0) FROM items WHERE led_by = i.id),
             (SELECT max(last_activity) FROM items WHERE led_by = i.id),
             EXISTS (SELECT 1 FROM items led JOIN threads t ON t.item_id = led.id
                 WHERE led.led_by = i.id AND t.behind),
             coalesce(i.call_ts > i.resolved_by, 0), coalesce(i.call_user, ''), {DISPATCHED_AT}
         FROM items i {index} JOIN channels c ON c.id = i.channel WHERE {condition}",
        name("i.user"),
        name("i.call_user"),
        name("i.reopened_by"),
    );
    let withheld = withheld::channels(db)?;
    let mut with_findings = Vec::new();
    let mut items = db.rows(&sql, [], |row| {
        with_findings.push(row.get::<_, bool>(36)?);
        let key = ItemKey { channel: row.get(1)?, ts: row.get(2)? };
        let (reply, url): (Option<SlackTs>, Option<String>) = (row.get(29)?, row.get(30)?);
        let last_activity: Time = row.get(15)?;
        let last_activity =
            last_activity.max(row.get::<_, Option<Time>>(45)?.unwrap_or(last_activity));
        let Json::<Vec<i64>>(leads) = row.get(43)?;
        let as_of: Option<Time> = row.get(23)?;
        Ok(Candidate {
            id: row.get(0)?,
            channel_name: row.get(3)?,
            channel_kind: row.get(31)?,
            workspace: row.get(32)?,
            user_name: row.get(4)?,
            status: row.get(5)?,
            category: row.get(6)?,
            priority: row.get(7)?,
            summary: row.get(8)?,
            waiting_since: row.get(9)?,
            call: Option::zip(row.get(10)?, row.get(11)?),
            caller: row.get::<_, Option<String>>(12)?.unwrap_or_default(),
            resolved_reason: row.get(13)?,
            reply_count: row.get::<_, u32>(14)? + row.get::<_, u32>(44)?,
            last_activity,
            handled: row.get(16)?,
            snoozed_until: row.get(17)?,
            left_at: row.get(18)?,
            reopened_at: row.get(19)?,
            reopened_by: row.get(20)?,
            has_draft: row.get(21)?,
            send_state: row.get(22)?,
            as_of: as_of.map(|as_of| if as_of == IMPORTING { last_activity } else { as_of }),
            cluster: row.get(24)?,
            cluster_size: row.get(25)?,
            urgent_at: row.get(26)?,
            watched_at: row.get(27)?,
            thread_behind: row.get(28)? || row.get(46)?,
            reply_link: reply.and_then(|reply| key.reply_permalink(url.as_deref(), reply)),
            draft_is_leads: row.get(33)?,
            draft_is_untouched: row.get(34)?,
            stale_replies: row.get(35)?,
            was_critical: row.get(37)?,
            is_called_since: row.get(47)?,
            bumps: row.get(38)?,
            promise: Option::zip(row.get(39)?, row.get(40)?),
            led_by: row.get(41)?,
            series: row.get(42)?,
            leads: leads.into_iter().map(SlackTs::from_micros).collect(),
            withheld: withheld.contains(&key.channel),
            caller_id: row.get(48)?,
            dispatched_at: row.get(49)?,
            fix: None,
            is_excluded: false,
            findings: None,
            work: None,
            key,
        })
    })?;
    for (item, _) in items.iter_mut().zip(with_findings).filter(|(_, has_any)| *has_any) {
        item.findings = Some(Box::new(findings::load(db, item.id)?));
        item.is_excluded = findings::is_excluded(db, item.id)?;
        item.work = findings::work(db, item.id)?;
    }
    Ok(items)
}
