//! Which group an item stands in, why, and with which button.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::TimeDelta;

use super::{Button, Candidate, Group, GroupId, Needs, Row, crew, series, shared};
use crate::item::{Call, Handled, Priority, SendState, Status};
use crate::key::ItemKey;
use crate::message::ChannelKind;
use crate::phrase::counted;
use crate::settings::{Deadline, Settings};
use crate::time::Time;

/// The ledger's `is_history` column has the same figure.
pub(crate) const SILENCE: TimeDelta = TimeDelta::days(14);
const GROUPS: [GroupId; 4] =
    [GroupId::Decide, GroupId::Yours, GroupId::Unanswered, GroupId::Repeats];

/// The Board at one moment, in its order.
#[derive(Clone)]
pub(crate) struct Arrangement {
    pub(super) placed: Arc<Vec<Placed>>,
    /// Items that have long been silent were left out.
    pub has_more_silent: bool,
    /// Until then, the passing of time alone changes nothing.
    pub holds_until: Option<Time>,
    pub(super) now: Time,
    /// Also of items that the owner has replied to.
    pub(super) stale_fixes: Vec<ItemKey>,
    /// While Auto is on, the items that are awake and call the owner. Some share a row.
    pub(super) mentions: Vec<Arc<Candidate>>,
    /// Those with an open promise, which may have no row yet.
    pub(super) promised: Vec<Arc<Candidate>>,
}

pub(super) struct Placed {
    pub item: Arc<Candidate>,
    pub group: GroupId,
    pub row: Row,
    pub deadline: Option<Deadline>,
}

pub(crate) fn arrange(candidates: Vec<Candidate>, settings: &Settings, now: Time) -> Arrangement {
    let mut clusters: BTreeMap<i64, Vec<_>> = BTreeMap::new();
    let (mut placed, mut moments) = (Vec::with_capacity(candidates.len()), Vec::new());
    let (mut stale_fixes, mut mentions, mut promised) = (Vec::new(), Vec::new(), Vec::new());
    for item in candidates.into_iter().map(Arc::new) {
        stale_fixes.extend(item.has_stale_fix().then(|| item.key.clone()));
        moments.push(item.promise.as_ref().map(|(_, due)| *due));
        promised.extend((item.promise.is_some() && !is_older(&item, now)).then(|| item.clone()));
        let is_put_away =
            !item.status.is_open() || item.handled.is_some_and(|how| how != Handled::Snoozed);
        if is_put_away && due_promise(&item, now).is_none() && !item.has_card() {
            continue;
        }
        let is_awake = !(is_put_away || is_asleep(&item, now) || is_older(&item, now));
        if settings.is_auto() && item.call.is_some() && is_awake {
            mentions.push(item.clone());
        }
        let deadline = (item.waiting_since)
            .map(|since| settings.deadline(&item.key.channel, &item.channel_name, since));
        let due = deadline.map(|deadline| deadline.due);
        moments.extend([due, deadline.map(|deadline| deadline.near)]);
        moments.extend([item.snoozed_until, Some(last_stirred(&item) + SILENCE)]);
        // What was found for a cluster stands on its row, which then speaks for its members.
        let is_found = item.cluster.is_some() && !item.links().is_empty();
        let place =
            own_place(&item, due, now).filter(|it| !(is_found && it.0 == GroupId::Unanswered));
        // Done on a cluster must not take a p0 or a word to the owner with it.
        let is_apart = item.priority == Priority::P0
            || item.was_critical
            || item.call.is_some()
            || item.raised_by.is_some()
            || item.is_led()
            || item.fix_row().is_some()
            || due_promise(&item, now).is_some()
            || is_asleep(&item, now);
        if let Some(cluster) = item.cluster.filter(|_| !is_apart) {
            clusters.entry(cluster).or_default().push((item.clone(), place.is_none()));
        }
        let place = place.or_else(|| brought_back(&item).filter(|_| item.cluster.is_none()));
        placed.extend(place.map(|place| stand(item, place, deadline, now)));
    }
    placed.extend(clusters.into_values().filter_map(|members| cluster_row(members, now)));

    let mut placed = series::join(placed);

    for placed in &mut placed {
        placed.row.action = match placed.row.action {
            Button::Reply => crew::button(placed, &settings.crew).unwrap_or(Button::Reply),
            Button::Dispatch if placed.item.withheld => Button::Open,
            Button::Dispatch if settings.coder().is_none() => Button::CopyTask,
            other => other,
        };
    }

    placed.sort_by_cached_key(|placed| {
        let (row, since) = (&placed.row, placed.row.since.micros());
        let order = match placed.group {
            GroupId::Unanswered => since,
            GroupId::Snoozed => row.snoozed_until.map_or(i64::MAX, Time::micros),
            _ => -since,
        };
        let priority = GROUPS.contains(&placed.group).then_some(row.priority);
        let pressure = priority.map(|_| (row.stale_replies == 0, Reverse(row.bumps)));
        (placed.group, row.action != Button::Answer, priority, pressure, order, placed.item.id)
    });
    let placed = Arc::new(shared::join(placed));
    let holds_until = moments.into_iter().flatten().filter(|moment| *moment > now).min();
    Arrangement {
        placed,
        has_more_silent: false,
        holds_until,
        now,
        stale_fixes,
        mentions,
        promised,
    }
}

