//! Turns what is new on the Board into notifications, folding all new rows into one.

use std::collections::HashSet;

use chrono::{Local, TimeDelta, Timelike};

use crate::error::Result;
use crate::ledger::Ledger;
use crate::needs::{Alert, Arrangement};
use crate::phrase::in_workspace;
use crate::session::{Asks, Card};
use crate::settings::{NoticeKind, Settings};
use crate::time::Time;
use crate::view::{Notice, Target};

const LINES_SHOWN: usize = 3;

/// Claims and gives the notices that are due. During quiet hours they wait, and those that still
/// hold afterwards come then. A kind that is switched off is claimed and dropped.
pub fn due(
    ledger: &Ledger,
    board: &Arrangement,
    settings: &Settings,
    now: Time,
) -> Result<Vec<Notice>> {
    if is_quiet(settings, now) {
        return Ok(Vec::new());
    }
    let mut notices = Vec::new();
    for connection in ledger.claim_lost_logins()? {
        notices.push(Notice {
            kind: NoticeKind::Login,
            title: in_workspace(&connection, "Sign in to Slack again"),
            body: "Slack Radar cannot read until you do. It will catch up on what it missed."
                .into(),
            target: Target::Board,
        });
    }
    for (session, body, card, Card { asks, .. }) in ledger.claim_card_notices()? {
        let title = match asks {
            Asks::Permission { .. } => "A session asks for permission",
            Asks::Questions { .. } => "A session has a question",
            Asks::Plan { .. } => "A session has a plan for you",
        };
        let target = Target::Card { session, card };
        notices.push(Notice { kind: NoticeKind::Card, title: title.into(), body, target });
    }
    let mut alerts = ledger.claim_alerts(board.alerts())?;
    alerts.retain(|alert| settings.notify.contains(&alert.kind));
    notices.extend(fold(alerts));
    notices.extend(of_watches(ledger.claim_watch_notices()?));
    if let Some(headline) = ledger.claim_digest_notice()? {
        let title = "Your Slack Radar digest".into();
        notices.push(Notice {
            kind: NoticeKind::Digest,
            title,
            body: headline,
            target: Target::Digest,
        });
    }
    notices.retain(|notice| settings.notify.contains(&notice.kind));
    Ok(notices)
}

/// None outside quiet hours.
pub fn quiet_ends(settings: &Settings, now: Time) -> Option<Time> {
    let minute = now - TimeDelta::seconds(now.utc().second().into());
    let minutes = (1..=25 * 60).map(|ahead| minute + TimeDelta::minutes(ahead));
    minutes.take_while(|_| is_quiet(settings, now)).find(|moment| !is_quiet(settings, *moment))
}

fn is_quiet(settings: &Settings, now: Time) -> bool {
    settings.is_quiet_at(now.utc().with_timezone(&Local).time())
}

/// Each report has its own, and the hits share one.
fn of_watches(all: Vec<Notice>) -> Vec<Notice> {
    let (mut hits, mut notices): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|it| matches!(it.target, Target::Item { .. }));
    let count = hits.len();
    let lines = Vec::from_iter(hits.iter().rev().take(LINES_SHOWN).map(|it| it.title.clone()));
    notices.extend(hits.pop().map(|newest| match count {
        1 => newest,
        _ => Notice {
            title: format!("{count} hits of your watches"),
            body: lines.join("\n"),
            ..newest
        },
    }));
    notices
}

fn fold(mut alerts: Vec<Alert>) -> Option<Notice> {
    let mut items = HashSet::new();
    alerts.retain(|alert| items.insert(alert.row.key.clone()));
    let first = alerts.first()?;
    if alerts.len() == 1 {
        return Some(Notice {
            kind: first.kind,
            title: first.title.clone(),
            body: first.row.summary.clone(),
            target: Target::Item { key: first.row.key.clone() },
        });
    }
    let line = |alert: &Alert| format!("{} {}", alert.row.priority, alert.row.summary);
    let mut lines: Vec<String> = alerts.iter().take(LINES_SHOWN).map(line).collect();
    if alerts.len() > LINES_SHOWN {
        lines.push(format!("and {} more", alerts.len() - LINES_SHOWN));
    }
    Some(Notice {
        kind: first.kind,
        title: format!("{} items need you", alerts.len()),
        body: lines.join("\n"),
        target: Target::Board,
    })
}
