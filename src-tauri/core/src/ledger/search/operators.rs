//! Turns a search's operators into conditions on the item `i`.

use chrono::{DateTime, Local, TimeZone};
use icu_normalizer::DecomposingNormalizerBorrowed;
use rusqlite::Connection;

use super::states::{self, Facet};
use super::typed::{Clause, Operator};
use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
use crate::ledger::items::{Conditions, Value};
use crate::ledger::sql::{Json, Queries};
use crate::ledger::{channels, names};
use crate::period::{Period, period};
use crate::time::Time;

/// Far below the depth of expression that SQLite takes.
const MOST_VALUES: usize = 100;

/// Tests of one kind are alternatives, as in `in:help in:bugs`.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Operator(Operator),
    Facet(Facet),
}

struct Test {
    kind: Option<Kind>,
    sql: &'static str,
    values: Vec<Value>,
}

pub(super) fn apply(
    db: &Connection,
    clauses: &[Clause],
    hidden: &[ChannelId],
    conditions: &mut Conditions,
) -> Result<()> {
    let mut groups: Vec<(bool, Vec<Test>)> = Vec::new();
    let values = clauses.iter().flat_map(|it| alternatives(it).map(move |value| (it, value)));
    for (count, (clause, value)) in values.enumerate() {
        if count == MOST_VALUES {
            let message = format!("The search has over {MOST_VALUES} operators.");
            return Err(Error::new(Code::BadRequest, message, "Leave some out."));
        }
        let test = test(db, clause.operator, value, hidden)?;
        let is_its = |(is_negated, tests): &&mut (bool, Vec<Test>)| {
            *is_negated == clause.is_negated && test.kind.is_some() && tests[0].kind == test.kind
        };
        match groups.iter_mut().find(is_its) {
            Some((_, tests)) => tests.push(test),
            None => groups.push((clause.is_negated, vec![test])),
        }
    }
    for (is_negated, tests) in groups {
        let any: Vec<_> = tests.iter().map(|test| format!("({})", test.sql)).collect();
        let sql = format!("({}){}", any.join(" OR "), if is_negated { " IS NOT TRUE" } else { "" });
        conditions.and(&sql, tests.into_iter().flat_map(|test| test.values));
    }
    Ok(())
}

/// Commas part them, except in a date or a quoted name.
fn alternatives(clause: &Clause) -> impl Iterator<Item = &str> {
    let is_whole = clause.value.contains(' ');
    clause.value.split(move |c| c == ',' && !is_whole).filter(|value| !value.is_empty())
}

fn test(db: &Connection, operator: Operator, value: &str, hidden: &[ChannelId]) -> Result<Test> {
    let own = Some(Kind::Operator(operator));
    let (kind, sql, values): (_, _, Vec<Value>) = match operator {
        Operator::From => {
            let sql = "i.user IN (SELECT value FROM json_each(?))";
            (own, sql, vec![Box::new(Json(people(db, value)?))])
        }
        Operator::With => {
            let sql = "EXISTS (SELECT 1 FROM messages WHERE item_id = i.id AND state = 'present'
                           AND user IN (SELECT value FROM json_each(?)))";
            (None, sql, vec![Box::new(Json(people(db, value)?))])
        }
        Operator::In => {
            let sql = "i.channel IN (SELECT value FROM json_each(?))";
            (own, sql, vec![Box::new(Json(channels(db, value, hidden)?))])
        }
        Operator::Is => {
            let (facet, sql) = states::named(value)?;
            (facet.map(Kind::Facet), sql, Vec::new())
        }
        _ => {
            let (start, end) = span(operator, value, &Local::now())?;
            let kind = own.filter(|_| matches!(operator, Operator::On | Operator::During));
            (kind, "i.ts >= ? AND i.ts < ?", vec![Box::new(start), Box::new(end)])
        }
    };
    Ok(Test { kind, sql, values })
}

/// `<@U01|ana>` and `<#C01|help>` are what a copy out of Slack's markup gives.
fn bare(value: &str) -> &str {
    value.trim_start_matches(['<', '@', '#']).split(['|', '>']).next().unwrap_or_default()
}

/// A hidden channel gets the same answer as one that does not exist.
pub fn channels(db: &Connection, value: &str, hidden: &[ChannelId]) -> Result<Vec<ChannelId>> {
    let mut called = channels::called(db, bare(value))?;
    called.retain(|id| !hidden.contains(id));
    if called.is_empty() {
        let message = format!("The ledger has no channel \"{value}\".");
        let hint = "Give its whole name or its id. To find in:… as text, put it in double quotes.";
        return Err(Error::new(Code::UnknownChannel, message, hint));
    }
    Ok(called)
}