impl Arrangement {
    /// Compares all that [`arrange`] reads of the settings.
    pub fn is_the_same_under(one: &Settings, other: &Settings) -> bool {
        let switches = |it: &Settings| (it.is_auto(), it.coder().is_some(), it.crew.is_on());
        switches(one) == switches(other)
            && one.crew.repositories == other.crew.repositories
            && one.has_the_deadlines_of(other)
    }

    /// For a moment before `holds_until`.
    pub fn at(&self, now: Time) -> Self {
        Self { now, ..self.clone() }
    }

    pub fn needs(&self) -> Needs {
        let groups = GROUPS.map(|id| self.group(id, usize::MAX)).into();
        Needs { count: self.counted().count() as u32, groups }
    }

    pub fn group(&self, id: GroupId, limit: usize) -> Group {
        let rows = self.placed.iter().filter(|placed| placed.group == id);
        let total = rows.clone().count() as u32;
        let rows = rows.take(limit).map(|placed| placed.row.clone()).collect();
        let has_more =
            self.has_more_silent && matches!(id, GroupId::Older | GroupId::LooksResolved);
        Group { id, title: id.title().into(), total, has_more, rows }
    }

    /// The rows of the four groups.
    pub fn rows(&self) -> impl Iterator<Item = (GroupId, &Row)> {
        self.on_board().map(|placed| (placed.group, &placed.row))
    }

    /// The rows that the tray counts.
    pub fn counted(&self) -> impl Iterator<Item = &Row> {
        self.rows().filter(|(id, row)| *id != GroupId::Unanswered || row.overdue).map(|row| row.1)
    }

    pub fn item_ids(&self) -> Vec<i64> {
        self.on_board().map(|placed| placed.item.id).collect()
    }

    pub(super) fn on_board(&self) -> impl Iterator<Item = &Placed> {
        self.placed.iter().filter(|placed| GROUPS.contains(&placed.group))
    }
}

type Place = (GroupId, String);

