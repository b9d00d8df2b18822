//! Rows that one act answers share the row of the most pressing.

use std::collections::BTreeMap;

use super::rules::Placed;
use super::{Button, GroupId};
use crate::item::Priority;
use crate::key::ChannelId;
use crate::message::ChannelKind;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Bond {
    /// One person's DMs that wait for the owner.
    Dm(ChannelId),
    /// The p0 reports of one cluster, as in an outage.
    Critical(i64),
}

impl Bond {
    /// A row with more to it than the others, such as a draft, stays by itself.
    fn of(Placed { item, group, row, .. }: &Placed) -> Option<Self> {
        match (group, item.call) {
            _ if row.has_draft || row.hand_off.is_some() || row.fix.is_some() => None,
            (GroupId::Yours, Some(_)) if item.channel_kind == ChannelKind::Dm => {
                Some(Self::Dm(row.channel.clone()))
            }
            (GroupId::Decide, None) if row.priority == Priority::P0 => {
                let is_plain = !matches!(row.action, Button::Open | Button::Done);
                item.cluster.filter(|_| is_plain && item.promise.is_none()).map(Self::Critical)
            }
            _ => None,
        }
    }
}

pub(super) fn join(placed: Vec<Placed>) -> Vec<Placed> {
    let (mut joined, mut leads) = (Vec::<Placed>::with_capacity(placed.len()), BTreeMap::new());
    for next in placed {
        let lead = |bond: Bond| (*leads.entry(bond.clone()).or_insert(joined.len()), bond);
        let Some((at, bond)) = Bond::of(&next).map(lead).filter(|(at, _)| *at < joined.len())
        else {
            joined.push(next);
            continue;
        };
        let Placed { row, item, .. } = &mut joined[at];
        if row.members.is_empty() {
            row.members.push(row.key.clone());
        }
        match next.row.members.is_empty() {
            true => row.members.push(next.row.key),
            false => row.members.extend(next.row.members),
        }
        row.reason = match bond {
            Bond::Dm(_) => format!("{} wrote to you {} times", item.caller, row.members.len()),
            Bond::Critical(_) => format!("Critical, and reported {} times", row.cluster_size),
        };
    }
    joined
}
