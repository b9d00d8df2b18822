//! The earlier thread that answered what an item asks.

use rusqlite::Connection;

use crate::cluster::{likeness, tells};
use crate::error::Result;
use crate::item::{Category, Item};
use crate::ledger::clusters::{REPORTS, reports};
use crate::ledger::items::select;
use crate::ledger::meanings::{EVER, near_item};
use crate::ledger::sql::{Json, Queries};
use crate::ledger::thread::{Stored, Thread};
use crate::mrkdwn;
use crate::phrase::clipped;
use crate::time::SlackTs;
use crate::view::EarlierAnswer;

/// These two bound the work, however large the ledger is.
const REPORTS_PER_TERM: u32 = 1000;
const THREADS_COMPARED: u32 = 32;
/// By the encoder, for a thread that shares too few words.
const NEAR: f32 = 0.7;
const GIST_CHARACTERS: usize = 280;

/// An earlier thread with replies, to which the asker may be sent.
struct Candidate {
    id: i64,
    /// It is resolved, or looks so.
    is_settled: bool,
    resolved_by: Option<SlackTs>,
    is_in_cluster: bool,
}

pub(super) fn answer(db: &Connection, id: i64, item: &Item) -> Result<Option<EarlierAnswer>> {
    Ok(answers(db, id, item, 1, |_| true)?.pop().map(|(answer, _)| answer))
}

/// The likeliest first, each with its whole markup.
pub(in crate::ledger) fn answers(
    db: &Connection,
    id: i64,
    item: &Item,
    most: usize,
    is_fit: impl Fn(&Item) -> bool,
) -> Result<Vec<(EarlierAnswer, String)>> {
    let mut answers = Vec::new();
    if item.category == Category::Noise {
        return Ok(answers);
    }
    let terms = reports::terms_of(db, id)?;
    let mut alike = Vec::new();
    let mut near = near_item(db, id, |at| EVER.start..at, NEAR)?;
    near.truncate(THREADS_COMPARED as usize / 2);
    let mut among: Vec<i64> = near.iter().map(|(other, _)| *other).collect();
    among.extend(candidates(db, item, &terms)?);
    for candidate in citable(db, id, item, &among)? {
        let theirs = reports::terms_of(db, candidate.id)?;
        // Noise has no terms.
        let by_meaning = near.iter().find(|it| it.0 == candidate.id && !theirs.is_empty());
        let score = likeness(&terms, &theirs).or(by_meaning.map(|(_, nearness)| nearness - NEAR));
        // The owner or an agent may have joined two that share no words.
        alike.extend(score.or(candidate.is_in_cluster.then_some(0.0)).map(|it| (it, candidate)));
    }
    alike.sort_by(|a, b| b.1.is_settled.cmp(&a.1.is_settled).then(b.0.total_cmp(&a.0)));
    for (_, candidate) in alike {
        let thread = Thread::load(db, candidate.id)?;
        let Some(reply) = answering(&thread, &candidate) else { continue };
        let Some(asked) = select(db, "i.id = ?", [candidate.id])?.pop().filter(&is_fit) else {
            continue;
        };
        let words = mrkdwn::plain(&reply.text, &thread.names);
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        let answer = EarlierAnswer {
            answered_by: thread.author(reply).into(),
            answered_at: reply.ts.time(),
            gist: clipped(&words, GIST_CHARACTERS),
            is_settled: candidate.is_settled,
            key: asked.key,
            channel_label: asked.channel_label,
            summary: asked.summary,
            permalink: asked.permalink,
        };
        answers.push((answer, reply.text.clone()));
        if answers.len() == most {
            break;
        }
    }
    Ok(answers)
}

/// Reports that may be about the same thing, the likeliest first.
fn candidates(db: &Connection, item: &Item, terms: &[String]) -> Result<Vec<i64>> {
    let mut ids = db.column(&format!("{REPORTS} LIMIT ?2"), (item.cluster, REPORTS_PER_TERM))?;
    ids.extend(reports::sharing(db, terms, reports::EVER.start..item.posted_at, REPORTS_PER_TERM)?);
    Ok(ids)
}

/// Those that are older, wait for no answer themselves, and are no more private than the item.
/// Two that the owner has put in different clusters are not about the same thing.
fn citable(db: &Connection, id: i64, item: &Item, among: &[i64]) -> Result<Vec<Candidate>> {
    db.rows(
        "SELECT i.id, i.status = 'resolved' OR coalesce(i.resolved_by > i.ts, 0), i.resolved_by,
             coalesce(i.cluster, i.id) IS ?3
         FROM items own JOIN channels home ON home.id = own.channel
         CROSS JOIN json_each(?2) k CROSS JOIN items i ON i.id = k.value
         JOIN channels c ON c.id = i.channel
         WHERE own.id = ?1 AND i.ts < own.ts AND i.reply_count > 0 AND i.id IS NOT own.follows
             AND (i.status = 'resolved' OR i.waiting_since IS NULL)
             AND (c.id = home.id OR c.kind = 'public' AND c.workspace_id = home.workspace_id)
             AND (coalesce(i.cluster, i.id) IS ?3
                 OR NOT (own.cluster_is_owners AND i.cluster_is_owners))
         GROUP BY i.id ORDER BY min(k.key) LIMIT ?4",
        (id, Json(among), item.cluster, THREADS_COMPARED),
        |row| {
            let (id, is_settled, resolved_by, is_in_cluster) = row.try_into()?;
            Ok(Candidate { id, is_settled, resolved_by, is_in_cluster })
        },
    )
}

/// The last reply that tells something, up to the one that settled the thread. The asker's own
/// counts where they found the answer themselves.
fn answering<'a>(thread: &'a Thread, candidate: &Candidate) -> Option<&'a Stored> {
    let end = candidate.resolved_by.filter(|ts| *ts > thread.top.ts);
    let replies = thread.replies.iter().filter(|reply| end.is_none_or(|end| reply.ts <= end));
    let persons = replies.filter(|reply| !reply.is_bot || reply.by_owner);
    let is_telling = |reply: &Stored| tells(&mrkdwn::plain(&reply.text, &thread.names));
    let is_anothers = |reply: &Stored| reply.user != thread.top.user;
    let is_last = |reply: &Stored| Some(reply.ts) == end;
    (persons.clone().rfind(|reply| is_anothers(reply) && is_telling(reply)))
        .or_else(|| persons.clone().find(|it| is_last(it) && (is_anothers(it) || is_telling(it))))
}
