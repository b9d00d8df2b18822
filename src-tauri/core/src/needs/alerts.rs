//! Which rows are worth a notification.

use super::rules::{Arrangement, Placed, due_promise};
use super::{GroupId, Row};
use crate::item::{Call, Priority};
use crate::message::ChannelKind;
use crate::phrase::roughly;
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
        let mut alerts: Vec<Alert> =
            self.on_board().flat_map(|placed| alerts_of(placed, self.now)).collect();
        alerts.sort_by_key(|alert| (alert.kind, alert.row.priority));
        alerts
    }
}

fn alerts_of(Placed { item, group, row, deadline }: &Placed, now: Time) -> Vec<Alert> {
    // An archive is not news.
    let Some(watched_at) = item.watched_at.filter(|_| item.as_of.is_none()) else {
        return Vec::new();
    };
    let channel = &row.channel_label;
    let mut alerts = Vec::new();
    // The lead of a series may change as its posts come in. That is no reason for a second notice.
    let new = |kind, mark, title| Alert { item: item.series, kind, mark, title, row: row.clone() };
    let mut alert = |kind, mark: Time, title: String| {
        // What happened before the first poll is backfill.
        if mark >= watched_at {
            alerts.push(new(kind, mark, title));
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
    if let Some((words, due)) = due_promise(item, now) {
        alert(NoticeKind::Promise, *due, format!("You promised in {channel}: “{words}”"));
    }
    if let Some((deadline, since)) = deadline.zip(item.waiting_since)
        && deadline.due >= watched_at
        // Replies that are not read yet may be the answer.
        && !item.thread_behind
    {
        // Marked by the wait, so that another `answer_within_hours` does not repeat them.
        if row.overdue && *group == GroupId::Unanswered {
            alerts.push(new(
                NoticeKind::Overdue,
                since,
                format!("An answer is overdue in {channel}"),
            ));
        } else if !row.overdue && deadline.near <= now && deadline.near >= watched_at {
            let title = format!("An answer is due in {} in {channel}", roughly(deadline.due - now));
            alerts.push(new(NoticeKind::Deadline, since, title));
        }
    }
    alerts
}
