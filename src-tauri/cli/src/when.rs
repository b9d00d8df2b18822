//! The end of a snooze and the age of a purge, as people type it.

use chrono::{
    DateTime, Datelike, Days, Local, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone,
    Weekday,
};
use radar_core::settings::{span, time_of_day};
use radar_core::time::Time;

/// Where only a day is named.
const MORNING: NaiveTime = NaiveTime::from_hms_opt(9, 0, 0).expect("a valid time");
const LONGEST: TimeDelta = TimeDelta::days(3653);
const UNKNOWN: &str =
    "write it like 2h, 3d, tomorrow, monday, 17:00, 2026-12-30 or 2026-12-30 09:00, or give reply";

/// What `reply` reads as: a moment that never comes, so that only a reply ends the snooze.
pub const NEXT_REPLY: Time = Time::from_micros(i64::MAX);

pub fn from_now(text: &str) -> Result<Time, String> {
    parse(text, &Local::now())
}

fn parse(text: &str, now: &DateTime<impl TimeZone>) -> Result<Time, String> {
    let start = Time::from(now.clone());
    let text = text.trim().to_lowercase();
    let last_word = text.rsplit([' ', '-', '_']).next();
    let end = if matches!(last_word, Some("reply" | "replied" | "replies")) {
        return Ok(NEXT_REPLY);
    } else if text.parse::<f64>().is_ok() {
        return Err("a bare number could be a span or a time; write it like 3h, 3d or 15:00".into());
    } else if let Some(span) = span(text.trim_start_matches("in ")) {
        start + span
    } else if let Ok(moment) = DateTime::parse_from_rfc3339(&text) {
        moment.into()
    } else {
        Time::in_zone(on_the_clock(&text, now.naive_local())?, &now.timezone())
    };
    if end <= start {
        Err("that is not in the future".into())
    } else if end - start > LONGEST {
        Err("that is more than ten years away; `ignore` takes an item off for good".into())
    } else {
        Ok(end)
    }
}

/// The moment that long ago.
pub fn ago(text: &str) -> Result<Time, String> {
    let text = text.trim().to_lowercase();
    let text = text.trim_end_matches(" ago");
    if text.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "m") {
        return Err("m could be minutes or months; write it like 90d or \"3 months\"".into());
    }
    let span = span(text).filter(|_| text.contains(char::is_alphabetic));
    Ok(Time::now() - span.ok_or("write it with a unit, like 90d, 12w, \"6 months\" or 1y")?)
}

/// The start of a day by the local clock, or a moment on it.
pub fn start_of(text: &str) -> Result<Time, String> {
    moment(text, &Local::now())
}

fn moment(text: &str, now: &DateTime<impl TimeZone>) -> Result<Time, String> {
    const UNKNOWN: &str = "write it with its year, like 2026-01-31 or \"2026-01-31 09:00\"";
    let text = text.replace(',', " ").to_lowercase();
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Ok(moment) = DateTime::parse_from_rfc3339(&text) {
        return Ok(moment.into());
    }
    let timed =
        text.rsplit_once([' ', 't']).filter(|(_, time)| time.contains(':') || time.ends_with('m'));
    let (day, time) = timed.map_or((&*text, Some(NaiveTime::MIN)), |it| (it.0, time_of_day(it.1)));
    let day = match day {
        "today" => Some(now.date_naive()),
        "yesterday" => now.date_naive().pred_opt(),
        _ => date(day)?,
    };
    let local = day.zip(time).map(|(day, time)| day.and_time(time));
    local.map(|local| Time::in_zone(local, &now.timezone())).ok_or(UNKNOWN.into())
}

fn on_the_clock(text: &str, now: NaiveDateTime) -> Result<NaiveDateTime, String> {
    let today = now.date();
    if let Ok(local) = NaiveDateTime::parse_from_str(text, "%Y-%m-%dt%H:%M:%S")
        .or_else(|_| NaiveDateTime::parse_from_str(text, "%Y-%m-%dt%H:%M"))
    {
        return Ok(local);
    }
    let words: Vec<&str> =
        text.split([' ', ',']).filter(|word| !["", "at", "on", "morning"].contains(word)).collect();
    // The day is the longest start that leaves a time, or nothing, after it.
    for length in (1..=words.len().min(3)).rev() {
        let (day_words, time_words) = words.split_at(length);
        let time =
            if time_words.is_empty() { Some(MORNING) } else { time_of_day(&time_words.join(" ")) };
        if let (Some(time), Some(day)) = (time, day(&day_words.join(" "), today)?) {
            return Ok(day.and_time(time));
        }
    }
    let at = today.and_time(time_of_day(&words.join(" ")).ok_or(UNKNOWN)?);
    Ok(if at > now { at } else { at + Days::new(1) })
}

