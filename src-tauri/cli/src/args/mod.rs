//! The commands and flags. Their comments are the text of `--help`.

mod crew;
mod filters;
mod grants;
mod sessions;
mod snippets;
mod triage;
mod watches;

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{ArgGroup, Parser, Subcommand};
use radar_core::Error;
use radar_core::api::ExportFormat;
use radar_core::item::{Category, Priority};
use radar_core::key::ItemKey;
use radar_core::time::Time;

pub use self::crew::{Chat, Crew, Eval, Memory};
pub use self::filters::{Filters, Several, all};
pub use self::grants::{Grants, Replies, Revoke, Sharing};
pub use self::sessions::{Dispatch, Session};
pub use self::snippets::Snippets;
pub use self::triage::Triage;
pub use self::watches::{Stats, Watch};

const AFTER_HELP: &str = "\
A KEY is an item's key, such as C0123ABCD:1734193354.561659, or a Slack link to the message.

Environment:
  SLACK_RADAR_HOME       The folder for all files
  SLACK_RADAR_VAULT_KEY  A passphrase that stands in for the keychain

Exit status: 0 done, 1 failed, 2 wrong usage, 3 sign-in needed.";

/// Reads Slack as you, sorts it into a local ledger and shows what needs you.
#[derive(Parser)]
#[command(name = "slack-radar", version, after_help = AFTER_HELP)]
pub struct Args {
    /// Print results, warnings and errors as JSON
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Only this workspace: your name for it, Slack's, or its address
    #[arg(long, global = true, display_order = 99, value_name = "NAME")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub workspace: Option<String>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Read an archive into the ledger and triage it
    Import {
        /// A Slack export, a slacrawl database or the original's ledger.json; or its folder
        path: PathBuf,
    },
    /// Read what is new in the watched channels, once
    Poll,
    /// Poll, deliver digests and print notices until stopped
    Run,
    /// Show what needs you
    Needs,
    /// List items as JSON Lines, newest first
    Items {
        #[command(flatten)]
        filters: Filters,
        /// Stop after this many
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
        /// Print CSV for a spreadsheet instead
        #[arg(long)]
        csv: bool,
    },
    /// Find items by their text or replies, as JSON Lines
    Search {
        /// Words to find, and from:NAME, with:NAME, in:CHANNEL, is:STATE, after:DATE, before:DATE,
        /// on:DATE or during:MONTH. Double quotes make a phrase
        #[arg(required = true)]
        text: Vec<String>,
        #[command(flatten)]
        filters: Filters,
        /// Stop after this many
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: u32,
    },
    /// Show one item with its replies
    Show {
        /// An item's key or Slack link
        key: ItemKey,
    },
    /// Take items off the Board until something new is said
    Done(Keys),
    /// Take items off the Board for good, unless you are mentioned
    Ignore(Keys),
    /// Take items off the Board for a while: by default until 09:00 tomorrow
    Snooze {
        #[command(flatten)]
        keys: Keys,
        /// Such as tomorrow, monday, 17:00, "2026-12-30 09:00", or reply for the next reply
        #[arg(long, value_name = "WHEN", value_parser = crate::when::from_now)]
        until: Option<Time>,
        /// Such as 2h or 3d
        #[arg(long = "for", value_name = "SPAN", value_parser = crate::when::from_now)]
        #[arg(conflicts_with = "until")]
        span: Option<Time>,
    },
    /// Close items as resolved
    Resolve(Keys),
    /// Bring back items that are handled, resolved or noise
    Reopen(Keys),
    /// Correct the category or priority of items
    #[command(group = ArgGroup::new("verdict").required(true).multiple(true))]
    Label {
        #[command(flatten)]
        keys: Keys,
        /// bug-report, feature-request, question, already-answered or noise
        #[arg(long, group = "verdict")]
        category: Option<Category>,
        /// p0 to p3
        #[arg(long, group = "verdict")]
        priority: Option<Priority>,
    },
    /// Take items out of their clusters, for good
    Split(Keys),
    /// Make one cluster of items and of the clusters that they are in
    Merge(Keys),
    /// List or change your saved replies
    #[command(alias = "snippet")]
    Snippets {
        #[command(subcommand)]
        action: Option<Snippets>,
    },
    /// Show how built-in triage is doing, or fetch its encoder
    Triage {
        #[command(subcommand)]
        action: Option<Triage>,
    },
    /// Take back a done, ignore, snooze, resolve, reopen or label
    Undo {
        /// The number that the command printed; by default the latest
        number: Option<i64>,
    },
    /// Post a reply in an item's thread, as you, once
    Send {
        /// An item's key or Slack link
        key: ItemKey,
        /// The reply; - reads standard input
        #[arg(long, allow_hyphen_values = true)]
        text: String,
    },
    /// Show today's digest
    Digest {
        /// Deliver it to digest_destination instead
        #[arg(long)]
        deliver: bool,
    },
    /// Follow a topic, and get reports on it
    #[command(alias = "watches")]
    Watch {
        #[command(subcommand)]
        action: Option<Watch>,
    },
    /// Volume, time to first reply and to resolution, the backlog, and what keeps coming back
    #[command(alias = "insights")]
    Stats(Stats),
    /// Print what is open, who waits, what was promised and what is in flight, as Markdown
    Handover,
    /// Show the crew, switch it, or have it work
    Crew {
        #[command(subcommand)]
        action: Option<Crew>,
    },
    /// Have the Investigator look for issues and pull requests that match items
    Investigate {
        #[command(flatten)]
        keys: Keys,
        /// owner/name or a link; by default those set for the items' channels
        #[arg(long)]
        repo: Vec<String>,
    },
    /// Have the Lead draft a reply, write a hand-off or close an item
    AskLead {
        /// Items' keys or Slack links; by default the five oldest that wait
        #[arg(value_name = "KEY")]
        keys: Vec<ItemKey>,
    },
    /// Have the Lead rewrite its drafts and follow fixes up
    Reanalyze {
        /// Items' keys or Slack links; by default up to twenty whose drafts are stale
        #[arg(value_name = "KEY")]
        keys: Vec<ItemKey>,
    },
    /// Start a coding session on items, with their hand-offs if they have any
    Dispatch(Dispatch),
    /// List coding sessions, or read, answer or steer one
    #[command(alias = "sessions")]
    Session {
        #[command(subcommand)]
        action: Option<Session>,
    },
    /// Ask the Lead a question
    Chat(Chat),
    /// Ask the Lead why an item stands where it does
    Why {
        /// An item's key or Slack link
        key: ItemKey,
    },
    /// List or change what the Lead remembers
    Memory {
        #[command(subcommand)]
        action: Option<Memory>,
    },
    /// Score built-in triage, or the crew's model, on labelled messages
    Eval(Eval),
    /// Serve the ledger to an MCP client over standard input and output
    Mcp,
    /// Approve safe tool calls, as a PreToolUse hook of Claude Code
    Hook(crate::commands::hook::Hook),
    /// List the channels that can be watched
    Channels,
    /// Give up on the messages that are missing from a channel
    SkipGaps {
        /// Its name, id or link
        channel: String,
    },
    /// List the workspaces, or remove one
    Workspaces {
        #[command(subcommand)]
        action: Option<Workspaces>,
    },
    /// Write items out as JSON Lines, with their replies, or as CSV
    Export(Export),
    /// Copy the ledger, also while the app runs
    Backup {
        /// The file to write, or a folder to write one in
        path: PathBuf,
        /// Replace a file that is there
        #[arg(long)]
        force: bool,
    },
    /// Make a backup the ledger; the one that is there is set aside
    Restore {
        /// The backup
        #[arg(required_unless_present = "none")]
        path: Option<PathBuf>,
        /// Restore nothing: go on with the ledger that took a damaged one's place
        #[arg(long, conflicts_with = "path")]
        none: bool,
    },
    /// Delete items for good, by channel, workspace or age; a preview without --yes
    Purge(Purge),
    /// Show the connection, coverage and crew
    Status,
    /// Find what is wrong and say how to mend it
    Doctor {
        /// Also write a support bundle, which has no message text, secret or name
        #[arg(long, value_name = "FILE")]
        bundle: Option<PathBuf>,
    },
    /// List the grants under which it writes to Slack by itself, or revoke them
    Grants(Grants),
    /// Standing replies: have a model answer in a channel, or draft
    Replies {
        #[command(subcommand)]
        action: Option<Replies>,
    },
    /// Read and change settings
    #[command(subcommand)]
    Config(Config),
    /// Print the completions for a shell
    Completions {
        /// The shell that is to read them
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Write a man page for each command
    Man {
        /// Where they go, such as ~/.local/share/man/man1
        folder: PathBuf,
    },
    /// Serve the window's development server over standard input and output
    #[cfg(debug_assertions)]
    #[command(hide = true)]
    Bridge,
}

impl Command {
    /// A session's agent reads strangers' text, so it may neither act as the owner nor read more.
    pub fn is_for_sessions(&self) -> bool {
        matches!(self, Self::Hook(_))
    }

