//! Parts what is typed in a search into operators and free words.

use chrono::NaiveDate;
use icu_normalizer::ComposingNormalizerBorrowed;

use crate::item::words;
use crate::period::period;

const QUOTES: [char; 3] = ['"', '“', '”'];
/// As in `after:14th of March 2026`.
const LONGEST_DATE: usize = 4;

words!(Operator {
    From = "from",
    With = "with",
    In = "in",
    Is = "is",
    After = "after",
    Before = "before",
    Since = "since",
    Until = "until",
    On = "on",
    During = "during",
});

impl Operator {
    fn takes_date(self) -> bool {
        !matches!(self, Self::From | Self::With | Self::In | Self::Is)
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct Clause {
    pub operator: Operator,
    pub value: String,
    pub is_negated: bool,
}

#[derive(Debug)]
pub(super) struct Typed {
    pub clauses: Vec<Clause>,
    /// With their quotes.
    pub words: String,
}

impl Typed {
    pub fn read(search: &str) -> Self {
        // An input method may give a full-width colon, space or digit.
        let search = ComposingNormalizerBorrowed::new_nfkc().normalize(search);
        let mut is_quoted = false;
        let tokens = search.split(|c: char| {
            is_quoted ^= QUOTES.contains(&c);
            c.is_whitespace() && !is_quoted
        });
        let tokens: Vec<&str> = tokens.filter(|token| !token.is_empty()).collect();
        let (mut clauses, mut words, mut rest) = (Vec::new(), Vec::new(), &tokens[..]);
        while let [token, after @ ..] = rest {
            rest = after;
            match clause(token, after) {
                Some((clause, taken)) => {
                    clauses.push(clause);
                    rest = &after[taken..];
                }
                None => words.push(*token),
            }
        }
        Self { clauses, words: words.join(" ") }
    }
}

/// Also says how many of the next tokens belong to it.
fn clause(token: &str, next: &[&str]) -> Option<(Clause, usize)> {
    let (name, value) = token.split_once(':')?;
    let operator: Operator = name.strip_prefix('-').unwrap_or(name).parse().ok()?;
    if value.starts_with([':', '/']) {
        return None;
    }
    let with = |taken: usize| [&[value], &next[..taken]].concat().join(" ").replace(QUOTES, "");
    let taken = if operator.takes_date() && !value.starts_with(QUOTES) {
        // Any day serves to tell whether words are a date.
        let today = NaiveDate::from_ymd_opt(2000, 1, 1)?;
        let is_date = |taken: &usize| period(&with(*taken), today).is_some();
        (1..=next.len().min(LONGEST_DATE)).rev().find(is_date).unwrap_or(0)
    } else {
        // A pasted "copied from: server" is text, but "from: @ana" is not.
        let is_value = |word: &&str| match operator {
            Operator::Is => super::states::named(word).is_ok(),
            _ => word.starts_with(['@', '#']) || *word == "me",
        };
        usize::from(value.is_empty() && next.first().is_some_and(is_value))
    };
    let value = with(taken).trim().to_owned();
    let is_negated = name.starts_with('-');
    (!value.is_empty()).then_some((Clause { operator, value, is_negated }, taken))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_are_taken_out_and_all_else_stays_text() {
        for (search, clauses, words) in [
            ("FROM:\"Ana Lima\" export -in:#ops", "from=Ana Lima -in=#ops", "export"),
            ("after:3 March 2026 slow export", "after=3 March 2026", "slow export"),
            ("on:2026-03-04 500 errors", "on=2026-03-04", "500 errors"),
            ("from: @ana is: open during: last week", "from=@ana is=open during=last week", ""),
            ("导出　ｉｓ：ｏｐｅｎ", "is=open", "导出"),
            ("error:timeout https://x.test/in:a", "", "error:timeout https://x.test/in:a"),
            ("copied from: server From::from is:", "", "copied from: server From::from is:"),
            ("\"on:push is:broken\" is:bug", "is=bug", "\"on:push is:broken\""),
        ] {
            let spell = |it: &Clause| {
                format!("{}{}={}", if it.is_negated { "-" } else { "" }, it.operator, it.value)
            };
            let found: Vec<_> = Typed::read(search).clauses.iter().map(spell).collect();
            assert_eq!((&*found.join(" "), &*Typed::read(search).words), (clauses, words));
        }
    }
}
