//! Live events, which come late, twice or never.

use chrono::TimeDelta;

use super::app::App;
use super::faults::Fault;
use super::stage::Stage;
use crate::key::ItemKey;
use crate::message::{Happened, LiveEvent, Message};
use crate::time::{SlackTs, Time};

impl Stage {
    /// Tells of a message as it is now, if this seed has a socket.
    pub fn announce(&mut self, key: &ItemKey, ts: SlackTs, what: fn(Message) -> Happened) {
        if self.events.is_none() || self.strikes(Fault::EventLost) {
            return;
        }
        let thread = self.model.thread(key);
        let is_kept = ts == key.ts && !thread.is_gone();
        let said = self.model.said(key, ts);
        let what = match said.deleted && !is_kept {
            true => Happened::Deleted(ts),
            false => what(said.message(ts, Some(key.ts).filter(|top| *top != ts))),
        };
        for _ in 0..1 + usize::from(self.strikes(Fault::EventTwice)) {
            let most = self.dice.pick(&[60, 3_000, 300_000]);
            let delay = if self.strikes(Fault::EventLate) {
                self.dice.seconds(most)
            } else {
                TimeDelta::zero()
            };
            let event =
                (self.now + delay, LiveEvent { channel: key.channel.clone(), what: what.clone() });
            self.events.get_or_insert_default().push(event);
        }
    }
}

impl App {
    /// Hands over those that have come by then. A crash or a full disk loses them.
    pub async fn hear_events(&self, by: Time) {
        let mut due = Vec::from_iter(
            self.stage().events.iter_mut().flat_map(|all| all.extract_if(.., |it| it.0 <= by)),
        );
        due.sort_by_key(|(at, _)| *at);
        due.iter().for_each(|(_, event)| self.stage().tell(format_args!("event: {event:?}")));
        drop(
            self.radar
                .engine()
                .take_events("default", due.into_iter().map(|it| it.1).collect())
                .await,
        );
    }
}
