//! When watches run. However many moments were slept through, there is one run.

use std::collections::HashMap;
use std::time::Duration;

use chrono::{Local, TimeDelta, TimeZone};
use serde_json::Value;

use crate::engine::Engine;
use crate::error::Result;
use crate::ledger::{Ledger, WatchState};
use crate::period::Dates;
use crate::settings::Schedule;
use crate::time::Time;
use crate::view::ReportKind;
use crate::watch::Watch;

/// Held by the process that is at the scheduled runs.
const SCHEDULE_LOCK: &str = "watch-schedule.lock";
const TRIES: u32 = 3;
const RETRY_AFTER: TimeDelta = TimeDelta::minutes(15);
const PACE: Duration = Duration::from_secs(1);

/// Those of a run and of a rollup, by the watch's whole JSON: reading one compiles all its patterns.
type Schedules = HashMap<String, [Option<Schedule>; 2]>;

/// A run that has not gone well is due again soon, also where a crash ended it.
pub fn next_run(
    schedule: &Schedule,
    state: &WatchState,
    now: Time,
    zone: &impl TimeZone,
) -> Option<Time> {
    let retry = (1..TRIES).contains(&state.tries).then(|| state.run_anchor + RETRY_AFTER);
    [after(schedule, state.run_anchor, now, zone), retry].into_iter().flatten().min()
}

/// An anchor far ahead was set by a wrong clock, and would hold every run back.
fn after(schedule: &Schedule, anchor: Time, now: Time, zone: &impl TimeZone) -> Option<Time> {
    if anchor - now > TimeDelta::days(1) { Some(now) } else { schedule.next(anchor, zone) }
}

impl Engine {
    pub(in crate::engine) async fn keep_watches(&self) {
        let (mut changes, mut schedules) = (self.changed.subscribe(), Schedules::new());
        loop {
            changes.mark_unchanged();
            let look = async {
                // Live events bring hits between the polls.
                self.raise_hits().await?;
                self.run_due_watches(&mut schedules).await
            };
            let next = look.await.unwrap_or_else(|error| {
                tracing::warn!(code = ?error.code, "the watches' schedule could not be kept");
                Some(self.clock.now() + TimeDelta::minutes(1))
            });
            tokio::time::sleep(PACE).await;
            tokio::select! {
                _ = changes.changed() => {}
                () = self.sleep_until(next) => {}
            }
        }
    }

    /// Gives the moment at which to look again.
    pub(crate) async fn run_due_watches(&self, schedules: &mut Schedules) -> Result<Option<Time>> {
        if self.ledger.run(Ledger::watch_states).await?.is_empty() {
            return Ok(None);
        }
        let Some(_lock) = self.home.try_lock(SCHEDULE_LOCK)? else {
            return Ok(Some(self.clock.now() + TimeDelta::minutes(1)));
        };
        let (mut moments, mut known, mut has_polled) =
            (Vec::new(), std::mem::take(schedules), false);
        for listed in self.ledger.run(Ledger::watch_states).await? {
            // The run before this one may have taken minutes.
            let settings = self.keeper.settings().await?;
            let read = move |it: &Ledger| {
                let state = it.known_watch(&listed.name)?;
                Ok((it.whole_watch(state.json()?)?, state))
            };
            let Ok((json, state)) = self.ledger.run(read).await else { continue };
            if state.paused || settings.paused {
                continue;
            }
            let text = json.to_string();
            let [run, rollup] = known.remove(&text).unwrap_or_else(|| schedules_of(&json));
            schedules.insert(text, [run.clone(), rollup.clone()]);
            let now = self.clock.now();
            let run = run.and_then(|it| next_run(&it, &state, now, &Local));
            let rollup = rollup.and_then(|it| after(&it, state.rollup_anchor, now, &Local));
            for (kind, due) in [(ReportKind::Run, run), (ReportKind::Rollup, rollup)] {
                moments.push(due);
                if due.is_none_or(|due| due > now) {
                    continue;
                }
                if kind == ReportKind::Run
                    && settings.can_poll()
                    && !std::mem::replace(&mut has_polled, true)
                {
                    // If it fails, the report says that it may be incomplete.
                    drop(self.poll(None).await);
                }
                self.run_scheduled(&state, kind, json.clone()).await?;
            }
        }
        Ok(moments.into_iter().flatten().min())
    }

    async fn run_scheduled(&self, state: &WatchState, kind: ReportKind, json: Value) -> Result<()> {
        let (id, tries, now) = (state.id, state.tries % TRIES + 1, self.clock.now());
        self.ledger.run(move |it| it.claim_schedule(id, kind, tries, now)).await?;
        let report = match kind {
            ReportKind::Rollup => {
                self.roll_up(&self.ledger, json, (&Dates::default(), None), true).await
            }
            _ => self.run_watch(&self.ledger, json, &Dates::default(), true).await,
        };
        match report.map(|report| (report.entry.id, report.entry.problem)) {
            Ok((id, Some(problem)))
                if tries == 1 || tries == TRIES || kind == ReportKind::Rollup =>
            {
                let title = format!("The watch {} failed", state.name);
                self.ledger.run(move |it| it.notice_report(id, &title, &problem.message)).await
            }
            Ok(_) => Ok(()),
            Err(error) => self.log_fault(&state.name, &error).await,
        }
    }
}

fn schedules_of(json: &Value) -> [Option<Schedule>; 2] {
    let watch = Watch::of(json).ok().filter(Watch::can_match);
    watch.map(|watch| [watch.schedule, watch.rollup.schedule]).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use chrono_tz::Europe::Berlin;

    use super::*;

    /// The local times of the runs of a machine that looks once a minute, except while it sleeps.
    fn runs(cron: &str, from: &str, hours: i64, asleep: std::ops::Range<i64>) -> Vec<String> {
        let (schedule, start) =
            (Schedule::parse(cron).unwrap(), Time::in_zone(from.parse().unwrap(), &Berlin));
        let mut state = WatchState {
            id: 1,
            name: String::new(),
            definition: None,
            paused: false,
            saved_at: start,
            since: None,
            until: None,
            run_anchor: start,
            rollup_anchor: start,
            tries: 0,
        };
        let mut runs = Vec::new();
        for minute in (0..hours * 60).filter(|minute| !asleep.contains(&(minute / 60))) {
            let now = start + TimeDelta::minutes(minute);
            if next_run(&schedule, &state, now, &Berlin).unwrap() <= now {
                state.run_anchor = now;
                runs.push(now.utc().with_timezone(&Berlin).format("%d %R %Z").to_string());
            }
        }
        runs
    }

    #[test]
    fn a_daily_run_keeps_its_local_time_when_the_clocks_change() {
        assert_eq!(
            runs("0 9 * * *", "2026-03-28T00:00:00", 48, 0..0),
            ["28 09:00 CET", "29 09:00 CEST"]
        );
        assert_eq!(
            runs("30 2 * * *", "2026-03-28T12:00:00", 48, 0..0),
            ["29 03:00 CEST", "30 02:30 CEST"]
        );
        assert_eq!(
            runs("30 2 * * *", "2026-10-24T12:00:00", 48, 0..0),
            ["25 02:30 CEST", "26 02:30 CET"]
        );
    }

    #[test]
    fn days_asleep_through_the_change_give_one_run_on_waking() {
        assert_eq!(
            runs("0 9 * * *", "2026-10-23T00:00:00", 110, 12..87),
            ["23 09:00 CEST", "26 14:00 CET", "27 09:00 CET"]
        );
    }
}
