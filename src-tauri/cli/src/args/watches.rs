//! The commands under `watch`, and `stats`.

use std::path::PathBuf;

use clap::Subcommand;
use radar_core::api::WatchSource;
use radar_core::item::Category;
use radar_core::period::{self, Workdays};

use super::Several;

#[derive(Subcommand)]
pub enum Watch {
    /// List the watches, as with no command
    List,
    /// Add one from a JSON file, also one of slack-manager-ai-helper, or from a template
    #[command(alias = "import")]
    Add {
        /// The file; - reads standard input
        #[arg(required_unless_present = "template")]
        file: Option<PathBuf>,
        /// plan-reviews, action-follow-up or escalations
        #[arg(long, conflicts_with = "file", value_name = "NAME")]
        template: Option<String>,
        /// In place of the name in the file
        #[arg(long)]
        name: Option<String>,
        /// Replace the watch of that name, which keeps its reports
        #[arg(long)]
        force: bool,
    },
    /// Print one's JSON
    Show(Named),
    /// Remove one, with its reports and its memory
    #[command(aliases = ["delete", "rm"])]
    Remove(Named),
    /// Stop its schedule and its rows and notifications
    Pause(Named),
    /// Start them again
    Resume(Named),
    /// Show its hits and what it ignores, in the whole ledger unless dates are given; stores nothing
    Preview {
        #[command(flatten)]
        watch: Named,
        #[command(flatten)]
        dates: Dates,
        /// Print what a run would send to the model instead
        #[arg(long, alias = "model-input")]
        input: bool,
    },
    /// Go on from its last good run, or rerun a period, and print the report
    Run {
        #[command(flatten)]
        watch: Named,
        #[command(flatten)]
        dates: Dates,
        /// Deliver it too, as a scheduled run does
        #[arg(long)]
        deliver: bool,
    },
    /// Sum up its stored reports, and print the result
    Rollup {
        #[command(flatten)]
        watch: Named,
        #[command(flatten)]
        dates: Dates,
        /// Today and the days before it [default: 7]
        #[arg(long, value_name = "N")]
        days: Option<u32>,
        /// Deliver it too, as a scheduled rollup does
        #[arg(long)]
        deliver: bool,
    },
    /// List its stored reports
    Reports(Named),
    /// Print a stored report
    Report {
        /// As `watch reports` lists it
        id: i64,
    },
    /// Drop the text of its older reports, and keep their memory
    Compact {
        #[command(flatten)]
        watch: Named,
        /// So many of the latest stay
        #[arg(long, alias = "keep-runs", value_name = "N", default_value_t = 20)]
        keep: u32,
    },
}

#[derive(clap::Args)]
pub struct Named {
    /// A watch's name, or a JSON file
    #[arg(value_name = "WATCH")]
    name: String,
}

impl Named {
    pub fn source(self) -> WatchSource {
        let path = PathBuf::from(&self.name);
        // Not any file of that name: `watch run plans > plans` makes one.
        let is_json = path
            .extension()
            .is_some_and(|it| it.to_ascii_lowercase().to_string_lossy().starts_with("json"));
        let has_text =
            path.metadata().is_ok_and(|it| !it.is_dir() && (it.len() > 0 || !it.is_file()));
        if is_json || has_text { WatchSource::File(path) } else { WatchSource::Name(self.name) }
    }
}

#[derive(clap::Args)]
pub struct Dates {
    /// One day in your time zone, such as 2026-12-14, today or yesterday
    #[arg(long)]
    date: Option<String>,
    /// From this day on
    #[arg(long, alias = "since", value_name = "DATE")]
    start_date: Option<String>,
    /// Up to and including this day
    #[arg(long, alias = "until", value_name = "DATE")]
    end_date: Option<String>,
    /// current-workday, previous-workday or previous-5-workdays
    #[arg(long)]
    window: Option<Workdays>,
}

impl From<Dates> for period::Dates {
    fn from(Dates { date, start_date, end_date, window }: Dates) -> Self {
        Self { date, start_date, end_date, window }
    }
}

#[derive(clap::Args)]
pub struct Stats {
    /// Only these channels, by name or id
    #[arg(long, value_name = "CHANNEL")]
    pub channel: Vec<Several<String>>,
    /// Only these categories
    #[arg(long)]
    pub category: Vec<Several<Category>>,
    #[command(flatten)]
    pub dates: Dates,
    /// The last so many days, or an archive's last [default: all]
    #[arg(long, value_name = "N")]
    pub days: Option<u32>,
    /// Print one table for a spreadsheet
    #[arg(long)]
    pub csv: bool,
}
