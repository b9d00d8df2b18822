//! The flags of coding sessions.

use clap::Subcommand;
use radar_core::key::ItemKey;
use radar_core::session::{Effort, Mode};

use super::Sharing;

#[derive(clap::Args)]
pub struct Dispatch {
    /// An item's key or Slack link; up to 10 make a batch
    #[arg(required = true, value_name = "KEY")]
    pub keys: Vec<ItemKey>,
    /// owner/name, for an item with no hand-off
    #[arg(long)]
    pub repo: Option<String>,
    /// plan, ask, edit or full; by default session_mode
    #[arg(long)]
    pub mode: Option<Mode>,
    /// Print what would be sent instead
    #[arg(long)]
    pub preview: bool,
}

#[derive(Subcommand)]
pub enum Session {
    /// List the sessions, as with no command
    List,
    /// Print a session's transcript
    Show { id: i64 },
    /// Write to a session, which wakes it
    Say {
        id: i64,
        /// Your message; - reads standard input
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Change a session's mode, model or effort
    Set {
        id: i64,
        /// plan, ask, edit or full
        #[arg(long)]
        mode: Option<Mode>,
        /// As the agent names it; empty for its default
        #[arg(long)]
        model: Option<String>,
        /// low, medium, high or max
        #[arg(long)]
        effort: Option<Effort>,
    },
    /// End its turn and all that it runs
    Stop { id: i64 },
    /// Go on after a stop, a failure or a crash; or share again the one that a place last had
    Resume {
        /// A session's number, or #channel, @person or a thread's link
        #[arg(value_name = "ID|PLACE")]
        which: String,
        #[command(flatten)]
        sharing: Sharing,
    },
    /// Start a session that is shown in a Slack thread, under a grant
    Start {
        /// #channel or @person for a new thread, or the link to a thread that is its report
        place: String,
        /// What it is to do; - reads standard input
        task: Vec<String>,
        /// owner/name, where the channel does not tell
        #[arg(long)]
        repo: Option<String>,
        /// plan, ask, edit or full; by default session_mode
        #[arg(long)]
        mode: Option<Mode>,
        #[command(flatten)]
        sharing: Sharing,
    },
    /// Show a session in a Slack thread from now on, under a grant
    Join {
        /// The link to a thread, or #channel or @person for a new one
        place: String,
        /// Its number [default: the latest to move]
        #[arg(long, value_name = "ID")]
        session: Option<i64>,
        #[command(flatten)]
        sharing: Sharing,
    },
    /// Stop following it, and remove its worktree if all is pushed
    Dismiss { id: i64 },
    /// Allow a permission, or approve a plan
    Allow {
        /// Its number, from `session show`
        card: i64,
        /// Let the session reach the card's hosts from now on
        #[arg(long)]
        remember_hosts: bool,
        /// After a plan: ask, edit or full
        #[arg(long)]
        mode: Option<Mode>,
    },
    /// Refuse a card
    Deny {
        /// Its number, from `session show`
        card: i64,
        /// For the agent
        reason: Vec<String>,
    },
    /// Answer a card's questions
    Answer {
        /// Its number, from `session show`
        card: i64,
        /// One argument for each question
        #[arg(required = true)]
        answers: Vec<String>,
    },
}