/// The first group that fits the item by itself.
fn own_place(item: &Candidate, due: Option<Time>, now: Time) -> Option<Place> {
    let overdue = due.is_some_and(|due| due <= item.as_of.unwrap_or(now));
    let (group, reason) = match (item.send_state, item.call, &item.resolved_reason) {
        _ if let Some((reason, Button::Answer)) = item.fix_row() => (GroupId::Decide, reason),
        _ if is_asleep(item, now) && item.snoozed_until.is_none() => {
            (GroupId::Snoozed, "Until the next reply".into())
        }
        _ if is_asleep(item, now) => (GroupId::Snoozed, "Snoozed".into()),
        (Some(SendState::Failed), ..) => (GroupId::Decide, "Your reply was not sent".into()),
        (Some(SendState::Sending | SendState::Unknown), ..) => {
            (GroupId::Decide, "Your reply is not confirmed yet".into())
        }
        _ if item.hand_off().is_some() => (GroupId::Decide, "A fix is ready to hand off".into()),
        _ if let Some((reason, _)) = item.fix_row() => (GroupId::Decide, reason),
        _ if item.draft_is_leads => (GroupId::Decide, "A reply is drafted".into()),
        (.., Some(sign)) if item.priority == Priority::P0 => (GroupId::Decide, sign.clone()),
        _ if item.priority == Priority::P0 => (GroupId::Decide, "Critical and still open".into()),
        _ if item.was_critical => (GroupId::Decide, "Looked critical, and is still open".into()),
        _ if item.priority == Priority::P1 && due.is_some() => {
            let state = bumped(item).map(|bumped| format!("Urgent, and {bumped}"));
            (GroupId::Decide, state.unwrap_or_else(|| "Urgent, and waits for the team".into()))
        }
        _ if let Some((words, _)) = due_promise(item, now) => {
            (GroupId::Yours, format!("You promised: “{words}”"))
        }
        (.., None)
            if !item.links().is_empty()
                && item.cluster.is_none()
                && item.dispatched_at.is_none() =>
        {
            (GroupId::Decide, "Investigated".into())
        }
        (_, Some(_), _) if item.channel_kind == ChannelKind::Dm => {
            (GroupId::Yours, format!("{} wrote to you", item.caller))
        }
        (_, Some((Call::Mentioned, _)), _) => {
            (GroupId::Yours, format!("{} mentioned you", item.caller))
        }
        (_, Some((Call::WroteBack, _)), _) => {
            (GroupId::Yours, format!("{} wrote back", item.caller))
        }
        _ if let Some(watch) = &item.raised_by => (GroupId::Yours, format!("A hit of {watch}")),
        _ if due.is_some() => {
            let state = bumped(item).unwrap_or_else(|| match item.reply_count {
                _ if item.resolved_reason.is_some() => {
                    "May be answered, but not by the team".into()
                }
                0 => "No reply yet".into(),
                _ => "Waits for an answer".into(),
            });
            (GroupId::Unanswered, if overdue { format!("{state}, overdue") } else { state })
        }
        // The owner asked to see it again at this time, however it looks.
        _ if item.snoozed_until.is_some() => (GroupId::Yours, "Back from snooze".into()),
        (.., Some(sign)) => (GroupId::LooksResolved, sign.clone()),
        _ => return None,
    };
    Some((group, reason))
}

fn bumped(item: &Candidate) -> Option<String> {
    match item.bumps {
        0 => None,
        1 => Some(format!("{} asked again", item.user_name)),
        bumps => Some(format!("{} asked again {bumps} times", item.user_name)),
    }
}

pub(super) fn due_promise(item: &Candidate, now: Time) -> Option<&(String, Time)> {
    item.promise.as_ref().filter(|(_, due)| *due <= item.as_of.unwrap_or(now))
}

/// What is back, or has words waiting, needs a row even where no other rule gives it one.
fn brought_back(item: &Candidate) -> Option<Place> {
    let reason = match (&item.reopened_by, item.reopened_at) {
        (Some(name), _) => format!("{name} added something new"),
        (None, Some(_)) => "You brought this back".into(),
        _ if item.has_draft => "You began a reply".into(),
        _ => return None,
    };
    Some((GroupId::Yours, reason))
}

/// One row for a cluster, under the key of a member that has no row of its own.
fn cluster_row(members: Vec<(Arc<Candidate>, bool)>, now: Time) -> Option<Placed> {
    let free =
        members.iter().filter(|(item, free)| *free && item.cluster_size > 1).map(|(item, _)| item);
    let lead =
        free.min_by_key(|item| (is_older(item, now), item.priority, Reverse(item.last_activity)))?;
    let mut channels: Vec<_> = members.iter().map(|(item, _)| &item.key.channel).collect();
    channels.sort();
    channels.dedup();
    let mut reason = format!("Reported {} times", lead.cluster_size);
    if channels.len() > 1 {
        reason += &format!(" in {}", counted(channels.len() as u32, "channel"));
    }
    let group = if lead.links().is_empty() { GroupId::Repeats } else { GroupId::Decide };
    let mut placed = stand(lead.clone(), (group, reason), None, now);
    placed.row.members = members.iter().flat_map(|(item, _)| item.keys()).collect();
    Some(placed)
}