    /// The others name an item, whose key says where it is, or concern the whole ledger.
    pub fn takes_workspace(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Config(_)
                | Poll
                | Needs
                | Items { .. }
                | Search { .. }
                | Digest { deliver: false }
                | Stats(_)
                | Handover
                | Command::Session {
                    action: Some(
                        self::Session::Start { .. }
                            | self::Session::Join { .. }
                            | self::Session::Resume { .. }
                    )
                }
                | Channels
                | Status
                | Doctor { .. }
                | Export(_)
                | Purge(_)
        )
    }
}

#[derive(Subcommand)]
pub enum Workspaces {
    /// List them, as with no command
    List,
    /// Forget a workspace's source and channels; its items stay
    Remove {
        /// Your name for it, Slack's, or its address
        name: String,
    },
}

#[derive(clap::Args)]
pub struct Export {
    /// The file to write; by default, or with -, standard output
    pub path: Option<PathBuf>,
    /// The same as PATH
    #[arg(long, short, value_name = "PATH", conflicts_with = "path")]
    pub output: Option<PathBuf>,
    /// jsonl or csv; by default the file's extension decides, or else jsonl
    #[arg(long, value_parser = export_format)]
    pub format: Option<ExportFormat>,
    /// The same as --format csv
    #[arg(long, conflicts_with = "format")]
    pub csv: bool,
    /// Replace a file that is there
    #[arg(long)]
    pub force: bool,
    /// Only items that have these words
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    pub search: Option<String>,
    #[command(flatten)]
    pub filters: Filters,
    /// Stop after this many
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
}

