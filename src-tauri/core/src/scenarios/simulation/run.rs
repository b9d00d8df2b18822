//! One seed: a past, a storm of faults, and then a calm in which the ledger must catch up.

use chrono::TimeDelta;

use super::app::Rig;
use super::checks;
use super::dice::Dice;
use super::faults::{self, Counts, Fault};
use super::source::{Paging, SourceKind};
use super::stage::Stage;
use crate::time::Time;

const STEPS: usize = 36;
/// Enough for an app that reads one thread a poll.
const MOST_CALM_POLLS: usize = 300;

pub struct Ending {
    pub counts: Counts,
    pub breach: Option<String>,
    pub story: Vec<String>,
}

impl Rig {
    pub fn run(&self, seed: u64, is_told: bool) -> Ending {
        let mut dice = Dice(seed);
        let (kind, channels) = (SourceKind::chosen(&mut dice), 1 + dice.below(3));
        let (odds, backfill) = (faults::chosen(&mut dice), dice.pick(&[0, 1, 24, 24, 240]));
        let settings = vec![
            ("backfill_hours", backfill.to_string()),
            ("recheck_days", dice.pick(&[1, 7]).to_string()),
            ("recheck_max_per_cycle", dice.pick(&[2, 5, 20]).to_string()),
        ];
        let mut stage = Stage { dice, odds, ..Stage::new(seed, kind, channels) };
        stage.events = (seed % 2 == 1).then(Vec::new);
        stage.story = is_told.then(Vec::new);
        stage.tell(format_args!("{kind:?}, {settings:?}"));
        for _ in 0..stage.dice.below(8) {
            stage.somebody_acts();
            let most = stage.dice.pick(&[3_000, 300_000]);
            let pause = stage.dice.seconds(most);
            stage.pass(pause);
        }
        if stage.strikes(Fault::ClockWrongAtFirstPoll) {
            let ahead = stage.dice.percent(60);
            stage.jump(ahead);
        }
        self.start(stage, settings);
        let earliest_poll = self.storm();
        self.calm(earliest_poll, TimeDelta::hours(backfill));
        let mut stage = self.app.stage();
        let story = stage.story.take().unwrap_or_default();
        Ending { counts: stage.counts.clone(), breach: stage.breach.take(), story }
    }

    /// Gives the first moment that a channel was read: by our clock, where that was ahead.
    fn storm(&self) -> Option<Time> {
        let (app, mut earliest) = (&self.app, None);
        for step in 0..STEPS {
            let now = app.stage().now;
            self.step(app.hear_events(now));
            let mut stage = app.stage();
            if stage.breach.is_some() {
                break;
            }
            let most = match stage.strikes(Fault::LongSleep) {
                true => stage.dice.pick(&[30_000, 800_000, 4_000_000]),
                false => stage.dice.pick(&[5, 60, 300]),
            };
            let pause = stage.dice.seconds(most);
            stage.pass(pause);
            stage.may_jump();
            match if step == 0 { 0 } else { stage.dice.below(100) } {
                0..33 => {
                    let highest =
                        std::mem::replace(&mut stage.highest_reading, Time::from_micros(0));
                    drop(stage);
                    let report = self.step(app.poll()).flatten();
                    let mut stage = app.stage();
                    if report.is_some_and(|report| report.channels_read > 0) {
                        earliest = earliest
                            .into_iter()
                            .chain([stage.highest_reading.max(stage.now)])
                            .min();
                    }
                    stage.highest_reading = stage.highest_reading.max(highest);
                }
                33..55 => {
                    drop(stage);
                    self.step(app.owner_sends());
                }
                55..60 => {
                    drop(stage);
                    self.step(app.owner_sorts());
                }
                _ => (0..=stage.dice.below(2)).for_each(|_| stage.somebody_acts()),
            }
        }
        earliest
    }

    /// Stops the faults, puts the clock right, and polls until the ledger is Slack's.
    pub fn calm(&self, earliest_poll: Option<Time>, backfill: TimeDelta) {
        let app = &self.app;
        let mut stage = app.stage();
        stage.tell(format_args!("the faults stop"));
        (stage.weather.down, stage.disk_full_until) = (None, stage.now);
        stage.odds.clear();
        stage.set_lead(TimeDelta::zero());
        // Any post that is on its way lands in this time.
        let settled = stage.now + TimeDelta::minutes(3);
        let highest = stage.highest_reading.max(settled);
        let from = earliest_poll.unwrap_or(settled).min(settled) - backfill;
        let can_be_complete = stage.kind.paging != Paging::None && !stage.kind.throttled;
        drop(stage);

        let mut verdict = Ok(());
        for polls in 0..MOST_CALM_POLLS {
            if app.stage().breach.is_some() {
                return;
            }
            // The rotation puts a silent thread off by hours, so the polls grow rarer.
            app.stage().pass(TimeDelta::seconds(if polls < 8 { 100 } else { 30 * polls as i64 }));
            self.step(app.poll());
            // The latest of all come after a poll has read what followed them.
            self.step(app.hear_events(Time::from_micros(i64::MAX)));
            let stage = app.stage();
            verdict = checks::ledger_equals_model(app.ledger(), &stage, from, highest);
            if verdict.is_ok() && stage.in_flight.is_empty() {
                break;
            }
        }
        if verdict.is_ok() && can_be_complete {
            let overview = self.step(app.radar.overview()).unwrap().unwrap();
            if !overview.complete {
                verdict = Err(format!("the app does not say that it is complete: {overview:?}"));
            }
        }
        app.stage().check(verdict);
    }
}
