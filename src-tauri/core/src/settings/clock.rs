//! Settings that go by the owner's clock: quiet hours and the digest's schedule.

use std::fmt;
use std::sync::LazyLock;

use chrono::{NaiveTime, TimeZone, Utc};
use croner::Cron;
use croner::errors::CronError;
use croner::parser::{CronParser, FixedTimeRule, Seconds};
use regex::Regex;

use super::typed::{Parsed, quoted};
use crate::time::Time;

/// A time such as `09:00`, `9`, `0900`, `9.30pm` or `noon`.
pub fn time_of_day(text: &str) -> Option<NaiveTime> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^([0-9]{1,2})[:.h]?([0-9]{2})?(?::([0-9]{2}))?\s*(?:([ap])\.?(?:m\.?)?)?$")
            .expect("a valid pattern")
    });
    let text = text.trim().to_lowercase().replace("noon", "12pm").replace("midnight", "12am");
    let found = TIME.captures(&text)?;
    let number = |group| found.get(group).map_or(Some(0), |it| it.as_str().parse::<u32>().ok());
    let (hour, minute, second) = (number(1)?, number(2)?, number(3)?);
    let hour = match found.get(4).map(|half| half.as_str()) {
        Some(_) if !(1..=12).contains(&hour) => return None,
        Some(half) => hour % 12 + if half == "p" { 12 } else { 0 },
        None if (hour, minute, second) == (24, 0, 0) => 0,
        None => hour,
    };
    NaiveTime::from_hms_opt(hour, minute, second)
}

/// From `from` up to, and not including, `until`; over midnight if need be.
#[derive(Debug, Clone, Copy)]
pub(crate) struct QuietHours {
    from: NaiveTime,
    until: NaiveTime,
}

impl QuietHours {
    pub(super) fn parse(text: &str) -> Parsed<Self> {
        let lower = text.to_lowercase();
        let range = lower.trim_start_matches("from ");
        let parts = ["-", "–", "—", "−", "..", " to ", " until "]
            .iter()
            .find_map(|separator| range.split_once(separator));
        let Some((start, end)) = parts else {
            return Err(format!("{} is not a start and an end", quoted(text)));
        };
        let time = |part: &str| {
            time_of_day(part).ok_or_else(|| format!("{} is not a time", quoted(part.trim())))
        };
        let (from, until) = (time(start)?, time(end)?);
        // "10-7am" most likely starts at ten at night, and "6pm-8" ends at eight in the morning.
        let has_half = |part: &str| part.contains(['a', 'p']);
        let could_be_either = |part: &str, time: NaiveTime| {
            !part.contains(['a', 'p', 'n'])
                && !part.trim().starts_with('0')
                && (1..=12).contains(&chrono::Timelike::hour(&time))
        };
        if (has_half(end) && could_be_either(start, from))
            || (has_half(start) && could_be_either(end, until))
        {
            return Err(format!("{} has am or pm on one time only", quoted(text)));
        }
        let hours = Self { from, until };
        if from.format("%R").to_string() == until.format("%R").to_string() {
            return Err(format!("{hours} starts when it ends"));
        }
        Ok(hours)
    }

    pub(super) fn contain(self, time: NaiveTime) -> bool {
        if self.from < self.until {
            self.from <= time && time < self.until
        } else {
            self.from <= time || time < self.until
        }
    }
}

impl fmt::Display for QuietHours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.from.format("%R"), self.until.format("%R"))
    }
}

/// A cron expression that is known to fire.
#[derive(Debug, Clone)]
pub(crate) struct Schedule(String);

impl Default for Schedule {
    fn default() -> Self {
        Self("0 16 * * 1-5".into())
    }
}

impl Schedule {
    pub fn parse(text: &str) -> Parsed<Self> {
        let fields: Vec<&str> = text.split_whitespace().collect();
        if fields.len() != 5 && !text.starts_with('@') {
            return Err(format!("{} does not have five fields", quoted(text)));
        }
        let schedule = Self(fields.join(" ").replace('–', "-"));
        if let Err(error) = schedule.cron() {
            let cause = error.to_string();
            return Err(format!("{} is not cron ({})", quoted(text), cause.trim_end_matches('.')));
        }
        if schedule.next(Time::from_micros(0), &Utc).is_none() {
            return Err(format!("{} names a day that never comes", quoted(text)));
        }
        Ok(schedule)
    }

    pub fn next(&self, after: Time, zone: &impl TimeZone) -> Option<Time> {
        let after = after.utc().with_timezone(zone);
        self.cron().ok()?.find_next_occurrence(&after, false).ok().map(Time::from)
    }

    fn cron(&self) -> Result<Cron, CronError> {
        CronParser::builder()
            .seconds(Seconds::Disallowed)
            // A time that daylight saving skips or repeats gives one digest, in a list of times too.
            .fixed_time_rule(FixedTimeRule::NoWildcard)
            .build()
            .parse(&self.0)
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
