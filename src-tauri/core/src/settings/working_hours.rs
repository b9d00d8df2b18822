//! The hours of the week in which a deadline runs.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::LazyLock;

use chrono::{Datelike, NaiveTime, TimeDelta, TimeZone, Timelike, Weekday};
use regex::Regex;

use super::time_of_day;
use super::typed::{Parsed, quoted};
use crate::time::Time;

const DAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// Each day's shifts, from Monday. At least an hour a week, so that every deadline comes.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct WorkingHours([BTreeSet<Shift>; 7]);

/// One that does not end after it starts runs into the next day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Shift {
    from: NaiveTime,
    until: NaiveTime,
}

impl WorkingHours {
    /// Reads days and times in either order: `Mon-Thu 9-5, Fri 9-12`, `9am to 5pm on weekdays`.
    pub(super) fn parse(text: &str) -> Parsed<Self> {
        static PART: LazyLock<Regex> = LazyLock::new(|| {
            let time = r"([0-9][0-9:.h]*(?:\s*[ap]\.?m\b\.?|[ap]\b)?|noon|midnight)";
            let to = r"(?:\s*(?:[-–—−]|\.\.)\s*|\s+(?:to|until|till|through|thru)\s+)";
            let pattern = format!(r"{time}{to}{time}|([a-z]+)\.?(?:{to}([a-z]+)\.?)?|[^\s,;:&/+]+");
            Regex::new(&pattern).expect("a valid pattern")
        });
        let lower = text.to_lowercase();
        let mut groups: Vec<(Vec<usize>, Vec<Shift>)> = Vec::new();
        let (mut opens_with_times, mut was_times) = (None, None);
        for part in PART.captures_iter(&lower) {
            let piece = |group| part.get(group).map(|found| found.as_str());
            let (days, shift) = match (piece(1).zip(piece(2)), piece(3)) {
                (Some((from, until)), _) => (Vec::new(), Some(Shift::parse(from, until)?)),
                (_, Some("and" | "on" | "from" | "every")) if piece(4).is_none() => continue,
                (_, first) => {
                    let days = first.and_then(|first| days(first, piece(4)));
                    let unknown = || format!("{} is not a day or two times", quoted(&part[0]));
                    (days.ok_or_else(unknown)?, None)
                }
            };
            let is_times = shift.is_some();
            let opens = *opens_with_times.get_or_insert(is_times) == is_times;
            if was_times.replace(is_times) != Some(is_times) && opens {
                groups.push(Default::default());
            }
            if let Some(group) = groups.last_mut() {
                group.0.extend(days);
                group.1.extend(shift);
            }
        }
        if let [(days, _)] = &mut groups[..]
            && days.is_empty()
        {
            days.extend(0..5);
        }
        let mut hours = Self::default();
        for (days, shifts) in groups {
            if days.is_empty() || shifts.is_empty() {
                return Err(format!("{} does not give both days and times", quoted(text)));
            }
            days.into_iter().for_each(|day| hours.0[day].extend(&shifts));
        }
        let week: TimeDelta = hours.0.iter().flatten().map(|shift| shift.length()).sum();
        if week < TimeDelta::hours(1) {
            return Err(format!("{} is less than an hour a week", quoted(text)));
        }
        Ok(hours)
    }

    /// The moment at which this much working time has passed since `start`.
    pub(super) fn after(&self, start: Time, mut left: TimeDelta, zone: &impl TimeZone) -> Time {
        let mut counted_to = start;
        let today = start.utc().with_timezone(zone).date_naive();
        // Yesterday's shift may still be running.
        for day in today.pred_opt().unwrap_or(today).iter_days() {
            for shift in &self.0[day.weekday().num_days_from_monday() as usize] {
                let opens = day.and_time(shift.from);
                let from = Time::in_zone(opens, zone).max(counted_to);
                let until = Time::in_zone(opens + shift.length(), zone);
                if from >= until {
                    continue;
                }
                if left <= until - from {
                    return from + left;
                }
                (left, counted_to) = (left - (until - from), until);
            }
        }
        counted_to
    }
}

impl Shift {
    fn parse(start: &str, end: &str) -> Parsed<Self> {
        let time = |part: &str| {
            let time = time_of_day(part).and_then(|time| time.with_second(0));
            time.ok_or_else(|| format!("{} is not a time", quoted(part)))
        };
        let (mut from, mut until) = (time(start)?, time(end)?);
        // Where am or pm is left open, the shorter shift is meant: "9-5", "1-5pm", "10pm-6".
        let is_open = |part: &str, time: NaiveTime| {
            !part.contains(['a', 'p', 'n']) && !part.starts_with('0') && time.hour() <= 12
        };
        let half = TimeDelta::hours(12);
        let is_24_hour = from.hour() > 12 && !start.contains('p');
        if (Self { from, until }).length() > half {
            if is_open(end, until) && !is_24_hour && !end.starts_with("24") {
                until += half;
            } else if is_open(start, from) && end.contains('p') && from.hour() < 6 {
                from += half;
            }
        }
        Ok(Self { from, until })
    }