fn day(text: &str, today: NaiveDate) -> Result<Option<NaiveDate>, String> {
    let coming = |weekday: Weekday| {
        let tomorrow = today + Days::new(1);
        tomorrow + Days::new(weekday.days_since(tomorrow.weekday()).into())
    };
    Ok(match (text, text.trim_start_matches("next ").parse()) {
        ("today", _) => Some(today),
        ("tomorrow", _) => Some(today + Days::new(1)),
        ("next week", _) => Some(coming(Weekday::Mon)),
        (_, Ok(weekday)) => Some(coming(weekday)),
        _ => {
            let in_year = |year: i32| date(&format!("{text} {year}")).ok().flatten();
            let has_month_name = text.contains(char::is_alphabetic);
            let soonest = || {
                let years = [today.year(), today.year() + 1];
                years.into_iter().filter_map(in_year).find(|date| has_month_name && *date >= today)
            };
            date(text)?.or_else(soonest)
        }
    })
}

fn date(text: &str) -> Result<Option<NaiveDate>, String> {
    let text = text.split(['/', '.', ' ', '-']).map(without_ordinal).collect::<Vec<_>>().join("-");
    let mut readings = ["%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%B-%Y", "%B-%d-%Y"]
        .into_iter()
        .chain(["%A-%d-%B-%Y", "%A-%B-%d-%Y"])
        .filter_map(|format| NaiveDate::parse_from_str(&text, format).ok())
        // A year of two digits could as well be a day or an hour.
        .filter(|date| (1970..10_000).contains(&date.year()));
    let first = readings.next();
    match (first, readings.find(|other| Some(*other) != first)) {
        (Some(one), Some(other)) => {
            Err(format!("that could be {one} or {other}; write the one that you mean"))
        }
        _ => Ok(first),
    }
}

fn without_ordinal(word: &str) -> &str {
    let number = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
    number.filter(|number| number.parse::<u8>().is_ok()).unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use chrono_tz::Europe::Berlin;

    use super::*;

    /// From a Friday afternoon, two days before the clocks go forward.
    fn until(text: &str) -> Result<String, String> {
        let end = parse(text, &Berlin.with_ymd_and_hms(2026, 3, 27, 15, 0, 0).unwrap())?;
        Ok(end.utc().with_timezone(&Berlin).format("%F %R").to_string())
    }

    #[test]
    fn spans_days_and_dates_end_where_a_person_would_expect() {
        for (end, spellings) in [
            ("2026-03-27 17:00", &["2h", "in 2 Hours", "17:00", "5 PM", "today at 5pm"][..]),
            ("2026-03-28 09:00", &["Tomorrow", "sat", "9am", "tomorrow morning", "28 March"]),
            ("2026-03-30 09:00", &["monday", "next Monday", "next week", "2026-03-30T07:00:00Z"]),
            ("2026-04-03 14:30", &["friday 14:30", "Apr 3, 2026 2:30 pm", "2026-04-03T14:30"]),
            ("2026-12-30 09:00", &["2026-12-30", "2026/12/30 09:00", "30.12.2026", "12/30/2026"]),
            ("2027-01-05 09:00", &["jan 5", "5 jan 9"]),
            ("2026-03-29 03:30", &["sunday 02:30"]),
        ] {
            for text in spellings {
                assert_eq!(until(text).as_deref(), Ok(end), "{text}");
            }
        }
    }

    #[test]
    fn a_snooze_can_wait_for_a_reply() {
        for text in ["reply", "Next Reply", "the next reply", "next-reply"] {
            assert_eq!(from_now(text), Ok(NEXT_REPLY), "{text}");
        }
    }

    #[test]
    fn a_purge_ends_at_the_start_of_the_day_that_is_named() {
        let now = Berlin.with_ymd_and_hms(2026, 3, 27, 15, 0, 0).unwrap();
        for (text, expected) in [
            ("2026-01-31", "2026-01-30T23:00:00Z"),
            (" Jan 31, 2026", "2026-01-30T23:00:00Z"),
            ("31.01.2026", "2026-01-30T23:00:00Z"),
            ("31 August 2025", "2025-08-30T22:00:00Z"),
            ("2026-01-31 09:30", "2026-01-31T08:30:00Z"),
            ("2026-01-31T09:30", "2026-01-31T08:30:00Z"),
            ("2026-01-31T09:30:00Z", "2026-01-31T09:30:00Z"),
            ("31st August 2025", "2025-08-30T22:00:00Z"),
            ("Sat, 31 Jan 2026", "2026-01-30T23:00:00Z"),
            ("2026-01-31 5pm", "2026-01-31T16:00:00Z"),
            ("Yesterday", "2026-03-25T23:00:00Z"),
        ] {
            assert_eq!(moment(text, &now).map(|at| at.to_string()).as_deref(), Ok(expected));
        }
        for text in ["jan 31", "monday", "90d", "01/02/2026", ""] {
            assert!(moment(text, &now).is_err(), "{text}");
        }
    }

    #[test]
    fn what_is_ambiguous_or_past_is_refused_with_its_cause() {
        for (text, cause) in [
            ("01/02/2027", "2027-02-01 or 2027-01-02"),
            ("3", "bare number"),
            ("2026-03-01", "not in the future"),
            ("today", "not in the future"),
            ("9999y", "ten years"),
            ("01/02/27", "write it like"),
            ("2026-02-30", "write it like"),
            ("", "write it like"),
        ] {
            let refusal = until(text).unwrap_err();
            assert!(refusal.contains(cause), "{text}: {refusal}");
        }
    }
}
