//! All of one run that is not the app: Slack, its people, the time, and the faults.

use std::collections::BTreeMap;
use std::fmt;

use chrono::TimeDelta;

use super::dice::Dice;
use super::faults::{Counts, Fault};
use super::model::{Form, Model, OWNER, Said, Thread};
use super::owner::Wish;
use super::source::{SourceKind, Weather};
use crate::key::{ChannelId, ItemKey};
use crate::message::{Happened, LiveEvent};
use crate::redact::redact;
use crate::time::{SlackTs, Time};

const START: Time = Time::from_micros(1_760_000_000_000_000);
const PEOPLE: [&str; 3] = ["U0ANA", "U0BEN", OWNER];
const TEXTS: [&str; 5] =
    ["How do I get key", "Upload fails with", "Good morning", "Fixed in build", "Prod is down"];
/// From a minute to over a year.
const JUMPS_SECS: [usize; 5] = [600, 7_200, 200_000, 1_500_000, 40_000_000];

/// What a crash unwinds with.
pub struct Crash;

pub struct Stage {
    pub dice: Dice,
    pub model: Model,
    pub kind: SourceKind,
    pub weather: Weather,
    /// Slack's time, which is the true one.
    pub now: Time,
    /// How far our clock is ahead of it.
    pub lead: TimeDelta,
    pub greatest_lead: TimeDelta,
    pub highest_reading: Time,
    /// Empty once the faults have stopped.
    pub odds: BTreeMap<Fault, usize>,
    pub counts: Counts,
    pub disk_full_until: Time,
    pub wishes: Vec<Wish>,
    /// Posts on their way: when each lands, and its wish.
    pub in_flight: Vec<(Time, usize)>,
    /// Events on their way, each with when it comes. None with no socket.
    pub events: Option<Vec<(Time, LiveEvent)>>,
    /// What the app is in the middle of, outermost first.
    pub under_way: Vec<Doing>,
    /// The first promise that was broken.
    pub breach: Option<String>,
    /// Kept only when asked for.
    pub story: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doing {
    Poll,
    Send { wish: usize, has_posted: bool },
}

impl Stage {
    pub fn new(seed: u64, kind: SourceKind, channels: usize) -> Self {
        let channels = (0..channels).map(|at| (channel(at), BTreeMap::new())).collect();
        Self {
            dice: Dice(seed),
            model: Model { channels },
            kind,
            weather: Weather::default(),
            now: START,
            lead: TimeDelta::zero(),
            greatest_lead: TimeDelta::zero(),
            highest_reading: START,
            odds: BTreeMap::new(),
            counts: Counts::new(),
            disk_full_until: START,
            wishes: Vec::new(),
            in_flight: Vec::new(),
            events: None,
            under_way: Vec::new(),
            breach: None,
            story: None,
        }
    }

    pub fn tell(&mut self, what: fmt::Arguments) {
        if let Some(story) = &mut self.story {
            story.push(format!("{} {}{what}", self.now.ts(), "  ".repeat(self.under_way.len())));
        }
    }

    pub fn check(&mut self, verdict: Result<(), String>) {
        if let (Err(breach), None) = (verdict, &self.breach) {
            self.tell(format_args!("BREACH: {breach}"));
            self.breach = Some(breach);
        }
    }

    pub fn strikes(&mut self, fault: Fault) -> bool {
        // A send has few steps, and they are the ones that matter most.
        let is_sending = matches!(self.under_way.last(), Some(Doing::Send { .. }));
        let is_ours = (Fault::ClockJumpAhead..=Fault::CrashAfterCall).contains(&fault);
        let odds = self.odds.get(&fault).unwrap_or(&0) * if is_sending && is_ours { 4 } else { 1 };
        let strikes = odds > 0 && self.dice.below(1000) < odds;
        if strikes {
            self.count(fault);
        }
        strikes
    }

    pub fn count(&mut self, fault: Fault) {
        *self.counts.entry(fault).or_default() += 1;
        self.tell(format_args!("[{fault:?}]"));
    }

    pub fn may_crash(&mut self, fault: Fault) {
        if self.strikes(fault) {
            std::panic::resume_unwind(Box::new(Crash));
        }
    }

    /// No two moments are the same, as no two of Slack's timestamps are.
    fn tick(&mut self) -> SlackTs {
        self.now = Time::from_micros(self.now.micros() + 1);
        self.now.ts()
    }

    pub fn read_our_clock(&mut self) -> Time {
        let reading = self.tick().time() + self.lead;
        self.highest_reading = self.highest_reading.max(reading);
        reading
    }

    pub fn pass(&mut self, span: TimeDelta) {
        let until = self.now + span;
        self.in_flight.sort();
        while let Some(&(at, wish)) = self.in_flight.first().filter(|(at, _)| *at <= until) {
            self.now = self.now.max(at);
            self.land(wish);
        }
        self.now = self.now.max(until);
    }

    pub fn set_lead(&mut self, lead: TimeDelta) {
        // The product's stated limit: to it, a jump ahead looks like time for a post to land.
        while let Some(&(_, wish)) = self.in_flight.first().filter(|_| lead > self.lead) {
            self.land(wish);
        }
        (self.lead, self.greatest_lead) = (lead, self.greatest_lead.max(lead));
        self.tell(format_args!("our clock is now {} s ahead", lead.num_seconds()));
    }

