//! Gathers the evidence of a run's hits, one channel at a time.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow;

use chrono::{Local, NaiveDate, NaiveDateTime, TimeDelta};
use rusqlite::Connection;

use super::Hit;
use super::directory::Directory;
use super::scan::{Scope, scan};
use crate::error::Result;
use crate::key::ChannelId;
use crate::ledger::names::look_up;
use crate::ledger::{Ledger, withheld};
use crate::mrkdwn;
use crate::time::SlackTs;
use crate::watch::{Evidence, Exhibit, Presence, Said, Watch};

impl Ledger {
    /// With `for_a_model`, a withheld channel does not even tell who was present.
    pub fn evidence(&self, watch: &Watch, hits: &[Hit], for_a_model: bool) -> Result<Evidence> {
        let times = || hits.iter().map(|hit| hit.said.ts.time());
        let Some((first, last)) = times().min().zip(times().max()) else {
            return Ok(Evidence::default());
        };
        // Presence needs the whole of those days.
        let margin = TimeDelta::hours(26);
        let scope = Scope::Threads(
            *watch.around.reach(first).start() - margin..*watch.around.reach(last).end() + margin,
        );
        let matchers: HashMap<_, _> =
            hits.iter().map(|hit| ((hit.said.item, hit.said.ts), &hit.matcher)).collect();
        let peopled = watch
            .places
            .iter()
            .filter(|place| !place.people.is_empty())
            .flat_map(|it| &it.channels);
        let channels =
            BTreeSet::from_iter(hits.iter().map(|hit| &hit.said.key.channel).chain(peopled));

        self.read_at_length(|db| {
            let (mut chosen, withheld) = (Vec::new(), withheld::channels(db)?);
            let mut presence = nobody_present(db, watch, hits)?;
            for channel in channels {
                let messages = messages_of(db, channel, &scope)?;
                if !(for_a_model && withheld.contains(channel)) {
                    messages.iter().for_each(|said| note_presence(&mut presence, said));
                }
                let is_hit =
                    |at: &usize| matchers.contains_key(&(messages[*at].item, messages[*at].ts));
                let roles = watch
                    .around
                    .roles(&messages, &Vec::from_iter((0..messages.len()).filter(is_hit)))?;
                chosen.extend(
                    messages.into_iter().zip(roles).filter_map(|(said, role)| Some((said, role?))),
                );
            }
            let directory = Directory::of(db, chosen.iter().map(|(said, _)| said))?;
            let exhibit = |(said, role): (Said, _)| Exhibit {
                role,
                matcher: matchers.get(&(said.item, said.ts)).and_then(|it| (*it).clone()),
                at: local(said.ts),
                channel_label: directory.label(&said.key.channel),
                author: directory.author(&said),
                plain_text: mrkdwn::plain(&said.text, &directory.names),
                link: directory.link(&said),
                is_withheld: directory.withheld.contains(&said.key.channel),
                said,
            };
            let mut exhibits = Vec::from_iter(chosen.into_iter().map(exhibit));
            exhibits.sort_by_cached_key(|it| {
                (it.at.date(), it.channel_label.clone(), it.said.key.clone(), it.said.ts)
            });
            Ok(Evidence { exhibits, presence })
        })
    }
}

fn local(ts: SlackTs) -> NaiveDateTime {
    ts.time().utc().with_timezone(&Local).naive_local()
}

fn messages_of(db: &Connection, channel: &ChannelId, scope: &Scope) -> Result<Vec<Said>> {
    let mut messages = Vec::new();
    scan(db, Some(std::slice::from_ref(channel)), scope, false, |said, _| {
        messages.push(said);
        Ok(ControlFlow::Continue(()))
    })?;
    messages.sort_by_key(|said| said.ts);
    Ok(messages)
}

type Days = BTreeMap<NaiveDate, Vec<Presence>>;

fn nobody_present(db: &Connection, watch: &Watch, hits: &[Hit]) -> Result<Days> {
    let listed = || watch.places.iter().flat_map(|place| &place.people);
    let (names, mut seen) = (look_up(db, listed().map(|it| &*it.id))?, BTreeSet::new());
    let absent = listed().filter(|person| seen.insert(&person.id)).map(|person| Presence {
        // As their messages are signed.
        name: names.get(&person.id).or(person.name.as_ref()).unwrap_or(&person.id).clone(),
        person: person.clone(),
        first_at: None,
        posts: 0,
        replies: 0,
    });
    let absent = Vec::from_iter(absent);
    let days = BTreeSet::from_iter(hits.iter().map(|hit| local(hit.said.ts).date()));
    Ok(days.into_iter().filter(|_| !absent.is_empty()).map(|day| (day, absent.clone())).collect())
}

fn note_presence(days: &mut Days, said: &Said) {
    let at = local(said.ts);
    if let Some(own) =
        days.get_mut(&at.date()).into_iter().flatten().find(|it| it.person.id == said.user)
    {
        own.first_at = Some(own.first_at.map_or(at, |first| first.min(at)));
        *(if said.is_reply() { &mut own.replies } else { &mut own.posts }) += 1;
    }
}
