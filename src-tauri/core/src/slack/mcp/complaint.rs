//! Tells what an MCP server's error text means. Only exact codes and phrases count: a "403" or a
//! "cookie" in one channel's error is no lost login.

use std::sync::LazyLock;

use regex::Regex;

use super::KIND;
use super::launch::Launch;
use crate::error::{Code, Error};
use crate::slack::failure::{DEFAULT_WAIT, Failure, sign_in};

/// Slack's code, in a quoted answer, in the words of Slack's Node library, or alone.
static SLACK_CODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) "ok" \s*:\s* false [^{}]*? "error" \s*:\s* "([a-z_]+)"
        | "error" \s*:\s* "([a-z_]+)" [^{}]*? "ok" \s*:\s* false
        | API\ error\ occurred:\ ([a-z_]+)
        | \A \s* ([a-z]+ (?:_[a-z]+)+) \s* \z
        | \b (invalid_auth | not_authed | token_expired | token_revoked | account_inactive) \b"#,
    )
});
static NEEDED: LazyLock<Regex> = LazyLock::new(|| pattern(r#""needed"\s*:\s*"([^"]+)""#));
static SIGN_IN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\bmwinit\b|\bmidway\b.*(expired|authenticat)|(expired|authenticat).*\bmidway\b")
});
static RATE_LIMIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\bratelimited\b|rate limit exceeded|status code 429\b"));
static NO_NETWORK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"fetch failed|\bE(AI_AGAIN|CONNREFUSED|CONNRESET|NETUNREACH|NOTFOUND|TIMEDOUT)\b")
});

pub fn read(text: &str, launch: &Launch) -> Failure {
    let quoting = |code, cause: &str, hint: &str| {
        Error::new(code, format!("The MCP server {cause}: {}.", launch.quote(text)), hint)
    };
    if let Some(code) = captured(&SLACK_CODE, text) {
        Failure::of_code(code, captured(&NEEDED, text).unwrap_or_default(), KIND)
    } else if SIGN_IN.is_match(text) {
        quoting(Code::SignedOut, "is signed out", sign_in(KIND)).into()
    } else if RATE_LIMIT.is_match(text) {
        Failure::rate_limited(DEFAULT_WAIT)
    } else if NO_NETWORK.is_match(text) {
        let hint = "Check the network, and any VPN or proxy.";
        Failure::unsure(quoting(Code::Offline, "cannot reach Slack", hint))
    } else {
        let hint = "If this goes on, run the server in a terminal to see its log.";
        Failure::unsure(quoting(Code::SourceFailed, "reported an error", hint))
    }
}

/// The line of a log that most likely says why the server ended. A stack trace often follows it.
pub fn main_line(log: &str) -> &str {
    static BLAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)error:|fatal"));
    let lines = || log.lines().filter(|line| !line.trim().is_empty());
    lines().find(|line| BLAME.is_match(line)).or_else(|| lines().next_back()).unwrap_or_default()
}

fn captured<'a>(pattern: &Regex, text: &'a str) -> Option<&'a str> {
    pattern.captures(text)?.iter().skip(1).flatten().next().map(|found| found.as_str())
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Connection;

    #[test]
    fn only_slacks_codes_and_sign_in_prose_mean_a_lost_login() {
        let launch = Launch::new("server", &Connection::default());
        for (text, code, unsure) in [
            (r#"bad response: {"ok":false,"error":"token_revoked"}"#, Code::SignedOut, false),
            ("An API error occurred: invalid_auth", Code::SignedOut, false),
            ("Could not authenticate with Midway", Code::SignedOut, false),
            ("Please run mwinit", Code::SignedOut, false),
            (r#"403 {"ok":false,"error":"not_in_channel"}"#, Code::UnknownChannel, false),
            ("thread_not_found", Code::NotFound, false),
            ("Request failed with status code 403", Code::SourceFailed, true),
            ("no access to #cookie-banner or #authentication", Code::SourceFailed, true),
            ("gave up midway", Code::SourceFailed, true),
            (r#"bad response: {"ok":false,"error":"fatal_error"}"#, Code::SourceFailed, true),
            ("getaddrinfo ENOTFOUND slack.com", Code::Offline, true),
        ] {
            let failure = read(text, &launch);
            assert_eq!((failure.error.code, failure.unsure), (code, unsure), "{text}");
        }
    }
}
