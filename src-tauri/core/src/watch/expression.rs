//! Regular expressions in JavaScript's syntax, none of which can run without end.

use super::fields::{Field, Read};
use crate::error::{Code, Error, Result};
use crate::phrase::clipped;

const LONGEST: usize = 10_000;

pub enum Expression {
    /// Its time grows only with the text.
    Linear(regex::Regex),
    /// It looks around or refers back, and gives up after a million steps.
    Backtracking(Box<fancy_regex::Regex>, String),
}

impl Expression {
    pub fn read(pattern: &Field, flags: Option<&Field>) -> Read<Self> {
        let source = pattern.needed_text()?;
        if source.chars().count() > LONGEST {
            return Err(pattern.wrong(format!("it is over {LONGEST} characters")));
        }
        let mut start = String::from("(?i)");
        if let Some(flags) = flags.filter(|flags| flags.is_given()) {
            start.clear();
            for flag in flags.text()?.unwrap_or_default().to_lowercase().chars() {
                match flag {
                    'i' | 'm' | 's' => start.extend(['(', '?', flag, ')']),
                    'y' => start += r"\A",
                    'u' | 'v' | 'g' | 'd' | ' ' | ',' => {}
                    _ => return Err(flags.wrong(format!("{flag} is no flag; use i, m, s or u"))),
                }
            }
        }
        // Unicode's word boundary would put any text with an emoji on a far slower engine.
        let cause =
            match regex::Regex::new(&(start.clone() + &translated(&source, source.is_ascii()))) {
                Ok(linear) => return Ok(Self::Linear(linear)),
                Err(regex::Error::Syntax(cause)) => cause,
                Err(_) => return Err(pattern.wrong("it is too large; repeat less")),
            };
        let wrong =
            |cause: &str| pattern.wrong(format!("it is not a regular expression ({cause})"));
        // Only what the linear engine lacks; the other would let some mistakes through.
        if !["(?=", "(?!", "(?<=", "(?<!", r"\k<", r"\1", r"\2", r"\3"]
            .iter()
            .any(|it| source.contains(it))
        {
            return Err(wrong(
                cause.lines().last().unwrap_or_default().trim_start_matches("error: "),
            ));
        }
        match fancy_regex::Regex::new(&(start + &translated(&source, false))) {
            Ok(fancy) => Ok(Self::Backtracking(Box::new(fancy), source)),
            Err(error) => Err(wrong(&error.to_string())),
        }
    }

    /// Finds any of these texts, also where Slack has escaped them. None for no text.
    pub fn of_terms(terms: &Field, ignores_case: bool) -> Read<Option<Self>> {
        let spellings = terms.texts()?.into_iter().flat_map(|it| [crate::mrkdwn::escape(&it), it]);
        let mut any =
            Vec::from_iter(spellings.map(|it| regex::escape(&it).replace(['\'', '’'], "['’]")));
        any.dedup();
        if any.is_empty() {
            return Ok(None);
        }
        let built = regex::RegexBuilder::new(&any.join("|")).case_insensitive(ignores_case).build();
        built.map(|it| Some(Self::Linear(it))).map_err(|_| terms.wrong("there are too many"))
    }

    pub fn is_in(&self, text: &str) -> Result<bool> {
        match self {
            Self::Linear(linear) => Ok(linear.is_match(text)),
            Self::Backtracking(fancy, source) => fancy.is_match(text).map_err(|_| {
                let message = format!("The pattern {} takes too many steps.", clipped(source, 80));
                Error::new(
                    Code::BadRequest,
                    message,
                    "Write it without looking around or referring back.",
                )
            }),
        }
    }
}

/// Rewrites what means something else to Rust's engines.
fn translated(source: &str, has_ascii_words: bool) -> String {
    let (mut out, mut chars, mut in_class) = (String::new(), source.chars(), false);
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some(edge @ ('b' | 'B')) if has_ascii_words && !in_class => {
                    out += &format!(r"(?-u:\{edge})")
                }
                Some(angle @ ('<' | '>')) => out.push(angle),
                next => out.extend(['\\'].into_iter().chain(next)),
            },
            '[' if !in_class && chars.as_str().starts_with("^]") => {
                chars.nth(1);
                out += "(?s:.)";
            }
            '[' | '&' | '~' if in_class => out.extend(['\\', c]),
            _ => {
                in_class = c == '[' || (in_class && c != ']');
                out.push(c);
            }
        }
    }
    out
}
