//! The flags of the commands that involve a model.

use std::path::PathBuf;

use clap::Subcommand;
use radar_core::api::MemoryTopic;
use radar_core::key::ItemKey;
use radar_core::settings::RuntimeKind;

#[derive(Subcommand)]
pub enum Crew {
    /// Show the crew, as with no command
    Status,
    /// Let the crew work
    On,
    /// Stop every run, and start no more
    Off,
    /// Have the model answer once, with no text from Slack
    Test,
    /// Forget what held the crew back, so that it tries again
    Retry,
    /// List the runs, newest first
    Runs {
        /// Stop after this many
        #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
        limit: u32,
    },
    /// Show the last 30 days' tokens and cost, by day and member
    Spend,
    /// Stop one run
    Stop {
        /// Its number, from `crew` or `crew runs`
        id: i64,
    },
    /// Do what is due, and wait for it
    Work,
}

#[derive(clap::Args)]
pub struct Chat {
    /// Your question; - reads standard input
    #[arg(required_unless_present_any = ["history", "clear"])]
    pub text: Vec<String>,
    /// The item that it is about
    #[arg(long)]
    pub key: Option<ItemKey>,
    /// Print the last 100 questions and answers instead
    #[arg(long, conflicts_with_all = ["text", "key", "clear"])]
    pub history: bool,
    /// Delete them instead
    #[arg(long, conflicts_with_all = ["text", "key"])]
    pub clear: bool,
}

#[derive(Subcommand)]
pub enum Memory {
    /// List the memories, as with no command
    List,
    /// Tell the Lead a short fact
    Add {
        /// At most 300 characters
        #[arg(required = true)]
        text: Vec<String>,
        /// product, people or decision
        #[arg(long, default_value = "product")]
        topic: MemoryTopic,
    },
    /// Reword a memory
    Edit {
        /// Its number, from `memory`
        id: i64,
        /// At most 300 characters
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Keep what an agent proposed
    Approve(MemoryId),
    /// Have the Lead forget a memory
    Retire(MemoryId),
    /// Bring back a memory that is retired or has lapsed
    Restore(MemoryId),
}

#[derive(clap::Args)]
pub struct MemoryId {
    /// Its number, from `memory`
    pub id: i64,
}

#[derive(clap::Args)]
#[command(override_usage = "slack-radar eval [OPTIONS] <EXPORT> <LABELS>...\n       \
                            slack-radar eval [OPTIONS] <LABELS>")]
pub struct Eval {
    /// An archive, as for import; or alone, a file of labels that holds its own texts
    #[arg(value_name = "EXPORT")]
    pub first: PathBuf,
    /// CSV, TSV, JSON or JSON Lines: key, and category, priority or thread; or pairs, a and b
    pub labels: Vec<PathBuf>,
    /// builtin (the default), or claude or api as set up for the crew
    #[arg(long, value_parser = runtime)]
    pub runtime: Option<RuntimeKind>,
    /// Score only this many labels, evenly spread
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: Option<u32>,
    /// Stop once the runtime has cost more than this; by default the daily cap
    #[arg(long, value_name = "USD", value_parser = dollars, requires = "runtime")]
    pub max_cost: Option<f64>,
    /// With a sentence encoder: its folder, or english or multilingual for one that you fetched
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, default_missing_value = "english")]
    pub encoder: Option<PathBuf>,
    /// Teach built-in triage this many of the labels, evenly spread, and score the others
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        hide_default_value = true,
        conflicts_with = "runtime"
    )]
    pub learn: u32,
}

fn runtime(text: &str) -> Result<RuntimeKind, String> {
    match &*text.trim().to_lowercase() {
        "builtin" | "built-in" => Ok(RuntimeKind::None),
        other => other.parse().map_err(|_| "use builtin, claude or api".into()),
    }
}

fn dollars(text: &str) -> Result<f64, String> {
    let amount = text.trim().trim_matches('$').parse::<f64>().ok();
    let amount = amount.filter(|amount| amount.is_finite() && *amount >= 0.0);
    amount.ok_or_else(|| "give US dollars, such as 2 or 0.50".into())
}
