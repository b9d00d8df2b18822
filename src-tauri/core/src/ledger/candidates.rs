//! Reads items as the Board's rules know them. There may be thousands, so what they share, such as
//! a channel or a name, is looked up once, and what few of them have only for those.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashSet};

use rusqlite::{Connection, Params, Row};
use rustc_hash::FxHashMap;

use super::facts::WORKSPACE_URL;
use super::findings::STALE_REPLIES;
use super::names::{CHANNEL_NAME, look_up};
use super::sql::{Json, Queries};
use super::store::IMPORTING;
use super::thread::UNKNOWN_AUTHOR;
use super::workspaces::WORKSPACE_NAME;
use super::{findings, withheld};
use crate::error::Result;
use crate::item::Handled;
use crate::key::{ChannelId, ItemKey};
use crate::message::ChannelKind;
use crate::needs::Candidate;
use crate::time::{SlackTs, Time};

/// Adds the items `i` that the `rest` of a query names.
pub(super) fn read(
    db: &Connection,
    rest: &str,
    params: impl Params,
    items: &mut Vec<Candidate>,
) -> Result<()> {
    let mut query = db.prepare_cached(&format!(
        "SELECT i.id, i.channel, i.ts, i.user, i.status, i.category, i.priority, i.summary,
             i.waiting_since, i.call, i.call_ts, i.call_user, i.resolved_reason, i.reply_count,
             i.last_activity, i.handled, i.snoozed_until, i.left_at, i.reopened_at, i.reopened_by,
             i.draft <> '', i.send_state, i.as_of, i.cluster,
             iif(i.judged_by = 'owner', NULL, i.urgent_at), i.was_critical AND i.judged_by = 'lead',
             i.bumps, i.promise, i.promise_due, i.led_by, coalesce(i.series, i.id),
             coalesce(i.call_ts > i.resolved_by, 0), i.id IN (SELECT item_id FROM findings),
             iif(i.raised_at = i.reopened_at, i.raised_by, NULL)
         FROM items i {rest}"
    ))?;
    let (mut rows, mut shared) = (query.query(params)?, None);
    let first = items.len();
    while let Some(row) = rows.next()? {
        let shared = match &mut shared {
            Some(shared) => shared,
            None => shared.insert(Shared::read(db)?),
        };
        items.push(candidate(row, shared)?);
    }
    shared.map_or(Ok(()), |shared| shared.add_led_posts(&mut items[first..]))
}

fn candidate(row: &Row, shared: &mut Shared) -> Result<Candidate> {
    let (id, key) = (row.get(0)?, ItemKey { channel: row.get(1)?, ts: row.get(2)? });
    let text = |column| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str_or_null()?);
    let mut name = |column| text(column)?.map(|id| shared.name(id)).transpose();
    let (user_name, caller, reopened_by) = (name(3)?, name(11)?, name(19)?);
    let (last_activity, as_of): (Time, Option<Time>) = (row.get(14)?, row.get(22)?);
    let cluster = row.get(23)?;
    let cluster_size = Option::map_or(cluster, Ok(0), |cluster| shared.cluster_size(cluster))?;
    let (db, thread_behind) = (shared.db, shared.behind.contains(&id));
    let (withheld, dispatched_at) =
        (shared.withheld.contains(&key.channel), shared.dispatched.get(&id).copied());
    let channel = shared.channel(&key.channel)?;
    let mut item = Candidate {
        id,
        channel_name: channel.name.clone(),
        channel_kind: channel.kind,
        workspace: channel.workspace.clone(),
        watched_at: channel.watched_at,
        user_name: user_name.unwrap_or_default(),
        status: row.get(4)?,
        category: row.get(5)?,
        priority: row.get(6)?,
        summary: row.get(7)?,
        waiting_since: row.get(8)?,
        call: Option::zip(row.get(9)?, row.get(10)?),
        caller: caller.unwrap_or_default(),
        caller_id: text(11)?.unwrap_or_default().into(),
        resolved_reason: row.get(12)?,
        reply_count: row.get(13)?,
        last_activity,
        handled: row.get(15)?,
        snoozed_until: row.get(16)?,
        left_at: row.get(17)?,
        reopened_at: row.get(18)?,
        reopened_by,
        raised_by: row.get(33)?,
        has_draft: row.get(20)?,
        send_state: row.get(21)?,
        as_of: as_of.map(|as_of| if as_of == IMPORTING { last_activity } else { as_of }),
        cluster,
        cluster_size,
        urgent_at: row.get(24)?,
        was_critical: row.get(25)?,
        bumps: row.get(26)?,
        promise: Option::zip(row.get(27)?, row.get(28)?),
        led_by: row.get(29)?,
        series: row.get(30)?,
        is_called_since: row.get(31)?,
        thread_behind,
        withheld,
        dispatched_at,
        draft_is_leads: false,
        draft_is_untouched: false,
        stale_replies: 0,
        reply_link: None,
        leads: Vec::new(),
        fix: None,
        is_excluded: false,
        findings: None,
        work: None,
        key,
    };
    if item.has_draft {
        let sql = format!(
            "SELECT i.draft_is_leads, i.draft_by IS 'lead', {STALE_REPLIES} FROM items i WHERE i.id = ?"
        );
        (item.draft_is_leads, item.draft_is_untouched, item.stale_replies) =
            db.prepare_cached(&sql)?.query_row([id], |row| row.try_into())?;
    }
    if item.handled == Some(Handled::Replied) {
        let reply: Option<SlackTs> =
            db.value("SELECT max(ts) FROM sends WHERE item_id = ?", [id])?;
        item.reply_link = reply.and_then(|ts| item.key.reply_permalink(channel.url.as_deref(), ts));
    }
    if row.get(32)? {
        item.findings = Some(Box::new(findings::load(db, id)?));
        item.is_excluded = findings::is_excluded(db, id)?;
        item.work = findings::work(db, id)?;
    }
    Ok(item)
}

