//! Slack's error codes as causes and remedies, and whether a failed call may have done its work.

use std::time::Duration;

use super::parse::Object;
use super::{PostError, SourceKind};
use crate::error::{Code, Error};

/// For a rate limit that names no time.
pub const DEFAULT_WAIT: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Failure {
    pub error: Error,
    /// The call may have taken effect all the same.
    pub unsure: bool,
    /// What could make a read succeed. Posts are never retried.
    pub retry: Retry,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Retry {
    Never,
    Soon,
    After(Duration),
}

impl Failure {
    pub fn unsure(error: Error) -> Self {
        Self { error, unsure: true, retry: Retry::Never }
    }

    pub fn retry(self, retry: Retry) -> Self {
        Self { retry, ..self }
    }

    pub fn rate_limited(wait: Duration) -> Self {
        let error = Error::new(
            Code::RateLimited,
            "Slack is limiting how often it may be called.",
            "Wait a minute. If this goes on, watch fewer channels or poll less often, in Settings.",
        );
        let retry_after_secs = Some(wait.as_secs().try_into().unwrap_or(u32::MAX));
        Self::from(Error { retry_after_secs, ..error }).retry(Retry::After(wait))
    }

    /// An answer with `ok: false`.
    pub fn of_answer(answer: &Object, source: SourceKind) -> Self {
        Self::of_code(&answer.text("error"), &answer.text("needed"), source)
    }

    /// `needed` is the scope that came with the code, if any.
    pub fn of_code(code: &str, needed: &str, source: SourceKind) -> Self {
        let explained = |kind, cause: &str, hint: &str| {
            Self::from(Error::new(kind, format!("{cause} ({code})."), hint))
        };
        match code {
            "invalid_auth" | "not_authed" | "token_expired" | "token_revoked"
            | "account_inactive" => {
                explained(Code::SignedOut, "Slack does not accept the login", sign_in(source))
            }
            "missing_scope" => {
                let scope = if is_word(needed) { &needed.replace(',', " or ") } else { "it needs" };
                explained(
                    Code::NotAllowed,
                    &format!("The token lacks the scope {scope}"),
                    "Add it under Scopes on your Slack app's OAuth & Permissions page, and \
                     reinstall the app.",
                )
            }
            "not_allowed_token_type" => explained(
                Code::NotAllowed,
                "Slack does not take this kind of token",
                "Use the User OAuth Token of your Slack app; it starts with xoxp.",
            ),
            "channel_not_found"
            | "not_in_channel"
            | "channel_is_limited_access"
            | "access_denied" => explained(
                Code::UnknownChannel,
                "The channel does not exist, or you are not in it",
                "Join it in Slack, or take it off the watched channels.",
            ),
            "thread_not_found" | "message_not_found" => explained(
                Code::NotFound,
                "The thread is gone from Slack",
                "It was probably deleted.",
            ),
            "file_not_found" | "file_deleted" | "not_visible" => explained(
                Code::NotFound,
                "The file is gone from Slack, or hidden from you",
                "Look for it in Slack.",
            ),
            "user_not_found" | "user_not_visible" | "bot_not_found" => {
                explained(Code::NotFound, "Slack knows no such person", "Check the id or login.")
            }
            "is_archived" => {
                explained(Code::NotAllowed, "The channel is archived", "Unarchive it in Slack.")
            }
            "plan_upgrade_required" => explained(
                Code::Unsupported,
                "The workspace's plan does not include this",
                "Slack Radar works without it.",
            ),
            "ratelimited" | "rate_limited" => Self::rate_limited(DEFAULT_WAIT),
            "fatal_error"
            | "internal_error"
            | "service_unavailable"
            | "request_timeout"
            | "unknown_error"
            | "org_login_required"
            | "team_added_to_org" => Self::unsure(slack_is_failing(code)).retry(Retry::Soon),
            _ if is_policy(code) => explained(
                Code::NotAllowed,
                "The workspace's rules forbid this",
                "Ask an admin of the workspace, and quote that code.",
            ),
            _ if is_word(code) => explained(
                Code::SourceFailed,
                "Slack refused the call",
                "Look that code up in Slack's API reference.",
            ),
            _ => Self::unsure(unreadable(source)),
        }
    }
}

/// A plain error is a call that certainly did nothing.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, unsure: false, retry: Retry::Never }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}

impl From<Failure> for PostError {
    fn from(failure: Failure) -> Self {
        if failure.unsure { Self::Unknown(failure.error) } else { Self::Refused(failure.error) }
    }
}

pub fn sign_in(source: SourceKind) -> &'static str {
    match source {
        SourceKind::Token => {
            "Copy the User OAuth Token from your Slack app's OAuth & Permissions page, and paste \
             it in Settings (slack_token)."
        }
        SourceKind::Mcp => "Sign in again the way that your MCP server asks; polling then resumes.",
        SourceKind::Slacrawl => "Sign slacrawl in again, and run `slacrawl sync`.",
    }
}

pub fn slack_is_failing(how: &str) -> Error {
    Error::new(
        Code::SourceFailed,
        format!("Slack has a problem of its own ({how})."),
        "It usually passes; slack-status.com tells of outages.",
    )
}

pub fn unreadable(source: SourceKind) -> Error {
    let (who, hint) = match source {
        SourceKind::Token => {
            ("Slack's", "Check any proxy or Wi-Fi sign-in page, and the API address in Settings.")
        }
        SourceKind::Mcp => ("The MCP server's", "Update the server, or connect with a token."),
        SourceKind::Slacrawl => {
            ("The slacrawl database's", "Check its path in Settings, and update slacrawl.")
        }
    };
    Error::new(Code::SourceFailed, format!("{who} answer could not be read."), hint)
}

fn is_policy(code: &str) -> bool {
    const CODES: &[&str] = &[
        "accesslimited",
        "cannot_reply_to_message",
        "ekm_access_denied",
        "enterprise_is_restricted",
        "no_permission",
        "team_access_not_granted",
        "two_factor_setup_required",
    ];
    CODES.contains(&code) || (code.starts_with("restricted_action") && is_word(code))
}

/// Only what is shaped like a code or a list of scopes is quoted, so no answer can echo a token.
fn is_word(text: &str) -> bool {
    (1..=100).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_lowercase() || b"_:.,".contains(&byte))
}