    pub fn jump(&mut self, ahead: bool) {
        let most = self.dice.pick(&JUMPS_SECS);
        let by = self.dice.seconds(most);
        let corrects = ahead == (self.lead < TimeDelta::zero()) && !self.lead.is_zero();
        self.set_lead(match ahead {
            _ if corrects => TimeDelta::zero(),
            true => self.lead + by,
            false => self.lead - by,
        });
    }

    pub fn may_jump(&mut self) {
        for (fault, ahead) in [(Fault::ClockJumpAhead, true), (Fault::ClockJumpBack, false)] {
            if self.strikes(fault) {
                self.jump(ahead);
            }
        }
    }

    /// Puts the wish's post into its thread, if one is on its way.
    pub fn land(&mut self, wish: usize) {
        let Some(at) = self.in_flight.iter().position(|(_, of)| *of == wish) else { return };
        self.in_flight.remove(at);
        let (ts, Wish { key, text, .. }) = (self.tick(), self.wishes[wish].clone());
        let user = if self.kind.posts_as_owner { OWNER } else { "U0APP" };
        let thread = self.model.thread(&key);
        let said = Said { deleted: thread.is_gone(), ..Said::new(user, &text, Form::Sent) };
        thread.replies.insert(ts, said);
        self.tell(format_args!("\"{text}\" lands in {key}"));
        self.announce(&key, ts, Happened::Posted);
        if self.wishes[wish].landed.replace(ts).is_some() {
            self.check(Err(format!("a reply went out twice: \"{text}\" in {key}")));
        }
    }

    fn say(&mut self, form: Form) -> (SlackTs, Said) {
        let text = format!("{} {}", self.dice.pick(&TEXTS), self.dice.below(1000));
        (self.tick(), Said::new(self.dice.pick(&PEOPLE), &text, form))
    }

    pub fn post(&mut self, channel: &ChannelId, form: Form) -> ItemKey {
        let (ts, top) = self.say(form);
        let thread = Thread { top, replies: BTreeMap::new() };
        self.model.channels.get_mut(channel).unwrap().insert(ts, thread);
        self.tell(format_args!("{form:?} message in {channel}"));
        let key = ItemKey { channel: channel.clone(), ts };
        self.announce(&key, ts, Happened::Posted);
        key
    }

    pub fn reply(&mut self, key: &ItemKey, form: Form) -> SlackTs {
        let (ts, said) = self.say(form);
        self.model.thread(key).replies.insert(ts, said);
        self.tell(format_args!("{form:?} reply in {key}"));
        self.announce(key, ts, Happened::Posted);
        ts
    }

    pub fn edit(&mut self, key: &ItemKey, ts: SlackTs) {
        let at = self.tick();
        let said = self.model.said(key, ts);
        (said.text, said.edited) = (redact(&format!("{} again", &*said.text)), Some(at));
        self.tell(format_args!("{ts} of {key} is edited"));
        self.announce(key, ts, Happened::Edited);
    }

    pub fn delete(&mut self, key: &ItemKey, ts: SlackTs) {
        self.model.said(key, ts).deleted = true;
        self.tell(format_args!("{ts} of {key} is deleted"));
        self.announce(key, ts, Happened::Edited);
    }

    /// One thing that somebody does in Slack.
    pub fn somebody_acts(&mut self) {
        let channel = channel(self.dice.below(self.model.channels.len()));
        if self.strikes(Fault::Burst) {
            for _ in 0..self.kind.page + 1 + self.dice.below(self.kind.page + 2) {
                // Joins fill pages as well as posts do, and cost the run less.
                let form = if self.dice.percent(50) { Form::Join } else { Form::Plain };
                self.post(&channel, form);
            }
            return;
        }
        let is_open = |it: &Thread| !it.is_gone() && it.top.form != Form::Join;
        let open = self.model.threads().filter(|(_, it)| is_open(it)).map(|(key, _)| key);
        let Some(key) = self.dice.any(open).filter(|_| self.dice.percent(70)) else {
            let form = if self.dice.percent(10) { Form::Join } else { Form::Plain };
            return drop(self.post(&channel, form));
        };
        // What the app posted is left alone: once that is changed, nobody can tell that it landed.
        let thread = self.model.thread(&key);
        let all = [(key.ts, &thread.top)].into_iter().chain(thread.live_replies());
        let others = all.filter(|(_, said)| !said.deleted && said.form != Form::Sent);
        let one = self.dice.any(others.map(|(ts, _)| ts));
        match one {
            Some(ts) if self.strikes(Fault::Edit) => self.edit(&key, ts),
            Some(ts) if self.strikes(Fault::Deletion) => self.delete(&key, ts),
            _ if self.strikes(Fault::ThreadVanished) => {
                self.model.thread(&key).replies.values_mut().for_each(|said| said.deleted = true);
                self.delete(&key, key.ts);
            }
            _ => {
                let form = if self.dice.percent(20) { Form::Broadcast } else { Form::Plain };
                self.reply(&key, form);
            }
        }
    }
}

pub fn channel(at: usize) -> ChannelId {
    ChannelId::new(format!("C0SIM000{at}"))
}
