//! Regular expressions in JavaScript's syntax, none of which can run without end.

use std::sync::LazyLock;

use super::fields::{Field, Read};
use crate::error::{Code, Error, Result};
use crate::phrase::clipped;

const LONGEST: usize = 10_000;

/// What follows `\u` in an emoji that is written as two halves, and what follows `{` in a count.
static SURROGATES: LazyLock<regex::Regex> =
    LazyLock::new(|| fixed(r"(?i)^d[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}"));
static COUNT: LazyLock<regex::Regex> = LazyLock::new(|| fixed(r"^[0-9]+(,[0-9]*)?\}"));

fn fixed(pattern: &str) -> regex::Regex {
    regex::Regex::new(&format!("(?-u){pattern}")).expect("a valid pattern")
}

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
        if source.contains('\u{8}') {
            return Err(pattern.wrong(r"in JSON \b is a backspace; write \\b"));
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
                Some(class @ ('w' | 'd')) if has_ascii_words => {
                    let members = if class == 'w' { "0-9A-Za-z_" } else { "0-9" };
                    out += &if in_class { members.into() } else { format!("[{members}]") };
                    // To JavaScript it starts no range.
                    out.extend((in_class && chars.as_str().starts_with('-')).then_some('\\'));
                }
                Some('u') if SURROGATES.is_match(chars.as_str()) => {
                    let unit = |at: usize| {
                        u16::from_str_radix(&chars.as_str()[at..at + 4], 16).unwrap_or_default()
                    };
                    out += &String::from_utf16_lossy(&[unit(0), unit(6)]);
                    chars.nth(9);
                }
                Some(named @ ('p' | 'P' | 'u')) if chars.as_str().starts_with('{') => {
                    out.extend(['\\', named].into_iter().chain(chars.next()));
                }
                Some(angle @ ('<' | '>')) => out.push(angle),
                next => out.extend(['\\'].into_iter().chain(next)),
            },
            '[' if !in_class && chars.as_str().starts_with("^]") => {
                chars.nth(1);
                out += "(?s:.)";
            }
            '{' if !COUNT.is_match(chars.as_str()) => out += r"\{",
            '[' | '&' | '~' if in_class => out.extend(['\\', c]),
            _ => {
                in_class = c == '[' || (in_class && c != ']');
                out.push(c);
            }
        }
    }
    out
}
