//! Days by the owner's clock, as they are asked for.

mod spelling;

use chrono::{Datelike, Days, NaiveDate, NaiveTime, TimeZone};
use serde::Deserialize;
use ts_rs::TS;

pub(crate) use self::spelling::{Period, period};
use crate::error::{Code, Error, Result};
use crate::item::words;
use crate::time::Time;

/// One of `date`, `window`, or a start and an end, which are both included. Dates are as people type them.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Dates {
    pub date: Option<String>,
    pub start_date: Option<String>,
    pub end_date: Option<String>,
    pub window: Option<Workdays>,
}

words!(Workdays {
    Current = "current-workday",
    Previous = "previous-workday",
    /// They end with the current one.
    PreviousFive = "previous-5-workdays",
});

/// Both included. An end that is missing is open.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct DayRange {
    pub first: Option<NaiveDate>,
    pub last: Option<NaiveDate>,
}

impl Dates {
    /// None where no date is given.
    pub(crate) fn days(&self, today: NaiveDate) -> Result<Option<DayRange>> {
        let read = |flag, text: &Option<String>| {
            text.as_deref().map(|text| spelled(flag, text, today)).transpose()
        };
        let (start, end) =
            (read("--start-date", &self.start_date)?, read("--end-date", &self.end_date)?);
        let bound = start.map(|_| "--start-date").or(end.map(|_| "--end-date"));
        let range = match (read("--date", &self.date)?, self.window, bound) {
            (None, None, None) => return Ok(None),
            (Some(range), None, None) => range,
            (None, Some(window), None) => window.days(today),
            (None, None, Some(_)) => {
                DayRange { first: start.and_then(|it| it.first), last: end.and_then(|it| it.last) }
            }
            (Some(_), Some(_), _) => return Err(clash("--date", "--window")),
            (Some(_), _, Some(bound)) => return Err(clash("--date", bound)),
            (_, Some(_), Some(bound)) => return Err(clash("--window", bound)),
        };
        if let Some((first, last)) =
            range.first.zip(range.last).filter(|(first, last)| first > last)
        {
            let message = format!("--start-date {first} is after --end-date {last}.");
            return Err(Error::new(Code::BadRequest, message, "Swap them."));
        }
        Ok(Some(range))
    }

    /// The same, where a number of days up to `last` may stand in their place.
    pub(crate) fn or_last(
        &self,
        days: Option<u32>,
        today: NaiveDate,
        last: NaiveDate,
    ) -> Result<Option<DayRange>> {
        match (self.days(today)?, days) {
            (Some(_), Some(_)) => Err(clash("--days", "a date or a window")),
            (None, Some(days @ 1..=36_500)) => Ok(Some(DayRange::ending(last, days))),
            (None, Some(_)) => {
                Err(Error::new(Code::BadRequest, "--days is not from 1 to 36500.", "Give another."))
            }
            (range, None) => Ok(range),
        }
    }
}

fn clash(one: &str, other: &str) -> Error {
    Error::new(Code::BadRequest, format!("{one} clashes with {other}."), "Give only one of them.")
}

fn spelled(flag: &str, text: &str, today: NaiveDate) -> Result<DayRange> {
    let (message, hint) = match period(text, today) {
        Some(Period::Days(days)) => {
            return Ok(DayRange { first: Some(days.start), last: days.end.pred_opt() });
        }
        Some(Period::Since(day)) => {
            return Ok(DayRange {
                first: Some(day),
                last: Some(if flag == "--date" { today } else { day }),
            });
        }
        Some(Period::Either(one, other)) => (
            format!("In {flag} {text}, the day and the month could be either way round."),
            format!("Write {one} or {other}, whichever you mean."),
        ),
        None => (
            format!("{flag} \"{text}\" names no date."),
            "Write it like 2026-03-14, 14 March, today or yesterday.".into(),
        ),
    };
    Err(Error::new(Code::BadRequest, message, hint))
}