    /// By the clock on the wall.
    fn length(self) -> TimeDelta {
        let length = self.until - self.from;
        if length > TimeDelta::zero() { length } else { length + TimeDelta::days(1) }
    }
}

fn days(first: &str, last: Option<&str>) -> Option<Vec<usize>> {
    let day = |word: &str| {
        let word = word.strip_suffix("days").unwrap_or(word);
        let names = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
        let mut fitting = (0..7).filter(|day| names[*day].starts_with(word));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let week = |from: Weekday, count| (from.num_days_from_monday() as usize, count);
    let (from, count) = match (first, last) {
        ("weekday" | "weekdays" | "workdays", None) => week(Weekday::Mon, 5),
        ("weekend" | "weekends", None) => week(Weekday::Sat, 2),
        ("daily" | "everyday" | "day", None) => week(Weekday::Mon, 7),
        _ => (day(first)?, (day(last.unwrap_or(first))? + 7 - day(first)?) % 7 + 1),
    };
    Some((from..from + count).map(|day| day % 7).collect())
}

impl fmt::Display for WorkingHours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let week: Vec<_> = DAYS.iter().zip(&self.0).collect();
        let mut parts = Vec::new();
        for alike in week.chunk_by(|a, b| a.1 == b.1).filter(|alike| !alike[0].1.is_empty()) {
            let mut part = alike[0].0.to_string();
            if let [_, .., (last, _)] = alike {
                part += &format!("-{last}");
            }
            for Shift { from, until } in alike[0].1 {
                part += &format!(" {}-{}", from.format("%R"), until.format("%R"));
            }
            parts.push(part);
        }
        f.write_str(&parts.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use chrono::NaiveDateTime;
    use chrono_tz::Europe::Berlin;

    use super::*;

    #[test]
    fn hours_are_read_as_people_write_them() {
        for (spelled, typed) in [
            (
                "Mon-Fri 09:00-17:00",
                &["9-5", "M-F 9am-5pm", "weekdays 9 to 17", "9:00 – 5:00 PM, Monday to Friday"][..],
            ),
            ("Mon-Thu 09:00-17:00, Fri 09:00-13:00", &["mon-thurs: 9-5; fridays: 9-1"]),
            (
                "Mon 09:00-12:00 13:00-17:30, Wed 09:00-12:00 13:00-17:30",
                &["Mo, We 9-12, 1-5.30pm"],
            ),
            ("Mon-Thu 08:00-16:00, Sun 08:00-16:00", &["Sun-Thu 0800-1600"]),
            ("Mon-Sun 22:00-06:00", &["daily 22-6", "every day from 10pm until 6"]),
            ("Mon-Fri 00:00-00:00", &["Mon-Fri 0-24", "00:00-24:00"]),
            ("Mon-Fri 07:00-21:00", &["7-21", "7-9pm"]),
        ] {
            for text in typed.iter().chain([&spelled]) {
                assert_eq!(WorkingHours::parse(text).unwrap().to_string(), spelled, "{text}");
            }
        }
        for text in ["Mon-Fri", "9", "T 9-5", "Mon 9-25", "9-5 CET", "Mon 9:00-9:10", ","] {
            assert!(WorkingHours::parse(text).is_err(), "{text}");
        }
    }

    /// The clocks go forward in the night to Sunday 29 March, and back in that to 25 October.
    #[test]
    fn only_working_time_counts() {
        for (hours, start, allowed, due) in [
            ("9-5", "03-25 10:00", 4, "03-25 14:00"),
            ("9-5", "03-25 13:00", 4, "03-25 17:00"),
            ("9-5", "03-27 16:00", 4, "03-30 12:00"),
            ("9-5", "03-28 12:00", 0, "03-30 09:00"),
            ("9-12 13-17", "03-25 11:00", 2, "03-25 14:00"),
            ("9-13 12-17", "03-25 09:00", 8, "03-25 17:00"),
            ("Fri 22-6", "03-28 01:00", 6, "04-03 23:00"),
            ("Sat 22-6", "03-28 12:00", 7, "03-29 06:00"),
            ("Sat 22-6", "10-24 12:00", 9, "10-25 06:00"),
            ("Sun 02:30-08:00", "03-28 12:00", 1, "03-29 04:30"),
        ] {
            let start = NaiveDateTime::parse_from_str(&format!("2026-{start}"), "%F %R").unwrap();
            let (start, allowed) = (Time::in_zone(start, &Berlin), TimeDelta::hours(allowed));
            let found = WorkingHours::parse(hours).unwrap().after(start, allowed, &Berlin);
            let found = found.utc().with_timezone(&Berlin).format("%m-%d %R").to_string();
            assert_eq!(found, due, "{hours} from {start}");
        }
    }
}
