//! A search in the order of meaning, with the items that say the same in other words.

use std::collections::HashMap;

use rusqlite::{Connection, params_from_iter};

use crate::error::Result;
use crate::key::ItemKey;
use crate::ledger::items::{Conditions, select};
use crate::ledger::sql::{Json, Queries};
use crate::ledger::thread::find;
use crate::ledger::{Ledger, meanings};
use crate::meaning::Meaning;
use crate::view::{Counts, Filter, ItemsPage};

/// An item without the words is shown if it is this near, and among so many of the nearest.
const NEAR: f32 = 0.28;
const WITHOUT_THE_WORDS: usize = 20;

impl Ledger {
    /// As [`Ledger::items`]: first those with the words, then the others, each the nearest first.
    pub fn items_by_meaning(
        &self,
        (filter, among): (&Filter, Option<&[i64]>),
        meaning: &Meaning,
        after: Option<&ItemKey>,
        limit: u32,
    ) -> Result<ItemsPage> {
        self.read(|db| {
            let ranked = ranked(db, filter, among, meaning)?;
            let start = match after.map(|key| find(db, key)).transpose()? {
                Some(last) => ranked.iter().position(|id| Some(*id) == last).map(|at| at + 1),
                None => Some(0),
            };
            let rest = &ranked[start.unwrap_or(ranked.len())..];
            let mut items = Vec::new();
            for id in rest.iter().take(limit as usize) {
                items.extend(select(db, "i.id = ?", [id])?);
            }
            let next = items.last().filter(|_| rest.len() > items.len()).map(|it| it.key.clone());
            Ok(ItemsPage { items, next })
        })
    }

    pub fn counts_by_meaning(
        &self,
        (filter, among): (&Filter, Option<&[i64]>),
        meaning: &Meaning,
    ) -> Result<Counts> {
        let ranked = self.read(|db| ranked(db, filter, among, meaning))?;
        self.counts(&Filter::default(), Some(&ranked))
    }
}

fn ranked(
    db: &Connection,
    filter: &Filter,
    among: Option<&[i64]>,
    meaning: &Meaning,
) -> Result<Vec<i64>> {
    let passing = |conditions: Conditions| {
        let sql = format!("SELECT id FROM items i WHERE {} ORDER BY ts DESC", conditions.sql);
        db.column::<i64>(&sql, params_from_iter(&conditions.values))
    };
    let near = meanings::near(db, meaning, meanings::EVER, f32::MIN)?;
    let ranks: HashMap<i64, usize> = near.iter().map(|(id, _)| *id).zip(0..).collect();
    let rank = |id: &i64| ranks.get(id).copied().unwrap_or(usize::MAX);

    let mut with_words = passing(Conditions::of(db, filter, among)?)?;
    with_words.sort_by_key(rank);

    let (mut others, _) = Conditions::without_words(db, filter, among)?;
    let is_other = |id: &i64| with_words.binary_search_by_key(&rank(id), rank).is_err();
    let nearest = near.iter().take_while(|(_, nearness)| *nearness >= NEAR).map(|(id, _)| *id);
    let nearest: Vec<i64> = nearest.filter(is_other).collect();
    others.and("i.id IN (SELECT value FROM json_each(?))", [Box::new(Json(nearest)) as _]);
    let mut others = passing(others)?;
    others.sort_by_key(rank);
    with_words.extend(others.into_iter().take(WITHOUT_THE_WORDS));
    Ok(with_words)
}
