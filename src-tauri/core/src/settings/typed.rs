//! Words, numbers and lists as people type and paste them.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::LazyLock;

use chrono::TimeDelta;
use regex::Regex;
use serde_json::Value;

/// The error is the cause, as the second half of "Cannot set …: ".
pub(super) type Parsed<T> = Result<T, String>;

const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];

/// The value without the spaces, invisible marks and quotes that pasting puts around it.
pub(super) fn bare(mut text: &str) -> &str {
    loop {
        text = text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c));
        let unquoted = QUOTES.iter().find_map(|&(open, close)| {
            let inner = text.strip_prefix(open)?.strip_suffix(close)?;
            // `"a", "b"` is two quoted entries, not one quoted value.
            (!inner.contains(close)).then_some(inner)
        });
        match unquoted {
            Some(inner) => text = inner,
            None => return text,
        }
    }
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}')
}

/// A value for an error message: short, on one line, and with no credential in it.
pub(super) fn quoted(text: &str) -> String {
    // Redacted before it is cut, since half a credential would no longer be recognised.
    let text: String = crate::redact::redact(text).into();
    let mut shown: String =
        text.chars().take(80).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(80).is_some() {
        shown.push('…');
    }
    format!("\"{shown}\"")
}

pub(super) fn optional<T>(text: &str, parse: fn(&str) -> Parsed<T>) -> Parsed<Option<T>> {
    (!text.is_empty()).then(|| parse(text)).transpose()
}

/// For what can be switched off with a word.
pub(super) fn unless_none<T>(text: &str, parse: fn(&str) -> Parsed<T>) -> Parsed<Option<T>> {
    let is_none = ["none", "never"].iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_none || yes_or_no(text) == Ok(false) { Ok(None) } else { optional(text, parse) }
}

pub fn yes_or_no(text: &str) -> Parsed<bool> {
    match text.to_lowercase().as_str() {
        "yes" | "y" | "true" | "on" | "1" => Ok(true),
        "no" | "n" | "false" | "off" | "0" => Ok(false),
        _ => Err(format!("{} is neither yes nor no", quoted(text))),
    }
}

pub(super) fn word<Word: FromStr>(text: &str) -> Parsed<Word> {
    text.parse().map_err(|_| format!("{} is not one of its values", quoted(text)))
}

pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;，、；".contains(c)
}

/// The entries of a list: a JSON array, or words parted by commas, semicolons, spaces or lines.
pub(super) fn entries(text: &str) -> Parsed<Vec<String>> {
    // A link's label, in Slack's markup or in Markdown, may hold separators.
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(<[^<>]*>)|\[[^\[\]]*\]\(([^()\s]+)\)|([^\s,;，、；\[\]"'`“”‘’]+)"#)
            .expect("a valid pattern")
    });
    if text.starts_with('{') {
        return Err("that is a JSON object, not a list".into());
    }
    let text = match serde_json::from_str::<Vec<String>>(text) {
        Ok(list) => list.join("\n"),
        Err(_) => text.to_owned(),
    };
    let entries = ENTRY.captures_iter(&text).map(|found| bare(found.extract::<1>().1[0]));
    // Bullets and lone marks are not entries.
    let is_mark = |entry: &str| entry.chars().all(|c| "-–*•#.".contains(c));
    Ok(entries.filter(|entry| !is_mark(entry)).map(str::to_owned).collect())
}

/// What a bare number counts.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    name: &'static str,
    seconds: f64,
}

impl Unit {
    pub const SECONDS: Self = Self { name: "seconds", seconds: 1.0 };
    pub const HOURS: Self = Self { name: "hours", seconds: 3600.0 };
    pub const DAYS: Self = Self { name: "days", seconds: 86_400.0 };
}

/// A length of time with its unit, such as `90m`, `2 hours` or `1d 12h`.
pub fn span(text: &str) -> Option<TimeDelta> {
    // In lower case, because the library takes `5M` for five months.
    let span = humantime::parse_duration(&text.trim().to_lowercase()).ok()?;
    TimeDelta::from_std(span).ok()
}

pub(super) fn whole(text: &str, unit: Option<Unit>, range: RangeInclusive<u32>) -> Parsed<u32> {
    static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^([1-9][0-9]{0,2})([,.'_\s])([0-9]{3})$").expect("a valid pattern")
    });
    let amount = match THOUSANDS.captures(text).map(|found| found.extract().1) {
        Some([_, ".", _]) => {
            return Err(format!("the dot in {} could mark thousands or decimals", quoted(text)));
        }
        Some([thousands, _, rest]) => amount(&format!("{thousands}{rest}"), unit)?,
        None => amount(text, unit)?,
    };
    check_range(text, amount, *range.start(), *range.end())?;
    if amount.fract() != 0.0 {
        let of = unit.map(|unit| format!(" of {}", unit.name)).unwrap_or_default();
        return Err(format!("{} is not a whole number{of}", quoted(text)));
    }
    Ok(amount as u32)
}

/// Up to 30 days, to the second.
pub(super) fn hours(text: &str) -> Parsed<TimeDelta> {
    let hours = amount(text, Some(Unit::HOURS))?;
    check_range(text, hours, 0, 720)?;
    Ok(TimeDelta::seconds((hours * Unit::HOURS.seconds).round() as i64))
}

/// Up to 1,000, with or without the currency's sign.
pub(super) fn dollars(text: &str) -> Parsed<f64> {
    let number = ["us$", "usd", "dollars", "dollar", "$"]
        .iter()
        .fold(text.to_lowercase(), |text, sign| text.replace(sign, ""));
    let dollars = amount(number.trim(), None)?;
    check_range(text, dollars, 0, 1000)?;
    Ok(dollars.abs())
}

pub(super) fn in_hours(span: &TimeDelta) -> Value {
    if span.num_seconds() % 3600 == 0 {
        return span.num_hours().into();
    }
    // Four decimals tell every second apart.
    ((span.as_seconds_f64() / Unit::HOURS.seconds * 1e4).round() / 1e4).into()
}

fn amount(text: &str, unit: Option<Unit>) -> Parsed<f64> {
    let is_thousands =
        |(_, after): (&str, &str)| after.bytes().take_while(u8::is_ascii_digit).count() == 3;
    if text.split_once(',').is_some_and(is_thousands) {
        return Err(format!("the comma in {} could mark thousands or decimals", quoted(text)));
    }
    let dotted = text.replace(',', ".");
    let number = dotted.parse().ok().filter(|number: &f64| number.is_finite());
    number
        .or_else(|| Some(span(&dotted)?.as_seconds_f64() / unit?.seconds))
        .ok_or_else(|| format!("{} is not a number", quoted(text)))
}

fn check_range(text: &str, amount: f64, least: u32, most: u32) -> Parsed<()> {
    if amount < f64::from(least) {
        Err(format!("{} is too little", quoted(text)))
    } else if amount > f64::from(most) {
        Err(format!("{} is too much", quoted(text)))
    } else {
        Ok(())
    }
}
