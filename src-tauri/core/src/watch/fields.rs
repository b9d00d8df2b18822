//! Reads JSON while it keeps each value's place, so that a mistake can be pointed at.

use std::cell::RefCell;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde_json::Value;

/// The way to a value: names of fields, and places in lists.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Path(pub Vec<String>);

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, step) in self.0.iter().enumerate() {
            match step.parse::<usize>() {
                Ok(_) => write!(f, "[{step}]")?,
                Err(_) => write!(f, "{}{step}", if at == 0 { "" } else { "." })?,
            }
        }
        Ok(())
    }
}

#[derive(Debug, Clone)]
pub struct Remark {
    pub path: Path,
    pub words: String,
}

pub type Read<T> = Result<T, Remark>;

/// A value that may be absent, which `null` is too.
#[derive(Clone)]
pub struct Field<'a> {
    pub value: &'a Value,
    path: Path,
    left_out: &'a RefCell<Vec<Remark>>,
}

impl<'a> Field<'a> {
    pub fn root(value: &'a Value, left_out: &'a RefCell<Vec<Remark>>) -> Self {
        Self { value, path: Path::default(), left_out }
    }

    pub fn get(&self, name: &str) -> Self {
        self.step(name.into(), &self.value[name])
    }

    fn step(&self, step: String, value: &'a Value) -> Self {
        let path = Path([&self.path.0[..], &[step]].concat());
        Self { value, path, left_out: self.left_out }
    }

    pub fn wrong(&self, words: impl Into<String>) -> Remark {
        Remark { path: self.path.clone(), words: words.into() }
    }

    pub fn is_given(&self) -> bool {
        !self.value.is_null()
    }

    pub fn leave_out(&self, why: impl Into<String>) {
        if self.is_given() {
            self.left_out.borrow_mut().push(self.wrong(why));
        }
    }

    /// An object with these fields. Others are left out, for this reason.
    pub fn only(self, known: &[&str], why: &str) -> Read<Self> {
        if self.is_given() && !self.value.is_object() {
            return Err(self.wrong("it must be an object in { }"));
        }
        for name in self.value.as_object().into_iter().flat_map(|it| it.keys()) {
            if known.contains(&&**name) {
                continue;
            }
            // Without its `matchers` a channel would match everything, so a slip is not passed over.
            let is_slip = |it: &&&str| it.len() > 4 && strsim::osa_distance(it, name) == 1;
            match known.iter().find(is_slip).filter(|meant| !self.get(meant).is_given()) {
                Some(meant) => {
                    return Err(self.get(name).wrong(format!("did you mean \"{meant}\"")));
                }
                None => self.get(name).leave_out(why),
            }
        }
        Ok(self)
    }

    pub fn with(self, known: &[&str]) -> Read<Self> {
        self.only(known, "A watch has no such field here.")
    }

    /// One value stands for a list of it.
    pub fn list(&self) -> Vec<Self> {
        match self.value {
            Value::Null => Vec::new(),
            Value::Array(values) => {
                let all = values.iter().enumerate().map(|(at, it)| self.step(at.to_string(), it));
                all.filter(Self::is_given).collect()
            }
            _ => vec![self.clone()],
        }
    }

    /// None where it is absent or blank.
    pub fn text(&self) -> Read<Option<String>> {
        match self.value {
            Value::Null => Ok(None),
            Value::String(text) => Ok((!text.trim().is_empty()).then(|| text.clone())),
            Value::Number(number) => Ok(Some(number.to_string())),
            _ => Err(self.wrong("it must be a text in quotes")),
        }
    }

    pub fn trimmed(&self) -> Read<Option<String>> {
        Ok(self.text()?.map(|text| text.trim().into()))
    }

    pub fn needed_text(&self) -> Read<String> {
        self.text()?.ok_or_else(|| self.wrong("it is missing or empty"))
    }

    pub fn texts(&self) -> Read<Vec<String>> {
        self.list().iter().filter_map(|it| it.text().transpose()).collect()
    }

    pub fn word<Word: FromStr<Err = crate::Error>>(&self) -> Read<Word> {
        let refused =
            |it: crate::Error| format!("{} {}", it.message, it.hint.trim_end_matches('.'));
        self.needed_text()?.parse().map_err(|error| self.wrong(refused(error)))
    }

    pub fn flag(&self, default: bool) -> Read<bool> {
        match self.value {
            Value::Null => Ok(default),
            Value::Bool(flag) => Ok(*flag),
            other => (other.as_str().and_then(|it| crate::settings::yes_or_no(it).ok()))
                .ok_or_else(|| self.wrong("it must be true or false")),
        }
    }

    pub fn number(&self, within: RangeInclusive<f64>) -> Read<Option<f64>> {
        let typed = || self.value.as_str()?.trim().parse().ok();
        match self.value.as_f64().or_else(typed).filter(|number| within.contains(number)) {
            None if self.is_given() => Err(self.wrong(format!(
                "it must be a number from {} to {}",
                within.start(),
                within.end()
            ))),
            number => Ok(number),
        }
    }

    pub fn count(&self, least: u32, most: u32) -> Read<Option<u32>> {
        Ok(self.number(least.into()..=most.into())?.map(|number| number.round() as u32))
    }

    pub fn share(&self, default: f64) -> Read<f64> {
        Ok(self.number(0.0..=10.0)?.unwrap_or(default))
    }
}
