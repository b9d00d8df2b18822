//! Tells what an MCP server's error text means. Only exact codes and phrases count: a "403" or a
//! "cookie" in one channel's error is no lost login.

use std::sync::LazyLock;

use regex::Regex;
use secrecy::{ExposeSecret, SecretString};

use super::{KIND, pattern};
use crate::error::{Code, Error};
use crate::settings::Connection;
use crate::slack::failure::{DEFAULT_WAIT, Failure, Retry, sign_in, slack_is_failing};
use crate::slack::parse::Object;

/// Slack's code, in a quoted answer, in the words of Slack's Node library, or alone.
static SLACK_CODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) "ok" \s*:\s* false [^{}]*? "error" \s*:\s* "([a-z_]+)"
        | "error" \s*:\s* "([a-z_]+)" [^{}]*? "ok" \s*:\s* false
        | API\ error\ occurred:\ ([a-z_]+)
        | \A \s* (?:[a-z\ ]*failed[a-z\ ]*:\ )? ([a-z]+ (?:_[a-z]+)+ | accesslimited) \s* \z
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
    pattern(
        r#"(?x) fetch\ failed | \bE(AI_AGAIN|CONNREFUSED|CONNRESET|NETUNREACH|NOTFOUND|TIMEDOUT)\b
        | \b(Get|Post)\ "https://[^"]+":\x20"#,
    )
});
static RETRY_AFTER: LazyLock<Regex> = LazyLock::new(|| pattern(r"retry after ([0-9hms]+)"));
static OUTAGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"slack server error: (5\d\d)"));
/// korotovsky's server checks its own key at each call of a tool.
static WRONG_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\A(authentication error: |unauthorized request)"));

/// What the server was given, and may echo.
#[derive(Default)]
pub struct Secrets(Vec<SecretString>);

impl Secrets {
    pub fn of(connection: &Connection) -> Self {
        Self(connection.slack_mcp_env.values().chain(&connection.slack_mcp_key).cloned().collect())
    }

    /// The server's own words, fit to quote: short, and with none of these.
    pub fn quote(&self, text: &str) -> String {
        let long = self.0.iter().map(ExposeSecret::expose_secret).filter(|it| it.len() >= 8);
        let text = long.fold(text.to_owned(), |text, secret| text.replace(secret, "[redacted]"));
        let text = crate::redact::redact(&text);
        let words: Vec<&str> = text.split(|c: char| c.is_whitespace() || c.is_control()).collect();
        let line = words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        line[..line.floor_char_boundary(300)].trim_end_matches('.').into()
    }
}

pub fn read(text: &str, secrets: &Secrets) -> Failure {
    let quoting = |code, cause: &str, hint: &str| {
        Error::new(code, format!("The MCP server {cause}: {}.", secrets.quote(text)), hint)
    };
    if let Some(code) = captured(&SLACK_CODE, text) {
        let needed = captured(&NEEDED, text).unwrap_or_default();
        Failure::of_code(code, needed, KIND).retry(Retry::Never)
    } else if WRONG_KEY.is_match(text) {
        wrong_key().into()
    } else if is_warming_up(text) {
        let hint = "Try again once it has listed the workspace, or start it with --no-cache.";
        Error::new(Code::SourceFailed, "The MCP server is still starting.", hint).into()
    } else if SIGN_IN.is_match(text) {
        quoting(Code::SignedOut, "is signed out", sign_in(KIND)).into()
    } else if RATE_LIMIT.is_match(text) {
        match captured(&RETRY_AFTER, text).and_then(|it| humantime::parse_duration(it).ok()) {
            Some(wait) => Failure::rate_limited(wait),
            None => Failure::rate_limited(DEFAULT_WAIT).retry(Retry::Never),
        }
    } else if let Some(status) = captured(&OUTAGE, text) {
        Failure::unsure(slack_is_failing(&format!("HTTP {status}")))
    } else if NO_NETWORK.is_match(text) {
        let hint = "Check the network, and any VPN or proxy.";
        Failure::unsure(quoting(Code::Offline, "cannot reach Slack", hint))
    } else {
        let hint = "If this goes on, run the server in a terminal to see its log.";
        Failure::unsure(quoting(Code::SourceFailed, "reported an error", hint))
    }
}

/// Over HTTP, korotovsky's server answers before its cache is filled, and refuses some tools.
pub fn is_warming_up(text: &str) -> bool {
    ["users", "channels"].iter().any(|it| text.starts_with(&format!("{it} cache is not ready yet")))
}

pub fn wrong_key() -> Error {
    let hint = "In Settings, give the key that the server was started with (slack_mcp_key).";
    Error::new(Code::SignedOut, "The MCP server does not accept its key.", hint)
}

/// The cause in the fatal entry of a JSON log. Its `message` blames the login even for a network
/// failure, so it counts only where there is no `error`.
pub fn fatal(log: &str) -> Option<String> {
    let entry = log.lines().map(Object::parse).find(|entry| entry.text("level") == "fatal")?;
    entry.first(&["error", "message"]).map(String::from)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_slacks_codes_and_sign_in_prose_mean_a_lost_login() {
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
            ("failed to fetch your channels: missing_scope", Code::NotAllowed, false),
            ("slack rate limit exceeded, retry after 1m30s", Code::RateLimited, false),
            ("slack server error: 503 Service Unavailable", Code::SourceFailed, true),
            (r#"Post "https://acme.slack.com/api/auth.test": EOF"#, Code::Offline, true),
            ("getaddrinfo ENOTFOUND slack.com", Code::Offline, true),
        ] {
            let failure = read(text, &Secrets::default());
            assert_eq!((failure.error.code, failure.unsure), (code, unsure), "{text}");
        }
    }
}
