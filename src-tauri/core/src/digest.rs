//! The digest: rendered from the ledger, with the Lead's headline if there is one, and delivered once.

use std::collections::HashSet;

use chrono::{Local, TimeDelta};

use crate::error::{Code, Error, Result};
use crate::item::{Category, Priority};
use crate::ledger::Ledger;
use crate::mrkdwn::inert;
use crate::needs::{Arrangement, GroupId, Row};
use crate::phrase::{counted, listed};
use crate::redact::redact;
use crate::settings::DigestDestination;
use crate::slack::{PostError, SlackPost};
use crate::time::Time;
use crate::view::{ActivityKind, Digest, DigestEntry};

const MOST_ENTRIES: usize = 10;
/// Slack splits a longer message. Whole entries are left out to stay within it.
const LONGEST: usize = 3900;

/// `caveat` says why the ledger may lack something, so that a failure never reads as a quiet day.
pub fn render(
    ledger: &Ledger,
    board: &Arrangement,
    workspace: Option<&str>,
    caveat: Option<&str>,
    now: Time,
) -> Result<Digest> {
    let title = now.utc().with_timezone(&Local).format("Slack Radar digest, %A %-d %B").to_string();
    // The Lead reads all workspaces, so its words stay out of the digest of one.
    let leads = ledger.lead_digest(now)?.filter(|_| workspace.is_none()).map(|it| it.headline.text);
    // The counts and the caveat always stand, whatever a model makes of the day.
    let sentences = [leads.map(with_full_stop), Some(headline(board)), caveat.map(Into::into)];
    let headline = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let figures = figures(ledger, board, workspace, now)?;
    let entries = entries(ledger, board, MOST_ENTRIES, now)?;

    let mut text = format!("*{title}*\n{}", inert(&headline));
    for line in &figures {
        text += &format!("\n{line}");
    }
    for entry in &entries {
        let summary = inert(&entry.summary);
        let summary = match &entry.permalink {
            Some(link) => format!("<{link}|{summary}>"),
            None => summary,
        };
        let DigestEntry { priority, category, channel_label, .. } = entry;
        let line = format!("\n• [{priority}/{category}] {summary} ({})", inert(channel_label));
        if text.chars().count() + line.chars().count() <= LONGEST {
            text += &line;
        }
    }
    Ok(Digest { title, headline, figures, entries, text })
}

/// One sentence on where things stand.
pub fn headline(board: &Arrangement) -> String {
    let count = |wanted: GroupId, overdue: bool| {
        let rows = board.rows().filter(|(group, _)| *group == wanted);
        rows.filter(|(_, row)| wanted != GroupId::Unanswered || row.overdue == overdue).count()
            as u32
    };
    let (decide, yours) = (count(GroupId::Decide, true), count(GroupId::Yours, true));
    let (overdue, waiting) = (count(GroupId::Unanswered, true), count(GroupId::Unanswered, false));
    let repeats = count(GroupId::Repeats, true);
    let parts = listed([
        (decide, counted(decide, "decision")),
        (yours, format!("{yours} waiting for your word")),
        (overdue, counted(overdue, "overdue answer")),
        (repeats, counted(repeats, "repeated report")),
    ]);
    match (decide + yours + overdue + repeats, waiting) {
        (0, 0) => "No open item waits for you.".into(),
        (0, _) => {
            format!("Nothing is overdue, with {} unanswered so far.", counted(waiting, "item"))
        }
        (1, _) => format!("1 item needs you: {parts}."),
        (total, _) => format!("{total} items need you: {parts}."),
    }
}

fn with_full_stop(words: String) -> String {
    if words.ends_with(char::is_alphanumeric) { words + "." } else { words }
}