/// Those with this id or name; or else with this word in their name; or else with its start.
pub fn people(db: &Connection, value: &str) -> Result<Vec<String>> {
    if value.eq_ignore_ascii_case("me") || value.eq_ignore_ascii_case("@me") {
        let ids = Vec::from_iter(names::owner_ids(db)?);
        let (message, hint) = ("It is not known who you are in Slack.", "Set `slack_user_id`.");
        return if ids.is_empty() {
            Err(Error::new(Code::BadRequest, message, hint))
        } else {
            Ok(ids)
        };
    }
    let (id, wanted) = (bare(value).to_uppercase(), name_words(bare(value)).concat());
    let sql = "SELECT id, name FROM names
               WHERE name IS NOT NULL AND id NOT IN (SELECT id FROM channels)";
    let closeness = |(own, name): (String, String)| {
        let words = name_words(&name);
        let fits = [
            own == id || words.concat() == wanted,
            words.contains(&wanted),
            (0..words.len()).any(|at| words[at..].concat().starts_with(&wanted)),
        ];
        Some((fits.iter().position(|fits| *fits && !wanted.is_empty())?, own))
    };
    let all = db.rows(sql, [], |row| row.try_into())?;
    let found: Vec<(usize, String)> = all.into_iter().filter_map(closeness).collect();
    if let Some(closest) = found.iter().map(|it| it.0).min() {
        return Ok(found.into_iter().filter(|it| it.0 == closest).map(|it| it.1).collect());
    }
    if db.value("SELECT EXISTS (SELECT 1 FROM unnamed WHERE id = ?)", [&id])? {
        return Ok(vec![id]);
    }
    let message = format!("The ledger knows nobody called \"{value}\".");
    let hint =
        "Give a name as it is shown, an id or me. To find it as text, put it in double quotes.";
    Err(Error::new(Code::BadRequest, message, hint))
}

/// In lower case and without accents, so that `jose.diaz` is José Díaz.
fn name_words(name: &str) -> Vec<String> {
    let name = DecomposingNormalizerBorrowed::new_nfkd().normalize(name).to_lowercase();
    let name = name.replace(|c| matches!(c, '\u{300}'..='\u{36f}'), "");
    let words = name.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation());
    words.filter(|word| !word.is_empty()).map(Into::into).collect()
}

/// As in Slack, `after:` and `before:` leave the named day out.
fn span(operator: Operator, value: &str, now: &DateTime<impl TimeZone>) -> Result<(Time, Time)> {
    let today = now.date_naive();
    let (first, next) = match period(value, today) {
        Some(Period::Days(days)) => (days.start, Some(days.end)),
        Some(Period::Since(day)) if matches!(operator, Operator::On | Operator::During) => {
            (day, None)
        }
        Some(Period::Since(day)) => (day, Some(day)),
        Some(Period::Either(one, other)) => {
            let message =
                format!("In {operator}:{value}, the day and the month could be either way round.");
            let hint = format!("Write {one} or {other}, whichever you mean.");
            return Err(Error::new(Code::BadRequest, message, hint));
        }
        None => {
            let hint = "Write it like 2026-03-14, 14 March, yesterday, last week or 7d. To find it \
                        as text, put it in double quotes.";
            return Err(Error::new(
                Code::BadRequest,
                format!("{operator}:{value} names no date."),
                hint,
            ));
        }
    };
    let (earliest, latest) = (Time::from_micros(i64::MIN), Time::from_micros(i64::MAX));
    let midnight = |day| crate::period::midnight(day, &now.timezone());
    let (start, end) = (midnight(first), next.map_or(latest, midnight));
    Ok(match operator {
        Operator::After => (end, latest),
        Operator::Before => (earliest, start),
        Operator::Since => (start, latest),
        Operator::Until => (earliest, end),
        _ => (start, end),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_runs_by_the_owners_clock_even_where_it_has_no_midnight() {
        let now = chrono_tz::America::Santiago.with_ymd_and_hms(2024, 9, 9, 8, 0, 0).unwrap();
        let (start, end) = span(Operator::On, "yesterday", &now).unwrap();
        assert_eq!(format!("{start} {end}"), "2024-09-08T04:00:00Z 2024-09-09T03:00:00Z");
    }
}
