//! Reads what a model asks for. Its text is never passed on as it came.

use icu_normalizer::ComposingNormalizerBorrowed;

use crate::error::{Code, Error, Result};
use crate::redact::{MARK, redact};
use crate::repository::Repository;

/// GitHub's limit, which qualifiers do not count towards.
const LONGEST_KEYWORDS: usize = 256;

/// These go with their value, which as a keyword would only lose hits. No other colon gets through
/// either.
const QUALIFIERS: &str = "archived assignee author base closed commenter comments created draft has \
    head in interactions involves is label language linked mentions merged milestone no org owner \
    project reactions reason repo review sort state status team type updated user";

/// What stands for a repository.
pub enum Named {
    Nothing,
    Whole(Repository),
    /// Without its owner; or anything else, which then fits none.
    Short(String),
}

impl Named {
    pub fn fits(&self, repository: &Repository) -> bool {
        match self {
            Self::Nothing => false,
            Self::Whole(whole) => whole == repository,
            Self::Short(name) => repository.as_str().split('/').nth(1) == Some(name),
        }
    }
}

pub fn repository(typed: &str) -> Named {
    match Repository::leading(typed) {
        Some((repository, _)) => Named::Whole(repository),
        None if typed.trim().is_empty() => Named::Nothing,
        None => Named::Short(typed.trim().to_ascii_lowercase()),
    }
}

pub fn reference(typed: &str) -> (Named, Option<u32>) {
    let number = |digits: &str| digits.parse().ok().filter(|number| *number > 0);
    if let Some((repository, rest)) = Repository::leading(typed) {
        let after = ["#", "/issues/", "/pull/"].into_iter().find_map(|it| rest.strip_prefix(it));
        let digits = after.and_then(|after| after.split(['/', '#', '?']).next());
        return (Named::Whole(repository), digits.and_then(number));
    }
    match typed.trim().split_once('#') {
        Some((name, digits)) => (repository(name), number(digits)),
        None if typed.trim().bytes().all(|it| it.is_ascii_digit()) => {
            (Named::Nothing, number(typed.trim()))
        }
        None => (repository(typed), None),
    }
}

/// Plain words, as many as GitHub takes: no qualifier, operator, quote, bracket or credential.
pub fn keywords(typed: &str) -> Result<String> {
    let typed = ComposingNormalizerBorrowed::new_nfkc().normalize(typed);
    let typed = redact(&typed).replace(MARK, " ");
    let is_qualifier = |token: &&str| {
        let named = token.trim_start_matches(|c: char| !c.is_alphanumeric()).split_once(':');
        named.is_some_and(|(name, value)| {
            !value.is_empty()
                && !value.starts_with(':')
                && QUALIFIERS.split(' ').any(|it| it.eq_ignore_ascii_case(name))
        })
    };
    // Thai and Indic vowel signs are not alphanumeric, but belong to their word.
    let is_letter = |c: char| c.is_alphanumeric() || ('\u{900}'..='\u{e7f}').contains(&c);
    let words = (typed.split_whitespace().filter(|token| !is_qualifier(token)))
        .flat_map(|token| token.split(|c| !is_letter(c) && !"_-.".contains(c)))
        .map(|word| word.trim_matches(['-', '.']))
        .filter(|word| word.contains(is_letter))
        .filter(|word| !["and", "or", "not"].iter().any(|it| it.eq_ignore_ascii_case(word)));
    let (mut taken, mut length) = (Vec::new(), 0);
    for word in words {
        let more = word.chars().count() + 1;
        if length + more <= LONGEST_KEYWORDS {
            length += more;
            taken.push(word);
        }
    }
    if taken.is_empty() {
        let hint = "Give a few plain words. Qualifiers and operators are left out.";
        return Err(Error::new(Code::BadRequest, "There is no word to search GitHub for.", hint));
    }
    Ok(taken.join(" "))
}
