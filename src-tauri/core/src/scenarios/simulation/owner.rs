//! The owner, who wants each reply in Slack once, and presses Send until it seems to be there.

use super::app::App;
use super::faults::Fault;
use super::stage::Doing;
use crate::api::{ActRequest, SendRequest, Sent};
use crate::item::Action;
use crate::key::{ChannelId, ItemKey};
use crate::time::SlackTs;

#[derive(Clone)]
pub struct Wish {
    pub key: ItemKey,
    pub text: String,
    /// The owner has heard or seen that it went out.
    pub is_met: bool,
    pub landed: Option<SlackTs>,
}

impl App {
    fn any_item(&self) -> Option<ItemKey> {
        let keys: Vec<(ChannelId, SlackTs)> =
            self.ledger().inspect(|db| super::checks::rows(db, "SELECT channel, ts FROM items"));
        self.stage().dice.any(keys).map(|(channel, ts)| ItemKey { channel, ts })
    }

    pub fn wish(&self, key: ItemKey) -> usize {
        let wishes = &mut self.stage().wishes;
        let text = format!("Try step{0} then flag{0}", wishes.len());
        wishes.push(Wish { key, text, is_met: false, landed: None });
        wishes.len() - 1
    }

    /// Tries again what failed or has no known outcome, or else answers some item.
    pub async fn owner_sends(&self) {
        let unmet = self.stage().wishes.iter().rposition(|wish| !wish.is_met);
        let again = unmet.filter(|_| self.stage().strikes(Fault::SendRetried));
        if let Some(wish) = again.or_else(|| self.any_item().map(|key| self.wish(key))) {
            self.send(wish).await;
        }
    }

    pub async fn send(&self, wish: usize) {
        let Wish { key, text, .. } = self.stage().wishes[wish].clone();
        let shown = self.ledger().detail(&key).unwrap();
        if shown.replies.iter().any(|reply| reply.text == text) {
            return self.stage().wishes[wish].is_met = true;
        }
        // The window says how far the owner has read; the command line does not.
        let newest = shown.replies.last().map_or(key.ts, |reply| reply.ts);
        let seen_until = self.stage().dice.percent(50).then_some(newest);
        self.stage().tell(format_args!("the owner sends \"{text}\" to {key}"));
        self.stage().under_way.push(Doing::Send { wish, has_posted: false });
        let sent = self.radar.send(SendRequest { key, text: text.clone(), seen_until }).await;

        let mut stage = self.stage();
        stage.under_way.pop();
        stage.weather.limited_at = None;
        let is_sent = sent.as_ref().map(|sent| matches!(sent, Sent::Sent { .. }));
        stage.tell(format_args!("sent: {:?}", is_sent.map_err(|error| &error.message)));
        if is_sent == Ok(true) && stage.wishes[wish].landed.is_none() {
            stage.check(Err(format!("a reply was said to be sent and is not: \"{text}\"")));
        }
        stage.wishes[wish].is_met |= is_sent == Ok(true) || shown.item.deleted;
    }

    pub async fn owner_sorts(&self) {
        let Some(key) = self.any_item() else { return };
        let action = self.stage().dice.pick(&[Action::Done, Action::Resolve, Action::Reopen]);
        self.stage().tell(format_args!("the owner marks {key}: {action:?}"));
        // It fails on a full disk, which is no concern here.
        let _ = self.radar.act(ActRequest { keys: vec![key], action }).await;
    }

    /// While one answer is on its way, something else may run from start to end.
    pub async fn meanwhile(&self) {
        let under_way = self.stage().under_way.clone();
        let strikes = |fault| self.stage().strikes(fault);
        match under_way[..] {
            [Doing::Poll] if strikes(Fault::SendDuringPoll) => self.owner_sends().await,
            [Doing::Send { .. }] if strikes(Fault::PollDuringSend) => drop(self.poll().await),
            [Doing::Send { wish, .. }] if strikes(Fault::SendDuringSend) => self.send(wish).await,
            _ => {}
        }
    }
}
