//! A repository on GitHub, as people name it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Code, Error, Result};

/// `owner/name` in lower case, as GitHub ignores case. It is safe as an argument and in a query.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Repository(String);

impl Repository {
    /// Names or links, parted by commas, semicolons, spaces or lines.
    pub fn list(typed: &str) -> Result<Vec<Self>> {
        let entries = typed.split([',', ';']).flat_map(str::split_whitespace);
        let mut list = entries.map(str::parse).collect::<Result<Vec<Self>>>()?;
        list.sort();
        list.dedup();
        Ok(list)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Repository {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let lower = typed.trim().to_lowercase();
        let path = lower.trim_start_matches("https://").trim_start_matches("github.com/");
        let is_name = |part: &str| {
            part.starts_with(|c| c != '-')
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        match path.split_once('/') {
            Some((owner, name)) if is_name(owner) && is_name(name) => Ok(Self(path.into())),
            _ => Err(Error::new(
                Code::BadRequest,
                format!("\"{typed}\" is not a repository on GitHub."),
                "Give owner/name, or its link.",
            )),
        }
    }
}

impl TryFrom<String> for Repository {
    type Error = Error;

    fn try_from(typed: String) -> Result<Self> {
        typed.parse()
    }
}

impl fmt::Display for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
