//! The reports around the moment that an import has reached, in memory. An import would spend most
//! of its time in asking the ledger for them, term by term.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use chrono::TimeDelta;
use rusqlite::Connection;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{REPORTS_PER_TERM, WINDOW};
use crate::cluster::{LEAST_SHARED, tickets, weight};
use crate::error::Result;
use crate::ledger::sql::Json;
use crate::time::{SlackTs, Time};

/// Below the cosine that joins two reports, since one that is near may lead to its cluster's first.
const NEAR: f32 = 0.5;
const NEAR_ON_A_TICKET: f32 = 0.2;
/// The ledger is read so much further ahead than is needed.
const STRIDE: TimeDelta = TimeDelta::days(1);

/// It only names reports to compare, so terms go by their hashes.
#[derive(Default)]
pub struct Recent {
    /// It has the newest reports of each term in here.
    span: Option<Range<Time>>,
    by_term: FxHashMap<u32, VecDeque<Rc<Report>>>,
}

struct Report {
    id: i64,
    at: Time,
    /// A bit for each term. Two terms may have the same, which only makes a report seem nearer.
    terms: [u64; 16],
    weight: f32,
}

impl Report {
    fn bit(term: u32) -> (usize, u32) {
        ((term / 64 % 16) as usize, term % 64)
    }

    /// 1 or 0: a branch here would cost more than all the rest.
    fn has(&self, term: u32) -> f32 {
        let (word, bit) = Self::bit(term);
        f32::from((self.terms[word] >> bit & 1) as u8)
    }
}

impl Recent {
    /// Reports in `span` that are near, those that share most first. None where the span reaches
    /// back before what is kept.
    pub(super) fn near(
        &mut self,
        db: &Connection,
        terms: &[String],
        span: Range<Time>,
    ) -> Result<Option<Vec<i64>>> {
        if !self.cover(db, &span)? {
            return Ok(None);
        }
        let own = weighed(terms);
        let whole: f32 = own.iter().map(|(_, weight)| weight).sum();
        let least_cosine = if tickets(terms).next().is_some() { NEAR_ON_A_TICKET } else { NEAR };
        let mut near = Vec::new();
        for report in own.iter().filter_map(|(term, _)| self.by_term.get(term)).flatten() {
            let shared: f32 = own.iter().map(|(term, weight)| report.has(*term) * weight).sum();
            if shared >= LEAST_SHARED.max(least_cosine * (whole * report.weight).sqrt())
                && span.contains(&report.at)
            {
                near.push((shared, report.id));
            }
        }
        near.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        near.dedup();
        Ok(Some(near.into_iter().map(|(_, id)| id).collect()))
    }

    pub(super) fn add(&mut self, id: i64, ts: SlackTs, terms: &[String]) {
        if !self.span.as_ref().is_some_and(|span| span.contains(&ts.time())) {
            return;
        }
        let (terms, mut report) =
            (weighed(terms), Report { id, at: ts.time(), terms: [0; 16], weight: 0.0 });
        for (term, weight) in &terms {
            let (word, bit) = Report::bit(*term);
            report.terms[word] |= 1 << bit;
            report.weight += weight;
        }
        let report = Rc::new(report);
        for (term, _) in &terms {
            let reports = self.by_term.entry(*term).or_default();
            if reports.len() == REPORTS_PER_TERM as usize {
                reports.pop_front();
            }
            reports.push_back(report.clone());
        }
    }

    /// It only moves on in time.
    fn cover(&mut self, db: &Connection, wanted: &Range<Time>) -> Result<bool> {
        let span = self.span.clone().unwrap_or(wanted.start..wanted.start);
        if wanted.start < span.start || wanted.end <= span.end {
            return Ok(wanted.start >= span.start);
        }
        let mut start = span.start;
        // What is a little older stays, since a part's first posts may be older than the last one's.
        if wanted.start > span.end || wanted.start - start > WINDOW / 2 {
            start = if wanted.start > span.end { wanted.start } else { wanted.start - STRIDE };
            self.by_term.retain(|_, reports| {
                reports.retain(|report| report.at >= start);
                !reports.is_empty()
            });
        }
        let (from, end) = (span.end.max(start), wanted.end + STRIDE);
        self.span = Some(start..end);
        let mut query = db.prepare_cached(
            "SELECT i.id, i.ts, r.terms FROM items i CROSS JOIN reports r ON r.item_id = i.id
             WHERE i.ts >= ? AND i.ts < ? ORDER BY i.ts",
        )?;
        for report in query.query_map((from, end), |row| row.try_into())? {
            let (id, ts, Json::<Vec<String>>(terms)) = report?;
            self.add(id, ts, &terms);
        }
        Ok(true)
    }
}

fn weighed(terms: &[String]) -> Vec<(u32, f32)> {
    let weighed = terms.iter().map(|term| (FxBuildHasher.hash_one(term) as u32, weight(term)));
    weighed.filter(|(_, weight)| *weight > 0.0).collect()
}
