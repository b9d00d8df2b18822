//! The lines by which an agent tells the app something, such as `PR: <url> fix 2`.

use std::sync::LazyLock;

use regex::Regex;

use super::Finding;
use crate::repository::Repository;

#[derive(Debug, Clone, PartialEq)]
pub enum Told {
    Verdict(Finding),
    PullRequest(u32),
    Ticket(String),
}

/// Models dress such lines in Markdown. A quoted one is not the agent's own word.
static LINE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?im)^[ \t*_`#+-]*(?:\d+[.)][ *_`]+)?(?<before>fix ?#?\d+[ \t*_`:–—-]+)?(?<word>verdict|pr|ticket|title|reply)[ *_`]*[:：][ \t*_`]*(?<rest>.*)$";
    Regex::new(pattern).expect("a valid pattern")
});
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)(?:^|[\s(,*_`])fix ?#?(\d+)").expect("a valid pattern"));
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"https://[^\s<>()\[\]|*`]*[^\s<>()\[\]|*`.,;_]|^[A-Z][A-Z0-9]{0,9}-\d+";
    Regex::new(pattern).expect("a valid pattern")
});

/// In their order, each with the number of its fix where it gives one. A pull request counts only
/// in this repository.
pub fn told(message: &str, repository: &Repository) -> Vec<(Option<u32>, Told)> {
    let read = |line: regex::Captures| {
        let rest = line["rest"].trim();
        let address = || ADDRESS.find(rest).map(|it| it.as_str());
        let told = match line["word"].to_lowercase().as_str() {
            "verdict" => Told::Verdict(finding(rest)?),
            "pr" => Told::PullRequest(pull_number(address()?, repository)?),
            "ticket" => Told::Ticket(address().filter(|it| is_linears(it))?.into()),
            _ => return None,
        };
        let numbered = line.name("before").map_or(rest, |it| it.as_str());
        Some((named_fix(numbered), told))
    };
    LINE.captures_iter(message).filter_map(read).collect()
}

/// The first fix that a text names, as in "in fix 2, rename it".
pub fn named_fix(text: &str) -> Option<u32> {
    NUMBER.captures(text)?[1].parse().ok()
}

/// The rest of the first line that begins with this word, and all below it.
pub fn from_line<'a>(word: &str, message: &'a str) -> Option<&'a str> {
    let line = LINE.captures_iter(message).find(|it| it["word"].eq_ignore_ascii_case(word))?;
    Some(message[line.name("rest")?.start()..].trim())
}

fn finding(text: &str) -> Option<Finding> {
    let text = text.to_lowercase().replace(['-', '_'], " ");
    let spellings = [
        ("real", Finding::Real),
        ("false alarm", Finding::FalseAlarm),
        ("not real", Finding::FalseAlarm),
        ("needs plan", Finding::NeedsPlan),
        ("needs a plan", Finding::NeedsPlan),
    ];
    let text = text.trim_start_matches(['"', '“']);
    let fits = |spelling: &str| {
        text.strip_prefix(spelling).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    spellings.into_iter().find(|(spelling, _)| fits(spelling)).map(|(_, finding)| finding)
}

/// The app files GitHub's issues itself. A PR closes its ticket, so no other link may become that.
fn is_linears(ticket: &str) -> bool {
    ticket.starts_with("https://linear.app/") || !ticket.contains('/')
}

fn pull_number(address: &str, repository: &Repository) -> Option<u32> {
    let (_, rest) = Repository::leading(address).filter(|(it, _)| it == repository)?;
    rest.strip_prefix("/pull/")?.split(['/', '#', '?']).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(message: &str) -> Vec<(Option<u32>, Told)> {
        told(message, &"acme/app".parse().unwrap())
    }

    #[test]
    fn a_line_is_read_as_models_write_it() {
        for line in [
            "PR: https://github.com/acme/app/pull/12 fix 2",
            "pr: <https://github.com/Acme/App/pull/12> (Fix #2)\r",
            "- **PR:** [#12](https://github.com/acme/app/pull/12/files), fix 2.",
            "2. `PR: https://github.com/acme/app/pull/12 fix 2`",
            "Fix 2 – PR: https://github.com/acme/app/pull/12.",
        ] {
            assert_eq!(
                read(&format!("Done.\n{line}\n")),
                [(Some(2), Told::PullRequest(12))],
                "{line}"
            );
        }
        assert_eq!(
            read("**Verdict**: False-alarm\nVERDICT: needs a plan fix 10\nTICKET: ENG-12"),
            [
                (None, Told::Verdict(Finding::FalseAlarm)),
                (Some(10), Told::Verdict(Finding::NeedsPlan)),
                (None, Told::Ticket("ENG-12".into())),
            ]
        );
    }

    #[test]
    fn what_is_quoted_foreign_or_vague_tells_nothing() {
        for line in [
            "> VERDICT: real",
            "They wrote VERDICT: real",
            "VERDICT: really hard to say",
            "PR: https://github.com/other/app/pull/12 fix 1",
            "PR: https://github.com.example/acme/app/pull/12 fix 1",
            "PR: https://github.com/acme/app/issues/12 fix 1",
            "TICKET: none",
            "TICKET: https://github.com/acme/app/issues/3",
        ] {
            assert_eq!(read(line), [], "{line}");
        }
    }

    #[test]
    fn a_reply_is_all_that_follows_its_line() {
        assert_eq!(
            from_line("reply", "Here it is.\n**REPLY:**\nThanks.\nBye"),
            Some("Thanks.\nBye")
        );
        assert_eq!(from_line("reply", "Thanks."), None);
    }
}
