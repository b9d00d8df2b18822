//! The commands and flags. Their comments are the text of `--help`.

use std::path::PathBuf;
use std::str::FromStr;

use clap::{ArgGroup, Parser, Subcommand};
use radar_core::Error;
use radar_core::api::Filter;
use radar_core::item::{Category, Priority, Status};
use radar_core::key::ItemKey;
use radar_core::time::Time;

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
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Read a Slack export into the ledger and triage it
    Import {
        /// The export's zip or folder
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
        /// Words to find; double quotes make a phrase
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
        /// Such as tomorrow, monday, 17:00, 2026-12-30 or "2026-12-30 09:00"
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
    /// List the channels that can be watched
    Channels,
    /// Show the connection, coverage and crew
    Status,
    /// Find what is wrong and say how to mend it
    Doctor,
    /// Read and change settings
    #[command(subcommand)]
    Config(Config),
    /// Serve the window's development server over standard input and output
    #[cfg(debug_assertions)]
    #[command(hide = true)]
    Bridge,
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
}

#[derive(clap::Args)]
pub struct Keys {
    /// Items' keys or Slack links
    #[arg(required = true, value_name = "KEY")]
    pub keys: Vec<ItemKey>,
}

/// Each may be repeated, or given several values with commas.
#[derive(clap::Args)]
pub struct Filters {
    /// new, triaged, investigating, resolved, noise, or open for the first three
    #[arg(long, value_parser = statuses)]
    status: Vec<Several<Status>>,
    /// bug-report, feature-request, question, already-answered or noise
    #[arg(long)]
    category: Vec<Several<Category>>,
    /// p0 to p3
    #[arg(long)]
    priority: Vec<Several<Priority>>,
    /// A channel's name, id or link
    #[arg(long)]
    channel: Vec<Several<String>>,
    /// Only what is on the Board
    #[arg(long)]
    needs_me: bool,
}

impl Filters {
    pub fn with_search(self, search: String) -> Filter {
        fn all<Value>(flags: Vec<Several<Value>>) -> Vec<Value> {
            flags.into_iter().flat_map(|several| several.0).collect()
        }
        Filter {
            search,
            status: all(self.status),
            category: all(self.category),
            priority: all(self.priority),
            channel: all(self.channel),
            needs_me: self.needs_me,
            workspace: None,
        }
    }
}

/// One flag's values. Unlike with clap's own delimiter, spaces and a stray comma do no harm.
#[derive(Clone)]
struct Several<Value>(Vec<Value>);

impl<Value: FromStr<Err: ToString>> FromStr for Several<Value> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words = text.split([',', ';']).map(str::trim).filter(|word| !word.is_empty());
        match words.map(str::parse).collect::<Result<Vec<Value>, _>>() {
            // An empty filter would let everything through.
            Ok(values) if values.is_empty() => Err("give at least one value".into()),
            Ok(values) => Ok(Self(values)),
            Err(error) => Err(error.to_string()),
        }
    }
}

fn statuses(text: &str) -> Result<Several<Status>, String> {
    let mut statuses = Vec::new();
    for word in text.parse::<Several<String>>()?.0 {
        if word.eq_ignore_ascii_case("open") {
            statuses.extend(Status::ALL.iter().filter(|status| status.is_open()));
        } else {
            statuses.push(word.parse().map_err(|error: Error| error.to_string())?);
        }
    }
    Ok(Several(statuses))
}
