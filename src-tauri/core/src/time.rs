//! Slack's message timestamps and wall-clock moments, both as whole microseconds.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use chrono::{DateTime, NaiveDateTime, SecondsFormat, TimeDelta, TimeZone, Utc};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;

use crate::error::{Code, Error};

const MICROS: i64 = 1_000_000;

/// A message's `ts`. A float would lose digits, so it is a string on the wire.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, TS)]
#[ts(type = "string")]
pub struct SlackTs(i64);

impl SlackTs {
    pub const fn from_micros(micros: i64) -> Self {
        Self(micros)
    }

    pub const fn micros(self) -> i64 {
        self.0
    }

    pub const fn time(self) -> Time {
        Time(self.0)
    }
}

impl fmt::Display for SlackTs {
    /// Always six decimals: Slack misreads any other number of them.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:06}", self.0 / MICROS, self.0 % MICROS)
    }
}

impl FromStr for SlackTs {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (seconds, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        if (1..=11).contains(&seconds.len())
            && fraction.len() <= 6
            && digits(seconds)
            && digits(fraction)
            && let Ok(micros) = format!("{seconds}{fraction:0<6}").parse()
        {
            return Ok(Self(micros));
        }
        Err(Error::new(
            Code::BadRequest,
            format!("\"{text}\" is not a Slack timestamp."),
            "One looks like 1734193354.561659.",
        ))
    }
}

impl Serialize for SlackTs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for SlackTs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A moment by the wall clock; RFC 3339 in JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, TS)]
#[ts(type = "string")]
pub struct Time(i64);

impl Time {
    pub fn now() -> Self {
        Utc::now().into()
    }

    pub const fn from_micros(micros: i64) -> Self {
        Self(micros)
    }

    pub const fn micros(self) -> i64 {
        self.0
    }

    /// The `ts` that a message posted at this moment would have.
    pub const fn ts(self) -> SlackTs {
        SlackTs(self.0)
    }

    /// A time that daylight saving repeats is its first; one that it skips comes an hour later.
    pub fn in_zone(local: NaiveDateTime, zone: &impl TimeZone) -> Self {
        let at = |hours| zone.from_local_datetime(&(local + TimeDelta::hours(hours))).earliest();
        (0..=24).find_map(at).map_or_else(|| local.and_utc().into(), Self::from)
    }

    pub fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp_micros(self.0).unwrap_or_default()
    }
}

impl<Zone: TimeZone> From<DateTime<Zone>> for Time {
    fn from(moment: DateTime<Zone>) -> Self {
        Self(moment.timestamp_micros())
    }
}

impl Add<TimeDelta> for Time {
    type Output = Self;

    fn add(self, span: TimeDelta) -> Self {
        Self(self.0.saturating_add(span.num_milliseconds().saturating_mul(1000)))
    }
}

impl Sub<TimeDelta> for Time {
    type Output = Self;

    fn sub(self, span: TimeDelta) -> Self {
        self + -span
    }
}

impl Sub for Time {
    type Output = TimeDelta;

    fn sub(self, earlier: Self) -> TimeDelta {
        TimeDelta::microseconds(self.0.saturating_sub(earlier.0))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.utc().to_rfc3339_opts(SecondsFormat::Secs, true))
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        DateTime::<Utc>::deserialize(deserializer).map(Self::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ts_keeps_every_digit_and_always_prints_six() {
        for (typed, printed) in [
            ("1734193354.561659", "1734193354.561659"),
            ("1734193354.000100", "1734193354.000100"),
            ("1734193354.5", "1734193354.500000"),
            ("1734193354", "1734193354.000000"),
        ] {
            assert_eq!(typed.parse::<SlackTs>().unwrap().to_string(), printed);
        }
    }

    #[test]
    fn what_is_no_ts_is_refused() {
        for text in ["", ".5", "-1.000000", "1e9", "1734193354.5616593", "draft:1", "1.2.3"] {
            assert!(text.parse::<SlackTs>().is_err(), "{text}");
        }
    }
}
