//! The matchers, as they are read and as they test one message.

use super::expression::Expression;
use super::fields::{Field, Read};
use super::score::Scored;
use super::{Hints, Question};
use crate::error::Result;
use crate::item::words;

const MOST: usize = 500;
const DEEPEST: usize = 16;

words!(Kind {
    Regex = "regex",
    Text = "text",
    Mention = "mention",
    Scored = "scored",
    And = "and",
    Or = "or",
    Exclude = "exclude",
});

/// One at the top of a list.
pub struct Matcher {
    pub id: String,
    pub is_exclude: bool,
    pub(super) test: Test,
}

pub(super) enum Test {
    Finds(Expression),
    Mentions(String),
    Scored(Box<Scored>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Fit {
    Yes,
    No,
    /// It hangs on the answer to this question.
    Unsure(usize),
}

impl Test {
    pub fn fit(&self, text: &str, questions: &[Question], hints: &Hints) -> Result<Fit> {
        let of = |holds| if holds { Fit::Yes } else { Fit::No };
        let (tests, decisive, otherwise) = match self {
            Self::Finds(expression) => return expression.is_in(text).map(of),
            Self::Mentions(user) => return Ok(of(mentions(text, user))),
            Self::Scored(scored) => return scored.fit(text, questions, hints),
            Self::All(tests) => (tests, Fit::No, Fit::Yes),
            Self::Any(tests) => (tests, Fit::Yes, Fit::No),
        };
        let mut doubt = None;
        for test in tests {
            match test.fit(text, questions, hints)? {
                fit if fit == decisive => return Ok(fit),
                fit @ Fit::Unsure(_) => doubt = doubt.or(Some(fit)),
                _ => {}
            }
        }
        Ok(doubt.unwrap_or(otherwise))
    }
}

/// As `<@ID>`, `<@ID|name>` or a bare `@ID`.
pub(super) fn mentions(text: &str, user: &str) -> bool {
    let is_of_a_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices('@').any(|(at, _)| {
        let rest = text[at + 1..].strip_prefix(user);
        rest.is_some_and(|rest| !rest.starts_with(is_of_a_word))
            && !text[..at].ends_with(is_of_a_word)
    })
}

pub(super) struct Reader {
    pub questions: Vec<Question>,
    count: usize,
    /// Whether `scored` matchers may use the encoder, and the model.
    helpers: (bool, bool),
}

impl Reader {
    pub fn new(defaults: Field) -> Read<Self> {
        let helpers = helpers(&defaults.with(&["embeddings", "classifier"])?, (true, true))?;
        Ok(Self { questions: Vec::new(), count: 0, helpers })
    }

    pub fn list(&mut self, list: &Field) -> Read<Vec<Matcher>> {
        let read = |field: Field| {
            let is_exclude = kind(&field)? == Kind::Exclude;
            let test = match is_exclude {
                true => {
                    self.test(field.clone().with(&["id", "type", "matcher"])?.get("matcher"), 1)?
                }
                false => self.test(field.clone(), 0)?,
            };
            Ok(Matcher { id: field.get("id").needed_text()?.trim().into(), is_exclude, test })
        };
        list.list().into_iter().map(read).collect()
    }

    fn test(&mut self, field: Field, depth: usize) -> Read<Test> {
        self.count += 1;
        if self.count > MOST {
            return Err(field.wrong(format!("there are over {MOST} matchers")));
        } else if depth > DEEPEST {
            return Err(field.wrong(format!("matchers are nested over {DEEPEST} deep")));
        }
        let with = |own: &[&str]| field.clone().with(&[&["id", "type"], own].concat());
        Ok(match kind(&field)? {
            Kind::Exclude => {
                return Err(
                    field.wrong("an exclude cannot be nested; put it at the top of its list")
                );
            }
            Kind::Regex => {
                with(&["pattern", "flags"])?;
                Test::Finds(Expression::read(&field.get("pattern"), Some(&field.get("flags")))?)
            }
            Kind::Text => {
                let terms = with(&["terms", "caseInsensitive"])?.get("terms");
                let any = Expression::of_terms(&terms, field.get("caseInsensitive").flag(true)?)?;
                Test::Finds(any.ok_or_else(|| terms.wrong("it needs at least one term"))?)
            }
            Kind::Mention => {
                let user = with(&["userId"])?.get("userId");
                let typed = user.needed_text()?;
                let id = typed.trim().trim_start_matches(['<', '@']).split(['|', '>']).next();
                let id = id.unwrap_or_default();
                // A name in small letters would be taken for an id, and never be found.
                let is_id = id == id.to_uppercase() || id.contains(|c: char| c.is_ascii_digit());
                if !(is_id && id.starts_with(['U', 'W', 'B', 'u', 'w'])) {
                    return Err(user.wrong("it must be a member's id, such as U01ABCDEF"));
                }
                Test::Mentions(id.to_uppercase())
            }
            Kind::Scored => {
                with(&[
                    "question",
                    "thresholds",
                    "scoring",
                    "heuristics",
                    "embeddings",
                    "classifier",
                ])?;
                let text = field.get("question").needed_text()?;
                let scored = Scored::read(&field, &text, self.questions.len())?;
                let (by_meaning, by_model) = helpers(&field, self.helpers)?;
                let by_meaning = by_meaning && scored.weighs_meaning();
                self.questions.push(Question { text, by_meaning, by_model, meaning: None });
                Test::Scored(Box::new(scored))
            }
            all_or_any => {
                let list = with(&["matchers"])?.get("matchers");
                let tests = list.list().into_iter().map(|it| self.test(it, depth + 1));
                match tests.collect::<Read<Vec<_>>>()? {
                    tests if tests.is_empty() => {
                        return Err(list.wrong("it needs at least one matcher"));
                    }
                    tests if all_or_any == Kind::And => Test::All(tests),
                    tests => Test::Any(tests),
                }
            }
        })
    }
}

fn kind(field: &Field) -> Read<Kind> {
    if !field.value.is_object() {
        return Err(field.wrong("it must be a matcher in { }, with an id and a type"));
    }
    field.get("type").word()
}

fn helpers(holder: &Field, (encoder, model): (bool, bool)) -> Read<(bool, bool)> {
    let is_on =
        |name, why, default| holder.get(name).only(&["enabled"], why)?.get("enabled").flag(default);
    Ok((
        is_on("embeddings", "Meaning comes from Slack Radar's own encoder.", encoder)?,
        is_on("classifier", "The crew's model is asked, and only about the unsure middle.", model)?,
    ))
}