impl Workdays {
    fn days(self, today: NaiveDate) -> DayRange {
        let back = |from: NaiveDate, count: usize| {
            std::iter::successors(Some(from), NaiveDate::pred_opt)
                .filter(|day| day.weekday().number_from_monday() <= 5)
                .nth(count)
        };
        let (first, last) = match self {
            Self::Current => (back(today, 0), back(today, 0)),
            Self::Previous => (back(today - Days::new(1), 0), back(today - Days::new(1), 0)),
            Self::PreviousFive => (back(today, 4), back(today, 0)),
        };
        DayRange { first, last }
    }
}

impl DayRange {
    pub fn ending(last: NaiveDate, days: u32) -> Self {
        Self { first: last.checked_sub_days(Days::new(u64::from(days) - 1)), last: Some(last) }
    }

    /// From the first midnight up to the one after the last day.
    pub fn moments(self, zone: &impl TimeZone) -> std::ops::Range<Time> {
        let after = self.last.and_then(|last| last.succ_opt());
        let moment =
            |day: Option<_>, open| day.map_or(Time::from_micros(open), |day| midnight(day, zone));
        moment(self.first, 0)..moment(after, i64::MAX)
    }
}

pub(crate) fn midnight(day: NaiveDate, zone: &impl TimeZone) -> Time {
    Time::in_zone(day.and_time(NaiveTime::MIN), zone)
}

pub(crate) fn day_of(moment: Time, zone: &impl TimeZone) -> NaiveDate {
    moment.utc().with_timezone(zone).date_naive()
}

/// "14 Dec 2026", or "7 Dec to 11 Dec 2026".
pub(crate) fn in_words(first: NaiveDate, last: NaiveDate) -> String {
    let end = last.format("%-d %b %Y");
    match (first >= last, first.year() == last.year()) {
        (true, _) => end.to_string(),
        (false, true) => format!("{} to {end}", first.format("%-d %b")),
        (false, false) => format!("{} to {end}", first.format("%-d %b %Y")),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(dates: serde_json::Value, today: &str) -> String {
        match serde_json::from_value::<Dates>(dates).unwrap().days(today.parse().unwrap()) {
            Ok(range) => {
                let DayRange { first, last } = range.unwrap();
                [first, last]
                    .map(|day| day.map(|day| day.to_string()).unwrap_or_default())
                    .join("..")
            }
            Err(error) => error.message,
        }
    }

    #[test]
    fn workdays_pass_over_the_weekend() {
        let (sunday, monday) = ("2026-06-14", "2026-06-15");
        for (window, today, meant) in [
            ("current-workday", sunday, "2026-06-12..2026-06-12"),
            ("current-workday", monday, "2026-06-15..2026-06-15"),
            ("previous-workday", monday, "2026-06-12..2026-06-12"),
            ("previous-5-workdays", sunday, "2026-06-08..2026-06-12"),
            ("previous-5-workdays", monday, "2026-06-09..2026-06-15"),
        ] {
            assert_eq!(read(json!({"window": window}), today), meant, "{window} {today}");
        }
    }

    #[test]
    fn dates_are_read_as_typed_or_refused_by_name() {
        for (dates, meant) in [
            (json!({"date": "Yesterday"}), "2026-06-14..2026-06-14"),
            (json!({"start_date": "1 June 2026"}), "2026-06-01.."),
            (json!({"end_date": "2026/05"}), "..2026-05-31"),
            (json!({"date": "today", "end_date": "today"}), "--date clashes with --end-date."),
            (
                json!({"date": "today", "window": "current-workday"}),
                "--date clashes with --window.",
            ),
            (json!({"date": "2026-02-30"}), "--date \"2026-02-30\" names no date."),
            (
                json!({"start_date": "2026-06-02", "end_date": "2026-06-01"}),
                "--start-date 2026-06-02 is after --end-date 2026-06-01.",
            ),
        ] {
            assert_eq!(read(dates, "2026-06-15"), meant);
        }
    }

    #[test]
    fn a_day_on_which_the_clocks_change_has_its_own_length() {
        let hours = |day: &str| {
            let range =
                DayRange::ending(day.parse().unwrap(), 1).moments(&chrono_tz::Europe::Berlin);
            (range.end - range.start).num_hours()
        };
        assert_eq!(["2026-03-29", "2026-06-01", "2026-10-25"].map(hours), [23, 24, 25]);
    }
}
