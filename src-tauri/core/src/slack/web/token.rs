//! The kinds of token: what each can do, and what mends its failures.

use crate::error::{Code, Error};
use crate::slack::{Ability, Capabilities, manifest};

const SEARCH_SCOPE: &str = "search:read";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    User,
    Bot,
    /// Taken from a browser that is signed in to Slack.
    Session,
}

impl TokenKind {
    pub fn of(token: &str) -> Self {
        // A token that rotates has this in front.
        match token.trim().trim_start_matches("xoxe.").split('-').next() {
            Some("xoxb") => Self::Bot,
            Some("xoxc") => Self::Session,
            _ => Self::User,
        }
    }

    /// `granted` is Slack's `x-oauth-scopes` header. Without it, no scope is known to be missing.
    pub fn missing_scopes(self, granted: Option<&str>) -> Vec<String> {
        let granted = granted.filter(|_| self != Self::Session);
        let mut missing = granted.map(manifest::missing_scopes).unwrap_or_default();
        missing.retain(|scope| self != Self::Bot || scope != SEARCH_SCOPE);
        missing
    }

    pub fn capabilities(self, missing: &[String]) -> Capabilities {
        let mut can = self.at_best();
        let lacks = |scope: &str| missing.iter().any(|missing| missing == scope);
        for (scope, abilities, so) in [
            ("chat:write", &[Ability::Post, Ability::SelfDm][..], "it can only read"),
            (SEARCH_SCOPE, &[Ability::Search], "mentions are seen only in watched channels"),
            ("usergroups:read", &[Ability::Groups], "mentions of your groups go unseen"),
            ("files:read", &[Ability::Files], "images and recordings open only in Slack"),
        ] {
            can = can.unless(!lacks(scope), abilities, &lacking(scope, so));
        }
        let lists = ["channels:read", "groups:read", "im:read", "mpim:read"];
        let why = lacking("channels:read", "channels must be given as ids or links");
        can.unless(!lists.into_iter().all(lacks), &[Ability::ListChannels], &why)
    }

    /// With every scope that it can have.
    fn at_best(self) -> Capabilities {
        let warned = |title, warning: &str| Capabilities {
            warnings: vec![warning.into()],
            ..Capabilities::of(title)
        };
        match self {
            Self::User => Capabilities::of("User token"),
            Self::Bot => warned(
                "Bot token",
                "A bot reads only the channels that it was invited to, and none of your DMs.",
            )
            .without(
                &[Ability::Search],
                "Slack lets no bot search, so mentions are seen only in watched channels. A user \
                 token can search.",
            )
            .without(&[Ability::SelfDm], "A bot cannot post in your own DM. A user token can.")
            .without(
                &[Ability::PostAsOwner],
                "A reply carries the bot's name, not yours. A user token posts as you.",
            ),
            Self::Session => warned(
                "Browser session",
                "Slack does not support using a browser session this way. It may stop working at \
                 any time, and your workspace may sign you out or alert an admin.",
            ),
        }
    }

    /// Slack's codes are the same for every token, and the remedies are not.
    pub fn advise(self, error: Error) -> Error {
        let hint = match (self, error.code) {
            (Self::Bot, Code::SignedOut) => {
                "Copy the Bot User OAuth Token from your Slack app's OAuth & Permissions page, and \
                 paste it in Settings (slack_token)."
            }
            (Self::Bot, Code::UnknownChannel) => {
                "Invite the bot to the channel with /invite, or stop watching the channel."
            }
            (Self::Session, Code::SignedOut) => {
                "Sign in to Slack in your browser, and paste both the token and the d cookie in \
                 Settings again (slack_token, slack_cookie)."
            }
            _ => return error,
        };
        Error { hint: hint.into(), ..error }
    }
}

pub fn no_cookie() -> Error {
    Error::new(
        Code::SignedOut,
        "A browser session's token works only with its d cookie, and none is set.",
        "Copy the cookie named d from the same browser, and paste it in Settings (slack_cookie).",
    )
}

fn lacking(scope: &str, so: &str) -> String {
    format!("The token lacks the scope {scope}, so {so}. Add it to your Slack app and reinstall.")
}
