//! The team as the owner names it: member ids, names and links to profiles.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::source;
use super::typed::{self, Parsed, quoted};

const MAX_TEAMMATES: usize = 500;
/// Slack's own limit.
const MAX_NAME_CHARS: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Teammate {
    Id(String),
    /// As typed, without the `@`.
    Name(String),
}

impl Teammate {
    /// The same for all spellings of one name: `@ana.lopez` is Ana Lopez.
    pub fn folded(&self) -> String {
        match self {
            Self::Id(id) => id.clone(),
            Self::Name(name) => Self::fold(name),
        }
    }

    pub fn fold(name: &str) -> String {
        let letters = name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
        std::iter::once('@').chain(letters).collect()
    }

    fn named(text: &str) -> Parsed<Self> {
        let name = text.trim_start_matches(['@', '＠']);
        if source::is_slack_credential(name) {
            Err("one entry is a Slack credential, which this setting would show".into())
        } else if name.contains('@') {
            Err(format!("{} is an e-mail address, which Slack's messages lack", quoted(text)))
        } else if name.starts_with('#')
            || !name.contains(char::is_alphanumeric)
            || name.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER)
            || name.chars().count() > MAX_NAME_CHARS
        {
            Err(format!("{} is not a person's name, id or link", quoted(text)))
        } else {
            Ok(Self::Name(name.into()))
        }
    }
}

impl fmt::Display for Teammate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) if is_bare_id(id) => f.write_str(id),
            Self::Id(id) => write!(f, "<@{id}>"),
            Self::Name(name) => write!(f, "@{name}"),
        }
    }
}

/// A name may hold spaces, so it ends only at a comma, a line's end, an `@`, an id or a link.
pub(super) fn list(text: &str) -> Parsed<Vec<Teammate>> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"(<[^<>]*>)|\[[^\[\]]*\]\(([^()\s]+)\)|([,;，、；\n"“”]|[^\s,;，、；"“”\[\]]+)"#,
        )
        .expect("a valid pattern")
    });
    if text.starts_with('{') {
        return Err("that is a JSON object, not a list".into());
    }
    let text = serde_json::from_str::<Vec<String>>(text).map_or(text.into(), |it| it.join("\n"));
    let words = WORD.captures_iter(&text).map(|found| found.extract::<1>().1[0]);
    let (mut found, mut name) = (Vec::new(), Vec::new());
    for word in words.chain([","]) {
        let is_gap = word == "and" || word.chars().all(|c| ",;，、；\n\"“”-–*•&".contains(c));
        let word = typed::bare(word);
        let is_id = word.starts_with('<')
            || word.contains("://")
            || word.contains("slack.com/")
            || is_bare_id(word.trim_start_matches('@'));
        if (is_gap || is_id || word.starts_with(['@', '＠'])) && !name.is_empty() {
            found.push(Teammate::named(&std::mem::take(&mut name).join(" "))?);
        }
        if word.starts_with("<!subteam") {
            return Err("a user group cannot stand for its members".into());
        } else if is_id {
            found.push(Teammate::Id(source::user_id(word)?));
        } else if !is_gap {
            name.push(word);
        }
    }
    let mut seen = std::collections::HashSet::new();
    found.retain(|teammate| seen.insert(teammate.folded()));
    if found.len() > MAX_TEAMMATES {
        return Err(format!("there are more than {MAX_TEAMMATES} people"));
    }
    Ok(found)
}

pub(super) fn spelled(team: &[Teammate]) -> Value {
    team.iter().map(Teammate::to_string).collect()
}

/// `WU` and `will2` are names.
fn is_bare_id(word: &str) -> bool {
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    let is_alphanumeric = word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_alphanumeric && (has_digit || word.len() >= 9) && source::user_id(word).is_ok()
}
