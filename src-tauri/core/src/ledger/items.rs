//! Lists and counts of items.

use rusqlite::types::ToSql;
use rusqlite::{Connection, params_from_iter};

use super::clusters::SHOWN_CLUSTER;
use super::facts::WORKSPACE_URL;
use super::names::{CHANNEL_NAME, look_up};
use super::sql::{Json, Queries};
use super::thread::{Presence, UNKNOWN_AUTHOR};
use super::workspaces::{self, WORKSPACE_NAME};
use super::{Ledger, channels, search};
use crate::error::{Code, Error, Result};
use crate::item::{Item, Priority, Status};
use crate::key::ItemKey;
use crate::message::ChannelKind;
use crate::mrkdwn;
use crate::view::{Counts, Filter, ItemsPage};

const MANY: u32 = 2_000;

impl Ledger {
    /// Newest first. `among` narrows it to these items, which is how Needs me is met.
    pub fn items(
        &self,
        filter: &Filter,
        among: Option<&[i64]>,
        after: Option<&ItemKey>,
        limit: u32,
    ) -> Result<ItemsPage> {
        self.read(|db| {
            let (mut conditions, words) = Conditions::without_words(db, filter, among)?;
            // Where many items fit, the newest are found sooner than all could be sorted.
            let mut order = "";
            if let Some(query) = words {
                let sql = "SELECT count(*) FROM (SELECT 1 FROM search WHERE search MATCH ? LIMIT +?)";
                let is_common = among.is_none() && db.value::<u32>(sql, (&query, MANY))? == MANY;
                order = if is_common { "INDEXED BY items_by_time" } else { "" };
                conditions.words(query, is_common);
            } else if among.is_none() && filter.search.trim().is_empty() {
                match count(db, &conditions, BY_KIND)?.total {
                    0 => return Ok(ItemsPage { items: Vec::new(), next: None }),
                    _ if let Some(rare) = rare(filter) => {
                        conditions.and(rare, []);
                        order = "INDEXED BY items_rare";
                    }
                    MANY.. if filter.channel.len() != 1 => order = "INDEXED BY items_by_time",
                    _ => {}
                }
            }
            if let Some(after) = after {
                conditions.sql.push_str(" AND (i.ts, i.channel) < (?, ?)");
                conditions.values.extend::<[Value; 2]>([Box::new(after.ts), Box::new(after.channel.clone())]);
            }
            conditions.values.push(Box::new(limit + 1));
            // Choosing the page first keeps the joins off the rows that the sort throws away.
            let page = format!(
                "i.id IN (SELECT i.id FROM items i {order} WHERE {} ORDER BY i.ts DESC, i.channel DESC LIMIT ?)",
                conditions.sql
            );
            let mut items = select(db, &page, params_from_iter(&conditions.values))?;
            let more = items.len() > limit as usize;
            items.truncate(limit as usize);
            let next = items.last().filter(|_| more).map(|last| last.key.clone());
            Ok(ItemsPage { items, next })
        })
    }

    pub fn counts(&self, filter: &Filter, among: Option<&[i64]>) -> Result<Counts> {
        self.read(|db| {
            let conditions = Conditions::of(db, filter, among)?;
            let is_by_kind = among.is_none() && filter.search.trim().is_empty();
            count(db, &conditions, if is_by_kind { BY_KIND } else { ("items", "1") })
        })
    }
}

/// The half of the index `items_rare` that holds all which the filter lets through, if one does.
fn rare(filter: &Filter) -> Option<&'static str> {
    let is_rare = |it: &Status| matches!(it, Status::Investigating | Status::Resolved);
    if filter.priority.iter().max().is_some_and(|mildest| *mildest <= Priority::P1) {
        Some("i.priority IN ('p0', 'p1')")
    } else if !filter.status.is_empty() && filter.status.iter().all(is_rare) {
        Some("i.status IN ('investigating', 'resolved')")
    } else {
        None
    }
}

/// A table that has an item's channel, status, category and priority, and what each row counts for.
pub(super) const BY_KIND: (&str, &str) = ("item_counts", "i.items");

pub(super) fn count(
    db: &Connection,
    conditions: &Conditions,
    (table, each): (&str, &str),
) -> Result<Counts> {
    let sql = format!(
        "SELECT coalesce(sum({each}), 0), coalesce(sum({each} * (status = 'resolved')), 0),
             coalesce(sum({each} * (status = 'noise')), 0) FROM {table} i WHERE {}",
        conditions.sql
    );
    let (total, resolved, noise): (u32, u32, u32) =
        db.query_row(&sql, params_from_iter(&conditions.values), |row| row.try_into())?;
    Ok(Counts { total, open: total - resolved - noise, resolved, noise })
}

pub(super) type Value = Box<dyn ToSql>;

/// On the item `i`, with a value for each `?`.
pub(super) struct Conditions {
    pub sql: String,
    pub values: Vec<Value>,
}

impl Conditions {
    pub fn none() -> Self {
        Self { sql: "1".into(), values: Vec::new() }
    }

    pub fn and(&mut self, sql: &str, values: impl IntoIterator<Item = Value>) {
        self.sql.extend([" AND ", sql]);
        self.values.extend(values);
    }

