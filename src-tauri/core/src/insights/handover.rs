//! What the next person on the rotation needs to know, as Markdown.

use chrono::Local;

use crate::error::Result;
use crate::key::ItemKey;
use crate::ledger::Ledger;
use crate::markdown::{linked, literal};
use crate::needs::{Arrangement, GroupId, Row};
use crate::phrase::roughly;
use crate::session::Session;
use crate::time::Time;

const MOST_LINES: usize = 100;

/// `caveat` says why the ledger may lack something.
pub fn handover(
    ledger: &Ledger,
    board: &Arrangement,
    sessions: &[Session],
    caveat: Option<&str>,
    now: Time,
) -> Result<String> {
    let local = |at: Time, form| at.utc().with_timezone(&Local).format(form).to_string();
    let about = |key: &ItemKey, words: &str, place: &str| -> Result<String> {
        Ok(format!(
            "{} ({})",
            linked(&literal(words), ledger.permalink(key)?.as_deref()),
            literal(place)
        ))
    };
    let item = |row: &Row| about(&row.key, &row.summary, &row.channel_label);
    let age = |row: &Row| roughly(row.as_of.unwrap_or(now) - row.since);
    let snoozed = board.group(GroupId::Snoozed, usize::MAX).rows;

    let open = Vec::from_iter(board.rows().map(|(_, row)| row).chain(&snoozed));
    let open = section("Open", &open, |row| {
        let until =
            row.snoozed_until.map(|at| local(at, " until %a %-d %b %R")).unwrap_or_default();
        Ok(format!("**{}** {}: {}{until}", row.priority, item(row)?, literal(&row.reason)))
    })?;
    let mut waiting = Vec::new();
    for (name, row) in board.waiting() {
        waiting.extend((!ledger.is_only_a_bots(&row.key)?).then_some((name, row)));
    }
    let waiting = section("Who waits", &waiting, |(name, row)| {
        let overdue = if row.overdue { ", overdue" } else { "" };
        Ok(format!("**{}** for {}{overdue}: {}", literal(name), age(row), item(row)?))
    })?;
    let promised = section("Promised", &board.promises(), |it| {
        let is_late = if it.due <= it.as_of.unwrap_or(now) { "Was due" } else { "Due" };
        let (due, about) =
            (local(it.due, "%a %-d %b %R"), about(&it.key, &it.summary, &it.channel_label)?);
        Ok(format!("{is_late} {due}, to {}: “{}” in {about}", literal(&it.to), literal(&it.words)))
    })?;

    let mut flying = Vec::new();
    for fix in sessions.iter().flat_map(|session| &session.fixes) {
        let state = linked(&literal(&fix.line), fix.pull_request.as_ref().map(|it| &*it.url));
        flying.push(format!("Fix: {}: {state}", about(&fix.key, &fix.title, &fix.channel_label)?));
    }
    for (_, row) in board.rows() {
        let work = row.work.as_ref().filter(|it| it.state.is_active()).map(|it| &*it.text);
        let ready = row.hand_off.as_ref().map(|_| "Fix ready to dispatch");
        if let Some(state) = work.or(ready).or(row.has_draft.then_some("Reply drafted, not sent")) {
            flying.push(format!("{state}: {}", item(row)?));
        }
    }
    let flying = section("In flight", &flying, |line| Ok(line.clone()))?;

    let title = local(now, "# Handover, %A %-d %B %Y, %R");
    let blocks = [title, caveat.map(literal).unwrap_or_default(), open, waiting, promised, flying];
    Ok(Vec::from_iter(blocks.into_iter().filter(|it| !it.is_empty())).join("\n\n") + "\n")
}

fn section<T>(title: &str, all: &[T], line: impl Fn(&T) -> Result<String>) -> Result<String> {
    let mut lines = all
        .iter()
        .take(MOST_LINES)
        .map(|it| Ok(format!("- {}", line(it)?)))
        .collect::<Result<Vec<_>>>()?;
    match all.len() {
        0 => return Ok(format!("## {title}\n\nNone.")),
        count if count > MOST_LINES => lines.push(format!("- and {} more", count - MOST_LINES)),
        _ => {}
    }
    Ok(format!("## {title} ({})\n\n{}", all.len(), lines.join("\n")))
}
