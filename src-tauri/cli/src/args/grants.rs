//! The commands and flags that make, list and revoke grants.

use clap::Subcommand;
use radar_core::api::{AccessChoice, GrantTerms, StandingMode};
use radar_core::time::Time;

use super::{Several, all};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Grants {
    /// With the latest that have ended
    #[arg(long)]
    pub all: bool,
    #[command(subcommand)]
    pub action: Option<Revoke>,
}

#[derive(Subcommand)]
pub enum Revoke {
    /// End one at once, or all
    Revoke {
        /// Its number, from `grants`
        #[arg(required_unless_present = "all")]
        id: Option<i64>,
        /// Every grant
        #[arg(long, conflicts_with = "id")]
        all: bool,
    },
}

#[derive(clap::Args)]
pub struct Terms {
    /// How long the grant lasts, such as 2h or 3d [default: 8h for a session, 7d for replies]
    #[arg(long = "for", value_name = "SPAN", value_parser = crate::when::from_now)]
    lasts: Option<Time>,
    /// The most messages and reactions that it may add [default: 200]
    #[arg(long, value_name = "N")]
    cap: Option<u32>,
}

impl From<Terms> for GrantTerms {
    fn from(Terms { lasts, cap }: Terms) -> Self {
        Self { expires_at: lasts, cap }
    }
}

#[derive(clap::Args)]
pub struct Sharing {
    /// Let anybody in the thread steer it [default: only you]
    #[arg(long)]
    open: bool,
    /// Let these people steer it, by name or member id
    #[arg(long, value_name = "PERSON", conflicts_with = "open")]
    allow: Vec<Several<String>>,
    /// Have it read everyone, and obey only those who may steer
    #[arg(long)]
    observe: bool,
    #[command(flatten)]
    terms: Terms,
}

impl Sharing {
    pub fn is_given(&self) -> bool {
        self.open
            || self.observe
            || !self.allow.is_empty()
            || self.terms.lasts.is_some()
            || self.terms.cap.is_some()
    }

    pub fn parts(self) -> (AccessChoice, GrantTerms) {
        (
            AccessChoice { open: self.open, people: all(self.allow), observe: self.observe },
            self.terms.into(),
        )
    }
}

#[derive(Subcommand)]
pub enum Replies {
    /// List each watched channel's mode, as with no command
    List,
    /// Set a channel's mode. Without --trial, the last two make a grant
    Set {
        /// A watched channel's name, id or link
        channel: String,
        /// off, draft, mentioned or relevant
        mode: StandingMode,
        /// For a week, send nothing and keep what would have been sent
        #[arg(long)]
        trial: bool,
        /// The most messages in any hour [default: 10]
        #[arg(long, value_name = "N")]
        hourly_cap: Option<u32>,
        #[command(flatten)]
        terms: Terms,
    },
    /// Print what was sent or would have been, and where it was silent
    Log {
        /// Only this one's
        channel: Option<String>,
    },
}
