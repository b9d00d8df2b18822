//! A day, or a longer period, as people type it.

use std::ops::Range;

use chrono::{Datelike, Days, Month, Months, NaiveDate, Weekday};

#[derive(Debug, PartialEq)]
pub(crate) enum Period {
    Days(Range<NaiveDate>),
    /// From this day until today, as in `7d`.
    Since(NaiveDate),
    /// The day and the month could be either way round.
    Either(NaiveDate, NaiveDate),
}

/// What names no year is the latest such period that has begun.
pub(crate) fn period(text: &str, today: NaiveDate) -> Option<Period> {
    let text = text.to_lowercase();
    let parts = text.split(|c: char| !c.is_alphanumeric() || "年月日".contains(c));
    let mut words = Vec::new();
    for part in parts {
        let (number, unit) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        words.extend([number, unit]);
    }
    words.retain(|word| !["", "st", "nd", "rd", "th", "of"].contains(word));
    relative(&words, today).or_else(|| on_the_calendar(&words, today))
}

fn relative(words: &[&str], today: NaiveDate) -> Option<Period> {
    let back = |count: u32, unit: &str| match unit.trim_end_matches('s') {
        "d" | "day" => today.checked_sub_days(Days::new(count.into())),
        "w" | "week" => today.checked_sub_days(Days::new(u64::from(count) * 7)),
        "mo" | "month" => today.checked_sub_months(Months::new(count)),
        "y" | "year" => today.checked_sub_months(Months::new(count.checked_mul(12)?)),
        _ => None,
    };
    let whole = |within: NaiveDate, unit: &str| match unit {
        "week" => days(within.week(Weekday::Mon).first_day(), 7),
        "month" => months(within.year(), within.month(), 1),
        "year" => months(within.year(), 1, 12),
        _ => None,
    };
    let weekday = |name: &str, latest: NaiveDate| {
        days(back(latest.weekday().days_since(name.parse().ok()?), "d")? - (today - latest), 1)
    };
    match *words {
        ["today"] => days(today, 1),
        ["yesterday"] => days(today.pred_opt()?, 1),
        [unit] | ["this", unit] => whole(today, unit).or_else(|| weekday(unit, today)),
        ["last", unit] => match back(1, unit) {
            Some(within) => whole(within, unit),
            None => weekday(unit, today.pred_opt()?),
        },
        [count, unit, "ago"] => days(back(count.parse().ok()?, unit)?, 1),
        [count, unit] | ["last" | "past", count, unit] => {
            back(count.parse().ok()?, unit).map(Period::Since)
        }
        _ => None,
    }
}

fn on_the_calendar(words: &[&str], today: NaiveDate) -> Option<Period> {
    let year = |word: &str| word.parse().ok().filter(|year| (1970..3000).contains(year));
    let number = |word: &str| word.parse::<u32>().ok().filter(|_| word.len() <= 2);
    let named = |word: &str| {
        let word = if word == "sept" { "sep" } else { word };
        word.parse::<Month>().ok().map(|month| month.number_from_month())
    };
    let month = |word: &str| named(word).or_else(|| number(word));
    let date = |year: Option<i32>, month: u32, day: u32| match year {
        Some(year) => NaiveDate::from_ymd_opt(year, month, day),
        // Eight years reach any 29 February.
        None => (0..=8)
            .filter_map(|back| NaiveDate::from_ymd_opt(today.year() - back, month, day))
            .find(|date| *date <= today),
    };
    let either_way = |year: Option<i32>, a: &str, b: &str| {
        let read = |day: &str, of: &str| date(year, month(of)?, number(day)?);
        match (read(a, b), read(b, a)) {
            (Some(one), Some(other)) if one != other => Some(Period::Either(one, other)),
            (one, other) => days(one.or(other)?, 1),
        }
    };
    match *words {
        [digits] if digits.len() == 8 && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            on_the_calendar(&[&digits[..4], &digits[4..6], &digits[6..]], today)
        }
        [word] => match year(word) {
            Some(year) => months(year, 1, 12),
            None => months(date(None, named(word)?, 1)?.year(), named(word)?, 1),
        },
        [a, b] => match (year(a), year(b)) {
            (Some(year), _) => months(year, month(b)?, 1),
            (_, Some(year)) => months(year, month(a)?, 1),
            _ => either_way(None, a, b),
        },
        [a, b, c] => match year(a) {
            Some(year) => days(date(Some(year), month(b)?, number(c)?)?, 1),
            None => either_way(Some(year(c)?), a, b),
        },
        _ => None,
    }
}

fn days(first: NaiveDate, count: u64) -> Option<Period> {
    Some(Period::Days(first..first.checked_add_days(Days::new(count))?))
}

fn months(year: i32, month: u32, count: u32) -> Option<Period> {
    let first = NaiveDate::from_ymd_opt(year, month, 1)?;
    Some(Period::Days(first..first.checked_add_months(Months::new(count))?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<String> {
        // A Tuesday.
        Some(match period(text, NaiveDate::from_ymd_opt(2026, 6, 16).unwrap())? {
            Period::Days(days) => format!("{} +{}", days.start, (days.end - days.start).num_days()),
            Period::Since(day) => format!("since {day}"),
            Period::Either(one, other) => format!("{one} or {other}"),
        })
    }

    #[test]
    fn one_day_has_many_spellings() {
        let spellings = "2026-03-14|2026/3/14|20260314|14.03.2026|3/14/2026|14 March 2026|\
            Mar 14, 2026|14th of march|march-14|14mar|14/3|2026年3月14日";
        for text in spellings.split('|') {
            assert_eq!(read(text).as_deref(), Some("2026-03-14 +1"), "{text}");
        }
    }

    #[test]
    fn periods_are_counted_back_from_today() {
        for (text, meant) in [
            ("Yesterday", "2026-06-15 +1"),
            ("tuesday", "2026-06-16 +1"),
            ("last tuesday", "2026-06-09 +1"),
            ("fri", "2026-06-12 +1"),
            ("last-week", "2026-06-08 +7"),
            ("this month", "2026-06-01 +30"),
            ("december", "2025-12-01 +31"),
            ("29 feb", "2024-02-29 +1"),
            ("2026-02", "2026-02-01 +28"),
            ("2024", "2024-01-01 +366"),
            ("3 days ago", "2026-06-13 +1"),
            ("2w", "since 2026-06-02"),
            ("03/04/2026", "2026-04-03 or 2026-03-04"),
            ("04/04/2026", "2026-04-04 +1"),
        ] {
            assert_eq!(read(text).as_deref(), Some(meant), "{text}");
        }
    }

    #[test]
    fn what_is_no_date_is_refused() {
        for text in ["", "push", "2026-02-30", "2026-13", "5", "3m", "1/2/26", "4000000000y"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