/// The most pressing rows: every p0, then the Lead's picks, then the rest, with one for a cluster.
pub fn entries(
    ledger: &Ledger,
    board: &Arrangement,
    most: usize,
    now: Time,
) -> Result<Vec<DigestEntry>> {
    let picks = ledger.lead_digest(now)?.map(|digest| digest.picks).unwrap_or_default();
    let mut rows: Vec<(GroupId, &Row)> = board.rows().collect();
    rows.sort_by_key(|(group, row)| {
        let pick = picks.iter().position(|key| *key == row.key || row.members.contains(key));
        let can_wait = *group == GroupId::Unanswered && !row.overdue;
        (
            row.priority != Priority::P0,
            pick.unwrap_or(usize::MAX),
            can_wait,
            row.priority.min(Priority::P2),
        )
    });
    let (mut entries, mut clusters) = (Vec::new(), HashSet::new());
    for (_, row) in rows {
        if entries.len() == most {
            break;
        }
        let is_repeat = row.cluster_size > 1 && !clusters.insert(ledger.cluster_of(&row.key)?);
        if is_repeat && row.priority != Priority::P0 {
            continue;
        }
        entries.push(DigestEntry {
            key: row.key.clone(),
            priority: row.priority,
            category: row.category,
            summary: row.summary.clone(),
            channel_name: row.channel_name.clone(),
            channel_label: row.channel_label.clone(),
            permalink: ledger.permalink(&row.key)?,
        });
    }
    Ok(entries)
}

fn figures(
    ledger: &Ledger,
    board: &Arrangement,
    workspace: Option<&str>,
    now: Time,
) -> Result<Vec<String>> {
    let by_priority = listed(Priority::ALL.iter().map(|priority| {
        let count = board.rows().filter(|(_, row)| row.priority == *priority).count() as u32;
        (count, format!("{count} {priority}"))
    }));
    let arrivals = ledger.arrivals(workspace, now - TimeDelta::days(1))?;
    let arrived: u32 = arrivals.iter().map(|(_, count)| count).sum();
    let by_category = listed(arrivals.into_iter().map(|(category, count)| {
        let part = match category {
            Category::BugReport => counted(count, "bug report"),
            Category::FeatureRequest => counted(count, "feature request"),
            Category::Question => counted(count, "question"),
            Category::AlreadyAnswered => format!("{count} already answered"),
            Category::Noise => format!("{count} noise"),
        };
        (count, part)
    }));
    let figure = |name: &str, total: usize, parts: &str| match parts {
        "" => format!("{name}: {total}"),
        _ => format!("{name}: {total} ({parts})"),
    };
    let resolved = board.group(GroupId::LooksResolved, 0);
    Ok(vec![
        figure("On the Board", board.rows().count(), &by_priority),
        figure("New in the last 24 hours", arrived as usize, &by_category),
        figure(
            "Looks resolved",
            resolved.total as usize,
            if resolved.has_more { "or more" } else { "" },
        ),
    ])
}

/// Where `post` is none, the digest goes to the dashboard.
pub async fn deliver(
    ledger: &Ledger,
    digest: &Digest,
    post: Option<&dyn SlackPost>,
    now: Time,
) -> Result<DigestDestination, PostError> {
    let destination = match post {
        Some(post) => post.self_dm(&digest.text).await.map(|()| DigestDestination::SelfDm)?,
        None => DigestDestination::Dashboard,
    };
    let headline = redact(&digest.headline);
    let recorded =
        ledger.run(move |ledger| ledger.record_digest(destination, &headline, now)).await;
    recorded.map(|()| destination).map_err(PostError::Unknown)
}

/// Logs a DM that failed, and gives the error to show for it.
pub async fn note_failure(ledger: &Ledger, failure: PostError, now: Time) -> Result<Error> {
    let (code, lead, cause) = match failure {
        PostError::Refused(cause) => (cause.code, "The digest was not sent to your DM.", cause),
        PostError::Unknown(cause) => {
            (Code::SendUnknown, "The digest may not have reached your DM.", cause)
        }
    };
    let error = Error::new(code, format!("{lead} {}", cause.message), cause.hint);
    let text = redact(&error.to_string());
    ledger.run(move |ledger| ledger.log(ActivityKind::Digest, &text, true, now)).await?;
    Ok(error)
}
