//! Faults that seeds brought to light, each as the shortest story that shows it.

use chrono::TimeDelta;

use super::app::Rig;
use super::faults::Fault;
use super::model::Form;
use super::source::SourceKind;
use super::stage::{Stage, channel};
use crate::api::{Coverage, DraftRequest, SendRequest};
use crate::item::SendState;
use crate::key::ItemKey;
use crate::ledger::ThreadRead;
use crate::view::Sent;

const YEAR: TimeDelta = TimeDelta::days(365);
const DAY: TimeDelta = TimeDelta::days(1);
const THROTTLED: SourceKind = SourceKind { throttled: true, ..SourceKind::TOKEN };

/// One channel, and no fault but those that the test brings about.
fn quiet(kind: SourceKind, settings: &[(&'static str, &str)]) -> Rig {
    let rig = Rig::new("");
    let settings = settings.iter().map(|(key, value)| (*key, (*value).into()));
    rig.start(Stage::new(0, kind, 1), settings.collect());
    rig
}

impl Rig {
    fn poll(&self) {
        self.app.stage().pass(TimeDelta::seconds(62));
        self.step(self.app.poll());
    }

    fn post(&self) -> ItemKey {
        self.app.stage().post(&channel(0), Form::Plain)
    }

    /// A thread with one reply, which a poll has read.
    fn thread(&self) -> ItemKey {
        let key = self.post();
        self.app.stage().reply(&key, Form::Plain);
        self.poll();
        key
    }

    fn draft(&self, key: ItemKey) {
        let draft = DraftRequest { key, text: "I will look".into() };
        self.step(self.app.radar.save_draft(draft)).unwrap().unwrap();
    }

    fn edit_reply(&self, key: &ItemKey) {
        let mut stage = self.app.stage();
        let reply = *stage.model.thread(key).replies.keys().next().unwrap();
        stage.edit(key, reply);
    }

    fn coverage(&self) -> Coverage {
        let now = self.app.stage().now;
        self.app.ledger().coverage(&[channel(0)], now).unwrap().remove(0)
    }

    fn ends_well(&self) {
        self.calm(None, TimeDelta::zero());
        let breach = self.app.stage().breach.take();
        assert_eq!(breach, None);
    }
}

#[test]
fn a_clock_that_is_ahead_at_the_first_poll_covers_nothing_yet_to_come() {
    let rig = quiet(SourceKind::TOKEN, &[]);
    rig.app.stage().set_lead(YEAR);
    rig.poll();
    rig.app.stage().set_lead(TimeDelta::zero());
    rig.poll();
    let covered_until = rig.app.ledger().unread(&channel(0)).unwrap().after;
    assert!(covered_until < rig.post().ts);
    rig.ends_well();
}

#[test]
fn a_start_that_moves_back_is_not_complete_before_it_is_read() {
    let rig = quiet(SourceKind::TOKEN, &[]);
    rig.post();
    rig.app.stage().set_lead(DAY * 3);
    rig.poll();
    rig.app.stage().set_lead(TimeDelta::zero());
    rig.app.stage().odds.insert(Fault::RateLimit, 1000);
    rig.poll();
    assert_eq!(rig.coverage().complete_until, None);
    rig.ends_well();
}

#[test]
fn a_clock_that_is_set_back_a_year_brings_in_no_year_of_messages() {
    let rig = quiet(SourceKind::TOKEN, &[]);
    rig.post();
    rig.app.stage().pass(DAY * 100);
    rig.thread();
    rig.app.stage().set_lead(-YEAR);
    rig.poll();
    assert_eq!(rig.coverage().items, 1);
}

#[test]
fn what_was_stored_while_the_clock_was_ahead_can_be_found_deleted() {
    let rig = quiet(SourceKind::TOKEN, &[]);
    rig.poll();
    rig.app.stage().set_lead(YEAR);
    let key = rig.post();
    rig.poll();
    rig.app.stage().set_lead(TimeDelta::zero());
    rig.app.stage().delete(&key, key.ts);
    rig.poll();
    assert!(rig.app.ledger().detail(&key).unwrap().item.deleted);
}

#[test]
fn a_thread_that_was_read_while_the_clock_was_ahead_keeps_its_turn() {
    let rig = quiet(SourceKind::TOKEN, &[("recheck_max_per_cycle", "1")]);
    let keys = [rig.thread(), rig.thread()];
    rig.app.stage().set_lead(YEAR);
    rig.poll();
    keys.iter().for_each(|key| rig.edit_reply(key));
    rig.ends_well();
}

#[test]
fn a_clock_that_is_set_back_does_not_give_up_on_a_post_that_is_on_its_way() {
    let rig = quiet(SourceKind::TOKEN, &[]);
    let wish = rig.app.wish(rig.thread());
    rig.app.stage().odds.insert(Fault::PostLost, 1000);
    rig.step(rig.app.send(wish));
    let mut stage = rig.app.stage();
    stage.odds.clear();
    stage.in_flight = vec![(stage.now + TimeDelta::minutes(1), wish)];
    stage.set_lead(-DAY);
    drop(stage);
    rig.step(rig.app.send(wish));
    rig.ends_well();
}

#[test]
fn a_read_that_began_before_a_send_does_not_give_up_on_it() {
    let rig = quiet(SourceKind::TOKEN, &[]);
    let (key, ledger) = (rig.thread(), rig.app.ledger());
    let messages = rig.app.stage().model.replies(&key, true).unwrap();
    let (started_at, after_send) = (rig.app.stage().now, ledger.newest_send().unwrap());
    let read = ThreadRead { key: key.clone(), messages, started_at, after_send };
    // While the read is under way the clock goes back, a send begins, and the clock is put right.
    rig.app.stage().set_lead(-DAY);
    rig.app.stage().odds.insert(Fault::PostLost, 1000);
    rig.step(rig.app.send(rig.app.wish(key.clone())));
    ledger.ingest_thread(&read, started_at + TimeDelta::minutes(1)).unwrap();
    assert_eq!(ledger.detail(&key).unwrap().last_send.unwrap().state, SendState::Unknown);
}

#[test]
fn a_reply_that_was_sent_gets_its_author_from_slacks_copy() {
    let rig = quiet(SourceKind::TOKEN, &[]);
    let key = rig.thread();
    rig.step(rig.app.send(rig.app.wish(key.clone())));
    assert_eq!(rig.app.ledger().detail(&key).unwrap().replies[1].user, super::model::OWNER);
}

#[test]
fn a_draft_does_not_take_every_call_of_a_throttled_app() {
    let rig = quiet(THROTTLED, &[]);
    rig.draft(rig.thread());
    rig.thread();
    rig.poll();
    assert_eq!(rig.coverage().threads_behind, 0);
}

#[test]
fn drafts_do_not_take_all_of_the_rotation() {
    let rig = quiet(SourceKind::TOKEN, &[("recheck_max_per_cycle", "2")]);
    let keys = [rig.thread(), rig.thread(), rig.thread()];
    rig.draft(keys[0].clone());
    rig.draft(keys[1].clone());
    rig.edit_reply(&keys[2]);
    rig.ends_well();
}

#[test]
fn a_throttled_source_that_ignores_latest_still_fills_a_gap() {
    let rig = quiet(SourceKind { honours_latest: false, ..THROTTLED }, &[]);
    for _ in 0..40 {
        rig.post();
    }
    (0..8).for_each(|_| rig.poll());
    let coverage = rig.coverage();
    assert_eq!((coverage.items, coverage.gaps), (40, Vec::new()));
}

#[test]
fn a_clock_that_is_set_back_as_a_poll_begins_claims_no_more_than_was_asked_for() {
    let rig = quiet(SourceKind::TOKEN, &[]);
    rig.post();
    rig.app.stage().odds.insert(Fault::ClockJumpBack, 1000);
    rig.poll();
    assert!(rig.app.stage().lead < -DAY * 2, "the dice no longer set the clock back far enough");
    rig.ends_well();
}

#[test]
fn a_reply_whose_event_was_lost_stops_a_send_though_a_later_one_was_seen() {
    let rig = quiet(SourceKind::TOKEN, &[]);
    let key = rig.thread();
    let lost = rig.app.stage().reply(&key, Form::Plain);
    rig.app.stage().events = Some(Vec::new());
    let heard = rig.app.stage().reply(&key, Form::Plain);
    let now = rig.app.stage().now;
    rig.step(rig.app.hear_events(now));

    let request = SendRequest { key, text: "I will look".into(), seen_until: Some(heard) };
    let sent = rig.step(rig.app.radar.send(request)).unwrap().unwrap();
    let Sent::UnseenReplies { replies } = sent else { panic!("{sent:?}") };
    assert_eq!(Vec::from_iter(replies.iter().map(|reply| reply.ts)), [lost]);
}