    pub fn of(db: &Connection, filter: &Filter, among: Option<&[i64]>) -> Result<Self> {
        let (mut conditions, words) = Self::without_words(db, filter, among)?;
        if let Some(query) = words {
            conditions.words(query, false);
        }
        Ok(conditions)
    }

    /// Common words only check the items that are found another way.
    fn words(&mut self, query: String, are_common: bool) {
        let id = if are_common { "+i.id" } else { "i.id" };
        let sql = format!("{id} IN (SELECT rowid FROM search WHERE search MATCH ?)");
        self.and(&sql, [Box::new(query) as Value]);
    }

    /// The search's words are given apart, as a query on the full-text index.
    pub fn without_words(
        db: &Connection,
        filter: &Filter,
        among: Option<&[i64]>,
    ) -> Result<(Self, Option<String>)> {
        let mut conditions = Self::none();
        conditions.any_of("status", filter.status.clone());
        conditions.any_of("category", filter.category.clone());
        conditions.any_of("priority", filter.priority.clone());
        let mut ids = Vec::new();
        for name in &filter.channel {
            let called = channels::called(db, name)?;
            if called.is_empty() {
                return Err(Error::new(
                    Code::UnknownChannel,
                    format!("The ledger has no channel \"{name}\"."),
                    "`slack-radar status` lists the channels that it has.",
                ));
            }
            ids.extend(called);
        }
        conditions.any_of("channel", ids);
        if let Some(name) = &filter.workspace {
            conditions.sql.push_str(
                " AND i.channel IN
                    (SELECT id FROM channels WHERE workspace_id IN (SELECT value FROM json_each(?)))",
            );
            conditions.values.push(Box::new(Json(workspaces::called(db, name)?)));
        }
        if let Some(among) = among {
            conditions.sql.push_str(" AND i.id IN (SELECT value FROM json_each(?))");
            conditions.values.push(Box::new(Json(among.to_vec())));
        }
        let words = match filter.search.trim() {
            "" => None,
            _ => search::narrow(db, &filter.search, &[], &mut conditions)?,
        };
        Ok((conditions, words))
    }

    fn any_of<T: ToSql + 'static>(&mut self, column: &str, values: Vec<T>) {
        if !values.is_empty() {
            self.sql += &format!(" AND i.{column} IN ({})", vec!["?"; values.len()].join(", "));
            self.values.extend(values.into_iter().map(|value| Box::new(value) as Value));
        }
    }
}

/// The items `i` that meet a condition, newest first.
pub(super) fn select(
    db: &Connection,
    condition: &str,
    params: impl rusqlite::Params,
) -> Result<Vec<Item>> {
    let sql = format!(
        "SELECT i.channel, i.ts, {CHANNEL_NAME}, {WORKSPACE_URL}, i.user,
             coalesce(n.name, nullif(i.user, ''), '{UNKNOWN_AUTHOR}'), m.is_bot OR coalesce(n.is_bot, 0),
             m.text, m.state, i.status, i.category, i.priority, i.summary, i.reason, i.judged_by,
             i.resolved_reason, i.turn, i.handled, i.snoozed_until, i.reopened_at IS NOT NULL,
             i.reply_count, i.last_activity, {SHOWN_CLUSTER}, c.kind, {WORKSPACE_NAME}
         FROM items i JOIN channels c ON c.id = i.channel
         JOIN messages m ON m.item_id = i.id AND m.ts = i.ts LEFT JOIN names n ON n.id = i.user
         WHERE {condition} ORDER BY i.ts DESC, i.channel DESC"
    );
    let mut items = db.rows(&sql, params, |row| {
        let key = ItemKey { channel: row.get(0)?, ts: row.get(1)? };
        let status: Status = row.get(9)?;
        let resolved_reason = row.get::<_, Option<String>>(15)?.filter(|_| status.is_open());
        Ok(Item {
            channel: key.channel.clone(),
            channel_name: row.get(2)?,
            channel_label: row.get::<_, ChannelKind>(23)?.label(row.get_ref(2)?.as_str()?),
            workspace: row.get(24)?,
            ts: key.ts,
            posted_at: key.ts.time(),
            permalink: key.permalink(row.get_ref(3)?.as_str_or_null()?),
            key,
            user: row.get(4)?,
            user_name: row.get(5)?,
            is_bot: row.get(6)?,
            text: row.get(7)?,
            plain_text: String::new(),
            deleted: row.get::<_, Presence>(8)? == Presence::Deleted,
            status,
            category: row.get(10)?,
            priority: row.get(11)?,
            summary: row.get(12)?,
            reason: row.get(13)?,
            judged_by: row.get(14)?,
            possibly_resolved: resolved_reason.is_some(),
            resolved_reason,
            turn: row.get(16)?,
            handled: row.get(17)?,
            snoozed_until: row.get(18)?,
            reopened: row.get(19)?,
            reply_count: row.get(20)?,
            last_activity_at: row.get(21)?,
            cluster: row.get(22)?,
        })
    })?;
    for item in &mut items {
        let names = look_up(db, mrkdwn::references(&item.text).into_iter())?;
        item.plain_text = mrkdwn::plain(&item.text, &names);
    }
    Ok(items)
}