struct Shared<'a> {
    db: &'a Connection,
    withheld: BTreeSet<ChannelId>,
    behind: HashSet<i64>,
    dispatched: FxHashMap<i64, Time>,
    channels: FxHashMap<ChannelId, Channel>,
    names: FxHashMap<String, String>,
    cluster_sizes: FxHashMap<i64, u32>,
}

struct Channel {
    name: String,
    kind: ChannelKind,
    workspace: Option<String>,
    url: Option<String>,
    watched_at: Option<Time>,
}

impl<'a> Shared<'a> {
    fn read(db: &'a Connection) -> Result<Self> {
        let behind = db.column("SELECT item_id FROM threads WHERE behind", [])?;
        let sql = "SELECT item_id, max(dispatched_at) AS at FROM fixes WHERE item_id IS NOT NULL
                   GROUP BY item_id HAVING at IS NOT NULL";
        let (channels, names, cluster_sizes) = Default::default();
        Ok(Self {
            db,
            withheld: withheld::channels(db)?,
            behind: behind.into_iter().collect(),
            dispatched: db.rows(sql, [], |row| <(i64, Time)>::try_from(row))?.into_iter().collect(),
            channels,
            names,
            cluster_sizes,
        })
    }

    fn channel(&mut self, id: &ChannelId) -> Result<&Channel> {
        if !self.channels.contains_key(id) {
            let sql = format!(
                "SELECT {CHANNEL_NAME}, c.kind, {WORKSPACE_NAME}, {WORKSPACE_URL},
                     coalesce(c.watched_at, c.heard_at) FROM channels c WHERE c.id = ?"
            );
            let (name, kind, workspace, url, watched_at) =
                self.db.prepare_cached(&sql)?.query_row([id], |row| row.try_into())?;
            self.channels.insert(id.clone(), Channel { name, kind, workspace, url, watched_at });
        }
        Ok(&self.channels[id])
    }

    fn name(&mut self, id: &str) -> Result<String> {
        if let Some(name) = self.names.get(id) {
            return Ok(name.clone());
        }
        let name = look_up(self.db, [id].into_iter())?.remove(id);
        let name = name.unwrap_or_else(|| if id.is_empty() { UNKNOWN_AUTHOR } else { id }.into());
        self.names.insert(id.into(), name.clone());
        Ok(name)
    }

    fn cluster_size(&mut self, cluster: i64) -> Result<u32> {
        let sql = "SELECT count(*) FROM items WHERE cluster = ?";
        Ok(match self.cluster_sizes.entry(cluster) {
            Entry::Occupied(size) => *size.get(),
            Entry::Vacant(size) => *size.insert(self.db.value(sql, [cluster])?),
        })
    }

    /// The lead of a series speaks for its other posts.
    fn add_led_posts(&self, items: &mut [Candidate]) -> Result<()> {
        let places: FxHashMap<i64, usize> = items.iter().map(|it| it.id).zip(0..).collect();
        let mut query = self.db.prepare_cached(
            "SELECT i.led_by, i.id, i.ts, i.reply_count, i.last_activity, i.cluster
             FROM json_each(?) lead CROSS JOIN items i ON i.led_by = lead.value",
        )?;
        let ids = Vec::from_iter(items.iter().map(|it| it.id));
        for post in query.query_map([Json(ids)], |row| row.try_into())? {
            let (lead, id, ts, replies, last_activity, cluster): (
                i64,
                i64,
                _,
                u32,
                _,
                Option<i64>,
            ) = post?;
            let lead = &mut items[places[&lead]];
            lead.leads.push(ts);
            lead.reply_count += replies;
            lead.last_activity = lead.last_activity.max(last_activity);
            lead.thread_behind |= self.behind.contains(&id);
            lead.cluster_size -= u32::from(cluster.is_some() && cluster == lead.cluster);
        }
        Ok(())
    }
}