fn stand(
    item: Arc<Candidate>,
    (group, reason): Place,
    deadline: Option<Deadline>,
    now: Time,
) -> Placed {
    let due = deadline.map(|deadline| deadline.due);
    let promised = due_promise(&item, now).map(|(_, due)| *due);
    let group =
        if GROUPS.contains(&group) && is_older(&item, now) { GroupId::Older } else { group };
    let is_owed_a_word = due.or(promised).is_some() || item.is_called_since;
    let mut row = row(&item, reason);
    row.action = match group {
        GroupId::Snoozed | GroupId::Older => Button::Reopen,
        _ if item.has_card() => Button::Answer,
        _ if item.send_state.is_some() => Button::Open,
        _ if let Some((_, button)) = item.fix_row() => button,
        _ if item.resolved_reason.is_some() && !is_owed_a_word => Button::Done,
        _ if item.hand_off().is_some() => Button::Dispatch,
        _ if item.has_draft => Button::Open,
        _ => Button::Reply,
    };
    row.since = match (group, promised.or(item.call.map(|(_, at)| at))) {
        (GroupId::Yours, Some(at)) => at,
        _ => item.waiting_since.unwrap_or(item.last_activity),
    };
    row.due_at = promised.or(due).filter(|_| GROUPS.contains(&group));
    row.overdue =
        GROUPS.contains(&group) && due.is_some_and(|due| due <= item.as_of.unwrap_or(now));
    row.snoozed_until = item.snoozed_until.filter(|_| group == GroupId::Snoozed);
    Placed { item, group, row, deadline }
}

/// The row of an item under Replied or Handled.
pub(crate) fn left_row(item: &Candidate) -> Row {
    let reason = match item.handled {
        Some(Handled::Replied) => "You replied",
        _ if item.status == Status::Resolved => "Resolved",
        Some(Handled::Ignored) => "Ignored",
        None if item.status == Status::Noise => "Marked as noise by the Lead",
        None => "Needs no answer, says the Lead",
        _ => "Done",
    };
    Row {
        since: item.left_at.unwrap_or(item.last_activity),
        as_of: None,
        ..row(item, reason.into())
    }
}

fn row(item: &Candidate, reason: String) -> Row {
    Row {
        key: item.key.clone(),
        reason,
        action: Button::Reopen,
        priority: item.priority,
        category: item.category,
        summary: item.summary.clone(),
        channel: item.key.channel.clone(),
        channel_name: item.channel_name.clone(),
        channel_label: item.channel_kind.label(&item.channel_name),
        workspace: item.workspace.clone(),
        user_name: item.user_name.clone(),
        since: item.last_activity,
        as_of: item.as_of,
        due_at: None,
        overdue: false,
        bumps: item.bumps,
        reopened: item.reopened_at.is_some() && item.raised_by.is_none(),
        has_draft: item.has_draft,
        stale_replies: item.stale_replies,
        links: item.links().to_vec(),
        hand_off: item.hand_off().map(|hand_off| hand_off.title.clone()),
        fix: item.fix.as_ref().map(|followed| followed.fix.clone()),
        work: item.work.clone(),
        withheld: item.withheld,
        cluster_size: item.cluster_size,
        members: if item.leads.is_empty() { Vec::new() } else { item.keys() },
        posts: item.leads.len() as u32 + 1,
        snoozed_until: None,
        permalink: item.reply_link.clone(),
    }
}

fn is_asleep(item: &Candidate, now: Time) -> bool {
    match item.snoozed_until {
        Some(until) => until > now,
        None => item.handled == Some(Handled::Snoozed) && due_promise(item, now).is_none(),
    }
}

fn last_stirred(item: &Candidate) -> Time {
    item.reopened_at
        .max(item.snoozed_until)
        .max(item.promise.as_ref().map(|(_, due)| *due))
        .max(item.findings.as_ref().and_then(|findings| findings.investigated_at))
        .map_or(item.last_activity, |at| at.max(item.last_activity))
}

fn is_older(item: &Candidate, now: Time) -> bool {
    let held = item.priority == Priority::P0 || item.has_draft || item.send_state.is_some();
    let has_fix = item.hand_off().is_some() || item.fix_row().is_some();
    !held && !has_fix && item.as_of.unwrap_or(now) - last_stirred(item) > SILENCE
}