#[derive(clap::Args)]
pub struct Purge {
    /// A channel's name, id or link
    #[arg(long)]
    channel: Vec<Several<String>>,
    /// Threads that have been silent for longer than this, such as 90d or "6 months"
    #[arg(long, value_name = "SPAN", value_parser = crate::when::ago)]
    pub older_than: Option<Time>,
    /// Threads whose last message is before this day, such as 2026-01-31
    #[arg(long, value_name = "DATE", value_parser = crate::when::start_of)]
    #[arg(conflicts_with = "older_than")]
    pub before: Option<Time>,
    /// By age, also take open items and those with a draft
    #[arg(long)]
    pub include_open: bool,
    /// Delete them; it cannot be undone
    #[arg(long, short)]
    pub yes: bool,
}

impl Purge {
    pub fn channels(&self) -> Vec<String> {
        all(self.channel.clone())
    }
}

#[derive(Subcommand)]
pub enum Config {
    /// Print one setting or all of them, with secrets masked
    Get {
        /// A setting's name, such as channels
        key: Option<String>,
    },
    /// Change a setting
    Set {
        /// A setting's name, such as channels
        key: String,
        /// Its value; - reads standard input, and "" clears it
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// List the MCP servers that can be set up by name, or set one up
    Preset {
        /// It asks for what it needs, or reads one answer a line from standard input
        id: Option<String>,
    },
}

#[derive(clap::Args)]
pub struct Keys {
    /// Items' keys or Slack links
    #[arg(required = true, value_name = "KEY")]
    pub keys: Vec<ItemKey>,
}

fn export_format(text: &str) -> Result<ExportFormat, String> {
    match &*text.trim().to_lowercase() {
        "json" | "ndjson" | "json-lines" | "jsonlines" => Ok(ExportFormat::Jsonl),
        other => other.parse().map_err(|error: Error| error.to_string()),
    }
}
