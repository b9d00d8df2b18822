//! Which rows are worth a notification.

use super::rules::{Arrangement, Placed};
use super::{GroupId, Row};
use crate::item::{Call, Priority};
use crate::message::ChannelKind;
use crate::settings::NoticeKind;
use crate::time::Time;

#[derive(Debug, Clone)]
pub(crate) struct Alert {
    pub item: i64,
    pub kind: NoticeKind,
    /// Tells this alert from an earlier one of its kind on the same item.
    pub mark: Time,
    pub title: String,
    pub row: Row,
}

impl Arrangement {
    /// Most pressing first. The ledger knows which of them were given before.
    pub fn alerts(&self) -> Vec<Alert> {
        let mut alerts: Vec<Alert> = self.on_board().flat_map(alerts_of).collect();
        alerts.sort_by_key(|alert| (alert.kind, alert.row.priority));
        alerts
    }
}

fn alerts_of(Placed { item, group, row, due }: &Placed) -> Vec<Alert> {
    // An archive is not news.
    let Some(watched_at) = item.watched_at.filter(|_| item.as_of.is_none()) else {
        return Vec::new();
    };
    let channel = &row.channel_label;
    let mut alerts = Vec::new();
    let mut alert = |kind, mark: Time, title: String| {
        // What happened before the first poll is backfill.
        if mark >= watched_at {
            alerts.push(Alert { item: item.id, kind, mark, title, row: row.clone() });
        }
    };
    if item.priority <= Priority::P1 {
        match (item.reopened_at.filter(|_| item.reopened_by.is_some()), item.urgent_at) {
            (Some(at), _) => {
                alert(NoticeKind::Urgent, at, format!("A {} is back in {channel}", item.priority));
            }
            (None, Some(at)) => {
                alert(NoticeKind::Urgent, at, format!("New {} in {channel}", item.priority));
            }
            (None, None) => {}
        }
    }
    if let Some((Call::Mentioned, at)) = item.call {
        let title = match item.channel_kind {
            ChannelKind::Dm => format!("{} wrote to you", item.caller),
            _ => format!("{} mentioned you in {channel}", item.caller),
        };
        alert(NoticeKind::Mention, at, title);
    }
    if let Some((due, since)) = due.zip(item.waiting_since)
        && *group == GroupId::Unanswered
        && row.overdue
        && due >= watched_at
        // Replies that are not read yet may be the answer.
        && !item.thread_behind
    {
        // Marked by the wait, so that another `answer_within_hours` does not repeat it.
        let title = format!("An answer is overdue in {channel}");
        alerts.push(Alert {
            item: item.id,
            kind: NoticeKind::Overdue,
            mark: since,
            title,
            row: row.clone(),
        });
    }
    alerts
}
