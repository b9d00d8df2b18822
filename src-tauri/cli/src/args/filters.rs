//! The flags that narrow a list of items.

use std::str::FromStr;

use radar_core::Error;
use radar_core::api::Filter;
use radar_core::item::{Category, Priority, Status};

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
    pub fn filter(self, search: String, workspace: Option<String>) -> Filter {
        Filter {
            search,
            status: all(self.status),
            category: all(self.category),
            priority: all(self.priority),
            channel: all(self.channel),
            needs_me: self.needs_me,
            workspace,
        }
    }
}

/// One flag's values. Unlike with clap's own delimiter, spaces and a stray comma do no harm.
#[derive(Clone)]
pub struct Several<Value>(Vec<Value>);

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

pub fn all<Value>(flags: Vec<Several<Value>>) -> Vec<Value> {
    flags.into_iter().flat_map(|several| several.0).collect()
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
